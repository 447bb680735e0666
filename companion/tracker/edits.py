"""Spells decisions as events. These are pure functions: only the match writes what they return."""

from dataclasses import replace
from functools import reduce

from companion.history import (
    Corrected,
    Dealt,
    Event,
    History,
    Joined,
    Moved,
    Placed,
    Seated,
    SetUp,
    Started,
    Stood,
    Tiled,
    Undone,
)
from companion.history.flags import Flag
from companion.history.questions import Answer, Question
from companion.match.revising import columns_revised, moves_revised
from companion.rules import Cells, Code, Game, Move, Phase, State
from companion.tracker.cubes import cubes_of
from companion.tracker.decisions import (
    AdoptTable,
    AsItLies,
    Entering,
    GiveTurn,
    JoinGame,
    RecordColumns,
    RecordDeal,
    RecordMoves,
    ReviseColumns,
    ReviseDeal,
    ReviseMoves,
    ReviseScores,
    ReviseSetup,
    Revising,
    StandingStrays,
    StandingTiling,
    StandingTurn,
    StartGame,
    TakeBack,
)
from companion.tracker.open_moves import common_length, open_moves
from vision.reading import Reading


def events_for(
    history: History, decision: Entering | Revising, now: float, reading: Reading | None = None
) -> list[Event]:
    match decision:
        case StartGame():
            return starting(decision, now, reading)
        case JoinGame():
            return [Undone(now, 0), _joined(decision, history.joined, now, reading)]
        case RecordDeal():
            return [Dealt(now, decision.factories)]
        case RecordMoves():
            return _moves(history, decision, now)
        case RecordColumns():
            return _columns(history, decision, now)
        case AdoptTable():
            return [_stood(history.game, history.state, decision.state, Code.UNEXPLAINED, None, None, now)]
        case ReviseDeal():
            return _deal_revised(history, decision, now)
        case ReviseMoves():
            return moves_revised(history, decision.step, decision.count, decision.moves, now)
        case ReviseColumns():
            return columns_revised(history, decision.round, decision.columns, now)
        case ReviseSetup():
            return [SetUp(now, decision.setup)]
        case TakeBack():
            return [Undone(now, decision.keep)]
        case ReviseScores():
            return _scores_revised(history, decision.points, now)
        case GiveTurn():
            return _turn_given(history, decision.player, now)


def supposed(history: History, decision: Entering | Revising) -> History:
    """The history as it would be after a decision."""
    return reduce(History.then, events_for(history, decision, history.time), history)


# Entering


def starting(start: StartGame, now: float, reading: Reading | None = None) -> list[Event]:
    started = Started(now, start.game, start.setup, start.names, tuple(range(start.setup.players)), chosen=start.chosen)
    return [started, _joined(start.joining, None, now, reading)] if start.joining else [started]


def _joined(join: JoinGame, old: Joined | None, now: float, reading: Reading | None) -> Joined:
    """What people have said of an older position still holds. Until they say, the scores are those of the cubes."""
    boards, factories, centre = join.position.boards, join.position.factories, join.position.centre
    cells = tuple(Placed(player, cell, tile) for player, board in enumerate(boards) for cell, tile in board.items())
    if old and old.scores_known:
        return replace(old, time=now, cells=cells, factories=factories, centre=centre, turn=0, marker=join.marker)
    scores = tuple(cube or 0 for cube in cubes_of(boards, reading))
    return Joined(now, cells, factories, centre, join.round, 0, scores, marker=join.marker)


def _moves(history: History, record: RecordMoves, now: float) -> list[Event]:
    """A move that was already announced keeps its time."""
    (base, recorded), steps = open_moves(history), [Moved(now, move, inferred=record.inferred) for move in record.moves]
    same = common_length(record.moves, recorded)
    if same == len(recorded):
        return [*steps[same:]]
    if same + 1 < len(recorded) <= len(steps) and history.state.round == history.entries[base].before.round:
        pairs = enumerate(zip(steps, recorded, strict=False), base)
        changed = [Corrected(now, index, step) for index, (step, old) in pairs if step.move != old]
        return [*changed, *steps[len(recorded) :]]
    return [Undone(now, base + same), *steps[same:]]


def _columns(history: History, record: RecordColumns, now: float) -> list[Event]:
    events: list[Event] = []
    for column in record.columns:
        if history.state.phase is Phase.TILING and column not in history.tiling:
            events.append(Tiled(now, column))
            history = history.then(events[-1])
    return events


# Revising


def _deal_revised(history: History, revision: ReviseDeal, now: float) -> list[Event]:
    index = history.rounds[-1].deal_index
    assert index is not None
    corrected = Corrected(now, index, Dealt(history.entries[index].step.time, revision.factories))
    return [corrected] if revision.keep is None else [corrected, Undone(now, revision.keep)]


