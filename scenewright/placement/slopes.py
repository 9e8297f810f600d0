"""Standing on what is not level: a landscape, a ramp, or a table that stands on one."""

import numpy as np

from scenewright.assets.catalogue import KINDS
from scenewright.core.arrays import Floats
from scenewright.core.rotations import Rotator, matrix_to_rotator, rotator_to_matrix
from scenewright.placement.items import Item, Outline, heading
from scenewright.placement.patches import Patch
from scenewright.scene.geometry import DOWN, TOUCH, Geometry

BUILDING = 250.0  # Generated land is levelled under what is wider than this, also on a hill.
_STEEPEST = np.tan(np.radians(35))
_AS_GOOD_AS_LEVEL = 0.3  # centimetres of fall across the base
_UPRIGHT = ("plants", "street", "architecture")
_COMPASS = np.array([heading(yaw) for yaw in range(0, 360, 45)])


def on_slope(geometry: Geometry, item: Item, outline: Outline, patch: Patch, point: Floats) -> Item | None:
    """Lowered until it touches, and tilted to lie on the slope unless it is upright by nature, as a tree is."""
    upright = item.squared(outline.rotation)
    feet = item.outline(upright).base
    if len(feet) < 3 or np.ptp(feet, axis=0).min() < 1:
        feet = feet.mean(0) + _COMPASS
    levels = patch.levels(point + feet)
    if not np.isfinite(levels).all():
        return None
    slope = np.linalg.lstsq(np.column_stack([feet, np.ones(len(feet))]), levels)[0][:2]
    if np.linalg.norm(slope) > _STEEPEST:
        return None
    kind, is_tilted = KINDS.get(geometry.sort(item.actor) or ""), any(angle % 90 for angle in outline.rotation[::2])
    is_building = geometry.is_grown(patch.owner) and outline.size[:2].min() > BUILDING  # The land is levelled for it.
    stays_upright = is_building or (kind and kind.category in _UPRIGHT)
    if is_tilted or (np.ptp(levels) > _AS_GOOD_AS_LEVEL and not stays_upright):
        outline = item.outline(_tilted(upright, slope))
    reach = float(np.ptp(levels)) + float(outline.size[:2].max()) * float(np.linalg.norm(slope)) + 2
    start = np.array([*point, levels.min() - outline.bottom])
    contacts = geometry.contacts(outline.body.moved(start), DOWN, -2 * reach, reach)
    below = [contact for contact, actor in contacts if actor.id == patch.owner.id or geometry.role(actor) == "covering"]
    if not below or below[0].enter < -2 * reach:
        return None
    location = start + DOWN * below[0].enter
    if next(geometry.collisions(outline.body.moved(location), deeper_than=2 * TOUCH), None):
        return None
    return item.standing(location, outline.rotation)


def _tilted(rotation: Rotator, slope: Floats) -> Rotator:
    """With its vertical along the slope's normal, and the same heading."""
    up = np.array([*-slope, 1]) / np.hypot(np.linalg.norm(slope), 1)
    way = heading(rotation[1])
    forward = np.array([*way, way @ slope]) / np.hypot(way @ slope, 1)
    frame = np.column_stack([forward, np.cross(up, forward), up])
    return matrix_to_rotator(frame @ rotator_to_matrix((rotation[0], 0.0, rotation[2])))
