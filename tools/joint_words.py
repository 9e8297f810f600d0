"""Joints, and changes to them, in words."""

from collections.abc import Iterator

from scenewright.assets.form import Joint
from scenewright.core.words import listed
from scenewright.engines.stage.joints import UNITS
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.references.nouns import unnumbered

_SLIGHT = 0.5  # degrees or centimetres
_MOST_NAMED = 6


def value_in_words(joint: Joint, value: float) -> str:
    return f"{round(value, 1) + 0.0:g}{UNITS[joint.kind]}"


def part_of(actor: Actor, joint: Joint) -> str:
    """Such as "top drawer of the dresser"; but a door's door is the door."""
    return actor.label if unnumbered(actor.label) == joint.name else f"{joint.name} of the {actor.label}"


def _opens(joint: Joint) -> bool:
    return joint.limits[0] == 0 and not joint.servo


def _extent(joint: Joint, value: float) -> str:
    """Nothing if it is shut, or open as far as usual."""
    is_plain = min(abs(value - each) for each in (*joint.limits, joint.rest)) < _SLIGHT / 5
    return "" if is_plain else f" to {value_in_words(joint, value)}"


def joint_changes(before: Geometry, after: Geometry, old: Actor, new: Actor, name: str) -> Iterator[str]:
    """A sentence for each kind of change, with `name` for the actor."""
    if not (old.mesh and new.mesh and old.mesh.mesh == new.mesh.mesh and old.mesh.joints != new.mesh.joints):
        return
    pairs = zip(before.joints(old), after.joints(new), strict=True)
    changes = [(joint, was, now) for (joint, was), (_, now) in pairs if was != now]
    changes = [each for each in changes if abs(each[2] - each[1]) >= _SLIGHT / 5] or changes[:1]
    alike: dict[tuple[str, str], list[str]] = {}
    for joint, was, now in changes:
        if _opens(joint):
            alike.setdefault(("Opened" if now > was else "Closed", _extent(joint, now)), []).append(joint.name)
    for (verb, extent), parts in alike.items():
        is_whole = len(after.joints(new)) == 1 and parts[0] in (after.kind(new), unnumbered(new.label))
        yield f"{verb} {name}{extent}." if is_whole else f"{verb} the {listed(parts)} of {name}{extent}."
    if posed := [f"{joint.name} {value_in_words(joint, now)}" for joint, _, now in changes if not _opens(joint)]:
        rest = [f"{len(posed) - _MOST_NAMED} more"] * (len(posed) > _MOST_NAMED)
        yield f"Moved the joints of {name}: {listed([*posed[:_MOST_NAMED], *rest])}."


def joint_facts(geometry: Geometry, actor: Actor) -> list[str]:
    """For a model: "top drawer: 0 cm, from 0 cm to 30 cm"."""
    return [
        f"{joint.name}: {now}, from {low} to {high}{', driven' * bool(joint.servo)}"
        for joint, value in geometry.joints(actor)
        for now, low, high in [[value_in_words(joint, each) for each in (value, *joint.limits)]]
    ]


def open_parts(geometry: Geometry, actor: Actor) -> list[str]:
    return [joint.name for joint, value in geometry.joints(actor) if _opens(joint) and value > _SLIGHT]


def joints_in_words(geometry: Geometry, actor: Actor) -> str:
    opened = open_parts(geometry, actor)
    states = [
        f"{joint.name} at {value_in_words(joint, value)}"
        if not _opens(joint)
        else f"{joint.name} open{_extent(joint, value)}"
        if joint.name in opened
        else f"{joint.name} shut"
        for joint, value in geometry.joints(actor)
    ]
    return f"It has its {listed(states)}." if states else ""
