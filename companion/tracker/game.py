"""Follows one game: each judgement weighs the stories for the latest view, and enters, flags or asks."""

from collections.abc import Hashable, Mapping

from companion.history import Dealt, History, SetUp
from companion.rules import CENTRE, Move, Phase, State
from companion.tracker.columns import Columns
from companion.tracker.deals import Deal, Deals
from companion.tracker.doubts import Doubts
from companion.tracker.fit import ALLOWANCE, Fit
from companion.tracker.games import HABITS
from companion.tracker.habits import Lag, Oddities
from companion.tracker.ledger import Ledger
from companion.tracker.memory import Memory
from companion.tracker.mistakes import LEAD, Mistakes
from companion.tracker.revising import moves_events
from companion.tracker.runs import LENIENT, MARGIN, THOROUGH
from companion.tracker.stories import Story, Teller, common_length, open_moves
from companion.tracker.strays import Strays, size_of
from companion.tracker.timers import Timers
from companion.tracker.view import View
from vision.reading import Zone

THINK_SECONDS = 0.6  # something stays unexplained this long before the wider searches are worth their time
TAKE_BACK_SECONDS = 0.4
REWRITE_SECONDS = 1.5  # for a change to a move that the next player has answered
PATIENCE_SECONDS = 3.0  # a move that can end in only one way is entered after this long, though it looks unfinished
ASK_SECONDS = 4.0  # stories stay level this long, with the whole table in view, before a question
ASK_COVERED_SECONDS = 30.0
LAST_WORD_SECONDS = 60.0  # after the last move of the game, the table is still checked for this long
HALF_DONE_LEAD = 5.0  # the most that a finished move may lie behind the same move half done, and still be entered
IN_HAND_LEAD = 1.5  # the same, where nothing is seen to have been placed
TRUSTED = 2  # a story may leave this many tiles out of place, and still be acted on
LOST = 4
FURTHEST_BACK = 16
LONG_RUN = 4
HARD_ALLOWANCE = 6000  # moves tried after the camera has been blind


