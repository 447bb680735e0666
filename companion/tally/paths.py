"""One row of one player's board through the whole game.

A row depends on no other, so each is decoded apart: the Viterbi algorithm, forwards and backwards, gives the cheapest
path through every state. Later photos thus settle earlier ones just as earlier ones settle later.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from companion.history.photos import Sight
from companion.rules import Tiles
from companion.tally import costs
from companion.tally.links import START
from companion.tally.rows import Row, against_the_rules, bare, readings, seen_as, states_from, step_cost, untiled
from companion.tally.sights import Moment, Ruleset


class Stop(NamedTuple):
    """A moment at which a row was seen, or about which somebody has spoken."""

    moment: Moment
    sights: tuple[Sight, ...] = ()  # in the order sent
    part: float = costs.PART_TILED  # 0 where its board is known to have been partly tiled
    wall: Tiles | None = None  # as people have given them
    line: Tiles | None = None
    column: int | None = None


Path: TypeAlias = tuple[tuple[Moment, Row], ...]


def _seen(rules: Ruleset, row: int, stop: Stop, state: Row) -> float:
    ended, retaken = stop.moment.ended, stop.sights[:-1]
    total = sum(seen_as(rules, sight, row, ended, state, stop.part) for sight in stop.sights[-1:])
    total += sum(min(seen_as(rules, sight, row, ended, state, 0.0), costs.RETAKEN) for sight in retaken)
    return total + against_the_rules(rules, stop.sights[-1] if stop.sights else None, row, state)


def _own(rules: Ruleset, row: int, stop: Stop) -> list[Row]:
    return [state for sight in stop.sights for state in readings(rules, sight, row, stop.moment.ended, stop.part)]


def _as_told(rules: Ruleset, row: int, stop: Stop, state: Row) -> Row:
    wall, line = stop.wall or state.wall, state.line if stop.line is None else stop.line
    state = state if (wall, line) == state[:2] else untiled(rules, row, wall, line)
    if stop.column is None or len(line) <= row or wall[stop.column]:
        return state
    return state._replace(after=(*wall[: stop.column], line[0], *wall[stop.column + 1 :]))


@lru_cache(maxsize=4096)
def _states(rules: Ruleset, row: int, stop: Stop, others: frozenset[Row]) -> Mapping[Row, float]:
    """Those that its own sights suggest, and those that the other stops' likeliest states do."""
    own = _own(rules, row, stop)
    walls = {wall for state in (*own[:2], *others) for wall in (state.wall, state.after) if wall}
    lines = {(), *(state.line for state in (*own[:2], *others))}
    lines |= {(tile,) * (row + 1) for state in others for tile in (*state.wall, *state.line) if tile}
    found: dict[Row, float] = {}
    for state in (*own, *states_from(rules, row, stop.moment.ended, sorted(walls), sorted(lines))):
        told, total = _as_told(rules, row, stop, state), _seen(rules, row, stop, state)
        found[told] = min(total, found.get(told, total))
    limit = min(found.values()) + costs.WIDEST
    return {state: total for state, total in found.items() if total <= limit}


@lru_cache(maxsize=1024)
def paths(rules: Ruleset, row: int, stops: tuple[Stop, ...]) -> Mapping[Path, float]:
    """The cheapest path, and those that a cube or the count of tiles could make its rival, with their costs."""
    likeliest = [_as_told(rules, row, stop, next(iter(_own(rules, row, stop)), bare(rules))) for stop in stops]
    moments = [START, *(stop.moment for stop in stops)]
    layers: list[Mapping[Row, float]] = [{bare(rules): 0.0}]
    for at, stop in enumerate(stops):
        layers.append(_states(rules, row, stop, frozenset((bare(rules), *likeliest[max(at - 2, 0) : at + 3]))))

    def step(at: int, before: Row, after: Row) -> float:
        then, now = moments[at - 1], moments[at]
        return step_cost(rules, row, before, after, now.round - then.round, then.ended)[0] + layers[at][after]

    ahead: list[dict[Row, tuple[float, tuple[Row, ...]]]] = [{bare(rules): (0.0, ())}]
    for at in range(1, len(layers)):
        ways = {}
        for after in layers[at]:
            total, path = _least([(total + step(at, old, after), path) for old, (total, path) in ahead[-1].items()])
            ways[after] = total, (*path, after)
        limit = min(total for total, _ in ways.values()) + 2 * costs.WIDEST
        ahead.append({state: way for state, way in ways.items() if way[0] <= limit})
    behind: dict[Row, tuple[float, tuple[Row, ...]]] = dict.fromkeys(ahead[-1], (0.0, ()))
    found: dict[tuple[Row, ...], float] = {}
    for at in range(len(stops), 0, -1):
        found |= {ahead[at][state][1] + rest: ahead[at][state][0] + total for state, (total, rest) in behind.items()}
        behind = {
            old: _least([(total + step(at, old, new), (new, *rest)) for new, (total, rest) in behind.items()])
            for old in ahead[at - 1]
        }
    ranked = sorted(found.items(), key=lambda item: item[1])
    limit = ranked[0][1] + costs.WIDEST
    return {tuple(zip(moments[1:], path, strict=True)): total for path, total in ranked if total <= limit}


def _least(ways: Sequence[tuple[float, tuple[Row, ...]]]) -> tuple[float, tuple[Row, ...]]:
    return min(ways, key=lambda way: way[0])
