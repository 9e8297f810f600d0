"""The numbers by which masks and boxes name actors and their kinds."""

import functools
import itertools
from collections.abc import Iterable
from importlib import resources

from scenewright.capture.rigs.solids import is_shown
from scenewright.render.passes import Thing
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import creation_order

FIRST_UNLISTED = 1001


@functools.cache
def listed_categories() -> dict[str, int]:
    """A kind's number is its line in categories.txt, so a new kind goes at the end and none is ever removed."""
    names = resources.files(__package__).joinpath("categories.txt").read_text("utf-8").splitlines()
    return {name: number for number, name in enumerate(names, 1)}


def things_of(geometry: Geometry, actors: Iterable[Actor], apart: bool = True) -> tuple[Thing, ...]:
    """Instances count in the order in which they were made. Kinds from outside the catalogue count by name.

    With `apart`, each instance of an instanced mesh is a thing of its own.
    """
    by_id = {each.id: each for each in actors if is_shown(each)}
    shown = [by_id[each] for each in sorted(by_id, key=creation_order)]
    kinds = [geometry.sort(each) or str(geometry.kind(each)) for each in shown]
    unlisted = sorted(set(kinds) - listed_categories().keys())
    numbers = listed_categories() | {name: number for number, name in enumerate(unlisted, FIRST_UNLISTED)}
    instances = itertools.count(1)
    return tuple(
        Thing(actor.id, actor.label, kind, next(instances), numbers[kind], index)
        for actor, kind in zip(shown, kinds, strict=True)
        for index in (_indices(actor) if apart else [None])
    )


def _indices(actor: Actor) -> Iterable[int | None]:
    return [None] if (count := actor.instance_count) is None else range(count)