class GameFollower:
    def __init__(self, ledger: Ledger, timers: Timers, options: Mapping[str, object]) -> None:
        self._ledger, self._timers, self._options = ledger, timers, options
        self.habits = HABITS[ledger.game.game.name]
        self.deals, self.columns = Deals(ledger, timers), Columns(ledger, timers)
        self.mistakes, self.strays, self.doubts = Mistakes(ledger, timers), Strays(ledger, timers), Doubts(ledger)
        self.lost = False  # no story comes near to what is on the table
        self.blind = True  # moves may have been made unseen since the table last made sense
        self._teller: Teller | None = None
        self._ended: State | None = None  # the round that is being tidied up after
        self._lags: tuple[Lag | None, ...] = ()
        self._memory = Memory()
        self._searched: Oddities = {}  # what the wider searches have failed to explain

    def _tell(self, history: History, view: View, search: bool) -> Teller:
        lags = self._lags or (None,) * history.players
        teller = Teller(history, Fit(self.habits, view), lags, self._memory.hints(history, view))
        return teller.look() if search else teller.glance()

    def let_stand(self, key: Hashable) -> None:
        self.mistakes.let_stand(key)
        self.strays.let_stand(key)
        if key in self._ledger.raised:
            self.deals.let_stand(key)

    def reseated(self) -> None:
        """The players have been renumbered."""
        self.clear_flags()
        self.strays, self._searched = Strays(self._ledger, self._timers), {}

    def walls_gained(self, view: View) -> bool:
        state = self._ledger.game.state
        return sum(len(self.habits.untiled(state, p, board)[1]) for p, board in enumerate(view.boards) if board) > 1

    def clear_flags(self) -> None:
        self.mistakes.clear_all()
        self.strays.clear_all()
        for key in self._ledger.raised:
            self._ledger.clear_flag(key)

    def excuse(self, view: View) -> None:
        """A person has had the last word on the table as it now looks."""
        self._tidy(view)
        teller = self._tell(self._ledger.game, view, search=False)
        self._searched = teller.oddities(teller.best)
        self.strays.excuse(self._searched)

    def learn(self, view: View, extras: Mapping[str, Zone]) -> None:
        history, teller = self._ledger.game, self._teller
        state = history.state
        idle = bool(teller and teller.history is history and teller.fit.view is view and self._is_idle(teller))
        setup = self.habits.learn(state, view, extras, idle)
        if setup is not state.setup and not history.over:
            blank = self.doubts.unguessed(setup)
            if blank is not setup:
                blank = self.habits.learn(state._replace(setup=blank), view, extras, idle)
            if (setup := self.doubts.learnt(setup, blank)) != state.setup:
                self._ledger.write(SetUp(self._ledger.now, setup))

    def _tidy(self, view: View) -> None:
        history = self._ledger.game
        round_ = next((round_ for round_ in history.rounds[:-3:-1] if round_.ended), None)
        ended = round_.ended if round_ else None
        if (ended and ended.boards) != (self._ended and self._ended.boards) or not self._lags:
            self._ended = ended
            self._lags = tuple(ended and self.habits.lag(ended, player) for player in range(history.players))
        self._lags = tuple(
            self.habits.tidied(history.state, player, board, lag) if board and lag and lag.waiting else lag
            for player, (board, lag) in enumerate(zip(view.boards, self._lags, strict=True))
        )

    def stories(self, view: View) -> Teller:
        history, teller = self._ledger.game, self._teller
        if teller is None or teller.history is not history or teller.fit.view is not view:
            self.strays.allow_for_quirks(view)
            self._tidy(view)
            teller = self._teller = self._tell(history, view, search=view.whole or not self.lost)
        return teller

    @staticmethod
    def _is_idle(teller: Teller) -> bool:
        return teller.best.moves == teller.recorded and not teller.best.deed

    def judge(self, view: View) -> None:
        """Stops at the first thing that changes the history, to be called again."""
        ledger, history = self._ledger, self._ledger.game
        if history.over and (history.ended_by_hand or ledger.now > history.since + LAST_WORD_SECONDS):
            self.clear_flags()
            return
        teller = self.stories(view)
        for part in (self._follow_deal, self._widen, self._follow_moves, self._follow_columns, self._check):
            part(teller)
            if ledger.history is not history:
                return

    # Deals and columns

    def _follow_deal(self, teller: Teller) -> None:
        history, fit, scene = teller.history, teller.fit, teller.scene()
        self.deals.watch(fit, scene)
        if history.state.phase is Phase.DRAFT:
            self._ledger.write(*self.deals.reread(fit, history))
        elif scene.state.phase is Phase.DEAL and history.state.phase is Phase.DEAL:
            if deal := self.deals.finished(fit, scene, lambda deal: self._after_deal(teller, deal)):
                self._ledger.write(Dealt(self._ledger.now, deal))

    def _after_deal(self, teller: Teller, deal: Deal) -> Teller:
        dealt = teller.history.then(Dealt(self._ledger.now, deal))
        firsts = range(dealt.players) if not dealt.turns else (dealt.state.turn,)
        return min((teller.retold(dealt, turn).look() for turn in firsts), key=lambda told: told.best.cost)

    def _follow_columns(self, teller: Teller) -> None:
        fit, history = teller.fit, teller.history
        if not fit.game.chooses_columns or not self._is_idle(teller):
            return
        self.columns.follow(fit)
        if self._ledger.history is history and history.state.phase is Phase.TILING:
            scene, centre = teller.scene(), fit.view.centre
            begun = bool(centre and centre.seen) and any(fit.gains(scene, p) for p in range(history.players))
            cleared = all(
                board and lag and not self.habits.tidied(scene.state, p, board, lag).waiting
                for p, (board, lag) in enumerate(zip(fit.view.boards, scene.lags, strict=True))
            )
            flagged = any(flag.player is not None for flag in self._ledger.raised.values())
            if (begun and self._timers.stood("begun", PATIENCE_SECONDS)) or (
                cleared and not flagged and self._timers.stood("columns", 2 * ASK_SECONDS)
            ):
                self.columns.guess(fit)

    # Moves

    def _unexplained(self, teller: Teller) -> Oddities:
        oddities = teller.oddities(teller.best)
        return {o: cost for o, cost in oddities.items() if cost >= 1 and o not in self._searched}

    def _widen(self, teller: Teller) -> None:
        """Look further than the plain continuations of the game, for as long as something is left unexplained."""
        if self.lost and not teller.fit.view.whole:
            return
        odd = self._unexplained(teller)
        placed = any(oddity.player is not None or oddity.row != CENTRE for oddity in odd)
        if placed or teller.best.violation or self._ledger.raised or teller.fit.total(teller.best.scene) > 2 * MARGIN:
            teller.look(back=1)
            if not teller.reconsidered:
                teller.reconsidered = True
                teller.reconsider()
            odd = self._unexplained(teller)
        if self._round_may_be_over(teller, odd):
            teller.look(closing=True).look(back=1, closing=True)
            odd = self._unexplained(teller)
        if not teller.fit.view.whole or teller.history.over:
            return
        if self._far_fetched(teller, teller.best) or size_of(odd) >= LOST:
            self._search_hard(teller)
            odd = self._unexplained(teller)
        best = teller.best
        accusing = best.violation and not self.mistakes.flagged(best)
        matters = accusing or size_of(odd) or any(oddity.extra and oddity.missing for oddity in odd)
        if not matters or teller.deepened or not self._timers.stood(("think", frozenset(odd)), THINK_SECONDS):
            return
        teller.deepened = True
        teller.fit.allowance = teller.fit.effort + ALLOWANCE
        if best.scene.state.phase is Phase.DRAFT or any(oddity.zone == "wall" for oddity in odd):
            for back in sorted({2, teller.history.players + 1, min(len(teller.recorded), FURTHEST_BACK)}):
                teller.look(back)
        odd = odd | teller.oddities(teller.innocent) if accusing else odd
        teller.fit.allowance = teller.fit.effort + ALLOWANCE // 2
        if odd and size_of(odd) < 2 * LOST and self._mend_deal(teller, odd):
            return
        if teller.best is best:
            self._searched = teller.oddities(best)

    def _far_fetched(self, teller: Teller, story: Story) -> bool:
        """Whether a story is so long, or so unlikely, that a quick search may have missed a better one."""
        turns = len(story.moves) - len(teller.recorded) + story.played_on
        if story.violation and not self.mistakes.flagged(story):
            return turns >= 2
        return not story.violation and turns >= LONG_RUN

    def _search_hard(self, teller: Teller) -> None:
        drafting = teller.history.state.phase is Phase.DRAFT and teller.best.scene.state.phase is Phase.DRAFT
        if drafting and not teller.searched_hard and (self.blind or not self.lost):
            teller.searched_hard = True
            teller.fit.allowance = teller.fit.effort + (HARD_ALLOWANCE if self.blind else HARD_ALLOWANCE // 4)
            teller.look(beam=THOROUGH)
            if size_of(self._unexplained(teller)) > TRUSTED:
                teller.look(beam=LENIENT)

    @staticmethod
    def _round_may_be_over(teller: Teller, odd: Oddities) -> bool:
        """Whether walls have gained tiles or factories have been filled again, in a round that should be going on."""
        state, view = teller.best.scene.state, teller.fit.view
        signs = sum(len(o.extra) for o in odd if o.zone == "wall" or (o.player is None and o.row != CENTRE))
        bare = not any(row.seen for row in (*view.factories, view.centre) if row)
        early = state.phase is Phase.DRAFT or teller.best.moves != teller.recorded
        return early and (signs > 1 or (bare and bool(odd) and view.offer_in_view))

    def _mend_deal(self, teller: Teller, odd: Oddities) -> bool:
        best, mending = min(teller.best.cost + LEAD, teller.innocent.cost - 1), None
        for cost, history, events in self.deals.misreadings(teller, odd):
            if (
                cost < best
                and (
                    total := cost
                    + teller.retold(history, ceiling=best - cost - MARGIN).look().look(back=1).innocent.cost
                )
                < best
            ):
                best, mending = total, events
        self._ledger.write(*mending or ())
        return mending is not None

    def _fits(self, teller: Teller, story: Story) -> bool:
        """Whether a story leaves little enough unexplained. Tiles of a round not yet dealt do not count."""
        if not teller.fit.view.whole and (self.lost or self._far_fetched(teller, story)):
            return False
        odd = self.strays.news(teller.oddities(story))
        if story.scene.state.phase is Phase.DEAL and any(row and row.seen for row in teller.fit.view.factories):
            odd = {oddity._replace(extra=()): cost for oddity, cost in odd.items()}
        if story.scene.state.phase is not Phase.DRAFT and teller.history.state.phase is Phase.DRAFT:
            bare = sum(oddity.zone == "wall" and not oddity.extra for oddity in odd)
            if bare > story.scene.state.players:
                return False
        return size_of(odd) <= TRUSTED

    def _follow_moves(self, teller: Teller) -> None:
        stories, recorded, timers = teller.stories, teller.recorded, self._timers
        moves = teller.agreed(stories)
        if moves == recorded:
            stories = self._when_patient(teller) or stories
            moves = teller.agreed(stories)
        best = stories[0]
        if teller.claim(best) == recorded or not self._fits(teller, best):
            return
        if moves != recorded:
            if not teller.fit.view.offer_in_view and self._traceless(teller, best):
                return
            undone = len(recorded) - common_length(moves, recorded)
            seconds = REWRITE_SECONDS if undone > 1 else TAKE_BACK_SECONDS if len(moves) < len(recorded) else 0.0
            if timers.stood(moves, seconds):
                self._ledger.write(*moves_events(teller.history, moves, self._ledger.now))
                self._entered(teller, best)
            return
        # Something has been played, and it is not clear what.
        unchanged = min(story.cost for story in teller.stories if teller.claim(story) == recorded)
        lead = MARGIN if best.moves[-1:] and best.moves[-1].takes else 1.0
        if unchanged >= best.cost + lead and not best.violation and len(best.moves) >= len(recorded):
            long = timers.stood("level", ASK_COVERED_SECONDS, by_the_clock=True)
            if (teller.fit.view.whole and timers.stood("level in view", ASK_SECONDS)) or long:
                self.doubts.guess(teller, stories)
                self._entered(teller, best)

    @staticmethod
    def _traceless(teller: Teller, story: Story) -> bool:
        """Whether a take in this story left nothing new on its player's board."""
        fit, scene = teller.fit, teller.scene()
        return any(move.takes and not fit.gains(scene, move.player) for move in story.moves[len(teller.recorded) :])

    def _when_patient(self, teller: Teller) -> list[Story]:
        """The finished stories, if a move has long looked unfinished though it can only be made one way."""
        best, fit = teller.best, teller.fit
        if not best.under_way or best.deed is None or not fit.view.boards[best.deed.move.player]:
            return []
        finished = [story for story in teller.stories if not story.deed and story.moves != best.moves]
        if not finished or finished[0].cost > best.cost + (IN_HAND_LEAD if best.deed.in_hand else HALF_DONE_LEAD):
            return []
        last: Move | None = finished[0].moves[-1] if len(finished[0].moves) > len(best.moves) else None
        if last is None or last[:3] != best.deed.move[:3] or not fit.view.source(last.source):
            return []
        ended = finished[0].scene.state.phase is not Phase.DRAFT
        if ended and best.before and fit.shortfall(fit.game.apply(best.before, last), last.player) > MARGIN:
            return []
        return finished if self._timers.stood(("patience", last[:3]), PATIENCE_SECONDS) else []

    def _entered(self, teller: Teller, story: Story) -> None:
        self._memory.entered(teller, open_moves(self._ledger.game)[1])
        if story.scene.state.phase is Phase.DRAFT and not story.violation and not story.under_way:
            oddities = teller.oddities(story)
            wall_flagged = {key[1] for key in self._ledger.raised if isinstance(key, tuple) and key[0] == "wall"}
            self.strays.excuse({o: cost for o, cost in oddities.items() if o.player not in wall_flagged})

    # Flags and questions

    def _check(self, teller: Teller) -> None:
        best, fit, history = teller.best, teller.fit, teller.history
        oddities = teller.oddities(best)
        if fit.view.whole:
            self.lost = size_of(self.strays.news(oddities)) >= LOST and not history.over
        self.deals.judge(fit, teller.scene())
        self.mistakes.judge_turn(teller, self._fits(teller, best))
        if self._ledger.history is history:
            self.mistakes.judge_tiling(teller, self.strays.excused)
        if self._ledger.history is not history or history.over:
            return
        accused = {flag.player for key, flag in self._ledger.raised.items() if key != ("table", flag.player)}
        tidying = best.scene.state.phase is not Phase.DRAFT
        may_raise = teller.claim(best) == teller.recorded and not (
            best.violation or tidying or self.lost and self.blind
        )
        others = {oddity: cost for oddity, cost in oddities.items() if oddity.player not in accused}
        self.strays.judge(fit, best.scene.state, others, may_raise and fit.view.offer_in_view)
        self._memory.note(teller)
        if self._is_idle(teller):
            self.strays.learn(fit.view, oddities)
            if fit.view.whole and not teller.reviewed:
                teller.reviewed = True
                self.doubts.review(teller)
        self.doubts.ask_what_matters(self.habits.unseen_options, self._options)
