"""How far to search. The plain continuations of the game come first; the rest only while something is unexplained."""

from itertools import dropwhile, takewhile

from companion.history import History
from companion.match.testimony import dealt_by_hand
from companion.rules import Phase, State
from companion.tracker.model.factories import FactoryLooks, dealt_short
from companion.tracker.model.mismatches import Area, Mismatches, on_walls
from companion.tracker.model.suppressions import Suppressions
from companion.tracker.open_moves import common_length
from companion.tracker.policy.mistakes import topic_of
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.deals import misread_deal
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis


def _still_dealt(search: HypothesisSearch) -> bool:
    """Whether two sources of three tiles or more hold what they did, as a new deal would hardly do by chance."""
    state, observation = search.history.state, search.observation
    sources = zip((*observation.factories, observation.centre), (*state.factories, state.centre), strict=True)
    return (
        sum(
            len(tiles) > 2 and row is not None and row.cost(tiles) < search.params.margin.clear
            for row, tiles in sources
        )
        > 1
    )


def _last_inferred(history: History) -> int:
    """How many moves ago the latest run of inferred ones began, or 0."""
    latest_first = dropwhile(lambda pair: not pair[1].inferred, enumerate(reversed(history.turns), 1))
    return max((back for back, _ in takewhile(lambda pair: pair[1].inferred, latest_first)), default=0)


