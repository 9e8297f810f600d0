"""One run of a generator that is in the scene."""

import contextlib
import functools
import json
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from scenewright.core.arrays import Floats, vec3
from scenewright.core.errors import Ambiguous, NotFound
from scenewright.core.rotations import normalize_degrees, rotator_to_matrix
from scenewright.core.words import abridged, listed, stems
from scenewright.pcg.generator import Generator, Plan, Site
from scenewright.pcg.parameters import Hour
from scenewright.placement.items import Item
from scenewright.placement.mending import faults_of
from scenewright.scene.geometry import Geometry
from scenewright.scene.merging import alike
from scenewright.scene.records import Actor, PcgComponent, Transform
from scenewright.scene.snapshot import generators_in
from tools.context import Context
from tools.editing import set_down, set_poses
from tools.growing.building import Builder, cleared, in_world, keyed, output_of
from tools.growing.guests import open_walls, rehouse
from tools.growing.levels import planned_on_level
from tools.growing.memory import (
    Made,
    Output,
    digest,
    encoded,
    generator_for,
    made_by,
    outputs_of,
    pcg_of,
    record,
    settings_of,
)
from tools.lighting import Light, light

_MARGIN = 100.0
_MOST_NAMED = 4


@dataclass
class Surroundings:
    """The scene as one generator sees it. It notes the actors that are asked for."""

    context: Context
    geometry: Geometry
    known: dict[str, list[str]]  # what the same words meant at the last run
    found: dict[str, list[str]] = field(default_factory=dict)
    owner: str | None = None

    @classmethod
    def of(cls, context: Context, owner: Actor | None) -> "Surroundings":
        """Without its own output, or the instances of later generators, which make way for it in their turn."""
        snapshot = context.draft.snapshot
        if owner is None:
            return cls(context, context.geometry, {})
        every = generators_in(snapshot)
        later = (each for other in every[every.index(owner) + 1 :] for each in outputs_of(snapshot, other).values())
        unseen = [owner.id, *pcg_of(owner).output_ids, *(each.id for each in later if each.yields)]
        geometry = context.geometry.without(each for each in unseen if each in snapshot)
        return cls(context, geometry, made_by(owner).found, owner=owner.id)

    def find(self, words: str) -> list[Actor]:
        """Words keep the meaning that they had, though the thing has been renamed, or removed, or has a twin."""
        snapshot, context = self.geometry.snapshot, self.context
        resolver = context.resolver_in(self.geometry, context.draft.subjects)
        actors = [snapshot[each] for each in self.known.get(words, ()) if each in snapshot]
        if words not in self.known:
            actors = resolver.many(words)
        elif len(self.known[words]) > 1 or words.startswith(("all ", "every ")):
            with contextlib.suppress(NotFound, Ambiguous):
                actors += [each for each in resolver.many(words) if each not in actors]
        self.found[words] = [actor.id for actor in actors]
        return actors

    def plan(self, generator: Generator, pcg: PcgComponent, origin: Transform) -> Plan:
        engine = self.context.engine
        site = Site(
            self.geometry,
            origin,
            self.find,
            functools.cache(engine.project_mesh),
            engine.is_for_level,
            self.owner,
            self._output,
        )
        plan = functools.partial(generator.plan, self.context.draft.library, pcg.seed, pcg.values, site)
        is_traced = site.is_level and generator.reads_scene
        return planned_on_level(engine, self.geometry, origin, pcg.values, plan) if is_traced else plan()

    def _output(self, key: str) -> Actor | None:
        snapshot = self.context.draft.snapshot
        return outputs_of(snapshot, snapshot[self.owner]).get(f"{key}#1") if self.owner else None

    def summed_up(self, origin: Transform, reach: Floats, found: dict[str, list[str]]) -> str:
        """Equal for as long as a run would read the same."""
        snapshot = self.geometry.snapshot
        named = (snapshot[each] for ids in found.values() for each in ids if each in snapshot)
        near = (*self.geometry.meshes_near(reach), *named)
        return digest(origin, *(part for actor in near for part in shape_of(actor)))


