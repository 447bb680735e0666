"""One row of one board, line and wall together, through all the photos of it.

A row depends on no other, so each is decoded apart: the Viterbi algorithm, forwards and backwards, gives the cheapest
path through every state. Later photos thus settle earlier ones just as earlier ones settle later.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from companion.rules import Code, Game, OptionValue, Tiles, Violation, Why
from companion.rules.lines import colour_of
from companion.tally import costs
from companion.tally.photos import Sight, cost, laid, size_of, surely

MOST_STATES = 48  # for one photo


@dataclass(frozen=True)
class Ruleset:
    """A game with its house options."""

    game: Game
    chosen: tuple[tuple[str, OptionValue], ...] = ()

    @property
    def options(self) -> Mapping[str, OptionValue]:
        return dict(self.chosen)


class RowState(NamedTuple):
    wall: Tiles
    line: Tiles


RowPath: TypeAlias = tuple[RowState, ...]
Ways: TypeAlias = dict[RowState, tuple[float, RowPath]]  # the cheapest path to each state, after its cost


@lru_cache(maxsize=8192)
def forbidden(rules: Ruleset, row: int, state: RowState) -> tuple[Violation, ...]:
    return rules.game.problems(laid(("wall", row), state.wall) | laid(("lines", row), state.line), rules.options)


@lru_cache(maxsize=8192)
def _tiled(rules: Ruleset, row: int, state: RowState) -> tuple[Tiles, ...]:
    """The wall rows that the end of the round may leave."""
    wall, line = state
    if len(line) <= row:
        return (wall,)
    colour = colour_of(line)
    if rules.game.chooses_columns:
        columns = [column for column, tile in enumerate(wall) if not tile and colour not in wall]
    else:
        reasons = rules.game.appraise(laid(("wall", row), wall) | laid(("lines", row), line), rules.options).round
        columns = [reason.column or 0 for reason in reasons if reason.why is Why.TILE]
    return tuple((*wall[:column], colour, *wall[column + 1 :]) for column in columns) or (wall,)


def walls_after(rules: Ruleset, row: int, state: RowState, later: Sight) -> tuple[Tiles, ...]:
    """On the grey wall, other rows may have the colour in every free column, and the line then falls."""
    walls = _tiled(rules, row, state)
    if not rules.game.chooses_columns or state.wall in walls:
        return walls
    colour, size = colour_of(state.line), len(state.wall)
    free = [column for column, tile in enumerate(state.wall) if not tile]
    others = [other for other in range(size) if other != row]
    blocked = all(min(cost(later.chances(("wall", r, c)), colour) for r in others) < costs.MARGIN for c in free)
    return (*walls, state.wall) if blocked else walls


@lru_cache(maxsize=4096)
def _kept(row: int, line: Tiles, later: Tiles) -> bool:
    """An unfinished line is still there, and may have grown."""
    return not line or len(line) > row or Counter(line) <= Counter(later)


def irregularities(rules: Ruleset, row: int, before: RowState, after: RowState, later: Sight) -> Iterator[Violation]:
    """How a row fails to follow from the round before. One that was forbidden may be put right in any way."""
    if _breaks_a_rule(rules, row, before):
        return
    if after.wall not in (walls := walls_after(rules, row, before, later)):
        wall = min(walls, key=lambda wall: sum(a != b for a, b in zip(wall, after.wall, strict=True)))
        differing = [column for column, tile in enumerate(after.wall) if tile != wall[column]]
        strays = [column for column in differing if after.wall[column]]
        column = (strays or differing)[0]
        kind = "missing" if not strays else "" if len(before.line) > row else "not-full"
        due = tuple(other for other in differing if wall[other] and not after.wall[other]) if strays else ()
        colour, cells = after.wall[column] or wall[column], tuple(("wall", row, other) for other in differing)
        yield Violation(Code.WRONG_WALL_CELL, None, kind, row, column, colour=colour, allowed=due, cells=cells)
    elif not _kept(row, before.line, after.line):
        cells = tuple(laid(("lines", row), before.line))
        yield Violation(Code.UNEXPLAINED, None, "cleared", row, colour=before.line[0], count=len(cells), cells=cells)


@lru_cache(maxsize=2048)
def _lines(game: Game, sight: Sight, row: int) -> tuple[Mapping[Tiles, float], Tiles | None]:
    """What the line may hold, wherever in it the tiles lie; and what it holds if every cell is plain."""
    if (told := sight.rows.get(("lines", row))) is not None:
        return {told: 0.0}, told
    cells = [sight.cells.get(("lines", row, column)) for column in range(row + 1)]
    empty = sum(cost(cell, "") for cell in cells)
    lines: dict[Tiles, float] = {(): empty}
    for colour in game.colours:
        total = empty
        for count, extra in enumerate(sorted(cost(cell, colour) - cost(cell, "") for cell in cells), 1):
            total += extra + costs.PER_TILE
            lines[(colour,) * count] = total
    plain = [surely(cell) for cell in cells]
    tiles = tuple(filter(None, plain))
    if len(set(tiles)) > 1:
        likeliest = (max(cell, key=cell.__getitem__) for cell in cells if cell)
        lines[tuple(filter(None, likeliest))] = 0.0
    limit = min(lines.values()) + costs.WIDEST
    return {line: total for line, total in lines.items() if total <= limit}, None if None in plain else tiles


def _wall_cost(sight: Sight, row: int, wall: Tiles) -> float:
    if (told := sight.rows.get(("wall", row))) is not None:
        return 0.0 if wall == told else float("inf")
    return sum(cost(sight.cells.get(("wall", row, column)), tile) for column, tile in enumerate(wall))


def _as_seen(sight: Sight, row: int, expected: Tiles) -> Tiles:
    """The wall's row as the photo has it, where the photo tells against what was expected."""
    cells = [sight.chances(("wall", row, column)) for column in range(len(expected))]
    return tuple(
        max(cell, key=cell.__getitem__) if cell and cost(cell, tile) > costs.MARGIN else tile
        for cell, tile in zip(cells, expected, strict=True)
    )


