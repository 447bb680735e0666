"""The five levels. The lower ones look less far, and misjudge each move by a little."""

from random import Random
from typing import NamedTuple

from companion.engine.answers import Analysis, RatedMove
from companion.rules import FLOOR, Game, Move, State


class Level(NamedTuple):
    positions: int  # that it may value beyond the first look at each move
    misjudging: float  # the standard deviation of its error, in points


SETTINGS = {1: Level(0, 8.0), 2: Level(0, 3.0), 3: Level(0, 1.2), 4: Level(300, 0.3), 5: Level(3_000_000, 0.0)}
LONGEST_SECONDS = 1.5  # at any level


def pick(game: Game, state: State, analysis: Analysis, level: int, rng: Random) -> RatedMove:
    """Even a beginner counts. No mistake throws a take away, or spills more tiles than one or than the best move."""
    (best, *others), error = analysis.advice, SETTINGS[level].misjudging

    def spilt(advice: RatedMove) -> int:
        return game.overflow(state, advice.decision) if isinstance(advice.decision, Move) else 0

    def plausible(advice: RatedMove) -> bool:
        thrown_away = isinstance(advice.decision, Move) and advice.decision.to == FLOOR
        return spilt(advice) <= (0 if thrown_away else max(spilt(best), 1))

    return max((best, *filter(plausible, others)), key=lambda own: own.worth + rng.gauss(0, error))
