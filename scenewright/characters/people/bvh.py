"""Reads a BVH file as it is: its own joints, axes, unit and frame rate."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import scipy

from scenewright.core.arrays import Floats
from scenewright.core.encodings import decoded
from scenewright.core.errors import InvalidInput, quoted

MAX_BYTES = 256 << 20
MAX_JOINTS = 1000
_CHANNELS = {f"{axis}{kind}" for axis in "xyz" for kind in ("position", "rotation", "scale")}


@dataclass
class Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[str] = field(default_factory=list)
    tip: list[float] | None = None


@dataclass(frozen=True, eq=False)
class Bvh:
    joints: list[Joint]
    frames: Floats  # (T, channels)
    frame_time: float

    def world(self, wanted: set[int]) -> dict[int, tuple[Floats, Floats]]:
        """The places (T, 3) and axes (T, 3, 3) of these joints and their ancestors."""
        for index in range(len(self.joints) - 1, 0, -1):
            wanted = wanted | {self.joints[index].parent} if index in wanted else wanted
        found: dict[int, tuple[Floats, Floats]] = {}
        starts, count = np.cumsum([0] + [len(joint.channels) for joint in self.joints]), len(self.frames)
        for index in sorted(wanted - {-1}):
            joint, place, axes = (
                self.joints[index],
                np.tile(self.joints[index].offset, (count, 1)),
                np.tile(np.eye(3), (count, 1, 1)),
            )
            for column, channel in enumerate(joint.channels, starts[index]):
                if channel.endswith("position"):
                    place[:, "xyz".index(channel[0])] = self.frames[:, column]
                elif channel.endswith("rotation"):
                    axes = (
                        axes
                        @ scipy.spatial.transform.Rotation.from_euler(
                            channel[0], self.frames[:, [column]], degrees=True
                        ).as_matrix()
                    )
            if joint.parent >= 0:
                origin, frame = found[joint.parent]
                place, axes = origin + np.einsum("tij,tj->ti", frame, place), frame @ axes
            found[index] = place, axes
        return found


class _Words:
    """The header, a word at a time."""

    def __init__(self, lines: list[str], name: str) -> None:
        self._lines, self._name, self.line = lines, name, 0
        self._waiting: list[str] = []

    def fault(self, message: str, line: int | None = None) -> InvalidInput:
        return InvalidInput(f"{self._name}, line {line or self.line}: {message}", line=line or self.line)

    def next(self, wanted: str) -> str:
        while not self._waiting:
            if self.line == len(self._lines):
                raise self.fault(f"the file ends where {wanted} should come.")
            self.line += 1
            self._waiting = re.findall(r"[{}]|[^\s{}]+", self._lines[self.line - 1][:100_000])[::-1]
        return self._waiting.pop()

    def expect(self, word: str) -> None:
        if (found := self.next(word)).upper() != word:
            raise self.fault(f"{word} should come here, and not {quoted(found)}.")

    def name(self) -> str:
        """The rest of the line, since a name may have spaces."""
        words = []
        while self._waiting and self._waiting[-1] != "{":
            words.append(self._waiting.pop())
        return " ".join(words)

    def number(self, wanted: str) -> float:
        word = self.next(wanted)
        try:
            if np.isfinite(value := float(word.replace(",", "."))):
                return value
        except ValueError:
            pass
        raise self.fault(f"{wanted} should be a number, and not {quoted(word)}.")

    def labelled(self, label: str) -> float:
        """Such as "Frame Time: 0.033", however it is spaced."""
        self._waiting = [self.next(label), *self._waiting[::-1]]
        text, self._waiting = " ".join(self._waiting), []
        if not (found := re.fullmatch(label.replace(" ", r"\s*") + r"\s*:?\s*(.*)", text, re.IGNORECASE)):
            raise self.fault(f'"{label}:" should come here, and not {quoted(text)}.')
        self._waiting = found[1].split()[:1]
        return self.number(label)


def read(data: bytes, name: str) -> Bvh:
    """`data` may be gzipped. `name` is for errors, which give the line."""
    lines = re.split(r"\r\n|\r|\n", decoded(_unpacked(data, name)))
    words = _Words(lines, name)
    words.expect("HIERARCHY")
    joints = _joints(words)
    count, counted_at, frame_time = words.labelled("Frames"), words.line, words.labelled("Frame Time")
    if not 1 / 2000 <= frame_time <= 1 / 10:
        raise words.fault(f"a frame time of {frame_time:g} s is not from 10 to 2,000 frames a second.")
    width = sum(len(joint.channels) for joint in joints)
    frames = np.array(list(_rows(lines, words, width))).reshape(-1, width)
    # Some tools count from 0, or leave the rest pose out of the count.
    if abs(len(frames) - count) > 1 or not len(frames):
        raise words.fault(f"it promises {count:,.0f} frames, and has {len(frames):,}. Export it again.", counted_at)
    return Bvh(joints, frames, frame_time)


def _unpacked(data: bytes, name: str) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise InvalidInput(f"{name} is a damaged gzip file.") from None
    if len(data) > MAX_BYTES:
        raise InvalidInput(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB. Split it into clips.")
    return data


def _joints(words: _Words) -> list[Joint]:
    joints: list[Joint] = []
    inside: list[int] = []
    while (word := words.next("MOTION")).upper() != "MOTION":
        match word.upper():
            case "ROOT" if joints:
                raise words.fault("it has a second skeleton. Export one actor to each file.")
            case "ROOT" | "JOINT" if bool(inside) == (word.upper() == "JOINT"):
                if len(joints) == MAX_JOINTS:
                    raise words.fault(f"it has more than {MAX_JOINTS:,} joints.")
                joints.append(Joint(words.name(), inside[-1] if inside else -1))
                words.expect("{")
                inside.append(len(joints) - 1)
            case "OFFSET" if inside:
                joints[inside[-1]].offset = [words.number("an offset") for _ in range(3)]
            case "CHANNELS" if inside and inside[-1] == len(joints) - 1:
                if (count := words.number("the count of channels")) not in range(10):
                    raise words.fault(f"a joint has 0 to 9 channels, and not {count:g}.")
                joints[-1].channels = [_channel(words) for _ in range(int(count))]
            case "END" if inside:
                words.name()
                words.expect("{")
                words.expect("OFFSET")
                joints[inside[-1]].tip = [words.number("an offset") for _ in range(3)]
                words.expect("}")
            case "}" if inside:
                inside.pop()
            case _:
                raise words.fault(f"{quoted(word)} cannot stand here. Is a brace missing, or one too many?")
    if inside or not any(joint.channels for joint in joints):
        raise words.fault(
            f"the joint {quoted(joints[inside[-1]].name)} is never closed." if inside else "nothing moves."
        )
    return joints


def _channel(words: _Words) -> str:
    if (channel := (word := words.next("a channel")).casefold()) not in _CHANNELS:
        raise words.fault(f"{quoted(word)} is no channel. They are Xposition to Zrotation.")
    return channel


def _rows(lines: list[str], words: _Words, width: int) -> Iterator[Floats]:
    for number, line in enumerate(lines[words.line :], words.line + 1):
        if not (cells := line.strip("\x1a\0").replace(",", ".").split()):
            continue
        if len(cells) != width:
            raise words.fault(f"this frame has {len(cells)} numbers, and the joints have {width} channels.", number)
        try:
            row = np.array(cells, float)
        except ValueError as error:
            raise words.fault(f"{str(error).rpartition(': ')[2][:40]} is not a number.", number) from None
        if not (np.abs(row) < 1e9).all():
            raise words.fault("this frame has a number that is not finite.", number)
        yield row
