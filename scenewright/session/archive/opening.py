"""Opens an archive as a new scene: all of it, or nothing."""

import contextlib
import itertools
import shutil
import tempfile
from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import IO, NamedTuple

from scenewright.assets import files
from scenewright.assets.catalogue import KINDS
from scenewright.assets.library import AssetLibrary
from scenewright.characters.weights import FOLDER as POLICIES_FOLDER
from scenewright.core.errors import InvalidInput, Unavailable, quoted
from scenewright.render.skies.store import BUILT_IN, name_skies, own_skies
from scenewright.session.archive import form
from scenewright.session.archive.unpacking import Unpacked
from scenewright.session.session import Session
from scenewright.session.workspace import INCOMING_FOLDER, Workspace, new_scene_id
from scenewright.store import transfer
from scenewright.store.database import LEVEL_TEMPLATE, STORE_FILE, Store
from scenewright.store.package import Package


class Opened(NamedTuple):
    session: Session
    assets: dict[str, str]  # for each name of an asset or a sky in the archive, its name here
    notes: list[str]


def open_archive(
    workspace: Workspace, file: IO[bytes], name: str | None = None, check: Callable[[Unpacked], None] = lambda _: None
) -> Opened:
    """`check` is for what the caller knows more of, such as replies. It raises `ValueError` to refuse."""
    if file.seek(0, 2) > form.MAX_ARCHIVE_BYTES:
        raise InvalidInput(f"That archive is larger than the limit of {form.MAX_ARCHIVE_BYTES >> 20:,} MB.")
    package, incoming = Package(file, form.FORM), workspace.store.folder / INCOMING_FOLDER
    if shutil.disk_usage(workspace.store.folder).free < (needed := 3 * package.unpacked_bytes):
        raise Unavailable(f"Opening it needs {needed >> 20:,} MB in {workspace.store.folder}. Free some space.")
    incoming.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=incoming, ignore_cleanup_errors=True) as folder:
        with contextlib.closing(Store(Path(folder) / STORE_FILE)) as store:
            unpacked = Unpacked(package, store, new_scene_id())
            try:
                check(unpacked)
            except ValueError as error:
                raise package.damaged(str(error)) from None
        with workspace.rearranging:
            return _take_in(workspace, unpacked, name)


def _take_in(workspace: Workspace, unpacked: Unpacked, wanted: str | None) -> Opened:
    library, scene, notes = workspace.library, unpacked.scene, unpacked.notes
    for path in unpacked.library.folder.glob("*.asset"):  # Nothing shows these until a scene or a name pins them.
        if not files.holds(library.folder, path.stem):
            files.write_atomically(library.folder / path.name, path.read_bytes())
    for body, data in unpacked.policies.items():  # What the body has learned here stays.
        if not (path := library.folder / POLICIES_FOLDER / f"{body}.npz").exists():
            files.write_atomically(path, data)
    name = wanted or workspace.unused_name(scene.name)
    if not wanted and name != scene.name:
        notes.append(f"There is a scene named {quoted(scene.name)} already, so this one is {quoted(name)}.")
    if scene.template == LEVEL_TEMPLATE:
        notes.append("It is the likeness of a level in Unreal, so it can be looked at but not edited.")
    with workspace.with_motion(unpacked.id, unpacked.motion):
        transfer.adopt_scene(workspace.store, unpacked.store.folder / STORE_FILE, unpacked.id, name)
    try:
        names = _named(library, scene, notes)
    except (OSError, Unavailable):
        workspace.delete(unpacked.id)
        raise
    return Opened(workspace.open(unpacked.id), names, notes)


def _named(library: AssetLibrary, scene: form.Scene, notes: list[str]) -> dict[str, str]:
    """A name that means something else here goes on doing so. The scene is the same either way: it pins hashes."""
    meshes = _free_names({name: each.path for name, each in scene.assets.items()}, library.own(), KINDS)
    skies = _free_names(scene.skies, own_skies(library), BUILT_IN)
    if new := {here: scene.assets[there] for there, here in meshes.items() if here not in library.own()}:
        descriptions = {name: each.description for name, each in new.items()}
        kits = {name: each.kit for name, each in new.items()}
        library.keep({name: each.path for name, each in new.items()}, descriptions, kits)
    if skies:
        name_skies(library, {here: scene.skies[there] for there, here in skies.items()})
    if renamed := [(there, here) for there, here in (*meshes.items(), *skies.items()) if here != there]:
        there, here = map(quoted, renamed[0])
        others = f" The same goes for {len(renamed) - 1:,} more." if renamed[1:] else ""
        notes.append(f"{there} means something else here, so the archive's is named {here}.{others}")
    return skies | meshes


def _free_names(wanted: Mapping[str, str], own: Mapping[str, str], built_in: Container[str]) -> dict[str, str]:
    taken, found = dict(own), {}
    for name, path in wanted.items():
        others = (f"{name}_{number}" for number in itertools.count(2))
        choices = itertools.chain([name], (each for each in others if each not in wanted))
        found[name] = next(each for each in choices if each not in built_in and taken.get(each, path) == path)
        taken[found[name]] = path
    return found
