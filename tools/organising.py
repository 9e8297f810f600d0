"""Tools that name, group, hide and lock things."""

from pydantic import Field

from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.words import folded
from scenewright.reflection.calls import Call, invoke
from scenewright.scene.records import LOCKED_TAG, Actor
from tools.arguments import Target
from tools.context import Context
from tools.registry import Example, Outcome, tool
from tools.spawning import free_labels
from tools.values import Strict, Words


class Rename(Strict):
    target: Words
    label: Words


@tool(Example("call the armchair Reading Spot", {"target": "armchair", "label": "Reading Spot"}))
def rename(context: Context, args: Rename) -> Outcome:
    """Gives one thing, or a group, a new label."""
    actors = context.actors(args.target)
    if len(actors) > 1 and actors == [each for each in context.draft.snapshot if each.folder == actors[0].folder != ""]:
        return _sent(context, actors, [_filed(each, args.label) for each in actors])
    actor = context.resolver.one(args.target)
    return _sent(context, [actor], [invoke(actor.id, "SetActorLabel", NewActorLabel=args.label)])


class Group(Strict):
    target: Target
    label: Words | None = Field(None, description="An existing group's label adds them to it.")


@tool(Example("group the desk and the stool as Study", {"target": ["desk", "stool"], "label": "Study"}))
def group(context: Context, args: Group) -> Outcome:
    """Gives several things one name. Named so, they move, turn and are copied as one."""
    actors = context.actors(args.target)
    folders = {folded(each.folder): each.folder for each in context.draft.snapshot}
    label = folders.get(folded(args.label), args.label) if args.label else next(free_labels(context, "group"))
    if len(actors) < 2 and folded(label) not in folders:
        raise InvalidInput(f"A group takes two or more things, and only the {actors[0].label} was named.")
    if namesake := next((each for each in context.draft.snapshot if folded(each.label) == folded(label)), None):
        raise Refused(f"“{namesake.label}” already names a thing. Give the group another label.")
    return _sent(context, actors, [_filed(actor, label) for actor in actors])


class Ungroup(Strict):
    target: Target


@tool(Example("split up the study group", {"target": "study group"}))
def ungroup(context: Context, args: Ungroup) -> Outcome:
    """Takes things out of their group."""
    actors = context.actors(args.target)
    return _sent(context, actors, [_filed(actor, "") for actor in actors])


class Hide(Strict):
    target: Target
    hidden: bool = Field(True, description="False shows them again.")


@tool(
    Example("hide the fence", {"target": "fence"}),
    Example("make the fence visible again", {"target": "fence", "hidden": False}),
)
def hide(context: Context, args: Hide) -> Outcome:
    """Makes things invisible, or visible again. They keep their place, and stay solid."""
    actors = context.actors(args.target)
    return _sent(context, actors, [invoke(each.id, "SetActorHiddenInGame", bNewHidden=args.hidden) for each in actors])


class Lock(Strict):
    target: Target
    locked: bool = Field(True, description="False unlocks them.")


@tool(
    Example("lock the piano in place", {"target": "piano"}),
    Example("unlock the piano", {"target": "piano", "locked": False}),
)
def lock(context: Context, args: Lock) -> Outcome:
    """Protects things from every edit and from physics, until they are unlocked."""
    actors = context.actors(args.target)
    calls: list[Call] = [
        {"target": each.id, "property": "Tags", "value": [*unlocked(each), *[LOCKED_TAG] * args.locked]}
        for each in actors
        if each.locked != args.locked
    ]
    return _sent(context, actors, calls)


def unlocked(actor: Actor) -> list[str]:
    return [tag for tag in actor.tags if tag != LOCKED_TAG]


def _filed(actor: Actor, folder: str) -> Call:
    return invoke(actor.id, "SetFolderPath", NewFolderPath=folder)


def _sent(context: Context, actors: list[Actor], calls: list[Call]) -> Outcome:
    context.engine.submit(calls)
    return Outcome(subjects=tuple(actor.id for actor in actors))
