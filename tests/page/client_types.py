"""Writes the page's types from the service's models: `python -m tests.page.client_types`."""

import json
import re

from pydantic import TypeAdapter

from api import documents, messages
from api.routes.captures import Capture
from api.routes.creatures import Creature, Training
from api.routes.imports import ImportedAsset, ImportProgress
from api.routes.jobs import Job
from api.routes.keeping import OpenedArchive
from api.routes.playback import MotionFrame
from tests.support import ROOT
from tools.exploring.telling import Exploration
from tools.values import GeneratorKind

PATH = ROOT / "web" / "service" / "types.d.ts"
RECEIVED = (
    messages.Outgoing,
    messages.FrameHeader,
    documents.Catalogue,
    documents.Checkpoint,
    documents.Comparison,
    documents.Graphics,
    documents.ModelSettings,
    documents.Problem,
    documents.Revision,
    documents.SceneSummary,
    documents.Template,
    documents.ToolDescription,
    documents.ToolResult,
    Capture,
    Creature,
    Exploration,
    GeneratorKind,
    ImportedAsset,
    ImportProgress,
    Job,
    MotionFrame,
    OpenedArchive,
    Training,
)
SENT = (messages.Incoming, documents.ModelChoice, documents.NewScene)
SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def type_of(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "const" in schema:
        return json.dumps(schema["const"])
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return " | ".join(map(type_of, options))
    if "type" not in schema:
        return "unknown"
    if "prefixItems" in schema:
        return f"[{', '.join(map(type_of, schema['prefixItems']))}]"
    if schema["type"] == "array":
        item = type_of(schema["items"])
        return f"({item})[]" if "|" in item else f"{item}[]"
    if schema["type"] == "object":
        values = schema.get("additionalProperties")
        return f"Record<string, {type_of(values if isinstance(values, dict) else {})}>"
    return SCALARS[schema["type"]]


def comment(schema, indent=""):
    text = re.sub(r"\s+", " ", schema.get("description", ""))
    return [f"{indent}/** {text} */"] if text else []


def declaration(name, schema, received):
    if "properties" not in schema:
        return f"export type {name} = {type_of(schema)};"
    lines = [*comment(schema), f"export interface {name} {{"]
    for key, field in schema["properties"].items():
        # The service fills in every default, so only what the page sends has optional fields.
        mark = "" if received or key in schema.get("required", ()) else "?"
        lines += [*comment(field, "  "), f"  {key}{mark}: {type_of(field)};"]
    return "\n".join([*lines, "}"])


def client_types():
    declarations = {}
    for models in (RECEIVED, SENT):
        for name, schema in TypeAdapter(tuple[models]).json_schema(mode="serialization")["$defs"].items():
            declarations.setdefault(name, declaration(name, schema, received=models is RECEIVED))
    for name, union in (("Incoming", messages.Incoming), ("Outgoing", messages.Outgoing)):
        declarations[name] = declaration(name, TypeAdapter(union).json_schema(), received=False)
    heading = "// Generated from the service's models by `python -m tests.page.client_types`. Do not edit."
    return "\n\n".join([heading, *(declarations[name] for name in sorted(declarations))]) + "\n"


if __name__ == "__main__":
    PATH.write_text(client_types(), encoding="utf-8", newline="\n")
