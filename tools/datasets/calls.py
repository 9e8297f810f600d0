"""The tool calls with which a sample starts: its generators' and the recipe's steps."""

from collections.abc import Iterator
from typing import Any

from scenewright.core.errors import did_you_mean, quoted
from scenewright.core.words import listed
from scenewright.pcg.generator import Generator
from scenewright.pcg.registry import GENERATORS
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Snapshot, generators_in
from tools.datasets.chance import Dice, drawn, length
from tools.datasets.reading import Where, at, fault
from tools.datasets.recipe import Generation, Recipe
from tools.growing.memory import generator_for, generator_named, pcg_of
from tools.lighting import hour_of

Call = tuple[str, dict[str, Any], Where]  # a tool, its arguments, and the field that asks for it
# They change only the draft, and keep nothing in the library under a name.
STEP_TOOLS = (
    "add", "move", "turn", "resize", "paint", "remove", "duplicate", "replace", "swap", "align", "distribute",
    "open", "set_joints", "generate", "regenerate", "bake", "rename", "hide", "light", "look", "drop", "pour", "throw",
    "push", "topple", "settle", "simulate", "set_physics",
)  # fmt: skip


def reseeded(recipe: Recipe, snapshot: Snapshot) -> list[Actor]:
    """The scene's own generators that run again in each sample."""
    every = [each for each in generators_in(snapshot) if not pcg_of(each).native and pcg_of(each).generated]
    asked = recipe.generator and not recipe.generator.is_new
    return every if recipe.reseed else every[-1:] if asked else []


def calls_of(recipe: Recipe, snapshot: Snapshot, dice: Dice | int) -> Iterator[Call]:
    """A number in place of dice is for checking, as in `drawn`."""

    def part(*names: object) -> Dice | int:
        return dice if isinstance(dice, int) else dice.of(*names)

    def seed(*names: object) -> int:
        return dice if isinstance(dice, int) else dice.of("seed", *names).seed()

    given, owners = recipe.generator, reseeded(recipe, snapshot)
    if given and not (given.is_new or owners):
        raise fault(("generator",), "The scene has no generator of its own. Give a name or a graph.")
    for number, owner in enumerate(owners):
        arguments: dict[str, Any] = {"target": owner.id, "seed": seed(number) if recipe.reseed else pcg_of(owner).seed}
        if given and not given.is_new and owner is owners[-1]:
            arguments["params"] = _params(generator_for(pcg_of(owner)), given.params, part("generator"), ("generator",))
            arguments |= {} if given.seed is None else {"seed": given.seed}
        yield "regenerate", arguments, ("generator",)
    if given and given.is_new:
        generator = _generator(given, ("generator",))
        arguments = {"graph": given.graph} if given.graph else {"generator": generator.name}
        arguments |= {"seed": seed("generator") if given.seed is None else given.seed}
        arguments |= {"params": _params(generator, given.params, part("generator"), ("generator",))}
        yield "generate", arguments | ({"anchor": given.anchor} if given.anchor else {}), ("generator",)
    for number, step in enumerate(recipe.steps):
        yield _step(step, part("step", number), seed("step", number), ("steps", number))


def _step(step: dict[str, Any], dice: Dice | int, seed: int, where: Where) -> Call:
    from tools.catalog import TOOLS

    if len(step) != 1 or not isinstance(given := next(iter(step.values())) or {}, dict):
        raise fault(where, "A step is one tool with its arguments, such as `add: {asset: mug}`.")
    (name,) = step
    if name not in STEP_TOOLS:
        hint = did_you_mean(name, STEP_TOOLS, f"A step may be {listed(STEP_TOOLS, 'or')}.")
        raise fault((*where, name), f"{quoted(name)} is not a tool for a step.{hint}")
    schema, where = TOOLS[name].schema, (*where, name)
    arguments = {key: value for key, value in given.items() if name != "generate" or key != "params"}
    arguments = drawn(arguments, schema, dice, where)
    if name == "generate" and isinstance(params := given.get("params") or {}, dict):
        named = Generation.model_construct(name=str(arguments.get("generator")), graph=arguments.get("graph"))
        arguments["params"] = _params(_generator(named, where), params, dice, where)
    elif name == "generate":
        raise fault((*where, "params"), "Give a mapping of parameters.")
    if "seed" in schema["properties"]:
        arguments.setdefault("seed", seed)
    if "solver" in schema["properties"]:  # On a GPU, contacts are solved in no fixed order.
        arguments["solver"] = "mujoco"
    return name, arguments, where


def _generator(given: Generation, where: Where) -> Generator:
    if given.graph is not None:
        from scenewright.pcg.graph import generator_of

        with at(*where, "graph"):
            return generator_of(given.graph)
    if not (name := generator_named(given.name or "")):
        hint = did_you_mean(str(given.name), GENERATORS, f"Choose from {', '.join(GENERATORS)}.")
        raise fault(where, f"{quoted(given.name)} is not a generator.{hint}")
    return GENERATORS[name]


def _params(generator: Generator, given: dict[str, Any], dice: Dice | int, where: Where) -> dict[str, Any]:
    values = {}
    for name, value in given.items():
        if not (parameter := generator.parameters.get(name)):
            hint = did_you_mean(name, generator.parameters, f"It takes {listed(generator.parameters)}.")
            raise fault((*where, "params", name), f"{generator.name} has no such parameter.{hint}")
        schema, field = parameter.schema(), (*where, "params", name)
        if isinstance(value, list) and "array" not in str(schema.get("type", schema.get("anyOf"))):
            value = {"min": value[0], "max": value[1]} if _is_range(value) else {"one_of": value}
        value = values[name] = drawn(value, schema, dice if isinstance(dice, int) else dice.of(name), field)
        try:
            value = values[name] = hour_of(value) if name == "time" else value
        except ValueError as error:
            raise fault(field, str(error)) from None
        with at(*field):
            if value is not None:
                parameter.checked(name, value)
    return values


def _is_range(values: list[Any]) -> bool:
    try:
        return len(list(map(length, values))) == 2
    except ValueError:
        return False
