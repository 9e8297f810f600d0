"""Shows the trained model a request and what went before it, and gives its readings."""

import re
from collections.abc import Iterator, Sequence

from agent.local.model import LocalModel
from agent.local.things import words_of_labels
from agent.local.trained import shorthand
from agent.local.trained.grammar import Grammar
from agent.local.trained.prompt import Before, prompt_for
from agent.local.trained.search import Reading, readings
from agent.local.wording import Wording
from agent.verdict import PastTurn
from scenewright.assets.names import mended
from tools.run import Run

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": " - ", "…": "..."})
_FOREIGN_WORD = re.compile(r"\w*[^\W\x00-\x7f²]\w*")


def readings_of(
    model: LocalModel, run: Run, text: str, wording: Wording, history: Sequence[PastTurn]
) -> Iterator[Reading]:
    stand_ins: dict[str, str] = {}

    def stand_in(found: re.Match[str]) -> str:  # A small model garbles other scripts, but copies a label such as this.
        return stand_ins.setdefault(found[0], f"obj_{len(stand_ins) + 1}")

    prompt = prompt_for(_respelt(text.translate(_TYPOGRAPHY), wording), _before(run, history))
    prompt = _FOREIGN_WORD.sub(stand_in, prompt)
    words = {name: word for word, name in stand_ins.items()}
    named = words_of_labels(run.context)
    grammar = Grammar(" ".join([prompt, *(mended(word, named) for word in wording.words if word.isalpha())]))
    for each in readings(lambda tokens: model.continuation(prompt, tokens, run.cancel), grammar.allows):
        yield each._replace(lines=[re.sub(r"\bobj_\d+", lambda m: words.get(m[0], m[0]), line) for line in each.lines])


def _respelt(text: str, wording: Wording) -> str:
    slips = {
        typed: word for typed, word in zip(wording.as_typed, wording.words, strict=True) if typed.casefold() != word
    }
    return re.sub(r"\w+", lambda found: slips.get(found[0], found[0]), text)


def _before(run: Run, history: Sequence[PastTurn]) -> Before:
    context = run.context
    selected = (context.draft.snapshot.get(each) for each in context.viewpoint.selection)
    before = Before(selected=next((each.label for each in selected if each), ""))
    call, is_open = latest_call(history)
    return before._replace(call=shorthand.written(call), is_open=is_open) if call else before


def latest_call(history: Sequence[PastTurn]) -> tuple[shorthand.Call | None, bool]:
    """The one that the model is shown, and whether it still waits for an answer."""
    for turn in reversed(history):
        is_open = turn.status == "question" and turn is history[-1]
        steps = [each for each in turn.steps if (is_open or each.ok) and each.tool in shorthand.NAMES]
        if (is_open or turn.status == "done") and steps and isinstance(steps[-1].arguments, dict):
            return shorthand.Call(steps[-1].tool, steps[-1].arguments), is_open
    return None, False
