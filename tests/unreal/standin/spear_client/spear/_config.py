"""A configuration in the manner of yacs. It is stricter than SPEAR's, which ignores a key that it does not know."""

import copy
import os
from pathlib import Path

import yaml

_OPEN = {"ENVIRONMENT_VARS", "COMMAND_LINE_ARGS"}
_WORLD = {"MAX_TIME_SECONDS": 5.0, "SLEEP_TIME_SECONDS": 1.0, "LOG_INTERVAL_SECONDS": 1.0}
_IDLE = _WORLD | {"MAX_TIME_SECONDS": 1000.0}
_DEFAULTS = {
    "SPEAR": {
        "LAUNCH_MODE": "none",
        **dict.fromkeys(["GAME_EXECUTABLE", "EDITOR_EXECUTABLE", "EDITOR_UPROJECT", "EDITOR_LAUNCH_MODE"], ""),
        "ENVIRONMENT_VARS": {},
        "LAUNCHER": {
            "COMMAND_LINE_ARGS": {"resx": 512, "resy": 512, "graphicsadapter": 0}
            | dict.fromkeys(["windowed", "nosound", "stdout", "fullstdoutlogoutput", "nologtimes"]),
            "TEMP_DIR": "tmp",
            "TEMP_CONFIG_FILE": "config.yaml",
            "TERMINATE_MAX_TIME_SECONDS": 10.0,
            "TERMINATE_SLEEP_TIME_SECONDS": 0.05,
        },
        "CLIENT": {
            "RPC_SERVER_ADDRESS": "127.0.0.1",
            "INTERNAL_TIMEOUT_SECONDS": 2.0,
            "INITIALIZE_MAX_TIME_SECONDS": 120.0,
            "INITIALIZE_SLEEP_TIME_SECONDS": 0.1,
            "SUPPRESS_DEFAULT_LOGGING": False,
            "FORCE_RETURN_ALIGNED_ARRAYS": False,
            "VERBOSE_RPC_CALLS": False,
            "VERBOSE_ALLOCATIONS": False,
            "VERBOSE_EXCEPTIONS": True,
        },
        "INSTANCE": {
            "GET_GAME_WAIT_FOR_WORLD_INITIALIZED": _WORLD,
            "GET_EDITOR_WAIT_FOR_WORLD_INITIALIZED": _WORLD,
            "GET_GAME_WAIT_FOR_ENGINE_IDLE": _IDLE,
            "GET_EDITOR_WAIT_FOR_ENGINE_IDLE": _IDLE,
        },
        "ENGINE_SERVICE": {"PRINT_CALL_DEBUG_INFO": False},
        "UNREAL_OBJECT": {"PRINT_CALL_DEBUG_INFO": False},
        "SEGMENTATION_SERVICE": {"VISUAL_DEBUGGING": False},
    },
    "SP_SERVICES": {
        "RPC_SERVICE": {"RPC_SERVER_PORT": 30000},
        "ENGINE_SERVICE": {"WATCHDOG_MAX_TIME_SECONDS": 10.0, "WATCHDOG_SLEEP_TIME_SECONDS": 1.0},
        "INITIALIZE_ENGINE_SERVICE": {
            "OVERRIDE_FIXED_DELTA_TIME": True,
            "FIXED_DELTA_TIME": 0.033333,
            "OVERRIDE_GAME_DEFAULT_MAP": False,
            "GAME_DEFAULT_MAP": "",
        },
        "WORLD_REGISTRY_SERVICE": {
            "OVERRIDE_GAME_PAUSED": True,
            "GAME_PAUSED": True,
            "SPAWN_SP_STABLE_NAME_MANAGER": True,
        },
    },
}


class CfgNode(dict):
    def __init__(self, values, is_open=False):
        super().__init__({k: CfgNode(v, k in _OPEN) if isinstance(v, dict) else v for k, v in values.items()})
        self.__dict__.update(_frozen=False, _open=is_open)

    def __getattr__(self, name):
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name, value):
        if self._frozen:
            raise AttributeError(f"{name} cannot be set: the CfgNode is immutable")
        self[name] = value

    def __setitem__(self, name, value):
        if name not in self and not self._open:
            raise KeyError(f"Non-existent config key: {name}")
        assert type(value) in (str, int, float, bool, list, tuple, type(None), CfgNode)
        super().__setitem__(name, value)

    def __deepcopy__(self, _):
        twin = CfgNode(self, self._open)
        twin._lock(self._frozen)
        return twin

    def clone(self):
        return copy.deepcopy(self)

    def freeze(self):
        self._lock(True)

    def defrost(self):
        self._lock(False)

    def is_frozen(self):
        return self._frozen

    def merge_from_file(self, cfg_filename):
        self.merge_from_other_cfg(yaml.safe_load(Path(cfg_filename).read_text(encoding="utf-8")) or {})

    def merge_from_other_cfg(self, cfg_other):
        for name, value in cfg_other.items():
            if isinstance(self.get(name), CfgNode):
                self[name].merge_from_other_cfg(value)
            elif self.get(name) is not None and value is not None and type(value) is not type(self[name]):
                raise ValueError(f"Type mismatch for config key: {name}")
            else:
                self[name] = value

    def dump(self, **kwargs):
        return yaml.safe_dump(self._plain(), **kwargs)

    def _plain(self):
        return {name: value._plain() if isinstance(value, CfgNode) else value for name, value in self.items()}

    def _lock(self, frozen):
        self.__dict__["_frozen"] = frozen
        for child in self.values():
            if isinstance(child, CfgNode):
                child._lock(frozen)


def get_config(user_config_files=None):
    config = CfgNode(_DEFAULTS)
    for file in user_config_files or []:
        config.merge_from_file(file)
    config.freeze()
    return config


def configure_system(config):
    os.environ.update(config.SPEAR.ENVIRONMENT_VARS)
