"""An exploration as routes, tools and people are told of it."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from scenewright.core.errors import did_you_mean, quoted
from scenewright.core.words import abridged, listed
from scenewright.jobs.records import Job, State
from tools.exploring import judging, records
from tools.exploring.judging import COUNTED, conditions, shown, spoken
from tools.exploring.records import SEED, Found, Study, value_of

_MOST_NAMED = 6


class Variant(BaseModel):
    number: int
    seed: int
    params: dict[str, Any] = Field(description="Every parameter's value, with what the seed chose.")
    measures: dict[str, int | float | None] = Field(description="One that is still to come is absent.")
    thumbnail: str | None = Field(description="The URL path of a JPEG.")
    refused: str | None = Field(description="Why the generator could not make it.")


class Exploration(BaseModel):
    job: str
    state: State
    title: str
    revision: int = Field(description="Of the scene that was explored.")
    generator: str
    target: str | None = Field(description="The generator's actor, unless applying a variant is to make it.")
    sampling: Literal["grid", "quasi-random", "like", "search"]
    count: int = Field(description="How many variants are wanted.")
    progress: float
    varied: list[str]
    ranges: dict[str, list[Any]] = Field(description="Of what is varied: its values, or its least and greatest.")
    params: dict[str, Any] = Field(description="What every variant was given, but for what is varied.")
    parameters: dict[str, Any] = Field(description="The JSON Schema of the generator's parameters.")
    look_at: str | None
    ranked_by: str = Field(description="What orders `ranking`, in words. Empty, it is the number.")
    conditions: str = Field(description="The filter, in words.")
    variants: list[Variant] = Field(description="Those that are made so far, by number.")
    ranking: list[int] = Field(description="The numbers of those that pass the filter, the best first.")
    tries: int = Field(description="How many were made to choose these from.")
    met: bool | None = Field(description="Whether a finished search has found what it was to find.")
    sheet: str | None = Field(description="The URL path of the contact sheet, once the job is done.")
    table: str | None = Field(description="And of the CSV.")
    summary: str


def title_of(study: Study) -> str:
    variants = f"{study.count} variant{'s' * (study.count != 1)}"
    if study.way == "search":
        return f"Search of the {study.label} for {_sought(study)}"
    return f"{variants} of the {study.label}" + f", like number {study.like}" * bool(study.like)


def varied(study: Study) -> list[str]:
    names = [axis.name for axis in study.axes]
    return names + [SEED] * (study.way != "grid" and SEED not in (*names, *study.held))


def document(job: Job, study: Study, found: Found, judged_as: Study | None = None) -> Exploration:
    judge = judged_as or study
    path, is_done = f"/v1/explorations/{job.id}", job.state == "done"
    variants = [
        Variant(
            number=number,
            seed=each.recipe.seed,
            params=each.values,
            measures=each.measures,
            thumbnail=None if each.refused else f"{path}/variants/{number}.jpg",
            refused=each.refused or None,
        )
        for number, each in enumerate(found.variants, 1)
    ]
    is_met = any(judging.meets(each, study.where, study.aim) for each in found.variants)
    return Exploration(
        job=job.id,
        state=job.state,
        title=job.title,
        revision=study.revision,
        generator=study.generator,
        target=study.target,
        sampling=study.way,
        count=study.count,
        progress=1.0 if is_done else job.done / job.total,
        varied=varied(study),
        ranges={axis.name: list(axis.options or (axis.low, axis.high)) for axis in study.axes},
        params=study.start.params,
        parameters=study.parameters,
        look_at=study.look_at,
        ranked_by=_aimed(judge.aim) if judge.aim else "",
        conditions=conditions(judge.where) if judge.where else "",
        variants=variants,
        ranking=judging.ranking(found.variants, judge.where, judge.aim),
        tries=max(found.tries, len(variants)),
        met=is_met if is_done and study.way == "search" else None,
        sheet=f"{path}/{records.SHEET}" if is_done else None,
        table=f"{path}/{records.TABLE}" if is_done else None,
        summary=summary(study, found) if is_done else job.detail,
    )


def result(job: Job, study: Study, found: Found) -> dict[str, Any]:
    """For a model, to which the rest would only be length."""
    return document(job, study, found).model_dump(mode="json", exclude={"parameters", "progress"})


def best_so_far(study: Study, tried: Sequence[records.Variant]) -> str:
    if not (study.aim and (ranking := judging.ranking(tried, study.where, study.aim))):
        return ""
    return f": the best so far has {_facts([study.aim.measure], tried[ranking[0] - 1])}"


def summary(study: Study, found: Found) -> str:
    variants, refused = found.variants, [number for number, each in enumerate(found.variants, 1) if each.refused]
    if not variants:
        return "Nothing that was tried differs from that variant. Give vary some parameters."
    if len(refused) == len(variants):
        return f"The generator refused all {max(found.tries, len(variants))} that were tried. {variants[0].refused}"
    made, over = len(variants) - len(refused), f"varying the {listed(map(spoken, varied(study)))}"
    if study.way == "search":
        sentences = [_verdict(study, found, over)]
    else:
        alike = f" like number {study.like}, the likest of {found.tries} tried" * bool(study.like)
        sentences = [
            f"Made {made} variant{'s' * (made != 1)} of the {study.label}{alike}, {over}.",
            *_judged(study, found),
        ]
        sentences += ["There are no more that differ."] * (len(variants) < study.count)
    if refused:
        sentences.append(f"The generator refused {_numbers(refused)}: {variants[refused[0] - 1].refused}")
    if study.look_at and all(each.measures.get("visibility") is None for each in variants):
        sentences.append(f"None of them has {quoted(study.look_at)} to look at.")
    return " ".join([*sentences, *_never_made(study, variants)])


def _never_made(study: Study, variants: Sequence[records.Variant]) -> list[str]:
    """Any kind may be counted, since it may be the user's own. So a slip in its name shows only now."""
    kinds = {name.removeprefix(COUNTED) for each in variants for name in each.measures if name.startswith(COUNTED)}
    asked = (name.removeprefix(COUNTED) for name in study.needed if name.startswith(COUNTED))
    return [
        f"None of them has any {quoted(kind)}.{did_you_mean(kind, sorted(kinds))}"
        for kind in asked
        if kind not in kinds
    ]


