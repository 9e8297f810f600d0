"""The Remote Control stand-in really has the editor's quirks, as seen over plain HTTP."""

import hashlib
import http.client
import json

import pytest

from tests.unreal.standin.remote_control import OTHER_DISK, RemoteControl
from tests.unreal.standin.remote_control.routes import ABORTED
from tests.unreal.standin.remote_control.settings import SECTION, ini_path

CALL, PROPERTY = "/remote/object/call", "/remote/object/property"
ACTORS = "/Script/UnrealEd.Default__EditorActorSubsystem"
SYSTEM = "/Script/Engine.Default__KismetSystemLibrary"
RENDERING = "/Script/Engine.Default__KismetRenderingLibrary"
CUBE = "/Engine/BasicShapes/Cube.Cube"


class Client:
    def __init__(self, unreal, timeout=60, **headers):
        self.link = http.client.HTTPConnection("127.0.0.1", unreal.port, timeout=timeout)
        self.headers = {"Content-Type": "application/json", "Passphrase": "none", **headers}

    def put(self, url, **body):
        self.link.request("PUT", url, json.dumps(body), self.headers)
        response = self.link.getresponse()
        return response.status, response.read().decode()

    def ok(self, url, **body):
        status, text = self.put(url, **body)
        assert status == 200, text
        return json.loads(text) if text else None

    def call(self, path, function, **parameters):
        return self.ok(CALL, **calling(path, function, **parameters))

    def read(self, path, name):
        return self.ok(PROPERTY, **reading(path, name))[name]

    def write(self, path, name, value, route=""):
        return self.put(PROPERTY + route, **writing(path, name, value))

    def batch(self, *bodies):
        return self.ok("/remote/batch", Requests=items(*bodies))["Responses"]

    def spawn(self, name):
        """The actor and its root component."""
        actor = self.call(ACTORS, "SpawnActorFromClass", ActorClass=f"/Script/Engine.{name}")["ReturnValue"]
        return actor, self.call(actor, "K2_GetRootComponent")["ReturnValue"]

    def capture(self):
        return self.read(self.spawn("SceneCapture2D")[0], "CaptureComponent2D")

    def x(self, actor):
        return self.call(actor, "K2_GetActorLocation")["ReturnValue"]["X"]


def calling(path, function, **parameters):
    return {"objectPath": path, "functionName": function, "parameters": parameters}


def moving(actor, x):
    return calling(actor, "K2_SetActorLocation", NewLocation={"X": x})


def reading(path, name):
    return {"objectPath": path, "propertyName": name}


def writing(path, name, value):
    return reading(path, name) | {"propertyValue": {name: value}}


def items(*bodies):
    return [
        {"RequestId": index, "URL": CALL if "functionName" in body else PROPERTY, "Verb": "PUT", "Body": body}
        for index, body in enumerate(bodies)
    ]


@pytest.fixture(scope="module")
def unreal(tmp_path_factory):
    with RemoteControl(tmp_path_factory.mktemp("project"), shared_disk=False) as running:
        yield running


@pytest.fixture
def client(unreal):
    unreal.control.recover()
    return Client(unreal)


def test_keys_take_any_case_and_what_is_missing_or_misspelt_is_zero(client):
    actor, _ = client.spawn("StaticMeshActor")
    client.ok(CALL, OBJECTPATH=actor, functionname="SetActorLocation", Parameters={"newlocation": {"x": 5, "y": 7}})
    assert client.call(actor, "K2_GetActorLocation") == {"ReturnValue": {"X": 5, "Y": 7, "Z": 0}}
    client.call(actor, "K2_SetActorLocation", NewLocaton={"X": 9})
    assert client.x(actor) == 0


def test_arguments_load_on_demand_or_become_null_but_a_target_must_be_loaded(client):
    _, mesh = client.spawn("StaticMeshActor")
    assets = client.ok("/remote/search/assets", Filter={"ClassNames": ["/Script/Engine.StaticMesh"]})["Assets"]
    unloaded = next(a["Path"] for a in assets if client.put("/remote/object/describe", objectPath=a["Path"])[0] == 404)
    for wrong in ("/Game/Nothing.Nothing", "/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"):
        client.call(mesh, "SetStaticMesh", NewMesh=unloaded)
        assert client.read(mesh, "StaticMesh") == unloaded
        client.call(mesh, "SetStaticMesh", NewMesh=wrong)
        assert client.read(mesh, "StaticMesh") == ""
    assert client.ok("/remote/object/describe", objectPath=unloaded)["Class"] == "/Script/Engine.StaticMesh"


