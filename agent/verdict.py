"""How a request ends. Whatever a model says, the reply about a change is made from what was read back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from agent.usage import Usage
from scenewright.core.errors import Ambiguous, NeedsConsent, Unavailable
from tools.values import Step

Outcome: TypeAlias = Literal["done", "question", "refused", "failed"]
UNCHANGED = "Nothing was changed."


@dataclass(frozen=True)
class PastTurn:
    """An earlier request in the same conversation."""

    text: str
    status: str
    reply: str
    steps: list[Step]
    readings: Sequence[str] = ()


@dataclass(frozen=True)
class Verdict:
    """`note` is the model's own prose, which nobody has checked."""

    status: Outcome
    reply: str
    note: str | None = None
    candidates: list[dict[str, Any]] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)  # the actors that a lost engine may have been left with
    usage: Usage | None = None
    readings: list[str] = field(default_factory=list)  # what an unsure model asks to choose between


def verdict_of_failure(step: Step, error: BaseException | None, partly_done: bool, note: str | None = None) -> Verdict:
    """The end of a request whose `step` failed for good, so that none of it is kept."""
    if isinstance(error, Ambiguous):
        return Verdict("question", step.summary, note, list(error.extra.get("candidates", [])))
    if isinstance(error, NeedsConsent):
        return Verdict("question", f"{step.summary} {UNCHANGED}", note)
    if partly_done:
        reply = f"The {step.tool} step failed, so no part of the request was kept. {step.summary}"
    else:
        reply = f"{step.summary.removesuffix(UNCHANGED).strip()} {UNCHANGED}"
    return Verdict("failed" if isinstance(error, Unavailable) else "refused", reply, note)
