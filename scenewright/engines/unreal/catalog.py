"""The catalogue of a running Unreal. Names are read once and cached; signatures are fetched when they are needed.

No lock is held while the link is asked, since another thread may hold the link's frame and want this catalogue.
"""

import contextlib
import gzip
import hashlib
import logging
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from scenewright.assets.files import write_atomically
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import NotFound, quoted
from scenewright.engines.unreal.link import Host, Link
from scenewright.reflection import search, setters
from scenewright.reflection.catalog import Catalog, Class, Function, Member, Property
from scenewright.reflection.described import ROOT, DescribedCatalog, short_name
from scenewright.reflection.descriptions import ClassInfo, FieldInfo, FunctionInfo
from scenewright.reflection.setters import Setting

_FORMAT = 1
_NATIVE = "/Script/"
_CLASS_PATH = re.compile(r"/Script/\w+\.\w+|/[^.:]+\.[^.:/]+_C")
_log = logging.getLogger(__name__)


class _Saved(msgspec.Struct):
    key: tuple[int, str, str, str]
    classes: list[ClassInfo]


class LiveCatalog(DescribedCatalog):
    def __init__(self, link: Link, cache_dir: Path | None, familiar: Catalog) -> None:
        super().__init__(familiar)
        self.indexed = False
        self._link, self._cache_dir = link, cache_dir
        self._key: tuple[int, str, str, str] | None = None
        self._infos: dict[str, ClassInfo] = {}  # by path
        self._absent: set[str] = set()  # native classes that the engine would not describe
        self._listed: dict[str, str] | None = None  # paths by name
        self._completed: dict[str, dict[tuple[type, str], Function | Property]] = {}  # by class

    def index(self, host: Host, class_paths_seen: Iterable[str], cancel: CancelToken) -> None:
        """Reads every class that the cache lacks, and the project's Blueprints afresh. It can take minutes."""
        key = (_FORMAT, self._link.name, host.version, host.project)
        with self._changing:
            if self._key not in (None, key):  # Another engine answers at the same address.
                self.indexed, self._infos, self._listed, self._completed = False, {}, None, {}
                self.classes = {ROOT.name: ROOT}
            self._key, self._absent = key, set()
        saved = self._load(key)
        self.add([info for info in saved if info.path not in self._infos])
        known = self._native()
        wanted = dict.fromkeys([*class_paths_seen, *self._infos, *self._link.class_paths()])
        paths = [path for path in wanted if not (path.startswith(_NATIVE) and path in self._infos)]
        try:
            cancel.check()
            for info in self._link.describe(paths, known):
                self.add([info])
                cancel.check()
        finally:  # An index that is cut short is taken up where it stopped.
            if self._key == key and len(native := self._native()) > len(saved):
                self._save(_Saved(key, native))
        self.indexed = True
        search.prepare(self, cancel)

    def add(self, infos: Iterable[ClassInfo]) -> None:
        with self._changing:
            added = {info.path: info for info in infos}
            if changed := [info for path, info in added.items() if self._infos.get(path) != info]:
                self._infos = self._infos | added
                super().add(changed)
            for path in added:  # A Blueprint's signatures can change while its names do not.
                self._completed.pop(self._names[path], None)

    def learn(self, class_path: str) -> str:
        """Makes a class and its bases known now, and gives its name."""
        if (cls := self._class_at(class_path)) is None:
            raise NotFound(f"This engine has no class {quoted(class_path)}. Search the reflected API for it.")
        return cls.name

    def path_of(self, class_name: str) -> str:
        return self.require_class(class_name).path

    def class_named(self, name: str) -> Class | None:
        """Also takes a Blueprint's class path, and asks the engine for a class that has not been read yet."""
        if name.startswith("/"):
            path = name.replace(".Default__", ".", 1)
            return self._class_at(path) if _CLASS_PATH.fullmatch(path) else None
        if (cls := super().class_named(name)) is None and not self.indexed and name[:1].isupper():
            if self._listed is None:
                self._listed = {short_name(path): path for path in self._link.class_paths()}
            listed = self._listed.get(name) or (self._listed.get(name[1:]) if name[0] in "AU" else None)
            return self._class_at(listed) if listed else None
        return cls and (self._class_at(cls.path) or cls)

    def function(self, class_name: str, name: str) -> Function:
        for cls in self.lineage(class_name):
            for function in cls.functions:
                if function.name == name:
                    return self.complete(function)
        raise self._missing(class_name, name, Function, self.functions_of(class_name))

    def property(self, class_name: str, name: str) -> Property:
        return self.complete(super().property(class_name, name))

    def complete(self, member: Member) -> Member:
        cls = self.classes.get(member.owner)
        if cls is None or (info := self._infos.get(cls.path)) is None:
            return member
        completed, key = self._completed.setdefault(cls.name, {}), (type(member), member.name)
        if key not in completed:
            listed = info.functions if isinstance(member, Function) else info.properties
            told: FunctionInfo | FieldInfo | None = next((each for each in listed if each.name == member.name), None)
            if told is None:
                return member
            if told.params is None if isinstance(told, FunctionInfo) else not told.type:
                told = self._link.complete(cls.path, told)
            completed[key] = (
                self._function(cls.name, cls.base, told)
                if isinstance(told, FunctionInfo)
                else self._property(cls.name, told)
            )
        found = completed[key]
        assert isinstance(found, type(member))
        return found

    def setting_of(self, class_name: str, function: Function) -> Setting | None:
        """What holds the value that a setter of one input sets, if that is beyond doubt."""
        return setters.setting_of(self, class_name, self.complete(function))

    def _class_at(self, path: str) -> Class | None:
        if (lacking := self._first_unread(path)) and lacking not in self._absent:
            self.add(list(self._link.describe([lacking], list(self._infos.values()))))
            if lacking.startswith(_NATIVE) and lacking not in self._infos:
                self._absent.add(lacking)
        with self._changing:
            return self.classes[self._names[path]] if path in self._infos or path == ROOT.path else None

    def _first_unread(self, path: str | None) -> str | None:
        """The class itself, or a base that an index under way has not reached."""
        infos, seen = self._infos, set()
        while path in infos and path not in seen:
            seen.add(path)
            path = infos[path].base
        return None if path in seen else path

    def _native(self) -> list[ClassInfo]:
        return [info for path, info in self._infos.items() if path.startswith(_NATIVE)]

    def _file(self, key: tuple[int, str, str, str]) -> Path | None:
        digest = hashlib.sha256(repr(key[1:]).encode()).hexdigest()[:16]
        return self._cache_dir and self._cache_dir / "catalogs" / f"{digest}.json.gz"

    def _load(self, key: tuple[int, str, str, str]) -> list[ClassInfo]:
        if file := self._file(key):
            with contextlib.suppress(OSError, EOFError, zlib.error, ValueError):  # It is missing or damaged.
                saved = msgspec.json.decode(gzip.decompress(file.read_bytes()), type=_Saved)
                return saved.classes if saved.key == key else []
        return []

    def _save(self, saved: _Saved) -> None:
        if file := self._file(saved.key):
            try:
                write_atomically(file, gzip.compress(msgspec.json.encode(saved), 3))
            except OSError as error:
                _log.warning("The engine's catalogue cannot be cached, so it is read at every start: %s", error)
