"""Requests for a character to go somewhere by itself."""

from typing import Any

from agent.local import lexicon
from agent.local.errands.errand import Errand, Said
from agent.local.lexicon import words
from scenewright.core.words import singular

# Only something alive does these. The others are also said of furniture, and so need a character for their subject.
_ON_FOOT = words(
    "walk hop crawl scuttle scurry scamper creep skitter waddle stroll march trot wander stride strut stomp toddle "
    "amble saunter jog sprint dash hurry rush"
)
_GOING = words("go head come run jump bounce leap travel approach visit chase follow fetch return navigate proceed")
_SENDING = words("send lead guide steer call drive")
_CAUSING = words("have make let tell get ask want need like see i i'd we we'd you to order command instruct")
_ALONG = words(
    "over up back on off along across straight right its his her their way all the there slowly quickly away"
)
_TOWARDS = words("to towards toward into onto until till for at by near beside next_to after")
_SPEAKING_OF = lexicon.PRONOUNS | words("him her he she they")
_IDLE = _CAUSING | lexicon.MODALS | lexicon.POLITE | words("should then and ,")


def is_character(said: Said, name: str, before: int) -> bool:
    """One that is there, or that the words before this one may yet add."""
    things = said.things
    if any(each in things.characters for each in things.fitting(name) or ()):
        return True
    is_coming = (name in _SPEAKING_OF or not things.has(name)) and before > 0
    return is_coming and any(things.is_character_kind(said[at]) or said[at] == "creature" for at in range(before))


def journey_at(said: Said, start: int) -> Errand | None:
    stop = said.first(lexicon.JOINERS - {",", "without"}, range(start + 1, len(said))) or len(said)
    verbs = [at for at in range(start, stop) if singular(said[at]) in _ON_FOOT | _GOING | _SENDING]
    verbs = [at for at in verbs if said[at - 1] not in lexicon.DETERMINERS - {"her", "it", "this", "that"}]
    if not verbs or said.first(lexicon.NEGATIONS | {"not"}, range(start, verbs[0])) is not None:
        return None
    span = range(start, said.first({","}, range(verbs[-1], stop)) or stop)
    goal = _goal(said, verbs[-1], span.stop)
    if goal is None:
        return None
    naming = [at for at in range(start, goal.start) if at not in verbs and said[at] not in _IDLE]
    while naming and said[naming[-1]] in (_ALONG - {"her"}) | _TOWARDS | {"next", "close"}:
        naming.pop()
    target = said.text(naming) or "it"
    if not is_character(said, target, start):
        is_named = bool(naming) and target not in _SPEAKING_OF
        if not (is_named and any(singular(said[at]) in _ON_FOOT for at in verbs)):
            return None
    anchor = said.text(goal)
    arguments: dict[str, Any] = {"target": "it" if target in _SPEAKING_OF - {"this", "that", "them"} else target}
    arguments["anchor"] = "viewer" if anchor in lexicon.VIEWER - {"camera"} else anchor
    return Errand("go", arguments, frozenset(span), frozenset(span))


def _goal(said: Said, verb: int, stop: int) -> range | None:
    while said[stop - 1] in lexicon.POLITE or said[stop - 1] in ("slowly", "quickly", "again"):
        stop -= 1
    if said[stop - 1] in ("here", "there"):
        return range(stop - 1, stop)
    if (at := said.first(_TOWARDS, range(verb + 1, stop))) is None:
        is_direct = singular(said[verb]) in ("approach", "visit", "chase", "follow")
        return range(verb + 1, stop) if is_direct and verb + 1 < stop else None
    while said[at + 1] in _TOWARDS:
        at += 1
    return range(at + 1, stop) if at + 1 < stop else None
