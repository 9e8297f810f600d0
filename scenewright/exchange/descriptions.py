"""An MJCF or URDF file as one XML tree, with every file that it names found. Nothing here needs MuJoCo."""

import contextlib
import posixpath
import re
from collections.abc import Iterable
from copy import deepcopy
from typing import Protocol
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, tostring
from xml.parsers import expat

from scenewright.core.errors import InvalidInput, quoted
from scenewright.core.words import abridged, listed
from scenewright.exchange.bundle import DESCRIPTIONS, Bundle, stem_of, suffix_of
from scenewright.exchange.markup import check_xml

HOME_KEYS = ("home", "rest", "stand", "standing", "neutral", "neutral_pose", "default", "init", "initial")
_MOST_XML_FILES = 500
_FOLDERS = ("meshdir", "texturedir", "assetdir")
_URDF_COMPILER = {"discardvisual": "false", "fusestatic": "false", "balanceinertia": "true"}
_URDF_COMPILER |= {"boundmass": "1e-4", "boundinertia": "1e-9"}  # URDF allows a moving link to have no mass.


class Files(Protocol):
    def find(self, reference: str, folders: Iterable[str] = ...) -> str | None: ...
    def read(self, name: str) -> bytes: ...


def some(names: list[str]) -> str:
    return listed(abridged(map(quoted, names), 4))


def _parsed(name: str, data: bytes) -> Element:
    """As lenient as MuJoCo: a comment may hold `--`, and a prefix needs no namespace."""
    data = re.sub(rb"<!--.*?(?:-->|\Z)", lambda comment: b"\n" * comment[0].count(b"\n"), data, flags=re.DOTALL)
    data = re.sub(rb"\A(\s+)(<\?xml.*?\?>)", rb"\2\1", data)
    check_xml(name, data)
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InvalidInput(f"{quoted(name)} is not well-formed XML: {error}. Mend it, and save it as UTF-8.") from None
    return builder.close()


class Description:
    """In `root`, each file is named by a key of `sources` or of `models`, so MuJoCo never looks on a disk."""

    def __init__(self, files: Files, main: str) -> None:
        self._files, self._opened = files, 0
        self.sources: dict[str, str] = {}  # the name among the files, by key
        self.meshes: set[str] = set()  # the keys among those that name a mesh
        self.models: dict[str, bytes] = {}  # those that are attached
        self.notes: list[str] = []
        self._missing: list[str] = []
        self.name = stem_of(main)
        self.root = self._open(main, ())
        self.is_urdf = self.root.tag == "robot"
        if self.root.tag not in ("robot", "mujoco"):
            raise InvalidInput(
                f"{quoted(main)} starts with {quoted(self.root.tag)}. MJCF starts with <mujoco>, and URDF with <robot>."
            )
        if self.is_urdf:
            self.name = self.root.get("name") or self.name
            self._urdf(main)
        else:
            self._mjcf(self.root, main, ())
        if missing := list(dict.fromkeys(self._missing)):
            raise InvalidInput(
                f"{quoted(main)} needs files that are missing: {some(missing)}. "
                "Give them with it, or give its whole folder.",
                missing=missing,
            )

    def _open(self, name: str, within: tuple[str, ...]) -> Element:
        self._opened += 1
        if name in within or len(within) > 30 or self._opened > _MOST_XML_FILES:
            raise InvalidInput(f"{quoted(name)} includes itself, or is included too often. Include each file once.")
        root = _parsed(name, self._files.read(name))
        for element in root.iter():
            if element.tag.startswith("xacro:") or (root.tag == "robot" and "${" in str(element.attrib)):
                raise InvalidInput(
                    f"{quoted(name)} is a xacro template, which can run code. "
                    "Expand it with `xacro FILE > robot.urdf`, and import that."
                )
        return root

    def _source(self, reference: str, folders: list[str]) -> str | None:
        if (found := self._files.find(reference, folders)) is None:
            return None
        key = next((key for key, name in self.sources.items() if name == found), None)
        self.sources[key := key or f"file{len(self.sources)}{suffix_of(found)}"] = found
        return key

    def _urdf(self, main: str) -> None:
        folder = posixpath.dirname(main)
        folders = [posixpath.join(folder, each.get("meshdir", "")) for each in self.root.findall("mujoco/compiler")]
        self.root[:] = [each for each in self.root if each.tag in ("link", "joint", "material")]
        SubElement(SubElement(self.root, "mujoco"), "compiler", _URDF_COMPILER)
        if self.root.find("link/inertial") is None:
            self.notes.append("It gives no masses, so its shapes are taken to be as dense as water.")
            if self.root.find("link/collision") is None:  # MuJoCo weighs only what collides.
                self.notes.append("It has no collision shapes, and collides as it looks.")
                for link in self.root.iter("link"):
                    for visual in link.findall("visual"):
                        shape = (deepcopy(each) for each in visual if each.tag in ("origin", "geometry"))
                        SubElement(link, "collision").extend(shape)
        for mesh in self.root.iter("mesh"):
            if key := self._source(reference := mesh.get("filename", ""), [*folders, folder]):
                mesh.set("filename", key)
                self.meshes.add(key)
            else:
                self._missing.append(reference)

    def _mjcf(self, root: Element, main: str, within: tuple[str, ...]) -> None:
        folder, homes = posixpath.dirname(main), dict[Element, str]()
        if not within:
            self.name = root.get("model") or self.name
        self._include(root, main, folder, (*within, main), homes)
        _refuse_unsupported(root, main)
        dirs: dict[str, str] = {}
        for compiler in root.iter("compiler"):
            dirs |= {name: compiler.attrib.pop(name) for name in _FOLDERS if name in compiler.attrib}
            compiler.attrib.update(discardvisual="false", fusestatic="false", alignfree="false")
        for parent in list(root.iter()):
            if parent.find("skin") is not None:
                parent[:] = [child for child in parent if child.tag != "skin"]
                self.notes.append("Skins were left out.")
        for element in root.iter():
            own = dirs.get("texturedir" if element.tag == "texture" else "meshdir", dirs.get("assetdir", ""))
            folders = [posixpath.join(folder, own), homes.get(element, folder), folder]
            for attribute in [name for name in element.attrib if name.startswith("file") and element.get(name)]:
                if (reference := element.get(attribute)) is None:
                    continue
                if element.tag == "model":
                    self._attach(element, reference, folders[1:], (*within, main))
                    continue
                if attribute == "file" and element.get("type") != "skybox":
                    element.attrib.setdefault("name", stem_of(reference))
                if key := self._source(reference, folders):
                    element.set(attribute, key)
                    if element.tag == "mesh":
                        element.attrib.pop("content_type", None)
                        self.meshes.add(key)
                elif element.tag == "texture":
                    kept = {name: value for name, value in element.items() if name in ("name", "type")}
                    element.attrib = kept | {"builtin": "flat", "width": "1", "height": "1"}
                    self.notes.append(f"The texture {quoted(reference)} is missing, so a plain colour is used.")
                else:
                    self._missing.append(reference)

    def _include(
        self, top: Element, name: str, folder: str, within: tuple[str, ...], homes: dict[Element, str]
    ) -> None:
        for parent in list(top.iter()):
            children: list[Element] = []
            for child in parent:
                homes.setdefault(child, posixpath.dirname(name))
                if child.tag != "include":
                    children.append(child)
                elif found := self._files.find(child.get("file", ""), [folder, posixpath.dirname(name)]):
                    self._include(included := self._open(found, within), found, folder, (*within, found), homes)
                    children += included
                    if len(within) == 1 and included.find(".//body/joint") is not None:  # A scene, around its robot.
                        self.name = included.get("model") or self.name
                else:
                    self._missing.append(child.get("file", ""))
            parent[:] = children

    def _attach(self, element: Element, reference: str, folders: list[str], within: tuple[str, ...]) -> None:
        if (found := self._files.find(reference, folders)) is None:
            self._missing.append(reference)
            return
        if (model := self._open(found, within)).tag != "mujoco":
            raise InvalidInput(f"The attached model {quoted(found)} is not MJCF. Convert it, or import it alone.")
        self._mjcf(model, found, within)
        element.attrib.pop("content_type", None)
        element.set("file", key := f"model{len(self.models)}.xml")
        self.models[key] = tostring(model)


