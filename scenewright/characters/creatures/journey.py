"""The solver process's side of a journey: a policy drives its servos, and nothing else moves the creature."""

import math
from collections.abc import Generator

import numpy as np

from scenewright.assets.creatures.bodies import skeleton_of
from scenewright.characters.creatures.bearing import Bearing
from scenewright.characters.creatures.gaits import UPRIGHT, Gait, Hop, gait_of
from scenewright.characters.creatures.policy import Policy
from scenewright.characters.routes import Ending
from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Refused
from scenewright.core.units import points_from_metres, points_to_metres
from scenewright.physics.bodies import World
from scenewright.physics.frames import FRAME_RATE, MotionFrame, Tracker
from scenewright.physics.host import SolverHost
from scenewright.physics.model import SceneModel
from scenewright.physics.simulator import MAX_SECONDS
from scenewright.physics.worlds import Stepper

_EASING = 0.7  # seconds in which it takes up a pose
_HALTING = 1.6  # seconds for which the policy is asked to stand
_SETTLING = 3.0
_PATIENCE, _HEADWAY = 10.0, 0.1  # It is stuck after so many seconds without gaining so many metres.
_AHEAD = 0.35  # metres along the path to the point that a walker heads for, at the least


class _Fell(Exception):
    pass


class _Run:
    """One creature in its scene's model."""

    def __init__(self, model: SceneModel, stepper: Stepper, solver: str, actor_id: str, gait: Gait) -> None:
        self._model, self._stepper, self._gait, self._linkage = model, stepper, gait, model.linkages[actor_id]
        body = [each.id for each in model.world.bodies].index(actor_id)
        self._places = np.concatenate([model.free_qpos[body], self._linkage.qpos])
        self._speeds = np.concatenate([model.free_dofs[body], self._linkage.dofs])
        self._tracker = Tracker(model.world.bodies, solver, model.joints(model.start))
        self._qpos, self._qvel, self._ctrl = model.start, np.zeros(model.mj.nv), model.ctrl.copy()
        self._timestep, self._steps, self.is_still = float(model.mj.opt.timestep), 0, False

    @property
    def time(self) -> float:
        return self._steps * self._timestep

    @property
    def bearing(self) -> Bearing:
        return Bearing(self._gait.skeleton, self._qpos[None, self._places], self._qvel[None, self._speeds])

    @property
    def targets(self) -> Floats:
        return self._ctrl[self._linkage.servos]

    def hold(self, targets: Floats, is_driven: bool = True) -> Generator[MotionFrame, None, None]:
        """For one of the gait's periods. `targets` are for the joints that it still has."""
        self._ctrl[self._linkage.servos] = targets
        end, each_frame = (
            self._steps + round(self._gait.period / self._timestep),
            round(1 / FRAME_RATE / self._timestep),
        )
        while self._steps < end:
            until = min(end, (self._steps // each_frame + 1) * each_frame)
            self._qpos, self._qvel = self._stepper.advance(until - self._steps, self._ctrl)
            self._steps = until
            if until % each_frame == 0:
                state = *self._model.poses(self._qpos), self._model.joints(self._qpos)
                frame = self._tracker.frame(round(self.time, 6), *state, asleep=False, is_driven=is_driven)
                self.is_still = frame.at_rest
                yield frame
        if self.bearing.up[0, 2] < self._gait.fallen:
            raise _Fell

    def ease(self, pose: Floats) -> Generator[MotionFrame, None, None]:
        start = self.targets
        if np.abs(pose - start).max() > 0.1:
            for turn in np.linspace(0, math.pi, round(_EASING / self._gait.period)):
                yield from self.hold(start + (pose - start) * (1 - math.cos(turn)) / 2)

    def act(self, policy: Policy, goal: Floats, ground: float) -> Generator[MotionFrame, None, None]:
        bearing = self.bearing
        goals = bearing.levelled(goal[None]) + 0.0
        targets = self._gait.act(policy(self._gait.observe(bearing, goals, np.array([ground]))), goals)
        yield from self.hold(targets[0, self._gait.skeleton.is_present])


def travel(
    host: SolverHost, world: World, actor_id: str, policy: Policy, path: Floats
) -> Generator[MotionFrame | str | Ending, None, None]:
    """`path` is (N, 3) on the ground, in Unreal's units, with points a few centimetres apart."""
    model = host.model(world, padded=True)
    if model is None or all(each.id != actor_id for each in model.world.bodies):
        raise Refused("It is wedged inside something, and cannot set off. Move it to a free place first.")
    asset = model.linkages[actor_id].asset
    gait = gait_of(skeleton := skeleton_of(asset.creature), 1, policy.record.get("reference", True))
    run = _Run(model, (yield from host.stepper(model)), host.solver, actor_id, gait)
    points, rest = points_to_metres(path - model.origin), np.radians([joint.rest for joint in asset.joints])
    try:
        yield from run.ease(gait.ready[skeleton.is_present])
        has_arrived = yield from _follow(run, gait, policy, points)
        yield from _halt(run, gait, policy, points)
        if len(skeleton.legs) == 2:  # It keeps its balance only in the stance that its policy has found.
            rest = run.targets
        yield from run.ease(rest)
        for _ in range(round(_SETTLING / gait.period)):
            if not run.is_still:
                yield from run.hold(rest, is_driven=False)
        if run.bearing.up[0, 2] < UPRIGHT:  # Its head or tail may prop it short of the tilt of a fall.
            raise _Fell
    except _Fell:
        yield Ending("fell", run.time, _on_ground(model, points, run))
    else:
        yield Ending("arrived" if has_arrived else "stuck", run.time, _on_ground(model, points, run))


def _follow(run: _Run, gait: Gait, policy: Policy, points: Floats) -> Generator[MotionFrame, None, bool]:
    """Heads for a point a little further along the path than it has come. Tells whether it got to the end."""
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(points[:, :2], axis=0), axis=1)))
    if isinstance(gait, Hop):
        ahead, near = 0.7, 0.24
    else:  # On two legs it takes longer to halt.
        leg = gait.skeleton.leg_length / 100
        ahead, near = max(_AHEAD, 1.3 * leg), max(0.1, 0.7 * leg * (len(gait.skeleton.legs) == 2))
    index, best, since = 0, -math.inf, run.time
    while run.time < min(since + _PATIENCE, MAX_SECONDS):
        place = run.bearing.place[0, :2]
        window = points[index : np.searchsorted(along, along[index] + 2 * ahead) + 1, :2]
        index += int(np.linalg.norm(window - place, axis=1).argmin())
        left = max(along[-1] - along[index], math.dist(place, points[-1, :2]))
        # A hop, once begun, is seen through.
        if left < near and (not isinstance(gait, Hop) or 0.1 < gait.phase[0] < 0.3):
            return True
        if -left > best + _HEADWAY:
            best, since = -left, run.time
        aim = points[min(int(np.searchsorted(along, along[index] + ahead)), len(points) - 1), :2]
        yield from run.act(policy, aim - place, points[index, 2])
    return bool(left < gait.arrival)


def _halt(run: _Run, gait: Gait, policy: Policy, points: Floats) -> Generator[MotionFrame, None, None]:
    """On two legs it first goes straight for a quarter of a stride, since it trips if it stops in mid-turn."""
    straight = round(gait.stride / 4 / gait.period) * (len(gait.skeleton.legs) == 2)
    for step in range(straight + round(_HALTING / gait.period)):
        bearing = run.bearing
        goal = np.append(np.cos(bearing.heading), np.sin(bearing.heading)) if step < straight else np.zeros(2)
        yield from run.act(policy, goal, _nearest(points, bearing.place[0])[2])


def _nearest(points: Floats, place: Floats) -> Floats:
    return np.asarray(points[np.linalg.norm(points[:, :2] - place[:2], axis=1).argmin()])


def _on_ground(model: SceneModel, points: Floats, run: _Run) -> tuple[float, float, float]:
    place = run.bearing.place[0]
    return vec3(points_from_metres([*place[:2], _nearest(points, place)[2]]) + model.origin)
