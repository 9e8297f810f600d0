"""What the user is told when the local model makes no call."""

import re
from dataclasses import replace

from agent.local import cues, lexicon, mechanics
from agent.local.passage import Passage
from agent.verdict import UNCHANGED, Verdict, verdict_of_failure
from scenewright.core.errors import Conflict
from tools.values import Step

_TRY = 'Try "put a mug on the table", "make the rug green" or "what is on the sofa?"'
_ELSEWHERE = "choose a more capable model in the settings"
FOREIGN = f"Languages other than English are beyond the local model. {UNCHANGED} Ask in English, or {_ELSEWHERE}."
TOO_LONG = f"So long a request is beyond the local model. {UNCHANGED} Ask for less at once, or {_ELSEWHERE}."
NO_REQUEST = f"That asks for no change, so none was made. {_TRY}."
COMPOSING = f"The local model cannot be relied on to make a new kind of thing from parts: for that, {_ELSEWHERE}."
SEEING = f"The local model cannot see the scene. {UNCHANGED} To have it looked at, {_ELSEWHERE}."
UNCLEAR = f"The local model could not tell what should change, or how. {UNCHANGED} {_TRY}."
_NO_WAY = f"The local model found no way to do that with its tools. {UNCHANGED} {_TRY}, or {_ELSEWHERE}."
REFLECTING = (
    "Through the engine's own API, the local model can only set a number or switch that a thing has, and it found "
    f"none that these words name. {UNCHANGED} "
    f'Try "set the fog density to 0.1", or {_ELSEWHERE}.'
)
_RIGID = f"Physics here has only rigid bodies: nothing flows, bends or breaks. {UNCHANGED}"
_PICKING = (
    f"A robot can only pick up one small thing and set it down by, on or in another, or move its joints. {UNCHANGED} "
    'Try "have the arm put the cube in the bowl".'
)
_SUPPOSING = (
    "The local model can try out only what a nudge, bump, push, throw or drop would do to a thing. "
    f'{UNCHANGED} Try "would the vase survive a nudge?", or {_ELSEWHERE}.'
)

_ENGINE_NAME = re.compile(r"K2_\w+|(?:Set|Get|b)(?:[A-Z][a-z0-9]+)+|(?i:api|blueprint|reflected|mobility)")

_BUILDING = {"make", "build", "create", "compose", "construct", "model", "assemble", "design", "sculpt"}


def of_failure(step: Step, error: BaseException | None, partly_done: bool) -> Verdict:
    """With the way forward that a user of the local model has."""
    failure = verdict_of_failure(step, error, partly_done)
    if lacks_asset(step):
        return replace(failure, reply=f"{failure.reply.replace(', or compose it', '')} {COMPOSING}")
    if step.tool == "compose" and failure.status == "refused":
        return replace(failure, reply=f"{failure.reply} {COMPOSING}")
    if isinstance(error, Conflict) and (kind := error.extra.get("skip_conflicts")):
        return replace(failure, reply=failure.reply.replace(f"{kind} with skip_conflicts", f'say "{kind} the rest"'))
    return failure


def lacks_asset(step: Step) -> bool:
    return "asset" in step.arguments and "no asset" in step.summary


def beyond(passage: Passage) -> str | None:
    """For what only the tools that it lacks could do."""
    wording = passage.wording
    if any(_ENGINE_NAME.fullmatch(word) and not passage.things.is_label(word.casefold()) for word in wording.as_typed):
        is_label = passage.find(cues.RENAMING) and any(each.present for each in passage.simple[:1])
        return None if is_label else REFLECTING
    if _is_not_rigid(passage):
        return _RIGID
    is_judging = passage.is_question and wording.find({"look"}) and not wording.find({"like"})
    return SEEING if is_judging or wording.find({"can you see", "do you see"}) else None


def _is_not_rigid(passage: Passage) -> bool:
    wording = passage.wording
    # Coffee is poured, and a coffee table is not.
    last = {
        at for at in passage.positions if not wording[at + 1].isalpha() or wording[at + 1] in lexicon.FUNCTION_WORDS
    }
    if wording.find(mechanics.LIQUIDS, last) and passage.find({"pour", "spill", "fill", "splash", "flood"}):
        return True
    if wording.find(mechanics.SOFT, last | wording.find({"cloth", "fluid"})) and passage.find(
        {"simulate", "simulation"}
    ):
        return True
    harms = mechanics.BREAKING | mechanics.DEFORMING
    verbs = [
        at
        for at in wording.find(harms | {f"{each}s" for each in harms}, passage.positions)
        if wording[at - 1] not in lexicon.DETERMINERS
    ]
    is_other = passage.joints or passage.find(cues.RENAMING | {"open"}) or wording.find({"group", "up"})
    is_name = any(each.present and each.words >= set(verbs) for each in passage.simple)
    return bool(verbs and passage.simple and not (is_other or is_name))


def no_way(passage: Passage) -> str:
    unknown = [each for each in passage.simple[:1] if each.indefinite and not each.familiar]
    if unknown and passage.find(_BUILDING) and not passage.find({"me", "us"}):
        return f"There is no asset named “{unknown[0].noun}”. {UNCHANGED} {COMPOSING}"
    if absent := next((each for each in passage.simple if each.definite and each.kind and not each.present), None):
        return f"There is no {absent.noun} in the scene. {UNCHANGED}"
    return _PICKING if passage.doer else _SUPPOSING if passage.is_supposing else _NO_WAY
