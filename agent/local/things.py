"""What the scene and the catalogue have, for the words of one request."""

import contextlib
import functools

from agent.local.wording import Wording
from scenewright.assets.catalogue import KINDS
from scenewright.assets.names import Wanted, described, kind_named, own_kind, own_named, require_kind
from scenewright.core.errors import Ambiguous, NotFound
from scenewright.core.words import folded, singular, stems
from scenewright.placement.shelves import SHELF
from scenewright.scene.records import Actor
from tools.characters.kinds import character_of
from tools.context import Context
from tools.spawning import CLASSES
from tools.targets import owners_of_part
from tools.whatif.questions import targets_of

_LONGEST_NAME = 7
_CLASS_NAMES = {"".join(stems(name)) for names in CLASSES.values() for name in names}


class Things:
    def __init__(self, context: Context) -> None:
        self.context, self._resolver = context, context.resolver
        self.own = tuple(context.draft.library.own() | context.draft.assets)
        self.labels = labels_in(context)
        self.fitting = functools.cache(self._fitting)
        self._project_mesh = functools.cache(context.engine.project_mesh)
        self.project_material = functools.cache(context.engine.project_material)

    def has(self, words: str) -> bool:
        """A shelf is no actor, so whether there is such a one is left to the tool."""
        return (
            self.fitting(words) is not None or bool(SHELF.match(words)) or self.is_part(words) or self.is_stack(words)
        )

    def is_part(self, words: str) -> bool:
        """A door, drawer or lid of something."""
        try:
            return owners_of_part(self.context, words) is not None
        except Ambiguous:
            return True

    def is_stack(self, words: str) -> bool:
        """Such as "the tower", of things that are piled up."""
        try:
            return bool({"stack", "tower", "pile"} & set(words.split()) and targets_of(self.context, words))
        except (NotFound, Ambiguous) as error:
            return isinstance(error, Ambiguous)

    def top_of_stack(self, words: str) -> Actor | None:
        """What stands for "the tower" as a place, if the words name just one pile and no actor."""
        with contextlib.suppress(Ambiguous, NotFound):
            if not self.fitting(words) and self.is_stack(words):
                return targets_of(self.context, words)[0]
        return None

    @functools.cached_property
    def robots(self) -> list[Actor]:
        geometry = self.context.geometry
        return [
            each for each in geometry.snapshot if (asset := geometry.asset(each)) and asset.mjcf and not asset.creature
        ]

    @functools.cached_property
    def characters(self) -> list[Actor]:
        return [each for each in self.context.geometry.snapshot if character_of(self.context.geometry, each)]

    def is_character_kind(self, words: str) -> bool:
        if own := own_named(words, self.own):
            draft = self.context.draft
            return bool(draft.library.mesh((draft.library.own() | draft.assets)[own]).creature)
        return bool((kind := kind_named(words)) and KINDS[kind].gives_way)

    def kind(self, words: str) -> str | None:
        """What `add` would make of the words."""
        if own := own_kind(words, self.own):
            return own.kind
        if is_class(words):
            return singular(words)
        return _catalogued(words) or (singular(words) if self.is_in_project(words) else None)

    def is_name(self, words: str) -> bool:
        """Whether the words are a kind's very name, and not only like one."""
        return bool(kind_named(words) or is_class(words) or own_kind(words, self.own))

    def own_named(self, words: str) -> str | None:
        """The user's asset that has just this name."""
        return own_named(words, self.own)

    def own_run(self, wording: Wording, at: int) -> range:
        """The most words from here that are the name of one of the user's assets. Empty if none are."""
        runs = (range(at, end) for end in range(min(at + _LONGEST_NAME, len(wording.words)), at, -1))
        typed = ((run, wording.as_typed[run.start : run.stop]) for run in runs if self.own)
        whole = (
            run for run, said in typed if all(word[-1].isalnum() for word in said) and self.own_named(" ".join(said))
        )
        return next(whole, range(0))

    def is_label(self, words: str) -> bool:
        return words in self.labels

    def is_in_project(self, words: str) -> bool:
        """A mesh's name, perhaps after a size or a look."""
        said = words.split()
        starts = (at for at in range(len(said)) if described(Wanted(""), said[:at]))
        return any(self._project_mesh(" ".join(said[at:])) for at in starts)

    def _fitting(self, words: str) -> tuple[Actor, ...] | None:
        """Empty where only a question can tell which are meant."""
        try:
            return tuple(self._resolver.fitting(words)) or None
        except NotFound:
            return None
        except Ambiguous:
            return ()


def labels_in(context: Context) -> set[str]:
    return {folded(text) for actor in context.draft.snapshot for text in (actor.label, actor.folder) if text}


def words_of_labels(context: Context) -> set[str]:
    return {word for label in labels_in(context) for word in label.split()}


def is_class(words: str) -> bool:
    """A light, a camera or fog."""
    return "".join(stems(words)) in _CLASS_NAMES


@functools.lru_cache(maxsize=1024)
def _catalogued(words: str) -> str | None:
    with contextlib.suppress(NotFound):
        return require_kind(words).kind
    return None
