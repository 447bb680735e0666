"""Giving memory back."""

import ctypes
import gc
import sys
from functools import cache


def give_back() -> None:
    """Linux's C library keeps what large pictures have left between smaller things, up to some tens of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@cache
def keep_what_is_loaded() -> None:
    """Once. The collector would else walk every loaded module now and then, which holds a move up for 0.1 s."""
    gc.freeze()
