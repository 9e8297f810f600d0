"""Llama-architecture safetensors to GGUF, with NumPy alone and a few rows in memory at a time."""

import json
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# Smaller models lose too much at four bits, and are quick enough at eight.
_FOUR_BITS_FROM = 1_000_000_000
_VALUES_AT_ONCE = 1 << 21
# llama.cpp's name for each chain of pre-tokenizers.
_PRE_TOKENIZERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}


@dataclass(frozen=True)
class _Tensor:
    file: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def rows(self, first: int, count: int) -> Floats:
        width, stored = self.shape[-1], np.dtype(_STORED_AS[self.dtype])
        with self.file.open("rb") as file:
            file.seek(self.offset + first * width * stored.itemsize)
            raw = np.frombuffer(file.read(count * width * stored.itemsize), stored).reshape(count, width)
        # A bfloat16 is the upper half of a float32.
        return (raw.astype(np.uint32) << 16).view(np.float32) if self.dtype == "BF16" else raw.astype(np.float32)


def _unsupported(what: str) -> InvalidInput:
    return InvalidInput(f"This model cannot be converted here: {what}. Name a GGUF build of it instead.")


def describe(folder: Path) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any], str]:
    """The model's config, tokenizer, tokenizer config and pre-tokenizer name, if it is one that can be converted."""
    try:
        config, tokenizer, chat = (
            json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
        )
    except (OSError, ValueError) as error:
        raise _unsupported(f"its description is unreadable ({error})") from None
    if config.get("model_type") != "llama":
        raise _unsupported(f"its architecture is {config.get('model_type')}, not llama")
    for feature in ("rope_scaling", "attention_bias", "mlp_bias", "quantization_config"):
        if config.get(feature):
            raise _unsupported(f"it uses {feature}")
    splitter = tokenizer.get("pre_tokenizer") or {}
    chain = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
    if chain not in _PRE_TOKENIZERS:
        raise _unsupported("its tokenizer is not a byte-level one like SmolLM's or GPT-2's")
    if not isinstance(chat.get("chat_template"), str):
        raise _unsupported("it has no chat template")
    return config, tokenizer, chat, _PRE_TOKENIZERS[chain]


def convert(folder: Path, target: Path) -> Iterator[float]:
    """Writes `target`, which appears only when it is whole, and yields the fraction done."""
    config, tokenizer, chat, pre_tokenizer = describe(folder)
    tensors = tensors_in(folder, config["num_hidden_layers"])
    total = sum(math.prod(tensor.shape) for tensor in tensors.values())
    partial = target.with_suffix(".part")
    writer = gguf.GGUFWriter(partial, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, chat, pre_tokenizer)
    kinds = {name: _kind(name, tensor, total) for name, tensor in tensors.items()}
    for name, tensor in tensors.items():
        packed = gguf.quant_shape_to_byte_shape(tensor.shape, kinds[name])
        writer.add_tensor_info(name, packed, np.dtype(np.uint8), math.prod(packed), kinds[name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    done = 0
    for name, tensor in tensors.items():
        writer.write_tensor_data(_pack(name, tensor, kinds[name], _head_size(config)))
        done += math.prod(tensor.shape)
        yield done / total
    writer.close()
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    partial.replace(target)


def tensors_in(folder: Path, layers: int) -> dict[str, _Tensor]:
    """Where each tensor lies, under its GGUF name."""
    names, tensors = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers), {}
    for path in sorted(folder.glob("model*.safetensors")):
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(length))
        for source, entry in header.items():
            if source == "__metadata__" or source.endswith("inv_freq"):
                continue
            name = names.get_name(source, try_suffixes=(".weight",))
            if name is None or entry["dtype"] not in _STORED_AS:
                raise _unsupported(f"it holds the {entry['dtype']} tensor {source}")
            tensors[name] = _Tensor(path, 8 + length + entry["data_offsets"][0], entry["dtype"], tuple(entry["shape"]))
    if not tensors:
        raise _unsupported("it holds no model.safetensors")
    return tensors


def _kind(name: str, tensor: _Tensor, parameters: int) -> Any:
    kinds = gguf.GGMLQuantizationType
    if len(tensor.shape) == 1 or tensor.shape[-1] % 32:
        return kinds.F32
    return kinds.Q4_0 if name.startswith("blk.") and parameters >= _FOUR_BITS_FROM else kinds.Q8_0


def _pack(name: str, tensor: _Tensor, kind: Any, head_size: int) -> Any:
    height = math.prod(tensor.shape[:-1])
    step = max(_VALUES_AT_ONCE // tensor.shape[-1], 1)
    parts = [gguf.quantize(tensor.rows(first, min(step, height - first)), kind) for first in range(0, height, step)]
    return for_llama_cpp(name, np.concatenate(parts), head_size)


def for_llama_cpp(name: str, rows: Any, head_size: int) -> Any:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    if not name.endswith(("attn_q.weight", "attn_k.weight")):
        return rows
    return rows.reshape(-1, 2, head_size // 2, rows.shape[-1]).swapaxes(1, 2).reshape(rows.shape)


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _add_shape(writer: Any, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads", config["num_attention_heads"]))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base((config.get("rope_parameters") or config).get("rope_theta", 10_000.0))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)


def _add_tokenizer(
    writer: Any, config: dict[str, Any], tokenizer: dict[str, Any], chat: dict[str, Any], pre_tokenizer: str
) -> None:
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    for key, add in (("bos_token", writer.add_bos_token_id), ("eos_token", writer.add_eos_token_id)):
        if token := chat.get(key):
            add(tokens.index(token if isinstance(token, str) else token["content"]))
    writer.add_add_bos_token(bool(chat.get("add_bos_token")))
    writer.add_chat_template(chat["chat_template"])
