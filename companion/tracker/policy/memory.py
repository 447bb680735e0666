"""Remembers what earlier observations showed of the move under way, and gives it to the next search as hints."""

import math

from companion.history import History, Moved
from companion.rules import CENTRE, MARKER, Move
from companion.tracker.model.boards import BoardModel
from companion.tracker.model.observation import Observation
from companion.tracker.params import DELAY, MARGIN, PLAIN
from companion.tracker.search.hints import Hints
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.irregular import IrregularMove


def _steps(history: History) -> int:
    """Its length, without the turns that took nothing and so left the centre as it was."""
    return sum(not isinstance(entry.step, Moved) or entry.step.move.takes for entry in history.entries)


def _last_leftovers(history: History) -> list[tuple[int, str]]:
    """What the last move left on a factory, each with its player."""
    last = history.entries[-1] if history.entries else None
    if last is None or not isinstance(last.step, Moved) or (move := last.step.move).source < 0:
        return []
    return [(move.player, tile) for tile in last.before.factories[move.source] if tile != move.colour]


def _unshown(history: History, model: BoardModel) -> frozenset[Move]:
    return frozenset(
        move
        for entry in history.entries[-history.players :]
        if isinstance(entry.step, Moved)
        and (move := entry.step.move).takes
        and model.holds_the_same(entry.before, entry.after, move.player)
    )


class HintMemory:
    def __init__(self) -> None:
        self._noted_at: object = None  # the length of the history, and its factories, when the next six were noted
        self._was_idle = False
        self._first_source: int | None = None
        self._first_colour: str | None = None
        self._awaited: tuple[Move, ...] = ()
        self._held_since, self._answered = math.inf, False  # of the next player's take
        self._counted: dict[int, set[str]] = {}  # by `_steps`: what the centre then showed rightly

    def sharpened(self, history: History, observation: Observation) -> Observation:
        """Pieces that were in view in the centre a moment ago, and are not now, have been taken."""
        if observation.centre is None or not (counted := self._counted.get(_steps(history))):
            return observation
        return Observation(observation.boards, observation.factories, observation.centre.having_shown(set(counted)))

    def hints(self, history: History, model: BoardModel, observation: Observation) -> Hints:
        if (at := (len(history.entries), history.state.factories)) != self._noted_at:
            self._noted_at, self._was_idle, self._first_source, self._awaited = at, False, None, ()
            self._held_since, self._answered = math.inf, False
        if (first := self._first_source) is not None and first != CENTRE:
            row = observation.factories[first]
            if row and row.cost(history.state.factories[first]) < PLAIN.emptied:  # the tiles were put back
                first = self._first_source = None
        steps = _steps(history)
        return Hints(
            first_source=first,
            first_colour=None if first is None else self._first_colour,
            awaited=self._awaited,
            counted=frozenset().union(*(self._counted.get(steps - back, ()) for back in (0, 1))),
            unpushed=frozenset(
                pair for pair in _last_leftovers(history) if pair[1] not in self._counted.get(steps, ())
            ),
            unshown=_unshown(history, model),
            answered=self._answered,
        )

    def forget_take(self) -> None:
        """Moves have been entered, so the next take is another."""
        self._noted_at = None

    def note(self, search: HypothesisSearch, now: float) -> None:
        """After a judgement that entered nothing."""
        irregular, new = search.best.irregular, search.best.moves[len(search.recorded) :]
        if search.observation.whole and (len(new) > len(self._awaited) or (search.idle and not search.only_glanced)):
            self._awaited = new
        if search.observation.whole and not search.only_glanced and search.best.moves == search.recorded:
            self._held_since = min(self._held_since, now) if irregular else math.inf
            self._answered = now >= self._held_since + DELAY.answered
        if search.idle and not search.only_glanced:
            self._note_idle(search)
        elif irregular and search.best.moves == search.recorded and search.observation.offer_in_view:
            self._note_take(search, irregular)

    def _note_idle(self, search: HypothesisSearch) -> None:
        centre, whole, state = search.observation.centre, search.observation.whole, search.history.state
        if centre is None or centre.hidden:
            return
        if not centre.at_least(state.centre) or (whole and not self._was_idle):
            self._was_idle, self._first_source = True, None
        right = {tile for tile in search.fit.game.colours if centre.seen.count(tile) == state.centre.count(tile)}
        right |= {MARKER} if (centre.marker > 0) == (state.marker is None) else set()
        steps, counted = _steps(search.history), self._counted
        self._counted = {steps - 1: counted.get(steps - 1, set()), steps: counted.get(steps, set()) | right}

    def _note_take(self, search: HypothesisSearch, irregular: IrregularMove) -> None:
        best, take, state = search.best, irregular.move, search.history.state
        fits = search.fit.offer(best.expected) < PLAIN.noticed_mismatch
        if self._first_source is None and take.player == state.turn:
            rows = enumerate(zip(search.observation.factories, state.factories, strict=True))
            emptied = [index for index, (row, tiles) in rows if row and tiles and row.cost(tiles) >= PLAIN.emptied]
            from_centre = take.source == CENTRE and fits and search.fit.offer(search.agreed()) >= MARGIN.clear
            if emptied == [take.source] or (from_centre and not emptied):
                self._first_source, self._first_colour = take.source, None
        if irregular.in_hand and fits and take.source == self._first_source:
            others = (
                other for other in search.hypotheses if other.irregular and other.irregular.move.take != take.take
            )
            if all(other.cost > best.cost + MARGIN.clear for other in others):
                self._first_colour = take.colour
