"""A scene's lights as both back ends draw them: exposed, and with estimates of the light that bounces.

Colours here are shown values (see `photometry`): a matt surface shows its albedo times the light that reaches it.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from scenewright.assets.form import Asset
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats, Vec3, vec3
from scenewright.core.caches import per_asset
from scenewright.core.rotations import rotator_to_matrix
from scenewright.render import photometry
from scenewright.render.drawlist import DrawList, is_level_ground
from scenewright.render.finishes import finish_of
from scenewright.render.photometry import LUMINANCE, light_color, unit_luminance
from scenewright.render.room import Room, find_room
from scenewright.render.skies.dome import Dome, picture_of
from scenewright.render.sky import Sky, make_sky
from scenewright.scene.actors import light_pose
from scenewright.scene.records import Actor, FogComponent, LightComponent
from scenewright.scene.snapshot import Snapshot

MOST_LAMPS, SHADOWED_LAMPS = 24, 4
_HAZE_DISTANCE = 30_000.0  # where the ground has two thirds faded into the horizon
SUNBEAM_GAIN = 1.7  # a room is shown brighter than it is, and so must be the sun that falls into it
_CM2_PER_M2 = 1e4
_ALL_ROUND, _FORWARD, _NO_SHADE = (-2.0, -1.0), (0.0, 1.0), (2.0, 3.0)
_DARKEST_FILL = np.array([0.036, 0.046, 0.074])  # so that a scene with every light off can still be edited
_SKY_CAST_LOST = 0.65  # the eye discounts so much of the colour of a pictured sky's light
_SKY_FILL = 1.35  # stands in for the light that nearby things bounce into shadows


@dataclass(frozen=True)
class Lamp:
    """A local light: one of the scene's, a window, or a patch of sunlit floor."""

    position: Floats
    axis: Floats
    color: Floats  # on a surface that faces it from 1 cm
    radius: float
    reach: float
    cone: tuple[float, float] = _ALL_ROUND  # cosines from the axis, between which it rises from dark to full
    spot: bool = False  # the rise is squared
    shade: tuple[float, float] = _NO_SHADE  # cosines from the axis, between which a lampshade dims it
    clearance: float | None = None  # nothing nearer than this casts a shadow; None for no shadows at all
    indoors: bool = False
    actor_id: str = ""
    panel: Floats | None = None  # of a rect light or a window, as `Window.panel`

    def spread(self) -> float:
        """The share of all directions that it lights."""
        return min((1 - sum(self.cone) / 2) / 2, 1.0)

    def flux(self) -> Floats:
        return self.color * 4 * math.pi * self.spread()


@dataclass(frozen=True)
class Sun:
    axes: Floats  # it shines along the first column
    color: Floats
    angle: float  # its radius, in radians
    shadows: bool


@dataclass(frozen=True)
class Fog:
    density: float  # per cm, at `height`
    falloff: float  # halvings of the density per cm of height
    height: float
    start: float
    max_opacity: float
    color: Floats | None  # None for the sky's

    def density_at(self, height: float) -> float:
        return float(self.density * 2.0 ** np.clip(-self.falloff * (height - self.height), -60, 30))


@dataclass(frozen=True)
class Lighting:
    sun: Sun
    lamps: list[Lamp]  # the strongest first
    sky: Sky
    night: float  # 0 by day to 1
    outdoor_fill: Floats  # rows: the light from below, from the side and from above
    indoor_fill: Floats
    glare: Floats  # the outdoors, as the room's windows show it
    room: Room | None
    ground: tuple[float, Floats] | None  # the height and albedo with which level ground goes on to the horizon
    fog: Fog | None
    skylight: Floats  # on open, level ground, with nothing added for bounces
    dome: Dome | None  # where the sky is a picture; `sky` then has its mean colours
    land: float  # the height of level ground, or else of the lowest terrain; infinite without either

    def height_over_ground(self, point: Floats) -> float:
        """Zero where there is no such ground, or beneath it."""
        return max(float(point[2]) - self.ground[0], 0.0) if self.ground else 0.0

    def haze_distance(self, eye: Floats) -> float:
        """The higher the eye, the further it sees, so that a view from above is as clear as one from the ground."""
        return _HAZE_DISTANCE + 12 * max(float(eye[2]) - self.land, 0.0)


