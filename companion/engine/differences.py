"""How two ways of playing out a round differ, as data. Both are replayed by the rules, so each difference is true."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from companion.rules import Game, Move, Phase, State, Tiles


class Kind(StrEnum):
    SPILT = "spilt"  # `tiles` find no room on the player's board, against `others` in the other line
    FINISHED = "finished"  # the player finishes `rows`, which the other line leaves unfinished
    STARTS = "starts"  # the player starts the next round
    ENDS = "ends"  # the game ends with this round
    SCORES = "scores"  # the player has `points` after the round, against `other_points`


class Difference(NamedTuple):
    kind: Kind
    player: int
    in_better: bool  # it happens in the better line, and not in the one that was played; or the other way round
    tiles: Tiles = ()
    others: Tiles = ()
    rows: tuple[int, ...] = ()
    points: int = 0
    other_points: int = 0


class Ending(NamedTuple):
    spilt: tuple[Tiles, ...]
    finished: tuple[set[int], ...]
    scores: tuple[int, ...]  # with the bonuses, if the game is over
    state: State


def _ending(game: Game, start: State, line: Sequence[Move]) -> Ending:
    spilt, state = [list[str]() for _ in start.scores], start
    for move in line:
        spilt[move.player] += [move.colour] * game.overflow(state, move)
        state = game.apply(state, move)
    state = game.end_round(state)
    new = (game.cells(state, player).keys() - game.cells(start, player).keys() for player in range(state.players))
    finished = tuple({row for zone, row, _ in cells if zone == game.wall_zone} for cells in new)
    scores = game.final_scores(state) if state.phase is Phase.OVER else state.scores
    return Ending(tuple(tuple(sorted(own)) for own in spilt), finished, scores, state)


def _weighed(mover: int, played: Ending, better: Ending) -> Iterator[tuple[float, Difference]]:
    """What speaks for the better line: harm to the mover in the played one, and to the others in the better one."""
    for player in range(played.state.players):
        (worse, kinder), own = (played, better) if player == mover else (better, played), player == mover
        if (more := len(worse.spilt[player]) - len(kinder.spilt[player])) > 0:
            yield 1.5 * more + own, Difference(Kind.SPILT, player, not own, worse.spilt[player], kinder.spilt[player])
        if rows := tuple(sorted(kinder.finished[player] - worse.finished[player])):
            traded = len(worse.finished[player] - kinder.finished[player])
            yield 3 * len(rows) - 2 * traded + own, Difference(Kind.FINISHED, player, own, rows=rows)
    over = [ending.state.phase is Phase.OVER for ending in (played, better)]
    if over[0] != over[1]:
        yield 10, Difference(Kind.ENDS, mover, over[1])
    elif not over[0] and better.state.turn == mover != played.state.turn:
        yield 1, Difference(Kind.STARTS, mover, True)


def differences(game: Game, state: State, line: Sequence[Move], better_line: Sequence[Move]) -> list[Difference]:
    """The two weightiest, and then the score that differs most in the mover's favour, if any does."""
    mover, played, better = line[0].player, _ending(game, state, line), _ending(game, state, better_line)
    found = [own for weight, own in sorted(_weighed(mover, played, better), reverse=True) if weight > 0][:2]
    pairs = enumerate(zip(better.scores, played.scores, strict=True))
    gain, _, player = max((new - old if p == mover else old - new, p == mover, p) for p, (new, old) in pairs)
    if gain > 0 and played.state.phase is better.state.phase:
        found.append(
            Difference(Kind.SCORES, player, True, points=better.scores[player], other_points=played.scores[player])
        )
    return found
