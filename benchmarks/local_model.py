"""Times simple requests to the local model in the living room, from the text to the stored revision."""

import argparse
import contextlib
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from agent.loop import answer
from agent.models import DEFAULT_LOCAL_MODEL, Models
from api.settings import load_settings
from scenewright.session.workspace import Workspace
from tools.run import Run

# Each with the tool that it calls for, so that a quick wrong answer shows.
REQUESTS = {
    "put a red vase on the coffee table": "add",
    "add two stools next to the bookshelf": "add",
    "would a piano fit next to the door?": "would_fit",
    "put the books on the sofa": "move",
    "move the ottoman 30 cm to the left": "move",
    "rotate the ottoman by 45 degrees": "turn",
    "make the armchair face the tv": "turn",
    "swap the plant and the floor lamp": "swap",
    "make the plant a bit smaller": "resize",
    "paint the sofa dark green": "paint",
    "remove the clock": "remove",
    "turn off the floor lamp": "light",
    "make it night": "light",
    "look at the bookshelf": "look",
    "what is on the coffee table?": "describe",
}


def wait_for(models: Models) -> None:
    models.start()
    told = ""
    while not (status := models.status()).ready:
        if status.failed:
            raise SystemExit(status.detail)
        if (doing := status.detail.partition(":")[0]) != told:
            print(told := doing)
        time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_LOCAL_MODEL)
    args = parser.parse_args()
    cache = load_settings().cache_dir / "models"
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        settings = Path(folder) / "settings.json"
        models = Models(settings_file=settings, cache_dir=cache, base_url=None, api_key=None, model=args.model)
        with contextlib.closing(models):
            started = time.perf_counter()
            wait_for(models)
            print(f"ready after {time.perf_counter() - started:.1f} s")
            seconds, right = [], 0
            for text, tool in REQUESTS.items():
                session = workspace.create("living_room")
                started = time.perf_counter()
                with Run(session, workspace.simulator) as run:
                    verdict = answer(models, run, text, [])
                seconds.append(time.perf_counter() - started)
                right += verdict.status == "done" and run.steps[-1].tool == tool
                print(f"{seconds[-1]:5.2f} s  {text:40} {verdict.reply[:70]}")
            resident = max(child.memory_info().rss for child in psutil.Process().children(recursive=True))
    print(f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    print(f"{right} of {len(REQUESTS)} done with the expected tool; the model's process holds {resident / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
