"""How often plain words find the right function in a whole engine's catalogue, and in how much CPU time.

A file of queries has one on each line: its words, a tab, then each acceptable Class.Function. Comments part it.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from scenewright.core.meaning import meaning
from scenewright.reflection.catalog import Catalog
from scenewright.reflection.files import load_catalog
from scenewright.reflection.search import prepare, search

Queries = list[tuple[str, list[str]]]


def parts_of(file: Path) -> dict[str, Queries]:
    """The queries under each comment."""
    parts: dict[str, Queries] = {}
    title = ""
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            title = line
        elif line.strip():
            query, _, answers = line.partition("\t")
            parts.setdefault(title, []).append((query, answers.split()))
    return parts


def report(catalog: Catalog, queries: Queries, by_meaning: bool, misses: bool) -> None:
    first, five, times = 0, 0, []
    for query, answers in queries:
        start = time.process_time()
        functions, _ = search(catalog, query, 5, by_meaning)
        times.append(1000 * (time.process_time() - start))
        found = [f"{each.owner}.{each.name}" for each in functions]
        first += any(name in answers for name in found[:1])
        five += (hit := any(name in answers for name in found))
        if misses and not hit:
            print(f"    {query!r} wants {answers[0]}, and gave {', '.join(found[:3])}")
    print(
        f"  {'with meaning' if by_meaning else 'words only':12}  top-1 {first / len(queries):6.1%}  "
        f"top-5 {five / len(queries):6.1%}  median {np.median(times):4.1f} ms  p95 {np.percentile(times, 95):4.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path, nargs="+", help="files of functions and types, as JSON lines")
    parser.add_argument("--queries", type=Path, default=Path(__file__).with_name("api_queries_dev.txt"))
    parser.add_argument("--parts", action="store_true", help="score the queries under each comment apart")
    parser.add_argument("--misses", action="store_true", help="show the queries that fail")
    args = parser.parse_args()
    catalog, parts = load_catalog(args.catalog), parts_of(args.queries)
    meaning.download()
    start = time.process_time()
    if not prepare(catalog):
        raise SystemExit("The embedding model cannot be loaded.")
    print(f"{sum(1 for _ in catalog.members()):,} members, indexed in {time.process_time() - start:.1f} s of CPU time")
    for title, queries in (parts if args.parts else {"": [each for part in parts.values() for each in part]}).items():
        print(f"{len(queries)} queries {title}")
        report(catalog, queries, True, args.misses)
        report(catalog, queries, False, False)


if __name__ == "__main__":
    main()
