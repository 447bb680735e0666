"""Scores and winners in a line of English."""

from collections.abc import Sequence


def standing_line(names: Sequence[str], scores: Sequence[int]) -> str:
    return ", ".join(f"{name} {score}" for name, score in zip(names, scores, strict=True))


def winners_line(names: Sequence[str], winners: Sequence[int]) -> str:
    return " and ".join(names[player] for player in winners) + (" wins." if len(winners) == 1 else " share the win.")
