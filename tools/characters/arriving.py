"""Where a new character goes when no place is given: not among the furniture, but where it has room to set off."""

import dataclasses

import numpy as np
import scipy

from scenewright.characters.floors import FREE, Floor
from scenewright.characters.people.guides import BUILD
from scenewright.core.arrays import vec3
from scenewright.placement.goal import Goal
from scenewright.placement.items import Item
from scenewright.placement.plan import plan
from tools.context import Context

_SEARCH = 450.0
_AMPLE = 240.0  # clearance, beyond which more is no better
_RELUCTANCE = 0.2  # of clearance that is given up for each centimetre nearer to the middle of the view


def in_the_open(context: Context, item: Item, goal: Goal) -> Goal:
    if goal.anchors or goal.near or goal.arrangement:
        return goal
    geometry = context.geometry
    planned = next(plan(geometry, [item], goal)).actor
    usual = np.array(planned.transform.location)
    box = usual + np.outer((-1, 1), (_SEARCH + _AMPLE, _SEARCH + _AMPLE, 300))
    floor = Floor(geometry, BUILD, usual, box, (), ())
    away = np.linalg.norm(floor.places - usual[:2], axis=-1)
    areas = scipy.ndimage.label(floor.owners == FREE)[0]
    is_allowed = (areas == areas.flat[np.where(areas > 0, away, np.inf).argmin()]) & (away < _SEARCH)
    indoors = np.zeros(floor.shape, bool)
    for solid in (it for each in geometry.with_role("floor") for it in geometry.body(each, box).within(box).solids):
        indoors[floor.covered(solid)] = True
    room = np.minimum(floor.clearance, _AMPLE)
    if indoors[floor.cell_of(usual)]:
        room = np.minimum(room, scipy.ndimage.distance_transform_edt(indoors, floor.cell) + 40) * indoors
    best = np.unravel_index(np.where(is_allowed, room - _RELUCTANCE * away, -np.inf).argmax(), floor.shape)
    if not (is_allowed[best] and areas[best]) or away[best] <= floor.cell:
        return goal
    lean = geometry.box(planned).mean(0) - usual  # It is the middle of its bounds that goes near a place.
    return dataclasses.replace(goal, near=vec3((*floor.places[best] + lean[:2], floor.heights[best])))
