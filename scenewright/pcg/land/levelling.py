"""Makes hills give way to water and to the things that stand there."""

import numpy as np

from scenewright.pcg.graph.running import Run
from scenewright.pcg.graph.shapes import Area
from scenewright.pcg.land import survey
from scenewright.pcg.land.relief import Relief, eased, places_of
from scenewright.placement.slopes import BUILDING

_GROUNDED = 6.0  # What is lower than this stands on the flat ground.


def levelled(run: Run, relief: Relief, water: Area, level: float) -> Relief:
    """`level` is that of the flat ground. A small thing changes nothing unless it would be buried there."""
    geometry, raised, buildings, small, floors = run.scene.geometry, [], [], [], []
    for actor in survey.things(run):
        box = survey.corners(run, actor)
        base, is_large = float(box[:, 2].min()), np.ptp(box[:, :2], axis=0).min() > BUILDING
        if geometry.role(actor) == "floor" and abs(box[:, 2].max() - level) < 1:
            floors.append(actor)
        elif base < level + _GROUNDED and is_large:
            buildings.append(actor)
        elif base < level + _GROUNDED:
            small.append((actor, box[:, :2].mean(axis=0), box[::2, 2].mean()))
        elif is_large and actor.transform.rotation[::2] == (0, 0):
            raised.append((base, survey.covered(run, [actor])))
    flat, indoors = survey.covered(run, buildings), survey.covered(run, floors)
    raised = [(base, pad) for base, pad in raised if not any(pad.shape.intersects(a.shape) for a in (flat, indoors))]
    wet = Area(water.shape.difference(Area.union(pad for _, pad in raised).grown(5).shape))
    for base, pad in (*raised, (level, Area.union([flat, wet]))):
        relief = _padded(relief, pad, base)
    buried = [actor for actor, place, base in small if relief.heights(place[None])[0] > base + 1]
    relief = _padded(relief, survey.covered(run, buried), level)
    relief = _padded(relief, indoors, level - 1)  # It must not show through a floor.
    return Relief(relief.xs, relief.ys, relief.z.round(1))


def _padded(relief: Relief, pad: Area, base: float) -> Relief:
    """Every corner of a cell that the pad reaches into is level with it, and a bank leads up or down from there."""
    if pad.empty:
        return relief
    places, z = places_of(relief.xs, relief.ys).reshape(-1, 2), relief.z.ravel()
    cell = np.hypot(*places_of(*(1.1 * np.gradient(each) for each in (relief.xs, relief.ys))).reshape(-1, 2).T)
    bank = 900 + 1.6 * np.abs(z - base)
    away = Area(pad.shape.simplify(10)).distance(places, float((cell + bank).max())) - cell
    return Relief(relief.xs, relief.ys, (base + (z - base) * eased(away / bank)).reshape(relief.z.shape))
