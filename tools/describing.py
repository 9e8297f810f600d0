"""Tools that only read: what is in the scene, and what could be."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from scenewright.assets.catalogue import KINDS
from scenewright.assets.materials import MATERIALS
from scenewright.assets.names import own_named, search_kinds, spaced
from scenewright.assets.posing import at_rest
from scenewright.core.errors import quoted
from scenewright.core.inert import one_line
from scenewright.core.words import listed, stems
from scenewright.pcg.tallies import as_many
from scenewright.placement.items import size_in_words, size_of
from scenewright.placement.patches import patches_of
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.references.nouns import unnumbered
from scenewright.scene.whereabouts import color_word, gap_between, holder_of, is_inside, material_of, whereabouts
from tools.arguments import Count, Things
from tools.context import Context
from tools.growing.telling import portrait
from tools.joint_words import joint_facts, joints_in_words, open_parts
from tools.narration import article_for, counted, length_in_words
from tools.registry import Example, Outcome, tool
from tools.spawning import CLASSES
from tools.values import Strict, Words

PAGE = 15
_MOST_LINES, _MOST_COMPARED = 60, 4
# In UTF-8, since a token is never less than a byte and labels may be in any script.
_TALLY_BYTES = 700
_OVERVIEW_BYTES = 4200
_LABEL_BYTES = 40
_GENERATOR_LETTERS, _PLACE_LETTERS = 400, 80


class Describe(Strict):
    target: Things | None = Field(None, description="Left out, it is the whole scene.")
    to: Words | None = Field(None, description="Another thing, to measure the distance to.")
    page: Annotated[int, Field(ge=1, le=100_000)] = Field(1, description=f"Each lists {PAGE} things.")


@tool(
    Example("what is on the dresser?", {"target": "dresser"}),
    Example("how far is the bed from the door?", {"target": "bed", "to": "door"}),
    edits=False,
)
def describe(context: Context, args: Describe) -> Outcome:
    """Tells what is in the scene, or about some things: size, colour, place, and what is on them."""
    geometry, resolver = context.geometry, context.resolver
    names = [args.target] if isinstance(args.target, str) else args.target or []
    actors = (
        list({each.id: each for words in names for each in resolver.fitting(words)}.values())
        if names
        else list(geometry.snapshot)
    )
    if args.to and args.target:
        return _measured(context, resolver.one(names[0]), resolver.one(args.to))
    shown = actors[(args.page - 1) * PAGE : args.page * PAGE]
    result: dict[str, Any] = {"total": len(actors), "pages": -(-len(actors) // PAGE)}
    if names and len(actors) == 1:
        result["actors"] = [{**_facts(geometry, actors[0]), **_details(geometry, actors[0])}]
        return Outcome(result, (actors[0].id,), _portrait(geometry, actors[0]))
    result["actors"] = [_facts(geometry, actor) for actor in shown]
    if not names:
        return Outcome(result, says=f"The scene has {tally(actors)}." if actors else "The scene is empty.")
    places = Counter(whereabouts(geometry, actor) for actor in actors[:PAGE])
    spread = (
        listed(f"{number} {place}" for place, number in places.items())
        if len(actors) <= PAGE and "" not in places
        else ""
    )
    is_plain = len({unnumbered(each.label) for each in actors}) == 1 or any(each.instance_count for each in actors)
    what = tally(actors) if is_plain else f"{len(actors)} ({tally(actors)})"
    sentences = [f"There are {what}{spread and ': '}{spread}."]
    if len(actors) <= _MOST_COMPARED and all(geometry.asset(each) and not each.instance_count for each in actors):
        sentences += [f"The {each.label} is {_dimensions(geometry, each)}." for each in actors if len(names) > 1]
        sentences += [_measured(context, *actors).says] if len(actors) == 2 else []
    return Outcome(result, tuple(actor.id for actor in actors), " ".join(sentences))


def tally(actors: Sequence[Actor]) -> str:
    """Such as "sofa, 2 cushions and rug"."""
    counts = Counter(_short(unnumbered(actor.label)) for actor in actors)
    ranked = counts.most_common()
    sizes = itertools.accumulate(len(name.encode()) + 6 for name, _ in ranked)
    common = dict(pair for pair, size in zip(ranked, sizes, strict=True) if size <= _TALLY_BYTES)
    crowds = Counter[str]()
    for actor in (each for each in actors if each.instance_count):
        crowds[_short(unnumbered(actor.label))] += (actor.instance_count or 1) - 1
    parts = [
        f"{number + crowds[name]:,} {as_many(name)}" if crowds[name] else name if number == 1 else counted(number, name)
        for name, number in counts.items()
        if name in common
    ]
    rest = len(actors) - sum(common.values())
    return listed([*parts, f"{rest} more"] if rest else parts)


def overview(geometry: Geometry) -> str:
    """The scene for a model's prompt, in under 2,000 tokens however large it is."""
    actors, lines = list(geometry.snapshot), []
    for actor in actors if len(actors) <= _MOST_LINES else ():
        look = [color_word(geometry, actor), size_in_words(geometry, actor)] if geometry.asset(actor) else []
        look = [f"{actor.instance_count:,} instances"] if actor.instance_count is not None else look
        look += [portrait(geometry.snapshot, actor)[:_GENERATOR_LETTERS]] if actor.pcg else []
        place = whereabouts(geometry, actor)[:_PLACE_LETTERS]  # in quotes, since it holds another's label
        notes = [*look, place and repr(place), *_states(actor)]
        notes += [f"{listed(parts[:4])} open"] if (parts := open_parts(geometry, actor)) else []
        lines.append(f"{actor.id} {_short(actor.label)!r}: {', '.join(filter(None, notes)) or actor.class_name}")
    text = "\n".join(["Sizes are width × depth × height.", *map(one_line, lines)])
    if len(lines) < len(actors) or len(text.encode()) > _OVERVIEW_BYTES:
        return f"{len(actors)} things: {one_line(tally(actors))!r}. Use describe for details."
    return text


