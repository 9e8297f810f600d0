"""An account of a change, made only from the records before and after it."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from scenewright.core.arrays import Floats
from scenewright.core.colors import color_family, color_in_words
from scenewright.core.rotations import normalize_degrees
from scenewright.core.words import listed, plural, singular
from scenewright.placement.items import Item, asset_name, size_in_words
from scenewright.scene.geometry import DOWN, TOUCH, Geometry
from scenewright.scene.records import Actor, LightComponent
from scenewright.scene.references.nouns import unnumbered
from scenewright.scene.snapshot import Diff, creation_order
from scenewright.scene.tracing import trace
from scenewright.scene.whereabouts import color_word, gap_between, holder_of, material_of, whereabouts
from tools.growing.telling import regenerations
from tools.joint_words import joint_changes

_MOST_LOCATED = 60  # beyond this many things, nobody reads where each one is
_MOST_PRECISE = 12
_MOST_SENTENCES = 6
_NEIGHBOURLY = 60.0
_UNCOUNTED = ("fog", "bread", "cheese", "paper", "soap")
_NAME = "\0"
# The numbers and switches of components that have no sentence of their own, by their fields.
_VALUES = {"cast_shadow": "shadow", "cast_shadows": "shadows", "fov": "field of view"} | {
    name.replace(" ", "_"): name
    for name in (
        *("collision", "gravity", "mass", "attenuation radius", "source radius", "inner cone", "outer cone"),
        *("source width", "source height", "source angle", "density", "height falloff", "max opacity"),
        *("start distance", "aspect ratio"),
    )
}


def length_in_words(centimetres: float) -> str:
    return (
        f"{centimetres / 100:.3g} m"
        if centimetres >= 200
        else f"{centimetres:.{0 if centimetres >= 10 else 1}f} cm".replace(".0 ", " ")
    )


def narrate(before: Geometry, after: Geometry, diff: Diff, subjects: Collection[str], returned: Collection[str]) -> str:
    """What changed, the subjects first. Empty if nothing did. The `returned` have come back, and are not new."""
    regenerated, told = regenerations(before.snapshot, after.snapshot, diff, returned)
    pairs = [diff.actors[each] for each in sorted(diff.actors, key=creation_order) if each not in told]
    sentences = list(_additions(after, [new for old, new in pairs if new and not old and new.id not in returned]))
    if back := [new for _, new in pairs if new and new.id in returned]:
        sentences.insert(0, f"Brought back {_names(back)}.")
    if removed := [old for old, new in pairs if old and not new]:
        sentences.append(f"Removed {_names(removed)}.")
    modified = [(old, new) for old, new in pairs if old and new]
    followers = [(old, new) for old, new in modified if subjects and new.id not in subjects and _only_moved(old, new)]
    detailed = len(modified) <= _MOST_LOCATED
    alike: dict[str, list[Actor]] = {}
    following = {new.id for _, new in followers}
    for old, new in (pair for pair in modified if pair[1].id not in following):
        for template in _changes(before, after, old, new, detailed, alone=len(modified) - len(followers) <= 2):
            alike.setdefault(template, []).append(new)
    sentences += [template.replace(_NAME, _names(actors), 1) for template, actors in alike.items()]
    sentences += _consequences(before, after, followers, detailed)
    if diff.view:
        sentences.append("Moved the saved view.")
    if len(sentences) > _MOST_SENTENCES:
        sentences[_MOST_SENTENCES - 1 :] = [f"In all, {len(diff.actors)} things changed."]
    is_cause = not subjects or not told.isdisjoint(subjects)
    return " ".join([*regenerated, *sentences] if is_cause else [*sentences, *regenerated])


def assumed_fronts(geometry: Geometry, actors: Iterable[Actor]) -> str:
    """For the actors whose fronts a request went by."""
    guessed = [
        actor
        for actor in actors
        if (asset := geometry.asset(actor)) and asset.source and (asset.front_assumed or not asset.has_front)
    ]
    if not guessed:
        return ""
    return f"The shape of {_names(guessed)} does not show a front, so one was assumed. If it is wrong, ask for a turn."


def _only_moved(old: Actor, new: Actor) -> bool:
    is_as_large = new.parent is not None or old.transform.scale == new.transform.scale
    return old.transform != new.transform and is_as_large and old.components == new.components


def _names(actors: Sequence[Actor]) -> str:
    counts = Counter[str]()
    for actor in actors:
        counts[unnumbered(actor.label)] += (actor.instance_count or 1) if actor.yields else 1
    if len(counts) > 5:
        return f"{len(actors)} things"
    single = {unnumbered(actor.label): actor.label for actor in actors}
    return listed(f"the {single[name]}" if number == 1 else counted(number, name) for name, number in counts.items())


def counted(number: int, name: str) -> str:
    """Such as "2 chairs". A name such as SM_Chair has no plural."""
    return f"{number} × {name}" if "_" in name else f"{number} {plural(name)}"


def article_for(name: str) -> str:
    return "an " if name[0].lower() in "aeiou" else "a "


def _additions(after: Geometry, actors: list[Actor]) -> Iterator[str]:
    groups: dict[str, list[Actor]] = {}
    for actor in actors:
        groups.setdefault(_indefinite(after, actor), []).append(actor)
    for name, group in groups.items():
        article = "" if singular(name) != name or name.endswith(_UNCOUNTED) else article_for(name)
        what = f"{article}{name}" if len(group) == 1 else f"{len(group)} {plural(name)}"
        if after.is_foreign(group[0]):  # A mesh's name is no noun.
            what = group[0].label if len(group) == 1 else f"{len(group)} × {name}"
        elif len(group) == 1 and not name.endswith(group[0].label):
            what += f" called “{group[0].label}”"
        places = _places(after, group) if len(actors) <= _MOST_LOCATED else {}
        if len(places) > 1:
            yield f"Added {what}: {listed(f'{number} {place}' for place, number in places.items())}."
        else:
            yield f"Added {what} {next(iter(places), '')}".rstrip() + "."


def _indefinite(geometry: Geometry, actor: Actor) -> str:
    """Its kind, after the colour and material if they are not the asset's own."""
    asset = geometry.asset(actor)
    if not (asset and actor.mesh):
        return unnumbered(actor.label)
    if asset.source:
        return asset.name
    own, usual = actor.mesh.slots[0], asset.slots[0]
    color = color_word(geometry, actor) if own.color and own.color != usual.color else None
    material = material_of(actor) if own.material != usual.material else None
    return " ".join(filter(None, [color, material, asset_name(asset)])).replace("_", " ")