def _aimed(aim: records.Aim) -> str:
    name = spoken(aim.measure)
    if isinstance(aim.to, str):
        return f"the {'highest' if aim.to == 'max' else 'lowest'} {name}"
    return f"{name} {shown(aim.measure, aim.to)}"


def _sought(study: Study) -> str:
    aimed, limits = [_aimed(study.aim)] if study.aim else [], [conditions(study.where)] if study.where else []
    return " with ".join(aimed + limits)


def _verdict(study: Study, found: Found, over: str) -> str:
    best, tries = found.variants[0], f"{found.tries} {'try' if found.tries == 1 else 'tries'}, {over}"
    facts = _facts(study.needed, best)
    if not judging.meets(best, study.where, study.aim):
        return f"The goal of {_sought(study)} was not met in {tries}. The nearest is number 1, with {facts}."
    if study.aim and isinstance(study.aim.to, str):
        return f"Searched for {_sought(study)} in {tries}. The best found is number 1, with {facts}."
    met = [number for number, each in enumerate(found.variants, 1) if judging.meets(each, study.where, study.aim)]
    return f"The goal of {_sought(study)} was met by {_numbers(met)}, in {tries}. Number 1 has {facts}."


def _judged(study: Study, found: Found) -> list[str]:
    ranking, sentences = judging.ranking(found.variants, study.where, study.aim), []
    if study.where:
        passing = _numbers(sorted(ranking)) if ranking else "none"
        sentences.append(f"With {conditions(study.where)}: {passing}.")
    if study.aim and ranking:
        first = found.variants[ranking[0] - 1]
        known = value_of(first.measures, study.aim.measure) is not None
        best = f"Number {ranking[0]} ranks first, with {_facts([study.aim.measure], first)}."
        sentences.append(best if known else f"They have no {spoken(study.aim.measure)} to be ranked by.")
    return sentences


def _facts(names: Sequence[str], variant: records.Variant) -> str:
    return listed(f"{spoken(name)} {shown(name, value_of(variant.measures, name))}" for name in names)


def _numbers(numbers: Sequence[int]) -> str:
    named = abridged(map(str, numbers), _MOST_NAMED)
    return f"number{'s' * (len(numbers) > 1)} {listed(named)}"
