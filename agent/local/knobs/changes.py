"""How a passage wants some value changed, before it is known which value."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from agent.local import lexicon
from agent.local.lexicon import words
from agent.local.passage import Passage
from agent.local.quantities import Quantity
from scenewright.core.units import CENTIMETRES_PER_UNIT
from scenewright.reflection.types import Boolean, Number

_OFF = words("off disable deactivate false stop")
_ON = words("enable activate true")
_TAKING, _GIVING = words("remove hide lose rid get_rid no"), words("add give show let make")
# These say which way, and nothing of what.
_MORE = words("more up increase raise boost higher high greater big bigger large larger strong stronger extend")
_LESS = words("less down decrease reduce lower low small smaller weak weaker cut shrink")
_SOFTER, _SHARPER = (
    words("soft softer soften blurry blurrier"),
    words("sharp sharper sharpen hard harder crisp crisper"),
)
_RISING = (
    _MORE | _SOFTER | lexicon.GROWING | words("thicken dense denser heavy heavier further farther bright brighter")
)
_FALLING = _LESS | _SHARPER | lexicon.SHRINKING | words("closer nearer dim dimmer dark darker faint fainter lighter")

_EXTENTS = words("radius width height length")
# The last words of the names that a number with such a unit may be given to.
_MEASURED = {
    "length": _EXTENTS | {"distance", "offset"},
    "degrees": words("angle view fov"),
    "kelvin": words("temperature"),
    "seconds": words("time duration delay interval"),
}
_SHARES = words("opacity alpha amount")
# No factor changes a value that is zero, so it rises to these.
_FIRST_STEPS = {"distance": 500.0, "angle": 5.0} | dict.fromkeys(_EXTENTS, 10.0)
# For "a bit", for no such word, and for "much". A wide angle has no room to double.
_FACTORS, _FACTORS_OF_WIDE_ANGLES, _WIDE = (1.4, 2.0, 3.0), (1.15, 1.3, 1.6), 10


@dataclass(frozen=True)
class Change:
    how: Literal["switch", "to", "add", "scale", "step"]
    amount: float  # of a step: 1, 2 or 3, and negative for less
    words: frozenset[int]  # those that say nothing of which value
    measure: str | None = None
    is_softening: bool = False  # Softer is more of a size, and less of anything else.
    is_literal: bool = False  # "Remove the lamp shade" must not be read as its shadow.

    def suits(self, kind: Boolean | Number, noun: str) -> bool:
        """`noun` is the last word of the value's name."""
        is_measured = self.measure not in _MEASURED or noun in _MEASURED[self.measure]
        return is_measured and isinstance(kind, Boolean) == (self.how == "switch")

    def applied(self, now: float, kind: Boolean | Number, noun: str) -> float:
        """A stated number is left for the engine to judge. One of our own is kept within the value's range."""
        if isinstance(kind, Boolean):
            return bool(self.amount)
        if self.how == "step":
            value = min(max(self._stepped(now, noun), kind.minimum), kind.maximum)
        elif self.how == "to":
            value = self.amount * (now if self.measure == "percent" and noun not in _SHARES else 1)
        else:
            value = now + self.amount if self.how == "add" else now * self.amount
        if self.how in ("step", "scale"):
            value = float(f"{value:.4g}") if kind.name == "float" else round(value)
        return int(value) if value == int(value) else round(value, 9)

    def _stepped(self, now: float, noun: str) -> float:
        is_angle = noun in _MEASURED["degrees"]
        rises = (self.amount > 0) != (self.is_softening and not (is_angle or noun in _EXTENTS))
        factor = (_FACTORS_OF_WIDE_ANGLES if is_angle and now > _WIDE else _FACTORS)[int(abs(self.amount)) - 1]
        return (now * factor or _FIRST_STEPS.get(noun, 0.5)) if rises else now / factor


def change_in(passage: Passage, named: Collection[int]) -> Change | None:
    """From the words other than those that have `named` the thing."""
    wording, among = passage.wording, passage.positions.difference(named)
    ways = wording.find(_RISING | _FALLING, among - wording.idioms)
    telling = ways - wording.find({"more", "less", "up", "down"}) or ways
    at = max(telling, key=lambda at: (wording[at].endswith("er"), -at), default=-1)
    is_reversed = wording[at - 1] in ("too", "less")
    sign = -1 if bool(wording.find(_FALLING, [at])) != is_reversed else 1
    plain = wording.find(_MORE | _LESS, ways)
    if quantities := [each for each in wording.quantities if each.span.start in among]:
        return _stated(passage, quantities[0], sign if ways else 0, plain) if len(quantities) == 1 else None
    if ways:
        slightly, greatly = (wording.find(each, among) for each in (lexicon.SLIGHTLY, lexicon.GREATLY))
        is_softening = bool(wording.find(_SOFTER | _SHARPER, [at]))
        degree = 1 if slightly else 3 if greatly else 2
        return Change("step", sign * degree, plain | slightly | greatly, is_softening=is_softening)
    is_switched = wording.find({"turn", "switch"}, among) or wording[max(passage.positions)] == "on"
    for cues, value in (
        (_OFF, False),
        (_ON | ({"on"} if is_switched else set()), True),
        (_TAKING, False),
        (_GIVING, True),
    ):
        if found := wording.find(cues, among):
            return Change("switch", value, found, is_literal=cues in (_TAKING, _GIVING))
    return None


def _stated(passage: Passage, quantity: Quantity, sign: int, plain: frozenset[int]) -> Change | None:
    """`sign` is 0 where no word says which way."""
    wording, value, measure = passage.wording, quantity.value, quantity.measure
    before, used = wording[quantity.span.start - 1], plain | frozenset(quantity.span)
    is_relative = before == "by" or (bool(sign) and before not in ("to", "at"))
    if measure == "times":
        return Change("scale", 1 / value if sign < 0 and value > 1 else value, used)
    if measure not in (None, "percent", *_MEASURED) or (is_relative and not sign):
        return None
    if wording[quantity.span.start] in ("half", "quarter") and not measure:
        measure, value = "percent", value * 100
        is_relative &= before == "by"
    if measure == "percent":
        share = value / 100
        return Change("scale", 1 + sign * share, used) if is_relative else Change("to", share, used, measure)
    if measure == "length":
        value *= CENTIMETRES_PER_UNIT[quantity.text.rpartition(" ")[2]]
    return Change("add", sign * value, used, measure) if is_relative else Change("to", value, used, measure)
