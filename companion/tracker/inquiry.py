"""How far to search. The plain continuations of the game come first; the rest only while they leave something over."""

from companion.history import Event
from companion.rules import CENTRE, Phase
from companion.tracker.deals import Deals
from companion.tracker.fit import ALLOWANCE
from companion.tracker.habits import Oddities
from companion.tracker.mistakes import LEAD, Mistakes
from companion.tracker.runs import LENIENT, MARGIN, THOROUGH
from companion.tracker.stories import Story, Teller
from companion.tracker.strays import LOST, TRUSTED, size_of
from companion.tracker.timers import Timers

THINK_SECONDS = 0.6  # something stays unexplained this long before old moves and the deal are doubted
WORTH_A_LOOK = 1.0  # the least cost of an oddity that is looked into
FURTHEST_BACK = 16
LONG_RUN = 4
BLIND_ALLOWANCE = 6000  # moves tried after the camera has been blind


class Inquiry:
    def __init__(self, timers: Timers, deals: Deals, mistakes: Mistakes) -> None:
        self._timers, self._deals, self._mistakes = timers, deals, mistakes
        self.given_up: Oddities = {}  # what every search has failed to explain

    def _open(self, teller: Teller) -> Oddities:
        oddities = teller.oddities(teller.best).items()
        return {oddity: cost for oddity, cost in oddities if cost >= WORTH_A_LOOK and oddity not in self.given_up}

    def far_fetched(self, teller: Teller, story: Story) -> bool:
        """Whether a story is so long, or so unlikely, that a quick search may have missed a better one."""
        turns = len(story.moves) - len(teller.recorded) + story.played_on
        if story.violation:
            return (story.played_on > 0 or turns >= 2) and not self._mistakes.flagged(story)
        return turns >= LONG_RUN

    def widen(self, teller: Teller, flagged: bool, lost: bool, blind: bool) -> list[Event]:
        """Add to the teller's stories. Returns the correction of a deal, if that explains the table best."""
        fit, best = teller.fit, teller.best
        odd = self._open(teller)
        if self._still_dealt(teller):  # nobody tiles yet, so these are misreads
            self.given_up |= {oddity: cost for oddity, cost in odd.items() if oddity.zone == "wall"}
            odd = self._open(teller)
        placed = any(oddity.player is not None or oddity.row != CENTRE for oddity in odd)
        unnamed = fit.total(best.scene) - sum(teller.oddities(best).values())  # a marker or a glazier out of place
        amiss = sum(odd.values()) + unnamed > MARGIN + fit.habits.shows_breakage
        if (placed or best.violation or flagged or amiss) and teller.first_time("reconsider"):
            fit.allowance = max(fit.allowance, fit.effort + ALLOWANCE // 3)
            teller.look(back=1).reconsider()
        if self._round_may_be_over(teller):
            if teller.first_time("closing"):
                fit.allowance = fit.effort + (BLIND_ALLOWANCE if blind else ALLOWANCE // 2)
            teller.look(closing=True).look(back=1, closing=True)
            walls = {oddity: cost for oddity, cost in self._open(teller).items() if oddity.zone == "wall"}
            if fit.view.whole and teller.best.scene.state.phase is Phase.DRAFT and not size_of(self._open(teller)):
                self.given_up |= walls
        if not fit.view.whole or teller.history.over:
            return []
        doubtful = self.far_fetched(teller, teller.best) or size_of(self._open(teller)) >= LOST
        drafting = teller.history.state.phase is Phase.DRAFT and teller.best.scene.state.phase is Phase.DRAFT
        if doubtful and drafting and (blind or not lost) and teller.first_time("thorough"):
            fit.allowance = fit.effort + (BLIND_ALLOWANCE if blind else ALLOWANCE)
            teller.look(beam=THOROUGH)
            if size_of(self._open(teller)) > TRUSTED:
                teller.look(beam=LENIENT)
        return self._doubt_the_past(teller)

    @staticmethod
    def _still_dealt(teller: Teller) -> bool:
        """Whether factories, or the centre, hold what they did: more than a new deal would by chance."""
        state, view = teller.history.state, teller.fit.view
        sources = zip((*view.factories, view.centre), (*state.factories, state.centre), strict=True)
        return sum(len(tiles) > 2 and row is not None and row.cost(tiles) < MARGIN for row, tiles in sources) > 1

    def _round_may_be_over(self, teller: Teller) -> bool:
        """Whether walls have gained tiles or factories have been filled again, in a round that should be going on."""
        best, view, odd = teller.best, teller.fit.view, self._open(teller)
        signs = sum(len(o.extra) for o in odd if o.zone == "wall" or (o.player is None and o.row != CENTRE))
        bare = view.offer_in_view and not any(row.seen for row in (*view.factories, view.centre) if row)
        going_on = best.scene.state.phase is Phase.DRAFT or best.moves != teller.recorded
        return going_on and not self._still_dealt(teller) and (signs > 1 or (bare and bool(odd)))

    def _doubt_the_past(self, teller: Teller) -> list[Event]:
        fit, best, odd = teller.fit, teller.best, self._open(teller)
        accusing = best.violation and not self._mistakes.flagged(best)
        matters = accusing or size_of(odd) or any(oddity.extra and oddity.missing for oddity in odd)
        matters = matters or (self._deals.short(teller.history) and any(oddity.extra for oddity in odd))
        if not (matters and self._timers.stood(("think", frozenset(odd)), THINK_SECONDS) and teller.first_time("past")):
            return []
        fit.allowance = fit.effort + ALLOWANCE // 2
        if best.scene.state.phase is Phase.DRAFT or any(oddity.zone == "wall" for oddity in odd):
            for back in sorted({2, teller.history.players + 1, min(len(teller.recorded), FURTHEST_BACK)}):
                teller.look(back)
        fit.allowance = fit.effort + ALLOWANCE // 2
        events = self._mend_deal(teller, odd | teller.oddities(teller.innocent) if accusing else odd)
        if not events and teller.best is best:
            self.given_up = dict(teller.oddities(best))
        return events

    def _mend_deal(self, teller: Teller, odd: Oddities) -> list[Event]:
        to_beat, mending = min(teller.best.cost + LEAD, teller.innocent.cost - 1), list[Event]()
        for cost, history, events in self._deals.misreadings(teller, odd) if size_of(odd) < 2 * LOST else ():
            if teller.fit.effort > teller.fit.allowance:
                break
            if cost < to_beat:
                retold = teller.retold(history, ceiling=to_beat - cost - MARGIN).look().look(back=1)
                if cost + retold.innocent.cost < to_beat:
                    to_beat, mending = cost + retold.innocent.cost, events
        return mending
