"""Runs a question's worlds, judges each, and picks the typical ones."""

import contextlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from scenewright.core.arrays import Flags, Floats, Ints
from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Refused
from scenewright.physics.bodies import World
from scenewright.physics.frames import MotionFrame, Tracker
from scenewright.physics.simulator import Simulator, Solver
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import ZERO
from scenewright.session.playback import Trajectory
from scenewright.whatif.judging import Criterion, Verdict
from scenewright.whatif.trial import Endings, Trial

_MOST_OF_A_KIND = 3  # successes, and failures
_APART = 25.0  # centimetres between two endings that are worth a picture each, though one caption fits both
_TRIES = 3
_FLIGHT = 0.5  # seconds, by which a difference of speed is weighed against one of place
_SAME = 0.5  # centimetres


class Typical(NamedTuple):
    verdict: Verdict
    worlds: int  # that ended like this one
    row: int  # among the trials
    frames: list[MotionFrame]
    end: Geometry


class Answer(NamedTuple):
    endings: Endings
    succeeded: Flags
    typical: list[Typical]


@dataclass(frozen=True)
class Batch:
    simulator: Simulator
    world: World
    trials: Sequence[Trial]
    criterion: Criterion
    cancel: CancelToken
    progress: Callable[[str, float | None], None]

    def run(self, solver: Solver) -> Answer:
        count = len(self.trials)
        endings: Endings = self._task(solver, f"Running {count:,} worlds", (0, 0.8), "run", self.trials)
        if not endings.trusted.any():
            raise Refused("The simulation became unstable in every world. Look for things of extreme size or mass.")
        groups: dict[Verdict, list[int]] = {}
        succeeded = np.zeros(count, bool)
        for index in np.flatnonzero(endings.trusted).tolist():
            self.cancel.check()
            if index % 128 == 0:
                self.progress("Judging how they ended", 0.8 + 0.1 * index / count)
            pose = endings.locations[index], endings.quats[index]
            frame = Tracker(self.world.bodies, "", {}).frame(1.0, *pose, {}, asleep=True, is_driven=False)
            verdict = self.criterion.judge(self._after(frame))
            succeeded[index] = verdict.success
            groups.setdefault(verdict, []).append(index)
        starts = np.array([trial.kick.velocity if trial.kick else ZERO for trial in self.trials])
        return Answer(endings, succeeded, self._filmed(solver, endings, list(_clusters(groups, endings, starts))))

    def _filmed(self, solver: Solver, endings: Endings, clusters: list[tuple[Verdict, Ints]]) -> list[Typical]:
        """Frames are kept only of these few, by running them again. One that then ends otherwise is passed over."""
        typical: dict[int, Typical] = {}
        for rank in range(_TRIES):
            cast = {
                number: int(members[rank])
                for number, (_, members) in enumerate(clusters)
                if number not in typical and rank < len(members)
            }
            if not cast:
                break
            again = [self.trials[row] for row in cast.values()], endings.steps[list(cast.values())].tolist()
            films = self._task(solver, "Filming typical outcomes", (0.9, 0.95), "record", *again)
            for (number, row), film in zip(cast.items(), films, strict=True):
                (verdict, members), last, end = clusters[number], film[-1], self._after(film[-1])
                before = endings.locations[row, [endings.ids.index(each) for each in last.ids]]
                if np.abs(last.locations - before).max(initial=0) < _SAME and self.criterion.judge(end) == verdict:
                    if number and clusters[number - 1][0] == verdict:
                        verdict = verdict._replace(caption=f"{verdict.caption}, another way")
                    typical[number] = Typical(verdict, len(members), row, film, end)
        return [typical[number] for number in sorted(typical)]

    def _after(self, frame: MotionFrame) -> Geometry:
        trajectory = Trajectory(self.criterion.start.snapshot)
        trajectory.add(frame)
        return Geometry(trajectory.at(math.inf), self.criterion.start.library)

    def _task(self, solver: Solver, doing: str, span: tuple[float, float], name: str, *args: object) -> Any:
        task = self.simulator.task(solver, f"scenewright.whatif.rollouts:{name}", self.world, *args, cancel=self.cancel)
        self.progress(doing, told := span[0])
        item = None
        with contextlib.closing(task):
            for item in task:
                self.cancel.check()
                if isinstance(item, str):
                    self.progress(item, None)
                elif isinstance(item, float) and (share := float(np.interp(item, (0, 1), span))) > told + 0.02:
                    self.progress(doing, told := share)
        return item


def _clusters(groups: dict[Verdict, list[int]], endings: Endings, starts: Floats) -> Iterable[tuple[Verdict, Ints]]:
    """The commonest endings, successes first, each with its most typical worlds first.

    How a world `starts` counts too, since a lucky bounce ends in the bin just as a clean throw does.
    """
    places = endings.locations.reshape(len(endings.locations), -1)
    traits = np.hstack([places, starts * _FLIGHT])
    for success in (True, False):
        clusters = [(verdict, np.array(members)) for verdict, members in groups.items() if verdict.success == success]
        if len(clusters) == 1:
            clusters = [(clusters[0][0], half) for half in _halves(places, clusters[0][1])]
        for verdict, members in sorted(clusters, key=lambda each: -len(each[1]))[:_MOST_OF_A_KIND]:
            oddness = np.linalg.norm(traits[members] - np.median(traits[members], axis=0), axis=1)
            yield verdict, members[np.lexsort((oddness, ~endings.at_rest[members]))]


def _halves(places: Floats, members: Ints) -> list[Ints]:
    """Parted across the direction in which they differ most, if that is by much."""
    offsets = places[members] - places[members].mean(0)
    along = offsets @ np.linalg.svd(offsets, full_matrices=False)[2][0]
    beyond = along > 0
    if beyond.all() or not beyond.any() or np.median(along[beyond]) - np.median(along[~beyond]) < _APART:
        return [members]
    return [members[beyond], members[~beyond]]
