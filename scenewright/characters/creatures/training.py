"""A training as a job. The learning itself happens in a solver's process."""

import contextlib
import io
from typing import Any, cast

import msgspec

from scenewright.assets.files import write_atomically
from scenewright.assets.library import AssetLibrary
from scenewright.characters import stills
from scenewright.characters.creatures import records
from scenewright.characters.creatures.records import Order, Point
from scenewright.characters.extra import require_extra
from scenewright.core.words import listed
from scenewright.jobs.task import Task
from scenewright.physics.simulator import Simulator, Solver
from scenewright.render.renderer import Renderer

_TASKS = "scenewright.characters.creatures.schooling"
_TIMEOUT = 1800.0  # for one update, which may wait for Warp's kernels
_STRIP = slice(20, 35)


def order_of(stored: bytes) -> Order:
    return msgspec.json.decode(stored, type=Order)


def run(simulator: Simulator, renderer: Renderer, library: AssetLibrary, task: Task) -> dict[str, Any]:
    require_extra()
    order, done = order_of(task.order), task.job.done
    with simulator.process(cast(Solver, order.solver), task.cancel) as worker, contextlib.closing(worker):
        items = worker.stream("task", f"{_TASKS}:train", order, task.folder, timeout=_TIMEOUT, cancel=task.cancel)
        for item in items:
            if isinstance(item, Point):
                reached = "" if item.reached is None else f", reaching {item.reached:.0%} of its goals"
                task.report(done := min(item.steps, task.job.total), f"Learning: {item.lesson}{reached}")
            elif isinstance(item, str):
                task.report(done, item)
            else:
                policy = item
            task.give_way()
        is_used = worker.call("apply", f"{_TASKS}:adopt", order.creature, policy, timeout=_TIMEOUT, cancel=task.cancel)
    clip = records.clip(task.folder)[_STRIP]
    frames = list(stills.pictures(renderer, library, order.mesh, clip, (300, 220)))
    stills.strip(frames, clip).save(picture := io.BytesIO(), "PNG")
    write_atomically(task.folder / records.STRIP, picture.getvalue())
    facts = {name: policy.record[name] for name in ("steps", "seconds", "scores", "command")}
    return facts | {
        "job": task.job.id,
        "download": f"/v1/trainings/{task.job.id}/policy.npz",
        "in_use": is_used,
        "summary": _summary(order, policy.record, is_used),
    }


def _summary(order: Order, record: dict[str, Any], is_used: bool) -> str:
    shares = listed(f"{100 * score['reached']:g}% ({name})" for name, score in record["scores"].items())
    told = (
        f"Trained the {order.name.replace('_', ' ')} in {record['seconds'] / 60:.1f} minutes. Goals reached: {shares}."
    )
    if is_used:
        return f"{told} It can now be sent somewhere."
    return f"{told} That is no better than before, so it is not used. Train it for more steps, or change the body."
