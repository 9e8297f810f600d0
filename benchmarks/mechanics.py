"""Physics against closed forms, the solvers against each other, and the speed of 100 things falling in a room.

Every scene goes through `Simulator`, with the catalogue's materials and the usual settings.

    python benchmarks/mechanics.py [--only formulas|parity|speed] [--solvers mujoco warp] [--objects 100]
"""

import argparse
import math
import statistics
import tempfile
import time
from pathlib import Path

import mujoco
import numpy as np
from physics_scenes import falling_in_the_living_room, on_slab, stack, thing
from scipy.optimize import brentq

from scenewright.assets.library import AssetLibrary
from scenewright.core.cancel import CancelToken
from scenewright.core.rotations import quat_to_matrix, rotator_to_matrix
from scenewright.physics.bodies import EARTH, gather
from scenewright.physics.host import SolverHost
from scenewright.physics.parity import JITTER, compare
from scenewright.physics.script import Kick, Script
from scenewright.physics.simulator import Simulator
from scenewright.scene.templates import build_template

CENTRE = np.array([0.0, 0.0, 10.0])  # of the catalogue's cube, ball and cylinder, above their pivots


def frictions(host, scene, name):
    """Sliding friction, and rolling friction in centimetres, between that thing and the slab."""
    model = host.model(gather(scene, host.library))
    own, slab = (model.mj.geom_friction[model.geoms[each][0].id] for each in (name, "slab"))
    sliding, _, rolling = np.sqrt(own * slab)
    return sliding, 100 * rolling


def rolling_acceleration(degrees, sliding, rolling, radius, inertia):
    """Of a thing whose moment of inertia is `inertia` m r², with forces per unit mass.

    Grip and rolling resistance share one elliptic cone, (grip / sliding)² + (torque / rolling)² = normal², and the
    contact gives way along the cone's normal, so it creeps by spin × rolling² grip / (sliding² torque).
    """
    pull, normal = EARTH * math.sin(math.radians(degrees)), EARTH * math.cos(math.radians(degrees))

    def mismatch(grip):
        torque = rolling * math.sqrt(normal**2 - (grip / sliding) ** 2)
        spin = (grip * radius - torque) / (inertia * radius**2)
        return pull - grip - spin * (radius + rolling**2 * grip / (sliding**2 * torque))

    return pull - brentq(mismatch, 0, 0.999 * sliding * normal)


def closed_forms(host):
    """A name, a scene, the thing that moves, its kicks, and how far its centre should go in a second."""
    library = host.library
    yield "free fall", on_slab(library, thing(library, "ball", (0, 0, 600))), "ball", (), EARTH / 2
    for degrees in (30, 35, 45):
        scene = on_slab(library, thing(library, "cube", (0, 0, 0), (degrees, 0, 0)), pitch=degrees)
        angle, (sliding, _) = math.radians(degrees), frictions(host, scene, "cube")
        expected = EARTH * (math.sin(angle) - sliding * math.cos(angle)) / 2
        yield f"a cube slides down {degrees}°", scene, "cube", (), expected
    scene = on_slab(library, thing(library, "cube", (0, 0, 0)))
    for speed in (100, 300):
        expected = speed**2 / (2 * frictions(host, scene, "cube")[0] * EARTH)
        yield (
            f"a cube slides to a stop from {speed} cm/s",
            scene,
            "cube",
            (Kick("cube", velocity=(speed, 0, 0)),),
            expected,
        )
    for kind, radius, inertia, degrees in (("ball", 10, 0.4, 10), ("ball", 10, 0.4, 25), ("cylinder", 8, 0.5, 20)):
        turn = (degrees, 0, 90 * (kind == "cylinder"))
        pivot = radius * rotator_to_matrix((degrees, 0, 0))[:, 2] - rotator_to_matrix(turn) @ CENTRE
        scene = on_slab(library, thing(library, kind, pivot, turn), pitch=degrees)
        expected = rolling_acceleration(degrees, *frictions(host, scene, kind), radius, inertia) / 2
        yield f"a {kind} rolls down {degrees}°", scene, kind, (), expected


