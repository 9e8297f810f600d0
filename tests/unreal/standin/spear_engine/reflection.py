"""Entry points that describe classes, structs and functions. Maps come sorted by key, as from a std::map."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace

from tests.unreal.standin.spear_engine.faults import check
from tests.unreal.standin.unreal import STRUCTS, Function, Type, UClass

_FUNCTION_FLAGS = {
    "static": "FUNC_Static",
    "pure": "FUNC_BlueprintPure",
    "const": "FUNC_Const",
    "editor_only": "FUNC_EditorOnly",
}
_PROPERTY_FLAGS = {
    "edit": "CPF_Edit",
    "edit_const": "CPF_EditConst",
    "blueprint_visible": "CPF_BlueprintVisible",
    "blueprint_read_only": "CPF_BlueprintReadOnly",
    "private": "CPF_NativeAccessSpecifierPrivate",
    "transient": "CPF_Transient",
    "editor_only": "CPF_EditorOnly",
}
_DELEGATES = {"AActor": {"OnDestroyed": "FActorDestroyedSignature", "OnActorHit": "FActorHitSignature"}}


@dataclass(eq=False)
class Member:
    """An FProperty: a member of a class or a struct, or a parameter."""

    name: str
    type: object
    flags: list
    cpp: str


def as_map(pairs, same=str.lower):
    """Entries whose keys collide are left out."""
    uses = Counter(same(key) for key, _ in pairs)
    return dict(sorted((pair for pair in pairs if uses[same(pair[0])] == 1), key=lambda pair: pair[0]))


def _inherited(flags):
    return flags is None or bool({"Default", "IncludeSuper", "IncludeAll"} & set(flags))


def _as_member_type(type_):
    return f"TObjectPtr<{type_.cpp[:-1]}>" if type_.cpp.endswith("*") else type_.cpp


class Reflection:
    def __init__(self, engine, handles, codec):
        self.engine, self.of, self.codec, self._members = engine, handles.of, codec, {}
        self.properties_of = cache(self._properties_of)

    def _properties_of(self, uclass):
        return {member.name.lower(): member for member in self.members(uclass)}

    def members(self, ustruct, field_iteration_flags=None):
        if isinstance(ustruct, UClass) and _inherited(field_iteration_flags):
            return [member for uclass in ustruct.lineage for member in self.members(uclass, [])]
        if id(ustruct) not in self._members:
            self._members[id(ustruct)] = list(self._declared(ustruct))
        return self._members[id(ustruct)]

    def _declared(self, ustruct):
        if isinstance(ustruct, Type):
            for name, field in ustruct.fields.items():
                yield Member(name, field, ["CPF_Edit", "CPF_BlueprintVisible"], _as_member_type(field))
        elif isinstance(ustruct, Function):
            for param in ustruct.params:
                flags = ["CPF_Parm"] + ["CPF_OutParm"] * bool(param.out or param.const_ref)
                flags += ["CPF_ConstParm", "CPF_ReferenceParm"] * bool(param.const_ref)
                yield Member(param.name, param.type, flags, param.type.cpp)
            if returns := ustruct.returns:
                yield Member("ReturnValue", returns, ["CPF_Parm", "CPF_OutParm", "CPF_ReturnParm"], returns.cpp)
        else:
            for name, prop in self.engine.properties(ustruct, inherited=False).items():
                flags = [flag for ours, flag in _PROPERTY_FLAGS.items() if ours in prop.flags]
                yield Member(name, prop.type, flags, _as_member_type(prop.type))
            for name, cpp in _DELEGATES.get(ustruct.cpp_name, {}).items():
                yield Member(name, SimpleNamespace(kind="delegate", cpp=cpp), ["CPF_BlueprintAssignable"], cpp)

    def functions(self, uclass, field_iteration_flags=None):
        owners = uclass.lineage if _inherited(field_iteration_flags) else [uclass]
        return [function for owner in owners for function in self.engine.functions(owner, inherited=False).values()]

    def key(self, field):
        return f"{field.owner.cpp_name}::{field.name}" if isinstance(field, Function) else self.codec.spelt(field.name)

    def flags(self, field):
        return self.get_function_flags(field) if isinstance(field, Function) else field.flags

    def _summary(self, uclass):
        return {
            "name": uclass.cpp_name,
            "static_class": self.of(uclass),
            "derived_to_base_classes": [self.of(base) for base in uclass.lineage],
            "derived_to_base_class_names": [base.cpp_name for base in uclass.lineage],
            "function_descs": {},
        }

    def get_static_class_descs(self):
        return [self._summary(uclass) for uclass in self.engine.classes()]

    def get_static_class_desc(self, uclass):
        descs = {
            self.key(function): {
                "function": self.of(function),
                "function_name": function.name,
                "static_class": self.of(function.owner),
                "static_class_name": function.owner.cpp_name,
            }
            for function in sorted(self.functions(uclass), key=self.key)
        }
        return self._summary(uclass) | {"function_descs": descs}

    def get_static_struct_descs(self):
        return [self.get_static_struct_desc(struct) for struct in STRUCTS.values()]

    def get_static_struct_desc(self, ustruct):
        return {"name": self.get_type_for_struct_as_string(ustruct), "static_struct": self.of(ustruct)}

    def get_static_struct(self, ustruct):
        return self.of(ustruct)

    def get_static_class(self, uclass):
        return self.of(uclass)

    def find_static_structs(self):
        return [self.of(struct) for struct in STRUCTS.values()]

    def find_static_structs_as_dict(self, include_path):
        return as_map([(name, self.of(struct)) for name, struct in STRUCTS.items()])

    def find_static_classes(self):
        return [self.of(uclass) for uclass in self.engine.classes()]

    def find_static_classes_as_dict(self, include_path):
        return self._class_map(self.engine.classes(), include_path)

    def _class_map(self, classes, include_path):
        if include_path:
            raise NotImplementedError("include_path is not modelled")
        return as_map([(uclass.cpp_name, self.of(uclass)) for uclass in classes])

    def _derived(self, uclass, recursive):
        return [each for each in self.engine.classes() if uclass in each.lineage[1 : None if recursive else 2]]

    def get_derived_classes(self, uclass, recursive):
        return [self.of(each) for each in self._derived(uclass, recursive)]

    def get_derived_classes_as_dict(self, uclass, recursive, include_path):
        return self._class_map(self._derived(uclass, recursive), include_path)

    def get_super_class(self, uclass):
        return self.of(uclass.base)

    def get_class(self, uobject):
        return self.of(uobject.cls)

    def get_default_object(self, uclass, create_if_needed):
        return self.of(self.engine.default_object(uclass))

    def get_type_for_class_as_string(self, uclass):
        return uclass.cpp_name

    def get_type_for_struct_as_string(self, ustruct):
        check(not isinstance(ustruct, Function), "A function has no C++ type")
        return ustruct.cpp if isinstance(ustruct, Type) else ustruct.cpp_name

    def get_type_for_property_as_string(self, prop):
        return prop.cpp

    def get_property_flags(self, prop):
        return prop.flags

    def get_function_flags(self, ufunction):
        flags = [flag for ours, flag in _FUNCTION_FLAGS.items() if ours in ufunction.flags]
        flags += ["FUNC_BlueprintCallable"] * bool({"callable", "pure"} & set(ufunction.flags))
        flags += ["FUNC_HasOutParms"] * any(param.out or param.const_ref for param in ufunction.params)
        return ["FUNC_Final", "FUNC_Native", "FUNC_Public", *flags]
