"""Copies of one `MjModel`, stepped together on either solver. Everything here is in MuJoCo's units.

    for part in (yield from chunks(host.solver, model.mj, model.start, count)):
        worlds = yield from start_worlds(host.solver, model.mj, qpos[part], mass=mass[part])
        worlds.set(qvel=qvel[part], ctrl=model.ctrl)
        yield from worlds.advance(10, schedule[:, part])  # or, with no schedule, that many steps in all
        final[part], trusted[part] = worlds.qpos, worlds.trusted

What waits is a generator of progress messages, and does nothing until it is iterated. `finish` ignores them.
"""

import math
import time
from collections.abc import Callable, Generator
from concurrent import futures
from typing import Any, TypeAlias, TypeVar

import mujoco
import numpy as np

from scenewright.core.arrays import Flags, Floats
from scenewright.core.errors import InvalidInput, Refused
from scenewright.physics.plausibility import Watch
from scenewright.physics.stepping import CSolver, Fields, Solver, varied

MAX_WORLDS = 2048
MEMORY = 2 << 30  # bytes of main memory for one `Worlds`
MOST_CONTACTS = 1 << 16
DIVERGED = (
    "The simulation became unstable, so it was stopped. "
    "Look for objects wedged inside each other, or of very different masses or sizes."
)
CROWDED = "Too many things touch at once for the solver's memory. Move fewer objects, or spread them out."
_PROGRESS_SECONDS = 0.5
_CHECK_SECONDS, _MOST_CHECKS = 0.2, 16  # How often states are kept within one `advance`, to be judged at its end.
_GROWTH = 2  # A chunk leaves memory for this many times the contacts that it starts with room for.

_Result = TypeVar("_Result")
Waiting: TypeAlias = Generator[str, None, _Result]


