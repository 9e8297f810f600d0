"""Every generator, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from scenewright.pcg.generator import Generator
from scenewright.pcg.rooms.room import ROOM

GENERATORS: Mapping[str, Generator] = MappingProxyType({each.name: each for each in (ROOM,)})
