"""Finding objects and calling their functions."""

from functools import cache
from pathlib import Path

from tests.unreal.standin.remote_control import values
from tests.unreal.standin.remote_control.messages import Refusal, take
from tests.unreal.standin.remote_control.ongoing import OngoingChange


class Objects:
    def __init__(self, engine, settings, disk=None):
        """`disk` is a folder that stands for another machine's drive."""
        self.engine, self.settings, self.disk = engine, settings, disk
        self.ongoing, self.busy = OngoingChange(engine), False
        self.functions, self._signature = cache(self._functions), cache(self._signature)

    def find(self, fields):
        path = take(fields, "objectpath", "")
        if self.busy:
            raise Refusal(f"Cannot resolve {path} while saving or garbage collecting.")
        obj = self.engine.find(path) if path else None
        if obj is None:
            raise Refusal(f"Object: {path} does not exist.")
        self.settings.check_object(obj)
        return obj

    def _functions(self, uclass):
        """By name in lower case."""
        return {name.lower(): function for name, function in self.engine.functions(uclass).items()}

    def _signature(self, function):
        kinds = {param.name: param.type for param in function.params}
        answered = {param.name: param.type for param in function.params if param.out or param.const_ref}
        if function.returns:
            answered["ReturnValue"] = function.returns
        return kinds, {name: kind.blank() for name, kind in kinds.items()}, answered

    def call(self, request):
        request.require_json()
        fields = request.fields
        obj = self.find(fields)
        function = self._function(obj, take(fields, "functionname", ""))
        kinds, blanks, answered = self._signature(function)
        if type(fields.get("parameters")) is list:
            raise Refusal("Parameters are improperly formatted.")
        args = values.read_fields(self.engine, kinds, take(fields, "parameters", {}), blanks.__getitem__)
        self.settings.check_call(obj, function.name, args)
        results = self.invoke(obj, function, args, take(fields, "generatetransaction", False))
        return {name: values.write(kind, results[name]) for name, kind in answered.items()}

    def _function(self, obj, name):
        functions = self.functions(obj.cls)
        function = functions.get(name.lower())
        if function is None and self.engine.editor:  # Script names are metadata, which a packaged game lacks.
            function = self.engine.functions(obj.cls).get(f"K2_{name}")
        if function is None:
            raise Refusal(f"Function: {name} does not exist on object: {obj.path}")
        if not function.flags & {"callable", "pure"} or (self.engine.editor and "deprecated" in function.flags):
            raise Refusal(f"Function: {name} is deprecated or unavailable remotely on object: {obj.path}")
        return function

    def invoke(self, obj, function, args, transaction):
        if self.engine.editor:
            self.ongoing.join(obj, function.name, "Remote Call Transaction Wrap" if transaction else None)
        if self.disk and "FilePath" in args:
            args = args | {"FilePath": self._on_disk(args["FilePath"])}
        return self.engine.call(obj, function.name, args)

    def _on_disk(self, text):
        path = (Path(self.engine.project) / text).resolve()
        return str(self.disk / path.relative_to(path.anchor))
