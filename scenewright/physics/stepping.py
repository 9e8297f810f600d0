"""What a solver must do for copies of one model, and MuJoCo's C engine doing it."""

import copy
import os
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeAlias

import mujoco
import numpy as np
from mujoco.batch import MODEL_FIELDS, Batch, SimulationError

from scenewright.core.arrays import Flags, Floats

Fields: TypeAlias = Mapping[str, Floats]  # arrays of `MjModel` by name, with a row for each world

_Warning = mujoco.mjtWarning
_FULL = [int(_Warning.mjWARN_CONTACTFULL), int(_Warning.mjWARN_CNSTRFULL)]
_BYTES_A_CONTACT = 8 << 10
_BYTES_A_WORLD = 256 << 10  # the fixed part of an `MjData`
_CONTROLS_A_CALL = 1 << 21  # MuJoCo wants controls for every step, so a schedule is spelt out a piece at a time.


class Solver(Protocol):
    """`count` copies of a model, with room for `contacts` in each."""

    device: str

    def __init__(self, model: Any, count: int, contacts: int, fields: Fields) -> None: ...

    @staticmethod
    def capacity(model: Any, contacts: int, memory: int) -> int:
        """How many worlds fit, given that many bytes of main memory."""

    def write(self, name: str, values: Floats) -> None:
        """Sets `qpos`, `qvel`, `act` or `ctrl`."""

    def keep(self, name: str) -> Callable[[], Floats]:
        """Copies one of those, or `sensordata`, where it is, and gives a function that fetches the copy."""

    def plan(self, schedule: Floats | None, period: int) -> None:
        """From step 0, each of the schedule's controls is to hold for `period` steps."""

    def step(self, first: int, last: int, worlds: Flags) -> None:
        """Takes these steps of the plan in at least those `worlds`, and waits until they are done."""

    def trouble(self) -> tuple[Flags, Flags]:
        """The worlds that have run out of room, and those in which the solver has met a bad number."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CSolver:
    def __init__(self, model: Any, count: int, contacts: int, fields: Fields) -> None:
        threads = min(count, usable_cores())
        self.device = f"CPU, {threads} thread{'s' * (threads > 1)}"
        self._batch = Batch(_with_arena(model, _arena(model, contacts)), count, threads, persistent=_sleeps(model))
        for name, values in fields.items():
            self._batch.expand(name)[:] = values
        self._views = {name: self._batch.bind(name) for name in ("qpos", "qvel", "act", "ctrl", "sensordata")}
        self._full, self._failed = np.zeros(count, bool), np.zeros(count, bool)

    @staticmethod
    def capacity(model: Any, contacts: int, memory: int) -> int:
        data = _arena(model, contacts) + mujoco.MjData(model).nbuffer + _BYTES_A_WORLD
        if _sleeps(model):  # Then each world needs an `MjData` of its own, and else only each thread.
            return int(memory // data)
        row = 8 * mujoco.mj_stateSize(model, mujoco.mjtState.mjSTATE_INTEGRATION)
        return int(max(memory // data, (memory - usable_cores() * data) // (4 * row)))

    def write(self, name: str, values: Floats) -> None:
        self._views[name][:] = values

    def keep(self, name: str) -> Callable[[], Floats]:
        kept = np.array(self._views[name])
        return lambda: kept

    def plan(self, schedule: Floats | None, period: int) -> None:
        self._schedule, self._period = schedule, period

    def step(self, first: int, last: int, worlds: Flags) -> None:
        schedule = self._schedule
        stride = last - first if schedule is None else max(1, _CONTROLS_A_CALL // self._views["ctrl"].size)
        for start in range(first, last, stride):
            end, going = min(start + stride, last), worlds & ~self._full & ~self._failed
            try:
                if schedule is None:
                    self._batch.step(going, end - start)
                else:
                    controls = schedule.swapaxes(0, 1)[:, np.arange(start, end) // self._period]
                    self._batch.rollout(
                        end - start, controls[going] if len(controls) > 1 else controls, record=(), ids=going
                    )
            except SimulationError as error:
                for index in error.ids:
                    is_full = any(words in self._batch.error(index) for words in ("out of memory", "arena"))
                    (self._full if is_full else self._failed)[index] = True

    def trouble(self) -> tuple[Flags, Flags]:
        # MuJoCo resets a world that diverges and goes on. Only its warning counters tell.
        warned = self._batch.warning[..., 1] > 0
        full = self._full | warned[:, _FULL].any(axis=1)
        return full, ~full & (self._failed | warned.any(axis=1))


def varied(model: Any, friction: Floats | None, mass: Floats | None) -> Fields:
    """The model's arrays that differ between worlds with such sliding frictions and masses."""
    fields = {}
    if mass is not None:
        awake = copy.copy(model)
        awake.opt.enableflags &= ~int(mujoco.mjtEnableBit.mjENBL_SLEEP)
        batch = Batch(awake, len(mass), usable_cores())
        factors = np.divide(mass, model.body_mass, out=np.ones(mass.shape), where=model.body_mass > 0)
        batch.expand("body_mass")[:] *= factors
        batch.expand("body_inertia")[:] *= factors[..., None]
        batch.set_const()
        fields = {name: np.array(rows) for name in sorted(MODEL_FIELDS) if (rows := batch.expanded(name)) is not None}
    if friction is not None:
        fields["geom_friction"] = np.tile(model.geom_friction, (len(friction), 1, 1))
        fields["geom_friction"][..., 0] = friction
    return fields


def _sleeps(model: Any) -> bool:
    return bool(model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_SLEEP))


def _arena(model: Any, contacts: int) -> int:
    return int(contacts * _BYTES_A_CONTACT + 256 * model.ngeom + 1024 * model.nv)


def _with_arena(model: Any, size: int) -> Any:
    """A copy whose `MjData` have that much working memory. `narena` has no setter, so it is changed in the file."""
    saved = np.empty(mujoco.mj_sizeModel(model), np.uint8)
    mujoco.mj_saveModel(model, None, saved)
    old, new = (np.array([narena, model.nbuffer], np.int64).tobytes() for narena in (model.narena, size))
    return mujoco.MjModel.from_binary_path("model.mjb", {"model.mjb": saved.tobytes().replace(old, new, 1)})
