"""Follows one game: each judgement weighs the stories for the latest view, and enters, flags or asks."""

from collections.abc import Hashable, Mapping
from functools import partial

from companion.history import Dealt, History, SetUp
from companion.rules import Code, Phase, State
from companion.tracker.columns import Columns
from companion.tracker.deals import Deal, Deals
from companion.tracker.doubts import Doubts
from companion.tracker.fit import Fit
from companion.tracker.games import HABITS
from companion.tracker.habits import Lag
from companion.tracker.inquiry import Inquiry
from companion.tracker.ledger import Ledger
from companion.tracker.memory import Memory
from companion.tracker.mistakes import Mistakes
from companion.tracker.moves import Moves
from companion.tracker.stamina import Stamina
from companion.tracker.stories import Story, Teller, common_length, open_moves
from companion.tracker.strays import LOST, TRUSTED, Strays, size_of
from companion.tracker.timers import Timers
from companion.tracker.view import View
from vision.reading import Zone

LAST_WORD_SECONDS = 60.0  # after the last move of the game, the table is still checked for this long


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
        self._memory, self._stamina = Memory(), Stamina()
        self._moves = Moves(ledger, timers, self.doubts)
        self._inquiry = Inquiry(timers, self.deals, self.mistakes)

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
        self.strays, self._inquiry.given_up = Strays(self._ledger, self._timers), {}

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
        self._inquiry.given_up = dict(teller.oddities(teller.best))
        self.strays.excuse(self._inquiry.given_up)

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
            teller = self._teller = self._tell(history, view, search=self._worth_searching(view))
        return teller

    def _worth_searching(self, view: View) -> bool:
        """A part of the table seldom explains what the whole of it could not."""
        return view.whole or not (self.lost or self._stamina.spent(self._ledger.now))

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
                break
        self._stamina.spend(teller.fit.unbilled())

    # Deals and columns

    def _follow_deal(self, teller: Teller) -> None:
        history, fit, scene = teller.history, teller.fit, teller.scene()
        after_deal = partial(self._after_deal, teller)
        self.deals.watch(fit, scene)
        if history.state.phase is Phase.DRAFT:
            self._ledger.write(*self.deals.reread(fit, history))
        elif history.state.phase is Phase.DEAL and (deal := self.deals.finished(fit, scene, after_deal)):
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
            self.columns.guess_if_late(fit, teller.scene())

    # Moves

    def _widen(self, teller: Teller) -> None:
        scene, known = teller.scene(), self.strays.excused
        tiled_wrongly = scene.state.phase is not Phase.DRAFT and any(
            board and lag and self.habits.tiling_fault(scene.state, player, board, lag, known)
            for player, (board, lag) in enumerate(zip(teller.fit.view.boards, scene.lags, strict=True))
        )
        if self._worth_searching(teller.fit.view) and not tiled_wrongly:
            self._ledger.write(*self._inquiry.widen(teller, bool(self._ledger.raised), self.lost, self.blind))

    def _fits(self, teller: Teller, story: Story) -> bool:
        """Whether a story leaves little enough unexplained. Tiles of a round not yet dealt do not count."""
        if not teller.fit.view.whole and (self.lost or self._inquiry.far_fetched(teller, story)):
            return False
        odd = self.strays.news(teller.oddities(story))
        walls = sum(oddity.zone == "wall" for oddity in odd)
        if story.scene.state.phase is Phase.DEAL and any(row and row.seen for row in teller.fit.view.factories):
            odd = {oddity._replace(extra=()): cost for oddity, cost in odd.items()}
        if story.scene.state.phase is not Phase.DRAFT and teller.history.state.phase is Phase.DRAFT:
            unseen = len(story.moves) - len(teller.recorded)
            if walls > (1 if unseen > 2 else story.scene.state.players):
                return False
        if common_length(story.moves, teller.recorded) < len(teller.recorded) - 1 and story.under_way:
            return False
        return size_of(odd) <= TRUSTED

    def _follow_moves(self, teller: Teller) -> None:
        if story := self._moves.follow(teller, lambda story: self._fits(teller, story)):
            self._entered(teller, story)

    def _entered(self, teller: Teller, story: Story) -> None:
        self._memory.entered(teller, open_moves(self._ledger.game)[1])
        if story.scene.state.phase is Phase.DRAFT and not story.violation and not story.under_way:
            oddities = teller.oddities(story)
            wall_flagged = {key[1] for key in self._ledger.raised if isinstance(key, tuple) and key[0] == "wall"}
            self.strays.excuse({o: cost for o, cost in oddities.items() if o.player not in wall_flagged})

    # Flags and questions

    @staticmethod
    def _round_unentered(teller: Teller) -> bool:
        """Whether a round has ended on the table and not yet in the game, which then cannot judge its tiling."""
        return teller.history.state.phase is Phase.DRAFT and teller.best.scene.state.phase is not Phase.DRAFT

    def _check(self, teller: Teller) -> None:
        best, fit, history = teller.best, teller.fit, teller.history
        oddities = teller.oddities(best)
        if fit.view.whole:
            self.lost = size_of(self.strays.news(oddities)) >= LOST and not history.over
            self.lost &= not any(flag.code is Code.WRONG_WALL_CELL for flag in self._ledger.raised.values())
        self.deals.judge(fit, teller.scene())
        self.mistakes.judge_turn(teller, self._fits(teller, best))
        if self._ledger.history is history and not self._round_unentered(teller):
            self.mistakes.judge_tiling(teller, self.strays.excused)
        if self._ledger.history is not history or history.over:
            return
        accused = {flag.player for key, flag in self._ledger.raised.items() if key != ("table", flag.player)}
        tidying = best.scene.state.phase is not Phase.DRAFT
        may_raise = teller.claim(best) == teller.recorded and not (best.violation or tidying or self.blind)
        others = {oddity: cost for oddity, cost in oddities.items() if oddity.player not in accused}
        self.strays.judge(fit, best.scene.state, others, may_raise and fit.view.offer_in_view)
        self._memory.note(teller)
        if self._is_idle(teller):
            self.strays.learn(fit.view, oddities)
            if fit.view.whole and teller.first_time("review"):
                self.doubts.review(teller)
        self.doubts.ask_what_matters(self.habits.unseen_options, self._options)
