"""The importer's process. MuJoCo, trimesh and CoACD read users' files here, where a crash costs one import."""

from scenewright.core.arrays import Floats, Ints
from scenewright.exchange.bundle import DESCRIPTIONS, Bundle, suffix_of
from scenewright.exchange.draft import Draft, Options


class ImportHost:
    def read(self, bundle: Bundle, main: str, options: Options) -> Draft:
        if suffix_of(main) not in DESCRIPTIONS:
            from scenewright.exchange.rigid import read_rigid

            return read_rigid(bundle, main, options)
        import mujoco

        from scenewright.exchange.robot.reading import read_robot

        log = mujoco.MjLogConfig.get()
        log.logto_file = False  # By default, warnings go to a file in the current folder.
        log.set()
        return read_robot(bundle, main, options)

    def decompose(self, positions: Floats, triangles: Ints, settings: dict[str, float]) -> list[Floats]:
        """The corners of convex pieces that together make up a mesh."""
        import coacd

        coacd.set_log_level("error")
        return [points for points, _ in coacd.run_coacd(coacd.Mesh(positions, triangles), **settings)]