def choose_lamps(lamps: list[Lamp], eye: Floats) -> tuple[list[Lamp], list[Lamp]]:
    """The lamps that get shadows, and the others that are drawn. Of too many, the far and faint are left out."""
    if len(lamps) > MOST_LAMPS:
        lamps = sorted(lamps, key=lambda lamp: -lamp.flux().max() / (1e6 + np.sum((lamp.position - eye) ** 2)))
    shadowed = [lamp for lamp in lamps[:MOST_LAMPS] if lamp.clearance][:SHADOWED_LAMPS]
    return shadowed, [lamp for lamp in lamps[:MOST_LAMPS] if not any(lamp is other for other in shadowed)]


def light_scene(snapshot: Snapshot, things: DrawList, library: AssetLibrary, ceiling: int | None) -> Lighting:
    actors = [actor for actor in snapshot if not actor.hidden]
    lights = [(actor, light) for actor in actors for light in actor.lights if light.visible and light.intensity > 0]
    sun = _sun([(actor, light) for actor, light in lights if light.kind == "directional"])
    sky_lux = sum(
        (math.pi * light.intensity * light_color(light) for _, light in lights if light.kind == "sky"), np.zeros(3)
    )
    to_sun = -sun.axes[:, 0]
    # A low sun leaves the ground dim but lights what stands on it, so it never counts for less than a third.
    lux = float((sun.color * max(to_sun[2], 1 / 3) + sky_lux) @ LUMINANCE)
    pictured = next((light for _, light in lights if light.kind == "sky" and light.cubemap), None)
    # The eye stays adapted to the sun that such a sky implies, so that turning the sun off darkens the picture.
    adapted = max(lux, (1.15 if pictured else 2.2) * float(sky_lux @ LUMINANCE), 0.01)
    gain = photometry.daylight_shown(adapted) / adapted
    level = lux * gain
    night = float(np.interp(math.log10(max(lux, 1e-9)), (0.3, 2.6), (1, 0)))
    sun = Sun(sun.axes, sun.color * gain, sun.angle, sun.shadows)
    tint = unit_luminance(sky_lux) if sky_lux.any() else np.ones(3)
    skylight = float(sky_lux @ LUMINANCE) * gain
    brightness = max(min(0.42 * level, 2.5 * skylight), 0.012)
    sky, sky_color = make_sky(to_sun, night, tint, brightness)
    ground, dome = _ground(things, library), None
    if pictured and pictured.cubemap:
        picture = picture_of(library, pictured.cubemap, pictured.cubemap_angle, to_sun, night)
        shown = tint * max(0.72 * brightness, 0.75 * skylight)
        tint = tint * np.maximum(picture.means[0], 0.05) ** -_SKY_CAST_LOST
        dome = Dome(picture, pictured.cubemap_angle, shown, tint * max(skylight * _SKY_FILL, _DARKEST_FILL[1]))
        sky = Sky(*map(vec3, [*picture.means[:2] * shown, np.zeros(3), picture.means[2] * shown, to_sun]))
        sky_color = picture.means[0] * tint

    above = np.maximum(sky_color * skylight * _SKY_FILL, _DARKEST_FILL)
    below = (ground[1] if ground else 0.25) * (above + 0.7 * sun.color * max(to_sun[2], 0))
    room = None if ceiling is None else find_room(things, library, ceiling)
    lit = [(actor, light) for actor, light in lights if photometry.is_lamp(light)]
    lamp_gain = photometry.lamp_gain(lux, [photometry.lumens(light) for _, light in lit])
    lamps = [_lamp(actor, light, lamp_gain, room, library) for actor, light in lit]
    outdoor_fill = indoor_fill = np.array([below, (below + above) / 2, above])
    if room:
        daylight = unit_luminance(above + 0.3 * sun.color) * min(0.56 * level, 4 * skylight + 0.1 * level)
        indoor_fill = _indoor_fill(room, daylight * (1 - 0.6 * night), lamps)
        lamps += _window_lamps(room, unit_luminance(above + daylight) * (daylight @ LUMINANCE) * (1 - night), sun)
    # Few are drawn, so those of the room in view go first.
    lamps.sort(key=lambda lamp: (not lamp.indoors, -float(lamp.flux() @ LUMINANCE)))
    glare = np.add(sky.horizon, np.multiply(sky.glow, 0.2)) * 1.5 * (1 - night)
    fog, terrain = _fog(actors, sky), things.with_role("ground")
    land = ground[0] if ground else float((things.centers - things.extents)[terrain, 2].min(initial=math.inf))
    return Lighting(
        sun, lamps, sky, night, outdoor_fill, indoor_fill, glare, room, ground, fog, sky_color * skylight, dome, land
    )


