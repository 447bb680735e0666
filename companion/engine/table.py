"""A position packed into one array of integers, and the draft that all the games share.

A heap of tiles is one integer, with five bits for the count of each colour. So is a move: see `coded`.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from companion.engine.compiling import compile_kernel, compiled, each_game_has
from companion.rules import CENTRE, FLOOR, NOWHERE, Game, Move, Phase, State, kernel
from companion.rules.kernel import NOBODY, deal_size, next_in_play, next_starter

compile_kernel(kernel)

Ints: TypeAlias = Any  # an array in compiled code, and a list while a position is being packed
Constants: TypeAlias = Any  # a game's own NamedTuple: what stays the same all through one game

TURN, PLAYERS, PHASE, ROUND, STARTER, MARKER, RESIGNED, FACTORIES, FACTORY_SIZE = range(9)
OFFER, BAG, STOCK, FORECAST = range(9, 13)  # heaps: on the table; in the bag; with the discards; likeliest next deal
SOURCES = 13  # nine factories' heaps, then the centre's
LAST_ROUND = 23  # a bit for each player whose board, as it stands, ends the game
SCORE, BANKED, TIE_BREAK = 24, 28, 32  # for each player; BANKED is the final score if the game ended now
BOARDS = 36
DEAL, DRAFT, TILING, OVER = range(4)
THE_CENTRE, NO_SOURCE, THE_FLOOR = 9, 10, 15  # in a move
MOST_COLOURS, MOST_MOVES, LARGEST_TAKE = 6, 512, 9


class Inputs(NamedTuple):
    """Some of the network's inputs, each a number below `values`."""

    number: int
    values: int
    alike: bool = False  # they share their weights


TABLE_INPUTS = (
    Inputs(MOST_COLOURS, 13),  # the centre
    Inputs(MOST_COLOURS, 16 * 12, alike=True),  # a colour's sizes of take, and its tiles on factories
    Inputs(MOST_COLOURS, 12),  # the next deal
    Inputs(1, 10 * 7 * 4),  # factories left, colours left, phase
    Inputs(1, 10 * 2 * 4),  # round, last round, phase
    Inputs(1, 21),  # the lead
)
FIRST_BOARD_INPUT = sum(inputs.number for inputs in TABLE_INPUTS)


@each_game_has
def moves(game: Constants, s: Ints, out: Ints) -> int:
    """Writes the legal moves, less those from a factory that is the twin of another, and returns how many."""
    raise NotImplementedError


@each_game_has
def play(game: Constants, s: Ints, move: int) -> None:
    """Makes the move in place, and ends the round if that is due."""
    raise NotImplementedError


@each_game_has
def describe(game: Constants, s: Ints, player: int, sizes: int, out: Ints, at: int) -> int:
    """Writes the inputs for one board from `at`, and returns where they end. `sizes` is as `offered` gives it."""
    raise NotImplementedError


@each_game_has
def settle(game: Constants, s: Ints) -> None:
    """Works out what follows from the boards of a position that has just been packed."""
    raise NotImplementedError


@compiled
def count_of(heap: int, colour: int) -> int:
    return heap >> 5 * colour & 31


@compiled
def heap_of(colour: int, count: int) -> int:
    return count << 5 * colour


@compiled
def size_of(heap: int) -> int:
    size = 0
    for colour in range(MOST_COLOURS):
        size += count_of(heap, colour)
    return size


