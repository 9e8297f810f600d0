"""Loaded by schemathesis. Made-up ids and words would all end in 404, so most requests get real ones instead.

Amounts of work that the document allows are made small. Those past its limits are sent as they are.
"""

import functools
import json
import random
import uuid
from pathlib import Path
from typing import Any

import requests
import schemathesis

_WORDS = {
    "target": ["vase", "sofa", "ottoman", "coffee table"],
    "anchor": ["coffee table", "sofa", "floor"],
    "asset": ["cube", "ball", "mug"],
    "color": ["red", "#123456"],
    "material": ["oak"],
    "generator": ["room"],
    "tool": ["describe", "undo", "look", "light"],
    "template": ["empty"],
}
_CHEAP = {"count": 2, "views": 2, "worlds": 2, "budget": 2, "seconds": 0.2, "samples": 1, "width": 64, "height": 64}
_SIZED = ("capture", "make_dataset", "photos", ".png")  # whose width and height are pixels
_LONG_UNLESS_TOLD = (*_SIZED, "explore", "what_if", "pour", "simulate", "parity")
_WAITS = ("paused", "train")  # for someone to play it, and for minutes of learning
# What schemathesis seldom or never makes up.
_ODD = {
    str: ["\0", " ", "1e999 m", "²", "a" * 200],
    int: [10**400, 2**63, -1],
    float: [1e308, -1e308, 1e-320],
}
_chance, _keys = random.Random(0), set[str]()


def _post(url: str, body: dict[str, Any]) -> Any:
    response = requests.post(url, json=body, timeout=120)
    response.raise_for_status()
    return response.json()


@functools.cache
def _scene(url: str, _purpose: str) -> str:
    """One for each operation, so that none spoils another's."""
    scene = _post(f"{url}/v1/scenes", {"template": "living_room"})["id"]
    vase = {"tool": "add", "arguments": {"asset": "vase", "location": {"X": 0, "Y": 100, "Z": 0}}}
    _post(f"{url}/v1/scenes/{scene}/batch", {"calls": [vase, {"tool": "checkpoint", "arguments": {"name": "0"}}]})
    return str(scene)


@functools.cache
def _job(url: str, tool: str, _is_deleted: bool) -> str:
    arguments = {"count": 2} if tool == "explore" else {"target": "vase", "views": 2, "width": 32, "height": 32}
    return str(_post(f"{url}/v1/scenes/{_scene(url, tool)}/tools/{tool}", arguments)["result"]["job"])


def _real_path(case: schemathesis.Case, url: str) -> dict[str, Any]:
    path = case.operation.path
    if path.startswith("/v1/scenes/"):
        return {"id": _scene(url, case.operation.label), "number": 1, "name": "add"}
    if path.startswith(("/v1/jobs/", "/v1/captures/", "/v1/explorations/")):
        job = _job(url, "explore" if "explorations" in path else "capture", case.method.upper() == "DELETE")
        return {"id": job, "job": job, "number": 1, "index": 0, "name": "rgb"}
    return {}


def _with_real_words(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _with_real_words(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_real_words(each, name) for each in value]
    return _chance.choice(_WORDS[name]) if name in _WORDS and isinstance(value, str) else value


@functools.cache
def _examples(url: str) -> dict[str, list[dict[str, Any]]]:
    tools = requests.get(f"{url}/v1/tools", timeout=120).json()
    return {f"/v1/scenes/{{id}}/tools/{each['name']}": [one["arguments"] for one in each["examples"]] for each in tools}


def _nearly_sensible(body: dict[str, Any], examples: list[dict[str, Any]]) -> dict[str, Any]:
    """Many made-up arguments at once contradict each other, so this is a worked example with one of them."""
    return _chance.choice(examples) | dict(_chance.sample(list(body.items()), min(len(body), 1)))


def _with_an_odd_value(value: Any) -> Any:
    if value and isinstance(value, dict | list):
        value, key = value.copy(), _chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = _with_an_odd_value(value[key])
        return value
    return _chance.choice(_ODD.get(type(value), [value]))


@functools.cache
def _amounts(path: str, method: str) -> dict[str, float]:
    """The most that the document allows of each amount of work that this operation takes."""
    document = _document()
    operation = document["paths"][path][method]
    fields = {each["name"]: each["schema"] for each in operation.get("parameters", ())}
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    for each in body.get("anyOf", [body]):
        fields |= (
            document["components"]["schemas"].get(each.get("$ref", "").rpartition("/")[2], each).get("properties", {})
        )
    names = _CHEAP.keys() - (set() if path.endswith(_SIZED) else {"width", "height"})
    return {
        name: max(each.get("maximum", 0) for each in fields[name].get("anyOf", [fields[name]])) or float("inf")
        for name in names & fields.keys()
    }


@functools.cache
def _document() -> Any:
    return json.loads(Path("openapi.json").read_text(encoding="utf-8"))


def _make_cheap(case: schemathesis.Case) -> None:
    path, method = case.operation.path, case.operation.method.lower()
    if not isinstance(case.body, dict) and method == "post" and path.endswith(_LONG_UNLESS_TOLD):
        case.body = case.body if isinstance(case.body, list | str | int) else {}
    values = case.query if method == "get" else case.body
    for name in _WAITS if isinstance(values, dict) else ():
        if values.get(name) is True:
            values[name] = False
    for name, most in _amounts(path, method).items() if isinstance(values, dict) else ():
        try:
            is_long = _CHEAP[name] < float(values[name]) <= most
        except (KeyError, TypeError, ValueError, OverflowError):
            is_long = values.get(name) is None and path.endswith(_LONG_UNLESS_TOLD)
        if is_long:
            values[name] = _CHEAP[name]


@schemathesis.hook
def before_call(context: schemathesis.HookContext, case: schemathesis.Case, kwargs: dict[str, Any]) -> None:
    url = case.operation.schema.get_base_url().rstrip("/")
    if _chance.random() < 0.9 and case.path_parameters:
        real = _real_path(case, url)
        for name in case.path_parameters.keys() & real.keys():
            if name in ("id", "job") or _chance.random() < 0.6:
                case.path_parameters[name] = real[name]
    if isinstance(case.body, dict) and case.operation.path in _examples(url) and _chance.random() < 0.6:
        case.body = _nearly_sensible(case.body, _examples(url)[case.operation.path])
    if _chance.random() < 0.8:
        case.body = _with_real_words(case.body)
        case.headers.pop("If-Match", None)
    if (key := case.headers.get("Idempotency-Key")) is not None:
        if (key := str(key).strip('"')) in _keys:  # Made-up ones come again and again.
            case.headers["Idempotency-Key"] = str(uuid.uuid4())
        _keys.add(key)
    if _chance.random() < 0.25 and isinstance(case.body, dict) and case.media_type == "application/json":
        case.body = _with_an_odd_value(case.body)
    _make_cheap(case)
