"""Each thing's boxes in a view, as it is seen and as it would be if nothing hid it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from scenewright.assets.posing import links_of
from scenewright.core.arrays import Floats, Ints, Vec3, vec3
from scenewright.core.rotations import Rotator, matrix_to_rotator, quat_to_matrix, rotator_to_matrix, rotator_to_quat
from scenewright.render.camera import NEAREST, Camera, Window
from scenewright.render.drawlist import DrawList, Mask, Placed
from scenewright.render.passes import Sighting, Thing
from scenewright.render.survey import places_in
from scenewright.scene.geometry import BOX_EDGES, corners_of
from scenewright.scene.records import Actor


def sightings_of(
    things: Sequence[Thing],
    drawn: DrawList,
    shown: Mask,
    camera: Camera,
    numbers: Ints,
    depths: Floats,
    silhouette: Callable[[DrawList, Camera, Mask, Window], Mask],
) -> Iterator[Sighting]:
    """A thing is drawn again only if something may be in front of it, and then only the pixels around it."""
    in_view, places = shown & drawn.within(camera.clip(NEAREST), camera.eye), places_in(things, drawn)
    showing = places.take(numbers)
    areas = np.bincount(showing.ravel(), minlength=len(things) + 1)
    for place in np.flatnonzero(np.bincount(places[1:][in_view])[1:]).tolist():
        thing = things[place]
        if thing.index is not None and not areas[place + 1]:  # Most of a forest is hidden.
            continue
        own, chosen = drawn.only(thing.id, thing.index), in_view[drawn.rows_of(thing.id, thing.index)]
        if not (found := _around(*own.bounds(chosen, np.eye(3)), camera)):
            continue
        window, farthest = found
        visible = whole = showing[window] == place + 1
        if (~visible & (depths[window] > 0) & (depths[window] <= farthest)).any():
            whole = visible | silhouette(own, camera, chosen, window)
        if not (box := _box(whole, window)):
            continue
        rotation = _rotation_of(own.placed[0].actor, thing.index)
        center, size = _turned_box(own.placed, rotator_to_matrix(rotation))
        x, y, z, w = rotator_to_quat(rotation).tolist()
        left, top = box[0] - window[1].start, box[1] - window[0].start
        yield Sighting(
            instance=thing.instance,
            visible_box=_box(visible, window),
            whole_box=box,
            visible_pixels=int(np.count_nonzero(visible)),
            whole_pixels=int(np.count_nonzero(whole)),
            center=center,
            size=size,
            quat=(x, y, z, w),
            silhouette=np.packbits(whole[top : top + box[3], left : left + box[2]]).tobytes(),
        )


def _around(low: Floats, high: Floats, camera: Camera) -> tuple[Window, float] | None:
    """The pixels that a box may cover, and the greatest depth within it."""
    corners = (corners_of(np.array([low, high])) - camera.eye) @ np.linalg.inv(camera.pixel_rays()).T
    ahead = corners[:, 2] >= NEAREST
    first, second = corners[BOX_EDGES[ahead[BOX_EDGES[:, 0]] != ahead[BOX_EDGES[:, 1]]].T]
    cuts = first + (second - first) * (NEAREST - first[:, 2:]) / (second - first)[:, 2:]
    points = np.concatenate([corners[ahead], cuts])
    pixels, size = points[:, :2] / points[:, 2:], (camera.width, camera.height)
    left, top = np.clip(pixels.min(axis=0, initial=np.inf) - 1, 0, size).astype(int).tolist()
    right, bottom = np.clip(pixels.max(axis=0, initial=-np.inf) + 2, 0, size).astype(int).tolist()
    if left >= right or top >= bottom:
        return None
    return (slice(top, bottom), slice(left, right)), float(points[:, 2].max()) * 1.001


def _box(mask: Mask, window: Window) -> tuple[int, int, int, int] | None:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    if not rows:
        return None
    return window[1].start + columns[0], window[0].start + rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1


def _rotation_of(actor: Actor, instance: int | None) -> Rotator:
    if instance is None or not (actor.mesh and actor.mesh.instances):
        return actor.transform.rotation
    own = quat_to_matrix(actor.mesh.instance_array()[instance, 3:7].astype(float))
    return vec3(matrix_to_rotator(rotator_to_matrix(actor.transform.rotation) @ own))


def _turned_box(items: list[Placed], axes: Floats) -> tuple[Vec3, Vec3]:
    """The centre and size of the box around one actor's links and instances, along these axes."""
    clouds = []
    for item in items:
        local = corners_of(item.asset.bounds)
        if len(items) > 1:
            local = next(link.outline for link in links_of(item.asset) if link.parts == item.batch.parts)
        turned = axes.T @ item.matrices
        clouds.append((local @ turned[..., :3].transpose(0, 2, 1) + turned[:, None, :, 3]).reshape(-1, 3))
    points = np.concatenate(clouds)
    low, high = points.min(axis=0), points.max(axis=0)
    return vec3(axes @ (low + high) / 2), vec3(high - low)
