"""The formats in which a scene leaves, for the routes and the command line alike."""

from collections.abc import Callable
from typing import IO, NamedTuple

from msgspec.structs import replace

from api.channel import Channel
from api.service import Service
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import NotFound, quoted
from scenewright.core.words import listed
from scenewright.exchange.export import exporter
from scenewright.exchange.export.bvh import bvh_of
from scenewright.exchange.export.tracks import tracks_of
from scenewright.physics.bodies import gather
from scenewright.scene.cutaway import cut_away
from scenewright.scene.geometry import Geometry
from scenewright.scene.snapshot import Snapshot
from scenewright.session.archive.writing import write_archive
from scenewright.session.playback import Trajectory
from tools.characters.kinds import character_of


class Export(NamedTuple):
    """What is to be written."""

    service: Service
    channel: Channel
    name: str  # the scene's
    revision: int
    snapshot: Snapshot  # at that revision
    cancel: CancelToken
    cutaway: bool = False
    actor: str | None = None  # whose motion


class Format(NamedTuple):
    operation: str  # its route's name in the OpenAPI document
    description: str
    media_type: str
    download: str  # the file's name, in which {} stands for the scene's
    write: Callable[[Export, IO[bytes]], object]


def _whole_scene(kind: exporter.Kind, is_animated: bool = False) -> Callable[[Export, IO[bytes]], None]:
    def write(export: Export, file: IO[bytes]) -> None:
        snapshot, library = export.snapshot, export.channel.session.library
        motion = _motion(export) if is_animated else None
        snapshot, tracks = (motion.start, tracks_of(motion, library)) if motion else (snapshot, None)
        aside = cut_away(snapshot, library, snapshot.view.location) if export.cutaway else set()
        snapshot = snapshot.changed({each: replace(snapshot[each], hidden=True) for each in aside})
        exporter.export(kind, snapshot, library, export.name, file, export.cancel, tracks)

    return write


def _motion(export: Export) -> Trajectory:
    """The latest, up to the revision."""
    past = export.channel.session.past
    if (number := next(filter(past.has_motion, range(export.revision, 0, -1)), None)) is None:
        raise NotFound("Nothing has moved in this scene yet. Send someone somewhere first.")
    return past.motion(number)


def _bvh(export: Export, file: IO[bytes]) -> None:
    motion, library = _motion(export), export.channel.session.library
    moved = [motion.start[each] for each in motion.frames[-1].ids]
    people = [each for each in moved if character_of(Geometry(motion.start, library), each) == "person"]
    if not (chosen := [each for each in people if export.actor in (None, each.id, each.label)]):
        others = f"Those who did are {listed(each.label for each in people[:9])}." if people else "BVH is for people."
        who = f"{quoted(export.actor)} is no person who" if export.actor else "No person"
        raise NotFound(f"{who} moved in the latest motion. {others}")
    file.write(bvh_of(motion, library, chosen[0].id))


def _mjcf(export: Export, file: IO[bytes]) -> None:
    snapshot, library = export.snapshot, export.channel.session.library
    world, labels = gather(snapshot, library, whole=True), {each.id: each.label for each in snapshot}
    aside = cut_away(snapshot, library, snapshot.view.location) | {each.id for each in snapshot if each.hidden}
    task = "scenewright.exchange.mjcf_export:export"
    (archive,) = export.service.workspace.simulator.task(
        "mujoco", task, world, labels, snapshot.view, aside, cancel=export.cancel
    )
    file.write(archive)


def _archive(export: Export, file: IO[bytes]) -> None:
    session = export.channel.session
    write_archive(session.store, session.library, session.id, file, export.revision)


# By the last part of the route's path.
FORMATS = {
    "scene.glb": Format("export_glb", "Binary glTF 2.0.", "model/gltf-binary", "{}.glb", _whole_scene("glb")),
    "scene.usdz": Format(
        "export_usdz", "USD, with its textures.", "model/vnd.usdz+zip", "{}.usdz", _whole_scene("usdc")
    ),
    "usda.zip": Format(
        "export_usda", "USD as text, and its textures.", "application/zip", "{}.usda.zip", _whole_scene("usda")
    ),
    "animated.glb": Format(
        "export_animation",
        "The scene with its latest motion.",
        "model/gltf-binary",
        "{}.animated.glb",
        _whole_scene("glb", True),
    ),
    "motion.bvh": Format("export_bvh", "A person's part in the latest motion.", "text/plain", "{}.bvh", _bvh),
    "archive.scenewright": Format(
        "export_archive", "The scene with its history and assets.", "application/zip", "{}.scenewright", _archive
    ),
    "mjcf.zip": Format(
        "export_mjcf", "`scene.xml` and its meshes, in right-handed metres.", "application/zip", "scene_mjcf.zip", _mjcf
    ),
}


def write(
    service: Service,
    scene_id: str,
    kind: Format,
    revision: int | None,
    file: IO[bytes],
    cutaway: bool = False,
    actor: str | None = None,
) -> Export:
    """Of the latest revision, by default. It holds no lock, so edits go on meanwhile."""
    channel = service.channel(scene_id)
    session = channel.session
    if revision is None:
        session.catch_up()
    head = session.head
    revision = head.revision if revision is None else revision
    snapshot = head.snapshot if revision == head.revision else session.past.snapshot(revision)
    with channel.working() as work:
        name = service.workspace.store.scene(scene_id).name
        export = Export(service, channel, name, revision, snapshot, work.cancel, cutaway, actor)
        kind.write(export, file)
    return export
