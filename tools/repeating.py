"""The tool behind "do the same to the rest" and "no, the other one"."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import Field

from scenewright.assets.catalogue import KINDS
from scenewright.core.errors import Ambiguous, NotFound, Refused, ScenewrightError, quoted
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Actor
from scenewright.scene.references import Resolver
from scenewright.store.requests import Request, ToolCall
from tools.context import Context
from tools.registry import Example, Outcome, tool
from tools.values import Strict, Words

_ROLES = ("target", "anchor")
_LOOK_UPS = ("describe", "see", "would_fit", "find_assets", "find_generators", "search_api", "describe_api")
_NOT_REPEATED = ("undo", "redo", "checkpoint", "restore", *_LOOK_UPS)
_LOOKED_THROUGH = 50


class Repeat(Strict):
    target: Words | list[Words] = Field(description='Such as "the rest", "the other one" or "the sofa".')
    instead: bool = Field(False, description="Takes the request back first, since it was meant for these.")


class _Earlier(NamedTuple):
    request: Request
    geometry: Geometry  # of the scene that it was made on
    origin: int | None  # that scene's revision, if nothing has been kept since but the request


@tool(
    Example("do that to the others too", {"target": "others"}),
    Example("no, I meant the green one", {"target": "green one", "instead": True}),
)
def repeat(context: Context, args: Repeat) -> Outcome:
    """Makes the latest edit again, on other things."""
    earlier = _earlier(context)
    calls = [call for call in earlier.request.calls if call.tool not in _NOT_REPEATED]
    takes_back = args.instead and earlier.origin is not None
    geometry = earlier.geometry if takes_back else context.geometry
    named = list(_named(earlier, calls))
    if not named:
        raise Refused(f"The latest edit ({calls[0].tool}) named no thing, so it cannot be made on another.")
    readings, failures = [], []
    for role, words, old in named:
        try:
            new = _others(context, geometry, old, args.target)
            readings.append((_likeness(earlier.geometry, old[0], new[0]), role, words, [each.id for each in new]))
        except (NotFound, Ambiguous) as error:
            failures.append(error)
    if failures and (not readings or isinstance(failures[0], Ambiguous)):
        raise failures[0]
    _, role, words, ids = max(readings, key=lambda reading: reading[0])
    again: list[tuple[str, dict[str, Any]]] = [("restore", {"revision": earlier.origin})] if takes_back else []
    for call in calls:
        if call.arguments.get(role) == words:
            again.append((call.tool, {**call.arguments, role: ids[0] if len(ids) == 1 else ids}))
        elif takes_back or call.arguments.get("target") in ("it", "them"):  # Else it was about something else.
            again.append((call.tool, call.arguments))
    result = {"ids": ids, "calls": [{"tool": name, "arguments": each} for name, each in again[takes_back:]]}
    return Outcome(result, says="That takes the place of the last edit." * takes_back, calls=tuple(again))


def _earlier(context: Context) -> _Earlier:
    draft = context.draft
    if any(call.tool not in _NOT_REPEATED for call in draft.calls):
        at = context.viewpoint
        own = Request("", tuple(draft.calls), draft.first_subjects, context.view, tuple(at.selection), at.point)
        return _Earlier(own, Geometry(draft.base.snapshot, draft.library), draft.base.revision)
    for revision, request in draft.past.latest_requests(_LOOKED_THROUGH):
        if any(call.tool not in _NOT_REPEATED for call in request.calls):
            # A request that began by going back was itself such a correction.
            first = request.calls[0]
            origin = first.arguments.get("revision") if first.tool == "restore" else None
            origin = max(revision - 1, 0) if origin is None else int(origin)
            stands = next(draft.past.standing(draft.history, revision), None) == revision
            return _Earlier(request, Geometry(draft.past.snapshot(origin), draft.library), origin if stands else None)
    raise Refused("There is no earlier edit to make again. Say what to do.")


def _named(earlier: _Earlier, calls: Sequence[ToolCall]) -> Iterator[tuple[str, Any, list[Actor]]]:
    """Each argument that named things, with its words and those things."""
    request, geometry = earlier.request, earlier.geometry
    view = request.view or geometry.snapshot.view
    resolver = Resolver(geometry, view, request.subjects, request.selection, request.point)
    for role in _ROLES:
        if words := calls[0].arguments.get(role):
            with contextlib.suppress(ScenewrightError):
                yield role, words, [actor for each in _several(words) for actor in resolver.fitting(each)]


def _others(context: Context, geometry: Geometry, old: list[Actor], words: str | list[str]) -> list[Actor]:
    """What `words` name once the old things, even removed ones, are the last that were spoken of."""
    geometry = geometry.including([actor for actor in old if actor.id not in geometry.snapshot])
    ids = [actor.id for actor in old]
    resolver = context.resolver_in(geometry, ids)
    if new := [actor for each in _several(words) for actor in resolver.many(each) if actor.id not in ids]:
        return new
    raise NotFound(f"{quoted(words)} is what the latest edit was made on. Name something else.")


def _several(words: str | list[str]) -> list[str]:
    return [words] if isinstance(words, str) else words


def _likeness(geometry: Geometry, old: Actor, new: Actor) -> int:
    """After "the mug onto the table", "no, the desk" is for the table and "no, the plate" for the mug."""
    kinds = [KINDS.get(geometry.kind(each) or "") for each in (old, new)]
    return sum(len({getattr(kind, trait, None) for kind in kinds}) == 1 for trait in ("name", "category", "mount"))
