"""The score track on a player board."""

SQUARES = 100  # a cube that passes the last starts again from the first


def square_of(score: int) -> int:
    return (score - 1) % SQUARES + 1 if score > 0 else 0


def ahead_by(square: int, score: int) -> int:
    """How far a cube is past a score, the shorter way round. Negative if it is behind."""
    return (square - score + SQUARES // 2) % SQUARES - SQUARES // 2
