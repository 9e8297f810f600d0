"""Failures that a person or a model can act on. Each message names the cause and a way forward."""

import difflib
from collections.abc import Iterable
from typing import Any

from scenewright.core.redaction import redacted


class ScenewrightError(Exception):
    """Base of every expected failure. `extra` holds machine-readable details, such as `candidates`."""

    def __init__(self, message: str, **extra: Any) -> None:
        super().__init__(redacted(message))
        self.extra = extra


class InvalidInput(ScenewrightError):
    """An argument is malformed, out of range or past a limit."""


class NotFound(ScenewrightError):
    """A scene, actor, asset, function or other named thing does not exist."""


class Ambiguous(ScenewrightError):
    """Words fit several actors; `extra["candidates"]` lists them."""


class Refused(ScenewrightError):
    """A well-formed request cannot be met in this scene, as when nothing fits."""


class Conflict(ScenewrightError):
    """The scene is no longer as the change expects."""


class Stale(ScenewrightError):
    """The scene is no longer at the revision that the caller named. `extra["revision"]` is where it is."""


class Denied(ScenewrightError):
    """The operator has not allowed this."""


class NeedsConsent(ScenewrightError):
    """It cannot be undone, and so was not done. `extra["consent"]` names what the user must agree to."""


class Unavailable(ScenewrightError):
    """A model, renderer, solver or engine cannot be reached or has failed."""


class Busy(Unavailable):
    """Too much of this kind is waiting already. Nothing was done, and the same request may be sent again later."""


class Cancelled(ScenewrightError):
    """The user stopped the request."""


class Stopping(Cancelled):
    """The service is shutting down, and has left the request undone."""

    def __init__(self, message: str = "", **extra: Any) -> None:
        usual = "The service is stopping. The scene is as it was. Send the request again once the service is back."
        super().__init__(message or usual, **extra)


def near_matches(wanted: str, known: Iterable[str], limit: int = 3, cutoff: float = 0.68) -> list[str]:
    """Known names that `wanted` could be a slip for, best first."""
    by_folded = {name.casefold(): name for name in known}
    folded = wanted.casefold()[:80]
    close = difflib.get_close_matches(folded, by_folded, n=limit, cutoff=cutoff)
    containing = sorted((name for name in by_folded if len(folded) > 2 and folded in name), key=len)
    return [by_folded[name] for name in dict.fromkeys(close + containing)][:limit]


def quoted(value: object) -> str:
    """A user's value as it appears in a message, cut short so that huge input is not echoed."""
    text = redacted(repr(value)[:2000])  # before the cut, which could leave part of a secret
    return text if len(text) <= 80 else text[:79] + "…"


def how_to_install(extra: str) -> str:
    """After `run.py`, a bare `pip` is another environment's."""
    return (
        f"In the project's folder, run `python3 run.py install {extra}`, "
        f'or in an environment of your own `pip install -e ".[{extra}]"`.'
    )


def did_you_mean(wanted: str, known: Iterable[str], otherwise: str = "") -> str:
    """The sentence that ends an "unknown name" message, with a leading space."""
    matches = near_matches(wanted, known)
    if matches:
        return f" Did you mean {' or '.join(map(repr, matches))}?"
    return f" {otherwise}" if otherwise else ""
