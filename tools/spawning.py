"""New things: what words ask for, as items to place and then as actors."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from pydantic import Field

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Mount
from scenewright.assets.names import Wanted, described, is_color, kind_named, own_kind, require_asset
from scenewright.assets.posing import at_rest
from scenewright.core.arrays import Vec3, vec3
from scenewright.core.colors import parse_color
from scenewright.core.errors import InvalidInput
from scenewright.core.words import stems, tokens
from scenewright.engines.engine import Spawn
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item, asset_name
from scenewright.placement.shell import fitted_sizes
from scenewright.reflection.calls import Call, invoke
from scenewright.reflection.structs import linear_color
from scenewright.scene.actors import class_actor, mesh_actor
from scenewright.scene.indexes import Grouped
from scenewright.scene.records import Actor, Transform
from scenewright.scene.transforms import check_transform
from tools.arguments import Color, Count, Material, Size
from tools.characters.kinds import TALLEST, character_of, size_meant, someone
from tools.context import Context
from tools.editing import material_path, path_of, set_looks
from tools.values import Strict, Words

# Things that are not meshes: each class, with its label and then its other names.
CLASSES = {
    "PointLight": ("point light", "light", "light bulb", "bulb"),
    "SpotLight": ("spotlight", "spot", "spot lamp"),
    "RectLight": ("area light", "rect light", "light panel", "softbox"),
    "CameraActor": ("camera",),
    "ExponentialHeightFog": ("fog", "mist", "haze"),
}
_CLASS_BY_NAME = {"".join(stems(name)): each for each, names in CLASSES.items() for name in (*names, each)}
_FRAMED = ("picture", "whiteboard")  # one size is enough, since they keep their shape
_CUT_TO_FIT = ("wall", "floor", "ceiling", "door", "window")  # only ours can be made to measure
_DIMENSIONS = ("depth", "width", "height")


class Looks(Strict):
    label: Words | None = None
    color: Color | None = None
    material: Material | None = None
    width: Size | None = Field(None, description="Side to side. Unless given, sizes are the asset's real ones.")
    depth: Size | None = Field(None, description="Front to back.")
    height: Size | None = None
    length: Size | None = Field(None, description="Whichever of width and depth is the longer.")


class NewThings(Looks):
    count: Count = 1


@dataclass(frozen=True)
class Blueprint:
    source: str  # a pinned mesh path, or a class
    prototype: Actor
    color: Vec3 | None
    material: str | None
    varied: Callable[[], str] | None = None  # gives each its own source, which is no larger


def blueprint_of(context: Context, asset: str, args: Looks, goal: Goal, *, is_placed: bool = False) -> Blueprint:
    """If it `is_placed` by the goal, a wall, ceiling or curtain is made to fit there."""
    library = context.draft.library
    color = parse_color(args.color) if args.color else None
    if material := args.material:
        material_path(context, material)  # An unknown one is refused before any placing is done.
    words = [word for word in stems(asset) if word not in ("a", "an", "some")]
    for start in range(min(len(words), 3)):
        hue = " ".join(words[:start])
        if (class_name := _CLASS_BY_NAME.get("".join(words[start:]))) and (not hue or is_color(hue)):
            color = color or (parse_color(hue) if hue else None)
            return Blueprint(class_name, class_actor("", CLASSES[class_name][0], class_name), color, None)
    sizes = {name: size for name in _DIMENSIONS if (size := getattr(args, name))}
    own = library.own() | context.draft.assets
    if asset.startswith("/"):
        wanted, mesh = Wanted(""), context.engine.project_mesh(asset) or library.pin_mesh(asset)
    elif found := own_kind(asset, own):
        wanted, mesh = found, own[found.kind]
    elif in_project := _from_project(context, asset):
        wanted, mesh = in_project
    else:
        wanted = require_asset(asset, own, _mount_for(context, goal))
        mesh = "" if not args.length else library.build(wanted.kind)
    color, material = color or (parse_color(wanted.color) if wanted.color else None), material or wanted.material
    if args.length:
        depth, width, _ = np.ptp(at_rest(library.mesh(mesh)).bounds, axis=0)
        sizes.setdefault("depth" if depth > width else "width", args.length)
    sizes = fitted_sizes(context.geometry, wanted.kind, goal) | sizes if is_placed else sizes
    if wanted.kind in _FRAMED and len(sizes) == 1 and "depth" not in sizes:
        usual, (name, size) = KINDS[wanted.kind].params, *sizes.items()
        sizes = {each: usual[each] * size / usual[name] for each in ("width", "height")}
    given, varied = len(sizes), None
    if wanted.kind in KINDS and wanted.kind not in own:
        kind = KINDS[wanted.kind]
        # Built to size where it can be, so that legs and cushions keep their proportions.
        params = {
            name: size
            for name, size in sizes.items()
            if name in kind.limits and kind.limits[name][0] <= size <= kind.limits[name][1]
        }
        if wanted.kind == "person" and (getattr(args, "count", 1) > 1 or _has_people(context)):
            random = np.random.default_rng(len(context.draft.snapshot))
            varied = functools.partial(someone, library, random, params.get("height"))
            params = {"height": TALLEST} | params
        mesh = library.build(wanted.kind, **params)
        sizes = {name: size for name, size in sizes.items() if name not in params}
    built = library.mesh(mesh)
    extents = np.ptp(at_rest(built).bounds, axis=0)
    factors = {axis: sizes[name] / max(extents[axis], 1e-3) for axis, name in enumerate(_DIMENSIONS) if name in sizes}
    scale = 1.0 if given else size_meant(wanted.kind if built.stature else None, wanted.scale)
    rest = next(iter(factors.values())) if given == len(factors) == 1 else scale
    transform = check_transform(Transform(scale=vec3(factors.get(axis, rest) for axis in range(3))))
    return Blueprint(mesh, mesh_actor(library, "", asset_name(built), mesh, transform), color, material, varied)


def _has_people(context: Context) -> bool:
    return any(character_of(context.geometry, each) == "person" for each in context.draft.snapshot)


def _from_project(context: Context, words: str) -> tuple[Wanted, str] | None:
    """One of the project's own meshes, with the looks that the words before its name ask for."""
    if context.engine.level is None or kind_named(words) in _CUT_TO_FIT:
        return None
    if mesh := context.engine.project_mesh(words):
        return Wanted(""), mesh
    said = tokens(words)[:12]
    for start in range(1, len(said)):
        if (looks := described(Wanted(""), said[:start])) and (
            mesh := context.engine.project_mesh(" ".join(said[start:]))
        ):
            return looks, mesh
    return None


