"""MuJoCo Warp, stepped by replaying a recorded graph, on a CUDA device if there is one and else on the CPU."""

import contextlib
import itertools
from collections.abc import Callable, Generator
from typing import Any

import mujoco
import mujoco_warp as mjw
import numpy as np
import warp as wp
from mujoco_warp._src import collision_driver

from scenewright.core.arrays import Flags, Floats
from scenewright.core.errors import Refused
from scenewright.physics import warp_kernels
from scenewright.physics.stepping import Fields

wp.config.log_level = wp.LOG_WARNING
# The collider that the C engine has for two boxes. Warp's own switch for it would also end speculative contacts.
collision_driver.MJ_COLLISION_TABLE[mjw.GeomType.BOX, mjw.GeomType.BOX] = collision_driver.CollisionType.PRIMITIVE

_TOLERANCE = 1e-9
_DEVICE_SHARE = 0.5  # of a GPU's memory
_Overflow = mjw.OverflowType
_FULL = _Overflow.NEFC | _Overflow.NJMAX_NNZ | _Overflow.BROADPHASE | _Overflow.NARROWPHASE | _Overflow.CCD
# The C engine also goes on when it reaches its limit of iterations, and nothing reads sensors.
_HARMLESS = _Overflow.ITERATIONS | _Overflow.LS_ITERATIONS | _Overflow.CONTACT_MATCH | _Overflow.TACTILE


def has_cuda() -> bool:
    return bool(wp.is_cuda_available())


class WarpSolver:
    """`model` and `data` are Warp's own, and stay on the device."""

    def __init__(self, model: Any, count: int, contacts: int, fields: Fields) -> None:
        self.device = wp.get_device().name if has_cuda() else "CPU, 1 thread"
        self._schedule: Any = None
        with _within_memory():
            self.model = _put_model(model, count, fields)
            self.data = data = mjw.make_data(model, nworld=count, nconmax=contacts, njmax=_rows(model, contacts))
            self._written = wp.clone(data.qpos)
            lengths = wp.array(model.dof_length, dtype=float)
            self._parking = [lengths, self._written, data.qpos, data.qvel, data.qacc_warmstart, data.overflow]
            with wp.ScopedCapture() as capture:
                mjw.step(self.model, data)
                wp.launch(warp_kernels.park_diverged, dim=count, inputs=self._parking)
        self._graph = capture.graph

    @staticmethod
    def capacity(model: Any, contacts: int, memory: int) -> int:
        """Warp makes much of its working memory while it steps, so this is an estimate, and errs on the safe side."""
        longest_row = min(model.nv, 2 * int(model.tree_dofnum.max(initial=0)))
        convex = 8_000 + 200 * (model.npolygonmax + model.nmeshdegmax)
        constraints = _rows(model, contacts) * (200 + 16 * longest_row)
        world = contacts * convex + constraints + 16 * model.nv**2 + 1_000 * (model.nv + model.nbody + model.ngeom)
        return int((_DEVICE_SHARE * wp.get_device().total_memory if has_cuda() else memory) // world)

    def write(self, name: str, values: Floats) -> None:
        getattr(self.data, name).assign(values.astype(np.float32))
        if name == "qpos":
            wp.copy(self._written, self.data.qpos)

    def keep(self, name: str) -> Callable[[], Floats]:
        kept = wp.clone(getattr(self.data, name))
        return lambda: np.array(kept.numpy(), float)

    def plan(self, schedule: Floats | None, period: int) -> None:
        self._schedule, self._period = None, period
        if schedule is not None:
            with _within_memory():
                rows = np.broadcast_to(schedule, (len(schedule), *self.data.ctrl.shape))
                self._schedule = wp.array(np.ascontiguousarray(rows, np.float32).ravel())

    def step(self, first: int, last: int, worlds: Flags) -> None:
        ctrl = self.data.ctrl
        with _within_memory():
            for step in range(first, last):
                if self._schedule is not None and step % self._period == 0:
                    wp.copy(ctrl, self._schedule, src_offset=step // self._period * ctrl.size, count=ctrl.size)
                wp.capture_launch(self._graph)
            wp.synchronize()

    def trouble(self) -> tuple[Flags, Flags]:
        overflow = self.data.overflow.numpy() & ~int(_HARMLESS)
        full = overflow & int(_FULL) > 0
        return full, ~full & (overflow > 0)


@contextlib.contextmanager
def _within_memory() -> Generator[None, None, None]:
    try:
        yield
    except RuntimeError as error:
        if not any(words in str(error) for words in ("allocate", "out of memory")):
            raise
        raise Refused("MuJoCo Warp's device is out of memory. Run fewer worlds, or use the solver mujoco.") from error


def _rows(model: Any, contacts: int) -> int:
    """For that many of the largest contacts, with every equality, limit and dry friction acting at once."""
    dimensions = int(max(model.geom_condim.max(initial=1), model.pair_dim.max(initial=1)))
    if model.opt.cone == mujoco.mjtCone.mjCONE_PYRAMIDAL:
        dimensions = max(1, 2 * (dimensions - 1))
    limits = np.count_nonzero(model.jnt_limited) + np.count_nonzero(model.tendon_limited)
    frictions = np.count_nonzero(model.dof_frictionloss) + np.count_nonzero(model.tendon_frictionloss)
    return int(contacts * dimensions + 6 * model.neq + 2 * limits + frictions)


def _put_model(host: Any, count: int, fields: Fields) -> Any:
    names = [name for name in fields if name in mjw.Model.__dataclass_fields__ and fields[name].size]
    try:
        model = mjw.put_model(host, batch_sizes=dict.fromkeys(names, count))
    except (NotImplementedError, ValueError) as error:
        raise Refused(f"MuJoCo Warp lacks something in this scene: {error} Use the solver mujoco.") from None
    for name in names:
        getattr(model, name).assign(fields[name].astype(np.float32))
    model.opt.warn_overflow = False
    # `put_model` loosens the tolerance for single precision, which leaves sliding friction some percent out.
    model.opt.tolerance.fill_(_TOLERANCE)
    model.opt.deterministic = has_cuda()  # The CPU is so already.
    _ask_for_the_usual_kernels(model)
    return model


def _ask_for_the_usual_kernels(model: Any) -> None:
    """Kernels are compiled for the kinds of shape that a model has. Claiming them all lets one set serve any scene."""
    kinds = (mjw.GeomType.SPHERE, mjw.GeomType.CYLINDER, mjw.GeomType.BOX, mjw.GeomType.MESH)
    pairs = itertools.combinations_with_replacement(range(len(mjw.GeomType)), 2)
    model.geom_pair_type_count = tuple(
        max(count, 64) if first in kinds and second in kinds else count
        for (first, second), count in zip(pairs, model.geom_pair_type_count, strict=True)
    )
    model.mesh_hullvert_max = max(model.mesh_hullvert_max, 16)
    model.nmesh = max(model.nmesh, 1)