def shape_of(actor: Actor) -> tuple[object, ...]:
    """All that a generator may mind about an actor."""
    mesh = actor.mesh
    solid = (mesh.mesh, mesh.instances, mesh.joints, mesh.collision) if mesh else ()
    return actor.id, actor.transform, actor.collision, actor.hidden, *solid


def run(
    context: Context,
    owner: Actor,
    planned: tuple[Plan, Surroundings] | None = None,
    *,
    afresh: bool = False,
    by_itself: bool = False,
) -> str:
    """Brings its output up to date with its record, and returns what the user should know.

    `afresh` takes back all that the user has done to the output. `by_itself`, it was not asked to run.
    """
    before = context.geometry
    with context.engine.transaction() as journal:
        if pcg_of(owner).generated:
            said = _generate(context, owner, planned, afresh, by_itself)
        else:
            said = _clean_up(context, owner)
    own = {*pcg_of(owner).output_ids, *pcg_of(context.draft.snapshot[owner.id]).output_ids}
    return " ".join(filter(None, [*said, rehouse(context, before, context.engine.diff(journal), own)]))


def _clean_up(context: Context, owner: Actor) -> list[str]:
    if actors := outputs_of(context.draft.snapshot, owner):
        context.engine.destroy([each.id for each in actors.values()])
    made = replace(made_by(owner), owner=owner.id, settings=settings_of(pcg_of(owner)), planned={}, reach=None)
    record(context, owner.id, outputs=(), made=encoded(made))
    return []


def _generate(
    context: Context, owner: Actor, planned: tuple[Plan, Surroundings] | None, afresh: bool, by_itself: bool
) -> list[str]:
    generator, made = generator_for(pcg := pcg_of(owner)), made_by(owner)
    if made.loose and not generator.reads_scene:
        owner = _at_its_floor(context, owner)
    actors = outputs_of(context.draft.snapshot, owner)
    moved = _moved_by_user(owner, actors) if made.loose and not generator.reads_scene else []
    if made.loose and by_itself:  # What the user has moved becomes theirs, so that it never jumps back unasked.
        actors = _without_strays(actors, made)
        owner = record(context, owner.id, outputs=tuple((key, each.id) for key, each in actors.items()))
    around = planned[1] if planned else Surroundings.of(context, owner)
    plan = planned[0] if planned else around.plan(generator, pcg, owner.transform)
    wanted = keyed(plan.actors)
    if generator.reads_scene:
        wanted = {key: cleared(around.geometry, each, owner.transform) for key, each in wanted.items()}
    outputs = {key: output_of(each) for key, each in wanted.items()}
    loose = made.loose if made.summary else is_loose(generator, plan)
    removed = {} if afresh else _still_removed(made, actors, plan)
    is_relaid = afresh or (loose and not by_itself and outputs != made.planned)
    builder = Builder(context, owner, made.planned, actors)
    ids = builder.build(wanted, removed, loose=loose, yields=generator.reads_scene, afresh=is_relaid)
    if loose and is_relaid and removed.keys() & wanted.keys():
        open_walls(context, list(ids.values()))
        set_down(context, [each for each in ids.values() if _floats(context.geometry, each)])
    reach = _reach(context, owner, plan, ids.values()) if generator.reads_scene else None
    now = Made(
        owner.id,
        settings_of(pcg),
        "" if reach is None else around.summed_up(owner.transform, reach, around.found),
        json.loads(encoded(dict(plan.values))),
        plan.summary,
        loose,
        None if reach is None else (vec3(reach[0]), vec3(reach[1])),
        around.found,
        removed | outputs,
        plan.view,
    )
    if replace(now, surroundings=made.surroundings, view=made.view) != made or tuple(ids.items()) != pcg.outputs:
        record(context, owner.id, outputs=tuple(ids.items()), made=encoded(now))
    if by_itself:
        return []
    said, hour = [], now.values.get("time")
    if isinstance(generator.parameters.get("time"), Hour) and hour not in (None, made.values.get("time")):
        said.append(light.function(context, Light(time=hour)).headline)
    if is_relaid and moved:
        said.append(f"What had been moved has a place in the new layout: {_labels(moved)}.")
    if left_out := [each.label for key, each in removed.items() if key in wanted]:
        said.append(f"What you had removed stays out: {_labels(left_out)}.")
    return [plan.says, *said]


