"""Names of the user's own, for a thing, a group or a checkpoint. They are copied as typed."""

from collections.abc import Collection, Iterator

from agent.local import lexicon
from agent.local.offers.offer import Offer
from agent.local.passage import Passage
from agent.local.wording import Wording
from tools.registry import Tool

_NAMING = lexicon.words("as called named labelled labeled titled name")
_SAVED = lexicon.words("checkpoint snapshot save version state bookmark")
_START = lexicon.words("start beginning original reset started began")


def names(tool: Tool, passage: Passage) -> Iterator[Offer]:
    wording = passage.wording
    if tool.name == "rename":
        ends = {each.end for each in passage.phrases}
        marked = {at + 1 for at in passage.find({"to", "as", "be called", "be named"}) if at >= min(ends, default=0)}
        if passage.find({"name"}):
            marked |= {at + 1 for at in passage.find({"name"}) if at >= min(ends, default=0)}
        yield from _texts("label", passage, {max(marked)} if marked else ends)
    elif tool.name == "group":
        called = passage.find({"call it", "call them", "name it", "name them"})
        marks = called or passage.find(_NAMING) or passage.find({"under"})
        if marks:
            yield from _texts("label", passage, {max(marks) + 1}, until={"from", "with", "out", "containing"})
    elif tool.name in ("add", "replace") and (marks := passage.find(_NAMING - {"as", "name"})):
        yield from _texts("label", passage, {max(marks) + 1}, until=lexicon.PLACES | {"to", "next"})
    elif tool.name == "checkpoint":
        marks = (
            passage.find({"call it", "name it"}) or passage.find(_NAMING) or passage.find({"checkpoint", "snapshot"})
        )
        if not (named := list(_texts("name", passage, {max(marks) + 1} if marks else set()))):
            yield Offer({"name": f"checkpoint {len(passage.context.draft.past.checkpoints()) + 1}"})
        yield from named
    elif tool.name == "restore":
        yield from _restored(passage, wording)


def _texts(name: str, passage: Passage, starts: set[int], until: Collection[str] = ()) -> Iterator[Offer]:
    wording = passage.wording
    end = min((at for at in passage.find(until) if at > max(starts)), default=max(passage.positions) + 1)
    while wording[end - 1] in ("please", "instead"):
        end -= 1
    for start in (each for each in starts if each < end):
        text = " ".join(wording.as_typed[start:end]).replace(" 's", "'s")
        yield Offer({name: text}, frozenset(range(start, end)) & passage.positions)


def _restored(passage: Passage, wording: Wording) -> Iterator[Offer]:
    saved = [each.name for each in passage.context.draft.past.checkpoints()]
    for name in saved:
        words = Wording(name).words
        for at in passage.positions:
            if words and wording.words[at : at + len(words)] == words:
                yield Offer({"name": name}, frozenset(range(at, at + len(words))))
                return
    for each in wording.quantities:
        if wording[each.span.start - 1] in ("revision", "version") and each.value == int(each.value):
            yield Offer({"revision": int(each.value)}, frozenset(range(each.span.start - 1, each.span.stop)))
            return
    marks = passage.find(_NAMING) or passage.find({"checkpoint"})
    if named := list(_texts("name", passage, {max(marks) + 1} if marks else set())):
        yield from named  # There is none such, which the tool will say.
    elif found := wording.find(_START, passage.positions):
        yield Offer({"revision": 0}, passage.needed if len(passage.simple) == 1 and found & passage.needed else found)
    elif saved and (found := wording.find(_SAVED, passage.positions)):
        yield Offer({"name": saved[-1]}, found)
    elif (marks := passage.find({"back to", "restore", "revert to"})) and not passage.find(
        {"how", "before", "previous", "way"}
    ):
        yield from (Offer(each.arguments, each.words, False) for each in _texts("name", passage, {max(marks) + 1}))
