"""The SQLite file. A revision is stored as a diff, with a whole snapshot now and then."""

import sqlite3
import threading
import time
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from scenewright.core.errors import NotFound, Unavailable, quoted
from scenewright.scene.records import Actor, View
from scenewright.scene.snapshot import Diff, Snapshot

FORMAT_VERSION = 1
_CHECKPOINT_EVERY = 200
_SCHEMA = """
CREATE TABLE scenes (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, template TEXT NOT NULL, revision INTEGER NOT NULL, updated REAL NOT NULL,
    last_actor INTEGER NOT NULL
);
CREATE TABLE revisions (
    scene TEXT NOT NULL REFERENCES scenes, number INTEGER NOT NULL, kind TEXT NOT NULL, steps INTEGER NOT NULL,
    title TEXT NOT NULL, time REAL NOT NULL, subjects TEXT NOT NULL, diff TEXT NOT NULL, PRIMARY KEY (scene, number)
);
CREATE TABLE checkpoints (
    scene TEXT NOT NULL REFERENCES scenes, number INTEGER NOT NULL, snapshot TEXT NOT NULL, PRIMARY KEY (scene, number)
);
CREATE TABLE turns (
    id INTEGER PRIMARY KEY, scene TEXT NOT NULL REFERENCES scenes, time REAL NOT NULL, text TEXT NOT NULL,
    reply TEXT NOT NULL
);
CREATE INDEX turns_of_scene ON turns (scene, id);
"""

Kind = Literal["create", "edit", "undo", "redo"]


class SceneRow(NamedTuple):
    id: str
    name: str
    template: str
    revision: int
    updated: float
    last_actor: int  # the highest number in any id that the scene has used


class RevisionRow(NamedTuple):
    number: int
    kind: Kind
    steps: int  # how many edits an undo or redo went through
    title: str
    time: float
    subjects: tuple[str, ...]  # the actors that it was about, which "it" then refers to


class TurnRow(NamedTuple):
    id: int
    time: float
    text: str
    reply: str  # JSON


class _Checkpoint(msgspec.Struct):
    actors: list[Actor]
    view: View


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Store:
    """Thread-safe. A write has reached the disk when its method returns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            self._prepare()
        except Unavailable:
            self._db.close()
            raise

    def _prepare(self) -> None:
        with self._access() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise Unavailable(
                    f"{self._path} was written by a newer Scenewright (format {version}). Upgrade to open it."
                )
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
            if version == 0:
                db.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _access(self) -> Generator[sqlite3.Connection, None, None]:
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.DatabaseError as error:
            raise Unavailable(
                f"The store {self._path} cannot be used ({error}). Check the disk, or restore the file."
            ) from error

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._access() as db:
            return db.execute(query, values).fetchall()

    def scenes(self) -> list[SceneRow]:
        """The most recently changed first."""
        return [SceneRow(*row) for row in self._rows("SELECT * FROM scenes ORDER BY updated DESC")]

    def scene(self, scene_id: str) -> SceneRow:
        if not (rows := self._rows("SELECT * FROM scenes WHERE id = ?", scene_id)):
            raise NotFound(f"There is no scene {quoted(scene_id)}. List the scenes for their ids, or make a new one.")
        return SceneRow(*rows[0])

    def create(self, scene_id: str, name: str, template: str, snapshot: Snapshot, last_actor: int) -> None:
        first = RevisionRow(0, "create", 0, f"Started from {template}", time.time(), ())
        with self._access() as db:
            db.execute(
                "INSERT INTO scenes VALUES (?, ?, ?, 0, ?, ?)", (scene_id, name, template, first.time, last_actor)
            )
            self._insert(db, scene_id, first, Diff(), snapshot)

    def append(self, scene_id: str, revision: RevisionRow, diff: Diff, after: Snapshot, last_actor: int) -> None:
        with self._access() as db:
            (checkpoint,) = db.execute("SELECT max(number) FROM checkpoints WHERE scene = ?", (scene_id,)).fetchone()
            # Larger scenes wait longer, so that checkpoints cost each edit the same at any size.
            due = revision.number - checkpoint >= max(_CHECKPOINT_EVERY, len(after))
            self._insert(db, scene_id, revision, diff, after if due else None)
            db.execute(
                "UPDATE scenes SET revision = ?, updated = ?, last_actor = ? WHERE id = ?",
                (revision.number, revision.time, last_actor, scene_id),
            )

    @staticmethod
    def _insert(
        db: sqlite3.Connection, scene_id: str, revision: RevisionRow, diff: Diff, whole: Snapshot | None
    ) -> None:
        row = (scene_id, *revision[:-1], _json(revision.subjects), _json(diff))
        db.execute("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        if whole is not None:
            content = _json(_Checkpoint(list(whole), whole.view))
            db.execute("INSERT INTO checkpoints VALUES (?, ?, ?)", (scene_id, revision.number, content))

    def revisions(self, scene_id: str, limit: int = -1) -> list[RevisionRow]:
        """The newest first."""
        query = "SELECT number, kind, steps, title, time, subjects FROM revisions WHERE scene = ?"
        query += " ORDER BY number DESC LIMIT ?"
        rows = self._rows(query, scene_id, limit)
        return [RevisionRow._make([*row[:-1], tuple(msgspec.json.decode(row[-1]))]) for row in rows]

    def diffs(self, scene_id: str, first: int, last: int) -> list[Diff]:
        query = "SELECT diff FROM revisions WHERE scene = ? AND number BETWEEN ? AND ? ORDER BY number"
        return [msgspec.json.decode(diff, type=Diff) for (diff,) in self._rows(query, scene_id, first, last)]

    def snapshot(self, scene_id: str, revision: int) -> Snapshot:
        query = "SELECT number, snapshot FROM checkpoints WHERE scene = ? AND number <= ? ORDER BY number DESC LIMIT 1"
        ((number, content),) = self._rows(query, scene_id, revision)
        checkpoint = msgspec.json.decode(content, type=_Checkpoint)
        snapshot = Snapshot(checkpoint.actors, checkpoint.view)
        for diff in self.diffs(scene_id, number + 1, revision):
            snapshot = diff.apply_to(snapshot)
        return snapshot

    def add_turn(self, scene_id: str, text: str, reply: str) -> TurnRow:
        now = time.time()
        with self._access() as db:
            cursor = db.execute("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?)", (scene_id, now, text, reply))
        return TurnRow(cursor.lastrowid or 0, now, text, reply)

    def turns(self, scene_id: str, limit: int) -> list[TurnRow]:
        """The last `limit`, oldest first."""
        query = "SELECT id, time, text, reply FROM turns WHERE scene = ? ORDER BY id DESC LIMIT ?"
        return [TurnRow(*row) for row in reversed(self._rows(query, scene_id, limit))]
