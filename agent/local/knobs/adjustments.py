"""The few settings that a passage may be asking for, and the call that makes one."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from agent.local import lexicon
from agent.local.knobs.changes import Change, change_in
from agent.local.knobs.listing import Knob, knobs_of
from agent.local.knobs.naming import Naming
from agent.local.offers import Offer
from agent.local.passage import Passage
from scenewright.core.errors import NotFound, Refused
from scenewright.reflection.calls import Call
from scenewright.reflection.catalog import Function, Property
from scenewright.reflection.search import search
from scenewright.reflection.wording import words_of
from scenewright.scene.records import Actor
from tools.context import Context

_MOST_OFFERED, _MOST_SEARCHED, _LONGEST_NAME = 3, 200, 4
_CONTRARY = lexicon.words("no not don't dont never without isn't aren't doesn't won't can't except")
_IDLE = (lexicon.FUNCTION_WORDS - _CONTRARY - (lexicon.PLACES - {"on", "in"})) | lexicon.words(
    "make set change adjust turn switch bring get enough"
)


@dataclass(frozen=True)
class Adjustment:
    name: str  # of what holds the value
    change: Change

    def arguments(self, context: Context, actors: Sequence[Actor]) -> dict[str, Any]:
        """For `call_api`, with each actor's value changed from its own. Those that lack it are left out."""
        calls, noun = list[Call](), _noun(self.name)
        for actor in actors:
            knobs = knobs_of(context.engine, actor, lambda member: noun in words_of(member.name))
            calls += [knob.writing(self.value(context, knob)) for knob in knobs if knob.holder.name == self.name]
        return dict(calls[0]) if len(calls) == 1 else {"begin": calls}

    def value(self, context: Context, knob: Knob) -> float:
        now = 0 if self.change.how == "switch" else knob.read(context.engine)
        return self.change.applied(now, knob.type, _noun(self.name))


def adjustments(passage: Passage) -> Iterator[tuple[Offer, Adjustment]]:
    """Each offer is the call as the model reads it, with the thing in the user's words."""
    if passage.is_question or (passage.is_remark and not passage.is_complaint):
        return
    context, wording = passage.context, passage.wording
    for target, named in _things(passage):
        if not (change := change_in(passage, named)):
            continue
        idle = wording.find(_IDLE | (_CONTRARY if passage.find({"enough"}) else set())) | wording.idioms
        said = [wording.as_typed[at] for at in sorted(passage.positions - named - change.words - idle)]
        first = target if isinstance(target, str) else target[0]
        if not (said and (actors := passage.things.fitting(first))):
            continue
        if knobs := _best(context, actors[0], said, wording.text(named), change):
            for knob in knobs:
                adjustment = Adjustment(knob.holder.name, change)
                call = {"target": target, "property": adjustment.name, "value": adjustment.value(context, knob)}
                yield Offer(call, passage.positions), adjustment
            return


def _things(passage: Passage) -> Iterator[tuple[str | list[str], frozenset[int]]]:
    """What may be the thing, longest first. It can lie within a phrase, as in "volumetric fog"."""
    wording, context = passage.wording, passage.context
    for group in passage.lists:
        yield [each.reference for each in group], frozenset(range(group[0].start, group[-1].end))
    found = {each.words: each.reference for each in passage.phrases if not each.indefinite}
    content = passage.positions - wording.find(lexicon.FUNCTION_WORDS)
    for start in sorted(content):
        for stop in range(start + 1, start + 1 + _LONGEST_NAME):
            if (span := frozenset(range(start, stop))) <= content and wording[start - 1] not in lexicon.INDEFINITE:
                found.setdefault(span, wording.text(span))
    yield from ((found[words], words) for words in sorted(found, key=len, reverse=True))
    if context.viewpoint.selection or context.draft.subjects:
        yield "this" if context.viewpoint.selection else "it", frozenset()


def _best(context: Context, actor: Actor, said: list[str], thing: str, change: Change) -> list[Knob]:
    """Those whose names were most fully said, and of these the ones that are in use, in the search's order."""
    engine, naming = context.engine, Naming(said, thing, change.is_literal)
    knobs = knobs_of(engine, actor, lambda member: naming.unsaid(member) is not None)
    ranked = []
    for knob in (each for each in knobs if change.suits(each.type, _noun(each.holder.name))):
        with contextlib.suppress(NotFound, Refused):  # What cannot be read could not be put back.
            is_unused = not knob.read(engine) and change.how != "switch"
            ranked.append(((naming.unsaid(knob.member) or 0, is_unused), knob))
    best = [knob for rank, knob in ranked if rank == min(rank for rank, _ in ranked)]
    if len(best) > 1:
        query = " ".join([thing, *said])
        kinds: Sequence[Sequence[Function | Property]] = search(engine.catalog, query, _MOST_SEARCHED)
        places = {(each.owner, each.name): at for kind in kinds for at, each in enumerate(kind)}
        best.sort(key=lambda knob: places.get((knob.member.owner, knob.member.name), _MOST_SEARCHED))
    return best[:_MOST_OFFERED]


def _noun(name: str) -> str:
    return words_of(name)[-1]
