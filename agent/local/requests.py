"""A request carried out by the local model: one call at a time, each chosen from what the words and the scene allow."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from agent.local import refusals
from agent.local.answers import Request, request_of
from agent.local.clauses import Clauses
from agent.local.decoding import Reply
from agent.local.existing import calls_for
from agent.local.grammar import Choice, choices, is_plain_call
from agent.local.making import Maker
from agent.local.model import LocalModel
from agent.local.prompt import CHAT, REFUSE
from agent.local.things import words_of_labels
from agent.local.trained import adapter
from agent.local.trained.asking import chosen_reading
from agent.local.trained.attempt import Attempt
from agent.local.wording import Wording
from agent.verdict import PastTurn, Verdict
from tools.catalog import TOOLS
from tools.run import Run

_MOST_CHARACTERS = 300
# A grammar gets a call out of the model however little it wanted to write one. These are the least probabilities that
# it must itself have given to an editing tool: when all the words are known, when one speaks for that tool, when none
# does, and on a second try.
_LEAST_PLAIN, _LEAST_CUED, _LEAST_UNCUED, _LEAST_FOR_REPAIR = 0.00001, 0.002, 0.3, 0.02
# It also gets a refusal out of a model that wanted some call which was not allowed. Then it is asked for a call.
_LEAST_FOR_DECLINING, _LEAST_AGAINST_PLAIN = 0.02, 0.5


def carry_out(model: LocalModel, run: Run, text: str, history: Sequence[PastTurn]) -> Verdict:
    request = request_of(run.context, text, history)
    is_earlier = bool(request.meant) or request.text != text  # It completes or repeats what was said before.
    said_at = max((at for at, turn in enumerate(history) if is_earlier and turn.text == request.text), default=None)
    if reading := chosen_reading(request.text, before := history[:said_at]):
        request = replace(request, text=before[-1].text)
    if len(request.text) > _MOST_CHARACTERS:
        return Verdict("refused", refusals.TOO_LONG)
    wording = Wording(request.text, words_of_labels(run.context))
    if wording.is_foreign:
        return Verdict("refused", refusals.FOREIGN)
    if request.calls:
        failure = Maker(run).make(request.calls, Clauses(wording, run.context).rest)
        return failure.verdict if failure else Verdict("done", run.commit(request.text).summary)
    model.wait(run.cancel, run.progress)
    if model.model == adapter.NAME:
        attempt = Attempt(run, request, wording)
        return attempt.carry_out(reading) if reading else attempt.verdict(model, history)
    return _Attempt(model, run, request, wording).verdict()


class _Attempt:
    def __init__(self, model: LocalModel, run: Run, request: Request, wording: Wording) -> None:
        self._model, self._run, self._request, self._wording = model, run, request, wording
        self._written = ""  # the calls that have worked, as the model wrote them
        self._maker, self._repaired = Maker(run), False

    def verdict(self) -> Verdict:
        answered: frozenset[int] = frozenset()
        while True:
            clauses = Clauses(self._wording, self._run.context, answered)
            offered, rest = choices(clauses), clauses.rest
            if not any(each.adjustment for each in offered.values()) and (reason := refusals.beyond(rest)):
                return Verdict("refused", reason)
            may_end = bool(self._written) and not rest.needed and not any(map(is_plain_call, offered.values()))
            text = self._chosen(offered, may_end) if offered or not self._written else ""
            if text not in offered:
                if may_end:
                    return Verdict("done", self._run.commit(self._request.text).summary)
                return Verdict("refused", refusals.NO_REQUEST if text == CHAT else refusals.no_way(rest))
            made = self._make(text, offered)
            if isinstance(made, Verdict):
                return made
            answered |= made.passage.positions

    def _chosen(self, offered: dict[str, Choice], may_end: bool) -> str:
        """A call that the model means, or CHAT if it is sure of that, or else no text."""
        is_plain = any(map(is_plain_call, offered.values()))
        may_refuse = not is_plain or any(each.adjustment for each in offered.values())
        text, reply = self._ask([*offered, *([""] if may_end else [CHAT, REFUSE] if may_refuse else [CHAT])])
        if text and text not in offered:
            if reply.probability(len(reply.text)) >= (_LEAST_AGAINST_PLAIN if is_plain else _LEAST_FOR_DECLINING):
                return text
            if spoken := [
                each
                for each, choice in offered.items()
                if choice.adjustment or (choice.cued and not choice.passage.opens_strangely)
            ]:
                text, reply = self._ask(spoken)
        return text if text in offered and self._is_meant(offered[text], reply) else ""

    def _ask(self, texts: Iterable[str]) -> tuple[str, Reply]:
        self._run.progress("Asking the local model")
        lead = "\n" if self._written else ""
        request = " ".join(self._request.text.replace("<|", "< |").split())  # Its own markers would end the turn.
        reply = self._model.choose(request, self._written, (text and lead + text for text in texts), self._run.cancel)
        return reply.text.strip(), reply

    def _is_meant(self, choice: Choice, reply: Reply, least: float = 0.0) -> bool:
        # Before a later call's name comes the choice to go on at all, which the words that are left have settled.
        probability = reply.probability(reply.text.index("("), after=int(bool(self._written)))
        own = _LEAST_PLAIN if is_plain_call(choice) else _LEAST_CUED if choice.cued else _LEAST_UNCUED
        return not TOOLS[choice.tool].edits or probability >= max(least, own)

    def _make(self, text: str, offered: dict[str, Choice]) -> Choice | Verdict:
        """Makes a call. The first to fail gets a second try, from the calls that are left."""
        choice = offered[text]
        if not (failure := self._maker.make(calls_for(choice, self._request), choice.passage)):
            self._written = f"{self._written}\n{text}".strip()
            return choice
        others = {each: other for each, other in offered.items() if each != text and _could_mend(other, choice)}
        if self._repaired or not others or failure.is_final or refusals.lacks_asset(failure.step):
            return failure.verdict
        self._repaired = True
        text, reply = self._ask([*others, REFUSE])
        if text not in others or not self._is_meant(others[text], reply, _LEAST_FOR_REPAIR):
            return failure.verdict
        second = self._make(text, others)
        return failure.verdict if isinstance(second, Verdict) and second.status != "question" else second


def _could_mend(other: Choice, failed: Choice) -> bool:
    """It is about all the same words, so nothing stands in for what is missing, and does not do the opposite."""
    one, another = (each.call.arguments.get("factor", 1) - 1 for each in (other, failed))
    alike = other.tool == failed.tool or {other.tool, failed.tool} in (
        {"align", "move"},
        {"paint", "light"},
        {"distribute", "move"},
    )
    return alike and one * another >= 0 and other.call.present and other.call.words >= failed.call.words
