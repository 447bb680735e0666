"""The search of one round, which has no hidden information. The network values what comes after it.

Each player takes the move of the greatest worth to themselves. Between two players that is alpha-beta. A move is
searched less deeply the worse it looks at first sight, and again in full if it then turns out best. Numba cannot keep a
recursive function on disk, so the stack is an array of frames.
"""

from typing import NamedTuple

import numpy as np

from companion.engine import table as t
from companion.engine.compiling import compiled, entry
from companion.engine.network import VALUE_SIZE, Floats, Network, chance, evaluate
from companion.engine.table import MOST_MOVES, Constants, Ints

WIN_POINTS = 16.0  # what a certain win is worth over a certain loss, beside the lead itself
PLIES = 48  # more than any round has
SOLVED = 127  # as a depth: every line was followed to the end of the round
ENDLESS, UNLIMITED = 1e9, 1 << 60
EXACT, AT_LEAST, AT_MOST = range(3)
TRIED_FIRST = 4  # at the last ply, so many moves are picked by how they did elsewhere
VALUED, LIMIT, GUESSES, SALT = range(4)  # the counters; another thread ends a search by setting LIMIT to 0
PLY_WORTH = 1.5  # a move that looks this much worse than the best is searched one ply less
PLY_RANK = 4.0  # so is one that comes so many places later

FRAME = np.dtype(
    [(name, np.int64) for name in ("key", "depth", "count", "tried", "move", "move_depth", "best_move", "guesses")]
    + [(name, np.float64) for name in ("alpha", "beta", "best", "top")]
)
MEMO = np.dtype(
    [("key", np.int64), ("value", np.float32, VALUE_SIZE), ("move", np.int32), ("depth", np.int8), ("bound", np.int8)],
    align=True,
)


class Workspace(NamedTuple):
    """Each array but the last three has a row for each ply."""

    positions: Ints
    frames: Ints
    best_values: Floats
    moves: Ints
    values: Floats  # of each move, at first sight; at the root, as searched
    worths: Floats
    ends: Ints  # whether each move ends the round
    shortfalls: Floats  # by player and move: how far behind the best it last looked
    memos: Ints  # the transposition table
    counters: Ints


def workspace(position_size: int, memos: int) -> Workspace:
    return Workspace(
        np.zeros((PLIES + 1, position_size), np.int32),
        np.zeros(PLIES, FRAME),
        np.zeros((PLIES + 1, VALUE_SIZE), np.float32),
        np.zeros((PLIES, MOST_MOVES), np.int32),
        np.zeros((PLIES, MOST_MOVES, VALUE_SIZE), np.float32),
        np.zeros((PLIES, MOST_MOVES), np.float64),
        np.zeros((PLIES, MOST_MOVES), np.bool_),
        np.zeros((4, 2048), np.float32),
        np.zeros(memos, MEMO),
        np.array([0, UNLIMITED, 0, 0]),
    )


@compiled
def forget(work: Workspace) -> None:
    """All the memos, at no cost."""
    work.counters[SALT] += 1 << 32


@compiled
def copy(source: Ints, target: Ints) -> None:
    for at in range(len(source)):
        target[at] = source[at]


@compiled
def worth(s: Ints, value: Floats, player: int) -> float:
    return float(value[player] + WIN_POINTS * (chance(s, value, player) - 0.5))


@compiled
def key_of(s: Ints, salt: int) -> int:
    key = salt
    for at in range(len(s)):  # the forecast depends on when in the round the position was packed
        key = (key ^ s[at] * (at != t.FORECAST)) * 0x2545F4914F6CDD1D
        key ^= key >> 29
    return key


@compiled
def _spent(work: Workspace) -> bool:
    return bool(work.counters[VALUED] >= work.counters[LIMIT])


@compiled
def _step(game: Constants, work: Workspace, ply: int, move: int) -> bool:
    """Makes the move into the next ply, and says whether the round is over."""
    after = work.positions[ply + 1]
    copy(work.positions[ply], after)
    t.play(game, after, move)
    return bool(after[t.PHASE] == t.DEAL or after[t.PHASE] == t.OVER)


@compiled
def _look(game: Constants, net: Network, work: Workspace, ply: int, number: int) -> float:
    """The worth of a move at first sight."""
    s, value = work.positions[ply], work.values[ply, number]
    work.ends[ply, number] = _step(game, work, ply, work.moves[ply, number])
    evaluate(game, net, work.positions[ply + 1], value)
    work.counters[VALUED] += 1
    work.worths[ply, number] = found = worth(s, value, s[t.TURN])
    return found


