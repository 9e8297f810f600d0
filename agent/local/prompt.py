"""What the local model reads before every request, and how it writes a call."""

import json
import random
from collections.abc import Mapping
from typing import Any

import prompts
from agent.local.cues import CUES
from tools.catalog import TOOLS

# The others take names, values or parts that no request spells out, or give results that must be read or seen.
LOCAL_TOOLS = {name: tool for name, tool in TOOLS.items() if name in CUES}
CHAT, REFUSE = "chat()", "refuse()"
_TURNS = 8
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
    """Only the last few examples are turns of the chat, whose markers would make the rest half as long again."""
    pairs = examples()
    random.Random(0).shuffle(pairs)  # A small model leans towards whatever the last few examples share.
    listed = (f"{request}\n{reply}" for request, reply in pairs[:-_TURNS])
    chat = [{"role": "system", "content": "\n\n".join([prompts.read("local"), *listed])}]
    for request, reply in pairs[-_TURNS:]:
        chat += [{"role": "user", "content": request}, {"role": "assistant", "content": reply}]
    return chat
