"""What people can tell the referee. Everything counts from 0. One that is refused comes back as a notice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from companion.errors import InputError
from companion.history import Counted, Event, History, Keeping, SheetStep, Totalled
from companion.journal.calibration import Corners
from companion.loop.past_games import ShelfCommand
from companion.rules import Move, Tiles, Tiling, Unknown
from companion.tally import Photo, Tally
from companion.tracker import Flag, Question, Refused, Tracker


class Moment(NamedTuple):
    """The game as somebody saw it."""

    history: History | None
    flag: Flag | None = None
    question: Question | None = None
    tally: Tally | None = None

    @property
    def game(self) -> Hashable:
        """What tells one game from the next."""
        history = self.history
        return history and (history.started.time, history.game.name, history.players, history.started.keeping)

    def steps(self, count: int | None = None) -> Hashable:
        return self.game, self.history and self.history.steps[:count]


class GameCommand(ABC):
    """A command about the game itself."""

    @abstractmethod
    def carry_out(self, tracker: Tracker) -> list[Event]: ...

    def acts_on(self, moment: Moment) -> Hashable:
        """What must not have changed between the view on which it was given and its being carried out."""
        return moment.game


class StepCommand(GameCommand):
    """One that adds the next step, or takes back the last."""

    def acts_on(self, moment: Moment) -> Hashable:
        return moment.steps()


class FlagCommand(GameCommand):
    """One about the flag that is shown."""

    def acts_on(self, moment: Moment) -> Hashable:
        flag = moment.flag
        return moment.game, flag and (flag.time, flag.code, flag.player, flag.source)


class TableCommand(GameCommand):
    """One that means the same whichever game is on."""

    def acts_on(self, moment: Moment) -> Hashable:
        return None


@dataclass(frozen=True)
class AsSeen:
    """A command with what its sender saw. Two people may tap at once: the second is told, and changes nothing."""

    command: GameCommand
    moment: Moment
    too_late: Callable[[], object]


@dataclass(frozen=True)
class NewGame(GameCommand):
    """Leave the present game. With `game` and `players` one starts at once; else the camera starts the next."""

    game: str | None = None
    players: int | None = None
    names: tuple[str, ...] = ()
    options: Mapping[str, object] | None = None
    first_player: int = 0
    keeping: Keeping = Keeping.MOVES

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.new_game(self.game, self.players, self.names, self.options, self.first_player, self.keeping)


@dataclass(frozen=True)
class AnswerQuestion(GameCommand):
    number: int
    question: Question | None = None  # the one that was on show, so that a late tap cannot answer the next

    def carry_out(self, tracker: Tracker) -> list[Event]:
        if self.question is not None and self.question != tracker.question:
            raise Refused("That question is no longer open.")
        return tracker.answer(self.number)

    def acts_on(self, moment: Moment) -> Hashable:
        return moment.game, moment.question


@dataclass(frozen=True)
class LetStand(FlagCommand):
    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.let_stand()


@dataclass(frozen=True)
class DenyFlag(FlagCommand):
    """The camera is wrong."""

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.deny_flag()


@dataclass(frozen=True)
class EnterDeal(StepCommand):
    factories: tuple[Tiles, ...]

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.enter_deal(self.factories)


@dataclass(frozen=True)
class EnterMove(StepCommand):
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

    def acts_on(self, moment: Moment) -> Hashable:
        return moment.steps(self.index + 1)


@dataclass(frozen=True)
class KeepScore(GameCommand):
    """An entry on the score pad: a new one, or one in the place of step `index`."""

    step: SheetStep
    index: int | None = None

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.keep_score(self.step, self.index)

    def acts_on(self, moment: Moment) -> Hashable:
        """Each player may be entering their own board, so the others' do not matter."""
        step, history = self.step, moment.history
        if self.index is not None or history is None or isinstance(step, Totalled):
            return moment.steps(None if self.index is None else self.index + 1)
        if isinstance(step, Counted):
            return moment.game, history.state.round, step.player in history.counted
        return moment.game, history.state.boards[step.jotting.player : step.jotting.player + 1]


@dataclass(frozen=True)
class Undo(StepCommand):
    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.undo()


@dataclass(frozen=True)
class Redo(StepCommand):
    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.redo()


@dataclass(frozen=True)
class Adjust(StepCommand):
    points: tuple[int, ...]  # for each player

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.adjust(self.points)


@dataclass(frozen=True)
class Resign(GameCommand):
    player: int

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.resign(self.player)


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
class NamePlayer(GameCommand):
    """One player's name, by their place, whatever the others are typing meanwhile."""

    place: int
    name: str

    def carry_out(self, tracker: Tracker) -> list[Event]:
        if (history := tracker.history) is None:
            raise Refused("No game has started.")
        named = zip(history.places, history.given_names, strict=True)
        return tracker.rename([self.name if place == self.place else name for place, name in named])


@dataclass(frozen=True)
class SetOptions(GameCommand):
    options: Mapping[str, object]

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.set_options(self.options)


@dataclass(frozen=True)
class Pause(TableCommand):
    paused: bool = True

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.pause(self.paused)


@dataclass(frozen=True)
class Watch(TableCommand):
    """Off, the camera is ignored and the game is kept by hand. On again, it catches up."""

    on: bool = True

    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.watch(self.on)


@dataclass(frozen=True)
class EndGame(GameCommand):
    def carry_out(self, tracker: Tracker) -> list[Event]:
        return tracker.end_game()


@dataclass(frozen=True)
class AddPhoto:
    """For a game that is scored from photos. `reply` is given None, or why it was not taken."""

    photo: Photo
    reply: Callable[[InputError | None], object]


@dataclass(frozen=True)
class AmendTally:
    """An answer or a correction to what the photos show; with no `change`, take the last thing back."""

    change: Callable[[Tally], Tally] | None
    seen: Tally | None
    too_late: Callable[[], object]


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
    save: bool = True  # False: for this run only


@dataclass(frozen=True)
class Dismiss:
    """Take the notice with this code off the screen."""

    code: str


@dataclass(frozen=True)
class RenewLinks:
    """Give the phones' links new secrets. The old links stop working."""


@dataclass(frozen=True)
class ShutDown:
    """Stop safely and, on an appliance, switch off."""


Command: TypeAlias = (
    GameCommand
    | AsSeen
    | ShelfCommand
    | AddPhoto
    | AmendTally
    | SetCorners
    | TeachColours
    | ChangeSettings
    | Dismiss
    | RenewLinks
    | ShutDown
)
