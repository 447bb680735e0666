"""The settings that can be changed on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from companion.loop.commands import ChangeSettings
from companion.presenter.catalogue import LANGUAGES, N_
from companion.presenter.context import Context, Pager
from companion.presenter.pages.phones import CameraChooser, camera_words
from ui.model import Button, Row, Rows, View

TIMERS = (30, 60, 120)  # seconds
SILENCES = {"no-speaker": N_("No speaker was found"), "no-voice": N_("espeak-ng is not installed")}


def _keys(c: Context, key: str, choices: Sequence[tuple[object, str]]) -> tuple[Button, ...]:
    return tuple(
        c.button(
            f"{key}-{value}",
            label,
            partial(c.submit, ChangeSettings({key: value})),
            chosen=getattr(c.status.settings, key) == value,
        )
        for value, label in choices
    )


def _rows(c: Context) -> list[Row]:
    w, now, silence = c.w, c.status.settings, c.status.silence
    whose = w("Of the table's screen") if c.visitor else ""
    no_sound = w(SILENCES[silence]) if silence == "no-speaker" else whose
    no_speech = w(SILENCES[silence]) if silence else whose
    speech = [("off", w("Off")), ("scores", w("Scores")), ("turns", w("Turns too"))]
    timers = sorted({*TIMERS, now.turn_seconds} - {0})
    timers = timers if len(timers) == len(TIMERS) else sorted({*TIMERS[:2], now.turn_seconds})
    timer = [(0, w("Off")), *((seconds, w.plain(w.clock(seconds))) for seconds in timers)]
    rows = [
        Row(w("Language"), whose, buttons=_keys(c, "language", list(LANGUAGES.items()))),
        Row(w("Sound"), no_sound, buttons=_keys(c, "muted", [(False, w("On")), (True, w("Off"))])),
        Row(w("Speech"), no_speech or w("Mistakes and questions too"), buttons=_keys(c, "speech", speech)),
        Row(w("Turn timer"), buttons=_keys(c, "turn_seconds", timer)),
    ]
    if c.status.cameras:
        change = c.button("cameras", w("Change"), partial(c.open, CameraChooser()))
        rows.append(Row(w("Camera"), camera_words(w, now.camera)[0], buttons=(change,)))
    angles = [(angle, w.plain(w.number(angle) + "°")) for angle in (0, 90, 180, 270)]
    hertz = [("auto", w("Automatic")), *((value, w("{number} Hz", number=value)) for value in (50, 60))]
    return [
        *rows,
        Row(w("Turn the screen"), buttons=_keys(c, "rotation", angles)),
        Row(w("Mains frequency"), w("Against flicker, from the next start"), buttons=_keys(c, "mains_hz", hertz)),
    ]


@dataclass
class SettingsPage:
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View:
        rows = _rows(c)
        return self.pager.view(c, "settings", c.w("Settings"), Rows(self.pager.rows(c, rows)), len(rows))
