"""One player's board through rounds that were all photographed, and what it scored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from companion.rules import Cells, Code, Position, Reasons, Setup, State, Tiles, Tiling, Violation, Why, total
from companion.rules.lines import colour_of
from companion.tally import costs
from companion.tally.photos import FLOOR_ROW, Sight, laid, size_of, surely
from companion.tally.rows import RowPath, Ruleset, irregularities

TRACK = 100  # a cube goes round again after so many points


def state_of(rules: Ruleset, boards: Sequence[Cells], scores: Sequence[int], round: int = 0) -> State:
    """One board alone is given an empty one for company, as the rules want two."""
    spare = max(2 - len(boards), 0)
    setup = Setup(len(boards) + spare, options=rules.options)
    position = Position((*boards, *[{}] * spare), ((),) * rules.game.factory_count(setup.players))
    return rules.game.join(setup, position, (*scores, *[0] * spare), round)


def stands_on(cube: int, score: int) -> bool:
    return cube == score or (cube > 0 and score > TRACK and cube == (score - 1) % TRACK + 1)


class RunRound(NamedTuple):
    cells: Cells
    state: State  # with this board as player 0's
    tiling: tuple[Tiling, ...]
    reasons: Reasons

    @property
    def before(self) -> int:
        return self.state.scores[0]

    @property
    def score(self) -> int:
        return self.before + total(self.reasons)


@dataclass(frozen=True)
class Run:
    """One reading of the sights: a path for each row, and a floor for each round."""

    rules: Ruleset
    sights: tuple[Sight, ...]
    rows: tuple[RowPath, ...]
    floors: tuple[Tiles, ...]
    before: int = 0

    def with_row(self, row: int, path: RowPath) -> "Run":
        return replace(self, rows=(*self.rows[:row], path, *self.rows[row + 1 :]))

    def with_floor(self, index: int, floor: Tiles) -> "Run":
        if floor == self.floors[index]:
            return self
        return replace(self, floors=(*self.floors[:index], floor, *self.floors[index + 1 :]))

    @cached_property
    def rounds(self) -> tuple[RunRound, ...]:
        game, score, rounds = self.rules.game, self.before, []
        for index, sight in enumerate(self.sights):
            cells = laid(FLOOR_ROW, self.floors[index])
            for row, path in enumerate(self.rows):
                cells |= laid(("wall", row), path[index].wall) | laid(("lines", row), path[index].line)
            state = state_of(self.rules, [cells], [score if sight.before is None else sight.before])
            given = [Tiling(0, line, column) for line, column in self.columns(index).items()]
            reasons = game.round_reasons(state, 0, given)
            placed = (reason for reason in reasons if reason.why is Why.TILE and game.chooses_columns)
            tiling = tuple(Tiling(0, reason.line or 0, reason.column or 0) for reason in placed)
            rounds.append(RunRound(cells, state, tiling, reasons))
            score = rounds[-1].score
        return tuple(rounds)

    def columns(self, index: int) -> Mapping[int, int]:
        """On the grey wall, where each full line's tile went: as a person said, or as the next photo shows."""
        columns = {}
        for row, path in enumerate(self.rows if self.rules.game.chooses_columns else ()):
            wall, line = path[index]
            if len(line) > row and colour_of(line) not in wall:
                later = path[index + 1].wall if index + 1 < len(path) else wall
                seen = next((c for c, tile in enumerate(later) if tile == colour_of(line)), None)
                column = self.sights[index].columns.get(row, seen)
                if column is not None and not wall[column]:
                    columns[row] = column
        return columns

    def idle(self, index: int) -> bool:
        """Nothing on the board is waiting to be scored."""
        return not self.floors[index] and all(len(path[index].line) <= row for row, path in enumerate(self.rows))

    @cached_property
    def ended(self) -> State:
        last = self.rounds[-1]
        return self.rules.game.end_round(last.state, last.tiling)

    @cached_property
    def outcome(self) -> object:
        """Two readings that agree on this need no question."""
        walls = {cell: tile for cell, tile in self.rules.game.cells(self.ended, 0).items() if cell[0] == "wall"}
        return [round_.score for round_ in self.rounds], walls, [(i, v.code, v.line) for i, v in self.violations()]

    def miscounts(self) -> Iterator[tuple[int, bool]]:
        """Each round by which the cube has moved, and whether that was not by the points scored."""
        for index in range(1, len(self.sights)):
            old, new, earlier = self.sights[index - 1].cube, self.sights[index].cube, self.rounds[index - 1]
            if new and new != old:
                moved_rightly = old is not None and stands_on(new, max(old + total(earlier.reasons), 0))
                right = [earlier.score]
                if self.idle(index):  # in a photo of tiled walls, it may have gone on to the end bonuses
                    right.append(self.rules.game.final_scores(self.ended)[0])
                yield index, not (moved_rightly or any(stands_on(new, score) for score in right))

    @cached_property
    def cube_cost(self) -> float:
        if not any(sight.cube for sight in self.sights[1:]):
            return 0.0
        return costs.CUBE * sum(wrong for _, wrong in self.miscounts())

    def violations(self) -> Iterator[tuple[int, Violation]]:
        """Each with the round in which it is first seen."""
        standing: set[object] = set()
        for index, sight in enumerate(self.sights):
            found = list(self.rules.game.problems(self.rounds[index].cells, self.rules.options))
            for row, path in enumerate(self.rows):
                if index:
                    found += irregularities(self.rules, row, path[index - 1], path[index], sight)
                beyond = "lines", row, row + 1
                if row + 1 < size_of(self.rules.game) and len(path[index].line) > row and surely(sight.chances(beyond)):
                    found.append(Violation(Code.LINE_FULL, line=row, cells=(beyond,)))
            marks = {(v.code, v.line, v.column, v.colour): v for v in found}
            yield from ((index, violation) for mark, violation in marks.items() if mark not in standing)
            standing = set(marks)
