"""Plans a pick and place as servo targets. Nothing but the fingers' friction will hold what is carried."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.core.rotations import quat_to_matrix, rotator_to_quat
from scenewright.physics.script import Drive
from scenewright.robots.grasps import REACHED, Grasp, Piece, grasps_of, working_range
from scenewright.robots.kinematics import carried, pose_of
from scenewright.robots.paths import Blocked, Move, check, route, straight, timed
from scenewright.robots.station import Obstacles, Station
from scenewright.scene.records import Actor

TIMESTEP = 0.002
_SQUEEZE = 0.35  # how far past touching the jaw's tip is sent
_ROOM = ((0.45, 1.2), (0.25, 0.5))  # that the fixed finger and the jaw leave beside a thing: at ease, and if cramped
_FINGER_SPACE = 2.0  # that room, and a finger's own thickness
_SET_DOWN = 0.1  # above its place, a thing is let go
_DROPS = (0.0, 1.5, 3.5, 6.0, 9.0)
_LEAN = np.radians(4)  # the most that a thing is tipped when it is set down
_MOST_ROUTES = 8


class Place(NamedTuple):
    point: Floats  # where the middle of the thing's underside goes
    words: str  # such as "on the blue cube"
    yaw: float | None = None  # it is set square to this, if the arm can
    may_drop: bool = False  # it may be let go from above, where the fingers cannot follow


class Plan(NamedTuple):
    drive: Drive
    laden: Floats  # (T, J): the postures in which it bears the thing's weight


class _Option(NamedTuple):
    cost: float
    grasp: int
    release: Floats


class Picker:
    """One arm and one thing. Making it refuses a thing that cannot be gripped, and says why."""

    def __init__(self, station: Station, target: Actor) -> None:
        asset = station.geometry.asset(target)
        assert asset
        self._station, self.piece = station, Piece(asset, target)
        self._everything = [(f"the {actor.label}", body) for actor, body in station.neighbours]
        self._others = [(f"the {actor.label}", body) for actor, body in station.neighbours if actor.id != target.id]
        self._grasps = grasps_of(station, self.piece)
        self._approaches: dict[int, list[Move] | Blocked] = {}
        if not self._grasps:
            raise self._out_of_reach(f"The {target.label}", self.piece.middle)

    def plan(self, place: Place) -> Plan:
        label = self.piece.label
        stages = (f"get its fingers around the {label}", f"set the {label} down {place.words}", "find a way there")
        failures: list[tuple[int, Blocked]] = []
        for option in self._options(place):
            stage, grasp = 0, self._grasps[option.grasp]
            try:
                approach = self._approach(option.grasp)
                stage = 1
                placed = self._placed(grasp, option.release)
                leaving = self._closing_in(option.release, placed)
                stage = 2
                return self._joined(grasp, approach, leaving, placed)
            except Blocked as blocked:
                failures.append((stage, blocked))
            if sum(stage == 2 for stage, _ in failures) == _MOST_ROUTES:
                break
        if failures:  # The attempt that got furthest says most.
            stage, reason = max(failures, key=lambda failure: failure[0])
            raise Refused(
                f"The {self._station.robot.label} cannot {stages[stage]}: {reason} is in the way. The fingers need "
                f"about {_FINGER_SPACE:g} cm on two opposite sides of it, and room above."
            )
        height = np.array([0, 0, self.piece.middle[2] - self.piece.bottom])
        raise self._out_of_reach(f"The place {place.words}", place.point + height)

    def _options(self, place: Place) -> Iterator[_Option]:
        for drop in _DROPS if place.may_drop else _DROPS[:1]:
            yield from sorted(self._releases(place, drop + _SET_DOWN), key=lambda option: option.cost)

    def _releases(self, place: Place, height: float) -> Iterator[_Option]:
        """For each grasp, the postures that hold the thing over its place, turned only about the upright."""
        station, piece = self._station, self.piece
        there, here = (complex(*(point - station.pivot)[:2]) for point in (place.point, piece.middle))
        swing = float(np.degrees(np.angle(there * here.conjugate())))
        yaws = [swing, swing + 90, swing - 90]
        if place.yaw is not None:
            squaring = (place.yaw - piece.actor.transform.rotation[1] - swing + 45) % 90 - 45
            yaws = [yaw + squaring for yaw in yaws] + yaws
        turns = quat_to_matrix(rotator_to_quat([(0, yaw, 0) for yaw in yaws]))
        goal = np.add(place.point, (0, 0, height))
        shifts = pose_of(turns, goal - turns @ (*piece.middle[:2], piece.bottom))
        held = np.array([grasp.pose for grasp in self._grasps])
        found = station.solve((shifts @ held[:, None]).reshape(-1, 4, 4))
        grasps, which = np.divmod(np.arange(len(found.values)), len(yaws))
        motions = found.poses @ np.linalg.inv(held)[grasps]
        rows = np.flatnonzero((found.misses < REACHED) & (motions[:, 2, 2] > np.cos(_LEAN)))
        # Turning and leaning move the middle of its underside, so the tool makes up for that.
        wanted, motions = found.poses[rows], motions[rows]
        spread = motions[:, :3, :3] @ piece.corners.T + motions[:, :3, 3:]
        wanted[:, :3, 3] += goal - spread.min(2) - np.ptp(spread, axis=2) * (0.5, 0.5, 0)
        for row, motion, values in zip(rows, motions, station.solve(wanted, found.values[rows]).values, strict=True):
            grasp = self._grasps[grasps[row]]
            values[station.arm.jaw] = grasp.values[station.arm.jaw]
            travel = np.abs(values - grasp.values).max() + np.abs(grasp.values - station.home).max()
            cost = grasp.cost + travel / 400 + 5 * np.arccos(min(motion[2, 2], 1)) + 0.5 * (which[row] > 2)
            yield _Option(cost, int(grasps[row]), values)

    def _approach(self, index: int) -> list[Move]:
        if index not in self._approaches:
            try:
                self._approaches[index] = self._closing_in(self._grasps[index].values, self._everything)
            except Blocked as blocked:
                self._approaches[index] = blocked
        if isinstance(known := self._approaches[index], Blocked):
            raise known
        return known

    def _closing_in(self, holding: Floats, obstacles: Obstacles) -> list[Move]:
        """The open fingers slide in beside the thing, and then close from both sides until they touch it."""
        station, arm = self._station, self._station.arm
        pose, reasons = station.poses(holding), []
        check(station, holding[None], self._others)
        # Out to where the fingertips are clear of the thing.
        depth = min(self.piece.top - self.piece.bottom, 3.0) + 1.5
        for finger_room, jaw_room in _ROOM:
            beside = straight(station, holding, -pose[:3, 1] * finger_room)[-1]
            beside[arm.jaw] = arm.opened(holding[arm.jaw], finger_room + jaw_room)
            inwards = straight(station, beside, -pose[:3, 0] * depth)[::-1]
            try:
                check(station, inwards, obstacles)
                return [Move(inwards, 0.5), Move(np.array([beside, holding]))]
            except Blocked as reason:
                reasons.append(reason)
        raise reasons[-1]

    def _placed(self, grasp: Grasp, release: Floats) -> Obstacles:
        """The scene with the thing where it is let go."""
        station = self._station
        check(station, release[None], self._others, self._load(grasp))
        motion, body = station.poses(release) @ np.linalg.inv(grasp.pose), station.geometry.body(self.piece.actor)
        moved = body.of([solid.transformed(motion[:3, :3], motion[:3, 3]) for solid in body.solids])
        return [*self._others, (f"the {self.piece.label}", moved)]

    def _load(self, grasp: Grasp) -> Floats:
        return carried(np.linalg.inv(grasp.pose), self.piece.points[::5])

    def _joined(self, grasp: Grasp, approach: list[Move], leaving: list[Move], placed: Obstacles) -> Plan:
        station, jaw = self._station, self._station.arm.jaw
        release, clear = leaving[-1].postures[-1], leaving[0].postures[0]
        carrying = route(station, grasp.values, release, self._others, self._load(grasp))
        coming = route(station, station.home, approach[0].postures[0], self._everything)
        going = []
        with contextlib.suppress(Blocked):  # Then it waits where it is.
            going = route(station, clear, station.home, placed)
        is_jaw, tight = np.arange(len(release)) == jaw, station.arm.opened(grasp.values[jaw], -_SQUEEZE)
        carrying = [Move(np.where(is_jaw, tight, move.postures), move.seconds) for move in carrying]
        squeeze = Move(np.array([grasp.values, carrying[0].postures[0]]), 0.2)
        relax = Move(np.array([carrying[-1].postures[-1], release]), 0.3)
        away = [move.backwards() for move in leaving[::-1]]
        drive = timed(station, [*coming, *approach, squeeze, *carrying, relax, *away, *going])
        return Plan(drive, np.vstack([move.postures for move in carrying]))

    def _out_of_reach(self, what: str, point: Floats) -> Refused:
        station = self._station
        robot, offset, span = station.robot, point - station.pivot, working_range(station, point[2])
        distance, height = np.linalg.norm(offset[:2]), point[2] - robot.transform.location[2]
        start = f"{what} is out of reach of the {robot.label}"
        if not span.size:
            side = "above" if height > 0 else "below"
            return Refused(f"{start}: it is {abs(height):.0f} cm {side} the arm's base, and {distance:.0f} cm away.")
        ahead = offset @ robot.transform.linear()
        bearing = np.degrees(np.arctan2(ahead[1], ahead[0]))
        first = station.arm.chain.joints[station.arm.chain.indices[0]]
        low, high = sorted(np.multiply(first.limits, first.axis[2]))
        if first.kind == "hinge" and high > low and not low <= bearing <= high:
            return Refused(
                f"{start}: it lies {abs(bearing):.0f}° round from the arm's front, and the arm turns "
                f"{abs(high if bearing > 0 else low):.0f}° that way. Turn the arm towards it."
            )
        fact = f"it is {distance:.0f} cm from the arm's axis, and at that height the arm works"
        fact += f" from {span[0]:.0f} to {span[-1]:.0f} cm"
        if span[0] < distance < span[-1]:
            return Refused(f"{start}: {fact}, but not with its hand at the angle that this needs. Move or turn it.")
        return Refused(f"{start}: {fact}. Move one of them.")
