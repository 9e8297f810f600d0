"""Whether things are as a case's `expect` says."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from evaluation.cases import Amount, Checks, Point, Subject
from evaluation.checker import looks, relations
from evaluation.checker.relations import RELATIONS, degrees_between, level
from evaluation.checker.things import UP, Scene, Thing


@dataclass
class Trial:
    """A scene as it first was, as the request found it, and as the request left it."""

    first: Scene
    before: Scene
    after: Scene
    click: Point | None = None
    claimed: dict[str, list[Thing]] = field(default_factory=dict)  # by the keys of `expect`

    def anchors(self, name: str) -> Iterator[list[Thing]]:
        """Each set of things that a name may mean, as they now are."""
        if name in self.claimed:
            yield self.claimed[name]
        elif name == "a wall":
            yield from ([thing] for thing in self.after if thing.role == "wall")
        else:
            for option in name.split("|"):
                found = [self.after.same(self.before.labelled(label)) for label in Subject.of(option).names]
                if all(found):
                    yield [each for each in found if each]

    def single(self, name: str) -> Iterator[Thing]:
        return (things[0] for things in self.anchors(name) if len(things) == 1)


def is_about(value: float, wanted: Amount, slack: float) -> bool:
    if isinstance(wanted, tuple):
        return wanted[0] <= value <= wanted[1]
    return abs(value - wanted) <= max(slack, 0.02 * abs(wanted))


def unmet(trial: Trial, things: list[Thing], checks: Checks) -> Iterator[str]:
    for name, wanted in checks.given().items():
        met = _together(trial, things, name, wanted)
        if not (all(_alone(trial, each, checks, name, wanted) for each in things) if met is None else met):
            poses = "; ".join(f"{each.label} at {each.location.round().astype(int).tolist()}" for each in things[:4])
            yield f"not {name}: {wanted} ({poses})"


def _together(trial: Trial, things: list[Thing], name: str, wanted: Any) -> bool | None:
    """None for a check that is about each thing alone."""
    scene = trial.after
    if name == "facing" and wanted == "viewer":
        return all(relations.points_at(thing, scene.eye) for thing in things)
    if name in RELATIONS:
        return any(_related(scene, things, name, anchors) for anchors in trial.anchors(wanted))
    match name:
        case "around":
            return any(relations.surround(scene, things, anchor) for anchor in trial.single(wanted))
        case "arranged":
            return relations.are_arranged(scene, things, wanted)
        case "aligned":
            return relations.are_aligned(scene, things, wanted)
        case "spacing":
            return all(is_about(a.plan_gap(b), wanted, 1.5) for a, b in pairwise(relations.in_order(things)))
        case "group":  # "*" is any one name.
            folders = {thing.actor.folder.casefold() for thing in things}
            return len(folders) == 1 and "" not in folders if wanted == "*" else folders == {wanted.casefold()}
        case "time":
            return bool(looks.time_of_day(scene) == wanted)
    return None


def _related(scene: Scene, things: list[Thing], name: str, anchors: list[Thing]) -> bool:
    """All to one anchor, or one to each of several."""
    fits = np.array([[RELATIONS[name](scene, thing, anchor) for anchor in anchors] for thing in things])
    if len(anchors) == 1:
        return bool(fits.all())
    return len(anchors) == len(things) and bool(fits[linear_sum_assignment(fits, maximize=True)].all())


def _alone(trial: Trial, now: Thing, checks: Checks, name: str, wanted: Any) -> bool:
    before, after = trial.before, trial.after
    was = before.same(now) or now
    shift = now.location - was.location
    match name:
        case "between":
            pairs = ((first, second) for first in trial.single(wanted[0]) for second in trial.single(wanted[1]))
            return any(relations.is_between(after, now, *pair) for pair in pairs)
        case "surface":
            places = ((each, place) for each in after.supports(now) if each.asset for place in each.asset.surfaces)
            levels = (each.in_world(np.array(at.center))[2] for each, at in places if at.name in wanted.split("|"))
            return any(abs(now.low[2] - each) <= 1 for each in levels)
        case "gap":
            return any(is_about(now.plan_gap(other), wanted[1], 2) for other in trial.single(wanted[0]))
        case "there":
            offset = np.array([*now.centre[:2], now.low[2]]) - (trial.click or (np.inf,) * 3)
            return bool(np.linalg.norm(offset[:2]) <= 5 + now.size["length"] / 4 and abs(offset[2]) <= 2)
        case "place_of":
            old = before.labelled(wanted)
            slack = 3 + max(now.size["length"], old.size["length"]) / 3
            return bool(np.linalg.norm(level(now.centre - old.centre)) <= slack and abs(now.low[2] - old.low[2]) <= 2)
        case "moved":
            front = before.front_of(was)
            way = (before.ways | {"forward": front, "back": -front, "up": UP, "down": -UP})[wanted]
            return bool(np.linalg.norm(shift) >= 2) and degrees_between(shift, way) <= relations.SIDE_DEGREES
        case "closer" | "farther":
            other = before.labelled(wanted)
            gained = was.plan_gap(other) - now.plan_gap(after.same(other) or other)
            return gained >= 2 if name == "closer" else gained <= -2
        case "by":
            return is_about(float(np.linalg.norm(shift if checks.moved in ("up", "down") else level(shift))), wanted, 1)
        case "turned":
            turn = now.actor.transform.rotation[1] - was.actor.transform.rotation[1]
            return any(abs((turn - each + 180) % 360 - 180) <= 1 for each in wanted)
        case "size" | "times" | "plus":
            return _sized(was, now, name, wanted)
        case "toppled":
            return degrees_between(was.axes[:, 2], now.axes[:, 2]) > 45
        case "joints":
            names = [joint.name for joint in now.asset.joints] if now.asset else []
            values = dict(zip_longest(names, now.actor.mesh.joints if now.actor.mesh else (), fillvalue=0.0))
            return all(joint in values and is_about(values[joint], amount, 1) for joint, amount in wanted.items())
        case "physics":
            own = {field: getattr(now.actor.mesh, field, None) for field in wanted}
            return all(value is not None and is_about(value, wanted[field], 0.005) for field, value in own.items())
        case "restored":
            return now.actor == trial.first.snapshot.get(now.id)
    return _has_state(trial, was, now, name, wanted)


def _sized(was: Thing, now: Thing, measure: str, wanted: dict[str, Amount]) -> bool:
    """A dimension that is not named either stays as it was, or keeps in proportion."""
    sides = ["depth", "width", "height"]
    ratios = {side: now.size[side] / max(was.size[side], 1e-9) for side in now.size}
    values = {"size": now.size, "times": ratios, "plus": {side: now.size[side] - was.size[side] for side in now.size}}
    longer = max(sides[:2], key=now.size.__getitem__)
    named = {
        side: amount for name, amount in wanted.items() for side in {"all": sides, "length": [longer]}.get(name, [name])
    }
    met = all(is_about(values[measure][side], named[side], 0.01 if measure == "times" else 1) for side in named)
    allowed = [1.0, *(ratios[side] for side in named)]
    return met and all(any(is_about(ratios[side], each, 0.01) for each in allowed) for side in sides)


def _has_state(trial: Trial, was: Thing, now: Thing, name: str, wanted: Any) -> bool:
    color = looks.color_of(trial.after, now)
    match name:
        case "color":
            return looks.is_colored(color, wanted)
        case "shade":
            return looks.has_shade(color, wanted)
        case "color_of":
            return looks.same_color(color, looks.color_of(trial.before, trial.before.labelled(wanted)))
        case "material":
            return any(fnmatchcase(now.material, each) for each in wanted.split("|"))
        case "material_of":
            return now.material == trial.before.labelled(wanted).material
        case "light":
            return looks.light_is(wanted, was, now)
        case "light_color":
            return looks.output(now) > 0 and all(looks.is_colored(each.color, wanted) for each in now.actor.lights)
        case "lumens":
            return is_about(looks.output(now), wanted, 1)
        case "kelvin":
            return is_about(looks.kelvin(now), wanted, 1)
        case "label":
            return bool(now.label.casefold() == wanted.casefold())
        case "hidden":
            return bool(now.actor.hidden == wanted)
        case "locked":
            return bool(("Locked" in now.actor.tags) == wanted)
    return name == "may_move"  # What is expected to be gone has failed by being here.
