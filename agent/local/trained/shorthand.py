"""Calls as the trained model writes them: `move mug; on desk; gap 5 cm`. Every token costs it time, so there are few.

After the tool's name comes its subject, and then fields. A relation stands for both `relation` and `anchor`, a
switch is its name or "not" and its name, a list has commas, and a dot leads into an object.
"""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from scenewright.core.errors import InvalidInput, quoted
from tools.catalog import TOOLS

Schema: TypeAlias = Mapping[str, Any]
Path: TypeAlias = tuple[str, ...]

PUT = "put"  # `add`, unless such a thing lies about
CHAT, REFUSE, UNCLEAR = DECLINING = ("chat", "refuse", "unclear")
NAMES = (*TOOLS, PUT, *DECLINING)
NUMBER = re.compile(r"-?\d{1,12}(\.\d{1,6})?")
# A small model cannot be trusted with sums, so it writes "+20%" for 1.2 and "/4" for 0.25.
SHARE = re.compile(r"(?P<sign>[-+]?)(?P<percent>\d{1,6}(\.\d{1,6})?)%|/(?P<divisor>[1-9]\d{0,5}(\.\d{1,6})?)")
_OPEN = ("params", "values", "rewards")  # objects whose members may be written as if they were arguments
_EARLY = ("asset", "count", "direction", "relation", "anchor")


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]


class Field(NamedTuple):
    path: Path
    schema: Schema  # empty inside an open object
    text: str
    relation: str | None = None


def properties_of(name: str) -> Mapping[str, Schema]:
    properties: Mapping[str, Schema] = {} if name in DECLINING else TOOLS[tool_of(name)].schema["properties"]
    return properties


def tool_of(name: str) -> str:
    return "add" if name == PUT else name


def subject_of(name: str) -> str | None:
    properties = properties_of(name)
    return "target" if "target" in properties else next(iter(properties), None)


def open_object_of(name: str) -> str | None:
    return next((each for each in _OPEN if each in properties_of(name)), None)


def relations_of(name: str) -> dict[str, str]:
    """By the way that each is written, longest first."""
    names = sorted(properties_of(name).get("relation", {}).get("enum", ()), key=len, reverse=True)
    return {each.replace("_", " "): each for each in names}


def forms_of(schema: Schema) -> Iterator[Schema]:
    """The schema and its alternatives, and those of its items if it is a list."""
    yield schema
    for inner in (*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else [])):
        yield from forms_of(inner)


def types_of(schema: Schema) -> set[str]:
    named = (form.get("type", ()) for form in forms_of(schema))
    return {each for types in named for each in ([types] if isinstance(types, str) else types)}


def field_of(name: str, text: str) -> Field:
    """Reads what follows a semicolon."""
    for words, relation in relations_of(name).items():
        if text.startswith(f"{words} "):
            return Field(("anchor",), properties_of(name)["anchor"], text[len(words) + 1 :], relation)
    key, _, value = text.partition(" ")
    key, value = (value, "false") if key == "not" else (key, value or "true")
    path = tuple(key.split("."))
    if path[0] not in properties_of(name):
        if not ((holder := open_object_of(name)) and re.fullmatch(r"[\w.]+", key)):
            raise InvalidInput(f"{name} has no argument {quoted(key)}.")
        path = (holder, *path)
    schema = properties_of(name)[path[0]]
    for step in path[1:]:
        if not step.isdecimal():
            members = (form["properties"].get(step, {}) for form in forms_of(schema) if "properties" in form)
            schema = {} if path[0] in _OPEN else next(members, {})
    return Field(path, schema, value)


def fields_of(line: str) -> tuple[str, list[Field]]:
    head, *rest = (part.strip() for part in line.split(";"))
    name, _, text = head.partition(" ")
    if name not in NAMES or (text and not subject_of(name)):
        raise InvalidInput(f"{quoted(head)} begins no call.")
    first = [Field((key,), properties_of(name)[key], text)] if text and (key := subject_of(name)) else []
    return name, first + [field_of(name, each) for each in rest]


def parsed(line: str) -> Call:
    name, fields = fields_of(line)
    arguments: dict[str, Any] = {}
    for field in fields:
        holder = arguments
        for step in field.path[:-1]:
            if not isinstance(holder := holder.setdefault(step, {}), dict):
                raise InvalidInput(f"{quoted(step)} is given twice.")
        if field.path[-1] in holder:
            raise InvalidInput(f"{quoted(field.path[-1])} is given twice.")
        holder[field.path[-1]] = _value(field)
        arguments |= {"relation": field.relation} if field.relation else {}
    return Call(name, _with_lists(arguments))


def written(call: Call) -> str:
    """Any call, for the model to read. What it cannot write itself, such as a semicolon in a name, may be lost."""
    name, known = call.tool, properties_of(call.tool)
    order = [*(each for each in _EARLY if each in known), *known]
    arguments = {key: call.arguments[key] for key in dict.fromkeys(order) if call.arguments.get(key) is not None}
    subject = subject_of(name) or ""
    parts = [f"{name} {_text(arguments.pop(subject))}" if _is_plain(arguments.get(subject)) else name]
    relation = arguments.pop("relation", None) if "anchor" in arguments else None
    for key, value in _flattened(arguments):
        holder, _, member = key.partition(".")
        if holder == open_object_of(name) and member and member.partition(".")[0] not in order:
            key = member
        if key == "anchor" and relation:
            key = relation.replace("_", " ")
        parts.append(key if value is True else f"not {key}" if value is False else f"{key} {_text(value)}")
    return "; ".join(parts)


def _is_plain(value: Any) -> bool:
    return all(isinstance(each, str | int | float) for each in (value if isinstance(value, list) else [value]))


def _flattened(arguments: Mapping[Any, Any], before: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in arguments.items():
        if _is_plain(value) or not value:
            yield f"{before}{key}", value
        else:
            yield from _flattened(value if isinstance(value, dict) else dict(enumerate(value)), f"{before}{key}.")


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "null" if value is None else "any" if value == {} else str(value)


def _value(field: Field) -> Any:
    types = types_of(field.schema)
    is_list = "array" in types or not types
    items = [_item(each, types, field.path) for each in (field.text.split(", ") if is_list else [field.text])]
    return items if len(items) > 1 or field.schema.get("type") == "array" else items[0]


def _item(text: str, types: set[str], path: Path) -> Any:
    if text in ("true", "false") and ("boolean" in types or not types):
        return text == "true"
    if path[0] == "vary" and text == "any":
        return {}
    is_change = path[0] == "params" and text.startswith("-")
    if NUMBER.fullmatch(text) and types - {"array"} != {"string"} and not is_change:
        with contextlib.suppress(ValueError):
            return int(text)
        return float(text)
    if (share := SHARE.fullmatch(text)) and (types == {"number"} or not (types or share["sign"])):
        if share["divisor"]:
            return round(1 / float(share["divisor"]), 4)
        return round(bool(share["sign"]) + float(share["sign"] + share["percent"]) / 100, 6)
    return text


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    members = {key: _with_lists(each) for key, each in value.items()}
    return list(members.values()) if members and all(key.isdecimal() for key in members) else members
