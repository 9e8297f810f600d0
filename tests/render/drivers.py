"""Render workers for drivers that the machine may not have."""

import os

from scenewright.render.gl import rasteriser
from scenewright.render.host import Host


def as_on_a_gpu(folder, backend):
    rasteriser.is_accelerated = lambda context: True
    return Host(folder, backend)


def aborting(folder, backend):
    if backend == "opengl":
        os._exit(3)
    return Host(folder, backend)
