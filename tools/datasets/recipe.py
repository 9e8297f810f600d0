"""What a recipe holds. docs/datasets.md describes each field."""

import re
from pathlib import PureWindowsPath
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from scenewright.core.errors import did_you_mean, quoted
from scenewright.core.words import listed
from tools.arguments import Distance
from tools.capture_arguments import Formats, Passes, Quality, Side
from tools.datasets.arguments import FORMATS, Samples, Seed, aspects_in
from tools.datasets.chance import Span, length, span
from tools.datasets.reading import fault
from tools.lighting import hour_of
from tools.registry import explained
from tools.values import Number, Strict, Whole, Words

VERSION = 1
_SPLIT_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d|bop|models)$)[a-z][a-z0-9_]{0,29}")

Names = Annotated[
    list[Words], BeforeValidator(lambda v: [v] if isinstance(v, str) else v), Field(min_length=1, max_length=1000)
]
Share = Annotated[Number, Field(ge=0, le=1)]
Angle = Annotated[Number, Field(ge=0, le=180)]
HowMany = Annotated[Span, span(0, 200, whole=True)]
Factor = Annotated[Span, span(0.01, 100)]
Path = Annotated[str, Field(min_length=1, max_length=1000)]


class Part(Strict):
    """`true` stands for its defaults, and a bare value for the field that is named `short`."""

    short: ClassVar[str] = ""

    @model_validator(mode="before")
    @classmethod
    def _known(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            if not (cls.short or given is True):
                raise ValueError(f"give a mapping of {listed(cls.model_fields, 'or')}, not {quoted(given)}")
            return {} if given is True else {cls.short: given}
        for name in (str(name) for name in given if name not in cls.model_fields):
            hint = did_you_mean(name, cls.model_fields, f"The fields here are {listed(cls.model_fields)}.")
            raise PydanticCustomError("unknown", "There is no such field.{hint}", {"name": name, "hint": hint})
        return {name: value for name, value in given.items() if value is not None}


class Generation(Part):
    short = "name"
    name: Words | None = None
    graph: dict[str, Any] | None = None
    file: Path | None = None  # of a graph
    params: dict[str, Any] = Field({})
    anchor: Words | None = None
    seed: Seed | None = None

    @model_validator(mode="after")
    def _one(self) -> "Generation":
        if sum(each is not None for each in (self.name, self.graph, self.file)) > 1:
            raise ValueError("give only one of name, graph and file")
        return self

    @property
    def is_new(self) -> bool:
        """Or else it is the scene's own."""
        return (self.name, self.graph, self.file) != (None, None, None)


class AssetFile(Part):
    short = "file"
    file: Path
    units: Words | None = None
    up: Literal["x", "y", "z"] | None = None
    mass: Number | None = None


class Scatter(Part):
    short = "asset"
    asset: Names | None = None
    count: HowMany = (1, 1)
    on: Names | None = None
    scale: Factor = (1, 1)
    pose: Literal["upright", "any"] = "upright"
    spread: Distance | None = None


class Distractors(Scatter):
    short = "count"
    count: HowMany = (3, 8)


class Layout(Part):
    target: Names | None = None
    shift: Distance = 40.0
    turn: Angle = 15.0


class Lighting(Part):
    time: Annotated[Span, span(0, 24, hour_of)] | None = None
    sun_turn: Angle = 180.0
    lamps: Factor = (0.5, 2.0)
    temperature: Annotated[Span, span(1000, 15_000)] = (2700, 6000)
    skies: Names | None = None


class Materials(Part):
    target: Names | None = None
    choices: Names | None = None
    colors: Names | None = None
    share: Share = 0.8


class Cameras(Part):
    fov: Annotated[Span, span(5, 150)] | None = None
    elevation: Annotated[Span, span(-89, 89)] = (12, 55)
    height: Annotated[Span, span(5, 100_000, length)] = (120, 190)
    aim: Annotated[Number, Field(ge=0, le=45)] = 3.0
    roll: Angle = 4.0


class Noise(Part):
    exposure: Annotated[Span, span(-5, 5)] = (-0.4, 0.3)
    white_balance: Share = 0.06
    vignette: Annotated[Span, span(0, 1)] = (0, 0.3)
    blur: Annotated[Span, span(0, 20)] = (0, 0.7)
    shot: Annotated[Span, span(0, 1)] = (0.004, 0.025)
    read: Annotated[Span, span(0, 1)] = (0.0005, 0.003)
    depth: Annotated[Span, span(0, 1000)] | None = None


class Randomize(Part):
    layout: Layout | None = None
    lighting: Lighting | None = None
    materials: Materials | None = None
    distractors: Distractors | None = None
    cameras: Cameras | None = None
    noise: Noise | None = None


def switches(given: Any) -> Any:
    """What is randomised, as a mapping. A name with nothing after it is on."""
    if not isinstance(given, dict):
        return dict.fromkeys(aspects_in(given), True)
    kept = {name: each for name, each in given.items() if each is not False and each not in ("no", "off")}
    return {name: True if each in (None, "yes", "on") else each for name, each in kept.items()}


def _by_stem(given: Any) -> Any:
    is_list = isinstance(given, list) and all(isinstance(each, str) for each in given)
    return {PureWindowsPath(each).stem: each for each in given} if is_list else given


def _classes(given: Any) -> Any:
    """Each class's number and kinds. Those without a number count on from the one before."""
    if isinstance(given, list) and all(isinstance(each, str) for each in given):
        if len(set(given)) < len(given):
            raise ValueError("a class is listed twice")
        given = dict.fromkeys(given)
    if not (isinstance(given, dict) and given):
        raise ValueError("give a list of kinds, or a mapping from each class to its kinds or its number")
    classes, number = dict[str, dict[str, Any]](), 0
    for name, each in given.items():
        members = each if isinstance(each, dict) else {"id" if isinstance(each, int) else "kinds": each}
        classes[name] = {"id": number + 1, "kinds": [name]} | {k: v for k, v in members.items() if v is not None}
        number = classes[name]["id"] if isinstance(classes[name]["id"], int) else number
    return classes


class Class(Part):
    id: Annotated[Whole, Field(ge=1, le=65_535)]
    kinds: Names


def _splits(shares: dict[str, float]) -> dict[str, float]:
    if bad := [name for name in shares if not _SPLIT_NAME.fullmatch(name)]:
        raise ValueError(f"{quoted(bad[0])} cannot name a folder. Use small letters, digits and _, as in train or val")
    total = sum(shares.values())
    if not any(abs(total / whole - 1) < 0.011 for whole in (1, 100)):
        raise ValueError(f"the shares add up to {total:g}. Make that 1 or 100")
    if any(0 < share < total / 1000 for share in shares.values()):
        raise ValueError("a share is at least a thousandth")
    return {name: share for name, share in shares.items() if share}


def _formats(names: list[Any]) -> list[Any]:
    if others := [name for name in names if name not in FORMATS]:
        raise ValueError(f"{others[0]} is for views of one scene, which capture writes. Use {listed(FORMATS, 'or')}")
    return names


class Recipe(Part):
    version: Whole = VERSION
    count: Samples = 100
    seed: Seed = 0
    scene: Annotated[Words, BeforeValidator(lambda v: str(v) if type(v) is int else v)] | None = None
    revision: Annotated[Whole, Field(ge=0)] | None = None
    generator: Generation | None = None
    reseed: bool = True
    assets: Annotated[dict[Words, AssetFile], BeforeValidator(_by_stem)] = Field({})
    steps: Annotated[list[dict[str, Any]], Field(max_length=200)] = Field([])
    objects: Annotated[list[Scatter], Field(max_length=100)] = Field([])
    randomize: Annotated[Randomize, BeforeValidator(switches)] = Randomize()
    settle: bool = False
    rig: Annotated[dict[str, Any], BeforeValidator(lambda v: {"kind": v} if isinstance(v, str) else v)] = Field({})
    width: Side = 640
    height: Side = 480
    quality: Quality = "raster"
    passes: Passes = Field(["rgb"])
    format: Annotated[Formats, AfterValidator(_formats)] = Field(["coco"])
    classes: Annotated[dict[Words, Class], BeforeValidator(_classes)] | None = None
    splits: Annotated[dict[str, Annotated[Number, Field(ge=0)]], AfterValidator(_splits)] | None = None
    attempts: Annotated[Whole, Field(ge=1, le=1000)] = 12


def recipe_of(given: dict[str, Any]) -> Recipe:
    if (version := given.get("version")) not in (None, VERSION, str(VERSION)):
        advice = "Upgrade to read a newer one." if isinstance(version, int | float) and version > VERSION else ""
        raise fault(("version",), f"This Scenewright reads version {VERSION}, not {quoted(version)}. {advice}".strip())
    try:
        return Recipe.model_validate(given)
    except ValidationError as errors:
        error = errors.errors()[0]
        where = tuple(part for part in error["loc"] if part != "[key]")
        if error["type"] == "unknown":
            raise fault((*where, error["ctx"]["name"]), error["msg"]) from None
        sentence = explained([{**error, "loc": ("It",)}]).removeprefix("It: ")
        raise fault(where, sentence[0].upper() + sentence[1:]) from None
