"""Handles, doors, taps and shelves. What goes on a front stands out from the plane X = `x`, towards +X."""

from collections.abc import Sequence

from scenewright.assets.kit.assembly import Kit
from scenewright.assets.kit.boxes import Span, box, ends, frame
from scenewright.assets.kit.sheets import curve, tube
from scenewright.assets.kit.solid import Solid, join
from scenewright.assets.kit.turned import disc, rod


def pull(x: float, start: tuple[float, float], end: tuple[float, float], radius: float = 0.55) -> Solid:
    """A bar handle between two places (y, z), level or upright. Collides as a box."""
    out = x + 1.2 + 2 * radius
    feet = [(a + (b - a) * share for a, b in zip(start, end, strict=True)) for share in (0.1, 0.9)]
    posts = [tube([(x, y, z), (out, y, z)], radius * 0.8, sides=6) for y, z in feet]
    return join([rod((out, *start), (out, *end), radius), *posts]).as_box()


def dial(x: float, y: float, z: float, radius: float, thickness: float = 1.0) -> Solid:
    """A knob, button or round face. It has no collider."""
    return disc(radius, thickness, 0.25 * (thickness > 0.5), 12 if radius < 3 else 24).trim().turned(-90).at(x, y, z)


def plaque(x: float, y: Span, z: Span) -> Solid:
    """A label or display, a millimetre thick. It has no collider."""
    return box((x, x + 0.1), y, z, 0).trim()


def panelled(x: float, y: Span, z: tuple[float, float], bar: float = 5.5) -> Solid:
    """A door 2 cm thick with a sunken panel. Collides as a box."""
    (left, right), (bottom, top) = ends(y), z
    panel = box((x, x + 1.1), (left + 1, right - 1), (bottom + 1, top - 1), 0)
    return (frame((x, x + 2), y, z, bar) + panel).as_box()


def glazed(x: float, y: Span, z: tuple[float, float], bar: float) -> tuple[Solid, Solid]:
    """A door 2 cm thick: its frame, which collides as the whole door, and its pane."""
    (left, right), (bottom, top) = ends(y), z
    pane = plaque(x + 1, (left + bar - 0.5, right - bar + 0.5), (bottom + bar - 0.5, top - bar + 0.5))
    return frame((x, x + 2), y, z, bar).as_box(), pane


def tap(height: float, reach: float) -> Solid:
    """A swan-necked mixer tap that stands on the origin and pours towards +X."""
    bend = height - reach * 0.5
    neck = curve((0, 0, bend), (0, 0, bend + reach * 0.68), (reach, 0, bend + reach * 0.68), (reach, 0, bend), steps=10)
    spout = (tube(neck, 1.1, sides=10) + disc(1.3, (bend - 2, bend + 0.3)).at(x=reach)).as_hull()
    lever = rod((0, 0, 4.5), (0, 4, 4.5), 1.2) + rod((0, 3.4, 4.5), (1, 4.6, 11), 0.45)
    return disc(2.2, 7) + disc(1.1, (7, bend), 0, 10) + spout + lever.trim()


def shelves(kit: Kit, material: str, x: Span, y: Span, levels: Sequence[float], first: int = 1) -> None:
    """Marks "shelf 1" and up, offering number `first` first, and adds a board for each but the lowest: the floor."""
    (back, front), (left, right) = ends(x), ends(y)
    for number, z in sorted(enumerate(levels, 1), key=lambda shelf: abs(shelf[0] - first)):
        if number > 1:
            kit.add(material, box(x, y, (z - 1.2, z), 0))
        kit.surface(f"shelf {number}", (back + 0.5, front - 0.5), (left + 0.5, right - 0.5), z, inside=True)
