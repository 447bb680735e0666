"""What a player's score cube says of a round. It may be late, early, miscounted or not in use."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.history.questions import Counting
from companion.rules.score_track import SQUARES, ahead_by, square_of
from companion.tally import costs


class Cube(NamedTuple):
    """One sight of it."""

    square: int
    tiled: bool | None  # whether its wall had been tiled in that round. None: some of it, or it cannot be told
    dealt: bool  # the next round had been dealt
    unmoved: bool  # it stood there in an earlier round too
    on_floor: int
    said: Counting | None = None


class Count(NamedTuple):
    """A round's scores. Where earlier points are unknown, so are these, until a cube gives them."""

    before: int | None
    after: int | None
    out_by: int = 0  # how far the cube has been miscounted


class RoundPoints(NamedTuple):
    wall: int | None  # None: unknown
    spaces: int  # that the floor took up
    floor: int
    bonus: int | None  # None unless the game ends here
    most: int  # that the score can be afterwards


def _meanings(count: Count, cube: Cube, points: RoundPoints) -> Mapping[Counting, float]:
    """What people say is about the whole table, so a cube that plainly has not moved may still be late."""
    after = costs.LATE_CUBE * (cube.tiled is False)
    ways = {Counting.ROUND: after, Counting.NOT_YET: costs.LATE_CUBE * cube.dealt + 2 * costs.GUESS * bool(cube.tiled)}
    if points.bonus:
        ways[Counting.BONUSES] = after + costs.GUESS
    if cube.said in (None, Counting.NOT_YET):
        return ways
    said = cube.said if cube.said in ways else Counting.ROUND
    may_be_late = count.before is not None and points.wall is not None
    return {
        meaning: cost
        for meaning, cost in ways.items()
        if meaning is said or (meaning is Counting.NOT_YET and may_be_late)
    }


def with_cube(count: Count, cube: Cube, points: RoundPoints) -> Iterator[tuple[Count, float, bool]]:
    """Each way to read the cube: the count that it leads to, its cost, and whether it was miscounted."""
    before, after, out_by = count
    if cube.said is Counting.NOT_YET and after is None:  # some have been moved, and some not
        yield count, 0.0, False
        return
    for meaning, cost in _meanings(count, cube, points).items():
        bonus = (points.bonus or 0) * (meaning is Counting.BONUSES)
        score = before if meaning is Counting.NOT_YET else after
        if score is None:
            yield from ((bound, cost, False) for bound in _bound(count, cube, points, meaning, bonus))
        elif fits := [out for out in (0, out_by) if square_of(max(score + out, 0) + bonus) == cube.square]:
            yield count._replace(out_by=fits[0]), cost, False
        else:
            out = ahead_by(cube.square, score + bonus)
            yield count._replace(out_by=out), cost + costs.MISCOUNT, True
    if cube.unmoved:
        yield count, costs.LATE_CUBE, False
    if cube.tiled is None and after is None:  # it may be on its way, and then tells nothing
        yield count, costs.COUNTING, False
    if cube.tiled is not False and before is not None and points.wall is not None:
        low, high = before + out_by, before + out_by + points.wall
        if 0 < points.spaces <= cube.on_floor and cube.square == square_of(high):  # the floor has yet to be taken off
            yield count, costs.COUNTING + costs.LATE_CUBE * cube.dealt, False
        elif cube.tiled is None and cube.square in map(square_of, range(low, high + 1)):
            yield count, costs.COUNTING, False


def _bound(count: Count, cube: Cube, points: RoundPoints, meaning: Counting, bonus: int) -> Iterator[Count]:
    """The score is taken from the cube, unless nobody has moved that or no such wall could have scored it."""
    scores = [score for score in (cube.square - bonus, cube.square - bonus + SQUARES) if 0 <= score <= points.most]
    if not scores or (cube.unmoved and cube.said is None):
        yield count
    for score in scores:
        if meaning is not Counting.NOT_YET:
            yield Count(count.before, score) if score >= (points.wall or 0) - points.floor else count
        elif points.wall is None:
            yield count
        else:
            yield Count(score, max(score + points.wall - points.floor, 0))
