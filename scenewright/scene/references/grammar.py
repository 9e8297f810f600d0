"""The small words of a reference: articles, numbers, pronouns and prepositions."""

import re
from dataclasses import dataclass

from scenewright.assets.catalogue import KINDS
from scenewright.assets.names import ROOMS, kind_named
from scenewright.core.words import singular

POINTING = {"this", "that", "these", "those", "same"}
ARTICLES = POINTING | {"the", "my", "our", "your", "of", "hand", "most", "very", "colored", "coloured", "made", ","}
_ANY_ONE = {"a", "an", "any", "either", "one", "another", "whichever"}
_EVERY = {"all", "every", "each", "some", "whole", "entire"}
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
NUMBERS = {word: number for number, word in enumerate(_NUMBERS, 1)}
_COUNTS = {word: NUMBERS[word] for word in _NUMBERS[1:]} | {"both": 2, "couple": 2, "pair": 2}
OTHERS = {"other", "rest", "remaining", "remainder", "else"}
ANY_THING = {"thing", "object", "item", "one", "everything", "stuff", "something", "actor"}
UNCOUNTED = {"everything", "stuff", "rest", "remainder", "furniture", "seating", "decor", "lighting", "food"}
UNCOUNTED |= {"tableware", "cookware", "cutlery", "storage", "fruit"}
QUANTIFIERS = ARTICLES | _ANY_ONE | _EVERY | set(_COUNTS)

RECALLED = re.compile(
    r"it|them|they|her|him|she|he|itself|themselves|(them )?(both|each)|them all|the same( ones?| things?)?"
)
POINTED_AT = re.compile(
    r"(all )?(this|that|these|those)( ones?| things?| objects?| two| three| four)?( (over )?t?here)?"
    r"|(the |my )?(current )?(selection|selected( ones?| things?| objects?| items?| actors?)?)"
)
GROUP = re.compile(r"(?:the |this |that )?(?:whole )?(?:(.+) (?:group|folder)|(?:group|folder)(?: (?:called )?(.+))?)")
EXCEPT = re.compile(r",? (?:except for|except|excluding|but not|but|apart from|aside from|other than|besides) ")
LIST = re.compile(r", and |, ?| and | & | plus | as well as ")
BETWEEN = re.compile(r"(.+?)(?: that)?(?: in)? between (.+)")
POSSESSIVE = re.compile(r"(.+?)(?:'s|(?<=s)')(?: (.+))?")
PARTICLE = re.compile(r"(.+?)(들)?(?:을|를|이|가|은|는|에|의|에서|으?로|와|과|이?랑|도|만)?")
VIEWER = re.compile(r"me|us|here|(the )?(camera|viewer)")

