"""From an anatomy to its skeleton, with masses and muscles to suit. What could not stand or step is refused."""

import hashlib
import math
from collections.abc import Collection

import numpy as np
import shapely

from scenewright.assets.creatures.anatomy import Anatomy, Bone, Hinge, Limb
from scenewright.assets.creatures.skeleton import Capsule, Leg, Link, Muscle, Skeleton
from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import InvalidInput, did_you_mean, quoted

MOST_JOINTS = 48
LEG_LENGTHS = (8.0, 150.0)
_WATER = 0.001  # kg/cm³
_GIVE = 0.4  # radians from its target at which a muscle pulls its hardest
_RESPONSE = 0.04  # seconds: damping over stiffness
_UNEVEN = 0.15  # of a leg's length: how far its foot may hang above the ground
_WEAKEST = 0.3
_AXES = {"yaw": (0.0, 0.0, 1.0), "pitch": (0.0, 1.0, 0.0), "roll": (1.0, 0.0, 0.0)}


def grown(anatomy: Anatomy, lost: Collection[str] = ()) -> Skeleton:
    builder = _Builder(anatomy)
    builder.check()
    names = [leg.name for leg in builder.legs]
    for name in set(lost).difference(names):
        raise InvalidInput(f"It has no leg {quoted(name)}.{did_you_mean(name, names, f'Its legs are {names}.')}")
    fingerprint = hashlib.sha256(anatomy.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]
    return Skeleton(fingerprint, builder.muscled(), tuple(builder.legs), frozenset(lost))


