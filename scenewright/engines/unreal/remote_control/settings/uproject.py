"""Turns a plugin on in a .uproject by changing only the characters that must change."""

import json
import re
from typing import NamedTuple

from scenewright.core.errors import InvalidInput
from scenewright.engines.unreal.remote_control.settings.files import TextFile

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,:]*")


class _Span(NamedTuple):
    value: object
    start: int
    end: int


def enable_plugin(file: TextFile, name: str) -> None:
    text, start = file.text, len(file.text) - len(file.text.lstrip())
    try:
        project = _Span(_DECODER.decode(text), start, len(text.rstrip()))
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{file.path} is not valid JSON ({error}). Mend it and try again.") from None
    plugins = _member(text, project, "Plugins")
    if not isinstance(project.value, dict) or (plugins and not isinstance(plugins.value, list)):
        raise InvalidInput(f"{file.path} is not a project: it must be a JSON object whose Plugins are a list.")
    entry = {"Name": name, "Enabled": True}
    if plugins is None:
        return _add(file, project, 1, {"Plugins": [entry]})
    for plugin in reversed(_parts(text, plugins)):
        if (named := _member(text, plugin, "Name")) and str(named.value).lower() == name.lower():
            if (enabled := _member(text, plugin, "Enabled")) is None:
                return _add(file, plugin, 3, {"Enabled": True})
            file.text = text[: enabled.start] + "true" + text[enabled.end :]
            return None
    return _add(file, plugins, 2, [entry])


def _parts(text: str, whole: _Span) -> list[_Span]:
    """An array's elements, or an object's keys and values in turn."""
    parts, at = [], whole.start + 1
    while (gap := _GAP.match(text, at)) and gap.end() < whole.end - 1:
        value, at = _DECODER.raw_decode(text, gap.end())
        parts.append(_Span(value, gap.end(), at))
    return parts


def _member(text: str, whole: _Span, name: str) -> _Span | None:
    parts = _parts(text, whole) if isinstance(whole.value, dict) else []
    return {str(key.value).lower(): value for key, value in zip(parts[::2], parts[1::2], strict=True)}.get(name.lower())


def _add(file: TextFile, whole: _Span, depth: int, more: object) -> None:
    """Puts the contents of `more` at the end of `whole`, indented as the file is."""
    indented = re.search(r'[\r\n]([ \t]+)"', file.text)
    unit = indented[1] if indented else "\t"
    margin = file.newline + unit * (depth - 1)
    contents = "".join(margin + line for line in json.dumps(more, indent=unit).splitlines()[1:-1])
    parts = _parts(file.text, whole)
    at, added = (parts[-1].end, f",{contents}") if parts else (whole.start + 1, contents + margin)
    file.text = file.text[:at] + added + file.text[at:]
