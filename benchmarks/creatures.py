"""How well creatures move, and how soon they learn to. docs/figures.md has the results.

trials     the shipped policies, on 200 seeded episodes each, and again under other physics
strips     a film strip of each one's stride
rooms      journeys between seeded places in furnished rooms
learning   the time in which a body first reaches its target: luxo, or a number of legs
ablations  Luxo with no early termination and with no reference, in one plot
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

import mujoco
import numpy as np
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFont

from scenewright.assets.catalogue.creatures import BODIES
from scenewright.assets.creatures.bodies import skeleton_of, with_lost, without
from scenewright.assets.creatures.growth import grown
from scenewright.assets.creatures.luxo import LUXO
from scenewright.assets.creatures.plans import Plan, anatomy_of
from scenewright.assets.kit import Kit, grid
from scenewright.assets.library import AssetLibrary
from scenewright.characters import stills
from scenewright.characters.creatures import trials
from scenewright.characters.creatures.course import Course, Lesson, usual_steps
from scenewright.characters.creatures.shelf import Policies
from scenewright.core.errors import Refused
from scenewright.core.units import points_from_metres
from scenewright.render.renderer import Renderer
from scenewright.scene.actors import mesh_actor
from scenewright.session.workspace import Workspace
from tools.run import Run

# A gait that leaned on the training's coarse steps or soft friction would fail here.
OTHER_PHYSICS = {"timestep": 0.001, "cone": mujoco.mjtCone.mjCONE_ELLIPTIC, "impratio": 100}
ABLATIONS = {
    "as trained": {},
    "no early termination": {"early_termination": False},
    "no reference": {"reference": False},
}
COLORS = ("#1f6fc4", "#d9611c", "#2b8a4a")


def show(name: str, score: trials.Score) -> None:
    print(
        f"{name:34} reached {score.reached:6.1%}  fell {score.fell:5.1%}  median {score.seconds} s"
        f"  slip {score.slip:.2f}  {score.steps_a_second} steps/s, {score.step_height} cm high",
        flush=True,
    )


def run_trials(folder: Path, args: argparse.Namespace) -> None:
    for name in args.names or BODIES:
        skeleton = skeleton_of(BODIES[name])
        policy = Policies(folder).find(skeleton)
        for lesson in trials.usual_trials(skeleton):
            show(f"{name}, {lesson.name}", trials.trial(skeleton, policy, lesson))
        first = trials.usual_trials(skeleton)[0]
        show(f"{name}, other physics", trials.trial(skeleton, policy, first, 50, options=OTHER_PHYSICS))
        if name == "spider":
            lamed = (skeleton_of(without(BODIES[name], [leg.name])) for leg in skeleton.legs)
            scores = [trials.trial(each, policy, trials.FLAT, 25, seed) for seed, each in enumerate(lamed)]
            shares = [each.reached for each in scores]
            print(f"{'spider, each leg gone in turn':34} reached {np.mean(shares):6.1%}  worst leg {min(shares):.0%}")


def ground_actor(library: AssetLibrary, episodes):
    ground, (x, y) = episodes.ground, episodes.qpos[0, :2]
    xs = np.linspace(-ground.half, ground.half, len(ground.heights))
    places = np.stack(np.meshgrid(xs[np.abs(xs - x) < 5], xs[np.abs(xs - y) < 5]), -1)
    kit = Kit(library.build_material, 1)
    kit.add("sand", grid(points := points_from_metres(np.dstack([places, ground.height(places) + 1e-3]))))
    (part,) = (asset := kit.finish("bumps", False, "floor", "covering")).parts
    shades = 0.3 + 0.7 * part.mesh.positions[:, 2:].repeat(3, 1) / points[..., 2].max()  # Hollows are darker.
    asset = replace(asset, parts=(replace(part, mesh=replace(part.mesh, colors=shades)),))
    return mesh_actor(library, "bumps", "bumps", library.add_mesh(asset))


def run_strips(folder: Path, args: argparse.Namespace) -> None:
    library, rows = AssetLibrary(folder), []
    renderer = Renderer(library)
    for words in args.names or [*BODIES, "lizard:rough", "spider:lame"]:
        name, _, case = words.partition(":")
        mesh = with_lost(library, library.build(name), ["right_second_leg"] * (case == "lame"))
        skeleton = skeleton_of(library.mesh(mesh).creature)
        policy, lesson = Policies(folder).find(skeleton), Lesson(case, 5, 0, roughness=case == "rough")
        episodes = trials.episodes_for(skeleton, policy, lesson, 1, 0)
        clip = trials.clip_of(episodes, policy, 2.3, episodes.gait.stride, 7)
        ground = ground_actor(library, episodes) if lesson.roughness else None
        rows.append(stills.strip(list(stills.pictures(renderer, library, mesh, clip, (216, 180), ground)), clip, 7))
    renderer.close()
    Image.fromarray(np.vstack(rows)).save(args.out)


def run_rooms(folder: Path, args: argparse.Namespace) -> None:
    workspace = Workspace(folder)

    def call(session, tool, **arguments):
        with Run(session, workspace.simulator) as run:
            return run.call_and_commit(tool, arguments)[0].result

    for name in args.names or BODIES:
        endings, misses, simulated, spent = Counter(), [], 0.0, 0.0
        for seed in range(args.count):
            random, session = np.random.default_rng(seed), workspace.create("empty")
            kind = ("living_room", "bedroom", "office", "dining_room")[seed % 4]
            call(session, "generate", generator="room", seed=seed, params={"kind": kind, "width": 650, "depth": 600})
            (mover,) = call(session, "add", asset=name)["ids"]
            things = [it for it in session.head.snapshot if it.mesh and it.mesh.mesh and it.id != mover]
            furniture = [
                it
                for it in things
                if (its := workspace.library.mesh(it.mesh.mesh)).role == "object" and its.mount == "floor"
            ]
            for goal in random.choice(len(furniture), 3, replace=False):
                began = time.perf_counter()
                try:
                    result = call(session, "go", target=mover, anchor=furniture[goal].id)
                except Refused as refusal:
                    endings[refusal.extra.get("how", "no route")] += 1
                    print(f"  seed {seed}: {refusal}") if args.verbose else None
                    continue
                if result["distance"]:
                    endings["arrived"] += 1
                    misses.append(result["missed_by"])
                    simulated, spent = simulated + result["seconds"], spent + time.perf_counter() - began
        speed = f"{simulated / spent:.0f} times real time"
        print(f"{name:8} {dict(endings)}  stops a median {np.median(misses):.0f} cm from its mark  {speed}", flush=True)
    workspace.close()


def learning(folder: Path, skeleton, course: Course, every: int):
    """Trials on the way, whose time is not counted."""
    from scenewright.characters.creatures.learner import Learner

    learner = Learner(skeleton, course, "mujoco", folder / "none.npz")
    while learner.steps < course.steps:
        points = [learner.update() for _ in range(every)]
        yield points, learner.policy({})


def run_learning(folder: Path, args: argparse.Namespace) -> None:
    for name in args.names or ["luxo", "4", "6"]:
        plans = {"4": Plan(legs=4, leg_length=35, stance="upright", neck_length=10), "6": Plan(legs=6, tail_length=54)}
        skeleton, target = (LUXO, 0.9) if name == "luxo" else (grown(anatomy_of(plans[name])), 0.8)
        course, lesson = Course(steps=usual_steps(skeleton), seed=1), trials.usual_trials(skeleton)[0]
        for points, policy in learning(folder, skeleton, course, 10):
            is_near = trials.trial(skeleton, policy, lesson, 10).reached >= 0.7
            if is_near and (score := trials.trial(skeleton, policy, lesson)).reached >= target:
                pace = points[-1].steps / points[-1].seconds
                print(
                    f"{name}: {points[-1].seconds:.0f} s, {points[-1].steps:,} steps; "
                    f"all {course.steps:,} at this pace: {course.steps / pace / 60:.1f} min"
                )
                show(f"  {lesson.name}", score)
                break
        else:
            print(f"{name}: never reached {target:.0%}")


def run_ablations(folder: Path, args: argparse.Namespace) -> None:
    curves = {}
    for name, changes in ABLATIONS.items():
        rows = curves[name] = []
        for points, policy in learning(folder, LUXO, Course(steps=args.steps, **changes), 12):
            score = trials.trial(LUXO, policy, trials.HALF_CIRCLE, 30)
            rows.append((points[-1].steps, 100 * score.reached, 100 * score.fell, score.step_height))
        show(name, trials.trial(LUXO, policy, trials.HALF_CIRCLE))
    args.out.with_suffix(".json").write_text(json.dumps(curves))
    plot(curves, args.steps).save(args.out)


def plot(curves: dict[str, list], steps: int) -> Image.Image:
    titles = ("Goals reached on the half circle, %", "Episodes that end in a fall, %", "Height of a hop, cm")
    picture, font = Image.new("RGB", (2160, 640), "white"), ImageFont.load_default(26)
    pen = ImageDraw.Draw(picture)
    for panel, title in enumerate(titles):
        left, top = (
            720 * panel + 80,
            100 if panel < 2 else 4 * np.ceil(max(r[3] for c in curves.values() for r in c) / 4),
        )
        pen.text((left, 20), title, "black", font)
        for share in np.linspace(0, 1, 5):
            pen.line([left, 500 - 420 * share, left + 600, 500 - 420 * share], "#dddddd", 2)
            pen.text((left - 12, 500 - 420 * share), f"{top * share:g}", "#555555", font, "rm")
            pen.text((left + 600 * share, 515), f"{steps * share / 1e6:g}M", "#555555", font, "mt")
        for color, rows in zip(COLORS, curves.values(), strict=True):
            line = [(left + 600 * min(row[0] / steps, 1), 500 - 420 * row[panel + 1] / top) for row in rows]
            pen.line(line, color, 5, "curve")
    for index, (color, name) in enumerate(zip(COLORS, curves, strict=True)):
        pen.line([80 + 400 * index, 600, 130 + 400 * index, 600], color, 5)
        pen.text((142 + 400 * index, 600), name, "black", font, "lm")
    pen.text((2120, 600), "against steps of training", "#555555", font, "rm")
    return picture.resize((1080, 320), Image.Resampling.LANCZOS)


def main() -> None:
    parts = {name.removeprefix("run_"): part for name, part in globals().items() if name.startswith("run_")}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--count", type=int, default=12, help="of rooms, with three journeys in each")
    parser.add_argument("--steps", type=int, default=2_000_000, help="of each ablation")
    parser.add_argument("--out", type=Path, default=Path("creatures.png"))
    parser.add_argument("--verbose", action="store_true", help="tell why each journey failed")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[args.part](Path(folder), args)


if __name__ == "__main__":
    main()
