"""The better move on the table, with its reason; and trying the game again from there."""

from dataclasses import dataclass, replace
from functools import partial

from companion.computer.review import Point
from companion.history import History
from companion.presenter import verdicts
from companion.presenter.context import Context, Practising
from companion.presenter.pages.computer_turn import decision_drawings
from companion.presenter.words import Words
from companion.rules import Move
from ui.model import Button, Prompt, View


def _try(c: Context, history: History, point: Point) -> None:
    from companion.computer.practice import Practice

    session = c.session
    session.practice = Practising(Practice(history, point.step, point.player, c.status), session.pages, session.home)
    session.pages, session.home = [], {}


def try_button(c: Context, history: History, point: Point) -> Button:
    return c.button("try", c.w("Try from here"), partial(_try, c, history, point), enabled=not c.session.practice)


def leave_button(c: Context) -> Button:
    return c.button("back", c.w("Back to the review"), c.session.stop_practising)


@dataclass
class BetterPage:
    w: Words
    history: History
    point: Point

    def __call__(self, c: Context) -> View:
        w, history, point = replace(self.w, language=c.w.language), self.history, self.point
        assert point.better
        made = point.better if isinstance(point.better, Move) else (point.better,)
        board, table = decision_drawings(w, history, history.entries[point.step].before, made)
        body = Prompt(verdicts.better_words(w, history, point), verdicts.reason(w, history, point), board, table=table)
        actions = c.back_button(), try_button(c, history, point)
        return c.view("better", w.name(point.player), body, *actions, subtitle=verdicts.verdict_words(w, point))
