"""What the trained model may write: the tools' own schemas, and no name for a thing that nobody has said."""

import functools
import re
from collections.abc import Iterable

from agent.local.trained import shorthand
from agent.local.trained.prompt import END
from agent.local.trained.shorthand import DECLINING, NAMES, Call, Field
from scenewright.assets.names import catalogue_words
from scenewright.core.errors import InvalidInput
from scenewright.core.words import singular
from tools.catalog import TOOLS

MOST_CALLS = 6
RELATIVE = re.compile(r"(by|as) (.+)")  # "by 30", of a joint, and "as sofa", of a size
_NAMING = ("target", "anchor", "to", "facing", "like", "after", "via", "robot", "label", "asset", "look_at")
_UNSAID = (
    "her him around it them this these that those there viewer everything all both each every other one rest a on "
    "in the of next to room floor ground wall robot people person sun sky scene ceiling middle corner left right "
    "back top end shelf except i just changed closest nearest under above behind front fog light lamp spotlight "
    "side with are not thing"
)


class Grammar:
    """`said` is all that the model has read."""

    def __init__(self, said: str) -> None:
        self._words = {form for word in _words(f"{said} {_UNSAID}") for form in (word, singular(word))}

    def allows(self, reply: str) -> bool:
        """Whether a reply may begin so."""
        *lines, last = reply.removesuffix(END).split("\n")
        try:
            if reply.endswith(END):
                lines, last = [*lines, last], ""
            is_alone = len(lines) + (not reply.endswith(END)) == 1
            calls = [self._call(line.strip()) for line in lines]
            is_sound = len(calls) <= MOST_CALLS and (is_alone or not any(each.tool in DECLINING for each in calls))
            return is_sound and reply.isascii() and self._begins_a_call(last.lstrip())
        except InvalidInput:
            return False

    def _call(self, line: str) -> Call:
        if not all(self._suits(field, is_whole=True) for field in shorthand.fields_of(line)[1]):
            raise InvalidInput("A value does not suit its argument.")
        return validated(shorthand.parsed(line))

    def _begins_a_call(self, line: str) -> bool:
        if not re.search("[ ;]", line):
            return any(name.startswith(line) for name in NAMES)
        settled, _, rest = line.rpartition(";")
        name, fields = shorthand.fields_of(settled or line)
        if not all(self._suits(field, is_whole=bool(settled)) for field in fields):
            return False
        if not settled:
            return True
        rest = rest.strip()
        keys = (*shorthand.properties_of(name), *shorthand.relations_of(name))
        if any(f"{way}{key}".startswith(rest.partition(".")[0]) for key in keys for way in ("", "not ")):
            return True
        if not rest.removeprefix("not ").partition(" ")[2]:
            return bool(shorthand.open_object_of(name))
        return self._suits(shorthand.field_of(name, rest), is_whole=False)

    def _suits(self, field: Field, is_whole: bool) -> bool:
        if len(field.path) == 1 and field.path[0] in _NAMING:
            words = _words(field.text)
            known = self._words | _catalogue() if field.path == ("asset",) else self._words
            begun = words.pop() if words and not is_whole else ""
            is_begun = _is_among(begun, known) or any(each.startswith(begun) for each in known)
            return is_begun and all(_is_among(word, known) for word in words)
        choices = [str(each) for form in shorthand.forms_of(field.schema) for each in form.get("enum", ())]
        begun = field.text.rpartition(",")[2].lstrip()
        return is_whole or not choices or any(each.startswith(begun) for each in choices)


def validated(call: Call) -> Call:
    """Raises `InvalidInput` unless the tool takes it. A count that is out of range is for the tool to explain."""
    if call.tool not in DECLINING:
        numbers = {name: 2 for name in ("count", "views") if isinstance(call.arguments.get(name), int)}
        TOOLS[shorthand.tool_of(call.tool)].parse(_absolute(call.arguments) | numbers)
    return call


def _absolute(arguments: dict[str, object]) -> dict[str, object]:
    def plain(name: str, value: object) -> object:
        if isinstance(value, dict):
            return _absolute(value)
        return 10 if isinstance(value, str) and name not in (*_NAMING, "name") and RELATIVE.match(value) else value

    return {name: plain(name, value) for name, value in arguments.items()}


def _is_among(word: str, known: Iterable[str]) -> bool:
    return word in known or singular(word) in known or word.isdecimal()


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", text.casefold())


@functools.cache
def _catalogue() -> frozenset[str]:
    return catalogue_words()
