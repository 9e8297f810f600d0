"""Whether a reply holds the facts that a question asked for."""

import re
from collections.abc import Iterator

import numpy as np

from evaluation.cases import Answer
from evaluation.checker.things import Scene

_CENTIMETRES = {"mm": 0.1, "millimet": 0.1, "cm": 1, "centimet": 1, "met": 100, "m": 100, "inch": 2.54}
_CENTIMETRES |= {"ft": 30.48, "feet": 30.48, "foot": 30.48}
_NUMBER = r"\d+(?:\.\d+)?"
_LENGTHS = re.compile(rf"((?:{_NUMBER} ?[×x] ?)*{_NUMBER}) ?({'|'.join(_CENTIMETRES)})(?:res?|ers?|es)?\b")
_DENIAL = re.compile(r"\b(no|not|cannot|too|nowhere)\b|n['’]t\b")


def _mentions(reply: str, options: str) -> bool:
    words = "|".join(re.escape(option.casefold()) for option in options.split("|"))
    return re.search(rf"(?<![\w.])(?:{words})(?:e?s)?(?!\w|\.\d)", reply) is not None


def _gives(reply: str, *lengths: float) -> bool:
    found = _LENGTHS.findall(reply)
    said = [float(number) * _CENTIMETRES[unit] for numbers, unit in found for number in re.findall(_NUMBER, numbers)]
    return any(abs(each - length) <= max(1.5, 0.04 * length) for each in said for length in lengths)


def missing_facts(scene: Scene, answer: Answer, reply: str) -> Iterator[str]:
    reply = reply.casefold()
    yield from (f"the reply lacks {each!r}" for each in answer.says if not _mentions(reply, each))
    yield from (f"the reply mentions {each!r}" for each in answer.omits if _mentions(reply, each))
    if answer.distance:
        first, second = map(scene.labelled, answer.distance)
        gap, centres = first.gap(second), float(np.linalg.norm(first.centre - second.centre))
        if not _gives(reply, gap, centres, first.plan_gap(second)):
            yield f"the reply gives neither the gap, {gap:.0f} cm, nor the {centres:.0f} cm between the centres"
    if answer.size and not _gives(reply, length := scene.labelled(answer.size[0]).size[answer.size[1]]):
        yield f"the reply does not give {length:.0f} cm"
    if answer.affirms is not None:
        agrees = reply.startswith("yes") or (_mentions(reply, "yes|fit|room|enough") and not _DENIAL.search(reply))
        if not (agrees if answer.affirms else not agrees and _DENIAL.search(reply)):
            yield f"the reply does not say {'yes' if answer.affirms else 'no'}"
