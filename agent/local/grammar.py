"""Every call that fits a tool's schema and accounts for the request's words: all that the model may write."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent.local import cues, lexicon
from agent.local.clauses import Clauses
from agent.local.knobs import Adjustment, adjustments
from agent.local.offers import Offer, offers
from agent.local.passage import Passage
from agent.local.prompt import LOCAL_TOOLS, written
from agent.local.relevance import is_open, is_spoken_for, suits
from scenewright.core.errors import InvalidInput
from tools.registry import Tool

_MOST_FOR_A_TOOL = 400
_NEED_NO_THING = ("level", "apply_outcome", "parity", "set_physics", "settle")


@dataclass(frozen=True)
class Choice:
    tool: str
    call: Offer
    passage: Passage
    cued: bool  # whether a word of the passage speaks for its tool
    adjustment: Adjustment | None = None  # what a `call_api` stands for


def choices(clauses: Clauses) -> dict[str, Choice]:
    """The calls that may come next, by the way that the model writes them."""
    found: list[Choice] = []
    for passage in clauses.passages():
        fitting = [
            Choice(tool.name, call, passage, is_spoken_for(tool, call, passage))
            for tool in LOCAL_TOOLS.values()
            for call in _calls(tool, passage)
        ]
        if not any(map(_fits, fitting)):
            reflected = [Choice("call_api", call, passage, True, each) for call, each in adjustments(passage)]
            fitting = reflected or fitting
        if any(each.cued and each.call.present and each.passage.needed for each in found):
            fitting = [each for each in fitting if any(_completes(each, other) for other in found)]
        found += [each for each in fitting if not any(_outdoes(other, each) for other in fitting)]
    by_text: dict[str, Choice] = {}
    for each in found:
        if not any(_completes(other, each) for other in found):
            by_text.setdefault(written(each.tool, each.call.arguments), each)
    return by_text


def is_plain_call(choice: Choice) -> bool:
    """All its words are known, and so are its things: it is no request for what the tools cannot do."""
    passage = choice.passage
    is_about_something = bool(passage.simple or passage.needed) or choice.tool in _NEED_NO_THING
    is_known = is_about_something and not passage.strange
    return choice.cued and choice.call.present and (is_known or choice.adjustment is not None)


def _fits(choice: Choice) -> bool:
    """An ordinary call that leaves no word unexplained, and so is never outbid by the reflected API."""
    target = choice.call.phrases.get("target")
    is_shapeless = choice.tool == "resize" and target and not any(actor.mesh for actor in target.actors)
    return choice.cued and choice.call.present and choice.passage.strange <= choice.call.words and not is_shapeless


def _outdoes(one: Choice, other: Choice) -> bool:
    """A name that fits nothing stays on offer, to fail by that name, unless the words can be read so that all fit."""
    if one.cued != other.cued:
        return one.cued
    if not one.call.present:
        return False
    if not other.call.present:
        left_out = (one.passage.wording[at] for at in other.call.words - one.call.words)
        return all(word in cues.VOCABULARY or word in lexicon.PARTS for word in left_out)
    return one.tool == other.tool and other.call.words < one.call.words


def _completes(one: Choice, other: Choice) -> bool:
    """As in "group the chairs and call them Seats", or "remove the rug and put a mat in its place"."""
    if not (one.passage.positions > other.passage.positions and one.call.words > other.call.words):
        return False
    is_replacing = (one.tool, other.tool) == ("replace", "remove") and bool(one.passage.find(cues.IN_ITS_PLACE))
    return is_replacing or (one.tool == other.tool and one.tool in ("group", "checkpoint"))


def _calls(tool: Tool, passage: Passage) -> list[Offer]:
    if not is_open(tool, passage):
        return []
    needed = passage.needed
    if tool.name in ("describe", "find_assets", "check"):  # "is the sofa blue?"
        needed -= passage.loose
    if passage.find({tool.name} & {"undo", "redo"}) or tool.name == "check":  # "undo the rotation"
        latest = passage.wording.find({"last", "previous"})
        idle = (each for each in passage.simple if each.words & latest or not each.present)
        needed = needed.difference(*(each.words for each in idle if tool.name != "check" or not each.definite))
    combined = _combinations(Offer({}), offers(tool, passage), needed)
    return [call for call in itertools.islice(combined, _MOST_FOR_A_TOOL) if _makes_sense(tool, call, passage)]


def _combinations(call: Offer, rest: Sequence[Offer], needed: frozenset[int]) -> Iterator[Offer]:
    """Each way to add to `call` that uses every needed word, and no word or argument twice."""
    rest = [each for each in rest if not each.clashes_with(call)]
    missing = needed - call.words
    if not missing:
        yield call
    elif not missing <= frozenset[int]().union(*(each.words for each in rest)):
        return
    for index, each in enumerate(rest):
        if not missing or min(missing) in each.words:
            yield from _combinations(call | each, rest if missing else rest[index + 1 :], needed)


def _makes_sense(tool: Tool, call: Offer, passage: Passage) -> bool:
    arguments, given = call.arguments, call.arguments.keys()
    is_spacing = tool.name == "distribute" or arguments.get("direction") in ("together", "apart")
    if "gap" in given and not (is_spacing or given & {"anchor", "arrangement", "count"}):
        return False
    if "gap" in given and arguments.get("direction") in ("away", "towards") and isinstance(arguments["gap"], str):
        return False
    if ("to" in given and "target" not in given) or {"time", "target"} <= given:
        return False
    if (
        passage.opens_strangely
        and any(each.present and each.words >= call.words for each in passage.phrases)
        and "anchor" in given
    ):
        return False  # "dust the books on the table", where they are
    if not (passage.errand or suits(tool, call, passage)):
        return False
    # Of a count that is out of range, say, it is better that the tool tells than that the model finds another call.
    numbers = given & {"count", "factor", "views", "variant", "like"}
    in_range = arguments | {name: 1 for name in numbers if not isinstance(arguments[name], str | list)}
    try:
        tool.parse(in_range)
    except InvalidInput:
        return False
    return True
