"""Any mesh file as triangles with their looks, in the file's own units and axes."""

import importlib

import numpy as np

from scenewright.core.errors import InvalidInput, ScenewrightError, how_to_install, quoted
from scenewright.exchange.bundle import MESHES, USD, Bundle, suffix_of
from scenewright.exchange.patches import MeshFile

# Each is imported when it is first needed, since some bring large libraries.
_READERS = {
    **dict.fromkeys((".gltf", ".glb"), "gltf.reading:read_gltf"),
    **dict.fromkeys(USD, "usd.reading:read_usd"),
    ".obj": "readers.obj:read_obj",
    ".stl": "readers.stl:read_stl",
    ".ply": "readers.ply:read_ply",
    ".dae": "readers.collada:read_collada",
}


def read_mesh(bundle: Bundle, name: str) -> MeshFile:
    if suffix_of(name) not in MESHES:
        raise InvalidInput(f"{quoted(name)} is not in a format that can be read. Use {', '.join(MESHES)}.")
    if bundle.read(name).startswith(b"version https://git-lfs"):
        raise InvalidInput(f"{quoted(name)} is only a Git LFS pointer. Fetch the file itself with `git lfs pull`.")
    module, _, function = _READERS[suffix_of(name)].partition(":")
    try:
        file: MeshFile = getattr(importlib.import_module(f"scenewright.exchange.{module}"), function)(bundle, name)
    except ScenewrightError:
        raise
    except Exception as error:  # A damaged file fails in any way at all.
        if isinstance(error, ImportError) and suffix_of(name) in USD:
            raise InvalidInput(f"{quoted(name)} is USD, which needs an extra. {how_to_install('usd')}") from None
        raise InvalidInput(f"{quoted(name)} cannot be read: {str(error)[:200].rstrip('.')}. Export it again.") from None
    if not file.patches:
        raise InvalidInput(f"{quoted(name)} holds no triangles: it is empty, damaged, or only points. Export a mesh.")
    if not all(np.isfinite(patch.positions[patch.triangles]).all() for patch in file.patches):
        raise InvalidInput(f"{quoted(name)} has a vertex that is not a finite number. Export it again.")
    return file._replace(notes=list(dict.fromkeys(file.notes)))