_ROOM = "|".join(["room", "scene", *ROOMS])
_SIDE = r"(?:left|right|middle|cent(?:re|er)|front|back|rear|top|bottom|far|near|corners?)"
SIDE = re.compile(
    rf"(.+?)(?: that)? (?:on|at|in|to|towards?) (?:the |my |a |each )?(?:very )?((?:{_SIDE} )*{_SIDE})"
    rf"(?: hand)?(?: side| end)?(?: of the (?:{_ROOM}|row|screen|view))?"
)
IN_ROOM = re.compile(rf"(.+?)(?: that)? (?:in|from|of) (?:here|(?:the|this|my) (?:whole )?({_ROOM}))")
_PLACES = {
    "left": r"(?:to|on|at) the left(?: hand)?(?: side)? of|left of",
    "right": r"(?:to|on|at) the right(?: hand)?(?: side)? of|right of",
    "front": r"in front of",
    "behind": r"behind",
    "far": r"(?:far|farthest|furthest|farther|further)(?: away)? from|away from",
    "nearest": r"(?:nearest|closest|nearer|closer)(?: to)?",
    "near": r"(?:close|next|near|adjacent) to|near|beside|alongside|by|around|round(?= the)|surrounding|at",
    "against": r"against|touching|along",
    "facing": r"facing|that faces?",
    "opposite": r"opposite(?: to)?|across from",
    "on": r"on top of|atop|upon|on|from|off(?: of)?",
    "in": r"inside of|inside|within|in|out of",
    "under": r"underneath|under|beneath|below",
    "above": r"above|over",
    "with": r"with|holding|containing|that (?:has|have|holds?)",
    "without": r"without",
}
PLACE = re.compile(
    r"(?: that)?(?P<negated> not)?(?: (?:standing|sitting|lying|laying|hanging|resting|leaning|placed|located))?"
    r"(?: (?:right(?! of)|just|directly))? (?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PLACES.items())
    + ")(?= )"
)
# "The chair that is red", "the table made of oak".
CLAUSE = re.compile(r"(.+?) (?:that(?: made (?:of|from))?|made (?:of|from))( not)? (?:the )?(.+)")
# Naming one of these names its owner. A leg or a lid is not among them: removing it must not remove the owner.
_PART = (
    rf"(?:(?:{_SIDE}|other|upper|lower|inner|outer) )*"
    r"(?:top|edge|side|corner|back|front|middle|cent(?:re|er)|end|surface|bottom|inside|interior|seat|arm|armrest|foot"
    r"|head|rim|base|tank|left|right|colou?r|material|finish|texture|look|size|height|width|position|place)s?"
)
PART = re.compile(_PART)
PART_OF = re.compile(rf"(?:the |an? |one |either )?(?:very )?{_PART} of (.+)")
TOP = re.compile(r"(.{3,}?) ?(?:top|surface| edge| seat)")
COLLECTION = re.compile(r"(?:the |that |this |a )?(?:whole )?(?:stack|pile|row|group|line|ring|set|bunch|lot) of (.+)")

_DOER = r"(?:that |which )?(?:(?:i|you|we)(?:'ve| have| had)? |(?:was|were|has been|have been) )(?:just |last )?"
_NOUN = r"(?:\bthe |^)((?:(?!\bthe ).)+?)"  # the last noun phrase before what follows
_NEAREST = r"(nearest|closest|nearer|closer|farthest|furthest|farther|further)"
_NTH = r"(first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d+(?:st|nd|rd|th))"
_MADE = r"(?:added|made|created|built|spawned|duplicated|copied)"
_CHANGED = r"(?:\w+ed|put(?: down| there)?|hid)"
_WHEN = r"(?: (?:just now|last|earlier|before|a moment ago))?\b"
# Other ways to say what the patterns above read. "added" and "changed" become adjectives.
_REWRITES = [
    (r"(?<=[a-z])-(?=[a-z])", " "),
    (r"\b(?:that|which)(?:'s| is| are)\b", "that"),
    (r"\b(?:that|which) (?:isn't|aren't)", "that not"),
    (r"\bwhich\b", "that"),
    (r"\b(?:whatever|what|anything)(?:'s| is| are)?(?= )", "everything"),
    (r"\bnon (?=\w)", "not "),
    (rf"{_NOUN} {_DOER}{_MADE}{_WHEN}", r"the added \1"),
    (rf"{_NOUN} {_DOER}(?:selected|clicked(?: on)?|picked){_WHEN}", r"the selected \1"),
    (rf"{_NOUN} {_DOER}hid(?:den)?{_WHEN}", r"the hidden \1"),
    (rf"{_NOUN} {_DOER}locked{_WHEN}", r"the locked \1"),
    (rf"{_NOUN} {_DOER}{_CHANGED}{_WHEN}", r"the changed \1"),
    (rf"\b(?:just|newly|recently|last) {_MADE}", "added"),
    (r"\b(?:just|recently|last) (?:moved|changed|turned|painted|edited)|\bprevious\b", "changed"),
    (r"\beverything (hidden|locked|selected|visible)\b", r"\1 everything"),
    (r"^(the )?rest of the (room|scene)$", "everything else"),
    (r"( (?:with|without|has|have) .+?) (?:(?:on|on top of|in|inside) (?:it|them)|on top|inside)(?= and |$)", r"\1"),
    (r" (?:over )?t?here$(?<!in here)(?<!to here)", ""),
    (r"^(the |a |all )?(.+) with nothing$", r"\1empty \2"),
    (r"\b(?:next|second) (?:to|from) last\b|\blast but one\b", "second last"),
    (rf"{_NOUN}(?<!the) (?:that (?:the )?)?{_NTH} (?={_NEAREST} (?:to|the)\b|from )", r"the \2 \1 "),
    (rf"\b{_NEAREST} (?!(?:to|from|away) )((?:(?!\bthe ).)+?) (to|from) ", r"\2 \1 \3 "),
    (rf"\b{_NTH}((?: (?!the )\w+)*?) from (?:the )?(left|right|top|bottom|front|back)\b", r"\1 \3\2"),
    (rf"\b{_NTH}((?: (?!the |far|fur)\w+)*?) from ", r"\1\2 nearest "),
    (r"\b(?:first|last)((?: (?!the )\w+)*?) (?:on|to) the (left|right)$", r"\2\1"),
    (r"\b(?:far|farthest|furthest) (?:to the |on the )?(left|right)\b", r"on the \1"),
    (r"^(the )?on the (left|right)\b", r"the \2"),
    (r"\b(?:on|to|at) the on the\b", "on the"),
    (r"\b(?:farthest|furthest) away$", "at the back"),
    (r"(?<=[^\W\d_])(?: number | no\.? ?(?=\d)| ?# ?(?=\d{1,2}\b))", " "),
    (r"^all( of it)?$", "everything"),
    (r"^(?:.+ )?(?:called|named|labell?ed|id) (.+)", r"\1"),
    (r"(?<=\w) (?:where|(?:that )?(?=the ))(.+?) (?:is|are)(?: on| in)?$", r" with \1"),
    (r"\b(?:with|that (?:has|have)) no\b", "without"),
    (" +", " "),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]
