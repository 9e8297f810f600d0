"""Many copies of a creature, each chasing goals of its own. NumPy alone; trials and the trainer both step these."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.characters.creatures.arena import Ground, arena_model
from scenewright.characters.creatures.bearing import Bearing
from scenewright.characters.creatures.course import Lesson
from scenewright.characters.creatures.gaits import Walk, gait_of
from scenewright.characters.creatures.rewards import Moment, has_fallen
from scenewright.core.arrays import Flags, Floats
from scenewright.core.units import points_to_metres
from scenewright.physics.worlds import finish, start_worlds

SECONDS = 20.0  # to reach a goal
_PAUSES, _PAUSE = 0.35, 2.0  # the share of goals after which it is to stand, and for how long
_SWERVES = 8.0  # seconds, on average, after which a goal is moved, as the corner of a path does
_SHOVES = 3.0  # seconds between them, on average
_NEAR = (0.45, 1.5)  # metres
_FRICTIONS = (0.6, 1.2)


class Outcome(NamedTuple):
    moment: Moment
    fallen: Flags
    late: Flags  # out of time for its goal
    astray: Flags  # at the edge of the ground, or lost by the solver


class Episodes:
    """A `practice` varies friction, shoves the body, moves its goals and has it stand. A trial does none of that."""

    def __init__(
        self,
        skeleton: Skeleton,
        lesson: Lesson,
        count: int,
        seed: int,
        solver: str = "mujoco",
        *,
        practice: bool = False,
        has_reference: bool = True,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        """`options` replace those of the MuJoCo model."""
        self.skeleton, self.lesson, self.count, self._practice, self._solver = skeleton, lesson, count, practice, solver
        self.gait, self._random = gait_of(skeleton, count, has_reference), np.random.default_rng(seed)
        self.ground = Ground(skeleton, lesson.roughness, seed, graded=practice)
        self._model = arena_model(skeleton, self.ground, self.gait.period / self.gait.substeps)
        for name, value in (options or {}).items():
            setattr(self._model.opt, name, value)
        # In practice it has to come nearer, and so learns to slow down for a goal.
        self._arrival = self.gait.arrival * (0.5 if practice else 1.0)
        self._substeps = round(self.gait.period / self._model.opt.timestep)
        self.qpos, self.qvel = np.tile(self._model.qpos0, (count, 1)), np.zeros((count, self._model.nv))
        self.aims, self._left = np.zeros((count, 2)), np.zeros(count)  # each goal in the world, and its seconds
        self._is_standing, self._is_fresh = np.zeros(count, bool), np.ones(count, bool)
        self._actions: Floats = np.zeros((count, self.gait.actions))
        self._marks: Floats = np.zeros((count, self._model.nsensor, 3))
        self._start_worlds()
        self.reset(np.ones(count, bool))

    @property
    def device(self) -> str:
        return self._worlds.device

    def reset(self, which: Flags, facing: float | None = None) -> None:
        if not (count := int(which.sum())):
            return
        random, gait, qpos = self._random, self.gait, np.zeros((count, self._model.nq))
        heading = random.uniform(-np.pi, np.pi, count) if facing is None else np.full(count, facing)
        qpos[:, :2], qpos[:, 3], qpos[:, 6] = (
            random.uniform(-7, 7, (count, 2)),
            np.cos(heading / 2),
            np.sin(heading / 2),
        )
        qpos[:, 2] = 0.002 + self._highest_under(qpos[:, :2], heading)
        angles = gait.ready + random.uniform(-0.05, 0.05, (count, len(gait.ready)))
        qpos[:, 7:] = angles[:, self.skeleton.is_present]
        self.qpos[which], self.qvel[which], self._actions[which] = qpos, 0, 0
        self._is_fresh[which], self._is_standing[which], self._is_stale = True, False, True
        gait.reset(which)
        if isinstance(gait, Walk) and self.lesson.lame:
            lost = np.eye(len(self.skeleton.legs), dtype=bool)[random.integers(len(self.skeleton.legs), size=count)]
            gait.lost[which] = lost & (random.random((count, 1)) < self.lesson.lame)
        self.bearing = Bearing(self.skeleton, self.qpos, self.qvel)
        self._draw_goals(which)

    def observe(self) -> Floats:
        return self.gait.observe(self.bearing, self._goals(), self.ground.height(self.bearing.place))

    def step(self, actions: Floats, only: Flags | None = None) -> Outcome:
        gait, worlds = self.gait, self._worlds
        targets = gait.act(actions, self._goals())
        if isinstance(gait, Walk) and self.lesson.lame:
            raised = [muscle.name.endswith("_lift") for muscle in self.skeleton.muscles] * gait.limits[1]
            targets = np.where(gait.lost @ gait.of_leg, raised, targets)
        if self._practice:
            self._shove()
        state = {"qpos": self.qpos, "qvel": self.qvel} if self._is_stale else {}
        worlds.set(ctrl=targets[:, self.skeleton.is_present], **state)
        finish(worlds.advance(self._substeps, only=only))
        self.qpos, self.qvel, self._is_stale, spoilt = worlds.qpos.copy(), worlds.qvel.copy(), False, ~worlds.trusted
        self.bearing = Bearing(self.skeleton, self.qpos, self.qvel)
        moment = self._moment(actions, np.nan_to_num(worlds.sensors).reshape(self._marks.shape))
        if spoilt.any():
            self._start_worlds()
        self._left -= gait.period
        is_up = self._left < 1e-6
        late, is_far = is_up & ~self._is_standing, np.abs(self.qpos[:, :2]).max(axis=1) > self.ground.half - 1
        if self._practice:
            self._go_on(moment.arrived, is_up & self._is_standing)
        return Outcome(moment, has_fallen(gait, moment), late, spoilt | (is_far & (self.ground.rise > 0)))

    def _moment(self, actions: Floats, marks: Floats) -> Moment:
        place, goals = self.bearing.place, self._goals()
        speeds = np.linalg.norm((marks - self._marks)[..., :2], axis=-1) / self.gait.period * ~self._is_fresh[:, None]
        arrived = ~self._is_standing & (np.linalg.norm(goals, axis=1) < self._arrival)
        heights = place[:, 2] - self.ground.height(place), marks, marks[..., 2] - self.ground.height(marks)
        change, self._actions, self._marks = actions - self._actions, actions.copy(), marks
        self._is_fresh[:] = False
        return Moment(self.bearing, goals, *heights, speeds, change, arrived)

    def _goals(self) -> Floats:
        return self.bearing.levelled(self.aims - self.bearing.place[:, :2]) * ~self._is_standing[:, None] + 0.0

    def _draw_goals(self, which: Flags) -> None:
        spread, count = np.radians(self.lesson.spread), int(which.sum())
        turns = self.bearing.heading[which] + self._random.uniform(-spread, spread, count)
        ways = np.column_stack([np.cos(turns), np.sin(turns)]) * self.lesson.distance
        if self.lesson.near:
            is_near = self._random.random((count, 1)) < self.lesson.near
            ways *= np.where(is_near, self._random.uniform(*_NEAR, (count, 1)) / self.lesson.distance, 1)
        self.aims[which], self._left[which] = self.bearing.place[which, :2] + ways, SECONDS

    def _go_on(self, arrived: Flags, rested: Flags) -> None:
        swerves = ~self._is_standing & (self._random.random(self.count) < self.gait.period / _SWERVES)
        pauses = (arrived | swerves) & (self._random.random(self.count) < _PAUSES)
        self._draw_goals(arrived | rested | swerves)
        self._is_standing = (self._is_standing & ~rested) | pauses
        self._left[pauses] = _PAUSE

    def _shove(self) -> None:
        if (shoved := self._random.random(self.count) < self.gait.period / _SHOVES).any():
            size = self.gait.speed * 0.4 if isinstance(self.gait, Walk) else 0.12
            self.qvel[shoved, :2] += self._random.normal(0, size, (int(shoved.sum()), 2))
            self._is_stale = True

    def _highest_under(self, places: Floats, headings: Floats) -> Floats:
        feet = points_to_metres([(0.0, 0.0, 0.0), *(leg.foot for leg in self.skeleton.legs)])
        turned = np.outer(np.exp(1j * headings), feet[:, 0] + 1j * feet[:, 1])
        return np.asarray(self.ground.height(places[:, None] + np.stack([turned.real, turned.imag], -1)).max(axis=1))

    def _start_worlds(self) -> None:
        frictions = np.outer(self._random.uniform(*_FRICTIONS, self.count), np.ones(self._model.ngeom))
        friction = frictions if self._practice else None
        self._worlds = finish(start_worlds(self._solver, self._model, self.qpos, friction=friction, contacts=96))
        self._is_stale = True
