"""Creatures in a scene."""

import io

import numpy as np
import pytest

from scenewright.assets.creatures.bodies import skeleton_of
from scenewright.characters.creatures.policy import Policy
from scenewright.characters.creatures.shelf import Policies
from scenewright.core.errors import InvalidInput, Refused
from scenewright.core.rotations import rotator_to_matrix
from scenewright.render.renderer import Renderer
from scenewright.scene.actors import light_pose
from scenewright.scene.records import View
from scenewright.session.archive.opening import open_archive
from scenewright.session.archive.writing import write_archive
from scenewright.session.workspace import Workspace
from tests.editor import Editor


def at(x, y):
    return {"X": x, "Y": y, "Z": 0}


@pytest.mark.parametrize("name", ["luxo", "lizard", "spider", "biped"])
def test_it_goes_round_furniture_to_a_thing_behind_it_and_one_undo_takes_it_back(ground, name):
    mover = ground.add(name, at=(0, 0, 0), rotation={"Yaw": 180})
    ground.add("dresser", at=(180, 0, 0))
    ground.add("cube", at=(380, 0, 0), color="red")
    before = ground.snapshot
    receipt = ground("go", target=name, anchor="the red cube")
    assert receipt.changes.modified == [mover] and "to the cube" in receipt.summary
    assert np.linalg.norm(ground.location(mover) - (380, 0, 0)) < 125
    assert ground.geometry.supports(ground[mover]) and ground[mover].transform.linear()[2, 2] > 0.97
    motion = ground.session.past.motion(receipt.revision)
    places = np.array([each.locations[0] for each in motion.frames if each.ids])
    bends = np.array([each.joints[mover] for each in motion.frames if each.joints])
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() < 15 and np.ptp(bends, axis=0).max() > 25
    assert np.abs(places[np.abs(places[:, 0] - 180) < 20, 1]).min() > ground.box("dresser")[1, 1]
    ground("undo")
    assert ground.snapshot[mover] == before[mover]


def test_it_pushes_loose_things_and_they_are_not_left_floating(ground):
    ground.add("lizard", at=(0, 0, 0))
    balls = [ground.add("ball", at=(100, y, 0), height=12) for y in (-13, 0, 13)]
    receipt = ground("go", target="lizard", location=at(200, 0))
    assert set(ground.step.result["pushed"]) & set(balls) and "It pushed the ball" in receipt.summary
    assert all(abs(ground.box(each)[0, 2]) < 0.3 for each in balls)


def test_it_goes_round_a_light_but_bulky_thing_unless_that_bars_the_only_way(ground):
    ground.add("lizard", at=(0, 0, 0))
    box = ground.add("cube", at=(100, 0, 0), depth=10, width=40, height=10)
    ground("set_physics", target=box, mass=0.1)
    ground("go", target="lizard", location=at(190, 0))
    assert max(abs(each["Y"]) for each in ground.step.result["path"]) > 40 and not ground.step.result["pushed"]
    ground("go", target="lizard", location=at(100, 0))
    assert ground.step.result["pushed"] == [box]


def test_luxo_gets_past_the_ottoman_to_the_sofa(room):
    room.add("luxo", at=(150, 50, 0), rotation={"Yaw": 180})
    room("go", target="luxo", anchor="sofa")
    assert room.step.result["pushed"] == []


def test_the_biped_is_still_on_its_feet_after_a_journey_that_ends_in_a_turn(ground):
    biped = ground.add("biped", at=(0, 0, 0))
    ground("go", target=biped, location=at(20, 40))
    assert ground[biped].transform.linear()[2, 2] > 0.97


