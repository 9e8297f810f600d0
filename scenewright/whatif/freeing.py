"""Which things can matter to a question. All others are held still, which is what makes a batch quick."""

from collections.abc import Iterable, Sequence

import numpy as np

from scenewright.core.arrays import Floats
from scenewright.physics.bodies import is_free
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.whereabouts import is_inside

_HEAVIER = 8.0  # What outweighs the things in question by this much does not give way to them.
_MOST_NEIGHBOURS = 12


def load_of(geometry: Geometry, actors: Iterable[Actor]) -> list[Actor]:
    """Those of them that can move, with all that rests or leans on those."""
    found = {actor.id: actor for actor in actors if is_free(geometry, actor)}
    for actor in (queue := list(found.values())):
        for other in geometry.meshes_near(geometry.box(actor)):
            is_new = other.id not in found and geometry.role(other) == "object"
            if is_new and actor in geometry.supports(other) and is_free(geometry, other):
                found[other.id] = other
                queue.append(other)
    return queue


def stack_of(geometry: Geometry, actors: Sequence[Actor]) -> list[Actor]:
    """These, what is piled under them down to the furniture or the floor, and all that is on any of those."""
    pile = list(actors)
    for actor in pile:
        pile += [each for each in geometry.supports(actor) if each not in pile and _is_piled(geometry, each, actor)]
    return load_of(geometry, pile)


def stacks_among(geometry: Geometry, actors: Iterable[Actor]) -> list[list[Actor]]:
    """Each stack of which one of these is an upper part."""
    stacks: list[list[Actor]] = []
    for actor in actors:
        is_new = all(actor not in stack for stack in stacks)
        if is_new and any(_is_piled(geometry, each, actor) for each in geometry.supports(actor)):
            stacks.append(stack_of(geometry, [actor]))
    # Fruit in a bowl is a stack only where there is no other, and a lamp on a stool where there is no taller one.
    stacks = [stack for stack in stacks if not any(is_inside(geometry, stack[0], each) for each in stack[1:])] or stacks
    return [stack for stack in stacks if len(stack) > 2] or stacks


def footing_of(geometry: Geometry, stack: Sequence[Actor]) -> list[Actor]:
    """What a stack stands on, the lowest first."""
    below = (each for actor in stack for each in geometry.supports(actor) if each not in stack)
    return sorted({each.id: each for each in below}.values(), key=lambda each: geometry.box(each)[1, 2])


def neighbours(geometry: Geometry, things: Sequence[Actor], reach: Floats) -> list[Actor]:
    """The nearest light and loose things in the box `reach`, which `things` could knock about, with their loads."""
    heaviest, middle = _HEAVIER * max(map(geometry.mass, things)), reach.mean(0)
    footing = footing_of(geometry, things)
    near = [
        each
        for each in geometry.meshes_near(reach)
        if geometry.role(each) == "object"
        and each.components[0].mobility == "Movable"
        and each not in (*things, *footing)
        and geometry.mass(each) < heaviest
    ]
    near.sort(key=lambda each: float(np.linalg.norm(geometry.box(each).mean(0) - middle)))
    return load_of(geometry, near[:_MOST_NEIGHBOURS])


def _is_piled(geometry: Geometry, lower: Actor, upper: Actor) -> bool:
    """And is no table to it, being neither much heavier nor much broader."""
    if geometry.role(lower) != "object" or not is_free(geometry, lower):
        return False
    lower_area, upper_area = (float(np.ptp(geometry.box(each), axis=0)[:2].prod()) for each in (lower, upper))
    is_small = lower_area < 35.0**2 and geometry.mass(lower) < 3.0
    return is_small or (lower_area < 3 * upper_area and geometry.mass(lower) < _HEAVIER * geometry.mass(upper))
