"""A creature as a person or a model describes it: standing, facing +X, in centimetres, degrees and kilograms."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Offset = Annotated[list[Annotated[float, Field(ge=-300, le=300)]], Field(min_length=3, max_length=3)]
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,23}$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Hinge(_Part):
    axis: Literal["yaw", "pitch", "roll", "lift"] = Field(
        description="About Z, Y or X. Lift raises a limb that reaches out sideways or forwards."
    )
    range: float = Field(40, ge=5, le=120, description="Degrees each way from the standing pose.")
    strength: float = Field(1, ge=0, le=5, description="1 suits the body's weight. 0 is a spring with no muscle.")


class Bone(_Part):
    to: Offset = Field(description="Its far end, from its start: [forward, right, up] in cm.")
    radius: float = Field(ge=0.3, le=60)
    end_radius: float | None = Field(None, ge=0.1, le=60, description="If it tapers.")
    joints: list[Hinge] = Field([], max_length=3, description="At its start. With none it is rigid.")


class Segment(Bone):
    name: Name = Field(description='One named "head" has the eyes.')
    on: Name | None = Field(None, description="An earlier segment. By default the one before.")
    at: float = Field(1, ge=0, le=1, description="Where along that one it starts.")


class Limb(_Part):
    name: Name
    on: Name = Field(description="A segment.")
    at: float = Field(0.5, ge=0, le=1, description="Where along that segment.")
    offset: Offset = Field([0, 0, 0], description="From there to the hip.")
    bones: list[Bone] = Field(min_length=1, max_length=4, description="From the hip outwards, for the right side.")
    paired: bool = Field(True, description="Mirrored on the left.")
    walks: bool = Field(True, description="False for arms, wings and feelers.")
    sole: float = Field(0, ge=0, le=60, description="Makes the last bone a flat foot this wide.")


class Anatomy(_Part):
    segments: list[Segment] = Field(min_length=1, max_length=16, description="Trunk first; then head, tail and so on.")
    limbs: list[Limb] = Field(min_length=1, max_length=12)
    mass: float | None = Field(None, ge=0.1, le=1000, description="Kilograms. By default that of as much water.")
