"""What a training is asked, and what it leaves in its job's folder. docs/training.md has the format."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from scenewright.assets.files import write_atomically
from scenewright.characters.creatures.course import Course
from scenewright.characters.stills import Still

KIND = "training"
RESULTS = "data"
CHECKPOINT, CLIP = "checkpoint.npz", "clip.json"
POLICY, CURVE, STRIP = (f"{RESULTS}/{name}" for name in ("policy.npz", "curve.csv", "strip.png"))


class Order(Struct, frozen=True):
    name: str
    mesh: str  # pinned
    creature: str
    course: Course
    solver: str
    command: str  # that does the same
    trials: int = 200  # episodes of each, at the end


class Point(Struct, frozen=True):
    """One update, on the curve."""

    steps: int
    seconds: float
    reward: float  # a second, with the user's weights
    reached: float | None  # the share of the latest goals
    falls: float  # a minute, in each world
    lesson: str


def save_curve(folder: Path, points: Sequence[Point]) -> None:
    csv.writer(text := io.StringIO()).writerows([Point.__struct_fields__, *map(msgspec.structs.astuple, points)])
    write_atomically(folder / CURVE, text.getvalue().encode())


def curve(folder: Path) -> list[Point]:
    try:
        rows = csv.DictReader((folder / CURVE).read_text(encoding="utf-8").splitlines())
        return msgspec.convert(
            [{key: value or None for key, value in row.items()} for row in rows], list[Point], strict=False
        )
    except (FileNotFoundError, ValueError):
        return []


def clip(folder: Path) -> list[Still]:
    try:
        return msgspec.json.decode((folder / CLIP).read_bytes(), type=list[Still])
    except (FileNotFoundError, ValueError):
        return []