@compiled
def bits_in(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@compiled
def coded(source: int, colour: int, to: int, more: int) -> int:
    return source | colour << 4 | to << 7 | more << 11


@compiled
def decoded(move: int) -> tuple[int, int, int, int]:
    return move & 15, move >> 4 & 7, move >> 7 & 15, move >> 11


@compiled
def distinct_heap(s: Ints, source: int) -> int:
    """What lies at a source, or nothing where an earlier factory has the same."""
    heap: int = s[SOURCES + source]
    for earlier in range(source if heap and source != THE_CENTRE else 0):
        if s[SOURCES + earlier] == heap:
            return 0
    return heap


@compiled
def take(s: Ints, source: int, colour: int) -> tuple[int, int]:
    """How many tiles, and how many markers, the player to move picks up."""
    count = count_of(s[SOURCES + source], colour)
    rest = s[SOURCES + source] - heap_of(colour, count)
    s[SOURCES + source] = 0
    s[SOURCES + THE_CENTRE] += rest
    s[OFFER] -= heap_of(colour, count)
    if source != THE_CENTRE or s[MARKER] != NOBODY:
        return count, 0
    s[MARKER] = s[TURN]
    return count, 1


@compiled
def pass_turn(s: Ints) -> None:
    s[TURN] = next_in_play(s[TURN] + 1, s[PLAYERS], s[RESIGNED])


@compiled
def close_round(s: Ints, over: bool) -> None:
    s[STARTER] = s[TURN] = next_in_play(next_starter(s[STARTER], s[MARKER]), s[PLAYERS], s[RESIGNED])
    s[MARKER] = NOBODY
    s[ROUND] += 1
    s[PHASE] = OVER if over or not s[STOCK] else DEAL
    forecast(s)


@compiled
def forecast(s: Ints) -> None:
    """The bag is dealt out first, and then a fair share of the discards."""
    bag, discards = s[BAG], s[STOCK] - s[BAG]
    due = deal_size(s[FACTORIES], s[FACTORY_SIZE], size_of(s[STOCK]))
    from_bag = min(due, size_of(bag))
    bag_share, discard_share = from_bag / max(size_of(bag), 1), (due - from_bag) / max(size_of(discards), 1)
    s[FORECAST] = 0
    for colour in range(MOST_COLOURS):
        expected = count_of(bag, colour) * bag_share + count_of(discards, colour) * discard_share
        s[FORECAST] += heap_of(colour, int(expected + 0.5))


@compiled
def deal(s: Ints) -> None:
    for tile in range(deal_size(s[FACTORIES], s[FACTORY_SIZE], size_of(s[STOCK]))):
        s[BAG] = s[BAG] or s[STOCK]
        drawn, colour = np.random.randint(0, size_of(s[BAG])), 0
        while drawn >= count_of(s[BAG], colour):
            drawn -= count_of(s[BAG], colour)
            colour += 1
        one = heap_of(colour, 1)
        s[SOURCES + tile // s[FACTORY_SIZE]] += one
        s[OFFER] += one
        s[BAG] -= one
        s[STOCK] -= one
    s[PHASE] = DRAFT
    forecast(s)


@compiled
def banked_lead(s: Ints, player: int) -> int:
    """Over the best of the others who are still in play."""
    best = -9999
    for other in range(s[PLAYERS]):
        if other != player and not s[RESIGNED] >> other & 1:
            best = max(best, s[BANKED + other])
    return int(s[BANKED + player] - best)


@compiled
def offered(s: Ints) -> int:
    """Bit `6 * size + colour` says that some source has just so many tiles of that colour."""
    sizes = 0
    for source in range(THE_CENTRE + 1):
        heap = s[SOURCES + source]
        if heap:
            for colour in range(MOST_COLOURS):
                sizes |= 1 << (6 * min(count_of(heap, colour), LARGEST_TAKE) + colour)
    return sizes & ~63


@compiled
def colours_with(sizes: int, size: int) -> tuple[int, int]:
    """A bit for each colour of which one take has just this size, and for each of which one has more."""
    more = sizes >> 6 * (size + 1)
    more |= more >> 6
    more |= more >> 12
    more |= more >> 24
    return sizes >> 6 * size & 63, more & 63


@compiled
def supply(s: Ints, sizes: int, colour: int, missing: int) -> int:
    """Below 32: how well the table, or between rounds the next deal, serves a row that lacks so many of a colour."""
    if s[PHASE] != DRAFT:
        return 24 + min(count_of(s[FORECAST], colour), 7)
    exact, more = colours_with(sizes, missing)
    return 8 * (2 if exact >> colour & 1 else more >> colour & 1) + min(count_of(s[OFFER], colour), 7)


@compiled
def describe_table(game: Constants, s: Ints, out: Ints) -> None:
    """The network's inputs, with the boards in order from the player to move."""
    sizes, colours, factories = offered(s), 0, 0
    for colour in range(MOST_COLOURS):
        centre, total, own = count_of(s[SOURCES + THE_CENTRE], colour), count_of(s[OFFER], colour), sizes >> colour
        out[colour] = min(centre, 12)
        out[6 + colour] = (own >> 6 & 1 | own >> 11 & 2 | own >> 16 & 4 | own >> 21 & 8) * 12 + min(total - centre, 11)
        out[12 + colour] = min(count_of(s[FORECAST], colour), 11)
        colours += total > 0
    for source in range(THE_CENTRE):
        factories += s[SOURCES + source] != 0
    out[18] = (factories * 7 + colours) * 4 + s[PHASE]
    out[19] = (min(s[ROUND], 9) * 2 + (s[LAST_ROUND] != 0)) * 4 + s[PHASE]
    out[20] = min(max(banked_lead(s, s[TURN]) + 42, 0), 83) // 4
    at, player = FIRST_BOARD_INPUT, s[TURN]
    for _ in range(s[PLAYERS]):
        at = describe(game, s, player, sizes, out, at)
        player = player + 1 if player + 1 < s[PLAYERS] else 0


def packed_heap(game: Game, tiles: Iterable[str]) -> int:
    listed = list(tiles)
    return sum(heap_of(number, min(listed.count(colour), 31)) for number, colour in enumerate(game.colours))


def packed_table(game: Game, state: State, board_size: int, discarded: Sequence[str] = ()) -> list[int]:
    """All but the boards. `discarded` still lie on boards, but are among the discards by the next deal."""
    s = [0] * (BOARDS + board_size * state.players)
    marker, resigned = NOBODY if state.marker is None else state.marker, sum(1 << p for p in state.resigned)
    s[:OFFER] = (
        *(state.turn, state.players, list(Phase).index(state.phase), state.round, state.starter, marker, resigned),
        *(len(state.factories), game.factory_size),
    )
    stock = list(game.stock(state).elements())
    s[BAG] = packed_heap(game, stock if state.bag is None else state.bag)
    s[STOCK] = packed_heap(game, (*stock, *discarded))
    s[SOURCES : SOURCES + len(state.factories)] = [packed_heap(game, tiles) for tiles in state.factories]
    s[SOURCES + THE_CENTRE] = packed_heap(game, state.centre)
    s[OFFER] = sum(s[SOURCES : SOURCES + THE_CENTRE + 1])
    s[SCORE : SCORE + state.players] = state.scores
    return s


def packed_move(game: Game, state: State, move: Move, more: int = 0) -> int:
    """A move from the twin of an earlier factory is the same as one from that factory."""
    if move.source == NOWHERE:
        return coded(NO_SOURCE, 0, THE_FLOOR, 0)
    source = THE_CENTRE if move.source == CENTRE else state.factories.index(state.factories[move.source])
    return coded(source, game.colours.index(move.colour), THE_FLOOR if move.to == FLOOR else move.to, more)
