#!/usr/bin/env python3
"""Installs Scenewright into .venv, if that is still to do, and runs it. Needs only Python 3.11 or newer.

python3 run.py [options]       start the service and open its page
python3 run.py test [options]  run the tests
python3 run.py install EXTRA   add usd, ray or learn
python3 run.py edit | doctor   any other `scenewright` command
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
OLDEST_PYTHON = (3, 11)
EXTRAS = ("usd", "ray", "learn")


def install(extra: str) -> None:
    """Does nothing unless the requirements, or the place of this folder, have changed since the last time."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    fingerprint = hashlib.sha256(wanted + os.fsencode(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in ("base", extra) if name]
    if PYTHON.exists() and all(stamp.is_file() and stamp.read_text() == fingerprint for stamp in stamps):
        return
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        make_environment()
    run_pip(f".[{extra}]" if extra else ".")
    # Before 3.13, Python reads .pth files in the locale's encoding, which garbles a path in Hangul on Windows.
    for link in VENV.glob("[Ll]ib/**/site-packages/*scenewright*.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent) + "\n")
    for stamp in stamps:
        stamp.write_text(fingerprint)


def make_environment() -> None:
    print("Making a private Python environment in .venv", flush=True)
    try:
        venv.EnvBuilder(with_pip=True, clear=True, symlinks=sys.platform != "win32").create(VENV)
    except (subprocess.CalledProcessError, SystemExit):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("This Python cannot make environments. On Debian or Ubuntu, run `apt install python3-venv` first.")
    except OSError as error:
        sys.exit(f"Cannot make {VENV}: {error.strerror}.")


def run_pip(requirement: str) -> None:
    print("Installing Scenewright's packages. This takes a minute or two, and happens once.", flush=True)
    options = ["--disable-pip-version-check", "--no-compile", "--prefer-binary", "--progress-bar", "off"]
    command = [str(PYTHON), "-m", "pip", "install", *options, "-c", "constraints.txt", "-e", requirement]
    started, output, count = time.monotonic(), [], 0
    environment = {**os.environ, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as pip:
        for raw in pip.stdout or ():
            output.append(line := raw.decode(errors="replace"))
            if package := re.match(r"Collecting ([\w.-]+)", line):
                show(f"{(count := count + 1):3}. {package[1]}", started)
            elif line.startswith("Installing collected"):
                show("Unpacking", started)
    if pip.returncode:
        sys.exit("\n" + "".join(output[-25:]) + "\nThe installation failed. Check the network, and run this again.")
    show("Installed", started)
    print(flush=True)


def show(text: str, started: float) -> None:
    line = f"  {time.monotonic() - started:4.0f} s  {text}"
    print(f"\r{line:60}" if sys.stdout.isatty() else line, end="" if sys.stdout.isatty() else "\n", flush=True)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Scenewright needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    if arguments[:1] == ["install"]:
        if unknown := [name for name in arguments[1:] if name not in EXTRAS]:
            sys.exit(f"There is no extra {unknown[0]!r}. Choose from {', '.join(EXTRAS)}.")
        for extra in arguments[1:] or [""]:
            install(extra)
        return
    testing = arguments[:1] == ["test"]
    install("test" if testing else "learn" if arguments[:1] == ["train"] else "")
    if testing:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        serving = not arguments or arguments[0].startswith("-")
        command = [str(PYTHON), "-P", "-m", "api", *(["serve"] if serving else []), *arguments]
    if sys.platform != "win32":
        os.execv(command[0], command)
    process = subprocess.Popen(command)
    while process.returncode is None:
        with contextlib.suppress(KeyboardInterrupt):  # The command hears Ctrl+C too, and stops in good order.
            process.wait()
    sys.exit(process.returncode)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
