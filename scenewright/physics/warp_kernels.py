"""Our own kernels in MuJoCo Warp's step. Warp reads their annotations, which are not ordinary types."""
# mypy: disable-error-code="untyped-decorator"

import mujoco_warp as mjw
import warp as wp

wp.set_module_options({"enable_backward": False})

_BAD_NUMBER = wp.constant(int(mjw.OverflowType.BADQACC))
_RUNAWAY = wp.constant(1e5)  # m/s


@wp.kernel
def park_diverged(
    lengths: wp.array[float],
    written: wp.array2d[float],
    qpos: wp.array2d[float],
    qvel: wp.array2d[float],
    warmstart: wp.array2d[float],
    overflow: wp.array[int],
) -> None:
    """Flags a world that has run away, and holds it still. Its NaNs would fill the contact buffer that all share."""
    world = wp.tid()
    for dof in range(qvel.shape[1]):
        if not (wp.abs(qvel[world, dof]) * lengths[dof] < _RUNAWAY):
            overflow[world] = overflow[world] | _BAD_NUMBER
    if (overflow[world] & _BAD_NUMBER) != 0:
        for dof in range(qvel.shape[1]):
            qvel[world, dof] = 0.0
            warmstart[world, dof] = 0.0
        for index in range(qpos.shape[1]):
            qpos[world, index] = written[world, index]
