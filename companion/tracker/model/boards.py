"""What the tracker must know of a game's boards, beyond its rules: how they look as people really play."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from companion.games import part
from companion.history import Turn
from companion.history.questions import Ask
from companion.rules import Cell, Colour, Game, Move, Setup, Shape, State, Tiles, Tiling, Unknown, Violation
from companion.tracker.model.mismatches import Mismatch, Mismatches
from companion.tracker.model.observation import BoardEvidence, Observation, RowName
from companion.tracker.params import Parameters, Trust
from vision.reading import Zone


class Tidying(NamedTuple):
    """One player's tidying up after a round, which the table may not show yet."""

    board: Any  # as it was when the round ended
    waiting: frozenset[int]  # the rows, and FLOOR, that have not been seen cleared


class BoardFault(NamedTuple):
    """A mistake on a board, with the board that it leaves."""

    violation: Violation
    wrong: tuple[Cell, ...]
    right: tuple[Cell, ...]
    board: Any


class BoardModel(ABC):
    trust: Mapping[str, Trust]  # for each zone
    marks: Mapping[str, tuple[str, ...]] = {}  # what can be seen in each zone that holds no pieces
    extra_zones: Mapping[str, Shape] = {}  # of the shared board
    hint_zones: Mapping[str, Shape] = {}  # of a player's board: they tell of the set-up, and a reading may lack them
    marker_row: RowName | None = None  # where the marker's holder lays it
    faint: Tiles = ()  # colours whose loose pieces are hard to see
    faint_zones: tuple[str, ...] = ()  # where they are as hard to see on a board
    shows_breakage = True  # tiles that do not fit stay in view
    table_options: tuple[str, ...] = ()  # house options that differ from game to game. Each is an extra zone

    def __init__(self, game: Game, params: Parameters) -> None:
        self.game, self.params = game, params

    # How a board fits

    @abstractmethod
    def misfit(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> float:
        """The cost of believing that the board is as the state has it."""

    @abstractmethod
    def shortfall(self, state: State, player: int, seen: BoardEvidence) -> float:
        """The part of `misfit` that no further move of this round could mend."""

    @abstractmethod
    def mismatches(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> Mismatches:
        """Where `misfit` comes from."""

    @abstractmethod
    def gains(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> dict[int, Tiles]:
        """Each destination at which something has happened, with the new tiles that lie there."""

    def outlook(self, state: State, player: int, seen: BoardEvidence) -> tuple[float, Tiles]:
        """If the round has since ended: the `shortfall`, and the tiles that the board must still have taken."""
        return self.shortfall(state, player, seen), ()

    def holds_the_same(self, before: State, after: State, player: int) -> bool:
        """Whether a take has left no piece on the player's board to tell its colour."""
        return False

    # Irregular moves

    @abstractmethod
    def put(self, state: State, player: int, to: int, tiles: Tiles, seen: BoardEvidence) -> State:
        """The state with these tiles laid at a destination, whatever the rules say."""

    @abstractmethod
    def room(self, state: State, player: int, to: int, colour: Colour) -> tuple[Cell, ...]:
        """The free cells of a destination that this colour could go on."""

    def unfinished(self, state: State, move: Move, seen: BoardEvidence) -> Iterator[tuple[State, float]]:
        """Ways in which a legal move can lie half done with every tile placed, each with the board's misfit."""
        return iter(())

    def botched(self, state: State, move: Move, seen: BoardEvidence) -> Iterator[BoardFault]:
        """Ways in which a legal move was seen to be finished wrongly."""
        return iter(())

    # The end of a round

    def tidying(self, ended: State, player: int) -> Tidying | None:
        """What this player has to tidy up."""
        return None

    def tidied(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying) -> Tidying:
        """The tidying without what is now seen to be done."""
        return tidying

    def tiling_cost(self, ended: State, step: Tiling, seen: BoardEvidence) -> float:
        """The evidence against a choice of column; below 0 where there is evidence for it."""
        return 0.0

    def blocking(self, ended: State, columns: tuple[Tiling, ...], seen: BoardEvidence | None) -> float:
        """What these columns will cost lower lines, whose tiles of the same colour are seen to be in them already."""
        return 0.0

    def tiling_fault(
        self, state: State, player: int, seen: BoardEvidence, tidying: Tidying, forgiven: Container[Mismatch]
    ) -> BoardFault | None:
        """A mistake made in tidying up."""
        return None

    def untiled(self, state: State, player: int, seen: BoardEvidence, latest: bool) -> tuple[State, tuple[Tiling, ...]]:
        """The board as it must have been at the end of a round that nobody saw, and the columns then chosen.

        If no round has been played since, it is the `latest`, and what lies on the lines is its own.
        """
        return state, ()

    # The set-up

    def round_seen(self, extras: Mapping[str, Zone]) -> int | None:
        """The round, where the table tells it."""
        return None

    def learn(self, state: State, observation: Observation, extras: Mapping[str, Zone], idle: bool) -> Setup:
        """The set-up as the table shows it. `idle` says that no move is under way."""
        return state.setup

    def needed(self, turn: Turn) -> Unknown | None:
        """A part of the table's layout on which this turn's points rest, and which was not known."""
        return None

    # Questions

    def further_choice(self, moves: Sequence[Move]) -> tuple[Ask, list[Tiles]] | None:
        """If these placements of one take differ in a choice that has its own question: that, and each one's answer."""
        return None


def board_model(game: Game, params: Parameters) -> BoardModel:
    model: BoardModel = part(game.name, "tracking").Model(game, params)
    return model
