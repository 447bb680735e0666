"""Score cubes: whose is whose, and whether one has been miscounted. They inform people, and never raise a flag."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from companion.history import History
from companion.rules import Cells, Phase
from companion.rules.score_track import square_of
from vision.reading import EMPTY, PartReading, Reading

STEADY_SECONDS = 3.0  # a cube that is being counted along the track never stands this long
LAST_LOOK = 2  # turns each, into the next round. Later on, a player may be counting that round's points early


class Miscount(NamedTuple):
    player: int
    cube: int
    score: int


def _misfits(cells: Cells, board: PartReading) -> int:
    """A wall's cells that differ, and the tiles by which each line does."""
    wall, lines, count = board.zones["wall"], board.zones["lines"], 0
    for row in range(len(wall.p)):
        seen = (column for column in range(len(wall.p)) if wall.visible[row, column])
        count += sum(wall.best(row, column) != cells.get(("wall", row, column), EMPTY) for column in seen)
        held = [tile for (zone, line, _), tile in cells.items() if (zone, line) == ("lines", row)]
        count += sorted(held) != sorted(lines.pieces(row))
    return count


def cubes_of(boards: Sequence[Cells], reading: Reading | None) -> list[int | None]:
    """Each player's cube. Boards are told apart by what lies on them; where that cannot be done, it is None."""
    seen = reading.boards if reading else ()
    if len(seen) != len(boards) or all(board.cube is None for board in seen):
        return [None] * len(boards)
    misfits = [[_misfits(cells, board) for board in seen] for cells in boards]
    ways = {way: sum(misfits[p][at] for p, at in enumerate(way)) for way in permutations(range(len(seen)))}
    best = [way for way, count in ways.items() if count == min(ways.values())]
    cubes = [{seen[way[player]].cube for way in best} for player in range(len(boards))]
    return [own.pop() if len(own) == 1 else None for own in cubes]


class CubeWatch:
    """Looks at each cube once a round, early on, when the last round's points have been counted."""

    def __init__(self) -> None:
        self._game: float | None = None
        self._looked: dict[int, tuple[int, int, int]] = {}  # by place: the round, the cube, and how far out it was
        self._since: dict[int, tuple[tuple[int, int], float]] = {}  # by place: the round and the cube, and since when
        self._matched: tuple[object, object, list[int | None]] = (None, None, [])

    def miscount(self, history: History | None, reading: Reading | None, now: float) -> Miscount | None:
        if history is None or reading is None or not self._is_time(history):
            return None
        if history.started.time != self._game:
            self._game, self._looked, self._since = history.started.time, {}, {}
        state = history.state
        due = [(p, at) for p, at in enumerate(history.places) if self._looked.get(at, (-1,))[0] != state.round]
        if due and (self._matched[0] is not history or self._matched[1] is not reading):
            self._matched = history, reading, cubes_of(history.game.position(state).boards, reading)
        for player, place in due:
            if (cube := self._matched[2][player]) is None:
                continue
            if self._since.get(place, (None,))[0] != (state.round, cube):
                self._since[place] = (state.round, cube), now
            if now - self._since[place][1] < STEADY_SECONDS:
                continue
            out = cube - square_of(state.scores[player])
            _, stood, was_out = self._looked.get(place, (0, cube, out))
            self._looked[place] = state.round, cube, out
            if out not in (0, was_out) and cube != stood:  # one that nobody moves is no miscount
                return Miscount(player, cube, state.scores[player])
        return None

    @staticmethod
    def _is_time(history: History) -> bool:
        if history.state.phase is not Phase.DRAFT or (history.joined and not history.joined.scores_known):
            return False
        turns = history.rounds[-1].turns if history.rounds else ()
        return 0 < len(turns) <= LAST_LOOK * history.players and not any(t.stood and t.stood.is_gap for t in turns)
