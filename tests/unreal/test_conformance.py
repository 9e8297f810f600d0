"""The conformance suite on every engine, and proof that its checks can fail."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from api.doctor import examine_engine
from api.settings import load_settings
from scenewright.engines.conformance import check_stage, check_unreal, frames
from scenewright.engines.conformance.suite import CHECKS
from scenewright.engines.engine import Capabilities
from scenewright.engines.unreal.remote_control.link import RemoteControlLink
from scenewright.engines.unreal.remote_control.settings.files import save_all
from scenewright.engines.unreal.remote_control.settings.plan import plan
from scenewright.engines.unreal.spear.link import SpearLink, SpearOptions
from tests.support import ROOT
from tests.unreal.standin.remote_control import RemoteControl
from tests.unreal.standin.spear_engine import Installation, SpearEngine, client_environment

NAMES = [check.name for check in CHECKS]
UNDO_ENTRIES = ["Scenewright: doctor's test", "Scenewright: undo of doctor's test"]
NO_FRAMES = {"Same-frame reads", "Single stepping"}
NO_EDITOR = {"The editor's undo", "Lasting colours"}
PHRASE = "open sesame"


def state(person):
    return (
        person.dump(transient=True),
        person.selection(),
        person.viewport(),
        person.assets(),
        person.transaction_open(),
    )


def having(verdict, findings):
    return {part: text for part, its, text in findings if its == verdict}


def parts(findings):
    """A busy machine can make a stand-in slow."""
    return [part for part, *_ in findings if part != "Speed"]


def checked(link, library, *only):
    with closing(link):
        return list(check_unreal(link, library, only=only))


def by_command(url, folder):
    command = [sys.executable, "-m", "api", "doctor", "--engine", "remote-control", "--engine-url", url]
    environment = os.environ | {"PYTHONUTF8": "1", "SCENEWRIGHT_DATA_DIR": str(folder)}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8", timeout=200)
    assert result.returncode == 0 and not folder.exists(), result.stdout + result.stderr
    lines = ((line[:8].strip(), *line[8:].split(": ", 1)) for line in result.stdout.splitlines())
    return [(part, verdict, text) for verdict, part, text in lines]


def least_settings(project, **options):
    (project / "Game.uproject").write_text("{}")
    save_all(plan(project, **options).files)
    return project


@pytest.fixture(scope="module", autouse=True)
def spear_package():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in client_environment().items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="module")
def whole_runs(tmp_path_factory, library):
    """Side by side, since much of each is waiting for the engine's next frame."""

    def over_spear(engine):
        return checked(SpearLink(SpearOptions(address=f"127.0.0.1:{engine.port}")), library)

    ways = {
        "least settings": (
            lambda folder: RemoteControl(least_settings(folder), permissive=False),
            lambda engine: checked(RemoteControlLink(engine.url), library),
        ),
        "the command": (RemoteControl, lambda engine: by_command(engine.url, engine.project / "data")),
        "SPEAR game": (SpearEngine, over_spear),
        "SPEAR editor": (lambda folder: SpearEngine(folder, editor=True), over_spear),
    }

    def run(start, examine, folder):
        with start(folder) as engine:
            person = engine.control
            person.select("SM_Couch", "Mug")
            before, entries = state(person), len(person.undo_stack())
            findings = examine(engine)
            return findings, before, state(person), [each["description"] for each in person.undo_stack()[entries:]]

    with ThreadPoolExecutor(len(ways)) as pool:
        yield {name: pool.submit(run, *way, tmp_path_factory.mktemp("project")) for name, way in ways.items()}


