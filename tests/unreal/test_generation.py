"""Our instanced meshes and graphs in a level, and Unreal's own PCG. What the stand-in holds is the reference."""

import contextlib
import functools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, InvalidInput, Refused, Unavailable
from scenewright.core.rotations import quat_to_rotator
from scenewright.engines.engine import Spawn
from scenewright.engines.unreal import proxies
from scenewright.engines.unreal.generation import regrowth
from scenewright.engines.unreal.likeness import landscape
from scenewright.engines.unreal.spear.hosted.options import SpearOptions
from scenewright.engines.unreal.spear.link import SpearLink
from scenewright.jobs.queue import Jobs
from scenewright.jobs.task import Kind
from scenewright.reflection.calls import invoke
from scenewright.scene.records import Transform
from scenewright.scene.transforms import compose
from scenewright.store.requests import Request
from tests.unreal.attached import Attached
from tests.unreal.standin.spear_engine import SpearEngine, client_environment
from tests.unreal.standin.unreal import shapes
from tools.exploring import native, records, running
from tools.run import Run


@pytest.fixture
def level_name():
    return "Empty"


def rows_of(count, seed=0):
    chance = np.random.default_rng(seed)
    turns = Rotation.random(count, random_state=seed).as_quat()
    return np.hstack([chance.uniform(-300, 300, (count, 3)), turns, chance.uniform(0.5, 2, (count, 3))])


def scatter(level, mesh, rows, actor_id=None):
    draft = level.session.draft()
    engine = draft.engine
    if not actor_id:
        (actor_id,) = engine.spawn(
            [Spawn("InstancedMeshActor", "things", Transform((10.0, 20.0, 0.0), (0.0, 90.0, 0.0)))]
        )
    engine.submit([invoke(f"{actor_id}.RootComponent", "SetStaticMesh", NewMesh=mesh)])
    engine.write_instances(actor_id, rows)
    level.session.commit(draft, Request("scatter", ()))
    return actor_id


def places(level):
    return [[pose[1] for pose in each["poses"]] for each in level.person.instances("things part 1")]


def test_instances_of_our_asset_are_basic_shapes_where_its_parts_would_be(level):
    before, rows, library = level.person.dump(), rows_of(10), level.session.library
    mesh = library.build("pine_tree")
    actor = level[scatter(level, mesh, rows)]
    owners = (Transform(tuple(row[:3]), quat_to_rotator(row[3:7]), tuple(row[7:])) for row in rows)
    expected = [
        compose(actor.transform, proxies.pose_of(part, owner)).location
        for owner in owners
        for part in proxies.parts_of(library.mesh(mesh))
    ]
    assert np.sort(np.vstack(places(level)), 0) == pytest.approx(np.sort(expected, 0), abs=0.01)
    assert len(level.person.undo_stack()) == 1 and len(level.person.dump()) == len(before) + 2
    first = places(level)
    scatter(level, mesh, rows_of(25, 1), actor.id)
    level.person.undo()  # in the editor
    assert level.fresh(actor.id).mesh.instance_array()[:, :3] == pytest.approx(rows[:, :3], abs=0.02)
    level.person.move("things part 1", {"Z": 50})
    assert np.vstack(places(level)) == pytest.approx(np.vstack(first) + (0, 0, 50), abs=0.01)
    assert level.fresh(actor.id).transform.location[2] == 50


def test_the_projects_mesh_goes_in_a_few_requests_and_is_read_back(level):
    before, rows = level.person.dump(), rows_of(500)
    level.person.reset_traffic()
    actor_id = scatter(level, "/Game/Props/SM_Rock", rows)
    assert level.person.counts()["requests"] < 45
    (shown,) = level.person.instances("things part 1")
    assert shown["mesh"].endswith(".SM_Rock") and len(shown["poses"]) == 500
    scatter(level, "/Game/Props/SM_Crate", rows[:5], actor_id)
    level("paint", target=actor_id, color="red")
    assert [(each["mesh"][-8:], each["color"]) for each in level.person.instances("things part 1")] == [
        ("SM_Crate", "#ff0000")
    ]
    level.restart()
    assert level.kinds()[2:] == ["edit"] * 3
    level.person.mute("AddInstances", "ClearInstances")
    with pytest.raises(Unavailable, match="sent 9 instances, and shows 5"):
        scatter(level, "/Game/Props/SM_Crate", rows[:9], actor_id)
    level.person.mute()
    level("undo", steps=3)
    assert level.person.dump() == before


