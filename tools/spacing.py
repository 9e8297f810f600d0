"""Tools that line things up and space them out."""

from pydantic import Field

from scenewright.core.errors import InvalidInput
from scenewright.placement.items import Item
from scenewright.placement.spacing import Edge, aligned, distributed
from tools.arguments import Distance, Target
from tools.context import Context
from tools.editing import set_poses, settling
from tools.registry import Example, Outcome, tool
from tools.targets import items_of
from tools.values import Strict, Words


class Align(Strict):
    target: Target
    edge: Edge = Field("center", description="As the viewer sees it. Top and bottom are for what hangs on a wall.")
    anchor: Words | None = Field(None, description="A thing to line up with, which stays.")


@tool(
    Example("line up the stools", {"target": "stools"}),
    Example("centre the mirror with the dresser", {"target": "mirror", "anchor": "dresser"}),
)
def align(context: Context, args: Align) -> Outcome:
    """Puts the centres of things, or one of their edges, in a straight line."""
    anchor = context.resolver.one(args.anchor) if args.anchor else None
    items = [item for item in items_of(context, args.target) if item.actor is not anchor]
    if len(items) + bool(anchor) < 2:
        raise InvalidInput("Lining up takes two or more things, or an anchor.")
    return _posed(context, aligned(context.geometry, context.view, items, args.edge, anchor))


class Distribute(Strict):
    target: Target
    gap: Distance | None = Field(None, description="Left out, the outer two stay where they are.")


@tool(Example("space the candles evenly", {"target": "candles"}))
def distribute(context: Context, args: Distribute) -> Outcome:
    """Makes the gaps between things equal."""
    return _posed(context, distributed(context.geometry, several(context, args.target), args.gap))


def several(context: Context, target: str | list[str]) -> list[Item]:
    if len(items := items_of(context, target)) < 2:
        raise InvalidInput(f"That takes two or more things, and only the {items[0].actor.label} was named.")
    return items


def _posed(context: Context, items: list[Item]) -> Outcome:
    with settling(context):
        set_poses(context, items)
    return Outcome(subjects=tuple(item.actor.id for item in items))