def _first_walls(rules: Ruleset, sight: Sight, row: int, width: float) -> Mapping[Tiles, float]:
    """With nothing known before: those that cost no more than `width` to read so, and what else each costs."""
    if (told := sight.rows.get(("wall", row))) is not None:
        return {told: 0.0}
    walls: dict[Tiles, float] = {(): 0.0}
    for column in range(size_of(rules.game)):
        cell = sight.cells.get(("wall", row, column))
        tiles = {tile: cost(cell, tile) + costs.PER_TILE * bool(tile) for tile in ("", *rules.game.colours)}
        grown = ((total + extra, (*wall, tile)) for wall, total in walls.items() for tile, extra in tiles.items())
        walls = {wall: total for total, wall in sorted(way for way in grown if way[0] <= width)[:MOST_STATES]}
    return {wall: costs.BREACH * bool(forbidden(rules, row, RowState(wall, ()))) for wall in walls}


@lru_cache(maxsize=4096)
def _states(rules: Ruleset, sight: Sight, row: int, wall: Tiles) -> tuple[tuple[RowState, float, float], ...]:
    """Each state with this wall, what it costs to read the photo so, and what its line costs if that is new."""
    lines, plain = _lines(rules.game, sight, row)
    if (seen := _wall_cost(sight, row, wall)) == float("inf"):
        return ()
    states = []
    for line, extra in lines.items():
        breach = _bad_line(rules, row, wall, line)
        states.append((RowState(wall, line), seen + extra, breach * costs.BREACH * (1 if line == plain else 2)))
    return tuple(states)


def _bad_line(rules: Ruleset, row: int, wall: Tiles, line: Tiles) -> bool:
    if len(set(line)) != 1 or not any(wall):
        return len(set(line)) > 1
    tiles = tuple(sorted(filter(None, wall)))  # where they lie does not matter, and the cache then serves more often
    return any(fault.cells[0][0] == "lines" for fault in forbidden(rules, row, RowState(tiles, line[:1])))


