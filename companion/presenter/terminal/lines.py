"""Lines and tables that are safe to print. It is quick to import."""

import re
from collections.abc import Sequence

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line that cannot move the cursor, recolour the terminal or reorder what follows."""
    return CONTROLS.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)


def columns(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    """Each as wide as its widest entry."""
    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells]


def standing_line(names: Sequence[str], scores: Sequence[int]) -> str:
    return ", ".join(f"{name} {score}" for name, score in zip(names, scores, strict=True))


def winners_line(names: Sequence[str], winners: Sequence[int]) -> str:
    return " and ".join(names[player] for player in winners) + (" wins." if len(winners) == 1 else " share the win.")
