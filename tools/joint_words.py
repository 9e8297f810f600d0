"""Joints, and changes to them, in words."""

from collections.abc import Iterator, Sequence

from scenewright.assets.figure import INDEX
from scenewright.assets.form import Joint
from scenewright.core.words import abridged, listed
from scenewright.engines.stage.joints import UNITS
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.references.nouns import unnumbered
from tools.characters.kinds import character_of

_SLIGHT = 0.5  # degrees or centimetres
_MOST_NAMED = 6


def value_in_words(joint: Joint, value: float) -> str:
    return f"{round(value, 1) + 0.0:g}{UNITS[joint.kind]}"


def part_of(actor: Actor, joint: Joint) -> str:
    """Such as "top drawer of the dresser"; but a door's door is the door."""
    return actor.label if unnumbered(actor.label) == joint.name else f"{joint.name} of the {actor.label}"


def _opens(joint: Joint) -> bool:
    return joint.limits[0] == 0 and not (joint.servo or joint.follows)


def _extent(joint: Joint, value: float) -> str:
    """Nothing if it is shut, or open as far as usual."""
    is_plain = min(abs(value - each) for each in (*joint.limits, joint.rest)) < _SLIGHT / 5
    return "" if is_plain else f" to {value_in_words(joint, value)}"


def joint_changes(before: Geometry, after: Geometry, old: Actor, new: Actor, name: str) -> Iterator[str]:
    """A sentence for each kind of change, with `name` for the actor."""
    if not (old.mesh and new.mesh and old.mesh.mesh == new.mesh.mesh and old.mesh.joints != new.mesh.joints):
        return
    if old.transform != new.transform and character_of(after, new):  # Its limbs move wherever it goes.
        return
    pairs = zip(before.joints(old), after.joints(new), strict=True)
    changes = [(joint, was, now) for (joint, was), (_, now) in pairs if was != now]
    changes = [each for each in changes if abs(each[2] - each[1]) >= _SLIGHT / 5] or changes[:1]
    alike: dict[tuple[str, str], list[str]] = {}
    for joint, was, now in changes:
        if _opens(joint):
            alike.setdefault(("Opened" if now > was else "Closed", _extent(joint, now)), []).append(joint.name)
    for (verb, extent), parts in alike.items():
        yield f"{verb} {name}{extent}." if _is_whole(after, new) else f"{verb} the {listed(parts)} of {name}{extent}."
    if posed := [(joint, now) for joint, _, now in changes if not _opens(joint)]:
        yield f"Moved the joints of {name}: {_pose_in_words(posed)}."


def joint_facts(geometry: Geometry, actor: Actor) -> list[str]:
    """For a model: "top drawer: 0 cm, from 0 cm to 30 cm"."""
    if character_of(geometry, actor) == "person":
        return [f"BONE_yaw, BONE_roll and BONE_pitch, in degrees, for {', '.join(INDEX)}"]
    return [
        f"{joint.name}: {now}, from {low} to {high}{', driven' * bool(joint.servo)}"
        for joint, value in geometry.joints(actor)
        for now, low, high in [[value_in_words(joint, each) for each in (value, *joint.limits)]]
    ]


def open_parts(geometry: Geometry, actor: Actor) -> list[str]:
    return [joint.name for joint, value in geometry.joints(actor) if _opens(joint) and value > _SLIGHT]


def joints_in_words(geometry: Geometry, actor: Actor) -> str:
    """Which parts are open and which shut, or how a robot stands."""
    if character_of(geometry, actor):
        return "It can be sent somewhere."
    alike: dict[str, list[str]] = {}
    for joint, value in geometry.joints(actor):
        if _opens(joint):
            alike.setdefault(f"open{_extent(joint, value)}" if value > _SLIGHT else "shut", []).append(joint.name)
    sentences = [
        f"It is {state}."
        if _is_whole(geometry, actor)
        else f"Its {listed(parts)} {'are' if parts[1:] else 'is'} {state}."
        for state, parts in alike.items()
    ]
    posed = [(joint, value) for joint, value in geometry.joints(actor) if not _opens(joint)]
    return " ".join([*sentences, f"Its joints: {_pose_in_words(posed)}."] if posed else sentences)


def _pose_in_words(values: Sequence[tuple[Joint, float]]) -> str:
    return listed(abridged((f"{joint.name} {value_in_words(joint, value)}" for joint, value in values), _MOST_NAMED))


def _is_whole(geometry: Geometry, actor: Actor) -> bool:
    """Whether it goes by the name of its one part, as a door does."""
    return [joint.name for joint, _ in geometry.joints(actor)] == [geometry.kind(actor)]