class Worlds:
    """Made by `start_worlds`. `qpos` and `qvel` have a row for each world, and are replaced by every `advance`.

    A world that is `crowded` or has `diverged` is not `trusted` from then on, and keeps its last good state.
    """

    def __init__(self, kind: type[Solver], model: Any, qpos: Floats, fields: Fields, contacts: int) -> None:
        self._kind, self._model, self._fields = kind, model, fields
        self.count, self.contacts = len(qpos), contacts
        self.seconds = 0.0  # spent on stepping
        self.crowded, self.diverged = np.zeros(self.count, bool), np.zeros(self.count, bool)
        sizes = {"qvel": model.nv, "act": model.na, "ctrl": model.nu}
        self._state: dict[str, Floats] = {name: np.zeros((self.count, size)) for name, size in sizes.items() if size}
        self._state["qpos"] = qpos
        self._watch, self._watched = Watch(model, fields), 0  # steps since a state was set
        self._stride = 16  # steps between chances to report progress
        self._load()

    @property
    def qpos(self) -> Floats:
        return self._state["qpos"]

    @property
    def qvel(self) -> Floats:
        return self._state["qvel"]

    @property
    def sensors(self) -> Floats:
        """Each world's `sensordata`, as it was before the last step."""
        return self._solver.keep("sensordata")()

    @property
    def trusted(self) -> Flags:
        return ~(self.crowded | self.diverged)

    @property
    def device(self) -> str:
        return self._solver.device

    def set(self, *, qpos: Floats | None = None, qvel: Floats | None = None, ctrl: Floats | None = None) -> None:
        """Each has a row for every world, or one row for all. `ctrl` holds until it is set again."""
        for name, given in {"qpos": qpos, "qvel": qvel, "ctrl": ctrl}.items():
            if given is not None and name in self._state:
                self._state[name] = _rows(name, given, self._state[name].shape)
                self._solver.write(name, self._state[name])
                self._watched = self._watched if name == "ctrl" else 0

    def advance(self, steps: int, schedule: Floats | None = None, *, only: Flags | None = None) -> Waiting[None]:
        """Takes that many steps, or that many for each of a schedule's controls, (T, N, nu) or (T, 1, nu).

        If a world runs out of room for contacts, they are all taken again with more.
        Given `only`, a solver may leave the other worlds where they are.
        """
        if schedule is not None:
            _check_schedule(schedule, self.count, self._model.nu)
            if not schedule.size:
                steps, schedule = steps * len(schedule), None
        total = steps * (1 if schedule is None else len(schedule))
        if not self._watched:
            self._watch.begin(self.qpos, self.qvel)
        while True:
            self._solver.plan(schedule, steps)
            checks = yield from self._roll(total, self.trusted if only is None else self.trusted & only)
            full, failed = self._solver.trouble()
            more = min(2 * self.contacts, MOST_CONTACTS)
            if not (full & self.trusted).any() or more == self.contacts:
                break
            if self._kind.capacity(self._model, more, MEMORY) < self.count:
                break
            self.contacts = more
            yield from _patiently(self._load, f"Making room for {more:,} contacts")
        state = {name: self._solver.keep(name)() for name in self._state}
        moments = [*((step, qpos(), qvel()) for step, qpos, qvel in checks), (total, state["qpos"], state["qvel"])]
        taken, positions, speeds = map(np.array, zip(*moments, strict=True))
        failed |= self._watch.is_absurd(positions, speeds, (self._watched + taken) * self._model.opt.timestep)
        self._watched += total
        self.crowded = self.crowded | (self.trusted & full)
        self.diverged = self.diverged | (self.trusted & failed)
        if (spoilt := ~self.trusted).any():
            for name, values in state.items():
                values[spoilt] = self._state[name][spoilt]
        self._state = state

    def insist(self) -> None:
        """Raises `Refused` unless every world is trusted."""
        if not self.trusted.all():
            raise Refused(CROWDED if self.crowded.any() else DIVERGED)

    def _roll(self, total: int, going: Flags) -> Waiting[list[tuple[int, Callable[[], Floats], Callable[[], Floats]]]]:
        """Steps through the plan with nothing read back. Gives the states that were kept on the way."""
        solver, checks = self._solver, []
        every = max(math.ceil(_CHECK_SECONDS / self._model.opt.timestep), math.ceil(total / _MOST_CHECKS))
        done, silence = 0, 0.0
        while done < total:
            until, began = min(total, done + self._stride, (done // every + 1) * every), time.perf_counter()
            solver.step(done, until, going)
            taken = time.perf_counter() - began
            self._stride = min(
                4 * self._stride, math.ceil((until - done) * _PROGRESS_SECONDS / (taken + 1e-6)), 1 << 20
            )
            self.seconds, silence, done = self.seconds + taken, silence + taken, until
            if done % every == 0 and done < total:
                checks.append((done, solver.keep("qpos"), solver.keep("qvel")))
            if silence > _PROGRESS_SECONDS:
                yield f"Stepping {self.count:,} world{'s' * (self.count > 1)}: {done / total:.0%}"
                silence = 0.0
        return checks

    def _load(self) -> None:
        self.__dict__.pop("_solver", None)  # The old buffers go before the new ones come.
        self._solver = self._kind(self._model, self.count, self.contacts, self._fields)
        for name, values in self._state.items():
            self._solver.write(name, values)


class Stepper:
    """A single world, which stops with an error rather than go on untrusted."""

    def __init__(self, worlds: Worlds) -> None:
        self.worlds = worlds

    def advance(self, steps: int, ctrl: Floats | None = None, qvel: Floats | None = None) -> tuple[Floats, Floats]:
        """`qpos` and `qvel` that many steps later. A given `ctrl` holds from now on; `qvel` replaces the last."""
        worlds = self.worlds
        worlds.set(qvel=qvel, ctrl=ctrl)
        finish(worlds.advance(steps))
        worlds.insist()
        return worlds.qpos[0].copy(), worlds.qvel[0].copy()


def start_worlds(
    solver: str,
    model: Any,
    qpos: Floats,
    *,
    friction: Floats | None = None,
    mass: Floats | None = None,
    contacts: int | None = None,
) -> Waiting[Worlds]:
    """A world at rest for each row of `qpos` (N, nq), on "mujoco" or "warp". Refuses more than fit; see `chunks`.

    `friction` (N, ngeom) is each geom's sliding friction. `mass` (N, nbody) is each body's, and its inertia follows.
    `contacts` is how many each world has room for at first.
    """
    count = len(np.atleast_2d(qpos))
    _check_count(count)
    qpos = _rows("qpos", qpos, (count, model.nq))
    friction = None if friction is None else _rows("friction", friction, (count, model.ngeom))
    mass = None if mass is None else _rows("mass", mass, (count, model.nbody))
    if (friction is not None and friction.min() < 0) or (
        mass is not None and (mass[:, model.body_mass > 0] <= 0).any()
    ):
        raise InvalidInput("A friction is negative or a mass is not positive. Vary them by less.")
    kind, contacts = (yield from _solver(solver)), contacts or _expected_contacts(model, qpos[0])
    if (fitting := kind.capacity(model, contacts, MEMORY)) < count:
        raise Refused(f"The solver's memory holds {fitting:,} copies of this scene, not {count:,}. Run fewer at once.")

    def start() -> Worlds:
        return Worlds(kind, model, qpos, varied(model, friction, mass), contacts)

    if solver != "warp":
        return start()
    return (yield from _patiently(start, "Preparing MuJoCo Warp's kernels, which takes minutes the first time"))


def chunks(solver: str, model: Any, qpos: Floats, count: int) -> Waiting[list[slice]]:
    """`count` worlds that start much like `qpos` (nq,), in equal parts that each fit in memory. Run them in turn."""
    _check_count(count)
    contacts = min(_GROWTH * _expected_contacts(model, qpos), MOST_CONTACTS)
    fitting = max(1, (yield from _solver(solver)).capacity(model, contacts, MEMORY))
    size = -(-count // -(-count // fitting))
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


def finish(waiting: Waiting[_Result]) -> _Result:
    while True:
        try:
            next(waiting)
        except StopIteration as stop:
            result: _Result = stop.value
            return result


def _solver(name: str) -> Waiting[type[Solver]]:
    if name != "warp":
        return CSolver
    yield "Starting MuJoCo Warp"
    from scenewright.physics.warp_stepping import WarpSolver

    return WarpSolver


def _patiently(work: Callable[[], _Result], message: str) -> Waiting[_Result]:
    began = time.monotonic()
    with futures.ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not futures.wait([working], 4 * _PROGRESS_SECONDS).done:
            yield f"{message} ({time.monotonic() - began:.0f} s)"
        return working.result()


def _expected_contacts(model: Any, qpos: Floats) -> int:
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    mujoco.mj_fwdPosition(model, data)
    return int(min(max(64, 2 * data.ncon + 16 * model.ntree), MOST_CONTACTS))


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_WORLDS:
        raise InvalidInput(f"Cannot run {count:,} worlds. Ask for 1 to {MAX_WORLDS:,}.")


def _check_schedule(schedule: Floats, count: int, controls: int) -> None:
    if schedule.shape[1:] not in ((count, controls), (1, controls)) or not np.isfinite(schedule).all():
        raise InvalidInput(
            f"A schedule takes finite numbers in the shape (T, {count}, {controls}), not {schedule.shape}."
        )


def _rows(name: str, given: Floats, shape: tuple[int, ...]) -> Floats:
    if np.shape(given) not in (shape, shape[1:], (1, *shape[1:])) or not np.isfinite(given).all():
        raise InvalidInput(f"`{name}` takes finite numbers in the shape {shape}, and was given {np.shape(given)}.")
    rows = np.empty(shape)
    rows[:] = given
    return rows
