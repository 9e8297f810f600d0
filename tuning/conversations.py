"""Seeded conversations over the whole registry: phrasings, joined, wrapped and roughened as people type."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from agent.local.trained import shorthand
from agent.local.trained.grammar import validated
from agent.local.trained.prompt import Before
from agent.local.trained.shorthand import DECLINING, Call
from scenewright.core.errors import InvalidInput
from tuning.expansion import Filled, Phrasing, Phrasings, weighted

_LONGEST_REQUEST = 220
_ALONE = (*DECLINING, "undo", "redo", "repeat", "see", "apply_layout", "compose", "level", "describe_api", "search_api")
_CHAINED = ("add", "put", "move", "turn", "resize", "paint", "duplicate", "lock", "hide", "rename", "look")
_NEIGHBOURS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


class Conversation(NamedTuple):
    before: Before
    request: str
    lines: list[str]  # the calls, in shorthand
    where: str


def conversations(phrasings: Phrasings, seed: int) -> Iterator[Conversation]:
    chance = random.Random(seed)
    while True:
        first = _drawn(phrasings, chance)
        each = conversation_of(phrasings, first, chance)
        if first.is_order and _is_joinable(each) and chance.random() < 0.2:
            for _ in range(1 + (chance.random() < 0.2)):
                each = _joined(each, phrasings, chance)
        if not first.before:
            each = each._replace(before=_unrelated(each, phrasings, chance))
        wrapper = weighted(phrasings.slots["asking" if first.is_order else "saying"], chance)
        request = phrasings.fill(wrapper, chance).said.replace("...", each.request, 1)
        if len(request) <= _LONGEST_REQUEST:
            yield each._replace(request=_as_typed(request, each.lines, chance))


def conversation_of(phrasings: Phrasings, phrasing: Phrasing, chance: random.Random) -> Conversation:
    """Raises `InvalidInput` if one of its calls does not validate."""
    filled = phrasings.fill(phrasing, chance)
    try:
        lines = [_checked(line) for line in filled.meant.split(" && ")]
        return Conversation(_before(filled), filled.said, lines, phrasing.where)
    except InvalidInput as error:
        raise InvalidInput(f"{phrasing.where}: {filled.meant}: {error}") from None


def _checked(line: str) -> str:
    """With its fields in the one order, so that the model's doubt is about meaning alone."""
    call = validated(shorthand.parsed(line))
    shares = {name: text for name, text in re.findall(r"; (\S+) (\S+)", line) if shorthand.SHARE.fullmatch(text)}
    return shorthand.written(Call(call.tool, call.arguments | {k: v for k, v in shares.items() if k in call.arguments}))


def _before(filled: Filled) -> Before:
    before = Before()
    for part in filter(None, filled.before.split(" && ")):
        if part.startswith("selected "):
            before = before._replace(selected=part.removeprefix("selected "))
        else:
            line = _checked(part.removeprefix("? "))
            before = before._replace(call=_as_made(line), is_open=part.startswith("? "))
    return before


def _as_made(line: str) -> str:
    call = shorthand.parsed(line)
    return shorthand.written(Call(shorthand.tool_of(call.tool), call.arguments))


def _drawn(phrasings: Phrasings, chance: random.Random) -> Phrasing:
    topic = chance.choices(list(phrasings.topics), [phrasings.shares[each] for each in phrasings.topics])[0]
    return weighted(phrasings.topics[topic], chance)


def _is_joinable(each: Conversation) -> bool:
    is_short = len(each.request) < 70 and not re.search(r"[?!:]|\. ", each.request)
    return is_short and each.before == Before() and not any(_tool(line) in _ALONE for line in each.lines)


def _tool(line: str) -> str:
    return re.split("[ ;]", line)[0]


def _joined(first: Conversation, phrasings: Phrasings, chance: random.Random) -> Conversation:
    """With one more order, which may speak of the first one's thing as "it"."""
    wants_it = _tool(first.lines[-1]) in _CHAINED and chance.random() < 0.45
    while True:
        phrasing = _drawn(phrasings, chance)
        if wants_it:
            phrasing = phrasing._replace(
                said=re.sub(r"\{thing(\.\w+)?\}", "it", phrasing.said), meant=phrasing.meant.replace("{thing}", "it")
            )
        if phrasing.is_order and not (wants_it and not re.search(r" it\b", phrasing.meant)):
            second = conversation_of(phrasings, phrasing, chance)
            if _is_joinable(second) and not (wants_it and _tool(second.lines[0]) in ("remove", "replace")):
                break
    joint = phrasings.fill(weighted(phrasings.slots["joining"], chance), chance).said
    request = joint.replace("...", first.request, 1).replace("...", second.request, 1)
    return first._replace(request=request, lines=first.lines + second.lines)


def _unrelated(each: Conversation, phrasings: Phrasings, chance: random.Random) -> Before:
    """Most requests come after others that have nothing to do with them."""
    before = Before()
    while chance.random() < 0.22 and not before.call:
        line = conversation_of(phrasings, _drawn(phrasings, chance), chance).lines[-1]
        if _tool(line) not in DECLINING:
            before = Before(_as_made(line), is_open=chance.random() < 0.06)
    is_pointed = any(re.search(r" (this|these)\b", line) for line in each.lines)
    if chance.random() < (0.7 if is_pointed else 0.03):
        before = before._replace(selected=phrasings.fill(phrasings.slots["label"][0], chance).said)
    return before


def _as_typed(request: str, lines: list[str], chance: random.Random) -> str:
    request = re.sub(r"[.?!]+(?=[.?!,])", "", request)
    if chance.random() < 0.1:
        copied = set(re.findall(r"\w+", " ".join(line.partition(" ")[2] for line in lines)))
        if words := [each for each in re.findall(r"\b[a-z]{3,}\b", request) if each not in copied]:
            word = chance.choice(words)
            request = re.sub(rf"\b{word}\b", _slip(word, chance), request, count=1)
    elif chance.random() < 0.07:
        request = re.sub(r"\bthe ", "", request, count=chance.choice((0, 1)))
    if chance.random() < 0.2:
        request = re.sub(r"(?<=[a-zI])'(?=t\b|ll\b|d\b|m\b)|(?<=\bwhat)'|(?<=\bit)'|(?<=\bthat)'", "", request)
    if chance.random() < 0.45:
        request = re.sub(r"(^|[.?!] )([a-z])", lambda found: found[1] + found[2].upper(), request)
        return request + ("." if request[-1].isalnum() and chance.random() < 0.7 else "")
    return re.sub(r"\bI\b", "i", request).rstrip("?" if chance.random() < 0.4 else "")


def _slip(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    row = next(row for row in _NEIGHBOURS if word[at] in row)
    near = row[(row.index(word[at]) + chance.choice((-1, 1))) % len(row)]
    middles = (word[at + 1] + word[at], word[at + 1], word[at] + word[at : at + 2], near + word[at + 1])
    return word[:at] + chance.choice(middles) + word[at + 2 :]
