"""The players' choices of wall column, where the game gives them one."""

from companion.history import History, Tiled
from companion.rules import Phase, State, Tiling
from companion.tracker.fit import Fit, Scene
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Answer, Ask, Question
from companion.tracker.revising import replacing
from companion.tracker.runs import MARGIN
from companion.tracker.timers import Timers

Way = tuple[Tiling, ...]
SEEN = -1.0  # a tile is on its cell if that costs less than this
BEGUN_SECONDS = 3.0
TIDY_SECONDS = 8.0
MOVED_SECONDS = 1.0  # a tile that was moved to another column has stood there this long


def _clear_way(fit: Fit, ended: State, player: int, given: Way = ()) -> Way | None:
    """The player's columns, if every tile is on the wall and no other way fits nearly as well."""
    view, ways = fit.view.boards[player], fit.ways(ended, player, given)
    if view is None or (len(ways) > 1 and ways[1][0] < ways[0][0] + MARGIN):
        return None
    way = ways[0][1]
    seen = all(fit.habits.tiling_cost(ended, step, view) < SEEN for step in way if step not in given)
    return way if seen else None


class Columns:
    def __init__(self, ledger: Ledger, timers: Timers) -> None:
        self._ledger, self._timers = ledger, timers
        self._asked: dict[int, int] = {}  # for a player: the number of the question

    def _enter(self, way: Way) -> None:
        for step in way:
            history = self._ledger.game
            if history.state.phase is Phase.TILING and step not in history.tiling:
                self._ledger.write(Tiled(self._ledger.now, step))

    def follow(self, fit: Fit) -> None:
        """Enter the columns that are clear, and mend those of the last round that have been changed since."""
        for player in range(self._ledger.game.players):
            history = self._ledger.game
            if history.state.phase is Phase.TILING:
                self._enter(_clear_way(fit, history.state, player, history.tiling) or ())
                continue
            round_ = next((round_ for round_ in reversed(history.rounds) if round_.ended), None)
            if round_ is None or round_.ended is None or not (way := _clear_way(fit, round_.ended, player)):
                continue
            if set(way) <= set(round_.tiling):
                self._ledger.close(self._asked.pop(player, -1))
            elif self._timers.stood(way, MOVED_SECONDS) and not self._by_hand(history, round_.number, player):
                self._change(round_.number, way, by_hand=False)

    @staticmethod
    def _by_hand(history: History, number: int, player: int) -> bool:
        steps = (entry.step for entry in history.entries if entry.before.round == number)
        return any(isinstance(step, Tiled) and step.by_hand and step.tiling.player == player for step in steps)

    def _change(self, number: int, way: Way, by_hand: bool) -> None:
        history, now = self._ledger.game, self._ledger.now
        round_ = next(round_ for round_ in history.rounds if round_.number == number)
        if round_.choices:
            first, last = round_.choices[0][0], round_.choices[-1][0]
            others = [
                s for s in history.steps[first : last + 1] if not isinstance(s, Tiled) or s.tiling[0] != way[0][0]
            ]
            steps = [*(Tiled(now, step, by_hand) for step in way), *others]
            self._ledger.write(*replacing(history, first, last + 1 - first, steps, now))

    def guess_if_late(self, fit: Fit, scene: Scene) -> None:
        """Stop waiting for columns once the next round's play has begun, or every line has long been cleared."""
        players, centre = range(scene.state.players), fit.view.centre
        begun = bool(centre and centre.seen) and any(fit.gains(scene, player) for player in players)
        cleared = not self._ledger.raised and all(
            board and lag and not fit.habits.tidied(scene.state, player, board, lag).waiting
            for player, board, lag in zip(players, fit.view.boards, scene.lags, strict=True)
        )
        timers = self._timers
        if (begun and timers.stood("played on", BEGUN_SECONDS)) or (cleared and timers.stood("tidy", TIDY_SECONDS)):
            self._guess(fit)

    def _guess(self, fit: Fit) -> None:
        """Take the likeliest columns, and ask about any that were not seen."""
        ended, given = self._ledger.game.state, self._ledger.game.tiling
        for player in range(ended.players):
            ways = fit.ways(ended, player, given)
            close = [way for cost, way in ways if cost < ways[0][0] + MARGIN]
            self._enter(close[0])
            if unsure := [step for step in close[0] if any(step not in way for way in close)]:
                self._ask(ended, unsure[0], close)

    def _ask(self, ended: State, step: Tiling, ways: list[Way]) -> None:
        player, line, _ = step
        options: dict[int, Way] = {}
        for way in ways:
            for other in way:
                if other.line == line:
                    options.setdefault(other.column, way)
        game = self._ledger.game.game
        colour = game.cells(ended, player)[game.target_zone, line, 0]
        answers = tuple(Answer(number=column) for column in options)
        self._asked[player] = self._ledger.ask(
            Question(self._ledger.now, Ask.COLUMN, answers, player, line, colour),
            lambda number: self._change(ended.round, list(options.values())[number], by_hand=True),
        )
