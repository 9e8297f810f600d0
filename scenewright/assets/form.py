"""The one form of an asset, which feeds the renderers, physics and placement.

Everything is in the asset's own space: centimetres, X forward, Y right, Z up. A built-in asset faces +X and has
its pivot at the centre of its base. Nothing here is changed after it is made, arrays included.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

from scenewright.core.arrays import Vec3

# Bare, because the codec recognises the class itself; each field's comment gives its shape.
Array: TypeAlias = np.ndarray
Mount: TypeAlias = Literal["floor", "surface", "wall", "ceiling"]
ShapeSource: TypeAlias = Literal["model", "collision", "traces", "bounds"]  # where an asset's colliders came from
Role: TypeAlias = Literal["object", "covering", "ground", "floor", "wall", "ceiling"]
ADDED_SERVOS = 5  # the actuator group, in `Asset.mjcf`, of those that a robot's own file lacks


class Material(Struct, frozen=True, eq=False, kw_only=True):
    """glTF's metallic-roughness model. A texture multiplies its factor, so painting replaces only `color`."""

    name: str
    color: Vec3  # linear RGB
    metallic: float = 0.0
    roughness: float = 0.6
    opacity: float = 1.0  # below 1 is see-through, and casts no shadow
    color_texture: Array | None = None  # (H, W, 3) uint8, sRGB; row 0 is at v = 0; repeats
    normal_texture: Array | None = None  # (H, W, 3) uint8; red along +u, green along -v
    roughness_texture: Array | None = None  # (H, W) uint8, linear
    tile: float = 100.0  # a texture repeats every `tile` units of a mesh's UVs
    friction: float = 0.6
    bounce: float = 0.1
    source: str = ""  # for a material of the user's Unreal project, its path there
    color_parameter: str = ""  # the parameter that holds such a material's `color`; without one, that is unknown
    label: str = ""  # its name in the file it was imported from
    metallic_texture: Array | None = None  # (H, W) uint8, linear
    alpha_texture: Array | None = None  # (H, W) uint8; the surface has holes where this is below 128
    emissive: Vec3 = (0.0, 0.0, 0.0)  # linear RGB; at 1 it is as bright as white in the scene's light
    emissive_texture: Array | None = None  # (H, W, 3) uint8, sRGB
    double_sided: bool = False
    clamped: tuple[bool, bool] = (False, False)  # along u and v: the textures' edges go on, instead of repeating
    pixelated: bool = False  # seen from near, texels are sharp squares

    @property
    def textures(self) -> list[Array]:
        every = [self.color_texture, self.normal_texture, self.roughness_texture]
        every += [self.metallic_texture, self.alpha_texture, self.emissive_texture]
        return [each for each in every if each is not None]


class Panorama(Struct, frozen=True, eq=False, kw_only=True):
    """A sky, scaled so that it lights level ground as an even one of 1 cd/m² would."""

    name: str
    radiance: Array  # (H, 2H, 3) float16, linear; row 0 is straight up, and the middle column is +X
    to_sun: Vec3
    sun: Vec3  # the lux that were taken out of `radiance` there


class Slot(Struct, frozen=True, kw_only=True):
    """What one of an asset's material slots is made of. Overrides left as None take the material's own value."""

    material: str  # a pinned material path
    color: Vec3 | None = None  # linear RGB
    metallic: float | None = None
    roughness: float | None = None


class Mesh(Struct, frozen=True, eq=False, kw_only=True):
    """Triangles for which cross(b - a, c - a) points outwards."""

    positions: Array  # (N, 3) float32
    normals: Array  # (N, 3) float32
    uvs: Array  # (N, 2) float32; centimetres along the surface in built-in assets
    triangles: Array  # (M, 3) uint32
    colors: Array | None = None  # (N, 3) float32, linear RGB; they multiply the material's colour

    def interleaved(self) -> Array:
        """(N, 8), or (N, 11) with colours: all that each vertex has."""
        return np.hstack([self.positions, self.normals, self.uvs, *([] if self.colors is None else [self.colors])])


class Part(Struct, frozen=True, eq=False, kw_only=True):
    name: str
    mesh: Mesh
    slot: int
    glows: bool = False  # a shade or bulb: shines with the asset's lights, and lets their light through
    nodes: Array | None = None  # (M,) int32: each triangle's place in `Asset.nodes`, or -1


class Node(Struct, frozen=True, kw_only=True):
    """An object or a group of an imported file. Its pose only marks its pivot: meshes are in the asset's space."""

    name: str
    parent: int | None = None  # an earlier node
    location: Vec3 = (0.0, 0.0, 0.0)  # in the asset's space, as is `rotation`
    rotation: Vec3 = (0.0, 0.0, 0.0)


