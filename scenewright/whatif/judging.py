"""Whether a world succeeded, and how it ended, from the same geometry that `describe` reads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from scenewright.core.rotations import rotator_to_matrix
from scenewright.core.words import listed, singular, tokens
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import gap_between, holder_of, is_inside, whereabouts

Success = Literal["survives", "stays_put", "upright", "topples", "falls", "in", "on", "near"]
PLACES = ("in", "on", "near")
_TILT, _DROP, _SHIFT, _NEAR = 40.0, 2.0, 1.0, 30.0  # degrees, and centimetres
_MOST_NAMED = 2


class Verdict(NamedTuple):
    success: bool
    caption: str


class _Fate(NamedTuple):
    moved: bool
    toppled: bool
    fell: bool


def rolls(geometry: Geometry, actor: Actor) -> bool:
    """Whether it is round enough to have no way up."""
    box = geometry.box(actor)
    size, reach = np.ptp(box, axis=0), np.linalg.norm(geometry.vertices(actor) - box.mean(0), axis=1).max()
    return bool(size.min() > 0.8 * size.max() and reach < 0.6 * size.max())


@dataclass(frozen=True)
class Criterion:
    success: Success
    start: Geometry
    watched: tuple[Actor, ...]  # as they start; only the first, if it is to reach the anchor
    anchor: Actor | None = None

    @property
    def words(self) -> str:
        watched, count = self.watched, len(self.watched)
        if self.anchor and self.success in PLACES:
            where = f"within {_NEAR:g} cm of" if self.success == "near" else self.success
            return f"{_named(watched)} should end {where} the {self.anchor.label}"
        if self.success == "upright":
            return f"{_named(watched)} should end within {_TILT:g}° of upright"
        some = f"any of the {count} things" if count > _MOST_NAMED else _named(watched, "or")
        tips, drops = f"tip by more than {_TILT:g}°", f"drop by more than {_DROP:g} cm"
        if self.success in ("topples", "falls"):
            return f"{some} should {tips if self.success == 'topples' else drops}"
        none = f"none of the {count} things" if count > _MOST_NAMED else f"neither {_named(watched, 'nor')}"
        other = drops if self.success == "survives" else f"move by more than {_SHIFT:g} cm"
        return f"{f'{some} should not' if count == 1 else f'{none} should'} {tips} or {other}"

    @property
    def sides(self) -> tuple[str, str]:
        """What happens in a world that succeeds and, where that adds anything, in one that does not."""
        watched, count = self.watched, len(self.watched)
        if self.anchor and self.success in PLACES:
            return _clause(watched, "end", f"{self.success} the {self.anchor.label}"), ""
        ending = "s" * (count > 1 or _is_one(watched))
        if self.success in ("topples", "falls"):
            some = f"at least one of the {count} things" if count > _MOST_NAMED else _named(watched, "or")
            return f"{some} {self.success.removesuffix('s')}{ending}", ""
        some = _named(watched) if count == 1 else "at least one of them"
        verb, rest, otherwise = {
            "survives": ("stay", "up", f"topple{ending} or fall{ending}"),
            "stays_put": ("stay", "put", f"move{ending}"),
            "upright": ("end", "upright", f"end{ending} tipped over"),
        }[self.success]
        return _clause(watched, verb, rest), f"{some} {otherwise}"

    def judge(self, end: Geometry) -> Verdict:
        first = end.snapshot[self.watched[0].id]
        if self.anchor and self.success in PLACES:
            return self._reached(end, first, end.snapshot[self.anchor.id])
        if self.success == "upright":
            lying = [each for each in self.watched if _tilt(end.snapshot[each.id]) > _TILT]
            return Verdict(
                not lying, _does(lying, "end", "tipped over") if lying else _does(self.watched, "end", "upright")
            )
        fates = [self._fate(end, each) for each in self.watched]
        moved, toppled, fell = (any(column) for column in zip(*fates, strict=True))
        outcomes = {"survives": not (toppled or fell), "stays_put": not (moved or toppled)}
        return Verdict((outcomes | {"topples": toppled, "falls": fell})[self.success], self._caption(end, fates))

    def _reached(self, end: Geometry, thing: Actor, anchor: Actor) -> Verdict:
        place, is_near = whereabouts(end, thing), gap_between(end, thing, anchor) <= _NEAR
        is_there = is_near and place.endswith(f" the {anchor.label}") and place.startswith(self.success)
        success = is_near if self.success == "near" else is_there and _holds(end, anchor, thing)
        if self.success == "on" and end.is_foreign(anchor) and end.role(anchor) in ("floor", "ground"):
            success = place == f"on the {end.role(anchor)}"  # Any of its tiles will do.
        if self.success == "near" and is_near and not place.endswith(anchor.label):
            place += f", near the {anchor.label}"
        knocked = self.anchor and _tilt(anchor, self.anchor) > _TILT and not rolls(self.start, self.anchor)
        return Verdict(success, _does([thing], "end", place) + f", and the {anchor.label} topples" * bool(knocked))

    def _fate(self, end: Geometry, was: Actor) -> _Fate:
        if (now := end.snapshot[was.id]) is was:
            return _Fate(False, False, False)
        before, after = self.start.box(was), end.box(now)
        shift = after.mean(0) - before.mean(0)
        # What lay on its side and has only rolled on has not toppled.
        could_topple = _tilt(was) < _TILT or shift[2] < -_DROP
        toppled = _tilt(now, was) > _TILT and could_topple and not rolls(self.start, was)
        return _Fate(bool(np.linalg.norm(shift) > _SHIFT), bool(toppled), bool(before[0, 2] - after[0, 2] > _DROP))

    def _caption(self, end: Geometry, fates: list[_Fate]) -> str:
        pairs = list(zip(self.watched, fates, strict=True))
        fallen = [each for each, fate in pairs if fate.fell]
        if len(fallen) == 1:
            return _does(fallen, "fall and end", whereabouts(end, end.snapshot[fallen[0].id]))
        if fallen:
            return _does(fallen, "fall")
        if toppled := [each for each, fate in pairs if fate.toppled]:
            return _does(toppled, "topple")
        if not any(fate.moved for fate in fates):
            return _does(self.watched, "stay", "put") if len(fates) == 1 else "Everything stays put"
        return _does(self.watched, "shift") if len(fates) == 1 else "Things shift, and nothing topples or falls"


def _named(actors: Sequence[Actor], conjunction: str = "and") -> str:
    if len(actors) > _MOST_NAMED:
        return f"all {len(actors)} things"
    return listed((f"the {each.label}" for each in actors), conjunction)


def _is_one(actors: Sequence[Actor]) -> bool:
    return len(actors) == 1 and all(singular(word) == word for word in tokens(actors[0].label)[-1:])


def _clause(actors: Sequence[Actor], verb: str, rest: str) -> str:
    return f"{_named(actors)} {verb}{'s' * _is_one(actors)} {rest}"


def _does(actors: Sequence[Actor], verbs: str, rest: str = "") -> str:
    """`verbs` is such as "fall" or "fall and end"."""
    who = f"{len(actors)} things" if len(actors) > _MOST_NAMED else f"T{_named(actors)[1:]}"
    return f"{who} {' and '.join(verb + 's' * _is_one(actors) for verb in verbs.split(' and '))} {rest}".strip()


def _holds(geometry: Geometry, anchor: Actor, thing: Actor) -> bool:
    """Two things may share a label."""
    near = geometry.meshes_near(geometry.box(thing))
    if sum(each.label == anchor.label for each in near) == 1 and anchor in near:
        return True
    return is_inside(geometry, thing, anchor) or holder_of(geometry, thing) is anchor


def _tilt(actor: Actor, since: Actor | None = None) -> float:
    """Degrees between its own up and the world's, or its own as it was."""
    up = rotator_to_matrix(actor.transform.rotation)[:, 2]
    cosine = up @ rotator_to_matrix(since.transform.rotation)[:, 2] if since else up[2]
    return math.degrees(math.acos(np.clip(cosine, -1, 1)))