def _places(geometry: Geometry, group: list[Actor]) -> Counter[str]:
    """Precisely, if that is the same for them all."""
    precise = Counter(_place(geometry, actor, True, group) for actor in group[:_MOST_PRECISE])
    if len(precise) == 1 and len(group) <= _MOST_PRECISE:
        return precise
    return Counter(whereabouts(geometry, actor) for actor in group)


def _place(geometry: Geometry, actor: Actor, precisely: bool, peers: Sequence[Actor] = ()) -> str:
    """On a floor, which says little, also what it is by. A light is over something."""
    place = whereabouts(geometry, actor)
    if precisely and actor.lights and not actor.mesh and actor.lights[0].kind not in ("directional", "sky"):
        spot = np.array(actor.transform.location)
        hit = trace(geometry, spot, spot + DOWN * 1000, lambda other: not other.hidden, triangles=False)
        return f"above the {hit.actor.label}" if hit else ""
    if not precisely or geometry.role(actor) != "object":
        return place
    holder = holder_of(geometry, actor)
    if holder and geometry.role(holder) == "object":
        return place
    box = geometry.box(actor)
    near = [
        other
        for other in geometry.meshes_near(box, _NEIGHBOURLY)
        if other is not actor
        and other not in peers
        and other.instance_count is None
        and geometry.role(other) == "object"
        and (holder is None or geometry.role(holder) == "wall" or geometry.box(other)[0, 2] < box[0, 2] + 5)
        and (geometry.box(other)[0, 2] <= box[0, 2] + 0.1 or holder_of(geometry, other) is not actor)
    ]
    other = min(near, key=lambda each: gap_between(geometry, actor, each), default=None)
    if other is None:
        return place
    its, middle = geometry.box(other), box.mean(0)
    over = (its[0, :2] < middle[:2]).all() and (middle[:2] < its[1, :2]).all()
    return f"{place}, {'near' if not over else 'above' if middle[2] > its[1, 2] else 'under'} the {other.label}"


