"""Plays an archive's whole history into a data folder of its own, which shows that every revision holds."""

import hashlib
import re
import zipfile
from pathlib import Path
from typing import TypeVar

import msgspec

from scenewright.assets import files
from scenewright.assets.form import Panorama
from scenewright.assets.library import MATERIALS, MESHES, AssetLibrary
from scenewright.core.errors import Conflict, InvalidInput, NotFound, Unavailable, quoted
from scenewright.core.words import folded
from scenewright.engines.stage.world import MAX_ACTORS
from scenewright.render.skies.store import SKIES, built_in
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Diff, Snapshot
from scenewright.session.archive import checks, form
from scenewright.session.history import History
from scenewright.session.playback import Trajectory
from scenewright.store import arrays
from scenewright.store.database import ASSETS_FOLDER, RevisionRow, SceneRow, Store, Whole
from scenewright.store.package import Package
from scenewright.store.pins import digest_of

Decoded = TypeVar("Decoded")
_FILE = re.compile(r"assets/([0-9a-f]{16})\.asset|arrays/([0-9a-f]{64})|motion/([0-9]{1,16})\.npz")
_POLICY = re.compile(r"policies/([0-9a-f]{16}|luxo)\.npz")
_PINNED = re.compile(r'[^"@\\\x00-\x1f]{1,500}@[0-9a-f]{16}')
_TEXTS = (form.SCENE, form.START, form.REVISIONS, form.REQUESTS, form.TURNS)


