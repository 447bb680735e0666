"""The engine as a witness to the match, and as a source of hints and reviews. Nothing here waits for it."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from companion.computer.engines import EngineFailed, EngineProcess, Engines
from companion.computer.review import GameReview
from companion.engine.answers import Analysis
from companion.history import Event, History
from companion.loop.commands import Do
from companion.loop.status import Desk, Status
from companion.match import Match

if TYPE_CHECKING:
    from companion.loop.referee import Referee

PAUSE_SECONDS = 1.0  # before a move on the screen, so that people can follow one computer after another
HINT_SECONDS = 0.7
RETRY_SECONDS = 15.0  # after the engine has died twice running
REMEMBERED = 8  # answers
TURN, HINT, REVIEW = range(3)  # the kinds of job, most urgent first


class Computer:
    """In a `with` block it works on a thread of its own. Else each call of `step` does a little."""

    def __init__(self, engines: Engines | None = None, pause: float = PAUSE_SECONDS) -> None:
        self.engines, self._pause = engines or EngineProcess(self._note_compiling), pause
        self.compiling: float | None = None  # the share that is done
        self.failed = False
        self._jobs: dict[tuple[int, Hashable], Callable[[], Iterator[object]]] = {}
        self._running: dict[tuple[int, Hashable], Iterator[object]] = {}
        self._answers: dict[tuple[int, Hashable], Any] = {}
        self._failures = 0
        self._lock, self._woken, self._closing = threading.Lock(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="computer", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._woken.set()
        self.engines.close()

    def _note_compiling(self, share: float | None) -> None:
        self.compiling = share

    def serve(self, referee: "Referee") -> None:
        """Play the computer's seats at this table."""
        referee.listeners.append(partial(self._heard, referee))
        referee.report(computer=self)

    def _heard(self, desk: Desk, before: Status, after: Status, events: Sequence[Event]) -> None:
        def due(status: Status) -> object:
            return status.awaited, status.history, status.paused, bool(status.flags), status.computer

        if after.awaited is not None and due(after) != due(before):
            with self._lock:
                self._jobs[TURN, (id(desk), id(after))] = partial(self._turn, desk)
            self._woken.set()
        elif (history := after.history) and any(history.aids.levels) and not history.over:
            self._wanted((HINT, (history.game.name, history.players)), partial(self._get_ready, history))

    def _get_ready(self, history: History) -> Iterator[None]:
        """While people think, so that the first move does not wait for the compiler."""
        yield self.engines.ask(history.game.name, history.players, "get_ready")

    def _turn(self, desk: Desk) -> Iterator[None]:
        """For whatever is awaited by now. The match drops a decision for a position that has gone."""
        status, began = desk.status, time.monotonic()
        if (history := status.history) is None or (player := status.awaited) is None or status.paused or status.flags:
            return
        state, level = history.state, history.aids.level(player)
        ask = partial(self.engines.ask, history.game.name, history.players)
        seed = f"{history.started.time} {history.started.bag} {len(history.entries)} {state.factories}"
        if state.phase == "draft":
            command = Do(Match.plan, state, ask("choose_move", state, level, seed))
        else:
            command = Do(Match.plan, state, tiling=ask("choose_columns", state, player, level, seed))
        self._closing.wait(0 if history.has_box else began + self._pause - time.monotonic())
        desk.submit(command)
        yield

    def _wanted(self, key: tuple[int, Hashable], job: Callable[[], Iterator[object]]) -> Any:
        with self._lock:
            if key not in self._answers:
                self._jobs.setdefault(key, job)
                self._woken.set()
            return self._answers.get(key)

    def analysis(self, history: History) -> Analysis | None:
        """Of the present position. None until it is ready: ask again."""

        def analysing() -> Iterator[object]:
            yield self.engines.ask(history.game.name, history.players, "analyse", history.state, HINT_SECONDS)

        analysis: Analysis | None = self._wanted((HINT, history), analysing)
        return analysis

    def review(self, history: History) -> GameReview | float:
        """Until it is ready, the share that is done: ask again."""
        from companion.computer.kept_reviews import keeping, kept_review, review_key

        key = REVIEW, review_key(history)
        if key not in self._answers and key not in self._jobs and (kept := kept_review(history)):
            self._remember(key, kept)
        review: GameReview | float = self._wanted(key, partial(keeping, history, self.engines)) or 0.0
        return review

    def _remember(self, key: tuple[int, Hashable], answer: object) -> None:
        with self._lock:
            self._answers[key] = answer
            done = [old for old in self._answers if old[0] == key[0] and old not in self._jobs]
            for old in done[:-REMEMBERED]:
                del self._answers[old]

    def step(self) -> bool:
        """Whether there was anything to do. Of two jobs of a kind, the later is the one that somebody waits for."""
        with self._lock:
            if (key := min(reversed(self._jobs), key=lambda own: own[0], default=None)) is None:
                return False
            job = self._running[key] = self._running.get(key) or self._jobs[key]()
        try:
            self._remember(key, next(job))
            self._failures, self.failed = 0, False
        except StopIteration:
            with self._lock:
                del self._jobs[key], self._running[key]
        except EngineFailed:
            del self._running[key]
            self._failures += 1
            self.failed = self._failures > 1
            self._closing.wait(RETRY_SECONDS * self.failed * self._thread.is_alive())
        return True

    def _work(self) -> None:
        while not self._closing.is_set():
            self._woken.clear()
            if not self.step():
                self._woken.wait()
