"""What earlier views add to the latest one."""

from companion.history import History
from companion.rules import CENTRE, Move, Tiles
from companion.tracker.runs import MARGIN, Alternative, Hints
from companion.tracker.stories import Story, Teller, common_length, open_moves
from companion.tracker.view import View

SECOND_THOUGHT = 0.3  # the cost of going back on a choice between stories
MOST_PASSED_OVER = 4
EMPTIED = 4.0  # a factory has surely been taken from if its deal costs this much


def _behind(teller: Teller, story: Story) -> float:
    """A better fit is not credited here, because later views will credit it again."""
    better_fit = max(0.0, teller.fit.total(teller.best.scene) - teller.fit.total(story.scene))
    return story.cost - teller.best.cost + better_fit + SECOND_THOUGHT


class Memory:
    def __init__(self) -> None:
        self._steps = -1  # how long the history was when the next two were noted
        self._calm_centre: Tiles | None = None
        self._first_source: int | None = None
        self._first_colour: str | None = None
        self._soft: frozenset[Move] = frozenset()  # until the whole table is seen to agree
        self._true_centre = -2  # how long the history was when the centre last showed just what it should
        self._misread: dict[int, Tiles] = {}  # what untouched factories wrongly showed when a move was last entered
        self._base = -1  # the first open step, when these were passed over
        self._passed_over: tuple[Alternative, ...] = ()

    def hints(self, history: History, view: View) -> Hints:
        if len(history.entries) != self._steps:
            self._steps, self._calm_centre, self._first_source = len(history.entries), None, None
        first = self._first_source
        if first is not None and first != CENTRE:
            row = view.factories[first]
            if row and row.cost(history.state.factories[first]) < EMPTIED:
                first = self._first_source = None
        quiet = view.centre is not None and view.centre.seen == self._calm_centre
        return Hints(
            quiet,
            first,
            None if first is None else self._first_colour,
            self._soft,
            self._passed_over if open_moves(history)[0] == self._base else (),
            self._true_centre >= len(history.entries) - 1,
            frozenset(i for i, seen in self._misread.items() if (row := view.factories[i]) and row.seen == seen),
        )

    def note(self, teller: Teller) -> None:
        best, view, state = teller.best, teller.fit.view, teller.history.state
        if best.moves == teller.recorded and not best.deed:
            if view.centre and (not view.centre.at_least(state.centre) or (view.whole and self._calm_centre is None)):
                self._calm_centre, self._first_source = view.centre.seen, None
            if view.centre and view.centre.seen == state.centre:
                self._true_centre = len(teller.history.entries)
            if view.whole and best.cost < MARGIN:
                self._soft = frozenset()
        elif view.offer_in_view and self._first_source is None and best.moves == teller.recorded and best.deed:
            rows = enumerate(zip(view.factories, state.factories, strict=True))
            taken = [index for index, (row, tiles) in rows if row and tiles and row.cost(tiles) >= EMPTIED]
            source = best.deed.move.source
            plainly_changed = not teller.fit.offer(best.scene) and teller.fit.offer(teller.scene()) >= MARGIN
            plain = taken == [source] or (not taken and source == CENTRE and plainly_changed)
            if plain and best.deed.move.player == state.turn:
                self._first_source, self._first_colour = source, None
        if best.deed and best.deed.in_hand and best.moves == teller.recorded and view.offer_in_view:
            take = best.deed.move
            rivals = [story for story in teller.stories if story.deed and story.deed.move[:3] != take[:3]]
            plain = not teller.fit.offer(best.scene) and all(story.cost > best.cost + MARGIN for story in rivals)
            if plain and take.source == self._first_source:
                self._first_colour = take.colour

    def entered(self, teller: Teller, moves: tuple[Move, ...]) -> None:
        """The open moves have just become these."""
        same, best = common_length(moves, teller.recorded), teller.best
        self._steps, self._soft = -1, self._soft & set(moves)
        if not teller.fit.view.offer_in_view or best.deed or moves != best.moves:
            self._soft |= set(moves[same:])
        if moves == best.moves:
            rows = enumerate(zip(teller.fit.view.factories, best.scene.state.factories, strict=True))
            shown = {i: (row.seen if row else self._misread.get(i), tiles) for i, (row, tiles) in rows}
            self._misread = {i: seen for i, (seen, tiles) in shown.items() if seen and tiles and seen != tiles}
        if teller.base != self._base or same < len(teller.recorded):
            self._base, self._passed_over = teller.base, ()
        if moves == best.moves and not best.deed:
            others = {
                story.scene.state[1:7]: Alternative(story.moves, len(moves), _behind(teller, story))
                for story in reversed(teller.stories)
                if not story.deed and story.cost < best.cost + 2 * MARGIN
                if common_length(story.moves, moves) < min(len(story.moves), len(moves))
            }
            others.pop(best.scene.state[1:7], None)
            closest = sorted(others.values(), key=lambda other: other.behind)[:MOST_PASSED_OVER]
            self._passed_over = (*closest, *self._passed_over)[: 2 * MOST_PASSED_OVER]
