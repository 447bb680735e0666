"""Telling players apart by their names."""

import re
import unicodedata
from functools import lru_cache

UNNAMED = re.compile(r"P([1-4])")  # how a player with no name is stored
# Arabic keyboards have their own yeh and kaf, and a half-space is often typed as a space.
SAME_LETTERS = str.maketrans("يىك\u200c", "ییک ")


def given_name(stored: str) -> str:
    """Empty for a player with no name."""
    return "" if UNNAMED.fullmatch(stored) else stored


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for two ways of typing one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(SAME_LETTERS).split())
