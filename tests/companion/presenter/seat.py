"""A presenter at a referee, with a clock that only moves when told."""

from companion.loop.referee import Referee
from companion.presenter.focus import Focus
from companion.presenter.presenter import Presenter
from companion.rules import Phase
from companion.rules.sintra.moves import choices
from ui.commands import ButtonPress, Tap


class Seat:
    def __init__(self, referee=None):
        self.referee = referee or Referee()
        self.passed = 0.0
        self.presenter = Presenter(self.referee, lambda: self.referee.status.made + self.passed)
        self.taps = 0

    @property
    def view(self):
        self.presenter.refresh()
        self.referee.obey()
        return self.presenter.view()

    @property
    def history(self):
        self.referee.obey()
        return self.referee.status.history

    @property
    def ids(self):
        focus = Focus(self.view)
        return [id for stop in focus.stops for id in focus.groups.get(stop, [stop])]

    def tap(self, *ids):
        for id in ids:
            assert id in self.ids, (id, self.view.kind, self.ids)
            self.taps += 1
            self.presenter.handle(Tap(id))
        return self.view

    def press(self, *buttons):
        for button in buttons:
            assert self.view
            self.presenter.handle(ButtonPress(button))
        return self.view

    def start_by_hand(self, game, players):
        self.tap(f"game-{game}", f"players-{players}", "start")

    def enter_set_up(self, setup):
        """Answer whatever the screen asks about strips and round colours, from this true set-up."""
        while self.view.kind in ("enter-face", "enter-round-colour"):
            unknown = self.presenter._context.key
            if unknown.player is None:
                self.tap(f"tell-{setup.table_layout[unknown.number]}")
            else:
                self.tap("tell-" + "-".join(setup.board_layouts[unknown.player][unknown.number][unknown.side]))

    def enter_deal(self, factories):
        size = self.history.game.factory_size
        for tiles in factories:
            self.tap(*(f"deal-{tile}" for tile in tiles))
            if len(tiles) < size and "next-factory" in self.ids:
                self.tap("next-factory")
        self.tap("done")

    def enter_move(self, move):
        if not move.takes:
            return self.tap("pass")
        self.tap(f"take-{move.source}-{move.colour}", f"to-{move.to}")
        return (
            self.tap(f"way-{choices(move).keep}-{choices(move).jokers}")
            if self.view.kind == "enter-place"
            else self.view
        )


def shuffled_deal(game, state, rng):
    assert state.phase is Phase.DEAL
    tiles = rng.sample(sorted(game.stock(state).elements()), game.to_deal(state))
    size = game.factory_size
    return tuple(tuple(tiles[size * at : size * (at + 1)]) for at in range(len(state.factories)))


def sensible_move(game, state, rng):
    """A legal move that seldom breaks anything, so that games end and windows fill."""
    moves = game.legal_moves(state)
    some = rng.sample(moves, min(8, len(moves)))
    return max(
        some, key=lambda move: (choices(move).keep is not None, game.would_score(game.apply(state, move), move.player))
    )
