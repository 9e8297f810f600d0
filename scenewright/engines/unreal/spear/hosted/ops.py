"""Runs ops in the open block, refusing any that would fail an assertion in the engine."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from scenewright.core.errors import did_you_mean, quoted
from scenewright.engines.unreal.spear.hosted.classes import Class, Field, Function
from scenewright.engines.unreal.spear.hosted.objects import Objects
from scenewright.engines.unreal.spear.hosted.values import Type, Values, parse
from scenewright.engines.unreal.spear.hosted.wire import WORLD_CONTEXT, Refusal, Spoiled

PlainOp = tuple[str, str, str, dict[str, Any]]

_LOOKS = re.compile(r"(K2_)?(Get|Is|Has|LineTrace)[A-Z]")
_MOVES = re.compile(r"K2_Set(Actor|World|Relative)[A-Z]")
_RESHAPES = re.compile(r"Mesh|Material|SkinnedAsset|Instance", re.IGNORECASE)
_NAMING = {"GetActorLabel": "", "GetFolderPath": "", "SetActorLabel": "NewActorLabel", "SetFolderPath": "NewFolderPath"}
_SLASH = "\N{DIVISION SLASH}"  # stands for a label's own slashes, since a stable name is folder/label


class _Call(NamedTuple):
    target: str
    function: Function
    args: dict[str, str]


class Ops:
    def __init__(self, objects: Objects, editor: bool) -> None:
        self._objects, self._wire, self._values, self._editor = objects, objects.wire, Values(objects), editor
        self.edited = False  # Both are cleared by whoever has caught up with them.
        self.reshaped = False

    def run(self, ops: Sequence[PlainOp]) -> list[Any]:
        results: list[Any] = []
        for op in ops:
            try:
                results.append(self.one(*op))
            except Refusal as refusal:
                results.append(refusal.with_traceback(None))
        return results

    def post(self, ops: Sequence[PlainOp]) -> None:
        """Looking an object up waits for all that is queued, so a run of moves is looked up before any is sent."""
        ready: list[_Call] = []
        for op in ops:
            kind, path, name, args = op
            try:
                target, cls = self._target(path)
                function = cls.function(name) if kind == "call" else None
                if function:
                    ready.append(self._checked(target, function, args))
            except Refusal:
                continue
            if not function or not _MOVES.match(name):
                self._send(ready)
            if not function:
                self.run([op])
        self._send(ready)

    def one(self, kind: str, path: str, name: str, args: dict[str, Any]) -> Any:
        target, cls = self._target(path)
        if kind != "call":
            return self._property(target, cls, name, args if kind == "write" else None)
        if function := cls.function(name):
            return self._call(self._checked(target, function, args))
        if name in _NAMING and cls.is_a("Actor"):
            return self._naming(target, name, args)
        known = [each.name for owner in cls.lineage for each in owner.functions.values()]
        raise Refusal("no_member", f"{cls.name} has no function {quoted(name)}.{did_you_mean(name, known)}")

    def _target(self, path: str) -> tuple[str, Class]:
        if (handle := self._objects.find(path)) is None:
            raise Refusal("no_object", f"The engine has no object {path}.")
        return handle, self._objects.class_of(handle)

    def _type(self, field: Field) -> Type:
        if not self._values.supported(kind := parse(field.type)):
            raise Refusal("other", f"SPEAR cannot carry {field.name}, which is a {field.type}.")
        return kind

    def _checked(self, target: str, function: Function, args: dict[str, Any]) -> _Call:
        given, texts = {name.lower(): value for name, value in args.items()}, {}
        for name in args:
            if name.lower() not in function.params and name != WORLD_CONTEXT:
                hint = did_you_mean(name, [each.name for each in function.params.values()])
                raise Refusal("other", f"{function.name} has no parameter {quoted(name)}.{hint}")
        for key, param in function.params.items():
            kind = self._type(param)
            if param.is_input and key != WORLD_CONTEXT.lower():
                if key not in given:
                    raise Refusal("other", f"{function.name} needs {param.name}: SPEAR applies no defaults.")
                texts[param.name] = self._values.encode(kind, given[key])
        return _Call(target, function, texts)

    def _call(self, call: _Call) -> dict[str, Any]:
        texts, params = self._wire.call(call.target, call.function.handle, call.args), call.function.params
        if params and not texts:
            raise Spoiled
        self._note(call.function)
        return {p.name: self._values.decode(parse(p.type), texts[key]) for key, p in params.items() if p.is_output}

    def _send(self, calls: list[_Call]) -> None:
        for call in calls:
            self._wire.send(call.target, call.function.handle, call.args)
            self._note(call.function)
        calls.clear()

    def _note(self, function: Function) -> None:
        if _MOVES.match(function.name):
            self.edited = True
        elif not _LOOKS.match(function.name) and not function.pure:
            self._changed(function.name)

    def _changed(self, member: str) -> None:
        self._objects.forget()
        self.edited = True
        self.reshaped |= bool(_RESHAPES.search(member))

    def _property(self, target: str, cls: Class, name: str, written: dict[str, Any] | None) -> Any:
        if (field := cls.property(name)) is None:
            raise Refusal("no_member", f"{cls.name} has no property {quoted(name)}.")
        kind = self._type(field)
        if written is None:
            return self._values.decode(kind, self._wire.read(target, field.name))
        text = self._values.encode(kind, written["value"])
        self._wire.service.set_property_value_for_object(target, field.name, text, notify_editor=self._editor)
        self._changed(name)
        return None

    def _naming(self, actor: str, function: str, args: dict[str, Any]) -> dict[str, Any]:
        """A packaged game has no labels or folders, but SPEAR keeps both in an actor's stable name."""
        service = self._wire.service
        folder, _, label = service.get_stable_name_for_actor(actor=actor).rpartition("/")
        if not _NAMING[function]:
            return {"ReturnValue": label.replace(_SLASH, "/") if function == "GetActorLabel" else folder or "None"}
        if not isinstance(new := args.get(_NAMING[function]), str):
            raise Refusal("other", f"{function} needs {_NAMING[function]}, as text.")
        if function == "SetActorLabel":
            label = new.replace("/", _SLASH)
        else:
            folder = "" if new == "None" else new.strip("/")
        if not service.try_set_stable_name_for_actor(actor=actor, stable_name=f"{folder}/{label}".lstrip("/")):
            raise Refusal("blocked", "This game cannot name actors. Turn on SPEAR's SPAWN_SP_STABLE_NAME_MANAGER.")
        return {}
