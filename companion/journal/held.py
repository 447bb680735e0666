"""One game, held in memory for as long as it may have to be written."""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import islice, pairwise, zip_longest
from typing import Self

from companion.journal.shelf import Summary

EVENING = timedelta(hours=12)
TELLING_EVENTS = 3  # a start, a deal and a move
UNDATED = "undated-"  # begins the uid of a game that was rescued without its own
RENAMED, IMPORTED = '"type":"renamed"', '"type":"imported"'  # a quote in a name is escaped, so no name holds these


def digest(*texts: str) -> str:
    return sha256("\n".join(texts).encode()).hexdigest()[:32]


@dataclass(eq=False)
class HeldGame:
    started: datetime
    summary: Summary
    entries: list[str] = field(default_factory=list)
    id: int | None = None
    saved: int = 0  # how many entries are on disk
    played: bool = True  # somebody has moved
    old_id: int | None = None  # under which it is on disk, if it must make way for rescued games

    @property
    def goes_on(self) -> bool:
        return not self.summary.finished and not self.summary.left

    @property
    def is_on_the_table(self) -> bool:
        """Photos come in any order, so the one that ended tonight's game need not have been the last."""
        return self.goes_on or (self.summary.takes_photos and datetime.now().astimezone() - self.started < EVENING)

    # What tells it from other games, and one copy of it from another

    @property
    def play(self) -> list[str]:
        return [entry for entry in self.entries if RENAMED not in entry]

    @property
    def opening(self) -> str:
        return digest(*islice((entry for entry in self.entries if RENAMED not in entry), TELLING_EVENTS))

    @property
    def uid(self) -> str:
        return self.summary.identity.uid or digest(self.started.isoformat(), self.opening)

    @property
    def imported(self) -> bool:
        return any(IMPORTED in entry for entry in self.entries[1:2])

    @property
    def rank(self) -> tuple[bool, bool, bool, int]:
        """Of two copies, the higher goes further."""
        return self.summary.finished, self.summary.whole, not self.imported, len(self.play)

    @property
    def deletions(self) -> int:
        return self.summary.identity.deletions or int(self.summary.deleted)

    @property
    def namings(self) -> tuple[int, ...]:
        """An earlier release kept no count, but each change is among the events."""
        seats = range(len(self.summary.players))
        if counts := self.summary.identity.namings:
            return (*counts, 0, 0)[: len(seats)]
        given = (*self.entries[:1], *(entry for entry in self.entries if RENAMED in entry))
        names = [[*json.loads(entry).get("names", ()), *[""] * len(seats)] for entry in given] if given[1:] else []
        return tuple(sum(old[seat] != new[seat] for old, new in pairwise(names)) for seat in seats)

    def identified(self) -> Self:
        """With all that must be known of it before it changes. It needs its entries."""
        if not (identity := self.summary.identity).uid or not identity.namings:
            identity = identity._replace(uid=self.uid, namings=self.namings, deletions=self.deletions)
            self.summary = replace(self.summary, identity=identity)
        return self

    def becomes(self, summary: Summary) -> None:
        """It keeps its identity, in which each change of a name or of its being deleted is counted."""
        old, counts = self.summary, zip_longest(self.summary.players, summary.players, self.namings, fillvalue=0)
        namings = tuple(int(count) + (was != now) for was, now, count in counts if now)
        deletions = self.deletions + (old.deleted != summary.deleted)
        self.summary = replace(summary, identity=old.identity._replace(namings=namings, deletions=deletions))
