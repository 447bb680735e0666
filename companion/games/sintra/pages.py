"""Sintra's parts of the screens."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.games.sintra import pad, set_up_pages
from companion.games.usual import pages as usual
from companion.history import Counted, Jotted
from companion.presenter import boards
from companion.presenter.context import Action, Context
from companion.presenter.words import capital
from companion.rules import Move, State
from companion.rules.sintra.moves import choices
from ui.model import Button, Prompt, View

TOUR = {"enter-strip": ("player-0", "strips", "#-1")}


class Pages(usual.Pages):
    tour = TOUR

    def pad(self, c: Context, player: int, players: tuple[Button, ...], *actions: Button) -> View:
        return pad.entry(c, player, players, *actions)

    def correct_entry(self, c: Context, index: int, step: Counted | Jotted) -> None:
        if isinstance(step, Jotted):
            pad.correct_jotting(c, index, step.jotting)

    def ending(self, c: Context) -> Action | None:
        return None if c.history.by_moves else partial(pad.finish, c)

    def set_up(self, c: Context, *actions: Button) -> View | None:
        return set_up_pages.ask_unknown(c, *actions)

    def further_choice(self, c: Context, state: State, moves: Sequence[Move], choose: Callable[[Move], None]) -> Prompt:
        w, keys = c.w, []
        for move in moves:
            keep, count = choices(move)
            jokers = w("{count} on jokers", count=count) if count else ""
            label, drawing = (capital(w.colour(keep)), boards.pieces([keep])) if keep else (jokers, None)
            label, detail = label or w("Own colour first"), jokers if keep else ""
            keys.append(c.button(f"way-{keep}-{count}", label, partial(choose, move), drawing=drawing, detail=detail))
        headline = w("Which piece is kept?") if choices(moves[0]).keep else w("Which spaces were used?")
        return Prompt(headline, drawing=boards.board(w, c.history.game, state, state.turn), choices=tuple(keys))

    def board_button(self, c: Context, player: int) -> Button | None:
        correct = partial(c.open, partial(set_up_pages.which_strip, player))
        return c.button("strips", c.w("Correct a strip"), correct) if c.history.by_moves and c.history.has_box else None

    def scores_buttons(self, c: Context) -> list[Button]:
        if not (c.history.by_moves and c.history.has_box):
            return []
        return [c.button("round-colours", c.w("Round colours"), partial(c.open, set_up_pages.round_colours))]
