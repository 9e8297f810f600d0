"""Saving a level and purging it. Neither can be undone, so every word must be about that."""

from collections.abc import Iterator

from agent.local import lexicon
from agent.local.offers.offer import Offer
from agent.local.passage import Passage
from tools.registry import Tool

_WHOLE = lexicon.words("level map")
_SAVED = _WHOLE | lexicon.words("save scene work change changes edit edits everything anything progress disk current")
_STATE = lexicon.words("unsaved show list tell left yet any")
_REMOVED = lexicon.words("removed deleted trash")
_PURGED = lexicon.words(
    "purge permanently for_good delete remove stuff thing things actors objects items ones everything"
)
_SMALL = lexicon.FUNCTION_WORDS - lexicon.NEGATIONS - {"no", "as", "called", "named", "except", "if"}


def housekeeping(tool: Tool, passage: Passage) -> Iterator[Offer]:
    if tool.name == "level" and (action := level_action(passage)):
        yield Offer({"action": action}, passage.positions)


def level_action(passage: Passage) -> str | None:
    wording, among = passage.wording, passage.positions

    def only(words: frozenset[str]) -> bool:
        return among <= wording.find(words | _SMALL) | wording.idioms

    asks = wording.find({"unsaved"}, among) or (passage.is_question and wording.find({"save"}, among))
    if asks and wording[passage.opening] != "save":
        return "status" if only(_SAVED | _STATE | {"not"}) else None
    if passage.is_question or (passage.is_remark and wording[passage.opening] not in ("save", "purge")):
        return None
    if wording.find({"save"}, among) and only(_SAVED | {"unsaved"}):
        # Where every edit is stored already, a bare "save" can only want a checkpoint.
        return "save" if passage.context.engine.level or wording.find(_WHOLE, among) else None
    is_final = wording.find({"permanently", "for good"}, among) and wording.find(_REMOVED, among)
    return "purge" if (is_final or wording.find({"purge"}, among)) and only(_PURGED | _REMOVED | _WHOLE) else None
