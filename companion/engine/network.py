"""The learned value of a position: each player's final lead, and how sure that is.

Each input picks one row of the first layer, and the rows are added up. Neighbouring positions differ in a few inputs,
so the sum is kept and only the changed rows are exchanged. Whole numbers keep that exact.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from companion.engine import table as t
from companion.engine.compiling import compiled
from companion.engine.table import Constants, Inputs, Ints

Floats: TypeAlias = NDArray[np.floating[Any]]

WIDTH, NARROW = 192, 32  # the two hidden layers
SURENESS = 4  # a value is four leads, by player, and then this: the log odds that one point of lead is worth
VALUE_SIZE = 5
SCALE = 1024  # whole numbers for 1.0, in the first two layers
POINTS = 10.0  # of lead, for an output of 1
USUAL_SURENESS = 0.07  # for an output of 0
TIE_POINTS = 1 / 512  # for each step of a tie-break: less than any real point
CERTAIN = 1e4  # the sureness of a finished game


class Network(NamedTuple):
    offsets: Ints  # each input's first row
    first: Ints
    second: Ints
    second_bias: Floats
    last: Floats
    last_bias: Floats
    inputs: Ints  # for each player to move: the inputs that `sums` holds now; then two rows to work in
    sums: Ints  # for each player to move; then a row to work in
    narrow: Floats


def input_offsets(board_inputs: Sequence[Inputs], players: int) -> tuple[Ints, int]:
    """Each input's first row, and how many rows there are."""
    offsets, rows = [], 0
    for count, values, alike in (*t.TABLE_INPUTS, *list(board_inputs) * players):
        offsets += [rows + values * number * (not alike) for number in range(count)]
        rows += values * (1 if alike else count)
    return np.array(offsets, np.int32), rows


def in_whole_numbers(weights: Mapping[str, Floats]) -> dict[str, Ints]:
    return {**weights, **{name: np.rint(weights[name] * SCALE).astype(np.int16) for name in ("first", "second")}}


def network_of(weights: Mapping[str, Ints], offsets: Ints) -> Network:
    layers = [weights[name] for name in ("first", "second", "second_bias", "last", "last_bias")]
    sums = np.tile(layers[0][offsets].sum(axis=0, dtype=np.int16), (5, 1))
    return Network(offsets, *layers, np.zeros((6, len(offsets)), np.int32), sums, np.zeros(NARROW, np.float32))  # type: ignore[call-arg]


@compiled
def _update_sums(net: Network, mover: int) -> None:
    old, new, changed, sums = net.inputs[mover], net.inputs[4], net.inputs[5], net.sums[mover]
    count = 0
    for number in range(len(new)):
        changed[count] = number
        count += new[number] != old[number]
    for number in changed[:count]:
        added, removed = net.first[net.offsets[number] + new[number]], net.first[net.offsets[number] + old[number]]
        old[number] = new[number]
        for unit in range(WIDTH):
            sums[unit] += added[unit] - removed[unit]


@compiled
def _output(net: Network, number: int) -> float:
    total: float = net.last_bias[number]
    for unit in range(NARROW):
        total += net.last[number, unit] * net.narrow[unit]
    return total


@compiled
def evaluate(game: Constants, net: Network, s: Ints, value: Floats) -> None:
    players, mover = s[t.PLAYERS], s[t.TURN]
    if s[t.PHASE] == t.OVER:
        return _final_value(s, value)
    t.describe_table(game, s, net.inputs[4])
    _update_sums(net, mover)
    active = net.sums[4]
    for unit in range(WIDTH):
        active[unit] = max(net.sums[mover, unit], np.int16(0))
    for narrow in range(NARROW):
        total = np.int32(0)
        for unit in range(WIDTH):
            total = np.int32(total + np.int32(net.second[narrow, unit]) * np.int32(active[unit]))
        net.narrow[narrow] = total
    for narrow in range(NARROW):
        net.narrow[narrow] = max(net.narrow[narrow] * np.float32(1 / SCALE**2) + net.second_bias[narrow], np.float32(0))
    value[SURENESS] = USUAL_SURENESS * math.exp(_output(net, SURENESS))
    if players == 2:
        value[mover] = t.banked_lead(s, mover) + POINTS * _output(net, 0)
        value[1 - mover] = -value[mover]
        return None
    for seat in range(players):
        player = (mover + seat) % players
        value[player] = t.banked_lead(s, player) + POINTS * _output(net, seat)
    return None


@compiled
def _final_value(s: Ints, value: Floats) -> None:
    for player in range(s[t.PLAYERS]):
        value[player] = 9999
        for other in range(s[t.PLAYERS]):
            if other != player and not s[t.RESIGNED] >> other & 1:
                tie = s[t.TIE_BREAK + player] - s[t.TIE_BREAK + other]
                value[player] = min(value[player], s[t.BANKED + player] - s[t.BANKED + other] + TIE_POINTS * tie)
    value[SURENESS] = CERTAIN


@compiled
def chance(s: Ints, value: Floats, player: int) -> float:
    """Of winning. A shared win counts as that share of one."""
    odds = 1.0
    for other in range(s[t.PLAYERS]):
        if other != player and not s[t.RESIGNED] >> other & 1:
            odds += math.exp(min(value[SURENESS] * (value[other] - value[player]), 30.0))
    return 0.0 if s[t.RESIGNED] >> player & 1 else 1 / odds
