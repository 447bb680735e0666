"""What it costs for two sights to be of one player's board, and for a photo to be of a moment."""

from functools import lru_cache, partial

from companion.history.photos import Photo, Sight
from companion.rules import MARKER, Cell, Game
from companion.tally import costs
from companion.tally.rows import bare, laid, readings, step_cost
from companion.tally.sights import Moment, Ruleset, outline, surely

START = Moment(-1, True)
PLAIN_ENOUGH = 0.75  # beside a plainer board, one with a smaller share of plain cells is only a glimpse
SHORT_ROUNDS = 3  # at most, that are dealt from a supply that is running out
MOST_READINGS = 8  # a row with more says nothing of whose board it is


def glimpses(photo: Photo) -> list[bool]:
    shares = [outline(sight).plain for sight in photo.boards]
    return [share < min(PLAIN_ENOUGH, max(shares)) for share in shares]


def offer_costs(game: Game, photo: Photo, players: int) -> tuple[float, float]:
    """What the factories and the centre say against a round's end, and against the middle of a round."""
    counts, whole = [len(tiles) for tiles in photo.factories], len(photo.factories) >= game.factory_count(players)
    if set(photo.centre) - {MARKER}:
        return costs.ON_FACTORIES if any(counts) else costs.IN_CENTRE
    if not any(counts):
        return costs.NOTHING_ON_OFFER if whole else costs.NOTHING_IN_VIEW
    if any(outline(sight).full for sight in photo.boards) and not all(counts):
        return costs.ON_FACTORIES
    return costs.DEALT if whole and all(counts) else costs.MAY_BE_DEALT


def table_cost(game: Game, photo: Photo, players: int) -> float:
    """What a photo says against there being so many players."""
    boards, factories = len(photo.boards), len(photo.factories)
    if factories > game.factory_count(players) + 1:
        return costs.OTHER_FACTORIES
    if boards == 1 or boards >= players:
        return 0.0
    whole_table = factories == game.factory_count(boards) != game.factory_count(players)
    return costs.OTHER_FACTORIES if whole_table else costs.CUT_OFF * (players - boards)


def colours_cost(sight: Sight) -> float:
    """Of a board that no other photo foretells."""
    return costs.NEW_COLOUR * outline(sight).colours


@lru_cache(maxsize=65536)
def link(rules: Ruleset, players: int, earlier: Sight | None, then: Moment, later: Sight, now: Moment) -> float:
    """With no earlier sight, the board was bare at the start."""
    rounds = now.round - then.round
    rows_cost = partial(_rows_cost, rules, earlier, then.ended, later, now.ended, min(rounds, rules.size + 1))
    total = rows_cost(costs.PART_TILED)
    if now.ended and outline(later).full and total > costs.PART_TILED:
        total = min(total, rows_cost(0.0) + costs.PART_TILED * bool(rounds or not then.ended))
    if earlier and rounds and _ends_game(rules, earlier):
        total += costs.PLAYED_ON
    if earlier and not rounds:
        total += costs.OTHER_FLOOR * _floors_disagree(earlier, then, later)
    if (rounds or not then.ended) and min(outline(each).plain for each in (earlier or later, later)) >= PLAIN_ENOUGH:
        total += _gain_cost(rules.game, players, earlier, then, later, now)
    return total


@lru_cache(maxsize=32768)
def _rows_cost(
    rules: Ruleset, earlier: Sight | None, was_over: bool, later: Sight, over: bool, rounds: int, part: float
) -> float:
    total = 0.0
    for row in range(rules.size):
        befores = readings(rules, earlier, row, was_over, 0.0) if earlier else {bare(rules): 0.0}
        afters = readings(rules, later, row, over, part)
        if (
            max(len({state[:2] for state in each if len(state.line) <= row}) for each in (befores, afters))
            > MOST_READINGS
        ):
            total += costs.NEW_COLOUR
            continue
        least, paid = float("inf"), next(iter(befores.values()))  # the link before this one has paid for that
        for before, first in befores.items():
            for after, second in afters.items():
                if first + second >= least:
                    break
                extra, begun = step_cost(rules, row, before, after, rounds, was_over)
                least = min(least, first + second + extra + costs.NEW_COLOUR * begun)
        total += least - paid
    return total


@lru_cache(maxsize=1024)
def _ends_game(rules: Ruleset, sight: Sight) -> bool:
    cells: dict[Cell, str] = {}
    for row in range(rules.size):
        for zone, spaces in (("wall", sight.wall[row]), ("lines", sight.lines[row][: row + 1])):
            cells |= laid(zone, row, tuple(surely(cell) or "" for cell in spaces))
    return not rules.game.chooses_columns and rules.game.appraise(cells, rules.options).finished


def _floors_disagree(earlier: Sight, then: Moment, later: Sight) -> bool:
    """A floor only grows until it is cleared."""
    old, new = outline(earlier), outline(later)
    if None in (*earlier.floor, *later.floor) or (not new.full and new.on_floor <= 1):
        return False
    return old.on_floor > new.on_floor or (then.ended and old.on_floor not in (0, 1, new.on_floor))


def _gain_cost(game: Game, players: int, earlier: Sight | None, then: Moment, later: Sight, now: Moment) -> float:
    """A player takes about the same number of tiles in each round, until the supply runs short."""
    had = outline(earlier) if earlier else None
    gained = outline(later).tiles - (had.tiles if had else 0)
    rounds = now.round - then.round + (now.ended - then.ended) / 2
    deal = game.factory_count(players) * game.factory_size
    share = (costs.GAIN_SHARE if game.floor_costs else costs.HEAP_GAIN_SHARE) * deal / players
    variance = costs.GAIN_SPREAD**2 * rounds + share**2 / 12 * (2 - now.ended - then.ended)
    off = gained - share * rounds
    off -= min(max(off, -(had.spare if had else 0)), outline(later).spare)
    if off < 0 and sum(game.supply.values()) - players * outline(later).held < deal:
        variance += share**2 * min(rounds, SHORT_ROUNDS) ** 2 / 2
    return min(off**2 / (2 * variance), costs.ODD_GAIN)
