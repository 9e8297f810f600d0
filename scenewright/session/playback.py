"""Motion as people watch it: pausing a run, and looking back through one."""

import bisect
import io
import threading
import time
import zipfile
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from scenewright.assets.files import write_atomically
from scenewright.core.arrays import vec3
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Conflict, NotFound, Unavailable
from scenewright.core.rotations import quat_to_rotator
from scenewright.physics.frames import MotionFrame
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Diff, Snapshot
from scenewright.scene.transforms import compose, relative_to

FORMAT_VERSION = 1
_MOST_FRAMES = 1800
_LONGEST_PAUSE = 600.0
State = Literal["idle", "running", "paused"]


class _Header(msgspec.Struct):
    format: int
    to_start: Diff  # from the revision that it led to
    ids: list[tuple[str, ...]]
    joints: list[dict[str, tuple[float, ...]]]


class Trajectory:
    """The frames of one run. A long one keeps only every second, fourth… frame, and its last."""

    def __init__(self, start: Snapshot) -> None:
        self.start = start
        self.frames = [MotionFrame(0.0, (), np.empty((0, 3)), np.empty((0, 4)), "", False)]
        self._stride = self._count = 1

    @property
    def duration(self) -> float:
        return self.frames[-1].time

    def add(self, frame: MotionFrame) -> None:
        """Readers may go on meanwhile, since the list is replaced and never changed."""
        frames = self.frames[:-1] if (self._count - 1) % self._stride else self.frames
        if len(frames) >= _MOST_FRAMES:
            frames, self._stride = frames[::2], 2 * self._stride
        self.frames, self._count = [*frames, frame], self._count + 1

    def even_times(self) -> list[float]:
        """Those of its frames, without a last one that comes early."""
        times = [each.time for each in self.frames]
        return times[:-1] if len(times) > 2 and times[-1] - times[-2] < 0.9 * times[1] else times

    def followed_by(self, later: "Trajectory") -> "Trajectory":
        """Both as one, if the later begins with the same actors where this ends. Else the later alone."""
        last, joined = self.frames[-1], Trajectory(self.start)
        others = Diff.between(self.start, later.start).actors.keys() - {*last.ids, *last.joints}
        ends = np.reshape([later.start[each].transform.location for each in last.ids if each in later.start], (-1, 3))
        if others or len(ends) < len(last.ids) or not np.allclose(ends, last.locations, atol=5):
            return later
        for frame in self.frames[1:]:
            joined.add(frame)
        for frame in later.frames[1:]:
            kept = [row for row, each in enumerate(last.ids) if each not in frame.ids]
            ids = (*(last.ids[row] for row in kept), *frame.ids)
            poses = np.vstack([last.locations[kept], frame.locations]), np.vstack([last.quats[kept], frame.quats])
            joined.add(
                MotionFrame(
                    last.time + frame.time, ids, *poses, frame.solver, frame.at_rest, last.joints | frame.joints
                )
            )
        return joined

    def at(self, seconds: float) -> Snapshot:
        """The scene at the last frame that is not later."""
        frames, start = self.frames, self.start
        frame = frames[max(bisect.bisect_right(frames, seconds + 1e-6, key=lambda each: each.time) - 1, 0)]
        actors: dict[str, Actor] = {}
        for actor_id, location, quat in zip(frame.ids, frame.locations, frame.quats, strict=True):
            old = start[actor_id].transform
            pose = replace(old, location=vec3(location), rotation=quat_to_rotator(quat))
            actors[actor_id] = replace(start[actor_id], transform=pose)
            for child in start.descendants(actor_id):
                actors[child.id] = replace(child, transform=compose(pose, relative_to(old, child.transform)))
        for actor_id, values in frame.joints.items():
            actor = actors.get(actor_id, start[actor_id])
            assert actor.mesh
            actors[actor_id] = replace(actor, components=(replace(actor.mesh, joints=values), *actor.components[1:]))
        return start.changed(actors)

    def save(self, path: Path, final: Snapshot) -> None:
        frames, file = self.frames, io.BytesIO()
        header = _Header(
            FORMAT_VERSION,
            Diff.between(final, self.start),
            [each.ids for each in frames],
            [each.joints for each in frames],
        )
        np.savez_compressed(
            file,
            header=np.frombuffer(msgspec.json.encode(header, enc_hook=float), np.uint8),
            times=np.array([each.time for each in frames]),
            locations=np.vstack([each.locations for each in frames]),
            quats=np.vstack([each.quats for each in frames]).astype(np.float32),
        )
        write_atomically(path, file.getvalue())

    @classmethod
    def load(cls, path: Path, final: Snapshot) -> "Trajectory":
        try:
            with np.load(path) as file:
                header = msgspec.json.decode(file["header"].tobytes(), type=_Header)
                times, locations, quats = file["times"], file["locations"], file["quats"].astype(float)
        except FileNotFoundError:
            raise NotFound(
                "That revision ran no physics, so it has no motion. The history marks those that did."
            ) from None
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise Unavailable(f"{path} is damaged ({error}). The scene itself does not need it.") from None
        if header.format > FORMAT_VERSION:
            raise Unavailable(f"{path} was written by a newer Scenewright. Upgrade to open it.")
        trajectory, ends = cls(header.to_start.apply_to(final)), np.cumsum([len(each) for each in header.ids])[:-1]
        rows = zip(times, header.ids, np.split(locations, ends), np.split(quats, ends), header.joints, strict=True)
        trajectory.frames = [
            MotionFrame(float(when), ids, at, turned, "", False, joints) for when, ids, at, turned, joints in rows
        ]
        return trajectory


class Stick(NamedTuple):
    """Where a person is being steered."""

    heading: float | None = None  # a yaw, or None to stand
    pace: str = "walk"


class Playback:
    """A scene's running motion, which any of its viewers may hold. Thread-safe."""

    def __init__(self) -> None:
        self.running: Trajectory | None = None
        self.stick: Stick | None = None  # while someone is steered
        self.steered = 0.0  # when that was last set
        self._allowed: int | None = None  # while paused, the frames that may still pass
        self._changed = threading.Condition()

    @property
    def state(self) -> State:
        return "idle" if self.running is None else "running" if self._allowed is None else "paused"

    def begin(self, trajectory: Trajectory, paused: bool) -> None:
        with self._changed:
            self.running, self._allowed = trajectory, 0 if paused else None

    def end(self, trajectory: Trajectory) -> None:
        with self._changed:
            if self.running is trajectory:
                self.running = self._allowed = None

    def control(self, action: Literal["pause", "resume", "step"], frames: int = 1) -> None:
        with self._changed:
            if self.running is None:
                raise Conflict(f"No physics is running, so there is nothing to {action}.")
            self._allowed = None if action == "resume" else (self._allowed or 0) + frames if action == "step" else 0
            self._changed.notify_all()

    def steer(self, stick: Stick | None) -> None:
        """None ends the walk."""
        if self.stick is None:
            raise Conflict("Nobody is being steered. Call the steer tool without moves first.")
        self.stick, self.steered = stick, time.monotonic()

    def wait_for_turn(self, trajectory: Trajectory, cancel: CancelToken) -> bool:
        """Returns once the next frame may go, and tells whether it was held. A forgotten pause ends by itself."""
        deadline = time.monotonic() + _LONGEST_PAUSE
        with self._changed:
            was_held = self.running is trajectory and self._allowed is not None
            while self.running is trajectory and self._allowed == 0:
                self._changed.wait(0.05)
                cancel.check()
                self._allowed = None if time.monotonic() > deadline else self._allowed
            if self.running is trajectory and self._allowed:
                self._allowed -= 1
        return was_held
