"""A strict stand-in for the Python package of SPEAR v1.1.0, to be used with `tests.unreal.standin.spear_engine`.

Put the folder above this one on PYTHONPATH. As in the original, failures are bare assertions and the log goes to
stdout. A name that SPEAR lacks is lacking here; a service that it has and this does not raises NotImplementedError.
"""

from ._config import configure_system, get_config
from ._instance import Instance
from ._launcher import Launcher
from ._log import get_default_log_enabled, log, register_log_func, set_default_log_enabled, unregister_log_func
from ._objects import UnrealObject
from ._values import (
    CaseInsensitiveDict,
    Future,
    PropertyValue,
    SpHandle,
    UnrealClass,
    UnrealStruct,
    to_case_insensitive,
    to_case_sensitive,
    to_dict,
    to_handle,
    to_handle_from_string,
    to_json_string,
    to_long_string_from_handle,
    to_short_string_from_handle,
)

__version__ = "v1.1.0"
__can_import_spear_ext__ = True
__can_import_unreal__ = False

__all__ = [
    "CaseInsensitiveDict",
    "Future",
    "Instance",
    "Launcher",
    "PropertyValue",
    "SpHandle",
    "UnrealClass",
    "UnrealObject",
    "UnrealStruct",
    "configure_system",
    "get_config",
    "get_default_log_enabled",
    "log",
    "register_log_func",
    "set_default_log_enabled",
    "to_case_insensitive",
    "to_case_sensitive",
    "to_dict",
    "to_handle",
    "to_handle_from_string",
    "to_json_string",
    "to_long_string_from_handle",
    "to_short_string_from_handle",
    "unregister_log_func",
]
