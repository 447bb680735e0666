"""The one interface behind which every game stands."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any

from companion.rules.draft import Draft, heap
from companion.rules.options import checked_options
from companion.rules.state import (
    MARKER,
    Cells,
    Choice,
    Colour,
    Jotting,
    Option,
    OptionValue,
    Phase,
    Position,
    Setup,
    Shape,
    State,
    Strip,
    Tiles,
    Tiling,
    Unknown,
)
from companion.rules.verdicts import Appraisal, Code, Reasons, SetupError, Violation, stopped_at_zero, total

PLAYERS = range(2, 5)


class Game(Draft):
    """A game's rules. It holds no state: `start`, `deal`, `apply` and `end_round` each return a new State."""

    name: str
    colours: Tiles
    zones: Mapping[str, Shape]
    target_zone: str  # the zone whose rows a move's `to` counts
    wall_zone: str  # the zone in which tiles stay for good
    codes: frozenset[Code]  # the mistakes that can be made at its table
    options: tuple[Option, ...] = ()
    rounds: int | None = None  # at most
    floor_costs: tuple[int, ...] = ()  # printed on the floor's spaces
    chooses_columns = False  # the players pick wall cells at the end of a round
    scores_in_turns = False  # and not at the end of a round

    def factory_count(self, players: int) -> int:
        return 2 * players + 1

    # Setting up

    def setup(
        self,
        players: int,
        first_player: int = 0,
        options: Mapping[str, object] | None = None,
        round_colours: Sequence[Colour] = (),
        strips: Sequence[Sequence[Strip]] = (),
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
        """The colour (or JOKER) for which a cell is meant, where it is meant for one."""
        return {}

    def gauges(self, state: State, player: int) -> Mapping[str, int]:
        """A player's counters that are not cells."""
        return {}

    def position(self, state: State) -> Position:
        boards = tuple(self.cells(state, player) for player in range(state.players))
        return Position(boards, state.factories, state.centre + ((MARKER,) if state.marker is None else ()))

    def held(self, state: State) -> Counter[Colour]:
        cells = chain(self.extras(state).items(), *(self.cells(state, p).items() for p in range(state.players)))
        ignored = {zone for zone, shape in self.zones.items() if not shape.pieces}
        return Counter(tile for cell, tile in cells if cell[0] not in ignored and tile != MARKER)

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
        if state.phase is Phase.DEAL and any(self._tile(state, p, {})[1] for p in range(state.players)):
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
        board, reasons = self._tile(state, 0, self._columns(state, 0, ()))
        after = state._replace(boards=(board, board))
        return Appraisal(self.problems(cells, options), reasons, self._bonuses(after, 0), self._finished(after))

    def jotted(self, state: State, jotting: Jotting) -> tuple[State, Reasons] | None:
        """The state after an entry on the score pad, and what it scores. None if it cannot have happened."""
        return None

    # The end of a round

    @abstractmethod
    def _tile(self, state: State, player: int, columns: Mapping[int, int]) -> tuple[Any, Reasons]:
        """A board after the round's end, and its points before any stop at 0."""

    def _stops_at_zero(self, state: State) -> bool:
        return False

    def floor_cost(self, tiles: int) -> int:
        """What so many tiles on the floor cost at the end of a round, the marker included."""
        return 0

    def next_choice(self, state: State, player: int, tiling: Sequence[Tiling] = ()) -> Choice | None:
        """The player's first full line that has a column to go to and none given in `tiling`."""
        return None

    def tilings(self, state: State, player: int, tiling: Sequence[Tiling] = ()) -> list[tuple[Tiling, ...]]:
        """Every way in which this player can finish tiling. With nothing to choose, that is [()]."""
        own = tuple(step for step in tiling if step.player == player)
        if (choice := self.next_choice(state, player, own)) is None:
            return [tuple(sorted(own))]
        steps = (Tiling(player, choice.line, column) for column in choice.columns)
        return [way for step in steps for way in self.tilings(state, player, (*own, step))]

    def tiling_refusal(self, state: State, tiling: Sequence[Tiling]) -> Violation | None:
        """Why the round cannot end with these choices. One that is forced may be left out."""
        for player, line, column in tiling:
            return Violation(Code.WRONG_WALL_CELL, player, line=line, column=column)
        return None

    def _columns(self, state: State, player: int, tiling: Sequence[Tiling]) -> Mapping[int, int]:
        """The column for each line: as given, or else the best."""
        return {}

    def round_reasons(self, state: State, player: int, tiling: Sequence[Tiling] = ()) -> Reasons:
        """What the end of the round brings this player, step by step. Choices not given are made for the best."""
        reasons = self._tile(state, player, self._columns(state, player, tiling))[1]
        return stopped_at_zero(state.scores[player], reasons) if self._stops_at_zero(state) else reasons

    def would_score(self, state: State, player: int) -> int:
        """The player's score if the round ended now."""
        return state.scores[player] + total(self.round_reasons(state, player))

    def end_round(self, state: State, tiling: Sequence[Tiling] = ()) -> State:
        """Tile the walls and score. The next phase is DEAL or OVER."""
        players = range(state.players)
        starter = state.in_play_from(state.starter if state.marker is None else state.marker)
        after = state._replace(
            boards=tuple(self._tile(state, p, self._columns(state, p, tiling))[0] for p in players),
            scores=tuple(state.scores[p] + total(self.round_reasons(state, p, tiling)) for p in players),
            factories=((),) * len(state.factories),
            centre=(),
            marker=None,
            turn=starter,
            starter=starter,
            round=state.round + 1,
        )
        over = self._finished(after) or after.round == self.rounds or not self.to_deal(after)
        return after._replace(phase=Phase.OVER if over else Phase.DEAL)

    # The end of the game

    def _finished(self, state: State) -> bool:
        """Whether the boards end the game, whatever the round."""
        return False

    def is_last_round(self, state: State) -> bool:
        """Whether the game is certain to end with this round, whatever is still played in it."""
        if state.phase is Phase.OVER:
            return False
        return state.round + 1 == self.rounds or any(self._will_finish(state, p) for p in range(state.players))

    def _will_finish(self, state: State, player: int) -> bool:
        return False

    def resign(self, state: State, player: int) -> State:
        """The others play on without this player. The last one in play cannot resign."""
        if player in state.resigned or len(state.resigned) + 1 == state.players:
            return state
        state = state._replace(resigned=(*state.resigned, player))
        return state._replace(turn=state.in_play_from(state.turn))

    def end_by_hand(self, state: State, tiling: Sequence[Tiling] = ()) -> State:
        """Stop now. A round that has been dealt is scored as it stands."""
        if state.phase in (Phase.DRAFT, Phase.TILING):
            state = self.end_round(state, tiling)
        return state._replace(phase=Phase.OVER)

    @abstractmethod
    def _bonuses(self, state: State, player: int) -> Reasons: ...

    def bonuses(self, state: State, player: int) -> Reasons:
        """What the end of the game adds to this player's score."""
        reasons = self._bonuses(state, player)
        return stopped_at_zero(state.scores[player], reasons) if self._stops_at_zero(state) else reasons

    def final_scores(self, state: State) -> tuple[int, ...]:
        return tuple(score + total(self.bonuses(state, player)) for player, score in enumerate(state.scores))

    def tie_break(self, state: State, player: int) -> int:
        """The higher wins among equal scores."""
        return 0

    def winners(self, state: State) -> tuple[int, ...]:
        scores = self.final_scores(state)
        ranks = {p: (score, self.tie_break(state, p)) for p, score in enumerate(scores) if p not in state.resigned}
        return tuple(player for player, rank in ranks.items() if rank == max(ranks.values()))
