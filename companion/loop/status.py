"""All that the screen, the light and the buzzer need to know, as one immutable value."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Protocol

from companion.history import History
from companion.history.doubts import Doubt
from companion.history.flags import Flag
from companion.history.questions import Question
from companion.journal.calibration import Calibration
from companion.journal.shelf import Shelf
from companion.loop.commands import Command, Moment
from companion.loop.gaps import Gap
from companion.match import Refused, Stage
from companion.match.plans import Plan
from companion.rules import Phase
from companion.settings.values import Settings
from vision.arrays import Picture
from vision.palette import NotTaught
from vision.reading import Advice, Reading

if TYPE_CHECKING:
    from companion.computer.computer import Computer
    from companion.loop.stretches import Stretch


class Camera(StrEnum):
    NONE = "none"  # the game is entered by hand
    STARTING = "starting"
    RUNNING = "running"
    LOST = "lost"  # it is being looked for
    ENDED = "ended"  # a recording has been played to its end


class About(StrEnum):
    """What a notice is about."""

    REFUSED = "refused"  # a command
    RESUMED = "resumed"  # an unfinished game goes on
    DISK_FULL = "disk-full"  # play goes on; it goes away by itself once all is saved
    NOT_SAVED = "not-saved"  # likewise, for any other cause
    SAVED = "saved"  # the journal has caught up
    JOURNAL_DAMAGED = "journal-damaged"  # it was set aside
    NO_GPIO = "no-gpio"
    SETTINGS = "settings"  # the settings or the calibration cannot be read or saved
    RECORDING_FULL = "recording-full"  # in `folder`, at `megabytes`
    RECORDING_FAILED = "recording-failed"  # in `folder`
    TAUGHT = "taught"
    NOT_TAUGHT = "not-taught"
    FAULT = "fault"  # the camera's pictures could not be followed for a moment; the game is safe
    NO_PHONES = "no-phones"  # the page for phones cannot be served
    CASE = "case"  # the players have put the camera right, and `Status.disputed` can be saved
    CUBE = "cube"  # the score cube of `player` is `seen` on another square than `score`


@dataclass(frozen=True, eq=False)
class Notice:
    """Something to tell the players. Each is a new object, and replaces an earlier one with the same code."""

    code: About
    text: str = ""  # the message of the error behind it, if there was one
    why: Refused | NotTaught | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class TakenBack:
    """For everybody to be told of."""

    history: History  # as it was
    what: object  # as `History.last_done`; None if it has been put back


@dataclass(frozen=True)
class PhoneLinks:
    """Each holds its own secret, so `url` must never reach a watcher."""

    url: str
    watch_url: str


@dataclass(frozen=True, eq=False)
class Status:
    history: History | None = None
    stage: Stage = Stage.LOOKING
    flags: tuple[Flag, ...] = ()  # those that stand now, oldest first
    question: Question | None = None
    flag_log: tuple[Flag, ...] = ()  # every one of this game
    question_log: tuple[Question, ...] = ()
    gap_log: tuple[Gap, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # why the scores are provisional
    disputed: "Stretch | None" = None  # the round in which the players last put the camera right
    following: bool = False  # the camera runs, and the table agrees with the game
    paused: bool = False
    can_redo: bool = False
    taken_back: TakenBack | None = None  # the latest
    overtime: bool = False  # the turn timer has run out
    seats: tuple[int, ...] = ()  # each player's board among those of `reading`
    factory_places: tuple[int, ...] = ()  # likewise, each of the game's factories
    watching: bool = True  # False while the players keep the game by hand, whatever the camera sees
    awaited: int | None = None  # the computer's seat that has to decide
    plans: tuple[Plan, ...] = ()  # what it has chosen, and people have still to lay
    computer: "Computer | None" = None
    time: float = 0.0  # the game's clock when this was made
    made: float = field(default_factory=lambda: time.monotonic())

    camera: Camera = Camera.NONE
    camera_problem: str = ""  # in English
    reading: Reading | None = None
    advice: tuple[Advice, ...] = ()
    picture_size: tuple[int, int] | None = None  # the pixels in which `reading` and corners are given
    calibration: Calibration = Calibration()
    teaching: bool = False  # colours are about to be taught

    notices: tuple[Notice, ...] = ()  # oldest first
    unsaved: bool = False  # the journal cannot be written just now
    shelf: Shelf = Shelf()
    names: tuple[str, ...] = ()  # of earlier games' players, most recent first
    settings: Settings = Settings()
    closing: bool = False
    powers_off: bool = False  # closing also switches the computer off, as on the appliance
    silence: str = ""  # why the speaker cannot be heard: a `hardware.speaker.Silence`

    cameras: tuple[tuple[str, str], ...] = ()  # those that can be chosen: each one's source, and its name if it has one
    links: PhoneLinks | None = None  # while the page for phones is served
    renewals: int = 0  # how often new links have been asked for

    @property
    def moment(self) -> Moment:
        return Moment(self.history, self.flag, self.question)

    @property
    def flag(self) -> Flag | None:
        return self.flags[0] if self.flags else None

    @property
    def gap(self) -> Gap | None:
        """The table is changing just now, and the game is not being followed."""
        return self.gap_log[-1] if self.gap_log and self.gap_log[-1].until is None else None

    def thinking(self, now: float | None = None) -> tuple[float, ...]:
        """Each player's seconds, with the turn in progress up to `now` on the monotonic clock."""
        if self.history is None:
            return ()
        seconds = list(self.history.thinking)
        if self.stage is Stage.PLAYING:
            seconds[self.history.state.turn] += max(0.0, self.clock(now) - self.history.since)
        return tuple(seconds)

    def clock(self, now: float | None = None) -> float:
        """The game's clock."""
        return self.time + (0.0 if self.paused else (time.monotonic() if now is None else now) - self.made)


def is_timed(history: History | None, settings: Settings) -> bool:
    """Whether the turn timer runs. It does not for the game's first move, which anybody may make."""
    return bool(settings.turn_seconds and history and history.turns and history.state.phase is Phase.DRAFT)


class Desk(Protocol):
    """The referee as other threads see it. Nothing here waits."""

    @property
    def status(self) -> Status:
        """The same object for as long as nothing changes."""

    def submit(self, command: Command) -> None: ...

    def preview(self) -> Picture | None:
        """The camera's latest picture in BGR: small, unless a flag is up. Asking keeps them coming."""
