"""The arguments that a passage can supply to a tool. The model chooses among these, and can invent no others."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from agent.local import lexicon
from agent.local.clauses import Passage
from agent.local.phrases import Phrase
from agent.local.quantities import Quantity
from tools.arguments import Where
from tools.registry import Tool

# Amounts for a request that gives none.
_USUAL = {"resize": (0.5, 0.7, 0.85, 1.2, 1.5, 2), "light": (0.5, 2), "turn": (20, 90)}


class Offer(NamedTuple):
    arguments: dict[str, Any]
    words: frozenset[int] = frozenset()  # those that it accounts for
    present: bool = True  # False if it names something that the scene lacks


def offers(tool: Tool, passage: Passage) -> list[Offer]:
    every = [
        *_things(tool, passage),
        *_places(tool, passage),
        *_named_values(passage),
        *(offer for each in passage.wording.quantities for offer in _amounts(tool, passage, each)),
        *_usual_amounts(tool, passage),
    ]
    takes = tool.schema["properties"].keys()
    return [offer for offer in every if offer.arguments.keys() <= takes and offer.words <= passage.positions]


def _things(tool: Tool, passage: Passage) -> Iterator[Offer]:
    wording = passage.wording
    # "The lamp" is there already and "a lamp" is new, unless it is "move a lamp" or "remove a lamp".
    could_be_new = tool.name in ("move", "drop") and "move" not in passage.said
    for phrase in passage.phrases:
        # The "it" of "make it darker" is no thing, unless that was a lamp.
        is_idle = phrase.pronoun and tool.name == "light" and not (phrase.shines or passage.follows_a_call)
        if not (phrase.indefinite and could_be_new) and not is_idle:
            target = phrase.asset if phrase.asset and not tool.edits else phrase.reference
            yield Offer({"target": target}, phrase.words, phrase.present or phrase.pronoun)
        if phrase.asset:
            count = {} if phrase.count == 1 else {"count": _plain(phrase.count)}
            yield Offer({"asset": phrase.asset, **count}, phrase.words)
            yield Offer({"query": phrase.asset}, phrase.words)
        if phrase.start > passage.simple[0].start:
            yield Offer({"to": phrase.reference}, phrase.words, phrase.present)
        if wording[phrase.start - 1] in (lexicon.FACING if tool.name == "turn" else ("face", "faces", "facing")):
            yield Offer({"facing": phrase.reference}, phrase.words, phrase.present)
    for group in passage.lists:
        if not (group[0].indefinite and could_be_new):
            yield _of_list("target", group)
    if passage.follows_a_call and not passage.simple:  # "make the rug red and bigger"
        yield Offer({"target": "it"})
    if passage.find(lexicon.VIEWER) and passage.find(lexicon.FACING - {"to"}):
        yield Offer({"facing": "viewer"})
    if tool.name == "rename":
        end = max(passage.positions) + 1
        for start in {at for each in passage.phrases for at in (each.end, each.end + 1)}:
            if start < end and wording[start] not in ("to", "as"):
                yield Offer({"label": " ".join(wording.as_typed[start:end])}, frozenset(range(start, end)))


def _of_list(name: str, group: list[Phrase], **others: str) -> Offer:
    words = frozenset[int]().union(*(each.words for each in group))
    return Offer({**others, name: [each.reference for each in group]}, words, all(each.present for each in group))


def _places(tool: Tool, passage: Passage) -> Iterator[Offer]:
    wording = passage.wording
    for group in passage.lists:
        if wording[group[0].start - 1] == "between":
            yield _of_list("anchor", group, relation="between")
    for phrase in passage.phrases:
        start = phrase.start
        while start - 1 in passage.loose:
            start -= 1
        lead = [wording[at] for at in range(start, phrase.start)][-6:]
        for way in _ways_to(tool, passage, lead) if lead or not phrase.indefinite else ():
            yield Offer({**way, "anchor": phrase.reference}, phrase.words, phrase.present or phrase.pronoun)
    if (spot := passage.find({"here", "there"})) and wording[max(spot) - 1] != "in":
        yield Offer({"anchor": wording[max(spot)]})
    if passage.find(lexicon.VIEWER):
        for direction, words in (("towards", lexicon.TOWARDS), ("away", lexicon.AWAY)):
            if passage.find(words):
                yield Offer({"direction": direction, "anchor": "viewer"})


def _ways_to(tool: Tool, passage: Passage, lead: list[str]) -> Iterator[dict[str, str]]:
    """How a thing may serve as the anchor, after the words that `lead` up to it."""
    relation = _relation_ending(lead)
    if "relation" not in tool.schema["properties"]:
        if relation in ("on", "in", "above") or lead[-1:] == ["to"]:
            yield {}
    elif relation:
        yield {"relation": relation}
    elif tool.name == "add":  # Even with no word before it, as in "the desk needs a lamp".
        yield {}
    elif not passage.find(lexicon.AIMING):
        if lexicon.TOWARDS & set(lead):
            yield {"direction": "towards"}
        elif lead[-1:] == ["from"] and passage.find(lexicon.AWAY - {"from"} | {"back"}):
            yield {"direction": "away"}
        elif lead[-1:] in (["to"], ["at"], ["of"]):
            yield {}


def _relation_ending(lead: list[str]) -> str | None:
    words = [word for word in lead if word not in ("the", "side", "hand")]
    for start in range(len(words)):
        try:
            return Where.model_validate({"relation": " ".join(words[start:]), "anchor": "it"}).relation
        except ValidationError:
            continue
    return None


def _named_values(passage: Passage) -> Iterator[Offer]:
    for name, span in passage.wording.values:
        if span[-1] in passage.loose or name == "temperature":
            yield Offer({name: passage.wording.text(span)}, frozenset(span))
    tables = {
        "direction": lexicon.DIRECTIONS,
        "side": lexicon.SIDES,
        "arrangement": lexicon.ARRANGEMENTS,
        "on": {True: {"on", "light"}, False: {"off", "out", "kill"}},
    }
    for name, table in tables.items():
        for value, words in table.items():  # type: ignore[attr-defined]
            if found := passage.find(words):
                yield Offer({name: value}, found)


def _amounts(tool: Tool, passage: Passage, quantity: Quantity) -> Iterator[Offer]:
    wording, value, measure = passage.wording, quantity.value, quantity.measure
    before, after = wording[quantity.span.start - 1], wording[quantity.span.stop]
    lessens = passage.find(lexicon.LESSENING)
    options: list[dict[str, Any]] = []
    if measure == "length":
        options += [{"distance": quantity.text}, {"gap": quantity.text}]
        if before != "by" and not after.endswith("er"):  # "10 cm taller" is no height.
            names = ["height"] if tool.name == "drop" else _dimensions(passage, after) or lexicon.DIMENSIONS
            options += [{name: quantity.text} for name in names]
    elif measure == "percent":
        share = value / 100
        change = [1 - share] if lessens else [1 + share]
        is_change = before == "by" or after.endswith("er") or after in ("more", "less")
        options += _factors(passage, change if is_change else [share] if before == "to" else [share, *change])
    elif measure == "hour" or (measure is None and before in ("at", "to")):
        options.append({"time": quantity.text})
    if measure in ("times", None):
        options += _factors(passage, [1 / value if lessens and value > 1 else value])
        options.append({"steps": _plain(value)})
    if measure in ("degrees", None):
        options.append({"degrees": _plain(_sense(passage) * value * (360 if not measure and 0 < value < 1 else 1))})
    if measure is None:
        options += [{"distance": _plain(value)}] if tool.name == "move" else [{"seconds": _plain(value)}]
    if name := {"seconds": "seconds", "kelvin": "temperature", "lumens": "intensity"}.get(measure or ""):
        options.append({name: _plain(value)})
    return (Offer(each, frozenset(quantity.span)) for each in options)


def _usual_amounts(tool: Tool, passage: Passage) -> Iterator[Offer]:
    if passage.needed & passage.loose:  # The request has a value of its own.
        return
    usual = _USUAL.get(tool.name, ())
    if tool.name != "turn":
        yield from map(Offer, _factors(passage, usual))
    elif passage.find({"around", "round"}):
        yield Offer({"degrees": 180})
    elif not passage.find({"up", "down", "into", "over"}):
        yield from (Offer({"degrees": _sense(passage) * each}) for each in usual)


def _factors(passage: Passage, factors: Iterable[float]) -> list[dict[str, Any]]:
    limits = [{"along": name} for name in _dimensions(passage)] or [{}]
    return [{"factor": _plain(factor), **limit} for factor in factors for limit in limits]


def _dimensions(passage: Passage, nearest: str = "") -> list[str]:
    table = lexicon.DIMENSIONS
    return [name for name in table if nearest in table[name]] or [name for name in table if passage.find(table[name])]


def _sense(passage: Passage) -> int:
    return -1 if passage.find(lexicon.ANTICLOCKWISE) else 1


def _plain(number: float) -> float:
    return int(number) if number == int(number) else round(number, 3)
