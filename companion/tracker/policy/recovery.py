"""Going on from the table as it is, when the game has been lost."""

from collections import Counter
from collections.abc import Container
from itertools import takewhile

from companion.history import History
from companion.history.flags import Flag
from companion.history.questions import Answer, Ask, Question
from companion.rules import MARKER, Code, Phase, Position, State
from companion.tracker.decisions import AdoptTable, AskQuestion, RecordColumns, RecordDeal, Trouble
from companion.tracker.model.fit import TableFit
from companion.tracker.model.mismatches import Area, Mismatch, Mismatches
from companion.tracker.open_moves import common_length
from companion.tracker.params import Parameters
from companion.tracker.policy import flags
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis


def _plain(params: Parameters, unexplained: Mismatches) -> list[Mismatch]:
    return [
        m for m, cost in unexplained.items() if cost >= params.plain.tile and (m.area is not Area.CENTRE or m.size > 1)
    ]


def _walls_ahead(params: Parameters, unexplained: Mismatches) -> bool:
    """Whether the walls show a round that the game has not had. Tiles on one wall alone may be a head."""
    gains = [m.player for m in _plain(params, unexplained) if m.area is Area.WALL and m.extra]
    return len(gains) >= params.count.lost_tiles and len(set(gains)) > 1


def is_a_guess(search: HypothesisSearch, hypothesis: Hypothesis, unexplained: Mismatches) -> bool:
    """Whether the walls have run ahead of it, or it has so many unseen turns that only a perfect fit could prove it."""
    unseen = len(hypothesis.moves) - len(search.recorded) + hypothesis.played_on
    floors_gone = not hypothesis.drafting and search.observation.factories_hold_tiles
    unproven = unseen >= search.params.count.long_run and (floors_gone or bool(_plain(search.params, unexplained)))
    return unproven or _walls_ahead(search.params, unexplained)


def far_behind(search: HypothesisSearch, outvoted: Container[Mismatch]) -> bool:
    """Whether more is out of place than any mistake could account for."""
    unexplained = search.fit.blamable(search.mismatches(search.best), outvoted)
    astray = search.fit.tiles_astray(unexplained)
    return astray > 2 * search.params.count.lost_tiles or _walls_ahead(search.params, unexplained)


def _round_is_a_guess(search: HypothesisSearch) -> bool:
    """Whether this round has been played on from a table that was taken up, or from many turns worked out at once.

    Its first turn rests on the round before, in which the marker was taken.
    """
    turns = next((round_.turns for round_ in reversed(search.history.rounds[-2:]) if round_.turns), ())
    runs = Counter(turn.time for turn in takewhile(lambda turn: not turn.stood, reversed(turns)) if turn.inferred)
    taken_up = any(turn.stood and turn.stood.is_gap for turn in turns[:-1])
    return taken_up or max(runs.values(), default=0) > search.params.count.long_run


def rests_on_guesses(search: HypothesisSearch, flag: Flag) -> bool:
    """Whether turns that nobody saw are likelier to have been misjudged than this mistake to have been made."""
    best, count = search.best, search.params.count
    if flag.code is Code.UNEXPLAINED:
        return _round_is_a_guess(search)
    if search.fit.game.problems(dict(flag.seen)):
        return False  # a board that is wrong in itself needs no history to prove it
    left_over = sum(len(mismatch.extra) for mismatch in _plain(search.params, search.mismatches(best)))
    unseen = len(best.moves) - common_length(best.moves, search.recorded) + 1 + best.played_on
    dealt_again = not best.drafting and search.observation.factories_hold_tiles
    return _round_is_a_guess(search) or dealt_again or unseen >= count.long_run or left_over >= count.lost_tiles


def untiled(fit: TableFit, state: State) -> tuple[State, int]:
    """The boards as they must have been at the end of a round that nobody saw, and how many tiles the walls gained."""
    gained, between_rounds = (
        0,
        not any(row and row.seen for row in (*fit.observation.factories, fit.observation.centre)),
    )
    for player, seen in enumerate(fit.observation.boards):
        if seen:
            state, columns = fit.model.untiled(state, player, seen, between_rounds)
            gained += len(columns)
    return state, gained


def rounds_behind(history: History, shown: int | None) -> int:
    """How many rounds went by in a recent gap, by the round that the table shows."""
    gaps = (turn for round_ in history.rounds[-2:] for turn in round_.turns if turn.stood and turn.stood.is_gap)
    return max(0, shown - history.state.round) if shown and history.state.phase is Phase.DRAFT and any(gaps) else 0


def take_up(situation: Situation, fit: TableFit, missed_rounds: int = 0) -> Decisions:
    """Any end of a round that was missed is scored as well as can be, and the players are asked to check."""
    game, seen = fit.game, fit.observation.position()
    yield from flags.clear_all(situation, Trouble.TURN, Trouble.TILING)
    if not situation.ledger.open_questions(Ask.TABLE):
        yield AskQuestion(Question(situation.now, Ask.TABLE, (Answer(),)))
    for _ in range(missed_rounds):
        yield from _end_round(situation, fit, _emptied(situation.history.state))
    for _ in range(game.zones[game.wall_zone].columns):  # a row of the wall gains at most one tile a round
        if (ended := _missed_end(fit, situation.history.state)) is None:
            break
        yield from _end_round(situation, fit, ended)
    if situation.history.state.phase is Phase.DEAL and (any(seen.factories) or set(seen.centre) - {MARKER}):
        some = tuple(tile for tile in seen.centre if tile != MARKER)[: game.factory_size]  # a deal of nothing is none
        yield RecordDeal(seen.factories if any(seen.factories) else (some, *seen.factories[1:]))
    if (state := situation.history.state).phase is Phase.DRAFT:
        yield AdoptTable(game.adopt(state, _with_known_walls(fit, state, seen), marker=state.marker or 0))
    yield from flags.clear_all(situation, Trouble.STRAYS, stood=True)


def _missed_end(fit: TableFit, state: State) -> State | None:
    """The state at the end of the round, if walls have gained tiles or factories have been dealt again."""
    ended, gained = untiled(fit, state)
    refilled = sum(
        row is not None and len(row.seen) == fit.game.factory_size and row.cost(tiles) > 2 * fit.params.plain.played_on
        for row, tiles in zip(fit.observation.factories, state.factories, strict=True)
    )
    signs = max(gained, refilled if state.phase is Phase.DRAFT else 0)
    return None if state.phase is Phase.OVER or signs < fit.params.count.misread_tiles else _emptied(ended)


def _emptied(state: State) -> State:
    return state._replace(factories=((),) * len(state.factories), centre=())


def _end_round(situation: Situation, fit: TableFit, ended: State) -> Decisions:
    if situation.history.state.phase is Phase.DEAL:
        yield RecordDeal(ended.factories)
    yield AdoptTable(ended)
    if (state := situation.history.state).phase is Phase.TILING:
        yield RecordColumns(fit.best_columns(state))


def _with_known_walls(fit: TableFit, state: State, seen: Position) -> Position:
    """A printed wall is the least trusted part of a board, so it stays as the game has it."""
    game = fit.game
    kept = game.wall_zone if game.zones[game.wall_zone].ordered else None
    boards = tuple(
        {cell: tile for cell, tile in has.items() if cell[0] != kept}
        | {cell: tile for cell, tile in had.items() if cell[0] == kept}
        for has, had in zip(seen.boards, game.position(state).boards, strict=True)
    )
    return Position(boards, seen.factories, seen.centre)
