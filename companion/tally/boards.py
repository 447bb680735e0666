"""One player's board at the end of each round, from a path for each of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from companion.rules import Cell, Cells, Phase, Position, Setup, State, Tiling, Violation, Why, total
from companion.rules.lines import colour_of
from companion.tally.links import START
from companion.tally.paths import Path
from companion.tally.rows import Row, bare, change, forbidden, irregularity, is_whole, laid, untiled
from companion.tally.sights import Moment, Ruleset


@dataclass(frozen=True)
class RoundBoard:
    """A board before it is tiled, without its floor."""

    rules: Ruleset = field(compare=False)
    rows: tuple[Row, ...]
    scorable: bool = True  # False: nothing tells which of its tiles reached the wall in this round
    counted: bool = True  # its unfinished lines are known too

    @cached_property
    def cells(self) -> Cells:
        cells: dict[Cell, str] = {}
        for number, row in enumerate(self.rows):
            cells |= laid("wall", number, row.wall) | laid("lines", number, row.line)
        return cells

    @cached_property
    def state(self) -> State:
        """With this board as player 0's, and a bare one for company."""
        game = self.rules.game
        position = Position((self.cells, {}), ((),) * game.factory_count(2))
        return game.join(Setup(2, options=self.rules.options), position, (0, 0), 0)._replace(phase=Phase.TILING)

    @cached_property
    def given(self) -> tuple[Tiling, ...]:
        """On the grey wall, the columns that a photo shows or a person gave."""
        rows = enumerate(self.rows if self.rules.game.chooses_columns else ())
        cells = ((line, c, row) for line, row in rows for c, tile in enumerate(row.after or ()) if tile != row.wall[c])
        return tuple(Tiling(0, line, column) for line, column, row in cells if len(row.line) > line)

    @cached_property
    def worth(self) -> "Worth":
        game = self.rules.game
        reasons = game.round_reasons(self.state, 0, self.given)
        tiles = [reason for reason in reasons if reason.why is Why.TILE]
        tiling = tuple(Tiling(0, tile.line or 0, tile.column or 0) for tile in tiles if game.chooses_columns)
        fallen = sum(reason.count for reason in reasons if reason.why is Why.DROPPED)
        after = game.end_round(self.state, tiling)
        cells = game.cells(after, 0)
        finished = game.appraise(cells, self.rules.options).finished
        return Worth(total(tiles), fallen, tiling, total(game.bonuses(after, 0)), finished, cells)

    @cached_property
    def wall_after(self) -> frozenset[object]:
        return frozenset((cell, tile) for cell, tile in self.worth.after.items() if cell[0] == "wall")

    @cached_property
    def tiles_before(self) -> int:
        """That have gone to its lines in the whole game."""
        return _tiles(self.cells)

    @cached_property
    def tiles_after(self) -> int:
        """The same, less any that fell to the floor for want of a cell."""
        return _tiles(self.worth.after)

    @cached_property
    def most_points(self) -> int:
        """No order of placing its wall scores more: each run of tiles at best grew one tile at a time."""
        size = range(self.rules.size)
        wall = [[("wall", row, column) in self.worth.after for column in size] for row in size]
        runs = (len(list(run)) for tiles in (*wall, *zip(*wall, strict=True)) for on, run in groupby(tiles) if on)
        return sum(length * (length + 1) // 2 for length in runs) - sum(map(sum, wall)) // 2


class Worth(NamedTuple):
    points: int  # of its new wall tiles
    fallen: int  # tiles of lines that have no free cell
    tiling: tuple[Tiling, ...]  # as given, or else the best
    bonus: int
    finished: bool
    after: Cells


def _tiles(cells: Cells) -> int:
    return sum(row + 1 if zone == "wall" else 1 for zone, row, _ in cells)


_board = lru_cache(maxsize=4096)(RoundBoard)


class RowRound(NamedTuple):
    state: Row
    scorable: bool
    counted: bool


@lru_cache(maxsize=4096)
def _by_round(rules: Ruleset, row: int, path: Path, tiled: frozenset[int]) -> tuple[RowRound, ...]:
    """The row at the end of each round. `tiled` are the rounds whose end was seen only after the board was tiled."""
    found: list[RowRound] = []
    for (then, before), (now, after) in zip(((START, bare(rules)), *path), path, strict=False):
        wall, left, unseen, new = change(row, before, then, after, now)
        whole = is_whole(row, before, then, now)
        if whole and then is not START:
            seen = before._replace(after=wall) if before.after is None else before
            found[then.round :] = [RowRound(seen, found[then.round].scorable, True)]
        del found[now.round - unseen :]
        # A tile that was first seen after tiling may be this round's, or that of one that nobody saw end.
        gained = bool(new) or (now.round in tiled and now.ended and after.after != after.wall)
        vanished = left and colour_of(left) not in (*after.line, *(after.wall[column] for column in new))
        either = unseen > 0 and (bool(vanished) or (gained and (unseen > 1 or now.round in tiled)))
        between = untiled(rules, row, wall, left if len(left) <= row else ())
        if unseen == len(new) == 1:
            between = Row(wall, (after.wall[new[0]],) * (row + 1), after.wall)
        if either:  # all that is known is the wall that it came to
            between = untiled(rules, row, after.wall, ())
        found += [RowRound(between, not either, bool(new) and not either)] * unseen
        found.append(RowRound(after, not (either and now.round in tiled), now.ended or len(after.line) > row))
    return tuple(found)


@dataclass(frozen=True, eq=False)
class Run:
    """One reading of a player's sights."""

    rules: Ruleset
    paths: tuple[Path, ...]
    tiled: frozenset[int]

    @cached_property
    def boards(self) -> tuple[RoundBoard, ...]:
        rows = [_by_round(self.rules, row, path, self.tiled) for row, path in enumerate(self.paths)]
        found: list[RoundBoard] = []
        for own in reversed(list(zip(*rows, strict=False))):
            states = tuple(each.state for each in own)
            if all(each.scorable for each in own):
                found.append(_board(self.rules, states, True, all(each.counted for each in own)))
            elif found and not found[-1].scorable:  # only the wall to which these rounds came is known
                found.append(_board(self.rules, found[-1].rows, False, False))
            else:
                tiled = tuple(self._once_tiled(row, state) for row, state in enumerate(states))
                found.append(_board(self.rules, tiled, False, all(each.counted for each in own)))
        return tuple(reversed(found))

    def _once_tiled(self, row: int, state: Row) -> Row:
        return untiled(self.rules, row, state.after, ()) if len(state.line) > row and state.after else state

    @cached_property
    def violations(self) -> tuple[tuple[int, Violation], ...]:
        """Each with the round in which it is first seen."""
        found: dict[object, tuple[int, Violation]] = {}
        of_rows = (each for row, path in enumerate(self.paths) for each in _mistakes(self.rules, row, path))
        of_walls = (
            (round_, fault)
            for round_, board in enumerate(self.boards if self.rules.game.chooses_columns else ())
            for fault in self.rules.game.problems(board.cells, self.rules.options)
            if fault.kind == "twice"
        )
        for round_, fault in (*of_rows, *of_walls):
            found.setdefault((fault.code, fault.line, fault.column, fault.colour), (round_, fault))
        return tuple(sorted(found.values(), key=lambda each: each[0]))


def _mistakes(rules: Ruleset, row: int, path: Sequence[tuple[Moment, Row]]) -> Iterator[tuple[int, Violation]]:
    """One that was put right within its round is none."""
    last = {moment.round: at for at, (moment, _) in enumerate(path)}
    for at, ((then, before), (now, after)) in enumerate(zip(((START, bare(rules)), *path), path, strict=False)):
        faults = forbidden(rules, row, after.wall, after.line) + forbidden(rules, row, after.after or after.wall)
        yield from ((now.round, fault) for fault in faults if at == last[now.round])
        if then.round < now.round and (fault := irregularity(rules, row, before, then, after, now)):
            yield now.round, fault