class Shape(Struct, frozen=True, eq=False, kw_only=True):
    """A convex solid around `center`. A cylinder's axis is its own Z."""

    kind: Literal["box", "sphere", "cylinder", "hull"]
    center: Vec3
    size: Vec3  # full extents along the shape's own axes
    rotation: Vec3 = (0.0, 0.0, 0.0)  # pitch, yaw, roll
    points: Array | None = None  # (N, 3) float32, for a hull, in the shape's own space
    slot: int = 0


class Surface(Struct, frozen=True, kw_only=True):
    """A level area on which things can stand. Its height is that of the collider beneath it."""

    name: str  # "top", "seat", "shelf 2"
    center: Vec3
    size: tuple[float, float]
    round: bool = False  # an ellipse within `size`
    inside: bool = False  # the floor of a cavity, so that what stands here is "in" the asset
    uneven: float = 0.0  # how far below `center` parts of it lie, as on a traced cushion


class Emitter(Struct, frozen=True, kw_only=True):
    """A light that comes with an asset, such as a lamp's bulb."""

    kind: Literal["point", "spot"] = "point"
    location: Vec3
    rotation: Vec3 = (-90.0, 0.0, 0.0)
    lumens: float
    kelvin: float = 2900.0
    radius: float = 3.0
    cone: float = 50.0  # a spot's outer half angle


class Joint(Struct, frozen=True, kw_only=True):
    """Lets some parts swing or slide against the rest. Everything is given in the asset's space, with all values at 0.

    A positive value slides along `axis`, or turns as positive yaw does about (0, 0, 1).
    """

    name: str
    kind: Literal["hinge", "slide"]
    parts: tuple[int, ...]
    colliders: tuple[int, ...]
    origin: Vec3
    axis: Vec3
    limits: tuple[float, float]  # degrees or centimetres
    parent: int | None = None  # the earlier joint whose link this one hangs from
    proxy: tuple[int, ...] = ()
    surfaces: tuple[int, ...] = ()
    rest: float = 0.0  # its value in a new actor
    stiff: bool = False  # it holds its link's weight at any angle, as a laptop's hinge does
    follows: tuple[int, float, float] | None = None  # its value is that joint's, times a ratio, plus an offset
    servo: str = ""  # the actuator of `Asset.mjcf` whose control is this joint's target, in radians or metres


class Provenance(Struct, frozen=True, kw_only=True):
    """What a correction must know of how a mesh file was read."""

    axes: tuple[Vec3, Vec3, Vec3]  # one unit along each of the file's axes, in the asset's space
    volume: float | None = None  # cm³, if it is closed
    weighed: bool = False  # its mass was given, and not estimated


class Asset(Struct, frozen=True, eq=False, kw_only=True):
    name: str
    parts: Sequence[Part]
    slots: tuple[Slot, ...]  # slot 0 is the main one: it gives the actor's colour and takes its paint
    bounds: tuple[Vec3, Vec3]  # of the meshes
    colliders: tuple[Shape, ...]
    proxy: tuple[Shape, ...]  # a likeness in boxes, spheres and cylinders, for engines that cannot take meshes
    mass: float  # kg
    surfaces: tuple[Surface, ...] = ()  # the most natural place for things comes first
    emitters: tuple[Emitter, ...] = ()
    joints: tuple[Joint, ...] = ()
    has_front: bool = False
    mount: Mount = "surface"  # where it belongs: furniture on the floor, a cup on any surface
    # A covering, such as a rug, is stood on and never in the way. A wall's +X side faces the room.
    role: Role = "object"
    # A robot's own MuJoCo model, as a zip, in this asset's space mirrored into right-handed metres. It has no free
    # joint, and has one of the same name and value for each of `joints`.
    mjcf: bytes = b""
    bolted: bool = False  # it is fixed where it stands, as an arm's base is
    # For the likeness of something in the user's Unreal project: the path of its mesh or its class there.
    source: str = ""
    shape_from: ShapeSource = "model"
    front: float = 0.0  # the yaw at which it faces, if it has a front; a multiple of 90
    front_assumed: bool = False  # its shape does not show its front, so that is a guess
    nodes: tuple[Node, ...] = ()  # the hierarchy of the file it was imported from
    provenance: Provenance | None = None
    original: str = ""  # if its size, up or front was corrected: the pinned path that it had before any correction
    creature: str = ""  # if it can learn to move: its description, as `creatures.bodies` reads it
    stature: float = 0.0  # of a person: its size, where that of `figure` is 1
    lit_joint: int | None = None  # the joint whose link carries its emitters


# Where each class's fields of format 2 begin. Those are stored only when set, so that other assets keep their hashes.
LATER_FIELDS: dict[type, str] = {Material: "label", Mesh: "colors", Part: "nodes", Asset: "nodes"}
