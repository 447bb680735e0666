import importlib
import os
import subprocess
import sys

import pytest

from companion.cli import COMMANDS, score
from hardware.errors import BadFile


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(companion, name):
    assert name in companion("--help").out
    assert companion(name, "--help").out.startswith(f"Usage: companion {name}")
    assert importlib.import_module(f"companion.cli.{name}").command.help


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
    def fail(path):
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
