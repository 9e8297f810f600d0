"""Learned against plain motion matching, and people in rooms. docs/figures.md has the results.

size      the shipped networks against the database, and their joint errors
matching  foot sliding and path error of both matchers, on the same seeded routes
speed     an update of one character, and of 100
soak      ten minutes of random steering
rooms     walks to seeded places in furnished rooms, checked against the furniture's colliders
crowd     30 pedestrians in a street
strips    film strips of a start, a stop and turns

`size` and `matching` need --clips, the folder of BVH that the networks were trained on.
"""

import argparse
import functools
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from scenewright.assets import figure
from scenewright.assets.library import AssetLibrary
from scenewright.characters import stills
from scenewright.characters.people import crowd, networks, orders
from scenewright.characters.people.animator import Animator, Posture
from scenewright.characters.people.database import Database, PlainMatcher
from scenewright.characters.people.fitting import TOE_HEIGHT, TOES
from scenewright.characters.people.guides import PACES, Guides
from scenewright.characters.people.poses import RATE
from scenewright.characters.routes import evenly
from scenewright.core.errors import Refused
from scenewright.render.renderer import Renderer
from scenewright.scene.geometry import Geometry
from scenewright.session.workspace import Workspace
from tools.run import Run

ROUTES, DEEP = 40, 2.0


def learned(args):
    return networks.decode(args.weights.read_bytes())


@functools.cache
def clips_of(folder: Path, names: tuple[str, ...]) -> list:
    files = (
        (each.name, each.read_bytes()) for each in sorted(folder.glob("*.bvh*")) if orders.clip_name(each.name) in names
    )
    return orders.clips_in(files, {})


@functools.cache
def plain(folder: Path, names: tuple[str, ...]) -> PlainMatcher:
    return PlainMatcher(Database(clips_of(folder, names)))


def both(args):
    return {"learned": (ours := learned(args)), "plain": plain(args.clips, tuple(ours.record["clips"]))}


def animator(matcher, count: int) -> Animator:
    rotations, hips = np.tile(np.eye(3), (count, len(figure.BONES), 1, 1)), np.tile(figure.PLACES[0], (count, 1))
    return Animator(
        matcher, Posture(np.zeros(count, complex), np.zeros(count), np.zeros(count), hips, rotations), np.ones(count)
    )


def bones(now: Posture) -> np.ndarray:
    own = figure.posed_bones(now.hips, now.rotations)[0]
    ground = now.places[:, None] + (own[..., 0] + 1j * own[..., 1]) * np.exp(1j * now.headings)[:, None]
    return np.stack([ground.real, ground.imag, own[..., 2]], -1)


def sliding(places: np.ndarray) -> float:
    """The toes' mean speed along the ground in cm/s, weighed by how low they are, from 1 on it to 0 at 2.5 cm."""
    toes = places[:, :, TOES]
    weights = (2 - 2 ** ((toes[1:, ..., 2] - TOE_HEIGHT).clip(0) / 2.5)).clip(0)
    return float((np.linalg.norm(np.diff(toes[..., :2], axis=0), axis=-1) * weights).sum() / weights.sum() * RATE)


def run_size(args) -> None:
    ours, theirs = both(args).values()
    size = args.weights.stat().st_size
    print(f"networks {size / 1e6:.2f} MB, database {theirs.nbytes / 1e6:.1f} MB: {theirs.nbytes / size:.1f} times less")
    print(ours.record)


