"""Sintra on the score pad: a filled strip, or steps down the track."""

from dataclasses import dataclass, replace
from functools import partial

from companion.history import Jotted
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.context import Context
from companion.presenter.pages.number import NumberPage
from companion.presenter.pages.pad import final_scores
from companion.presenter.reasons import sheet_sentence
from companion.presenter.words import capital
from companion.rules import Jotting
from companion.rules.sintra.kernel import SPACES
from ui.model import Button, Group, Pad, Prompt, View

BROKEN_KEYS = 6
WINDOWS_ACROSS = 4


def entry(c: Context, player: int, players: tuple[Button, ...], *actions: Button) -> View:
    w, history = c.w, c.history
    game, state = history.game, history.state
    cells, shape = game.cells(state, player), game.zones[game.wall_zone]
    windows = []
    for window in range(shape.rows):
        glass = [tile for frame in range(shape.columns) if (tile := cells.get((game.wall_zone, window, frame)))]
        ask = partial(c.open, WindowEntry(player, window))
        drawing, free = boards.row(glass, shape.columns), len(glass) < shape.columns
        key = c.button(f"window-{window}", w.number(window + 1), ask, drawing=drawing, enabled=free)
        windows.append(replace(key, spoken=capital(w.line(window))))
    grid = (Group(f"row-{at}", tuple(windows[at : at + WINDOWS_ACROSS])) for at in range(0, shape.rows, WINDOWS_ACROSS))
    keys = tuple(
        c.button(f"broken-{count}", w.number(count), partial(_jot, c, Jotting(player, "broken", count)))
        for count in range(1, BROKEN_KEYS + 1)
    )
    note = sheet_sentence(w, history, len(history.entries) - 1) if history.entries else ""
    steps = game.gauges(state, player)["steps"]
    ask_broken = w("Or how many steps down the track? Now on step {count}.", count=steps)
    body = Pad(tuple(grid), keys, players, w("Touch the strip that was filled."), ask_broken, note)
    end = c.button("finish", w("Finish"), partial(finish, c))
    if not history.entries:
        end = c.button("totals", w("Final scores"), partial(final_scores, c))
    c.key = player
    return c.view("pad", w.name(player), body, end, *actions, subtitle=w("Score pad"))


def _jot(c: Context, jotting: Jotting, index: int | None = None) -> None:
    c.submit(Do(Match.keep_score, Jotted(0.0, jotting), index))


@dataclass
class WindowEntry:
    player: int
    window: int
    corrects: int | None = None
    keep: str | None = None

    def __call__(self, c: Context) -> View | None:
        history = c.status.history
        if history is None or not history.game.scores_in_turns or self.player >= history.players:
            return None
        w, game, c.key = c.w, history.game, self.keep
        if self.keep is None:
            headline = w("Which piece is kept?")
            choices = [
                c.button(
                    f"keep-{colour}",
                    capital(w.colour(colour)),
                    partial(setattr, self, "keep", colour),
                    drawing=boards.pieces([colour]),
                )
                for colour in game.colours
            ]
        else:
            headline, choices = w("How many of its pieces had the round's colour?"), []
            for count in range(SPACES + 1):
                enter = partial(_jot, c, Jotting(self.player, "window", self.window, (self.keep, count)), self.corrects)
                choices.append(c.button(f"matching-{count}", w.number(count), enter, c.back))
        body, strip = Prompt(headline, choices=tuple(choices)), capital(w.line(self.window))
        return c.view("pad-window", w.name(self.player), body, c.back_button(), subtitle=strip)


def finish(c: Context, counts: tuple[int, ...] = ()) -> None:
    """Ending the game needs each player's leftover pieces."""
    history, player = c.history, len(counts)
    if player < history.players:
        cells = history.game.cells(history.state, player)
        strips = sum(("windows", strip, 1) not in cells for strip in range(history.game.zones["windows"].rows))
        ask = c.w("How many pieces are left on the strips?")
        limits = range((SPACES - 1) * strips + 1)
        c.open(NumberPage(c.w.name(player), ask, limits, lambda c, count: finish(c, (*counts, count))))
        return
    for player, count in enumerate(counts):
        _jot(c, Jotting(player, "leftovers", count))
    c.submit(Do(Match.end_game))
    c.home()


def correct_jotting(c: Context, index: int, jotting: Jotting) -> None:
    if jotting.kind == "window":
        c.open(WindowEntry(jotting.player, jotting.number, index))
        return

    def give(c: Context, count: int) -> None:
        _jot(c, jotting._replace(number=count), index)
        c.back()

    limits = range(jotting.kind == "broken", 100)
    c.open(NumberPage(c.w("Correct an entry"), sheet_sentence(c.w, c.history, index), limits, give))
