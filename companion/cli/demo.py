"""`companion demo`."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from companion.cli.options import game_choice, phones_option, size_option
from companion.cli.output import say, say_error
from companion.games import FIRST_GAME

SPEED = 1.5  # of the simulated players, in a window
ANSWER_SECONDS = 6.0  # they then give the likeliest answer to a question
LINGER_SECONDS = 20.0  # the last screen stays this long


@click.command("demo")
@click.option("--game", type=game_choice, default=FIRST_GAME, show_default=True)
@click.option("--headless", is_flag=True, help="Open no window, and print the game as fast as it can be followed.")
@click.option(
    "--screenshots",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each kind of screen as a PNG, and exit. This needs no display.",
)
@click.option("--language", type=click.Choice(["en", "fa"], case_sensitive=False), default="en", show_default=True)
@size_option("800x480", range(320, 4001), "Of the screen.")
@click.option("--rounds", type=click.IntRange(1), help="Stop after this many rounds.")
@phones_option
def command(
    game: str,
    headless: bool,
    screenshots: Path | None,
    language: str,
    size: tuple[int, int],
    rounds: int | None,
    phones: str | None,
) -> None:
    """Watch the referee follow a simulated table, with one illegal move. Nothing is stored."""
    if screenshots is None:
        play(game, headless, language, size, rounds, phones)
        return
    from companion.tour.screenshots import save_screenshots

    for path in save_screenshots(screenshots, game, language, size):
        say(str(path))


def play(
    game: str, headless: bool, language: str, size: tuple[int, int], rounds: int | None, phones: str | None = None
) -> None:
    from contextlib import nullcontext
    from dataclasses import replace

    from companion.cli.table import announcer, run_table, with_phones
    from companion.computer.computer import Computer
    from companion.history import Event
    from companion.loop.commands import Do
    from companion.loop.live import Live
    from companion.loop.paced import Paced
    from companion.loop.referee import Referee
    from companion.loop.status import Camera, Status
    from companion.match import Match
    from companion.phones.service import PhoneService
    from companion.presenter.presenter import Presenter
    from companion.reporting.outputs import sounding, stopped_by_signals
    from companion.settings import Settings
    from companion.simulation import Simulation, demo_story
    from hardware.frames import Frame
    from ui.display import available

    say_error(f"A simulated game of {game}, followed from its pictures alone{', headless' if headless else ''}.")
    simulation = Simulation(replace(demo_story(game), rounds=rounds))
    referee = Referee(
        settings=with_phones(Settings(language=language, window_size=size), phones), camera=Camera.STARTING
    )

    def frames() -> Iterator[Frame]:
        for frame in simulation.frames():
            if (question := referee.status.question) and frame.time > question.time + ANSWER_SECONDS:
                referee.submit(Do(Match.answer, 0))
                referee.obey()
            yield frame

    feed = Paced(frames(), SPEED)
    live = Live(referee, feed)

    def linger(before: Status, after: Status, events: Sequence[Event]) -> None:
        if after.camera is Camera.ENDED and before.camera is not Camera.ENDED:
            timer = threading.Timer(LINGER_SECONDS, live.stop.set)
            timer.daemon = True
            timer.start()

    referee.listeners += [announcer(as_json=False), linger]
    presenter, watched = Presenter(referee), phones is not None
    sound = nullcontext() if headless or not available() else sounding(referee)
    with (
        stopped_by_signals(live.stop),
        PhoneService(referee, presenter.plan, needed=watched),
        sound,
        Computer() as computer,
    ):
        computer.serve(referee)
        if watched:
            presenter.invite()
        run_table(
            live, presenter, headless, on_headless=(lambda: None) if watched else feed.hurry, outlast_film=watched
        )