@pytest.mark.parametrize(
    ("way", "notes", "entries"),
    [
        ("least settings", {*NO_FRAMES, "Clean-up"}, UNDO_ENTRIES),
        ("the command", {*NO_FRAMES, "Clean-up"}, UNDO_ENTRIES),
        ("SPEAR game", NO_EDITOR, []),
        ("SPEAR editor", {"Clean-up"}, UNDO_ENTRIES),
    ],
)
def test_unreal_conforms_and_is_left_as_it_was(whole_runs, way, notes, entries):
    findings, before, after, added = whole_runs[way].result()
    assert having("problem", findings) == {} and having("note", findings).keys() - {"Speed"} == notes
    assert parts(findings) == ["Engine", *NAMES, "Clean-up"]
    assert after == before and added == entries
    assert ("Apartment as unsaved" in findings[-1][2]) == bool(entries)


def test_stage_conforms(workspace):
    findings = list(check_stage(workspace.library, workspace.renderer))
    assert having("problem", findings) == {} and len(findings) == 1 + len(NAMES)
    assert having("note", findings).keys() == {*NO_EDITOR, "Other properties", "Consent", "Project assets"}


@pytest.fixture(scope="module")
def unreal(tmp_path_factory):
    project = least_settings(tmp_path_factory.mktemp("project"), network=True, passphrase=PHRASE)
    with RemoteControl(project, permissive=False, level="Empty") as standin:
        yield standin


@pytest.fixture
def person(unreal):
    unreal.control.mute()
    unreal.control.stop()
    unreal.control.open_level("Empty")
    return unreal.control


@pytest.fixture
def link(unreal, person):
    return RemoteControlLink(unreal.url, PHRASE)


@pytest.mark.parametrize(
    "breaks",
    [
        {"K2_GetActorLocation": ["Reading the level"]},
        {"SetStaticMesh": ["Basic shapes"]},
        {"K2_GetActorLocation": ["Results in later calls", "Begin and end", "Bad calls", "Rollback", "Undo and redo"]},
        {
            "K2_SetActorTransform": ["Axes and rotations", "Static actors", "Nested transactions"],
            "GetActorLabel": ["The editor's undo"],
        },
        {
            "GetActorBounds": ["Built-in assets", "Moving"],
            "SetAttenuationRadius": ["Lights"],
            "K2_SetActorLocationAndRotation": ["Streamed poses"],
            "SetFolderPath": ["Labels and folders"],
            "K2_DetachFromActor": ["Attachment"],
            "SetVectorParameterValue": ["Colour"],
            "SetIsTemporarilyHiddenInEditor": ["Hiding"],
            "LineTraceSingle": ["Line traces"],
            "GetFrameCount": ["Same-frame reads"],
            "GetBoundingBox": ["Project assets"],
            "SetMaterialInstanceVectorParameterValue": ["Lasting colours"],
        },
        {"CaptureScene": ["Pictures"]},
    ],
    ids=lambda breaks: next(iter(breaks)),
)
def test_a_function_that_does_nothing_is_found_out(link, person, library, monkeypatch, breaks):
    monkeypatch.setattr(frames, "_TICK_SECONDS", 0.1)
    before, names = state(person), [name for names in breaks.values() for name in names]
    person.mute(*breaks)
    problems = having("problem", checked(link, library, *names))
    assert problems.keys() == set(names) and state(person) == before
    assert all(
        problems[check.name].endswith((check.fix, *check.fixes.values())) for check in CHECKS if check.name in names
    )


def test_a_link_that_lies_is_found_out(link, library, monkeypatch):
    run, passes = link.run, link.passes

    def without_writes(ops):
        def is_dropped(op):
            return op.kind == "write" and (
                op.member == "IndirectLightingIntensity" or op.args["value"] == ["둘", "Scenewright"]
            )

        return run([op._replace(kind="read", args={}) if is_dropped(op) else op for op in ops])

    def in_centimetres(*args):
        taken = passes(*args)
        taken.images["depth"] *= 100
        return taken

    monkeypatch.setattr(link, "run", without_writes)
    monkeypatch.setattr(link, "passes", in_centimetres)
    monkeypatch.setattr(link, "capabilities", Capabilities(True, True, False, ("rgb", "depth")))
    names = {"Tags", "Other properties", "Passes", *NO_FRAMES}
    assert having("problem", checked(link, library, *names)).keys() == names


