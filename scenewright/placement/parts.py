"""Which of a thing's doors, drawers and lids words such as "the top drawer" mean."""

import re
from collections.abc import Sequence

from scenewright.core.words import folded, singular, tokens
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.references.qualifiers import ORDINALS

_PART = re.compile(
    r"(?P<part>(?:[\w'-]+ ){0,4}?(?:drawer|door|lid)s?(?: \d{1,2})?(?: from the \w+)?)(?: (?:of|in|on) (?P<owner>.+))?"
)
_SAME = {"upper": "top", "topmost": "top", "highest": "top", "lower": "bottom", "lowest": "bottom"}
_SAME |= {"leftmost": "left", "rightmost": "right", "centre": "middle", "center": "middle"}
_SAME |= {"screen": "lid", "cover": "lid"}
_EVERY = {"all", "both", "every", "each", "everything"}
_FILLERS = {"the", "its", "a", "one", "of", "hand", "number"}
_NO_THING = {*_SAME, *_SAME.values(), *_EVERY, *_FILLERS, *ORDINALS, "last"}


def joint_names(geometry: Geometry, actor: Actor) -> list[str]:
    """Rows of like parts run from the bottom, or from the left."""
    return [joint.name for joint, _ in sorted(geometry.joints(actor), key=lambda pair: round(pair[0].origin[2]))]


def readings(words: str) -> list[tuple[str, str]]:
    """The ways in which words may be an owner's and a part's: "the oven door", "the top drawer of the desk"."""
    if not (said := _PART.fullmatch(folded(words))):
        return []
    if said["owner"]:
        return [(said["owner"], said["part"])]
    each = said["part"].split()
    cuts = [cut for cut in range(1, len(each)) if set(each[:cut]) - _NO_THING]
    return [*((" ".join(each[:cut]).removesuffix("'s"), " ".join(each[cut:])) for cut in cuts), ("", said["part"])]


def parts_named(names: Sequence[str], words: str) -> tuple[list[str], bool]:
    """The names that fit, and whether the words ask for all of those. Rows are given from the bottom or the left."""
    if exact := [name for name in names if folded(name) == folded(words)]:
        return exact, True
    text, _, origin = folded(words).partition(" from the ")
    said = [_SAME.get(word, word) for word in tokens(text) if word not in _FILLERS]
    is_plural = any(word in _EVERY or singular(word) != word for word in said)
    wanted = [singular(word) for word in said if word not in _EVERY]
    counted = [word for word in wanted if word in (*ORDINALS, "last") or (word.isdecimal() and len(word) < 4)]
    fitting = [name for name in names if set(wanted) - set(counted) <= set(tokens(name))] if said else []
    if not counted:
        return fitting, is_plural
    row = fitting[::-1] if origin in ("top", "right") else fitting
    number = counted[0]
    index = len(row) - 1 if number == "last" else ORDINALS[number] if number in ORDINALS else int(number) - 1
    return row[index : index + 1] if index >= 0 else [], True
