"""How often an SO-101 stacks one 44 mm cube on another, over many worlds stepped as one batch.

"Reachable" is a fixed region, and no planner is asked. Each cube's centre is uniform over the area of the table that
is 14 to 28 cm from the base's axis and within 90 degrees of straight ahead, and each yaw is uniform. The only poses
drawn again are those with the centres under 8 cm apart. A refusal to plan counts as a failure.

Success is judged from the last state alone, a second after the arm has stopped: the red cube lies flat on the blue
one with its centre within 15 mm of that one's, the blue is flat on the table, both are still, and the arm touches
neither.
"""

import argparse
import collections
import contextlib
import tempfile
from pathlib import Path

import mujoco
import numpy as np
from msgspec.structs import replace
from scipy.stats import binomtest

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import quat_to_matrix, rotator_to_quat
from scenewright.exchange.bundle import Bundle
from scenewright.exchange.draft import Options
from scenewright.exchange.importer import Importer
from scenewright.physics.bodies import gather
from scenewright.physics.model import SceneModel
from scenewright.physics.worlds import MAX_WORLDS, chunks, finish, start_worlds
from scenewright.robots.paths import CONTROL_PERIOD
from scenewright.robots.picking import TIMESTEP, Picker, Place
from scenewright.robots.station import Station
from scenewright.scene.actors import mesh_actor
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Transform
from scenewright.scene.snapshot import Snapshot

SIZE, TABLE = 4.4, 75.0
NEAREST, FURTHEST, WIDEST_BEARING, LEAST_APART = 14.0, 28.0, 90.0, 8.0
AXIS = np.array([-11.0, 0.0, TABLE])
MOST_OFFSET, MOST_SPEED, MOST_SPIN = 1.5, 0.002, 0.05  # cm, m/s, radians a second
STACKED = "stacked"


def starts(count: int, seed: int) -> tuple[Floats, Floats]:
    """Locations (N, 2, 3) and yaws (N, 2) of the red cube and the blue. Fewer worlds are the first of more."""
    random, locations, yaws = np.random.default_rng(seed), list[Floats](), []
    while len(locations) < count:
        radii = np.sqrt(random.uniform(NEAREST**2, FURTHEST**2, 2))
        bearings = np.radians(random.uniform(-WIDEST_BEARING, WIDEST_BEARING, 2))
        pair = AXIS + np.column_stack([radii * np.cos(bearings), radii * np.sin(bearings), np.zeros(2)])
        if np.linalg.norm(pair[0] - pair[1]) >= LEAST_APART:
            locations.append(pair)
            yaws.append(random.uniform(-180, 180, 2))
    return np.array(locations), np.array(yaws)


def scene_of(library: AssetLibrary, arm: str, locations: Floats, yaws: Floats) -> Snapshot:
    cubes = [
        mesh_actor(
            library, name, f"{name} cube", library.build("small_cube"), Transform(vec3(at), (0.0, float(yaw), 0.0))
        )
        for name, at, yaw in zip(("red", "blue"), locations, yaws, strict=True)
    ]
    table = mesh_actor(library, "table", "table", library.build("dining_table"), mobility="Static")
    base = AXIS - np.multiply(library.mesh(arm).joints[0].origin, (1, 1, 0))
    return Snapshot([table, mesh_actor(library, "arm", "arm", arm, Transform(vec3(base))), *cubes])


def planned(library: AssetLibrary, scene: Snapshot) -> Floats | str:
    """The servos' targets (T, J), or the kind of refusal."""
    blue = scene["blue"].transform
    place = Place(np.add(blue.location, (0, 0, SIZE)), "on the blue cube", blue.rotation[1])
    try:
        return Picker(Station(Geometry(scene, library), scene["arm"]), scene["red"]).plan(place).drive.targets
    except Refused as refusal:
        return f"refused: {str(refusal).partition(':')[0]}"


