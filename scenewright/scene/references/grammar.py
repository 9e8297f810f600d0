"""The small words of a reference: articles, numbers, pronouns and prepositions."""

import re
from dataclasses import dataclass

from scenewright.core.words import singular

ARTICLES = {"the", "my", "our", "that", "this", "those", "these", "of", "hand", "most", "colored", "coloured"}
_ANY_ONE = {"a", "an", "any", "either", "one"}
_EVERY = {"all", "every", "each", "everything"}
_COUNTS = {
    word: number
    for number, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2)
} | {"both": 2}
RECALLED = {"it", "them", "they", "itself", "both", "both of them", "all of them", "each", "each of them", "the same"}
POINTED_AT = re.compile(r"(this|that|these|those)( ones?| things?| objects?| two)?|(the )?(selection|selected( \w+)?)")
OTHERS = {"other", "rest", "remaining", "another", "else"}
EXCEPT = re.compile(r" (?:except for|except|but not|but|apart from|other than|besides) ")
_PLACES = {
    "left": r"(?:to|on|at) the left of|left of",
    "right": r"(?:to|on|at) the right of|right of",
    "front": r"in front of",
    "behind": r"behind",
    "far": r"(?:far|farthest|furthest|farther|further)(?: away)? from",
    "near": r"(?:nearest|closest|nearer|closer|close|next|near) to|nearest|near|beside|by|around|against|at",
    "on": r"on top of|on|from|off",
    "in": r"inside of|inside|in",
    "under": r"underneath|under|beneath|below",
    "above": r"above|over",
    "with": r"with|holding",
}
PLACE = re.compile(
    r"(?: (?:that|which) (?:is|are))?(?: standing| sitting| lying| hanging)? (?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PLACES.items())
    + ") "
)
SIDE = re.compile(r" (?:on|at|in|to) (?:the )?(left|right|middle|centre|center|front|back|top|bottom)(?: side)?$")


@dataclass(frozen=True)
class NounPhrase:
    words: list[str]  # adjectives, then the noun
    count: int | None  # None is all that fit
    definite: bool  # "the two chairs" are particular ones, and "two chairs" are any
    pointing: bool  # "that chair"

    @classmethod
    def of(cls, said: list[str]) -> "NounPhrase":
        first = said[0] if said else ""
        numbers = [word for word in said[:-1] if word in _COUNTS or re.fullmatch("[1-9][0-9]{0,5}", word)]
        words = [word for word in said if word not in {*ARTICLES, *numbers, ",", *(_EVERY - {"everything"})}]
        any_one = len(words) > 1 and words[0] in _ANY_ONE
        words = words[any_one:]
        several = bool(_EVERY & set(said)) or "rest" in words or (bool(words) and singular(words[-1]) != words[-1])
        count = (_COUNTS.get(numbers[0]) or int(numbers[0])) if numbers else None if several and not any_one else 1
        if not words or singular(words[-1]) in OTHERS:
            words.append("one")
        definite = not any_one and (not numbers or first in (*ARTICLES, "both", "all"))
        return cls(words, count, definite, first in ("this", "that", "these", "those"))