def formulas(host, simulator, solvers):
    print(f"\n{'distance in 1 s; target 1%':42}{'formula':>11}" + "".join(f"{solver:>10}" for solver in solvers))
    for name, scene, moving, kicks, expected in closed_forms(host):
        errors = []
        for solver in solvers:
            *_, last = simulator.run(scene, 1, solver=solver, script=Script(kicks=kicks))
            centre = last.locations[0] + quat_to_matrix(last.quats[0]) @ CENTRE
            errors.append(np.linalg.norm(centre - scene[moving].transform.apply(CENTRE)) / expected - 1)
        print(f"{name:42}{expected:8.2f} cm" + "".join(f"{error:+10.2%}" for error in errors), flush=True)


def parity(host, simulator):
    library = host.library
    landing = [thing(library, kind, (60 * n, 0, 10)) for n, kind in enumerate(("cube", "cylinder", "book", "vase"))]
    cases = [(name, scene, kicks) for name, scene, _, kicks, _ in closed_forms(host)] + [
        ("a ball bounces", on_slab(library, thing(library, "ball", (0, 0, 50))), ()),
        ("four things land from 10 cm", on_slab(library, *landing), ()),
        ("five cubes stand in a stack", stack(library, 5, lean=1), ()),
        ("a stack of three is nudged", stack(library, 3), (Kick("cube2", velocity=(40, 0, 0)),)),
        ("the living room stands", build_template("living_room", library), ()),
    ]
    print(f"\n{'largest gap within 1 s; target 1 mm':42}{'solvers':>11}{'angle':>9}   a start {10 * JITTER:g} mm off")
    for name, scene, kicks in cases:
        gaps = compare(
            simulator, gather(scene, library), 1, kicks, cancel=CancelToken(), on_progress=lambda _: None
        ).gaps
        degrees, spread = max(gap.degrees for gap in gaps), max(gap.sensitivity for gap in gaps)
        chaotic = " (chaotic)" * any(gap.is_chaotic for gap in gaps)
        print(f"{name:42}{10 * gaps[0].distance:8.3f} mm{degrees:8.2f}°{10 * spread:10.3f} mm{chaotic}", flush=True)


def speed(host, simulator, count, seconds, repeats):
    scene, ids = falling_in_the_living_room(host.library, count)
    list(simulator.run(scene, 0.1, solver="mujoco"))  # The process starts, and loads the assets.
    for name, moving in (("the furniture fixed", ids), ("the furniture free too", None)):
        model, rows = host.model(gather(scene, host.library, moving)), []
        steps = round(seconds / model.mj.opt.timestep)
        for _ in range(repeats):
            data = mujoco.MjData(model.mj)
            data.qpos[:] = model.start
            began = time.perf_counter()
            mujoco.mj_step(model.mj, data, steps)
            asked = time.perf_counter()
            times = np.array(
                [time.perf_counter() for _ in simulator.run(scene, seconds, solver="mujoco", moving=moving)]
            )
            stepping = (times[-1] - times[0]) * len(times) / (len(times) - 1)
            rows.append((asked - began, stepping, times[-1] - asked, (times[15:] - times[:-15]).max()))
        bare, stepping, whole, busiest = map(statistics.median, zip(*rows, strict=True))
        print(f"\n{count} things fall for {seconds:g} s, {name}: {model.mj.ngeom} shapes, {steps} steps")
        print(f"  a bare mj_step loop          {bare:6.2f} s")
        for label, taken in (("without building the model", stepping), ("with building the model", whole)):
            print(
                f"  {label:29}{taken:6.2f} s, {taken / bare:.2f}× that (target 1.5), {seconds / taken:.1f}× real time"
            )
        print(f"  the busiest half second      {busiest:6.2f} s, {0.5 / busiest:.1f}× real time", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["formulas", "parity", "speed"])
    parser.add_argument("--solvers", nargs="+", choices=["mujoco", "warp"], default=["mujoco", "warp"])
    parser.add_argument("--objects", type=int, default=100, help="at most 196")
    parser.add_argument("--seconds", type=float, default=3, help="of falling; at least 1")
    parser.add_argument("--repeats", type=int, default=3, help="the median is given")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        host, simulator = SolverHost(Path(folder), "mujoco"), Simulator(AssetLibrary(Path(folder)))
        try:
            if args.only in (None, "formulas"):
                formulas(host, simulator, args.solvers)
            if args.only in (None, "parity"):
                parity(host, simulator)
            if args.only in (None, "speed"):
                speed(host, simulator, args.objects, args.seconds, args.repeats)
        finally:
            simulator.close()


if __name__ == "__main__":
    main()
