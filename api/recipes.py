"""A recipe file as an order: its scene found, and the files beside it imported. Only the command line reads these."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from api.editing import chosen_scene
from api.settings import Settings
from scenewright.assets.library import AssetLibrary
from scenewright.core.errors import InvalidInput, Refused, ScenewrightError
from scenewright.exchange.bundle import Bundle
from scenewright.exchange.draft import Options
from scenewright.exchange.gathering import gather
from scenewright.exchange.importer import Importer
from scenewright.exchange.panoramas import PANORAMAS, import_sky
from scenewright.render.skies.store import own_skies
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import TEMPLATES, build_template
from scenewright.session.past import Past
from scenewright.store.database import ASSETS_FOLDER, LEVEL_TEMPLATE, STORE_FILE, Store
from tools.datasets.checking import order_of
from tools.datasets.order import Order, assets_used, skies_used, stock, stored_files
from tools.datasets.reading import MAX_BYTES, Document, at, fault
from tools.datasets.recipe import Recipe, recipe_of


class RecipeFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._document: Document | None = None
        with self.blamed():
            self._document = Document(_content(path, MAX_BYTES + 1))
            self.written = self._document.data
            recipe_of(self.written)

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts the file and the line before an error that is about them."""
        try:
            yield
        except ScenewrightError as error:
            if self._document and "field" not in error.extra:
                raise
            line = self._document.line_of(tuple(error.extra["field"])) if self._document else error.extra.get("line")
            raise type(error)(f"{self._path}{f', line {line}' if line else ''}: {error}") from None

    def order(self, settings: Settings, library: AssetLibrary, changes: dict[str, Any], is_preview: bool) -> Order:
        """`library` is an empty one, which gets all that the order needs. The data folder is only read."""
        written = self.written | changes
        recipe, theirs = recipe_of(written), AssetLibrary(settings.data_dir.resolve() / ASSETS_FOLDER)
        if recipe.generator and recipe.generator.file:
            with at("generator", "file"):
                graph = Document(_content(self._beside(recipe.generator.file), MAX_BYTES + 1)).data
            written["generator"] = {k: v for k, v in written["generator"].items() if k != "file"} | {"graph": graph}
        with at("scene"):
            stored = _stored_scene(settings, recipe)
        assets, skies = assets_used(written, stored or Snapshot(), theirs.own()), skies_used(written, own_skies(theirs))
        stock(
            library,
            stored_files(theirs, list(stored or ()), assets, skies),
            assets,
            skies | self._skies(recipe, library),
        )
        with contextlib.closing(Importer(library, settings.cache_dir)) as importer:
            for name, each in recipe.assets.items():
                with at("assets", name):
                    files, main = gather(self._beside(each.file))
                    options = Options(name=name, main=main, units=each.units, up=each.up, mass=each.mass)
                    importer.load(Bundle(files), options)
        snapshot = build_template(recipe.scene or "empty", library) if stored is None else stored
        return order_of(written, snapshot, library, is_preview)

    def _skies(self, recipe: Recipe, library: AssetLibrary) -> dict[str, str]:
        """Each is known by its path, as the recipe spells it."""
        skies = {}
        for number, name in enumerate(getattr(recipe.randomize.lighting, "skies", None) or ()):
            if name.lower().endswith(PANORAMAS):
                with at("randomize", "lighting", "skies", number):
                    skies[name] = import_sky(library, name, _content(self._beside(name), -1), "panorama")
        return skies

    def _beside(self, name: str) -> Path:
        return self._path.parent / Path(name.replace("\\", "/")).expanduser()


def _content(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{path.name} cannot be read ({getattr(error, 'strerror', error)}).") from None


def _stored_scene(settings: Settings, recipe: Recipe) -> Snapshot | None:
    """None for a template. The store is only read, so a service may be using it."""
    if recipe.scene is None or recipe.scene in TEMPLATES:
        if recipe.revision is not None:
            raise fault(("revision",), "Only a stored scene has revisions. Name one under scene, or leave this out.")
        return None
    if not (path := settings.data_dir / STORE_FILE).exists():
        chosen_scene([], recipe.scene)
    with contextlib.closing(Store(path, read_only=True)) as store:
        row = store.scene(chosen_scene([(each.id, each.name) for each in store.scenes()], recipe.scene) or "")
        if row.template == LEVEL_TEMPLATE:
            raise Refused("That is a level in Unreal, whose meshes our own engine lacks. Use capture for its views.")
        with at("revision"):
            return Past(store, row.id).snapshot(row.revision if recipe.revision is None else recipe.revision)
