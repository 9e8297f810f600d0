"""Every frame of some clips and of their mirror images, and plain motion matching over them."""

from collections.abc import Sequence

import numpy as np
import scipy

from scenewright.assets.figure import INDEX, posed_bones
from scenewright.characters.people import poses
from scenewright.characters.people.fitting import TOE_HEIGHT, TOES, Clip
from scenewright.characters.people.poses import AHEAD, RATE, Scaling, pairs, two_axes
from scenewright.core.arrays import Flags, Floats, Ints, cross
from scenewright.core.rotations import quat_to_matrix

_PLANTED = (35.0, 5.0)  # A toe is down while it is slower than this, in cm/s, and no higher above its standing height.
_FEET = [INDEX["LeftFoot"], INDEX["RightFoot"]]
_NEIGHBOURS = 20  # frames of its own clip, to which a jump would be no change


def frames_of(clip: Clip) -> tuple[Floats, Floats]:
    """Its features (T, 27) and poses."""
    places, axes = posed_bones(clip.hips, clip.rotations)
    root = scipy.signal.savgol_filter(places[:, INDEX["Spine2"], :2], 31, 3, axis=0) @ (1, 1j)
    heading = np.unwrap(
        np.angle(
            scipy.signal.savgol_filter(cross(axes[:, 0, :, 1], np.array([0, 0, 1.0]))[:, :2], 61, 3, axis=0) @ (1, 1j)
        )
    )
    back, origin = np.exp(-1j * heading), np.column_stack([root.real, root.imag, 0 * heading])
    turn, speeds = (
        scipy.spatial.transform.Rotation.from_euler("z", -heading[:, None]).as_matrix(),
        np.gradient(places, axis=0) * RATE,
    )

    def seen(vectors: Floats) -> Floats:
        return np.asarray(np.einsum("tij,tkj->tki", turn, vectors).reshape(len(turn), -1))

    later = np.minimum(np.arange(len(root))[:, None] + AHEAD, len(root) - 1)
    path, facings = (root[later] - root[:, None]) * back[:, None], np.exp(1j * (heading[later] - heading[:, None]))
    features = [seen(places[:, _FEET] - origin[:, None]), seen(speeds[:, [*_FEET, 0]]), pairs(path), pairs(facings)]
    is_down = (np.linalg.norm(speeds[:, TOES], axis=2) < _PLANTED[0]) & (places[:, TOES, 2] < TOE_HEIGHT + _PLANTED[1])
    rotations = np.concatenate([turn[:, None] @ clip.rotations[:, :1], clip.rotations[:, 1:]], 1)
    motion = [pairs((np.gradient(root) * back * RATE)[:, None]), np.gradient(heading) * RATE]
    pose = [
        *motion,
        scipy.ndimage.median_filter(is_down, (5, 1), mode="nearest"),
        seen((clip.hips - origin)[:, None]),
        two_axes(rotations),
    ]
    return np.column_stack(features), np.column_stack(pose).astype(np.float32)


class Database:
    """`features` are scaled. A frame `is_usable` if its clip goes on for long enough to tell its future."""

    def __init__(self, clips: Sequence[Clip], scaling: Scaling | None = None) -> None:
        parts = [frames_of(each) for clip in clips for each in (clip, clip.mirrored())]
        features, self.poses = (np.vstack(each) for each in zip(*parts, strict=True))
        self.is_usable: Flags = np.concatenate([np.arange(len(it))[::-1] >= AHEAD[-1] for it, _ in parts])
        scale = np.ones(poses.FEATURES)
        for group, weight in poses.WEIGHTS:
            scale[group] = max(features[self.is_usable, group].std(0).mean(), 1e-3) / weight
        self.scaling = scaling or Scaling(features[self.is_usable].mean(0), scale)
        self.features = self.scaling(features)


class Search:
    """Finds the nearest of some features, by trying them all."""

    def __init__(self, features: Floats) -> None:
        self._table = np.vstack([-2 * features.T, np.square(features).sum(1)]).astype(np.float32)

    def nearest(self, queries: Floats) -> Ints:
        padded = np.column_stack([queries, np.ones(len(queries))]).astype(np.float32)
        return np.concatenate([(padded[at : at + 32] @ self._table).argmin(1) for at in range(0, len(padded), 32)])


class PlainMatcher:
    """Motion matching as it is without networks. A state is a frame's number."""

    def __init__(self, database: Database) -> None:
        self.scaling, self._features, self._is_usable = database.scaling, database.features, database.is_usable
        self._frames = np.flatnonzero(database.is_usable)
        self._search, self._rest = Search(database.features[self._frames]), database.poses[:, : poses.AXES.start]
        turns = scipy.spatial.transform.Rotation.from_matrix(
            poses.rotations_of(database.poses[:, poses.AXES]).reshape(-1, 3, 3)
        )
        self._quats = turns.as_quat().astype(np.float32).reshape(len(self._rest), -1, 4)

    @property
    def nbytes(self) -> int:
        """Of the features and poses, with a quaternion for each bone and no velocities."""
        return self._features.nbytes + self._rest.nbytes + self._quats.nbytes

    def features(self, states: Floats) -> Floats:
        return np.asarray(self._features[states[:, 0].astype(int)])

    def project(self, queries: Floats) -> Floats:
        return self._frames[self._search.nearest(queries), None].astype(float)

    def is_better(self, found: Floats, states: Floats, gain: Floats) -> Flags:
        is_ending = ~self._is_usable[states[:, 0].astype(int)]
        return np.asarray(is_ending | ((gain > 0) & (np.abs(found - states)[:, 0] > _NEIGHBOURS)))

    def step(self, states: Floats) -> Floats:
        return states + 1

    def pose(self, states: Floats) -> Floats:
        frames = states[:, 0].astype(int)
        return np.hstack([self._rest[frames], two_axes(quat_to_matrix(self._quats[frames]))]).astype(np.float32)
