"""Reads the answer to a batch, which is often not JSON: the editor pastes error text in without escaping it."""

import json
import re
from typing import Any, NamedTuple

import msgspec

_HEAD = re.compile(
    rb'"RequestId"\s*+:\s*+(\d{1,10})\s*+,\s*+"ResponseCode"\s*+:\s*+(\d{3})\s*+,\s*+"ResponseBody"\s*+:'
)
_ERROR = re.compile(rb'\s*+\{\s*+"errorMessage"\s*+:\s*+"')
# C prints what is not finite as inf, nan or -nan(ind). Strings are matched only to step over them.
_STRING_OR_NOT_FINITE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(?P<inf>inf)|(?P<nan>-?nan(?:\(\w*+\))?)', re.DOTALL)
_BLANK = b" \t\r\n\0"


class Garbled(Exception):
    """The bytes are not the answer to the batch that was sent."""


class Reply(NamedTuple):
    status: int
    body: bytes

    @property
    def ok(self) -> bool:
        return self.status == 200

    @property
    def busy(self) -> bool:
        """The editor says that it did not run the item, and may a moment later."""
        return not self.ok and self.error().rstrip(".").endswith("while saving or garbage collecting")

    def error(self) -> str:
        """Empty if the editor gave no reason."""
        start = _ERROR.match(self.body)
        return self.body[start.end() : self.body.rfind(b'"')].decode(errors="replace").strip() if start else ""

    def fields(self) -> dict[str, Any]:
        try:
            value = msgspec.json.decode(self.body)
        except (ValueError, RecursionError):
            try:
                value = json.loads(
                    _STRING_OR_NOT_FINITE.sub(_as_json, self.body.decode(errors="replace")), strict=False
                )
            except (ValueError, RecursionError):
                raise Garbled from None
        if not isinstance(value, dict | None):
            raise Garbled
        return value or {}


def _as_json(token: re.Match[str]) -> str:
    return "Infinity" if token["inf"] else "NaN" if token["nan"] else token[0]


def split_batch(answer: bytes, ids: range) -> list[Reply]:
    """Cuts at each item's head. Text that imitates a head is passed over, since it cannot know the next id."""
    heads: list[re.Match[bytes]] = []
    for head in _HEAD.finditer(answer):
        if int(head[1]) == ids.start + len(heads):
            heads.append(head)
    if len(heads) != len(ids):
        raise Garbled
    ends = [(following.start(), b"},{") for following in heads[1:]] + [(len(answer), b"}]}")]
    return [
        Reply(int(head[2]), _without(answer[head.end() : end], closing))
        for head, (end, closing) in zip(heads, ends, strict=True)
    ]


def _without(text: bytes, closing: bytes) -> bytes:
    for mark in reversed(closing):
        text = text.rstrip(_BLANK)
        if not text or text[-1] != mark:
            raise Garbled
        text = text[:-1]
    return text.strip(_BLANK)
