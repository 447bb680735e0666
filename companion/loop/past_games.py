"""What people can tell the referee about stored games."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from companion.errors import StorageError
from companion.history import Event
from companion.journal.held import HeldGame
from companion.match import Match, Refused

if TYPE_CHECKING:
    from companion.journal.journal import Journal
    from companion.journal.merging import Outcome


class ShelfCommand(ABC):
    def carry_out(self, journal: "Journal", match: Match) -> list[Event]:
        """Returns what it did to the present game. Raises Refused."""
        try:
            return self._change(journal, match) or []
        except StorageError as error:
            raise Refused("disk-full" if journal.disk_full else "no-storage") from error

    @abstractmethod
    def _change(self, journal: "Journal", match: Match) -> list[Event] | None: ...


@dataclass(frozen=True)
class ResumeGame(ShelfCommand):
    """Leave the present game, and go on with an unfinished one."""

    id: int

    def _change(self, journal: "Journal", match: Match) -> None:
        match.resume(journal.resume(self.id))


@dataclass(frozen=True)
class DeleteGame(ShelfCommand):
    id: int
    deleted: bool = True  # False brings it back

    def _change(self, journal: "Journal", match: Match) -> None:
        journal.delete(self.id, self.deleted)


@dataclass(frozen=True)
class SettleGame(ShelfCommand):
    """A provisional result is right as it stands."""

    id: int

    def _change(self, journal: "Journal", match: Match) -> list[Event] | None:
        if self.id == journal.shelf.present:
            return match.settle()
        journal.settle(self.id)
        return None


@dataclass(frozen=True)
class MendName(ShelfCommand):
    """Give one name to these players, each a game's id and a player's number in it."""

    players: tuple[tuple[int, int], ...]
    name: str

    def _change(self, journal: "Journal", match: Match) -> list[Event] | None:
        present, history = journal.shelf.present, match.history
        journal.rename([(game, player) for game, player in self.players if game != present], self.name)
        here = {player for game, player in self.players if game == present}
        if history is None or not here:
            return None
        return match.rename([self.name if at in here else name for at, name in enumerate(history.given_names)])


@dataclass(frozen=True)
class RestoreGames(ShelfCommand):
    """`reply` is given what became of each game, or None if they could not be stored."""

    games: Sequence[HeldGame]
    reply: "Callable[[Mapping[Outcome, list[int]] | None], object]"

    def _change(self, journal: "Journal", match: Match) -> None:
        report, present = None, journal.shelf.present
        try:
            merger = journal.merge(self.games, live=True)
            report = merger.report
        finally:
            self.reply(report)
        if any(game.id == present for game in merger.changed):
            match.resume(journal.unfinished)


@dataclass(frozen=True)
class EraseGame(ShelfCommand):
    id: int

    def _change(self, journal: "Journal", match: Match) -> list[Event] | None:
        present = journal.shelf.present
        journal.erase(self.id)
        return match.new_game() if self.id == present else None