def _changes(before: Geometry, after: Geometry, old: Actor, new: Actor, detailed: bool, alone: bool) -> list[str]:
    """A sentence for each kind of change, with `_NAME` for the actor, so that like ones can be joined."""
    sentences = _pose_changes(before, after, old, new, detailed, alone)
    sentences += joint_changes(before, after, old, new, _NAME)
    if (old.instance_count or 0) != (new.instance_count or 0):
        sentences.append(
            f"Gave {_NAME} {new.instance_count or 0:,} instances, in place of {old.instance_count or 0:,}."
        )
    if old.label != new.label:
        sentences.append(f"Renamed “{old.label}” to “{new.label}”.")
    if old.hidden != new.hidden:
        sentences.append(f"Hid {_NAME}." if new.hidden else f"Showed {_NAME}.")
    if old.locked != new.locked:
        sentences.append(f"{'Locked' if new.locked else 'Unlocked'} {_NAME}.")
    if old.folder != new.folder:
        sentences.append(f"Grouped {_NAME} as “{new.folder}”." if new.folder else f"Ungrouped {_NAME}.")
    if old.mesh and new.mesh and old.mesh.mesh != new.mesh.mesh and before.role(old) == after.role(new) == "wall":
        sentences.append(f"Changed the openings in {_NAME}.")
    elif old.mesh and new.mesh and old.mesh.mesh != new.mesh.mesh and before.kind(old) == after.kind(new):
        sentences.append(f"Changed the model of {_NAME}.")
    elif old.mesh and new.mesh and old.mesh.mesh != new.mesh.mesh:
        sentences.append(f"Gave {_NAME} the shape of a {after.kind(new) or 'nothing'}.")
    elif material_of(old) != material_of(new):
        color = f"{color_word(after, new)} " if new.mesh and new.mesh.slots and new.mesh.slots[0].color else ""
        if new.mesh and new.mesh.slots and after.library.material(new.mesh.slots[0].material).source:
            sentences.append(f"Gave {_NAME} the {color}material {material_of(new)}.")
        else:
            sentences.append(f"Made {_NAME} {color}{str(material_of(new)).replace('_', ' ')}.")
    elif before.color(old) != after.color(new):
        paint = after.color(new)
        sentences.append(f"Painted {_NAME} {color_in_words(paint)}." if paint else f"Took the paint off {_NAME}.")
    for was, now in zip(old.lights[:1], new.lights[:1], strict=False):
        sentences += _light_changes(was, now, alone)
    return sentences or list(dict.fromkeys(_value_changes(old, new))) or [f"Changed {_NAME}."]


def _value_changes(old: Actor, new: Actor) -> Iterator[str]:
    for was, now in ((old, new), *zip(old.components, new.components, strict=False)):
        for field, name in _VALUES.items():
            if (value := getattr(now, field, None)) != getattr(was, field, None):
                yield _set(name, value)
    before, after = dict(old.settings), dict(new.settings)
    for key in sorted(before.keys() | after.keys()):
        if before.get(key) != after.get(key):
            name = re.sub(r"^(?:K2_|BP_)?(?:b|Get|Is)?(?:Enable)?(?=[A-Z])", "", key.rpartition(".")[2])
            value = json.loads(after[key]) if key in after else {"true": False, "false": True}.get(before[key])
            yield _set(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower(), value)


