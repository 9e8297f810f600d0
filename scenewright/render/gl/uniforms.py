"""Lighting as the shaders take it. Positions are relative to the eye, which keeps single precision exact enough."""

from typing import Any

import numpy as np

from scenewright.render.camera import Camera
from scenewright.render.gl.shadows import SHADOWED_LAMPS
from scenewright.render.lighting import Lamp, Lighting

MOST_LAMPS = 24


def choose_lamps(lamps: list[Lamp], camera: Camera) -> tuple[list[Lamp], list[Lamp]]:
    """The lamps that get shadows, and the others that are drawn. Of too many, the far and faint are left out."""
    if len(lamps) > MOST_LAMPS:
        lamps = sorted(lamps, key=lambda lamp: (1e6 + np.sum((lamp.position - camera.eye) ** 2)) / lamp.flux().max())
    shadowed = [lamp for lamp in lamps[:MOST_LAMPS] if lamp.clearance][:SHADOWED_LAMPS]
    return shadowed, [lamp for lamp in lamps[:MOST_LAMPS] if not any(lamp is other for other in shadowed)]


def lighting_uniforms(lighting: Lighting, lamps: list[Lamp], camera: Camera) -> dict[str, Any]:
    eye, room = camera.eye, lighting.room
    ground_height, ground_color = lighting.ground or (0.0, np.zeros(3))
    return {
        "to_sun": -lighting.sun.axes[:, 0],
        "sun_color": lighting.sun.color,
        "night": lighting.night,
        "sky_zenith": lighting.sky.zenith,
        "sky_horizon": lighting.sky.horizon,
        "outdoor_fill": lighting.outdoor_fill,
        "indoor_fill": lighting.indoor_fill,
        "room_center": room.center - eye if room else np.zeros(3),
        "room_half_size": room.half_size if room else np.full(3, -1e3),
        "room_turn": room.axes[:2, 0] if room else np.array([1.0, 0.0]),
        "room_albedo": np.array([room.floor, room.walls, room.ceiling]) if room else np.zeros((3, 3)),
        "ground": np.array([*ground_color, max(eye[2] - ground_height, 0.0) if lighting.ground else 0.0]),
        "lamp_count": len(lamps),
        "lamp_place": np.array([(*(lamp.position - eye), lamp.radius) for lamp in lamps]),
        "lamp_color": np.array([(*lamp.color, lamp.reach**-2) for lamp in lamps]),
        "lamp_axis": np.array([(*lamp.axis, lamp.spot) for lamp in lamps]),
        "lamp_cone": np.array([(lamp.cone[0], 1 / (lamp.cone[1] - lamp.cone[0]), *lamp.shade) for lamp in lamps]),
        # Whether it lights only the room, as an indoor lamp without shadows must; and how much it bounces nearby.
        "lamp_room": np.array(
            [
                (lamp.indoors and (n >= SHADOWED_LAMPS or not lamp.clearance), lamp.indoors, lamp.spread())
                for n, lamp in enumerate(lamps)
            ]
        ),
        **_fog_uniforms(lighting, camera),
    }


def _fog_uniforms(lighting: Lighting, camera: Camera) -> dict[str, Any]:
    if not (fog := lighting.fog):
        return {"fog": np.zeros(4), "fog_color": np.zeros(4)}
    falloff = fog.height_falloff / 1000
    density = fog.density / 1000 * 2.0 ** np.clip(-falloff * (camera.eye[2] - lighting.fog_height), -60, 30)
    color = np.array(fog.color) * 1.4 * max(lighting.sky.horizon)
    return {
        "fog": np.array([density, falloff, fog.start_distance, min(max(fog.max_opacity, 0.0), 1.0)]),
        "fog_color": np.array([*color, any(fog.color)]),
    }
