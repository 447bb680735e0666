"""Ratings, wins, averages and head-to-head, for each game apart."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache, partial

from companion.history.names import name_key
from companion.journal.shelf import Shelf
from companion.journal.standings import Changes, Period, Standing, Tables, rating_changes, standings_by_game
from companion.presenter.catalogue import N_
from companion.presenter.context import Context, Pager
from companion.presenter.pages.mending import mend_everywhere
from companion.presenter.pages.new_game import choose_game
from companion.presenter.stored import game_title, stored_name
from companion.presenter.words import Words
from ui.model import Card, Chart, Results, Row, Rows, View

MOST_LABELS = 11  # under a chart
MOST_POINTS = 60  # in a chart of ratings
PERIODS = {Period.ALL: N_("All time"), Period.YEAR: N_("This year"), Period.TONIGHT: N_("Tonight")}


@lru_cache(maxsize=1)
def _changes(shelf: Shelf) -> Changes:
    return rating_changes(shelf.games[::-1])


@lru_cache(maxsize=len(Period))
def _tables(shelf: Shelf, period: Period, hour: int) -> Tables:
    return standings_by_game(shelf.games[::-1], period, _changes(shelf))


def tables_of(c: Context, period: Period) -> Tables:
    return _tables(c.status.shelf, period, datetime.now().hour)


def changes_in(shelf: Shelf, game: int | None) -> Mapping[int, tuple[int, int]]:
    return _changes(shelf).get(game or 0, {})


def levels_for(w: Words, low: int, high: int) -> tuple[tuple[int, str], ...]:
    gap = next((gap for gap in (1, 2, 5, 10, 20, 25, 50, 100) if (high - low) / gap <= 5), 250)
    return tuple((level, w.number(level)) for level in range(low // gap * gap, high + gap, gap))


def _record(w: Words, standing: Standing) -> str:
    wins = w.plural("{count} win", "{count} wins", standing.wins)
    games = w.plural("{count} game", "{count} games", standing.games)
    fields = {"wins": wins, "games": games, "average": round(standing.average), "best": standing.best}
    return w("{wins} in {games}, average {average}, best {best}", **fields)


@dataclass
class Standings:
    game: str = ""
    period: Period = Period.ALL
    pager: Pager = field(default_factory=Pager)

    def _show(self, game: str, period: Period) -> None:
        self.game, self.period, self.pager.page = game, period, 0

    def _choose(self, game: str) -> None:
        self._show(game, self.period)

    def _choose_period(self, c: Context) -> View:
        choices = tuple(
            c.button(
                f"period-{period}",
                c.w(label),
                partial(self._show, self.game, period),
                c.back,
                chosen=period is self.period,
            )
            for period, label in PERIODS.items()
        )
        return c.choice("period", c.w("Standings"), "", choices)

    def __call__(self, c: Context) -> View | None:
        w, tables = c.w, tables_of(c, self.period)
        if not (games := list(tables or tables_of(c, Period.ALL))):
            return None
        game = self.game if self.game in games else games[0]
        table = tables.get(game, ())
        rows = []
        for at in self.pager.shown(c, len(table)):
            standing = table[at]
            id = c.target(f"player-{at}", partial(c.open, Rivals(game, standing.name, self.period)))
            rows.append(Row(stored_name(w, standing.name), _record(w, standing), w.number(standing.rating), id=id))
        title = w("{name}: {text}", name=w("Standings"), text=game_title(w, game))
        note = w("By rating. Touch a player for more, or to rename.") if rows else w("No game has been finished yet.")
        period = c.button("period", w(PERIODS[self.period]), partial(c.open, self._choose_period))
        other = c.button("game", game_title(w, game), partial(c.open, partial(choose_game, games, game, self._choose)))
        body = Rows(tuple(rows), note)
        return self.pager.view(c, "standings", title, body, len(table), period, other if games[1:] else None)


@dataclass
class Rivals:
    """One player against each of the others. It closes when the name has been mended."""

    game: str
    name: str
    period: Period
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View | None:
        w, table = c.w, tables_of(c, self.period).get(self.game, ())
        if (standing := next((each for each in table if name_key(each.name) == name_key(self.name)), None)) is None:
            return None
        rows = []
        for other, ahead, behind, level in standing.against:
            parts = [w("ahead {ahead}, behind {behind}", ahead=ahead, behind=behind)]
            parts += [w("level {count}", count=level)] * bool(level)
            rows.append(
                Row(w("Against {name}", name=stored_name(w, other)), w.listed(parts), w.number(ahead - behind, True))
            )
        return c.view(
            "head-to-head",
            stored_name(w, standing.name),
            Rows(self.pager.rows(c, rows), _record(w, standing)),
            c.back_button(),
            *self.pager.buttons(c, len(rows)),
            c.button("rating", w("Rating"), partial(c.open, partial(_rating, self.game, standing))),
            mend_everywhere(c, standing.name),
            subtitle=game_title(w, self.game),
        )


def _rating(game: str, standing: Standing, c: Context) -> View:
    w, ratings = c.w, standing.ratings
    shown = range(standing.games, -1, -math.ceil(len(ratings) / MOST_POINTS))[::-1]  # after so many games
    every = math.ceil(len(shown) / (MOST_LABELS // 2))
    labels = tuple(w.number(games) * (at % every == 0) for at, games in enumerate(shown))
    chart = Chart(labels, (tuple(ratings[games] for games in shown),), levels_for(w, min(ratings), max(ratings) + 1))
    chart = replace(chart, spoken=w("Rating"))
    lines = (
        (w("Games"), w.number(standing.games)),
        (w("Highest"), w.number(max(ratings))),
        (w("Last game"), w.number(ratings[-1] - ratings[-2], signed=True)),
        (w("Rating"), w.number(standing.rating)),
    )
    body = Results(stored_name(w, standing.name), (Card(0, "", w.number(standing.rating)),), lines, chart)
    return c.view("rating", w("Rating"), body, c.back_button(), subtitle=game_title(w, game))
