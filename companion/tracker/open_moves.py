"""The open moves: the latest ones, which the camera may still revise."""

from collections.abc import Sequence

from companion.history import History, Moved, Tiled
from companion.rules import Move


def common_length(moves: Sequence[Move], others: Sequence[Move]) -> int:
    """How many moves the two begin with alike."""
    pairs = enumerate(zip(moves, others, strict=False))
    return next((index for index, (move, other) in pairs if move != other), min(len(moves), len(others)))


def open_moves(history: History) -> tuple[int, tuple[Move, ...]]:
    """The index of the first, and the moves: those since the last deal or anything that a person entered."""
    index, moves = len(history.entries), list[Move]()
    for entry in reversed(history.entries):
        if not isinstance(entry.step, Moved | Tiled) or entry.step.by_hand:
            break
        index -= 1
        if isinstance(entry.step, Moved):
            moves.append(entry.step.move)
    return index, tuple(reversed(moves))
