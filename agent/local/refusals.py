"""What the user is told when the local model makes no call."""

import re

from agent.local import cues
from agent.local.passage import Passage
from agent.verdict import UNCHANGED

_TRY = 'Try "put a mug on the table", "make the rug green" or "what is on the sofa?"'
_ELSEWHERE = "choose a more capable model in the settings"
FOREIGN = f"Languages other than English are beyond the local model. {UNCHANGED} Ask in English, or {_ELSEWHERE}."
TOO_LONG = f"So long a request is beyond the local model. {UNCHANGED} Ask for less at once, or {_ELSEWHERE}."
NO_REQUEST = f"That asks for no change, so none was made. {_TRY}."
COMPOSING = f"Making a new kind of thing from parts is beyond the local model: for that, {_ELSEWHERE}."
_SEEING = f"The local model cannot see the scene. {UNCHANGED} To have it looked at, {_ELSEWHERE}."
_NO_WAY = f"The local model found no way to do that with its tools. {UNCHANGED} {_TRY}, or {_ELSEWHERE}."
_REFLECTING = (
    f"Of the engine's own API, all but setting a thing's number or switch is beyond the local model. {UNCHANGED} "
    f'Try "set the fog density to 0.1", or {_ELSEWHERE}.'
)

_ENGINE_NAME = re.compile(r"K2_\w+|(?:Set|Get|b)(?:[A-Z][a-z0-9]+)+|(?i:api|blueprint|reflected|mobility)")

_BUILDING = {"make", "build", "create", "compose", "construct", "model", "assemble", "design", "sculpt"}


def beyond(passage: Passage) -> str | None:
    """For what only the tools that it lacks could do."""
    wording = passage.wording
    if any(_ENGINE_NAME.fullmatch(word) and not passage.things.is_label(word.casefold()) for word in wording.as_typed):
        is_label = passage.find(cues.RENAMING) and any(each.present for each in passage.simple[:1])
        return None if is_label else _REFLECTING
    is_judging = passage.is_question and wording.find({"look"}) and not wording.find({"like"})
    return (
        _SEEING
        if is_judging
        or wording.find({"screenshot", "take a picture of", "take a photo of", "can you see", "do you see"})
        else None
    )


def no_way(passage: Passage) -> str:
    unknown = [each for each in passage.simple[:1] if each.indefinite and not each.familiar]
    if unknown and passage.find(_BUILDING) and not passage.find({"me", "us"}):
        return f"There is no asset named “{unknown[0].noun}”. {UNCHANGED} {COMPOSING}"
    if absent := next((each for each in passage.simple if each.definite and each.kind and not each.present), None):
        return f"There is no {absent.noun} in the scene. {UNCHANGED}"
    return _NO_WAY
