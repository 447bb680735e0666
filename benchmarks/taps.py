"""Processor time from a tap to its result, on the touchscreen (drawn in software) and on the way to a page.

python -m benchmarks.taps
"""

import time
from random import Random

import click
import numpy as np

from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.match import Match
from companion.presenter.focus import Focus
from companion.presenter.presenter import Presenter
from companion.rules import GAMES
from ui.commands import Tap
from ui.display import Display
from ui.model import View
from ui.web.wire import patch
from ui.window import Window

TAPS = 300
ASIDE = ("menu", "undo", "back", "other", "delete", "previous", "starter", "new-game", "player-")


def next_tap(view: View, rng: Random) -> str:
    """One that brings the game on."""
    focus = Focus(view)
    ids = [id for stop in focus.stops for id in focus.groups.get(stop, [stop]) if not id.startswith(ASIDE)]
    return rng.choice(ids or ["back"])


def milliseconds(game: str, on_screen: bool) -> list[float]:
    referee, rng, spent = Referee(), Random(1), []
    referee.submit(Do(Match.new_game, game, 4))
    referee.obey()
    presenter = Presenter(referee)
    window = Window(Display((800, 480), offscreen=True), presenter.view, presenter.handle) if on_screen else None

    def frame() -> None:
        from kivy.graphics.opengl import glFinish

        window.step()
        glFinish()  # with no display, Mesa would put off drawing, and charge several frames to one later tap

    for _ in range(TAPS):
        tap, start = next_tap(before := presenter.view(), rng), time.process_time()
        presenter.handle(Tap(tap))
        referee.obey()
        frame() if window else patch(before, presenter.view())
        spent.append(1000 * (time.process_time() - start))
        if window:
            frame()  # a quiet frame, as between any two taps
    if window:
        window.close()
    return spent[1:]


@click.command(help=__doc__)
def main() -> None:
    for game in GAMES:
        for name, on_screen in (("screen", True), ("page", False)):
            median, high, most = np.percentile(milliseconds(game, on_screen), (50, 95, 100))
            click.echo(f"{game:13}{name:7}median {median:.0f} ms, 95th percentile {high:.0f}, slowest {most:.0f}")


if __name__ == "__main__":
    main()
