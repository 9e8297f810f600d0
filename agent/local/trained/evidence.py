"""What a request's own words say for and against the model's readings."""

from typing import Any

from agent.local import lexicon
from agent.local.clauses import Clauses
from agent.local.errands.errand import Said
from agent.local.errands.sending import is_on_foot
from agent.local.existing import PLACING
from agent.local.forces import is_ruled_out
from agent.local.grammar import Choice, choices, is_plain_call
from agent.local.phrases import Phrase
from agent.local.things import Things
from agent.local.trained.agreement import backing, ids_of, means_the_same
from agent.local.trained.grammar import Grammar
from agent.local.trained.prompt import END
from agent.local.trained.search import Reading
from agent.local.trained.shorthand import Call, tool_of, written
from agent.local.wording import Wording
from scenewright.core.words import stems
from tools.catalog import TOOLS
from tools.run import Run

_BACKING = 20  # How much more a reading counts if the words spell out the same call.
_MANY = 5
_SUBJECTS = ("target", "asset", "generator")  # which may well be left unsaid a second time
_LIKEWISE = lexicon.words("too also same again likewise well another next")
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

    def mended(self, reading: Reading, latest: Call | None = None) -> Reading:
        """With its first call as the words have it, where they rule out the model's."""
        first, *later = reading.calls
        if first.tool == "move":
            own = self._walk_for(first)
        elif first.tool == "resize" and not later and [each.tool for each in self._plain()] == ["correct_asset"]:
            own = Call("correct_asset", self._plain()[0].call.arguments)  # The model cannot see that it was imported.
        else:
            own = self._without_borrowed_place(first, later[0]) if later else self._without_echoes(first, latest)
        return reading._replace(lines=[written(own), *reading.lines[1:]]) if own else reading

    def _walk_for(self, move: Call) -> Call | None:
        """What is to go on its own legs is not set down there."""
        things = Things(self._run.context)
        for each in self.spelt_out():
            span = range(min(each.passage.positions), max(each.passage.positions) + 1)
            if each.tool == "go" and is_on_foot(Said(self._wording, things), span):
                moved = ids_of(move.arguments["target"], things)
                if moved & ids_of(each.call.arguments["target"], things) & {actor.id for actor in things.characters}:
                    return Call("go", each.call.arguments)
        return None

    def _without_borrowed_place(self, first: Call, second: Call) -> Call | None:
        """In "a cube and a ball next to it" the cube is "it", and is next to nothing."""
        own = first.arguments
        if {tool_of(first.tool), tool_of(second.tool)} != {"add"} or not isinstance(own.get("anchor"), str):
            return None
        is_itself = own["anchor"] in lexicon.PRONOUNS or set(stems(own["anchor"])) <= set(stems(own["asset"]))
        if not is_itself or own.get("relation") != second.arguments.get("relation"):
            return None
        spelt = [each.call.arguments for each in self.spelt_out() if each.tool == "add" and is_plain_call(each)]
        if not spelt or any("anchor" in each for each in spelt):
            return None
        return Call(first.tool, {name: value for name, value in own.items() if name not in PLACING})

    def _without_echoes(self, call: Call, latest: Call | None) -> Call | None:
        """A small model copies from the call before. What no word of this request accounts for was not asked for."""
        spelt = [each.call.arguments for each in self._plain() if each.tool == call.tool]
        if not (latest and latest.tool == call.tool and spelt) or self._wording.find(_LIKEWISE):
            return None
        kept = _unechoed(call.arguments, latest.arguments, spelt)
        return Call(call.tool, kept) if kept != call.arguments else None

    def adding(self, thing: Phrase) -> Choice | None:
        """The call that adds it, if that is what the next words plainly ask for."""
        plain = (each for each in self.spelt_out() if each.tool == "add" and is_plain_call(each))
        return next((each for each in plain if each.call.phrases["asset"].words == thing.words), None)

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

    def _plain(self) -> list[Choice]:
        """The calls that all the words spell out, if no word is unknown."""
        whole = (each for each in self.spelt_out() if is_plain_call(each) and each.passage.needed >= self.whole.needed)
        return [] if self.whole.strange else list(whole)

    def only_asks(self, reading: Reading) -> bool:
        """Whether the words are a plain question about the scene, which this edit does not answer."""
        plain = self._plain() if self.whole.is_question and self._wording[0] in ("what", "which") else []
        return bool(plain) and not any(TOOLS[each.tool].edits for each in plain) and not self._is_backed(reading)

    def only_plain_reading(self) -> Reading | None:
        """The call that all the words spell out, if there is just one."""
        if len(whole := self._plain()) != 1:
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


def _unechoed(own: dict[str, Any], earlier: dict[str, Any], spelt: list[dict[str, Any]]) -> dict[str, Any]:
    kept = {}
    for name, value in own.items():
        said = [each[name] for each in spelt if name in each]
        if said and all(isinstance(each, dict) for each in (value, earlier.get(name), *said)):
            kept[name] = _unechoed(value, earlier[name], said) or value
        elif said or name in _SUBJECTS or value != earlier.get(name):
            kept[name] = value
    return kept


def _implies(reading: Reading, other: Reading, things: Things) -> bool:
    pairs = zip(other.calls, reading.calls, strict=False)
    return len(reading.lines) == len(other.lines) and all(means_the_same(*pair, things) for pair in pairs)