def test_a_fall_and_a_standstill_are_told_and_change_nothing(tmp_path):
    with Workspace(tmp_path) as workspace:
        ground, policies = Editor(workspace, "empty"), Policies(workspace.library.folder)
        for name, y, bias, told in (("luxo", 0, 3, "fell over on its way"), ("lizard", 300, 0, "got stuck on its way")):
            skeleton = skeleton_of(ground.geometry.asset(ground[ground.add(name, at=(0, y, 0))]).creature)
            *hidden, (weights, biases) = (good := policies.find(skeleton)).layers
            policies.keep(skeleton, Policy((*hidden, (0 * weights, 0 * biases - bias)), good.record))
            ground.refuses(Refused, told, "go", target=name, location=at(300, y))
        write_archive(workspace.store, workspace.library, ground.session.id, file := io.BytesIO())
    with Workspace(tmp_path / "elsewhere") as other:  # What it has learned goes along with its scene.
        open_archive(other, file)
        assert not Policies(other.library.folder).find(skeleton).layers[-1][0].any()


def test_a_new_one_has_room_to_set_off_and_somewhere_to_go(room, ground):
    ground.add("cube")
    assert 200 < np.linalg.norm(ground.location(ground.add("luxo")) - ground.location("cube")) < 330
    spider = room.add("spider")
    near = room.geometry.meshes_near(room.box(spider) + [(-30, -30, 3), (30, 30, 100)])
    assert [each.id for each in near] == [spider] and room.geometry.supports(room[spider])


def test_what_cannot_go_is_refused(room):
    room.refuses(Refused, "sofa cannot go anywhere by itself", "go", target="sofa", anchor="rug")
    room.add("lizard")
    room.refuses(Refused, "cannot get to \\(900, 0\\)", "go", target="lizard", location=at(900, 0))
    room.refuses(InvalidInput, "one of anchor or location", "go", target="lizard")
    room.refuses(InvalidInput, "no reward 'slop'. Did you mean 'slip'", "train", target="lizard", rewards={"slop": 1})
    room.refuses(Refused, "no muscles", "train", target="sofa")
    room.refuses(Refused, "only 4 legs", "remove_leg", target="lizard")
    room("resize", target="lizard", factor=0.8)
    room.refuses(Refused, "resized", "go", target="lizard", anchor="sofa")


def test_a_spider_keeps_its_paint_and_walks_on_without_a_leg(ground):
    spider = ground.add("spider", at=(0, 0, 0), color="red")
    color = ground.geometry.color(ground[spider])
    ground.refuses(InvalidInput, "no leg 'fifth'", "remove_leg", target=spider, leg="fifth")
    assert "right hind leg" in ground("remove_leg", target=spider, leg="back right").summary
    assert len(ground.geometry.joints(ground[spider])) == 21 and ground.geometry.color(ground[spider]) == color
    ground("go", target=spider, location=at(0, 150))
    assert ground.step.result["missed_by"] < 20
    ground("remove_leg", target=spider, restore=True)
    assert len(ground.geometry.joints(ground[spider])) == 24


def test_creatures_stay_standing_while_other_physics_runs(ground):
    ids = [ground.add(name, at=(0, 150 * index, 0)) for index, name in enumerate(("luxo", "lizard", "spider", "biped"))]
    ground("simulate", seconds=2)
    assert all(np.abs(ground.location(each) - (0, 150 * index, 0)).max() < 1.5 for index, each in enumerate(ids))


def test_luxos_light_goes_where_its_head_points(ground):
    luxo, library = ground.add("luxo", at=(0, 0, 0)), ground.workspace.library
    ground("light", time="night")
    renderer, sides = Renderer(library), []
    for yaw in (-50, 50):
        ground("set_joints", target=luxo, values={"base_yaw": yaw, "head_pitch": 10})
        pose = light_pose(library, ground[luxo], ground[luxo].lights[0])
        assert np.sign(rotator_to_matrix(pose.rotation)[1, 0]) == np.sign(yaw) and pose.location[2] < 100
        picture = renderer.render(ground.snapshot, View((0, 0, 500), (-90, 0, 0)), 64, 64).astype(float)
        sides.append(picture[:, 32:].mean() - picture[:, :32].mean())
    renderer.close()
    assert sides[0] < -5 and sides[1] > 5
