"""Finds, builds and stores meshes and materials.

A path such as `/Game/Meshes/sofa` names whatever the catalogue builds today. A pinned path, which ends in `@` and
a content hash, never changes its meaning, and is what records hold.
"""

import contextlib
import functools
import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from scenewright.assets import files
from scenewright.assets.basic_shapes import BASIC_MATERIAL, BASIC_SHAPES, build_basic_shape
from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Asset, Material
from scenewright.assets.materials import MATERIALS as RECIPES
from scenewright.core.caches import Recent, forget_derived
from scenewright.core.errors import NotFound, ScenewrightError, did_you_mean, near_matches, quoted

MESHES = "/Game/Meshes/"
MATERIALS = "/Game/Materials/"
CREATURE = "A creature, which can be trained to walk."
_BASIC = "/Engine/BasicShapes/"
_MOST_BUILT = 10_000


def name_in(path: str) -> str:
    """The "sofa" of "/Game/Meshes/sofa@0123…"."""
    return path.partition("@")[0].rpartition("/")[2]


@functools.cache
def _source_fingerprint() -> str:
    """Changes whenever the code that builds assets does."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _package(path: str) -> str:
    """The "/Game/X/Y" of Unreal's full object path, "/Game/X/Y.Y"."""
    package, _, name = path.rpartition(".")
    return package if package.endswith(f"/{name}") else path


def _no_such(what: str, path: str, known: Iterable[str]) -> NotFound:
    by_name = {name_in(each): each for each in known}
    near = " or ".join(repr(by_name[name]) for name in near_matches(name_in(_package(path)), by_name))
    hint = f"Did you mean {near}?" if near else f"A path looks like {next(iter(by_name.values()))!r}."
    return NotFound(f"There is no {what} at {quoted(path)}. {hint}")


