"""The menu, the settings and past games."""

import re
from dataclasses import dataclass, field
from functools import partial

from companion.journal.shelf import PastGame
from companion.loop.commands import ChangeSettings, Command, EndGame, Pause, ShutDown
from companion.loop.status import Camera
from companion.presenter.context import Context, Page, Pager
from companion.presenter.pages.aiming import aiming
from companion.presenter.pages.joining import ScoresSoFar, takes_scores
from companion.presenter.pages.moves import MoveList
from companion.presenter.pages.new_game import NewGamePage
from companion.presenter.pages.pad import final_scores, finish
from companion.presenter.pages.phones import invite, phone_camera, stop_filming
from companion.presenter.pages.rulings import Adjustment, resignation
from companion.presenter.pages.settings import SettingsPage
from companion.presenter.pages.strips import round_colours
from companion.presenter.pages.ways import start_afresh
from companion.presenter.terms import TERMS, Terms
from companion.presenter.words import Words
from companion.tracker.tracker import can_adjust, may_resign
from ui.model import Button, Prompt, Row, Rows, View

UNNAMED = re.compile(r"P([1-4])")  # how a player with no name is stored


def _sure(kind: str, question: str, text: str, verb: str, command: Command, c: Context) -> View:
    c.first = "back"
    yes = c.button("yes", verb, partial(c.submit, command), c.home, tone="alarm")
    return c.view(kind, verb, Prompt(question, text, tone="warning"), c.back_button(), yes)


def menu(c: Context) -> View:
    w, status = c.w, c.status
    history = status.history
    playing = history is not None and not history.over

    def item(id: str, label: str, page: Page, enabled: object = True) -> Button:
        return c.button(id, label, partial(c.open, page), enabled=enabled)

    ending = w("End the game now?"), w("This round is scored as it stands, and then the bonuses are added.")
    closing = w("Shut down?"), w("An unfinished game goes on at the next start.")
    end = item(
        "end-game", w("End the game"), partial(_sure, "end-game", *ending, w("End the game"), EndGame()), playing
    )
    if history and playing and not history.by_moves and history.game.scores_in_turns:
        end = c.button("end-game", w("End the game"), partial(finish, c))
    choices = [
        item("moves", w("Moves"), MoveList(), history),
        item("scores", w("Scores"), scores_menu, history),
        item("players", w("Players"), NewGamePage(), history),
        c.button("pause", w("Pause"), partial(c.submit, Pause()), c.home, enabled=playing and not status.paused),
        c.button("new-game", w("New game"), partial(start_afresh, c)),
        end,
        item("camera", w("Camera"), lambda c: aiming(c, c.back_button()), status.camera is not Camera.NONE),
        item("past", w("Past games"), PastGames()),
        item("settings", w("Settings"), SettingsPage()),
        c.button("phones", w("Phones"), partial(invite, c)),
        item("shut-down", w("Shut down"), partial(_sure, "shut-down", *closing, w("Shut down"), ShutDown())),
    ]
    if c.visitor and c.visitor.filming:
        choices.insert(6, c.button("stop-filming", w("Stop filming"), partial(stop_filming, c), c.home))
    elif c.visitor and status.cameras and (history is None or history.by_moves):
        choices.insert(6, item("phone-camera", w("Use as camera"), phone_camera))
    return c.view("menu", w("Menu"), Prompt(choices=tuple(choices)), c.back_button())


def scores_menu(c: Context) -> View | None:
    if (history := c.status.history) is None:
        return None
    w, large = c.w, c.status.settings.large_scores
    show = partial(c.submit, ChangeSettings({"large_scores": not large}))
    adjust = partial(c.open, Adjustment(c.status.moment.game))
    choices = [
        c.button("large", w("Boards and forecast") if large else w("Large scores"), show, c.home),
        c.button("adjust", w("Adjust a score"), adjust, enabled=can_adjust(history)),
        c.button("resign", w("Resign"), partial(c.open, resignation), enabled=may_resign(history)),
    ]
    if takes_scores(history):
        choices.append(c.button("so-far", w("Scores so far"), partial(c.open, ScoresSoFar())))
    if not history.over and not history.by_moves:
        choices.append(c.button("totals", w("Final scores"), partial(final_scores, c)))
    if history.by_moves and history.setup.round_colours:
        choices.append(c.button("round-colours", w("Round colours"), partial(c.open, round_colours)))
    return c.view("scores-menu", w("Scores"), Prompt(choices=tuple(choices)), c.back_button())


def _stored_name(w: Words, name: str) -> str:
    unnamed = UNNAMED.fullmatch(name)
    return w("Player {number}", number=int(unnamed[1])) if unnamed else w.plain(name)


def _game_row(w: Words, past: PastGame) -> Row:
    summary = past.summary
    order = sorted(range(len(summary.players)), key=lambda p: (p not in summary.winners, -summary.scores[p]))
    scores = [w("{name} {score}", name=_stored_name(w, summary.players[p]), score=summary.scores[p]) for p in order]
    title = w(TERMS.get(summary.game, Terms(summary.game)).title)
    detail = [title, w.digits(past.started.astimezone().strftime("%Y/%m/%d"))]
    return Row(w.listed(scores), w.listed(detail + [w("unfinished")] * (not summary.finished)))


@dataclass
class PastGames:
    games: bool = False  # else the players
    pager: Pager = field(default_factory=Pager)

    def _switch(self) -> None:
        self.games, self.pager.page = not self.games, 0

    def __call__(self, c: Context) -> View:
        w, status = c.w, c.status
        count = len(status.past if self.games else status.standings)
        if self.games:
            rows = [_game_row(w, status.past[at]) for at in self.pager.shown(c, count)]
        else:
            rows = []
            for standing in (status.standings[at] for at in self.pager.shown(c, count)):
                wins = w.plural("{count} win", "{count} wins", standing.wins)
                games = w.plural("{count} game", "{count} games", standing.games)
                detail = w("{wins} in {games}, best score {best}", wins=wins, games=games, best=standing.best)
                rows.append(Row(_stored_name(w, standing.name), detail, w.number(standing.wins)))
        return c.view(
            "past-games" if self.games else "standings",
            w("Past games"),
            Rows(tuple(rows), "" if rows else w("No game has been finished yet.")),
            c.back_button(),
            *self.pager.buttons(c, count),
            c.button("switch", w("Players") if self.games else w("Games"), self._switch),
            subtitle=self.pager.position(w, count),
        )