class _Builder:
    def __init__(self, anatomy: Anatomy) -> None:
        self.links: list[Link] = []
        self.hinges: list[list[tuple[Hinge, Floats]]] = []  # each link's, with their axes
        self.legs: list[Leg] = []
        self._segments: dict[str, int] = {}
        names = [each.name for each in anatomy.segments] + [each.name for each in anatomy.limbs]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InvalidInput(f"Two parts are named {quoted(twice)}. Give each its own name.")
        if anatomy.segments[0].joints or anatomy.segments[0].on:
            raise InvalidInput("The first segment is the trunk, which hangs from nothing. Give it no joints or `on`.")
        for index, segment in enumerate(anatomy.segments):
            parent = self._segment(segment.on, segment.name) if segment.on else (index - 1 if index else None)
            start = np.zeros(3) if parent is None else self._along(parent, segment.at)
            self._segments[segment.name] = self._add(segment.name, parent, start, segment, np.array(segment.to))
        for limb in anatomy.limbs:
            for side in (-1, 1) if limb.paired else (1,):
                self._add_limb(limb, side)
        if len(self.legs) < 2:
            raise InvalidInput("It needs at least two limbs that walk. One paired limb makes two.")
        self._settle(anatomy.mass)

    def check(self) -> None:
        if (count := sum(map(len, self.hinges))) > MOST_JOINTS:
            raise InvalidInput(f"It has {count} joints, and at most {MOST_JOINTS} can be trained. Use fewer.")
        feet = {leg.links[-1] for leg in self.legs}
        for index, link in enumerate(self.links):
            if index not in feet and _lowest(link) < min(_lowest(self.links[foot]) for foot in feet) - 0.01:
                raise InvalidInput(f"Its {link.name} reaches lower than its feet. Raise it, or lengthen the legs.")
        for leg in self.legs:
            self._check_leg(leg)
        soles = [shape for foot in feet for shape in self.links[foot].shapes]
        points = [end[:2] for sole in soles for end in sole[:2] if end[2] < min(sole.start[2], sole.end[2]) + 0.5]
        centre = np.average([_middle(link) for link in self.links], axis=0, weights=[it.mass for it in self.links])
        if (outside := shapely.MultiPoint(points).convex_hull.distance(shapely.Point(centre[:2]))) > 0 or (
            shapely.MultiPoint(points).convex_hull.area < 1
        ):
            cause = f"its weight lies {outside:.1f} cm outside its feet" if outside > 0.05 else "its feet are in a line"
            raise InvalidInput(f"It would topple: {cause}. Move the legs under it, or give them long, flat soles.")

    def _check_leg(self, leg: Leg) -> None:
        if not LEG_LENGTHS[0] <= leg.length <= LEG_LENGTHS[1]:
            raise InvalidInput(
                f"Its {leg.name} is {leg.length:.0f} cm from hip to foot. Legs are {LEG_LENGTHS[0]:g} to "
                f"{LEG_LENGTHS[1]:g} cm."
            )
        if (gap := leg.foot[2] - leg.radius) > _UNEVEN * leg.length:
            raise InvalidInput(f"Its {leg.name} ends {gap:.0f} cm above the ground. Make it reach, or set walks false.")
        hinges = [(hinge, axis, index) for index in leg.links for hinge, axis in self.hinges[index]]
        if weak := [hinge.strength for hinge, _, _ in hinges if 0 < hinge.strength < _WEAKEST]:
            raise InvalidInput(
                f"Its {leg.name} is too weak to bear it: a strength of {weak[0]:g}. Give at least {_WEAKEST:g}."
            )
        moves = [np.cross(axis, np.subtract(leg.foot, self.links[at].origin)) for it, axis, at in hinges if it.strength]
        if len(moves) < 2 or np.linalg.svd(np.array(moves)[:, [0, 2]], compute_uv=False)[1] < 0.05 * leg.length:
            raise InvalidInput(
                f"Its {leg.name} cannot step: its joints must both swing the foot forwards and raise it. "
                "Give a sprawling leg yaw and lift, and an upright one pitch at the hip and at a bent knee."
            )

    def muscled(self) -> tuple[Link, ...]:
        return tuple(
            link._replace(muscles=tuple(self._muscle(index, *each) for each in self.hinges[index]))
            for index, link in enumerate(self.links)
        )

    def _muscle(self, index: int, hinge: Hinge, axis: Floats) -> Muscle:
        """Strong enough to wave what hangs from it, and to bear its legs' share of the body on half of the feet."""
        link, family = self.links[index], {index}
        for later, each in enumerate(self.links):
            if each.parent in family:
                family.add(later)
        waving = sum(self.links[it].mass * math.dist(_middle(self.links[it]), link.origin) for it in family)
        share = 2 * sum(each.mass for each in self.links) / len(self.legs)
        bearing = sum(share * math.dist(leg.foot, link.origin) for leg in self.legs if leg.links[-1] in family)
        least = max((share * leg.length / 2 for leg in self.legs if index in leg.links), default=0.0)
        torque = 9.81 / 100 * max(3 * waving, 1.5 * bearing, 1.5 * least) * (hinge.strength or 0.5)
        name = f"{link.name}_{hinge.axis}"
        limits = (-hinge.range, hinge.range)
        return Muscle(
            name, vec3(axis), limits, torque, torque / _GIVE, torque / _GIVE * _RESPONSE, 0, hinge.strength > 0
        )

    def _segment(self, name: str, asker: str) -> int:
        if name not in self._segments:
            hint = did_you_mean(name, self._segments, "Name a segment that comes before it.")
            raise InvalidInput(f"The {asker} is on {quoted(name)}, which is no earlier segment.{hint}")
        return self._segments[name]

    def _along(self, index: int, share: float) -> Floats:
        start, end = np.array(self.links[index].shapes[0][:2])
        return np.asarray(start + share * (end - start))

    def _add(self, name: str, parent: int | None, start: Floats, bone: Bone, to: Floats, limb: str = "") -> int:
        if np.linalg.norm(to) < 0.5:
            raise InvalidInput(f"The {name} has no length. Its `to` must be at least 0.5 cm long.")
        if any(name == each.name for each in self.links):
            raise InvalidInput(f"Two parts would be named {quoted(name)}. Rename one.")
        if len({hinge.axis for hinge in bone.joints}) < len(bone.joints):
            raise InvalidInput(f"The {name} has two joints about one axis. Keep one.")
        taper = (bone.end_radius or bone.radius) / bone.radius
        radius = bone.radius * (1 + taper) / 2
        volume = math.pi * radius**2 * (float(np.linalg.norm(to)) + radius * 2 / 3)
        shape = Capsule(vec3(start), vec3(start + to), radius)
        self.links.append(Link(name, parent, vec3(start), (shape,), volume * _WATER, (), taper, limb))
        self.hinges.append([(hinge, _axis(hinge, to)) for hinge in bone.joints])
        return len(self.links) - 1

    def _add_limb(self, limb: Limb, side: int) -> None:
        name = f"{'left' if side < 0 else 'right'}_{limb.name}" if limb.paired else limb.name
        mirror, parent = np.array([1, side, 1]), self._segment(limb.on, limb.name)
        hip = point = self._along(parent, limb.at) + mirror * limb.offset
        if (gap := _gap(hip, self.links[parent].shapes[0]) - limb.bones[0].radius) > 1:
            raise InvalidInput(f"The {limb.name} starts {gap:.0f} cm clear of the {limb.on}. Shorten its offset.")
        reach, indices = mirror * np.sum([bone.to for bone in limb.bones], axis=0), []
        for number, bone in enumerate(limb.bones, 1):
            indices.append(parent := self._add(f"{name}_{number}", parent, point, bone, mirror * bone.to, name))
            # A mirror reverses a turn, so that one value bends both sides alike.
            self.hinges[-1] = [(it, _axis(it, reach * mirror) * mirror * side) for it in bone.joints]
            point = point + mirror * bone.to
        (last,) = self.links[parent].shapes
        if limb.sole:
            heel, across = np.add(last.start, np.subtract(last.start, last.end) / 2), np.array([0, limb.sole / 2, 0])
            toes = tuple(Capsule(vec3(heel + way), vec3(last.end + way), last.radius) for way in (-across, across))
            self.links[parent], point = self.links[parent]._replace(shapes=toes), (heel + last.end) / 2
        if limb.walks:
            self.legs.append(Leg(name, tuple(indices), vec3(point), last.radius, math.dist(hip, point), 0.0))

    def _settle(self, mass: float | None) -> None:
        """Stands it on the ground about the origin, and has neighbouring legs step in turn."""
        ends = np.array([np.add(end, way * it.radius) for _, _, _, shapes, *_ in self.links for it in shapes
                         for end in it[:2] for way in (-1, 1)])  # fmt: skip
        floor = min(_lowest(self.links[leg.links[-1]]) for leg in self.legs)
        shift = -np.array([*(ends.min(0) + ends.max(0))[:2] / 2, floor])
        factor = mass / sum(link.mass for link in self.links) if mass else 1.0
        self.links = [
            link._replace(
                origin=vec3(link.origin + shift),
                shapes=tuple(it._replace(start=vec3(it.start + shift), end=vec3(it.end + shift)) for it in link.shapes),
                mass=link.mass * factor,
            )
            for link in self.links
        ]
        legs = [leg._replace(foot=vec3(leg.foot + shift)) for leg in self.legs]

        def beat(leg: Leg) -> float:
            is_left = leg.foot[1] < 0
            ahead = sum((other.foot[1] < 0) == is_left and other.foot[0] > leg.foot[0] for other in legs)
            return (ahead + is_left) % 2 / 2

        self.legs = [leg._replace(beat=beat(leg)) for leg in legs]


def _axis(hinge: Hinge, reach: Floats) -> Floats:
    if hinge.axis != "lift":
        return np.array(_AXES[hinge.axis])
    level = np.array([reach[1], -reach[0], 0.0])
    return np.asarray(level / length if (length := np.linalg.norm(level)) > 0.01 else np.array([1.0, 0.0, 0.0]))


def _middle(link: Link) -> Floats:
    return np.asarray(np.mean([end for shape in link.shapes for end in shape[:2]], axis=0))


def _lowest(link: Link) -> float:
    return min(min(shape.start[2], shape.end[2]) - shape.radius for shape in link.shapes)


def _gap(point: Floats, shape: Capsule) -> float:
    along = np.subtract(shape.end, shape.start)
    share = np.clip((point - shape.start) @ along / (along @ along), 0, 1)
    return math.dist(point, shape.start + share * along) - shape.radius
