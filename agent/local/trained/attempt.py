"""A request carried out by the trained model: its likeliest reading if it is sure, and else a question."""

import itertools
import re
from collections.abc import Iterator, Sequence

from agent.local import lexicon, refusals
from agent.local.answers import Request
from agent.local.clauses import Clauses
from agent.local.existing import calls_for
from agent.local.forces import is_ruled_out
from agent.local.grammar import Choice, choices, is_plain_call
from agent.local.model import LocalModel
from agent.local.things import Things
from agent.local.trained.agreement import backing, ids_of, means_the_same
from agent.local.trained.grounding import grounded, placed
from agent.local.trained.reader import readings_of
from agent.local.trained.search import Reading
from agent.local.trained.shorthand import CHAT, DECLINING, UNCLEAR, Call, tool_of, written
from agent.local.wording import Wording
from agent.verdict import UNCHANGED, PastTurn, Verdict
from scenewright.core.errors import Ambiguous, Conflict, NeedsConsent, NotFound, Unavailable
from scenewright.scene.references.qualifiers import ORDINALS
from tools.catalog import TOOLS
from tools.run import Run

# How far a reading must be believed: to be offered, to be acted on, and for no other to be sought.
_WORTH_OFFERING, _SURE, _CERTAIN = 0.03, 0.5, 0.95
_BACKING = 20  # How much more it counts if the request's own words spell out the same call.
_MOST_OFFERED = 3
_AT_A_LOSS = 0.3  # if its readings have less probability than this between them
_MANY = 5
_JOBS = ("make_dataset", "train")
_THEN = ", then "
_AROUND_A_NUMBER = lexicon.POLITE | lexicon.words("the one number option i mean meant do that yes yeah yep sure")


def chosen_reading(text: str, history: Sequence[PastTurn]) -> Reading | None:
    """The one that `text` picks, if the model has just asked which of its readings is meant."""
    offered, said = history[-1].readings if history else (), re.findall(r"\w+", text.casefold())
    numbers = [ORDINALS.get(word, int(word) - 1 if re.fullmatch(r"\d", word) else -1) for word in said]
    telling = [number for word, number in zip(said, numbers, strict=True) if word not in _AROUND_A_NUMBER - {"first"}]
    if not telling and ((len(offered) == 1 and {"yes", "yeah", "yep", "sure", "ok"} & set(said)) or said == ["one"]):
        telling = [0]
    return (
        Reading(offered[telling[0]].split(_THEN), 1.0) if len(telling) == 1 and 0 <= telling[0] < len(offered) else None
    )


