"""The four buttons, the LED and the buzzer, as the rest of the product sees them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol


class Press(StrEnum):
    CONFIRM = "confirm"
    NEXT = "next"
    UNDO = "undo"
    PAUSE = "pause"
    SHUTDOWN = "shutdown"  # a long hold of pause


class PanelLight(StrEnum):
    OFF = "off"
    FOLLOWING = "following"  # steady
    WAITING = "waiting"  # a slow blink
    FLAGGED = "flagged"  # a fast blink


class Sound(StrEnum):
    MOVE = "move"
    FLAG = "flag"
    QUESTION = "question"
    ROUND = "round"
    END = "end"
    TIME = "time"


# (hertz, seconds); 0 is a rest. A piezo disc is loudest from 2 to 4 kHz.
TUNES: dict[Sound, tuple[tuple[int, float], ...]] = {
    Sound.MOVE: ((2093, 0.03),),
    Sound.FLAG: ((784, 0.18), (0, 0.05), (523, 0.35)),
    Sound.QUESTION: ((1319, 0.08), (0, 0.04), (1760, 0.14)),
    Sound.ROUND: ((1047, 0.1), (1319, 0.1), (1568, 0.16)),
    Sound.END: ((1047, 0.12), (1319, 0.12), (1568, 0.12), (2093, 0.4)),
    Sound.TIME: ((1760, 0.09), (0, 0.07), (1760, 0.09), (0, 0.07), (1760, 0.09)),
}


@dataclass(frozen=True)
class Pins:
    """BCM numbers; None for a part that is not fitted."""

    confirm: int | None = 22
    next: int | None = 23
    undo: int | None = 24
    pause: int | None = 27
    led: int | None = 12
    buzzer: int | None = 13


class Panel(Protocol):
    """No call blocks. `on_press` is called from another thread."""

    muted: bool
    on_press: Callable[[Press], None]

    @property
    def notice(self) -> str:
        """What does not work and why, in one line; empty if all does."""

    def show(self, light: PanelLight) -> None: ...

    def play(self, sound: Sound) -> None: ...

    def close(self) -> None: ...
