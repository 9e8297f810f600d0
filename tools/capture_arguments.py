"""The arguments of `capture`. They forgive the words that people use for passes, formats, rigs and lights."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeAlias, get_args

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from scenewright.capture.plan import Format
from scenewright.capture.rigs.framing import Framing
from scenewright.capture.rigs.studio import SetUp
from scenewright.core.errors import did_you_mean, quoted
from scenewright.core.words import listed, stems
from scenewright.physics.simulator import MAX_SECONDS
from scenewright.render.passes import Pass
from tools.arguments import Size, Things
from tools.lighting import hour_of
from tools.values import Number, Rotator, Strict, Vector, Whole, Words

MAX_VIEWS = 10_000
Rig: TypeAlias = Literal["orbit", "dome", "room", "stereo", "grid", "fly_through", "view", "saved", "poses", "attached"]
Quality: TypeAlias = Literal["raster", "photo"]

_PASS_WORDS = {
    "rgb": "color, colour, beauty",
    "hdr": "linear, radiance",
    "depth": "z, z depth",
    "normal": "surface normal",
    "albedo": "base color, base colour, diffuse",
    "metallic": "metalness",
    "position": "world position, xyz",
    "instance": "mask, id, segmentation, segmentation mask, instance mask, instance id, instance segmentation",
    "semantic": "class, category, semantic mask, semantic id, semantic label, semantic segmentation",
    "flow": "optical flow, motion vector",
    "boxes": "bbox, bounding box, 2d box, 3d box",
}
_FORMAT_WORDS = {
    "nerf": "nerfstudio, gaussian splatting, gaussian splat, splatting, splat, 3dgs, radiance field",
    "colmap": "photogrammetry, sfm, structure from motion",
    "coco": "object detection, keypoint, human pose",
    "bop": "pose estimation",
    "npz": "numpy, exr",
    "sheet": "contact sheet",
    "mp4": "video, movie, film, clip",
}
_RIG_WORDS = {
    "orbit": "turntable, ring, circle",
    "dome": "hemisphere",
    "stereo": "stereo pair",
    "grid": "light field, camera array",
    "fly_through": "flythrough, walk through, walkthrough, tour",
    "view": "viewport, current view",
    "saved": "saved camera",
    "poses": "explicit",
    "attached": "mounted",
}
_QUALITY_WORDS = {"photo": "photograph, photoreal, photorealistic, path traced, ray traced"}
_FRAMING_WORDS = {"close": "close up, closeup, product", "face": "portrait, head"}
_SET_UP_WORDS = {
    "key": "key light",
    "fill": "fill light",
    "rim": "rim light, back light, backlight",
    "three_point": "3 point, studio",
    "olat": "one light at a time, light stage",
}


def _sayings(kind: Any, others: Mapping[str, str]) -> dict[str, str]:
    return {words: name for name in get_args(kind) for words in (name, *others.get(name, name).split(", "))}


# For each argument, the value that some words stand for.
SAYINGS = {
    "passes": _sayings(Pass, _PASS_WORDS),
    "format": _sayings(Format, _FORMAT_WORDS),
    "rig": _sayings(Rig, _RIG_WORDS),
    "quality": _sayings(Quality, _QUALITY_WORDS),
    "framing": _sayings(Framing, _FRAMING_WORDS),
    "lighting": _sayings(SetUp, _SET_UP_WORDS) | {"scene": "scene"},
}


def saying_key(words: str) -> str:
    """The same for "Close-ups" as for "close up"."""
    return "".join(stems(words[:80].replace("_", " ").replace("-", " ")))


_MEANT = {name: {saying_key(words): value for words, value in each.items()} for name, each in SAYINGS.items()}


def _one_of(argument: str, noun: str = "") -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if isinstance(value, str) and (name := _MEANT[argument].get(saying_key(value))):
            return name
        names = list(dict.fromkeys(SAYINGS[argument].values()))
        hint = did_you_mean(str(value), names, f"Use {listed(names, 'or')}.")
        raise ValueError(f"{quoted(value)} is not a {noun or argument}.{hint}")

    return read


def _several(kind: Any, read: Callable[[Any], Any]) -> tuple[BeforeValidator, WithJsonSchema]:
    """One value, or a list of them without repeats. Names may be listed with commas, as on the command line."""

    def each(value: Any) -> list[Any]:
        values = value if isinstance(value, list) else value.split(",") if kind and isinstance(value, str) else [value]
        if not 0 < len(values) <= 100:
            raise ValueError("give from 1 to 100")
        return list(dict.fromkeys(map(read, values)))

    one = {"type": "string", "enum": list(get_args(kind))} if kind else {"type": ["string", "number"]}
    return BeforeValidator(each), WithJsonSchema({"anyOf": [{"type": "array", "items": one}, one]})


def _lighting(value: Any) -> str | float:
    if isinstance(value, str) and (name := _MEANT["lighting"].get(saying_key(value))):
        return name
    try:
        if isinstance(hour := hour_of(value), int | float) and 0 <= hour <= 24:
            return float(hour)
    except ValueError:
        pass
    names = listed(["scene", *get_args(SetUp)], "or")
    raise ValueError(f'{quoted(value)} is no lighting. Give an hour from 0 to 24, a time such as "evening", or {names}')


def _matrix(rows: list[list[float]]) -> Any:
    if not (isinstance(rows, list) and len(rows) in (3, 4) and all(isinstance(r, list) and len(r) == 4 for r in rows)):
        raise ValueError("give 3 or 4 rows of 4 numbers")
    return rows


Side = Annotated[Whole, Field(ge=16, le=4096)]
Fov = Annotated[Number, Field(ge=5, le=150)]
Focal = Annotated[Number, Field(gt=0, le=1e6)]
Seconds = Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
Passes = Annotated[list[Pass], *_several(Pass, _one_of("passes", "pass"))]
Formats = Annotated[list[Format], *_several(Format, _one_of("format"))]
Lightings = Annotated[list[str | float], *_several(None, _lighting)]


class Lens(Strict):
    name: Words | None = None
    location: Vector | None = None
    rotation: Rotator | None = None
    fov: Fov | None = None


class Pose(Lens):
    transform_matrix: Annotated[list[list[Number]], BeforeValidator(_matrix)] | None = Field(
        None, description="Camera to world as in transforms.json, in place of location and rotation."
    )
    fx: Focal | None = Field(None, description="Pixels, in place of fov.")
    fy: Focal | None = None
    cx: Number | None = None
    cy: Number | None = None

    @model_validator(mode="after")
    def _one_way(self) -> "Pose":
        if bool(self.transform_matrix) == bool(self.location) or (self.transform_matrix and self.rotation):
            raise ValueError("give a location and a rotation, or else a transform_matrix")
        if self.fov and (self.fx or self.fy):
            raise ValueError("give fov or focal lengths, but not both")
        return self


class Mount(Lens):
    on: Words = Field(description="What carries the camera. Location and rotation are relative to it.")
    link: Words | None = Field(None, description="A joint of it, whose link carries the camera.")


# The rigs that have a use for each argument. Those of the first five also choose the rig.
_AUTOMATIC: tuple[Rig, ...] = ("orbit", "dome", "stereo", "grid")
USED_BY: dict[str, tuple[Rig, ...]] = {
    "poses": ("poses",),
    "mounts": ("attached",),
    "cameras": ("saved",),
    "waypoints": ("fly_through",),
    "baseline": ("stereo", "grid"),
    "views": (*_AUTOMATIC, "room", "fly_through"),
    "distance": _AUTOMATIC,
    "elevation": ("orbit", "stereo", "grid"),
    "azimuth": _AUTOMATIC,
    "arc": _AUTOMATIC,
    "framing": _AUTOMATIC,
}


class Capture(Strict):
    target: Things | None = Field(None, description="Left out, it is the room from inside, or the whole scene.")
    views: Annotated[Whole, Field(ge=1, le=MAX_VIEWS)] | None = Field(None, description="How many cameras.")
    width: Side | None = None
    height: Side | None = None
    passes: Passes = Field(["rgb"], description="Those that a format needs are added.")
    format: Formats | None = Field(None, description="nerf, the usual, also serves splatting. mp4 lasts views / fps.")
    quality: Annotated[Quality, BeforeValidator(_one_of("quality"))] = Field(
        "raster", description="photo is path-traced, and slow."
    )
    rig: Annotated[Rig, BeforeValidator(_one_of("rig"))] | None = Field(
        None, description="view is the user's own. Left out, it suits the rest."
    )
    framing: Annotated[Framing, BeforeValidator(_one_of("framing"))] | None = None
    fov: Fov | None = None
    distance: Size | None = None
    elevation: Annotated[Number, Field(ge=-89, le=89)] | None = Field(None, description="Degrees above level.")
    azimuth: Annotated[Number, Field(ge=-360, le=360)] | None = Field(None, description="From the front; 90 is left.")
    arc: Annotated[Number, Field(gt=0, le=360)] | None = Field(None, description="Degrees, centred on the azimuth.")
    baseline: Size | None = Field(None, description="Between neighbours in stereo or a grid.")
    waypoints: Annotated[list[Vector], Field(min_length=2, max_length=100)] | None = None
    cameras: Things | None = Field(None, description="Which saved cameras.")
    poses: Annotated[list[Pose], Field(min_length=1, max_length=MAX_VIEWS)] | None = None
    mounts: Annotated[list[Mount], Field(min_length=1, max_length=100)] | None = None
    seconds: Annotated[Seconds, Field(gt=0)] | None = Field(None, description="Of physics, which every camera films.")
    start: Seconds | None = Field(None, description="When filming starts. Alone, it freezes that instant.")
    fps: Annotated[Number, Field(ge=0.1, le=120)] | None = None
    motion: Literal["last"] | Annotated[Whole, Field(ge=0)] | None = Field(
        None, description="Films the stored motion of this revision, such as a throw, in place of new physics."
    )
    lighting: Lightings | None = Field(
        None, description=f"Shoots again under each: times of day, scene, {', '.join(get_args(SetUp))}."
    )
    lights: Annotated[Whole, Field(ge=1, le=500)] | None = Field(None, description="How many, for olat.")
    cutaway: bool = Field(False, description="Leaves out the walls in the way, so cameras may stand outside.")
    seed: Annotated[Whole, Field(ge=0, lt=2**32)] = 0

    @property
    def formats(self) -> list[Format]:
        """A single photograph is no data set."""
        return self.format or ["sheet" if self.quality == "photo" and not (self.views or self.named_rig) else "nerf"]

    @property
    def is_timed(self) -> bool:
        return bool(self.seconds) or self.start is not None or self.motion is not None

    @property
    def named_rig(self) -> Rig | None:
        """The rig that was asked for, by name or by an argument of its own."""
        implied = (rigs[0] for name, rigs in list(USED_BY.items())[:5] if getattr(self, name))
        return self.rig or next(implied, None)

    @model_validator(mode="after")
    def _consistent(self) -> "Capture":
        rig = self.named_rig
        for name, rigs in USED_BY.items() if rig else ():
            if getattr(self, name) is not None and rig not in rigs and (name != "views" or self.views != self._listed):
                raise ValueError(f"The {rig} rig has no use for {name}, which is for {listed(rigs, 'or')}")
        if rig in ("poses", "attached") and not (self.poses or self.mounts):
            raise ValueError(f"The {rig} rig needs {'poses' if rig == 'poses' else 'mounts'}")
        if rig == "stereo" and (self.views or 2) % 2:
            raise ValueError(f"Stereo views come in pairs, so give an even number and not {self.views}")
        if self.lights and "olat" not in (self.lighting or ()):
            raise ValueError('The number of lights is for the lighting "olat"')
        return self

    @property
    def _listed(self) -> int:
        return len(self.poses or self.mounts or [None])
