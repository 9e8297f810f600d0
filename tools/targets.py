"""The things that a target names, as the items that then move."""

from collections.abc import Sequence

from scenewright.placement.items import Item
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from tools.context import Context


def items_of(context: Context, target: str | Sequence[str], *, apart: bool = False) -> list[Item]:
    """A whole group is one item. So is a stack, unless each thing named is to go `apart`, to a place of its own."""
    geometry = context.geometry
    groups, singles = grouped(geometry, context.actors(target))
    ids = {actor.id for actor in singles}
    items = [*(Item.together(geometry, group) for group in groups), *(Item.of(geometry, actor) for actor in singles)]
    aboard = {each.id for item in items for each in item.load}
    if apart and aboard & ids:
        return items[: len(groups)] + [Item.of(geometry.without(ids - {actor.id}), actor) for actor in singles]
    return [item for item in items if item.actor.id not in aboard]


def grouped(geometry: Geometry, named: Sequence[Actor]) -> tuple[list[list[Actor]], list[Actor]]:
    """The groups that were named whole, without what hangs on a wall; and the other actors."""
    ids = {actor.id for actor in named}
    folders: dict[str, list[Actor]] = {actor.folder: [] for actor in named if actor.folder}
    for actor in geometry.snapshot if folders else ():
        folders.get(actor.folder, []).append(actor)
    loose = {
        name: [each for each in members if not each.parent]
        for name, members in folders.items()
        if all(each.id in ids for each in members)
    }
    whole = {name: members for name, members in loose.items() if len(members) > 1}
    return list(whole.values()), [actor for actor in named if actor.folder not in whole]
