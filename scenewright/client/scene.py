"""One scene of a running service."""

import json
import struct
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias
from urllib.parse import quote

import msgspec

from scenewright.client import documents, exports
from scenewright.client.cameras import Camera, Feed
from scenewright.client.control import Control
from scenewright.client.frames import Frames, Future, RemoteObject
from scenewright.client.jobs import Job
from scenewright.client.photos import Photo, refining
from scenewright.client.tools import Tools
from scenewright.client.wire import Thing, Things, Triple, Wire, given, pixels_of, plain
from scenewright.core.arrays import Pixels
from scenewright.core.errors import Ambiguous, InvalidInput, quoted

Call: TypeAlias = tuple[str, Mapping[str, Any]]


class Frame(NamedTuple):
    header: documents.FrameHeader
    pixels: Pixels


class Layout(NamedTuple):
    csv: bytes
    notes: str  # what it could not hold


class Scene(Tools):
    """Each tool is a method, such as `scene.add(asset="vase")`. Errors are those of `scenewright.core.errors`."""

    def __init__(self, wire: Wire, scene_id: str) -> None:
        self.id, self._wire, self._path = scene_id, wire, f"/v1/scenes/{quote(scene_id, safe='')}"
        self._frames = Frames(lambda begin, end: self.transaction(begin, end, consent=self.consent))
        self.consent: Sequence[str] = ()  # what tools and frame blocks may run, though it cannot be undone

    def once(self, key: str) -> "Scene":
        """For one request, such as `scene.once("row 17").add(…)`. Made again, it only gives its answer again."""
        return self._through(self._wire.once(key))

    def expecting(self, revision: int) -> "Scene":
        """Edits through it, such as `scene.expecting(7).undo()`, raise `Stale` unless the scene is at that revision."""
        return self._through(self._wire.adding("If-Match", f'"{revision}"'))

    def _through(self, wire: Wire) -> "Scene":
        other = Scene(wire, self.id)
        other.consent = self.consent
        return other

    # The scene as a whole.

    def copy_scene(self, name: str | None = None) -> "Scene":
        """A new scene with the same actors and history."""
        copy = self._wire.send(documents.Scene, f"{self._path}/copy", given(name=name))
        return Scene(self._wire.as_it_was(), copy.id)

    def rename_scene(self, name: str) -> documents.SceneSummary:
        return self._wire.send(documents.SceneSummary, self._path, {"name": name}, "PATCH")

    def delete_scene(self) -> None:
        """For good, with its history. Its captures and data sets stay."""
        self._wire.fetch("DELETE", self._path)

    # Reading.

    def state(self, offset: int | None = None, limit: int | None = None) -> documents.Scene:
        return self._wire.get(documents.Scene, self._path, offset=offset, limit=limit)

    def actors(self) -> list[documents.Actor]:
        return self.state().actors

    def iter_actors(self, page: int = 1000) -> Iterator[documents.Actor]:
        return chain.from_iterable(each.actors for each in self._wire.pages(documents.Scene, self._path, page))

    def changed_since(self, revision: int) -> documents.Scene | None:
        """None, at little cost, if the scene is still at that revision."""
        with self._wire.answer("GET", self._path, headers={"If-None-Match": f'"{revision}"'}) as response:
            state = None if response.status_code == 304 else msgspec.json.decode(response.read(), type=documents.Scene)
        return state if state and state.revision != revision else None

    def actor(self, target: str) -> documents.Actor:
        """By id, label or words such as "the red chair"."""
        if (found := self.describe(target=target).result)["total"] > 1:
            raise Ambiguous(f"{quoted(target)} fits {found['total']} actors. Say which.", candidates=found["actors"])
        return next(each for each in self.actors() if each.id == found["actors"][0]["id"])

    def picture(self, width: int | None = None, height: int | None = None) -> Pixels:
        """From the saved view, as (height, width, 3) sRGB."""
        return self._picture("/view.png", width, height)

    def feed(self, camera: Camera | None = None, *, latency: Literal[0, 1, 2] = 0) -> Feed:
        """A camera to read again and again, with no encoding. With `latency`, the service draws while you work."""
        return Feed(self._wire, f"{self._path}/feed", camera or Camera(), latency)

    def photograph(self, width: int | None = None, height: int | None = None) -> Pixels:
        """As `picture`, but path-traced."""
        return self._picture("/view.png", width, height, quality="photo")

    def photos(
        self,
        width: int | None = None,
        height: int | None = None,
        *,
        view: documents.View | Mapping[str, Any] | None = None,
        cutaway: bool | None = None,
        samples: int | None = None,
        seed: int | None = None,
    ) -> Generator[Photo, None, None]:
        """A photograph as it refines. Closing the generator stops the work."""
        order = given(width=width, height=height, view=view, cutaway=cutaway, samples=samples, seed=seed)
        return refining(self._wire, f"{self._path}/photos", order)

    def reflection(self, query: str = "", limit: int | None = None) -> documents.Reflection:
        return self._wire.get(documents.Reflection, f"{self._path}/reflection", q=query, limit=limit)

    def script(self) -> str:
        return self._wire.fetch("GET", f"{self._path}/script").decode()

    def mjcf(self) -> bytes:
        """A zip that `mujoco.MjSpec.from_zip` opens."""
        return self._wire.fetch("GET", f"{self._path}/mjcf.zip")

    def export(
        self, to: str | Path, revision: int | None = None, *, cutaway: bool = False, actor: str | None = None
    ) -> Path:
        """Saves the scene in the format that the name ends in, such as "room.glb". A failure leaves no file."""
        path = f"{self._path}/{exports.export_for(to := Path(to))}"
        with self._wire.answer("GET", path, params=given(revision=revision, cutaway=cutaway, actor=actor)) as response:
            exports.save(to, lambda file: file.writelines(response.iter_bytes()))
        return to

    def layout(self, revision: int | None = None, *, decimal: Literal["point", "comma"] | None = None) -> Layout:
        """A row for each thing, as a spreadsheet opens it."""
        query = given(revision=revision, decimal=decimal)
        with self._wire.answer("GET", f"{self._path}/layout.csv", params=query) as response:
            return Layout(response.read(), response.headers.get("Scenewright-Notes", ""))

    def import_layout(self, file: str | Path | bytes, **options: str) -> documents.ToolResult:
        """A CSV file, as one revision. It takes `encoding`, and the options of `apply_layout`."""
        data = file if isinstance(file, bytes) else Path(file).read_bytes()
        with self._wire.answer("POST", f"{self._path}/layout.csv", params=options, content=data) as response:
            return msgspec.json.decode(response.read(), type=documents.ToolResult)

    def events(self, width: int = 960, height: int = 540) -> Generator[documents.Event | Frame, None, None]:
        """All that a viewer is sent, for as long as you go on asking."""
        with closing(self._wire.socket(f"{self._path}/stream?ack=true")) as socket:
            socket.send(json.dumps({"type": "camera", "width": width, "height": height}))
            for packet in socket:
                if isinstance(packet, str):
                    yield msgspec.json.decode(packet, type=documents.Event)
                    continue
                end = 4 + struct.unpack_from("<I", packet)[0]
                socket.send('{"type": "ack"}')
                yield Frame(msgspec.json.decode(packet[4:end], type=documents.FrameHeader), pixels_of(packet[end:]))

    def follow(self, after: int | None = None) -> Generator[documents.Event, None, None]:
        """Events without pictures: first the scene or, given a revision, the changes `after` it."""
        with closing(self._wire.events(f"{self._path}/events", "" if after is None else str(after))) as events:
            for event in events:
                yield msgspec.json.decode(event.data, type=documents.Event)

    # Editing.

    def say(
        self,
        text: str,
        *,
        preview: bool = False,
        view: documents.View | None = None,
        selection: Sequence[Thing] = (),
        point: Triple | None = None,
        consent: Sequence[str] = (),
    ) -> documents.Reply:
        """A request in words. Only the status "done" has changed the scene."""
        body = given(text=text, preview=preview, view=view, selection=selection, point=point, consent=consent)
        return self._wire.send(documents.Reply, f"{self._path}/messages", body)

    def tool(self, name: str, arguments: Mapping[str, Any], *, preview: bool = False) -> documents.ToolResult:
        """Beside the tool's own arguments may stand `view`, `selection` and `point`."""
        body = given(**{"consent": self.consent or None, **arguments})
        return self._wire.send(
            documents.ToolResult, f"{self._path}/tools/{quote(name, safe='')}", body, preview=preview or None
        )

    def batch(self, calls: Iterable[Call], *, title: str | None = None, preview: bool = False) -> documents.BatchResult:
        """Tools and their arguments, as one revision or none. `{"call": 0}` stands for what the first call made."""
        return self._wire.send(
            documents.BatchResult, f"{self._path}/batch", self._batch(calls, title), preview=preview or None
        )

    def start_batch(self, calls: Iterable[Call], *, title: str | None = None) -> Job:
        """The same as a job. It returns at once."""
        body, headers = self._batch(calls, title), {"Prefer": "respond-async"}
        with self._wire.answer("POST", f"{self._path}/batch", json=body, headers=headers) as response:
            return Job(self._wire, json.loads(response.read())["id"])

    def _batch(self, calls: Iterable[Call], title: str | None) -> dict[str, Any]:
        listed = [{"tool": tool, "arguments": arguments} for tool, arguments in calls]
        return given(calls=listed, title=title, consent=self.consent or None)

    def start(self, name: str, /, **arguments: Any) -> Job:
        """A slow tool, such as `capture` or `simulate`, as a job. It returns at once."""
        body, path = (
            given(**{"consent": self.consent or None, **arguments}),
            f"{self._path}/tools/{quote(name, safe='')}",
        )
        with self._wire.answer("POST", path, json=body, headers={"Prefer": "respond-async"}) as response:
            if response.status_code != 202:
                raise InvalidInput(
                    f"{name} is quick, so it has been carried out and there is no job. Call it directly."
                )
            return Job(self._wire, json.loads(response.read())["id"])

    def cancel(self) -> int:
        """Stops what is running in this scene, and tells how much that was."""
        return self._wire.send(documents.Stopped, f"{self._path}/cancel").stopped

    def accept(self, preview: str) -> documents.Reply:
        return self._wire.send(documents.Reply, f"{self._path}/previews/{quote(preview, safe='')}/accept")

    def discard(self, preview: str) -> None:
        self._wire.fetch("POST", f"{self._path}/previews/{quote(preview, safe='')}/discard")

    def preview_picture(self, preview: str, width: int | None = None, height: int | None = None) -> Pixels:
        return self._picture(f"/previews/{quote(preview, safe='')}/view.png", width, height)

    # Reflected calls.

    def transaction(
        self, begin: Sequence[Mapping[str, Any]], end: Sequence[Mapping[str, Any]] = (), *, consent: Sequence[str] = ()
    ) -> documents.TransactionResult:
        body = {"begin": plain(list(begin)), "end": plain(list(end)), "consent": list(consent)}
        return self._wire.send(documents.TransactionResult, f"{self._path}/transactions", body)

    def object(self, target: Thing | Future) -> RemoteObject:
        """An actor, `id.Component`, a class, an asset path or an earlier call's result, for use in frame blocks."""
        return RemoteObject(self._frames, target)

    def begin_frame(self) -> AbstractContextManager[None]:
        """Calls in this block run before the tick."""
        return self._frames.begin()

    def end_frame(self) -> AbstractContextManager[None]:
        """Calls in this block run after it, and only read. Leaving it sends the frame: all of it, or none."""
        return self._frames.end()

    # History.

    def conversation(self, limit: int | None = None) -> list[documents.Turn]:
        return self._wire.get(list[documents.Turn], f"{self._path}/messages", limit=limit)

    def history(self, limit: int | None = None) -> list[documents.Revision]:
        return self._wire.get(list[documents.Revision], f"{self._path}/history", limit=limit)

    def iter_conversation(self, page: int = 100) -> Iterator[documents.Turn]:
        """All of it, the newest first."""
        pages = self._wire.pages(list[documents.Turn], f"{self._path}/messages", page)
        return chain.from_iterable(map(reversed, pages))

    def iter_history(self, page: int = 100) -> Iterator[documents.Revision]:
        """All of it, the newest first."""
        return chain.from_iterable(self._wire.pages(list[documents.Revision], f"{self._path}/history", page))

    def checkpoints(self) -> list[documents.Checkpoint]:
        return self._wire.get(list[documents.Checkpoint], f"{self._path}/checkpoints")

    def revision(self, number: int) -> documents.Comparison:
        return self._wire.get(documents.Comparison, f"{self._path}/revisions/{number}")

    def revision_picture(
        self,
        number: int,
        side: Literal["before", "after"] = "after",
        width: int | None = None,
        height: int | None = None,
    ) -> Pixels:
        return self._picture(f"/revisions/{number}/{side}.png", width, height)

    # Motion.

    def motion(self, number: int) -> list[documents.MotionFrame]:
        return self._wire.get(list[documents.MotionFrame], f"{self._path}/revisions/{number}/motion")

    def motion_picture(self, number: int, time: float, width: int | None = None, height: int | None = None) -> Pixels:
        return self._picture(f"/revisions/{number}/motion/view.png", width, height, time=time)

    def playback(self, action: Literal["pause", "resume", "step"] | None = None, frames: int = 1) -> documents.Playback:
        """Holds the running physics, or lets it go on. Without an action, only tells how it stands."""
        body = action and {"action": action, "frames": frames}
        return self._wire.send(documents.Playback, f"{self._path}/playback", body, "POST" if action else "GET")

    def steering(
        self, heading: float | None = None, pace: Literal["walk", "jog", "run"] = "walk", *, end: bool = False
    ) -> None:
        """Points the stick of a `steer` that was started without moves. Repeat it within five seconds."""
        self._wire.fetch("POST", f"{self._path}/steering", given(heading=heading, pace=pace, end=end))

    def control(
        self,
        target: Things | None = None,
        *,
        cameras: Sequence[Camera] = (),
        solver: Literal["auto", "warp", "mujoco"] = "auto",
        timestep: float = 0.002,
        substeps: int = 10,
        gravity: float | str | None = None,
        servos: bool = True,
        latency: Literal[0, 1, 2] = 0,
    ) -> Control:
        """Starts physics that moves only when you step it. Given a `target`, nothing else moves."""
        setup = given(
            target=target, solver=solver, timestep=timestep, substeps=substeps, gravity=gravity, servos=servos
        )
        return Control(self._wire, f"{self._path}/control", setup, cameras, latency)

    def _picture(self, path: str, width: int | None, height: int | None, **query: Any) -> Pixels:
        return pixels_of(self._wire.fetch("GET", self._path + path, width=width, height=height, **query))
