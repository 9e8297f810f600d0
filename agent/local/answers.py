"""A reply to "Which do you mean?" or to a conflict, which completes the request that raised it."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agent.local import lexicon
from agent.local.outcomes import outcome_picked
from agent.local.trained.shorthand import Call
from agent.verdict import PastTurn
from scenewright.core.errors import Ambiguous, NotFound, quoted
from scenewright.core.words import singular, tokens
from tools.context import Context
from tools.values import Step

_PREAMBLE = {"i", "mean", "meant", "oh", "sorry", "just", "use", "yes", "no", "ok", "please", "thanks", ","}
_SEVERAL = {"both", "all", "each", "every", "and"}
_AGAIN = re.compile(
    r"(and )?((do |repeat )?(it |that |the same )?(again|once more|one more time)|repeat( it| that)?"
    r"|(a (little |tiny )?(bit )?|even |some )?(more|further))"
)
_INSISTING = lexicon.words("anyway anyhow regardless rest skip skipping ignore ignoring")
_AROUND_INSISTING = lexicon.words(
    "the it that those them do go ahead and of with but then conflict conflicts leave keep as is what you can"
)


@dataclass(frozen=True)
class Request:
    """`meant` has the ids that the user has since given for unclear words. With `calls`, no model need read it."""

    text: str
    meant: dict[str, list[str]] = field(default_factory=dict)
    skips_conflicts: bool = False
    calls: tuple[Call, ...] = ()

    def clarified(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        def put(value: Any) -> Any:
            if isinstance(value, list):
                return [each for item in value for each in self.meant.get(str(item).removeprefix("the "), [item])]
            if not isinstance(value, str):
                return value
            if ids := self.meant.get(value.removeprefix("the ")):
                return ids[0] if len(ids) == 1 else ids
            for words, ids in self.meant.items():  # "the lamp by the window", when there are two windows
                value = re.sub(rf"(?<= )(the )?{re.escape(words)}\b", " and ".join(ids), value)
            return value

        if self.skips_conflicts and tool in ("undo", "redo"):
            return arguments | {"skip_conflicts": True}
        return {name: put(value) if name not in ("asset", "label") else value for name, value in arguments.items()}


def request_of(context: Context, text: str, history: Sequence[PastTurn]) -> Request:
    """The earlier request if `text` answers a question about it or asks for it again, and else `text` itself."""
    if history and _insists(text, history[-1]):
        return replace(request_of(context, history[-1].text, history[:-1]), skips_conflicts=True)
    if outcome := outcome_picked(text, history):
        return Request(f"apply outcome {outcome}")
    if history and _asks_again(text):
        said = [turn for turn in history if not _asks_again(turn.text)][-1:]
        if said and history[-1].status == "done" and not any(step.tool == "undo" for step in history[-1].steps):
            if calls := _made_by_repeating(said[0]):
                return Request(text, calls=calls)
            return request_of(context, said[0].text, history[: history.index(said[0])])
    if not history or not (unclear := _unclear(context, history[-1])):
        return Request(text)
    asked, (words, candidates) = history[-1], unclear
    if text == asked.text:  # The page sends a request again with the chosen candidate selected.
        ids = [each for each in context.viewpoint.selection if each in candidates]
    else:
        ids = _picked(context, candidates, text)
    if not ids:
        return Request(text)
    # That turn may itself have been an answer. If so, its calls hold the ids that it settled on.
    text, meant, used = asked.text, {words: ids}, [each for step in asked.steps for each in _texts(step)]
    for earlier in reversed(history[:-1]):
        words, candidates = _unclear(context, earlier) or ("", [])
        if not (ids := [each for each in candidates if each in used]):
            break
        text, meant = earlier.text, {words: ids} | meant
    return Request(text, meant)


def _insists(text: str, turn: PastTurn) -> bool:
    """As "undo the rest anyway" does, straight after an undo that met someone else's edit."""
    if not turn.steps or (step := turn.steps[-1]).ok or "with skip_conflicts" not in step.summary:
        return False
    said = set(re.findall(r"[^\W_]+", text.casefold())) - _PREAMBLE - _AROUND_INSISTING - {step.tool}
    return bool(said) and said <= _INSISTING


def _asks_again(text: str) -> bool:
    return bool(_AGAIN.fullmatch(" ".join(word for word in tokens(text) if word not in _PREAMBLE)))


def _made_by_repeating(turn: PastTurn) -> tuple[Call, ...]:
    """Said again, "no, the other one" would only move the edit back."""
    made = [step.result.get("calls", ()) for step in turn.steps if step.ok and step.tool == "repeat"]
    return tuple(Call(**each) for each in made[0]) if made and len(turn.steps) == 1 else ()


def _texts(step: Step) -> list[str]:
    values = step.arguments.values() if isinstance(step.arguments, dict) else []
    every = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return [each for each in every if isinstance(each, str)]


def _endings(text: str) -> list[str]:
    words = text.split(" ")
    return [" ".join(words[start:]) for start in range(len(words))]


def _unclear(context: Context, turn: PastTurn) -> tuple[str, list[str]] | None:
    """The words that a turn asked about, and the ids that they fit."""
    if turn.status == "question" and turn.steps:
        for words in (part for text in _texts(turn.steps[-1]) for part in _endings(text)):
            if turn.steps[-1].summary.startswith(quoted(words)):
                with contextlib.suppress(NotFound, Ambiguous):
                    return words.removeprefix("the "), [actor.id for actor in context.resolver.fitting(words)]
    return None


def _picked(context: Context, candidates: list[str], answer: str) -> list[str]:
    """Those of the candidates that `answer` names, if it does nothing but name some."""
    said = [word for word in tokens(answer) if word not in _PREAMBLE]
    if not said:
        return []
    words = " ".join(said)
    if (number := words.removeprefix("number ")) in map(str, range(1, len(candidates) + 1)):
        return [candidates[int(number) - 1]]
    resolver = context.resolver_in(context.geometry, candidates)
    several = bool(_SEVERAL & set(said)) or singular(said[-1]) != said[-1]
    for attempt in (answer, words, f"{words} one", f"the one {words}"):
        try:
            ids = [actor.id for actor in resolver.fitting(attempt) if actor.id in candidates]
        except (NotFound, Ambiguous):
            continue
        if ids:
            return ids if len(ids) == 1 or several else []
    telling = set(said) - {"the", "one"}  # "the floor one", of the floor lamp
    ids = [each for each in candidates if telling and telling < set(tokens(context.draft.snapshot[each].label))]
    return ids if len(ids) == 1 else []
