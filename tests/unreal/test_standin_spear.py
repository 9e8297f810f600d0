"""Each quirk that the stand-in for SPEAR claims really happens."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest

from tests.unreal.standin.spear_client import spear
from tests.unreal.standin.spear_client.spear._client import WATCHDOG_VARIABLE
from tests.unreal.standin.spear_engine import Installation, SpearEngine, client_environment

SENSOR = "/SpContent/Blueprints/BP_CameraSensor.BP_CameraSensor_C"
posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in's executables are scripts")


@pytest.fixture(autouse=True)
def spare_the_test_process(monkeypatch):
    monkeypatch.setenv(WATCHDOG_VARIABLE, "1e6")


@pytest.fixture(scope="module")
def packaged(tmp_path_factory):
    with SpearEngine(tmp_path_factory.mktemp("game")) as unreal:
        yield unreal


def configured(port, timeout=60.0, **settings):
    config = spear.get_config()
    config.merge_from_other_cfg({"SPEAR": settings, "SP_SERVICES": {"RPC_SERVICE": {"RPC_SERVER_PORT": port}}})
    config.merge_from_other_cfg({"SPEAR": {"CLIENT": {"INTERNAL_TIMEOUT_SECONDS": timeout}}})
    return config


class Session:
    def __init__(self, config, editor=False):
        self.instance = spear.Instance(config=config)
        self.world = self.instance.get_editor() if editor else self.instance.get_game()
        self.unreal = self.world.unreal_service

    @contextmanager
    def frame(self):
        with self.instance.begin_frame():
            yield
        with self.instance.end_frame():
            pass

    @contextmanager
    def after_tick(self):
        with self.instance.begin_frame():
            pass
        with self.instance.end_frame():
            yield

    @contextmanager
    def failing(self):
        with pytest.raises(AssertionError) as failure, self.frame():
            yield
        assert not str(failure.value)
        self.instance._engine_service.initialize()

    def find(self, name):
        return self.unreal.find_actor_by_name(actor_name=name, uclass="AActor")


@pytest.fixture
def game(packaged):
    packaged.control.recover()
    packaged.control.set_watchdog(60)
    session = Session(configured(packaged.port))
    packaged.control.reset_counts()
    yield session
    session.instance.close()
    assert not [text for text in packaged.control.assertions() if "defect" in text]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_configuration_is_frozen_and_old_names_are_gone(game):
    config = spear.get_config()
    with pytest.raises(AttributeError):
        config.SPEAR.LAUNCH_MODE = "game"
    config.defrost()
    with pytest.raises(KeyError):
        config.SPEAR.INSTANCE.GAME_EXECUTABLE = "SpearSim.sh"
    for owner, name in [(spear, "to_ptr"), (game.world, "rendering_service"), (game.unreal, "find_object")]:
        assert not hasattr(owner, name)
    with pytest.raises(TypeError):
        game.unreal.find_actors_as_dict(include_unreal_name=True)


def test_a_misplaced_call_spoils_the_client_until_it_is_initialized(game):
    with pytest.raises(AssertionError):
        game.unreal.find_actors()
    with pytest.raises(AssertionError):
        game.instance.step()
    assert not game.instance.is_running()
    game.instance._engine_service.initialize()
    game.instance.step()


def test_an_engine_assertion_is_late_and_rolls_nothing_back(game, packaged):
    seen = []
    with game.failing():
        crate = game.find("Furniture/Props/Crate")
        crate.SetActorScale3D(NewScale3D={"x": 2, "y": 2, "z": 2})
        seen += [game.find("Furniture/Props/Vase"), crate.GetActorScale3D(), game.unreal.find_actors()]
    assert seen == [None, None, []]
    assert "2 things match" in packaged.control.assertions()[0]
    with game.frame():
        scale = crate.GetActorScale3D()
        assert scale["X"] == 2 and "X" not in dict(scale)
        assert "Furniture/Props/Vase" not in game.unreal.find_actors_as_dict()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda actor, world: actor.SetActorScale3D(Scale={"X": 1}),
        lambda actor, world: actor.NoSuchProperty.get(),
        lambda actor, world: actor.OnDestroyed.get(),
        lambda actor, world: actor.K2_GetRootComponent().SetMaterial(ElementIndex=0, Material=None),
        lambda actor, world: actor.call("GetActorLabel", args={"bCreateIfNone": True}),
        lambda actor, world: world.cdo.UGameplayStatics.IsGamePaused(WorldContextObject=actor),
        lambda actor, world: [world.unreal_service.destroy_actor(actor=actor), actor.K2_GetActorLocation()],
    ],
)
def test_mistakes_assert(game, mistake):
    with game.frame():
        actor = game.unreal.spawn_actor(uclass="AStaticMeshActor")
        actor.K2_GetRootComponent().SetMaterial(ElementIndex=0, Material="0x0")
        assert game.world.cdo.UGameplayStatics.IsGamePaused()
    with game.failing():
        mistake(actor, game.world)


def test_values_and_reflection(game):
    with game.frame():
        actor = game.unreal.spawn_actor(uclass="apointlight")
        actor.Tags = ["123"]
        assert (actor.Tags.get(), actor.Tags[0].get()) == (["123"], 123)
        assert game.unreal.find_actors_by_tag(tag="123", uclass="ALight") == [actor]
        assert list(game.unreal.get_components_as_dict(actor=actor)) == ["LightComponent0"]
        function = game.unreal.find_functions_as_dict(uclass="APointLight")["AActor::GetActorBounds"]
        origin = game.unreal.find_properties_as_dict(ustruct=function)["Origin"]
        assert game.unreal.get_type_for_property_as_string(prop=origin) == "FVector"
        assert "CPF_OutParm" in game.unreal.get_property_flags(prop=origin)
        assert "FUNC_BlueprintPure" in game.unreal.get_function_flags(ufunction=function)
        assert "LightComponent0'" in actor.get_properties()["RootComponent"]


def test_queued_calls_fail_a_step_late_and_are_counted(game, packaged):
    with game.frame():
        crate = game.find("Furniture/Props/Crate")
        future = crate.call_async.K2_GetActorLocation()
    assert future.get()["X"] == 320
    with pytest.raises(AssertionError):
        future.get()
    with game.after_tick():
        crate.send_async.SetActorScale3D(Scale=1)
    with pytest.raises(AssertionError):
        game.instance.step()
    counts = packaged.control.counts()
    assert (counts["frames"], counts["async"], counts["send"]) == (2, 1, 1)


def test_only_single_steps_are_adjacent_and_the_watchdog_ends_them(game, packaged):
    for single_step in (False, True, True):
        with game.instance.begin_frame():
            game.instance.flush()
        with game.instance.end_frame(single_step=single_step):
            pass
    first, second, third = (call["frame"] for call in packaged.control.calls("flush"))
    assert second > first + 1 and third == second + 1
    packaged.control.set_watchdog(0.05)
    wait_until(lambda: packaged.control.server_state()["error"])
    with pytest.raises(AssertionError):
        game.instance.step()


def test_a_second_client_resets_the_first(game, packaged):
    with pytest.raises(AssertionError), game.frame():
        spear.Instance(config=configured(packaged.port)).close()


def test_a_call_that_timed_out_still_runs(game, packaged):
    with pytest.raises(AssertionError):
        spear.Instance(config=configured(packaged.port, timeout=0.9))
    packaged.control.stall("spawn_actor")
    with pytest.raises(RuntimeError, match="timeout"), game.frame():
        game.instance._client.set_timeout(1000)
        game.unreal.spawn_actor(uclass="APointLight")
    with pytest.raises(AssertionError):
        game.instance._engine_service.initialize()
    packaged.control.recover()
    wait_until(lambda: packaged.control.server_state()["frame"] > packaged.control.calls("spawn_actor")[0]["frame"])


def test_the_camera_and_its_segmentation(game):
    segmentation, passes = game.world.segmentation_service, {}
    with game.frame():
        segmentation.initialize()
        sensor = game.unreal.spawn_actor(
            uclass=game.unreal.load_class(uclass="AActor", name=SENSOR),
            location={"X": 320, "Y": -300, "Z": 250},
            rotation={"Pitch": -90},
        )
        for name in ("final_tone_curve_hdr", "sp_depth_meters", "sp_object_ids_uint8", "world_normal"):
            passes[name] = capture = game.unreal.get_component_by_name(
                actor=sensor, component_name=f"DefaultSceneRoot.{name}", uclass="USpSceneCaptureComponent2D"
            )
            capture.Width, capture.Height = 32, 24
            if name == "world_normal":
                capture.initialize_sp_funcs()
            capture.Initialize()
            if name != "world_normal":
                capture.initialize_sp_funcs()
        with pytest.raises(TypeError):
            passes["world_normal"].read_pixels()
        with pytest.raises(AssertionError):
            game.unreal.to_uclass(uclass="ABP_CameraSensor_C")
        root = game.find("Furniture/Props/Crate").K2_GetRootComponent()
        assert "__SP_PROXY_COMPONENT__" in next(
            iter(game.unreal.get_children_components_for_scene_component_as_dict(root))
        )
    game.instance.rebuild()
    game.unreal.to_uclass(uclass="ABP_CameraSensor_C")
    game.world.async_loading_service.wait_for_engine_idle()

    def read(name):
        with game.after_tick():
            return passes[name].read_pixels()["arrays"]["data"]

    def centre():
        image = read("sp_object_ids_uint8")
        with game.frame():
            index, descs = segmentation.get_segmentation_data(object_ids_bgra_uint8_image=image)
        return descs[index[12, 16]]

    blue, _, red, alpha = read("final_tone_curve_hdr")[12, 16]
    assert red > blue and alpha == 255  # The crate is wooden.
    depth = read("sp_depth_meters")
    assert (depth.dtype, depth.shape) == (np.float16, (24, 32, 1))
    before, desc = float(depth[12, 16, 0]), centre()
    assert desc["ActorStableName"] == "Furniture/Props/Crate"
    with game.frame():
        sensor.K2_SetActorLocation(NewLocation={"X": 320, "Y": -300, "Z": 200})
        material = game.unreal.load_object(uclass="UMaterialInterface", name="/Engine/BasicShapes/BasicShapeMaterial")
        root.SetMaterial(ElementIndex=0, Material=material)
    read("sp_depth_meters")
    assert float(depth[12, 16, 0]) == pytest.approx(before - 0.5, abs=0.01)
    assert centre()["NonProxyMaterial"] == desc["NonProxyMaterial"]
    with game.frame():
        segmentation.rebuild()
    assert centre()["NonProxyMaterial"] == material.uobject


def test_a_change_of_level_invalidates_the_world(game):
    with game.after_tick():
        old = game.find("Furniture/SM_Couch")
        assert game.world.viewport_service.get_current_viewport_desc()["camera_location"]["Z"] == 210
        with game.world.invalidate():
            game.world.cdo.UGameplayStatics.OpenLevel(LevelName="Apartment", bAbsolute=True, Options="")
    with game.failing():
        game.unreal.find_actors()
    game.instance.get_game()
    with game.failing():
        assert game.find("Furniture/SM_Couch") != old
        old.K2_GetActorLocation()


def test_an_editor_wants_defaults_passed_and_crashes_on_a_wrong_class(tmp_path):
    with SpearEngine(tmp_path, editor=True) as unreal:
        editor = Session(configured(unreal.port), editor=True)
        with editor.frame():
            couch = editor.find("Furniture/SM_Couch")
            assert couch.GetActorLabel(bCreateIfNone=True) == "SM_Couch"
            editor.unreal.set_stable_name_for_actor(actor=couch, stable_name="Seats/Sofa")
        assert "Sofa" in unreal.control.labels()
        with editor.failing():
            couch.GetActorLabel()
        with pytest.raises(RuntimeError), editor.frame():
            root = couch.K2_GetRootComponent()
            editor.instance._client.set_timeout(1000)
            root.SetMaterial(ElementIndex=0, Material=couch)
        assert unreal.process.wait(60) == 139
        editor.instance.close()


def test_the_client_watchdog_ends_its_process(tmp_path):
    script = """
