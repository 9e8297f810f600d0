"""Requests for a character to go somewhere by itself, or for a crowd."""

from typing import Any

from agent.local import cues, lexicon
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
# With one of these, even "get" and "bring" send a character on its way.
_OWN_MEANS = (
    r"(on|by) foot|by (it|him|her|them)sel(f|ves)|unaided"
    r"|(on|under|using|with) (its|his|her|their) own( (two |four )?(feet|legs)| steam| power)?"
)
_CAUSING = words("have make let tell get ask want need like see i i'd we we'd you to order command instruct")
_ALONG = words(
    "over up back on off along across straight right its his her their way all the there slowly quickly away"
)
_TOWARDS = words("to towards toward into onto until till for at by near beside next_to after")
_PACES = {"jog": words("jog jogging trot hurry quickly"), "run": words("run running sprint dash rush")}
_PEOPLE = words("people person pedestrian passerby passersby walker jogger runner shopper human men women crowd")
_ROAMING = words("wander stroll mill roam walk jog run wandering strolling milling roaming walking jogging running")
_SPEAKING_OF = lexicon.PRONOUNS | words("him her he she they")
_IDLE = _CAUSING | lexicon.MODALS | lexicon.POLITE | words("should then and ,")


def bare(name: str) -> str:
    """As the tools' examples write a thing."""
    return name.removeprefix("the ")


def is_character(said: Said, name: str, before: int) -> bool:
    """One that is there, or that the words before this one may yet add."""
    things = said.things
    if any(each in things.characters for each in things.fitting(name) or ()):
        return True
    is_coming = (name in _SPEAKING_OF or not things.has(name)) and before > 0
    return is_coming and any(things.is_character_kind(said[at]) or said[at] == "creature" for at in range(before))


def is_on_foot(said: Said, span: range) -> bool:
    """Whether the words leave no doubt that something is to move by itself. It may "go" somewhere by being put."""
    return any(said.noun(at) in _ON_FOOT for at in span) or any(said.matches(span, _OWN_MEANS))


def journey_at(said: Said, start: int) -> Errand | None:
    stop = said.first(lexicon.JOINERS - {",", "without"}, range(start + 1, len(said))) or len(said)
    means = next((where for _, where in said.matches(range(start, stop), _OWN_MEANS)), range(0))
    verbs = [at for at in range(start, stop) if singular(said[at]) in _ON_FOOT | _GOING | _SENDING]
    verbs = verbs or [at for at in range(start, means.start) if said[at] in cues.CARRYING | {"get"}][:1]
    verbs = [at for at in verbs if said[at - 1] not in lexicon.DETERMINERS - {"her", "it", "this", "that"}]
    if not verbs or said.first(lexicon.NEGATIONS | {"not"}, range(start, verbs[0])) is not None:
        return None
    span = range(start, said.first({","}, range(verbs[-1], stop)) or stop)
    goal = _goal(said, verbs[-1], min(means.start, span.stop)) if means else None
    goal = goal or _goal(said, verbs[-1], span.stop, means)
    if goal is None:
        return None
    span = range(start, max(span.stop, means.stop))
    naming = [at for at in range(start, goal.start) if at not in (*verbs, *means) and said[at] not in _IDLE]
    while naming and said[naming[-1]] in (_ALONG - {"her"}) | _TOWARDS | {"next", "close"}:
        naming.pop()
    target = said.text(naming) or "it"
    if not is_character(said, target, start):
        is_named = bool(naming) and target not in _SPEAKING_OF
        if not (is_named and any(singular(said[at]) in _ON_FOOT for at in verbs)):
            return None
    via = said.first({"via", "past"}, goal)
    facing = said.first({"facing"}, goal)
    anchor = said.text(range(goal.start, min(filter(None, (via, facing, goal.stop)))))
    arguments: dict[str, Any] = {"target": "it" if target in _SPEAKING_OF - {"this", "that", "them"} else target}
    is_following = any(singular(said[at]) in ("follow", "chase", "after") for at in range(verbs[0], goal.start))
    leader, _, end = anchor.partition(" to ") if is_following else ("", "", anchor)
    arguments |= {"after": leader} if leader else {}
    arguments |= {"anchor": "viewer" if end in lexicon.VIEWER - {"camera"} else end} if end else {}
    arguments |= {"via": [said.text(range(via + 1, facing if facing and facing > via else goal.stop))]} if via else {}
    arguments |= {"facing": said.text(range(facing + 1, via if via and via > facing else goal.stop))} if facing else {}
    arguments = {key: bare(value) if isinstance(value, str) else value for key, value in arguments.items()}
    return Errand("go", arguments | _pace(said, span), frozenset(span), frozenset(span))


def _goal(said: Said, verb: int, stop: int, skipped: range = range(0)) -> range | None:
    while said[stop - 1] in lexicon.POLITE or said[stop - 1] in ("slowly", "quickly", "again"):
        stop -= 1
    if said[stop - 1] in ("here", "there"):
        return range(stop - 1, stop)
    if singular(said[verb]) in ("approach", "visit", "chase", "follow") and said[verb + 1] not in _TOWARDS:
        return range(verb + 1, stop) if verb + 1 < stop else None
    if (at := said.first(_TOWARDS, (at for at in range(verb + 1, stop) if at not in skipped))) is None:
        return None
    while said[at + 1] in _TOWARDS:
        at += 1
    return range(at + 1, stop) if at + 1 < stop else None


def _pace(said: Said, span: range) -> dict[str, str]:
    pace = next((name for name, known in _PACES.items() if any(said.noun(at) in known for at in span)), None)
    return {"pace": pace} if pace else {}


def crowd_at(said: Said, start: int) -> Errand | None:
    """People who only stand by something are added as any things are."""
    span = said.clause(start)
    noun = next(
        (at for at in span if {said[at], said.noun(at)} & _PEOPLE or said[at] in ("everyone", "everybody")), None
    )
    roaming = said.first(_ROAMING, span)
    is_aimless = roaming is not None and (said.first({"to", "towards"}, range(roaming, span.stop)) is None)
    is_crowd = said.first({"fill", "populate", "crowd", "pedestrians"}, span) is not None
    if noun is None or not (is_aimless or (is_crowd and said[start] in cues.MAKING | cues.PUTTING | {"populate"})):
        return None
    arguments: dict[str, Any] = _pace(said, span)
    for number in (each for each in said.wording.quantities if each.span.start in span):
        if number.measure not in (None, "seconds"):
            return None
        arguments |= {"seconds": number.value} if number.measure else {"count": round(number.value)}
    if "count" not in arguments:
        is_there = said[noun - 1] in lexicon.DEFINITE or said[noun].startswith("every")
        many = 1 if said[noun - 1] in ("a", "an") and said[noun] != "crowd" else 12
        arguments |= (
            {
                "target": said.text([noun - 1, noun])
                if said[noun - 1] == "the" and said[noun] != "crowd"
                else "all people"
            }
            if is_there
            else {"count": many}
        )
    places = (said.name_at(at) for at in span if said[at] in ("the", "this") and at != noun - 1)
    if place := next(places, None):
        arguments["anchor"] = bare(said.text(place))
    return Errand("crowd", arguments, frozenset(span), frozenset(span))
