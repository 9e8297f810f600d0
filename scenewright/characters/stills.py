"""A few seconds of a policy at work, in Unreal's units, and pictures of them. Drawing loads no solver."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFont

from scenewright.assets.library import AssetLibrary
from scenewright.assets.posing import at_rest
from scenewright.core.arrays import Vec3, vec3
from scenewright.core.rotations import look_along
from scenewright.render.renderer import Renderer
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Actor, Transform, View
from scenewright.scene.templates import build_template

_FOV = 32.0
_FROM = np.array([0.35, 0.9, 0.3])  # for a creature that goes along +X


class Still(Struct, frozen=True):
    time: float
    location: Vec3
    rotation: Vec3
    joints: tuple[float, ...]


def pictures(
    renderer: Renderer,
    library: AssetLibrary,
    mesh: str,
    clip: Sequence[Still],
    size: tuple[int, int],
    ground: Actor | None = None,
) -> Iterator[Image.Image]:
    """The camera follows at a smooth pace and height, so that bobbing and sliding show."""
    scene, actor = build_template("empty", library), mesh_actor(library, "subject", "subject", mesh)
    scene = scene.changed({ground.id: ground}) if ground else scene
    low, high = np.array(at_rest(library.mesh(mesh)).bounds)
    is_hopper = library.mesh(mesh).lit_joint is not None  # It stretches far above where it rests.
    distance = max(np.linalg.norm((high - low)[:2]) * 2.1, high[2] * (2.7 if is_hopper else 2.2) * size[0] / size[1])
    places = np.array([each.location for each in clip])
    powers = np.vander(np.linspace(-1, 1, len(clip)), 3)
    track = powers @ np.linalg.lstsq(powers, places)[0]
    track[:, 2] = places[:, 2].min() + 0.5 * high[2]
    for still, middle in zip(clip, track, strict=True):
        assert actor.mesh
        parts = (replace(actor.mesh, joints=still.joints), *actor.components[1:])
        posed = replace(actor, transform=Transform(still.location, still.rotation), components=parts)
        view = View(vec3(middle + _FROM * distance), look_along(-_FROM), _FOV)
        yield Image.fromarray(renderer.render(scene.changed({posed.id: posed}), view, *size))


def animation(frames: Sequence[Image.Image], clip: Sequence[Still]) -> bytes:
    """A WebP that loops at the clip's own speed."""
    milliseconds = round(1000 * (clip[-1].time - clip[0].time) / max(len(clip) - 1, 1)) or 100
    frames[0].save(
        file := io.BytesIO(), "WEBP", save_all=True, append_images=frames[1:], duration=milliseconds, method=0
    )
    return file.getvalue()


def strip(frames: Sequence[Image.Image], clip: Sequence[Still], columns: int = 5) -> Image.Image:
    width, height = frames[0].size
    sheet = Image.new("RGB", (columns * width, -(-len(frames) // columns) * height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)
    for index, (frame, still) in enumerate(zip(frames, clip, strict=True)):
        sheet.paste(frame, corner := (index % columns * width, index // columns * height))
        pen.text((corner[0] + 6, corner[1] + 4), f"{still.time:.2f} s", "black", font)
    return sheet
