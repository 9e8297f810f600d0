import io
import json
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.scripted_model import call, hang, say


class Viewer:
    def __init__(self, socket):
        self.socket, self.seen = socket, []
        self.send("camera", width=320, height=180)

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def until(self, kind, timeout=60, **fields):
        while True:
            data = self.socket.recv(timeout)
            if isinstance(data, bytes):
                end = 4 + struct.unpack_from("<I", data)[0]
                self.seen.append(
                    {"type": "frame", **json.loads(data[4:end]), "picture": Image.open(io.BytesIO(data[end:]))}
                )
            else:
                self.seen.append(json.loads(data))
            if self.seen[-1].items() >= {"type": kind, **fields}.items():
                return self.seen[-1]


@pytest.fixture
def viewer(scene):
    with connect(scene.stream_url, proxy=None) as socket:
        yield Viewer(socket)


def test_an_edit_from_any_door_arrives_as_changes_and_a_frame(scene, viewer):
    assert viewer.until("scene")["scene"] == scene.state()
    first = viewer.until("frame", refined=True)
    assert first["picture"].size == (320, 180)
    done = scene.tool("paint", target="sofa", color="red")
    assert viewer.until("changes")["actors"] == [scene.actor("sofa")]
    assert (
        viewer.until("frame", revision=done["revision"], refined=True)["picture"].tobytes()
        != first["picture"].tobytes()
    )


def test_orbiting_makes_no_revision_and_a_pick_uses_that_camera(scene, viewer):
    view = {
        "location": {**scene.actor("ottoman")["location"], "Z": 200},
        "rotation": {"Pitch": -90, "Yaw": 0, "Roll": 0},
        "fov": 50,
    }
    viewer.send("camera", view=view, width=320, height=180)
    assert viewer.until("frame", view=view)["revision"] == 0
    viewer.send("pick", x=0.5, y=0.5)
    assert viewer.until("picked")["actor"] == scene.actor("ottoman")["id"]


def test_a_message_shows_its_steps_and_falling_balls(viewer, model):
    viewer.until("frame", refined=True)
    model.play(call("drop", asset="ball", count=5, anchor="sofa", height=120), say("Done."))
    viewer.send("message", text="drop five balls on the sofa")
    assert viewer.until("reply")["turn"]["reply"]["status"] == "done"
    assert {"request", "progress", "step", "changes"} <= {event["type"] for event in viewer.seen}
    assert len({event["picture"].tobytes() for event in viewer.seen if event.get("live")}) >= 2
    viewer.until("frame", revision=1, live=False)


@pytest.mark.parametrize("door", ["stream", "rest"])
def test_a_stop_in_mid_request_leaves_the_scene_and_blocked_nobody(scene, viewer, model, door):
    model.hanging.clear()
    model.play(call("remove", target="sofa"), hang())
    viewer.send("message", text="clear the room")
    assert model.hanging.wait(60)
    scene.tool("paint", target="tv", color="red")
    before = scene.state()
    viewer.send("cancel") if door == "stream" else scene.post("/cancel")
    reply = viewer.until("reply")["turn"]["reply"]
    assert reply["status"] == "failed" and "Stopped" in reply["reply"]
    assert scene.state() == before and scene.actor("sofa")


def test_a_slow_viewer_gets_the_newest_frame_and_no_backlog(scene):
    with connect(scene.stream_url + "?ack=true", proxy=None) as socket:
        viewer = Viewer(socket)
        viewer.until("frame")
        viewer.until("frame")
        for _ in range(15):
            last = scene.tool("turn", target="ottoman", degrees=10)["revision"]
        viewer.until("changes", revision=last)
        viewer.send("ack")
        assert viewer.until("frame")["revision"] == last
        assert sum(event["type"] == "frame" for event in viewer.seen) == 3


def test_bad_messages_get_an_error_and_the_stream_goes_on(viewer):
    for bad in ("{", '{"type": "dance"}', '{"type": "camera", "width": 1000000}', b"\xff"):
        viewer.socket.send(bad)
        assert "not understood" in viewer.until("error")["detail"]
    viewer.send("pick", x=0, y=0)
    assert viewer.until("picked")["actor"] is None


def test_an_unknown_scene_closes_the_stream(scene):
    with connect(scene.stream_url.replace(scene.id, "nope"), proxy=None) as socket:
        assert "no scene" in json.loads(socket.recv(30))["detail"]
        with pytest.raises(ConnectionClosed, match="4404"):
            socket.recv(30)


def test_motion_is_stepped_and_scrubbed(scene, viewer):
    ball = scene.tool("add", asset="ball", location={"X": 120, "Y": 120, "Z": 200})["result"]["ids"][0]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(scene.tool, "simulate", target=ball, seconds=0.4, paused=True)
        assert viewer.until("playback")["playback"]["state"] == "paused"
        viewer.send("playback", action="step", frames=3)
        while viewer.until("playback")["playback"]["time"] < 0.099:
            pass
        assert scene.post("/playback", {"action": "resume"}).status_code == 200
        revision = running.result()["revision"]
    viewer.until("playback", playback={"state": "idle", "time": 0.4, "revision": revision})
    viewer.send("scrub", time=0.2)
    viewer.until("frame", time=0.2)
    frames = scene.get(f"/revisions/{revision}/motion").json()
    assert frames[6]["poses"][ball]["location"]["Z"] == pytest.approx(200 - 981 * 0.2**2 / 2, abs=0.2)
    assert [each["has_motion"] for each in scene.get("/history").json()] == [True, False, False]
    assert scene.state()["revision"] == revision and scene.post("/playback", {"action": "pause"}).status_code == 409
