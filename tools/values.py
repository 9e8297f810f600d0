"""The contract's value types, shared by tool arguments and the service's documents."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from scenewright.core.arrays import Vec3
from scenewright.core.errors import InvalidInput
from scenewright.core.units import MAX_LENGTH_CM, parse_length
from scenewright.scene import records


class Strict(BaseModel):
    """Input in which a misspelt key or a NaN is an error."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


def not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false")
    return value


def _centimetres(value: Any) -> Any:
    try:
        return parse_length(value) if isinstance(not_boolean(value), str | int | float) else value
    except InvalidInput as error:
        raise ValueError(str(error)) from None


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    if "\0" in text:
        raise ValueError("must not hold a NUL character")
    return text.strip()


# Marks a value that tools accept as `Length`, so that grammars can offer a unit with it.
LENGTH_SCHEMA = {"type": ["number", "string"], "format": "length"}
NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string"]})

Number = Annotated[float, BeforeValidator(not_boolean)]
Whole = Annotated[int, BeforeValidator(not_boolean)]
Length = Annotated[float, BeforeValidator(_centimetres), WithJsonSchema(LENGTH_SCHEMA, mode="validation")]
Degrees = Annotated[float, Field(ge=-MAX_LENGTH_CM, le=MAX_LENGTH_CM), BeforeValidator(not_boolean)]
Words = Annotated[str, Field(max_length=200), AfterValidator(_not_blank)]
RequestText = Annotated[str, Field(max_length=4000), AfterValidator(_not_blank)]


class Vector(Strict):
    """Centimetres. X is forward, Y right and Z up."""

    X: Length
    Y: Length
    Z: Length

    @classmethod
    def of(cls, values: Vec3) -> "Vector":
        return cls.model_construct(X=values[0], Y=values[1], Z=values[2])

    def values(self) -> Vec3:
        return (self.X, self.Y, self.Z)


class Rotator(Strict):
    """Degrees. Positive yaw turns right, and positive pitch lifts the nose."""

    Pitch: Degrees = 0.0
    Yaw: Degrees = 0.0
    Roll: Degrees = 0.0

    @classmethod
    def of(cls, values: Vec3) -> "Rotator":
        return cls.model_construct(Pitch=values[0], Yaw=values[1], Roll=values[2])

    def values(self) -> Vec3:
        return (self.Pitch, self.Yaw, self.Roll)


class View(Strict):
    """A camera, with its horizontal field of view in degrees."""

    location: Vector
    rotation: Rotator
    fov: float = Field(60.0, ge=5, le=170)

    @classmethod
    def of(cls, view: records.View) -> "View":
        return cls.model_construct(location=Vector.of(view.location), rotation=Rotator.of(view.rotation), fov=view.fov)

    def record(self) -> records.View:
        return records.View(self.location.values(), self.rotation.values(), self.fov)


class Bounds(BaseModel):
    """The world-aligned box."""

    min: Vector
    max: Vector


class Light(BaseModel):
    component: str = Field(description="The target for reflected calls.")
    kind: records.LightKind
    on: bool
    intensity: float
    units: str
    temperature: float | None


class Joint(BaseModel):
    name: str
    kind: Literal["hinge", "slide"]
    value: float = Field(description="Degrees for a hinge, centimetres for a slide. A door or drawer is shut at 0.")
    limits: list[float] = Field(description="The least and the greatest value.")
    driven: bool = Field(description="A servo holds it.")


class Physics(BaseModel):
    """What a simulation takes it to be. Friction and bounce are its own, or else those of its main material."""

    mass: float = Field(description="Kilograms.")
    friction: float
    bounce: float
    gravity: bool


class GeneratorKind(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any] = Field(description="The JSON Schema of its params.")


class Generator(BaseModel):
    """What a generator runs with. `regenerate` changes it."""

    name: str = Field(description="Of a level's own PCG component, the path of its graph.")
    seed: int
    params: dict[str, Any] = Field(description="Every parameter's value, with defaults and what the seed chose.")
    parameters: dict[str, Any] = Field(description="The JSON Schema of params.")
    outputs: list[str] = Field(description="The ids of the actors that it has made.")


class Actor(BaseModel):
    model_config = ConfigDict(populate_by_name=True, serialize_by_alias=True)

    id: str
    label: str
    class_name: str = Field(alias="class")
    asset: str | None
    location: Vector
    rotation: Rotator
    scale: Vector
    bounds: Bounds | None
    color: str | None = Field(description="The main colour, as #rrggbb.")
    material: str | None
    role: str | None = Field(description="object, covering, ground, floor, wall or ceiling.")
    parent: str | None
    group: str | None
    hidden: bool
    locked: bool
    components: list[str]
    light: Light | None
    joints: list[Joint]
    physics: Physics | None
    character: str | None = Field(None, description="creature or person, if `go` can send it somewhere.")
    gravity: float | None = Field(None, description="Of a WorldSettings actor: the scene's, downwards, in cm/s².")
    generator: Generator | None = None
    instances: int | None = Field(None, description="How many copies of its mesh it shows, if it is instanced.")


class Changes(BaseModel):
    """Actor ids, as read back from the engine."""

    added: list[str] = []
    removed: list[str] = []
    modified: list[str] = []


class Step(BaseModel):
    """One tool call and what came of it."""

    tool: str
    arguments: Any
    ok: bool
    summary: str = Field(description="What was read back, or why the call failed.")
    result: dict[str, Any] = {}
    changes: Changes = Changes()
    reflected: list[dict[str, Any]] = Field([], description="The reflected calls that were sent, at most 200.")