def _short(text: str) -> str:
    return text.encode()[:_LABEL_BYTES].decode(errors="ignore")


def _states(actor: Actor) -> list[str]:
    group = f"in group {_short(actor.folder)!r}"
    return [
        word for word, holds in (("hidden", actor.hidden), ("locked", actor.locked), (group, actor.folder)) if holds
    ]


def _facts(geometry: Geometry, actor: Actor) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "id": actor.id,
        "label": _short(actor.label),
        "at": [round(each) for each in actor.transform.location],
    }
    if geometry.asset(actor):
        facts |= {"size": size_in_words(geometry, actor), "color": color_word(geometry, actor)}
    facts |= {} if actor.instance_count is None else {"instances": actor.instance_count}
    facts |= {"generator": actor.pcg.generator} if actor.pcg else {}
    return facts | ({"place": _short(place)} if (place := whereabouts(geometry, actor)) else {})


def _details(geometry: Geometry, actor: Actor) -> dict[str, Any]:
    details: dict[str, Any] = {
        "class": actor.class_name,
        "asset": geometry.kind(actor),
        "yaw": round(actor.transform.rotation[1], 1),
        "material": material_of(actor),
        "label": actor.label,
        "state": _states(actor),
        "components": [f"{actor.id}.{each.name}" for each in actor.components],
        "surfaces": [
            f"{patch.name}: {2 * patch.half[1]:.0f} × {2 * patch.half[0]:.0f} cm at Z {patch.level:.0f}"
            for patch in patches_of(geometry, actor)
        ],
        "joints": joint_facts(geometry, actor),
        "holds": [each.id for each in _held(geometry, actor)[:100]],
        "lights": [
            {"on": each.visible, "intensity": each.intensity, "kelvin": each.temperature} for each in actor.lights
        ],
    }
    return {name: value for name, value in details.items() if value or (value == 0.0 and name == "yaw")}


def _held(geometry: Geometry, actor: Actor) -> list[Actor]:
    if actor.instance_count is not None:
        return []
    near = (other for other in geometry.meshes_near(geometry.box(actor)) if other is not actor)
    direct = [other for other in near if is_inside(geometry, other, actor) or holder_of(geometry, other) is actor]
    stacked = geometry.carried_by(actor) if geometry.role(actor) == "object" else []
    return list({each.id: each for each in (*direct, *stacked)}.values())


