"""Sintra for the engine. A strip is two heaps: its free spaces, with jokers as a sixth colour, and its pieces."""

from typing import Any, NamedTuple

import numpy as np

from companion.engine import table as t
from companion.engine.compiling import compile_kernel, compiled
from companion.engine.table import Constants, Inputs, Ints
from companion.rules import Game, Move, State
from companion.rules.kernel import stopped_at_zero
from companion.rules.sintra import kernel
from companion.rules.sintra.game import lay
from companion.rules.sintra.kernel import ORNAMENTS, ROUNDS, SPACES, STRIPS
from companion.rules.sintra.moves import choices
from companion.rules.sintra.strips import BACK, JOKER

compile_kernel(kernel)

FREE, PIECES = 0, 8  # for each strip of a board
GLAZED, REMAINING = 16, 17  # a bit for each window with a piece, and for each strip that is still there
GLAZIER, STEPS, LOST, KEPT, ON_STRIPS, BOARD_SIZE = range(18, 24)  # KEPT is the windows' pieces as a heap
WILD = 5  # as a colour: a joker, a round's colour that nobody has seen, or no piece to keep

BOARD_INPUTS = (
    Inputs(8, 3 * 6 * 2 * 2),  # each strip's window, what it lacks, and whether it is in reach or of the round's colour
    Inputs(8, 5 * 32 * 2 * 2 + 1, alike=True),  # what each strip lacks of its main colour, and how well it is served
    Inputs(8, 3 * 7),  # each strip's window, and in how many rounds its main colour is the round's
    Inputs(5, 6 * 6 * 8, alike=True),  # each colour's room in reach and out of it, and its pieces on offer
    Inputs(4, 5 * 2),  # the pieces in each pair of windows, and the side
    Inputs(1, 9 * 9),  # side B: the full windows, and the best colour's pieces
    Inputs(1, 8 * 2 * 2),  # the glazier, whether it can return, and the marker
    Inputs(1, 20),  # the broken-glass track
    Inputs(1, 19),  # the score, as far as the stop at 0 matters
)


class Palaces(NamedTuple):
    backs: Ints  # each player's, as heaps
    round_colours: Ints
    track: Ints
    window_values: Ints
    side_b: bool
    below_zero: bool


@compiled
def _frames(s: Ints, board: int, strip: int) -> int:
    return int((s[board + GLAZED] >> strip & 1) + (~s[board + REMAINING] >> strip & 1))


@compiled
def _best_colour(heap: int) -> tuple[int, int]:
    best, most = 0, 0
    for colour in range(WILD):
        if t.count_of(heap, colour) > most:
            best, most = colour, t.count_of(heap, colour)
    return best, most


@compiled
def _bank(game: Constants, s: Ints, player: int) -> None:
    board = t.BOARDS + BOARD_SIZE * player
    owed = game.track[s[board + STEPS]]
    score = s[t.SCORE + player] + kernel.leftover_points(s[board + ON_STRIPS]) - owed
    if game.side_b:
        score += kernel.palace_points(STRIPS - t.bits_in(s[board + REMAINING]), _best_colour(s[board + KEPT])[1])
    else:
        for left in range(0, STRIPS, 2):
            score += ORNAMENTS[_frames(s, board, left) + _frames(s, board, left + 1)]
    s[t.BANKED + player] = score if game.below_zero else stopped_at_zero(score)
    s[t.TIE_BREAK + player] = -s[board + LOST] - owed


@compiled
def _break(game: Constants, s: Ints, player: int, count: int) -> None:
    board = t.BOARDS + BOARD_SIZE * player
    laps, s[board + STEPS] = kernel.broken(s[board + STEPS], count, len(game.track))
    if laps:
        score = s[t.SCORE + player] - laps * game.track[-1]
        s[t.SCORE + player] = score if game.below_zero else stopped_at_zero(score)
        s[board + LOST] += laps * game.track[-1]


