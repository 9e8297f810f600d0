"""What part a foreign actor plays, judged by its names and its size."""

from scenewright.assets.catalogue import KINDS
from scenewright.assets.form import Mount, Role
from scenewright.assets.labels import kind_labelled, words_of_label
from scenewright.assets.names import kind_named
from scenewright.core.arrays import Vec3

_BUILDING: dict[str, Role] = {"floor": "floor", "flooring": "floor", "wall": "wall", "partition": "wall"}
_BUILDING |= {"ceiling": "ceiling", "roof": "ceiling", "rug": "covering", "carpet": "covering", "mat": "covering"}
_BUILDING |= dict.fromkeys(("ground", "terrain", "landscape", "road", "street", "pavement", "sidewalk"), "ground")
# After "wall" or "floor", these name a sort of wall or floor. Any other thing there, as in a wall clock, is the noun.
_SORTS = {"door", "doorway", "window", "tile", "panel", "corner", "plank", "board", "block", "plane", "cube", "arch"}
_SORTS |= {"brick", "stone", "glass", "grass", "rock", "box", "frame", "kitchen", "bath", "plate", "piece"}
_FIXTURES = {"light", "trim", "decal", "art", "decor", "switch", "socket", "vent", "fan", "pipe", "sign", "mount"}
_LEAST_SPAN = 80.0  # of a floor tile or a wall
_FURNITURE = 60.0


def nature_of(label: str, mesh_name: str, class_name: str, size: Vec3, up_is_z: bool) -> tuple[Role, Mount]:
    """`size` is in centimetres along the actor's own axes, and `up_is_z` says whether its own Z is upright."""
    if class_name.startswith("Landscape") and "Spline" not in class_name:
        return "ground", "floor"
    for name in (label, mesh_name):
        words = words_of_label(name)
        role = _building_part(words)
        if role and _is_shaped_for(role, size, up_is_z):
            return role, "ceiling" if role == "ceiling" else "floor"
        kind = KINDS.get(kind_labelled(name) or "")
        if role and not (kind and kind.role == "object"):
            return "object", "floor"
        for mount in ("wall", "ceiling"):
            if mount in words:
                return "object", mount
        if kind and kind.category != "shapes" and kind.role == "object":
            is_lamp = kind.category == "lamps" and kind.mount in ("floor", "surface")
            return "object", _by_size(size, 100) if is_lamp else kind.mount
    return _unnamed(size, up_is_z)


def _building_part(words: tuple[str, ...]) -> Role | None:
    at = next((index for index, word in enumerate(words) if word in _BUILDING), None)
    if at is None or any(_is_lamp(word) for word in words[:at]):  # As in "SM_Lamp_Ceiling".
        return None
    for word in words[at + 1 :]:
        if word in _BUILDING:
            return _BUILDING[word] if _BUILDING[word] == "covering" else _BUILDING[words[at]]
        if word in _FIXTURES or (word not in _SORTS and kind_named(word)):
            return None
    return _BUILDING[words[at]]


def _is_lamp(word: str) -> bool:
    return KINDS[kind].category == "lamps" if (kind := kind_named(word)) else False


def _is_shaped_for(role: Role, size: Vec3, up_is_z: bool) -> bool:
    thin, middle, long = sorted(size)
    depth, width, height = size
    if role == "wall":
        return height >= _LEAST_SPAN / 2 and height > min(depth, width) if up_is_z else thin < middle / 3
    if role == "covering":
        return thin < min(8, middle / 4)
    return long >= _LEAST_SPAN / 2 and (height <= max(depth, width) if up_is_z else thin < middle / 3)


def _unnamed(size: Vec3, up_is_z: bool) -> tuple[Role, Mount]:
    """Levels are often blocked out in cubes and planes that keep their first names."""
    depth, width, height = size
    short, long = sorted((depth, width))
    if up_is_z and short >= 250 and height <= short / 5:
        return "floor", "floor"
    if up_is_z and height >= 200 and long >= 200 and short <= min(60, long / 6):
        return "wall", "floor"
    return "object", _by_size(size, _FURNITURE)


def _by_size(size: Vec3, least: float) -> Mount:
    return "floor" if max(size) >= least else "surface"
