"""Multiplying by weights that do not learn, which is nearly all the work of training an adapter."""

import platform
from typing import Any

import scipy.linalg
import torch
from torch import Tensor

_BLOCK = 32
_ROTATION = torch.tensor(scipy.linalg.hadamard(_BLOCK) / _BLOCK**0.5, dtype=torch.float32)
_ZERO = 64  # Inputs get seven bits, since AVX2's sums of two products would overflow with eight.


def has_quick_integers(device: torch.device) -> bool:
    return device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64")


class _Rounded:
    """A matrix in 8 bits, which x86 multiplies twice as fast. A rotation first spreads out the few large inputs."""

    def __init__(self, weight: Tensor) -> None:
        weight = _rotated(weight)
        self._scales = weight.abs().amax(1).clamp_min(1e-12) / 127
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._packed = torch.ops.onednn.qlinear_prepack((weight / self._scales[:, None]).round().to(torch.int8), None)

    def times(self, rows: Tensor) -> Tensor:
        rows = _rotated(rows)
        scales = rows.abs().amax(1, keepdim=True).clamp_min_(1e-20) / (_ZERO - 1)
        whole = torch.addcmul(torch.tensor(_ZERO + 0.5), rows, 1 / scales, out=rows).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scales)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, matrix: _Rounded, transposed: _Rounded) -> Tensor:
        ctx.transposed = transposed
        return matrix.times(rows)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transposed.times(gradients[0]), None, None


class Frozen:
    def __init__(self, weight: Tensor, is_rounded: bool) -> None:
        self._weight = None if is_rounded else weight
        self._rounded = (_Rounded(weight), _Rounded(weight.T)) if is_rounded else ()

    def __call__(self, rows: Tensor) -> Tensor:
        if self._weight is not None:
            return rows @ self._weight.T
        product: Tensor = _Product.apply(rows, *self._rounded)  # type: ignore[no-untyped-call]
        return product


def _rotated(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, _BLOCK) @ _ROTATION).view(rows.shape)
