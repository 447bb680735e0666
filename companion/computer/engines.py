"""The engine, in this process or in one of its own. Importing this does not load the compiler."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol

from companion.errors import CompanionError
from companion.games import part
from companion.rules import GAMES

if TYPE_CHECKING:
    from companion.engine.player import Engine

NICENESS = 10  # so that the camera and the screen come first


class EngineFailed(CompanionError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"The engine has stopped: {cause}.")


class Engines(Protocol):
    def ask(self, game: str, players: int, method: str, *given: Any) -> Any:
        """Call a method of the `Engine` for this game."""

    def close(self) -> None: ...


class OwnEngines:
    """`compiling` is told the share that is done while a game's engine is compiled, and None afterwards."""

    def __init__(self, compiling: Callable[[float | None], None] = lambda share: None) -> None:
        self._compiling, self.engine = compiling, lru_cache(maxsize=2)(self._load)

    def _load(self, game: str, players: int) -> "Engine":
        from numba.core.event import install_listener

        from companion.engine.compiling import Progress
        from companion.engine.player import Engine

        with install_listener("numba:compile", Progress(self._compiling)):
            engine = Engine(GAMES[game], part(game, "engine"), players)
        self._compiling(None)
        return engine

    def ask(self, game: str, players: int, method: str, *given: Any) -> Any:
        return getattr(self.engine(game, players), method)(*given)

    def close(self) -> None:
        self.engine.cache_clear()


class EngineProcess:
    """It starts at the first question, and again after it has died. It ends when this process does."""

    def __init__(self, compiling: Callable[[float | None], None]) -> None:
        self._compiling = compiling
        self.process: subprocess.Popen[bytes] | None = None

    def ask(self, game: str, players: int, method: str, *given: Any) -> Any:
        try:
            if (process := self.process) is None:
                command = [sys.executable, "-P", "-m", __name__]
                # A group of its own keeps Ctrl-C from it. In a session of its own, Linux would ignore its niceness.
                process = self.process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
                )
            assert process.stdin and process.stdout
            pickle.dump((game, players, method, *given), process.stdin)
            process.stdin.flush()
            while not (reply := pickle.load(process.stdout))[0]:
                self._compiling(reply[1])
        except (OSError, EOFError, ValueError, pickle.PickleError) as error:
            self.close()
            raise EngineFailed(str(error).lower()) from error
        return reply[1]

    def close(self) -> None:
        process, self.process = self.process, None
        self._compiling(None)
        if process:
            with suppress(OSError), process:
                process.kill()


def _serve() -> None:
    """Each reply says whether it is the answer, or only tells of compiling."""

    def reply(final: bool, value: object) -> None:
        pickle.dump((final, value), sys.stdout.buffer)
        sys.stdout.buffer.flush()

    if sys.platform != "win32":
        os.nice(NICENESS)
    engines = OwnEngines(lambda share: reply(False, share))
    with suppress(EOFError, BrokenPipeError):
        while True:
            reply(True, engines.ask(*pickle.load(sys.stdin.buffer)))


if __name__ == "__main__":
    _serve()
