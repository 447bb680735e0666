"""A game against the computer with no box, started with one touch."""

from dataclasses import replace
from functools import partial
from random import randrange

from companion.engine.answers import LEVELS
from companion.history import Aids
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter.computer import LEVEL_NAMES
from companion.presenter.context import Context
from companion.presenter.pages.new_game import NewGamePage, game_keys, leaving, next_game
from companion.presenter.pages.opponents import aids_page, named
from companion.rules import GAMES
from ui.model import Button, Row, Rows, View


def _start(c: Context, level: int) -> None:
    game, draft, visitor = next_game(c), c.session.draft, c.visitor
    NewGamePage.remember(c)
    name = visitor.name if visitor else next(filter(None, draft.names), "")
    names = named(replace(c.w, on_screen=False), (name,), (0, level))
    c.submit(
        Do(
            Match.new_game,
            game.name,
            2,
            names,
            draft.options.get(game.name, {}),
            randrange(2),
            aids=Aids((0, level)),
            box=False,
        )
    )
    c.submit(Do(Match.pause, False))
    if visitor:
        visitor.place = 0
    c.session.home.clear()
    c.home()


def against(c: Context) -> View:
    w = c.w
    games = game_keys(c, GAMES, next_game(c).name, partial(setattr, c.session.draft, "game"))
    levels = (
        c.button(f"level-{level}", w(LEVEL_NAMES[level]), partial(_start, c, level), tone="primary") for level in LEVELS
    )
    rows = Row(w("Game"), buttons=tuple(games)), Row(w("Level"), buttons=tuple(levels))
    more = c.button("no-box", w("More players"), partial(NewGamePage.start_afresh, c, "no-box"))
    body = Rows(rows, w("No box is needed. Touch a level to start."))
    return c.view("against", w("Play the computer"), body, c.back_button(), more, subtitle=leaving(c))


def against_button(c: Context, label: str = "", detail: str = "") -> Button | None:
    if c.status.computer is None:
        return None
    return c.button("against", label or c.w("Computer"), partial(c.open, against), detail=detail)


def computer_menu(c: Context) -> View:
    return aids_page(c, *filter(None, [against_button(c, c.w("Play with no box"))])) or against(c)
