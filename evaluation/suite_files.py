"""Reads suites from YAML files. Every error names its file and line."""

import re
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from evaluation.cases import Case, Entry, Start, Suite
from scenewright.core.errors import InvalidInput, did_you_mean, quoted
from scenewright.scene.templates import TEMPLATES

BUILT_IN = Path(__file__).with_name("suite")
_BOOLEAN = "tag:yaml.org,2002:bool"
_PLAIN_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("int", "float", "null", "merge")}


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    part: Literal["dev", "held_out", "fresh"] = "dev"
    scenes: dict[str, Start] = {}
    cases: dict[str, dict[str, list[Case]]] = {}  # by category, then by scene


class _Loader(yaml.SafeLoader):
    """Keeps "on", "off" and "no" as words, and refuses a repeated key, which would silently drop cases."""

    yaml_implicit_resolvers = {  # noqa: RUF012 - PyYAML's own class attribute
        first: [each for each in resolvers if each[0] in _PLAIN_TAGS]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem=f"{quoted(name)} is given twice", problem_mark=key.start_mark)
            seen.add(name)
        return node


_Loader.add_implicit_resolver(_BOOLEAN, re.compile(r"^(?:true|false)$"), list("tf"))


def text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InvalidInput(f"{path}:{line}: this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None


def load_suite(path: Path = BUILT_IN) -> Suite:
    """One file, or all those in a folder. Every suite may use the templates and the built-in scenes."""
    paths = sorted(each for each in path.rglob("*") if each.suffix in (".yaml", ".yml")) if path.is_dir() else [path]
    files = {each: _read(each) for each in dict.fromkeys([BUILT_IN / "scenes.yaml", *paths])}
    starts, entries = {name: Start(template=name) for name in TEMPLATES}, []
    for file, _ in files.values():
        starts |= file.scenes
    for each, (file, root) in files.items():
        name = each.relative_to(path).as_posix() if each.parent.is_relative_to(path) else each.name
        for category, scenes in file.cases.items():
            for scene, cases in scenes.items():
                if scene not in starts:
                    hint = did_you_mean(scene, starts, f"Choose from {', '.join(starts)}.")
                    line = _line(root, ("cases", category, scene))
                    raise InvalidInput(f"{each}:{line}: there is no scene {quoted(scene)}.{hint}")
                for index, case in enumerate(cases):
                    line = _line(root, ("cases", category, scene, index))
                    entries.append(Entry(f"{name}:{line}", file.part, category, scene, case))
    if not entries:
        raise InvalidInput(f"{path} holds no cases. A suite is a .yaml file, or a folder of them.")
    return Suite(starts, entries, {})


def _read(path: Path) -> tuple[_File, yaml.Node | None]:
    text, root = text_of(path), None
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        data = loader.construct_document(root) if root else None
        if not isinstance(data, dict) or data.get("format") != 1:
            raise InvalidInput(f"{path}:{_line(root, ('format',))}: this version reads suites that say `format: 1`.")
        return _File.model_validate(data), root
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InvalidInput(f"{path}:{line}: {error.problem}.") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InvalidInput(f"{path}:{line}: {error.reason}.") from None
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the better thing to hear of.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        problem = "no such field" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
        field = ".".join(str(part) for part in first["loc"])
        raise InvalidInput(f"{path}:{_line(root, first['loc'])}: {field}: {problem}.") from None


def _line(node: yaml.Node | None, steps: tuple[str | int, ...]) -> int:
    """The line of the deepest of `steps` that exists."""
    line = 0
    for step in steps:
        if isinstance(node, yaml.MappingNode):
            marked, node = next((pair for pair in node.value if pair[0].value == step), (None, None))
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            marked = node = node.value[step]
        else:
            break
        line = marked.start_mark.line if marked else line
    return line + 1
