"""Scenes for the physics benchmarks, made of catalogue assets with their own materials."""

import itertools

import numpy as np

from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Transform
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import build_template

MIXED = ["cube", "ball", "cylinder", "book", "mug", "apple", "bottle", "orange", "can", "banana"]


def thing(library, kind, location, rotation=(0, 0, 0), scale=(1, 1, 1), name=None, mobility="Movable"):
    transform = Transform(tuple(map(float, location)), tuple(map(float, rotation)), tuple(map(float, scale)))
    return mesh_actor(library, name or kind, name or kind, library.build(kind), transform, mobility)


def on_slab(library, *actors, pitch=0.0):
    """A fixed plastic slab whose top passes through the origin, and falls towards -X if it has a pitch."""
    below = -20 * rotator_to_matrix((pitch, 0, 0))[:, 2]
    return Snapshot([thing(library, "cube", below, (pitch, 0, 0), (100, 20, 1), "slab", "Static"), *actors])


def stack(library, count, lean=0.0):
    cubes = (thing(library, "cube", (lean * n, 0, 20 * n), (0, 9 * n, 0), name=f"cube{n}") for n in range(count))
    return on_slab(library, *cubes)


def falling_in_the_living_room(library, count, seed=0):
    """The room, and the ids of that many things that hang over its middle in layers, each turned at random."""
    random = np.random.default_rng(seed)
    places = itertools.product(range(120, 240, 35), range(-120, 180, 45), range(-120, 130, 40))
    things = [
        thing(library, kind, (x, y, z), random.uniform(-180, 180, 3), name=f"thing{number}")
        for number, kind, (z, x, y) in zip(range(count), itertools.cycle(MIXED), places)
    ]
    scene = build_template("living_room", library).changed({each.id: each for each in things})
    return scene, [each.id for each in things]
