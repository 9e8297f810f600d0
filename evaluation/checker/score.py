"""All that is wrong with the outcome of a case."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from evaluation.cases import Call, Case, Checks, Room, Subject
from evaluation.checker import collateral, looks
from evaluation.checker.calls import wrong_calls
from evaluation.checker.expectations import Trial, unmet
from evaluation.checker.replies import missing_facts
from evaluation.checker.things import Thing

_FEWEST_IN_A_ROOM = 12


class Said(NamedTuple):
    status: str
    reply: str = ""
    candidates: Sequence[str] = ()  # ids
    tools: Sequence[str] = ()  # of the calls that worked
    calls: Sequence[Call] = ()  # those calls


def faults(case: Case, trial: Trial, said: Said) -> list[str]:
    """Empty if the case passed. Raises `InvalidInput` if it names a thing that its scene lacks."""
    statuses = ["question"] if case.asks else ["done", "refused", "question"] if case.unchanged else ["done"]
    if case.answer and case.answer.affirms is False:
        statuses.append("refused")
    found = [] if said.status in statuses else [f"the status is {said.status}"]
    if case.uses and case.uses not in said.tools:
        found.append(f"{case.uses} was not used")
    if case.expect:
        return found or list(_edit_faults(case.expect, trial))
    if case.room:
        return found or list(_room_faults(case.room, trial))
    if case.called:
        return found or list(wrong_calls(case.called, said.calls))
    if trial.before.snapshot != trial.after.snapshot:
        found += list(collateral.unasked(trial.before, trial.after, {})) or ["the scene was changed"]
    if case.answer:
        found += missing_facts(trial.before, case.answer, said.reply)
    if case.asks and {trial.before.labelled(label).id for label in case.asks} != set(said.candidates):
        offered = [thing.label for thing in trial.before if thing.id in said.candidates]
        found.append(f"the candidates are {offered}, not {case.asks}")
    return found


def _is_a(thing: Thing, kinds: Sequence[str]) -> bool:
    """A kind may start or end with *, as in "*lamp"."""
    return any(fnmatchcase(thing.kind, kind) for kind in kinds)


def _edit_faults(expect: dict[str, Checks], trial: Trial) -> Iterator[str]:
    before, after = trial.before, trial.after
    grants: dict[str, set[str]] = {}
    may_float: set[str] = set()
    for key, checks in expect.items():
        subject = Subject.of(key)
        if checks.gone:
            for was in map(before.labelled, subject.names):
                grants[was.id] = {"gone"}
                if after.same(was):
                    yield f"{was.label} is still there"
            continue
        things = _meant(trial, subject, checks, grants)
        if len(things) == subject.number:
            trial.claimed[key] = things
        else:
            yield f"expected {key}, and found {len(things)}"
        for thing in things:
            grants.setdefault(thing.id, set()).update(collateral.granted(checks), [] if before.same(thing) else ["new"])
            if checks.moved == "up" or (checks.above and thing.mount != "wall"):
                may_float.add(thing.id)
    if len(trial.claimed) == sum(not checks.gone for checks in expect.values()):
        for key, things in trial.claimed.items():
            yield from unmet(trial, things, expect[key])
    yield from collateral.unasked(before, after, grants)
    yield from collateral.made_unsound(before, after, may_float)


def _meant(trial: Trial, subject: Subject, checks: Checks, taken: dict[str, set[str]]) -> list[Thing]:
    if subject.origin == "old":
        scene = trial.first if checks.restored else trial.before
        return [now for label in subject.names if (now := trial.after.same(scene.labelled(label)))]
    fitting = []
    for thing in trial.after:
        was = trial.before.same(thing)
        fresh = was is None or (subject.origin == "any" and was.actor != thing.actor)
        if fresh and thing.id not in taken and _is_a(thing, subject.names):
            fitting.append(thing)
    # Of "a red ball and a blue one", each key takes the one that suits it. What is left over was not asked for.
    if len(fitting) > subject.number and checks.color:
        color = checks.color
        fitting.sort(key=lambda thing: not looks.is_colored(looks.color_of(trial.after, thing), color))
    return fitting[: subject.number]


def _room_faults(room: Room, trial: Trial) -> Iterator[str]:
    after = trial.after
    new = [thing for thing in after if not trial.before.same(thing)]
    for kinds in ("floor", "door", *room.has):
        if not any(_is_a(thing, kinds.split("|")) for thing in new):
            yield f"the room has no {kinds}"
    objects = [thing for thing in new if thing.role in ("object", "covering") and thing.kind not in ("door", "window")]
    if len(objects) < _FEWEST_IN_A_ROOM:
        yield f"the room has only {len(objects)} objects"
    walls = [thing for thing in new if thing.role == "wall"]
    if len(walls) < 4:
        yield f"the room has only {len(walls)} walls"
    for floor in [thing for thing in new if thing.role == "floor"][:1]:
        yield from (f"{thing.label} is outside the room" for thing in objects if not floor.covers(thing.centre))
        sides = sorted((floor.size["width"], floor.size["depth"]))
        # The floor may run on under the walls.
        if room.size and not all(-1 <= got - asked <= 40 for got, asked in zip(sides, sorted(room.size), strict=True)):
            yield f"the floor is {sides[0]:.0f} by {sides[1]:.0f} cm"
    if room.time and looks.time_of_day(after) != room.time:
        yield f"the time is not {room.time}"
    yield from collateral.unsound(after, new)
