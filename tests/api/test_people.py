"""People through the real service: captures, exports and training. Other readers of each format are the reference."""

import contextlib
import importlib.util
import io
import json
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from scipy.spatial.transform import Rotation

from scenewright.capture.formats.images import read_image
from scenewright.characters.people import bvh
from scenewright.client import Client
from scenewright.core.errors import Conflict
from tests.characters.clips import written
from tests.support import require


@pytest.fixture(scope="module")
def walked(service):
    with Client(service.url) as client:
        scene = client.create()
        scene.add(asset="person", location=(0, 0, 0), height=180)
        scene.add(asset="cube", location=(330, 0, 0), depth=10, width=200, height=85)
        scene.go(target="person", location=(200, 30, 0))
        yield scene


def test_a_capture_has_keypoints_in_2d_and_3d_and_flow_on_the_limbs(walked, tmp_path):
    eyes = [{"location": {"X": x, "Y": 0, "Z": 110}, "rotation": {"Yaw": yaw}} for x, yaw in ((450, 180), (-250, 0))]
    job = walked.start(
        "capture",
        poses=eyes,
        motion="last",
        start=1.2,
        seconds=0.1,
        fps=10,
        format="coco",
        passes=["flow", "position"],
        width=240,
        height=240,
    )
    job.wait()
    job.save(tmp_path / "out")
    coco = COCO(tmp_path / "out" / "annotations" / "person_keypoints.json")
    judge = COCOeval(coco, coco.loadRes([each | {"score": 1} for each in coco.dataset["annotations"]]), "keypoints")
    judge.evaluate(), judge.accumulate(), judge.summarize()
    assert judge.stats[0] == pytest.approx(1) and len(coco.anns) == 4
    for each in list(coco.anns.values())[:2]:
        view = json.loads((tmp_path / "out" / "views" / f"{each['image_id'] - 1:06}.json").read_bytes())
        flat, points = np.reshape(each["keypoints"], (17, 3)), np.array(each["keypoints_3d"])
        seen, is_ahead = flat[:, 2] == 2, view["camera_to_world"][0][3] > 0
        surface = read_image(tmp_path / "out" / view["files"]["position"])[
            flat[seen, 1].astype(int), flat[seen, 0].astype(int)
        ]
        misses = np.linalg.norm(surface - points[seen], axis=1)
        assert np.isnan(misses).sum() <= 2 and np.nanmedian(misses) < 0.08  # Ears lie on the outline.
        # From ahead the face shows, the low wall hides the ankles, and its left is the picture's right.
        assert (seen[0], seen[15:].any(), flat[5, 0] > flat[6, 0]) == (is_ahead, not is_ahead, is_ahead)
        mask = np.array(Image.open(tmp_path / "out" / view["files"]["instance"])) == each["instance"]
        assert np.ptp(read_image(tmp_path / "out" / view["files"]["flow"])[mask], axis=0).max() > 1


def glb_places(data, frame):
    """Where each node is at one frame, by plain glTF."""
    size = int.from_bytes(data[12:16], "little")
    gltf, binary, found = json.loads(data[20 : 20 + size]), data[28 + size :], {}
    (animation,) = gltf["animations"]
    for channel in animation["channels"]:
        accessor = gltf["accessors"][animation["samplers"][channel["sampler"]]["output"]]
        width, start = int(accessor["type"][-1]), gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
        gltf["nodes"][channel["target"]["node"]][channel["target"]["path"]] = np.frombuffer(
            binary, "<f4", width, start + 4 * width * frame
        )

    def visit(node, origin, turn):
        found[node["name"]] = origin = origin + turn.apply(np.array(node.get("translation", (0, 0, 0)), float))
        for child in node.get("children", ()):
            visit(
                gltf["nodes"][child],
                origin,
                turn * Rotation.from_quat(np.array(node.get("rotation", (0, 0, 0, 1)), float)),
            )

    for root in gltf["scenes"][0]["nodes"]:
        visit(gltf["nodes"][root], np.zeros(3), Rotation.identity())
    return found


def test_a_walk_exports_as_bvh_and_animated_gltf_which_agree(walked, service, tmp_path):
    file = bvh.read(walked.export(tmp_path / "walk.bvh").read_bytes(), "walk.bvh")
    world, glb = file.world(set(range(24))), walked.export(tmp_path / "walk.animated.glb").read_bytes()
    assert file.frame_time == pytest.approx(1 / 30, abs=1e-6) and world[0][0][-1, [0, 2]] == pytest.approx(
        (-30, 200), abs=25
    )
    for frame in (0, 40, len(file.frames) - 1):
        nodes = glb_places(glb, frame)
        assert (
            max(
                np.abs(nodes[f"{joint.name}_pitch"] * 100 - world[at][0][frame]).max()
                for at, joint in enumerate(file.joints)
            )
            < 0.1
        )
    assert (
        "Those who did are person" in service.http.get(f"/v1/scenes/{walked.id}/motion.bvh?actor=Ann").json()["detail"]
    )
    assert service.scene("empty").get("/animated.glb").status_code == 404


def test_a_folder_of_clips_is_learned_and_its_networks_can_be_put_to_use(service, tmp_path):
    require(importlib.util.find_spec("torch"), "the `learn` extra is missing")
    (folder := tmp_path / "내 clips").mkdir()
    for name, text in {
        "a.bvh": written(),
        "b.BVH": written(rate=30),
        "._a.bvh": "junk",
        "c.bvh": written()[:900],
    }.items():
        (folder / name).write_text(text)

    def train(*more):
        command = service.command("train", str(folder), "--effort", "0.002", "--hold-out", "b", *more)
        return subprocess.run(command, capture_output=True, text=True, env=service.environment)

    assert "c.bvh, line" in train().stderr
    done = train("--skip", "c", "--out", str(tmp_path / "out.zip"))
    assert done.returncode == 0 and "on what was held out" in " ".join(done.stderr.split()), done.stderr
    weights = zipfile.ZipFile(tmp_path / "out.zip").read("motion.npz")
    assert dict(np.load(io.BytesIO(weights), allow_pickle=False))
    with Client(service.url) as client:
        people = client.characters
        people.use_motion_weights(weights)
        assert people.motion_record()["clips"] == ["a"] and people.motion_record()["joint_error"] < 9
        people.use_motion_weights(None)
        assert len(people.motion_record()["clips"]) > 10 and people.motion_weights() != weights


def test_a_script_steers_a_person_live(service):
    with Client(service.url) as client:
        scene = client.create()
        scene.add(asset="person", location=(0, 0, 0))
        job, sent = scene.start("steer", target="person"), 0
        while sent < 6:
            with contextlib.suppress(Conflict):  # It has not begun yet.
                scene.steering(90, "jog")
                sent += 1
            assert job.status(0.25).state in ("queued", "running")
        scene.steering(end=True)
        job.wait()
        assert scene.actor("person").location.Y > 40
