"""When the hypotheses are enough to enter a move, to revise one, or to guess and ask."""

import math
from collections.abc import Callable, Generator, Sequence

from companion.history import History
from companion.rules import Move, Phase
from companion.tracker.decisions import Decision
from companion.tracker.edits import turn_is_unknown
from companion.tracker.open_moves import common_length
from companion.tracker.policy.agreement import agreed_moves, recording
from companion.tracker.policy.floor_order import FloorOrder
from companion.tracker.policy.questions import close_calls, guess
from companion.tracker.policy.situation import Situation
from companion.tracker.search.hypotheses import HypothesisSearch
from companion.tracker.search.hypothesis import Hypothesis
from companion.tracker.search.last_take import last_takes


def _traceless(search: HypothesisSearch, hypothesis: Hypothesis) -> bool:
    """Whether one of its takes left nothing new on its player's board."""
    new = hypothesis.moves[len(search.recorded) :]
    return any(move.takes and not search.fit.gains(search.agreed(), move.player) for move in new)


def all_broken(search: HypothesisSearch, hypothesis: Hypothesis) -> bool:
    """Whether its new moves are takes whose pieces all left the table, so that no board bears them out."""
    new, fit = hypothesis.moves[len(search.recorded) :], search.fit
    shown = (not move.takes or move.to in fit.gains(search.agreed(), move.player) for move in new)
    return bool(new) and not fit.model.shows_breakage and not any(shown)


def _shows_more(search: HypothesisSearch, hypothesis: Hypothesis) -> bool:
    """Whether the board of one of its moves has tiles that it does not explain, where a hand may still be at work."""
    movers = {move.player for move in hypothesis.moves[len(search.recorded) :]}
    return any(
        m.extra and m.player in movers and cost >= search.params.plain.tile
        for m, cost in search.mismatches(hypothesis).items()
    )


def _may_be_one_turn(search: HypothesisSearch, best: Hypothesis, new: Sequence[Move]) -> bool:
    """Whether what looks like a turn, and the next player's take, may be the first half of a turn with that take."""
    return bool(new and best.irregular and (not new[-1].takes or search.out_of_order(new[0])))


def _without_weak_accusations(search: HypothesisSearch) -> list[Hypothesis]:
    """The hypotheses, less those of a mistake that nobody minded and that is too unsure to be flagged."""
    innocent, recorded = search.innocent, search.recorded
    if not search.observation.whole or common_length(innocent.moves, recorded) < len(recorded):
        return search.hypotheses
    return [
        other
        for other in search.hypotheses
        if not other.played_on or other.cost + search.params.margin.mistake <= innocent.cost
    ]


def _in_view(search: HypothesisSearch, moves: Sequence[Move]) -> bool:
    """Whether enough is in view to say that these moves are no longer on the table."""
    observation, tiling = search.observation, search.history.state.phase is not Phase.DRAFT

    def in_view(move: Move) -> bool:
        board = observation.boards[move.player]
        if board is None or (tiling and not all(grid.visible.all() for grid in board.grids.values())):
            return False  # its tiles may have gone to a hidden cell of the wall
        return not move.takes or observation.source(move.source) is not None

    return all(map(in_view, moves))


