"""What the tracker must know of a game's boards, beyond its rules: how they look as people really play."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from companion.rules import Cell, Colour, Game, Move, Setup, State, Tiles, Tiling, Violation
from companion.tracker.evidence import Row, Trust, without
from companion.tracker.view import BoardView, View
from vision.reading import Zone


class Lag(NamedTuple):
    """One player's tidying up after a round, which the table may not show yet."""

    board: Any  # as it was when the round ended
    waiting: frozenset[int]  # the rows, and FLOOR, that have not been seen cleared


class Oddity(NamedTuple):
    """A place that does not look as it should."""

    player: int | None  # None for a factory or the centre, which `row` then names
    zone: str
    row: int
    extra: Tiles
    missing: Tiles

    @property
    def size(self) -> int:
        return max(len(self.extra), len(self.missing))


Oddities = dict[Oddity, float]  # with the cost of each


class Fault(NamedTuple):
    """A mistake on a board, with the board that it leaves."""

    violation: Violation
    wrong: tuple[Cell, ...]
    right: tuple[Cell, ...]
    board: Any


def oddity(player: int | None, zone: str, number: int, row: Row, least: Tiles, most: Tiles | None) -> Oddities:
    if not (cost := row.plainly(least, most)):
        return {}
    extra = () if most is None else without(row.seen, most)
    return {Oddity(player, zone, number, extra, tuple(sorted(without(least, row.seen)))): cost}


class Habits(ABC):
    trust: Mapping[str, Trust]  # for each zone
    faint: Tiles = ()  # colours whose loose pieces are hard to see
    shows_breakage = True  # tiles that do not fit stay in view
    unseen_options: tuple[str, ...] = ()  # house options that differ from game to game and cannot be read

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def misfit(self, state: State, player: int, view: BoardView, lag: Lag | None) -> float:
        """The cost of believing that the board is as the state has it."""

    @abstractmethod
    def shortfall(self, state: State, player: int, view: BoardView) -> float:
        """The part of `misfit` that no further move of this round could mend."""

    @abstractmethod
    def oddities(self, state: State, player: int, view: BoardView, lag: Lag | None) -> Oddities:
        """Where `misfit` comes from."""

    @abstractmethod
    def gains(self, state: State, player: int, view: BoardView, lag: Lag | None) -> dict[int, Tiles]:
        """Each destination at which something has happened, with the new tiles that lie there."""

    @abstractmethod
    def put(self, state: State, player: int, to: int, tiles: Tiles, view: BoardView) -> State:
        """The state with these tiles laid at a destination, whatever the rules say."""

    @abstractmethod
    def room(self, state: State, player: int, to: int, colour: Colour) -> tuple[Cell, ...]:
        """The free cells of a destination that this colour could go on."""

    def outlook(self, state: State, player: int, view: BoardView) -> tuple[float, Tiles]:
        """If the round has since ended: the `shortfall`, and the tiles that the board must still have taken."""
        return self.shortfall(state, player, view), ()

    def unfinished(self, state: State, move: Move, view: BoardView) -> Iterator[tuple[State, float]]:
        """Ways in which a legal move can lie half done with every tile placed, each with the board's misfit."""
        return iter(())

    def botched(self, state: State, move: Move, view: BoardView) -> Iterator[Fault]:
        """Ways in which a legal move was seen to be finished wrongly."""
        return iter(())

    def lag(self, ended: State, player: int) -> Lag | None:
        """What this player has to tidy up at the end of a round."""
        return None

    def tidied(self, state: State, player: int, view: BoardView, lag: Lag) -> Lag:
        """The lag without what is now seen to be done."""
        return lag

    def tiling_cost(self, ended: State, step: Tiling, view: BoardView) -> float:
        """The evidence against a choice of column; below 0 where there is evidence for it."""
        return 0.0

    def tiling_fault(self, state: State, player: int, view: BoardView, lag: Lag, known: Oddities) -> Fault | None:
        """A mistake made in tidying up. `known` oddities are old misreads."""
        return None

    def untiled(self, state: State, player: int, view: BoardView) -> tuple[State, tuple[Tiling, ...]]:
        """The board as it must have been at the end of a round that nobody saw, and the columns then chosen."""
        return state, ()

    def round_seen(self, extras: Mapping[str, Zone]) -> int | None:
        """The round, where the table tells it."""
        return None

    def learn(self, state: State, view: View, extras: Mapping[str, Zone], idle: bool) -> Setup:
        """The set-up as the table shows it. `idle` says that no move is under way."""
        return state.setup