@compiled
def _glaze(game: Constants, s: Ints, player: int, strip: int, keep: int) -> None:
    board = t.BOARDS + BOARD_SIZE * player
    windows = kernel.scoring_windows(s[board + GLAZED], strip)
    s[t.SCORE + player] += t.count_of(s[board + PIECES + strip], game.round_colours[s[t.ROUND]])
    for window in range(STRIPS):
        s[t.SCORE + player] += game.window_values[window] * (windows >> window & 1)
    s[t.STOCK] += s[board + PIECES + strip] - t.heap_of(keep, 1)
    s[board + KEPT] += t.heap_of(keep, 1)
    s[board + ON_STRIPS] -= SPACES
    second = s[board + GLAZED] >> strip & 1
    s[board + PIECES + strip], s[board + FREE + strip] = 0, 0 if second else game.backs[player, strip]
    s[board + GLAZED] |= 1 << strip
    s[board + REMAINING] &= ~(second << strip)


@compiled
def _placements(s: Ints, board: int, source: int, colour: int, out: Ints, count: int) -> int:
    taken, before = t.count_of(s[t.SOURCES + source], colour), count
    reach = kernel.within_reach(s[board + REMAINING], s[board + GLAZIER])
    for strip in range(s[board + GLAZIER], STRIPS):
        free = s[board + FREE + strip]
        matching, jokers, last = t.count_of(free, colour), t.count_of(free, WILD), -1
        for wanted in range(jokers + 1 if matching + jokers else 0):
            on_matching, on_jokers = kernel.laid(taken, matching, jokers, wanted)
            full = t.heap_of(colour, on_matching) + t.heap_of(WILD, on_jokers) == free
            for keep in range(0 if full else WILD, WILD + (not full) if on_jokers != last else 0):
                out[count] = t.coded(source, colour, strip, keep + 8 * on_jokers)
                count += keep in (WILD, colour) or t.count_of(s[board + PIECES + strip], keep) > 0
            last = on_jokers
    if count == before:
        out[count] = t.coded(source, colour, t.THE_FLOOR, WILD)
        count += not reach >> s[board + GLAZIER] & 1
        for strip in range(STRIPS):
            out[count] = t.coded(source, colour, strip, WILD)
            count += reach >> strip & 1
    return count


def moves(game: Constants, s: Ints, out: Ints) -> int:
    board = t.BOARDS + BOARD_SIZE * s[t.TURN]
    out[0] = t.coded(t.NO_SOURCE, 0, t.THE_FLOOR, 0)
    count = int(kernel.can_return(s[board + REMAINING], s[board + GLAZIER]))
    for source in range(t.THE_CENTRE + 1):
        heap = t.distinct_heap(s, source)
        for colour in range(WILD if heap else 0):
            if t.count_of(heap, colour) and count < t.MOST_MOVES - 64:  # unseen faces take anything in many ways
                count = _placements(s, board, source, colour, out, count)
    return count


def play(game: Constants, s: Ints, move: int) -> None:
    source, colour, strip, more = t.decoded(move)
    player = s[t.TURN]
    board = t.BOARDS + BOARD_SIZE * player
    if source == t.NO_SOURCE:
        s[board + GLAZIER] = kernel.leftmost(s[board + REMAINING])
    else:
        count, marker = t.take(s, source, colour)
        if strip != t.THE_FLOOR:
            free = s[board + FREE + strip]
            on_matching, on_jokers = kernel.laid(count, t.count_of(free, colour), t.count_of(free, WILD), more >> 3)
            s[board + FREE + strip] -= t.heap_of(colour, on_matching) + t.heap_of(WILD, on_jokers)
            s[board + PIECES + strip] += t.heap_of(colour, on_matching + on_jokers)
            s[board + ON_STRIPS] += on_matching + on_jokers
            s[board + GLAZIER] = strip
            count -= on_matching + on_jokers
        s[t.STOCK] += t.heap_of(colour, count)
        if count + marker:
            _break(game, s, player, count + marker)
        if more & 7 != WILD:
            _glaze(game, s, player, strip, more & 7)
        _bank(game, s, player)
    t.pass_turn(s)
    if not s[t.OFFER]:
        colour = game.round_colours[s[t.ROUND]]
        s[t.STOCK] += t.heap_of(colour, colour != WILD)
        t.close_round(s, s[t.ROUND] + 1 >= ROUNDS)


