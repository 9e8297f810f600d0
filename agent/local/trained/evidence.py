"""What a request's own words say for and against the model's readings."""

from agent.local.clauses import Clauses
from agent.local.forces import is_ruled_out
from agent.local.grammar import Choice, choices, is_plain_call
from agent.local.things import Things
from agent.local.trained.agreement import backing, ids_of, means_the_same
from agent.local.trained.grammar import Grammar
from agent.local.trained.prompt import END
from agent.local.trained.search import Reading
from agent.local.trained.shorthand import Call, written
from agent.local.wording import Wording
from tools.run import Run

_BACKING = 20  # How much more a reading counts if the words spell out the same call.
_MANY = 5
_COSTLY = ("remove", "paint", "replace")  # What was there is gone.


class Evidence:
    def __init__(self, run: Run, wording: Wording) -> None:
        self._run, self._wording = run, wording
        self.whole = Clauses(wording, run.context).rest
        self._answered: frozenset[int] | None = frozenset()
        self._offered: list[Choice] | None = None

    def move_past(self, made: Choice | None) -> None:
        """After a call that the words did not spell out, there is no telling which of them are left."""
        self._answered = (self._answered or frozenset()) | made.passage.positions if made else None
        self._offered = None

    def ranked(self, readings: list[Reading]) -> list[tuple[float, Reading]]:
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
        """A lone call is not, if it leaves out another order, whose verb is unknown."""
        found = backing(reading.calls[0], self.spelt_out(), Things(self._run.context))
        is_alone = len(reading.lines) == 1
        return any(each.call.present and not (is_alone and self._leaves_an_order(each)) for each in found)

    def _leaves_an_order(self, made: Choice) -> bool:
        rest = Clauses(self._wording, self._run.context, made.passage.positions).rest
        return bool(rest.needed) and rest.opens_strangely and not rest.is_remark

    def only_plain_reading(self) -> Reading | None:
        """The call that all the words spell out, if there is just one and no word is unknown."""
        whole = [each for each in self.spelt_out() if is_plain_call(each) and each.passage.needed >= self.whole.needed]
        if len(whole) != 1 or self.whole.strange:
            return None
        line = written(Call(whole[0].tool, whole[0].call.arguments))
        return Reading([line], 0.0) if Grammar(line).allows(line + END) else None

    def is_risky(self, reading: Reading) -> bool:
        """It removes much, or the words ask a question, only remark, have an unknown verb or are beyond a robot."""
        targets = (each.arguments["target"] for each in reading.calls if each.tool == "remove")
        if sum(len(ids_of(each, Things(self._run.context))) for each in targets) >= _MANY:
            return True
        whole, wording = self.whole, self._wording
        if wording[0] in ("would", "will") and wording[1] in ("the", "a", "this", "that"):
            return True
        is_idle = whole.is_question or (whole.is_remark and not whole.is_complaint and "," not in wording.words)
        is_guess = whole.opens_strangely and reading.calls[0].tool in _COSTLY and "," not in wording.words
        is_contrary = is_idle or is_guess or (whole.doer and is_ruled_out(reading.calls[0].tool, whole))
        return bool(is_contrary) and not self._is_backed(reading)

    def has_rival(self, reading: Reading) -> bool:
        """Whether the words spell out some other call, which the model's next readings may agree with."""
        return any(each.cued and each.call.present for each in self.spelt_out()) and not self._is_backed(reading)

    def spelt_out(self) -> list[Choice]:
        """The calls that the rest of the request's words allow."""
        if self._offered is None:
            clauses = None if self._answered is None else Clauses(self._wording, self._run.context, self._answered)
            self._offered = list(choices(clauses).values()) if clauses else []
        return self._offered


def _implies(reading: Reading, other: Reading, things: Things) -> bool:
    pairs = zip(other.calls, reading.calls, strict=False)
    return len(reading.lines) == len(other.lines) and all(means_the_same(*pair, things) for pair in pairs)
