"""Requests for the whole scene as a file."""

from agent.local import lexicon
from agent.local.errands.errand import Errand, Said, small_words
from agent.local.lexicon import words

_FORMATS = {
    "glb": words("glb gltf blender"),
    "usdz": words("usd usdz usda usdc openusd"),
    "csv": words("csv spreadsheet excel"),
    "scenewright": words("archive"),
    "mjcf.zip": words("mjcf mujoco"),
    "bvh": words("bvh mocap"),
}
_EXPORTING = words("export download")
_WANTING = words("save write convert give get send want need like have")  # These need a format.
_IDLE = _EXPORTING | _WANTING | lexicon.IDLE
_IDLE |= words("scene room level layout everything whole entire current file format copy history")
_MOVING = words("animated animation motion walk run movement her his their last latest")
_IDLE |= _MOVING


def export_at(said: Said, start: int) -> Errand | None:
    if said[start] not in _EXPORTING | _WANTING:
        return None
    span = said.reach(start)
    named = {at: name for at in span for name, known in _FORMATS.items() if said[at] in known}
    is_checkpoint = said.text([start, span.stop - 2, span.stop - 1]) == "save as archive"
    is_asked = (bool(named) or said[start] in _EXPORTING) and len(set(named.values())) <= 1 and not is_checkpoint
    if not is_asked or any(said[at] not in _IDLE for at in set(span) - named.keys() - small_words(said, span)):
        return None
    kind = next(iter(named.values()), "glb")
    kind = (
        "animated.glb"
        if kind == "glb" and said.first(_MOVING - {"her", "his", "their", "last", "latest"}, span)
        else kind
    )
    return Errand("download", {"format": kind}, frozenset(span), frozenset(span))
