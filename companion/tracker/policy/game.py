"""The policy for one game: each judgement searches one observation, and then enters, revises, flags or asks."""

from collections.abc import Mapping
from functools import partial

from companion.history import Moved
from companion.match.testimony import dealt_by_hand
from companion.rules import Phase
from companion.tracker.decisions import RaiseFlag, TakeBack, Trouble
from companion.tracker.model.boards import BoardModel, Tidying
from companion.tracker.model.centre import CentreRecord
from companion.tracker.model.fit import TableFit
from companion.tracker.model.mismatches import on_walls
from companion.tracker.model.observation import Observation
from companion.tracker.model.suppressions import Suppressions
from companion.tracker.policy import flags, strays
from companion.tracker.policy.columns import follow_columns
from companion.tracker.policy.deals import DealPolicy
from companion.tracker.policy.depth import DepthPolicy
from companion.tracker.policy.mending import put_right
from companion.tracker.policy.misdeals import judge_deal
from companion.tracker.policy.mistakes import judge_tiling, judge_turn, tiling_fault
from companion.tracker.policy.moves import MovePolicy, all_broken
from companion.tracker.policy.questions import review_moves
from companion.tracker.policy.recovery import far_behind, is_a_guess, rests_on_guesses, take_up
from companion.tracker.policy.seating import other_mover
from companion.tracker.policy.setup import ask_for_layout, learn_setup
from companion.tracker.policy.situation import Decisions, Situation
from companion.tracker.search.budget import Budget, Reserve
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis
from companion.tracker.search.survivors import Survivors
from vision.reading import Zone


