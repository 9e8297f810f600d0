"""What the local model reads before every request, and how it writes a call."""

import json
import random
from collections.abc import Mapping
from typing import Any

import prompts
from tools.catalog import TOOLS

# The reflected API takes names and values that no request spells out, and results that must be read.
LOCAL_TOOLS = {name: tool for name, tool in TOOLS.items() if not name.endswith("_api")}
CHAT, REFUSE = "chat()", "refuse()"
# As a sentence has them, what and then how and where. Other arguments follow in the order of their schema.
_FIRST = ("asset", "target", "count", "relation", "direction", "anchor")


def written(tool: str, arguments: Mapping[str, Any]) -> str:
    order = [*_FIRST, *TOOLS[tool].schema["properties"]]
    pairs = (f"{name}={json.dumps(arguments[name], ensure_ascii=False)}" for name in sorted(arguments, key=order.index))
    return f"{tool}({', '.join(pairs)})"


def examples() -> list[tuple[str, str]]:
    """Requests and their answers: the tools' own, and those that belong to no one tool."""
    own = [
        (each.request, written(name, each.arguments)) for name, tool in LOCAL_TOOLS.items() for each in tool.examples
    ]
    others = [block.partition("\n")[::2] for block in prompts.read("local_examples").split("\n\n")]
    return own + others


def prefix() -> list[dict[str, str]]:
    chat = [{"role": "system", "content": prompts.read("local")}]
    pairs = examples()
    random.Random(0).shuffle(pairs)  # A small model leans towards whatever the last few examples share.
    for request, reply in pairs:
        chat += [{"role": "user", "content": request}, {"role": "assistant", "content": reply}]
    return chat
