"""Runs a checked graph. Each node is worked out when another asks for it, and once for each demand."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Floats
from scenewright.core.errors import InvalidInput, NotFound, quoted
from scenewright.core.rotations import look_along
from scenewright.core.words import listed
from scenewright.pcg.framing import framing
from scenewright.pcg.generator import Plan, Planned, Site
from scenewright.pcg.graph.definitions import MAIN, Demand, Source
from scenewright.pcg.graph.hashing import Ids, key_of, uniform
from scenewright.pcg.graph.limits import MAX_INSTANCES, MAX_MESHES, MAX_POINTS, MAX_WORK
from scenewright.pcg.graph.points import Points
from scenewright.pcg.graph.surroundings import Surroundings
from scenewright.pcg.graph.wiring import Wired, blaming
from scenewright.pcg.tallies import by_family, tally
from scenewright.scene.geometry import Geometry, bounds_of, corners_of
from scenewright.scene.records import Actor, Transform, View
from scenewright.scene.snapshot import Snapshot

_PLAIN = Demand()
_NAMED_IN_SUMMARY = 7
_MARGIN, _FOV = 10.0, 60.0


@dataclass
class Made:
    """What the nodes of one run have made so far. A node may set the view or the summary."""

    actors: dict[str, Planned] = field(default_factory=dict)
    says: dict[str, str] = field(default_factory=dict)
    view: View | None = None
    summary: str = ""
    loose: bool = False  # as in `Plan`, and so is `apart`
    apart: bool = False


@dataclass(frozen=True)
class Run:
    """What a node is given besides its inputs and fields."""

    name: str  # the node's
    seed: int
    library: AssetLibrary
    scene: Surroundings
    made: Made
    demand: Demand = _PLAIN
    memory: dict[str, Any] = field(default_factory=dict)  # the node's own, from one demand to the next

    def key(self, *purpose: object) -> int:
        """For `hashing`: this node's own, for this seed and purpose."""
        return key_of(self.seed, self.name, *purpose)

    def random(self, ids: Ids, purpose: str, between: tuple[float, float] = (0.0, 1.0)) -> Floats:
        """A number for each point that depends on nothing but the seed, the node's name, the purpose and its id."""
        return between[0] + (between[1] - between[0]) * uniform(self.key(purpose), ids)

    def find(self, things: Sequence[str] | None) -> list[Actor]:
        return list({actor.id: actor for words in things or () for actor in self.scene.site.find(words)}.values())

    def output(self, planned: Planned) -> None:
        """Adds an actor to the plan. Its key need only be unique within the node."""
        key = f"{self.name}/{planned.key}"
        self.made.actors[key] = replace(planned, key=key)
        instanced = [len(each.instances) for each in self.made.actors.values() if each.instances is not None]
        if sum(instanced) > MAX_INSTANCES or len(instanced) > MAX_MESHES:
            limit = f"{MAX_INSTANCES:,} instances of {MAX_MESHES} meshes"
            raise InvalidInput(f"That makes {sum(instanced):,} of {len(instanced)}; a graph makes at most {limit}.")

    def say(self, sentence: str) -> None:
        """Tells the user, in place of anything that this node said before."""
        self.made.says[self.name] = sentence