def _refuse_unsupported(root: Element, name: str) -> None:
    if (plugin := root.find(".//plugin")) is not None:
        raise InvalidInput(
            f"{quoted(name)} uses the plugin {quoted(plugin.get('plugin') or plugin.get('instance'))}, "
            "and plugins cannot be imported. Remove it, or replace it with built-in elements."
        )
    if any(element.tag in ("flex", "flexcomp") for element in root.iter()):
        raise InvalidInput(f"{quoted(name)} has a flex, and assets are made of rigid links. Remove the flex.")


def _size_of(xml: bytes) -> int:
    return len(re.findall(rb"<(joint|geom)\s", xml))


def is_description(name: str, data: bytes) -> bool:
    """Much else is XML too."""
    if suffix_of(name) == ".xml":
        return bool(re.search(rb"<(mujoco|robot)[\s>]", data.replace(b"\0", b"")))
    return suffix_of(name) in DESCRIPTIONS


def chosen_description(bundle: Bundle) -> tuple[str, list[str]] | None:
    """The file that describes the robot best, and the others that could be meant. None if there are only meshes."""
    ranks: dict[str, tuple[int, ...]] = {}
    for name, data in bundle.files.items():
        if not is_description(name, data):
            continue
        # A file that is faulty stays in the running, so that its fault is told and a fragment is not taken for it.
        ranks[name] = (_size_of(data) * (suffix_of(name) != ".xacro"), 0, 0)
        with contextlib.suppress(InvalidInput):
            root = (description := Description(bundle, name)).root
            robots = [root] if root.tag == "robot" else root.findall("worldbody/*")
            size = max((len(each.findall(".//joint") + each.findall(".//geom")) for each in robots), default=0)
            has_home = any(key.get("name", "").casefold() in HOME_KEYS for key in root.iter("key"))
            ranks[name] = (size + sum(map(_size_of, description.models.values())), has_home, -len(list(root.iter())))
    ordered = sorted(ranks, key=lambda name: (ranks[name], name), reverse=True)
    return (ordered[0], [name for name in ordered[1:] if suffix_of(name) != ".xacro"]) if ordered else None
