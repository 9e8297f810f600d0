"""Where creatures practise: one body on level or rough ground."""

from typing import Any
from xml.etree.ElementTree import tostring

import mujoco
import numpy as np

from scenewright.assets.creatures.luxo import ELBOW, HEAD
from scenewright.assets.creatures.modelling import model_of
from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.core.arrays import Floats
from scenewright.core.units import points_to_metres

BUMPS = 0.3  # of a leg's length, from the lowest ground to the highest
_CELL = 1.0  # leg lengths between heights
_SIDE = 24.0  # metres


class Ground:
    """Random heights on a square grid, joined by triangles. A `graded` one fades to level towards -X."""

    def __init__(self, skeleton: Skeleton, roughness: float, seed: int, graded: bool = False) -> None:
        self.half, self.heights, self.rise = _SIDE / 2, np.zeros((2, 2)), 0.0
        if roughness and skeleton.legs:
            leg = skeleton.leg_length / 100
            count = round(_SIDE / (_CELL * leg)) + 1
            grades = np.linspace(-0.3, 2, count).clip(0, 1) if graded else 1.0
            self.rise = roughness * BUMPS * leg
            self.heights = np.random.default_rng(seed).uniform(0, self.rise, (count, count)) * grades

    def height(self, points: Floats) -> Floats:
        """Under points (..., 2 or 3), on the triangles that MuJoCo makes."""
        last = len(self.heights) - 1
        cells = ((points[..., :2] + self.half) / _SIDE * last).clip(0, last - 1e-9)
        column, row = np.moveaxis(cells.astype(int), -1, 0)
        x, y, h = cells[..., 0] - column, cells[..., 1] - row, self.heights
        first, far, corner = (
            h[row, column],
            h[row + 1, column + 1],
            np.where(x > y, h[row, column + 1], h[row + 1, column]),
        )
        return np.asarray(first + np.maximum(x, y) * (corner - first) + np.minimum(x, y) * (far - corner))


def arena_model(skeleton: Skeleton, ground: Ground, timestep: float) -> Any:
    """Its sensors give the place of each foot, or of Luxo's head and elbow. A lost leg's is on the trunk."""
    spec = mujoco.MjSpec.from_string(tostring(model_of(skeleton), "unicode"))
    spec.option.timestep, spec.option.integrator = timestep, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.tolerance = 1e-5
    root = spec.body(skeleton.links[0].name)
    root.add_freejoint()
    for geom in spec.geoms:  # Quicker than the model's own exclusions, and the same when it is alone.
        geom.conaffinity = 0
    for exclusion in list(spec.excludes):
        spec.delete(exclusion)
    marks = [(0 if leg.name in skeleton.lost else leg.links[-1], leg.foot) for leg in skeleton.legs]
    for number, (link, point) in enumerate(marks or [(3, HEAD), (2, ELBOW)]):
        name = spec.body(skeleton.links[link].name).add_site(name=f"mark{number}", pos=points_to_metres(point)).name
        spec.add_sensor(type=mujoco.mjtSensor.mjSENS_FRAMEPOS, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=name)
    if ground.rise:
        count, low, span = len(ground.heights), ground.heights.min(), np.ptp(ground.heights)
        size, data = (ground.half, ground.half, span, 0.5), ground.heights.ravel()
        spec.add_hfield(name="ground", nrow=count, ncol=count, size=size, userdata=data)
        spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_HFIELD, hfieldname="ground", pos=(0, 0, low))
    else:
        spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
    return spec.compile()
