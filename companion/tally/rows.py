"""One row of a board, line and wall together: what a sight says of it, and how it may change between two moments."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from companion.history.photos import Sight
from companion.rules import Cell, Code, Tiles, Violation, Why
from companion.rules.lines import colour_of
from companion.tally import costs
from companion.tally.sights import Moment, Ruleset, cost, line_costs, outline, surely, wall_cost, wall_readings

UNREAD = 30.0  # the cost of a mixed line that a sight does not show


class Row(NamedTuple):
    """At a round's end, it is the row before tiling, even if the photo was taken afterwards."""

    wall: Tiles  # with "" for each empty cell
    line: Tiles
    after: Tiles | None  # the wall once it is tiled. None: the player picks a column, and no photo shows which


def laid(zone: str, row: int, tiles: Tiles) -> dict[Cell, str]:
    return {(zone, row, column): tile for column, tile in enumerate(tiles) if tile}


def bare(rules: Ruleset) -> Row:
    return Row(("",) * rules.size, (), ("",) * rules.size)


def _with(wall: Tiles, column: int, tile: str) -> Tiles:
    return (*wall[:column], tile, *wall[column + 1 :])


@lru_cache(maxsize=16384)
def untiled(rules: Ruleset, row: int, wall: Tiles, line: Tiles) -> Row:
    if len(line) <= row:
        return Row(wall, line, wall)
    if rules.game.chooses_columns:
        return Row(wall, line, None)
    reasons = rules.game.appraise(laid("wall", row, wall) | laid("lines", row, line), rules.options).round
    placed = next((reason for reason in reasons if reason.why is Why.TILE), None)
    return Row(wall, line, _with(wall, placed.column or 0, colour_of(line)) if placed else wall)


@lru_cache(maxsize=16384)
def forbidden(rules: Ruleset, row: int, wall: Tiles, line: Tiles = ()) -> tuple[Violation, ...]:
    return rules.game.problems(laid("wall", row, wall) | laid("lines", row, line), rules.options)


@lru_cache(maxsize=16384)
def _bad_line(rules: Ruleset, row: int, wall: Tiles, line: Tiles) -> bool:
    if len(set(line)) != 1 or not any(wall):
        return len(set(line)) > 1
    tiles = tuple(sorted(filter(None, wall)))  # where they lie does not matter, and the cache then serves more often
    return any(fault.cells[0][0] == "lines" for fault in forbidden(rules, row, tiles, line[:1]))


def _tiled_wrongly(rules: Ruleset, row: int, state: Row) -> bool:
    regular = untiled(rules, row, state.wall, state.line).after
    return state.after != regular and (regular is not None or bool(forbidden(rules, row, state.after or ())))


def _dropped(rules: Ruleset, row: int, state: Row) -> bool:
    return rules.game.chooses_columns and len(state.line) > row and state.after == state.wall


# What a sight says


def _blocked(sight: Sight, row: int, wall: Tiles, colour: str) -> bool:
    """Whether other rows have this colour in every free column."""
    others = [cells for other, cells in enumerate(sight.wall) if other != row]
    free = (column for column, tile in enumerate(wall) if not tile)
    return all(min(cost(cells[column], colour) for cells in others) < costs.MARGIN for column in free)


@lru_cache(maxsize=32768)
def seen_as(rules: Ruleset, sight: Sight, row: int, ended: bool, state: Row, part: float) -> float:
    """What it costs to read this sight as this state. `part` is for a tiled row beside a line that is still full."""
    lines, (wall, line, after) = line_costs(rules.game, sight, row), state
    on_line = lines.get(line, UNREAD)
    if not line and row:
        spares = (lines[(tile,) * row] for tile in wall if tile and _bad_line(rules, row, wall, (tile,)))
        on_line = min(on_line, costs.SPARE_LEFT + min(spares, default=UNREAD))
    as_it_lay = wall_cost(sight, row, wall) + on_line
    if not ended or len(line) <= row or after is None:
        return as_it_lay
    colour = colour_of(line)
    rests = [lines[()], costs.SPARE + lines[(colour,) * row]]
    if _bad_line(rules, row, after, (colour,)):
        rests += [costs.SPARE_LEFT + lines[(colour,) * count] for count in range(1, row)]
    tiled = wall_cost(sight, row, after) + min(rests)
    if full := outline(sight).full - {row}:
        tiled += part * (costs.FROM_THE_TOP if row < min(full) else 1)
    if _dropped(rules, row, state) and not _blocked(sight, row, wall, colour):
        tiled += UNREAD
    return min(as_it_lay, tiled)


def against_the_rules(rules: Ruleset, sight: Sight | None, row: int, state: Row) -> float:
    """The cost of a state's own mistakes and mishaps. It is paid once, however many photos show the state."""
    total = costs.IRREGULAR * _tiled_wrongly(rules, row, state) + costs.DROPPED * _dropped(rules, row, state)
    if _bad_line(rules, row, state.wall, state.line):
        plain = sight is None or None not in map(surely, sight.lines[row][: row + 1])
        total += costs.BREACH * (1 if plain else 2)
    return total


def states_from(rules: Ruleset, row: int, ended: bool, walls: Iterable[Tiles], lines: Iterable[Tiles]) -> Iterator[Row]:
    """Each state that could look like one of these walls with one of these lines."""
    lines = list(lines)
    for wall in walls:
        yield from (untiled(rules, row, wall, line) for line in lines)
        for column, tile in enumerate(wall if ended else ()):
            state = Row(_with(wall, column, ""), (tile,) * (row + 1), wall)
            if tile and (forbidden(rules, row, wall) or not _tiled_wrongly(rules, row, state)):
                yield state
        if ended and rules.game.chooses_columns:
            yield from (Row(wall, (colour,) * (row + 1), wall) for colour in rules.game.colours if colour not in wall)