def _portrait(geometry: Geometry, actor: Actor) -> str:
    sentences = []
    if actor.pcg:
        sentences.append(portrait(geometry.snapshot, actor))
    elif actor.instance_count is not None:
        depth, width, _ = map(length_in_words, np.ptp(geometry.box(actor), axis=0))
        sentences.append(
            f"There are {actor.instance_count:,} {as_many(actor.label)}, as instances, over {width} × {depth}."
        )
    elif geometry.asset(actor):
        look = " ".join(filter(None, [color_word(geometry, actor), (material_of(actor) or "").replace("_", " ")]))
        if actor.mesh and actor.mesh.slots and geometry.library.material(actor.mesh.slots[0].material).source:
            look = ", ".join(filter(None, [color_word(geometry, actor), f"made of {material_of(actor)}"]))
        place = whereabouts(geometry, actor)
        facts = [look, _dimensions(geometry, actor), place]
        sentences.append(f"The {actor.label} is {', '.join(filter(None, facts))}.")
        if held := _held(geometry, actor):
            sentences.append(f"It holds: {tally(held)}.")
        elif patches_of(geometry, actor):
            sentences.append("Nothing is on it.")
        sentences += filter(None, [joints_in_words(geometry, actor)])
    else:
        sentences.append(f"The {actor.label} is {article_for(actor.class_name)}{actor.class_name}.")
    sentences += [f"Its light is {'on' if each.visible else 'off'}." for each in actor.lights[:1]]
    return " ".join(sentences)


def _dimensions(geometry: Geometry, actor: Actor) -> str:
    depth, width, height = map(length_in_words, size_of(geometry, actor))
    return f"{width} wide, {depth} deep and {height} high"


def _measured(context: Context, first: Actor, second: Actor) -> Outcome:
    geometry = context.geometry
    gap = gap_between(geometry, first, second)
    centres = float(np.linalg.norm(geometry.box(first).mean(0) - geometry.box(second).mean(0)))
    apart = f"{length_in_words(gap)} apart, or {length_in_words(centres)} from centre to centre"
    says = f"The {first.label} and the {second.label} are {apart}."
    return Outcome({"gap": round(gap, 1), "between_centres": round(centres, 1)}, (first.id, second.id), says)


class FindAssets(Strict):
    query: Words | None = Field(None, description="Left out, it lists every name.")
    limit: Count = 8


@tool(Example("what kinds of lamp do you have?", {"query": "lamp"}), edits=False)
def find_assets(context: Context, args: FindAssets) -> Outcome:
    """Searches the catalogue of things that add can make."""
    own = context.draft.library.own() | context.draft.assets
    if not args.query:
        categories: dict[str, list[str]] = {"yours": list(own)} if own else {}
        for name, kind in KINDS.items():
            categories.setdefault(kind.category, []).append(name)
        result = {
            "categories": categories,
            "others": [names[0] for names in CLASSES.values()],
            "materials": list(MATERIALS),
        }
        return Outcome(result, says=f"There are {len(KINDS) + len(own)} kinds of asset: {listed(categories)}.")
    library, assets, words = context.draft.library, [], set(stems(spaced(args.query)))
    shared = {name: len(words & set(stems(name))) for name in own}
    if exact := own_named(args.query, own):
        shared[exact] = len(words) + 1
    yours = sorted(filter(shared.get, own), key=lambda name: (-shared[name], len(name)))
    ours = search_kinds(args.query, args.limit)  # A kit of hundreds leaves the catalogue half of the places.
    names = [*yours[: args.limit - min(len(ours), args.limit // 2)], *ours][: args.limit]
    for name in names:
        depth, width, height = (
            np.ptp(at_rest(library.mesh(own.get(name) or library.build(name))).bounds, axis=0).round(1).tolist()
        )
        description = library.description(name) if name in own else KINDS[name].description
        assets.append({"name": name, "description": description, "width": width, "depth": depth, "height": height})
    found = listed(name.replace("_", " ") for name in names) if names else ""
    return Outcome({"assets": assets}, says=f"Found {found}." if found else f"No asset fits {quoted(args.query)}.")
