"""Tools that make a new kind of creature, or take a leg from one."""

from typing import Any, Literal

from pydantic import Field, ValidationError, model_validator

from scenewright.assets.creatures.anatomy import Anatomy
from scenewright.assets.creatures.bodies import Description, creature_asset, skeleton_of, text_of, with_lost
from scenewright.assets.creatures.plans import Plan, anatomy_of
from scenewright.assets.names import kind_named, own_name
from scenewright.characters.creatures.course import FEWEST_LEGS_TO_SPARE
from scenewright.characters.creatures.shelf import Policies
from scenewright.core.colors import parse_color, to_hex
from scenewright.core.errors import InvalidInput, Refused, quoted
from scenewright.core.words import listed, tokens
from scenewright.reflection.calls import invoke
from tools.arguments import Color, Size, Where
from tools.characters.training import Train, train
from tools.context import Context
from tools.editing import path_of, set_looks
from tools.objects import Add, add
from tools.registry import Example, Outcome, explained, tool
from tools.values import Number, Strict, Words

_SAID_ALSO = {"back": "hind", "rear": "hind", "last": "hind", "first": "front", "fore": "front", "center": "middle"}
_FILLERS = {"the", "a", "its", "one", "leg", "any"}


class _Body(Strict):
    name: Words = Field("creature", description="What add will know it by. It replaces an earlier one of yours.")
    legs: int | None = Field(None, description="2, 4, 6, 8 or 10.")
    leg_length: Size | None = Field(None, description="Hip to foot; usually 22 cm.")
    body_length: Size | None = None
    tail_length: Size | None = Field(None, description="Usually none; 60 cm is long.")
    neck_length: Size | None = None
    stance: Literal["sprawling", "upright", "radial"] | None = Field(None, description="Of a lizard, dog or spider.")
    strength: Number | None = None
    anatomy: Anatomy | None = Field(None, description="In place of all those: every bone, standing and facing +X.")
    color: Color | None = None
    markings: Color | None = None
    train: bool = Field(False, description="Also starts teaching it to walk.")


class MakeCreature(Where, _Body):
    @property
    def plan(self) -> dict[str, Any]:
        return self.model_dump(include=set(Plan.model_fields), exclude_none=True)

    @model_validator(mode="after")
    def _one_body(self) -> "MakeCreature":
        if self.anatomy and self.plan:
            raise ValueError(f"An anatomy says it all, so leave out {listed(self.plan)}")
        return self


@tool(
    Example(
        "make a teal beetle with six legs and teach it to walk",
        {"name": "beetle", "legs": 6, "color": "teal", "train": True},
    ),
    slow=True,
)
def make_creature(context: Context, args: MakeCreature) -> Outcome:
    """Makes a new kind of creature with muscles, and adds one. Once it is trained, go sends it about. The asset is
    kept: add makes more of it."""
    if kind := kind_named(args.name):
        raise InvalidInput(f"{quoted(args.name)} is the catalogue's {kind}. Add that, or choose another name.")
    try:
        anatomy = args.anatomy or anatomy_of(Plan(**args.plan))
    except ValidationError as error:
        raise InvalidInput(f"make_creature: {explained(error.errors())}") from None
    given = {"color": args.color, "markings": args.markings}
    colors = {name: to_hex(parse_color(each)) for name, each in given.items() if each}
    name, library, text = own_name(args.name), context.draft.library, text_of(Description(anatomy=anatomy, **colors))
    skeleton = skeleton_of(text)
    context.draft.assets[name] = library.add_mesh(creature_asset(name, text, library.build_material))
    where = {field: getattr(args, field) for field in Where.model_fields}
    added = add.function(context, Add.model_construct(asset=name, count=1, **where))
    facts = {"asset": name, "legs": [leg.name for leg in skeleton.legs], "mass": round(skeleton.mass, 2)}
    if args.train:
        result = train.function(context, Train(asset=name)).result
        result.update(added.result | facts)
        return Outcome(result, added.subjects, added.says)
    caveat = "" if Policies(library.folder).find(skeleton) else "It has yet to learn to walk."
    return Outcome(added.result | facts, added.subjects, f"{added.says} {caveat}".strip())


class RemoveLeg(Strict):
    target: Words = Field(description="A creature.")
    leg: Words | None = Field(None, description='Such as "front left". By default any.')
    restore: bool = Field(False, description="Gives it all its legs back instead.")


@tool(Example("pull off the spider's front left leg", {"target": "spider", "leg": "front left"}))
def remove_leg(context: Context, args: RemoveLeg) -> Outcome:
    """Takes one leg from a creature. With six or more, it has learned to walk on without one."""
    actor, library = context.resolver.one(args.target), context.draft.library
    mesh = actor.mesh.mesh if actor.mesh else None
    if not (mesh and (text := library.mesh(mesh).creature) and (skeleton := skeleton_of(text)).legs):
        raise Refused(f"The {actor.label} has no legs that can be removed. Only a creature that walks has.")
    left = [leg.name for leg in skeleton.legs if leg.name not in skeleton.lost]
    if not args.restore and len(left) < FEWEST_LEGS_TO_SPARE - 1:
        raise Refused(f"The {actor.label} has only {len(left)} legs, and could not stand without one of them.")
    leg = "" if args.restore else _leg_named(args.leg or "", left)
    color, values = context.geometry.color(actor), {it.name: value for it, value in context.geometry.joints(actor)}
    new = with_lost(library, mesh, () if args.restore else {*skeleton.lost, leg})
    if new != mesh:
        kept = {
            joint.name: min(max(values.get(joint.name, 0), joint.limits[0]), joint.limits[1])
            for joint in library.mesh(new).joints
        }
        context.engine.submit([invoke(path_of(actor), "SetStaticMesh", NewMesh=new)])
        context.engine.write_joints({actor.id: tuple(kept.values())})
        if color != context.geometry.color(now := context.draft.snapshot[actor.id]):
            set_looks(context, [now], color, None)
    headline = (
        f"Removed the {actor.label}'s {leg.replace('_', ' ')}." if leg else f"Gave the {actor.label} its legs back."
    )
    says = "It has only learned to do without one, so it may not walk now." if leg and skeleton.lost else ""
    return Outcome({"lost": sorted(skeleton_of(library.mesh(new).creature).lost)}, (actor.id,), says, headline)


def _leg_named(words: str, legs: list[str]) -> str:
    said = {_SAID_ALSO.get(word, word) for word in tokens(words.replace("_", " "))} - _FILLERS
    if not (fitting := [leg for leg in legs if said <= set(leg.split("_"))]):
        raise InvalidInput(f"It has no leg {quoted(words)}. It has {listed(leg.replace('_', ' ') for leg in legs)}.")
    return fitting[0]
