"""The one store of forgiven misreads: mismatches that are put down to the camera, and not to the players."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto

from companion.rules import Tiles
from companion.tracker.model.mismatches import Mismatch, Mismatches, noticeable
from companion.tracker.model.observation import BoardEvidence, Observation


class Pardon(Enum):
    """What a forgiven mismatch is spared."""

    SEARCH = auto()  # every search has failed to explain it, so it starts no more
    BLAME = auto()  # the rest of the table or a person has outvoted it, so it is not flagged and loses no game
    COST = auto()  # it has stood at an idle table, so it costs little and cannot pass for a move


class Misreads:
    def __init__(self) -> None:
        self._forgiven: dict[Pardon, dict[Mismatch, Tiles]] = {pardon: {} for pardon in Pardon}
        self.pawns: dict[int, int] = {}  # where each player's is wrongly seen, for as long as it is seen there

    def forgive(self, pardon: Pardon, mismatches: Iterable[Mismatch], showing: Tiles = ()) -> None:
        """COST holds only while the row is `showing` the same tiles."""
        self._forgiven[pardon].update(dict.fromkeys(mismatches, showing))

    def forgive_only(self, pardon: Pardon, mismatches: Iterable[Mismatch]) -> None:
        self._forgiven[pardon] = dict.fromkeys(mismatches, ())

    def forgiven(self, pardon: Pardon) -> dict[Mismatch, Tiles]:
        return self._forgiven[pardon]

    def forget_all(self) -> None:
        for forgiven in self._forgiven.values():
            forgiven.clear()
        self.pawns.clear()

    def forget_mended(self, observation: Observation, remaining: Mismatches) -> None:
        """Drop those whose place is in view and no longer shows them."""

        def mended(mismatch: Mismatch) -> bool:
            player = mismatch.player
            part = observation.source(mismatch.number) if player is None else observation.boards[player]
            return part is not None and mismatch not in remaining

        for pardon in (Pardon.BLAME, Pardon.COST):
            self._forgiven[pardon] = {m: tiles for m, tiles in self._forgiven[pardon].items() if not mended(m)}

    def blamable(self, mismatches: Mismatches) -> Mismatches:
        """Those that are more than an unsure cell, and have not been outvoted."""
        forgiven = self._forgiven[Pardon.BLAME]
        return {m: cost for m, cost in mismatches.items() if noticeable(m, cost) and m not in forgiven}

    def discounted(self, observation: Observation) -> Observation:
        """The observation, with each row that still shows a known misread marked as making it."""
        if not (self._forgiven[Pardon.COST] or self.pawns):
            return observation
        boards = tuple(board and self._discounted(player, board) for player, board in enumerate(observation.boards))
        return replace(observation, boards=boards)

    def _discounted(self, player: int, board: BoardEvidence) -> BoardEvidence:
        return board.misreading(
            {
                (mismatch.zone, mismatch.number): (mismatch.extra, mismatch.missing)
                for mismatch, showing in self._forgiven[Pardon.COST].items()
                if mismatch.player == player and board.rows[mismatch.zone][mismatch.number].seen == showing
            },
            player in self.pawns,
        )
