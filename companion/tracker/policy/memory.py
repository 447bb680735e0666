"""Remembers what earlier observations showed of the move under way, and gives it to the next search as hints."""

from companion.history import History
from companion.rules import CENTRE, Move, Tiles
from companion.tracker.model.mismatches import Area, Mismatch
from companion.tracker.model.misreads import Misreads, Pardon
from companion.tracker.model.observation import Observation
from companion.tracker.model.tiles import without
from companion.tracker.open_moves import common_length, open_moves
from companion.tracker.params import LIMIT, MARGIN, PLAIN, PRIOR
from companion.tracker.search.hints import Hints, PassedOver
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis
from companion.tracker.search.irregular import IrregularMove


def _behind(search: HypothesisSearch, other: Hypothesis) -> float:
    """A better fit is not credited here, because later observations will credit it again."""
    better_fit = max(0.0, search.fit.total(search.best.expected) - search.fit.total(other.expected))
    return other.cost - search.best.cost + better_fit + PRIOR.second_thought


def _passed_over(search: HypothesisSearch) -> list[PassedOver]:
    """The runs that came nearest to the best, and lead to other states."""
    best = search.best
    others = {
        other.state.key: PassedOver(other.moves, len(best.moves), _behind(search, other))
        for other in reversed(search.hypotheses)
        if not other.irregular and other.cost < best.cost + 2 * MARGIN.clear
        if common_length(other.moves, best.moves) < min(len(other.moves), len(best.moves))
    }
    others.pop(best.state.key, None)
    return sorted(others.values(), key=lambda other: other.behind)[: LIMIT.passed_over]


class HintMemory:
    def __init__(self, misreads: Misreads) -> None:
        self._misreads = misreads
        self._steps: int | None = None  # how long the history was when the next three were noted
        self._idle_centre: Tiles | None = None
        self._first_source: int | None = None
        self._first_colour: str | None = None
        self._unconfirmed: frozenset[Move] = frozenset()
        self._true_centre: int | None = None  # how long the history was when the centre last showed what it should
        self._base: int | None = None  # the first open step, when these were passed over
        self._passed_over: tuple[PassedOver, ...] = ()

    def hints(self, history: History, observation: Observation) -> Hints:
        if len(history.entries) != self._steps:
            self._steps, self._idle_centre, self._first_source = len(history.entries), None, None
        if (first := self._first_source) is not None and first != CENTRE:
            row = observation.factories[first]
            if row and row.cost(history.state.factories[first]) < PLAIN.emptied:  # the tiles were put back
                first = self._first_source = None
        return Hints(
            quiet_centre=observation.centre is not None and observation.centre.seen == self._idle_centre,
            first_source=first,
            first_colour=None if first is None else self._first_colour,
            unconfirmed=self._unconfirmed,
            passed_over=self._passed_over if open_moves(history)[0] == self._base else (),
            true_centre=self._true_centre is not None and self._true_centre >= len(history.entries) - 1,
            misread_factories=self._misreads.misread_factories(observation),
        )

    def note(self, search: HypothesisSearch) -> None:
        """After a judgement that entered nothing."""
        irregular = search.best.irregular
        if search.idle:
            self._note_idle(search)
        elif irregular and search.best.moves == search.recorded and search.observation.offer_in_view:
            self._note_take(search, irregular)

    def _note_idle(self, search: HypothesisSearch) -> None:
        centre, whole, state = search.observation.centre, search.observation.whole, search.history.state
        if centre and (not centre.at_least(state.centre) or (whole and self._idle_centre is None)):
            self._idle_centre, self._first_source = centre.seen, None
        if centre and centre.seen == state.centre:
            self._true_centre = len(search.history.entries)
        if whole and search.best.cost < MARGIN.clear:
            self._unconfirmed = frozenset()

    def _note_take(self, search: HypothesisSearch, irregular: IrregularMove) -> None:
        best, take, state = search.best, irregular.move, search.history.state
        fits = not search.fit.offer(best.expected)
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

    def entered(self, search: HypothesisSearch, moves: tuple[Move, ...]) -> None:
        """The open moves have just become these."""
        same, best = common_length(moves, search.recorded), search.best
        plain = moves == best.moves and not best.irregular
        self._steps, self._unconfirmed = None, self._unconfirmed & set(moves)
        if not (plain and search.observation.offer_in_view):
            self._unconfirmed |= set(moves[same:])
        if moves == best.moves:
            self._note_misread_factories(search)
        if search.base != self._base or same < len(search.recorded):
            self._base, self._passed_over = search.base, ()
        if plain:
            self._passed_over = (*_passed_over(search), *self._passed_over)[: 2 * LIMIT.passed_over]

    def _note_misread_factories(self, search: HypothesisSearch) -> None:
        before = {mismatch.number: showing for mismatch, showing in self._misreads.forgiven(Pardon.TAKE).items()}
        self._misreads.forgive_only(Pardon.TAKE, ())
        for index, (row, tiles) in enumerate(
            zip(search.observation.factories, search.best.state.factories, strict=True)
        ):
            showing = row.seen if row else before.get(index)
            if showing and tiles and showing != tiles:
                mismatch = Mismatch(Area.FACTORY, None, "", index, without(showing, tiles), without(tiles, showing))
                self._misreads.forgive(Pardon.TAKE, [mismatch], showing)
