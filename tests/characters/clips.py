"""A made-up walk, written as different tools would write it. It imports nothing of ours."""

import numpy as np
from scipy.spatial.transform import Rotation

# A T-pose in centimetres, Y up, facing +Z: the parent and the offset of each joint of the left side and the middle.
_JOINTS = {
    "Hips": ("", (0, 0, 0)),
    "Spine": ("Hips", (0, 12, 0)),
    "Chest": ("Spine", (0, 16, 0)),
    "Neck": ("Chest", (0, 18, 0)),
    "Head": ("Neck", (0, 10, 0)),
    "LeftShoulder": ("Chest", (4, 12, 0)),
    "LeftArm": ("LeftShoulder", (12, 0, 0)),
    "LeftForeArm": ("LeftArm", (27, 0, 0)),
    "LeftHand": ("LeftForeArm", (24, 0, 0)),
    "LeftUpLeg": ("Hips", (9, -4, 0)),
    "LeftLeg": ("LeftUpLeg", (0, -45, 0)),
    "LeftFoot": ("LeftLeg", (0, -42, 0)),
    "LeftToe": ("LeftFoot", (0, -7, 13)),
}
JOINTS = _JOINTS | {
    name.replace("Left", "Right"): (parent.replace("Left", "Right"), (-x, y, z))
    for name, (parent, (x, y, z)) in _JOINTS.items()
    if "Left" in name
}


def turns_at(times):
    swing, still = np.sin(2 * np.pi * times), np.zeros(len(times))
    angles = {"Hips": (still, 25 * times, 3 * swing), "Chest": (still + 5, 8 * swing, still)}
    for side, sign in (("Left", 1), ("Right", -1)):
        angles[f"{side}UpLeg"], angles[f"{side}Leg"] = (
            (25 * sign * swing, still, still),
            (25 - 20 * sign * swing, still, still),
        )
        angles[f"{side}Arm"] = (still, 15 * swing, still - 70 * sign)
        angles[f"{side}ForeArm"] = (still, still - 30 * sign, still)
    return {
        name: Rotation.from_euler("ZYX", np.transpose(angles.get(name, (still,) * 3))[:, ::-1], degrees=True)
        for name in JOINTS
    }


def hips_at(times):
    return np.column_stack([20 * times**2, 96 + np.cos(4 * np.pi * times), 110 * times])


def places_at(times):
    turns, found = turns_at(times), {}
    for name, (parent, offset) in JOINTS.items():
        origin, frame = found.get(parent, (hips_at(times), None))
        found[name] = (origin + frame.apply(offset), frame * turns[name]) if parent else (origin, turns[name])
    return {name: place for name, (place, _) in found.items()}


def written(order="ZXY", rate=60, unit=1.0, named=str, z_up=False, places=False, bone_axes=False, seconds=3.0):
    """With `places` every joint has position channels. With `bone_axes` each has axes of its own, as from FBX."""
    times = np.arange(round(seconds * rate) + 1) / rate
    turns, lines, columns = turns_at(times), ["HIERARCHY"], []
    whole = Rotation.from_euler("x", 90 * z_up, degrees=True)
    own = {name: Rotation.random(rng=index) if bone_axes else whole.inv() for index, name in enumerate(JOINTS)} | {
        "": whole.inv()
    }

    def add(name, depth):
        parent, offset = JOINTS[name]
        offset, has_places = own[parent].inv().apply(offset) * unit, places or not parent
        channels = ["Xposition", "Yposition", "Zposition"] * has_places + [f"{axis}rotation" for axis in order]
        tab = "\t" * depth
        lines.extend([f"{tab}{'JOINT' if parent else 'ROOT'} {named(name)}", tab + "{"])
        lines.extend(
            [
                f"{tab}\tOFFSET {' '.join(f'{each:.7f}' for each in offset)}",
                f"{tab}\tCHANNELS {len(channels)} {' '.join(channels)}",
            ]
        )
        columns.extend(
            [np.tile(offset, (len(times), 1)) if parent else whole.apply(hips_at(times)) * unit] * has_places
        )
        columns.append((own[parent].inv() * turns[name] * own[name]).as_euler(order, degrees=True))
        children = [each for each, (above, _) in JOINTS.items() if above == name]
        for child in children:
            add(child, depth + 1)
        lines.extend(
            [f"{tab}\tEnd Site", tab + "\t{", f"{tab}\t\tOFFSET 0 0 0", tab + "\t}"] * (not children) + [tab + "}"]
        )

    add("Hips", 0)
    rows = (" ".join(f"{each:.6f}" for each in row) for row in np.hstack(columns))
    return "\n".join([*lines, "MOTION", f"Frames: {len(times)}", f"Frame Time: {1 / rate:.6f}", *rows, ""])