def _breaks_a_rule(rules: Ruleset, row: int, state: RowState) -> bool:
    wall, line = state
    return _bad_line(rules, row, wall, line) or bool(forbidden(rules, row, RowState(wall, ())))


def _steps(rules: Ruleset, sight: Sight, row: int, before: RowState) -> Iterator[tuple[RowState, float]]:
    regular = walls_after(rules, row, before, sight)
    odd = costs.PUT_RIGHT if _breaks_a_rule(rules, row, before) else costs.IRREGULAR
    leftover = before.line if len(before.line) <= row else ()
    for wall in dict.fromkeys((*regular, *(_as_seen(sight, row, wall) for wall in regular))):
        for state, seen, breach in _states(rules, sight, row, wall):
            follows = wall in regular and _kept(row, before.line, state.line)
            old = bool(leftover) and set(leftover) == set(state.line)
            yield state, seen + breach * (not old) + odd * (not follows)


def _cheapest(ways: Ways, width: float = costs.WIDEST) -> Ways:
    ranked = sorted(ways.items(), key=lambda item: item[1][0])[:MOST_STATES]
    return {state: way for state, way in ranked if way[0] <= ranked[0][1][0] + width}


@lru_cache(maxsize=2048)
def _first(rules: Ruleset, sight: Sight, row: int, late: bool, width: float) -> Ways:
    empty = sight.rows.get(("wall", row), ("",) * size_of(rules.game))
    walls = _first_walls(rules, sight, row, width) if late else {empty: 0.0}
    states = ((prior, *each) for wall, prior in walls.items() for each in _states(rules, sight, row, wall))
    return _cheapest({state: (prior + seen + breach, (state,)) for prior, state, seen, breach in states}, width)


@lru_cache(maxsize=2048)
def _forwards(rules: Ruleset, sights: tuple[Sight, ...], row: int, late: bool) -> Ways:
    """The cheapest path to each state of the last sight."""
    if len(sights) == 1:
        return _first(rules, sights[0], row, late, costs.WIDEST)
    ways: Ways = {}
    for before, (total, path) in _forwards(rules, sights[:-1], row, late).items():
        for state, extra in _steps(rules, sights[-1], row, before):
            if state not in ways or total + extra < ways[state][0]:
                ways[state] = total + extra, (*path, state)
    return _cheapest(ways)


def likeliest(rules: Ruleset, sight: Sight, row: int) -> tuple[RowState, float]:
    """With nothing known of earlier rounds."""
    state, (total, _) = next(iter(_first(rules, sight, row, True, costs.BREACH).items()))
    return state, total


def following(rules: Ruleset, earlier: Sight, later: Sight, row: int) -> float:
    """What it costs to have one sight of this row a round after another."""
    ways = _first(rules, earlier, row, True, costs.BREACH).items()
    onwards = (total + extra for state, (total, _) in ways for _, extra in _steps(rules, later, row, state))
    return min(onwards) - likeliest(rules, earlier, row)[1]


@lru_cache(maxsize=256)
def paths(rules: Ruleset, sights: tuple[Sight, ...], row: int, late: bool) -> Mapping[RowPath, float]:
    """The cheapest path, and those that a cube could make a rival to it, with what each costs more."""
    found: dict[RowPath, float] = {}
    onwards: Ways = {}
    for count in range(len(sights), 0, -1):
        ways, later, onwards = _forwards(rules, sights[:count], row, late), onwards, {}
        for state, (total, path) in ways.items():
            steps = _steps(rules, sights[count], row, state) if count < len(sights) else ()
            rests = [(extra + later[to][0], (to, *later[to][1])) for to, extra in steps if to in later]
            if rests or count == len(sights):
                onwards[state] = rest = min(rests, default=(0.0, ()))
                found[path + rest[1]] = total + rest[0]
    least = min(found.values())
    ranked = sorted(found.items(), key=lambda item: item[1])
    return {path: total - least for path, total in ranked if total - least <= costs.MARGIN + costs.CUBE}
