"""The engine as SPEAR launches it: it reads the configuration file, and outlives the client that started it."""

import json
import sys
import time
from pathlib import Path

import psutil
import yaml

from tests.unreal.standin.control import ControlServer
from tests.unreal.standin.spear_engine.server import Server
from tests.unreal.standin.unreal import Engine


def main(level, actors, project, editor, record, owner):
    flags = dict(argument[1:].partition("=")[::2] for argument in sys.argv[1:] if argument.startswith("-"))
    config = yaml.safe_load(Path(flags["sp-config-file"]).read_text(encoding="utf-8"))["SP_SERVICES"]
    startup, worlds = config["INITIALIZE_ENGINE_SERVICE"], config["WORLD_REGISTRY_SERVICE"]
    if startup["OVERRIDE_GAME_DEFAULT_MAP"]:
        level = startup["GAME_DEFAULT_MAP"].rpartition("/")[2].partition(".")[0]
    engine = Engine(level, editor=editor and "game" not in flags, project=project, actors=actors)
    control, me = ControlServer(engine), psutil.Process()
    facts = {"pid": me.pid, "created": me.create_time(), "control_port": control.port, "arguments": sys.argv[1:]}
    Path(record).write_text(json.dumps(facts))
    print("LogInit: Engine is initialized.", flush=True)
    Server(
        engine,
        control.commands,
        config["RPC_SERVICE"]["RPC_SERVER_PORT"],
        watchdog=config["ENGINE_SERVICE"]["WATCHDOG_MAX_TIME_SECONDS"],
        paused=worlds["OVERRIDE_GAME_PAUSED"] and worlds["GAME_PAUSED"],
        name_manager=worlds["SPAWN_SP_STABLE_NAME_MANAGER"],
        viewport=[int(flags.get(side) or 512) for side in ("resx", "resy")],
    )
    while psutil.pid_exists(owner):
        time.sleep(0.5)
