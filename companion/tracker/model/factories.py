"""What each factory was dealt, going by the last few looks at it while it was at its fullest."""

import math
from collections.abc import Container, Sequence

from companion.history import Round
from companion.rules import Tiles
from companion.tracker.model.evidence import RowEvidence
from companion.tracker.model.observation import Observation
from companion.tracker.model.tiles import without
from companion.tracker.params import Parameters

Deal = tuple[Tiles, ...]


def contents(row: RowEvidence, size: int, params: Parameters) -> Tiles:
    """What a factory holds: its full number, until there is proof that it does not."""
    if len(row.seen) == size or len(full := row.likeliest(size)) < size:
        return row.seen
    if len(row.seen) < size:
        return full if row.cost(full) < params.plain.nearly_full else row.seen
    coloured_glass = row.faint and set(without(row.seen, full)) - set(row.faint)  # print passes for a fairly sure one
    return full if row.cost(full) < (params.plain.proof if coloured_glass else params.plain.noticed) else row.seen


def dealt_short(round_: Round, size: int) -> bool:
    """Whether factories were seen short while the bag had more. After a gap, the deal is only what was left of it."""
    after_gap = bool(round_.turns and round_.turns[0].stood and round_.turns[0].stood.is_gap)
    wrong = round_.misdeal is not None and round_.misdeal.kind in ("too-few", "too-many")
    return wrong and not after_gap and sum(map(len, round_.factories)) < size * len(round_.factories)


class FactoryLooks:
    """The looks of one round."""

    def __init__(self, round_: int, size: int, params: Parameters) -> None:
        self.round, self._size, self.params = round_, size, params
        self._looks: dict[int, list[RowEvidence]] = {}

    def note(self, observation: Observation, taken: Container[int]) -> None:
        for index, row in enumerate(observation.factories):
            looks = self.of(index)
            if row is None or not row.seen or index in taken or (looks and looks[-1] is row):
                continue
            had, has = len(looks[-1].seen) if looks else 0, len(row.seen)
            if has >= min(had, self._size):
                self._looks[index] = [*looks, row][-self.params.count.looks :] if has == had else [row]

    def of(self, index: int) -> Sequence[RowEvidence]:
        """Oldest first."""
        return self._looks.get(index, [])

    def voted(self, index: int) -> Tiles:
        """The contents that fit all the looks best. Each look is allowed its doubt about a factory that is not full."""
        looks = self.of(index)

        def cost(tiles: Tiles) -> float:
            return sum(row.cost(tiles) + self.params.plain.nearly_full * (len(tiles) < self._size) for row in looks)

        return min((contents(row, self._size, self.params) for row in reversed(looks)), key=cost, default=())

    def made_whole(self, index: int) -> Tiles:
        """The same, once the deal is over. Nothing proves that a faint piece is not there."""
        tiles, looks = self.voted(index), self.of(index)
        return looks[-1].likeliest(self._size) if looks and looks[-1].faint and len(tiles) < self._size else tiles

    def against(self, index: int, tiles: Tiles, entered: Tiles) -> float:
        """What the kindest of the looks says against these contents, beside those that were entered."""
        return min((row.cost(tiles) - row.cost(entered) for row in self.of(index)), default=math.inf)

    def supposed(self, index: int, tiles: Tiles) -> bool:
        """Whether a recent look was made up to these tiles with one that it hardly showed."""
        return any(row.seen != tiles == contents(row, self._size, self.params) for row in self.of(index))
