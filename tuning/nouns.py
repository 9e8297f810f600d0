"""The open-ended words of a phrasing: things by class, colours and materials."""

import functools
import random
from collections.abc import Callable

from scenewright.assets.catalogue import KINDS
from scenewright.assets.materials import MATERIALS

# A model that has seen only the catalogue's names would not copy any other.
_UNLISTED = (
    "accordion, anvil, aquarium, beanbag, beehive, bird cage, bonsai, bookend, briefcase, bust, canoe, cauldron, "
    "chess set, coaster, compass, cooler, cradle, crib, crystal, dartboard, doormat, dragon, drone, drum kit, easel, "
    "figurine, fish tank, flag, footstool, futon, gargoyle, gearbox, gnome, gramophone, hammock, harp, helmet, "
    "hourglass, jukebox, kayak, keg, lantern, lectern, locker, mannequin, microscope, motorbike, oscilloscope, "
    "pedestal, pinball machine, planter, pool table, projector, pumpkin, recliner, robot, router, scarecrow, scooter, "
    "sculpture, sewing machine, sideboard, snowman, spaceship, sundial, surfboard, swing, telescope, throne, tractor, "
    "trampoline, treadmill, treasure chest, tripod, trolley, turbine, typewriter, unicorn, urn, valve, violin, "
    "water cooler, windmill, spotlight, camera"
)
_LISTED = {
    "surface": "table, table, desk, desk, shelf, counter, countertop, coffee table, dining table, side table, "
    "end table, nightstand, bedside table, tv stand, dresser, cabinet, workbench, bench, island, bookshelf, bookcase, "
    "sideboard, stool, ottoman, bed, sofa, couch, armchair, chair, tray, plate, rug, floor, ground, stove, crate, "
    "pallet, toilet",
    "container": "bowl, basket, box, bin, trash can, garbage can, bucket, crate, sink, fridge, cabinet, cupboard, "
    "drawer, microwave, pot, pan, mug, cup, jar, vase, bathtub, tub, safe, wardrobe, cart, laundry basket, toolbox, "
    "tray",
    "seat": "chair, chair, sofa, couch, armchair, stool, bench, ottoman, office chair, bar stool, recliner, seat",
    "lamp": "lamp, lamp, floor lamp, table lamp, desk lamp, light, spotlight, ceiling light, pendant, pendant lamp, "
    "chandelier, reading lamp, standing lamp, wall lamp, street lamp, bedside lamp, lantern",
    "hanging": "picture, painting, clock, mirror, poster, whiteboard, wall shelf, print, artwork, photo, wall lamp",
    "building": "window, door, wall, left wall, right wall, back wall, front wall, fireplace, radiator, doorway, fence",
    "finish": "floor, walls, wall, ceiling, back wall, left wall, curtains, ground, rug, carpet, door",
    "openable": "door, drawer, fridge, wardrobe, cabinet, cupboard, microwave, dresser, nightstand, safe, dishwasher, "
    "filing cabinet, washing machine, oven, laptop, toolbox, medicine cabinet, desk",
    "block": "cube, cube, block, ball, ball, sphere, cylinder, box, cone, brick, marble, can, bottle, die",
    "person": "person, woman, man, guy, girl, lady, boy, character, pedestrian, kid, visitor, worker, human",
    "creature": "lizard, spider, Luxo, luxo lamp, biped, creature, beetle, giraffe, crab, critter, centipede, gecko",
}
_EVERYDAY = ("surface", "container", "seat", "lamp", "hanging", "block")
_BASIC_COLORS = "red blue green yellow white black orange purple pink brown grey gray beige teal navy"
_OTHER_COLORS = (
    "burgundy charcoal coral cream crimson cyan indigo ivory khaki lavender lilac lime magenta maroon mint mustard "
    "olive peach plum rust sage salmon tan terracotta turquoise violet"
)
_COMMON_MATERIALS = "wood oak walnut marble glass metal steel leather velvet concrete brick gold chrome brass stone"


@functools.cache
def _classes() -> dict[str, list[list[str]]]:
    """Each thing of a class, with all its names."""
    classes = {name: [[each] for each in listing.split(", ")] for name, listing in _LISTED.items()}
    tests: dict[str, Callable[[float], bool]] = {"small": lambda kg: kg <= 4, "furniture": lambda kg: 4 < kg < 200}
    for name, test in tests.items():
        kinds = (kind for kind in KINDS.values() if kind.role == "object" and test(kind.mass))
        classes[name] = [[kind.name.replace("_", " "), *kind.synonyms] for kind in kinds]
    classes["furniture"] += classes["seat"] * 3 + [each for each in classes["surface"] if each[0] not in "floor ground"]
    classes["unlisted"] = [[each] for each in _UNLISTED.split(", ")]
    everyday = [each for name in _EVERYDAY for each in classes[name] if each[0] not in "floor ground"]
    classes["any"] = classes["small"] + classes["furniture"] + classes["unlisted"] + everyday
    return classes


def noun(chance: random.Random, class_name: str) -> str:
    is_open = class_name in ("small", "furniture") and chance.random() < 0.1
    names = chance.choice(_classes()["unlisted" if is_open else class_name])
    return names[0] if chance.random() < 0.6 else chance.choice(names)


def color(chance: random.Random) -> str:
    return chance.choice((_BASIC_COLORS if chance.random() < 0.75 else _OTHER_COLORS).split())


def material(chance: random.Random) -> str:
    every = [name for recipe in MATERIALS.values() for name in recipe.synonyms if not name.endswith(("y", "ed"))]
    return chance.choice(_COMMON_MATERIALS.split() if chance.random() < 0.65 else every)
