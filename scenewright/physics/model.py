"""Builds the one MuJoCo model that both solvers step. Only numbers enter it, never a user's words."""

import math
from functools import cached_property
from typing import Any

import mujoco
import numpy as np

from scenewright.assets.form import Shape
from scenewright.assets.library import AssetLibrary
from scenewright.assets.posing import posed
from scenewright.core.arrays import Floats, Vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import quat_to_matrix
from scenewright.core.units import points_from_metres, points_to_metres, quats_from_right_handed, quats_to_right_handed
from scenewright.physics import contacts, overlaps
from scenewright.physics.bodies import Body, Solid, World
from scenewright.physics.frames import FRAME_RATE
from scenewright.physics.holding import find_preloads
from scenewright.physics.linkage import Linkage, attach_robot, build_furniture
from scenewright.physics.script import Guide, Kick
from scenewright.physics.shapes import Convex, place

_MOST_REFINEMENT = 10
_MASS_RANGE = (1e-4, 1e7)
_FASTEST_PUSH = 0.6  # m/s, which also bounds the force of a push that is blocked
_TOUCHING = 0.001
_ROBOTS_REACH = 100.0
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
    """A world as the `mujoco.MjModel` in `mj`, compiled from `spec`.

    `start` is the first `qpos`, with overlaps parted, and `ctrl` holds every servo there. `wedged` lists the bodies
    for which no room was found. Each of the world's bodies has a row in `body_ids`, `free_qpos` and `free_dofs`, and
    `linkages` has each jointed actor by its id.
    The model's `origin` lies among the bodies, because MuJoCo Warp works in single precision.
    `spare_bodies` more follow the world's own, and neither move nor touch anything.
    """

    def __init__(self, world: World, library: AssetLibrary, spare_bodies: int = 0, origin: Vec3 | None = None) -> None:
        self.world, self._library = world, library
        places = [body.location for body in world.bodies] + [each.location for each in world.jointed]
        self.origin = np.median(places, axis=0).round() if origin is None else np.array(origin)
        self.spec = _new_spec(world.gravity)
        self.linkages: dict[str, Linkage] = {}
        self.geoms: dict[str, list[Any]] = {}  # by actor, but not a robot's; each has its `id` in `mj`
        self._hulls: dict[bytes, str] = {}
        self._masses: list[tuple[list[Any], float]] = []
        self._safe_speeds: list[float] = []
        self._coverings: list[Any] = []
        for solid in world.obstacles:
            self._add_obstacle(solid)
        for index, body in enumerate(world.bodies):
            self._add_body(index, body)
        for _ in range(spare_bodies):
            self.spec.worldbody.add_body(mass=1, inertia=(1, 1, 1), ipos=(0, 0, 0), gravcomp=1).add_freejoint()
        self._compile()
        if self._exclude_sunken_feet():
            self._compile()
        self._weigh()
        self.body_ids = np.array([self.mj.body(f"body{index}").id for index in range(len(world.bodies))], int)
        joints = self.mj.body_jntadr[self.body_ids, None]
        self.free_qpos, self.free_dofs = (
            self.mj.jnt_qposadr[joints] + np.arange(7),
            self.mj.jnt_dofadr[joints] + np.arange(6),
        )
        data = mujoco.MjData(self.mj)
        mujoco.mj_kinematics(self.mj, data)
        self.lowest = self._lowest_point(data)
        self._choose_step(world, data)
        self._keep_awake_near_robots()
        self.ctrl: Floats = np.zeros(self.mj.nu)
        self.wedged: list[int] = []
        if world.bodies and not self.linkages:
            untangled, self.wedged = overlaps.untangle(self.mj)
            self.start: Floats = overlaps.ease_apart(self.mj, untangled)
            return
        self.start = self.mj.qpos0.copy()
        if world.bodies:  # Parting overlaps moves whole bodies, so it is done with every joint locked.
            rigid = SceneModel(world.locked(), library)
            self.start, self.wedged = self.placed(self.start, *rigid.poses(rigid.start)), rigid.wedged
        for linkage in self.linkages.values():
            linkage.bind(self.mj)
            self.start[linkage.qpos] = linkage.start * linkage.units
            linkage.aim(self.ctrl, linkage.start)
        find_preloads(self.mj, self.start, self.ctrl, self.linkages.values())
        for linkage in self.linkages.values():
            linkage.aim(self.ctrl, linkage.start)

    def poses(self, qpos: Floats) -> tuple[Floats, Floats]:
        """The bodies' locations (..., N, 3) and quaternions (..., N, 4) in Unreal's terms, from (..., nq)."""
        joints = qpos[..., self.free_qpos]
        return points_from_metres(joints[..., :3]) + self.origin, quats_from_right_handed(joints[..., 3:])

    def placed(self, qpos: Floats, locations: Floats, quats: Floats) -> Floats:
        """A copy of `qpos` with the bodies at such poses."""
        qpos = qpos.copy()
        qpos[..., self.free_qpos] = np.concatenate(
            [points_to_metres(locations - self.origin), quats_to_right_handed(quats)], -1
        )
        return qpos

    def joints(self, qpos: Floats) -> dict[str, Floats]:
        return {actor_id: linkage.values(qpos) for actor_id, linkage in self.linkages.items()}

    def kicked(self, qpos: Floats, qvel: Floats, kick: Kick) -> Floats:
        """`qvel` just after a kick. A jointed body is taken to be rigid for that instant."""
        qvel = qvel.copy()
        if kick.joints and (linkage := self.linkages.get(kick.id)):
            qvel[linkage.dofs] += kick.joints * linkage.units
        if all(body.id != kick.id for body in self.world.bodies):
            return qvel
        mj, data, index = self.mj, self._scratch, [body.id for body in self.world.bodies].index(kick.id)
        body, dofs = self.body_ids[index], self.free_dofs[index]
        data.qpos[:] = qpos
        mujoco.mj_kinematics(mj, data)
        mujoco.mj_comPos(mj, data)
        family, centre = np.flatnonzero(mj.body_rootid == body), data.subtree_com[body]
        axes, arms = data.ximat[family].reshape(-1, 3, 3), data.xipos[family] - centre
        offsets = np.square(arms).sum(1)[:, None, None] * np.eye(3) - arms[:, :, None] * arms[:, None]
        inertia = (
            (axes * mj.body_inertia[family, None]) @ axes.transpose(0, 2, 1)
            + mj.body_mass[family, None, None] * offsets
        ).sum(0)
        impulse = points_to_metres(kick.impulse)
        arm = np.zeros(3) if kick.point is None else points_to_metres(kick.point - self.origin) - centre
        spin = np.linalg.solve(inertia, np.cross(arm, impulse)) + np.radians(kick.spin) * (-1, 1, -1)
        velocity = impulse / mj.body_subtreemass[body] + points_to_metres(kick.velocity)
        # A free joint's velocity is its pivot's, and its spin is about the body's own axes.
        qvel[dofs] += [*velocity + np.cross(spin, data.xpos[body] - centre), *spin @ data.xmat[body].reshape(3, 3)]
        return qvel

    def steered(self, qpos: Floats, qvel: Floats, guide: Guide, now: float, seconds: float) -> Floats:
        """`qvel` at which a guided body is on its path again after that many seconds."""
        index = [body.id for body in self.world.bodies].index(guide.id)
        quats = guide.quats * np.sign(guide.quats @ guide.quats[0])[:, None]
        goal = np.array(
            [np.interp(now + seconds, guide.times, column) for column in np.hstack([guide.locations, quats]).T]
        )
        here, turn, qvel = qpos[self.free_qpos[index]], np.zeros(3), qvel.copy()
        mujoco.mju_subQuat(turn, quats_to_right_handed(goal[3:] / np.linalg.norm(goal[3:])), here[3:])
        wanted = np.array([*points_to_metres(goal[:3] - self.origin) - here[:3], *turn]) / seconds
        if guide.is_pushed:
            wanted[:2] *= min(1, _FASTEST_PUSH / max(float(np.linalg.norm(wanted[:2])), 1e-9))
            wanted[2], wanted[3:] = min(qvel[self.free_dofs[index, 2]], 0), wanted[3:].clip(-1, 1)
        qvel[self.free_dofs[index]] = wanted
        return qvel

    @cached_property
    def _scratch(self) -> Any:
        return mujoco.MjData(self.mj)

    def _add_obstacle(self, solid: Solid) -> None:
        holder = self.spec.worldbody
        if self._library.mesh(solid.mesh).role == "covering":
            holder = holder.add_body(name=f"covering{len(self._coverings)}")
            self._coverings.append(holder)
        self._add_solid(holder, solid, solid.location - self.origin, solid.linear, is_fixed=True)

    def _add_body(self, index: int, body: Body) -> None:
        root = self.spec.worldbody.add_body(
            name=f"body{index}",
            pos=points_to_metres(body.location - self.origin),
            quat=quats_to_right_handed(body.quat),
        )
        root.add_freejoint()
        to_body = quat_to_matrix(body.quat).T
        speeds = []
        for number, solid in enumerate(body.solids):
            holder = root.add_body(name=f"body{index}_{number}") if number else root
            holder.gravcomp = 0.0 if body.gravity else 1.0
            location = to_body @ (solid.location - body.location)
            speeds.append(self._add_solid(holder, solid, location, to_body @ solid.linear, is_fixed=False))
        self._safe_speeds.append(min(speeds))

    def _add_solid(self, holder: Any, solid: Solid, location: Floats, linear: Floats, is_fixed: bool) -> float:
        """Adds a solid's colliders, and returns the speed up to which none of them can tunnel."""
        asset, safe_speeds = self._library.mesh(solid.mesh), [math.inf]

        def add_shape(body: Any, shape: Shape) -> None:
            convex, material = place(shape, location, linear), self._library.material(solid.slots[shape.slot].material)
            contact = contacts.contact_of(material, convex, solid.friction, solid.bounce)
            geom = body.add_geom(
                type=_GEOM_TYPES[convex.kind],
                pos=convex.centre,
                group=0 if asset.role in ("object", "covering") else overlaps.BUILDING,
                condim=contact.dimensions,
                friction=contact.friction,
                solref=contact.solref,
                solimp=contacts.OBSTACLE_IMPEDANCE if is_fixed else contacts.IMPEDANCE,
            )
            self._give_form(geom, convex)
            safe_speeds.append(contact.safe_speed)
            self.geoms.setdefault(solid.id, []).append(geom)

        jointed = (self.spec, holder, f"{solid.id}/", asset, solid.joints, location, linear)
        if not solid.is_jointed:
            for shape in posed(asset, solid.joints, solid.scale).colliders:
                add_shape(holder, shape)
            self._masses += [] if is_fixed else [([holder], solid.mass)]
        elif asset.mjcf:
            self.linkages[solid.id] = attach_robot(*jointed)
        else:
            self.linkages[solid.id] = build_furniture(*jointed, add_shape)
            self._masses.append((self.linkages[solid.id].bodies, solid.mass))
        return min(safe_speeds)

    def _give_form(self, geom: Any, convex: Convex) -> None:
        if convex.points is None:
            mujoco.mju_mat2Quat(geom.quat, convex.axes.ravel())
            geom.size = convex.extents[[0, 2, 2] if convex.kind == "cylinder" else [0, 1, 2]] / 2
            return
        points = convex.points.round(7) + 0.0
        if (key := points.tobytes()) not in self._hulls:
            self._hulls[key] = f"hull{len(self._hulls)}"
            self.spec.add_mesh(name=self._hulls[key], uservert=points.ravel())
        geom.meshname = self._hulls[key]

    def _compile(self) -> None:
        self.spec.memory = (32 << 20) + len(self._masses) * (1 << 20)
        try:
            self.mj = self.spec.compile()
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
            self.spec.add_exclude(bodyname1=mj.body(first).name, bodyname2=mj.body(second).name)
        return bool(pairs)

    def _weigh(self) -> None:
        """Spreads each solid's mass evenly through its colliders, whose volumes the compiler has found."""
        for bodies, mass in self._masses:
            ids = [body.id for body in bodies]
            factor = np.clip(mass, *_MASS_RANGE) / self.mj.body_mass[ids].sum()
            self.mj.body_mass[ids] *= factor
            self.mj.body_inertia[ids] *= factor
        mujoco.mj_setConst(self.mj, mujoco.MjData(self.mj))

    def _keep_awake_near_robots(self) -> None:
        """What a gripper holds still could fall asleep as it is let go, and then hang where it is."""
        robots = [solid.location for solid in self.world.jointed if self._library.mesh(solid.mesh).mjcf]
        for body, tree in zip(self.world.bodies, self.mj.body_treeid[self.body_ids], strict=True):
            if any(math.dist(body.location, robot) < _ROBOTS_REACH for robot in robots):
                self.mj.tree_sleep_policy[tree] = mujoco.mjtSleepPolicy.mjSLEEP_AUTO_NEVER

    def _lowest_point(self, data: Any) -> float:
        upwards = data.geom_xmat[:, 6:]
        centres, halves = self.mj.geom_aabb[:, :3], self.mj.geom_aabb[:, 3:]
        return float((data.geom_xpos[:, 2] + (upwards * centres - np.abs(upwards) * halves).sum(axis=1)).min())

    def _choose_step(self, world: World, data: Any) -> None:
        """Takes finer steps, and stiffer contacts with them, if something thin could fall fast enough to tunnel."""
        heights = data.xipos[self.body_ids, 2] - self.lowest
        speeds = np.sqrt(2 * abs(world.gravity) / 100 * heights.clip(0)) * [body.gravity for body in world.bodies]
        speeds = np.hypot(speeds, world.fastest / 100)
        refinement = float(np.clip((speeds / self._safe_speeds).max(initial=0), 1, _MOST_REFINEMENT))
        steps = math.ceil(refinement * round(1 / (FRAME_RATE * contacts.COARSEST_STEP)))
        self.mj.opt.timestep = world.timestep or 1 / (FRAME_RATE * steps)
        fineness = self.mj.opt.timestep / contacts.COARSEST_STEP
        self.mj.geom_solref[[geom.id for geoms in self.geoms.values() for geom in geoms], 0] *= fineness
        # Sleep comes after a fixed number of slow steps, which must not catch something that is only starting to slide.
        self.mj.opt.sleep_tolerance *= fineness


def _new_spec(gravity: float) -> Any:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    option = spec.option
    option.timestep = contacts.COARSEST_STEP
    option.gravity = (0, 0, -gravity / 100)
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    option.impratio = 100  # Friction that holds: without it, piles creep and never come to rest.
    option.jacobian = mujoco.mjtJacobian.mjJAC_SPARSE
    option.fricmix = mujoco.mjtFricMix.mjFRICMIX_GEOMETRIC
    option.solmix = mujoco.mjtSolMix.mjSOLMIX_SERIES
    option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP | mujoco.mjtEnableBit.mjENBL_SPECULATIVE
    option.sleep_tolerance = 0.002
    return spec
