"""The five levels. The lower ones look less far, and misjudge each move by a little."""

from random import Random
from typing import NamedTuple

from companion.engine.answers import Advice, Analysis
from companion.rules import FLOOR, Move


class Level(NamedTuple):
    positions: int  # that it may value beyond the first look at each move
    misjudging: float  # the standard deviation of its error, in points


SETTINGS = {1: Level(0, 4.5), 2: Level(0, 2.4), 3: Level(0, 1.0), 4: Level(300, 0.0), 5: Level(3_000_000, 0.0)}
LONGEST_SECONDS = 1.5  # at any level
WIDEST_MISS = 2.5  # standard deviations


def pick(analysis: Analysis, level: int, rng: Random) -> Advice:
    """Nobody throws tiles away by accident while there is a line for them."""
    (best, *others), error = analysis.advice, SETTINGS[level].misjudging
    moves = [own.decision for own in analysis.advice if isinstance(own.decision, Move)]
    placeable = {move.take for move in moves if move.to != FLOOR}
    wasteful = {move for move in moves if move.to == FLOOR and move.take in placeable}
    plausible = [own for own in others if own.decision not in wasteful and own.worth > best.worth - WIDEST_MISS * error]
    return max((best, *plausible), key=lambda own: own.worth + rng.gauss(0, error))
