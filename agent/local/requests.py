"""A request carried out by the local model: one call at a time, each chosen from what the words and the scene allow."""

from collections.abc import Iterable, Sequence

from agent.local.answers import Request, request_of
from agent.local.clauses import Clauses
from agent.local.decoding import Reply
from agent.local.grammar import Choice, choices, ways_to_decline
from agent.local.model import LocalModel
from agent.local.prompt import CHAT, REFUSE
from agent.local.wording import Wording
from agent.verdict import UNCHANGED, PastTurn, Verdict, verdict_of_failure
from scenewright.core.errors import Ambiguous, Unavailable
from tools.catalog import TOOLS
from tools.run import Run

_MOST_CHARACTERS = 300
# A grammar gets a call out of the model however little it wanted to write one. These are the least probabilities that
# it must itself have given to an editing tool: at all, on a second try, and with an amount that nobody asked for.
_LEAST = 0.002
_LEAST_FOR_REPAIR = 0.02
_LEAST_FOR_GUESS = 0.08

_TRY = 'Try "put a mug on the table", "make the rug green" or "what is on the sofa?".'
_ELSEWHERE = "or choose a more capable model in the settings"
_FOREIGN = f"Languages other than English are beyond the local model. {UNCHANGED} Ask in English, {_ELSEWHERE}."
_TOO_LONG = f"So long a request is beyond the local model. {UNCHANGED} Ask for less at once, {_ELSEWHERE}."
_NO_REQUEST = f"That asks for no change, so none was made. {_TRY}"
_NO_WAY = f"The local model found no way to do that with its tools. {UNCHANGED} {_TRY}"


def carry_out(model: LocalModel, run: Run, text: str, history: Sequence[PastTurn]) -> Verdict:
    request = request_of(run.context, text, history)
    wording = Wording(request.text)
    if wording.is_foreign:
        return Verdict("refused", _FOREIGN)
    if len(request.text) > _MOST_CHARACTERS:
        return Verdict("refused", _TOO_LONG)
    model.wait(run.cancel, run.progress)
    return _Attempt(model, run, request, Clauses(wording, run.context.resolver)).verdict()


class _Attempt:
    def __init__(self, model: LocalModel, run: Run, request: Request, clauses: Clauses) -> None:
        self._model, self._run, self._request, self._clauses = model, run, request, clauses
        self._written = ""  # the calls that have worked, as the model wrote them
        self._edited = self._repaired = False

    def verdict(self) -> Verdict:
        answered = 0
        while True:
            offered = choices(self._clauses, answered)
            rest = self._clauses.passage(answered, len(self._clauses))
            may_end = bool(self._written) and not rest.needed
            text, reply = self._ask([*offered, *([""] if may_end else ways_to_decline(rest))])
            if text not in offered or not _is_meant(offered[text], reply, _LEAST):
                if may_end:
                    break
                is_remark = text == CHAT and reply.decisions and reply.probability(len(CHAT)) >= _LEAST_FOR_GUESS
                return Verdict("refused", _NO_REQUEST if is_remark else _NO_WAY)
            made = self._make(text, offered)
            if isinstance(made, Verdict):
                return made
            answered = made.clauses
        return Verdict("done", self._run.commit(self._request.text).summary)

    def _ask(self, texts: Iterable[str]) -> tuple[str, Reply]:
        self._run.progress("Asking the local model")
        lead = "\n" if self._written else ""
        request = " ".join(self._request.text.replace("<|", "< |").split())  # Its own markers would end the turn.
        reply = self._model.choose(request, self._written, (text and lead + text for text in texts), self._run.cancel)
        return reply.text.strip(), reply

    def _make(self, text: str, offered: dict[str, Choice]) -> Choice | Verdict:
        """Makes a call. The first to fail gets a second try, from the calls that are left."""
        choice = offered[text]
        step = self._run.call(choice.tool, self._request.clarified(choice.arguments))
        if step.ok:
            self._written = f"{self._written}\n{text}".strip()
            self._edited |= TOOLS[choice.tool].edits
            return choice
        failure = verdict_of_failure(step, self._run.error, self._edited)
        others = {each: other for each, other in offered.items() if each != text and _could_mend(other, choice)}
        if self._repaired or not others or isinstance(self._run.error, Ambiguous | Unavailable):
            return failure
        self._repaired = True
        text, reply = self._ask([*others, REFUSE])
        if text not in others or not _is_meant(others[text], reply, _LEAST_FOR_REPAIR):
            return failure
        second = self._make(text, others)
        return failure if isinstance(second, Verdict) and second.status != "question" else second


def _is_meant(choice: Choice, reply: Reply, least: float) -> bool:
    probability = reply.probability(reply.text.index("("))
    return not TOOLS[choice.tool].edits or probability >= (_LEAST_FOR_GUESS if choice.guessed else least)


def _could_mend(other: Choice, failed: Choice) -> bool:
    """It is about all the same words, so nothing stands in for what is missing, and does not do the opposite."""
    one, another = (each.arguments.get("factor", 1) - 1 for each in (other, failed))
    alike = TOOLS[other.tool].edits == TOOLS[failed.tool].edits and one * another >= 0
    return alike and other.present and other.words >= failed.words
