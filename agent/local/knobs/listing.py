"""The numbers and switches of an actor that can be set, read back and undone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from scenewright.core.errors import NotFound
from scenewright.engines.engine import Engine
from scenewright.reflection.calls import Call, invoke
from scenewright.reflection.catalog import Function, Property
from scenewright.reflection.policy import danger_of
from scenewright.reflection.setters import setting_of
from scenewright.reflection.types import Boolean, Number
from scenewright.scene.records import Actor, AnyComponent
from tools.editing import path_of
from tools.reflected import reading


@dataclass(frozen=True)
class Knob:
    path: str
    member: Function | Property  # a setter, or a property that has none
    holder: Function | Property  # what its value is read from
    type: Boolean | Number
    is_direct: bool = False  # the holder is written in place of calling the setter

    def read(self, engine: Engine) -> Any:
        return engine.submit([reading(self.path, self.holder)])[0]

    def writing(self, value: float) -> Call:
        if isinstance(self.member, Property) or self.is_direct:
            return {"target": self.path, "property": self.holder.name, "value": value}
        return invoke(self.path, self.member.name, **{self.member.params[0].name: value})


def knobs_of(engine: Engine, actor: Actor, is_wanted: Callable[[Function | Property], bool]) -> Iterator[Knob]:
    """Only the members that are wanted have their signatures fetched, which may take a request each."""
    for component in (*actor.components, None):
        path = path_of(actor, component) if component else actor.id
        try:
            class_name = engine.identify(path).class_name
        except NotFound:  # Our record's component may stand for several of Unreal's.
            continue
        set_by_function = set()
        for function in filter(is_wanted, engine.catalog.functions_of(class_name).values()):
            if knob := _of_setter(engine, path, class_name, function, component):
                set_by_function.add(knob.holder.name)
                yield knob
        for listed in filter(is_wanted, engine.catalog.properties_of(class_name).values()):
            prop = engine.catalog.complete(listed)
            is_usable = prop.writable and "deprecated" not in f"{prop.name} {prop.description}".lower()
            if is_usable and isinstance(prop.type, Boolean | Number) and prop.name not in set_by_function:
                yield Knob(path, prop, prop, prop.type)


def _of_setter(
    engine: Engine, path: str, class_name: str, function: Function, component: AnyComponent | None
) -> Knob | None:
    if "Set" not in function.name or function.static or danger_of(function.owner, function.name):
        return None
    function = engine.catalog.complete(function)
    setting = setting_of(engine.catalog, class_name, function)
    if not (setting and isinstance(kind := function.params[0].type, Boolean | Number)):
        return None
    holder = setting.reader
    # Unreal ignores many setters of what is Static.
    is_direct = component and component.mobility == "Static" and isinstance(holder, Property) and holder.writable
    return Knob(path, function, holder, kind, bool(is_direct))
