from tests.unreal.standin.control import serve
from tests.unreal.standin.spear_engine.server import Server


def start(engine, commands, options):
    if getattr(options, "play", False):
        engine.start_play()
    return Server(engine, commands, options.port, watchdog=getattr(options, "watchdog", 10.0)).port


serve(start, ticking=False)
