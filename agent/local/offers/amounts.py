"""Lengths, angles, factors and counts: the request's own, or usual ones where it gives none."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from agent.local import cues, lexicon
from agent.local.offers.offer import Offer
from agent.local.passage import Passage
from agent.local.phrases import Phrase
from agent.local.quantities import Quantity, plain
from scenewright.assets.catalogue import KINDS
from scenewright.assets.posing import at_rest
from scenewright.core.arrays import Floats
from scenewright.placement.items import size_of
from tools.characters.kinds import size_meant
from tools.registry import Tool

# For "a bit", for no such word, and for "much". Where there are two, the second serves if the first is too much.
_GROWTH = {"resize": ((1.15,), (1.3, 1.15), (2, 1.5)), "light": ((1.4,), (2,), (3,))}
_LOSS = {"resize": ((0.85,), (0.7,), (0.5,)), "light": ((0.7,), (0.5,), (0.25,))}
_UNITS = {"seconds": "seconds", "kelvin": "temperature", "lumens": "intensity"}
_SPACED = lexicon.PREPOSITIONS | lexicon.words("apart away left right gap gaps space spacing")


def amounts(tool: Tool, passage: Passage) -> Iterator[Offer]:
    own = [
        each
        for each in passage.wording.quantities
        if each.span.start in (passage.positions if tool.name in ("undo", "redo") else passage.values)
    ]
    for quantity in own:
        options = (
            _lengths(tool, passage, quantity) if quantity.measure == "length" else _others(tool, passage, quantity)
        )
        yield from (Offer(each, frozenset(quantity.span)) for each in options)
    if "asset" in tool.schema["properties"]:
        yield from _proportions(passage)
    elif not own and tool.name == "turn":
        yield from _usual_turns(passage)
    elif not own and tool.name in _GROWTH:
        yield from _sizes_of_others(passage)
        yield from _usual_factors(tool, passage)


def _lengths(tool: Tool, passage: Passage, quantity: Quantity) -> Iterator[dict[str, Any]]:
    wording, text = passage.wording, quantity.text
    before, after = wording[quantity.span.start - 1], wording[quantity.span.stop]
    named = _dimensions(passage, after)
    if tool.name == "resize":
        is_change = before == "by" or (after.endswith("er") and after != "diameter") or after in ("more", "less", "off")
        if is_change or passage.find({"add"}):
            sign = "-" if _lessens(tool, passage) or after in ("less", "off") else ""
            yield {"by": sign + text} | ({"along": named[0]} if named else {})
        else:
            yield from ({name: text} for name in named or [_longest_side(passage, passage.simple[:1])])
    elif tool.name in ("drop", "what_if"):
        yield {"height": text}
    elif tool.name == "push":
        yield {"distance": text}
    elif tool.name in ("move", "look"):
        is_final = after == "apart" and before != "by"  # Unlike "20 cm further apart".
        is_change = before == "by" or after in ("further", "farther", "closer", "nearer", "more")
        yield from [{"gap": text}] * (not is_change) + [{"distance": text}] * (not is_final)
    elif any(after in words for words in lexicon.DIMENSIONS.values()):
        yield {named[0]: text}
    elif owner := next((each for each in passage.simple if each.start < quantity.span.start < each.end), None):
        yield {_longest_side(passage, [owner]): text}  # "a 2 m bed"
    else:
        yield from [{"gap": text}] if after in _SPACED or not named else [{named[0]: text}]


def _proportions(passage: Passage) -> Iterator[Offer]:
    """For "a tall vase" or "a narrow bed"."""
    for phrase in passage.simple:
        at = next((at for at in range(phrase.start, phrase.end) if at not in phrase.words), None)
        if at is not None and passage.wording[at] in lexicon.PROPORTIONS and at not in passage.values:
            name, factor = _dimensions(passage, passage.wording[at])[0], lexicon.PROPORTIONS[passage.wording[at]]
            if usual := _usual_sizes(passage, phrase.kind):
                yield Offer({name: round(usual[name] * size_meant(phrase.kind, factor))}, frozenset([at]))


def _longest_side(passage: Passage, phrases: list[Phrase]) -> str:
    for phrase in phrases:
        is_old = phrase.definite and phrase.actors and passage.context.geometry.asset(phrase.actors[0])
        sizes = (
            named_sizes(size_of(passage.context.geometry, phrase.actors[0]))
            if is_old
            else _usual_sizes(passage, phrase.kind)
        )
        if sizes and sizes["height"] > sizes["length"]:
            return "height"
    return "length"


def _usual_sizes(passage: Passage, kind: str | None) -> dict[str, float]:
    library = passage.context.draft.library
    return (
        named_sizes(np.ptp(at_rest(library.mesh(library.build(kind))).bounds, axis=0)) if kind and kind in KINDS else {}
    )


def named_sizes(sizes: Floats) -> dict[str, float]:
    depth, width, height = sizes.round(1).tolist()
    return {"width": width, "depth": depth, "height": height, "length": max(width, depth)}


def _others(tool: Tool, passage: Passage, quantity: Quantity) -> Iterator[dict[str, Any]]:
    wording, value, measure = passage.wording, quantity.value, quantity.measure
    before, after = wording[quantity.span.start - 1], wording[quantity.span.stop]
    lessens = _lessens(tool, passage)
    if quantity.sides and quantity.sides[-1].measure:
        yield dict(zip(("width", "depth", "height"), (each.text for each in quantity.sides), strict=False))
    elif quantity.sides:
        yield {} if any(each.indefinite and each.count == value for each in passage.simple) else {"count": plain(value)}
    elif measure == "percent":
        share = value / 100
        is_change = before == "by" or after.endswith("er") or after in ("more", "less")
        is_change |= (
            before not in ("to", "at")
            and after not in ("of", "as")
            and bool(lessens or share < 1)
            and bool(passage.find(lexicon.GROWING | lexicon.SHRINKING | lexicon.DIMMING))
        )
        yield from _factors(passage, [(1 - share if lessens else 1 + share) if is_change else share])
    elif measure == "hour" or (measure is None and before in ("at", "to") and not passage.simple):
        yield {"time": quantity.text}
    if measure in ("times", None):
        is_share = before == "by" and value < 1 and not passage.find({"scale"})  # "enlarge it by half"
        factor = (1 - value if lessens else 1 + value) if is_share else 1 / value if lessens and value > 1 else value
        is_scaling = measure or value < 1 or passage.find(cues.SIZING | cues.SHINING)
        yield from _factors(passage, [factor] if is_scaling and after != "turn" else [])
        yield {"steps": plain(value)}
        if tool.name == "duplicate":
            yield {"count": plain(value)}
    if measure == "degrees" or (measure is None and passage.says(cues.OPTIONAL["turn"]) and after != "brightness"):
        yield {"degrees": plain(_sense(passage) * value * (360 if not measure and 0 < value < 1 else 1))}
    if measure is None and tool.name != "set_joints":
        yield {"distance" if tool.name == "move" else "seconds": plain(value)}
    if name := _UNITS.get(measure or ""):
        yield {name: plain(value)}


def _usual_turns(passage: Passage) -> Iterator[Offer]:
    if (
        not passage.says(lexicon.AIMING - {"point", "aim"} | {"twist", "pivot", "flip", "the other way"})
        or passage.values
    ):
        return
    if passage.find({"around", "round", "the other way", "backwards", "flip"}):
        yield Offer({"degrees": 180})
    elif not passage.find({"up", "down", "into", "over", "upside down", "on its side"} | lexicon.FACING):
        yield Offer({"degrees": _sense(passage) * (20 if _is_slight(passage) else 90)})


def _usual_factors(tool: Tool, passage: Passage) -> Iterator[Offer]:
    more, less = _scales(tool)
    if not (found := passage.find(more | less)) or (tool.name == "resize" and passage.find({"as"})):
        if tool.name == "resize" and passage.find({"resize", "scale"}):
            yield from map(Offer, _factors(passage, (1.3, 0.7)))
        return
    degree = 0 if _is_slight(passage) else 2 if passage.find(lexicon.GREATLY) else 1
    factors = (_LOSS if _lessens(tool, passage) else _GROWTH)[tool.name][degree]
    yield from (Offer(each, found) for each in _factors(passage, factors))


def _sizes_of_others(passage: Passage) -> Iterator[Offer]:
    """As in "as tall as the shelf" and "the same size as the other one"."""
    if not passage.find(cues.SIZING.union(*lexicon.DIMENSIONS.values())):
        return
    for phrase in passage.phrases:
        if passage.lead(phrase)[-1:] in (["as"], ["match"]) and len(phrase.actors) == 1:
            sizes = named_sizes(size_of(passage.context.geometry, phrase.actors[0]))
            yield Offer({name: sizes[name] for name in _dimensions(passage) or list(sizes)[:3]}, phrase.words)


def _scales(tool: Tool) -> tuple[frozenset[str], frozenset[str]]:
    if tool.name == "light":
        return lexicon.BRIGHTENING, lexicon.DIMMING
    return lexicon.GROWING - {"up"} | {"scale up", "size up", "blow up"}, lexicon.SHRINKING - {"down"} | {"scale down"}


def _lessens(tool: Tool, passage: Passage) -> bool:
    """Note that "too big" and "less tall" ask for the opposite of what they say."""
    wording, (more, less) = passage.wording, _scales(tool)
    if tool.name == "resize" and passage.find({"scale", "size"}):
        more, less = more | {"up"}, less | {"down"}
    if not (found := passage.find((more | less) - {"more", "less"}) or passage.find(more | less)):
        return False
    at = max(found, key=lambda at: (wording[at].endswith("er"), -at))
    is_reversed = wording[at - 1] in ("too", "less", "so") or (wording[at - 1] == "as" and wording[at - 2] == "not")
    return (at in passage.find(less)) != is_reversed


def _is_slight(passage: Passage) -> bool:
    return bool(passage.wording.find(lexicon.SLIGHTLY, passage.loose))


def _factors(passage: Passage, factors: Iterable[float]) -> list[dict[str, Any]]:
    limits = [{"along": name} for name in _dimensions(passage)] or [{}]
    return [{"factor": plain(factor), **limit} for factor in factors for limit in limits]


def _dimensions(passage: Passage, nearest: str = "") -> list[str]:
    table = lexicon.DIMENSIONS
    names = [name for name in table if nearest in table[name]] or [name for name in table if passage.find(table[name])]
    is_lamp = any(actor.lights for each in passage.simple for actor in each.actors)
    return [] if is_lamp and passage.find(cues.SHINING) else names


def _sense(passage: Passage) -> int:
    """The "left" of "the chair on the left" is no way to turn."""
    wording = passage.wording
    found = passage.find(lexicon.ANTICLOCKWISE)
    return -1 if any(wording.text(range(at - 2, at)) != "on the" for at in found) else 1
