"""What creatures and people have learned."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from scenewright.client import documents
from scenewright.client.jobs import Job
from scenewright.client.wire import Wire


class Characters:
    """Policies and weights are the bytes of their .npz files."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire

    def creatures(self) -> list[documents.Creature]:
        return self._wire.get(list[documents.Creature], "/v1/creatures")

    def policy(self, creature: str) -> bytes:
        return self._wire.fetch("GET", _policy_path(creature))

    def use_policy(self, creature: str, policy: bytes | None) -> None:
        """None goes back to the shipped one, if there is one."""
        self._replace(_policy_path(creature), policy)

    def motion_record(self) -> dict[str, Any]:
        """How people's networks were made, and how well they did."""
        return self._wire.get(dict[str, Any], "/v1/motion")

    def motion_weights(self) -> bytes:
        return self._wire.fetch("GET", "/v1/motion/weights")

    def use_motion_weights(self, weights: bytes | None) -> None:
        """None goes back to the shipped ones."""
        self._replace("/v1/motion/weights", weights)

    def train_motion(
        self,
        clips: Iterable[tuple[str, bytes]],
        *,
        mapping: Mapping[str, str] | None = None,
        hold_out: Sequence[str] = (),
        effort: float = 1.0,
        seed: int = 0,
    ) -> Job:
        """`clips` are the names and contents of BVH files."""
        fields = {
            "mapping": json.dumps(dict(mapping or {})),
            "hold_out": list(hold_out),
            "effort": str(effort),
            "seed": str(seed),
        }
        answer = self._wire.fetch("POST", "/v1/trainings", fields, [("file", each) for each in clips])
        return Job(self._wire, json.loads(answer)["id"])

    def _replace(self, path: str, data: bytes | None) -> None:
        with self._wire.answer("DELETE" if data is None else "PUT", path, content=data) as response:
            response.read()


def _policy_path(creature: str) -> str:
    return f"/v1/creatures/{quote(creature, safe='')}/policy"
