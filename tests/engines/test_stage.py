import numpy as np
import pytest

from scenewright.core.errors import Conflict, Denied, InvalidInput, NotFound, Refused
from scenewright.engines.engine import Spawn
from scenewright.engines.frames import Frames
from scenewright.reflection.calls import invoke, result_of
from scenewright.reflection.policy import Policy
from scenewright.reflection.structs import vector
from scenewright.scene.records import Transform


def move(actor, x, y=0, z=50, **more):
    return invoke(actor, "K2_SetActorLocation", NewLocation=vector((x, y, z)), **more)


def where(stage, actor):
    return stage.snapshot()[actor].transform.location


def test_calls_run_in_order_within_one_frame_and_use_earlier_results(stage):
    count, read = invoke("KismetSystemLibrary", "GetFrameCount"), invoke(result_of(1), "K2_GetActorLocation")
    spawn = invoke("EditorActorSubsystem", "SpawnActorFromClass", ActorClass="/Script/Engine.SpotLight")
    results = stage.submit([count, spawn, read, move(result_of(1), 7), count], [read, count])
    assert results[2] == vector((0, 0, 0)) and results[5] == vector((7, 0, 50))
    assert results[0] == results[4] == results[6] - 1


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (invoke("a4", "K2_SetActorLocaton"), NotFound, "Did you mean 'K2_SetActorLocation'"),
        (invoke("a4", "SetActorScale3D", NewScale=vector((1, 1, 1))), InvalidInput, "Did you mean 'NewScale3D'"),
        (invoke("a4", "SetActorScale3D", NewScale3D=vector((1, 0, 1))), InvalidInput, "scale of 0"),
        (move("a4", float("nan")), InvalidInput, "NewLocation.X must be a finite"),
        (move("a99", 1), NotFound, "a99"),
        (move("a1", 1), Refused, "Static"),
        (move(result_of(9), 1), InvalidInput, "no earlier call"),
        (invoke("a4", "K2_AttachToActor", ParentActor="a4"), Refused, "loop"),
        (invoke("KismetSystemLibrary", "ExecuteConsoleCommand", Command="quit"), Denied, "SCENEWRIGHT_ALLOW_FUNCTIONS"),
        ({"target": "a4", "property": "RootComponent", "value": "a5.StaticMeshComponent0"}, InvalidInput, "read-only"),
        ({"function": "GetTransform"}, InvalidInput, "not a call"),
    ],
)
def test_a_failure_rolls_the_whole_frame_back(stage, call, error, cause):
    before = stage.snapshot()
    spawn = invoke("EditorActorSubsystem", "SpawnActorFromClass", ActorClass="PointLight")
    with pytest.raises(error, match=rf"begin\[3\].*{cause}"):
        stage.submit([move("a4", 9), spawn, invoke("a5", "K2_DestroyActor"), call])
    assert stage.snapshot() == before


def test_end_only_reads(stage):
    with pytest.raises(InvalidInput, match="only reads"):
        stage.submit([move("a4", 9)], [move("a5", 9)])
    assert where(stage, "a4") == (0, 0, 50)


def test_the_operator_can_allow_a_function():
    Policy(["KismetSystemLibrary.Execute*"]).check("KismetSystemLibrary", "ExecuteConsoleCommand")
    with pytest.raises(Denied, match="quits"):
        Policy(["KismetSystemLibrary.Execute*"]).check("KismetSystemLibrary", "QuitGame")


def test_the_journal_gives_a_diff_that_applies_both_ways(stage):
    before = stage.snapshot()
    with stage.transaction() as journal:
        stage.submit([move("a4", 1), move("a5", 5), move("a5", 300)])
        stage.submit([move("a4", 2)])
    diff = stage.diff(journal)
    assert list(diff.actors) == ["a4"] and len(journal.calls) == 4
    stage.apply(diff.inverse())
    assert stage.snapshot() == before
    with pytest.raises(Conflict):
        stage.apply(diff.inverse())


def test_frame_blocks_and_futures(stage):
    frames = Frames(stage)
    cube = frames.object("a4")
    with frames.begin_frame():
        cube.call_async.K2_SetActorLocation(NewLocation=vector((1, 2, 80)))
        assert cube.K2_GetActorLocation() == vector((1, 2, 80))
    with frames.end_frame(single_step=True):
        bounds = cube.call_async.GetActorBounds()
    assert bounds.get() == {"Origin": vector((1, 2, 80)), "BoxExtent": vector((50, 50, 50))}
    assert stage.held
    frames.step()
    assert not stage.held


