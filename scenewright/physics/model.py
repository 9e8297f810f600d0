"""Builds the one MuJoCo model that both solvers step. Only numbers enter it, never a user's words."""

import math
from typing import Any

import mujoco
import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.core.rotations import quat_to_matrix
from scenewright.core.units import points_from_metres, points_to_metres, quats_from_right_handed, quats_to_right_handed
from scenewright.physics import contacts, overlaps
from scenewright.physics.bodies import Body, Solid, World
from scenewright.physics.frames import FRAME_RATE
from scenewright.physics.shapes import Convex, place

GRAVITY = 9.81
_MOST_REFINEMENT = 10
_MASS_RANGE = (1e-4, 1e7)
_TOUCHING = 0.001
_GEOM_TYPES = {
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "hull": mujoco.mjtGeom.mjGEOM_MESH,
}

# Trouble is read from the solver's own counters; by default MuJoCo also writes it to a file in the current folder.
_log = mujoco.MjLogConfig.get()
_log.logto_file = False
_log.set()


class SceneModel:
    """A world as the `mujoco.MjModel` in `mj`, whose free joints are the world's bodies in order.

    `start` is their first `qpos`, with overlaps parted. `wedged` lists those for which no room was found.
    The model's origin lies among the bodies, because MuJoCo Warp works in single precision.
    `spare_bodies` more follow the world's own, and neither move nor touch anything.
    """

    def __init__(self, world: World, library: AssetLibrary, spare_bodies: int = 0) -> None:
        self._count = len(world.bodies)
        self._library = library
        self._origin = np.median([body.location for body in world.bodies], axis=0).round()
        self._spec = _new_spec()
        self._hulls: dict[bytes, str] = {}
        self._masses: list[tuple[Any, float]] = []
        self._safe_speeds: list[float] = []
        self._coverings: list[Any] = []
        for solid in world.obstacles:
            self._add_obstacle(solid)
        for index, body in enumerate(world.bodies):
            self._add_body(index, body)
        for _ in range(spare_bodies):
            self._spec.worldbody.add_body(mass=1, inertia=(1, 1, 1), ipos=(0, 0, 0), gravcomp=1).add_freejoint()
        self._compile()
        if self._exclude_sunken_feet():
            self._compile()
        self._weigh()
        data = mujoco.MjData(self.mj)
        mujoco.mj_kinematics(self.mj, data)
        self.lowest = self._lowest_point(data)
        self.steps_a_frame = self._choose_step(world, data)
        untangled, self.wedged = overlaps.untangle(self.mj)
        self.start = overlaps.ease_apart(self.mj, untangled)

    def poses(self, qpos: Floats) -> tuple[Floats, Floats]:
        """The bodies' locations and quaternions in Unreal's terms."""
        joints = qpos.reshape(-1, 7)[: self._count]
        return points_from_metres(joints[:, :3]) + self._origin, quats_from_right_handed(joints[:, 3:])

    def _add_obstacle(self, solid: Solid) -> None:
        holder = self._spec.worldbody
        if self._library.mesh(solid.mesh).role == "covering":
            holder = holder.add_body(name=f"covering{len(self._coverings)}")
            self._coverings.append(holder)
        self._add_geoms(holder, solid, solid.location - self._origin, solid.linear)

    def _add_body(self, index: int, body: Body) -> None:
        root = self._spec.worldbody.add_body(
            name=f"body{index}",
            pos=points_to_metres(body.location - self._origin),
            quat=quats_to_right_handed(body.quat),
        )
        root.add_freejoint()
        to_body = quat_to_matrix(body.quat).T
        speeds = []
        for number, solid in enumerate(body.solids):
            holder = root.add_body(name=f"body{index}_{number}") if number else root
            holder.gravcomp = 0.0 if body.gravity else 1.0
            self._masses.append((holder, solid.mass))
            location = to_body @ (solid.location - body.location)
            speeds.append(self._add_geoms(holder, solid, location, to_body @ solid.linear))
        self._safe_speeds.append(min(speeds))

    def _add_geoms(self, holder: Any, solid: Solid, location: Floats, linear: Floats) -> float:
        """Adds a solid's colliders, and returns the speed up to which none of them can tunnel."""
        safe_speed = math.inf
        asset = self._library.mesh(solid.mesh)
        for shape in asset.colliders:
            convex = place(shape, location, linear)
            contact = contacts.contact_of(self._library.material(solid.slots[shape.slot].material), convex)
            geom = holder.add_geom(
                type=_GEOM_TYPES[convex.kind],
                pos=convex.centre,
                group=0 if asset.role in ("object", "covering") else overlaps.BUILDING,
                condim=contact.dimensions,
                friction=contact.friction,
                solref=contact.solref,
                solimp=contacts.IMPEDANCE,
            )
            self._give_form(geom, convex)
            safe_speed = min(safe_speed, contact.safe_speed)
        return safe_speed

    def _give_form(self, geom: Any, convex: Convex) -> None:
        if convex.points is None:
            mujoco.mju_mat2Quat(geom.quat, convex.axes.ravel())
            geom.size = convex.extents[[0, 2, 2] if convex.kind == "cylinder" else [0, 1, 2]] / 2
            return
        points = convex.points.round(7) + 0.0
        if (key := points.tobytes()) not in self._hulls:
            self._hulls[key] = f"hull{len(self._hulls)}"
            self._spec.add_mesh(name=self._hulls[key], uservert=points.ravel())
        geom.meshname = self._hulls[key]

    def _compile(self) -> None:
        self._spec.memory = (32 << 20) + len(self._masses) * (1 << 20)
        try:
            self.mj = self._spec.compile()
        except ValueError as error:
            reason = str(error).splitlines()[0].removeprefix("Error: ")
            raise Refused(f"Physics cannot model this scene ({reason}). Look for an extreme scale or size.") from None

    def _exclude_sunken_feet(self) -> bool:
        """A rug is never in the way: what starts with its feet through one goes on standing on the floor below."""
        if not self._coverings:
            return False
        mj, data = self.mj, mujoco.MjData(self.mj)
        mujoco.mj_fwdPosition(mj, data)
        coverings = {covering.id for covering in self._coverings}
        sunken = mj.geom_bodyid[data.contact.geom[data.contact.dist < -_TOUCHING]]
        pairs = sorted({(min(pair), max(pair)) for pair in sunken.tolist() if coverings.intersection(pair)})
        for first, second in pairs:
            self._spec.add_exclude(bodyname1=mj.body(first).name, bodyname2=mj.body(second).name)
        return bool(pairs)

    def _weigh(self) -> None:
        """Spreads each solid's mass evenly through its colliders, whose volumes the compiler has found."""
        for holder, mass in self._masses:
            factor = np.clip(mass, *_MASS_RANGE) / self.mj.body_mass[holder.id]
            self.mj.body_mass[holder.id] *= factor
            self.mj.body_inertia[holder.id] *= factor
        mujoco.mj_setConst(self.mj, mujoco.MjData(self.mj))

    def _lowest_point(self, data: Any) -> float:
        upwards = data.geom_xmat[:, 6:]
        centres, halves = self.mj.geom_aabb[:, :3], self.mj.geom_aabb[:, 3:]
        return float((data.geom_xpos[:, 2] + (upwards * centres - np.abs(upwards) * halves).sum(axis=1)).min())

    def _choose_step(self, world: World, data: Any) -> int:
        """Takes finer steps, and stiffer contacts with them, if something thin could fall fast enough to tunnel."""
        heights = data.xipos[self.mj.jnt_bodyid[: self._count], 2] - self.lowest
        speeds = np.sqrt(2 * GRAVITY * heights.clip(0)) * [body.gravity for body in world.bodies]
        refinement = float(np.clip((speeds / self._safe_speeds).max(), 1, _MOST_REFINEMENT))
        steps = math.ceil(refinement * round(1 / (FRAME_RATE * contacts.COARSEST_STEP)))
        self.mj.opt.timestep = 1 / (FRAME_RATE * steps)
        fineness = self.mj.opt.timestep / contacts.COARSEST_STEP
        self.mj.geom_solref[:, 0] *= fineness
        # Sleep comes after a fixed number of slow steps, which must not catch something that is only starting to slide.
        self.mj.opt.sleep_tolerance *= fineness
        return steps


def _new_spec() -> Any:
    spec = mujoco.MjSpec()
    option = spec.option
    option.timestep = contacts.COARSEST_STEP
    option.gravity = (0, 0, -GRAVITY)
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    option.impratio = 30  # Friction that holds: without it, piles creep and never come to rest.
    option.jacobian = mujoco.mjtJacobian.mjJAC_SPARSE
    option.fricmix = mujoco.mjtFricMix.mjFRICMIX_GEOMETRIC
    option.solmix = mujoco.mjtSolMix.mjSOLMIX_SERIES
    option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP | mujoco.mjtEnableBit.mjENBL_SPECULATIVE
    option.sleep_tolerance = 0.002
    return spec
