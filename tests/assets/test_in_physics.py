"""The catalogue's colliders, judged by the solver that uses them."""

import numpy as np
import pytest

from scenewright.assets.catalogue import KINDS
from scenewright.core.rotations import quat_to_matrix
from scenewright.physics.simulator import Simulator
from scenewright.scene.actors import mesh_actor
from scenewright.scene.records import Transform
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.templates import TEMPLATES, build_template
from tests.assets.containers import OPEN_CONTAINERS


@pytest.fixture(scope="module")
def settle(library):
    """Where each moving actor is after some seconds, and how upright it is."""
    simulator = Simulator(library)

    def run(scene, seconds):
        poses = {}
        for frame in simulator.run(scene, seconds, solver="mujoco"):
            poses |= zip(
                frame.ids, zip(frame.locations, quat_to_matrix(frame.quats)[:, 2, 2], strict=True), strict=True
            )
        return poses

    yield run
    simulator.close()


def put(library, actor_id, name, location, **params):
    return mesh_actor(library, actor_id, name, library.build(name, **params), Transform(tuple(map(float, location))))


def test_every_kind_lands_upright_from_a_small_drop(library, settle):
    names = [name for name, kind in KINDS.items() if kind.role == "object" and kind.mount in ("floor", "surface")]
    names = [name for name in names if name not in ("so101", "person")]  # These are fixed where they stand.
    # In rows about the origin, so that all are over the ground. Each is as far from the last as their sizes ask.
    reach = {name: np.abs(library.mesh(library.build(name)).bounds)[:, :2].max() + 50 for name in names}
    names.sort(key=reach.get, reverse=True)
    places, x, y, depth = [], -4000, -4000, reach[names[0]]
    for name in names:
        if y + 2 * reach[name] > 4000:
            x, y, depth = x + 2 * depth, -4000, reach[name]
        places.append((x + depth, y + reach[name]))
        y += 2 * reach[name]
    things = [put(library, name, name, (*at, 0.5)) for name, at in zip(names, places, strict=True)]
    scene = build_template("empty", library).changed({thing.id: thing for thing in things})
    poses = settle(scene, 1.5)
    assert set(poses) == set(names)
    give = dict.fromkeys(names, 1) | dict.fromkeys(("lizard", "spider", "biped"), 10)  # Muscles sag.
    fallen = [
        name for name, (at, upright) in poses.items() if max((1 - upright) / 0.001, abs(at[2]) / 0.25) > give[name]
    ]
    assert {name: poses[name] for name in fallen} == {}


@pytest.mark.parametrize("name", OPEN_CONTAINERS)
def test_a_ball_dropped_off_centre_stays_in_a_container(library, settle, name):
    container = put(library, "container", name, (0, 0, 0))
    asset = library.mesh(container.mesh.mesh)
    floor = asset.surfaces[0]
    diameter = min(floor.size) * 0.6
    ball = put(library, "ball", "ball", (diameter * 0.2, 0.1, asset.bounds[1][2]), diameter=diameter)
    scene = Snapshot([put(library, "floor", "floor", (0, 0, 0)), container, ball])
    at, upright = settle(scene, 4)["ball"]
    center = at + upright * np.array([0, 0, diameter / 2])
    assert center[2] == pytest.approx(floor.center[2] + diameter / 2, abs=1)


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_is_at_rest(library, settle, name):
    scene = build_template(name, library)
    for actor_id, (at, upright) in settle(scene, 1.5).items():
        assert np.allclose(at, scene[actor_id].transform.location, atol=0.25) and upright > 0.9999, scene[
            actor_id
        ].label


def test_five_balls_dropped_between_the_cushions_stay_on_the_sofa(library, settle):
    room = build_template("living_room", library)
    sofa = next(actor for actor in room if actor.label == "sofa")
    seat = sofa.transform.apply(library.mesh(sofa.mesh.mesh).surfaces[0].center)
    offsets = [(-8, -30, 50), (12, -15, 60), (-8, 0, 55), (12, 15, 50), (-8, 30, 60)]
    balls = [put(library, f"ball{index}", "ball", np.add(seat, offset)) for index, offset in enumerate(offsets)]
    poses = settle(room.changed({ball.id: ball for ball in balls}), 3)
    centers = [at[2] + upright * 10 for at, upright in (poses[ball.id] for ball in balls)]
    assert centers == pytest.approx([seat[2] + 10] * 5, abs=0.5)
