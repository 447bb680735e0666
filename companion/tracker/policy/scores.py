"""Scores that nobody has checked, after a late start or missed moves, go by the score cubes."""

from companion.history.questions import Ask
from companion.rules import Phase
from companion.rules.score_track import ahead_by, square_of
from companion.tracker.cubes import LAST_LOOK, STEADY_SECONDS
from companion.tracker.decisions import ReviseScores
from companion.tracker.policy.situation import Decisions, Situation
from vision.reading import Reading


class ScorePolicy:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._last: dict[int, dict[int, int]] = {}  # by round and player: where the cube last stood steadily

    def follow(self, reading: Reading, seats: tuple[int, ...]) -> Decisions:
        """A cube counts early in a round, if it has been moved since the last. Later, it may be counting this one."""
        situation, history = self._situation, self._situation.history
        state, points = history.state, [0] * history.players
        if state.phase is not Phase.DRAFT:
            return
        early = len(history.rounds[-1].turns) <= LAST_LOOK * history.players
        for player, cube in enumerate(reading.boards[seat].cube for seat in seats):
            if cube is None or not early or not situation.timers.stood(("cube", player, cube), STEADY_SECONDS):
                continue
            earlier = [own[player] for round_, own in self._last.items() if round_ < state.round and player in own]
            self._last.setdefault(state.round, {})[player] = cube
            if cube != (earlier or [0])[-1]:
                points[player] = ahead_by(cube, square_of(state.scores[player]))
        if any(points) and situation.ledger.open_questions(Ask.SCORES, Ask.TABLE):
            yield ReviseScores(tuple(points))
