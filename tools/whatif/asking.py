"""The tool `what_if`."""

import dataclasses
from typing import Any

import numpy as np
from msgspec.structs import replace

from scenewright.core.errors import Refused
from scenewright.physics.bodies import World, gather
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.whatif.archive import Archive, Take
from scenewright.whatif.batch import Answer, Batch
from scenewright.whatif.freeing import load_of, neighbours
from scenewright.whatif.judging import PLACES, Criterion
from scenewright.whatif.odds import Curve, Odds, most_telling
from scenewright.whatif.plot import percent, plot
from scenewright.whatif.trial import Dice, Trial
from tools.context import Context
from tools.narration import length_in_words
from tools.registry import Example, Outcome, tool
from tools.whatif import telling
from tools.whatif.pictures import contact_sheet, jpeg, picture_of
from tools.whatif.questions import Question, WhatIf, posed, targets_of

MOST_FREE = 100
MOST_BODIES = 32_768  # in all the worlds together
_FAST = 800.0  # cm/s, beyond which steps get finer and a world takes longer


@tool(
    Example("would the tower survive a nudge?", {"action": "nudge", "target": "tower"}),
    Example("how hard must I toss it to get it in the crate?", {"action": "throw", "target": "it", "anchor": "crate"}),
    edits=False,
    slow=True,
)
def what_if(context: Context, args: WhatIf) -> Outcome:
    """Answers a physical question with odds, by trying it in many slightly different worlds. It changes nothing.
    Gives the share that succeed, the range that works, and typical outcomes, each with an id for apply_outcome."""
    targets = targets_of(context, args.target or [])
    if context.engine.level:
        context.survey([*targets, *(context.resolver.fitting(args.anchor) if args.anchor else ())])
    fork = dataclasses.replace(context, draft=context.draft.fork(context.draft.snapshot), show=lambda: False)
    dice = Dice(args.worlds, args.seed)
    question = posed(fork, args, dice, targets)
    free = _free(fork.geometry, question, args.worlds, is_level=context.engine.level is not None)
    watched = (
        [question.subject] if question.success in PLACES and question.subject in question.watched else question.watched
    )
    criterion = Criterion(question.success, fork.geometry, tuple(watched), question.anchor)
    trials, world = _trials(args, dice, question, free), _world(fork.geometry, question, free)
    answer = Batch(context.simulator, world, trials, criterion, context.cancel, context.progress).run(args.solver)
    endings, trusted = answer.endings, answer.endings.trusted
    factors = sorted(dice.factors.values(), key=lambda each: each.name != args.swept)
    judged = [each._replace(values=each.values[trusted]) for each in factors[: 1 if args.swept else None]]
    odds = Odds.of(answer.succeeded[trusted])
    curve = most_telling(judged, answer.succeeded[trusted]) if judged else None
    result = {
        "action": args.action,
        "criterion": criterion.words,
        "event": criterion.sides[0],
        "worlds": args.worlds,
        "successes": odds.successes,
        **telling.odds_document(odds),
        "unsettled": int((trusted & ~endings.at_rest).sum()),
        "diverged": int((~trusted).sum()),
        "seed": args.seed,
        "solver": endings.solver,
        "free": [each.label for each in free],
        "varied": [telling.factor_document(each, each.name == args.swept) for each in factors],
        **telling.curve_document(curve),
    }
    kept, sheet = _kept(context, fork, question, answer, odds, curve, dice, criterion.sides[0])
    overall = telling.overall(criterion, odds, bool(args.swept))
    found = f"{telling.finding(curve, bool(args.swept), criterion.sides[0])} {_slide(args, question, answer)}"
    typical = "; ".join(f"{each['id']}: {each['caption']} ({percent(each['share'])})" for each in kept["outcomes"])
    sentences = [
        *((found, overall) if args.swept else (overall, found)),
        telling.caveats(endings),
        f"To count as a success, {criterion.words}.",
        telling.method(factors, args.seed, endings.solver),
        typical and f"Outcomes to apply: {typical}.",
    ]
    subjects = tuple(each.id for each in targets)
    return Outcome(result | kept, subjects, " ".join(filter(None, map(str.strip, sentences))), picture=sheet)


