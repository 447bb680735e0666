"""The menu."""

from functools import partial

from companion.loop.commands import ChangeSettings, Command, Do, ShutDown
from companion.loop.status import Camera
from companion.match import Match
from companion.match.match import may_resign
from companion.presenter.context import Context, Page
from companion.presenter.pages.against import computer_menu
from companion.presenter.pages.aiming import aiming
from companion.presenter.pages.how_to_play import how_to_play
from companion.presenter.pages.joining import ScoresSoFar, takes_scores
from companion.presenter.pages.moves import MoveList
from companion.presenter.pages.new_game import NewGamePage
from companion.presenter.pages.pad import final_scores
from companion.presenter.pages.past import PastGames
from companion.presenter.pages.phones import invite, phone_camera, stop_filming
from companion.presenter.pages.rulings import Adjustment, resignation
from companion.presenter.pages.settings import SettingsPage
from companion.presenter.pages.ways import start_afresh
from ui.model import Button, View


def menu(c: Context) -> View:
    w, status = c.w, c.status
    history = status.history
    playing = history is not None and not history.over

    def item(id: str, label: str, page: Page, enabled: object = True) -> Button:
        return c.button(id, label, partial(c.open, page), enabled=enabled)

    def ask(id: str, verb: str, question: str, text: str, command: Command, enabled: object = True) -> Button:
        return item(
            id, verb, lambda c: c.sure(id, verb, question, text, verb, partial(c.submit, command), c.home), enabled
        )

    ending = w("End the game now?"), w("This round is scored as it stands, and then the bonuses are added.")
    closing = w("Shut down?"), w("An unfinished game goes on at the next start.")
    end = ask("end-game", w("End the game"), *ending, Do(Match.end_game), playing)
    if playing and (finish := c.game_pages.ending(c)):
        end = c.button("end-game", w("End the game"), finish)
    choices = [
        item("moves", w("Moves"), MoveList(), history),
        item("scores", w("Scores"), scores_menu, history),
        item("players", w("Players"), NewGamePage(), history),
        c.button(
            "pause", w("Pause"), partial(c.submit, Do(Match.pause)), c.home, enabled=playing and not status.paused
        ),
        c.button("new-game", w("New game"), partial(start_afresh, c)),
        end,
        item("camera", w("Camera"), lambda c: aiming(c, c.back_button()), status.camera is not Camera.NONE),
        item("past", w("Past games"), PastGames()),
        item("how-to-play", w("How to play"), how_to_play),
        item("settings", w("Settings"), SettingsPage()),
        c.button("phones", w("Phones"), partial(invite, c)),
        ask("shut-down", w("Shut down"), *closing, ShutDown()),
    ]
    if status.computer:
        choices.insert(3, item("computer", w("Computer"), computer_menu))
    if history and playing and history.by_moves and not c.by_hand:
        choices.insert(1, c.button("by-hand", w("By hand"), partial(c.submit, Do(Match.watch, False)), c.home))
    if c.visitor and c.visitor.filming:
        choices.insert(6, c.button("stop-filming", w("Stop filming"), partial(stop_filming, c), c.home))
    elif c.visitor and status.cameras and (history is None or history.by_moves):
        choices.insert(6, item("phone-camera", w("Use as camera"), phone_camera))
    return c.choice("menu", w("Menu"), "", choices)


def scores_menu(c: Context) -> View | None:
    if (history := c.status.history) is None:
        return None
    w, large = c.w, c.status.settings.large_scores
    show = partial(c.submit, ChangeSettings({"large_scores": not large}))
    adjust = partial(c.open, Adjustment(c.status.moment.game))
    choices = [
        c.button("large", w("Boards and forecast") if large else w("Large scores"), show, c.home),
        c.button("adjust", w("Adjust a score"), adjust, enabled=not history.totalled),
        c.button("resign", w("Resign"), partial(c.open, resignation), enabled=may_resign(history)),
    ]
    if takes_scores(history):
        choices.append(c.button("so-far", w("Scores so far"), partial(c.open, ScoresSoFar())))
    if not history.over and not history.by_moves:
        choices.append(c.button("totals", w("Final scores"), partial(final_scores, c)))
    choices += c.game_pages.scores_buttons(c)
    return c.choice("scores-menu", w("Scores"), "", choices)
