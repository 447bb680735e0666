"""Whether there is memory to be had, and giving it back.

Decoders report a lack of it and a damaged file in the same way, or in many ways of their own.
"""

import ctypes
import errno
import mmap
import re
import sys

NO_MEMORY = re.compile(
    r"insufficient memory|out of memory|(failed to|cannot|could not|unable to) allocate|bad_alloc|bad allocation"
    r"|failed to map segment|can't start new thread",
    re.IGNORECASE,
)


def is_out_of_memory(error: BaseException) -> bool:
    """Whether a library's error says so."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    return not getattr(error, "filename", None) and NO_MEMORY.search(str(error)) is not None


def has_room(size: int) -> bool:
    """Whether this many more bytes can be had. None of them is touched."""
    try:
        mmap.mmap(-1, max(size, 1)).close()
    except (OSError, MemoryError):
        return False
    return True


def give_back() -> None:
    """Linux's C library keeps what large pictures have left between smaller things, up to some tens of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
