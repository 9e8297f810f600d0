"""Every call that fits a tool's schema and accounts for the request's words: all that the model may write."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent.local import cues, lexicon
from agent.local.clauses import Clauses
from agent.local.offers import Offer, offers
from agent.local.passage import Passage
from agent.local.prompt import LOCAL_TOOLS, written
from scenewright.core.errors import InvalidInput
from tools.registry import Tool

_MOST_FOR_A_TOOL = 400
_ASKING = ("describe", "find_assets", "would_fit", "check")
_ADJUSTING = ("resize", "light", "move")
_REPEATING = cues.REQUIRED["repeat"] | lexicon.words("apply change edit way")


@dataclass(frozen=True)
class Choice:
    tool: str
    call: Offer
    passage: Passage
    cued: bool  # whether a word of the passage speaks for its tool


def choices(clauses: Clauses) -> dict[str, Choice]:
    """The calls that may come next, by the way that the model writes them."""
    found: list[Choice] = []
    for passage in clauses.passages():
        fitting = [
            Choice(tool.name, call, passage, _speaks_for(tool, call, passage))
            for tool in LOCAL_TOOLS.values()
            for call in _calls(tool, passage)
        ]
        if any(each.cued and each.call.present and each.passage.needed for each in found):
            fitting = [each for each in fitting if any(_completes(each, other) for other in found)]
        found += [each for each in fitting if not any(_outdoes(other, each) for other in fitting)]
    by_text: dict[str, Choice] = {}
    for each in found:
        if not any(_completes(other, each) for other in found):
            by_text.setdefault(written(each.tool, each.call.arguments), each)
    return by_text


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
    """As the label does in "group the chairs and call them Seats"."""
    is_longer = one.passage.positions > other.passage.positions and one.tool == other.tool
    return is_longer and one.tool in ("group", "checkpoint") and one.call.words > other.call.words


def _speaks_for(tool: Tool, call: Offer, passage: Passage) -> bool:
    """Whatever the verb, a thing that goes into or beside another is placed. It may be washed "in" or "on" one."""
    anchor = call.phrases.get("anchor")
    if tool.name in ("add", "move") and anchor and "relation" in call.arguments and not passage.is_remark:
        is_bound = call.arguments["relation"] not in ("on", "in") or {"into", "onto", "top"} & set(passage.lead(anchor))
        if is_bound and passage.opens_strangely:
            return True
    return _is_cued(tool, passage) and not passage.opens_strangely


def _is_cued(tool: Tool, passage: Passage) -> bool:
    words = cues.CUES[tool.name]
    if tool.name == "remove":
        last = passage.wording[max(passage.positions)]
        words -= frozenset() if passage.says(cues.DISCARDING) else cues.PARTICLES
        words -= {"go"} if last not in ("go", "goes") else set()
    elif tool.name == "repeat":  # With a verb of its own, it is a new request.
        is_plain = (
            passage.is_verbless
            or not passage.loose - passage.find(_REPEATING | lexicon.FUNCTION_WORDS) - passage.wording.idioms
        )
        found = passage.wording.find(words | {"other", "others", "rest"}) - passage.wording.find(
            {"and"}, passage.wording.everywhere - {0}
        )
        return is_plain and not passage.earlier and bool(found)
    elif tool.name == "describe":
        is_asking = passage.find(words - lexicon.QUESTIONS | {"what", "how", "where", "which"})
        return passage.is_question or bool(is_asking and not passage.find(cues.REQUIRED["remove"] | cues.PUTTING))
    elif tool.name == "duplicate" and any(
        passage.wording.find({"another", "more"}, each.words) for each in passage.simple
    ):
        return True
    elif passage.is_complaint:
        return tool.name in _ADJUSTING or passage.says(words)
    is_open = passage.is_verbless and not passage.earlier and tool.name in (*cues.OPTIONAL, "generate")
    return passage.says(words) or is_open or (passage.is_verbless and tool.name in ("resize", "paint", "light"))


def _calls(tool: Tool, passage: Passage) -> list[Offer]:
    if passage.is_question and tool.name not in _ASKING:
        return []
    if passage.is_remark and tool.name not in (*_ASKING, "undo", *_ADJUSTING * passage.is_complaint):
        return []
    if tool.name in cues.REQUIRED and not _is_cued(tool, passage):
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
    if not _suits(tool, call, passage):
        return False
    # Of a count that is out of range, say, it is better that the tool tells than that the model finds another call.
    in_range = {name: 1 if name in ("count", "factor") else value for name, value in arguments.items()}
    try:
        tool.parse(in_range)
    except InvalidInput:
        return False
    return True


def _suits(tool: Tool, call: Offer, passage: Passage) -> bool:
    """What only one tool or two must observe."""
    arguments, target = call.arguments, call.phrases.get("target")
    is_hidden = bool(target and any(actor.hidden for actor in target.actors))
    is_hung = bool(target and any(actor.parent for actor in target.actors))
    match tool.name:
        case "add":
            return not passage.find({"no more", "not", "don't", "dont"})
        case "move" if arguments.get("direction") == "down" and passage.find({"make"}):
            return is_hung
        case "resize" if passage.find(cues.SHINING) or (is_hung and passage.find({"lower", "higher", "high", "low"})):
            return False
        case "turn" if target and "facing" in call.phrases:
            return target.start < call.phrases["facing"].start
        case "light" if "target" not in arguments and not arguments.keys() & {"time", "temperature"}:
            return bool(passage.find(cues.SHINING))
        case "light" if target and not any(actor.lights for actor in target.actors):
            return _is_cued(tool, passage) and not passage.find(cues.SIZING)
        case "look":
            is_revealed = is_hidden and passage.find({"show"})
            is_seeming = passage.find({"look"}) and not passage.find({"at", "from", "closer", "down"})
            return not is_revealed and not is_seeming and ("target" in arguments or not passage.strange)
        case "hide" if passage.find(cues.SHOWING) and not passage.find({"hide", "not", "invisible"}):
            return "hidden" in arguments and (is_hidden or not passage.find({"show", "back", "display"}))
        case "drop" if target and "anchor" not in arguments:
            return bool(passage.find({"drop", "fall"}))
        case "repeat":
            return ("instead" in arguments) == any("instead" in each.arguments for each in offers(tool, passage))
        case "undo" | "redo" | "simulate" if not passage.find({tool.name, "physics", "gravity"}):
            is_named = tool.name == "undo" and any(each.present for each in offers(LOCAL_TOOLS["restore"], passage))
            return not passage.strange and not is_named
        case "resize" if not passage.find(cues.SIZING.union(*lexicon.DIMENSIONS.values(), {"make", "as"})):
            return not passage.find(frozenset().union(*lexicon.DIRECTIONS.values())) and bool(
                passage.find(cues.CUES["resize"])
            )
        case "describe":
            if passage.values and not target:
                return False
            return not passage.find(cues.FITTING | cues.REQUIRED["check"])
        case "swap" | "distribute" | "group" if target:
            return len(target.actors) != 1
        case "align" if target and "anchor" not in arguments:
            return len(target.actors) != 1 and not passage.find({"row", "circle"})
    return True
