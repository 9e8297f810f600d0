"""A catalogue from files of JSON lines, gzipped or not. Each line is a function, or else a class or an enum."""

import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from scenewright.core.errors import InvalidInput
from scenewright.reflection.catalog import Catalog
from scenewright.reflection.described import DescribedCatalog
from scenewright.reflection.descriptions import ClassInfo, FieldInfo, FunctionInfo
from scenewright.reflection.spelling import without_prefix

_MAX_LINE = 1_000_000  # bytes
_SCALARS = {"number": "double", "integer": "int32", "string": "FString", "boolean": "bool"}
_Name = Annotated[str, msgspec.Meta(min_length=1, max_length=400)]


class _Field(msgspec.Struct):
    name: _Name
    type: str = ""
    out: bool = False


class _Line(msgspec.Struct):
    cls: _Name
    module: str | None = None
    name: _Name | None = None
    static: bool | None = None
    params: list[_Field] | None = None
    returns: str | None = None
    description: str | None = None
    base: str | None = None
    fields: list[_Field] | None = None


def load_catalog(files: Sequence[Path]) -> Catalog:
    lines = [line for file in files for line in _read(file)]
    enums = {line.cls: [each.name for each in line.fields] for line in lines if line.fields and line.cls[0] == "E"}
    types = {line.cls: line for line in lines if line.name is None and re.match("[AU][A-Z]", line.cls)}
    functions: dict[str, dict[str, FunctionInfo]] = defaultdict(dict)
    for line in lines:
        if line.name:
            params = None if line.params is None else _fields(line.params)
            functions[line.cls][line.name] = FunctionInfo(
                line.name, params, line.returns and _cpp(line.returns), line.static, description=line.description or ""
            )
    paths = {line.cls: f"/Script/{line.module or 'Engine'}.{without_prefix(line.cls)}" for line in lines}
    catalog = DescribedCatalog(enums=enums)
    catalog.add(
        ClassInfo(
            paths[name],
            paths.get(types[name].base or "") if name in types else None,
            tuple(functions[name].values()),
            _fields(types[name].fields or []) if name in types else (),
        )
        for name in [*(functions | types)]
    )
    return catalog


def _fields(fields: list[_Field]) -> tuple[FieldInfo, ...]:
    return tuple(FieldInfo(each.name, _cpp(each.type), each.out) for each in fields)


def _cpp(spelling: str) -> str:
    """Files spell "TMap<FString, AActor*>" as "TMap_string__AActor_" or "TMap<string, AActor>"."""
    if template := re.fullmatch(r"(T[A-Z][A-Za-z]+)[_<](.{1,300})[_>]", spelling):
        name, inner = template.groups()
        if name == "TMap":
            inner = ", ".join(map(_cpp, re.split("__|, ?", inner, maxsplit=1)))
        return f"{name}<{_cpp(inner) if name in ('TArray', 'TSet') else inner}>"
    return f"{spelling}*" if re.fullmatch(r"[AU][A-Z]\w*", spelling) else _SCALARS.get(spelling, spelling)


def _read(file: Path) -> Iterator[_Line]:
    decoder, number, empty = msgspec.json.Decoder(_Line), 0, True
    try:
        with file.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            while text := stream.readline(_MAX_LINE):
                number += 1
                if text := text.removeprefix(b"\xef\xbb\xbf").strip():
                    line, empty = decoder.decode(text), False
                    if line.name is None and line.fields is None:
                        raise ValueError("it has neither `name` nor `fields`")
                    yield line
    except (ValueError, RecursionError) as error:
        raise InvalidInput(
            f"{file}, line {number}: {error}. Each line must be UTF-8 JSON: a function with cls, name and params, "
            "or a class with cls and fields."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InvalidInput(f"{file} is cut short or damaged after line {number}: {error}.") from None
    except OSError as error:
        raise InvalidInput(f"The catalogue {file} cannot be read: {error.strerror}.") from None
    if empty:
        raise InvalidInput(f"{file} is empty. A catalogue has one function or class on each line.")
