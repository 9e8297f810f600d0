"""The parameters and the kind of result of each plain entry point of `unreal_service`.

A kind ending in [] is a list, in {} a dictionary that ignores case, and in {Aa} one that does not.
"""

_FIELDS = "field_iteration_flags=None"
_FLAGS = "check_property_flags=None, skip_property_flags=None, force_no_skip=False"
_LOAD = "uclass, outer=0, name='', filename='', load_flags=None, sandbox=0"
_OWNER = "include_actor_stable_name=False, include_actor_unreal_id=False"
_NEW = "uclass, object_flags=None"

ENTRY_POINTS = {
    "get_engine_subsystem": ("uclass", "object"),
    "get_editor_subsystem": ("uclass", "object"),
    "get_subsystem": ("subsystem_provider_class_name, subsystem_uclass", "object"),
    "get_static_class_desc": ("uclass", "desc"),
    "get_static_struct_desc": ("ustruct", "desc"),
    "get_static_class": ("uclass", "class"),
    "get_static_struct": ("ustruct", "struct"),
    "find_static_structs": ("", "struct[]"),
    "find_static_structs_as_dict": ("include_path=False", "struct{}"),
    "find_static_classes": ("", "class[]"),
    "find_static_classes_as_dict": ("include_path=False", "class{}"),
    "get_derived_classes": ("uclass, recursive=True", "class[]"),
    "get_derived_classes_as_dict": ("uclass, recursive=True, include_path=False", "class{}"),
    "get_super_class": ("uclass", "class"),
    "get_class": ("uobject", "class"),
    "get_default_object": ("uclass, create_if_needed=True", "object"),
    "get_type_for_class_as_string": ("uclass", "text"),
    "get_type_for_struct_as_string": ("ustruct", "text"),
    "get_type_for_property_as_string": ("prop", "text"),
    "get_function_flags": ("ufunction", "text[]"),
    "get_property_flags": ("prop", "text[]"),
    "get_properties_for_object": (f"uobject, {_FLAGS}", "json"),
    "set_properties_for_object": (f"uobject, properties, notify_editor=False, {_FLAGS}", "void"),
    "get_property_value_for_object": ("uobject, property_name", "value"),
    "set_property_value_for_object": ("uobject, property_name, property_value, notify_editor=False", "void"),
    "spawn_actor": ("uclass, location=None, rotation=None, spawn_parameters=None", "object"),
    "destroy_actor": ("actor, net_force=False, should_modify_level=True", "bool"),
    "load_object": (f"{_LOAD}, instancing_context=0", "object"),
    "load_class": (_LOAD, "class"),
    "add_object_to_root": ("uobject", "void"),
    "remove_object_from_root": ("uobject", "void"),
    "execute_console_command": ("command", "void"),
    "get_stable_name_for_actor": ("actor, include_unreal_id=False", "text"),
    "can_set_stable_name_for_actor": ("actor", "bool"),
    "set_stable_name_for_actor": ("actor, stable_name", "void"),
    "try_set_stable_name_for_actor": ("actor, stable_name", "bool"),
    "get_stable_name_for_component": (f"component, {_OWNER}", "text"),
    "get_actor_tags": ("actor", "text[]"),
    "get_component_tags": ("component", "text[]"),
    "create_component": (f"owner, component_name, {_NEW}", "object"),
    "create_scene_component_for_actor": (f"owner, scene_component_name, {_NEW}", "object"),
    "create_scene_component_for_scene_component": (f"owner, scene_component_name, {_NEW}", "object"),
    "create_scene_component_for_object": (f"owner, parent, scene_component_name, {_NEW}", "object"),
    "destroy_component": ("component, promote_children=False", "void"),
}


def _finders(many, one, kind, filters, before="", after="", keyed="", keys="{}"):
    """Each filter comes as a list, as a dictionary, and as one item that must be the only match."""
    for suffix, params in filters.items():
        listed = ", ".join(filter(None, [before, params, after]))
        ENTRY_POINTS[many + suffix] = (listed, f"{kind}[]")
        ENTRY_POINTS[f"{many}{suffix}_as_dict"] = (", ".join(filter(None, [listed, keyed])), kind + keys)
        if suffix:
            ENTRY_POINTS[one + suffix] = (listed, kind)


def _by(name, extra=""):
    filters = {"_by_name": f"{name}, ", "_by_tag": "tag, ", "_by_class": ""}
    filters |= dict.fromkeys(["_by_tags_any", "_by_tags_all"], "tags, ")
    return {"": ""} | {suffix: f"{params}uclass{extra}" for suffix, params in filters.items()}


_finders("find_actors", "find_actor", "object", _by("actor_name"), keyed="include_unreal_id=False", keys="{Aa}")
_filters = _by("component_name", ", include_from_child_actors=False")
_finders("get_components", "get_component", "object", _filters, "actor", keyed=_OWNER)
for _parent in ("actor", "scene_component"):
    _names = f"get_children_components_for_{_parent}", f"get_child_component_for_{_parent}"
    _finders(*_names, "object", _by("child_component_name"), "parent", "include_all_descendants=True", _OWNER)
for _many, _one, _owner in (("functions", "function", "uclass"), ("properties", "property", "ustruct")):
    _filters = {"": "", "_by_name": f"{_one}_name", "_by_flags_any": f"{_one}_flags", "_by_flags_all": f"{_one}_flags"}
    _finders(f"find_{_many}", f"find_{_one}", "handle", _filters, _owner, _FIELDS)