SCATTER = {
    "version": 1,
    "name": "crates",
    "parameters": {"of": {"type": "text", "default": "SM_Crate"}},
    "nodes": {
        "land": {"type": "area", "width": "30 m"},
        "spots": {"type": "sample_surface", "area": "land", "density": 0.03},
        "made": {"type": "spawn", "points": "spots", "assets": "$of"},
    },
}


@pytest.mark.parametrize("level_name", ["Hills"])
def test_a_graph_of_the_projects_meshes_follows_the_landscape(level, monkeypatch):
    monkeypatch.setattr(landscape, "_FINE", 9)  # so coarse a likeness that only each instance's own trace is right
    before = level.person.dump()

    def crates():
        (holder,) = (label for label in level.person.labels() if label.endswith("part 1"))
        (shown,) = level.person.instances(holder)
        return shown["mesh"].rpartition(".")[2], np.array([pose[1] for pose in shown["poses"]])

    level("generate", graph=SCATTER, location={"X": 0, "Y": 0, "Z": 0})
    mesh, places = crates()
    gaps = places[:, 2] - [300 * shapes.hills(x / 5000, y / 5000) for x, y, _ in places]
    assert mesh == "SM_Crate" and len(places) > 15 and np.ptp(places[:, 2]) > 100
    assert gaps.max() < 1 and gaps.min() > -25  # Its low side meets the slope.
    level("move", target="SM_Rock_03", location=dict(zip("XYZ", places[0].tolist(), strict=True)))
    assert np.linalg.norm(crates()[1] - places[0], axis=1).min() > 50
    level("regenerate", params={"of": "/Game/Props/SM_Vase"})
    level.restart()
    assert crates()[0] == "SM_Vase" and level["crates"].pcg.values == {"of": "/Game/Props/SM_Vase"}
    count = len(crates()[1])
    level("bake")
    assert len(level.person.dump()) == len(before) + count
    level("undo", steps=4)
    assert level.person.dump() == before
    level("redo")
    assert crates()[1] == pytest.approx(places, abs=0.01)


@pytest.fixture
def meadow(level):
    level.person.pcg_behaves(frames=2)
    level.person.add_pcg("Meadow", {"X": 900})
    level.session.catch_up()
    return level


def test_parameters_are_set_by_their_types_and_undone(meadow):
    before, count = meadow.person.pcg("Meadow"), len(meadow.snapshot)
    assert (meadow["Meadow"].pcg.generator, meadow["Meadow"].pcg.seed) == ("/Game/PCG/PCG_Scatter.PCG_Scatter", 42)
    meadow("regenerate", seed=7, params={"Count": "+8", "Size": 0.3, "Flatten": True})
    after = meadow.person.pcg("Meadow")
    assert (after["seed"], after["Size"], after["Flatten"], len(after["places"])) == (7, 0.3, True, 20)
    meadow.session.catch_up()
    assert meadow.kinds()[-1] == "edit" and len(meadow.snapshot) == count
    meadow("undo")
    assert meadow.person.pcg("Meadow") == before


def test_a_parameter_is_named_in_any_case(meadow):
    before = meadow.person.pcg("Meadow")
    for params, count in [({"Count": 5}, 5), ({"count": "+2"}, 7), ({"Count": 5}, 5), ({"COUNT": 12}, 12)]:
        meadow("regenerate", params=params)
        assert len(meadow.person.pcg("Meadow")["places"]) == count
    meadow("undo", steps=3)
    assert meadow.person.pcg("Meadow")["Count"] == 5
    meadow("undo")
    assert meadow.person.pcg("Meadow") == before


def test_a_move_flushes_and_generates_again(meadow):
    before = meadow.person.pcg("Meadow")["places"]
    meadow("move", target="Meadow", location={"X": 900, "Y": 500, "Z": 0})
    assert meadow.person.pcg("Meadow")["places"] == pytest.approx(np.add(before, (0, 500, 0)), abs=0.01)
    meadow("remove", target="Meadow")
    assert meadow.person.pcg("Meadow")["places"] == []
    meadow("undo", steps=2)
    assert meadow.person.pcg("Meadow")["places"] == before


