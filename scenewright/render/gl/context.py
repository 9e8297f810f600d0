"""An OpenGL 3.3 context with no window, and programs from the shader files."""

import functools
import re
import sys
from collections.abc import Mapping
from importlib import resources
from typing import Any

import moderngl
import numpy as np

from scenewright.core.errors import Unavailable

_PROCESSOR_DRIVERS = re.compile(r"llvmpipe|softpipe|swrast|swiftshader|software|basic render", re.IGNORECASE)
_MOST_EGL_DEVICES = 8
_STEADY = re.compile(r"^steady (\w+) ([^;]+);", re.MULTILINE)
_UNROLLED = re.compile(r"^( *)#unroll (\w+) (\w+)\n(.*?)^\1#end\n", re.MULTILINE | re.DOTALL)


def is_accelerated(context: moderngl.Context) -> bool:
    return not _PROCESSOR_DRIVERS.search(context.info["GL_RENDERER"])


def open_context() -> moderngl.Context:
    """A context on a GPU if there is one, and else on a driver that draws on the processor."""
    choices: list[dict[str, Any]] = [{}]  # the platform's own: WGL, CGL or X11
    if sys.platform == "linux":
        # Named outright, since glcontext otherwise searches with ldconfig and then wants the development packages.
        egl = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
        choices = [{**egl, "device_index": index} for index in range(_MOST_EGL_DEVICES)]
        choices.append({"libgl": "libGL.so.1", "libx11": "libX11.so.6"})
    slow, failures = None, []
    for choice in choices:
        try:
            context = moderngl.create_context(require=330, standalone=True, **choice)
        except Exception as error:  # glcontext raises nothing narrower.
            failures.append(str(error))
            continue
        if is_accelerated(context):
            return context
        context.release()
        slow = choice if slow is None else slow
    if slow is None:
        raise Unavailable(f"OpenGL 3.3 did not start ({failures[0]}).")
    return moderngl.create_context(require=330, standalone=True, **slow)


@functools.cache
def _source(name: str) -> str:
    text = (resources.files(__package__) / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda match: _source(match[1]), text)


def _unrolled(source: str, defines: Mapping[str, float]) -> str:
    def copies(match: re.Match[str]) -> str:
        _, index, count, body = match.groups()
        return "".join(f"{{ const int {index} = {n};\n{body}}}\n" for n in range(int(defines.get(count, count))))

    return _UNROLLED.sub(copies, source)


def _relaying(vertex: str, fragment: str) -> str:
    """The vertex shader, made to hand each of the fragment shader's steady values on."""
    lines, copies = [], []
    for kind, names in _STEADY.findall(fragment):
        for name, size in re.findall(r"(\w+)(\[\w+\])?", names):
            lines.append(f"uniform {kind} steady_{name}{size}; flat out {kind} {name}{size};\n")
            copies.append(f"{name} = steady_{name};")
    return "".join(lines) + vertex.replace("void main() {", "void main() {" + "".join(copies))


class Program:
    """A vertex and a fragment shader, with `defines` set in both. Two additions to GLSL make llvmpipe much faster:

    - `steady` declares a uniform. With `relay` it arrives as a flat input, which costs a sixth as much to read.
      There is room for 120 floats, and an array must be indexed by constants.
    - `#unroll i COUNT` to `#end` is a loop that is written out in full.
    """

    def __init__(self, context: moderngl.Context, vertex: str, fragment: str, relay: bool, /, **defines: float) -> None:
        settings = {"steady": "flat in" if relay else "uniform", **defines}
        header = "#version 330 core\n" + "".join(f"#define {name} {value}\n" for name, value in settings.items())
        second = _unrolled(_source(fragment), defines)
        first = _relaying(_source(vertex), second) if relay else _source(vertex)
        self.gl = context.program(vertex_shader=header + first, fragment_shader=header + second)
        members = {name.removeprefix("steady_"): self.gl[name] for name in self.gl}
        self._uniforms = {name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)}
        self._last: dict[str, Any] = {}

    def set(self, values: Mapping[str, Any]) -> None:
        """Sets those of `values` that the program uses. Arrays are floats; a matrix is given row by row."""
        for name, value in values.items():
            if (uniform := self._uniforms.get(name)) is None:
                continue
            if isinstance(value, np.ndarray):
                data = (value.T if uniform.dimension > 4 else value).astype(np.float32).tobytes()
                size = uniform.array_length * uniform.dimension * 4
                uniform.write(data[:size].ljust(size, b"\0"))
                self._last.pop(name, None)
            elif self._last.get(name) != value:
                uniform.value = self._last[name] = value
