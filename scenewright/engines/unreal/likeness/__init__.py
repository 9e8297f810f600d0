"""Assets that stand in for what is in a user's level. Pure geometry: nothing here talks to an engine."""

from scenewright.engines.unreal.likeness.assembly import Piece, likeness
from scenewright.engines.unreal.likeness.carving import Cast, traced
from scenewright.engines.unreal.likeness.collision import colliders_of
from scenewright.engines.unreal.likeness.landscape import terrain
from scenewright.engines.unreal.likeness.nature import nature_of

__all__ = ["Cast", "Piece", "colliders_of", "likeness", "nature_of", "terrain", "traced"]
