"""Finds the game thread's entry point by its name, and turns the handles among its arguments into objects."""

import re

from tests.unreal.standin.spear_engine.calls import Calls
from tests.unreal.standin.spear_engine.encoding import Codec, Handles
from tests.unreal.standin.spear_engine.faults import check
from tests.unreal.standin.spear_engine.reflection import Member, Reflection, as_map
from tests.unreal.standin.spear_engine.sensors import Sensors
from tests.unreal.standin.spear_engine.worlds import Worlds
from tests.unreal.standin.unreal import Actor, ActorComponent, Function, Type, UClass, UObject

_KINDS = {
    "actor": Actor,
    "component": ActorComponent,
    "uclass": UClass,
    "subsystem_uclass": UClass,
    "ustruct": (UClass, Type, Function),
    "ufunction": Function,
    "prop": Member,
}
_FINDER = re.compile(
    r"(?:find|get)_(actors?|functions?|property|properties|components?|(?:children_components|child_component)_for_\w+?)"
    r"(?:_by_(name|class|tags?|flags)(_all|_any)?)?(_as_dict)?"
)
_SINGULAR = ("actor", "function", "property", "component", "child_component")


class EntryPoints:
    def __init__(self, engine, server, **world_options):
        self.handles = handles = Handles()
        codec = Codec(engine, handles)
        self.reflection, self.worlds = (
            Reflection(engine, handles, codec),
            Worlds(engine, handles, codec, **world_options),
        )
        self.sensors = Sensors(engine, handles, self.worlds, server)
        services = (self.reflection, self.worlds, self.sensors, Calls(engine, codec, self.reflection))
        self._methods = {name: getattr(service, name) for service in services for name in vars(type(service))}

    def after_tick(self):
        self.worlds.notice()
        self.sensors.after_tick()

    def function_in(self, name, arguments):
        if name == "call_function":
            return getattr(self.handles.peek(arguments["ufunction"]), "name", name)
        return arguments["name"] if name == "call_sp_func" else name

    def run(self, name, arguments):
        for key, value in arguments.items():
            if isinstance(value, tuple):
                optional = key in ("outer", "sandbox") or (name == "call_function" and key in ("uobject", "uclass"))
                arguments[key] = self.handles.resolve(value, _KINDS.get(key, UObject), optional)
        if name in self._methods:
            return self._methods[name](**arguments)
        return self._find(*_FINDER.fullmatch(name).groups(), arguments)

    def _find(self, what, by, quantifier, as_dict, arguments):
        candidates, key_of = self._candidates(what, arguments)
        found = [thing for thing in candidates if self._matches(thing, by, quantifier, arguments)]
        if what.partition("_for_")[0] in _SINGULAR:
            check(len(found) == 1, f"{len(found)} things match where there must be exactly one")
            return self.handles.of(found[0])
        if as_dict:
            pairs = [(key_of(thing), self.handles.of(thing)) for thing in found]
            return as_map(pairs, str if what == "actors" else str.lower)
        return [self.handles.of(thing) for thing in found]

    def _candidates(self, what, arguments):
        if what.startswith("function"):
            return self.reflection.functions(
                arguments["uclass"], arguments["field_iteration_flags"]
            ), self.reflection.key
        if what.startswith("propert"):
            return self.reflection.members(
                arguments["ustruct"], arguments["field_iteration_flags"]
            ), self.reflection.key
        naming = {key: value for key, value in arguments.items() if key.endswith(("_unreal_id", "_stable_name"))}
        if what.startswith("actor"):
            return arguments["world"].actors, lambda actor: self.worlds.get_stable_name_for_actor(actor, **naming)
        if what.startswith("component"):
            components = arguments["actor"].components
        else:
            components = _children(arguments["parent"], arguments["include_all_descendants"])
        return components, lambda component: self.worlds.get_stable_name_for_component(component, **naming)

    def _matches(self, thing, by, quantifier, arguments):
        if isinstance(thing, UObject) and "uclass" in arguments and not thing.is_a(arguments["uclass"]):
            return False
        if by in (None, "class"):
            return True
        (wanted,) = (
            value for key, value in arguments.items() if key.endswith(by) and not key.startswith(("inc", "fi"))
        )
        if by == "name" and isinstance(thing, Actor):
            return self.worlds.get_stable_name_for_actor(thing) == wanted
        if by == "name":
            name = self.worlds.get_stable_name_for_component(thing) if isinstance(thing, UObject) else thing.name
            return name.lower() == wanted.lower()
        if by == "flags":
            present = self.reflection.flags(thing)
        else:
            present = (self.worlds.get_actor_tags if isinstance(thing, Actor) else self.worlds.get_component_tags)(
                thing
            )
        hits = [item.lower() in map(str.lower, present) for item in ([wanted] if by == "tag" else wanted)]
        return all(hits) if quantifier == "_all" else any(hits)


def _children(parent, deep):
    """An actor's children start with its root."""
    if isinstance(parent, Actor):
        direct = [] if parent.root is None else [parent.root]
    else:
        direct = [child for child in parent.children if child.valid]
    return [each for child in direct for each in [child, *(_children(child, deep) if deep else [])]]
