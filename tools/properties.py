"""The tool for what things weigh, how they slide and bounce, and gravity."""

from typing import Annotated

from pydantic import Field, model_validator

from scenewright.core.errors import Refused
from scenewright.core.words import listed
from scenewright.engines.engine import Spawn
from scenewright.physics.bodies import EARTH, gravity_of
from scenewright.reflection.calls import Call, invoke
from scenewright.scene.records import Actor, Transform
from tools.arguments import Things, at_least_one
from tools.context import Context
from tools.editing import path_of
from tools.quantities import Gravity, Mass
from tools.registry import Example, Outcome, tool
from tools.values import Number, Strict

_OF_THINGS = ("mass", "friction", "bounce", "weightless")


class SetPhysics(Strict):
    target: Things | None = Field(None, description="Not needed for gravity, which is the whole scene's.")
    mass: Mass | None = None
    friction: Annotated[Number, Field(ge=0, le=5)] | None = Field(
        None, description="Ice is 0.03, wood 0.5 and rubber 1."
    )
    bounce: Annotated[Number, Field(ge=0, le=0.9)] | None = Field(
        None, description="The share of its speed that it keeps."
    )
    weightless: bool | None = None
    gravity: Gravity | None = None

    @model_validator(mode="after")
    def _something(self) -> "SetPhysics":
        at_least_one(self, *_OF_THINGS, "gravity")
        if any(getattr(self, name) is not None for name in _OF_THINGS) != (self.target is not None):
            raise ValueError(f"{listed(_OF_THINGS).capitalize()} need a target, and gravity takes none")
        return self


@tool(
    Example("the crate should weigh 40 kg", {"target": "crate", "mass": "40 kg"}),
    Example("use the gravity of Mars", {"gravity": "mars"}),
)
def set_physics(context: Context, args: SetPhysics) -> Outcome:
    """Sets things' mass, friction or bounce, or the scene's gravity. Nothing moves until physics runs."""
    actors = context.actors(args.target or [])
    context.engine.submit([call for actor in actors for call in _calls(context, actor, args)])
    sentences, subjects = [], [actor.id for actor in actors]
    if actors and (mesh := context.draft.snapshot[actors[0].id].mesh):
        said = {"mass": f"a mass of {mesh.mass or 0:,.4g} kg", "friction": f"a friction of {mesh.friction}"}
        said |= {"bounce": f"a bounce of {mesh.bounce}", "weightless": "its weight" if mesh.gravity else "no weight"}
        who = f"The {actors[0].label} has" if len(actors) == 1 else f"Each of {len(actors)} things has"
        sentences.append(f"{who} {listed(said[name] for name in _OF_THINGS if getattr(args, name) is not None)}.")
    if context.engine.level and (args.mass, args.friction, args.bounce) != (None, None, None):
        sentences.append("That holds in simulations run from here; Unreal's own physics is unchanged.")
    if args.gravity is not None:
        subjects.append(_set_gravity(context, args.gravity * EARTH))
        sentences.append(f"Gravity is {gravity_of(context.draft.snapshot) / 100:.3g} m/s².")
    return Outcome(subjects=tuple(subjects), headline=" ".join(sentences))


def _calls(context: Context, actor: Actor, args: SetPhysics) -> list[Call]:
    if (asset := context.geometry.asset(actor)) is None:
        raise Refused(f"The {actor.label} is not solid, so physics leaves it alone.")
    if asset.mjcf and (args.mass, args.friction, args.bounce) != (None, None, None):
        raise Refused(f"The {actor.label} is a robot, whose own model gives its masses and friction. Change that file.")
    path = path_of(actor)
    calls = {
        "mass": invoke("MeshPhysicsLibrary", "SetMass", Component=path, MassInKg=args.mass),
        "friction": invoke("MeshPhysicsLibrary", "SetFriction", Component=path, Friction=args.friction),
        "bounce": invoke("MeshPhysicsLibrary", "SetBounce", Component=path, Bounce=args.bounce),
        "weightless": invoke(path, "SetEnableGravity", bGravityEnabled=not args.weightless),
    }
    return [call for name, call in calls.items() if getattr(args, name) is not None]


def _set_gravity(context: Context, gravity: float) -> str:
    if context.engine.level:
        raise Refused(
            "A level's gravity is in its World Settings, which are not changed from here. Give one to simulate."
        )
    found = next((actor.id for actor in context.draft.snapshot if actor.class_name == "WorldSettings"), None)
    found = found or context.engine.spawn([Spawn("WorldSettings", "gravity", Transform())])[0]
    context.engine.submit([{"target": found, "property": "GlobalGravityZ", "value": -gravity}])
    return found
