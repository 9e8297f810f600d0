"""What a batch found, as a result and in words."""

from typing import Any

from scenewright.core.words import listed
from scenewright.whatif.judging import Criterion
from scenewright.whatif.odds import Curve, Odds
from scenewright.whatif.plot import percent
from scenewright.whatif.trial import LONGEST, Endings, Factor

_SOLVERS = {"mujoco": "MuJoCo's C engine", "warp": "MuJoCo Warp"}


def odds_document(odds: Odds) -> dict[str, Any]:
    return {"share": round(odds.share, 4), "interval": [round(each, 4) for each in odds.interval]}


def curve_document(curve: Curve | None) -> dict[str, Any]:
    if curve is None:
        return {"curve": None, "works": None}
    bins = {
        "edges": curve.edges.round(1).tolist(),
        "worlds": curve.worlds.tolist(),
        "successes": curve.successes.tolist(),
    }
    works = curve.works
    stretch = works and {name: round(getattr(works, name), 1) for name in ("low", "high", "best")}
    return {
        "works": stretch | odds_document(works.odds) if works and stretch else None,
        "curve": {"name": curve.factor.name, "unit": curve.factor.unit, **bins},
    }


def factor_document(factor: Factor, is_swept: bool) -> dict[str, Any]:
    span = {"low": round(factor.low, 1), "high": round(factor.high, 1)}
    return {"name": factor.name, "unit": factor.unit, **span, "swept": is_swept}


def odds_in_words(odds: Odds) -> str:
    low, high = map(percent, odds.interval)
    worlds = f"{odds.worlds:,} world{'s' * (odds.worlds != 1)}"
    return f"{odds.successes:,} of {worlds} ({percent(odds.share)}; 95% interval {low} to {high})"


def overall(criterion: Criterion, odds: Odds, is_swept: bool) -> str:
    """Tells what happens, since "it succeeds" reads as a yes to whoever asked whether a thing would fall."""
    happens, otherwise = criterion.sides
    told = f"{'over the whole sweep, ' * is_swept}{happens} in {odds_in_words(odds)}."
    others = odds.worlds - odds.successes
    return told[0].upper() + told[1:] + f" In {others:,}, {otherwise}." * bool(others and otherwise)


def finding(curve: Curve | None, is_swept: bool, event: str = "it succeeds") -> str:
    """How success depends on the curve's quantity."""
    if curve is None:
        return ""
    factor, works = curve.factor, curve.works
    if works is None or (works.low, works.high) == (factor.low, factor.high):
        span = factor.in_words(factor.low, factor.high)
        return f"These worlds show no clear effect of {factor.name} from {span}." if is_swept else ""
    if works.low == factor.low:
        where = f"With a {factor.name} of up to about {factor.in_words(works.high)}"
    elif works.high == factor.high:
        where = f"With a {factor.name} of about {factor.in_words(works.low)} or more"
    else:
        span = factor.in_words(works.low, works.high)
        where = f"The best {factor.name} is about {factor.in_words(works.best)}. From {span}"
    return f"{where}, {event} in {odds_in_words(works.odds)}."


def caveats(endings: Endings) -> str:
    diverged, unsettled = int((~endings.trusted).sum()), int((endings.trusted & ~endings.at_rest).sum())
    sentences = [f"In {diverged:,} more the solver became unstable, and those are left out."] * bool(diverged)
    sentences += [f"In {unsettled:,}, things still moved after {LONGEST:g} s, and were judged then."] * bool(unsettled)
    return " ".join(sentences)


def method(factors: list[Factor], seed: int, solver: str) -> str:
    varied = listed(f"{each.name} ({each.in_words(each.low, each.high)})" for each in factors) if factors else "nothing"
    return f"Varied: {varied}. Seed {seed}, on {_SOLVERS[solver]}."