class DepthPolicy:
    def __init__(self, situation: Situation, suppressed: Suppressions) -> None:
        self._situation, self._suppressed = situation, suppressed
        self.params = situation.params
        self._doubted: State | None = None  # what the best hypothesis led to, when the past was last doubted
        self._reach: tuple[History | None, int] = None, 0  # how many of its moves that hypothesis took back

    def far_fetched(self, search: HypothesisSearch, hypothesis: Hypothesis) -> bool:
        """Whether it is so long, or so unlikely, that a quick search may have missed a better one."""
        turns = len(hypothesis.moves) - len(search.recorded) + hypothesis.played_on
        if hypothesis.violation:
            return (hypothesis.played_on > 0 or turns > 1) and self._accuses_anew(hypothesis)
        return turns >= self.params.count.long_run

    def widen(self, search: HypothesisSearch, looks: FactoryLooks, lost: bool, blind: bool) -> Decisions:
        """Add to the hypotheses, and revise the deal if that explains the table best."""
        self._reconsider_last_move(search)
        history, back = self._reach
        if history is search.history and back > 1:  # or it would be found anew after each passing hand, and never stand
            search.explore(back)
        if self._round_may_be_over(search):
            self._close_round(search, blind)
        if search.observation.whole and not search.history.over:
            if blind or not lost:
                self._search_thoroughly(search, blind)
            yield from self._doubt_the_past(search, looks)

    def _accuses_anew(self, hypothesis: Hypothesis) -> bool:
        return hypothesis.violation is not None and topic_of(hypothesis) not in self._situation.raised

    def _unexplained(self, search: HypothesisSearch) -> Mismatches:
        """What the best hypothesis leaves over, and is worth looking into."""
        given_up, mismatches = self._suppressed.searched, search.mismatches(search.best)
        return {m: cost for m, cost in mismatches.items() if cost >= self.params.plain.slight and m not in given_up}

    def _reconsider_last_move(self, search: HypothesisSearch) -> None:
        best, unexplained = search.best, self._unexplained(search)
        beyond_centre = any(mismatch.area is not Area.CENTRE for mismatch in unexplained)
        unnamed = search.fit.total(best.expected) - sum(search.mismatches(best).values())  # a marker or a pawn
        amiss = sum(unexplained.values()) + unnamed > self.params.margin.clear + search.fit.model.shows_breakage
        if (beyond_centre or best.violation or self._situation.raised or amiss) and search.first_time("last"):
            search.budget.allow(max(search.budget.left, self.params.limit.budget // 3))
            search.explore(back=1)

    def _round_may_be_over(self, search: HypothesisSearch) -> bool:
        """Whether walls have gained tiles or factories have been filled again, in a round that should be going on."""
        best, observation, unexplained = search.best, search.observation, self._unexplained(search)
        signs = sum(len(mismatch.extra) for mismatch in unexplained if mismatch.area in (Area.WALL, Area.FACTORY))
        centre = observation.centre
        bare = observation.offer_in_view and not observation.factories_hold_tiles and not (centre and centre.seen)
        going_on = best.drafting or best.moves != search.recorded
        return going_on and not _still_dealt(search) and (signs > 1 or (bare and bool(unexplained)))

    def _close_round(self, search: HypothesisSearch, blind: bool) -> None:
        if search.first_time("closing"):
            search.budget.allow(3 * self.params.limit.budget if blind else self.params.limit.budget // 2)
        search.explore(closing=True).explore(back=1, closing=True)
        unexplained = self._unexplained(search)
        if search.observation.whole and search.best.drafting and not search.fit.tiles_astray(unexplained):
            self._suppressed.searched |= on_walls(unexplained).keys()

    def _search_thoroughly(self, search: HypothesisSearch, blind: bool) -> None:
        best, unexplained = search.best, self._unexplained(search)
        doubtful = (
            self.far_fetched(search, best) or search.fit.tiles_astray(unexplained) >= self.params.count.lost_tiles
        )
        doubtful |= blind and best.moves != search.recorded and bool(unexplained or best.violation)
        drafting = search.history.state.phase is Phase.DRAFT and search.best.drafting
        if doubtful and drafting and search.first_time("thorough"):
            search.budget.allow(3 * self.params.limit.budget if blind else self.params.limit.budget)
            search.explore(beam=self.params.limit.thorough)

    def _doubt_the_past(self, search: HypothesisSearch, looks: FactoryLooks) -> Decisions:
        """Try older moves, and then the deal. What is still unexplained after that starts no more searches."""
        best, unexplained, history = search.best, self._unexplained(search), search.history
        if not self._matters(search, unexplained):
            return
        if not self._situation.timers.stood(("think", frozenset(unexplained)), self.params.delay.moment):
            return
        if not search.first_time("past"):
            return
        self._doubted = best.state
        search.budget.allow(self.params.limit.budget // 2)
        if best.drafting or on_walls(unexplained):
            furthest = min(len(search.recorded), self.params.limit.longest_run)
            for back in sorted({2, history.players + 1, min(_last_inferred(history), furthest), furthest} - {0}):
                search.explore(back)
        self._reach = history, len(search.recorded) - common_length(search.best.moves, search.recorded)
        search.budget.allow(self.params.limit.budget // 2)
        if self._accuses_anew(best):
            unexplained |= search.mismatches(search.innocent)
        revisable = history.rounds and history.rounds[-1].deal_index is not None and not dealt_by_hand(history)
        near = search.fit.tiles_astray(unexplained) < 2 * self.params.count.lost_tiles
        if revisable and near and (revision := misread_deal(search, looks, unexplained)):
            yield revision
        elif search.best is best:
            self._suppressed.searched = set(search.mismatches(best))

    def _matters(self, search: HypothesisSearch, unexplained: Mismatches) -> bool:
        """A miscount of the centre does not, unless a tile there has changed colour or the deal seemed short.

        A move that stays half done or wrong does, once: it may be a whole one from a deal that was misread.
        """
        best, rounds = search.best, search.history.rounds
        if best.irregular and not best.irregular.in_hand and best.state != self._doubted:
            return True
        short = bool(rounds) and dealt_short(rounds[-1], search.fit.game.factory_size)
        suggestive = any(mismatch.extra and (mismatch.missing or short) for mismatch in unexplained)
        return self._accuses_anew(best) or search.fit.tiles_astray(unexplained) > 0 or suggestive
