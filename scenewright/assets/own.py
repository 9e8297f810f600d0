from collections.abc import Collection

from scenewright.assets.names import Wanted, _described
from scenewright.core.words import stems, tokens


def own_kind(words: str, names: Collection[str]) -> Wanted | None:
    """The same for the assets that users have made, which go before the catalogue's."""
    by_stem, said = {"".join(stems(name)): name for name in names}, tokens(words)[:30]
    for start in range(len(said) if names else 0):
        noun = "".join(stems(" ".join(said[start:])))
        name = by_stem.get(noun) or (by_stem.get(noun[:-3] + "man") if noun.endswith("men") else None)
        if name and (wanted := _described(Wanted(name), said[:start])):
            return wanted
    return None
