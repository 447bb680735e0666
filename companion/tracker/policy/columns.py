"""The players' choices of wall column, where the game gives them one."""

from companion.history import History
from companion.history.questions import Answer, Ask, Question
from companion.rules import FLOOR, Phase, State, Tiling
from companion.tracker.decisions import AskQuestion, RecordColumns, ReviseColumns, WithdrawQuestion
from companion.tracker.model.fit import TableFit
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.hypotheses import HypothesisSearch

Columns = tuple[Tiling, ...]


def follow_columns(situation: Situation, search: HypothesisSearch) -> Decisions:
    """Enter the columns that are clear, revise those of the last round that have changed, and guess when late."""
    for player in range(search.history.players):
        history = situation.history
        if history.state.phase is not Phase.TILING:
            yield from _review(situation, search.fit, player)
        elif columns := _clear_columns(search.fit, history.state, player, history.tiling):
            yield RecordColumns(columns)
    history = situation.history
    if history is search.history and history.state.phase is Phase.TILING and _late(situation, search):
        for player in range(history.players):
            yield from _guess(situation, search.fit, history, player)


def _clear_columns(fit: TableFit, ended: State, player: int, given: Columns = ()) -> Columns:
    """The player's columns, if every tile is on the wall and no other choice fits nearly as well."""
    seen, (best, *others) = fit.observation.boards[player], fit.column_choices(ended, player, given)
    if seen is None or (others and others[0].cost < best.cost + fit.params.margin.clear):
        return ()
    placed = all(
        fit.model.tiling_cost(ended, step, seen) < -fit.params.plain.slight
        for step in best.columns
        if step not in given
    )
    return best.columns if placed else ()


def _review(situation: Situation, fit: TableFit, player: int) -> Decisions:
    history = situation.history
    round_ = next((round_ for round_ in reversed(history.rounds) if round_.ended), None)
    if round_ is None or round_.ended is None or not (columns := _clear_columns(fit, round_.ended, player)):
        return
    if set(columns) <= set(round_.tiling):
        for number, question in situation.ledger.open_questions(Ask.COLUMN).items():
            if (question.player, question.round) == (player, round_.number):
                yield WithdrawQuestion(number)
    elif situation.timers.stood(columns, situation.params.delay.mistake):
        yield ReviseColumns(round_.number, columns)


def _late(situation: Situation, search: HypothesisSearch) -> bool:
    """Whether the next round's play has begun, or every line has long been cleared."""
    expected, observation, timers = search.agreed(), search.observation, situation.timers
    begun = bool(observation.centre and observation.centre.seen) and search.fit.any_gains(expected)
    cleared = not situation.raised and all(
        seen and tidying and not search.fit.model.tidied(expected.state, player, seen, tidying).waiting - {FLOOR}
        for player, (seen, tidying) in enumerate(zip(observation.boards, expected.tidying, strict=True))
    )
    return (begun and timers.stood("played on", search.params.delay.patience)) or (
        cleared and timers.stood("tidy", search.params.delay.thinking)
    )


def _guess(situation: Situation, fit: TableFit, tiling: History, player: int) -> Decisions:
    """Take the likeliest columns, and ask about the first that was not seen."""
    ended, choices = tiling.state, fit.column_choices(tiling.state, player, tiling.tiling)
    close = [columns for cost, columns in choices if cost < choices[0].cost + situation.params.margin.clear]
    yield RecordColumns(close[0])
    line = next((step.line for step in close[0] if any(step not in columns for columns in close)), None)
    if line is not None:
        answers: dict[int, Answer] = {}
        for columns in close:
            for column in (step.column for step in columns if step.line == line):
                answers.setdefault(column, Answer(number=column, tiling=columns))
        colour = fit.game.cells(ended, player)[fit.game.target_zone, line, 0]
        yield AskQuestion(
            Question(situation.now, Ask.COLUMN, tuple(answers.values()), player, line, colour, round=ended.round)
        )