def test_an_error_in_the_end_block_undoes_the_begin_block(stage):
    frames = Frames(stage)
    with frames.begin_frame():
        moved = frames.object("a4").call_async.K2_SetActorLocation(NewLocation=vector((1, 2, 80)))
    with pytest.raises(ZeroDivisionError), frames.end_frame():
        raise ZeroDivisionError
    assert where(stage, "a4") == (0, 0, 50)
    with pytest.raises(InvalidInput, match="rolled back"):
        moved.get()
    with pytest.raises(InvalidInput, match="directly follow"), frames.end_frame():
        pass


def test_attached_actors_follow(stage):
    stage.submit(
        [
            invoke("a5", "K2_AttachToActor", ParentActor="a4"),
            invoke("a4", "K2_SetActorRotation", NewRotation={"Yaw": 90}),
        ]
    )
    assert where(stage, "a5") == pytest.approx((0, 300, 50))


def test_a_swept_move_and_a_trace_stop_at_the_first_solid(stage):
    (swept,) = stage.submit([move("a4", 1000, bSweep=True)])
    assert where(stage, "a4") == pytest.approx((200, 0, 50)) and swept["SweepHitResult"]["Component"].startswith("a5.")
    for exact in (False, True):
        line = {"Start": vector((300, 10, 500)), "End": vector((300, 10, -500)), "bTraceComplex": exact}
        hits = stage.submit(
            [invoke("KismetSystemLibrary", "LineTraceSingle", **line, ActorsToIgnore=each) for each in ([], ["a5"])]
        )
        assert [hit["OutHit"]["ImpactPoint"]["Z"] for hit in hits] == pytest.approx([100, 0], abs=1e-3)


def test_arrays_go_in_without_json(stage):
    (crowd,) = stage.spawn([Spawn("InstancedMeshActor", "crowd", Transform())])
    root = f"{crowd}.RootComponent"
    rows = np.tile([0, 0, 500, 0, 0, 0, 1, 1, 1, 1.0], (1000, 1))
    rows[:, 0] = np.arange(1000) * 200
    with stage.frame():
        stage.send([invoke(root, "SetStaticMesh", NewMesh="/Engine/BasicShapes/Cube.Cube")])
        stage.write_instances(crowd, rows)
        stage.write_poses(["a4"], np.array([[1.0, 2, 3]]), np.array([[0, 0, 0.5**0.5, 0.5**0.5]]))
    line = invoke("KismetSystemLibrary", "LineTraceSingle", Start=vector((1400, 0, 900)), End=vector((1400, 0, 0)))
    assert stage.submit([line])[0]["OutHit"]["Item"] == 7
    assert stage.snapshot()["a4"].transform == Transform((1, 2, 3), (0, 90, 0))
    rows[3, 8] = 0
    with pytest.raises(InvalidInput, match="Instance 3"):
        stage.write_instances(crowd, rows)


def test_every_writable_property_reads_back_what_it_was_given(stage):
    classes = ["PointLight", "SpotLight", "RectLight", "ExponentialHeightFog", "CameraActor"]
    ids = ["a2", "a3", "a4", *stage.spawn([Spawn(name, name, Transform()) for name in classes])]
    samples = {
        "Temperature": 4000,
        "Vector": vector((1, 2, 3)),
        "Rotator": {"Pitch": 1, "Yaw": 2, "Roll": 3},
        "Name[]": ["x"],
    }
    samples |= {"Color": {"R": 1, "G": 99, "B": 200, "A": 255}, "LinearColor": {"R": 0.5, "G": 0, "B": 1, "A": 1}}
    samples |= {
        "ELightUnits": "Candelas",
        "EComponentMobility": "Movable",
        "bool": False,
        "FogMaxOpacity": 0.5,
        "float": 7,
    }
    written = 0
    for path in [*ids, *(f"{each}.RootComponent" for each in ids)]:
        for prop in stage.catalog.properties_of(stage.identify(path).class_name).values():
            if prop.writable and prop.name != "StaticMesh":
                call, value = {"target": path, "property": prop.name}, samples.get(prop.name, samples[prop.type.name])
                assert stage.submit([{**call, "value": value}], [call])[1] == pytest.approx(value), (path, prop.name)
                written += 1
    assert written > 80
