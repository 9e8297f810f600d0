"""From a request in words to a verdict, by whichever model is chosen."""

from collections.abc import Sequence

from agent.conversation import converse
from agent.endpoint import Endpoint
from agent.local.requests import carry_out
from agent.models import Models
from agent.verdict import UNCHANGED, PastTurn, Verdict
from scenewright.core.errors import Cancelled, ScenewrightError
from tools.run import Run

__all__ = ["PastTurn", "Verdict", "answer"]


def answer(models: Models, run: Run, text: str, history: Sequence[PastTurn]) -> Verdict:
    """Works on the draft of `run`, and commits it only if the verdict is "done". `history` is oldest first."""
    try:
        backend = models.backend()
        if isinstance(backend, Endpoint):
            return converse(backend, run, text, history)
        return carry_out(backend, run, text, history)
    except Cancelled as error:
        return Verdict("failed", str(error))
    except ScenewrightError as error:
        return Verdict("failed", f"{error} {UNCHANGED}")