def _floats(geometry: Geometry, actor_id: str) -> bool:
    return any(fault.other is None for fault in faults_of(geometry, geometry.snapshot[actor_id]))


def _labels(labels: list[str]) -> str:
    return listed(abridged((f"the {label}" for label in dict.fromkeys(labels)), _MOST_NAMED))


def _still_removed(made: Made, actors: Mapping[str, Actor], plan: Plan) -> dict[str, Output]:
    """What the user has removed, but for what they now ask for: "more rocks" brings the rocks back."""
    changed = {
        word
        for name, value in plan.values.items()
        if encoded(value) != encoded(made.values.get(name))
        for word in stems(name)
    }
    if "kind" in changed:
        return {}
    return {
        key: each for key, each in made.planned.items() if key not in actors and not changed & set(stems(each.label))
    }


def _is_as_planned(owner: Actor, actor: Actor, planned: Output | None) -> bool:
    return planned is None or alike(actor.transform, in_world(owner.transform, planned.pose))


def _moved_by_user(owner: Actor, actors: Mapping[str, Actor]) -> list[str]:
    planned = made_by(owner).planned
    return [actor.label for key, actor in actors.items() if not _is_as_planned(owner, actor, planned.get(key))]


def _without_strays(actors: Mapping[str, Actor], made: Made) -> dict[str, Actor]:
    """Without those that have not kept their place among the rest, which may all have gone along with their table."""
    frames = {
        key: np.round(np.subtract(actor.transform.location, _turned_like(actor, made.planned[key])), 0).tobytes()
        for key, actor in actors.items()
        if key in made.planned
    }
    usual = Counter(frames.values()).most_common(1)
    return {key: actor for key, actor in actors.items() if key not in frames or frames[key] == usual[0][0]}


def _turned_like(actor: Actor, planned: Output) -> Floats:
    turn = rotator_to_matrix(actor.transform.rotation) @ rotator_to_matrix(planned.pose.rotation).T
    return np.asarray(turn @ planned.pose.location - 0.25)  # so that whole centimetres do not lie where it rounds


def _at_its_floor(context: Context, owner: Actor) -> Actor:
    """A room is moved as the things in it are, without its generator, which now catches up."""
    geometry, planned = context.geometry, made_by(owner).planned
    floors = (
        (key, each) for key, each in outputs_of(geometry.snapshot, owner).items() if geometry.role(each) == "floor"
    )
    key, floor = next(floors, ("", None))
    if floor and key in planned and not _is_as_planned(owner, floor, planned[key]):
        rotation = (0.0, normalize_degrees(floor.transform.rotation[1] - planned[key].pose.rotation[1]), 0.0)
        location = floor.transform.location - rotator_to_matrix(rotation) @ planned[key].pose.location
        set_poses(context, [Item(geometry, replace(owner, transform=Transform(vec3(location.round(6)), rotation)))])
    return context.draft.snapshot[owner.id]


def is_loose(generator: Generator, plan: Plan) -> bool:
    return plan.loose or (generator.graph is None and all(each.instances is None for each in plan.actors))


def _reach(context: Context, owner: Actor, plan: Plan, ids: Collection[str]) -> Floats:
    """Around its output, and the area that it might have filled."""
    geometry = context.geometry
    width, depth = (plan.values.get(side) for side in ("width", "depth"))
    half = [size / 2 if isinstance(size, int | float) else 0 for size in (depth, width)]
    area = owner.transform.apply(np.array([[x * half[0], y * half[1], 0] for x in (-1, 1) for y in (-1, 1)]))
    corners = np.vstack([area, *(geometry.box(geometry.snapshot[each]) for each in ids)])
    return np.array([np.floor(corners.min(0) - _MARGIN), np.ceil(corners.max(0) + _MARGIN)])
