"""A strict stand-in for the editor's Remote Control HTTP server, as of Unreal 5.8, in a process of its own.

    with RemoteControl(folder, level="Apartment") as unreal:
        connect(unreal.url)
        unreal.control.drop(function="K2_SetActorTransform")     # faults.py lists the faults
        unreal.control.counts()                                  # and traffic.py what is recorded
        unreal.control.settle()                                  # ends the ongoing change now; see ongoing.py
        unreal.restart()

It has no WebSocket, presets or thumbnails. Error messages hold the phrases by which the editor's are recognised, and
break lines where those do, but are otherwise worded differently. Status 500 always means a fault of the stand-in.
"""

from tests.unreal.standin.control import HOST, StandIn
from tests.unreal.standin.remote_control.settings import write_permissive_ini

OTHER_DISK = "OtherDisk"


class RemoteControl(StandIn):
    def __init__(self, project, permissive=True, passphrase=None, shared_disk=True, **options):
        """`permissive` writes an ini that allows every function, behind `passphrase` if given. Otherwise the project's
        own counts, and without one most calls are blocked. It is read at each start.

        Without `shared_disk`, the files that the engine writes land under the project's `OTHER_DISK` folder.
        """
        if permissive:
            write_permissive_ini(project, passphrase)
        super().__init__(__name__, project, shared_disk=shared_disk, **options)

    @property
    def url(self):
        return f"http://{HOST}:{self.port}"
