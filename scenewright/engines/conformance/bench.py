"""What a check works with: an engine of its own, and a site high above the level."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scenewright.assets.library import AssetLibrary
from scenewright.core.arrays import Vec3, vec3
from scenewright.core.errors import ScenewrightError, quoted
from scenewright.engines.engine import Engine, Spawn
from scenewright.engines.unreal.level import Level
from scenewright.engines.unreal.link import Failure, Op
from scenewright.reflection.calls import Call, invoke, result_of
from scenewright.reflection.structs import from_vector, linear_color, vector
from scenewright.scene.records import ONE, ZERO, Transform

LABEL = "Scenewright doctor"
CUBE = "/Engine/BasicShapes/Cube.Cube"
REPORT = "No setting mends this. Report it, with this output and the engine's version."


class Failed(ScenewrightError):
    """The engine did not do as it should."""


class Lacking(Exception):
    """The engine does not have this, and does not claim to."""


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[["Bench"], str]  # tells what it saw
    fix: str = REPORT
    fixes: Mapping[str, str] = field(default_factory=dict)  # in place of `fix`, by the engine's name
    vital: bool = False  # The checks after it could only fail too.


@dataclass
class Bench:
    """Places are offsets from `site`. Whatever a check leaves in `engine` is taken out after it."""

    engine: Engine
    library: AssetLibrary
    site: Vec3
    level: Level | None  # None on Stage
    made_assets: list[str]  # to be deleted from the project at the end

    def at(self, offset: Vec3 = ZERO) -> Vec3:
        return vec3(np.add(self.site, offset))

    def spawning(self, source: str = CUBE, offset: Vec3 = ZERO, scale: Vec3 = ONE) -> Spawn:
        return Spawn(source, LABEL, Transform(self.at(offset), ZERO, scale))

    def spawn(self, source: str = CUBE, offset: Vec3 = ZERO, scale: Vec3 = ONE) -> str:
        return self.engine.spawn([self.spawning(source, offset, scale)])[0]

    def call(self, target: str, function: str, /, **args: Any) -> Any:
        return self.engine.send([invoke(target, function, **args)])[0]

    def read(self, target: str, name: str) -> Any:
        return self.engine.send([{"target": target, "property": name}])[0]

    def moving(self, actor: str, offset: Vec3) -> Call:
        return invoke(actor, "K2_SetActorLocation", NewLocation=vector(self.at(offset)))

    def paint(self, actor: str, color: Vec3) -> None:
        tint = invoke(result_of(0), "SetVectorParameterValue", ParameterName="Color", Value=linear_color(color))
        self.engine.send([invoke(mesh_of(actor), "CreateDynamicMaterialInstance", ElementIndex=0), tint])

    def offset(self, location: Any) -> Vec3:
        return vec3(np.subtract(from_vector(location), self.site))

    def expect_at(self, actor: str, offset: Vec3, what: str) -> None:
        expect_near(self.offset(self.call(actor, "K2_GetActorLocation")), offset, what)

    def bounds(self, actor: str) -> tuple[Vec3, Vec3]:
        """The middle, and half the size."""
        box = self.call(actor, "GetActorBounds", bOnlyCollidingComponents=False)
        return self.offset(box["Origin"]), from_vector(box["BoxExtent"])

    def unreal(self, lack: str) -> Level:
        if self.level is None:
            raise Lacking(lack)
        return self.level

    def editor(self) -> Level:
        level = self.unreal("Stage has no editor")
        if not level.host.editor:
            raise Lacking("a running game has no editor")
        return level


def mesh_of(actor: str) -> str:
    return f"{actor}.StaticMeshComponent0"


def path_of(level: Level, actor: str) -> str:
    return level.ledger.bindings[actor].path


def asked(level: Level, *ops: Op) -> list[Any]:
    """Straight from Unreal, for what an `Engine` would answer from its records."""
    results = level.link.run(ops)
    for result in results:
        if isinstance(result, Failure):
            raise Failed(result.text)
    return results


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


def expect_equal(found: object, wanted: object, what: str) -> None:
    expect(found == wanted, f"{what} is {quoted(found)}, where {quoted(wanted)} was expected.")


def expect_near(found: Any, wanted: Any, what: str, within: float = 0.05) -> None:
    if not np.allclose(found, wanted, rtol=0, atol=within):
        found, wanted = ((np.round(each, 4) + 0.0).tolist() for each in (found, wanted))
        expect_equal(found, wanted, what)


@contextlib.contextmanager
def refused(kind: type[ScenewrightError], what: str) -> Iterator[None]:
    try:
        yield
    except kind:
        return
    raise Failed(f"{what} was not refused.")
