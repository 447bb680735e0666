"""Questions about moves. The game goes on with the likeliest answer, and the table may still tell which is true."""

from collections.abc import Sequence

from companion.history.questions import Answer, Ask, Question
from companion.rules import Move
from companion.tracker.decisions import RecordMoves, WithdrawQuestion
from companion.tracker.edits import moves_if, supposed
from companion.tracker.open_moves import common_length
from companion.tracker.policy.agreement import rivals
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis


def close_calls(search: HypothesisSearch, hypotheses: Sequence[Hypothesis]) -> list[tuple[Move, ...]]:
    """The likeliest moves, and others that are nearly as likely."""
    best = hypotheses[0].moves
    innocent = [rival for rival in rivals(hypotheses, search) if not rival.violation]
    outcomes = {rival.state.key: rival.moves for rival in reversed(innocent)}.values()  # the likeliest way to each
    others = (rival.moves for rival in innocent if rival.moves in outcomes)
    return list(dict.fromkeys([best, *(moves for moves in others if len(moves) > common_length(moves, best))]))


def guess(situation: Situation, search: HypothesisSearch, options: list[tuple[Move, ...]]) -> RecordMoves:
    """Enter the likeliest moves, and ask if there are others."""
    question = _question(situation.now, search, options[: search.params.count.answers]) if len(options) > 1 else None
    return RecordMoves(options[0], inferred=True, question=question)


def _question(now: float, search: HypothesisSearch, options: list[tuple[Move, ...]]) -> Question:
    """Each answer leaves out the moves with which all the options begin and end."""
    first = min(common_length(moves, options[0]) for moves in options)
    ends = [moves[first + 1 :][::-1] for moves in options]
    last = min(common_length(end, ends[0]) for end in ends)
    spans = [moves[first : len(moves) - last] for moves in options]
    move = next(move for span in spans for move in span)
    if all(len(span) == 1 and span[0][:4] == move[:4] for span in spans) and (
        choice := search.fit.model.further_choice([span[0] for span in spans])
    ):
        answers = tuple(Answer(span, tiles) for span, tiles in zip(spans, choice[1], strict=True))
        return Question(now, choice[0], answers, move.player, move.to, step=search.base + first)
    return Question(now, Ask.MOVE, tuple(Answer(span) for span in spans), move.player, step=search.base + first)


def review_moves(situation: Situation, search: HypothesisSearch) -> Decisions:
    """Withdraw a question once the table has told its answers apart."""
    for number, question in situation.ledger.open_questions().items():
        if not question.about_moves:
            continue
        _, *others = question.answers
        costs = [search.fit.total(search.agreed())]
        for answer in others:
            history = supposed(search.history, moves_if(question, answer))
            illegal = any(turn.violation for turn in history.turns if turn.index >= question.step)
            costs.append(
                costs[0] + search.params.margin.clear
                if illegal
                else search.fit.total(search.supposing(history).agreed())
            )
        least, second, *_ = sorted(costs)
        if second >= least + search.params.margin.clear:
            yield moves_if(question, question.answers[costs.index(least)])
            yield WithdrawQuestion(number)
            return
