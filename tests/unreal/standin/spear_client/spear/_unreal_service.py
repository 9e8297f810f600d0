"""`unreal_service`: turns arguments into handles and text, and results into wrappers."""

from collections import Counter
from types import SimpleNamespace

from ._entry_points import ENTRY_POINTS
from ._objects import get_unreal_object
from ._values import (
    CaseInsensitiveDict,
    Future,
    PropertyValue,
    UnrealClass,
    UnrealStruct,
    each,
    packed,
    to_case_insensitive,
    to_dict,
    to_handle,
    to_json_string,
    unpacked,
)
from ._wire import NULL

_HANDLES = {"uobject", "actor", "component", "owner", "parent", "prop", "ufunction", "outer", "sandbox"}
_JSON = {"properties", "property_value", "location", "rotation", "spawn_parameters"}
_TEXT = {"name", "filename", "tag", "command"}
_AS_OBJECT = ["as_handle", "as_unreal_object", "with_sp_funcs"]
_AS_ANY = ["as_value", "as_handle", "as_unreal_struct", "as_unreal_class", "as_unreal_object", "with_sp_funcs"]
_OPTIONS = {
    "object": _AS_OBJECT,
    "class": ["as_handle", "as_unreal_class"],
    "struct": ["as_handle", "as_unreal_struct"],
    "value": ["as_raw_value", *_AS_ANY],
}
_NO_DESC = {"name": "", "static_class": NULL, "function_descs": {}}
_NO_DESC |= {"derived_to_base_classes": [], "derived_to_base_class_names": []}
_BLANK = {"text": "", "json": "", "bool": False, "void": None, "value": ["", ""], "desc": _NO_DESC}
_NEED_WORLD = ("find_actor", "spawn_actor", "get_subsystem", "execute_console_command")


def _binder(name, params):
    """A function with just these parameters, so that a wrong call is Python's own TypeError."""
    bind = eval(f"lambda {params}: locals()")
    bind.__qualname__ = name
    return bind


def _chosen(options):
    """The options that were given. None means not given, False is refused, and they exclude each other."""
    given = {name: value for name, value in options.items() if value is not None}
    forms = given.keys() - {"with_sp_funcs"}
    assert all(given[form] for form in forms) and len(forms) <= 1
    assert "with_sp_funcs" not in given or forms <= {"as_unreal_object"}
    return given


def _handles(value):
    return each(value, lambda leaf: unpacked(leaf) if isinstance(leaf, tuple) else leaf)


def _desc(fields):
    desc = SimpleNamespace(**_handles(fields))
    if "function_descs" in fields:
        desc.function_descs = {name: SimpleNamespace(**function) for name, function in desc.function_descs.items()}
    return desc


def _parsed(text, type_id):
    return PropertyValue(to_case_insensitive(to_dict(text)), type_id)


def _pointee(type_id):
    inner = type_id.removeprefix("TArray<").removesuffix(">") if type_id.startswith("TArray<") else type_id
    if inner.startswith("TSubclassOf<") or inner in ("UClass*", "TObjectPtr<UClass>"):
        return "class"
    return "object" if inner.endswith("*") or inner.startswith(("TObjectPtr<", "TWeakObjectPtr<")) else None


class Snapshot:
    """The classes and structs that were loaded when it was taken. Names resolve against these alone."""

    def __init__(self):
        self.classes = self.structs = None

    def take(self, frames):
        self.classes, self.structs = (
            frames._on_game_thread("sync", name, {}, lambda descs: [_desc(desc) for desc in descs], [])
            for name in ("get_static_class_descs", "get_static_struct_descs")
        )
        self.class_names, self.struct_names, self.derived = self._named(self.classes), self._named(self.structs), {}

    @staticmethod
    def _named(descs):
        uses = Counter(desc.name.lower() for desc in descs)
        return CaseInsensitiveDict({desc.name: desc for desc in descs if uses[desc.name.lower()] == 1})