def test_what_cannot_be_cleaned_up_is_named(link, person, library):
    person.mute("DestroyActor", "DeleteAsset")
    problem = having("problem", checked(link, library, "Lasting colours"))["Clean-up"]
    assert "Scenewright doctor" in problem and person.assets("/Game/Scenewright")[0] in problem
    person.mute()
    person.call("EditorAssetSubsystem", "DeleteAsset", {"AssetPathToDelete": person.assets("/Game/Scenewright")[0]})


def test_ctrl_c_waits_for_the_check_and_cleans_up(unreal, person, monkeypatch):
    run, before = RemoteControlLink.run, state(person)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts with it ignored.

    def interrupted(self, ops):
        results = run(self, ops)
        if any(op.member == "SpawnActorFromClass" for op in ops):
            signal.raise_signal(signal.SIGINT)
        return results

    monkeypatch.setattr(RemoteControlLink, "run", interrupted)
    findings = list(
        examine_engine(load_settings(engine="remote-control", engine_url=unreal.url, engine_passphrase=PHRASE))
    )
    assert parts(findings) == ["Engine", *NAMES[:2], "Stopped", "Clean-up"]
    assert having("problem", findings).keys() == {"Stopped"} and state(person) == before
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_an_interruption_in_mid_write_is_cleaned_up(link, person, library, monkeypatch):
    run, before = link.run, state(person)

    def interrupted(ops):
        results = run(ops)
        if any(op.member == "SpawnActorFromClass" for op in ops):
            raise KeyboardInterrupt
        return results

    monkeypatch.setattr(link, "run", interrupted)
    with pytest.raises(KeyboardInterrupt):
        checked(link, library, "Basic shapes")
    assert state(person) == before


def test_a_slow_editor_is_noted(link, person, library):
    person.slow(before=0.3, requests=3, function="GetFrameCount")
    assert "Use Less CPU" in having("note", checked(link, library, "Denied functions"))["Speed"]


def only_problem(link, library):
    ((part, verdict, text),) = checked(link, library)
    assert (part, verdict) == ("Engine", "problem")
    return text


def test_each_way_of_not_connecting_names_its_fix(unreal, link, person, library, tmp_path):
    assert "SCENEWRIGHT_ENGINE_PASSPHRASE" in only_problem(RemoteControlLink(unreal.url, "wrong"), library)
    person.play()
    assert "Stop Play" in only_problem(link, library)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "Remote Control plugin" in only_problem(RemoteControlLink(address), library)
        missing = SpearOptions(python=tmp_path / "python", address=address)
        assert "SCENEWRIGHT_SPEAR_PYTHON" in only_problem(SpearLink(missing), library)


def test_default_settings_and_then_a_crash(library, tmp_path):
    with RemoteControl(tmp_path, permissive=False, level="Empty") as unreal:
        assert "remote-control-setup" in only_problem(RemoteControlLink(unreal.url), library)
        least_settings(tmp_path)
        unreal.restart()
        unreal.control.die(function="SetStaticMesh")
        findings = checked(RemoteControlLink(unreal.url), library)
    assert parts(findings) == ["Engine", *NAMES[:2], "Stopped", "Clean-up"]
    assert "Delete any actor named 'Scenewright doctor'" in having("problem", findings)["Clean-up"]


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in's executables are scripts.")
def test_it_waits_for_a_launch(library, tmp_path, monkeypatch):
    monkeypatch.setattr("scenewright.engines.unreal.spear.connection._STARTING_SECONDS", 0)
    with Installation(tmp_path, level="Empty") as installed:
        link = SpearLink(SpearOptions(address=f"127.0.0.1:{installed.port}", launch=installed.game))
        findings = checked(link, library, "Basic shapes")
        assert [each[:2] for each in findings[:3]] == [("Launch", "note"), ("Engine", "ok"), ("Basic shapes", "ok")]
        assert not installed.is_running()
