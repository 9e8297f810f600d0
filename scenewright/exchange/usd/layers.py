"""A USD file and those that it refers to, as layers in memory that name nothing but each other.

USD would open any path on the disk, so it never sees one of the user's: each is looked for in the upload first.
"""

import contextlib
import posixpath
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pxr import Sdf, Tf

from scenewright.core.encodings import decoded
from scenewright.core.errors import InvalidInput, quoted
from scenewright.exchange.bundle import MAX_UNPACKED_BYTES, USD, Bundle, suffix_of
from scenewright.exchange.readers.polygons import Damaged

MAX_PRIMS = 200_000
_ASSET_TYPES = (Sdf.ValueTypeNames.Asset, Sdf.ValueTypeNames.AssetArray)


class Reference(NamedTuple):
    """A path as a layer gives it, with where that layer lies."""

    path: str
    bundle: Bundle
    folder: str


def too_many_prims() -> InvalidInput:
    return InvalidInput(f"The stage has more than the limit of {MAX_PRIMS:,} prims. Export a part of it.")


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    # USD reads its binary form only from a file, and on Windows holds that open for as long as the layer lives.
    with tempfile.TemporaryDirectory(prefix="scenewright-usd-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _opened(data: bytes, path: Path) -> Any:
    if not data.startswith(b"PXR-USDC"):
        data = decoded(data).lstrip().replace("\r\n", "\n").replace("\r", "\n").encode()
        if not data.startswith(b"#usda"):
            raise Damaged("it starts with neither #usda nor PXR-USDC")
    (path := path.with_suffix(".usda" if data.startswith(b"#") else ".usdc")).write_bytes(data)
    try:
        return Sdf.Layer.OpenAsAnonymous(str(path))
    except Tf.ErrorException as error:
        said = re.sub(r"\S*" + re.escape(path.name) + "'?:?", "", error.args[0].commentary)
        raise Damaged(" ".join(said.split())) from None


def parts_among(bundle: Bundle, names: list[str]) -> set[str]:
    """Those of the files that another is composed of, and so are no models of their own."""
    parts: set[str | None] = set()
    with scratch_folder() as folder:
        for number, name in enumerate(names):
            with contextlib.suppress(Damaged, InvalidInput):
                paths = _opened(bundle.read(name), folder / str(number)).GetCompositionAssetDependencies()
                parts |= {bundle.find(path.partition("[")[0], [posixpath.dirname(name)]) for path in paths} - {name}
    return {name for name in names if name in parts}


class Layers:
    def __init__(self, bundle: Bundle, name: str, folder: Path, notes: list[str]) -> None:
        self.assets: dict[str, Reference] = {}  # by what an attribute holds in place of its path
        self._folder, self._notes, self._room = folder, notes, MAX_UNPACKED_BYTES
        self._layers: dict[tuple[Bundle, str], Any] = {}
        self._packages: dict[tuple[Bundle, str], Bundle] = {}
        self._waiting: list[tuple[Any, Bundle, str]] = []
        self.root = self._layer(bundle, name)
        while self._waiting:
            self._confine(*self._waiting.pop())
        self._sizes: dict[tuple[str, str], int] = {}
        self._size(self.root, Sdf.Path.absoluteRootPath)

    def _layer(self, bundle: Bundle, name: str, inside: str = "") -> Any:
        if bundle.read(name).startswith(b"PK"):
            bundle = self._package(bundle, name)
            first = next((each for each in bundle.files if suffix_of(each) in USD), None)
            if not (found := bundle.find(inside) if inside else first):
                raise Damaged("its package holds no such layer")
            name = found
        if (bundle, name) not in self._layers:
            layer = self._layers[bundle, name] = _opened(bundle.read(name), self._folder / str(len(self._layers)))
            self._waiting.append((layer, bundle, posixpath.dirname(name)))
        return self._layers[bundle, name]

    def _package(self, bundle: Bundle, name: str) -> Bundle:
        if (bundle, name) not in self._packages:
            package = self._packages[bundle, name] = Bundle([(f"{posixpath.basename(name)}.zip", bundle.read(name))])
            self._room -= sum(map(len, package.files.values()))
            if self._room < 0:
                raise InvalidInput(f"The USDZ files unpack to more than {MAX_UNPACKED_BYTES >> 20} MB. Send fewer.")
        return self._packages[bundle, name]

    def _confine(self, layer: Any, bundle: Bundle, folder: str) -> None:
        for path in filter(None, layer.GetCompositionAssetDependencies()):
            outer, _, inside = path.rstrip("]").partition("[")
            found, identifier = bundle.find(outer, [folder]), ""
            try:
                if not found:
                    raise Damaged("it is not among the files")
                identifier = self._layer(bundle, found, inside).identifier
            except Damaged as error:
                self._notes.append(f"What {quoted(path)} holds is left out: {error}.")
            # A call that changes a sublayer does nothing more.
            for _ in range(list(layer.subLayerPaths).count(path) + 1):
                layer.UpdateCompositionAssetDependency(path, identifier)
        ours = {"", *(each.identifier for each in self._layers.values())}
        if not ours.issuperset(layer.GetCompositionAssetDependencies()):
            raise Damaged("it refers to files in a way that cannot be followed")
        paths: list[Any] = []
        layer.Traverse(Sdf.Path.absoluteRootPath, paths.append)
        for spec in map(layer.GetObjectAtPath, paths):
            if isinstance(spec, Sdf.VariantSpec):
                spec = spec.primSpec
            if isinstance(spec, Sdf.PrimSpec) and spec.HasInfo("clips"):
                spec.ClearInfo("clips")
                self._notes.append("Its value clips are left out.")
            elif isinstance(spec, Sdf.AttributeSpec) and spec.typeName in _ASSET_TYPES:
                given = spec.default
                spec.ClearInfo("timeSamples")
                spec.ClearDefaultValue()
                if isinstance(given, Sdf.AssetPath) and given.path:
                    self.assets[key := f"asset-{len(self.assets)}"] = Reference(given.path, bundle, folder)
                    spec.default = Sdf.AssetPath(key)

    def _size(self, layer: Any, path: Any) -> int:
        """About how many prims composing would make here. A few lines that refer to each other can ask for billions."""
        key = (layer.identifier, str(path))
        if key not in self._sizes:
            self._sizes[key] = size = 0  # USD itself breaks a cycle.
            stack = [Sdf.Layer.Find(each) for each in layer.subLayerPaths]
            size += sum(self._size(each, path) for each in stack if each)
            if spec := layer.GetPrimAtPath(path):
                size += 1 + sum(self._size(layer, child.path) for child in spec.nameChildren)
                size += sum(self._size(*each) for each in _arcs(layer, spec))
                for choices in spec.variantSets.values():
                    size += max((self._size(layer, each.primSpec.path) for each in choices.variantList), default=0)
            if size > 4 * MAX_PRIMS:  # A prim may be counted once for each layer that speaks of it.
                raise too_many_prims()
            self._sizes[key] = size
        return self._sizes[key]


def _arcs(layer: Any, spec: Any) -> Iterator[tuple[Any, Any]]:
    """The layer and path of each thing that a prim is composed of."""
    if spec.path == Sdf.Path.absoluteRootPath:
        return
    for arc in (*spec.referenceList.GetAddedOrExplicitItems(), *spec.payloadList.GetAddedOrExplicitItems()):
        if target := Sdf.Layer.Find(arc.assetPath) if arc.assetPath else layer:
            yield target, arc.primPath or target.GetDefaultPrimAsPath()
    for path in (*spec.inheritPathList.GetAddedOrExplicitItems(), *spec.specializesList.GetAddedOrExplicitItems()):
        yield layer, path
