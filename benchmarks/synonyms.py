"""How often an unlisted name finds its kind by meaning, and how often something absent is taken for another thing.

The model-labelled names in synonyms.txt come in two parts. The rules and thresholds were set on the first alone.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from scenewright.assets import synonyms
from scenewright.assets.names import kind_named


def names(held_out: bool) -> Iterator[tuple[str, str | None]]:
    """Each name that the lists lack, with its kind, or None for a thing that the catalogue does not have."""
    parts = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("# Held out")
    for line in parts[held_out].splitlines()[1:]:
        kind, _, words = line.partition(": ")
        yield from ((name, None if kind == "absent" else kind) for name in words.split(", ") if not kind_named(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the part on which the thresholds were set")
    tuning = parser.parse_args().tuning
    if not synonyms.prepare():
        raise SystemExit("The embedding model cannot be loaded.")
    results = [(name, kind, synonyms.kind_meant(name)) for name, kind in names(held_out=not tuning)]
    true, absent = [each for each in results if each[1]], [each for each in results if not each[1]]
    rows = {
        "synonyms found": ([each for each in true if each[2] == each[1]], true),
        "synonyms only suggested": ([each for each in true if not each[2] and each[1] in _suggested(each[0])], true),
        "synonyms taken for another kind": ([each for each in true if each[2] not in (None, each[1])], true),
        "absent things replaced": ([each for each in absent if each[2]], absent),
    }
    for title, (some, every) in rows.items():
        print(f"{title:32} {len(some):3} of {len(every)} ({len(some) / len(every):.1%})")
    for name, kind, found in results:
        if found not in (None, kind):
            print(f"  {name!r} gave {found}, not {kind or 'nothing'}")


def _suggested(name: str) -> list[str]:
    return synonyms.kinds_like(name)[:3]


if __name__ == "__main__":
    main()
