"""Learning people's motion, as a job. The learning itself happens in a solver's process."""

import contextlib
from pathlib import Path
from typing import Any

from scenewright.assets.files import write_atomically
from scenewright.characters.extra import require_extra
from scenewright.characters.people import orders
from scenewright.characters.people.shelf import own_path
from scenewright.jobs.queue import Jobs
from scenewright.jobs.records import ORDER, Job
from scenewright.jobs.task import Task
from scenewright.physics.simulator import Simulator

_TOTAL = 1000
_TIMEOUT = 1800.0
_USABLE_ERROR = 4.0  # centimetres


def start(jobs: Jobs, scene: str, revision: int, order: bytes) -> Job:
    require_extra()
    return jobs.submit(
        orders.KIND, order, scene=scene, revision=revision, title="Learning how people move", total=_TOTAL
    )


def run(simulator: Simulator, asset_folder: Path, task: Task) -> dict[str, Any]:
    require_extra()
    task.report(task.job.done, "Mirroring the clips")
    with simulator.process("mujoco", task.cancel) as worker, contextlib.closing(worker):
        arguments = "scenewright.characters.people.studying:train", task.folder / ORDER, task.folder
        for item in worker.stream("task", *arguments, timeout=_TIMEOUT, cancel=task.cancel):
            if isinstance(item, dict):
                record = item
            else:
                task.report(item[0] * _TOTAL, item[1])
            task.give_way()
    if is_used := record["joint_error"] <= _USABLE_ERROR:
        write_atomically(own_path(asset_folder), (task.folder / orders.WEIGHTS).read_bytes())
    other = f", and {error:g} cm on what was held out" if (error := record["held_out_joint_error"]) else ""
    summary = (
        f"Learned {record['frames']:,} frames in {record['seconds'] / 60:.1f} minutes. "
        f"The mean joint error is {record['joint_error']:g} cm{other}. "
        + ("People now move this way." if is_used else "That is too rough to use. Train with more effort.")
    )
    return record | {"in_use": is_used, "download": f"/v1/trainings/{task.job.id}/policy.npz", "summary": summary}
