"""How simulated people differ: their speed, their tidiness and the moves that they like."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from companion.rules import CENTRE, Game, Move, State

CONSIDERED = 16  # moves that a player weighs; more makes better play and a slower simulation


@dataclass(frozen=True)
class PlayerStyle:
    speed: float  # of the hand, in millimetres a second
    dwell: float  # seconds to pick up or put down
    thinking: float  # seconds, typically
    from_left: float  # the chance of filling a line from its left end
    marker_first: bool  # on the floor, before the tiles of the same take
    tiling: str  # "sweep": all in one go; "lines": one line at a time; "wall-first": and the rest cleared later
    any_order: bool  # of the lines, when tiling
    lingers: float  # the chance of leaving a full row in view before clearing it

    @staticmethod
    def drawn(rng: Random, pace: float, messy: bool) -> "PlayerStyle":
        return PlayerStyle(
            speed=rng.uniform(550, 1100) / pace**0.5,
            dwell=rng.uniform(0.2, 0.5) * pace**0.5,
            thinking=rng.uniform(1.0, 2.4) * pace,
            from_left=rng.choice((0.0, 1.0, 0.5)) if messy else 0.0,
            marker_first=rng.random() < 0.6,
            tiling=rng.choice(("sweep", "lines", "wall-first")),
            any_order=messy and rng.random() < 0.7,
            lingers=rng.choice((0.0, 0.4, 0.8)),
        )


def choose(game: Game, state: State, rng: Random, moves: Sequence[Move] = (), spare_centre: bool = False) -> Move:
    """A plausible move: the best of a few, judged roughly."""
    moves = moves or game.legal_moves(state)
    if spare_centre:
        moves = [move for move in moves if move.source != CENTRE] or moves
    considered = rng.sample(moves, min(CONSIDERED, len(moves))) + [move for move in moves if not move.takes]

    def worth(move: Move) -> float:
        after, player = game.apply(state, move), move.player
        cells = game.cells(after, player)
        placed = sum(zone == game.target_zone for zone, _, _ in cells)
        begun = len({row for zone, row, _ in cells if zone == game.target_zone})
        broken = game.gauges(after, player).get("steps", 0)
        points = game.would_score(after._replace(scores=tuple(score + 20 for score in after.scores)), player)
        return points + 0.7 * placed - 0.5 * begun - broken + (0 if move.takes else 1.5)

    return max(considered, key=lambda move: worth(move) + rng.gauss(0, 0.7))
