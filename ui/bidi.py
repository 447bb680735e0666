"""Text in the order in which it is drawn. Kivy draws left to right, and its own right-to-left mode reverses numbers."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

_STEERING = "\u200c\u200e\u200f"  # the half-space and the two direction marks: they steer, and are not drawn
_BREAK = re.compile(r"(?<![^\W\d]) | (?!\d)")  # any space but the one in "line 5"


@lru_cache(maxsize=2048)
def drawn(line: str, right_to_left: bool) -> str:
    """One line with its letters joined and put in order from left to right."""
    line = "".join(letter for letter in line if letter in _STEERING or unicodedata.category(letter)[0] != "C")
    if right_to_left or any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in line):
        from arabic_reshaper import reshape
        from bidi.algorithm import get_display  # the package's top-level one does not mirror brackets

        # Joining drops a loose hamza, so heh with hamza is set as one letter, whose lone form is the plain one.
        joined = reshape(line.replace("\u0647\u0654", "\u06c0")).replace("\ufba4", "\u06c0")
        line = str(get_display(joined, base_dir="R" if right_to_left else "L"))
    return "".join(letter for letter in line if letter not in _STEERING)


def wrap(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Break text into lines, in reading order. A word that is too long has a line to itself."""
    lines = []
    for paragraph in text.split("\n"):
        if fits(paragraph):
            lines.append(paragraph)
            continue
        line, *words = _BREAK.split(paragraph)
        for word in words:
            if fits(f"{line} {word}"):
                line = f"{line} {word}"
            else:
                lines.append(line)
                line = word
        lines.append(line)
    return lines


def shorten(line: str, fits: Callable[[str], bool]) -> str:
    """As much of a line as fits, with an ellipsis."""
    while line and not fits(line + "…"):
        line = line[:-1]
    return line + "…"
