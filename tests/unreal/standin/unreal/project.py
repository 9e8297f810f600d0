"""The project's content: what it came with, overlaid by the files that were saved in its folder."""

from typing import NamedTuple

from tests.unreal.standin.unreal import content, levels, storage
from tests.unreal.standin.unreal.actors import World
from tests.unreal.standin.unreal.assets import Blueprint
from tests.unreal.standin.unreal.reflection import Package, UClass
from tests.unreal.standin.unreal.values import CLASSES


class AssetData(NamedTuple):
    name: str
    package: str
    path: str
    uclass: UClass


class Project:
    def __init__(self, engine):
        self.engine, self.folder = engine, engine.project / "Content"
        self.recipes = content.recipes(crowd=False)
        self.created = []  # Packages that may not have been saved yet.

    def path_of(self, name):
        return next(f"{package}.{name}" for package in self.recipes if package.endswith(f"/{name}"))

    def file(self, package, suffix):
        return self.folder / (package.removeprefix("/Game/") + suffix)

    def saved(self, package, suffix=".uasset"):
        """The file's bytes: empty if the asset was deleted, and None if it was never saved."""
        file = self.file(package, suffix)
        return file.read_bytes() if content.is_package_name(package) and file.is_file() else None

    def _on_disk(self, suffix):
        return [
            f"/Game/{each.relative_to(self.folder).with_suffix('').as_posix()}" for each in self.folder.rglob(suffix)
        ]

    def levels(self):
        return [*(f"/Game/Maps/{name}" for name in levels.VIEWS), *self._on_disk("*.umap")]

    def level_package(self, name):
        name = name.partition(".")[0]
        found = next((each for each in self.levels() if name in (each, each.rpartition("/")[2])), None)
        self.recipes = content.recipes(crowd=True) if found == "/Game/Maps/Crowd" else self.recipes
        return found

    def assets(self):
        classes = {package: recipe[0].cls for package, recipe in self.recipes.items()}
        classes |= {each.path.partition(".")[0]: Blueprint.cls for each in CLASSES.values() if each.blueprint}
        classes |= dict.fromkeys(self.levels(), World.cls)
        for package in self._on_disk("*.uasset"):
            data = self.saved(package)
            classes[package] = data and storage.class_in(data)
        classes |= {asset.package.path: asset.cls for asset in self.created if asset.valid}
        named = [(package.rpartition("/")[2], package, uclass) for package, uclass in classes.items() if uclass]
        return [AssetData(name, package, f"{package}.{name}", uclass) for name, package, uclass in named]

    def load(self, package):
        """Whether the package is in memory afterwards."""
        engine, name = self.engine, package.rpartition("/")[2]
        if engine.find(f"{package}.{name}"):
            return True
        data, generated = self.saved(package), CLASSES.get(f"{package}.{name}_C".lower())
        if data == b"" or not (data or generated or package in self.recipes):
            return False
        outer = engine.find(package) or Package(engine, None, package)
        if data:
            storage.thaw(data, outer)
        elif generated:
            engine.loaded_blueprints.add(Blueprint(engine, outer, name, generated=generated).generated)
        else:
            python, fill = self.recipes[package]
            fill(python(engine, outer, name))
        return True

    def exists(self, package):
        name, data = package.rpartition("/")[2], self.saved(package)
        known = package in self.recipes or package in self.levels() or f"{package}.{name}_C".lower() in CLASSES
        return bool(self.engine.find(f"{package}.{name}") or (known if data is None else data))

    def create(self, python, package):
        if not content.is_package_name(package) or self.exists(package):
            return None
        self.created.append(
            python(self.engine, Package(self.engine, None, package, dirty=True), package.split("/")[-1])
        )
        return self.created[-1]

    def _write(self, package, suffix, data):
        if not content.is_package_name(package):
            return False
        self.file(package, suffix).parent.mkdir(parents=True, exist_ok=True)
        self.file(package, suffix).write_bytes(data)
        return True

    def save(self, package, only_if_dirty=False, as_path=None):
        if only_if_dirty and not package.dirty:
            return True
        asset = self.engine.find(f"{package.path}.{package.path.rpartition('/')[2]}")
        if isinstance(asset, World):
            data, suffix = storage.freeze(storage.contents(asset.actors), asset.level), ".umap"
        elif asset and not isinstance(asset, Blueprint):
            body = getattr(asset, "BodySetup", None)
            data, suffix = storage.freeze([asset, body] if body else [asset], package), ".uasset"
        else:
            return False
        written = self._write(as_path or package.path, suffix, data)
        package.dirty &= not written or as_path not in (None, package.path)
        return written

    def delete(self, package):
        if not self.exists(package) or not self._write(package, ".uasset", b""):
            return False
        if loaded := self.engine.find(package):
            self.engine.drop(f"{package}.")
            loaded.set_valid(False)
        return True

    def dirty(self):
        return [each for each in self.engine.objects.values() if isinstance(each, Package) and each.dirty]
