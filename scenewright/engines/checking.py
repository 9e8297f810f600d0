"""Checks calls against an engine's catalogue before anything is sent."""

from collections.abc import Callable
from typing import NamedTuple

from scenewright.core.errors import InvalidInput, NotFound, quoted
from scenewright.reflection.calls import Call, CheckedCall
from scenewright.reflection.catalog import Catalog
from scenewright.reflection.policy import Policy


class Target(NamedTuple):
    class_name: str
    is_class: bool  # the class itself, on which only static functions can be called


class CallChecker:
    def __init__(self, catalog: Catalog, policy: Policy, identify: Callable[[str], Target]) -> None:
        self._catalog, self._policy, self._identify = catalog, policy, identify

    def check(self, call: Call, reads_only: bool) -> CheckedCall:
        """`call` has the right shape, and no reference to an earlier result is left in it."""
        path = call["target"]
        if not isinstance(path, str):
            raise InvalidInput(f"A target is an actor id, id.Component, a class or an asset path, not {quoted(path)}.")
        checked = self._check_function(path, call) if "function" in call else self._check_property(path, call)
        if reads_only and not checked.only_reads:
            raise InvalidInput(f"{checked.member.name} changes the scene, and `end` only reads. Put it in `begin`.")
        return checked

    def _check_function(self, path: str, call: Call) -> CheckedCall:
        try:
            target = self._identify(path)
            function = self._catalog.function(target.class_name, call["function"])
        except NotFound:
            # A denied function is denied on every engine, also on one that lacks it.
            self._policy.check(path.rpartition(".")[2], call["function"])
            raise
        self._policy.check(function.owner, function.name)
        if target.is_class and not function.static:
            raise InvalidInput(f"{function.name} is not static: its target is one {target.class_name}, not the class.")
        args = call.get("args")
        checked = function.inputs.check({} if args is None else args, function.name, self._check_object)
        return CheckedCall(path, function, checked)

    def _check_property(self, path: str, call: Call) -> CheckedCall:
        target = self._identify(path)
        prop = self._catalog.property(target.class_name, call["property"])
        if target.is_class:
            raise InvalidInput(f"{prop.name} belongs to one {target.class_name}, not to the class.")
        if "value" not in call:
            return CheckedCall(path, prop, {})
        if not prop.writable:
            raise InvalidInput(f"{prop.owner}.{prop.name} is read-only.")
        return CheckedCall(path, prop, {"value": prop.type.check(call["value"], prop.name, self._check_object)})

    def _check_object(self, path: str, wanted: str) -> None:
        if wanted == "Class":
            self._catalog.require_class(path)
            return
        target = self._identify(path)
        if target.is_class or not self._catalog.is_a(target.class_name, wanted):
            found = "class" if target.is_class else target.class_name
            raise InvalidInput(f"{quoted(path)} is a {found}, where a {wanted} is needed.")
