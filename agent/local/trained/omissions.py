"""The new things that a request names and its calls did not make. The model never sees what a room came with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.local import cues, lexicon
from agent.local.passage import Passage
from agent.local.phrases import Phrase
from agent.local.things import Things
from scenewright.core.words import listed, stems
from tools.values import Step

_LISTING = {"with", "and", ",", "&", "plus", "including", "containing", "has"}
_PLACING = {"add", "generate", "move", "drop"}
_VAGUE = ("some", "few", "several", "lots", "handful")


class Omission(NamedTuple):
    phrase: Phrase
    made: int  # how many of them there are


def omissions(whole: Passage, steps: Sequence[Step], things: Things) -> Iterator[Omission]:
    """`whole` was read before the `steps` were made, and `things` after."""
    tools = {step.tool for step in steps}
    if not tools & _PLACING:
        return
    # Beside another tool, an unknown noun may be that tool's own, as in "and make a backup".
    wanted = [each for each in whole.simple if _is_wanted(each, whole) and (each.kind or tools <= _PLACING)]
    passed = [stems(" ".join(map(str, step.arguments.values()))) for step in steps]
    changed = {each for step in steps for each in (*step.changes.added, *step.changes.modified)}
    for phrase in wanted:
        head = _head(phrase)
        if sum(head in each for each in passed) < sum(head == _head(each) for each in wanted):
            made = sum(actor.id in changed for actor in things.fitting(phrase.noun) or ())
            is_counted = phrase.indefinite and not whole.wording.find(_VAGUE, phrase.words)
            if made < (phrase.count if is_counted else 1):
                yield Omission(phrase, made)


def _is_wanted(phrase: Phrase, whole: Passage) -> bool:
    """It is new, and one of a list: not the child of "a room for a child", nor the column of "a column of dice"."""
    is_new = not phrase.definite and (phrase.kind or (phrase.indefinite and _head(phrase) not in cues.VOCABULARY))
    is_first = any(phrase == each[0] for each in whole.lists) and whole.wording[phrase.start - 1] not in lexicon.PLACES
    return bool(is_new) and phrase.needed and (is_first or whole.wording[phrase.start - 1] in _LISTING)


def _head(phrase: Phrase) -> str:
    return "".join(stems(phrase.noun)[-1:])


def told(left_out: Sequence[Omission], whole: Passage) -> str:
    said = ((whole.wording.text(each.phrase.words), each) for each in left_out)
    names = [f"{each.phrase.count - each.made:g} of “{text}”" if each.made else f"“{text}”" for text, each in said]
    return f"Left out: {listed(names)}." if names else ""
