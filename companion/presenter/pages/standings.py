"""Wins, averages and head-to-head, for each game apart."""

from dataclasses import dataclass, field
from functools import lru_cache, partial

from companion.journal.shelf import PastGame
from companion.journal.standings import Standing, name_key, standings_by_game
from companion.presenter.context import Context, Pager
from companion.presenter.pages.mending import mend_everywhere
from companion.presenter.stored import game_title, stored_name
from companion.presenter.words import Words
from ui.model import Row, Rows, View


@lru_cache(maxsize=1)
def _tables(newest_first: tuple[PastGame, ...]) -> dict[str, tuple[Standing, ...]]:
    return standings_by_game(newest_first[::-1])


def _record(w: Words, standing: Standing) -> str:
    wins = w.plural("{count} win", "{count} wins", standing.wins)
    games = w.plural("{count} game", "{count} games", standing.games)
    fields = {"wins": wins, "games": games, "average": round(standing.average), "best": standing.best}
    return w("{wins} in {games}, average {average}, best {best}", **fields)


@dataclass
class Standings:
    game: str = ""
    pager: Pager = field(default_factory=Pager)

    def _show(self, game: str) -> None:
        self.game, self.pager.page = game, 0

    def __call__(self, c: Context) -> View | None:
        w, tables = c.w, _tables(c.status.shelf.games)
        if not (games := list(tables)):
            return None
        game = self.game if self.game in tables else games[0]
        table, following = tables[game], games[(games.index(game) + 1) % len(games)]
        rows = []
        for at in self.pager.shown(c, len(table)):
            standing = table[at]
            id = c.target(f"player-{at}", partial(c.open, Rivals(game, standing.name)))
            rows.append(Row(stored_name(w, standing.name), _record(w, standing), w.number(standing.wins), id=id))
        return c.view(
            "standings",
            w("{name}: {text}", name=w("Standings"), text=game_title(w, game)),
            Rows(tuple(rows), w("Touch a player for head-to-head, or to mend the name.")),
            c.back_button(),
            *self.pager.buttons(c, len(table)),
            c.button("game", game_title(w, following), partial(self._show, following)) if games[1:] else None,
            subtitle=self.pager.position(w, len(table)),
        )


@dataclass
class Rivals:
    """One player against each of the others. It closes when the name has been mended."""

    game: str
    name: str
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View | None:
        w, table = c.w, _tables(c.status.shelf.games).get(self.game, ())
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
            mend_everywhere(c, standing.name),
            subtitle=game_title(w, self.game),
        )
