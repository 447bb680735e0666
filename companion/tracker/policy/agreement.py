"""What the leading hypotheses agree on."""

from collections.abc import Sequence

from companion.rules import Game, Move
from companion.tracker.decisions import RecordMoves
from companion.tracker.open_moves import common_length
from companion.tracker.params import Parameters
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis


def _lead_needed(best: Hypothesis, other: Hypothesis, game: Game, params: Parameters) -> float:
    if other.violation:
        return params.margin.narrow
    if best.irregular or other.irregular:
        return params.margin.clear
    moves, others = ([game.in_usual_spaces(move) for move in own.moves] for own in (best, other))
    return params.margin.narrow if moves == others else params.margin.clear


def rivals(hypotheses: Sequence[Hypothesis], search: HypothesisSearch) -> list[Hypothesis]:
    """Those that come close to the first, and end with another table or other scores."""
    (best, *others), params = hypotheses, search.params
    return [
        other
        for other in others
        if other.cost < best.cost + params.margin.clear
        if other.cost < best.cost + _lead_needed(best, other, search.fit.game, search.params)
        if other.state.key != best.state.key or bool(other.irregular) != bool(best.irregular)
    ]


def _only_begun(search: HypothesisSearch, best: Hypothesis, rival: Hypothesis, move: Move) -> bool:
    """Whether the rival has this move's take unfinished, and trails by enough for the move to be entered."""
    same_take = rival.irregular is not None and rival.irregular.move.take == move.take
    return same_take and rival.cost >= best.cost + search.params.margin.narrow


def agreed_moves(search: HypothesisSearch, hypotheses: Sequence[Hypothesis]) -> tuple[Move, ...]:
    """The moves of the first of these hypotheses, as far as no rival disputes them."""
    best, recorded = hypotheses[0], search.recorded
    claimed = search.claim(best)
    length, fork = len(claimed), common_length(claimed, recorded)
    changed = fork + 1 == len(recorded) == len(claimed)  # only the last move differs
    for rival in rivals(hypotheses, search):
        claim = search.claim(rival)
        if changed and rival.moves == claimed[:fork] and _only_begun(search, best, rival, claimed[fork]):
            continue
        if fork < len(recorded) and common_length(claim, recorded) > fork:
            return recorded
        same = common_length(claim, claimed)
        length = min(
            length, same + (same == len(claim) < len(claimed) and _only_begun(search, best, rival, claimed[same]))
        )
    return recorded if length <= fork < len(claimed) else claimed[:length]


def _out_of_view(search: HypothesisSearch, move: Move) -> bool:
    board = search.observation.boards[move.player]
    return board is None or (board.partly_hidden and move.to not in search.fit.gains(search.agreed(), move.player))


def recording(search: HypothesisSearch, moves: tuple[Move, ...]) -> RecordMoves:
    """A move was seen if it comes alone, with the place where it went in view. Otherwise it was worked out."""
    new = moves[common_length(moves, search.recorded) :]
    unseen = any(_out_of_view(search, move) for move in new)
    return RecordMoves(moves, inferred=unseen or len(moves) > len(search.recorded) + 1)
