"""A loop of your own around the service's physics: set controls, step, and read state and pictures."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import msgspec
import numpy as np
from websockets.exceptions import ConnectionClosed

from scenewright.client import documents
from scenewright.client.wire import Thing, Triple, Wire, error_of, given, plain
from scenewright.core.arrays import Floats, Pixels
from scenewright.core.errors import Unavailable


@dataclass(frozen=True)
class Camera:
    """By default the saved view. With `on`, it moves with that actor, or with the link that its `joint` turns."""

    width: int = 320
    height: int = 240
    location: Triple | None = None
    rotation: Triple = (0.0, 0.0, 0.0)
    fov: float = 60.0
    on: Thing | None = None
    joint: str | None = None
    quick: bool = False

    def _wanted(self) -> dict[str, Any]:
        fields = asdict(self)
        view = {name: fields.pop(name) for name in ("location", "rotation", "fov")}
        return given(**fields, view=None if self.location is None else view)


class Body(NamedTuple):
    location: Floats  # cm
    quat: Floats  # X, Y, Z, W
    velocity: Floats  # cm/s
    spin: Floats  # degrees a second about the world's axes


@dataclass(frozen=True)
class State:
    """One instant. Actors are keyed by id; joints are in degrees or centimetres, by name."""

    time: float
    solver: str
    bodies: dict[str, Body]
    joints: dict[str, dict[str, float]]
    joint_rates: dict[str, dict[str, float]]
    images: list[Pixels]  # (height, width, 3) sRGB, one for each camera
    results: list[Any]  # one for each of `reads`


class Control:
    """Use it as a context manager. Viewers see it as it goes, and nothing lasts unless you `keep` it."""

    def __init__(self, wire: Wire, path: str, setup: dict[str, Any], cameras: Sequence[Camera]) -> None:
        self._socket, self.cameras = wire.socket(path), list(cameras)
        self.actuators: dict[str, list[str]] = {}  # the names that `controls` takes, by robot
        try:
            self._state("begin", **setup)
            self.state = self.look()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Control":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def step(
        self,
        targets: Mapping[Any, Mapping[str, float]] | None = None,
        *,
        controls: Mapping[Any, Mapping[str, float]] | None = None,
        kicks: Sequence[Mapping[str, Any]] | None = None,
        frames: int = 1,
        cameras: Sequence[Camera] | None = None,
        reads: Sequence[Mapping[str, Any]] | None = None,
    ) -> State:
        """`targets` are for servos, by robot and joint, and `controls` for the actuators of its own file. Both hold.

        A kick is `{target, velocity}` or `{target, impulse, point}`. `reads` are reflected calls that only read.
        """
        fields = given(targets=targets, controls=controls, kicks=kicks, frames=frames, reads=reads)
        return self._state("step", **fields, cameras=self._wanted(cameras))

    def look(self, cameras: Sequence[Camera] | None = None, reads: Sequence[Mapping[str, Any]] = ()) -> State:
        """The present state again, without stepping."""
        return self._state("look", cameras=self._wanted(cameras), reads=plain(list(reads)))

    def reset(self) -> State:
        return self._state("reset", cameras=self._wanted(None))

    def keep(self, title: str = "Ran a control loop") -> documents.ToolResult:
        """Makes the present state a revision, with its motion since the last reset, and ends the loop."""
        return msgspec.convert(self._exchange({"type": "keep", "title": title})[0], documents.ToolResult)

    def close(self) -> None:
        self._socket.close()

    def _wanted(self, cameras: Sequence[Camera] | None) -> list[dict[str, Any]]:
        return [each._wanted() for each in (self.cameras if cameras is None else cameras)]

    def _state(self, kind: str, **fields: Any) -> State:
        answer, images = self._exchange({"type": kind, **fields})
        bodies = {key: Body(*np.split(np.array(row), [3, 7, 10])) for key, row in answer["bodies"].items()}
        values, rates = (
            {key: {name: pair[part] for name, pair in joints.items()} for key, joints in answer["joints"].items()}
            for part in (0, 1)
        )
        self.actuators = answer["actuators"]
        self.state = State(answer["time"], answer["solver"], bodies, values, rates, images, answer["results"])
        return self.state

    def _exchange(self, message: dict[str, Any]) -> tuple[dict[str, Any], list[Pixels]]:
        try:
            self._socket.send(json.dumps(message))
            answer = json.loads(self._socket.recv())
            if "detail" in answer:
                raise error_of(answer)
            sizes = answer.get("pictures", ())
            return answer, [
                np.frombuffer(self._socket.recv(decode=False), np.uint8).reshape(*each, 3) for each in sizes
            ]
        except ConnectionClosed:
            raise Unavailable(
                "This control loop has ended: it was kept, closed or idle, or the service stopped."
            ) from None