def _set(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"Turned {'on' if value else 'off'} the {name} of {_NAME}."
    if isinstance(value, int | float | str):
        return f"Set the {name} of {_NAME} to {f'“{value[:60]}”' if isinstance(value, str) else f'{value:,.6g}'}."
    return f"{'Reset' if value is None else 'Changed'} the {name} of {_NAME}."


def _pose_changes(before: Geometry, after: Geometry, old: Actor, new: Actor, detailed: bool, alone: bool) -> list[str]:
    was, now, sentences = old.transform, new.transform, []
    distance = float(np.linalg.norm(np.subtract(now.location, was.location)))
    if was.scale != now.scale:
        sentences.append(
            f"Resized {_NAME} to {size_in_words(after, new)}." if alone and new.mesh else f"Resized {_NAME}."
        )
    if after.is_foreign(new):  # Its pivot swings when it turns or grows where it stands.
        moves = (Item(after, new).middle - Item(before, old).middle, (after.box(new) - before.box(old)).mean(0))
        distance = round(min(float(np.linalg.norm(each)) for each in moves), 4)
    if distance > TOUCH and was.scale == now.scale and (centre := _centre_of_ball(after, new)) is not None:
        distance = round(float(np.linalg.norm(now.apply(centre) - was.apply(centre))), 4)
        if distance > TOUCH:  # It has rolled, and which way up it lies means nothing.
            was = replace(was, rotation=now.rotation)
    degrees = normalize_degrees(now.rotation[1] - was.rotation[1])
    is_turned = not np.allclose(was.rotation, now.rotation, rtol=0, atol=0.5 if distance else 0)
    level = np.allclose(was.rotation[::2], now.rotation[::2], atol=0.5)
    follows_slope = (
        was.rotation[::2] != now.rotation[::2] and after.has_terrain and distance > 0 and bool(after.supports(new))
    )
    if (abs(degrees) > 0.5 if follows_slope else is_turned) and (alone or distance < 1):
        level |= follows_slope
        side = "round" if abs(degrees) > 179 else f"{abs(degrees):.3g}° to the {'right' if degrees > 0 else 'left'}"
        sentences.append(f"Turned {_NAME} {side}." if level else f"Tilted {_NAME}." if new.mesh else f"Aimed {_NAME}.")
    if distance >= (1 if sentences else 1e-9):
        far = f" {length_in_words(distance)}" if alone else ""
        place = _place(after, new, alone) if detailed else ""
        sentences.insert(int(was.scale != now.scale), f"Moved {_NAME}{far}" + (f", now {place}." if place else "."))
    return sentences


def _centre_of_ball(geometry: Geometry, actor: Actor) -> Floats | None:
    """In its own space. None unless it is one sphere."""
    shapes = asset.colliders if (asset := geometry.asset(actor)) and actor.instance_count is None else ()
    if len(shapes) != 1 or shapes[0].kind != "sphere":
        return None
    sizes = np.abs(np.multiply(shapes[0].size, actor.transform.scale))
    return np.array(shapes[0].center) if np.allclose(sizes, sizes[0]) else None


def _light_changes(was: LightComponent, now: LightComponent, alone: bool) -> Iterator[str]:
    if was.visible != now.visible:
        yield f"Switched {_NAME} {'on' if now.visible else 'off'}."
    if was.intensity != now.intensity:
        unit = {"directional": "lux", "sky": "cd/m²"}.get(now.kind, now.units.lower())
        amount = f" to {now.intensity:,.{0 if now.intensity >= 10 else 2}f} {unit}" if alone else ""
        yield f"{'Brightened' if now.intensity > was.intensity else 'Dimmed'} {_NAME}{amount}."
    if now.use_temperature and (was.temperature, was.use_temperature) != (now.temperature, True):
        yield f"Set {_NAME} to {now.temperature:,.0f} K."
    elif was.color != now.color:
        yield f"Made the light of {_NAME} {color_family(now.color)}."


def _consequences(before: Geometry, after: Geometry, followers: list[tuple[Actor, Actor]], detailed: bool) -> list[str]:
    """Of things that moved without being asked to."""
    places: dict[str, list[Actor]] = {}
    for old, new in followers:
        place = whereabouts(after, new) if detailed else ""
        places.setdefault("" if not detailed or place == whereabouts(before, old) else place, []).append(new)
    sentences = [
        f"{_names(actors)} ended up {place}." if place else f"{_names(actors)} moved along."
        for place, actors in places.items()
    ]
    return [sentence[0].upper() + sentence[1:] for sentence in sentences]