def describe(game: Constants, s: Ints, player: int, sizes: int, out: Ints, at: int) -> int:
    board, in_reach, behind, waits = t.BOARDS + BOARD_SIZE * player, 0, 0, 0
    for round_ in range(ROUNDS - 1, s[t.ROUND] - 1, -1):
        colour = game.round_colours[round_]
        waits += t.heap_of(colour, 1 + round_ - s[t.ROUND] - t.count_of(waits, colour))
    for strip in range(STRIPS):
        free, frames, reached = s[board + FREE + strip], _frames(s, board, strip), strip >= s[board + GLAZIER]
        (colour, missing), lacking = _best_colour(free), t.size_of(free)
        out[at + strip] = ((frames * 6 + lacking) * 2 + reached) * 2 + (t.count_of(waits, colour) == 1)
        need = ((missing - 1) * 2 + (lacking == missing)) * 2 + reached
        out[at + 8 + strip] = missing and 1 + 32 * need + t.supply(s, sizes, colour, missing)
        out[at + 16 + strip] = frames * 7 + (missing and t.count_of(waits, colour))
        if reached:
            in_reach += t.heap_of(colour, max(missing - t.count_of(in_reach, colour), 0))
        else:
            behind += t.heap_of(colour, max(missing - t.count_of(behind, colour), 0))
    for colour in range(WILD):
        on_offer = min(t.count_of(s[t.OFFER], colour), 7)
        out[at + 24 + colour] = (
            on_offer and (t.count_of(in_reach, colour) * 6 + t.count_of(behind, colour)) * 8 + on_offer
        )
    for pair in range(4):
        out[at + 29 + pair] = (_frames(s, board, 2 * pair) + _frames(s, board, 2 * pair + 1)) * 2 + game.side_b
    full = STRIPS - t.bits_in(s[board + REMAINING])
    out[at + 33] = game.side_b * (9 * full + min(_best_colour(s[board + KEPT])[1], 8))
    can_return = kernel.can_return(s[board + REMAINING], s[board + GLAZIER])
    out[at + 34] = (s[board + GLAZIER] * 2 + can_return) * 2 + (s[t.MARKER] == player)
    out[at + 35] = min(len(game.track) - 2 - s[board + STEPS], 19)
    out[at + 36] = 18 if game.below_zero else min(max(s[t.SCORE + player], 0), 18)
    return at + 37


def _spaces(game: Game, spaces: list[str]) -> int:
    return t.packed_heap(game, spaces) + t.heap_of(WILD, spaces.count(JOKER))


def constants(game: Game, state: State) -> Any:
    setup = state.setup
    backs = [[_spaces(game, list(strip[BACK] or (JOKER,) * SPACES)) for strip in own] for own in setup.board_layouts]
    colours = [game.colours.index(colour) if colour else WILD for colour in setup.table_layout]
    numbers = (backs, colours, game.option(setup, "track"), game.option(setup, "window_values"))
    faces, rounds, track, values = (np.array(own, np.int32) for own in numbers)
    return Palaces(faces, rounds, track, values, game.option(setup, "side") == "B", not game.stops_at_zero(setup))


def pack(game: Game, state: State) -> Ints:
    s = t.packed_table(game, state, BOARD_SIZE)
    for player, palace in enumerate(state.boards):
        board = t.BOARDS + BOARD_SIZE * player
        for strip, (pieces, window) in enumerate(zip(palace.pieces, palace.windows, strict=True)):
            face = palace.face(state.setup.board_layouts[player], strip)
            s[board + FREE + strip] = _spaces(game, [space for space, on in zip(face, pieces, strict=False) if not on])
            s[board + PIECES + strip] = t.packed_heap(game, pieces)
            s[board + GLAZED] |= bool(window) << strip
            s[board + REMAINING] |= (len(window) < 2) << strip
            s[board + KEPT] += t.packed_heap(game, window)
            s[board + ON_STRIPS] += SPACES - pieces.count("")
        s[board + GLAZIER : board + KEPT] = palace.glazier, palace.steps, palace.lost
    return s


def settle(game: Constants, s: Ints) -> None:
    for player in range(s[t.PLAYERS]):
        _bank(game, s, player)


def packed_move(game: Game, state: State, move: Move) -> int:
    palace, (keep, jokers), on_jokers = state.boards[move.player], choices(move), 0
    if move.to >= 0:
        face, count = palace.face(state.setup.board_layouts[move.player], move.to), game.taken(state, move)[0]
        on_jokers = lay(face, palace.pieces[move.to], move.colour, count, jokers)[1]
    return t.packed_move(game, state, move, (game.colours.index(keep) if keep else WILD) + 8 * on_jokers)