@lru_cache(maxsize=8192)
def readings(rules: Ruleset, sight: Sight, row: int, ended: bool, part: float) -> Mapping[Row, float]:
    """What this sight alone suggests, cheapest first."""
    lines = line_costs(rules.game, sight, row)
    likely = (line for line, total in lines.items() if total <= min(lines.values()) + costs.DOUBTFUL)
    found = {
        state: seen_as(rules, sight, row, ended, state, part) + against_the_rules(rules, sight, row, state)
        for state in states_from(rules, row, ended, wall_readings(rules, sight, row), likely)
    }
    ranked = sorted(found.items(), key=lambda item: item[1])
    return {state: total for state, total in ranked if total <= ranked[0][1] + costs.DOUBTFUL}


# Between two moments


class Change(NamedTuple):
    """How a row came from one state to a later one."""

    tiled: Tiles  # the wall after the earlier state's own round
    left: Tiles  # and the line
    unseen: int  # how many more times the walls were tiled in between
    new: tuple[int, ...]  # the columns that were filled then


def is_whole(row: int, state: Row, moment: Moment, later: Moment) -> bool:
    """Whether this state is the one in which its round ended, and that round is over by the later moment."""
    return later.round > moment.round and (moment.ended or len(state.line) > row)


@lru_cache(maxsize=32768)
def _change(row: int, before: Row, wall: Tiles, rounds: int, ended: bool) -> Change:
    tiled, left, unseen = before.wall, before.line, rounds
    if rounds and (ended or len(left) > row):
        unseen -= 1
        if len(left) > row:
            own = (c for c, tile in enumerate(wall) if tile == colour_of(before.line) and not before.wall[c])
            column, left = next(own, None), ()
            tiled = before.after or (tiled if column is None else _with(tiled, column, wall[column]))
    return Change(tiled, left, unseen, tuple(c for c, tile in enumerate(wall) if tile and not tiled[c]))


def change(row: int, before: Row, then: Moment, after: Row, now: Moment) -> Change:
    return _change(row, before, after.wall, now.round - then.round, then.ended)


@lru_cache(maxsize=65536)
def _irregularity(rules: Ruleset, row: int, before: Row, after: Row, rounds: int, ended: bool) -> Violation | None:
    tiled, left, unseen, new = _change(row, before, after.wall, rounds, ended)
    differing = [column for column, tile in enumerate(after.wall) if tile != tiled[column]]
    lost = [column for column in differing if tiled[column]]
    misplaced = new and forbidden(rules, row, after.wall) and not forbidden(rules, row, tiled)
    if lost or len(new) > unseen or misplaced:
        strays = [column for column in differing if after.wall[column]]
        column, cells = (strays or differing)[0], tuple(("wall", row, other) for other in differing)
        kind = "missing" if not strays else "" if len(before.line) > row or misplaced else "not-full"
        due = tuple(other for other in lost if not after.wall[other]) if strays else ()
        colour = after.wall[column] or tiled[column]
        return Violation(Code.WRONG_WALL_CELL, None, kind, row, column, colour=colour, allowed=due, cells=cells)
    kept = colour_of(left) in (after.wall[c] for c in new) if left and new else Counter(left) <= Counter(after.line)
    if not kept and not (unseen and rules.game.chooses_columns):  # on the grey wall, it may have dropped
        return Violation(Code.UNEXPLAINED, None, "cleared", row, colour=left[0], count=len(left))
    return None


def irregularity(rules: Ruleset, row: int, before: Row, then: Moment, after: Row, now: Moment) -> Violation | None:
    """How a row fails to follow from an earlier state. One that was forbidden may be put right in any way."""
    if _may_be_put_right(rules, row, before):
        return None
    return _irregularity(rules, row, before, after, now.round - then.round, then.ended)


def _may_be_put_right(rules: Ruleset, row: int, state: Row) -> bool:
    return _bad_line(rules, row, state.wall, state.line) or bool(forbidden(rules, row, state.after or state.wall))


@lru_cache(maxsize=65536)
def step_cost(rules: Ruleset, row: int, before: Row, after: Row, rounds: int, ended: bool) -> tuple[float, int]:
    """What it costs for one state to come so many rounds after another, and how many lines were begun in between.

    `ended` is of the earlier one's moment.
    """
    if ended and not rounds:
        same = before[:2] == after[:2] and (before.after == after.after or None in (before.after, after.after))
        return (0.0, 0) if same else _broken(rules, row, before, after)
    if _irregularity(rules, row, before, after, rounds, ended):
        return _broken(rules, row, before, after)
    tiled, left, _, new = _change(row, before, after.wall, rounds, ended)
    vanished = left and colour_of(left) not in (*after.line, *(after.wall[column] for column in new))
    dropped = before.after is None and rounds and tiled == before.wall
    return costs.BREACH * bool(vanished or dropped), max(len(new) + bool(after.line) - bool(left), 0)


def _broken(rules: Ruleset, row: int, before: Row, after: Row) -> tuple[float, int]:
    if _may_be_put_right(rules, row, before):
        return costs.PUT_RIGHT + costs.BREACH * (sum(map(bool, after.wall)) < sum(map(bool, before.wall))), 1
    return costs.IRREGULAR, sum(map(bool, after.wall)) + bool(after.line)
