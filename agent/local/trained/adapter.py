"""The adapter's file: a LoRA in llama.cpp's GGUF form, which also says what it was trained on."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from scenewright.core.arrays import Floats

NAME = "scenewright-360m"
BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
BASE_REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"  # The adapter fits these weights and no later ones.
SHIPPED = Path(__file__).with_name("adapter.gguf")
_TOOLS = "scenewright.tools"


def write(path: Path, factors: Mapping[str, tuple[Floats, Floats]], head_size: int, tools: Sequence[str]) -> None:
    """`factors` has the two matrices whose product is added to each of the base's."""
    import gguf

    from agent.local.convert import for_llama_cpp

    partial = path.with_suffix(".part")
    writer = gguf.GGUFWriter(partial, "llama")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, next(len(down) for _, down in factors.values()))  # a scale of 1
    writer.add_array(_TOOLS, sorted(tools))
    for name, (up, down) in factors.items():
        writer.add_tensor(f"{name}.lora_a", down.astype(np.float16))
        writer.add_tensor(f"{name}.lora_b", for_llama_cpp(name, up, head_size).astype(np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(path)


def trained_tools(path: Path = SHIPPED) -> set[str]:
    import gguf

    return set(gguf.GGUFReader(path).fields[_TOOLS].contents())
