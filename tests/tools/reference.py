"""Writes docs/tools.md from the registry: `python -m tests.tools.reference`."""

import json

from tests.support import ROOT
from tools.arguments import Where
from tools.catalog import TOOLS
from tools.registry import plain_schema

PAGE = ROOT / "docs" / "tools.md"
INTRODUCTION = """# Tools

Chat, [REST](rest.md), [MCP](mcp.md) and the command line all call these. A call either works whole or changes nothing.
`GET /v1/tools` gives the same as JSON Schema. This page is made by `python -m tests.tools.reference`.

A *length* is centimetres, or text with a unit such as `"2 m"`. `target` and `anchor` take an id, a label or
[words](references.md), or a list of them. Required arguments are bold.
The examples show what a request means; the local model takes [most of them](models.md#what-it-understands).

## Where

Tools marked *where* also take these. [placement.md](placement.md) says what each relation does.
"""


def kind_of(schema):
    if "enum" in schema:
        return ", ".join(f"`{each}`" for each in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(map(kind_of, schema["anyOf"])))
    if schema.get("format") == "length":
        return "length"
    if 0 < len(schema.get("properties", ())) <= 3:
        return f"`{{{', '.join(schema['properties'])}}}`"
    kinds = schema.get("type", "any")
    words = {"string": "text", "array": "list", "boolean": "true or false"}
    return " or ".join(words.get(each, each) for each in ([kinds] if isinstance(kinds, str) else kinds))


def rows(schema, skipped=(), prefix=""):
    for name, each in schema["properties"].items():
        if name not in skipped:
            shown = f"**`{prefix}{name}`**" if name in schema.get("required", ()) else f"`{prefix}{name}`"
            default = f" Default: `{json.dumps(each['default'])}`." if "default" in each else ""
            yield f"| {shown} | {kind_of(each)} | {(each.get('description', '') + default).strip()} |"
            if len((inner := each.get("items", each)).get("properties", ())) > 3:
                yield from rows(inner, prefix=f"{name}.")


def table(schema, skipped=()):
    found = list(rows(schema, skipped))
    return ["\n".join(["| argument | takes | |", "|---|---|---|", *found])] if found else []


def page():
    blocks = [INTRODUCTION.strip(), *table(plain_schema(Where))]
    for tool in TOOLS.values():
        takes_where = issubclass(tool.arguments, Where)
        example = tool.examples[0]
        blocks += [f"## {tool.name}", tool.description + " Takes *where*." * takes_where]
        blocks += table(tool.schema, Where.model_fields if takes_where else ())
        blocks.append(f"“{example.request}”: `{json.dumps(example.arguments, ensure_ascii=False)}`")
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
