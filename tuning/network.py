"""A Llama with low-rank adapters, over examples that are packed end to end.

Transformers and PEFT would do, but they need an older `tokenizers` than the service does.
"""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from agent.local.convert import tensors_in
from tuning.frozen import Frozen

# Matrices that read the same rows are multiplied as one, and share the first half of their adapter.
_JOINED = {
    "qkv": ("attn_q", "attn_k", "attn_v"),
    "output": ("attn_output",),
    "gate_up": ("ffn_gate", "ffn_up"),
    "down": ("ffn_down",),
}


class Example(NamedTuple):
    tokens: list[int]
    asked: int  # how many of them are the prompt


class _Adapted(nn.Module):
    def __init__(self, weights: dict[str, Tensor], rank: int, is_rounded: bool) -> None:
        super().__init__()
        whole = torch.cat(list(weights.values()))
        self.heights = {name: len(each) for name, each in weights.items()}
        self.frozen, self.rank = Frozen(whole, is_rounded), rank
        self.down = nn.Parameter(torch.randn(rank, whole.shape[1]).to(whole) / math.sqrt(whole.shape[1]))
        self.up = nn.Parameter(whole.new_zeros(len(whole), rank))

    def forward(self, rows: Tensor) -> Tensor:
        product = self.frozen(rows)
        return product.addmm_(rows @ self.down.T, self.up.T) if self.rank else product


class Network(nn.Module):
    """The lowest `plain` layers get no adapter, which spares them the backward pass."""

    def __init__(self, folder: Path, rank: int, plain: int, device: torch.device, is_rounded: bool) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        stored = tensors_in(folder, config["num_hidden_layers"])

        def read(name: str) -> Tensor:
            tensor = stored[f"{name}.weight"]
            return torch.tensor(tensor.rows(0, math.prod(tensor.shape[:-1]))).view(tensor.shape).to(device)

        def adapted(layer: int, names: Sequence[str]) -> _Adapted:
            weights = {f"blk.{layer}.{name}.weight": read(f"blk.{layer}.{name}") for name in names}
            return _Adapted(weights, rank * (layer >= plain), is_rounded)

        layers = range(config["num_hidden_layers"])
        self._heads, self._shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self._epsilon = config["rms_norm_eps"]
        size = self.head_size = config["hidden_size"] // self._heads
        self._rates = (config["rope_theta"] ** -(torch.arange(0, size, 2) / size)).to(device)
        self._embeddings, self._last_norm = read("token_embd"), read("output_norm")
        self._head = read("output") if "output.weight" in stored else self._embeddings
        self._norms = [(read(f"blk.{at}.attn_norm"), read(f"blk.{at}.ffn_norm")) for at in layers]
        self._layers = [{key: adapted(at, names) for key, names in _JOINED.items()} for at in layers]
        self.adapted = nn.ModuleList(each for layer in self._layers for each in layer.values() if each.rank)

    def forward(self, examples: Sequence[Example]) -> Tensor:
        """The negative log-probability of each token of the replies."""
        device = self._embeddings.device
        lengths = torch.tensor([len(each.tokens) - 1 for each in examples], device=device)
        is_real = torch.arange(int(lengths.max()), device=device) < lengths[:, None]
        which, places = is_real.nonzero(as_tuple=True)
        angles = (places[:, None] * self._rates).repeat(1, 2)[:, None]
        is_reply = places >= torch.tensor([each.asked - 1 for each in examples], device=device)[which]
        rows = self._embeddings[[token for each in examples for token in each.tokens[:-1]]]
        for layer, (first, second) in zip(self._layers, self._norms, strict=True):
            rows = rows + layer["output"](self._attended(layer["qkv"](self._normed(rows, first)), angles, is_real))
            if layer is self._layers[-1]:
                rows = rows[is_reply]
            gate, up = layer["gate_up"](self._normed(rows, second)).chunk(2, 1)
            rows = rows + layer["down"](functional.silu(gate) * up)
        wanted = torch.tensor([token for each in examples for token in each.tokens[each.asked :]], device=device)
        return functional.cross_entropy(self._normed(rows, self._last_norm) @ self._head.T, wanted, reduction="none")

    def factors(self) -> dict[str, tuple[Tensor, Tensor]]:
        """For each of the base's matrices, by its GGUF name, the two whose product is added to it."""
        every = (each for layer in self._layers for each in layer.values() if each.rank)
        return {
            name: (up.detach(), each.down.detach())
            for each in every
            for name, up in zip(each.heights, each.up.split(list(each.heights.values())), strict=True)  # type: ignore[no-untyped-call]
        }

    def _normed(self, rows: Tensor, weight: Tensor) -> Tensor:
        return functional.rms_norm(rows, weight.shape, weight, self._epsilon)

    def _attended(self, projected: Tensor, angles: Tensor, is_real: Tensor) -> Tensor:
        """Only here are the examples padded to one length."""
        heads, shared = self._heads, self._shared_heads
        turning, values = projected.view(len(projected), heads + 2 * shared, -1).split([heads + shared, shared], 1)  # type: ignore[no-untyped-call]
        low, high = turning.chunk(2, 2)
        packed = torch.cat([turning * angles.cos() + torch.cat([-high, low], 2) * angles.sin(), values], 1)
        real = is_real.flatten().nonzero()[:, 0]
        padded = packed.new_zeros(is_real.numel(), *packed.shape[1:]).index_copy_(0, real, packed)
        query, key, value = torch.split(
            torch.unflatten(padded, 0, is_real.shape).transpose(1, 2), [heads, shared, shared], 1
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=True, enable_gqa=True)
        return mixed.transpose(1, 2).reshape(is_real.numel(), -1).index_select(0, real)