_PATTERNS = [each.pattern for each in (RECALLED, POINTED_AT, GROUP, EXCEPT, LIST, BETWEEN, SIDE, PLACE, CLAUSE, PART)]
_PATTERNS += [COLLECTION.pattern, *(pattern for pattern, _ in _REWRITES)]
WORDS = QUANTIFIERS | ANY_THING | set(re.findall("[a-z]{3,}", " ".join(_PATTERNS).replace(r"\b", " ")))


def plain(text: str) -> str:
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text.strip()


def _count_in(word: str) -> int | None:
    return _COUNTS.get(word) or (int(word) if re.fullmatch("[1-9][0-9]{0,5}", word) else None)


def _comes_in_pairs(noun: str) -> bool:
    kind = KINDS.get(kind_named(noun) or "")
    return kind is not None and "pair of" in " ".join((kind.description, *kind.synonyms))


@dataclass(frozen=True)
class NounPhrase:
    words: list[str]  # adjectives, then the noun
    count: int | None  # None is all that fit
    definite: bool  # "the two chairs" are particular ones, and "two chairs" are any
    pointing: bool  # "that chair"

    @classmethod
    def of(cls, said: list[str]) -> "NounPhrase":
        first = next((word for word in said if word in QUANTIFIERS or _count_in(word)), "")
        if said and (said[-1] in _COUNTS or said[-1] in QUANTIFIERS - {"one"} or singular(said[-1]) in OTHERS):
            said = [*said, "ones" if said[-1] in ("others", "rest", "remainder") else "one"]
        counts = [count for word in said[:-1] if (count := _count_in(word))]
        small = [word in QUANTIFIERS or bool(_count_in(word)) for word in said]
        # The "of" in "chest of drawers" stays, unlike that in "all of the chairs".
        links = {at for at in range(1, len(said)) if said[at] == "of" and not small[at - 1]}
        links -= {at + 1 for at, word in enumerate(said) if singular(word) in OTHERS}
        words = [word for at, word in enumerate(said) if not small[at] or at in links or at == len(said) - 1]
        words = ["other", *words] if "another" in said else words or ["one"]
        any_one = first in _ANY_ONE and (first != "one" or said[0] == "one")
        head = words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]
        several = singular(head) != head or bool((_EVERY | UNCOUNTED) & {*said[:-1], head})
        several |= "everything" in words
        count = counts[0] if counts else None if several and not any_one else 1
        if "pair" in said and _comes_in_pairs(words[-1]):
            count = 1
        definite = not any_one and not (counts and _count_in(first) and first != "both")
        return cls(words, count, definite, bool(POINTING & set(said)))
