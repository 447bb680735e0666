"""The parts of the screens that differ from game to game."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from companion.games.usual.pad import BoardEntry
from companion.history import Counted, Jotted
from companion.presenter.context import Action, Context
from companion.presenter.pages.pad import final_scores
from companion.rules import Move, State
from ui.model import Button, Prompt, View


class Pages:
    tour: Mapping[str, tuple[str, ...]] = {}  # the taps that lead from a game under way to each page of the game's own

    def pad(self, c: Context, player: int, players: tuple[Button, ...], *actions: Button) -> View:
        history = c.history
        occasion = (c.status.moment.game, history.state.round, history.state.boards[player], history.setup)
        page: BoardEntry = c.kept(f"pad-{player}", occasion, lambda: BoardEntry(player))
        final = None if history.entries else c.button("totals", c.w("Final scores"), partial(final_scores, c))
        return page.show(c, history.state, players, final, *actions)

    def correct_entry(self, c: Context, index: int, step: Counted | Jotted) -> None:
        if isinstance(step, Counted):
            c.open(BoardEntry.correcting(c.history, index, step.player))

    def ending(self, c: Context) -> Action | None:
        """What ends the game, if that takes more than a yes."""
        return None

    def set_up(self, c: Context, *actions: Button) -> View | None:
        """Asks for a part of the set-up that entry by hand cannot do without."""
        return None

    def further_choice(self, c: Context, state: State, moves: Sequence[Move], choose: Callable[[Move], None]) -> Prompt:
        """Between moves that differ only in `more`."""
        raise NotImplementedError

    def board_button(self, c: Context, player: int) -> Button | None:
        return None

    def scores_buttons(self, c: Context) -> list[Button]:
        return []
