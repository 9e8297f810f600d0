import codecs
import hashlib
import json
import re
import stat
from pathlib import Path

import pytest
from typer.testing import CliRunner

from api.cli import app
from scenewright.core.errors import Conflict, Denied, InvalidInput, NotFound
from scenewright.engines.unreal.needed import NEEDED
from scenewright.engines.unreal.remote_control.settings.files import save_all
from scenewright.engines.unreal.remote_control.settings.plan import plan
from tests.unreal.standin.remote_control.settings import SECTION, Settings, ini_path

ENABLED = '{"FileVersion": 3, "Plugins": [{"Name": "RemoteControl", "Enabled": true}]}'
INI = f"""; Réglages\x85 de l'équipe
{SECTION}
;bAllowAnyRemoteFunctionCall=True
+CustomAllowedRemoteFunctionCalls=(ClassPath="/Script/Game.Door",FunctionName=("Open"))

[Other]
bAllowAnyRemoteFunctionCall=True
{SECTION.lower()}
AllowedOrigin = *

; The last one.
[Last]
+Things=1
+Things=1"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("SCENEWRIGHT_ENGINE_PASSPHRASE", raising=False)
    (tmp_path / "Config").mkdir()
    (tmp_path / "Game.uproject").write_text(ENABLED)
    return tmp_path


def setup(project, *options):
    return CliRunner().invoke(app, ["remote-control-setup", str(project), *options], catch_exceptions=False).output


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_shows_first_and_then_writes_the_least(project):
    before = contents(project)
    shown = setup(project)
    assert 'FunctionName=("GetAllLevelActors")' in shown and "--write" in shown and contents(project) == before
    assert "Restart the editor" in setup(project / "Game.uproject", "--write")
    settings = Settings(project)
    assert not (settings.any_function or settings.python or settings.console)
    allowed = {(rule.class_path, rule.function) for rule in settings.allowed}
    assert allowed >= {(path, name) for path, names in NEEDED.items() for name in names}
    assert all(function and "Console" not in function.replace("GetConsoleVariable", "") for _, function in allowed)
    written = contents(project)
    assert "has the settings" in setup(project, "--write") and contents(project) == written


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "latin-1"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_every_other_byte_is_kept(project, mark, encoding, newline):
    def encoded(text):
        return mark + text.replace("\n", newline).encode(encoding)

    ini_path(project).write_bytes(encoded(INI))
    setup(project, "--write", "--any-function")
    assert ini_path(project).read_bytes() == encoded(INI.replace("*\n", "*\nbAllowAnyRemoteFunctionCall=True\n"))
    assert Path(f"{ini_path(project)}.bak").read_bytes() == encoded(INI)


def test_rules_count_as_the_editor_reads_them(project):
    setup(project, "--write")
    complete = ini_path(project).read_text()
    rule = next(line for line in complete.splitlines() if "CaptureScene" in line)
    ini_path(project).write_text(f"{complete}-{rule[1:]}\nbAutoStartWebServer = false")
    setup(project, "--write")
    assert ini_path(project).read_text() == f"{complete}-{rule[1:]}\nbAutoStartWebServer = True\n{rule}\n"
    ini_path(project).write_text(f"{complete}{SECTION}\n!CustomAllowedRemoteFunctionCalls=ClearArray\n")
    setup(project, "--write")
    assert ini_path(project).read_text().count(rule) == 2
    assert len(list(project.glob("Config/*.bak*"))) == 2


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        ' {"Description": "\\"Plugins\\": [ 책", "Modules": [{"Plugins": []}]}\n',
        '{\r\n  "Plugins": []\r\n}',
        '{\n\t"Plugins": [\n\t\t{\n\t\t\t"Name": "RemoteControlWebInterface",\n\t\t\t"Enabled": false\n\t\t}\n\t]\n}',
        '{"Plugins": [null, {"Name": "RemoteControl"}], "Size": 1.50}',
        '{"Plugins": [{"Enabled" : false, "Name": "RemoteControl", "Optional": false}]}',
    ],
)
def test_the_plugin_is_turned_on_and_nothing_else_moves(project, text):
    (project / "Game.uproject").write_bytes(text.encode())
    setup(project, "--write")
    after, expected = (project / "Game.uproject").read_bytes().decode(), json.loads(text)
    plugins = expected.setdefault("Plugins", [])
    if not (ours := [each for each in plugins if each and each["Name"] == "RemoteControl"]):
        plugins += (ours := [{"Name": "RemoteControl"}])
    ours[0]["Enabled"] = True
    assert json.loads(after) == expected
    rest = iter(after)
    assert all(character in rest for character in text.replace(" : false", " : true"))
    assert "RemoteControlWebsocketServerBindAddress=127.0.0.1" in ini_path(project).read_text()


def test_the_network_is_opened_only_behind_a_passphrase(project, monkeypatch):
    ini_path(project).write_text(f"{SECTION}\nRemoteControlHttpServerPort=4000\nbEnforcePassphraseForRemoteClients=0\n")
    engine_ini = project / "Config" / "DefaultEngine.ini"
    engine_ini.write_text("[HTTPServer.Listeners]\n+ListenerOverrides=(Port=4000,BindAddress=localhost)\n")
    phrase = re.search(r"PASSPHRASE=(\w+)", setup(project, "--network", "--write"))[1]
    assert Settings(project).digests == {hashlib.md5(phrase.encode()).hexdigest()}
    assert engine_ini.read_text().splitlines()[2:] == [
        "-ListenerOverrides=(Port=4000,BindAddress=localhost)",
        "+ListenerOverrides=(Port=4000,BindAddress=0.0.0.0)",
    ]
    assert "has the settings" in setup(project, "--network")
    monkeypatch.setenv("SCENEWRIGHT_ENGINE_PASSPHRASE", "open sesame")
    assert "sesame" not in setup(project, "--network", "--write")
    assert hashlib.md5(b"open sesame").hexdigest() in Settings(project).digests


def test_an_open_socket_and_an_overriding_file_are_pointed_out(project):
    (saved := project / "Saved" / "Config" / "WindowsEditor").mkdir(parents=True)
    (saved / "RemoteControl.ini").write_text(f"{SECTION}\nbAllowAnyRemoteFunctionCall=False\n", "utf-16")
    shown = setup(project, "--any-function")
    assert "WebSocket is open" in shown and "overrides bAllowAnyRemoteFunctionCall" in shown


def test_all_files_are_written_or_none(project, monkeypatch):
    (project / "Game.uproject").write_text("{}")
    ini_path(project).write_text("; ours")
    files = plan(project).files
    ini_path(project).write_text("; theirs")
    before = contents(project)
    with pytest.raises(Conflict, match="changed meanwhile"):
        save_all(files)
    ini_path(project).chmod(stat.S_IRUSR)
    with pytest.raises(Denied, match="read-only"):
        save_all(plan(project).files)
    ini_path(project).chmod(stat.S_IRUSR | stat.S_IWUSR)
    replace = Path.replace

    def locked(path, target):
        if target.suffix == ".ini":
            raise PermissionError("in use")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(Denied, match="in use"):
        save_all(plan(project).files)
    assert contents(project) == before


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("Game.uproject", b'{"FileVersion": 3', "not valid JSON"),
        ("Game.uproject", b"[]", "not a project"),
        ("Game.uproject", b'{"Plugins": {}}', "not a project"),
        ("Other.uproject", b"{}", "Game.uproject, Other.uproject"),
        ("Config/DefaultRemoteControl.ini", codecs.BOM_UTF16_LE + b"a", "damaged"),
        ("Config/DefaultRemoteControl.ini", b"a\0b\0", "Save it as UTF-8"),
    ],
)
def test_a_bad_project_is_refused_by_name(project, name, data, message):
    (project / name).write_bytes(data)
    with pytest.raises(InvalidInput, match=message):
        plan(project)


def test_a_wrong_path_is_refused(project):
    with pytest.raises(NotFound):
        plan(project / "Elsewhere")
    with pytest.raises(InvalidInput, match="not an Unreal project"):
        plan(project / "Config")