class GamePolicy:
    def __init__(self, situation: Situation, model: BoardModel) -> None:
        self._situation, self.model, self.params = situation, model, model.params
        self.lost = False  # no hypothesis comes near to what is on the table
        self.blind = True  # moves may have been made unseen since the table last made sense
        self.suppressed = Suppressions()
        self._deals, self._moves = DealPolicy(situation), MovePolicy(situation)
        self._depth, self._centre = DepthPolicy(situation, self.suppressed), CentreRecord()
        self._reserve = Reserve(self.params)
        self._searched: tuple[Observation, HypothesisSearch] | None = None
        self._ended: object = None  # the boards at the end of the round that is being tidied up after
        self._tidying: tuple[Tidying | None, ...] = (None,) * situation.history.players
        self._first_look = True
        self._mended: TakeBack | None = None

    def judge(self, observation: Observation) -> Decisions:
        """Stops at the first stage that changes the history, to be called again."""
        situation, history = self._situation, self._situation.history
        if history.over and (history.ended_by_hand or situation.now > history.since + self.params.delay.give_up):
            yield from flags.clear_all(situation)
            return
        search = self.search(observation)
        if search.first_time("mended"):
            self._mended = put_right(search)
        if self._mended:  # meanwhile, nothing is made of a table that no longer follows from the game
            if all(observation.boards) and situation.timers.stood(self._mended, self.params.delay.flicker):
                yield self._mended
            return
        for stage in (self._deals.follow, self._widen, self._follow_moves, self._follow_columns, self._check):
            yield from stage(search)
            if situation.history is not history:
                break
        self._reserve.spend(search.budget.unbilled())

    def learn(self, observation: Observation, extras: Mapping[str, Zone]) -> Decisions:
        search = self._search_made(observation)
        return learn_setup(self._situation, self.model, observation, extras, idle=bool(search and search.idle))

    def accept(self, observation: Observation) -> None:
        """The game is right, however the table now looks: a person has said so, or it was taken up from the table."""
        search = self._new_search(observation).glance()
        mismatches = search.mismatches(search.best)
        self.suppressed.searched = set(mismatches)
        strays.forgive(self._situation, self.suppressed, mismatches)

    def go_on_from(self, search: HypothesisSearch, missed_rounds: int = 0) -> Decisions:
        """Take the game up from the table that was searched, and accept whatever that leaves unexplained."""
        yield from take_up(self._situation, search.fit, missed_rounds)
        self.accept(search.observation)

    def forget_seats(self) -> None:
        """The players have been given other boards."""
        self.suppressed.searched, self.suppressed.outvoted = set(), set()

    def other_mover(self, observation: Observation) -> int | None:
        search = self.search(observation)
        return other_mover(search) if self._worth_searching(observation) and search.first_time("mover") else None

    def undecided(self, observation: Observation) -> bool:
        """Whether moves seem to have been made that are neither entered nor flagged."""
        search = self._search_made(observation)
        if search is None or self._situation.raised:
            return False
        return search.claim(search.best) != search.recorded or search.best.played_on > 0

    # Searching

    def search(self, observation: Observation) -> HypothesisSearch:
        """The plain continuations of the game, searched once for each history and observation."""
        search, worth_it = self._search_made(observation), self._worth_searching(observation)
        if search is None or (worth_it and search.only_glanced and observation.whole):
            search = self._new_search(observation)
            self._searched = observation, search.explore() if worth_it else search.glance()
        if search.only_glanced and observation.whole:
            self._situation.timers.wake_at(self._reserve.refilled_at)
        self._situation.search = search
        return search

    def _search_made(self, observation: Observation) -> HypothesisSearch | None:
        observed, search = self._searched or (None, None)
        return search if search and observed is observation and search.history is self._situation.history else None

    def _new_search(self, observation: Observation) -> HypothesisSearch:
        history = self._situation.history
        self._follow_tidying(observation)
        fit = TableFit(self.model, self._centre.applied(history, observation))
        return HypothesisSearch(history, fit, self._tidying, self._survivors(), Budget(self.params.limit.budget))

    def _survivors(self) -> Survivors:
        """Those of the last search. They outlive the entering of moves, and no other change to the game."""
        if self._searched is None:
            return Survivors(self.params)
        last, history = self._searched[1], self._situation.history
        if last.history is history:
            return last.survivors()
        new = history.steps[len(last.history.steps) :]
        entered = tuple(step.move for step in new if isinstance(step, Moved))
        if len(entered) < len(new) or history.steps[: len(last.history.steps)] != last.history.steps:
            return Survivors(self.params)
        return last.survivors().past(entered)

    def _follow_tidying(self, observation: Observation) -> None:
        history, model = self._situation.history, self.model
        ended = next((round_.ended for round_ in reversed(history.rounds) if round_.ended), None)
        if (boards := ended and ended.boards) != self._ended:
            self._ended = boards
            self._tidying = tuple(ended and model.tidying(ended, player) for player in range(history.players))
        self._tidying = tuple(
            model.tidied(history.state, player, seen, tidying) if seen and tidying and tidying.waiting else tidying
            for player, (seen, tidying) in enumerate(zip(observation.boards, self._tidying, strict=True))
        )

    def _worth_searching(self, observation: Observation) -> bool:
        """A part of the table seldom explains what the whole of it could not."""
        if self.lost:
            return observation.whole and not self._reserve.exhausted(self._situation.now)
        return observation.whole or not self._reserve.exhausted(self._situation.now)

    def _widen(self, search: HypothesisSearch) -> Decisions:
        """Tiling gone wrong is not explained away by rewriting the round's last move."""
        forgiven, players = self.suppressed.outvoted, range(search.history.players)
        tiled_wrongly = search.agreed().state.phase is not Phase.DRAFT and any(
            tiling_fault(search, player, forgiven) for player in players
        )
        if self._worth_searching(search.observation) and not tiled_wrongly:
            yield from self._depth.widen(search, self._deals.looks, self.lost, self.blind)

    def _trusted(self, search: HypothesisSearch, hypothesis: Hypothesis) -> bool:
        """Whether a hypothesis leaves little enough unexplained to be acted on."""
        observation, state = search.observation, hypothesis.state
        if not observation.whole and (self.lost or self._depth.far_fetched(search, hypothesis)):
            return False
        mismatches = search.fit.blamable(search.mismatches(hypothesis), self.suppressed.outvoted)
        if not hypothesis.drafting and search.history.state.phase is Phase.DRAFT:
            # The walls are all the evidence for a long run that ends the round. A short one bears a misread on each.
            short = len(hypothesis.moves) - len(search.recorded) <= self.params.count.awaiting
            if len(on_walls(mismatches)) > (state.players if short else 1):
                return False
        if state.phase is Phase.DEAL and observation.factories_hold_tiles:  # new tiles may be the next round's
            mismatches = {mismatch._replace(extra=()): cost for mismatch, cost in mismatches.items()}
        return search.fit.tiles_astray(mismatches) <= self.params.count.misread_tiles and not is_a_guess(
            search, hypothesis, mismatches
        )

    # Entering

    def _follow_moves(self, search: HypothesisSearch) -> Decisions:
        entered = yield from self._moves.follow(search, partial(self._trusted, search))
        if entered is None:
            return
        # A move that shows on a board has outvoted what speaks against it.
        if entered.drafting and not entered.irregular and not all_broken(search, entered):
            flagged = {topic.subject for topic in flags.raised(self._situation, Trouble.TILING)}
            outvoted = (m for m in strays.outvoted(search, entered) if m.player not in flagged)
            strays.forgive(self._situation, self.suppressed, outvoted)

    def _follow_columns(self, search: HypothesisSearch) -> Decisions:
        if self.model.game.chooses_columns and search.idle:
            yield from follow_columns(self._situation, search)

    # Flagging and asking

    def _check(self, search: HypothesisSearch) -> Decisions:
        situation, history, best, observation = self._situation, search.history, search.best, search.observation
        if observation.whole:
            self._note_if_lost(search)
        behind = far_behind(search, self.suppressed.outvoted)  # then it can accuse nobody
        if not (behind or self.lost):
            yield from judge_deal(situation, search)
        yield from self._founded(search, judge_turn(situation, search, not behind and self._trusted(search, best)))
        if behind or situation.history is not history:
            return
        on_the_table = not best.drafting and history.state.phase is Phase.DRAFT  # the round has ended only there
        if not (on_the_table or (self.lost and is_a_guess(search, best, search.mismatches(best)))):
            yield from judge_tiling(situation, search, self.suppressed.outvoted)
        if situation.history is not history or history.over:
            return
        yield from self._founded(search, strays.judge_strays(situation, search, self.suppressed, self.blind))
        if search.idle and situation.history is history:
            self.suppressed.drop_mended(observation, search.mismatches(best))
            if not search.only_glanced:
                self._centre.note(history, observation)
            if observation.whole and search.first_time("review"):
                yield from review_moves(situation, search)
        yield from ask_for_layout(situation, self.model)

    def _founded(self, search: HypothesisSearch, decisions: Decisions) -> Decisions:
        """These decisions, but in place of an accusation that rests on guesses, the game goes on from the table."""
        raised = self._situation.raised
        for decision in decisions:
            new = decision.flag if isinstance(decision, RaiseFlag) and decision.topic not in raised else None
            if not (new and rests_on_guesses(search, new)):
                yield decision
            elif search.observation.whole:
                yield from self.go_on_from(search)
                return

    def _note_if_lost(self, search: HypothesisSearch) -> None:
        history, mismatches = search.history, search.mismatches(search.best)
        if self._first_look:  # in a resumed game, what a person entered may differ from the table, and still holds
            self._first_look = False
            vouched = {turn.move.player for turn in history.turns if turn.by_hand and turn.move}
            by_hand = [m for m in mismatches if (dealt_by_hand(history) if m.player is None else m.player in vouched)]
            self.suppressed.outvoted.update(by_hand)
        blamable = search.fit.blamable(mismatches, self.suppressed.outvoted)
        astray = search.fit.tiles_astray(blamable)
        self.lost = (
            astray >= self.params.count.lost_tiles or is_a_guess(search, search.best, blamable)
        ) and not history.over