class Unpacked:
    """Making one raises `InvalidInput` at the first fault. `store` must be new, and nobody else's."""

    def __init__(self, package: Package, store: Store, scene_id: str) -> None:
        self._package, self.store, self.id = package, store, scene_id
        self.library = AssetLibrary(store.folder / ASSETS_FOLDER)
        self.motion: dict[int, Path] = {}  # by revision
        self.policies: dict[str, bytes] = {}  # by their bodies' fingerprints
        self.notes: list[str] = []
        self._arrays: set[bytes] = set()
        self._slots: dict[str, int] = {}  # how many each checked mesh has; 0 for a material or a sky
        self._reading = form.SCENE
        try:
            with store.together():
                self.scene = self._decoded(package.read(form.SCENE), form.Scene)
                self._files()
                self._history()
                self._records()
            self._reading = form.SCENE
            for each in self.scene.assets.values():
                self._check_pin(each.path, MESHES)
            for path in self.scene.skies.values():
                self._check_pin(path, SKIES)
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise package.damaged(f"in {self._reading}, {str(error)[:200]}") from None
        self._check_motion()

    @staticmethod
    def _decoded(text: bytes | bytearray | msgspec.Raw, kind: type[Decoded]) -> Decoded:
        try:
            return msgspec.json.decode(text, type=kind)
        except msgspec.DecodeError as error:
            raise ValueError(error) from None

    def _files(self) -> None:
        package, room = self._package, form.FORM.most_bytes
        for name in (each for each in package.hashes if each not in _TEXTS):
            if body := _POLICY.fullmatch(name):
                self._reading, self.policies[body[1]] = name, checks.checked_policy(package.read(name), body[1])
                continue
            if not (found := _FILE.fullmatch(name)):
                raise package.damaged(f"it holds {quoted(name)}, which is no part of a scene")
            self._reading, data = name, package.read(name)
            if found[1]:
                digest, size = files.measured(data, min(room, 2 * form.FORM.most_at_once))
                if digest != found[1]:
                    raise ValueError("the content is too large, or is not what its name says")
                room -= size
            elif found[2]:
                checks.check_instances(data)
                if hashlib.sha256(data).hexdigest() != found[2]:
                    raise ValueError("the content is not what its name says")
                self._arrays.add(self.store.arrays.keep(data))
                continue
            (path := self.store.folder / name).parent.mkdir(exist_ok=True)
            path.write_bytes(data)
            if found[3]:
                self.motion[int(found[3])] = path

    def _history(self) -> None:
        """Large arrays stay as their hashes throughout."""
        scene, history, number = self.scene, History(), -1
        self._reading = form.START
        start = self._decoded(self._package.read(form.START), Whole)
        snapshot = Snapshot([self._taken(each.id, each) for each in start.actors], start.view)
        self._check_changed(snapshot, [each.id for each in start.actors])
        for number, line in enumerate(self._package.lines(form.REVISIONS)):
            self._reading = f"revision {number}"
            each = self._decoded(line, form.Revision)
            row = RevisionRow(each.number, each.kind, each.steps, each.title, each.time, each.subjects)
            history = history.after(row.kind, row.number, row.steps)
            if row.number != number or (row.kind == "create") != (number == 0) or min(history.done, history.undone) < 0:
                raise ValueError("the revisions are out of order")
            if number == 0:
                self.store.begin(SceneRow(self.id, scene.name, scene.template, 0, 0, scene.last_actor), row, snapshot)
                continue
            stored = self._decoded(each.diff, Diff)
            pairs = {
                actor_id: (old and self._taken(actor_id, old), new and self._taken(actor_id, new))
                for actor_id, (old, new) in stored.actors.items()
            }
            try:
                snapshot = (diff := Diff(pairs, stored.view)).apply_to(snapshot)
            except Conflict:
                raise ValueError("the change does not follow from the revision before") from None
            self._check_changed(snapshot, list(pairs))
            self.store.append(self.id, row, diff, snapshot, scene.last_actor)
        if number != scene.revision:
            raise self._package.damaged(f"its history ends at revision {number}, and not at {scene.revision}")

    @staticmethod
    def _check_changed(snapshot: Snapshot, ids: list[str]) -> None:
        if len(snapshot) > MAX_ACTORS:
            raise ValueError(f"there are more than {MAX_ACTORS:,} actors")
        for actor_id in ids:
            checks.check_ancestry(snapshot, actor_id)

    def _taken(self, actor_id: str, actor: Actor) -> Actor:
        checks.check_actor(actor_id, actor, self.scene.last_actor)
        for light in actor.lights:
            if light.cubemap and not built_in(light.cubemap):
                self._check_pin(light.cubemap, SKIES)
        if not (mesh := actor.mesh):
            return actor
        if mesh.mesh and self._check_pin(mesh.mesh, MESHES) > len(mesh.slots):
            raise ValueError(f"the actor {actor.id} lacks a material")
        for slot in mesh.slots:
            self._check_pin(slot.material, MATERIALS)
        if key := arrays.key_of(actor):
            if key not in self._arrays:
                raise ValueError(f"the instances of the actor {actor.id} are missing")
        elif mesh.instances:
            checks.check_instances(mesh.instances)
        return self.store.arrays.packed(actor)

    def _check_pin(self, pinned: str, folder: str) -> int:
        if not (pinned.startswith(folder) and (pinned in self._slots or _PINNED.fullmatch(pinned))):
            raise ValueError(f"{quoted(pinned)} is no pinned path in {folder}")
        if pinned not in self._slots:
            try:
                self._slots[pinned] = self._checked_file(pinned, folder)
            except NotFound:
                raise ValueError(f"{quoted(pinned)} is missing") from None
            except Unavailable as error:  # It is of a newer format.
                raise InvalidInput(f"The archive cannot be opened: {error}") from None
        return self._slots[pinned]

    def _checked_file(self, pinned: str, folder: str) -> int:
        if folder == MESHES:
            checks.check_asset(asset := self.library.mesh(pinned))
            for slot in asset.slots:
                self._check_pin(slot.material, MATERIALS)
            return len(asset.slots)
        if folder == MATERIALS:
            checks.check_material(self.library.material(pinned))
        else:
            checks.check_sky(files.load(self.library.folder, digest_of(pinned), Panorama))
        return 0

    def _records(self) -> None:
        scene, self._reading = self.scene, form.SCENE
        with self.store.together() as db:
            for mark in scene.checkpoints:
                row = self.id, folded(mark.name), mark.name, self._reached(mark.revision), mark.time
                db.execute("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)", row)
            self._reading = form.REQUESTS
            for line in self._package.lines(form.REQUESTS):
                recorded = self._decoded(line, form.RecordedRequest)
                self.store.add_request(self.id, self._reached(recorded.revision), recorded.request)
            self._reading = form.TURNS
            for line in self._package.lines(form.TURNS):
                turn = self._decoded(line, form.Turn)
                values = self.id, turn.time, turn.text, bytes(turn.reply).decode()
                db.execute("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?)", values)

    def _reached(self, revision: int) -> int:
        if revision > self.scene.revision:
            raise ValueError(f"there is no revision {revision}")
        return revision

    def _check_motion(self) -> None:
        for revision, path in list(self.motion.items()):
            if revision > self.scene.revision or not self._plays(path, revision):
                self.notes.append(f"The motion of revision {revision} cannot be played, and was left out.")
                del self.motion[revision]

    def _plays(self, path: Path, revision: int) -> bool:
        try:
            with zipfile.ZipFile(path) as inner:
                entries = inner.infolist()
            if sum(each.file_size for each in entries) > form.FORM.most_at_once or any(
                each.compress_type > zipfile.ZIP_DEFLATED for each in entries
            ):
                return False
            trajectory = Trajectory.load(path, self.store.snapshot(self.id, revision))
            self._check_changed(trajectory.start, [each.id for each in trajectory.start.unordered()])
            trajectory.at(trajectory.duration)
        except Exception:  # NumPy's reader fails in many ways, and the scene does not depend on this.
            return False
        return True
