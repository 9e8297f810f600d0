"""Whether some words are about a member of the API. A search always finds something, so this is what says no."""

from collections.abc import Collection, Sequence

from agent.local.lexicon import words
from scenewright.reflection.catalog import Function, Property
from scenewright.reflection.wording import senses, stem, terms_of, words_of

_UNSPOKEN = frozenset(map(stem, words("set enable use actor component cast")))
# A name may end in one of these without its being said: the cone of "OuterConeAngle", but no height of "HeightFalloff".
_MEASURES = frozenset(map(stem, words("angle amount scale value factor multiplier intensity")))
# Unless it is said, one of these makes a value mean the opposite, or merely guard another.
_REVERSING = frozenset(map(stem, words("no not disable ignore hidden exclude override inverse only")))
_MOST_UNSAID = 2


class Naming:
    """`said` are the words that must all be accounted for, and `thing` those that named the actor."""

    def __init__(self, said: Sequence[str], thing: str, is_literal: bool) -> None:
        self._stems = [stem(word) for each in said for word in words_of(each)]
        self._given = _UNSPOKEN.union(terms_of(thing))
        # The places of some words, and terms of the API that they can stand for.
        self._readings: list[tuple[Collection[int], set[str]]] = [([at], {each}) for at, each in enumerate(self._stems)]
        for size in () if is_literal else (1, 2, 3):
            for at in range(len(self._stems) - size + 1):
                groups = senses().get(tuple(self._stems[at : at + size]), ())
                self._readings += [(range(at, at + size), set(group)) for group in groups if group]

    def unsaid(self, member: Function | Property) -> int | None:
        """How many words of its name were not said, or None if it is not what the words are about."""
        name = [term for term in terms_of(member.name) if term not in _UNSPOKEN]
        fitting = [(places, terms) for places, terms in self._readings if terms <= set(terms_of(member.name))]
        said = set[str]().union(*(terms for _, terms in fitting))
        if not said.intersection(name) - self._given:
            return None
        placed = {at for places, _ in fitting for at in places}
        others = {each for at, each in enumerate(self._stems) if at not in placed}
        unsaid = set(name) - said - self._given
        is_near = others <= {*terms_of(member.owner), *terms_of(member.description)} and not unsaid & _REVERSING
        if not is_near or name[-1] in unsaid - _MEASURES:
            return None
        count = len(unsaid.difference(terms_of(member.owner)))
        return count if count <= _MOST_UNSAID else None
