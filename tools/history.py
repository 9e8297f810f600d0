"""Undo and redo."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tools.context import Context
from tools.registry import Example, Outcome, tool
from tools.values import Strict, not_boolean


class Steps(Strict):
    steps: Annotated[int, Field(ge=1, le=100_000), BeforeValidator(not_boolean)] = 1


@tool(Example("take that back", {}))
def undo(context: Context, args: Steps) -> Outcome:
    """Takes back the latest request, or several."""
    return _travel(context, "undo", args.steps)


@tool(Example("redo it", {}))
def redo(context: Context, args: Steps) -> Outcome:
    """Does again what was undone."""
    return _travel(context, "redo", args.steps)


def _travel(context: Context, kind: Literal["undo", "redo"], steps: int) -> Outcome:
    context.draft.step_history(kind, steps)
    return Outcome()
