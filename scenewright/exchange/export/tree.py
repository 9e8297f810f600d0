"""A scene as a tree of nodes, whose poses are in Unreal's units and multiply as matrices do.

Unreal never lets a parent's scale shear a child, and both formats would. So an actor with anything attached has no
scale of its own, and its mesh is a child that has it.
"""

import math
from collections import Counter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, vec3
from scenewright.exchange.export.models import Model, Models
from scenewright.render import photometry
from scenewright.render.drawlist import DrawList, is_drawn, place
from scenewright.scene.actors import light_pose
from scenewright.scene.records import ONE, ZERO, Actor, CameraComponent, LightComponent, Transform
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.transforms import compose, relative_to

_MOST_INNER_NODES = 100_000  # An asset whose copies would have more links or nodes than this is written in one piece.
_DEEPEST = 100  # Readers recurse, so what is attached deeper starts again at the top.


class Light(NamedTuple):
    source: LightComponent
    strength: float  # lux from a sun, cd/m² from the sky, and else candelas
    exposure: float  # the factor with which it shows at an exposure of 1 as it does in the viewport


class Node(Struct, eq=False):
    """A light or a camera faces its +X. Only a node that holds nothing itself has children."""

    name: str
    pose: Transform
    holds: Model | Light | CameraComponent | None = None
    instances: Floats | None = None  # of the model, as `MeshComponent.instance_array` has them
    hidden: bool = False  # with all its children
    actor: Actor | None = None  # on the topmost of an actor's nodes
    children: "list[Node]" = []


def tree_of(snapshot: Snapshot, library: AssetLibrary, merged: bool) -> list[Node]:
    """The roots, of which the first is the saved view. If `merged`, an actor that is one thing is one node."""
    view, contents = snapshot.view, _Contents(snapshot, library)
    roots = [Node("Saved view", Transform(view.location, view.rotation), CameraComponent(name="", fov=view.fov))]
    pending = [(actor, roots, 0) for actor in snapshot if not (actor.parent and actor.parent in snapshot)]
    for actor, siblings, depth in pending:
        pose, attached, own = _unscaled(actor.transform), snapshot.children(actor.id), contents.of(actor)
        if depth:
            pose = relative_to(_unscaled(snapshot[actor.parent or ""].transform), pose)
        node = Node(actor.label, pose, hidden=actor.hidden and not attached, actor=actor, children=own)
        if merged and not attached and len(own) == 1 and _unscaled(own[0].pose) == Transform():
            node = replace(own[0], name=actor.label, pose=replace(pose, scale=own[0].pose.scale), actor=actor)
        for each in own if node.hidden else ():
            each.hidden = False  # One switch then shows it all.
        siblings.append(node)
        pending += [(each, node.children, depth + 1) if depth < _DEEPEST else (each, roots, 0) for each in attached]
    return roots


def _unscaled(transform: Transform) -> Transform:
    return Transform(transform.location, transform.rotation)


class _Contents:
    """An actor's own mesh, lights and camera."""

    def __init__(self, snapshot: Snapshot, library: AssetLibrary) -> None:
        self._library, self._models = library, Models(library)
        self._copies = Counter(actor.mesh.mesh for actor in snapshot if actor.mesh)
        self._covered = _covered_ground(snapshot, library)
        lit = [(actor, light) for actor in snapshot for light in actor.lights if _shines(actor, light)]
        lux = sum(_lux_on_ground(*each) for each in lit)
        lamps = [photometry.lumens(light) for _, light in lit if photometry.is_lamp(light)]
        # The viewport shows a white surface as its light, where these formats divide by π.
        self._daylight = math.pi * photometry.daylight_shown(lux) / max(lux, 0.01)
        self._lamplight = math.pi * photometry.lamp_gain(lux, lamps)

    def of(self, actor: Actor) -> list[Node]:
        nodes = self._mesh(actor)
        for each in actor.components:
            if isinstance(each, LightComponent):
                pose = _within(actor, light_pose(self._library, actor, each))
                nodes.append(Node("light", pose, self._light(each), hidden=not _shines(actor, each)))
            elif isinstance(each, CameraComponent):
                nodes.append(Node("camera", _within(actor, each.relative), each))
        return nodes

    def _mesh(self, actor: Actor) -> list[Node]:
        component, scale = actor.mesh, actor.transform.scale
        if not (component and component.mesh) or component.instances == b"":
            return []
        asset, instances = self._library.mesh(component.mesh), component.instances
        inner = self._copies[component.mesh] * (len(asset.joints) + len(asset.nodes))
        glow = photometry.glow_of(actor.lights) if actor.lights else ZERO
        whole = instances is not None or inner > _MOST_INNER_NODES
        model = self._models.of(component.mesh, component.slots, glow, component.joints, scale, whole)
        hidden = not is_drawn(actor) or actor.id in self._covered
        return [Node("mesh", Transform(scale=scale), model, component.instance_array() if instances else None, hidden)]

    def _light(self, light: LightComponent) -> Light:
        if light.kind in ("directional", "sky"):
            return Light(light, max(light.intensity, 0.0), self._daylight)
        return Light(
            light, max(light.candelas(), 0.0) if light.outer_cone > 0 or light.kind != "spot" else 0.0, self._lamplight
        )


def _within(actor: Actor, pose: Transform) -> Transform:
    offsets = zip(pose.location, actor.transform.scale, strict=True)
    return Transform(vec3(offset * factor for offset, factor in offsets), pose.rotation, ONE)


def _height_of_sun(actor: Actor, light: LightComponent) -> float:
    """The sine of its elevation."""
    return -math.sin(math.radians(compose(actor.transform, light.relative).rotation[0]))


def _shines(actor: Actor, light: LightComponent) -> bool:
    if actor.hidden or not light.visible or light.intensity <= 0:
        return False
    if light.kind == "directional":
        return _height_of_sun(actor, light) > -1e-6
    return light.kind == "sky" or photometry.is_lamp(light)


def _lux_on_ground(actor: Actor, light: LightComponent) -> float:
    lux = light.intensity * float(photometry.light_color(light) @ photometry.LUMINANCE)
    if light.kind == "directional":
        return lux * max(_height_of_sun(actor, light), 1 / 3)
    return lux * math.pi if light.kind == "sky" else 0.0


def _covered_ground(snapshot: Snapshot, library: AssetLibrary) -> set[str]:
    """What the viewport leaves out, since it would flicker through a landscape."""
    drawn = (actor for actor in snapshot if is_drawn(actor) and actor.mesh and actor.mesh.mesh)
    grounds = [actor for actor in drawn if actor.mesh and library.mesh(actor.mesh.mesh or "").role == "ground"]
    shown = DrawList([item for actor in grounds for item in place(actor, library)])
    return {actor.id for actor in grounds} - {item.actor.id for item in shown.placed}
