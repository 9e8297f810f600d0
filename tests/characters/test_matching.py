"""Both matchers, and what moves a person with either."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial import KDTree

from scenewright.assets import figure
from scenewright.assets.posing import link_frames, moved
from scenewright.characters.people import networks, orders, springs
from scenewright.characters.people.animator import LEASH, Animator, Posture
from scenewright.characters.people.database import Database, PlainMatcher, Search
from scenewright.characters.people.feet import Feet
from scenewright.characters.people.fitting import TOES
from scenewright.characters.people.guides import Guides
from scenewright.characters.people.poses import RATE, rotations_of
from scenewright.core.errors import InvalidInput
from tests.support import shared_data


def standing(count):
    rotations = np.tile(np.eye(3), (count, len(figure.BONES), 1, 1))
    return Posture(
        np.zeros(count, complex), np.zeros(count), np.zeros(count), np.tile(figure.PLACES[0], (count, 1)), rotations
    )


def bones(now):
    own = figure.posed_bones(now.hips, now.rotations)[0]
    ground = now.places[:, None] + (own[..., 0] + 1j * own[..., 1]) * np.exp(1j * now.headings)[:, None]
    return np.stack([ground.real, ground.imag, own[..., 2]], -1)


def learned():
    return networks.decode(networks.SHIPPED.read_bytes())


def plain():
    files = (
        (name, shared_data(f"mocap/{name}.bvh.gz").read_bytes()) for name in ("WalkStopTurnPivot1", "RunPivotTurn1")
    )
    return PlainMatcher(Database(orders.clips_in(files, {})))


def test_the_springs_solve_their_equation():
    pull, wanted = springs.stiffness(springs.PACE_HALF_LIFE), 120.0
    ode = solve_ivp(
        lambda _, y: [y[1], y[2], pull**2 * (wanted - y[1]) - 2 * pull * y[2]], (0, 0.7), [0, 30, -200], rtol=1e-9
    )
    assert springs.travelled(np.array(30 + 0j), np.array(-200 + 0j), np.array(wanted + 0j), 0.7) == pytest.approx(
        ode.y[0, -1]
    )
    offset, push = springs.decayed(np.array(30 - wanted), np.array(-200.0), springs.PACE_HALF_LIFE, 0.7)
    assert (offset + wanted, push) == pytest.approx(tuple(ode.y[1:, -1]), rel=1e-5)


def test_the_search_finds_what_a_kd_tree_does():
    features, queries = np.split(np.random.default_rng(0).normal(size=(3100, 27)), [3000])
    assert np.array_equal(Search(features).nearest(queries), KDTree(features).query(queries)[1])


@pytest.mark.parametrize("seed", range(3))
def test_the_mannequins_joints_show_any_pose(library, seed):
    random, asset = np.random.default_rng(seed), library.mesh(library.build("person", height=150))
    hips, rotations = random.uniform(-30, 110, 3), rotations_of(random.normal(size=(1, 144)))[0]
    values = figure.joint_values(hips, rotations, asset.stature)
    frames = dict(zip((each.name for each in asset.joints), link_frames(asset.joints, values), strict=True))
    shown = [
        moved(place * asset.stature, frames[f"{bone.name}_pitch"])
        for bone, place in zip(figure.BONES, figure.PLACES, strict=True)
    ]
    assert shown == pytest.approx(figure.posed_bones(hips, rotations)[0] * asset.stature, abs=1e-2)
    assert figure.pose_of(values, asset.stature)[1] == pytest.approx(rotations, abs=1e-5)


def test_a_planted_toe_stays_while_the_body_moves_on():
    feet, toes = Feet(np.ones(1)), []
    for shift in (0, 4, 9j, 10 + 6j):
        now = standing(1)._replace(places=np.array([shift], complex))
        now.hips[:, 2] -= 3
        feet.plant(now, np.array([[True, False]]), None)
        toes.append(bones(now)[0, TOES])
    assert np.ptp(np.array(toes)[:, 0], axis=0).max() < 0.05 and toes[-1][1, :2] - toes[0][1, :2] == pytest.approx(
        (10, 6), abs=0.05
    )


@pytest.mark.parametrize("matcher", [learned, plain])
def test_people_start_step_turn_and_stand_still_without_a_jolt(matcher):
    moving, guides, rows = Animator(matcher(), standing(2), np.ones(2)), Guides(np.zeros(2, complex), np.zeros(2)), []
    for seconds, speeds, facing in ((1, (0, 0), 0), (3, (120, 300), 0), (3, (120, 200), 2.5), (4, (0, 0), 2.5)):
        wanted, facings = np.multiply(speeds, np.exp(1j * facing)), np.full(2, facing)
        for _ in range(seconds * RATE):
            guides.step(wanted, facings, 1 / RATE)
            rows.append(bones(now := moving.step(*guides.foreseen(wanted, facings))))
            assert np.abs(now.places - guides.places).max() <= LEASH + 1e-6
    places = np.array(rows)
    toes = np.linalg.norm(np.diff(places[2 * RATE : 4 * RATE, :, TOES, :2], axis=0), axis=-1) * RATE
    assert ((toes < 5).mean(0) > 0.15).all() and (toes.max(0) > 250).all()  # Each foot rests, and swings.
    assert np.abs(np.diff(places[:, :, 7], 2, axis=0)).max() < 1.5 and places[:, :, TOES, 2].min() > 1.5
    assert np.ptp(places[-RATE:, :, TOES], axis=0).max() < 3 and np.cos(now.headings - 2.5).min() > 0.93


def test_the_shipped_networks_are_small_and_credited_and_other_files_are_refused():
    record = learned().record
    assert networks.SHIPPED.stat().st_size < min(5e6, record["database_bytes"] / 25)
    assert "Open 3D Engine" in networks.SHIPPED.with_name("NOTICE").read_text() and record["held_out"]
    with pytest.raises(InvalidInput, match="do not fit"):
        networks.decode((networks.SHIPPED.parents[2] / "creatures" / "trained" / "luxo.npz").read_bytes())
