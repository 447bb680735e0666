import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from companion.cli import COMMANDS, score
from companion.journal.shelf import stored_games
from hardware.errors import BadFile

STILLS = Path(__file__).resolve().parents[2] / "recordings" / "classic-grey-stills"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(companion, name):
    assert name in companion("--help").out
    assert companion(name, "--help").out.startswith(f"Usage: companion {name}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["referee"], "No such command"),
        (["read"], "Missing argument"),
        (["score", "a", "--jsn"], "--json"),
        (["demo", "--game", "chess"], "nine-row"),
        (["demo", "--size", "big"], "800x480"),
        (["play", "--camera", "none", "--headless"], "cannot run headless"),
        (["play", "--camera", "missing.mp4", "--headless"], "does not exist"),
        (["replay", "a.mp4", "--option", "side=C"], "A or B"),
        (["read", "a.jpg", "--option", "jokers=no"], "no house option"),
        (["export", "last"], "No games"),
    ],
)
def test_wrong_usage_is_one_line(companion, arguments, cause):
    companion(*arguments).refused(cause)


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (BadFile("a.jpg is\ncut off."), 2, "a.jpg is cut off.\n"),
        (PermissionError(13, "Permission denied", "a.json"), 2, "a.json: Permission denied.\n"),
        (KeyError("x"), 2, "Unexpected KeyError: 'x'. Run again with AZUL_DEBUG=1 and report what it prints.\n"),
        (KeyboardInterrupt(), 130, "Interrupted.\n"),
    ],
)
def test_no_failure_shows_a_traceback(companion, monkeypatch, error, status, line):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(score, "read_documents", fail)
    assert companion("score", "a.json") == (status, "", line)


def test_a_closed_pipe_is_no_error(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "companion", "games", "--data-dir", tmp_path]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"cv2", "kivy", "numpy", "pydantic"}),
        (["score", "none.json"], {"cv2", "kivy", "numpy"}),
        (["replay", "none.mp4"], {"kivy", "pydantic", "gpiozero", "reportlab"}),
    ],
)
def test_commands_load_only_what_they_need(arguments, unwanted):
    code = f"import sys; from companion.cli import run; run({arguments}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "companion.cli" in loaded
    assert not unwanted & set(loaded)


@pytest.mark.parametrize("error", [MemoryError(), OSError(errno.ENOMEM, "Cannot allocate memory")])
def test_running_out_of_memory_is_named(companion, monkeypatch, error):
    monkeypatch.setattr(score, "read_documents", Mock(side_effect=error))
    companion("score", "a.json").refused(" memory")


@pytest.mark.parametrize(
    "address",
    [
        "rtsp:/ann:hunter2@127.0.0.1/live",
        "rtsp//ann:hunter2@127.0.0.1/live",
        "rtsp;//ann;hunter2@127.0.0.1",
        "rtsp:\\\\ann:hunter2@127.0.0.1",
        "ann:hunter2@127.0.0.1:554/live",
        "ann:my hunter2@127.0.0.1",
        "rstp://ann:hunter2@127.0.0.1/live",
        "rtsp:/ann:hunter2127.0.0.1/live",
        "rtsp://ann:12/hunter2@127.0.0.1/live",
        "rtsp://ann:hunter2@127.0.0.1:port/live",
        "127.0.0.1:8080/video?user=ann&pwd=hunter2",
        "rtsp:/127.0.0.1/user=ann&password=hunter2&channel=1",
    ],
)
def test_a_mistyped_address_never_shows_its_password(companion, address):
    for arguments in (["play", "--headless", "--camera"], ["play"], ["replay"], ["read"], ["play", "--game"], []):
        outcome = companion(*arguments, address)
        assert outcome.status == 2
        assert "hunter2" not in outcome.out + outcome.err, outcome


def shell(line, tmp_path):
    command = ["sh", "-c", line.replace("companion", f"'{sys.executable}' -m companion")]
    environment = os.environ | {"AZUL_HOME": str(tmp_path)}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("companion games >&-", 0, ""),
        ("companion score - <&-", 2, "standard input is empty.\n"),
        ("companion score none.json 2>&-", 2, ""),
        ("companion games <&- >&- 2>&-", 0, ""),
        ("companion score none.json 2>/dev/full", 2, ""),
        ("companion games >/dev/full", 2, "No space left on device.\n"),
    ],
)
def test_streams_that_are_closed_or_full(tmp_path, line, status, complaint):
    done = shell(line, tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (status, "", complaint)


@pytest.mark.long
def test_a_referee_outlasts_the_reader_of_its_output(tmp_path):
    for still in sorted(STILLS.iterdir())[:3]:
        shutil.copy(still, tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "companion", "play", "--headless", "--json", "--speed", "0.5"]
    command += ["--camera", tmp_path, "--data-dir", tmp_path / "data"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writer)
    assert done.returncode == 0
    assert done.stderr.count("The output has closed (Broken pipe). The game goes on") == 1
    assert len(stored_games(tmp_path / "data")) == 1


WITHOUT_UNIX = """
import builtins, os, signal, sys
import av, cv2, filelock, subprocess  # libraries choose by the platform's name, which cannot be changed here
real_import = builtins.__import__
def refusing(name, *arguments, **options):
    if name in ("fcntl", "resource", "termios", "pwd", "grp") and arguments[0]["__name__"].startswith(OWN):
        raise ModuleNotFoundError(name)
    return real_import(name, *arguments, **options)
OWN, builtins.__import__ = ("companion", "hardware", "ui", "vision"), refusing
import shutil
room = shutil.disk_usage(".")
shutil.disk_usage = lambda path: room
del signal.SIGHUP, os.statvfs, os.chown, os.sched_getaffinity
from companion.cli import main
main()
"""


def test_play_needs_nothing_that_only_unix_has(tmp_path):
    shutil.copy(min(STILLS.iterdir()), tmp_path)
    command = [sys.executable, "-c", WITHOUT_UNIX, "play", "--headless", "--camera", tmp_path, "--data-dir", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "games.sqlite3").exists()
    assert "its cable" not in done.stderr  # a recording that ends is no lost camera
