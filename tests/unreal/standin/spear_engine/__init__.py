"""An engine with SPEAR's plugins, for the stand-in `spear` package in ../spear_client.

    with SpearEngine(folder, editor=False, level="Apartment") as unreal:    # play=True: an editor playing the level
        subprocess.run(..., env=os.environ | client_environment())          # whatever imports spear; unreal.port
        unreal.control.die("SetActorScale3D", nth=2)                        # see faults.py, and unreal/person.py
        unreal.restart()

    with Installation(folder) as installed:                                 # for SPEAR's launch modes
        installed.game, installed.editor, installed.uproject, installed.port
        installed.control, installed.pid, installed.arguments, installed.is_running()      # of the latest launch

Never import `spear` into the test process and then kill its engine: the client's watchdog ends whatever hosts it.
"""

from tests.unreal.standin.spear_engine.starting import CLIENT_PATH, Installation, SpearEngine, client_environment

__all__ = ["CLIENT_PATH", "Installation", "SpearEngine", "client_environment"]
