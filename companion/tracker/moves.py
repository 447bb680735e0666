"""When the stories are enough to enter a move, to revise one, or to ask."""

import math
from collections.abc import Callable, Sequence

from companion.history import History
from companion.rules import Move, Phase
from companion.tracker.doubts import Doubts
from companion.tracker.ledger import Ledger
from companion.tracker.mistakes import LEAD
from companion.tracker.revising import moves_events
from companion.tracker.runs import MARGIN
from companion.tracker.stories import Story, Teller, common_length
from companion.tracker.timers import Timers

TAKE_BACK_SECONDS = 0.4
REWRITE_SECONDS = 1.5  # for a change to a move that the next player has answered
PATIENCE_SECONDS = 3.0  # a move that can end in only one way is entered after this long, though it looks unfinished
ASK_SECONDS = 4.0  # stories stay level this long, with the whole table in view, before a question
ASK_BUSY_SECONDS = 10.0  # the same, where people play on and the table is never at rest for so long
ASK_COVERED_SECONDS = 30.0
HALF_DONE_LEAD = 5.0  # the most that a finished move may lie behind the same move half done, and still be entered
IN_HAND_LEAD = 1.5  # the same, where nothing is seen to have been placed
PASS_LEAD = 1.0  # a turn that takes nothing has only one view to speak for it


def _traceless(teller: Teller, story: Story) -> bool:
    """Whether a take in this story left nothing new on its player's board."""
    fit, scene = teller.fit, teller.scene()
    return any(move.takes and not fit.gains(scene, move.player) for move in story.moves[len(teller.recorded) :])


def _given_the_benefit(teller: Teller) -> list[Story]:
    """The stories, less those of a mistake that nobody minded and that is too unsure to be flagged."""
    innocent, recorded = teller.innocent, teller.recorded
    if not teller.fit.view.whole or innocent.moves[: len(recorded)] != recorded:
        return teller.stories
    return [story for story in teller.stories if not story.played_on or story.cost + LEAD <= innocent.cost]


def _in_sight(teller: Teller, moves: Sequence[Move]) -> bool:
    """Whether enough is in view to say that these moves are no longer on the table."""
    view = teller.fit.view
    return all(view.boards[move.player] and (not move.takes or view.source(move.source)) for move in moves)


class Moves:
    def __init__(self, ledger: Ledger, timers: Timers, doubts: Doubts) -> None:
        self._ledger, self._timers, self._doubts = ledger, timers, doubts
        self._level: tuple[History | None, float] = None, 0.0  # since when this history has had no clear sequel

    def follow(self, teller: Teller, fits: Callable[[Story], bool]) -> Story | None:
        """Returns the story that moves were entered from, if any were."""
        stories, recorded = _given_the_benefit(teller), teller.recorded
        if teller.agreed(stories) == recorded:
            stories = self._when_patient(teller) or stories
        best, moves = stories[0], teller.agreed(stories)
        if teller.claim(best) == recorded or not fits(best):
            return None
        if moves == recorded:
            if not self._must_guess(teller, best):
                return None
            self._doubts.guess(teller, stories)
            return best
        if not teller.fit.view.whole and _traceless(teller, best):
            return None
        undone = len(recorded) - common_length(moves, recorded)
        if not _in_sight(teller, recorded[len(recorded) - undone :]):
            return None
        seconds = REWRITE_SECONDS if undone > 1 else TAKE_BACK_SECONDS if len(moves) < len(recorded) else 0.0
        if not self._timers.stood(moves, seconds):
            return None
        self._ledger.write(*moves_events(teller.history, moves, self._ledger.now))
        return best

    def _must_guess(self, teller: Teller, best: Story) -> bool:
        """Whether something has surely been played, and waiting has not told what."""
        if best.violation or len(best.moves) < max(1, len(teller.recorded)):
            return False
        unchanged = min(story.cost for story in teller.stories if teller.claim(story) == teller.recorded)
        if unchanged < best.cost + (MARGIN if best.moves[-1].takes else PASS_LEAD):
            return False
        long = self._timers.stood("level", ASK_COVERED_SECONDS, by_the_clock=True)
        view, now = teller.fit.view, self._ledger.now
        if long or not view.whole:
            return long
        if self._level[0] is not teller.history:
            self._level = teller.history, now
        dealing = best.scene.state.phase is not Phase.DRAFT and any(row and row.seen for row in view.factories)
        if not best.deed and (dealing or now >= self._level[1] + ASK_BUSY_SECONDS):
            return True
        return view.uncovered and self._timers.stood("level in view", ASK_SECONDS)

    def _when_patient(self, teller: Teller) -> list[Story]:
        """The finished stories, if a move has long looked unfinished though it can only be made one way."""
        best, fit = teller.best, teller.fit
        if not best.under_way or best.deed is None:
            return []
        if not (board := fit.view.boards[best.deed.move.player]) or board.partly_hidden:
            return []
        finished = [story for story in teller.stories if not story.deed and len(story.moves) > len(best.moves)]
        if not finished or finished[0].cost > best.cost + (IN_HAND_LEAD if best.deed.in_hand else HALF_DONE_LEAD):
            return []
        last = finished[0].moves[-1]
        if last[:3] != best.deed.move[:3] or not fit.view.source(last.source):
            return []
        ended = finished[0].scene.state.phase is not Phase.DRAFT
        untaken = [story.cost for story in teller.stories if not story.deed and story.moves == best.moves]
        if not ended and min(untaken, default=math.inf) < finished[0].cost + MARGIN:
            return []
        if ended and best.before and fit.shortfall(fit.game.apply(best.before, last), last.player) > MARGIN:
            return []
        return finished if self._timers.stood(("patience", last[:3]), PATIENCE_SECONDS) else []