class AssetLibrary:
    """The assets under one folder. Worker processes open the same folder and only read pinned paths."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.mesh = Recent(self._load_mesh, megabytes=512, on_drop=forget_derived).get
        self.material = Recent(self._load_material, megabytes=256, on_drop=forget_derived).get
        self._built: dict[str, str] = {}
        self._finer: dict[str, str] = {}
        self._own: files.Names | None = None
        self._building = threading.RLock()

    def build(self, name: str, /, **params: object) -> str:
        """The pinned path of a kind from the catalogue."""
        if name not in KINDS:
            raise NotFound(f"There is no asset named {quoted(name)}.{did_you_mean(name, KINDS)}")
        values = KINDS[name].checked(params)
        return self.once(f"mesh {name} {values}", lambda: self.add_mesh(KINDS[name].build(self.build_material, values)))

    def build_material(self, name: str) -> str:
        """The pinned path of a built-in material."""
        if name not in RECIPES:
            hint = did_you_mean(name, RECIPES, f"Choose from {', '.join(RECIPES)}.")
            raise NotFound(f"There is no material named {quoted(name)}.{hint}")
        return self.once(f"material {name}", lambda: self.add_material(RECIPES[name].bake()))

    def own(self) -> dict[str, str]:
        """The pinned path of each asset that users have made or imported, by name."""
        return self._names().assets

    def own_spelt(self, name: str) -> str | None:
        """That name, or else one that differs only in underscores: "lounge_sofa" was once imported as "loungesofa"."""
        letters = name.replace("_", "")
        alike = (each for each in self.own() if each.replace("_", "") == letters)
        return name if name in self.own() else next(alike, None)

    def description(self, name: str) -> str:
        """Of one of those."""
        if stored := self._names().descriptions.get(name):
            return stored
        with contextlib.suppress(KeyError, ScenewrightError):
            if self.mesh(self.own()[name]).creature:
                return CREATURE
        return "Composed from parts."

    def kits(self) -> dict[str, str]:
        """For each of those that was imported with others, the name of their kit."""
        return self._names().kits

    def original(self, pinned: str) -> str:
        """The same for an asset and all its corrections."""
        return self.mesh(pinned).original or pinned

    def keep(
        self, assets: Mapping[str, str], description: str | dict[str, str] = "", kit: str | dict[str, str] = ""
    ) -> None:
        """Makes pinned meshes known by these names, in every scene, with one description and kit, or one for each.

        A correction keeps the description and the kit of what it corrects.
        """
        with self._building:
            was = self._names()
            new = {name for name in assets if description or not self._is_version(assets[name], was.assets.get(name))}
            given = dict.fromkeys(new, description) if isinstance(description, str) else description
            joined = {name: kit for name in assets if name in new} if isinstance(kit, str) else kit
            kits = {name: each for name, each in (was.kits | joined).items() if each}
            older = {name: pinned for name, pinned in was.assets.items() if name not in new}  # The latest come last.
            names = files.Names(files.FORMAT_VERSION, older | dict(assets), was.descriptions | given, kits)
            files.save_names(self.folder, names)
            self._own = names

    def _is_version(self, pinned: str, other: str | None) -> bool:
        is_there = other and files.holds(self.folder, other.partition("@")[2])
        return bool(other and is_there and self.original(pinned) == self.original(other))

    def _names(self) -> files.Names:
        with self._building:
            if self._own is None:
                self._own = files.load_names(self.folder)
            return self._own

    def pin_mesh(self, path: str) -> str:
        """The pinned path for a catalogue path, a pinned path or one of Unreal's basic shapes."""
        if "@" in path:
            return f"{MESHES}{self.mesh(path).name}@{path.partition('@')[2]}"
        name = name_in(package := _package(path))
        if package == MESHES + name and name in KINDS and not (KINDS[name].gives_way and name in self.own()):
            return self.build(name)
        if package == MESHES + name and (own := self.own_spelt(name)):
            return self.own()[own]
        if package == _BASIC + name and name in BASIC_SHAPES:
            material = self.pin_material(_BASIC + BASIC_MATERIAL.name)
            return self.once(package, lambda: self.add_mesh(build_basic_shape(name, material)))
        raise _no_such("mesh", path, [*(MESHES + kind for kind in KINDS), *(_BASIC + shape for shape in BASIC_SHAPES)])

    def pin_material(self, path: str) -> str:
        if "@" in path:
            return f"{MATERIALS}{self.material(path).name}@{path.partition('@')[2]}"
        name = name_in(package := _package(path))
        if package == MATERIALS + name and name in RECIPES:
            return self.build_material(name)
        if package == _BASIC + BASIC_MATERIAL.name:
            return self.once(package, lambda: self.add_material(BASIC_MATERIAL))
        raise _no_such("material", path, [*(MATERIALS + recipe for recipe in RECIPES), _BASIC + BASIC_MATERIAL.name])

    def refine(self, pinned: str, finer_pinned: str) -> None:
        """From now on, placement and physics take a finer likeness with the same bounds for this one. Not stored."""
        self._finer[pinned] = finer_pinned

    def finest(self, pinned: str) -> str:
        return self._finer.get(pinned, pinned)

    def once(self, key: str, make: Callable[[], str]) -> str:
        """What `make` returned for this key before, in this run or an earlier one of the same code."""
        if (pinned := self._built.get(key)) is None:
            with self._building:
                note = (
                    self.folder / "built" / hashlib.sha256(f"{_source_fingerprint()} {key}".encode()).hexdigest()[:24]
                )
                if not (pinned := self._noted(note)):
                    pinned = make()
                    with contextlib.suppress(OSError):  # Without the note, it is only built again.
                        files.write_atomically(note, pinned.encode())
                if len(self._built) >= _MOST_BUILT:  # The notes on disk still know them.
                    self._built.clear()
                self._built[key] = pinned
        return pinned

    def _noted(self, note: Path) -> str | None:
        with contextlib.suppress(OSError, ValueError):
            pinned = note.read_text(encoding="utf-8")
            if files.holds(self.folder, pinned.partition("@")[2]):
                return pinned
        return None

    def _load_mesh(self, pinned: str) -> Asset:
        return files.load(self.folder, pinned.partition("@")[2], Asset)

    def _load_material(self, pinned: str) -> Material:
        return files.load(self.folder, pinned.partition("@")[2], Material)

    def add_mesh(self, asset: Asset) -> str:
        """Stores an asset and returns its pinned path."""
        return f"{MESHES}{asset.name}@{files.save(self.folder, asset)}"

    def add_material(self, material: Material) -> str:
        return f"{MATERIALS}{material.name}@{files.save(self.folder, material)}"
