"""Many questions in one round trip."""

from collections.abc import Hashable
from typing import Any

from scenewright.core.errors import Unavailable
from scenewright.engines.unreal.link import Failure, Link, Op


class Round(dict[Hashable, Any]):
    """Collects ops under keys of the caller's choosing. After its `with` block it holds their results."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._keys: list[Hashable] = []
        self._ops: list[Op] = []

    def add(self, key: Hashable, op: Op) -> None:
        self._keys.append(key)
        self._ops.append(op)

    def __enter__(self) -> "Round":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None and self._ops:
            self.update(zip(self._keys, self._link.run(self._ops), strict=True))


def returned(result: Any, otherwise: Any = None, name: str = "ReturnValue") -> Any:
    """What a call gave, or `otherwise` if it failed or was never made."""
    return result.get(name, otherwise) if isinstance(result, dict) else otherwise


def value(result: Any, otherwise: Any) -> Any:
    """The same for a property."""
    return otherwise if result is None or isinstance(result, Failure) else result


def required(result: Any, purpose: str) -> Any:
    if isinstance(result, Failure):
        raise Unavailable(f"Unreal would not {purpose}. {result.text}")
    return result
