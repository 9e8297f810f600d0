"""Turns a generator's output into ordinary actors."""

import itertools

from msgspec.structs import replace

from scenewright.core.arrays import vec3
from scenewright.core.errors import Refused
from scenewright.core.rotations import quat_to_rotator
from scenewright.core.words import singular
from scenewright.engines.engine import Spawn
from scenewright.reflection.calls import Call, invoke
from scenewright.scene.records import PLANTED_TAG, Actor, Transform
from scenewright.scene.references.nouns import unnumbered
from tools.context import Context
from tools.editing import path_of
from tools.growing.building import in_world
from tools.growing.memory import made_by, outputs_of
from tools.openings import repainting
from tools.spawning import free_labels

MOST_BAKED = 10_000


def baked(context: Context, owner: Actor) -> list[str]:
    """Returns the ids of all that the output has become. What was attached is grouped under the generator's label."""
    outputs, engine = list(outputs_of(context.draft.snapshot, owner).values()), context.engine
    if (total := sum(each.instance_count or 0 for each in outputs)) > MOST_BAKED:
        raise Refused(
            f"The {owner.label} has {total:,} instances, and at most {MOST_BAKED:,} can be baked. "
            "Regenerate it smaller or sparser, or remove a part of it, first."
        )
    ids = [each.id for each in outputs if each.instance_count is None]
    attached = [each for each in outputs if each.instance_count is None and each.parent == owner.id]
    calls = [invoke(each.id, "K2_DetachFromActor") for each in attached]
    engine.submit([*calls, *(call for each in attached for call in _fixing(context, each))])
    for number, output in enumerate(each for each in outputs if each.instance_count is not None):
        context.cancel.check()
        context.progress(f"Baking the {output.label}", number / len(outputs))
        ids += _separated(context, output)
    engine.destroy([*(each.id for each in outputs if each.instance_count is not None), owner.id])
    if not made_by(owner).loose:
        engine.submit([invoke(each, "SetFolderPath", NewFolderPath=owner.label) for each in ids])
    return ids


def _separated(context: Context, output: Actor) -> list[str]:
    assert output.mesh and output.mesh.mesh
    *words, noun = unnumbered(output.label).split() or ["thing"]
    rows, mesh = output.mesh.instance_array().astype(float), output.mesh.mesh
    labels = itertools.islice(free_labels(context, " ".join([*words, singular(noun)])), len(rows))
    poses = (Transform(vec3(row[:3]), quat_to_rotator(row[3:7]), vec3(row[7:].round(6))) for row in rows)
    ids = context.engine.spawn(
        [Spawn(mesh, label, in_world(output.transform, pose)) for label, pose in zip(labels, poses, strict=True)]
    )
    calls: list[Call] = []
    for actor in map(context.draft.snapshot.__getitem__, ids):
        calls += _fixing(context, actor)
        calls += (
            [] if output.collision else [invoke(actor.id, "SetActorEnableCollision", bNewActorEnableCollision=False)]
        )
        calls += [invoke(actor.id, "SetActorHiddenInGame", bNewHidden=True)] if output.hidden else []
        if actor.mesh and actor.mesh.slots != output.mesh.slots:
            context.engine.submit(repainting(context.geometry, path_of(actor), replace(output, id=actor.id)))
    context.engine.submit(calls)
    return ids


def _fixing(context: Context, actor: Actor) -> list[Call]:
    """Physics leaves a tree or a house where it is, and may move what could stand on a table."""
    asset = context.geometry.asset(actor)
    if not asset or asset.mount == "surface":
        return []
    planted: Call = {"target": actor.id, "property": "Tags", "value": [*actor.tags, PLANTED_TAG]}
    return [invoke(path_of(actor), "SetMobility", NewMobility="Static"), planted]
