"""Whether words such as "push" and "throw" ask for physics, or only say where a thing is to be."""

from agent.local import cues, lexicon, mechanics
from agent.local.offers.joints import is_working_a_part
from agent.local.offers.physics import is_container, missiles_of
from agent.local.passage import Passage
from agent.local.phrases import Phrase
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import holder_of

_WAYS = frozenset[str]().union(*lexicon.DIRECTIONS.values(), lexicon.TOWARDS, lexicon.AWAY)
_PLACES = lexicon.PLACES | lexicon.TOGETHER | lexicon.APART | lexicon.words("next between around of until till out")
_PLACES |= lexicon.words("corner middle centre center edge")
_RUBBISH = lexicon.words("trash garbage rubbish")
_PHYSICAL = ("throw", "push", "topple", "pour")
# What else their verbs speak for.
_RIVALS = (
    *_PHYSICAL,
    "add",
    "move",
    "drop",
    "remove",
    "turn",
    "light",
    "simulate",
    "settle",
    "undo",
    "restore",
    "open",
)


def is_ruled_out(tool: str, passage: Passage) -> bool:
    if passage.doer:
        return tool != "pick_and_place" or passage.says(mechanics.ACTING - {"drop", "let go"} | mechanics.POURING)
    meant = _meant(passage)
    return tool == "pick_and_place" or (tool in (_RIVALS if meant else _PHYSICAL) and tool not in meant)


def _meant(passage: Passage) -> set[str]:
    """Empty unless it may be one of the physical tools. Where the words leave two, the model chooses."""
    nouns = (at for at in passage.find(mechanics.ACTING) if passage.wording[at - 1] in ("a", "the"))
    if set(nouns) - passage.notions.blows:  # "add a slide"
        return set()
    if missiles_of(passage):
        return {"throw"}
    if is_working_a_part(passage):
        return {"open"}
    if _is_toppling(passage):
        return {"topple"}
    if passage.says(mechanics.POURING) and (pouring := _pouring(passage)):
        return pouring
    if passage.says(mechanics.ACTIONS["throw"]):
        return _throwing(passage)
    if passage.says(mechanics.PUSHING) and not passage.find(mechanics.OPENING - {"close"} | {"roll back"}):
        return _pushing(passage)
    return set()


def _is_toppling(passage: Passage) -> bool:
    """As "knock over the vase" and "push it over" are, and "push it over to the wall" is not."""
    wording = passage.wording
    if passage.find({"on its side", "on their sides", "over the edge"}):
        return False
    after = ("to", "there", "here", "by", "next", "until", "near", "a")
    is_over = any(wording[at + 1] not in after for at in passage.find({"over"})) and not passage.values
    is_over &= not any(passage.lead(each)[-1:] == ["over"] for each in passage.simple[1:])
    is_felled = passage.says(mechanics.STRIKING | {"tip", "fall"}) and passage.find({"over"})
    return bool(
        passage.says(mechanics.TOPPLING)
        or is_felled
        or (passage.says({"knock"}) and passage.find({"down"}))
        or (is_over and passage.says({"push", "shove"}))
    )


def _has_force(passage: Passage) -> bool:
    is_timed = any(each.measure == "speed" for each in passage.quantities)
    return is_timed or bool(passage.notions.blows & passage.positions or passage.find(mechanics.STRENGTHS["hard"]))


def _subjects(passage: Passage) -> tuple[Actor, ...]:
    return passage.simple[0].actors if passage.simple else ()


def _goals(passage: Passage, *prepositions: str) -> list[Phrase]:
    return [each for each in passage.simple[1:] if set(passage.lead(each)[-1:]) & set(prepositions)]


def _pouring(passage: Passage) -> set[str]:
    """To empty a bowl is to remove what is in it, unless that is to go somewhere."""
    geometry = passage.context.geometry
    holders = [holder for each in _subjects(passage) if (holder := holder_of(geometry, each))]
    is_held = any(is_container(passage, each) for each in (*_subjects(passage), *holders))
    if passage.says({"pour", "spill"}):
        return {"pour"} if is_held or not any(each.definite for each in passage.simple[:1]) else {"pour", "drop"}
    is_tipped = _goals(passage, "into", "onto", "in", "on") or (passage.find({"out"}) and not passage.find({"empty"}))
    return {"pour"} if is_tipped and (is_held or _goals(passage, "of", "from")) else set()


def _throwing(passage: Passage) -> set[str]:
    """People also throw a cushion on the sofa and the peel in the trash, and mean no more than to put them there."""
    if any(each.indefinite and each.count > 1 for each in passage.simple[:1]):
        return set()
    if (
        _has_force(passage)
        or _goals(passage, "off")
        or passage.says(mechanics.HURLING)
        or passage.find({"at", "towards", "toward", "across"})
    ):
        return {"throw"}
    is_ball = any(each.noun.endswith("ball") for each in passage.simple[:1])
    is_ball |= any(passage.context.geometry.kind(each) == "ball" for each in _subjects(passage))
    if passage.find(cues.PARTICLES) or (passage.wording.find(_RUBBISH, passage.positions) and not is_ball):
        return set()
    if is_ball or passage.find(_WAYS | {"into", "onto", "straight up", "in the air"}):
        return {"throw"}
    return {"throw", "move", "add"} if _goals(passage, "in", "to") else set()


def _pushing(passage: Passage) -> set[str]:
    """A distance or a place makes it a move."""
    hit = (actor for each in _goals(passage, "into", "at") for actor in each.actors)
    is_collision = any(not is_container(passage, actor) for actor in hit)
    is_struck = passage.says(mechanics.STRIKING - {"bump"}) or passage.find({"off", "over the edge"})
    if is_struck or is_collision or _has_force(passage):
        return {"push"}
    has_goal = len(_goals(passage, "towards", "toward", "from")) < len(passage.simple) - 1 and not passage.lists
    if has_goal or passage.values or passage.spot or passage.find(_PLACES):
        return set()
    if not passage.find(_WAYS):
        return {"push"}
    assets = map(passage.context.geometry.asset, _subjects(passage))
    if not all(each and each.mount == "surface" for each in assets) or passage.find(lexicon.SLIGHTLY):
        return set()
    return {"push"} if passage.says({"shove", "roll"}) else {"push", "move"} if passage.says({"push"}) else set()
