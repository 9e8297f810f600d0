"""Finding SPEAR, and launching an engine with it."""

import contextlib
import socket
import subprocess
import sys
import time

import psutil
import pytest

from scenewright.core.errors import InvalidInput, Unavailable
from scenewright.engines.unreal.spear.link import SpearLink, SpearOptions
from tests.support import ROOT
from tests.unreal.standin.spear_engine import Installation, client_environment

SERVICE = """
import sys
from tests.unreal.test_spear_launch import *
started(link := SpearLink(SpearOptions(address=sys.argv[1], launch=sys.argv[2], project=sys.argv[3])))
print(link.probe().editor, flush=True)
sys.stdin.read()
"""


def started(link):
    while True:
        try:
            return link.probe()
        except Unavailable as error:
            if "starting" not in str(error):
                raise


@pytest.fixture
def installed(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("The stand-in's executables are scripts.")
    for name, value in client_environment().items():
        monkeypatch.setenv(name, value)
    with Installation(tmp_path) as installed:
        yield installed


@pytest.mark.parametrize(
    ("source", "fix"),
    [("import spear_ext", "SCENEWRIGHT_SPEAR_PYTHON"), ("Instance, __version__ = 0, 'v0.5.0'", "build v1.1.0")],
)
def test_a_broken_or_older_spear_names_the_fix(tmp_path, monkeypatch, source, fix):
    (tmp_path / "spear.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with contextlib.closing(SpearLink()) as link, pytest.raises(Unavailable, match=fix):
        link.probe()


def test_bad_options_name_the_fix(tmp_path):
    with pytest.raises(Unavailable, match=r"no interpreter.*SCENEWRIGHT_SPEAR_PYTHON"):
        SpearLink(SpearOptions(python=tmp_path / "python")).probe()
    with pytest.raises(InvalidInput, match="host and a port"):
        SpearOptions(address="http://127.0.0.1/")


def test_a_game_is_launched_once_and_quits_with_the_link(installed):
    with contextlib.closing(
        SpearLink(SpearOptions(address=f"127.0.0.1:{installed.port}", launch=installed.game))
    ) as link:
        host, pid = started(link), installed.pid
        psutil.Process(link._connection._session.pid).kill()
        assert started(link) == host and not host.editor and installed.pid == pid
    assert not installed.is_running()


def test_nothing_is_launched_beside_an_engine_that_is_held_up(installed):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        options = SpearOptions(address=f"127.0.0.1:{silent.getsockname()[1]}", launch=installed.game, timeout=1)
        with contextlib.closing(SpearLink(options)) as link:
            with pytest.raises(Unavailable, match="dialog"):
                started(link)
            assert link._connection._keeper.pid is None


def test_a_launched_editor_does_not_outlive_a_killed_service(installed):
    command = [sys.executable, "-c", SERVICE, f"127.0.0.1:{installed.port}", installed.editor, installed.uproject]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as service:
        assert service.stdout.readline().strip() == b"True" and installed.is_running()
        service.kill()
    while installed.is_running():
        time.sleep(0.05)
