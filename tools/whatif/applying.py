"""The tool `apply_outcome`."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import BeforeValidator, Field

from scenewright.core.errors import Conflict
from scenewright.core.words import listed
from scenewright.placement.items import Item
from scenewright.scene.records import Actor
from scenewright.scene.references.nouns import unnumbered
from scenewright.whatif.archive import Archive
from tools.context import Context
from tools.editing import copy_looks, set_poses
from tools.playing import replay
from tools.registry import Example, Outcome, tool
from tools.spawning import Blueprint, free_labels, spawn
from tools.values import Strict, Words

_MOST_NAMED = 4


class ApplyOutcome(Strict):
    outcome: Annotated[Words, BeforeValidator(lambda value: str(value) if type(value) is int else value)] = Field(
        description='An id such as "w3-2". Or, of the latest what_if: its number, "success" or "failure".'
    )


@tool(Example("make the second outcome happen", {"outcome": "2"}), slow=True)
def apply_outcome(context: Context, args: ApplyOutcome) -> Outcome:
    """Makes one of the outcomes that what_if found happen in the scene."""
    take = Archive(context.draft.past).take(args.outcome)
    if changes := take.changes(context.geometry):
        names = listed(changes[:_MOST_NAMED] + ["more"] * (len(changes) > _MOST_NAMED))
        raise Conflict(
            f"The scene has changed since that outcome was found ({names}), so it might now end otherwise. "
            "Run what_if again, or undo the change."
        )
    made = {each.id: _made(context, each) for each in take.staged if each.id in take.made}
    now, held = context.draft.snapshot, (each for each in take.staged if each.id not in made and not each.parent)
    set_poses(
        context, [Item(context.geometry, replace(now[each.id], transform=each.transform, parent=None)) for each in held]
    )
    played = replay(context, take.motion(made))
    says = f"{take.caption}."
    return played.outcome(context, says, list(made.values()), success=take.success, caption=take.caption)


def _made(context: Context, model: Actor) -> str:
    assert model.mesh and model.mesh.mesh
    actor = replace(model, label=next(free_labels(context, unnumbered(model.label))))
    (actor_id,) = spawn(
        context, Blueprint(model.mesh.mesh, actor, None, None), [Item(context.geometry, actor, new=True)]
    )
    if (new := context.draft.snapshot[actor_id]).mesh and new.mesh.slots != model.mesh.slots:
        copy_looks(context, [(new, model)])
    return actor_id
