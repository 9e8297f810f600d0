"""What the catalogue's builders are written with; docs/assets.md is its manual."""

from scenewright.assets.kit.assembly import Kit
from scenewright.assets.kit.boxes import box, carcass, frame, pad, tray
from scenewright.assets.kit.fittings import dial, glazed, panelled, plaque, pull, shelves, tap
from scenewright.assets.kit.forms import add_as_one, egg, extruded, patch, prism, side_view, smoothed, snug, wire
from scenewright.assets.kit.kinds import kind
from scenewright.assets.kit.opening import RIGHTWARDS, UPWARDS, double_doors, dropping, ranked, sliding, swinging
from scenewright.assets.kit.sheets import curve, grid, leaf, pillow, sheet, tube
from scenewright.assets.kit.solid import Solid, join
from scenewright.assets.kit.turned import basin, disc, hoop, lathe, leg, lump, oblong, rod, shade, slab, sphere, vessel

__all__ = [
    "RIGHTWARDS",
    "UPWARDS",
    "Kit",
    "Solid",
    "add_as_one",
    "basin",
    "box",
    "carcass",
    "curve",
    "dial",
    "disc",
    "double_doors",
    "dropping",
    "egg",
    "extruded",
    "frame",
    "glazed",
    "grid",
    "hoop",
    "join",
    "kind",
    "lathe",
    "leaf",
    "leg",
    "lump",
    "oblong",
    "pad",
    "panelled",
    "patch",
    "pillow",
    "plaque",
    "prism",
    "pull",
    "ranked",
    "rod",
    "shade",
    "sheet",
    "shelves",
    "side_view",
    "slab",
    "sliding",
    "smoothed",
    "snug",
    "sphere",
    "swinging",
    "tap",
    "tray",
    "tube",
    "vessel",
    "wire",
]