class EntryPointCaller:
    """What lies under a service: it takes only handles and text, and parses nothing. Two entry points are modelled."""

    def __init__(self, service):
        self._service = service

    def call_on_game_thread(self, func_name, convert_func, *args):
        assert convert_func is None
        if func_name == "call_function":
            *handles, texts, context = args
            assert all(isinstance(text, str) for text in texts.values())
            arguments = dict(zip(("world", "uobject", "uclass", "ufunction"), map(packed, handles), strict=True))
            arguments |= {"args": texts, "world_context_object": context}
            return self._service._call(func_name, arguments, lambda got: {k: PropertyValue(*got[k]) for k in got}, {})
        if func_name == "get_property_value_for_object_as_string":
            arguments = {"uobject": packed(args[0]), "property_name": args[1]}
            name = func_name.removesuffix("_as_string")
            return self._service._call(name, arguments, lambda got: PropertyValue(*got), _BLANK["value"])
        raise NotImplementedError(f"The stand-in does not model the entry point {func_name}")


class UnrealService:
    def __init__(self, frames, snapshot, mode="sync", top=None):
        self.entry_point_caller = EntryPointCaller(self)
        self._frames, self._snapshot, self._mode, self._top, self._world = frames, snapshot, mode, top or self, None
        if top is None:
            self.call_async = UnrealService(frames, snapshot, "async", self)
            self.send_async = UnrealService(frames, snapshot, "send", self)

    def is_top_level_service(self):
        return self._top is self

    def get_world(self):
        assert self._top._world is not None
        return self._top._world

    def rebuild_cache(self):
        self._snapshot.take(self._frames)

    def get_static_class_descs(self):
        return self._snapshot.classes

    def get_static_struct_descs(self):
        return self._snapshot.structs

    def get_static_class_descs_by_name(self):
        return self._snapshot.class_names

    def get_static_struct_descs_by_name(self):
        return self._snapshot.struct_names

    def get_static_class_descs_by_id(self):
        return {desc.static_class: desc for desc in self._snapshot.classes}

    def get_static_class_derived_info(self, uclass):
        uclass, known = self.to_uclass(uclass), self._snapshot.derived
        if uclass not in known:
            desc = self._top.get_static_class_desc(uclass)
            order = desc.derived_to_base_classes
            base_first = sorted(desc.function_descs.values(), key=lambda function: -order.index(function.static_class))
            known[uclass] = {
                "static_class_desc": desc,
                "qualified_function_descs": CaseInsensitiveDict(desc.function_descs),
                "unqualified_function_descs": CaseInsensitiveDict({f.function_name: f for f in base_first}),
            }
        if self._mode == "async":
            return Future(lambda: known[uclass])
        return known[uclass] if self._mode == "sync" else None

    def to_uclass(self, uclass):
        if isinstance(uclass, str) and not uclass.startswith("0x"):
            assert uclass in self._snapshot.class_names
            return self._snapshot.class_names[uclass].static_class
        assert getattr(uclass, "_field", "uclass") == "uclass"
        return to_handle(uclass)

    def to_ustruct(self, ustruct):
        if isinstance(ustruct, str) and not ustruct.startswith("0x"):
            assert ustruct in self._snapshot.struct_names  # The name of a class will not do.
            return self._snapshot.struct_names[ustruct].static_struct
        assert getattr(ustruct, "_field", "") != "uobject"
        return to_handle(ustruct)

    def flush_output_log_messages(self):
        assert self.is_top_level_service()
        return SimpleNamespace(**self._frames._on_worker("flush_output_log_messages"))

    def call_function(
        self, uobject=None, uclass=None, ufunction=None, args=None, world_context_object="WorldContextObject", **options
    ):
        assert (uobject is None) != (uclass is None) and ufunction is not None
        options = options and _chosen(_bind_call_options(**options))

        def convert(result):
            values = CaseInsensitiveDict({name: _parsed(*value) for name, value in result.items()})
            if "as_raw_dict" in options:
                return values
            if "as_dict" in options:
                return CaseInsensitiveDict({name: value.value for name, value in values.items()})
            if "ReturnValue" in values:
                return self._from_value(values["ReturnValue"], options)
            assert not options
            return None

        arguments = {
            "world": packed(self.get_world()),
            "uobject": NULL if uobject is None else packed(to_handle(uobject)),
            "uclass": NULL if uclass is None else packed(self.to_uclass(uclass)),
            "ufunction": packed(to_handle(ufunction)),
            "args": {name: to_json_string(value) for name, value in (args or {}).items()},
            "world_context_object": world_context_object,
        }
        return self._call("call_function", arguments, convert, {})

    def _call(self, name, arguments, convert=None, default=None):
        return self._frames._on_game_thread(self._mode, name, arguments, convert, default)

    def _argument(self, name, value):
        if name in ("uclass", "subsystem_uclass"):
            return packed(self.to_uclass(value))
        if name == "ustruct":
            return packed(self.to_ustruct(value))
        if name in _HANDLES:
            return packed(to_handle(value))
        if name in _JSON:
            return to_json_string({} if value is None and not name.startswith("prop") else value)
        if name.startswith(("include_", "notify_")):
            expected = bool
        else:
            expected = str if name in _TEXT or name.endswith("_name") else object
        if not isinstance(value, expected):
            raise TypeError(f"incompatible function argument: {name}")
        return value

    def _from_value(self, value, options):
        if "as_raw_value" in options:
            return value
        asked = [form.removeprefix("as_unreal_") for form in options if form.startswith("as_unreal_")]
        kind = "handle" if "as_handle" in options else asked[0] if asked else _pointee(value.type_id)
        if "as_value" in options or kind is None:
            return value.value
        return self._wrapped(to_handle(value.value), kind, options)

    def _wrapped(self, handles, kind, options):
        if kind == "object" and "as_handle" not in options:
            uclass = None if options.get("as_unreal_object", True) is True else options["as_unreal_object"]
            return each(handles, lambda one: get_unreal_object(self._top, one, uclass, options.get("with_sp_funcs")))
        proxy = None if "as_handle" in options else {"class": UnrealClass, "struct": UnrealStruct}.get(kind)
        return each(handles, lambda one: proxy(self._top, one) if one.ptr else None) if proxy else handles

    def _result(self, result, kind, shape, options):
        if kind == "value":
            return self._from_value(_parsed(*result), options)
        if kind == "json":
            return to_case_insensitive(to_dict(result, {}))
        if kind == "desc":
            return _desc(result)
        result = self._wrapped(_handles(result), kind, options)
        return CaseInsensitiveDict(result) if shape == "{}" else result


def _method(name, params, returns):
    kind = returns.rstrip("[]").removesuffix("{}").removesuffix("{Aa}")
    shape, option_names = returns.removeprefix(kind), _OPTIONS.get(kind, [])
    bind = _binder(name, ", ".join(filter(None, [params, *(f"{option}=None" for option in option_names)])))
    blank = _BLANK.get(kind, NULL) if not shape else [] if shape == "[]" else {}

    def method(self, *args, **kwargs):
        given = bind(*args, **kwargs)
        options = _chosen({option: given.pop(option) for option in option_names})
        arguments = {key: self._argument(key, value) for key, value in given.items()}
        if name.startswith(_NEED_WORLD):
            arguments["world"] = packed(self.get_world())
        return self._call(name, arguments, lambda result: self._result(result, kind, shape, options), blank)

    return method


_bind_call_options = _binder("call_function", ", ".join(f"{o}=None" for o in ["as_raw_dict", "as_dict", *_AS_ANY]))
for _name, _signature in ENTRY_POINTS.items():
    setattr(UnrealService, _name, _method(_name, *_signature))
