"""A request carried out by the trained model: its likeliest reading if it is sure, and else a question."""

import itertools
from collections.abc import Iterator, Sequence

from agent.local import refusals
from agent.local.answers import Request
from agent.local.existing import calls_for
from agent.local.grammar import Choice
from agent.local.making import Maker
from agent.local.model import LocalModel
from agent.local.things import Things
from agent.local.trained.agreement import backing
from agent.local.trained.asking import question_about
from agent.local.trained.evidence import Evidence
from agent.local.trained.grounding import grounded, placed
from agent.local.trained.omissions import Omission, omissions, told
from agent.local.trained.reader import latest_call, readings_of
from agent.local.trained.search import Reading
from agent.local.trained.shorthand import CHAT, DECLINING, UNCLEAR, Call, tool_of
from agent.local.wording import Wording
from agent.verdict import UNCHANGED, PastTurn, Verdict
from tools.catalog import TOOLS
from tools.run import Run

# How far a reading must be believed: to be offered, to be acted on, and for no other to be sought.
_WORTH_OFFERING, _SURE, _CERTAIN = 0.03, 0.5, 0.95
_MOST_OFFERED = 3
_AT_A_LOSS = 0.3  # if its readings have less probability than this between them
_JOBS = ("make_dataset", "train")


class Attempt:
    def __init__(self, run: Run, request: Request, wording: Wording) -> None:
        self._run, self._request, self._wording = run, request, wording
        self._maker, self._evidence = Maker(run), Evidence(run, wording)

    def verdict(self, model: LocalModel, history: Sequence[PastTurn]) -> Verdict:
        self._run.progress("Asking the local model")
        found = readings_of(model, self._run, self._request.text, self._wording, history)
        ranked: list[tuple[float, Reading]] = []
        latest, is_open = latest_call(history)
        for reading in itertools.islice(found, _MOST_OFFERED):
            mended = self._evidence.mended(reading, None if is_open else latest)
            ranked = self._evidence.ranked([*(each for _, each in ranked), mended])
            if ranked[0][0] >= _CERTAIN or (ranked[0][0] >= _SURE and not self._evidence.has_rival(ranked[0][1])):
                break
        belief, best = ranked[0] if ranked else (0.0, Reading([UNCLEAR], 0.0))
        # Unless the words back it, a `call_api` cannot be made.
        held = sum(each.probability for _, each in ranked if each.calls[0].tool != "call_api")
        plain = self._evidence.only_plain_reading() if belief < _SURE else None
        thought_of = {tool_of(each.calls[0].tool) for _, each in ranked if len(each.calls) == len(best.calls) == 1}
        if plain and (held < _AT_A_LOSS or plain.calls[0].tool in thought_of):
            belief, best = _SURE, plain
        if not _edits(best):
            return self._complete(best) if belief >= _WORTH_OFFERING else self._declined(UNCLEAR)
        if best.calls[0].tool not in ("call_api", "compose") and (reason := refusals.beyond(self._evidence.whole)):
            return Verdict("refused", reason)
        if belief >= (_CERTAIN if self._evidence.is_risky(best) else _SURE) and not self._evidence.only_asks(best):
            return self._complete(best)
        offered = [each for belief, each in ranked if belief >= _WORTH_OFFERING and each.calls[0].tool not in DECLINING]
        if offered:
            return question_about(offered)
        if best.calls[0].tool == "compose":
            return Verdict("refused", f"{refusals.COMPOSING} {UNCHANGED}")
        return self._declined(UNCLEAR)

    def carry_out(self, reading: Reading) -> Verdict:
        """The user has seen these calls, so none is added."""
        return self._make_all(reading) or self._done()

    def _complete(self, reading: Reading) -> Verdict:
        return self._make_all(reading) or self._add_the_rest() or self._done()

    def _make_all(self, reading: Reading) -> Verdict | None:
        for call in reading.calls:
            if call.tool in (*DECLINING, "see"):
                return self._declined(call.tool)
            if failure := self._make(call):
                return failure
        return None

    def _add_the_rest(self) -> Verdict | None:
        """What the model left out, as far as the words spell out how to add it."""
        for each in self._omissions():
            if not each.made and (choice := self._evidence.adding(each.phrase)):
                if failure := self._maker.make(calls_for(choice, self._request), choice.passage):
                    return failure.verdict
                self._evidence.move_past(choice)
        return None

    def _omissions(self) -> list[Omission]:
        return list(omissions(self._evidence.whole, self._maker.made, Things(self._run.context)))

    def _done(self) -> Verdict:
        left_out = told(self._omissions(), self._evidence.whole)
        return Verdict("done", f"{self._run.commit(self._request.text).summary} {left_out}".strip())

    def _ways(self, call: Call) -> Iterator[tuple[list[Call], Choice | None]]:
        things = Things(self._run.context)
        for choice in (exact := backing(call, self._evidence.spelt_out(), things))[:2]:
            if choice.call.present == exact[0].call.present:
                yield [placed(each, things) for each in calls_for(choice, self._request)], choice
        if not exact and call.tool != "call_api":
            own = Call(call.tool, self._request.clarified(call.tool, call.arguments))
            yield [grounded(own, things, self._request.text)], None

    def _make(self, call: Call) -> Verdict | None:
        """Nothing if it worked. Otherwise the first failure, which is the one about what was most likely meant."""
        first = None
        for calls, choice in self._ways(call):
            if not (failure := self._maker.make(calls, self._evidence.whole)):
                self._evidence.move_past(choice)
                return None
            first = first or failure.verdict
            if failure.is_final:
                break
        return first or Verdict("refused", refusals.REFLECTING)

    def _declined(self, answer: str) -> Verdict:
        known = {CHAT: refusals.NO_REQUEST, UNCLEAR: refusals.UNCLEAR, "see": refusals.SEEING}.get(answer)
        return Verdict(
            "refused", known or refusals.beyond(self._evidence.whole) or refusals.no_way(self._evidence.whole)
        )


def _edits(reading: Reading) -> bool:
    """Or starts long work, which is as unwelcome if it was not asked for."""
    tools = (TOOLS[tool_of(each.tool)] for each in reading.calls if each.tool not in DECLINING)
    return any(each.edits or each.name in _JOBS for each in tools)