def test_enums_come_back_as_display_names_and_singles_with_six_digits(client):
    capture = client.capture()
    for name in ("SCS_SceneDepth", "Nonsense"):
        assert client.write(capture, "CaptureSource", name) == (200, "")
        assert client.read(capture, "CaptureSource") == "SceneDepth in R"
    client.write(capture, "FOVAngle", 12.3456789)
    assert client.read(capture, "FOVAngle") == 12.3457


def test_arrays_shrink_only_by_removal_or_reset(client):
    actor, _ = client.spawn("StaticMeshActor")
    client.write(actor, "Tags", ["a", "b"])
    client.write(actor, "Tags", ["c"])
    client.write(actor, "Tags", "d", "/append")
    client.write(actor, "Tags", "e", "/insert?index=0")
    assert client.write(actor, "Tags", "f", "/insert?index=4") == (400, "")
    client.ok(f"{PROPERTY}/remove?index=1", **reading(actor, "Tags"), access="WRITE_ACCESS")
    assert client.ok(PROPERTY, **reading(actor, "Tags"), ResetToDefault=True) == {"Tags": ["e", "b", "d"]}
    client.ok(PROPERTY, **reading(actor, "Tags"), ResetToDefault=True, access="WRITE_ACCESS")
    assert client.read(actor, "Tags") == []


def test_a_write_goes_through_the_setter_which_a_static_light_ignores(client):
    _, light = client.spawn("PointLight")
    for mobility, intensity in (("Movable", 12), ("Static", 34)):
        client.write(light, "Mobility", mobility)
        assert client.write(light, "Intensity", intensity) == (200, "")
        client.write(light, "LightColor", {"R": intensity})
    assert (client.read(light, "Intensity"), client.read(light, "LightColor")["R"]) == (12, 12)


def test_describe_leaves_out_references_which_a_call_then_echoes(client):
    actor, _ = client.spawn("StaticMeshActor")
    functions = {each["Name"]: each for each in client.ok("/remote/object/describe", objectPath=actor)["Functions"]}
    assert set(functions["K2_SetActorTransform"]) == {"Name", "Description", "Arguments"}
    assert [each["Name"] for each in functions["K2_SetActorTransform"]["Arguments"]] == ["bSweep", "bTeleport"]
    answer = client.call(actor, "K2_SetActorTransform", NewTransform={"Translation": {"X": 3}})
    assert set(answer) == {"NewTransform", "SweepHitResult", "ReturnValue"}
    assert answer["NewTransform"]["Translation"]["X"] == 3


def test_search_covers_the_game_folder_unless_told_otherwise(client):
    def search(**body):
        return [each["Path"] for each in client.ok("/remote/search/assets", **body)["Assets"]]

    assert {path.split("/")[1] for path in search()} == {"Game"}
    assert len(search(Limit=2)) == 2
    assert CUBE in search(Query="cub", Filter={"PackagePaths": ["/Engine"], "RecursivePaths": True})
    assert search(Query="cub", Filter={"PackagePaths": ["/Engine"]}) == []
    assert search(Filter={"ClassNames": ["StaticMesh"]}) == []


def test_a_batch_carries_on_within_one_frame(unreal, client):
    actor, _ = client.spawn("StaticMeshActor")
    frame = calling(SYSTEM, "GetFrameCount")
    unreal.control.reset_traffic()
    answers = client.batch(frame, calling(actor, "Fly"), *(moving(actor, x) for x in range(5000)), frame)
    assert [each["ResponseCode"] for each in answers] == [200, 400] + [200] * 5001
    assert answers[0]["ResponseBody"] == answers[-1]["ResponseBody"]
    assert client.batch(writing(actor, "Tags", ["a"]))[0]["ResponseBody"] is None
    counts = unreal.control.counts()
    assert (counts["connections"], counts["requests"], counts["items"], counts["refused"]) == (0, 2, 5004, 1)


def test_one_message_can_spoil_the_json_of_a_whole_batch(client):
    actor, _ = client.spawn("StaticMeshActor")
    for spoiler in (reading(actor, "RootComponent"), reading('a"b', "Tags")):
        status, text = client.put("/remote/batch", Requests=items(moving(actor, 1), spoiler))
        assert status == 200
        with pytest.raises(json.JSONDecodeError):
            json.loads(text)


def test_a_value_is_clamped_only_when_the_next_call_comes(client):
    capture = client.capture()
    read = reading(capture, "FOVAngle")
    answers = client.batch(writing(capture, "FOVAngle", 999), read, calling(SYSTEM, "GetFrameCount"), read)
    assert [each["ResponseBody"]["FOVAngle"] for each in answers[1::2]] == [999, 360]


