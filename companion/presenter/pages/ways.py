"""A phone's first page: how shall the score be kept?"""

from functools import partial

from companion.games import COMMONEST_GAME
from companion.history import Keeping
from companion.loop.commands import Do
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter.context import Context
from companion.presenter.pages.against import against_button
from companion.presenter.pages.new_game import NewGamePage, Way, leaving
from companion.presenter.pages.phones import phone_camera
from companion.rules import PLAYERS
from ui.model import Button, Prompt, View


def start_afresh(c: Context) -> None:
    """What "New game" leads to."""
    if c.visitor:
        c.open(lambda c: ways(c, c.back_button()))
    elif c.status.history and not c.history.has_box:  # the next game is likely to have none either
        NewGamePage.start_afresh(c, other=against_button)
    else:
        NewGamePage.start_afresh(c)


def _photos(c: Context) -> None:
    """With no names, since nothing says yet which game it is, or whose board comes first."""
    c.submit(Do(Match.new_game, COMMONEST_GAME, PLAYERS[0], keeping=Keeping.PHOTOS))
    c.submit(Do(Match.pause, False))
    c.home()


def ways(c: Context, leave: Button) -> View:
    w, status = c.w, c.status

    def set_up(way: Way, label: str, detail: str) -> Button:
        return c.button(way, label, partial(NewGamePage.start_afresh, c, way), detail=detail)

    choices = [
        c.button(
            "photos", w("A photo each round"), partial(_photos, c), detail=w("Every point explained, with no typing.")
        ),
        set_up("pad", w("Score pad"), w("Tap only what scored, or just the final scores.")),
        set_up("by-hand", w("Every move by hand"), w("Two taps a move, and each is checked.")),
    ]
    if status.cameras and not (c.visitor and c.visitor.filming):
        detail = w("It follows every move, and flags mistakes.")
        choices.insert(
            1,
            c.button(
                "phone-camera",
                w("This phone as the camera"),
                partial(c.open, partial(phone_camera, afresh=True)),
                detail=detail,
            ),
        )
    if status.camera in (Camera.RUNNING, Camera.STARTING):
        choices.insert(0, set_up("camera", w("The table's camera"), w("Deal, and the game starts by itself.")))
    choices += filter(
        None, [against_button(c, w("Play the computer"), w("Or each other, on the screen. No box is needed."))]
    )
    body = Prompt(w("How shall the score be kept?"), choices=tuple(choices))
    return c.view("ways", w("New game"), body, leave, subtitle=leaving(c))
