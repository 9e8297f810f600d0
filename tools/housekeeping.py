"""The tool for a level in Unreal as a file: what is unsaved, saving it, and deleting for good."""

from typing import Literal

from pydantic import Field

from scenewright.core.errors import NeedsConsent
from scenewright.core.words import listed
from tools.context import Context
from tools.describing import tally
from tools.registry import Example, Outcome, tool
from tools.values import Strict

_PURGE = "purge"


class Level(Strict):
    action: Literal["status", "save", "purge"] = Field(
        "status", description="purge deletes for good the actors that remove has only hidden."
    )


@tool(
    Example("save the level", {"action": "save"}),
    Example("is anything unsaved?", {"action": "status"}),
    Example("purge what was removed", {"action": "purge"}),
    slow=True,
)
def level(context: Context, args: Level) -> Outcome:
    """For a level in Unreal: tells what is unsaved, saves it, or purges removed actors."""
    if (files := context.engine.level) is None:
        context.draft.require_engine()
        return Outcome(
            {"unsaved": [], "removed": []}, says="This scene stores every edit as it is made. Nothing is unsaved."
        )
    removed, unsaved = files.removed(), list(files.unsaved())
    if args.action == "save":
        context.draft.afterwards.append(files.save)
        return Outcome(is_silent=True)
    if args.action == "purge" and not (removed or context.draft.diff().changes().removed):
        return Outcome(says="No removed actor is left in the level.")
    if args.action == "purge":
        if _PURGE not in context.engine.consent:
            what = f" ({tally(removed)})" if removed else ""
            raise NeedsConsent(
                f"Purging the removed actors{what} cannot be undone. It needs your consent.", consent=[_PURGE]
            )
        context.draft.afterwards.append(files.purge)
        return Outcome(is_silent=True)
    says = f"Unsaved in Unreal: {listed(unsaved[:8])}." if unsaved else "Nothing is unsaved."
    says += f" Removed, and only hidden until they are purged: {tally(removed)}." if removed else ""
    return Outcome({"unsaved": unsaved, "removed": [each.label for each in removed[:100]]}, says=says)
