"""Mending a name in one stored game or in all of them. Giving it another player's name merges the two."""

from functools import partial

from companion.history.names import UNNAMED, name_key
from companion.journal.shelf import PastGame
from companion.journal.standings import appearances
from companion.loop.past_games import MendName
from companion.presenter.context import Context
from companion.presenter.pages.names import NamePage
from companion.presenter.stored import stored_name, words_for
from ui.model import Button, Prompt, Row, Rows, View


def _everywhere(c: Context, name: str) -> tuple[tuple[int, int], ...]:
    shelf, history = c.status.shelf, c.status.history
    found = appearances((*shelf.games, *shelf.deleted), name)
    if history and shelf.present:
        found += tuple((shelf.present, p) for p, own in enumerate(history.names) if name_key(own) == name_key(name))
    return tuple(dict.fromkeys(found))


def _then(c: Context, page: partial[View]) -> None:
    """Open a page under the keyboard, which is about to close."""
    c.session.pages.insert(-1, page)


def _clash(name: str, c: Context) -> View:
    w = c.w
    text = w("Two players of one game would both be called {name}. Choose another name.", name=w.plain(name))
    return c.view("name-clash", w("Rename"), Prompt(w("That name is taken"), text, tone="warning"), c.back_button())


def _merging(old: str, new: str, c: Context) -> View:
    w, players = c.w, _everywhere(c, old)
    names = {"old": w.plain(old), "new": w.plain(new)}
    games = w.plural("{count} game", "{count} games", len(players))
    text = w("{old} becomes {new} in {games}, and their results are counted together.", games=games, **names)
    question, merge = w("Are {old} and {new} one player?", **names), partial(c.submit, MendName(players, new))
    return c.sure("merge-names", w("Rename"), question, text, w("Merge"), merge, c.back)


def _rename_everywhere(old: str, c: Context, new: str) -> None:
    if not new:
        return
    own = _everywhere(c, old)
    theirs = () if name_key(new) == name_key(old) else _everywhere(c, new)
    if {game for game, _ in own} & {game for game, _ in theirs}:
        _then(c, partial(_clash, new))
    elif theirs:
        _then(c, partial(_merging, old, new))
    else:
        c.submit(MendName(own, new))


def mend_everywhere(c: Context, name: str) -> Button:
    """A player with no name may be somebody else in each game, so is named game by game."""
    page = NamePage(name, partial(_rename_everywhere, name), (name,))
    return c.button("mend", c.w("Rename"), partial(c.open, page), enabled=not UNNAMED.fullmatch(name))


def _rename_in(past: PastGame, player: int, c: Context, new: str) -> None:
    c.submit(MendName(((past.id, player),), new))


def game_names(game: int, c: Context) -> View | None:
    if (past := c.status.shelf.find(game)) is None:
        return None
    w, rows = words_for(c.w.language, past.summary), []
    for player, name in enumerate(past.summary.players):
        page = NamePage(w.names[player], partial(_rename_in, past, player), w.names)
        id = c.target(f"name-{player}", partial(c.open, page))
        score = w.number(past.summary.scores[player])
        rows.append(Row(stored_name(w, name), w("Touch to change the name"), score, seat=player, id=id))
    note = w("For this game only. To change a name in every game, go to Standings.")
    return c.view("past-names", w("Names"), Rows(tuple(rows), note), c.back_button())
