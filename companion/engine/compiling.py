"""Compiling with numba, and keeping the result on disk."""

import inspect
import os
import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.event import Event, Listener
from numba.extending import overload, register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# With no allocation there is no reference counting, which would cost more than the search itself.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "fastmath": True}
COMPILATIONS = 105  # about so many, with each function once for each type of argument


def _cache_folder() -> Path:
    """Numba notices a change only in the file of the function that Python calls, so the folder's name covers all."""
    package = Path(__file__).parent.parent
    sources = sorted(
        {*package.glob("engine/*.py"), *package.glob("*/**/kernel.py"), *package.glob("games/*/engine.py")}
    )
    digest = sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("azul-companion")) / digest


numba.config.CACHE_DIR = str(_cache_folder())  # type: ignore[attr-defined]


class Progress(Listener):
    """Tells what share of one game's functions have been compiled, when they are not on disk yet."""

    def __init__(self, tell: Callable[[float], None]) -> None:
        self._tell, self._done = tell, 0

    def on_start(self, event: Event) -> None:
        self._tell(min(self._done / COMPILATIONS, 0.99))

    def on_end(self, event: Event) -> None:
        self._done += 1


def entry(function: F) -> F:
    """A compiled function that Python calls. Other threads run meanwhile."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)(function))


def compiled(function: F) -> F:
    """Compiled code may call it. Called from Python, it is as it was written."""
    return register_jitable(**OPTIONS)(function)


def compile_kernel(kernel: ModuleType) -> None:
    for _, function in inspect.getmembers(kernel, inspect.isfunction):
        compiled(function)


def each_game_has(declared: F) -> F:
    """The function of this name in the module that defines the type of the first argument, a game's constants."""

    def own(constants: type) -> Callable[..., Any]:
        return cast(Callable[..., Any], getattr(sys.modules[constants.__module__], declared.__name__))

    def interpreted(game: object, *arguments: Any) -> Any:
        return own(type(game))(game, *arguments)

    overload(interpreted, jit_options=OPTIONS, strict=False)(lambda game, *_: own(game.instance_class))
    return cast(F, interpreted)
