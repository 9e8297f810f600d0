"""Turns a change of records into reflected calls: all that Unreal needs in order to look like the new ones."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from scenewright.assets.form import Slot
from scenewright.assets.library import AssetLibrary
from scenewright.core.errors import Refused
from scenewright.engines.unreal import proxies
from scenewright.engines.unreal.fields import fields_of
from scenewright.engines.unreal.generation import instances
from scenewright.engines.unreal.generation.components import run_tags
from scenewright.engines.unreal.generation.holders import root_of
from scenewright.engines.unreal.ledger import MADE_TAG, REMOVED_TAG, Binding
from scenewright.engines.unreal.link import Op, call, write
from scenewright.engines.unreal.seen import Seen, SlotTarget, component_path, slot_targets
from scenewright.reflection import structs
from scenewright.scene.actors import MESH_COMPONENT, light_pose
from scenewright.scene.merging import alike
from scenewright.scene.records import Actor, AnyComponent, LightComponent, MeshComponent, Transform
from scenewright.scene.transforms import compose, relative_to

_KEEP_WORLD = {"LocationRule": "KeepWorld", "RotationRule": "KeepWorld", "ScaleRule": "KeepWorld"}


class Coat(NamedTuple):
    """A material to put on. Its calls depend on whether its asset can be had."""

    label: str
    slot: Slot
    target: SlotTarget


def movable(component: str, mobility: str = "Movable") -> Op:
    return call(component, "SetMobility", NewMobility=mobility)


def placing(actor: str, pose: Transform) -> Op:
    return call(actor, "K2_SetActorTransform", NewTransform=structs.transform(pose), bSweep=False, bTeleport=True)


def root_pose(seen: Seen, pose: Transform) -> Transform:
    """Where the actor must be for the thing to be at `pose`. They differ once a person has dragged the parts alone."""
    if alike(seen.root_pose, seen.record.transform):
        return pose
    return compose(pose, relative_to(seen.record.transform, seen.root_pose))


def jointing(binding: Binding, old: Actor, new: Actor, library: AssetLibrary) -> list[Op]:
    """Takes the basic shapes of one of our assets to where its joints now have them, once it is in its new pose."""
    if not (binding.proxy and old.mesh and new.mesh and new.mesh.mesh and old.mesh.joints != new.mesh.joints):
        return []
    parts = proxies.rejointed(library.mesh(new.mesh.mesh), old.mesh.joints, new.mesh.joints, new.transform.scale)
    places = {binding.parts[index]: proxies.pose_of(part, new.transform) for index, part in parts.items()}
    for light in new.lights:
        if (pose := light_pose(library, new, light)) != light_pose(library, old, light):
            places[binding.lights[light.name]] = compose(new.transform, pose)
    return [placing(path, pose) for path, pose in places.items()]


def hiding(actor: str, hidden: tuple[bool, bool], editor: bool) -> list[Op]:
    """Hiding in game does not hide in the editor's viewport."""
    ops = [call(actor, "SetActorHiddenInGame", bNewHidden=hidden[0])]
    return [*ops, call(actor, "SetIsTemporarilyHiddenInEditor", bIsHidden=hidden[1])] if editor else ops


def attaching(actor: str, parent: str) -> Op:
    return call(
        actor, "K2_AttachToActor", ParentActor=parent, SocketName="None", **_KEEP_WORLD, bWeldSimulatedBodies=False
    )


def removal(binding: Binding, seen: Seen, editor: bool) -> list[Op]:
    """Takes an actor out of sight and out of the way, and leaves all else about it as it is."""
    ops = [write(binding.path, "Tags", [*_tags(binding, seen.record), REMOVED_TAG])]
    for path in (binding.path, *binding.attendants()):
        ops += [
            *hiding(path, (True, True), editor),
            call(path, "SetActorEnableCollision", bNewActorEnableCollision=False),
        ]
    return ops


def _tags(binding: Binding, actor: Actor) -> list[str]:
    return [*actor.tags, *[MADE_TAG] * binding.ours, *run_tags(binding, actor)]


def _without_pcg(actor: Actor) -> Actor:
    return (
        replace(actor, components=tuple(each for each in actor.components if each is not actor.pcg))
        if actor.pcg
        else actor
    )


