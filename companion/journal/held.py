"""One game, held in memory for as long as it may have to be written."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from companion.journal.shelf import Summary

EVENING = timedelta(hours=12)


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
