"""What a player's link gives of the stored games, and takes back. The slow work is done off the server's thread."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from companion.errors import StorageError
from companion.journal.backup import NotABackup, make_backup, read_backup
from companion.journal.merging import Outcome
from companion.journal.shelf import stored_games
from companion.journal.spreadsheet import games_csv
from companion.loop.past_games import RestoreGames
from companion.loop.status import Desk
from companion.phones.refusals import TurnedAway
from companion.presenter.result_picture import result_picture
from companion.reporting.case import case_zip

T = TypeVar("T")


class Downloads:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._working = asyncio.Lock()  # one at a time, so that the referee keeps its share of the processor

    @property
    def _folder(self) -> Path:
        if (folder := self._desk.status.shelf.folder) is None:
            raise TurnedAway(404, "not-found")
        return folder

    async def _work(self, job: Callable[[], T]) -> T:
        try:
            async with self._working:
                return await asyncio.to_thread(job)
        except NotABackup:
            raise TurnedAway(400, "not-a-backup") from None
        except (StorageError, OSError):
            raise TurnedAway(503, "no-storage") from None

    async def picture(self, game: str, language: str) -> bytes:
        shelf = self._desk.status.shelf
        if (
            past := next((past for past in shelf.games if str(past.id) == game and past.summary.finished), None)
        ) is None:
            raise TurnedAway(404, "no-game")
        return await self._work(lambda: result_picture(past, shelf.read(past.id), language))

    async def case(self) -> bytes:
        status = self._desk.status
        stretch, history = status.disputed, status.history
        if not (stretch and history and any(round_.number == stretch.round for round_ in history.rounds)):
            raise TurnedAway(404, "not-found")
        return await self._work(lambda: case_zip(stretch, history, status.flag_log, status.calibration))

    async def spreadsheet(self) -> bytes:
        return await self._work(lambda: games_csv(stored_games(self._folder)))

    async def backup(self) -> bytes:
        return await self._work(lambda: make_backup(self._folder, for_owner=False))

    async def restore(self, content: bytes) -> Mapping[Outcome, list[int]]:
        if self._desk.status.shelf.folder is None:
            raise TurnedAway(404, "not-found")
        backup = await self._work(lambda: read_backup(content))
        gained: Future[Mapping[Outcome, list[int]] | None] = Future()
        gained.set_running_or_notify_cancel()  # the referee answers even if the phone has gone
        self._desk.submit(RestoreGames(backup.games, gained.set_result))
        if (report := await asyncio.wrap_future(gained)) is None:
            raise TurnedAway(503, "no-storage")
        return report
