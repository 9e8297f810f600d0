"""Requests and answers as the editor reads and writes them."""

from dataclasses import dataclass, field

import msgspec


@dataclass(slots=True)
class Request:
    verb: str
    url: str
    headers: dict  # In lower case, and without the empty ones, which the editor drops.
    body: dict | None  # Keys in lower case; None if it was no JSON object.
    items: list = field(default_factory=list)  # Of a batch.
    id: int = -1
    status: int | None = None  # Until it has been answered.

    @property
    def path(self):
        return self.url.partition("?")[0].rstrip("/").lower()

    @property
    def parts(self):
        return self.items or [self]

    @property
    def fields(self):
        if self.body is None:
            raise Refusal("Unable to deserialize request.")
        return self.body

    def require_json(self):
        kind = self.headers.get("content-type")
        if kind is None:
            raise Refusal("The content type must be application/json")
        if not kind.lower().startswith("application/json"):
            raise Refusal("")

    def calls(self, function):
        return any(take(each.body or {}, "functionname", "") == function for each in self.parts)


class Refusal(Exception):
    """An answer other than 200. Without a message it has no body."""

    def __init__(self, message=None, status=400):
        self.message, self.status = message, status

    @property
    def body(self):
        # Not escaped: a line break, or a quote in a name that the message repeats, spoils the JSON.
        return b"" if self.message is None else f'{{ "errorMessage": "{self.message}" }}'.encode()


def fold(fields):
    return {key.lower(): value for key, value in fields.items()} if type(fields) is dict else None


def take(fields, key, default):
    """A field of the wrong JSON type counts as absent."""
    value = fields.get(key)
    if type(default) is int and type(value) is float:
        return int(value)
    return value if type(value) is type(default) else default


def parse(payload):
    try:
        return fold(msgspec.json.decode(payload))
    except (msgspec.DecodeError, UnicodeError):
        return None


def write(value):
    """Indented over several lines, as on Windows, so not every line break in an answer is a fault."""
    return msgspec.json.format(msgspec.json.encode(value), indent=1).replace(b"\n", b"\r\n")


def unwrap(batch):
    """A batch's items. A body goes to the last id seen before it, and of two with one id the later serves both."""
    items, bodies, last_id = [], {}, -1
    for entry in filter(None, map(fold, take(batch.body, "requests", []))):
        for key, value in entry.items():
            if key == "requestid":
                last_id = take(entry, key, last_id)
            elif key == "body" and type(value) is dict:
                bodies[last_id] = fold(value)
        verb, url = take(entry, "verb", "").upper(), take(entry, "url", "")
        items.append(Request(verb, url, batch.headers, None, id=take(entry, "requestid", -1)))
    for item in items:
        item.body = bodies.get(item.id)
    return items


def wrap(answers):
    entry = b'{\r\n\t"RequestId": %d,\r\n\t"ResponseCode": %d,\r\n\t"ResponseBody": %b\r\n}'
    entries = b",\r\n".join(entry % (item.id, item.status, body or b"null") for item, body in answers)
    return b'{\r\n\t"Responses": [\r\n%b\r\n\t]\r\n}' % entries
