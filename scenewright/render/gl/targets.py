"""The framebuffers that a picture passes through."""

from typing import NamedTuple

import moderngl

from scenewright.render.gl.meshes import Held


class Targets(NamedTuple):
    surfaces: moderngl.Framebuffer  # for each sample: albedo, normal, shape and depth
    noisy: moderngl.Framebuffer  # for each pixel: what it sees of the sun and surroundings, and of the lamps
    blurred: moderngl.Framebuffer
    shaded: moderngl.Framebuffer  # for each sample: its colour
    picture: moderngl.Framebuffer


def make_targets(context: moderngl.Context, size: tuple[int, int], supersample: int) -> Held:
    """Later passes test against the surfaces' depth where their size allows, and so skip the background."""
    large = size[0] * supersample, size[1] * supersample
    albedo, normal, shape, color = (context.texture(large, 4) for _ in range(4))
    distance, depth = context.texture(large, 1, dtype="f4"), context.depth_renderbuffer(large)
    pixels = [context.texture(size, 4) for _ in range(4)]
    textures = [albedo, normal, shape, color, distance, *pixels]
    for texture in textures:
        texture.repeat_x = texture.repeat_y = False
    pixel_depth = depth if supersample == 1 else None
    targets = Targets(
        surfaces=context.framebuffer([albedo, normal, shape, distance], depth),
        noisy=context.framebuffer(pixels[:2], pixel_depth),
        blurred=context.framebuffer(pixels[2:], pixel_depth),
        shaded=context.framebuffer(color, depth),
        picture=context.framebuffer(pixels[0]),  # The noisy shadows are spent by then.
    )
    for target in targets[1:]:
        target.depth_mask = False
    return Held(size[0] * size[1] * (16 + 24 * supersample**2), [*targets, *textures, depth])
