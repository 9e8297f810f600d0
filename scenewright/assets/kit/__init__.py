"""What the catalogue's builders are written with; docs/assets.md is its manual."""

from scenewright.assets.kit.assembly import Kit
from scenewright.assets.kit.boxes import box, frame, pad, tray
from scenewright.assets.kit.kinds import kind
from scenewright.assets.kit.sheets import curve, grid, leaf, pillow, sheet, tube
from scenewright.assets.kit.solid import Solid, join
from scenewright.assets.kit.turned import disc, hoop, lathe, leg, lump, rod, shade, slab, sphere, vessel

__all__ = [
    "Kit",
    "Solid",
    "box",
    "curve",
    "disc",
    "frame",
    "grid",
    "hoop",
    "join",
    "kind",
    "lathe",
    "leaf",
    "leg",
    "lump",
    "pad",
    "pillow",
    "rod",
    "shade",
    "sheet",
    "slab",
    "sphere",
    "tray",
    "tube",
    "vessel",
]
