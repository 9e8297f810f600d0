"""The scenes that a new one can start from."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

import numpy as np
from msgspec import structs

from scenewright.assets.catalogue.architecture import WALL_THICKNESS
from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Vec3, vec3
from scenewright.core.colors import parse_color
from scenewright.core.errors import NotFound, did_you_mean, quoted
from scenewright.core.rotations import look_along
from scenewright.scene.actors import class_actor, mesh_actor
from scenewright.scene.daylight import daylight
from scenewright.scene.records import Actor, Transform, View
from scenewright.scene.snapshot import Snapshot


class _Layout:
    """Numbers actors as they are added, and stands them on what is already there."""

    def __init__(self, library: AssetLibrary) -> None:
        self._library = library
        self.actors: list[Actor] = []

    def put(
        self,
        kind: str,
        location: Vec3 = (0, 0, 0),
        yaw: float = 0,
        *,
        label: str = "",
        color: str = "",
        parent: Actor | None = None,
        **params: float,
    ) -> Actor:
        mesh = self._library.build(kind, **params)
        fixed = self._library.mesh(mesh).role in ("ground", "floor", "wall", "ceiling")
        transform = Transform(vec3(location), vec3((0, yaw, 0)))
        label = label or kind.replace("_", " ")
        actor = mesh_actor(self._library, self._next_id(), label, mesh, transform, "Static" if fixed else "Movable")
        components = actor.components
        if color and actor.mesh:
            main, *others = actor.mesh.slots
            painted = structs.replace(actor.mesh, slots=(structs.replace(main, color=parse_color(color)), *others))
            components = (painted, *components[1:])
        self.actors.append(structs.replace(actor, components=components, parent=parent.id if parent else None))
        return self.actors[-1]

    def on(self, support: Actor, x: float = 0, y: float = 0) -> Vec3:
        """A point of the support's first surface, measured from its centre along the support's own axes."""
        assert support.mesh and support.mesh.mesh
        center = self._library.mesh(support.mesh.mesh).surfaces[0].center
        return vec3(support.transform.apply(np.add(center, (x, y, 0))).round(6))

    def light(self, hour: float) -> None:
        day = daylight(hour)
        sun = class_actor(self._next_id(), "sun", "DirectionalLight", Transform((0.0, 0.0, 500.0), day.sun_rotation))
        rays = structs.replace(sun.lights[0], intensity=day.sun_lux, temperature=day.sun_kelvin, use_temperature=True)
        self.actors.append(structs.replace(sun, components=(rays,)))
        sky = class_actor(self._next_id(), "sky", "SkyLight", Transform((0.0, 0.0, 500.0)))
        glow = structs.replace(sky.lights[0], intensity=day.sky_luminance)
        self.actors.append(structs.replace(sky, components=(glow,)))

    def _next_id(self) -> str:
        return f"a{len(self.actors) + 1}"


def _view(eye: Vec3, target: Vec3, fov: float) -> View:
    return View(vec3(eye), vec3(np.round(look_along(np.subtract(target, eye)), 2)), float(fov))


def _empty(layout: _Layout) -> View:
    """Open ground under the sun and sky."""
    layout.put("ground")
    layout.light(hour=10)
    return _view((520, 330, 260), (0, 0, 40), 55)


def _living_room(layout: _Layout) -> View:
    """A furnished living room with the sun at its window."""
    x, y, height, half = 230.0, 280.0, 260.0, WALL_THICKNESS / 2  # x and y reach the walls' inner faces
    depth, width = 2 * (x + WALL_THICKNESS), 2 * (y + WALL_THICKNESS)
    layout.put("floor", width=width, depth=depth)
    back = layout.put("wall", (-x - half, 0, 0), label="back wall", width=width)
    layout.put("wall", (x + half, 0, 0), 180, label="front wall", width=width)
    layout.put("wall", (0, y + half, 0), -90, label="left wall", width=2 * x)
    layout.put(
        "wall",
        (0, -y - half, 0),
        90,
        label="right wall",
        width=2 * x,
        opening_width=170,
        opening_height=150,
        opening_sill=70,
    )
    layout.put("ceiling", (0, 0, height), width=width, depth=depth)
    rug = layout.put("rug", (-75, 20, 0), width=300, depth=290)
    layout.put("sofa", layout.on(rug, -92, 0))
    layout.put("coffee_table", layout.on(rug, 35, 0))
    layout.put("armchair", (0, -190, 0), 110)
    layout.put("floor_lamp", (-190, -190, 0))
    layout.put("picture", (-x + 1.5, 20, 120), parent=back)
    layout.light(hour=15)
    return _view((720, 560, 450), (-30, -10, 70), 48)


def _tabletop(layout: _Layout) -> View:
    """A table with a few small things on it, seen from close by."""
    layout.put("ground")
    table = layout.put("dining_table", label="table")
    layout.put("bowl", layout.on(table, -16, -34))
    layout.put("mug", layout.on(table, 12, -52), 150)
    layout.put("cube", layout.on(table, 10, 30), 20, label="red cube", color="#c9352b", size=8)
    layout.put("cube", layout.on(table, -4, 46), -15, label="blue cube", color="#2f62b8", size=8)
    layout.light(hour=10)
    return _view((170, 50, 175), (0, 0, 70), 56)


_BUILDERS: dict[str, Callable[[_Layout], View]] = {"empty": _empty, "living_room": _living_room, "tabletop": _tabletop}
TEMPLATES: Mapping[str, str] = MappingProxyType({name: build.__doc__ or "" for name, build in _BUILDERS.items()})


def build_template(name: str, library: AssetLibrary) -> Snapshot:
    if name not in _BUILDERS:
        hint = did_you_mean(name, _BUILDERS, f"Choose from {', '.join(_BUILDERS)}.")
        raise NotFound(f"There is no template named {quoted(name)}.{hint}")
    layout = _Layout(library)
    view = _BUILDERS[name](layout)
    return Snapshot(layout.actors, view)