class _Runner:
    def __init__(self, graph: Mapping[str, Wired], fields: Mapping[str, dict[str, Any] | None], run: Run) -> None:
        self._graph, self._fields, self._run = graph, fields, run
        self._results: dict[tuple[str, Demand], Any] = {}
        self._memories: dict[str, dict[str, Any]] = {name: {} for name in graph}
        self._work = 0
        self._is_counted = functools.cache(self._counted)

    def result(self, name: str, demand: Demand = _PLAIN) -> Any:
        """None if it is turned off, or lacks an input that it needs."""
        node = self._graph[name]
        if node.type.gives is not Points or node.type.makes:
            demand = _PLAIN
        elif demand.banned and not self._is_counted(name):
            demand = replace(demand, banned=frozenset())
        if (name, demand) not in self._results:
            with blaming(name):
                result = self._results[name, demand] = self._worked(node, demand)
                count = len(result) if isinstance(result, Points) else 0
                self._work += count + 1000
                if count > MAX_POINTS or self._work > MAX_WORK:
                    limit = f"{MAX_POINTS:,} points at a node, and {MAX_WORK:,} at all together"
                    raise InvalidInput(f"That is too much work: a graph handles {limit}. Lower a density or a count.")
        return self._results[name, demand]

    def chosen(self, parameter: str) -> float | None:
        """What one that was left out came to, where a field stands in for it or a node counts without it."""
        latest = {name: result for (name, _), result in self._results.items()}
        for node in self._graph.values():
            fields = self._fields[node.name] or {}
            for key, value in fields.items():
                written = str(node.written.get(key)).replace(" ", "")
                if (
                    written.startswith(f"default(${parameter},")
                    and written.endswith(")")
                    and isinstance(value, int | float)
                ):
                    return round(value, 1)
                if (key, written) == ("count", f"${parameter}") and isinstance(found := latest.get(node.name), Points):
                    return int((~found.outside).sum())
                if node.type.name == "region" and key in ("width", "depth") and written == f"${parameter}":
                    return round(float(np.ptp(self.result(node.name).box[:, int(key == "width")])))
        return None

    def _counted(self, name: str) -> bool:
        """Whether its points come by way of a `take`, which alone can replace some."""
        node = self._graph[name]
        return node.type.name == "take" or any(map(self._is_counted, node.inputs.get(MAIN, ())))

    def _pulled(self, name: str, demand: Demand) -> Points:
        points: Points | None = self.result(name, demand)
        return Points.none() if points is None else points

    def _worked(self, node: Wired, demand: Demand) -> Any:
        if (fields := self._fields[node.name]) is None:
            passes = node.type.gives is Points and not node.type.makes and len(node.inputs.get(MAIN, ())) == 1
            return self.result(node.inputs[MAIN][0], demand) if passes else None
        inputs: dict[str, Any] = {}
        for name, wanted in node.type.inputs.items():
            if wanted.lazy:
                found = [Source(functools.partial(self._pulled, each)) for each in node.inputs[name]]
            else:
                results = (self.result(each, demand if name == MAIN else _PLAIN) for each in node.inputs[name])
                found = [each for each in results if each is not None]
            if found:
                inputs[name] = found if wanted.several else found[0]
            elif wanted.required:
                return None
        run = replace(self._run, name=node.name, demand=demand, memory=self._memories[node.name])
        return node.type.function(run, **inputs, **fields)


def planned(
    name: str,
    graph: Mapping[str, Wired],
    fields: Mapping[str, dict[str, Any] | None],
    library: AssetLibrary,
    seed: int,
    site: Site | None,
    values: Mapping[str, Any],
) -> Plan:
    made = Made()
    scene = Surroundings(site or Site(Geometry(Snapshot(), library), Transform(), _nothing))
    runner = _Runner(graph, fields, Run("", seed, library, scene, made))
    read = {each for node in graph.values() for names in node.inputs.values() for each in names}
    for node in graph.values():
        if node.type.makes or (node.type.gives is None and node.name not in read):
            runner.result(node.name)
    actors = tuple(made.actors.values())
    says = " ".join(filter(None, made.says.values()))
    if not (actors or says):
        says = "No point was left to put anything on."
    summary, view = made.summary or _summary(library, name, actors), made.view or _view(library, actors)
    values = {name: runner.chosen(name) if value is None else value for name, value in values.items()}
    return Plan(summary, values, actors, view, says, loose=made.loose, apart=made.apart)


def _nothing(words: str) -> list[Actor]:
    raise NotFound(f"There is no {quoted(words)} in an empty scene.")


def _summary(library: AssetLibrary, name: str, actors: Sequence[Planned]) -> str:
    labels: Counter[str] = Counter()
    for each in actors:
        if each.instances is not None:
            labels[each.label] += len(each.instances)
        elif library.mesh(each.mesh).role == "object":
            labels[each.label] += 1
    (counts,) = by_family(labels)
    parts = [tally(count, label) for label, count in counts.items()]
    if len(parts) > _NAMED_IN_SUMMARY + 1:
        parts[_NAMED_IN_SUMMARY:] = [f"{sum(list(counts.values())[_NAMED_IN_SUMMARY:]):,} other things"]
    return f"the {name.replace('_', ' ')}" + (f" with {listed(parts)}" if parts else "")


def _view(library: AssetLibrary, actors: Sequence[Planned]) -> View:
    """From above one corner, with everything in sight."""
    boxes = []
    for each in actors:
        if not each.collision and library.mesh(each.mesh).role == "ground":  # It goes on to the horizon.
            continue
        box = bounds_of(library.mesh(each.mesh), each.transform)
        if each.instances is None:
            boxes.append(box)
        elif len(rows := each.instances):
            boxes.append(box * rows[:, 7:].max(0) + [rows[:, :3].min(0), rows[:, :3].max(0)])
    spread = np.vstack(boxes) if boxes else np.array([(-200.0, -200.0, 0.0), (200.0, 200.0, 0.0)])
    corners = corners_of(np.array([spread.min(0) - _MARGIN, spread.max(0) + _MARGIN]))
    return framing(corners, look_along(np.array([0.72, 0.48, -0.5])), _FOV)
