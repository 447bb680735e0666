"""A person at a table that has a computer."""

from dataclasses import replace
from random import Random

from companion.computer.computer import Computer
from companion.history import Aids
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.match import Match
from companion.settings import Settings
from companion.tour.stops import NAMES
from tests.companion.engine.games import engines
from tests.companion.loop.by_hand import next_command
from tests.companion.presenter.seat import Seat, sensible_move


class Player(Seat):
    """The computer does all that it has to do before each look at the screen."""

    def __init__(self, referee=None, own=None):
        super().__init__(referee)
        self.computer = Computer(own or engines(), pause=0)
        self.computer.serve(self.referee)

    @property
    def view(self):
        self.presenter.refresh()
        self.referee.obey()
        while self.computer.step() and not self.computer.failed:
            self.referee.obey()
        return self.presenter.rebuild()

    def play_out(self, seed=0):
        rng = Random(seed)
        while (view := self.view).kind != "game-end":
            history = self.presenter.context.history
            if view.kind == "enter-take":
                self.enter_move(sensible_move(history.game, history.state, rng))
            else:
                self.tap(next(id for id in self.ids if id in ("skip", "deal", "laid") or id.startswith("column-")))
        return self.presenter.context.history


def computer_screens(game, language, players):
    """Each kind of screen that needs the engine, with its name."""
    seat, rng, names = Player(Referee(settings=Settings(language=language))), Random(1), NAMES[language][:players]

    def stop(*taps):
        view = replace(seat.tap(*taps), focus=None)
        return view.kind, view

    yield stop("against")
    aids = Aids((0, *[3] * (players - 1)), hints=True)
    seat.referee.submit(Do(Match.new_game, game, players, names, aids=aids))
    while not seat.view.kind.startswith("computer"):
        seat.presenter.context.home()
        seat.referee.submit(next_command(seat.history, rng))
    yield stop()
    seat.referee.submit(Do(Match.new_game, game, players, names, aids=aids, box=False))
    yield stop()
    yield stop("hint")
    yield stop("back", "menu", "computer")
    yield stop("plays-1")
    seat.presenter.context.home()
    history = seat.play_out()
    yield stop()
    yield stop("review")
    review = seat.computer.review(history)
    worst = max((point for point in review.points if point.poor), key=lambda point: point.harm)
    seat.presenter.context.actions[f"point-{review.points.index(worst)}"]()
    yield stop()
    yield "practice", stop("try")[1]
    yield stop("back", "back")