def _fog(actors: list[Actor], sky: Sky) -> Fog | None:
    for actor in actors:
        for fog in actor.components:
            if isinstance(fog, FogComponent) and fog.visible and fog.density > 0:
                color = np.array(fog.color) * 1.4 * max(sky.horizon) if any(fog.color) else None
                height, opacity = actor.transform.location[2], min(max(fog.max_opacity, 0.0), 1.0)
                return Fog(fog.density / 1000, fog.height_falloff / 1000, height, fog.start_distance, opacity, color)
    return None


def _axes(actor: Actor, light: LightComponent) -> Floats:
    return rotator_to_matrix(actor.transform.rotation) @ rotator_to_matrix(light.relative.rotation)


def _sun(lights: list[tuple[Actor, LightComponent]]) -> Sun:
    """The strongest directional light that is above the horizon, in lux."""
    risen = [(axes, light) for actor, light in lights if (axes := _axes(actor, light))[2, 0] < 1e-6]
    if not risen:
        return Sun(rotator_to_matrix((-90.0, 0.0, 0.0)), np.zeros(3), 0.0, False)
    axes, light = max(risen, key=lambda pair: pair[1].intensity)
    return Sun(axes, light_color(light) * light.intensity, math.radians(light.source_angle) / 2, light.cast_shadows)


def _ground(things: DrawList, library: AssetLibrary) -> tuple[float, Floats] | None:
    """The widest, and of equals the last."""
    level = [item for item in reversed(things.placed) if is_level_ground(item.asset) and len(item.extents) == 1]
    for item in sorted(level, key=lambda item: -item.extents[0, :2].min()):
        x, y, z = item.extents[0]
        if min(x, y) > max(1000, 50 * z):
            return float(item.centers[0, 2] + z), finish_of(item.batch.slots[0], library).average
    return None


