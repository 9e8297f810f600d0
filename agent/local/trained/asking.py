"""The question of a model that is unsure, and the answer to it."""

import re
from collections.abc import Sequence

from agent.local import lexicon
from agent.local.trained.search import Reading
from agent.verdict import UNCHANGED, PastTurn, Verdict
from scenewright.scene.references.qualifiers import ORDINALS

_THEN = ", then "
_AROUND_A_NUMBER = lexicon.POLITE | lexicon.words("the one number option i mean meant do that yes yeah yep sure")


def question_about(offered: Sequence[Reading]) -> Verdict:
    every = [_THEN.join(each.lines) for each in offered]
    texts = [text for at, text in enumerate(every) if text.casefold() not in map(str.casefold, every[:at])]
    listing = "".join(f"\n{number}. {text}" for number, text in enumerate(texts, 1))
    question = f"The local model is not sure what you mean. {UNCHANGED} Answer with a number, or in other words."
    return Verdict("question", question + listing, readings=texts)


def chosen_reading(text: str, history: Sequence[PastTurn]) -> Reading | None:
    """The one that `text` picks, if the model has just asked which of its readings is meant."""
    offered, said = history[-1].readings if history else (), re.findall(r"\w+", text.casefold())
    numbers = [ORDINALS.get(word, int(word) - 1 if re.fullmatch(r"\d", word) else -1) for word in said]
    telling = [number for word, number in zip(said, numbers, strict=True) if word not in _AROUND_A_NUMBER - {"first"}]
    if not telling and ((len(offered) == 1 and {"yes", "yeah", "yep", "sure", "ok"} & set(said)) or said == ["one"]):
        telling = [0]
    return (
        Reading(offered[telling[0]].split(_THEN), 1.0) if len(telling) == 1 and 0 <= telling[0] < len(offered) else None
    )
