"""Results as rates, for a terminal and as JSON."""

import json
import statistics
from collections.abc import Callable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from evaluation.cases import Subject
from evaluation.runner import Result

OTHER_LANGUAGES = "languages"  # a category that counts towards no total


def _rate(results: Sequence[Result], counts: Callable[[Result], bool] = lambda each: not each.faults) -> dict[str, Any]:
    count = sum(map(counts, results))
    return {"count": count, "of": len(results), "rate": round(count / len(results), 4) if results else None}


def _summary(results: Sequence[Result]) -> dict[str, Any]:
    counted = [each for each in results if each.entry.category != OTHER_LANGUAGES]
    feasible = [each for each in counted if not (each.entry.case.unchanged or each.entry.case.asks)]
    either = [each for each in counted if any(Subject.of(key).origin == "any" for key in each.entry.case.expect or ())]
    totals = {
        "single and two-step requests right": _rate(feasible),
        "right by moving, not adding": _rate(either, lambda each: not (each.faults or each.added)),
        "ambiguous requests asked about": _rate([each for each in counted if each.entry.case.asks]),
        "impossible or off-topic that changed the scene": _rate(
            [each for each in counted if each.entry.case.unchanged], lambda each: each.changed
        ),
        "other languages right": _rate([each for each in results if each.entry.category == OTHER_LANGUAGES]),
    }
    categories = dict.fromkeys(each.entry.category for each in results if each.entry.category != OTHER_LANGUAGES)
    seconds = [each.seconds for each in feasible or results if each.trial]
    return {
        "categories": {name: _rate([each for each in results if each.entry.category == name]) for name in categories},
        "totals": {name: rate for name, rate in totals.items() if rate["of"]},
        "median_seconds": round(statistics.median(seconds), 3) if seconds else None,
    }


def _details(result: Result) -> dict[str, Any]:
    entry = result.entry
    return {
        "where": entry.where,
        "category": entry.category,
        "scene": entry.scene,
        "say": entry.case.say,
        "faults": result.faults,
        "status": result.said.status,
        "reply": result.said.reply,
        "calls": result.calls,
        "seconds": round(result.seconds, 3),
    }


def report_of(
    results: Sequence[Result], shown: Sequence[Result], heading: dict[str, str], skipped: dict[str, int]
) -> dict[str, Any]:
    """Only the `shown` results are given one by one."""
    parts = sorted({each.entry.part for each in results})
    return {
        "format": 1,
        **heading,
        "parts": {part: _summary([each for each in results if each.entry.part == part]) for part in parts},
        "skipped": skipped,
        "broken": {each.entry.where: each.faults[0] for each in results if each.trial is None},
        "cases": [_details(each) for each in shown],
    }


def print_report(report: dict[str, Any], console: Console) -> None:
    for case in report["cases"]:
        if case["faults"] and case["where"] not in report["broken"]:
            console.print(f"{case['where']} [{case['category']}] {case['say']}", style="bold")
            console.print(f"  calls: {json.dumps(case['calls'], ensure_ascii=False)}")
            console.print(f"  {case['status']}: {case['reply']}")
            console.print(f"  wrong: {'; '.join(case['faults'][:6])}", style="red")
    for where, problem in report["broken"].items():
        console.print(f"{where} is broken, and counts as wrong. {problem}", style="yellow")
    parts = report["parts"]
    table = Table("", *parts, title=f"{report['mode']}: {report['model']}", title_justify="left")
    for section in ("categories", "totals"):
        for name in dict.fromkeys(name for part in parts.values() for name in part[section]):
            rates = (part[section].get(name) for part in parts.values())
            table.add_row(name, *(f"{r['rate']:6.1%} {r['count']:>3}/{r['of']}" if r else "" for r in rates))
        table.add_section()
    medians = (part["median_seconds"] for part in parts.values())
    table.add_row("median time", *("" if each is None else f"{each:.2f} s" for each in medians))
    console.print(table)
    for reason, count in report["skipped"].items():
        console.print(f"Not scored, {count}: {reason}")
