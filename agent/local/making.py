"""Making a local model's calls, and what a failure means for the request."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.local import refusals
from agent.local.passage import Passage
from agent.local.trained.shorthand import Call
from agent.verdict import Verdict
from scenewright.core.errors import Ambiguous, Conflict, NeedsConsent, NotFound, Unavailable
from tools.catalog import TOOLS
from tools.run import Run
from tools.values import Step


class Failure(NamedTuple):
    verdict: Verdict
    step: Step
    is_final: bool  # whether no other call may be tried in its place


class Maker:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.made: list[Step] = []

    def make(self, calls: Sequence[Call], asked: Passage) -> Failure | None:
        """`calls` together stand for one that the model chose."""
        for index, (tool, arguments) in enumerate(calls):
            if not (step := self._run.call(tool, arguments)).ok:
                return self._failure(step, asked, is_half_made=index > 0)
            self.made.append(step)
        return None

    def _failure(self, step: Step, asked: Passage, is_half_made: bool) -> Failure:
        error, has_edited = self._run.error, any(TOOLS[each.tool].edits for each in self.made)
        if isinstance(error, NotFound) and step.tool == "describe" and not has_edited and _asks_whether(asked):
            answers = [*(each.summary for each in self.made), "There is none.", step.summary]
            return Failure(Verdict("done", " ".join(answers)), step, is_final=True)
        is_final = is_half_made or isinstance(error, Ambiguous | Conflict | NeedsConsent | Unavailable)
        return Failure(refusals.of_failure(step, error, has_edited), step, is_final)


def _asks_whether(passage: Passage) -> bool:
    """As "is there a piano?" and "how many pianos do we have?" do."""
    is_any = passage.is_question and any(each.kind and not each.definite for each in passage.simple[:1])
    return is_any or bool(passage.wording.find({"there", "how many", "any", "have a", "have an", "count"}))