import sys, spear
config = spear.get_config()
config.defrost()
config.SP_SERVICES.RPC_SERVICE.RPC_SERVER_PORT = int(sys.argv[1])
config.SPEAR.CLIENT.INTERNAL_TIMEOUT_SECONDS = 60.0
try:
    spear.Instance(config=config).step(num_frames=3)
finally:
    print("cleaned up")
"""
    with SpearEngine(tmp_path, level="Empty") as unreal:
        unreal.control.die("begin_frame", nth=3)
        command, environment = [sys.executable, "-c", script, str(unreal.port)], os.environ | client_environment(0.1)
        client = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (client.returncode, client.stderr) == (1, "") and "cleaned up" not in client.stdout


@posix
def test_a_launched_game_waits_for_a_key_if_it_has_a_terminal(tmp_path, monkeypatch):
    keyboard, terminal = os.openpty()
    launch = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda command: launch(command, stdin=terminal))
    monkeypatch.chdir(tmp_path)
    with Installation(tmp_path, level="Empty") as installed:
        game = Session(configured(installed.port, LAUNCH_MODE="game", GAME_EXECUTABLE=str(installed.game)))
        with game.failing():
            game.unreal.send_async.find_actor_by_name(actor_name="Nobody", uclass="AActor")
            game.instance._client.set_timeout(1000)
            with pytest.raises(RuntimeError):
                game.instance.flush()
            game.instance._client.set_timeout(60_000)
            os.write(keyboard, b"\n")
        game.instance.close()
        assert not installed.is_running()
    os.close(keyboard)
    os.close(terminal)
