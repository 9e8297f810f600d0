"""A data folder, with its scenes and the workers that they share."""

import contextlib
import functools
import hashlib
import itertools
import secrets
import shutil
import threading
from collections.abc import Collection, Generator, Iterable, Mapping
from pathlib import Path

from filelock import FileLock, Timeout

from scenewright.assets.files import write_atomically
from scenewright.assets.library import AssetLibrary
from scenewright.core.errors import Conflict, Refused, Unavailable, quoted
from scenewright.engines.stage.stage import Stage, last_actor_number
from scenewright.engines.unreal.link import Link
from scenewright.physics.simulator import Simulator
from scenewright.reflection.policy import Policy
from scenewright.render.photo.photographer import Photographer
from scenewright.render.renderer import Backend, Renderer
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import build_template
from scenewright.session.connection import Connection
from scenewright.session.level_session import LevelSession
from scenewright.session.loaded import Loaded
from scenewright.session.past import MOTION_FOLDER, WHAT_IF_FOLDER, motion_file, motion_files
from scenewright.session.session import Session
from scenewright.store import transfer
from scenewright.store.database import ASSETS_FOLDER, LEVEL_TEMPLATE, SceneRow, Store
from scenewright.store.database import STORE_FILE as STORE_FILE

LOCK_FILE = "scenewright.lock"
INCOMING_FOLDER = "incoming"  # what is being unpacked and checked
MOST_NAME_LETTERS = 200