def run_matching(args) -> None:
    tracks, figures = [], {}
    for seed in range(ROUTES):
        random = np.random.default_rng(seed)
        corners = np.cumsum(random.uniform(200, 600, 4) * np.exp(1j * np.cumsum(random.uniform(-2, 2, 4))))
        path = evenly(np.column_stack([np.append(0, corners).real, np.append(0, corners).imag])) @ (1, 1j)
        walker = crowd.Walker(path, list(PACES.values())[seed % 3])
        tracks.append(crowd.planned(Guides(np.zeros(1, complex), np.zeros(1)), [walker], 60))
    longest = max(len(each.places) for each in tracks)
    padded = [
        [np.pad(it, ((0, longest - len(it)), (0, 0)), "edge") for it in (each.places, each.headings)] for each in tracks
    ]
    together = crowd.Tracks(*(np.hstack(each) for each in zip(*padded, strict=True)))
    is_on = np.arange(round(together.seconds * RATE))[:, None] < [each.seconds * RATE for each in tracks]
    for name, matcher in both(args).items():
        moving, places, errors = animator(matcher, ROUTES), [], []
        for guide in together.guidance(together.seconds):
            places.append(bones(now := moving.step(*guide)))
            errors.append(np.abs(now.places - guide[0][:, 0]))
        places = np.array(places)
        slid = np.mean([sliding(places[RATE // 2 : count, [index]]) for index, count in enumerate(is_on.sum(0))])
        jerk = np.linalg.norm(np.diff(places, 3, axis=0), axis=-1).mean(-1)[is_on[3:]].mean()
        figures[name] = np.array([slid, np.array(errors)[is_on].mean(), jerk])
        print(
            "{:8} sliding {:.2f} cm/s  path error {:.2f} cm  jerk {:.3f} cm a frame cubed".format(name, *figures[name])
        )
    clips = clips_of(args.clips, tuple(learned(args).record["clips"]))
    raw = [sliding(figure.posed_bones(each.hips, each.rotations)[0][:, None]) for each in clips]
    print(f"the clips themselves slide {np.mean(raw):.2f} cm/s")
    print("ratio    sliding {:.2f}  path error {:.2f}  jerk {:.2f}".format(*figures["learned"] / figures["plain"]))


def steered(count: int, seconds: float, seed: int = 0):
    """Each stick holds for half a second to four, and rests a quarter of the time."""
    random, guides = np.random.default_rng(seed), Guides(np.zeros(count, complex), np.zeros(count))
    speeds, facings, until = np.zeros((3, count))
    for frame in range(round(seconds * RATE)):
        due = until <= frame
        speeds = np.where(due, random.choice([0, *PACES.values()], count), speeds)
        facings = np.where(due & (speeds > 0), random.uniform(-np.pi, np.pi, count), facings)
        until = np.where(due, frame + random.uniform(0.5, 4, count) * RATE, until)
        guides.step(wanted := speeds * np.exp(1j * facings), facings, 1 / RATE)
        yield guides.foreseen(wanted, facings)


def run_speed(args) -> None:
    for name, matcher in (both(args) if args.clips else {"learned": learned(args)}).items():
        for count in (1, 100):
            moving, guides, times = animator(matcher, count), list(steered(count, 20 if count == 1 else 6)), []
            for guide in guides:
                began = time.perf_counter()
                moving.step(*guide)
                times.append(1000 * (time.perf_counter() - began))
            print(
                f"{name:8} {count:3}: mean {np.mean(times):.2f} ms, 99th percentile {np.quantile(times, 0.99):.2f} ms"
            )


def run_soak(args) -> None:
    moving, rows = animator(learned(args), 8), [[], []]
    for guide in steered(8, 600):
        rows[0].append(bones(moving.step(*guide)))
        rows[1].append(guide[0][:, 0])
    places, guides = map(np.array, rows)
    strides = np.linalg.norm(places[:, :, TOES[0], :2] - places[:, :, TOES[1], :2], axis=-1).reshape(-1, RATE, 8)
    went = np.abs(guides[RATE - 1 :: RATE] - guides[::RATE])
    frozen = int(((went > 60) & (np.ptp(strides, axis=1) < 8)).sum())
    print(f"finite: {np.isfinite(places).all()}; seconds of gliding with still legs: {frozen} of {(went > 60).sum()}")
    for name, part in (("first", places[RATE : 60 * RATE]), ("last", places[-60 * RATE :])):
        hips = part[:, :, 0, 2]
        print(
            f"{name} minute: hips {hips.min():.0f} to {hips.max():.0f} cm high, mean {hips.mean():.1f}; "
            f"sliding {sliding(part):.1f} cm/s"
        )


def caller(workspace):
    def call(session, tool, **arguments):
        with Run(session, workspace.simulator) as run:
            return run.call_and_commit(tool, arguments)[0].result

    return call


def passes_through(workspace, session, people: list[str]) -> set[str]:
    """What some joint of theirs was more than 2 cm inside, in the latest motion."""
    motion, hit = session.past.motion(session.head.revision), set()
    geometry, points = Geometry(motion.start, workspace.library), []
    for scene in map(motion.at, motion.even_times()[1:]):
        for person in map(scene.__getitem__, people):
            size = workspace.library.mesh(person.mesh.mesh).stature
            points.append(
                person.transform.apply(
                    figure.posed_bones(*figure.pose_of(np.array(person.mesh.joints), size))[0] * size
                )
            )
    points = np.vstack(points)
    for actor, body in geometry.obstacles(np.array([points.min(0), points.max(0)]), people):
        for solid, (low, high) in zip(body.solids, body.boxes, strict=True):
            near = points[((points > low) & (points < high)).all(1)]
            if (
                geometry.role(actor) in ("object", "wall")
                and len(near)
                and solid.holds(near, min(DEEP, (high - low).min() / 4))
            ):
                inside = (it for it in near if solid.holds(it[None], min(DEEP, (high - low).min() / 4)))
                hit.add(f"{actor.label} at {next(inside)[2]:.0f} cm")
    return hit


def run_rooms(args) -> None:
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        call, endings, misses = caller(workspace), Counter(), []
        for seed in range(args.count):
            random, session = np.random.default_rng(seed), workspace.create("empty")
            kind = ("living_room", "bedroom", "office", "dining_room", "kitchen")[seed % 5]
            call(session, "generate", generator="room", seed=seed, params={"kind": kind})
            (person,) = call(session, "add", asset="person")["ids"]
            geometry, walks = Geometry(session.head.snapshot, workspace.library), 0
            low, high = geometry.box(geometry.with_role("floor")[0])
            for goal in random.uniform(low, high, (60, 3)):
                start = session.head.snapshot[person].transform.location
                space = np.array([(*goal[:2] - 30, high[2] + 3), (*goal[:2] + 30, high[2] + 180)])
                is_taken = any(body.within(space).solids for _, body in geometry.obstacles(space, {person}))
                if walks == 5 or is_taken or np.linalg.norm(goal[:2] - start[:2]) < 120:
                    continue
                pace, walks = ("walk", "walk", "jog", "walk", "run")[walks], walks + 1
                try:
                    call(session, "go", target=person, location={"X": goal[0], "Y": goal[1], "Z": high[2]}, pace=pace)
                except Refused as refusal:
                    ending, why = refusal.extra.get("how", "no route"), refusal
                else:
                    misses.append(np.linalg.norm(goal[:2] - session.head.snapshot[person].transform.location[:2]))
                    why = passes_through(workspace, session, [person])
                    ending = "missed" if misses[-1] > 30 else "brushed" if why else "arrived"
                endings[ending] += 1
                if args.verbose and ending != "arrived":
                    print(f"  seed {seed}, {pace}: {ending}: {why}")
        share = endings["arrived"] / (endings.total() - endings["no route"])
        print(f"{dict(endings)}: {share:.1%} of those with a route; median miss {np.median(misses):.1f} cm")


def run_crowd(args) -> None:
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        call, session = caller(workspace), workspace.create("empty")
        call(session, "generate", generator="street")
        began = time.perf_counter()
        ids = call(session, "crowd", count=30, anchor="street", seconds=20)["ids"]
        spent, frames = time.perf_counter() - began, session.past.motion(session.head.revision).frames[1:]
        places = np.array([each.locations[:, :2] for each in frames])
        gaps = np.linalg.norm(places[:, None] - places[:, :, None], axis=-1) + 1e6 * np.eye(30)
        went = np.linalg.norm(np.diff(places, axis=0), axis=-1).sum(0) / 100
        print(f"20 s in {spent:.1f} s; nearest {gaps.min():.0f} cm; walked {went.min():.0f} to {went.max():.0f} m")
        print(f"passed through: {passes_through(workspace, session, ids) or 'nothing'}")


def run_strips(args) -> None:
    # Seconds, speed and heading of each part, and when the strip begins.
    cases = [
        ([(1, 0, 0), (3, 120, 0)], 1.1),
        ([(3, 120, 0), (3, 0, 0)], 2.8),
        ([(3, 120, 0), (3, 120, 3.1)], 2.9),
        ([(3, 310, 0), (3, 310, 0)], 2.5),
        ([(3, 200, 0), (3, 200, -1.57)], 2.9),
    ]
    with tempfile.TemporaryDirectory() as folder:
        library, rows = AssetLibrary(Path(folder)), []
        renderer, mesh = Renderer(library), library.build("person")
        for parts, start in cases:
            moving, guides, clip = animator(learned(args), 1), Guides(np.zeros(1, complex), np.zeros(1)), []
            for speed, facing in (part[1:] for part in parts for _ in range(part[0] * RATE)):
                guides.step(wanted := np.array([speed * np.exp(1j * facing)]), np.array([facing]), 1 / RATE)
                now = moving.step(*guides.foreseen(wanted, np.array([facing])))
                pose = (now.places[0].real, now.places[0].imag, 0), (0, np.degrees(now.headings[0]), 0)
                clip.append(
                    stills.Still(
                        len(clip) / RATE, *pose, tuple(figure.joint_values(now.hips, now.rotations)[0].tolist())
                    )
                )
            clip = clip[round(start * RATE) :: 5 if parts[0][1] > 300 else 9][:11]
            rows.append(stills.strip(list(stills.pictures(renderer, library, mesh, clip, (140, 200))), clip, 11))
        renderer.close()
    Image.fromarray(np.vstack(rows)).save(args.out)


def main() -> None:
    parts = {name.removeprefix("run_"): part for name, part in globals().items() if name.startswith("run_")}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--clips", type=Path)
    parser.add_argument("--weights", type=Path, default=networks.SHIPPED, help="but not for rooms and crowd")
    parser.add_argument("--count", type=int, default=40, help="of rooms, with five walks in each")
    parser.add_argument("--out", type=Path, default=Path("people.png"))
    parser.add_argument("--verbose", action="store_true", help="tell why each walk failed")
    args = parser.parse_args()
    if not args.clips and {"size", "matching"} & set(args.parts):
        parser.error("size and matching need --clips")
    for name in args.parts:
        parts[name](args)


if __name__ == "__main__":
    main()
