"""The baseline: the same model is told where everything is, and writes coordinates itself."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agent.endpoint import Endpoint
from agent.local import server
from agent.local.model import BRIEF_SPINNING
from agent.loop import PastTurn, Verdict
from agent.models import Models
from evaluation.cases import Call, Case, Turn
from evaluation.checker.things import Scene, Thing
from evaluation.runner import given_calls
from scenewright.core.cancel import CancelToken
from scenewright.core.workers import Worker
from tools.run import Run

_PROMPT = """You edit a 3D scene by writing coordinates, in centimetres. Z is up. A thing's position is the centre of \
its base, so a thing that stands on another has the z of the other's top. Yaw 0 faces +x, and yaw 90 faces +y. Things \
must not overlap or float. Write one line for each thing that changes, and nothing else:
move "label" x y z yaw
add "kind" x y z yaw"""
_EXAMPLE_SCENE = """Each line is: "label" x y z yaw, then its size along x, y and z.
"workbench" 100 -50 0 0, 70 150 90, top at z 90
"jar" 110 -90 90 0, 10 10 15, top at z 105
"barrel" -120 80 0 0, 60 60 85, top at z 85
To the viewer, right is (0.0, -1.0), and towards the viewer is (1.0, 0.0).
"""
_EXAMPLES = (
    (_EXAMPLE_SCENE + "Request: put the jar on the barrel", 'move "jar" -120 80 85 0'),
    ("Request: add a toolbox to the right of the workbench", 'add "toolbox" 100 -155 0 0'),
    ("Request: move the barrel 40 cm to the left", 'move "barrel" -120 120 0 0'),
    ("Request: two tins on the workbench", 'add "tin" 100 -30 90 0\nadd "tin" 100 -10 90 0'),
)
# Some endpoints refuse an empty list of tools.
_PARAMETERS = {"type": "object", "properties": {"lines": {"type": "string"}}, "required": ["lines"]}
_TOOL = {"type": "function", "function": {"name": "edit", "description": "Takes the lines.", "parameters": _PARAMETERS}}
_LINE = re.compile(r'(move|add) "([^"]+)"' + r",? +(-?\d+(?:\.\d+)?)" * 4)
_PLACING_ONLY = {"asset", "target", "count", "relation", "anchor", "gap", "surface", "arrangement", "facing"}
_PLACING_ONLY |= {"direction", "distance"}
_CONTEXT_TOKENS, _REPLY_TOKENS, _PATIENCE_SECONDS = 4096, 300, 1800


def is_placement(case: Case) -> bool:
    """Whether coordinates alone can carry it out, with no memory of a conversation."""
    calls = [pair for call in case.calls for pair in call.items()]
    placing = all(name in ("add", "move") and arguments.keys() <= _PLACING_ONLY for name, arguments in calls)
    return bool(calls and placing and case.expect and not (case.earlier or case.select or case.click))


class Scribe(server.Hosted):
    """It has room for a scene in its prompt. Our own model runs without its adapter, which writes only calls."""

    def write(self, messages: list[dict[str, str]], grammar: str) -> str:
        self._server = self._server or server.start_llama(self._gguf, _CONTEXT_TOKENS, self._key, self._cache_dir)
        prompt = self._post("/apply-template", messages=messages, chat_template_kwargs={"enable_thinking": False})
        reply = self._post("/completion", **prompt, grammar=grammar, temperature=0, n_predict=_REPLY_TOKENS)
        return str(reply["content"])


class RawCoordinates:
    """A player. Call `close` when done."""

    def __init__(self, models: Models, cache_dir: Path) -> None:
        self._backend = models.backend()
        self._worker: Worker | None = None
        if not isinstance(self._backend, Endpoint):
            hosted = (f"{__name__}:Scribe", self._backend.model, cache_dir)
            self._worker = Worker("baseline model", *hosted, environment=BRIEF_SPINNING)

    def prepare(self) -> None:
        if self._worker:
            list(self._worker.stream("obtain", timeout=_PATIENCE_SECONDS))

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def __call__(self, run: Run, turn: Turn, history: Sequence[PastTurn]) -> Verdict:
        draft = run.context.draft
        scene = Scene(draft.snapshot, draft.library)
        things = {thing.label: thing for thing in scene if thing.asset}
        messages = [{"role": "system", "content": _PROMPT}]
        for request, reply in _EXAMPLES:
            messages += [{"role": "user", "content": request}, {"role": "assistant", "content": reply}]
        messages.append({"role": "user", "content": f"A new scene.\n{_listing(scene)}Request: {turn.say}"})
        written = self._write(messages, list(things), run.cancel)
        calls = [call for line in _LINE.findall(written) for call in _calls(things, *line)]
        return given_calls(run, Turn(say=turn.say, calls=calls)) if calls else Verdict("refused", written)

    def _write(self, messages: list[dict[str, str]], labels: list[str], cancel: CancelToken) -> str:
        if isinstance(self._backend, Endpoint):
            turn = self._backend.turn(messages, [_TOOL], cancel, lambda _: None)
            return "\n".join(str(call.arguments().get("lines")) for call in turn.calls) or turn.prose
        assert self._worker
        names = " | ".join(json.dumps(label, ensure_ascii=False) for label in labels)
        grammar = rf"""root ::= line ("\n" line)*
line ::= ("move \"" ({names}) | "add \"" [a-z ]{{2,24}}) "\"" number number number number
number ::= " " "-"? [0-9]{{1,4}} ("." [0-9])?"""
        return str(self._worker.call("write", messages, grammar, timeout=_PATIENCE_SECONDS, cancel=cancel))


def _numbers(*values: float) -> str:
    return " ".join(f"{round(each, 1) + 0:g}" for each in values)


def _listing(scene: Scene) -> str:
    lines = [_EXAMPLE_SCENE.partition("\n")[0]]
    for thing in scene:
        if thing.asset and thing.role not in ("ground", "ceiling"):
            pose = _numbers(*thing.location.round(), thing.actor.transform.rotation[1])
            # A seat or a shelf is not the top of its box. A fair baseline is told the height of each.
            levels = {each.name: thing.in_world(np.array(each.center))[2] for each in thing.asset.surfaces}
            heights = "".join(f", {name} at z {_numbers(z)}" for name, z in (levels or {"top": thing.high[2]}).items())
            lines.append(f'"{thing.label}" {pose}, {_numbers(*(thing.high - thing.low).round())}{heights}')
    right, front = (tuple((scene.ways[way][:2].round(1) + 0).tolist()) for way in ("right", "front"))
    return "\n".join([*lines, f"To the viewer, right is {right}, and towards the viewer is {front}.", ""])


def _calls(things: dict[str, Thing], verb: str, name: str, *numbers: str) -> list[Call]:
    """Locations are taken as given. What rests on a thing still goes with it."""
    *place, yaw = map(float, numbers)
    location = dict(zip("XYZ", place, strict=True))
    if verb == "add":
        return [{"add": {"asset": name, "location": location, "rotation": {"Yaw": yaw}}}]
    thing = things.get(name)
    calls: list[Call] = [{"move": {"target": thing.id if thing else name, "location": location}}]
    if thing and abs(yaw - thing.actor.transform.rotation[1]) > 0.5:
        turning = {"function": "K2_SetActorRotation", "args": {"NewRotation": {"Pitch": 0, "Yaw": yaw, "Roll": 0}}}
        calls.append({"call_api": {"target": thing.id, **turning}})
    return calls
