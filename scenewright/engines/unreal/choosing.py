"""Which of a project's assets some words ask for."""

from collections.abc import Collection, Sequence

from scenewright.assets.labels import noun_and_variant, words_of_label
from scenewright.assets.names import kind_named, material_named
from scenewright.core.words import joined, stems
from scenewright.engines.unreal.needed import name_of
from scenewright.engines.unreal.paints import FOLDER

_MATERIAL_PREFIXES = {"m", "mi", "mat", "inst"}


def chosen_mesh(words: str, paths: Sequence[str], in_use: Collection[str]) -> str | None:
    """ "Chair" finds SM_Chair_02 and SM_DiningChair, but not SM_Chair_Leg. One that the level uses goes first."""
    said, kind = stems(words), kind_named(words)
    ranked = []
    for path in paths:
        name = name_of(path)
        noun, variant = noun_and_variant(name)
        if name.casefold() == words.casefold().strip():
            return path
        is_exact = joined(noun) == joined(said) or (kind is not None and kind_named(" ".join(noun)) == kind)
        # A "table lamp" is a lamp, but a "pool table" would surprise whoever asked for a table, so it comes last.
        is_sort = bool(said) and said[-1:] == noun[-1:] and set(said) <= {*noun, *variant}
        if is_exact or is_sort:
            ranked.append((not is_exact, path not in in_use, len(noun) + len(variant), path))
    return min(ranked)[-1] if ranked else None


def chosen_material(words: str, paths: Sequence[str], in_use: Collection[str]) -> str | None:
    said, ranked = set(stems(words)), []
    for path in paths:
        name = name_of(path)
        if words.strip().casefold() in (name.casefold(), path.casefold(), path.partition(".")[0].casefold()):
            return path
        own = [word for word in words_of_label(name) if word not in _MATERIAL_PREFIXES]
        is_same = material_named(words) is not None and material_named(" ".join(own)) == material_named(words)
        if not path.startswith(FOLDER) and ((said and said <= set(own)) or is_same):
            ranked.append((len(own), path not in in_use, path))
    return min(ranked)[-1] if ranked else None
