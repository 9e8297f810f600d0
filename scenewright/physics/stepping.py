"""What a solver must do, and MuJoCo's C engine doing it."""

from typing import Any, Protocol

import mujoco
import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused

DIVERGED = (
    "The simulation became unstable, so it was stopped. "
    "Look for objects wedged inside each other, or of very different masses or sizes."
)
CROWDED = "Too many things touch at once for the solver's memory. Move fewer objects, or spread them out."

_Warning = mujoco.mjtWarning
_FULL = (_Warning.mjWARN_CONTACTFULL, _Warning.mjWARN_CNSTRFULL)
_UNSTABLE = (_Warning.mjWARN_BADQPOS, _Warning.mjWARN_BADQVEL, _Warning.mjWARN_BADQACC)


class Stepper(Protocol):
    """Made from a `mujoco.MjModel` and its starting `qpos`."""

    def advance(self, steps: int, ctrl: Floats | None = None, qvel: Floats | None = None) -> tuple[Floats, Floats]:
        """Returns `qpos` and `qvel` that many steps later, or raises `Refused` if they could not be trusted.

        A given `ctrl` holds from now on, and a given `qvel` replaces the present one.
        """


class CStepper:
    def __init__(self, model: Any, qpos: Floats) -> None:
        self._model, self._data = model, mujoco.MjData(model)
        self._data.qpos[:] = qpos

    def advance(self, steps: int, ctrl: Floats | None = None, qvel: Floats | None = None) -> tuple[Floats, Floats]:
        data = self._data
        if ctrl is not None:
            data.ctrl[:] = ctrl
        if qvel is not None:
            data.qvel[:] = qvel
        try:
            mujoco.mj_step(self._model, data, steps)
        except mujoco.FatalError as error:
            raise Refused(CROWDED if "out of memory" in str(error) else DIVERGED) from error
        if any(data.warning[kind].number for kind in _FULL):
            raise Refused(CROWDED)
        if any(data.warning[kind].number for kind in _UNSTABLE) or not np.isfinite(data.qpos).all():
            raise Refused(DIVERGED)
        return data.qpos.copy(), data.qvel.copy()
