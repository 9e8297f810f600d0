"""Handles, futures, dictionaries that ignore case, and the text form of arguments."""

import json
import numbers
from collections.abc import KeysView, Mapping
from dataclasses import dataclass

import numpy as np


class SpHandle:
    """Like the compiled original, it takes no arguments, is no integer, is always true and cannot be pickled."""

    __slots__ = ("object_index", "object_serial_number", "ptr")

    def __init__(self):
        self.ptr, self.object_index, self.object_serial_number = 0, -1, 0

    def __eq__(self, other):
        return isinstance(other, SpHandle) and packed(self) == packed(other)

    def __hash__(self):
        return hash(packed(self))

    def __reduce__(self):
        raise TypeError("cannot pickle 'SpHandle' object")

    def __repr__(self):
        return f"SpHandle(ptr={self.ptr:#x}, object_index={self.object_index})"


def packed(handle):
    return handle.ptr, handle.object_index, handle.object_serial_number


def unpacked(fields):
    handle = SpHandle()
    handle.ptr, handle.object_index, handle.object_serial_number = fields
    return handle


class Proxy:
    """Whatever wraps a handle, which it keeps in the attribute that `_field` names."""

    _field = ""


class UnrealStruct(Proxy):
    _field = "ustruct"

    def __init__(self, unreal_service, ustruct):
        self.ustruct = to_handle(ustruct)
        assert self.ustruct.ptr


class UnrealClass(Proxy):
    _field = "uclass"

    def __init__(self, unreal_service, uclass):
        self.uclass = to_handle(uclass)
        assert self.uclass.ptr


@dataclass(eq=False)
class PropertyValue:
    value: object
    type_id: str


class Future:
    def __init__(self, collect):
        self._collect = collect

    def get(self):
        collect, self._collect = self._collect, None
        assert collect
        return collect()


class CaseInsensitiveDict(dict):
    """Keeps the first spelling of each key. A plain copy of it is case-sensitive again."""

    def __init__(self, dict_=None):
        super().__init__(dict_ or {})
        self._spellings = {key.lower(): key for key in self}
        assert len(self._spellings) == len(self)

    def _spelt(self, key):
        return self._spellings.get(key.lower(), key) if isinstance(key, str) else key

    def __getitem__(self, key):
        return super().__getitem__(self._spelt(key))

    def __setitem__(self, key, value):
        super().__setitem__(self._spellings.setdefault(key.lower(), key), value)

    def __delitem__(self, key):
        self.pop(key)

    def __contains__(self, key):
        return super().__contains__(self._spelt(key))

    def __eq__(self, other):
        assert isinstance(other, Mapping)
        return len(self) == len(other) and all(key in self and self[key] == value for key, value in other.items())

    def __ne__(self, other):
        return not self == other

    def __reduce__(self):
        return CaseInsensitiveDict, (dict(self),)

    def get(self, key, default=None):
        return super().get(self._spelt(key), default)

    def keys(self):
        return KeysView(self)

    def pop(self, key, *default):
        return super().pop(self._spellings.pop(key.lower(), key), *default)

    def update(self, *args, **kwargs):
        for key, value in dict(*args, **kwargs).items():
            self[key] = value

    def copy(self):
        return CaseInsensitiveDict(self)


def _rebuilt(obj, kind, recursive):
    if isinstance(obj, dict):
        return kind({key: _rebuilt(value, kind, True) for key, value in obj.items()} if recursive else obj)
    return [_rebuilt(item, kind, True) for item in obj] if recursive and isinstance(obj, list) else obj


def to_case_insensitive(obj, recursive=True):
    return _rebuilt(obj, CaseInsensitiveDict, recursive)


def to_case_sensitive(obj, recursive=True):
    return _rebuilt(obj, dict, recursive)


def each(obj, convert):
    """Converts the leaves of lists and dictionaries."""
    if isinstance(obj, list):
        return [each(item, convert) for item in obj]
    if isinstance(obj, dict):
        return type(obj)({key: each(value, convert) for key, value in obj.items()})
    return convert(obj)


def to_handle(obj):
    if isinstance(obj, SpHandle):
        return obj
    if isinstance(obj, Proxy):
        return getattr(obj, obj._field)
    if isinstance(obj, str):
        return to_handle_from_string(obj)
    if isinstance(obj, list | dict):
        return each(obj, to_handle)
    assert isinstance(obj, numbers.Integral) and not isinstance(obj, bool)
    return unpacked((int(obj), -1, 0))


def to_handle_from_string(string):
    pointer, *rest = string.split(":")
    assert pointer.startswith("0x") and len(rest) in (0, 2)
    return unpacked((int(pointer, 16), *map(int, rest or (-1, 0))))


def to_short_string_from_handle(handle):
    assert isinstance(handle, SpHandle)
    return f"0x{handle.ptr:016x}"


def to_long_string_from_handle(handle):
    return f"{to_short_string_from_handle(handle)}:{handle.object_index}:{handle.object_serial_number}"


def _jsonable(obj):
    if isinstance(obj, np.generic | np.ndarray):
        obj = obj.tolist()
    if isinstance(obj, str | numbers.Number):
        return obj
    if isinstance(obj, list):
        return [_jsonable(item) for item in obj]
    if isinstance(obj, dict):
        assert len({str(key).lower() for key in obj}) == len(obj)
        return {key: _jsonable(value) for key, value in obj.items()}
    if isinstance(obj, SpHandle | Proxy):
        assert not getattr(obj, "property_name", "") and getattr(obj, "_is_top_level", True)
        return to_long_string_from_handle(to_handle(obj))
    return json.dumps(obj)  # So None and tuples become text, even inside a list or a dictionary.


def to_json_string(obj):
    plain = _jsonable(obj)
    return str(plain) if isinstance(plain, str) else json.dumps(plain)


def to_dict(json_string, default_value=None):
    try:
        return json.loads(json_string)
    except json.JSONDecodeError:
        return json_string if default_value is None else default_value
