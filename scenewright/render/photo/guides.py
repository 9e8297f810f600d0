"""What the eye sees, light apart: the denoiser's guides, and all that is laid over the traced light."""

from typing import Any

import mitsuba as mi
import numpy as np

from scenewright.core.arrays import Floats
from scenewright.render.drawlist import Mask
from scenewright.render.lighting import Lighting
from scenewright.render.photo.lens import Lens
from scenewright.render.photo.shapes import GLOW_MARK
from scenewright.render.room import SLAB_THICKNESS, Room
from scenewright.render.software.shading import dot, through_air

_CENTRES = {"type": "stratified", "sample_count": 1, "jitter": False}
_PLASTIC = np.array([0.7548777, 0.5698403])  # steps that spread any number of points evenly over a square
_WINDOW_GAIN = 2.2  # to an eye that is used to the room, the outdoors is bright


class Guides:
    """Sums over rays that each stop at the first opaque thing. Every array has a row for each traced pixel."""

    def __init__(self, scene: Any, lens: Lens, lighting: Lighting, opened: bool) -> None:
        self._scene, self._lens, self._lighting, self._opened = scene, lens, lighting, opened
        self._integrator = mi.load_dict({"type": "aov", "aovs": "a:albedo,n:sh_normal,p:position"})
        self._rays = lens.rays()
        self._sky = self._through_air(np.zeros_like(self._rays), np.full((len(self._rays), 1), np.inf, np.float32))
        self._albedo, self._normal, self._painted = (np.zeros_like(self._rays) for _ in range(3))
        self._covered, self._hits, self._ranges, self._outdoors = np.zeros((4, len(self._rays), 1), np.float32)
        self._windows = self._window_ranges()
        self.count = 0

    def add(self) -> None:
        """One more ray for each pixel. Rays are kept apart, so that each is wholly on one surface."""
        across, down = (0.513 + self.count * _PLASTIC) % 1 - 0.5
        image = mi.render(self._scene, sensor=self._lens.sensor(_CENTRES, (across, down)), integrator=self._integrator)
        values = np.array(image, np.float32).reshape(len(self._rays), -1)[:, -9:]
        albedo, normal, point = map(np.ascontiguousarray, np.split(np.nan_to_num(values), 3, axis=1))
        normal *= -np.sign(dot(normal, self._rays))
        ranges = np.sqrt(dot(point, point))
        painted = albedo[:, 0] > GLOW_MARK - 0.5
        albedo[painted] -= GLOW_MARK
        self._painted[painted] += albedo[painted]
        if self._opened and (room := self._lighting.room):
            cut = _is_section(room, point + self._lens.eye, normal) & ~painted
            self._painted[cut] += albedo[cut] * self._lighting.indoor_fill[1] * (1.5 + 0.5 * normal[cut, 2:])
            painted |= cut
        self._covered[painted] += 1
        self._albedo += np.minimum(np.where(ranges > 0, albedo, self._sky), 1)
        self._normal += normal
        self._hits += ranges > 0
        self._ranges += ranges
        self._outdoors += np.where(ranges > 0, ranges - 20, 1e30) > self._windows
        self.count += 1

    def means(self) -> tuple[Floats, Floats]:
        """Albedo and normal."""
        return self._albedo / self.count, self._normal / self.count

    def laid_over(self, light: Floats, opacity: Floats) -> Floats:
        """Adds glowing parts, cut ends of walls, the air and the sky to traced light, which has `opacity` in it."""
        bare = 1 - self._covered / self.count
        light, opacity = light * bare + self._painted / self.count, 1 - (1 - opacity) * bare
        hazy = self._through_air(light / np.maximum(opacity, 1e-6), self._ranges / np.maximum(self._hits, 1))
        color = hazy * opacity + self._sky * (1 - opacity)
        dazzle = color * (_WINDOW_GAIN - 1) * (1 - self._lighting.night) + 0.8 * self._lighting.glare
        return np.asarray(color + dazzle * self._outdoors / self.count, np.float32)

    def _through_air(self, color: Floats, ranges: Floats) -> Floats:
        return np.asarray(through_air(color, self._rays, ranges, self._lighting, self._lens.eye), np.float32)

    def _window_ranges(self) -> Floats:
        """How far each ray goes before it leaves the room by a window; infinite if it does not."""
        nearest = np.full((len(self._rays), 1), np.inf, np.float32)
        for window in self._lighting.room.windows if self._lighting.room else ():
            center = window.center - self._lens.eye
            if (ahead := center @ window.inward) < 0:
                ranges = ahead / np.minimum(self._rays @ window.inward, -1e-9)[:, None]
                # With a margin, so that the frame and not this rectangle makes the edge.
                reach = np.linalg.norm(window.panel, axis=1)
                within = np.abs((self._rays * ranges - center) @ window.panel.T) < reach * (reach + 4)
                nearest = np.where(within.all(axis=1, keepdims=True), np.minimum(nearest, ranges), nearest)
        return nearest


def _is_section(room: Room, points: Floats, normals: Floats) -> Mask:
    """The ends and tops of walls and the floor's edge, which no light reaches. They are lit as in a drawing."""
    within = np.abs((points - room.center) @ room.axes) < room.half_size + (1, 1, SLAB_THICKNESS)
    return np.asarray(within.all(axis=1) & ~room.holds(points + 2 * normals) & normals.any(axis=1))
