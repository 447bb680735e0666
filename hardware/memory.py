"""Giving memory back."""

import ctypes
import sys


def give_back() -> None:
    """Linux's C library keeps what large pictures have left between smaller things, up to some tens of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