class Change:
    """The calls for one actor that is to exist. `seen` is None for one that has only just been spawned."""

    def __init__(
        self, binding: Binding, seen: Seen | None, new: Actor, library: AssetLibrary, editor: bool, is_rebuilt: bool
    ) -> None:
        self._binding, self._seen, self._whole, self._library, self._editor = binding, seen, new, library, editor
        self._old, self._new = _without_pcg(seen.record) if seen else None, _without_pcg(new)
        self._is_rebuilt = is_rebuilt  # its parts and lights are new
        self.coats: list[Coat] = []

    def _differs(self, name: str) -> bool:
        return self._old is None or getattr(self._old, name) != getattr(self._new, name)

    def pose(self, is_carried: bool) -> Iterator[Op]:
        """What `is_carried` arrives with its parent, and keeps its exact place against it."""
        binding, seen, pose = self._binding, self._seen, self._new.transform
        if binding.proxy and (self._is_rebuilt or not seen or seen.record.transform.scale != pose.scale):
            yield placing(binding.path, pose)
            yield from self._holding() if binding.batches else self._layout(binding.proxy)
            return
        if self._differs("transform") and not is_carried:
            yield placing(binding.path, root_pose(seen, pose) if seen else pose)
        if self._old:
            yield from jointing(binding, self._old, self._new, self._library)

    def _layout(self, made: Actor) -> Iterator[Op]:
        assert made.mesh and made.mesh.mesh and self._new.mesh
        binding, pose = self._binding, self._new.transform
        asset = self._library.mesh(made.mesh.mesh)
        shapes = proxies.parts_of(asset, self._new.mesh.joints, pose.scale)
        places = {path: proxies.pose_of(shape, pose) for path, shape in zip(binding.parts, shapes, strict=False)}
        for light in made.lights:
            places[binding.lights[light.name]] = compose(pose, light_pose(self._library, self._new, light))
        if self._is_rebuilt:
            for path, shape in zip(binding.parts, shapes, strict=True):
                yield movable(f"{path}.{MESH_COMPONENT}")
                yield call(f"{path}.{MESH_COMPONENT}", "SetStaticMesh", NewMesh=proxies.mesh_of(asset, shape))
            yield from (movable(component_path(binding, name)) for name in binding.lights)
            for path in places:
                yield write(path, "Tags", [MADE_TAG])
                yield attaching(path, binding.path)
        yield from (placing(path, place) for path, place in places.items())

    def _holding(self) -> Iterator[Op]:
        binding, (holder,) = self._binding, self._binding.parts
        if self._is_rebuilt:
            yield movable(root_of(holder, self._editor))
            yield write(holder, "Tags", [MADE_TAG])
            yield attaching(holder, binding.path)
        yield placing(holder, self._new.transform)

    def attachment(self, paths: Mapping[str, str]) -> Iterator[Op]:
        if self._new.parent and self._differs("parent"):
            yield attaching(self._binding.path, paths[self._new.parent])

    def detachment(self) -> Iterator[Op]:
        if self._old and self._old.parent and self._differs("parent"):
            yield call(self._binding.path, "K2_DetachFromActor", **_KEEP_WORLD)

    def fields(self) -> Iterator[Op]:
        binding, new, path = self._binding, self._new, self._binding.path
        returning = self._seen is not None and self._seen.removed
        everyone = (path, *binding.attendants())
        pcg, was = self._whole.pcg, self._seen and self._seen.record.pcg
        if self._differs("tags") or returning or (pcg != was and not (pcg and pcg.native)):
            yield write(path, "Tags", _tags(binding, self._whole))
        if self._differs("label") or self._is_rebuilt:
            yield call(path, "SetActorLabel", NewActorLabel=new.label, bMarkDirty=True)
            for number, each in enumerate(everyone[1:], 1):
                yield call(each, "SetActorLabel", NewActorLabel=f"{new.label} part {number}", bMarkDirty=True)
        if self._differs("folder") and (self._old or new.folder):
            yield from (call(each, "SetFolderPath", NewFolderPath=new.folder or "None") for each in everyone)
        if returning or (self._differs("hidden") and self._old) or (new.hidden and (self._is_rebuilt or not self._old)):
            before = binding.hidden_before if returning else None
            hidden = before if before and any(before) == new.hidden else (new.hidden, new.hidden)
            yield from (op for each in everyone for op in hiding(each, hidden, self._editor))
        if (self._differs("collision") and self._old) or (not new.collision and (self._is_rebuilt or not self._old)):
            yield from (
                call(each, "SetActorEnableCollision", bNewActorEnableCollision=new.collision) for each in everyone
            )
        earlier = {each.name: each for each in self._old.components} if self._old else {}
        if earlier and earlier.keys() != {each.name for each in new.components}:
            raise Refused(f"The components of {new.label!r} are no longer those that this change knew.")
        for component in new.components:
            yield from self._component(earlier.get(component.name), component)
        yield from self._settings()

    def _paths(self, component: AnyComponent) -> list[str]:
        binding = self._binding
        if self._seen and not self._is_rebuilt:
            return self._seen.paths[component.name]
        parts = binding.surfaces() if isinstance(component, MeshComponent) else []
        return [component_path(binding, component.name), *parts]

    def _component(self, old: AnyComponent | None, new: AnyComponent) -> Iterator[Op]:
        paths = self._paths(new)
        if isinstance(new, MeshComponent):
            yield from self._mesh(old if isinstance(old, MeshComponent) else None, new, paths)
            old = MeshComponent(name="") if old is None or self._is_rebuilt else old  # as a new one is
        elif self._is_rebuilt:
            old = None
        for each in fields_of(new):
            if old is None or getattr(old, each.name) != getattr(new, each.name):
                yield from (each.writing(path, getattr(new, each.name)) for path in paths)
        if old and old.relative != new.relative:
            pose = structs.transform(compose(self._new.transform, new.relative))
            yield call(paths[0], "K2_SetWorldTransform", NewTransform=pose, bSweep=False, bTeleport=True)

    def _mesh(self, old: MeshComponent | None, new: MeshComponent, paths: list[str]) -> Iterator[Op]:
        asset = self._library.mesh(new.mesh) if new.mesh else None
        source, was = (self._library.mesh(each.mesh).source if each and each.mesh else "" for each in (new, old))
        is_swapped = source != was and not self._binding.batches
        self._binding.mass, self._binding.friction, self._binding.bounce = new.mass, new.friction, new.bounce
        if is_swapped:
            if self._new.class_name != "StaticMeshActor":
                raise Refused(
                    f"{self._new.label!r} is a {self._new.class_name}, whose shape is not one mesh to be swapped."
                )
            yield call(paths[0], "SetStaticMesh", NewMesh=source)
        if self._binding.proxy:
            self._binding.proxy = replace(self._new, settings=())
        if asset is None:
            return
        if self._binding.batches and (self._is_rebuilt or not old or old.instances != new.instances):
            yield from instances.filling(self._binding, asset, new.instance_array(), self._is_rebuilt)
        if self._binding.proxy and self._is_rebuilt:
            targets = slot_targets(self._binding, asset, self._library)
        elif is_swapped or not self._seen:
            usual = (self._library.material(each.material).source for each in asset.slots)
            targets = [[SlotTarget(paths[0], index, each)] for index, each in enumerate(usual)]
        else:
            targets = self._seen.slots
        worn = () if is_swapped and old else asset.slots if not old and source else old.slots if old else ()
        for index, slot in enumerate(new.slots):
            if self._is_rebuilt or index >= len(worn) or worn[index] != slot:
                if not (wearers := targets[index] if index < len(targets) else []) and not self._binding.proxy:
                    raise Refused(
                        f"{self._new.label!r} is a {self._new.class_name}, which cannot be painted from here."
                    )
                self.coats += [Coat(self._new.label, slot, each) for each in wearers]

    def _settings(self) -> Iterator[Op]:
        old, new = dict(self._old.settings if self._old else ()), dict(self._new.settings)
        for key in old.keys() | new.keys():
            if old.get(key) != new.get(key) and (tracked := self._binding.tracked.get(key)):
                was, wanted = (json.loads(each.get(key, tracked.original)) for each in (old, new))
                path = component_path(self._binding, tracked.component)
                if tracked.setter:
                    yield call(path, tracked.setter, **{tracked.parameter: wanted})
                else:
                    yield write(path, tracked.reader, _changed_part(was, wanted))

    def mobilities(self) -> dict[str, str]:
        """Those that the new record asks for, where they are new."""
        earlier = {each.name: each.mobility for each in self._old.components} if self._old else {}
        wanted: dict[str, str] = {}
        for index, each in enumerate(self._new.components):
            if earlier.get(each.name) != each.mobility:
                root = next(iter(self._seen.components)) if self._seen and index == 0 else None
                wanted[root or component_path(self._binding, each.name)] = each.mobility
        return wanted

    def needs_mobility(self) -> bool:
        """Whether Unreal would ignore any of it on something Static."""
        old, new = self._old, self._new
        if (
            old is None
            or self._is_rebuilt
            or self._differs("transform")
            or self._differs("parent")
            or self._differs("settings")
        ):
            return True
        return any(
            first != second if isinstance(second, LightComponent) else _shape(first) != _shape(second)
            for first, second in zip(old.components, new.components, strict=False)
        )


def _shape(component: AnyComponent) -> tuple[Any, ...]:
    return component.relative, getattr(component, "mesh", None), component.mobility


def _changed_part(was: Any, wanted: Any) -> Any:
    """Of a large struct, only the fields that change: the others may not all be writable."""
    if isinstance(was, dict) and isinstance(wanted, dict) and len(wanted) > 4:
        return {key: each for key, each in wanted.items() if was.get(key) != each}
    return wanted
