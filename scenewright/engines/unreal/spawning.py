"""Making and destroying actors, which an editor and a game do differently."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scenewright.core.arrays import Vec3
from scenewright.engines.unreal.link import Failure, Host, Link, Op, call
from scenewright.engines.unreal.needed import ACTORS, GAMEPLAY
from scenewright.engines.unreal.rounds import returned
from scenewright.reflection import structs
from scenewright.scene.records import ZERO, Transform


class Birth(NamedTuple):
    class_path: str
    location: Vec3
    original: str = ""  # an actor to copy, which keeps what no record holds
    offset: Vec3 = ZERO


def give_birth(
    link: Link, host: Host, births: Sequence[Birth], before: Sequence[Op]
) -> tuple[list[Any], list[str | Failure]]:
    """Gives the results of the ops that go `before`, and each new actor's path."""
    results = link.run([*before, *(_spawning(host, each) for each in births)])
    paths = [
        result
        if isinstance(result, Failure)
        else returned(result) or Failure("other", f"It made no {birth.class_path}.")
        for birth, result in zip(births, results[len(before) :], strict=True)
    ]
    if not host.editor:
        pairs = ((path, birth) for path, birth in zip(paths, births, strict=True) if isinstance(path, str))
        link.run([call(GAMEPLAY, "FinishSpawningActor", Actor=path, **_at(birth)) for path, birth in pairs])
    return results[: len(before)], paths


def _at(birth: Birth) -> dict[str, Any]:
    return {"SpawnTransform": structs.transform(Transform(birth.location)), "TransformScaleMethod": "MultiplyWithRoot"}


def _spawning(host: Host, birth: Birth) -> Op:
    if not host.editor:
        return call(
            GAMEPLAY,
            "BeginDeferredActorSpawnFromClass",
            WorldContextObject=host.world,
            ActorClass=birth.class_path,
            CollisionHandlingOverride="AlwaysSpawn",
            Owner="",
            **_at(birth),
        )
    if birth.original:
        return call(
            ACTORS,
            "DuplicateActor",
            ActorToDuplicate=birth.original,
            ToWorld=host.world,
            Offset=structs.vector(birth.offset),
        )
    pose = {"Location": structs.vector(birth.location), "Rotation": structs.rotator(ZERO)}
    return call(ACTORS, "SpawnActorFromClass", ActorClass=birth.class_path, **pose, bTransient=False)


def destroying(host: Host, path: str) -> Op:
    return call(ACTORS, "DestroyActor", ActorToDestroy=path) if host.editor else call(path, "K2_DestroyActor")
