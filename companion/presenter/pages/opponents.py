"""Choosing the computer's seats and levels, hints, and chances for watchers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from companion.engine.answers import LEVELS
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter.computer import LEVEL_NAMES
from companion.presenter.context import Context
from companion.presenter.words import Words
from ui.model import Button, Row, Rows, View


def named(w: Words, names: Sequence[str], levels: Sequence[int]) -> tuple[str, ...]:
    """A computer with no name goes by its level, so that the standings tell the levels apart."""
    found = list(names) + [""] * (len(levels) - len(names))
    for place, level in enumerate(levels):
        spellings = (w(LEVEL_NAMES[level]) + f" {w.number(number)}" * (number > 1) for number in range(1, 6))
        found[place] = found[place] or (next(name for name in spellings if name not in found) if level else "")
    return tuple(found)


@dataclass
class LevelPage:
    name: str
    level: int
    give: Callable[[Context, int], object]

    def __call__(self, c: Context) -> View:
        w = c.w
        choices = tuple(
            c.button(
                f"level-{level}",
                w(LEVEL_NAMES[level]),
                partial(self.give, c, level),
                c.back,
                detail=w("Computer, level {number}", number=level) if level else "",
                chosen=level == self.level,
            )
            for level in (0, *LEVELS)
        )
        return c.choice("level", self.name, w("Who plays this seat?"), choices)


def level_button(c: Context, player: int, name: str, level: int, give: Callable[[Context, int], object]) -> Button:
    label = c.w("Computer {number}", number=level) if level else c.w("Person")
    return c.button(f"plays-{player}", label, partial(c.open, LevelPage(name, level, give)))


def give_seat(place: int, c: Context, level: int) -> None:
    c.submit(Do(Match.aid, place, level))


def _switch(c: Context, name: str, label: str, detail: str) -> Row:
    on, states = getattr(c.history.aids, name), ((True, c.w("On")), (False, c.w("Off")))
    keys = (
        c.button(f"{name}-{state}", word, partial(c.submit, Do(Match.aid, **{name: state})), chosen=state == on)
        for state, word in states
    )
    return Row(label, detail, buttons=tuple(keys))


def aids_page(c: Context, *actions: Button) -> View | None:
    """For the game that is being played."""
    if (history := c.status.history) is None or history.over or not history.by_moves:
        return None
    w, players = c.w, range(history.players)
    seats = (LevelPage(w.name(p), history.aids.level(p), partial(give_seat, history.places[p])) for p in players)
    keys = tuple(
        c.button(f"plays-{p}", page.name, partial(c.open, page), chosen=page.level) for p, page in enumerate(seats)
    )
    rows = (
        Row(w("Seats"), w("The computer plays those that are lit"), buttons=keys),
        _switch(c, "hints", w("Hints"), w("The best move, for whoever asks")),
        _switch(c, "chances", w("Chances for watchers"), w("On the scoreboard page")),
    )
    note = w("A game with the computer or with hints counts apart in the standings.")
    return c.view("computer", w("Computer"), Rows(rows, note), c.back_button(), *actions)