def _lamp(actor: Actor, light: LightComponent, gain: float, room: Room | None, library: AssetLibrary) -> Lamp:
    light = structs.replace(light, relative=light_pose(library, actor, light))
    position = actor.transform.apply(np.array(light.relative.location))
    axis, radius, cone, shade = _axes(actor, light)[:, 0], max(light.source_radius, 1.0), _ALL_ROUND, _NO_SHADE
    fixture = library.mesh(actor.mesh.mesh) if actor.mesh and actor.mesh.mesh else None
    if light.kind == "spot":
        outer = math.cos(math.radians(min(light.outer_cone, 89.0)))
        cone = (outer, max(math.cos(math.radians(min(light.inner_cone, light.outer_cone))), outer + 1e-4))
    elif light.kind == "rect":
        cone, radius = _FORWARD, max(math.sqrt(abs(light.source_width * light.source_height) / math.pi), 1.0)
    elif fixture:
        axis, shade = rotator_to_matrix(actor.transform.rotation)[:, 2], _shade(fixture, light.relative.location)
    sides = (_axes(actor, light)[:, 1:] * np.maximum(np.abs([light.source_width, light.source_height]), 1.0) / 2).T
    # A bulb's own socket is so close that it would black out half the room.
    clearance = 12.0 * max(map(abs, actor.transform.scale)) if fixture else 2.0
    return Lamp(
        position=position,
        axis=axis,
        color=light_color(light) * light.candelas() * _CM2_PER_M2 * gain,
        radius=radius * (2 if fixture else 1),
        reach=light.attenuation_radius,
        cone=cone,
        spot=light.kind == "spot",
        shade=shade,
        clearance=clearance if light.cast_shadows else None,
        indoors=bool(room and room.holds(position)),
        actor_id=actor.id,
        panel=sides if light.kind == "rect" else None,
    )


@per_asset(256)
def _shade(fixture: Asset, bulb: Vec3) -> tuple[float, float]:
    """The cosines from straight up of the lower and upper rims of the largest glowing part, seen from the bulb."""
    parts = [part.mesh.positions - np.array(bulb) for part in fixture.parts if part.glows]
    if not parts:
        return _NO_SHADE
    points = max(parts, key=lambda part: float(np.ptp(part, axis=0).sum()))
    distances = np.linalg.norm(points, axis=1)
    cosines = (points[:, 2] / np.maximum(distances, 1e-6))[distances > 0.4 * distances.max()]
    if not cosines.size or (cosines.min() < -0.97 and cosines.max() > 0.97):  # A bare bulb or a globe.
        return _NO_SHADE
    return float(cosines.min()), float(cosines.max())


def _indoor_fill(room: Room, daylight: Floats, lamps: list[Lamp]) -> Floats:
    """Light that has bounced around the room, as in an integrating sphere, tinted by the side that it comes from."""
    albedo = (room.floor + 2 * room.walls + room.ceiling) / 4
    lamplight = sum((lamp.flux() for lamp in lamps if lamp.indoors), np.zeros(3)) / room.area()
    brightness = float(albedo @ LUMINANCE)
    fill = daylight * (0.36 + 0.4 * brightness) * (1.0 if room.windows else 0.6) + lamplight * 0.6 * brightness
    sides = np.array([(room.floor + albedo) / 2, albedo, (room.ceiling + albedo) / 2]) / max(brightness, 1e-3)
    return np.asarray(np.maximum(fill * sides**0.45, _DARKEST_FILL))


def _window_lamps(room: Room, daylight: Floats, sun: Sun) -> list[Lamp]:
    """The sky's light through each window, and the sun's from the patch where it lands."""
    lamps = []
    glazing = sum(window.area for window in room.windows)
    reach = 8 * float(np.linalg.norm(room.half_size))
    for window in room.windows if daylight.any() else ():
        radius = math.sqrt(window.area / math.pi)
        color = daylight * 0.13 * room.area() * window.area / glazing
        # From a little inside, so that the frame and curtains do not throw the shadows of a point.
        position = window.center + window.inward * 10
        sky = Lamp(position, window.inward, color, radius, reach, (-0.25, 1.0), clearance=30.0, indoors=True)
        lamps.append(replace(sky, panel=window.panel))
        entering = float(sun.axes[:, 0] @ window.inward)
        if entering > 0 and sun.color.any():
            distance, normal = room.reach(position, sun.axes[:, 0])
            albedo = room.floor if normal[2] > 0.5 else room.walls
            patch = position + sun.axes[:, 0] * distance - normal * 20
            color = sun.color * albedo * entering * window.area * 0.65
            lamps.append(Lamp(patch, normal, color, 1.5 * radius, reach, _FORWARD, indoors=True))
    return lamps
