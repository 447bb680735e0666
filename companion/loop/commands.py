"""What people can tell the referee. Everything counts from 0. One that is refused comes back as a notice."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeAlias

from companion.history import Counted, Event, History, Jotted
from companion.history.flags import Flag
from companion.history.photos import Photo
from companion.history.questions import Question
from companion.journal.calibration import Corners
from companion.loop.past_games import ShelfCommand
from companion.match import Match, Refused

P = ParamSpec("P")


class Moment(NamedTuple):
    """The game as somebody saw it."""

    history: History | None
    flag: Flag | None = None
    question: Question | None = None

    @property
    def game(self) -> Hashable:
        """What tells one game from the next. Photos may yet show which game it is, and how many play."""
        if (history := self.history) is None:
            return None
        return history.started.time, history.started.keeping, history.by_photos or (history.game.name, history.players)

    def steps(self, count: int | None = None) -> Hashable:
        history = self.history
        return self.game, history and (history.steps[:count], len(history.evidence) * (count is None))


class Do:
    """One of the match's commands with its arguments, as in `Do(Match.enter_move, move)`."""

    def __init__(
        self, command: Callable[Concatenate[Match, P], list[Event]], *given: P.args, **named: P.kwargs
    ) -> None:
        self.command: Callable[..., list[Event]] = command
        self.given: tuple[Any, ...] = given
        self.named: dict[str, Any] = named

    def carry_out(self, match: Match) -> list[Event]:
        return self.command(match, *self.given, **self.named)

    def acts_on(self, moment: Moment) -> Hashable:
        """What must not have changed between the view on which it was given and its being carried out."""
        flag = moment.flag
        match self.command:
            case Match.pause | Match.watch:
                return None
            case Match.enter_deal | Match.enter_move | Match.undo | Match.redo | Match.adjust | Match.settle:
                return moment.steps()
            case Match.deal_from_bag | Match.lay_plan:
                return moment.steps()
            case Match.let_stand | Match.deny_flag:
                return moment.game, flag and (flag.time, flag.code, flag.player, flag.source, flag.violation.line)
            case Match.answer:
                return moment.game, moment.question
            case Match.correct | Match.withdraw:
                return moment.steps(self.given[0] + 1)
            case Match.keep_score:
                return _on_the_pad(moment, *self.given)
        return moment.game


def _on_the_pad(moment: Moment, step: object, index: int | None = None) -> Hashable:
    """Each player may be entering their own board, so the others' do not matter."""
    if (history := moment.history) and index is None and isinstance(step, Counted):
        return moment.game, history.state.round, step.player in history.counted
    if history and index is None and isinstance(step, Jotted):
        return moment.game, history.state.boards[step.jotting.player : step.jotting.player + 1]
    return moment.steps(None if index is None else index + 1)


@dataclass(frozen=True)
class AsSeen:
    """A command with what its sender saw. Two people may tap at once: the second is told, and changes nothing."""

    command: Do
    moment: Moment
    too_late: Callable[[], object]


@dataclass(frozen=True)
class AddPhoto:
    """`reply` is given None, or why the photo was not taken."""

    photo: Photo
    reply: Callable[[Refused | None], object]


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
    Do | AsSeen | ShelfCommand | AddPhoto | SetCorners | TeachColours | ChangeSettings | Dismiss | RenewLinks | ShutDown
)
