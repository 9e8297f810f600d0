"""Tells which of a file's joints are our bones. Names find the hands, feet and head, and the tree gives the rest."""

import re
from collections.abc import Mapping

from scenewright.assets.figure import INDEX
from scenewright.characters.people.bvh import Bvh
from scenewright.core.errors import InvalidInput, did_you_mean, quoted

# A mapping need give no more than these.
LANDMARKS = ("Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot")
_CALLED = {"Head": {"head"}, "Hand": {"hand", "wrist"}, "Foot": {"foot", "ankle"}}
_SIDES = {"Left": {"left", "l", "lt", "lf"}, "Right": {"right", "r", "rt"}}
_HELPERS = {"ik", "end", "nub", "site", "top", "target", "pole", "ctrl"}
_IN_BETWEEN = {"twist", "roll"}


def _words(name: str) -> set[str]:
    plain = name.rpartition(":")[2]
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", plain)
    joined = re.fullmatch(r"(left|right|l|r)(hand|wrist|foot|ankle)", plain.casefold())
    return {each.casefold() for each in parts} | set(joined.groups() if joined else ())


def bones_in(file: Bvh, name: str, mapping: Mapping[str, str]) -> dict[str, int]:
    """The file's joint for each of our bones. Where it has fewer, as in a short spine, neighbours share one."""
    names, given = [joint.name for joint in file.joints], {}
    for bone, joint in mapping.items():
        if bone not in INDEX:
            raise InvalidInput(
                f"The mapping names {quoted(bone)}, which is none of our bones.{did_you_mean(bone, INDEX)}"
            )
        if joint not in names:
            raise InvalidInput(
                f"{name} has no joint {quoted(joint)}, which the mapping names.{did_you_mean(joint, names)}"
            )
        given[bone] = names.index(joint)
    found = {bone: given[bone] if bone in given else _landmark(names, bone, name) for bone in LANDMARKS}
    lines = {bone: _line(file, index) for bone, index in found.items()}
    chest, hips = _fork(lines["LeftHand"], lines["RightHand"]), _fork(lines["LeftFoot"], lines["RightFoot"])
    for side in _SIDES:
        arm, leg = (_limb(file, lines[side + end], top) for end, top in (("Hand", chest), ("Foot", hips)))
        if len(arm) < 3 or len(leg) < 3:
            raise InvalidInput(f"{name}: the {side.lower()} arm or leg lacks a joint. {_ADVICE}")
        found |= {f"{side}Shoulder": arm[-4] if arm[3:] else chest, f"{side}Arm": arm[-3], f"{side}ForeArm": arm[-2]}
        toes = [index for index, joint in enumerate(file.joints) if joint.parent == leg[-1] and joint.channels]
        found |= {f"{side}UpLeg": leg[-3], f"{side}Leg": leg[-2], f"{side}Toe": toes[0] if toes else leg[-1]}
    # In some skeletons the collar bones hang from the neck.
    trunk = lines["Head"][lines["Head"].index(_fork(lines["Head"], lines["LeftFoot"])) + 1 : -1]
    count = sum("neck" not in _words(names[each]) and each in lines["LeftHand"] for each in trunk)
    spine, neck = trunk[:count] or [hips], trunk[count:] or [found["Head"]]
    found |= {
        bone: spine[round(at * (len(spine) - 1) / 3)] for at, bone in enumerate(("Spine", "Spine1", "Spine2", "Spine3"))
    }
    return found | {"Hips": hips, "Neck": neck[0], "Neck1": neck[-1]} | given


_ADVICE = f"Give a mapping from our bones to its joints, with at least {', '.join(LANDMARKS)}."


def _landmark(names: list[str], bone: str, file: str) -> int:
    side, part = next(((each, bone.removeprefix(each)) for each in _SIDES if bone.startswith(each)), ("", bone))
    for index, words in enumerate(map(_words, names)):  # A parent comes before its fingers.
        if words & _CALLED[part] and not words & _HELPERS and (not side or words & _SIDES[side]):
            return index
    raise InvalidInput(f"{file}: no joint's name tells that it is the {bone}. {_ADVICE}", joints=names[:200])


def _line(file: Bvh, index: int) -> list[int]:
    """From the root down to it."""
    line = [index]
    while (parent := file.joints[line[-1]].parent) >= 0:
        line.append(parent)
    return line[::-1]


def _fork(first: list[int], second: list[int]) -> int:
    return [each for each, other in zip(first, second, strict=False) if each == other][-1]


def _limb(file: Bvh, line: list[int], top: int) -> list[int]:
    return [each for each in line[line.index(top) + 1 :] if not _words(file.joints[each].name) & _IN_BETWEEN]
