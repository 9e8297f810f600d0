"""The render worker: holds the scene that was last drawn, and one back end."""

from pathlib import Path
from typing import Protocol

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Pixels
from scenewright.render.camera import Camera
from scenewright.render.drawlist import DrawList, Mask, Placed, place
from scenewright.render.lighting import Lighting, light_scene
from scenewright.render.outline import draw_outline
from scenewright.render.renderer import MIN_SIDE, RendererInfo, Shot
from scenewright.render.room import ceiling_in_view
from scenewright.scene.cutaway import cut_away
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import DEFAULT_VIEW, Snapshot


class Painter(Protocol):
    info: RendererInfo

    def draw(self, things: DrawList, lighting: Lighting, camera: Camera, shown: Mask, moving: bool) -> Pixels:
        """The instances in `shown`, lit and shadowed as if all were there."""

    def coverage(self, things: DrawList, camera: Camera, chosen: Mask, moving: bool) -> Pixels:
        """How much of each pixel the chosen instances would cover if nothing hid them, (height, width)."""


class Host:
    def __init__(self, folder: Path, backend: str) -> None:
        self._library = AssetLibrary(folder)
        self._backend = _open(backend, self._library)
        self._scene: tuple[Snapshot, DrawList] | None = None
        self._lightings: dict[int | None, Lighting] = {}  # by the room that is in view
        self._placed: dict[str, list[Placed]] = {}
        if self._backend.info.accelerated:  # A driver that rejects the shaders fails now, while there is a fallback.
            self.draw([], Shot(DEFAULT_VIEW, MIN_SIDE, MIN_SIDE, False, frozenset(), False))
            self._scene = None

    def info(self) -> RendererInfo:
        return self._backend.info

    def draw(self, actors: list[Actor], shot: Shot) -> Pixels:
        return self._shoot(*self._hold(Snapshot(actors)), shot)

    def draw_changed(self, changed: dict[str, Actor | None], shot: Shot) -> Pixels | None:
        """Draws the last scene with these changes. None if this process is new and has no last scene."""
        if self._scene is None:
            return None
        return self._shoot(*(self._hold(self._scene[0].changed(changed)) if changed else self._scene), shot)

    def _hold(self, snapshot: Snapshot) -> tuple[Snapshot, DrawList]:
        known = self._placed
        self._placed = {
            actor.id: old if (old := known.get(actor.id)) and old[0].actor is actor else place(actor, self._library)
            for actor in snapshot
            if not actor.hidden and actor.mesh and actor.mesh.mesh and actor.mesh.visible
        }
        self._scene, self._lightings = (
            (snapshot, DrawList([each for links in self._placed.values() for each in links])),
            {},
        )
        return self._scene

    def _shoot(self, snapshot: Snapshot, things: DrawList, shot: Shot) -> Pixels:
        if (ceiling := ceiling_in_view(things, shot.view)) not in self._lightings:
            self._lightings[ceiling] = light_scene(snapshot, things, self._library, ceiling)
        lighting = self._lightings[ceiling]
        divisor = 2 if shot.moving and not self._backend.info.accelerated else 1
        camera = Camera(shot.view, -(-shot.width // divisor), -(-shot.height // divisor), shot.width / shot.height)
        shown = ~things.of_actors(cut_away(snapshot, self._library, shot.view.location) if shot.cutaway else ())
        pixels = self._backend.draw(things, lighting, camera, shown, shot.moving)
        if (chosen := things.of_actors(shot.highlight)).any():
            draw_outline(pixels, self._backend.coverage(things, camera, chosen, shot.moving), 2 // divisor)
        return pixels


def _open(backend: str, library: AssetLibrary) -> Painter:
    if backend == "opengl":
        from scenewright.render.gl.rasteriser import Rasteriser

        return Rasteriser(library)
    from scenewright.render.software.tracer import Tracer

    return Tracer(library)
