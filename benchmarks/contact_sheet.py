"""Draws the catalogue, its materials or the templates on one labelled sheet, to be judged by eye."""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np
from msgspec import structs
from PIL import Image, ImageDraw, ImageFont

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Slot
from scenewright.assets.library import AssetLibrary
from scenewright.assets.materials import MATERIALS
from scenewright.assets.posing import posed, rest_values
from scenewright.core.arrays import vec3
from scenewright.core.rotations import look_along
from scenewright.render.renderer import Renderer
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Transform, View
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import TEMPLATES, build_template

FOV = 28.0
FROM_THE_SIDE, FROM_ABOVE = np.array([0.85, 0.48, 0.42]), np.array([0.62, 0.35, 0.8])


def portrait(library: AssetLibrary, mesh: str, material: str | None = None, is_open: bool = False) -> Snapshot:
    """The empty template with one asset standing in it, filling the view."""
    asset = library.mesh(mesh)
    joints = tuple(joint.limits[1] for joint in asset.joints) if is_open else rest_values(asset)
    low, high = np.array(posed(asset, joints).bounds)
    actor = mesh_actor(library, "subject", "subject", mesh, Transform(vec3((0, 0, -low[2]))))
    assert actor.mesh
    slots = (Slot(material=library.build_material(material)),) if material else asset.slots
    actor = structs.replace(actor, components=(structs.replace(actor.mesh, slots=slots, joints=joints), *actor.lights))
    center = (low + high) / 2 - (0, 0, low[2])
    distance = np.linalg.norm(high - low) / 2 / math.tan(math.radians(FOV / 2))
    is_flat = high[2] - low[2] < 0.15 * (high - low).max()
    towards_camera = FROM_ABOVE if is_flat else FROM_THE_SIDE
    view = View(vec3(center + towards_camera * distance), look_along(-towards_camera), FOV)
    return build_template("empty", library).changed({actor.id: actor}, view)


def subject(library: AssetLibrary, sheet: str, name: str, is_open: bool) -> tuple[str, Snapshot]:
    """A caption and a scene."""
    if sheet == "materials":
        return name, portrait(library, library.build("cube", size=60), name)
    if sheet == "templates":
        return name, build_template(name, library)
    mesh = library.build(name)
    triangles = sum(len(part.mesh.triangles) for part in library.mesh(mesh).parts)
    return f"{name}  {triangles}", portrait(library, mesh, is_open=is_open)


def main() -> None:
    sheets = {"assets": KINDS, "materials": MATERIALS, "templates": TEMPLATES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", choices=sheets)
    parser.add_argument("names", nargs="*", help="names or asset categories; all if none")
    parser.add_argument("--size", type=int, default=240, help="each picture's height in pixels")
    parser.add_argument("--open", action="store_true", help="with every joint at its upper limit")
    parser.add_argument("--out", type=Path, default=Path("contact_sheet.png"))
    args = parser.parse_args()
    known = sheets[args.sheet]
    categories = {kind.category for kind in KINDS.values()} if args.sheet == "assets" else set()
    names = []
    for word in args.names or sorted(categories) or known:
        if word not in known and word not in categories:
            parser.error(f"{word!r} is not among the {args.sheet}")
        names += [name for name, kind in KINDS.items() if kind.category == word] if word in categories else [word]
    height = args.size
    width = height * 16 // 9 if args.sheet == "templates" else height
    columns = math.ceil(math.sqrt(len(names) * height / width))
    sheet = Image.new("RGB", (columns * width, math.ceil(len(names) / columns) * height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    with tempfile.TemporaryDirectory() as folder:
        library = AssetLibrary(Path(folder))
        renderer = Renderer(library)
        for index, name in enumerate(names):
            caption, scene = subject(library, args.sheet, name, args.open)
            x, y = index % columns * width, index // columns * height
            sheet.paste(Image.fromarray(renderer.render(scene, scene.view, width, height)), (x, y))
            pen.text((x + 6, y + 4), caption, "black", font, stroke_width=2, stroke_fill="white")
        renderer.close()
    sheet.save(args.out)
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    main()