@compiled
def _offer(work: Workspace, ply: int, move: int, value: Floats, found: float) -> None:
    frame = work.frames[ply]
    if found > frame.best:
        frame.best, frame.best_move = found, move
        copy(value, work.best_values[ply])


@compiled
def _last_ply(game: Constants, net: Network, work: Workspace, ply: int, first_move: int) -> None:
    frame, moves, shortfalls = work.frames[ply], work.moves[ply], work.shortfalls[work.positions[ply, t.TURN]]
    frame.count = t.moves(game, work.positions[ply], moves)
    if first_move >= 0:
        shortfalls[first_move & 2047] = -1
    for number in range(frame.count):
        if number < TRIED_FIRST:
            pick = number
            for other in range(number + 1, frame.count):
                if shortfalls[moves[other] & 2047] < shortfalls[moves[pick] & 2047]:
                    pick = other
            moves[number], moves[pick] = moves[pick], moves[number]
        _offer(work, ply, moves[number], work.values[ply, number], _look(game, net, work, ply, number))
        work.counters[GUESSES] += not work.ends[ply, number]
        frame.tried = number + 1
        if frame.best >= frame.beta:
            break
    for number in range(frame.tried):
        shortfalls[moves[number] & 2047] = frame.best - work.worths[ply, number]
    frame.count = frame.tried


@compiled
def _look_at_all(game: Constants, net: Network, work: Workspace, ply: int) -> None:
    """A move that has been searched already is left out."""
    frame, s = work.frames[ply], work.positions[ply]
    frame.count, frame.top = t.moves(game, s, work.moves[ply]), -ENDLESS
    for number in range(frame.count):
        frame.top = max(frame.top, _look(game, net, work, ply, number))
    for number in range(frame.count):
        work.shortfalls[s[t.TURN], work.moves[ply, number] & 2047] = frame.top - work.worths[ply, number]
        if frame.tried and work.moves[ply, number] == frame.move:
            work.worths[ply, number] = -ENDLESS


@compiled
def _next_move(game: Constants, net: Network, work: Workspace, ply: int) -> bool:
    """Sets the frame's move and its depth, unless the frame is finished."""
    frame, worths = work.frames[ply], work.worths[ply]
    if frame.count < 0 and frame.best < frame.beta:
        _look_at_all(game, net, work, ply)
    while frame.tried < frame.count and frame.best < frame.beta:
        pick = 0
        for number in range(1, frame.count):
            if worths[number] > worths[pick]:
                pick = number
        behind = (frame.top - worths[pick]) / PLY_WORTH + frame.tried / PLY_RANK
        frame.move, frame.move_depth = work.moves[ply, pick], frame.depth - 1 - int(behind)
        found, worths[pick] = worths[pick], -ENDLESS
        frame.tried += 1
        if work.ends[ply, pick]:
            _offer(work, ply, frame.move, work.values[ply, pick], found)
        elif frame.move_depth > 0:
            return True
        else:  # the moves that remain look worse still
            work.counters[GUESSES] += 1
            break
    return False


@compiled
def _open(game: Constants, net: Network, work: Workspace, ply: int) -> bool:
    """Begins a frame whose depth and window are set, and says whether it has a move to search."""
    frame, s = work.frames[ply], work.positions[ply]
    frame.key, frame.guesses = key_of(s, work.counters[SALT]), work.counters[GUESSES]
    frame.best, frame.count, frame.tried = -ENDLESS, -1, 0
    memo = work.memos[frame.key & len(work.memos) - 1]
    known = memo.key == frame.key
    if known and memo.depth >= frame.depth:
        found = worth(s, memo.value, s[t.TURN])
        if memo.bound == EXACT or (found >= frame.beta if memo.bound == AT_LEAST else found <= frame.alpha):
            work.counters[GUESSES] += memo.depth != SOLVED
            copy(memo.value, work.best_values[ply])
            frame.depth = 0
            return False
    if frame.depth == 1 or ply == PLIES - 1:
        _last_ply(game, net, work, ply, memo.move if known else -1)
        return False
    if known and not _step(game, work, ply, memo.move):
        frame.move, frame.move_depth, frame.tried = memo.move, frame.depth - 1, 1
        return True
    return _next_move(game, net, work, ply)


@compiled
def _close(work: Workspace, ply: int) -> None:
    frame = work.frames[ply]
    if frame.depth:
        memo = work.memos[frame.key & len(work.memos) - 1]
        memo.key, memo.move = frame.key, frame.best_move
        memo.depth = SOLVED if work.counters[GUESSES] == frame.guesses else frame.depth
        memo.bound = AT_LEAST if frame.best >= frame.beta else AT_MOST if frame.best <= frame.alpha else EXACT
        copy(work.best_values[ply], memo.value)


