"""What the players are told of the journal: its games and names, and whether it can be written."""

import time
from typing import TYPE_CHECKING, Any

from companion.journal.standings import known_names
from companion.loop.bulletin import Bulletin
from companion.loop.status import About, Notice

if TYPE_CHECKING:
    from companion.journal.journal import Journal

RETRY_SECONDS = 5.0  # between attempts to write to a full disk
MOST_NAMES = 24


class Storage:
    def __init__(self, journal: "Journal | None", bulletin: Bulletin) -> None:
        self._journal, self._bulletin = journal, bulletin
        self._set_aside: object = None
        self._retry_at = 0.0

    def shelf_fields(self) -> dict[str, Any]:
        if self._journal is None:
            return {}
        kept = (past for past in reversed(self._journal.games) if not past.summary.deleted)
        return {"shelf": self._journal.shelf, "names": known_names(kept)[:MOST_NAMES]}

    def retry(self) -> None:
        if self._journal and self._journal.problem and time.monotonic() >= self._retry_at:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self._journal.flush()
            self.report()

    def report(self) -> None:
        if (journal := self._journal) is None:
            return
        bulletin = self._bulletin
        if journal.set_aside and journal.set_aside != self._set_aside:
            self._set_aside = journal.set_aside
            bulletin.notify(Notice(About.JOURNAL_DAMAGED, journal.rescue_report))
        if bool(journal.problem) != bulletin.status.unsaved:
            bulletin.report(unsaved=bool(journal.problem))
            if journal.problem:
                about = About.DISK_FULL if journal.disk_full else About.NOT_SAVED
                bulletin.notify(Notice(about, journal.problem), instead_of=(About.SAVED,))
            else:
                bulletin.notify(Notice(About.SAVED), instead_of=(About.DISK_FULL, About.NOT_SAVED))
