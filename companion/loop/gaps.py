"""Gaps: stretches in which the table changes and the game is not being followed. The referee is never silent in one."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vision.reading import Advice, PartReading, Reading

PATIENCE_SECONDS = 8.0  # longer than a move takes, and short enough that the screen speaks within ten
BLINDING = (
    "no-camera",
    "covered",
    "too-dark",
    "no-colour",
    "shaking",
    "no-board",
)  # advice that says why nothing is in view
MISLEADING = ("hidden", "glare", "blurred", "too-dark", "too-small", "too-steep", "cut-off")  # or why it is misread
# Two boards and two factories that change within this long were not played by people at their own speed.
JUMP_SECONDS, JUMP_PARTS = 0.5, 2


@dataclass(frozen=True)
class Gap:
    time: float
    code: str  # the likeliest cause: a code of `presenter.advice`
    until: float | None = None


@dataclass(frozen=True)
class Progress:
    """How the tracker stands."""

    history: object  # another object whenever a step is entered or revised
    following: bool  # it can explain what is in view
    undecided: bool  # something has surely been played, and it cannot yet tell what
    tidying: bool  # between rounds, when hands are long at work on the boards and no move can be missed there


def _contents(part: PartReading) -> object:
    return [zone.p.argmax(axis=-1).tolist() for zone in part.zones.values()]


def _parts(reading: Reading) -> Iterator[tuple[tuple[str, int], PartReading]]:
    for kind, parts in (("board", reading.boards), ("factory", reading.factories), ("centre", (reading.centre,))):
        yield from (((kind, number), part) for number, part in enumerate(parts))


class GapWatch:
    """One game's gaps."""

    def __init__(self) -> None:
        self.gaps: tuple[Gap, ...] = ()
        self._reading: Reading | None = None
        self._seen: dict[tuple[str, int], tuple[object, object]] = {}  # each part's zones, and their contents
        self._unseen_since: dict[tuple[str, int], float] = {}
        self._sudden: dict[tuple[str, int], float] = {}  # when each part last changed in plain view
        self._changed_at = self._jumped_at = self._placed_at = -math.inf  # the last is a change on a board
        self._history: object = None
        self._since: float | None = None  # the tracker has been in trouble, and has entered nothing
        self._progressed_at = 0.0
        self._latest_cause = "", 0.0  # of the open gap, and since when
        self._nothing_missed = False  # in the open gap, as far as is known

    @property
    def open(self) -> Gap | None:
        return self.gaps[-1] if self.gaps and self.gaps[-1].until is None else None

    def update(self, now: float, reading: Reading | None, advice: Sequence[Advice], progress: Progress) -> None:
        if reading is not self._reading and reading is not None:
            self._note(now, reading)
        if progress.history is None and self._jumped_at < now:
            self._before_a_game(now, advice)
            return
        if progressed := progress.history is not self._history:
            self._history, self._progressed_at, self._nothing_missed = progress.history, now, False
        sound = progress.following and not progress.undecided
        self._since = None if sound else now if self._since is None else self._since
        unseen = (time for (kind, _), time in self._unseen_since.items() if kind != "board" or not progress.tidying)
        since = max(min(unseen, default=now), self._progressed_at)
        since = since if self._since is None else min(since, max(self._since, self._progressed_at))
        if gap := self.open:
            if sound and (progressed or now - since < PATIENCE_SECONDS):
                self.gaps = self.gaps[:-1] + (() if self._nothing_missed else (replace(gap, until=now),))
            else:
                self._update_cause(gap, now, self._cause(now - PATIENCE_SECONDS, advice, progress))
        elif now - since >= PATIENCE_SECONDS and (self._blind or self._changed_at >= since):
            self._nothing_missed = self._changed_at < since
            self.gaps += (Gap(since, self._cause(since, advice, progress)),)
        elif not sound and self._jumped_at == now:
            self.gaps, self._nothing_missed = (*self.gaps, Gap(now, "too-fast")), False

    def _before_a_game(self, now: float, advice: Sequence[Advice]) -> None:
        """The screen is about the view anyway. But people may be playing, with too few factories in view to start."""
        gap, short = self.open, any(each.code == "factories-missing" for each in advice)
        if not short or self._placed_at < self._progressed_at:
            self._progressed_at = now
            if gap and gap.code == "factories-missing":
                self.excuse(now)
        elif not gap and now - self._progressed_at >= PATIENCE_SECONDS:
            self.gaps += (Gap(self._progressed_at, "factories-missing"),)

    def _update_cause(self, gap: Gap, now: float, cause: str) -> None:
        """A gap whose cause has lastingly changed is followed by another, so that the advice stays true."""
        if cause != self._latest_cause[0]:
            self._latest_cause = cause, now
        since = max(self._latest_cause[1], gap.time)
        if gap.code not in (cause, "too-fast") and now >= since + PATIENCE_SECONDS:
            self.gaps = (*self.gaps[:-1], replace(gap, until=since), Gap(since, cause))

    def start_game(self, now: float, joined: bool) -> None:
        """Whatever changed before a fresh game was only the table being laid."""
        self.excuse(now)
        self.gaps = self.gaps[-1:] if joined and self.gaps and self.gaps[-1].until == now else ()

    def excuse(self, now: float) -> None:
        """The camera is not meant to follow just now: the game is paused, over, or kept by hand."""
        if gap := self.open:
            self.gaps = (*self.gaps[:-1], replace(gap, until=now))
        self._progressed_at, self._since = now, None

    @property
    def _blind(self) -> bool:
        return len(self._unseen_since) == len(self._seen)

    def _note(self, now: float, reading: Reading) -> None:
        self._reading, parts, unseen = reading, dict(_parts(reading)), self._unseen_since
        self._unseen_since = {key: unseen.get(key, now) for key, part in parts.items() if not part.clear}
        self._seen = {key: self._seen.get(key, (None, None)) for key in parts}
        for key, part in parts.items():
            zones, contents = self._seen[key]
            if part.clear and part.zones is not zones:
                self._seen[key] = part.zones, _contents(part)
                if contents not in (None, self._seen[key][1]):
                    self._changed_at, self._placed_at = now, now if key[0] == "board" else self._placed_at
                    if now - unseen.get(key, now) < JUMP_SECONDS and not reading.settled:
                        self._sudden[key] = now
        sudden = Counter(kind for (kind, _), time in self._sudden.items() if now - time < JUMP_SECONDS)
        if now in self._sudden.values() and min(sudden["board"], sudden["factory"]) >= JUMP_PARTS:
            self._jumped_at = now

    def _cause(self, since: float, advice: Sequence[Advice], progress: Progress) -> str:
        codes = [each.code for each in advice]
        unseen = {kind for (kind, _), time in self._unseen_since.items() if time <= since + PATIENCE_SECONDS / 2}
        if self._blind:
            return next((code for code in BLINDING if code in codes), "shaking" if self._reading else "no-board")
        if unseen:
            return (
                "board-unseen" if "board" in unseen else "factories-missing" if "factory" in unseen else "centre-unseen"
            )
        return next((code for code in MISLEADING if code in codes), "undecided" if progress.following else "lost")