def lock_folder(folder: Path) -> FileLock:
    """Makes the data folder if need be, and keeps every other Scenewright out of it until the lock is released."""
    lock = FileLock(folder / LOCK_FILE, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise Unavailable(f"Another Scenewright is using {folder}. Stop it, or choose another data folder.") from None
    except OSError as error:
        raise Unavailable(f"{folder} cannot be the data folder ({error.strerror}). Choose another.") from None
    shutil.rmtree(folder / INCOMING_FOLDER, ignore_errors=True)  # What a kill has left.
    return lock


def new_scene_id() -> str:
    return secrets.token_hex(6)


class Workspace:
    """Only one can be open on a folder. Use it as a context manager, or call `close`.

    Given a `link`, `connection.current()` is the scene of the level that is open in that Unreal.
    """

    def __init__(
        self,
        folder: Path,
        *,
        allow_functions: Iterable[str] = (),
        renderer: Backend = "auto",
        link: Link | None = None,
        cache_dir: Path | None = None,
    ) -> None:
        self._folder_lock = lock_folder(folder)
        try:
            self.store = Store(folder / STORE_FILE)
        except Unavailable:
            self._folder_lock.release()
            raise
        self.library = AssetLibrary(folder.resolve() / ASSETS_FOLDER)
        self.renderer = Renderer(self.library, renderer)
        self.photographer = Photographer(self.library)
        self.simulator = Simulator(self.library)
        self._policy = Policy(allow_functions)
        self._make_engine = functools.partial(Stage, library=self.library, renderer=self.renderer, policy=self._policy)
        self.connection = Connection(link, cache_dir, self._level_scene) if link else None
        self.loaded = Loaded(self._load)
        self.rearranging = threading.RLock()  # held to add or delete a scene as a whole
        self._remove_leftovers()

    def create(self, template: str, name: str | None = None) -> Session:
        snapshot = build_template(template, self.library)
        scene_id = new_scene_id()
        if name is None:
            taken = sum(row.template == template for row in self.store.scenes())
            name = self.unused_name(template.replace("_", " ").capitalize(), taken + 1)
        self.store.create(scene_id, name, template, snapshot, last_actor_number(snapshot))
        return self.open(scene_id)

    def open(self, scene_id: str) -> Session:
        return self.loaded.get(scene_id)

    def _load(self, scene_id: str) -> Session:
        parts = scene_id, self.store, self.library, self._make_engine
        is_level = self.store.scene(scene_id).template == LEVEL_TEMPLATE
        return LevelSession(*parts, self._policy) if is_level else Session(*parts)

    def unused_name(self, name: str, first: int = 1) -> str:
        """With a number after it if a scene has it already, since commands find scenes by name."""
        taken = {row.name.casefold() for row in self.store.scenes()}
        endings = (f" {number}" if number > 1 else "" for number in itertools.count(first))
        names = (name[: MOST_NAME_LETTERS - len(ending)] + ending for ending in endings)
        return next(each for each in names if each.casefold() not in taken)

    def rename(self, scene_id: str, name: str) -> SceneRow:
        with self.loaded.gate(scene_id):
            row = self.store.rename(scene_id, name)
            if session := self.loaded.find(scene_id):
                session.name = name
        return row

    def copy(self, scene_id: str, name: str | None = None, expected: Collection[int] | None = None) -> Session:
        """With its whole history."""
        session, new_id = self.open(scene_id), new_scene_id()
        with self.rearranging, session.lock:
            session.require_revision(expected)
            if session.template == LEVEL_TEMPLATE:
                raise Refused("A level in Unreal is one scene. Duplicate the level there, or export its archive.")
            name = name or self.unused_name(f"{session.name[: MOST_NAME_LETTERS - 5]} copy")
            with self.with_motion(new_id, motion_files(self.store.folder, scene_id)):
                transfer.copy_scene(self.store, scene_id, new_id, name)
        return self.open(new_id)

    @contextlib.contextmanager
    def with_motion(self, scene_id: str, files: Mapping[int, Path]) -> Generator[None, None, None]:
        """Gives these to a scene that is made within, and takes them away again if it is not."""
        try:
            for revision, path in files.items():
                write_atomically(motion_file(self.store.folder, scene_id, revision), path.read_bytes())
            yield
        except BaseException:
            self._remove_files(scene_id)
            raise

    def _remove_files(self, scene_id: str) -> None:
        shutil.rmtree(self.store.folder / WHAT_IF_FOLDER / scene_id, ignore_errors=True)
        with contextlib.suppress(OSError):
            for path in motion_files(self.store.folder, scene_id).values():
                path.unlink()

    def _remove_leftovers(self) -> None:
        """What a kill left. A scene that the store has never heard of may be another store's, and keeps its files."""
        with contextlib.suppress(OSError, Unavailable):
            motion = list((self.store.folder / MOTION_FOLDER).glob("*"))
            owners = {path.stem.rpartition("-")[0] for path in motion}
            owners.update(path.name for path in (self.store.folder / WHAT_IF_FOLDER).glob("*"))
            for scene_id in filter(self.store.was_deleted, owners):
                self._remove_files(scene_id)
            for path in motion:
                if path.suffix == ".part":
                    path.unlink()

    def delete(self, scene_id: str, expected: Collection[int] | None = None) -> None:
        """With its history. Assets belong to every scene, and jobs to whoever asked for them, so those stay."""
        with self.rearranging:
            with self.loaded.gate(scene_id):
                # It is not loaded without need, so that a damaged one can go too.
                session = self.loaded.find(scene_id) if expected is None else self.open(scene_id)
                if self.connection and (level := self.connection.session) and level is session:
                    raise Conflict(
                        f"{quoted(level.name)} is the level that Unreal has open. Open another there, or start the "
                        "service without --engine, and then delete it."
                    )
                with session.lock if session else contextlib.nullcontext():
                    if session:
                        session.require_revision(expected)
                    transfer.delete_scene(self.store, scene_id)
                    if session:
                        session.is_deleted = True
                self.loaded.forget(scene_id)
            # The scene is gone. What follows only frees space.
            self._remove_files(scene_id)
            with contextlib.suppress(Unavailable):
                transfer.drop_unused_arrays(self.store)

    def _level_scene(self, key: str, name: str) -> LevelSession:
        scene_id = key
        while self.store.was_deleted(scene_id):
            scene_id = hashlib.sha256(scene_id.encode()).hexdigest()[: len(key)]
        if all(row.id != scene_id for row in self.store.scenes()):
            self.store.create(scene_id, name, LEVEL_TEMPLATE, Snapshot(), 0)
        session = self.open(scene_id)
        assert isinstance(session, LevelSession)
        return session

    def close(self) -> None:
        self.loaded.close()
        if self.connection:
            self.connection.close()
        self.simulator.close()
        self.renderer.close()
        self.photographer.close()
        self.store.close()
        self._folder_lock.release()

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
