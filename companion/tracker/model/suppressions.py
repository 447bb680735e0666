"""Mismatches that are put down to the camera, and not to the players."""

from companion.tracker.model.mismatches import Mismatch, Mismatches
from companion.tracker.model.observation import Observation


class Suppressions:
    def __init__(self) -> None:
        self.searched: set[Mismatch] = set()  # every search has failed to explain these, so they start no more
        self.outvoted: set[Mismatch] = set()  # by a person or the rest of the table: they raise no flag, lose no game

    def drop_mended(self, observation: Observation, remaining: Mismatches) -> None:
        """Those whose place is in view and no longer shows them."""
        self.outvoted = {
            each
            for each in self.outvoted
            if each in remaining
            or (observation.source(each.number) if each.player is None else observation.boards[each.player]) is None
        }