def _mount_for(context: Context, goal: Goal) -> Mount | None:
    if not goal.anchors:
        return None
    role = context.geometry.role(goal.anchors[0])
    if goal.relation == "above" or role == "ceiling":
        return "ceiling"
    if goal.relation in ("on", "in", None):
        return "surface" if role == "object" else "wall" if role == "wall" else None
    return None


def new_items(context: Context, blueprint: Blueprint, count: int, label: str | None) -> list[Item]:
    """Stand-ins for actors that do not exist yet."""
    names = [label] if label and count == 1 else free_labels(context, label or blueprint.prototype.label)
    labels = itertools.islice(names, count)
    actors = (replace(blueprint.prototype, id=f"new{number}", label=name) for number, name in enumerate(labels))
    return [Item(context.geometry, actor, new=True) for actor in actors]


def _label_and_group(actor: Actor) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.casefold() for text in (actor.label, actor.folder) if text))


def free_labels(context: Context, name: str) -> Iterator[str]:
    """The name, and then the name with a number, as far as no actor or group has them."""
    taken = Grouped(context.draft.snapshot, _label_and_group)
    labels = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return (label for label in labels if label.casefold() not in taken)


def spawn(context: Context, blueprint: Blueprint, items: Sequence[Item]) -> tuple[str, ...]:
    engine, source = context.engine, blueprint.varied or (lambda: blueprint.source)
    with engine.frame():
        ids = engine.spawn([Spawn(source(), item.actor.label, item.actor.transform) for item in items])
        parents = zip(ids, (item.actor.parent for item in items), strict=True)
        calls = [invoke(each, "K2_AttachToActor", ParentActor=parent) for each, parent in parents if parent]
        actors = [actor for actor in engine.read_actors(ids) if actor]
        if blueprint.color and not blueprint.prototype.mesh:
            calls += [tint(actor, blueprint.color) for actor in actors]
        engine.send(calls)
    if blueprint.prototype.mesh:
        set_looks(context, actors, blueprint.color, blueprint.material)
    return tuple(ids)


def tint(actor: Actor, color: Vec3) -> Call:
    if actor.lights:
        return invoke(path_of(actor), "SetLightColor", NewLightColor=linear_color(color))
    if actor.class_name == "ExponentialHeightFog":
        return invoke(path_of(actor), "SetFogInscatteringColor", Value=linear_color(color))
    raise InvalidInput(f"A {actor.label} has no colour. Leave it out.")
