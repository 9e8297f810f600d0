"""An arm where it stands in a scene: its kinematics in the world, and what it would strike."""

from collections.abc import Collection
from functools import cached_property
from typing import TypeAlias

import numpy as np

from scenewright.assets.posing import link_frames
from scenewright.core.arrays import Floats
from scenewright.core.errors import Refused
from scenewright.robots.arm import Arm, arm_of
from scenewright.robots.clouds import comes_within
from scenewright.robots.kinematics import Solution, carried, pose_of
from scenewright.scene.geometry import Body, Geometry
from scenewright.scene.records import Actor

Obstacles: TypeAlias = Collection[tuple[str, Body]]  # each with its name, such as "the bowl"


def arm_in(geometry: Geometry, actor: Actor) -> Arm | None:
    mesh = actor.mesh
    return arm_of(geometry.library.mesh(mesh.mesh)) if mesh and mesh.mesh and mesh.instances is None else None


class Station:
    def __init__(self, geometry: Geometry, robot: Actor) -> None:
        asset, arm = geometry.asset(robot), arm_in(geometry, robot)
        if not (asset and arm and robot.mesh):
            raise Refused(
                f"The {robot.label} has no gripper to pick things up with: that takes an arm of four or more servos "
                "that ends in a jaw, which shuts against a fixed finger. Add a robot arm."
            )
        if not np.allclose(robot.transform.scale, 1):
            raise Refused(
                f"The {robot.label} has been resized, and its model holds only at its own size. Resize it back."
            )
        if not (asset.bolted or robot.parent):
            raise Refused(f"The {robot.label} is not fixed to anything, and only a fixed arm can be driven to a place.")
        if robot.locked:
            raise Refused(f"The {robot.label} is locked. Unlock it first.")
        if not (robot.collision and robot.mesh.collision):
            raise Refused(f"The {robot.label} has its collision turned off, so it can hold nothing. Turn it on.")
        self.geometry, self.robot, self.arm = geometry, robot, arm
        self.home = np.array(robot.mesh.joints or [0.0] * len(asset.joints))
        self._base = pose_of(robot.transform.linear(), np.array(robot.transform.location))
        self._from_world = np.linalg.inv(self._base)
        self.pivot: Floats = robot.transform.apply(np.array(asset.joints[arm.chain.indices[0]].origin))

    @cached_property
    def neighbours(self) -> list[tuple[Actor, Body]]:
        """All that it could touch."""
        box = self.pivot + np.outer((-1, 1), np.full(3, self.arm.chain.length * 1.2))
        own = {self.robot.id, *(each.id for each in self.geometry.snapshot.descendants(self.robot.id))}
        return list(self.geometry.obstacles(box, own))

    def poses(self, values: Floats) -> Floats:
        return self._base @ self.arm.chain.poses(values)

    def solve(self, wanted: Floats, near: Floats | None = None) -> Solution:
        found = self.arm.chain.solve(self._from_world @ wanted, near)
        return found._replace(poses=self._base @ found.poses)

    def struck(self, path: Floats, obstacles: Obstacles, margin: float, load: Floats | None = None) -> str | None:
        """What the arm comes that near to in postures (T, J). Given a `load` in the tool's space, what that does."""
        chain = self.arm.chain
        frames = self._base @ link_frames(chain.joints, path)
        clouds = self.arm.clouds if load is None else {chain.indices[-1]: carried(chain.tool, load)}
        links = [carried(frames[:, joint], cloud) for joint, cloud in clouds.items()]
        points = np.concatenate(links, axis=1).reshape(-1, 3)
        for name, body in obstacles:
            if comes_within(points, body, margin):
                return name
        hand = np.concatenate(links[-2:], axis=1)
        for joint, body in self.arm.trunk.items():
            to_link = self._from_world if joint is None else np.linalg.inv(frames[:, joint])
            if comes_within(carried(to_link, hand).reshape(-1, 3), body, 0.1):
                return "the arm itself"
        return None
