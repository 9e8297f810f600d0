"""A data set in words, and its preview: the first samples on a sheet, with what all would cost."""

import statistics
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from scenewright.capture.formats import needs
from scenewright.capture.formats.previews import coloured, span_of
from scenewright.capture.formats.sheet import FAINT, INK, Board
from scenewright.capture.formats.views import StoredView
from scenewright.capture.running import size_in_words
from scenewright.core.errors import quoted
from scenewright.core.words import abridged, listed
from tools.datasets.order import Order
from tools.datasets.running import Tally

PREVIEWED = 10
_MOST_NAMED = 6
_TILE = 400  # pixels, along the longer side
_SHOWN = ("rgb", "instance", "boxes", "semantic", "depth", "normal")  # at most three, the most telling first


def passes_of(order: Order) -> list[str]:
    recipe, noise = order.recipe, order.recipe.randomize.noise
    return list(dict.fromkeys(["rgb", *recipe.passes, *needs(recipe.format), *["depth"] * bool(noise and noise.depth)]))


def title_of(order: Order) -> str:
    recipe = order.recipe
    views = f" of {order.views} views" * (order.views > 1)
    samples = f"{recipe.count:,} sample{'s' * (recipe.count != 1)}{views} at {recipe.width}×{recipe.height}"
    return f"{'a preview of ' * order.is_preview}{samples} with {listed(passes_of(order))}, as {listed(recipe.format)}"


def previewed(order: Order) -> Order:
    """The order that is really made."""
    if not order.is_preview:
        return order
    return replace(order, written=order.written | {"count": min(order.recipe.count, PREVIEWED)})


def summary_of(order: Order, tally: Tally) -> str:
    splits = listed(f"{count:,} in {name}" for name, count in tally.manifest["splits"].items())
    sentences = [f"Made {title_of(order)}: {splits}, {size_in_words(tally.bytes)}."]
    sentences += [f"{tally.kept:,} of them were there already."] * bool(tally.kept)
    if lost := tally.lost_workers:
        sentences.append(f"{lost} worker{'s were' if lost > 1 else ' was'} lost and replaced.")
    return " ".join([*sentences, *warnings_of(order, tally)])


def warnings_of(order: Order, tally: Tally) -> list[str]:
    """What whoever trains on it should know. A preview says it too, while it is still cheap to mend."""
    manifest, sentences = tally.manifest, []
    if shared := manifest["layouts_shared_between_splits"]:
        layouts = f"{manifest['layouts']:,} different layouts" if manifest["layouts"] > 1 else "one layout"
        sentences.append(
            f"Warning: the samples have only {layouts}, and {shared:,} came up in more than one split. "
            "Widen the recipe's ranges."
        )
    if order.kinds and (
        unseen := [name for name, count in manifest.get("pictures_with_class", {}).items() if not count]
    ):
        named = abridged(map(quoted, unseen), _MOST_NAMED)
        sentences.append(f"Warning: no picture shows {listed(named, 'or')} of the class map.")
    if blank := manifest.get("pictures_with_no_class"):
        sentences.append(f"Nothing of any class is in {blank:,} of the {tally.count * order.views:,} pictures.")
    return [*sentences, *order.notes]


def estimate(order: Order, tally: Tally, workers: int) -> dict[str, Any]:
    """By the median, since a worker's first samples also build the assets that they use."""
    count, each = order.recipe.count, statistics.median(list(tally.seconds)[len(tally.seconds) // 3 :] or [0.0])
    seconds, size = round(each * count / min(workers, count), 1), round(tally.bytes / tally.count * count)
    time = (
        f"{seconds:.0f} s"
        if seconds < 120
        else f"{seconds / 60:.0f} min"
        if seconds < 7200
        else f"{seconds / 3600:.1f} h"
    )
    says = (
        f"All {count:,} samples would take about {time} with {workers} worker{'s' * (workers > 1)}, "
        f"and {size_in_words(size)} of disk."
    )
    return {"samples": count, "seconds": seconds, "bytes": size, "workers": workers, "summary": says}


def sheet_of(order: Order, folder: Path, count: int, title: str) -> bytes:
    """The first view of each sample."""
    passes = [name for name in _SHOWN if name in passes_of(order)][:3]
    scale = _TILE / max(order.recipe.width, order.recipe.height)
    width, height = (max(round(side * scale), 1) for side in (order.recipe.width, order.recipe.height))
    board = Board(title, count, min(5 if len(passes) == 1 else 2, count), (len(passes) * (width + 2) - 2, height))
    for index in range(count):
        view, (left, top) = StoredView(folder / order.split_of(index), index * order.views), board.corner(index)
        for number, name in enumerate(passes):
            x = left + number * (width + 2)
            board.image.paste(coloured(view, name, span_of([view], name), (width, height)), (x, top))
            board.caption(
                x, top, width, name if number else f"{index}, {order.split_of(index)}", FAINT if number else INK
            )
    return board.png()
