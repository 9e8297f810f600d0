"""The wrapper through which attributes become functions and properties."""

import numpy as np

from ._log import log
from ._values import Proxy, packed, to_handle

_OWN = ("uobject", "uclass", "property_name", "call_async", "send_async", "derived_info")
_OPTIONS = ("world_context_object", "as_raw_dict", "as_dict", "as_value", "as_handle", "with_sp_funcs")
_OPTIONS += ("as_unreal_struct", "as_unreal_class", "as_unreal_object")


class _SpFuncs:
    """An object's SpFunctions as they were when asked for, and the memory that their arrays are views of."""

    def __init__(self):
        self.ready, self.names, self.region, self.memory = False, [], None, np.zeros(0, np.uint8)

    def view(self, array):
        if array["region"] is None:
            return np.frombuffer(bytearray(array["data"]), array["dtype"]).reshape(array["shape"])
        if array["region"] == self.region:  # Otherwise the component was initialized anew, and this memory is dead.
            self.memory[:] = np.frombuffer(array["data"], np.uint8)
        return np.ndarray(array["shape"], array["dtype"], buffer=self.memory)

    def bundle(self, arrays):
        return {"arrays": {name: self.view(array) for name, array in arrays.items()}, "unreal_objs": {}, "info": ""}


class UnrealObject(Proxy):
    _field = "uobject"

    def __init__(self, service, uobject, uclass, derived_info, property_name="", sp_funcs=None):
        self._service, self._sp_funcs = service, sp_funcs or _SpFuncs()
        self._is_top_level = service.is_top_level_service()
        self.uobject, self.uclass, self.derived_info, self.property_name = uobject, uclass, derived_info, property_name

    def _through(self, service, property_name):
        return UnrealObject(service, self.uobject, self.uclass, self.derived_info, property_name, self._sp_funcs)

    def _path(self, name):
        return f"{self.property_name}.{name}" if self.property_name else name

    def initialize_sp_funcs(self):
        funcs = self._sp_funcs
        assert not funcs.ready
        arguments = {"uobject": packed(self.uobject)}
        funcs.names, funcs.region, size = self._service._call("get_sp_funcs", arguments, default=[[], None, 0])
        funcs.ready, funcs.memory = True, np.zeros(size, np.uint8)

    def terminate_sp_funcs(self):
        assert self._sp_funcs.ready
        self._sp_funcs.memory[:] = 0xCD  # The original unmaps it, and touching a view then crashes Python.
        self._sp_funcs.__init__()

    def call(self, function_name, args=None, **options):
        for functions in ("unqualified_function_descs", "qualified_function_descs"):
            if function := self.derived_info[functions].get(function_name):
                return self._service.call_function(
                    uobject=self.uobject, ufunction=function.function, args=args, **options
                )
        assert function_name in self._sp_funcs.names
        arguments = {"uobject": packed(self.uobject), "name": function_name}
        return self._service._call("call_sp_func", arguments, self._sp_funcs.bundle, default={})

    def get(self, **options):
        return self.get_property_value(self.property_name, **options)

    def get_property_value(self, property_name, **options):
        assert property_name
        return self._service.get_property_value_for_object(self.uobject, property_name, **options)

    def set_property_value(self, property_name, property_value, notify_editor=False):
        assert property_name
        self._service.set_property_value_for_object(self.uobject, property_name, property_value, notify_editor)

    def get_properties(self, **options):
        assert not self.property_name
        return self._service.get_properties_for_object(self.uobject, **options)

    def set_properties(self, properties, notify_editor=False, **options):
        assert not self.property_name
        return self._service.set_properties_for_object(self.uobject, properties, notify_editor, **options)

    def is_a(self, uclass):
        return self._service.to_uclass(uclass) in self.derived_info["static_class_desc"].derived_to_base_classes

    def is_top_level(self):
        return self._is_top_level

    def print_debug_info(self, prefix=""):
        for name in [
            *self.derived_info["qualified_function_descs"],
            *self._service.find_properties_as_dict(self.uclass),
        ]:
            log(prefix, name)

    def __getattr__(self, name):
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        if name in ("call_async", "send_async"):
            assert self._is_top_level and not self.property_name
            return self._through(getattr(self._service, name), "")
        if self.property_name:
            return self._through(self._service, self._path(name))
        if name in self._sp_funcs.names:
            return lambda arrays=None, unreal_objs=None, info="": self.call(name)
        if name not in self.derived_info["unqualified_function_descs"]:
            return self._through(self._service, name)

        def function(**args):
            options = {option: args.pop(option) for option in _OPTIONS if option in args}
            return self.call(name, args, **options)

        return function

    def __getitem__(self, index):
        assert self.property_name
        index = f'"{index}"' if isinstance(index, str) else index
        return self._through(self._service, f"{self.property_name}[{index}]")

    def __setattr__(self, name, value):
        if name.startswith("_") or name in _OWN:
            self.__dict__[name] = value
        else:
            assert self._is_top_level
            self.set_property_value(self._path(name), value)

    def _identity(self):
        return self.uobject, self.property_name, self._is_top_level

    def __eq__(self, other):
        return isinstance(other, UnrealObject) and self._identity() == other._identity()

    def __hash__(self):
        return hash(self._identity())

    def __repr__(self):
        return f"UnrealObject(uobject={self.uobject}, property_name={self.property_name!r})"


def get_unreal_object(service, uobject=None, uclass=None, with_sp_funcs=False):
    """Asks the engine for whichever of the two is not given, so it works only inside a block."""
    uobject = None if uobject is None else to_handle(uobject)
    uclass = None if uclass is None else service.to_uclass(uclass)
    given = [handle for handle in (uobject, uclass) if handle]
    if not given or not all(handle.ptr for handle in given):
        return None
    uobject = uobject or service.get_default_object(uclass, create_if_needed=False, as_handle=True)
    uclass = uclass or service.get_class(uobject, as_handle=True)
    assert uobject.ptr and uclass.ptr
    wrapper = UnrealObject(service, uobject, uclass, service.get_static_class_derived_info(uclass))
    if with_sp_funcs:
        wrapper.initialize_sp_funcs()
    return wrapper
