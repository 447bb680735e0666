"""What the players settle among themselves: points added or taken away, and a resignation."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

from companion.loop.commands import Do
from companion.match import Match
from companion.match.claims import possible_scores
from companion.match.match import MOST_POINTS, may_resign
from companion.presenter.context import Context
from ui.model import Row, Rows, View

STEPS = (-10, -1, 1, 10)


@dataclass
class Adjustment:
    """By place, since the first move renumbers the players."""

    game: Hashable
    points: dict[int, int] = field(default_factory=dict)

    def _change(self, place: int, step: int, least: int) -> None:
        self.points[place] = max(least, min(MOST_POINTS, self.points.get(place, 0) + step))

    def __call__(self, c: Context) -> View | None:
        if c.status.moment.game != self.game or c.history.totalled:
            return None
        w, history, rows = c.w, c.history, []
        scores = history.result.scores if history.result else history.state.scores
        points = tuple(self.points.get(place, 0) for place in history.places)
        for player, place in enumerate(history.places):
            least = max(-MOST_POINTS, possible_scores(history.game)[0] - history.state.scores[player])
            keys = tuple(
                c.button(
                    f"adjust-{player}{step:+}",
                    w.number(step, signed=True),
                    partial(self._change, place, step, least),
                    repeats=True,
                )
                for step in STEPS
            )
            detail = w("Was {score}", score=scores[player]) if points[player] else ""
            rows.append(
                Row(w.name(player), detail, w.number(scores[player] + points[player]), seat=player, buttons=keys)
            )
        done = c.button(
            "done", w("Done"), partial(c.submit, Do(Match.adjust, points)), c.home, tone="primary", enabled=any(points)
        )
        body = Rows(tuple(rows), w("The change is kept in the game's record."))
        return c.view("adjust", w("Adjust a score"), body, c.back_button(), done)


def _sure(game: Hashable, player: int, c: Context) -> View | None:
    if c.status.moment.game != game or player not in (playing := may_resign(c.history)):
        return None
    w = c.w
    text = w("The others play on. The board stays on the table, and is tiled with the rest when this round ends.")
    if len(others := [other for other in playing if other != player]) == 1:
        text = w("The game is scored as it stands, and {name} wins.", name=w.name(others[0]))
    question, resign = w("Does {name} resign?", name=w.name(player)), partial(c.submit, Do(Match.resign, player))
    return c.sure("resign", w("Resign"), question, text, w("Resign"), resign, c.home)


def resignation(c: Context) -> View | None:
    if c.status.history is None or not (playing := may_resign(c.history)):
        return None
    w, game = c.w, c.status.moment.game
    rows = tuple(
        Row(
            w.name(player),
            value=w.number(c.history.state.scores[player]),
            seat=player,
            id=c.target(f"resign-{player}", partial(c.open, partial(_sure, game, player))),
        )
        for player in playing
    )
    return c.view("who-resigns", w("Who resigns?"), Rows(rows), c.back_button())
