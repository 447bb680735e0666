"""The order of the moves that are not entered yet. At a brisk table, no one view shows them all."""

from companion.history import History, Moved
from companion.rules import Phase
from companion.tracker.params import PLAIN
from companion.tracker.search.hints import Order, Sign, signs_of
from companion.tracker.search.hypotheses import HypothesisSearch


def _signs(search: HypothesisSearch) -> tuple[set[Sign], set[Sign]]:
    """Those that the table plainly shows, and those that it plainly does not show yet."""
    agreed, observation, shown, awaited = search.agreed(), search.observation, set[Sign](), set[Sign]()
    for factory, (row, tiles) in enumerate(zip(observation.factories, agreed.state.factories, strict=True)):
        if row and tiles and row.cost(tiles) >= PLAIN.emptied and len(row.seen) < len(tiles):
            shown.add(Sign(None, factory))
        elif row and tiles and row.seen == tiles:
            awaited.add(Sign(None, factory))
    for player, board in enumerate(observation.boards):
        gains = search.fit.gains(agreed, player)
        for to, row in enumerate(board.rows[search.fit.game.target_zone] if board else ()):
            if gains.get(to):
                shown.add(Sign(player, to))
            elif to not in gains and not row.hidden:
                awaited.add(Sign(player, to))
    return shown, awaited


class OrderMemory:
    """Whatever is seen done while something else is seen not to be, came first."""

    def __init__(self) -> None:
        self._history: History | None = None
        self._pairs: Order = frozenset()

    def after(self, search: HypothesisSearch) -> Order:
        """With this observation. A sign that goes away was a misread or a change of mind, and is forgotten."""
        gone = self._entered(search.history)
        if search.history.state.phase is Phase.DRAFT:
            shown, awaited = _signs(search)
            # The next player may take tiles, and even lay them, before the last has finished.
            new = ((a, b) for a in shown for b in awaited if b.player in (None, a.player))
            kept = (pair for pair in self._pairs if pair[0] not in awaited and gone.isdisjoint(pair))
            self._pairs = frozenset((*kept, *new))
        return self._pairs

    def _entered(self, history: History) -> set[Sign]:
        """The signs of the moves that have been entered since. After any other change, all is forgotten."""
        old, self._history = self._history, history
        if old is history:
            return set()
        steps = history.steps[len(old.steps) :] if old else ()
        moves = [step.move for step in steps if isinstance(step, Moved)]
        if old is None or len(moves) < len(steps) or history.steps[: len(old.steps)] != old.steps:
            self._pairs = frozenset()
        return {sign for move in moves for sign in signs_of(move)}