@compiled
def _descend(game: Constants, work: Workspace, ply: int) -> None:
    frame, below = work.frames[ply], work.frames[ply + 1]
    _step(game, work, ply, frame.move)
    below.depth, below.alpha, below.beta = frame.move_depth, -ENDLESS, ENDLESS
    if work.positions[ply + 1, t.TURN] == work.positions[ply, t.TURN]:
        below.alpha, below.beta = max(frame.alpha, frame.best), frame.beta
    elif work.positions[ply, t.PLAYERS] == 2:
        below.alpha, below.beta = -frame.beta, -max(frame.alpha, frame.best)


@compiled
def _search_move(game: Constants, net: Network, work: Workspace) -> float:
    """The worth of the root frame's move. Its value is left in `best_values[1]`."""
    ply, going_down = 0, True
    while not _spent(work):
        if going_down:
            _descend(game, work, ply)
            ply += 1
            going_down = _open(game, net, work, ply)
            continue
        _close(work, ply)
        ply -= 1
        frame, s = work.frames[ply], work.positions[ply]
        found = worth(s, work.best_values[ply + 1], s[t.TURN])
        if frame.move_depth < frame.depth - 1 and found > max(frame.alpha, frame.best):
            frame.move_depth, going_down = frame.depth - 1, True
        elif ply:
            _offer(work, ply, frame.move, work.best_values[ply + 1], found)
            going_down = _next_move(game, net, work, ply)
        else:
            return found
    return -ENDLESS


@compiled
def _raise(work: Workspace, number: int, place: int) -> None:
    """Moves one of the root's moves up the list."""
    moves, worths, ends, values = work.moves[0], work.worths[0], work.ends[0], work.values[0]
    for at in range(number, place, -1):
        moves[at], moves[at - 1] = moves[at - 1], moves[at]
        worths[at], worths[at - 1] = worths[at - 1], worths[at]
        ends[at], ends[at - 1] = ends[at - 1], ends[at]
        for part in range(VALUE_SIZE):
            values[at, part], values[at - 1, part] = values[at - 1, part], values[at, part]


@compiled
def _sort(work: Workspace, count: int) -> None:
    for number in range(1, count):
        place = number
        while place and work.worths[0, place - 1] < work.worths[0, number]:
            place -= 1
        _raise(work, number, place)


@compiled
def _deepen(game: Constants, net: Network, work: Workspace, count: int, depth: int, wanted: int) -> bool:
    """One more pass over the root's moves, and whether it was finished. The best so far is always the first."""
    root, worths = work.frames[0], work.worths[0]
    root.depth, root.alpha, root.beta, top = depth, -ENDLESS, ENDLESS, worths[0]
    for number in range(count):
        root.move, before = work.moves[0, number], worths[number]
        in_full = number == 0 or root.move == wanted
        root.best = -ENDLESS if in_full else worths[0]
        root.move_depth = depth - 1 - (0 if in_full else int((top - before) / PLY_WORTH / 2 + number / PLY_RANK / 2))
        if not work.ends[0, number] and root.move_depth <= 0:
            work.counters[GUESSES] += 1
            worths[number] = min(before, worths[0])
        elif not work.ends[0, number]:
            found = _search_move(game, net, work)
            if found == -ENDLESS:
                return False
            if found > root.best or found < before:  # a worse move's worth is only known not to exceed `found`
                worths[number] = found
                copy(work.best_values[1], work.values[0, number])
        if worths[number] > worths[0]:
            _raise(work, number, 0)
    return True


@entry
def think(game: Constants, net: Network, work: Workspace, deepest: int, wanted: int) -> tuple[int, int]:
    """Searches `positions[0]` ever deeper, until it has valued LIMIT positions.

    The root's row of the moves is left in order, best first. The values of the best and of `wanted` are exact.
    Returns how many moves there are, and the depth that was reached.
    """
    work.counters[VALUED] = work.frames[0].tried = 0
    _look_at_all(game, net, work, 0)
    count, depth = work.frames[0].count, 1
    _sort(work, count)
    while depth < deepest:
        guesses = work.counters[GUESSES]
        if not _deepen(game, net, work, count, depth + 1, wanted):
            break
        _sort(work, count)
        depth = SOLVED if work.counters[GUESSES] == guesses else depth + 1
    return count, depth


@entry
def prepare(game: Constants, net: Network, work: Workspace, move: int) -> None:
    """Settles the position that has been packed into `positions[0]`, or makes a move there. Then values it."""
    s = work.positions[0]
    if move < 0:
        t.forecast(s)
        t.settle(game, s)
    else:
        t.play(game, s, move)
    evaluate(game, net, s, work.best_values[0])
