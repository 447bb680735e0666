"""The one interface behind which every game stands."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from companion.rules.draft import heap
from companion.rules.options import checked_options
from companion.rules.scoring import Scoring
from companion.rules.state import (
    MARKER,
    Cells,
    Edition,
    Jotting,
    Option,
    OptionValue,
    Phase,
    Position,
    Setup,
    Shape,
    State,
    Tiles,
    Unknown,
)
from companion.rules.verdicts import Appraisal, Code, Reasons, SetupError, Violation

PLAYERS = range(2, 5)


class Game(Scoring):
    """A game's rules. It holds no state: `start`, `deal`, `apply` and `end_round` each return a new State."""

    name: str
    edition: Edition
    colours: Tiles
    prints: Tiles = ()  # what else than a colour may be printed on a space
    zones: Mapping[str, Shape]
    target_zone: str  # the zone whose rows a move's `to` counts
    wall_zone: str  # the zone in which tiles stay for good
    codes: frozenset[Code]  # the mistakes that can be made at its table
    further_choices: tuple[str, ...] = ()  # the names of what a move has in `more`
    has_cube = False  # each board has a score track
    options: tuple[Option, ...] = ()

    def factory_count(self, players: int) -> int:
        return 2 * players + 1

    # Setting up

    def setup(
        self,
        players: int,
        first_player: int = 0,
        options: Mapping[str, object] | None = None,
        table_layout: Sequence[Any] = (),
        board_layouts: Sequence[Sequence[Any]] = (),
    ) -> Setup:
        """A checked set-up, or SetupError. A game ignores the parts that it does not have."""
        if players not in PLAYERS:
            raise SetupError(f"{self.name} is for 2 to 4 players, not {players}")
        if not 0 <= first_player < players:
            raise SetupError(f"the first player must be from 1 to {players}, not {first_player + 1}")
        return Setup(players, first_player, checked_options(self.name, self.options, options or {}))

    def shuffled_setup(self, players: int, rng: Random, options: Mapping[str, object] | None = None) -> Setup:
        """A set-up as chance would lay it out."""
        return self.setup(players, 0, options)

    def setup_fields(self, setup: Setup) -> dict[str, object]:
        """The fields of a record, other than the players, that describe this set-up."""
        options = {key: list(value) if isinstance(value, tuple) else value for key, value in setup.options.items()}
        return {"options": options} if options else {}

    def option(self, setup: Setup, key: str) -> OptionValue:
        if key in setup.options:
            return setup.options[key]
        return next(option.default for option in self.options if option.key == key)

    def start(self, setup: Setup) -> State:
        players, first = setup.players, setup.first_player
        boards = (self._board({}, None),) * players
        factories = ((),) * self.factory_count(players)
        state = State(setup, boards, (0,) * players, factories, (), None, first, first, 0, Phase.DEAL, None)
        return state._replace(bag=self._full_bag(state))

    def _full_bag(self, state: State) -> Tiles | None:
        return heap(self.stock(state))

    def unknowns(self, state: State) -> list[Unknown]:
        """The parts of the set-up that matter now and have not been seen."""
        return []

    def tell(self, setup: Setup, unknown: Unknown, answer: Tiles) -> Setup:
        """The set-up with an unknown filled in. `state._replace(setup=...)` puts it to use."""
        return setup

    def learn(self, state: State, boards: Sequence[Cells], extras: Cells | None = None) -> Setup:
        """The set-up with what these boards and the shared board show of it, where that was unknown."""
        return state.setup

    # Boards as cells

    @abstractmethod
    def cells(self, state: State, player: int) -> Cells:
        """What lies on a board. Lines, floors and windows are filled from column 0."""

    @abstractmethod
    def _board(self, cells: Cells, before: Any) -> Any:
        """The board that looks like this, with what cannot be seen taken from `before`, which may be None."""

    def extras(self, state: State) -> Cells:
        """What lies on the shared board."""
        return {}

    def printed(self, state: State, player: int) -> Cells:
        """What is printed on a cell, where it is meant for one colour or for any."""
        return {}

    def gauges(self, state: State, player: int) -> Mapping[str, int]:
        """A player's counters that are not cells."""
        return {}

    def position(self, state: State) -> Position:
        boards = tuple(self.cells(state, player) for player in range(state.players))
        return Position(boards, state.factories, state.centre + ((MARKER,) if state.marker is None else ()))

    def adopt(self, state: State, position: Position, turn: int | None = None, marker: int | None = None) -> State:
        """Go on from the table as it is, legal or not. `marker` names its holder where no board shows it."""
        boards = tuple(self._board(cells, old) for cells, old in zip(position.boards, state.boards, strict=True))
        factories = tuple(tuple(sorted(tile for tile in tiles if tile != MARKER)) for tiles in position.factories)
        centre = tuple(sorted(tile for tile in position.centre if tile != MARKER))
        unseen = None if MARKER in position.centre else state.marker if marker is None else marker
        holder = next((p for p, cells in enumerate(position.boards) if MARKER in cells.values()), unseen)
        phase = state.phase
        if phase is not Phase.OVER and (centre or any(factories)):
            phase = Phase.DRAFT
        elif phase is Phase.DRAFT:
            phase = Phase.TILING
        turn = state.turn if turn is None else state.in_play_from(turn)
        state = state._replace(boards=boards, factories=factories, centre=centre, marker=holder, turn=turn, phase=phase)
        return state if Counter(state.bag or ()) <= self.stock(state) else state._replace(bag=None)

    def join(
        self,
        setup: Setup,
        position: Position,
        scores: Sequence[int],
        round: int | None = None,
        turn: int = 0,
        marker: int | None = None,
        gauges: Sequence[Mapping[str, int]] = (),
    ) -> State:
        """A game in progress. Without `round`, it is the earliest that the boards allow."""
        state = self.adopt(self.start(setup), position, turn, marker)
        state = state._replace(scores=tuple(scores), bag=None, starter=turn)
        state = state._replace(round=self.earliest_round(state) if round is None else round)
        if state.phase is Phase.DEAL and any(self._round_reasons(state, p, {}) for p in range(state.players)):
            state = state._replace(phase=Phase.TILING)
        return state._replace(setup=self.learn(state, position.boards))

    def earliest_round(self, state: State) -> int:
        return 0

    @abstractmethod
    def problems(self, cells: Cells, options: Mapping[str, OptionValue] | None = None) -> tuple[Violation, ...]:
        """What the rules do not allow on a board seen with no history."""

    def appraise(self, cells: Cells, options: Mapping[str, OptionValue] | None = None) -> Appraisal:
        state = self.start(replace(self.setup(2), options=options or {}))
        state = state._replace(boards=(self._board(cells, None),) * 2)
        columns = self._columns(state, 0, ())
        board, reasons = self._tile(state, 0, columns)[0], self._round_reasons(state, 0, columns)
        after = state._replace(boards=(board, board))
        return Appraisal(self.problems(cells, options), reasons, self._bonuses(after, 0), self._finished(after))

    def jotting_fields(self, jotting: Jotting) -> dict[str, object]:
        return {"player": jotting.player + 1, jotting.kind: jotting.number}

    def jotted(self, state: State, jotting: Jotting) -> tuple[State, Reasons] | None:
        """The state after an entry on the score pad, and what it scores. None if it cannot have happened."""
        return None
