"""Which of a thing's surfaces words such as "second shelf" mean."""

import re
from collections.abc import Sequence

from scenewright.core.words import folded
from scenewright.placement.parts import parts_named
from scenewright.placement.patches import Patch
from scenewright.scene.references.qualifiers import ORDINALS

_ENDS = {"top": -1, "topmost": -1, "upper": -1, "highest": -1, "last": -1, "bottom": 0, "lower": 0, "lowest": 0}
_WHICH = "|".join([*ORDINALS, *_ENDS, "middle"])
# Counted from the bottom, unless the words say otherwise.
SHELF = re.compile(
    rf"(?:the )?(?:(?P<which>{_WHICH})(?: (?P<extreme>highest|lowest))? shelf|shelf (?:number )?(?P<number>\d{{1,3}}))"
    r"(?: (?:up |down )?from (?:the )?(?P<origin>top|bottom)| (?P<way>up|down))?"
)


def surfaces_named(patches: Sequence[Patch], words: str) -> list[Patch]:
    text = folded(words).removeprefix("the ")
    if exact := [patch for patch in patches if text in (patch.name, patch.name.rstrip("0123456789 "))]:
        return exact
    drawers = sorted((patch for patch in patches if "drawer" in patch.name), key=lambda patch: round(patch.level))
    if "drawer" in text and drawers:
        names, _ = parts_named([patch.name for patch in drawers], text)
        return [patch for patch in patches if patch.name in names]
    shelves = shelves_among(patches)
    if not (said := SHELF.fullmatch(text)):
        return [patch for patch in patches if patch.inside] if text in ("inside", "interior") else []
    levels = sorted({round(patch.level) for patch in shelves})
    which = said["which"]
    index = len(levels) // 2 if which == "middle" else (_ENDS | ORDINALS)[which] if which else int(said["number"]) - 1
    if which not in _ENDS and index < 0:
        return []
    if said["origin"] == "top" or said["way"] == "down" or said["extreme"] == "highest":
        levels.reverse()
    return [patch for patch in shelves if round(patch.level) in levels[index:][:1]]


def shelves_among(patches: Sequence[Patch]) -> list[Patch]:
    return [patch for patch in patches if "shelf" in patch.name] or [patch for patch in patches if patch.inside]
