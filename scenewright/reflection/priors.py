"""What is likely to be wanted, before a query's words are weighed."""

import re
from typing import NamedTuple

from scenewright.reflection.catalog import Class, Function, Property
from scenewright.reflection.wording import purposes

_EVERYDAY_MODULES = frozenset(
    """
    Engine UMG AIModule NavigationSystem CinematicCamera Niagara UnrealEd LevelEditor StaticMeshEditor MaterialEditor
    MovieScene LevelSequence LevelSequenceEditor SequencerScripting MediaAssets AudioMixer EnhancedInput Landscape
    Foliage PCG
    """.split()  # noqa: SIM905
)
_INTERNAL_CLASS = re.compile(
    r"^DEPRECATED_|^EditorLevelLibrary$|^AtmosphericFog|Test|Mock|Cheat|Interchange|Gizmo|RigVM|Element\w*Interface"
    r"|Impl$|Proxy\d?$|Tool(?:Action|Propert)|Factory|Commandlet|^MaterialExpression|^K2Node"
)
# Events and network plumbing are called by the engine, and not on it.
_INTERNAL_MEMBER = re.compile(
    r"(?:K2_|BP_)?(?:On|Receive|Server|Client|Multicast|Handle)[A-Z]|.*(?:Signature|Internal)"
)
_DEPRECATED = re.compile("deprecated", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"\W*(?:please |(?:how (?:to|(?:do|can|would) (?:i|you|we))|(?:can|could) (?:i|you|we)|is there a way to"
    r"|(?:i|we)(?: want| need| would like|['’]d like) to) )*",
    re.IGNORECASE,
)
_ASKING = re.compile(
    r"(?:what|where|which|who|when|whether|is|are|was|were|am|does|did|has|have (?:i|we|they)|can|how|know|measure"
    r"|get(?! (?:rid|up|down|in|out|off)\b)|read|find|list|check|count|tell(?= me| if| wh| how)|query|look up|fetch"
    r"|retrieve|current|test|calculate|compute|work out"
    r"|(?:the )?\w+ (?:of|between))\b",  # as in "mass of the crate"
    re.IGNORECASE,
)


class Standing(NamedTuple):
    centrality: float  # 0 to 1
    everyday_module: bool
    internal_class: bool


def standing(cls: Class) -> Standing:
    if purpose := purposes().get(cls.name):
        return Standing(purpose.centrality / 3, True, False)
    if not cls.path.startswith("/Script/"):  # The project's own, or Stage's.
        return Standing(2 / 3, True, False)
    module = cls.path.removeprefix("/Script/").partition(".")[0]
    return Standing(0, module in _EVERYDAY_MODULES, bool(_INTERNAL_CLASS.search(cls.name)))


def is_internal(member: Function | Property) -> bool:
    return bool(_INTERNAL_MEMBER.match(member.name) or _DEPRECATED.search(member.name + member.description[:200]))


def asks(query: str) -> bool:
    """Whether it wants to learn something, and not to change it."""
    return bool(_ASKING.match(_PREAMBLE.sub("", query, count=1)))