class Attempt:
    def __init__(self, run: Run, request: Request, wording: Wording) -> None:
        self._run, self._request, self._wording = run, request, wording
        self._answered: frozenset[int] | None = frozenset()  # None once a call was made that the words do not spell out
        self._offered: list[Choice] | None = None
        self._edited = False
        self._whole = Clauses(wording, run.context).rest

    def verdict(self, model: LocalModel, history: Sequence[PastTurn]) -> Verdict:
        self._run.progress("Asking the local model")
        found = readings_of(model, self._run, self._request.text, self._wording, history)
        ranked: list[tuple[float, Reading]] = []
        for reading in itertools.islice(found, _MOST_OFFERED):
            ranked = self._ranked([*(each for _, each in ranked), reading])
            if ranked[0][0] >= _CERTAIN or (ranked[0][0] >= _SURE and not self._has_rival(ranked[0][1])):
                break
        belief, best = ranked[0] if ranked else (0.0, Reading([UNCLEAR], 0.0))
        # Unless the words back it, a `call_api` cannot be made.
        held = sum(each.probability for _, each in ranked if each.calls[0].tool != "call_api")
        if belief < _SURE and held < _AT_A_LOSS and (plain := self._only_plain_reading()):
            belief, best = _SURE, plain
        if not _edits(best):
            return self.carry_out(best) if belief >= _WORTH_OFFERING else self._declined(UNCLEAR)
        if best.calls[0].tool not in ("call_api", "compose") and (reason := refusals.beyond(self._whole)):
            return Verdict("refused", reason)
        if belief >= (_CERTAIN if self._is_risky(best) else _SURE):
            return self.carry_out(best)
        offered = [each for belief, each in ranked if belief >= _WORTH_OFFERING and each.calls[0].tool not in DECLINING]
        if not offered:
            return self._declined(UNCLEAR)
        texts = [_THEN.join(each.lines) for each in offered]
        listing = "".join(f"\n{number}. {text}" for number, text in enumerate(texts, 1))
        question = f"The local model is not sure what you mean. {UNCHANGED} Answer with a number, or in other words."
        return Verdict("question", question + listing, readings=texts)

    def carry_out(self, reading: Reading) -> Verdict:
        for call in reading.calls:
            if call.tool in (*DECLINING, "see"):
                return self._declined(call.tool)
            if failure := self._make(call):
                return failure
        return Verdict("done", self._run.commit(self._request.text).summary)

    def _ranked(self, readings: list[Reading]) -> list[tuple[float, Reading]]:
        """With how far each is believed. Those that mean the same count together."""
        things = Things(self._run.context)
        weights = [each.probability * (_BACKING if self._is_backed(each) else 1) for each in readings]
        whole = sum(weights) + max(1 - sum(each.probability for each in readings), 0)
        beliefs = [
            sum(weight for weight, other in zip(weights, readings, strict=True) if _implies(each, other, things))
            / whole
            for each in readings
        ]
        return sorted(zip(beliefs, readings, strict=True), key=lambda pair: -pair[0])

    def _is_backed(self, reading: Reading) -> bool:
        return any(
            each.call.present for each in backing(reading.calls[0], self._spelt_out(), Things(self._run.context))
        )

    def _only_plain_reading(self) -> Reading | None:
        """The call that all the words spell out, if there is just one and no word is unknown."""
        whole = [
            each for each in self._spelt_out() if is_plain_call(each) and each.passage.needed >= self._whole.needed
        ]
        if len(whole) != 1 or self._whole.strange:
            return None
        return Reading([written(Call(whole[0].tool, whole[0].call.arguments))], 0.0)

    def _is_risky(self, reading: Reading) -> bool:
        """It removes much, or goes against the words: they ask a question, or for more than a robot can do."""
        targets = (each.arguments["target"] for each in reading.calls if each.tool == "remove")
        if sum(len(ids_of(each, Things(self._run.context))) for each in targets) >= _MANY:
            return True
        whole, wording = self._whole, self._wording
        if wording[0] in ("would", "will") and wording[1] in ("the", "a", "this", "that"):
            return True
        is_contrary = whole.is_question or (whole.doer and is_ruled_out(reading.calls[0].tool, whole))
        return bool(is_contrary) and not self._is_backed(reading)

    def _has_rival(self, reading: Reading) -> bool:
        """Whether the words spell out some other call, which the model's next readings may agree with."""
        return any(each.cued and each.call.present for each in self._spelt_out()) and not self._is_backed(reading)

    def _spelt_out(self) -> list[Choice]:
        """The calls that the rest of the request's words allow."""
        if self._offered is None:
            clauses = None if self._answered is None else Clauses(self._wording, self._run.context, self._answered)
            self._offered = list(choices(clauses).values()) if clauses else []
        return self._offered

    def _ways(self, call: Call) -> Iterator[tuple[list[Call], Choice | None]]:
        things = Things(self._run.context)
        for choice in (exact := backing(call, self._spelt_out(), things))[:2]:
            if choice.call.present == exact[0].call.present:
                yield [placed(each, things) for each in calls_for(choice, self._request)], choice
        if not exact and call.tool != "call_api":
            own = Call(call.tool, self._request.clarified(call.tool, call.arguments))
            yield [grounded(own, things, self._request.text)], None

    def _make(self, call: Call) -> Verdict | None:
        """Nothing if it worked. Otherwise the first failure, which is the one about what was most likely meant."""
        failure = None
        for calls, choice in self._ways(call):
            for index, (tool, arguments) in enumerate(calls):
                if not (step := self._run.call(tool, arguments)).ok:
                    error = self._run.error
                    if isinstance(error, NotFound) and tool == "describe" and self._asks_whether():
                        return Verdict("done", f"There is none. {step.summary}")
                    failure = failure or refusals.of_failure(step, error, self._edited)
                    if index or isinstance(error, Ambiguous | Conflict | NeedsConsent | Unavailable):
                        return failure
                    break
                self._edited |= TOOLS[tool].edits
            else:
                self._answered = (self._answered or frozenset()) | choice.passage.positions if choice else None
                self._offered = None
                return None
        return failure or Verdict("refused", refusals.REFLECTING)

    def _asks_whether(self) -> bool:
        """As "is there a piano?" and "how many pianos are there?" do."""
        return not self._edited and bool(self._wording.find({"there", "how many", "any", "have a", "have an", "count"}))

    def _declined(self, answer: str) -> Verdict:
        known = {CHAT: refusals.NO_REQUEST, UNCLEAR: refusals.UNCLEAR, "see": refusals.SEEING}.get(answer)
        return Verdict("refused", known or refusals.beyond(self._whole) or refusals.no_way(self._whole))


def _implies(reading: Reading, other: Reading, things: Things) -> bool:
    pairs = zip(other.calls, reading.calls, strict=False)
    return len(reading.lines) == len(other.lines) and all(means_the_same(*pair, things) for pair in pairs)


def _edits(reading: Reading) -> bool:
    """Or starts long work, which is as unwelcome if it was not asked for."""
    tools = (TOOLS[tool_of(each.tool)] for each in reading.calls if each.tool not in DECLINING)
    return any(each.edits or each.name in _JOBS for each in tools)
