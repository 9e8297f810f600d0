"""Some of a scene's people, as an animator takes them and as frames of motion give them back."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from scenewright.assets import figure
from scenewright.assets.posing import values_of
from scenewright.characters.people.animator import Animator, Matcher, Posture
from scenewright.characters.people.guides import Guides, Terrain
from scenewright.characters.people.poses import RATE, Points
from scenewright.core.arrays import Floats
from scenewright.core.rotations import rotator_to_quat
from scenewright.physics.frames import FRAME_RATE, MotionFrame
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor

METHOD = "motion matching"  # in place of a solver's name


class Cast:
    def __init__(self, geometry: Geometry, people: Sequence[Actor]) -> None:
        self.ids = tuple(each.id for each in people)
        meshes = [(geometry.library.mesh(it.mesh.mesh), it.mesh.joints) for it in people if it.mesh and it.mesh.mesh]
        self._statures = np.array([asset.stature for asset, _ in meshes])
        self.sizes: Floats = self._statures * [each.transform.scale[0] for each in people]
        locations = np.array([each.transform.location for each in people])
        headings = np.radians([each.transform.rotation[1] for each in people])
        pose = figure.pose_of(np.array([values_of(*each) for each in meshes]), self._statures)
        self.start = Posture(locations[:, 0] + 1j * locations[:, 1], locations[:, 2], headings, *pose)

    def guides(self, terrain: Terrain) -> Guides:
        return Guides(self.start.places, self.start.headings, terrain)

    def frames(
        self, matcher: Matcher, terrain: Terrain, guidance: Iterable[tuple[Points, Floats]]
    ) -> Iterator[MotionFrame]:
        animator = Animator(matcher, self.start, self.sizes, terrain.heights)
        for number, guide in enumerate(guidance, 1):
            now = animator.step(*guide)
            if number % (RATE // FRAME_RATE) == 0:
                values = figure.joint_values(now.hips, now.rotations, self._statures).astype(float).round(2).tolist()
                locations = np.column_stack([now.places.real, now.places.imag, now.levels]).round(3)
                quats = rotator_to_quat(np.outer(np.degrees(now.headings), (0, 1, 0)))
                joints = dict(zip(self.ids, map(tuple, values), strict=True))
                yield MotionFrame(round(number / RATE, 6), self.ids, locations, quats, METHOD, False, joints)