class MovePolicy:
    def __init__(self, situation: Situation) -> None:
        self._situation, self._timers = situation, situation.timers
        self.params = situation.params
        self._tied_since: tuple[History | None, float] = None, 0.0  # since when this history has had no clear sequel
        self._waiting: tuple[Move, ...] = ()  # the moves that last had to stand for a while
        self._floors = FloorOrder()

    def follow(
        self, search: HypothesisSearch, trusted: Callable[[Hypothesis], bool]
    ) -> Generator[Decision, None, Hypothesis | None]:
        """Returns the hypothesis that moves were entered from, if any were."""
        self._floors.note(search)
        if not search.observation.whole:
            self._timers.pause(self._waiting)
        if search.best.violation:  # the time that a mistake stands is no wait for a move to become clear
            self._tied_since = None, 0.0
        if (endings := last_takes(search)) and self._timers.stood("last take", self.params.delay.last_take):
            yield guess(self._situation, search, self._floors.weighed(search, close_calls(search, endings)))
            return endings[0]
        hypotheses, recorded = _without_weak_accusations(search), search.recorded
        if (moves := agreed_moves(search, hypotheses)) == recorded and (finished := self._finished(search)):
            hypotheses, moves = finished, agreed_moves(search, finished)
        best = hypotheses[0]
        if search.claim(best) == recorded or not trusted(best):
            return None
        if moves == recorded and self._must_guess(search, best):
            yield guess(self._situation, search, self._floors.weighed(search, close_calls(search, hypotheses)))
            return best
        if moves != recorded and self._has_stood(search, best, moves):
            options = self._floors.weighed(search, [moves])
            yield recording(search, moves) if options == [moves] else guess(self._situation, search, options)
            return best
        return None

    def _has_stood(self, search: HypothesisSearch, best: Hypothesis, moves: tuple[Move, ...]) -> bool:
        """New moves that the table bears out are entered at once. Others take a moment, as does undoing."""
        recorded, observation = search.recorded, search.observation
        kept = common_length(moves, recorded)
        # An arm that vision missed makes the centre look empty.
        may_be_an_arm = not observation.uncovered or len(moves) > kept + 1
        undone, traceless = recorded[kept:], may_be_an_arm and _traceless(search, best)
        if (traceless and not observation.whole) or not _in_view(search, undone):
            return False
        borne_out = observation.uncovered or (_in_view(search, moves[kept:]) and not _shows_more(search, best))
        doubtful = traceless or len(undone) > 1 or not borne_out or _may_be_one_turn(search, best, moves[kept:])
        delay = (
            self.params.delay.pause if doubtful else self.params.delay.flicker if len(moves) < len(recorded) else 0.0
        )
        self._waiting = moves
        return self._timers.stood(moves, delay)

    def _must_guess(self, search: HypothesisSearch, best: Hypothesis) -> bool:
        """Whether something has surely been played, and waiting has not told what."""
        if best.violation or len(best.moves) < max(1, len(search.recorded)):
            return False
        if turn_is_unknown(search.history) and not search.fit.any_gains(search.agreed()):
            return False  # it may have been anybody's, and a wrong guess would seat everyone wrongly
        unchanged = min(
            other.cost for other in _without_weak_accusations(search) if search.claim(other) == search.recorded
        )
        if unchanged < best.cost + (self.params.margin.clear if best.moves[-1].takes else self.params.margin.narrow):
            return False
        long = self._timers.stood("level", self.params.delay.ask_covered, by_the_clock=True)
        observation, now = search.observation, self._situation.now
        if long or not observation.whole:
            return long
        if self._tied_since[0] is not search.history:
            self._tied_since = search.history, now
        several = len(best.moves) > len(search.recorded) + self.params.count.awaiting and not _traceless(search, best)
        if not best.irregular and now >= self._tied_since[1] + (
            self.params.delay.patience if several else self.params.delay.ask_busy
        ):
            return True
        return observation.uncovered and self._timers.stood("level in view", self.params.delay.ask)

    def _finished(self, search: HypothesisSearch) -> list[Hypothesis]:
        """Those in which the move under way is finished, if it has long looked unfinished and can end only one way."""
        best, fit, irregular = search.best, search.fit, search.best.irregular
        if irregular is None or irregular.violation:
            return []
        if not (board := search.observation.boards[irregular.move.player]) or (
            board.partly_hidden and irregular.in_hand
        ):
            return []  # tiles that are nowhere in view may as well be in the hand as under it
        regular = [other for other in search.hypotheses if not other.irregular]
        finished = [other for other in regular if len(other.moves) > len(best.moves)]
        if not finished or finished[0].cost > best.cost + (
            self.params.prior.move if irregular.in_hand else 2 * self.params.margin.clear
        ):
            return []
        last = finished[0].moves[-1]
        if last.take != irregular.move.take or not (source := search.observation.source(last.source)):
            return []
        if irregular.in_hand and last.source >= 0 and source.seen:
            return []  # a factory that is short of a piece, and no other sign: as likely a misread
        if finished[0].drafting:
            untaken = min((other.cost for other in regular if other.moves == best.moves), default=math.inf)
            sure = untaken >= finished[0].cost + self.params.margin.clear
        else:
            sure = fit.shortfall(fit.game.apply(irregular.before, last), last.player) <= self.params.margin.clear
        return finished if sure and self._timers.stood(("patience", last.take), self.params.delay.patience) else []
