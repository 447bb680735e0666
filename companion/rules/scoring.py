"""What all the games share of the end of a round, and of the game."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from companion.rules import kernel
from companion.rules.draft import Draft
from companion.rules.state import (
    Choice,
    Phase,
    Setup,
    State,
    Tiling,
)
from companion.rules.verdicts import Code, Reasons, Violation, stopped_at_zero, total


class Scoring(Draft):
    rounds: int | None = None  # at most
    floor_costs: tuple[int, ...] = ()  # printed on the floor's spaces
    chooses_columns = False  # the players pick wall cells at the end of a round
    scores_in_turns = False  # and not at the end of a round

    # The end of a round

    def _tile(self, state: State, player: int, columns: Mapping[int, int]) -> tuple[Any, int]:
        """A board after the round's end, and its points before any stop at 0."""
        return state.boards[player], 0

    def _round_reasons(self, state: State, player: int, columns: Mapping[int, int]) -> Reasons:
        """Those points, step by step."""
        return ()

    def stops_at_zero(self, setup: Setup) -> bool:
        return False

    def _scored(self, state: State, player: int, tiling: Sequence[Tiling] = ()) -> tuple[Any, int]:
        """A player's board and score after the round's end."""
        board, points = self._tile(state, player, self._columns(state, player, tiling))
        score = state.scores[player] + points
        return board, kernel.stopped_at_zero(score) if self.stops_at_zero(state.setup) else score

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
        reasons = self._round_reasons(state, player, self._columns(state, player, tiling))
        return stopped_at_zero(state.scores[player], reasons) if self.stops_at_zero(state.setup) else reasons

    def would_score(self, state: State, player: int) -> int:
        """The player's score if the round ended now."""
        return self._scored(state, player)[1]

    def end_round(self, state: State, tiling: Sequence[Tiling] = ()) -> State:
        """Tile the walls and score. The next phase is DEAL or OVER."""
        boards, scores = zip(*(self._scored(state, player, tiling) for player in range(state.players)), strict=True)
        holder = kernel.NOBODY if state.marker is None else state.marker
        starter = state.in_play_from(kernel.next_starter(state.starter, holder))
        after = state._replace(
            boards=boards,
            scores=scores,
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
        return stopped_at_zero(state.scores[player], reasons) if self.stops_at_zero(state.setup) else reasons

    def final_scores(self, state: State) -> tuple[int, ...]:
        return tuple(score + total(self.bonuses(state, player)) for player, score in enumerate(state.scores))

    def tie_break(self, state: State, player: int) -> int:
        """The higher wins among equal scores."""
        return 0

    def winners(self, state: State) -> tuple[int, ...]:
        scores = self.final_scores(state)
        ranks = {p: (score, self.tie_break(state, p)) for p, score in enumerate(scores) if p not in state.resigned}
        return tuple(player for player, rank in ranks.items() if rank == max(ranks.values()))
