"""What people can tell the referee. Everything counts from 0. One that is refused comes back as a notice."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from companion.history import Event
from companion.journal.calibration import Corners
from companion.rules import Move, Tiles, Tiling, Unknown
from companion.tracker import Question, Refused, Tracker


class GameCommand(ABC):
    """A command about the game itself."""

    @abstractmethod
    def carry_out(self, tracker: Tracker) -> list[Event]: ...


@dataclass(frozen=True)
class NewGame(GameCommand):
    """Leave the present game. With `game` and `players` one starts at once; else the camera starts the next."""

    game: str | None = None
    players: int | None = None
    names: tuple[str, ...] = ()
    options: Mapping[str, object] | None = None
    first_player: int = 0

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.new_game(self.game, self.players, self.names, self.options, self.first_player)


@dataclass(frozen=True)
class AnswerQuestion(GameCommand):
    number: int
    question: Question | None = None  # the one that was on show, so that a late tap cannot answer the next

    def carry_out(self, tracker: Tracker) -> list[Event]:
        if self.question is not None and self.question != tracker.question:
            raise Refused("That question is no longer open.")
        return tracker.answer(self.number)


@dataclass(frozen=True)
class LetStand(GameCommand):
    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.let_stand()


@dataclass(frozen=True)
class EnterDeal(GameCommand):
    factories: tuple[Tiles, ...]

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.enter_deal(self.factories)


@dataclass(frozen=True)
class EnterMove(GameCommand):
    move: Move

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.enter_move(self.move)


@dataclass(frozen=True)
class EnterTiling(GameCommand):
    tiling: Tiling

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.enter_tiling(self.tiling)


@dataclass(frozen=True)
class Tell(GameCommand):
    """Supply a part of the set-up that the camera has not seen."""

    unknown: Unknown
    answer: Tiles

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.tell(self.unknown, self.answer)


@dataclass(frozen=True)
class Correct(GameCommand):
    """Step `index` was really this move, column or deal."""

    index: int
    truth: Move | Tiling | tuple[Tiles, ...]

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.correct(self.index, self.truth)


@dataclass(frozen=True)
class Undo(GameCommand):
    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.undo()


@dataclass(frozen=True)
class SetScores(GameCommand):
    """The scores at which a game was joined."""

    scores: tuple[int, ...]
    round: int | None = None
    steps: tuple[int, ...] | None = None

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.set_scores(self.scores, self.round, self.steps)


@dataclass(frozen=True)
class Rename(GameCommand):
    names: tuple[str, ...]

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.rename(self.names)


@dataclass(frozen=True)
class SetOptions(GameCommand):
    options: Mapping[str, object]

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.set_options(self.options)


@dataclass(frozen=True)
class Pause(GameCommand):
    paused: bool = True

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.pause(self.paused)


@dataclass(frozen=True)
class Watch(GameCommand):
    """Off, the camera is ignored and the game is kept by hand. On again, it catches up."""

    on: bool = True

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.watch(self.on)


@dataclass(frozen=True)
class EndGame(GameCommand):
    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.end_game()


@dataclass(frozen=True)
class SetCorners:
    """Each board's four corners, clockwise, in pixels of the full picture. None: find the boards unaided again."""

    corners: Corners = ()


@dataclass(frozen=True)
class TeachColours:
    """Learn the colours from the next picture. With `forget`, go back to those of the kit."""

    forget: bool = False


@dataclass(frozen=True)
class ChangeSettings:
    changes: Mapping[str, object] = field(default_factory=dict)  # by the names of the fields of Settings


@dataclass(frozen=True)
class Dismiss:
    """Take the notice with this code off the screen."""

    code: str


@dataclass(frozen=True)
class ShutDown:
    """Stop safely and, on an appliance, switch off."""


Command: TypeAlias = GameCommand | SetCorners | TeachColours | ChangeSettings | Dismiss | ShutDown
