"""A game that is scored from photos, round by round, with each board's points."""

from typing import NamedTuple

from companion.history.events import Counted
from companion.history.fold import History
from companion.history.photos import Spot
from companion.rules import Cells, Reasons, Tiling


class ScoredBoard(NamedTuple):
    cells: Cells  # before the wall is tiled
    before: int
    reasons: Reasons
    tiling: tuple[Tiling, ...]
    spot: Spot | None  # its latest sight; None if it was worked out from the rounds before and after


class SheetRound(NamedTuple):
    number: int  # after rounds with no photo, an estimate
    boards: tuple[ScoredBoard | None, ...]
    scores: tuple[int | None, ...]  # after it; None where nothing tells


def sheet_of(history: History) -> list[SheetRound]:
    """Each round that was played, with any of which nothing is known."""
    recount, rounds = history.recount, {}
    verdicts = enumerate(recount.verdicts if recount else ())
    spots = {(v.round, player): (photo, at) for photo, v in verdicts for at, player in enumerate(v.players)}
    for number, scores in enumerate(recount.scores if recount else ()):
        rounds[number] = SheetRound(number, (None,) * history.players, scores)
    for round_ in history.rounds:
        boards: list[ScoredBoard | None] = [None] * history.players
        for index, player in round_.counts:
            step, _, after, ended, tiling = history.entries[index]
            if isinstance(step, Counted) and step.whole:
                state, cells = ended or after, {cell: tile for _, cell, tile in step.cells}
                reasons = history.game.round_reasons(state, player, tiling)
                spot = spots.get((round_.number, player))
                boards[player] = ScoredBoard(cells, state.scores[player], reasons, step.tiling, spot)
        unrecounted = SheetRound(round_.number, (), round_.scores or (None,) * history.players)
        rounds[round_.number] = rounds.get(round_.number, unrecounted)._replace(boards=tuple(boards))
    return list(rounds.values())