def _free(geometry: Geometry, question: Question, worlds: int, *, is_level: bool) -> list[Actor]:
    """In a user's level, nothing moves but what is asked about and what is on that."""
    free = load_of(geometry, [question.subject, *question.watched])
    if not is_level:
        free = load_of(geometry, free + neighbours(geometry, free, question.reach))
    if len(free) > MOST_FREE:
        raise Refused(f"{len(free):,} things could move, and what_if takes at most {MOST_FREE}. Ask about fewer.")
    is_fast = (slowness := min(question.fastest / _FAST, 10)) > 1
    if worlds > (limit := int(MOST_BODIES / len(free) / max(slowness, 1))):
        things = f"{len(free)} things that could move{', and at that speed' * is_fast}"
        raise Refused(f"With {things}, the limit is {limit:,} worlds. Ask for no more than that.")
    return free


def _world(geometry: Geometry, question: Question, free: list[Actor]) -> World:
    movable = {
        each.id: replace(each, components=(replace(each.components[0], mobility="Movable"), *each.components[1:]))
        for each in free
    }
    world = gather(geometry.snapshot.changed(movable), geometry.library, movable).locked()
    return replace(world, fastest=question.fastest)


def _trials(args: WhatIf, dice: Dice, question: Question, free: list[Actor]) -> list[Trial]:
    if args.swept == "friction":
        frictions = dice.evenly("friction", "% of normal", 2, 120)
    else:
        frictions = dice.around("friction", "% of normal", 100, 20 * args.scatter)
    spread = 10 * args.scatter
    masses = dice.random.triangular(-1, 0, 1, (dice.count, len(free))) * spread + 100
    masses[:, free.index(question.subject)] = (
        dice.evenly("mass", "% of normal", 10, 400)
        if args.swept == "mass"
        else dice.around("mass", "% of normal", 100, spread)
    )
    ids, lowered = [each.id for each in free], np.zeros(dice.count) if question.lowered is None else question.lowered
    return [
        Trial(kick, float(friction) / 100, dict(zip(ids, (row / 100).tolist(), strict=True)), float(by))
        for kick, friction, row, by in zip(question.kicks, frictions, masses, lowered, strict=True)
    ]


def _kept(
    context: Context,
    fork: Context,
    question: Question,
    answer: Answer,
    odds: Odds,
    curve: Curve | None,
    dice: Dice,
    title: str,
) -> tuple[dict[str, Any], bytes | None]:
    """Stores the plot, pictures and frames. Gives the part of the result that names them, and the contact sheet."""
    archive, pictures = Archive(context.draft.past), []
    for drawn, typical in enumerate(answer.typical):
        context.cancel.check()
        context.progress("Drawing typical outcomes", 0.95 + 0.05 * drawn / len(answer.typical))
        pictures.append(picture_of(fork, question, typical))
    involved = [each.id for each in (question.subject, *question.watched, question.anchor) if each]
    involved = [each for each in involved if fork.geometry.role(fork.draft.snapshot[each]) == "object"]
    takes = [Take.of(context.geometry, fork.geometry, each.frames, involved, *each.verdict) for each in answer.typical]
    files = {f"{number}.jpg": jpeg(picture) for number, picture in enumerate(pictures, 1)}
    batch = archive.keep(takes, files | ({"plot.svg": plot(curve, odds, title)} if curve else {}))
    outcomes: list[dict[str, Any]] = [
        {
            "id": f"{batch}-{number}",
            "success": each.verdict.success,
            "share": round(each.worlds / odds.worlds, 4),
            "worlds": each.worlds,
            "caption": each.verdict.caption,
            "value": curve and round(float(dice.factors[curve.factor.name].values[each.row]), 1),
            "picture": archive.url(batch, f"{number}.jpg"),
        }
        for number, each in enumerate(answer.typical, 1)
    ]
    captions = [
        (
            each["success"],
            f"{each['id']}: {'success' if each['success'] else 'failure'}, {percent(each['share'])} of worlds",
        )
        for each in outcomes
    ]
    kept = {"batch": batch, "plot": curve and archive.url(batch, "plot.svg"), "outcomes": outcomes}
    return kept, contact_sheet(pictures, captions) if pictures else None


def _slide(args: WhatIf, question: Question, answer: Answer) -> str:
    """How far a pushed thing can go."""
    if args.action != "push" or question.success != "survives" or not answer.succeeded.any():
        return ""
    ends = answer.endings.locations[answer.succeeded, answer.endings.ids.index(question.subject.id)]
    furthest = np.linalg.norm(ends - question.subject.transform.location, axis=1).max()
    return f"The furthest that the {question.subject.label} went and survived is {length_in_words(furthest)}."
