"""Every call that fits a tool's schema and accounts for the request's words: all that the model may write."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from agent.local import lexicon
from agent.local.clauses import Clauses, Passage
from agent.local.offers import Offer, offers
from agent.local.prompt import CHAT, LOCAL_TOOLS, REFUSE, written
from scenewright.core.errors import InvalidInput
from tools.registry import Tool

_MOST_FOR_A_TOOL = 400


@dataclass(frozen=True)
class Choice:
    tool: str
    arguments: dict[str, Any]
    words: frozenset[int]
    present: bool  # whether the scene has all that it names
    guessed: bool  # whether its amount is the model's own
    clauses: int  # how many of the request's clauses have been answered once it is made


def choices(clauses: Clauses, first: int) -> dict[str, Choice]:
    """The calls that may follow when `first` clauses have been answered, by the way that the model writes them."""
    found: dict[str, Choice] = {}
    for answered, passage in clauses.passages(first):
        for tool in LOCAL_TOOLS.values():
            for call in _calls(tool, passage):
                guessed = bool(call.arguments.keys() & {"factor", "degrees"}) and not passage.needed & passage.loose
                choice = Choice(tool.name, call.arguments, call.words, call.present, guessed, answered)
                found.setdefault(written(tool.name, call.arguments), choice)
    return found


def ways_to_decline(passage: Passage) -> list[str]:
    """A question about something known, or a tool's name said of it, is no request for what the tools cannot do."""
    is_plain = passage.is_question or passage.opening[0] in LOCAL_TOOLS
    return [CHAT] if is_plain and any(phrase.familiar for phrase in passage.simple) else [CHAT, REFUSE]


def _calls(tool: Tool, passage: Passage) -> list[Offer]:
    cues = lexicon.CUES.get(tool.name)
    if (tool.edits and passage.is_question) or (cues and not passage.find(cues)):
        return []
    needed = passage.needed
    if not tool.edits:  # "is the sofa blue?"
        needed -= passage.loose
    elif tool.name in {"undo", "redo"} & passage.said:  # "undo the rotation"
        needed = needed.difference(*(each.words for each in passage.simple if not each.present))
    combined = _combinations(Offer({}), offers(tool, passage), needed)
    calls = [call for call in itertools.islice(combined, _MOST_FOR_A_TOOL) if _makes_sense(tool, call, passage)]
    # A name that fits nothing stays on offer, to fail by that name, unless the same words can be read so that all fit.
    sound = [call.words for call in calls if call.present]
    return [call for call in calls if call.present or not any(call.words <= words for words in sound)]


def _combinations(call: Offer, rest: Sequence[Offer], needed: frozenset[int]) -> Iterator[Offer]:
    """Each way to add to `call` that uses every needed word, and no word or argument twice."""
    rest = [each for each in rest if not (each.words & call.words or each.arguments.keys() & call.arguments.keys())]
    missing = needed - call.words
    if not missing:
        yield call
    elif not missing <= frozenset[int]().union(*(each.words for each in rest)):
        return
    for index, each in enumerate(rest):
        if not missing or min(missing) in each.words:
            longer = Offer(call.arguments | each.arguments, call.words | each.words, call.present and each.present)
            yield from _combinations(longer, rest if missing else rest[index + 1 :], needed)


def _makes_sense(tool: Tool, call: Offer, passage: Passage) -> bool:
    arguments = call.arguments
    if ("gap" in arguments and "anchor" not in arguments) or ("to" in arguments and "target" not in arguments):
        return False
    if {"time", "target"} <= arguments.keys():
        return False
    if "target" not in arguments and not arguments.keys() & {"time", "temperature"}:
        cues = {"light": lexicon.LIGHT, "look": lexicon.VIEW}.get(tool.name)
        if cues and not passage.find(cues):
            return False
    # Of a count that is out of range, say, it is better that the tool tells than that the model finds another call.
    in_range = {name: 1 if name in ("count", "factor") else value for name, value in arguments.items()}
    try:
        tool.parse(in_range)
    except InvalidInput:
        return False
    return True
