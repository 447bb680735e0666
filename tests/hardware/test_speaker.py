import os
import shutil
import sys
import threading
import wave

import pytest

from hardware.panel import Sound
from hardware.speaker import Silence, Speaker, Utterance, marked_up, players

ESPEAK, COPY, SLEEP = (shutil.which(name) for name in ("espeak-ng", "cp", "sleep"))
PI_CARDS = """ 0 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0
                      vc4-hdmi-0
 2 [UACDemoV10     ]: USB-Audio - UACDemoV1.0
"""
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in players are shell scripts")


class Programs:
    """All that is on the path. Its `aplay` keeps what it is given to play."""

    def __init__(self, folder):
        self.folder = folder

    def add(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def add_aplay(self):
        self.add(
            "aplay",
            f'n=0; while [ -e "{self.folder}/$n.wav" ]; do n=$((n+1)); done; {COPY} "$4" "{self.folder}/$n.wav"',
        )

    def seconds(self):
        lengths = []
        for path in sorted(self.folder.glob("*.wav")):
            with wave.open(str(path)) as file:
                lengths.append(file.getnframes() / file.getframerate())
        return lengths


@pytest.fixture
def programs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return Programs(tmp_path)


@pytest.mark.parametrize(
    ("language", "text"), [("en", "-w Ann: it is [[Bo]]'s turn."), ("fa", "پایان دور ۲. سارا ۱۲، امید ۹.")]
)
def test_a_tune_and_then_the_words_reach_the_player(programs, language, text):
    if ESPEAK is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs espeak-ng: sudo apt install espeak-ng")
    (programs.folder / "espeak-ng").symlink_to(ESPEAK)
    programs.add_aplay()
    programs.add("paplay", "exit 1")  # installed, but with no desktop to play through
    assert Speaker().utter(Utterance(Sound.FLAG, text, language)) is Silence.NONE
    tune, words = programs.seconds()
    assert tune == pytest.approx(0.58, abs=0.01) and 1.5 < words < 8


def test_words_that_no_longer_hold_are_dropped(programs):
    programs.add_aplay()
    programs.add("espeak-ng", "exit 1")
    assert Speaker().utter(Utterance(Sound.FLAG, "Too late", holds=lambda: False)) is Silence.NONE
    assert len(programs.seconds()) == 1


def test_it_says_what_is_missing(programs):
    assert Speaker().check() is Silence.NO_SPEAKER
    programs.add_aplay()
    assert Speaker().check() is Speaker().utter(Utterance(None, "Hello")) is Silence.NO_VOICE
    assert Speaker("none").check() is Silence.NO_SPEAKER


def test_a_usb_speaker_comes_before_the_hdmi_and_a_named_one_is_the_only_one(programs):
    programs.add_aplay()
    (cards := programs.folder / "cards").write_text(PI_CARDS)
    assert [command[-1] for command in players("auto", cards)] == ["plughw:2", "default", "default:CARD=0"]
    assert players("hw:1", cards) == [["aplay", "-q", "-D", "hw:1"]]


def test_a_stuck_player_holds_up_neither_the_game_nor_its_end(programs):
    programs.add_aplay()
    checked = threading.Event()
    speaker = Speaker(report=lambda _: checked.set()).start()
    assert checked.wait(60)
    programs.add("aplay", f"exec {SLEEP} 600")
    for _ in range(50):
        speaker.announce(Utterance(Sound.MOVE))
    speaker.close()
    assert "speaker" not in [thread.name for thread in threading.enumerate()]


def test_a_name_in_another_script_gets_a_voice_that_reads_it_and_markup_stays_text():
    assert marked_up("<b>Ann 2, سارا 4", "en") == (
        '<voice name="en">&lt;b&gt;Ann 2, </voice><voice name="fa">سارا</voice><voice name="en"> 4</voice>'
    )
    assert marked_up("پایان دور ۲. خیلی دور است", "fa") == '<voice name="fa">پایان دُور ۲. خیلی دور است</voice>'
