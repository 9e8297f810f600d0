"""Nodes that turn points into things."""

from dataclasses import replace

import numpy as np

from scenewright.assets.posing import at_rest
from scenewright.core.arrays import Flags, Floats, vec3
from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import quat_to_rotator
from scenewright.pcg.generator import Planned
from scenewright.pcg.graph.choosing import Assets, chosen
from scenewright.pcg.graph.definitions import Demand, Source, node
from scenewright.pcg.graph.points import Points
from scenewright.pcg.graph.running import Run
from scenewright.scene.geometry import body_of
from scenewright.scene.records import Transform
from scenewright.scene.transforms import compose

_TRIES = 30
_MOST_ACTORS = 1000


@node()
def pick(run: Run, points: Points, assets: Assets) -> Points:
    """Gives each point one of the assets, by weight, so that `prune` and `exclude` know its size."""
    return chosen(run, points, assets)


@node(makes=True)
def spawn(
    run: Run,
    points: Source,
    assets: Assets | None = None,
    avoid: bool = True,
    collision: bool = True,
    singly: bool = False,
    exact: bool = False,
) -> Points:
    """Makes an instance at each point: of `assets`, or of what `pick` chose. Unless `avoid` is false, it leaves out any
    that would be inside something in the scene or hang over an edge, and an earlier `take` finds others for them.
    `singly` makes ordinary actors, which can be named and moved, and whose lamps give light. `exact` avoids with
    their true shapes in place of cylinders, which is slower and suits houses and racks."""
    demand = Demand()
    for _ in range(_TRIES):
        found = points.pull(demand)
        found = chosen(run, found, assets) if assets else found
        out = unfit(run, found) if avoid else np.zeros(len(found), bool)
        if exact and out.any() and (found.kind >= 0).all():
            out[out] = _colliding(run, found[out])
        banned = demand.banned | frozenset(found.ids[out].tolist())
        if banned == demand.banned:
            break
        demand = replace(demand, banned=banned)
    else:
        run.say(f"{int(out.sum()):,} were left out because things are in their way (node {run.name!r}).")
    output(run, found := found[~out], collision=collision, singly=singly)
    return found


def unfit(run: Run, points: Points) -> Flags:
    return run.scene.blocked(points) | (points.radius(0) > points.room)


def _colliding(run: Run, points: Points) -> Flags:
    geometry, met = run.scene.geometry, []
    ignored = {*points.on, *(each.id for each in geometry.with_role("ground"))}
    for index, row in zip(points.kind, _instances(points), strict=True):
        pose = compose(run.scene.site.origin, _pose(row))
        body = body_of(at_rest(run.library.mesh(points.kinds[index].mesh)), pose)
        met.append(any(not each.hidden for each in geometry.collisions(body, ignored)))
    return np.asarray(np.array(met, bool) | (points.radius(0) > points.room))


def _pose(instance: Floats) -> Transform:
    row = instance.astype(float)
    return Transform(vec3(row[:3].round(3)), vec3(np.round(quat_to_rotator(row[3:7]), 3)), vec3(row[7:].round(5)))


def output(run: Run, points: Points, *, collision: bool = True, singly: bool = False) -> None:
    """One instanced actor for each kind that some point has, or else an actor for each point."""
    if (points.kind < 0).any():
        raise InvalidInput('Some of its points have no asset. Give it "assets", or put a "pick" node on every branch.')
    instances = _instances(points)
    if singly:
        _output_singly(run, points, instances, collision)
        return
    for index, kind in enumerate(points.kinds):
        if len(own := instances[points.kind == index]):
            planned = Planned(kind.mesh, kind.label, Transform(), kind.color, kind.material, key=kind.key)
            run.output(replace(planned, instances=own, collision=collision))


def _output_singly(run: Run, points: Points, instances: Floats, collision: bool) -> None:
    if len(run.made.actors) + len(points) > _MOST_ACTORS:
        raise InvalidInput(f"That makes {len(points):,} actors, and a graph makes at most {_MOST_ACTORS:,} singly.")
    for name, index, row in zip(points.ids, points.kind, instances, strict=True):
        kind, pose = points.kinds[index], _pose(row)
        run.output(
            Planned(kind.mesh, kind.label, pose, kind.color, kind.material, key=f"{name:x}", collision=collision)
        )


def _instances(points: Points) -> Floats:
    (x, y, z), half = points.up.T, np.radians(points.yaw) / 2
    sine, cosine = np.sin(half), np.cos(half)
    # The yaw, and then the shortest turn from upright to `up`.
    quats = np.column_stack([x * sine - y * cosine, x * cosine + y * sine, (1 + z) * sine, (1 + z) * cosine])
    quats /= np.linalg.norm(quats, axis=1, keepdims=True)
    base = np.array([*(kind.base for kind in points.kinds), 0.0])[points.kind] * points.scale[:, 2]
    position = points.position - points.up * base[:, None]
    # What is not square with the slope goes down until the low side of its foot meets it.
    askew = np.linalg.norm(np.cross(points.up, points.normal), axis=1) / np.maximum(points.normal[:, 2], 0.2)
    position[:, 2] -= points.sink + np.minimum(points.radius(0) * askew, points.height / 2)
    return np.column_stack([position, quats, points.scale]).astype(np.float32)