def _scores_revised(history: History, points: tuple[int, ...], now: float) -> list[Event]:
    """Empty if that changes nothing."""

    def mended(scores: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(max(score + more, 0) for score, more in zip(scores, points, strict=True))

    for index, (step, before, *_) in reversed(list(enumerate(history.entries))):
        if isinstance(step, Stood) and step.is_gap:
            old = step.scores or before.scores
            return [Corrected(now, index, replace(step, scores=mended(old), by_cubes=True))] * (mended(old) != old)
    joined = history.joined
    changed = joined and mended(joined.scores) != joined.scores
    return [replace(joined, time=now, scores=mended(joined.scores))] if joined and changed else []


def _turn_given(history: History, player: int, now: float) -> list[Event]:
    """Empty where the game knows whose turn it is."""
    last, joined = history.entries[-1].step if history.entries else None, history.joined
    if history.state.phase is not Phase.DRAFT:
        return []
    if not history.turns:
        return [Seated(now, player)]
    if first_player_is_a_guess(history):
        return [Undone(now, 1), Seated(now, player)]  # the turns are then worked out again
    if isinstance(last, Stood) and last.is_gap:
        return [Corrected(now, len(history.entries) - 1, replace(last, turn=player))]
    if joined and joined.marker is not None and len(history.rounds) == 2 and not history.rounds[-1].turns:
        return [replace(joined, time=now, marker=player)]  # the marker's holder starts the round after the joined one
    if not history.rounds[-1].turns and any(turn.stood and turn.stood.is_gap for turn in history.rounds[-2].turns):
        state = history.state  # who took the marker in the missed turns was only a guess
        return [_stood(history.game, state, state._replace(turn=player), Code.UNEXPLAINED, None, None, now)]
    return []


def first_player_is_a_guess(history: History) -> bool:
    """Nobody has moved yet, or everybody has had one turn and none was seen."""
    if not history.turns or history.joined or not history.started.seats:
        return not history.turns
    after_deal = history.steps[1:]
    return len(after_deal) == history.players and all(isinstance(step, Moved) and step.inferred for step in after_deal)


def turn_is_unknown(history: History) -> bool:
    return bool(_turn_given(history, 0, history.time))


# Leaving a mistake standing


def standing(history: History, flag: Flag, as_it_lies: AsItLies, now: float) -> list[Event]:
    match as_it_lies:
        case StandingTurn(base, earlier, move, before, after) if base == open_moves(history)[0]:
            stood = _stood(history.game, before, after, flag.code, flag.player, move, now)
            return [*_moves(history, earlier, now), stood]
        case StandingTiling(columns, before, after):
            stood = _stood(history.game, before, after, flag.code, flag.player, None, now)
            return [*_columns(history, RecordColumns(columns), now), stood]
        case StandingStrays():
            return [_strays_stood(history, flag, as_it_lies, now)]
    return []


def moves_before(history: History, as_it_lies: AsItLies, now: float) -> list[Event]:
    """The legal moves that were seen before a flagged turn, if they are not entered yet."""
    if isinstance(as_it_lies, StandingTurn) and as_it_lies.base == open_moves(history)[0]:
        return _moves(history, as_it_lies.earlier, now)
    return []


def _differences(player: int, had: Cells, has: Cells) -> list[Placed]:
    return [Placed(player, cell, has.get(cell, "")) for cell in sorted({*had, *has}) if had.get(cell) != has.get(cell)]


def _stood(
    game: Game, before: State, after: State, code: Code, player: int | None, move: Move | None, now: float
) -> Stood:
    """The step that leads from one state to the other. `move` is left out if it would score what was not scored."""
    applied = game.apply(before, move) if move else before
    if applied.scores != after.scores:
        move, applied = None, before
    position = game.position(after)
    changes = [c for p, cells in enumerate(position.boards) for c in _differences(p, game.cells(applied, p), cells)]
    return Stood(now, code, player, move, tuple(changes), position.factories, position.centre, after.turn)


def _strays_stood(history: History, flag: Flag, strays: StandingStrays, now: float) -> Stood:
    position = history.game.position(history.state)
    factories, changes = list(position.factories), []
    if flag.player is None:
        for mismatch in strays.mismatches:
            factories[mismatch.number] = tuple(sorted(factories[mismatch.number] + mismatch.extra))
    else:
        changes = _differences(flag.player, position.boards[flag.player], dict(flag.seen))
    return Stood(
        now, flag.code, flag.player, None, tuple(changes), tuple(factories), position.centre, history.state.turn
    )


def moves_if(question: Question, answer: Answer) -> ReviseMoves:
    """The revision for one answer to a question about moves. The game holds the first."""
    return ReviseMoves(question.step, len(question.answers[0].moves), answer.moves)
