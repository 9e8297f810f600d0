"""A whole data folder as one file, and back. docs/storage.md says what is in it."""

import contextlib
import itertools
import json
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

import msgspec
from msgspec.structs import replace

from scenewright.characters.weights import FOLDER as POLICIES_FOLDER
from scenewright.core.errors import Conflict, InvalidInput, NotFound, Unavailable, quoted
from scenewright.jobs import records
from scenewright.session.past import MOTION_FOLDER, WHAT_IF_FOLDER
from scenewright.session.workspace import INCOMING_FOLDER, lock_folder
from scenewright.store import integrity
from scenewright.store.database import ASSETS_FOLDER, STORE_FILE, Store
from scenewright.store.package import Form, Package, PackageWriter, chunks_of

FORM = Form("backup", 1)
_MODEL_FILE = "model.json"
# Only what is named here is taken, so that no file of secrets ever is. Restoring moves them in this order.
_PARTS = (ASSETS_FOLDER, MOTION_FOLDER, WHAT_IF_FOLDER, records.FOLDER, _MODEL_FILE, STORE_FILE)
_PACKED_ALREADY = (".asset", ".npz", ".png", ".jpg", ".exr", ".mp4", ".zip", ".tar", ".webp")
_UNFINISHED = "It had not finished when the backup was made. Resume it to run it again."


class Made(NamedTuple):
    scenes: int
    jobs: int
    unfinished: int  # of those jobs, whose output is left out
    faults: list[str]  # of the data folder, which are in the backup too


def write_backup(folder: Path, out: Path, with_jobs: bool = True) -> Made:
    """`out` comes to be only once it is whole, on disk, and has been read back."""
    if not (folder / STORE_FILE).is_file():
        raise NotFound(f"{folder} holds no scenes to back up. Name the data folder with --data-dir.")
    try:
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".") as scratch:
            with (partial := Path(scratch) / "backup.part").open("w+b") as file:
                made = _write(folder, file, Path(scratch), with_jobs)
                file.flush()
                os.fsync(file.fileno())
                Package(file, FORM).verify()
            partial.rename(out)
    except OSError as error:
        place = error.filename or out
        raise Unavailable(
            f"No backup was made ({error.strerror}: {place}). Check the disk's space, and access."
        ) from None
    return made


def _write(folder: Path, file: IO[bytes], scratch: Path, with_jobs: bool) -> Made:
    """Takes no lock. The database is copied at one instant, and a revision's files were written before it was."""
    # These first, so that no job is done whose edit is not in the database.
    jobs = records.Shelf(folder).load(tidy=False) if with_jobs else []
    with PackageWriter(file, FORM) as package:
        _copy_store(folder / STORE_FILE, scratch / STORE_FILE)
        package.add(STORE_FILE, chunks_of(scratch / STORE_FILE))
        assets = folder / ASSETS_FOLDER
        _add_files(package, folder, assets.rglob("*.json"))  # the names, before what they name
        _add_files(package, folder, assets.glob("*.asset"))
        _add_files(package, folder, (assets / POLICIES_FOLDER).glob("*.npz"))
        report = integrity.examine(scratch, assets)
        report = report._replace(faults=[each.replace(str(scratch), str(folder)) for each in report.faults])
        _add_files(package, folder, (folder / MOTION_FOLDER).glob("*.npz"))
        _add_files(package, folder, (folder / WHAT_IF_FOLDER).rglob("*"))
        _add_model_choice(package, folder / _MODEL_FILE)
        states = [state for job in jobs if (state := _add_job(package, folder, job))]
    return Made(report.scenes, len(states), sum(each != "done" for each in states), report.faults)


def _copy_store(source: Path, copy: Path) -> None:
    with (
        contextlib.closing(Store(source, read_only=True)) as store,
        store.together() as db,
        contextlib.closing(sqlite3.connect(copy)) as target,
    ):
        try:
            db.backup(target)
        except sqlite3.OperationalError as error:  # Damage is no such error, and the store tells of that.
            raise OSError(0, str(error), str(copy.parents[1])) from None


def _add_files(package: PackageWriter, folder: Path, paths: Iterable[Path]) -> None:
    for path in sorted(paths):
        if path.is_file() and not path.is_symlink() and path.suffix != ".part":
            with contextlib.suppress(FileNotFoundError):  # It has just been deleted, with its scene or its job.
                name = path.relative_to(folder).as_posix()
                package.add(name, chunks_of(path), deflate=path.suffix not in _PACKED_ALREADY)


def _add_model_choice(package: PackageWriter, path: Path) -> None:
    try:
        saved = json.loads(path.read_bytes())
        choice = {name: saved[name] for name in ("format", "base_url", "model")}
    except (OSError, ValueError, LookupError, TypeError):
        return
    if not re.search("[@?]", str(choice["base_url"])):  # An address may hold a key too.
        package.add(_MODEL_FILE, [json.dumps(choice | {"keys": {}}).encode()])


def _add_job(package: PackageWriter, folder: Path, job: records.Job) -> records.State | None:
    """Only a finished job's output stands still. Gives the state in which it is kept, or None if it is gone."""
    home, before = records.Shelf(folder).folder(job.id), len(package.hashes)
    record = home / records.RECORD
    paths = home.rglob("*") if job.state == "done" else [home / records.ORDER]
    _add_files(package, folder, (each for each in paths if each != record))
    if not record.exists():  # Deleting a job takes its record first.
        for name in list(itertools.islice(reversed(package.hashes), len(package.hashes) - before)):
            del package.hashes[name]
        return None
    if job.state != "done":
        job = replace(job, state="cancelled", done=0, seconds_left=None, detail=_UNFINISHED, result=None)
    package.add(record.relative_to(folder).as_posix(), [msgspec.json.encode(job)])
    return job.state


def restore_backup(file: IO[bytes], folder: Path) -> integrity.Report:
    """Into a data folder that holds nothing of ours. Everything is checked before anything takes its place."""
    package = Package(file, FORM)
    for name in package.hashes:
        first, *_ = parts = name.split("/")
        if first not in _PARTS or any(not part.strip(". ") or re.search(r"[\\:\x00]", part) for part in parts):
            raise package.damaged(f"it holds {quoted(name)}, which is no part of a data folder")
    if STORE_FILE not in package.hashes:
        raise package.damaged(f"{STORE_FILE} is missing")
    lock, incoming = lock_folder(folder), folder / INCOMING_FOLDER
    try:
        if there := next((each for each in (*_PARTS[::-1], f"{STORE_FILE}-wal") if (folder / each).exists()), None):
            raise Conflict(
                f"{folder} holds {there} already, and restoring never overwrites. "
                "Name a new folder with --data-dir, or move this one aside."
            )
        if shutil.disk_usage(folder).free < package.unpacked_bytes:
            raise Unavailable(f"Restoring needs {package.unpacked_bytes >> 20:,} MB in {folder}. Free some space.")
        for name in package.hashes:
            package.extract(name, incoming / name)
        try:
            Store(incoming / STORE_FILE, read_only=True).close()
        except Unavailable as error:
            cause = error.__cause__ or "it is from a newer version"
            raise InvalidInput(f"That backup holds no database that this Scenewright can open ({cause}).") from None
        report = integrity.examine(incoming)
        if hasattr(os, "sync"):
            os.sync()
        for part in _PARTS:
            if (incoming / part).exists():
                (incoming / part).rename(folder / part)
    finally:
        shutil.rmtree(incoming, ignore_errors=True)
        lock.release()
    return report._replace(faults=[each.replace(str(incoming), str(folder)) for each in report.faults])
