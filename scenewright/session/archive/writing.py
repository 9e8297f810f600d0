"""Writes an archive from one instant of the store, so that edits go on meanwhile."""

import base64
import contextlib
import zipfile
from collections.abc import Iterator
from typing import IO

import msgspec
import numpy as np

from scenewright.assets.creatures.bodies import skeleton_of
from scenewright.assets.library import MESHES, AssetLibrary, name_in
from scenewright.characters.creatures.shelf import Policies
from scenewright.core.errors import Refused, Unavailable
from scenewright.render.skies.store import SKIES, own_skies
from scenewright.session.archive import form
from scenewright.session.past import motion_files
from scenewright.store import pins
from scenewright.store.arrays import HASH_IN_JSON
from scenewright.store.database import Store
from scenewright.store.package import PackageWriter


def write_archive(
    store: Store, library: AssetLibrary, scene_id: str, file: IO[bytes], revision: int | None = None
) -> None:
    """The history up to `revision`, which is by default the latest."""
    with contextlib.closing(store.reader()) as reader, PackageWriter(file, form.FORM) as package:
        last = reader.scene(scene_id).revision
        _Writing(reader, library, scene_id, last if revision is None else min(revision, last), package).write()
    if file.tell() > form.MAX_ARCHIVE_BYTES:
        raise Refused(
            f"The archive would be past the limit of {form.MAX_ARCHIVE_BYTES >> 20:,} MB. "
            "Move so large a scene with `scenewright backup`."
        )


def _line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


class _Writing:
    def __init__(self, store: Store, library: AssetLibrary, scene_id: str, last: int, package: PackageWriter) -> None:
        self._store, self._library, self._id, self._last, self._package = store, library, scene_id, last, package
        self._pins: set[str] = set()
        self._arrays: set[bytes] = set()

    def write(self) -> None:
        package = self._package
        with self._store.together() as db:
            query = "SELECT CAST(snapshot AS BLOB) FROM snapshots WHERE scene = ? AND number = 0"
            package.add(form.START, [self._noted(start) for (start,) in db.execute(query, (self._id,))])
        package.add(form.REVISIONS, self._revisions())
        package.add(form.REQUESTS, self._requests())
        package.add(form.TURNS, self._turns())
        self._motion()
        with self._store.together():
            for key in sorted(map(base64.b64decode, self._arrays)):
                package.add(f"arrays/{key.hex()}", [self._store.arrays.stored(key)])
        scene = self._scene()
        self._pins |= {*(each.path for each in scene.assets.values()), *scene.skies.values()}
        package.add(form.SCENE, [msgspec.json.format(msgspec.json.encode(scene), indent=1)])
        for digest in sorted(set(map(pins.digest_of, pins.with_materials(self._library, self._pins)))):
            package.add(f"assets/{digest}.asset", [pins.stored_asset(self._library, digest)], deflate=False)
        self._policies()

    def _policies(self) -> None:
        """What the scene's creatures have learned here."""
        policies = Policies(self._library.folder)
        meshes = (self._library.mesh(each) for each in self._pins if each.startswith(MESHES))
        for path in sorted({policies.path(skeleton_of(each.creature)) for each in meshes if each.creature}):
            with contextlib.suppress(FileNotFoundError):
                self._package.add(f"policies/{path.name}", [path.read_bytes()], deflate=False)

    def _noted(self, stored: bytes) -> bytes:
        self._pins |= pins.pins_in(stored)
        self._arrays.update(HASH_IN_JSON.findall(stored))
        return stored

    def _revisions(self) -> Iterator[bytes]:
        query = "SELECT number, kind, steps, title, time, subjects, CAST(diff AS BLOB) FROM revisions"
        whole = "WHERE scene = ? AND number <= ? AND json_valid(diff) AND json_valid(subjects) ORDER BY number"
        count = 0
        with self._store.together() as db:
            rows = db.execute(f"{query} {whole}", (self._id, self._last))
            for number, kind, steps, title, time, subjects, diff in rows:
                about = msgspec.json.decode(subjects)
                yield _line(form.Revision(number, kind, steps, title, time, about, msgspec.Raw(self._noted(diff))))
                count += 1
        if count != self._last + 1:
            raise Unavailable("Some of the scene's revisions are missing or damaged. Restore it from a backup.")

    def _requests(self) -> Iterator[bytes]:
        query = "SELECT revision, request FROM requests WHERE scene = ? AND revision <= ? ORDER BY id"
        with self._store.together() as db:
            for revision, request in db.execute(query, (self._id, self._last)):
                yield _line({"revision": revision, "request": msgspec.Raw(request)})

    def _turns(self) -> Iterator[bytes]:
        query = "SELECT time, text, reply FROM turns WHERE scene = ? AND json_extract(reply, '$.revision') <= ?"
        with self._store.together() as db:
            for time, text, reply in db.execute(f"{query} ORDER BY id", (self._id, self._last)):
                yield _line(form.Turn(time, text, msgspec.Raw(reply)))

    def _motion(self) -> None:
        for revision, path in sorted(motion_files(self._store.folder, self._id).items()):
            if revision > self._last:
                continue
            try:
                content = path.read_bytes()
                with np.load(path) as arrays:  # It may begin with a thing that the same request took away again.
                    self._pins |= pins.pins_in(arrays["header"].tobytes())
            except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
                continue  # The scene does not depend on it.
            self._package.add(f"motion/{revision}.npz", [content], deflate=False)

    def _scene(self) -> form.Scene:
        """A name comes along if the scene has had a thing of that name, with what the name means now."""
        row, library = self._store.scene(self._id), self._library
        meshes = {name_in(each) for each in self._pins if not each.startswith(SKIES)}
        skies = {name_in(each) for each in self._pins if each.startswith(SKIES)}
        return form.Scene(
            row.name,
            row.template,
            self._last,
            row.last_actor,
            [form.Checkpoint(*each) for each in self._store.checkpoints(self._id)[::-1] if each.revision <= self._last],
            {
                name: form.Named(path, library.description(name), library.kits().get(name, ""))
                for name, path in library.own().items()
                if name in meshes or path in self._pins
            },
            {name: path for name, path in own_skies(library).items() if name in skies or path in self._pins},
        )
