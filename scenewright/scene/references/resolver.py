"""What callers use: actors for words, or an error that a person can act on."""

from collections.abc import Sequence
from dataclasses import replace

from scenewright.assets import synonyms
from scenewright.core.arrays import Vec3
from scenewright.core.errors import Ambiguous, NotFound, near_matches, quoted
from scenewright.core.rotations import rotator_to_matrix
from scenewright.core.words import folded, listed, singular, stems, tokens
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor, View
from scenewright.scene.references import grammar
from scenewright.scene.references.nouns import directory_of
from scenewright.scene.references.phrases import Chooser, Found, Missing
from scenewright.scene.references.reading import Reader, Unclear
from scenewright.scene.whereabouts import telling_description

_MOST_CANDIDATES = 12
_LONGEST = 400  # characters


class Resolver:
    """`subjects` are what the last change was about; the user has selected `selection`, and marked `point`."""

    def __init__(
        self,
        geometry: Geometry,
        view: View,
        subjects: Sequence[str] = (),
        selection: Sequence[str] = (),
        point: Vec3 | None = None,
    ) -> None:
        snapshot = geometry.snapshot
        changed, selected = ([snapshot[each] for each in ids if each in snapshot] for ids in (subjects, selection))
        self._geometry = geometry
        self._chooser = Chooser(geometry, view, directory_of(snapshot), changed, selected, point=point)

    def many(self, words: str) -> list[Actor]:
        """Every actor meant. Raises `NotFound`, or `Ambiguous` where the words fit more than they ask for."""
        found = self._read(words)
        if found.count is not None and len(found.actors) > found.count and not self._are_tiles(words, found.actors):
            raise self.ambiguity(words, found.actors)
        return list(found.actors)

    def _are_tiles(self, words: str, actors: Sequence[Actor]) -> bool:
        """In a user's level, "the floor" may be many pieces, though "the floor tile" is one."""
        geometry = self._geometry
        return (
            stems(words)[-1:] in (("floor",), ("ground",), ("ceiling",), ("room",))
            and all(geometry.is_foreign(each) and geometry.role(each) != "object" for each in actors)
            and len({round(geometry.box(each)[1, 2]) for each in actors}) == 1
        )

    def one(self, words: str) -> Actor:
        actors = self.many(words)
        if len(actors) > 1:
            raise self.ambiguity(words, actors)
        return actors[0]

    def fitting(self, words: str) -> list[Actor]:
        """All that the words could mean, however many."""
        return list(self._read(words).actors)

    def ambiguity(self, words: str, actors: Sequence[Actor]) -> Ambiguous:
        candidates = [
            {"id": actor.id, "label": actor.label, "description": telling_description(self._geometry, actor)}
            for actor in actors[:_MOST_CANDIDATES]
        ]
        if len({each["description"] for each in candidates}) < len(candidates):
            self._tell_apart(candidates, actors)
        choices = [f"{each['label']} ({each['description']})" for each in candidates[:4]]
        choices += [f"one of {len(actors) - 4} more"] if len(actors) > 4 else []
        message = f"{quoted(words)} fits {len(actors)} things. Which do you mean: {listed(choices, 'or')}?"
        return Ambiguous(message, candidates=candidates, words=words)

    def _tell_apart(self, candidates: list[dict[str, str]], actors: Sequence[Actor]) -> None:
        """Adds each one's order across the view."""
        right = rotator_to_matrix(self._chooser.view.rotation)[:, 1]
        order = [each.id for each in sorted(actors, key=lambda each: self._geometry.box(each).mean(0) @ right)]
        for each in candidates:
            at = order.index(each["id"])
            each["description"] += ", " + {0: "leftmost", len(order) - 1: "rightmost"}.get(
                at, f"number {at + 1} from the left"
            )

    def _read(self, words: str) -> Found:
        reader = Reader(self._chooser)
        if found := reader.exact(words):
            return found
        if len(text := folded(words).strip('"“”‘.?! ')) > _LONGEST:
            raise NotFound(f"{quoted(words)} is too long for a reference. Use labels, ids or fewer words.", near=[])
        try:
            try:
                return reader.read(text)
            except Missing:  # Only now may a word be a slip or an unlisted synonym, which needs the embedding model.
                return Reader(replace(self._chooser, lenient=True)).read(self._chooser.respelt(text))
        except Unclear as unclear:
            raise self.ambiguity(unclear.text, unclear.actors) from None
        except Missing as missing:
            raise self._not_found(text, missing) from None

    def _not_found(self, text: str, missing: Missing) -> NotFound:
        if missing.message:
            return NotFound(f"{quoted(missing.text)} {missing.message}", near=[])
        near = self._near(missing.text)[:3]
        there = [f"{each.label} ({telling_description(self._geometry, each)})" for each in near]
        hint = f"Did you mean {listed(there, 'or')}?" if near else "Describe the scene to see what is there."
        return NotFound(f"Nothing in the scene fits {quoted(text)}. {hint}", near=[actor.label for actor in near])

    def _near(self, text: str) -> list[Actor]:
        """Things with the same noun, or else of a like meaning or spelling."""
        words = [word for word in tokens(text) if word not in grammar.QUANTIFIERS]
        if not words or singular(words[-1]) in grammar.ANY_THING | grammar.OTHERS:
            return []
        if named := self._chooser.named(words[-2:]) or self._chooser.named(words[-1:]):
            return named
        series = self._chooser.directory.series
        spelt = [series[label][0] for label in near_matches(" ".join(words), series)]
        meant = (self._chooser.named(list(stems(kind)))[:1] for kind in synonyms.kinds_like(" ".join(words)))
        return list({actor.id: actor for actors in (*meant, spelt) for actor in actors}.values())
