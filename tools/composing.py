"""The tool that makes a new kind of thing from parts."""

from typing import Annotated

import numpy as np
from msgspec.structs import replace
from pydantic import Field

from scenewright.assets.form import Slot
from scenewright.assets.names import own_name
from scenewright.assets.posing import at_rest
from scenewright.core.errors import InvalidInput, ScenewrightError, did_you_mean, quoted
from scenewright.core.rotations import Rotator as Angles
from scenewright.core.words import folded
from scenewright.placement.composing import Piece, Side, composed
from scenewright.placement.goal import Goal
from tools.arguments import Color, Count, Distance, Material, Size, Where
from tools.context import Context
from tools.objects import Add, add
from tools.registry import Example, Outcome, tool
from tools.spawning import Looks, blueprint_of
from tools.values import Length, Rotator, Strict, Words

MAX_PARTS = 100
_POINTING: dict[Side, Angles] = {
    "top": (0, 0, 0),
    "bottom": (0, 0, 180),
    "front": (-90, 0, 0),
    "back": (90, 0, 0),
    "left": (0, 0, -90),
    "right": (0, 0, 90),
}


class Offset(Strict):
    X: Length = 0
    Y: Length = 0
    Z: Length = 0


class Part(Strict):
    shape: Words = Field(description="cube, ball, cylinder, cone or any other asset.")
    name: Words | None = Field(None, description="For later parts to be on.")
    size: Size | None = Field(None, description="Width, depth and height at once; each of those overrides it.")
    width: Size | None = Field(None, description="Along Y, before it is turned.")
    depth: Size | None = Field(None, description="Along X, before it is turned.")
    height: Size | None = None
    color: Color | None = None
    material: Material | None = None
    pointing: Side = Field("top", description="Where its own top points: front for a nose, right for a wheel.")
    rotation: Rotator | None = Field(None, description="In place of pointing.")
    on: Words | None = Field(None, description="An earlier part that it is centred on and pressed against.")
    side: Side = Field("top", description="Of that part. Front is +X and right is +Y.")
    offset: Offset | None = Field(None, description="From that centred place; without `on`, where its centre is.")
    sink: Distance | None = Field(None, description="How far it is pressed in. By default only round parts are.")
    mirror: bool = Field(False, description="Adds a twin on the other side of Y = 0, as for eyes, arms and legs.")


class _Recipe(Strict):
    name: Words = Field(description="What add will know it by, in every scene. It replaces an earlier one of yours.")
    parts: Annotated[list[Part], Field(min_length=1, max_length=MAX_PARTS)]
    count: Count = 1


class Compose(Where, _Recipe):
    pass


_STEM = {"name": "stem", "shape": "cylinder", "size": 8, "height": 20, "color": "white"}
_CAP = {"shape": "ball", "size": 24, "height": 10, "color": "red", "on": "stem"}


@tool(Example("make a fly agaric", {"name": "fly agaric", "parts": [_STEM, _CAP]}), slow=True)
def compose(context: Context, args: Compose) -> Outcome:
    """Makes a new asset from parts, for what the catalogue lacks, and adds it as one thing that faces +X.
    The asset is kept: add makes more of it."""
    name = own_name(args.name)
    pieces: list[Piece] = []
    named: dict[str, Piece] = {}
    for number, part in enumerate(args.parts):
        context.cancel.check()
        try:
            piece = _placed(_piece(context, part, quoted(part.name) if part.name else f"parts[{number}]"), part, named)
        except ScenewrightError as error:
            raise type(error)(f"parts[{number}]: {error}", **error.extra) from None
        pieces += [piece, piece.mirrored()] if part.mirror else [piece]
        named[folded(part.name or part.shape)] = piece
    context.draft.assets[name] = context.draft.library.add_mesh(composed(name, pieces))
    where = {field: getattr(args, field) for field in Where.model_fields}
    outcome = add.function(context, Add.model_construct(asset=name, count=args.count, **where))
    return Outcome({**outcome.result, "asset": name}, outcome.subjects, outcome.says)


def _piece(context: Context, part: Part, name: str) -> Piece:
    width, depth, height = (each or part.size for each in (part.width, part.depth, part.height))
    looks = Looks(color=part.color, material=part.material, width=width, depth=depth, height=height)
    blueprint, library = blueprint_of(context, part.shape, looks, Goal(context.view)), context.draft.library
    if not blueprint.prototype.mesh:
        raise InvalidInput(f"A {blueprint.prototype.label} has no shape, and cannot be a part.")
    asset = at_rest(library.mesh(blueprint.source))
    main = Slot(material=library.build_material(blueprint.material)) if blueprint.material else asset.slots[0]
    slots = (replace(main, color=blueprint.color or main.color), *asset.slots[1:])
    rotation = part.rotation.values() if part.rotation else _POINTING[part.pointing]
    return Piece(name, asset, slots, replace(blueprint.prototype.transform, rotation=rotation))


def _placed(piece: Piece, part: Part, named: dict[str, Piece]) -> Piece:
    offset = np.array([part.offset.X, part.offset.Y, part.offset.Z]) if part.offset else np.zeros(3)
    if part.on is None:
        return piece.centred_at(offset)
    if (other := named.get(folded(part.on))) is None:
        hint = did_you_mean(part.on, named, f"The earlier ones are: {', '.join(named) or 'none'}.")
        raise InvalidInput(f"No earlier part is named {quoted(part.on)}.{hint}")
    return piece.against(other, part.side, offset, part.sink)
