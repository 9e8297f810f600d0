"""Which outside sentences can be scored, and as what. docs/evaluation.md states these rules."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, get_args

from evaluation.cases import Entry, Hue, Start, Suite
from evaluation.outside.staging import Errand, Named, Unscorable, staged
from evaluation.outside.vocabulary import BY_LABEL, Mention, Noun, mentions
from evaluation.suite_files import text_of
from scenewright.core.errors import InvalidInput

_SIDES = {"left of": "left_of", "right of": "right_of", "in front of": "in_front_of", "behind": "behind"}
_SIDES |= {"next to": "next_to", "beside": "next_to", "near": "next_to"}
_GOALS = {"on": "on", "onto": "on", "to": "at", "in": "in", "into": "in", "under": "under", "near": "next_to"}
_LOOKS = {hue: {"color": hue} for hue in (*get_args(Hue), "gray")}
_LOOKS |= {"wooden": {"material": "oak"}, "metal": {"material": "steel"}}
# These pick one of several places, or a part of one, in a room that the labels do not describe.
_POSITIONS = re.compile(
    r"\b(left\w*|right\w*|bottom|middle|second|first|other|corner|edge|center|closest|nearest|under\w*|below|above"
    r"|behind|front|beside|next|near|by|between|top (drawer|shelf|cabinet))\b"
)
_ROBOT_STATES = re.compile(
    r"\b(slice\w*|open|close|heated|chilled|clean|cooked|vertically|stand\w* (it |the \w+ )?up)\b"
)
_OWNED = r"(?:(?:the|my|this|a|an) )?"


def _named(text: str, mention: Mention, noun: Noun) -> Named:
    words = text[: mention.start].split()[-2:]
    return Named(noun, {key: value for word in words for key, value in _LOOKS.get(word, {}).items()})


def _agreeing(text: str, found: list[Mention], label: str) -> tuple[Named, list[Mention]]:
    """What a label stands for, and the mentions that are of something else."""
    noun = BY_LABEL.get(label.casefold())
    mention = next((each for each in found if noun in each.nouns), None)
    if noun is None or mention is None:
        raise Unscorable("its words do not agree with its labels")
    return _named(text, mention, noun), [each for each in found if noun not in each.nouns]


def _holding(text: str, place: Noun) -> str:
    """A sentence that says "in" of a container must end up in it. "On the sink" and "to the tub" are looser."""
    return "in" if place.relation == "in" and re.search(r"\b(in|into|inside)\b", text) else "at"


def _alfred_goal(text: str, row: dict[str, Any]) -> Errand:
    if row["carrier"]:
        raise Unscorable("it moves an object inside another")
    thing, rest = _agreeing(text, mentions(text), row["object"])
    place, rest = _agreeing(text, rest, row["receptacle"])
    if rest or _POSITIONS.search(text):
        raise Unscorable("it names more than one object and one place")
    number = 2 if row["task_type"] == "pick_two_obj_and_place" else 1
    if (number == 2) != bool(re.search(r"\b(two|2|both|pair|couple)\b", text)):
        raise Unscorable("it does not say how many")
    return Errand(thing, number, place, _holding(text, place.noun))


def _alfred_step(text: str, row: dict[str, Any]) -> Errand:
    thing, rest = _agreeing(text, mentions(text), row["object"])
    place, rest = _agreeing(text, rest, row["receptacle"])
    side = re.search(rf"\b({'|'.join(_SIDES)}) the (\w+ )?$", text[: rest[0].start]) if len(rest) == 1 else None
    if not side or rest[0].nouns[0].relation or _POSITIONS.search(text[: side.start()] + text[side.end(1) :]):
        raise Unscorable("it is not one relation to one other object")
    if _ROBOT_STATES.search(text) or place.noun.relation == "in":
        raise Unscorable("it needs a door opened, a state such as sliced, or a side within a container")
    return Errand(thing, 1, place, "on", _named(text, rest[0], rest[0].nouns[0]), _SIDES[side[1]])


def _only_noun(words: str) -> Noun | None:
    """Of things that share a name, the one whose own name it is."""
    bare = re.sub(f"^{_OWNED}", "", words)
    whole = [each.nouns for each in mentions(bare) if (each.start, each.end) == (0, len(bare))]
    return min(whole[0], key=lambda noun: bare not in noun.names[:2]) if whole and not bare.endswith("s") else None


def _huric(text: str, row: dict[str, Any]) -> Errand:
    roles = row["frames"][0]["roles"] if len(row["frames"]) == 1 else {}
    if not {"Theme", "Goal"} <= roles.keys() <= {"Theme", "Goal", "Agent", "Manner"}:
        raise Unscorable("it is not one act with a theme and a goal")
    preposition, _, goal = roles["Goal"].partition(" ")
    thing, place = _only_noun(roles["Theme"]), _only_noun(goal)
    if not (thing and place and preposition in _GOALS and place.relation and not thing.relation):
        raise Unscorable("its theme and goal are not just one known object and one piece of furniture")
    return Errand(Named(thing, {}), 1, Named(place, {}), _GOALS[preposition])


def load_outside(path: Path) -> Suite:
    """A JSON Lines file, or a folder of them. A row's fields tell which corpus it is from."""
    starts: dict[str, Start] = {}
    entries: list[Entry] = []
    skipped: Counter[str] = Counter()
    for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
        for number, line in enumerate(text_of(file).split("\n"), 1):
            where = f"{file.name}:{number}"
            if not line.strip():
                continue
            try:
                row = json.loads(line)
                read = _huric if "frames" in row else _alfred_goal if "carrier" in row else _alfred_step
                starts[where], case = staged(row["text"], read(row["text"].casefold(), row))
            except Unscorable as reason:
                skipped[f"{file.stem}: {reason}"] += 1
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise InvalidInput(f"{file}:{number}: this is not a row of ALFRED or HuRIC ({error!r}).") from None
            else:
                entries.append(Entry(where, file.stem, "human-written", where, case))
    if not entries:
        raise InvalidInput(f"{path} holds no sentence that can be scored.")
    return Suite(starts, entries, dict(sorted(skipped.items())))