def verdict(model: SceneModel, qpos: Floats, qvel: Floats, red_start: Floats) -> str:
    rows = [[body.id for body in model.world.bodies].index(name) for name in ("red", "blue")]
    locations, quats = (each[rows] for each in model.poses(qpos))
    turns = quat_to_matrix(quats)
    red, blue = locations + turns[:, :, 2] * SIZE / 2
    if abs(red[2] - blue[2] - SIZE) > 0.2 or abs(blue[2] - TABLE - SIZE / 2) > 0.2:
        if np.linalg.norm((red - red_start)[:2]) < 3:
            return "never lifted"
        return "fell off the blue cube" if np.linalg.norm(red - blue) < 2 * SIZE else "dropped on the way"
    if np.linalg.norm((red - blue)[:2]) > MOST_OFFSET or np.abs(turns[:, 2]).max(1).min() < np.cos(np.radians(2)):
        return "off centre or tilted"
    speeds = np.linalg.norm(qvel[model.free_dofs].reshape(2, 2, 3), axis=2).max(0)
    if (speeds > (MOST_SPEED, MOST_SPIN)).any():
        return "still moving"
    data = mujoco.MjData(model.mj)
    data.qpos[:] = qpos
    mujoco.mj_fwdPosition(model.mj, data)
    cubes, table = (
        {geom.id for name in names for geom in model.geoms[name]} for names in (("red", "blue"), ("table",))
    )
    pairs = map(set, data.contact.geom[data.contact.dist < 0.001].tolist())
    return "not let go" if any(pair & cubes and pair - cubes - table for pair in pairs) else STACKED


def run(library: AssetLibrary, arm: str, count: int, seed: int, solver: str) -> list[str]:
    """Each world's verdict."""
    locations, yaws = starts(count, seed)
    scenes = [scene_of(library, arm, *each) for each in zip(locations, yaws, strict=True)]
    plans = [planned(library, scene) for scene in scenes]
    model = SceneModel(replace(gather(scenes[0], library), timestep=TIMESTEP), library)
    rows = [("red", "blue").index(body.id) for body in model.world.bodies]
    quats = rotator_to_quat(yaws[..., None] * (0, 1, 0))
    qpos = model.placed(np.tile(model.start, (count, 1)), locations[:, rows], quats[:, rows])
    periods = max((len(plan) for plan in plans if not isinstance(plan, str)), default=0) + round(1 / CONTROL_PERIOD)
    schedule = np.tile(model.ctrl, (periods, count, 1))
    for world, plan in enumerate(plans):
        if not isinstance(plan, str):
            model.linkages["arm"].aim(schedule[:, world], np.pad(plan, ((0, periods - len(plan)), (0, 0)), "edge"))
    verdicts = []
    for part in finish(chunks(solver, model.mj, model.start, count)):
        worlds = finish(start_worlds(solver, model.mj, qpos[part]))
        finish(worlds.advance(round(CONTROL_PERIOD / TIMESTEP), schedule[:, part]))
        for row, (plan, start) in enumerate(zip(plans[part], locations[part, 0], strict=True)):
            judged = (
                verdict(model, worlds.qpos[row], worlds.qvel[row], start) if worlds.trusted[row] else "solver failed"
            )
            verdicts.append(plan if isinstance(plan, str) else judged)
    return verdicts


def imported(library: AssetLibrary, model: Path) -> str:
    """With all the files of its folder."""
    files = (path for path in model.parent.rglob("*") if path.is_file())
    bundle = Bundle((path.relative_to(model.parent).as_posix(), path.read_bytes()) for path in files)
    with contextlib.closing(Importer(library, library.folder)) as importer:
        return importer.load(bundle, Options(main=model.name)).pinned


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--worlds", type=int, default=MAX_WORLDS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--solver", choices=("mujoco", "warp"), default="mujoco")
    parser.add_argument("--model", type=Path, help="an MJCF or URDF file of an arm, in place of the catalogue's")
    args = parser.parse_args()
    if not 1 <= args.worlds <= MAX_WORLDS:
        parser.error(f"--worlds takes 1 to {MAX_WORLDS}")
    with tempfile.TemporaryDirectory() as folder:
        library = AssetLibrary(Path(folder))
        arm = imported(library, args.model) if args.model else library.build("so101")
        verdicts = run(library, arm, args.worlds, args.seed, args.solver)
    counts = collections.Counter(verdicts)
    stacked = counts.pop(STACKED, 0)
    low, high = binomtest(stacked, args.worlds).proportion_ci(method="wilson")
    print(f"Cubes {NEAREST:g} to {FURTHEST:g} cm from the base's axis, within {WIDEST_BEARING:g}° of ahead, at any yaw")
    print(f"{args.solver}, seed {args.seed}: {stacked} of {args.worlds} stacked, {stacked / args.worlds:.1%}", end=" ")
    print(f"(95% interval {low:.1%} to {high:.1%}; the target is 95%)")
    for cause, number in counts.most_common():
        print(f"{number:5}  {cause}; first in world {verdicts.index(cause)}")


if __name__ == "__main__":
    main()
