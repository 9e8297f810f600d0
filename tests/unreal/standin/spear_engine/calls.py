"""Entry points that call functions, and read and write properties."""

import copy
import json
import re
from functools import reduce
from operator import getitem

from tests.unreal.standin.spear_engine.encoding import parse
from tests.unreal.standin.spear_engine.faults import check, crash

_STEP = re.compile(r"([^.\[\]]+)(?:\[(\d+)\])?")


class Calls:
    def __init__(self, engine, codec, reflection):
        self.engine, self.codec, self.reflection = engine, codec, reflection

    def call_function(self, world, uobject, uclass, ufunction, args, world_context_object):
        target = self.engine.default_object(uclass) if uobject is None else uobject
        check(target is not None, "There is no object to call")
        if "static" in ufunction.flags:
            target = self.engine.default_object(ufunction.owner)
        elif not target.is_a(ufunction.owner):
            crash(f"{ufunction.name} was called on {target.name}")
        given, names = {name.lower(): text for name, text in args.items()}, {p.name.lower() for p in ufunction.params}
        check(len(given) == len(args) and given.keys() <= names, f"Unknown parameters among {list(args)}")
        values = {}
        for param in ufunction.params:
            key = param.name.lower()
            if key == world_context_object.lower():
                check(key not in given, f"{param.name} must not be passed")
                values[param.name] = world
            elif key in given:
                values[param.name] = _merged(param.type.blank(), self.codec.read(given[key], param.type))
            else:
                check(param.default is None or not self.engine.editor, f"{param.name} has a default, so must be passed")
        inputs = {p.name: values[p.name] for p in ufunction.params if p.name in values and not p.out}
        values |= self.engine.call(target, ufunction.name, inputs)
        return {
            self.codec.spelt(member.name): [self.codec.write(_or_blank(values, member), member.type), member.cpp]
            for member in sorted(self.reflection.members(ufunction), key=lambda member: member.name)
        }

    def _member(self, uobject, name):
        member = self.reflection.properties_of(uobject.cls).get(name.lower())
        check(member, f"{uobject.cls.name} has no property {name}")
        check(member.type.kind != "delegate", f"{member.cpp} is an unsupported type")
        return member

    def _resolve(self, uobject, path):
        """The last object on the path, its property, the keys that lead on from there, and the type at the end."""
        member, keys, type_ = None, [], None
        for step in path.split("."):
            check(match := _STEP.fullmatch(step), f"{path} is not a property path")
            name, index = match.groups()
            if type_ is not None and type_.kind == "struct":
                fields = [field for field in type_.fields if field.lower() == name.lower()]
                check(fields, f"{type_.cpp} has no property {name}")
                keys, type_ = [*keys, fields[0]], type_.fields[fields[0]]
            else:
                if type_ is not None:
                    uobject = self._read(uobject, member, keys)
                    check(type_.kind == "object" and uobject is not None, f"{path} leads nowhere")
                member, keys = self._member(uobject, name), []
                type_ = member.type
            if index is not None:
                check(type_.kind == "array" and int(index) < len(self._read(uobject, member, keys)), f"No {step}")
                keys, type_ = [*keys, int(index)], type_.item
        return uobject, member, keys, type_

    def _read(self, uobject, member, keys):
        return reduce(getitem, keys, self.engine.get(uobject, member.name))

    def get_property_value_for_object(self, uobject, property_name):
        uobject, member, keys, type_ = self._resolve(uobject, property_name)
        return [self.codec.write(self._read(uobject, member, keys), type_), type_.cpp if keys else member.cpp]

    def set_property_value_for_object(self, uobject, property_name, property_value, notify_editor):
        uobject, member, keys, type_ = self._resolve(uobject, property_name)
        value = _replaced(self.engine.get(uobject, member.name), keys, self.codec.read(property_value, type_))
        self.engine.set(uobject, member.name, value, notify=notify_editor and self.engine.editor)

    def _selected(self, uobject, check_property_flags, skip_property_flags, force_no_skip):
        wanted = set(check_property_flags or []) - {"CPF_None"}
        skipped = set() if force_no_skip else set(skip_property_flags or ["CPF_Deprecated", "CPF_Transient"])
        for member in self.reflection.members(uobject.cls):
            flags = set(member.flags)
            if member.type.kind != "delegate" and not flags & skipped and (not wanted or flags & wanted):
                yield member

    def get_properties_for_object(self, uobject, **flags):
        plain = {
            self.codec.spelt(member.name): self.codec.plain(self.engine.get(uobject, member.name), member.type, True)
            for member in self._selected(uobject, **flags)
        }
        return json.dumps(plain)

    def set_properties_for_object(self, uobject, properties, notify_editor, **flags):
        """Unlike a single write, this ignores a name that it does not know."""
        check(isinstance(given := parse(properties), dict), "The properties are not a dictionary")
        given = {name.lower(): value for name, value in given.items()}
        for member in self._selected(uobject, **flags):
            if member.name.lower() in given:
                value = self.codec.value(given[member.name.lower()], member.type, True)
                self.engine.set(uobject, member.name, value, notify=notify_editor and self.engine.editor)


def _or_blank(values, member):
    return values[member.name] if member.name in values else member.type.blank()


def _merged(old, new):
    if isinstance(new, dict):
        return old | {key: _merged(old[key], value) for key, value in new.items()}
    return new


def _replaced(whole, keys, part):
    if not keys:
        return _merged(whole, part)
    whole = copy.copy(whole)
    whole[keys[0]] = _replaced(whole[keys[0]], keys[1:], part)
    return whole
