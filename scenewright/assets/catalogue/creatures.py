"""Creatures that come trained. docs/creatures.md tells how to make others."""

from collections.abc import Callable
from functools import partial

from scenewright.assets.creatures import plans
from scenewright.assets.creatures.bodies import Description, dress, enlivened, skeleton_of, text_of
from scenewright.assets.kit import Kit, kind

BODIES = {
    "luxo": text_of(Description()),
    "lizard": text_of(Description(anatomy=plans.anatomy_of(plans.LIZARD), color="#5f9e3d", markings="#e3c84b")),
    "spider": text_of(Description(anatomy=plans.anatomy_of(plans.SPIDER), color="#3b3340", markings="#e2652b")),
    "biped": text_of(Description(anatomy=plans.anatomy_of(plans.BIPED), color="#3f86a8", markings="#f0a23b")),
}


def _creature(name: str, synonyms: str) -> Callable[[Callable[[Kit], None]], Callable[[Kit], None]]:
    mass, finish = skeleton_of(BODIES[name]).mass, partial(enlivened, BODIES[name])
    return kind(synonyms, mass=mass, front=True, mount="floor", finish=finish)


@_creature("luxo", "luxo lamp, luxo jr, luxo junior, hopping lamp, jumping lamp")
def luxo(kit: Kit) -> None:
    """A desk lamp, as tall as a child, that hops where it is sent."""
    dress(kit, BODIES["luxo"])


@_creature("lizard", "lizzie, gecko, salamander, iguana, newt, reptile")
def lizard(kit: Kit) -> None:
    """A creature with four sprawling legs and a tail, which walks where it is sent."""
    dress(kit, BODIES["lizard"])


@_creature("spider", "tarantula, arachnid, spider robot, robot spider")
def spider(kit: Kit) -> None:
    """A creature with eight legs, which walks where it is sent, even on seven."""
    dress(kit, BODIES["spider"])


@_creature("biped", "raptor, dinosaur, velociraptor")
def biped(kit: Kit) -> None:
    """A creature like a small dinosaur, which walks on two legs where it is sent."""
    dress(kit, BODIES["biped"])
