"""What earlier views add to the latest one."""

from companion.history import History
from companion.rules import CENTRE, Move, Tiles
from companion.tracker.runs import Hints
from companion.tracker.stories import Teller, common_length
from companion.tracker.view import View

EMPTIED = 4.0  # a factory has surely been taken from if its deal costs this much


class Memory:
    def __init__(self) -> None:
        self._steps = -1  # how long the history was when the next two were noted
        self._calm_centre: Tiles | None = None
        self._first_source: int | None = None
        self._soft: frozenset[Move] = frozenset()
        self._unconfirmed: Move | None = None  # soft only until the table is seen with it as the last move

    def hints(self, history: History, view: View) -> Hints:
        if len(history.entries) != self._steps:
            self._steps, self._calm_centre, self._first_source = len(history.entries), None, None
        first = self._first_source
        if first is not None and first != CENTRE:
            row = view.factories[first]
            if row and row.cost(history.state.factories[first]) < EMPTIED:
                first = self._first_source = None
        return Hints(view.centre is not None and view.centre.seen == self._calm_centre, first, self._soft)

    def note(self, teller: Teller) -> None:
        best, view, state = teller.best, teller.fit.view, teller.history.state
        if best.moves == teller.recorded and not best.deed:
            if view.centre and (not view.centre.at_least(state.centre) or (view.whole and self._calm_centre is None)):
                self._calm_centre, self._first_source = view.centre.seen, None
            if view.whole and teller.recorded[-1:] == (self._unconfirmed,):
                self._soft -= set(teller.recorded[-1:])
        elif view.offer_in_view and self._first_source is None and best.moves == teller.recorded and best.deed:
            rows = enumerate(zip(view.factories, state.factories, strict=True))
            taken = [index for index, (row, tiles) in rows if row and tiles and row.cost(tiles) >= EMPTIED]
            source = best.deed.move.source
            if taken == [source] or (not taken and source == CENTRE and not teller.fit.offer(best.scene)):
                self._first_source = source

    def entered(self, teller: Teller, moves: tuple[Move, ...], guessed: bool) -> None:
        """The open moves have just become these."""
        new, view = moves[common_length(moves, teller.recorded) :], teller.fit.view
        self._steps, self._unconfirmed, self._soft = -1, None, self._soft & set(moves)
        if guessed or len(new) > 1 or moves != teller.best.moves:
            self._soft |= set(new)
        elif new and (not view.offer_in_view or teller.best.deed):
            self._soft, self._unconfirmed = self._soft | set(new), new[0]