def test_a_run_of_like_calls_is_one_undo_entry(unreal, client):
    (_, first), (_, second) = client.spawn("StaticMeshActor"), client.spawn("StaticMeshActor")
    before = len(unreal.control.undo_stack())
    calls = [calling(mesh, "SetRelativeScale3D", NewScale3D={"X": x}) for mesh in (first, second) for x in (2, 3)]
    client.batch(*(call | {"generateTransaction": True} for call in calls))
    unreal.control.settle()
    assert [entry["objects"] for entry in unreal.control.undo_stack()[before:]] == [[first], [second]]


def test_a_deprecated_function_is_refused(client):
    body = calling("/Script/EditorScriptingUtilities.Default__EditorLevelLibrary", "GetAllLevelActors")
    assert "deprecated or unavailable remotely" in client.put(CALL, **body)[1]


def test_sorted_keys_give_each_item_the_next_ones_body(client):
    first, second = (client.spawn("StaticMeshActor")[0] for _ in range(2))
    requests = [dict(sorted(item.items())) for item in items(moving(first, 1), moving(second, 2))]
    answers = client.ok("/remote/batch", Requests=requests)["Responses"]
    assert [each["ResponseCode"] for each in answers] == [200, 400]
    assert (client.x(first), client.x(second)) == (0, 2)


def test_a_wrong_content_type_is_refused(unreal):
    assert Client(unreal, **{"Content-Type": "text/plain"}).put(CALL, **calling(SYSTEM, "GetFrameCount"))[0] == 400


def test_an_export_lands_on_the_engines_disk(unreal, client, tmp_path):
    world = {"WorldContextObject": client.spawn("StaticMeshActor")[0]}
    target = client.call(RENDERING, "CreateRenderTarget2D", **world, Width=4, Height=4, Format="RTF_RGBA8")
    where = {"FilePath": str(tmp_path), "FileName": "view.png"}
    client.call(RENDERING, "ExportRenderTarget", **world, TextureRenderTarget=target["ReturnValue"], **where)
    assert not list(tmp_path.iterdir())
    assert list((unreal.project / OTHER_DISK).rglob("view.png"))


def test_a_busy_editor_runs_nothing(unreal, client):
    actor, _ = client.spawn("StaticMeshActor")
    unreal.control.busy(requests=2, function="K2_SetActorLocation")
    for _ in range(2):
        status, text = client.put(CALL, **moving(actor, 1))
        assert status == 400 and "while saving or garbage collecting" in text
        assert client.x(actor) == 0
    client.ok(CALL, **moving(actor, 1))


@pytest.mark.parametrize("fault", ["drop", "slow", "stall"])
def test_a_write_lands_though_its_answer_does_not(unreal, client, fault):
    actor, _ = client.spawn("StaticMeshActor")
    getattr(unreal.control, fault)(**({"before": 1} if fault == "slow" else {}))
    with pytest.raises(OSError):
        Client(unreal, timeout=0.3).put(CALL, **moving(actor, 8))
    while unreal.control.pending_faults():
        pass
    unreal.control.recover()
    assert client.x(actor) == 8


def test_settings_are_read_at_the_start_and_a_batch_can_end_the_process(tmp_path):
    with RemoteControl(tmp_path, permissive=False, level="Empty") as unreal:
        ini_path(tmp_path).parent.mkdir(exist_ok=True)
        digest = hashlib.md5(b"open").hexdigest()
        lines = [
            SECTION,
            "bRestrictServerAccess=True",
            f'+Passphrases=(Identifier="me",Passphrase="{digest}")',
            '+CustomAllowedRemoteFunctionCalls=(ClassPath="/Script/Engine.KismetSystemLibrary")',
        ]
        ini_path(tmp_path).write_text("\n".join(lines))
        frame = calling(SYSTEM, "GetFrameCount")
        assert "not allowed by remote control settings" in Client(unreal).put(CALL, **frame)[1]
        with pytest.raises(OSError):
            Client(unreal, Passphrase="").batch(frame)
        assert unreal.process.wait() == ABORTED

        unreal.restart()
        assert Client(unreal, Passphrase="open").put(CALL, **frame)[0] == 401
        client = Client(unreal, Passphrase=digest)
        client.ok(CALL, **frame)
        assert "not allowed by" in client.put(CALL, **calling(ACTORS, "GetAllLevelActors"))[1]
        assert "not enabled in" in client.put(CALL, **calling(SYSTEM, "ExecuteConsoleCommand", Command="stat fps"))[1]
        unreal.control.die(after=1, function="GetEngineVersion")
        client.batch(frame, frame)
        with pytest.raises(OSError):
            client.batch(frame, calling(SYSTEM, "GetEngineVersion"))
        assert unreal.process.wait() not in (0, ABORTED)
