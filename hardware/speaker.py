"""Tunes and speech through the computer's own sound output. Speech is made by espeak-ng, with no network."""

import html
import io
import math
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import wave
from array import array
from collections import deque
from collections.abc import Callable
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hardware.panel import TUNES, Sound

RATE = 22050
LOUDNESS = 9000  # of 32767
FADE_SECONDS = 0.008  # at each end of a note, against clicks
WORDS_A_MINUTE = 155
LONGEST_SECONDS = 45.0  # a program that takes longer is stuck
MOST_WAITING = 3
CARDS = Path("/proc/asound/cards")
DESKTOP_PLAYERS = ("paplay", "pw-play", "afplay")
VOICES = {
    "fa": "\u0600-\u06ff\u200c",
    "ru": "\u0400-\u04ff",
}  # another voice would spell these scripts letter by letter
ROUND = re.compile(r"\bدور(?= (\d|آخر))|(?<=این )دور\b")  # without its vowel, it is read as the word for "far"


class Silence(StrEnum):
    NONE = ""
    NO_SPEAKER = "no-speaker"
    NO_VOICE = "no-voice"  # tunes are played, but espeak-ng is missing


class Utterance(NamedTuple):
    sound: Sound | None
    text: str = ""
    language: str = "en"
    holds: Callable[[], bool] = lambda: True  # words that have waited are dropped if they are no longer true


@cache
def tune(sound: Sound) -> bytes:
    """As a WAV file, an octave below the buzzer."""
    samples = array("h")
    for hertz, seconds in TUNES[sound]:
        for at in (step / RATE for step in range(round(seconds * RATE))):
            fade = min(1.0, min(at, seconds - at) / FADE_SECONDS)
            samples.append(round(LOUDNESS * fade * math.sin(math.pi * hertz * at)))
    return _wav(samples.tobytes())


def _wav(samples: bytes) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples)
    return content.getvalue()


def marked_up(text: str, language: str) -> str:
    """SSML in which each script has a voice that can read it. No name can steer the voice."""
    text = ROUND.sub("دُور", re.sub(r"[][]", " ", text))  # espeak-ng reads [[this]] as phonemes
    others = [(voice, letters) for voice, letters in VOICES.items() if voice != language]
    runs = re.split("(" + "|".join(f"[{letters}]+" for _, letters in others) + ")", text)
    voices = (next((voice for voice, letters in others if re.match(f"[{letters}]", run)), language) for run in runs)
    spoken = ((voice, html.escape(run, quote=False)) for voice, run in zip(voices, runs, strict=True) if run)
    return "".join(f'<voice name="{voice}">{run}</voice>' for voice, run in spoken)


def players(device: str = "auto", cards: Path = CARDS) -> list[list[str]]:
    """The commands that may play a WAV file, best first. A speaker that was plugged in comes before those built in."""
    try:
        found = re.findall(r"^ *(\d+) \[.*?\]: (\S+)", cards.read_text(errors="replace"), re.MULTILINE)
    except OSError:
        found = []
    usb = [f"plughw:{number}" for number, driver in found if driver.startswith("USB")]
    # A Pi's HDMI takes only its own sample format, to which "default" converts and "plughw" does not.
    others = [f"default:CARD={number}" for number, driver in found if not driver.startswith("USB")]
    commands = [[name] for name in DESKTOP_PLAYERS if device == "auto"]
    commands += [["aplay", "-q", "-D", name] for name in ([*usb, "default", *others] if device == "auto" else [device])]
    return [command for command in commands if device != "none" and shutil.which(command[0])]


class Speaker:
    """No call blocks. `report` is told, from another thread, whether it can be heard."""

    def __init__(self, device: str = "auto", report: Callable[[Silence], None] = lambda silence: None) -> None:
        self._device, self._report = device, report
        self._waiting: deque[Utterance] = deque(maxlen=MOST_WAITING)
        self._wake = threading.Condition()
        self._closed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._serve, name="speaker", daemon=True)

    def start(self) -> "Speaker":
        self._thread.start()
        return self

    def announce(self, utterance: Utterance) -> None:
        with self._wake:
            self._waiting.append(utterance)
            self._wake.notify()

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify()
            if self._process:
                self._process.kill()
        if self._thread.is_alive():
            self._thread.join()

    def check(self) -> Silence:
        """Plays a moment of silence, and waits for it."""
        if not self._play(_wav(bytes(RATE // 10 * 2))):
            return Silence.NO_SPEAKER
        return Silence.NONE if shutil.which("espeak-ng") else Silence.NO_VOICE

    def utter(self, utterance: Utterance) -> Silence:
        """Plays it, and waits for it."""
        if utterance.sound and not self._play(tune(utterance.sound)):
            return Silence.NO_SPEAKER
        if not utterance.text or not utterance.holds():
            return Silence.NONE if shutil.which("espeak-ng") else Silence.NO_VOICE
        if (speech := self._speech(utterance)) is None:
            return Silence.NO_VOICE
        return Silence.NONE if self._play(speech) else Silence.NO_SPEAKER

    def _serve(self) -> None:
        silence = self.check()
        while not self._closed:
            self._report(silence)
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._closed)
                utterance = None if self._closed else self._waiting.popleft()
            silence = self.utter(utterance) if utterance else silence

    def _speech(self, utterance: Utterance) -> bytes | None:
        text = marked_up(utterance.text, utterance.language)
        command = ["espeak-ng", "-v", utterance.language, "-s", str(WORDS_A_MINUTE), "-b", "1", "-m", "--stdin", "-w"]
        return self._run(command, text=text.encode(errors="replace")) or None

    def _play(self, content: bytes) -> bool:
        if sys.platform == "win32" and self._device != "none":
            import winsound

            try:
                winsound.PlaySound(content, winsound.SND_MEMORY)
            except RuntimeError:
                return False
            return True
        return any(self._run(command, content) is not None for command in players(self._device))

    def _run(self, command: list[str], content: bytes = b"", text: bytes = b"") -> bytes | None:
        """Runs a program on a file with this content. Returns what the file then holds, or None if it failed."""
        try:
            with tempfile.TemporaryDirectory(prefix="azul-sound-") as folder:
                (path := Path(folder, "sound.wav")).write_bytes(content)
                with self._wake:
                    if self._closed:
                        return None
                    quiet = subprocess.DEVNULL
                    process = subprocess.Popen([*command, str(path)], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
                    self._process = process
                with process:
                    try:
                        process.communicate(text, LONGEST_SECONDS)
                    except subprocess.TimeoutExpired:
                        process.kill()
                return None if process.returncode else path.read_bytes()
        except OSError:
            return None