def test_what_has_no_effect_is_not_claimed(meadow):
    before = meadow.person.pcg("Meadow")
    for params, cause in [({"Cuont": 0}, "no parameter 'Cuont'"), ({"Count": 2.5}, "Int32"), ({"Size": [1]}, "takes")]:
        with pytest.raises(InvalidInput, match=cause):
            meadow("regenerate", params=params)
    assert meadow.person.pcg("Meadow") == before
    with Run(meadow.session, meadow.workspace.simulator) as run:
        assert "did not change" in run.call_and_commit("regenerate", {"params": {"Note": "other"}})[1].summary
    meadow.person.set("Meadow", "bActivated", False)
    with pytest.raises(Refused, match="not activated"):
        meadow("regenerate", seed=1)


def test_a_wait_can_be_cancelled_and_has_a_limit(meadow, monkeypatch):
    before, cancel = meadow.person.pcg("Meadow"), CancelToken()
    with Run(meadow.session, meadow.workspace.simulator, cancel=cancel) as run, pytest.raises(Cancelled):
        monkeypatch.setattr(meadow.session.level.link, "tick", cancel.cancel)
        run.call_and_commit("regenerate", {"seed": 5})
    assert meadow.person.pcg("Meadow") == before
    monkeypatch.setattr(regrowth, "GENERATION_SECONDS", 0.3)
    meadow.person.mute("CleanupLocal")
    with pytest.raises(Unavailable, match="did not finish"):
        meadow("regenerate", seed=5)
    assert meadow.person.pcg("Meadow") == before


def test_variants_are_made_in_the_level_and_taken_out_again(meadow, tmp_path, monkeypatch):
    monkeypatch.setattr(native, "THUMBNAIL", (32, 18))
    monkeypatch.setattr(meadow.workspace.renderer, "info", dict)
    before, entries = meadow.person.pcg("Meadow"), meadow.person.undo_stack()
    kinds = {records.KIND: Kind(functools.partial(running.run, meadow.workspace))}
    with contextlib.closing(Jobs(tmp_path, kinds)) as jobs:

        def call(tool, **arguments):
            with Run(meadow.session, meadow.workspace.simulator, jobs=jobs) as run:
                return run.call_and_commit(tool, arguments)[0]

        found = call("explore", vary={"Count": [2, 5]}).result
        assert [each["measures"]["count.rock"] for each in found["variants"]] == [2, 5]
        assert (meadow.person.pcg("Meadow"), meadow.person.undo_stack()) == (before, entries)
        assert "has changed" not in call("apply_variant", variant=2).summary
    assert len(meadow.person.pcg("Meadow")["places"]) == 5


def test_output_that_a_fault_left_cleaned_up_is_made_again(meadow):
    before = meadow.person.pcg("Meadow")
    meadow.person.pcg_behaves(frames=8)
    meadow.person.drop(function="GenerateLocal")
    meadow.refuses(Unavailable, "has been put back", "regenerate", seed=3)
    meadow.person.tick(30)
    assert meadow.person.pcg("Meadow") == before


def test_a_paused_game_over_spear(tmp_path, data_folder, monkeypatch):
    """With a partitioned component, numbers that convert, and the later `CleanupLocal`."""
    for name, value in client_environment().items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(regrowth, "_QUIET_SECONDS", 0.2)
    with SpearEngine(tmp_path, editor=False, level="Empty") as unreal:
        person = unreal.control
        person.pcg_behaves(converts=True, one_argument_cleanup=True)
        person.mute("FlushPCGCache")
        person.add_pcg("Meadow", bIsComponentPartitioned=True)
        with Attached(data_folder, unreal, lambda: SpearLink(SpearOptions(address=f"127.0.0.1:{unreal.port}"))) as game:
            (volume,) = (each for each in game.snapshot if each.pcg)
            assert volume.pcg.values == {
                "Count": 12,
                "Size": 0.5,
                "Flatten": 0,
                "Note": "unused",
                "Mesh": "/Game/Props/SM_Rock.SM_Rock",
            }
            game("regenerate", params={"Count": 3, "Flatten": True})
            before = person.pcg("Meadow")["places"]
            game("move", target=volume.id, location={"X": 500, "Y": 0, "Z": 0})
            assert len(before) == 3
            assert person.pcg("Meadow")["places"] == pytest.approx(np.add(before, (500, 0, 0)), abs=0.01)
            assert person.call("GameplayStatics", "IsGamePaused", {"WorldContextObject": "Meadow"})["ReturnValue"]
            game.session.catch_up()
            assert game.kinds()[2:] == ["edit", "edit"]
