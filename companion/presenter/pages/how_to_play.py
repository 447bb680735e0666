"""The rules in brief, a lesson to a page."""

from dataclasses import dataclass
from functools import partial

from companion.presenter.context import Context
from companion.presenter.lessons import lessons_of
from companion.presenter.stored import game_title
from companion.presenter.words import Words
from companion.rules import GAMES
from ui.model import Prompt, View


def how_to_play(c: Context) -> View:
    """The focus starts on the game that is on the table."""
    w, history, reading = c.w, c.status.history, c.status.reading
    present = history.game.name if history else reading.game if reading else None
    choices = tuple(
        c.button(
            game, game_title(w, game), partial(c.open, LessonPage(game)), tone="primary" if game == present else "plain"
        )
        for game in GAMES
    )
    c.first = present
    return c.choice("how-to-play", w("How to play"), w("Which game?"), choices)


@dataclass
class LessonPage:
    game: str
    at: int = 0

    def __call__(self, c: Context) -> View:
        w, lessons = Words(c.w.language, self.game, on_screen=True), lessons_of(self.game)
        headline, text, draw = lessons[self.at]
        go_on = c.button("next", w("Next"), partial(setattr, self, "at", self.at + 1), tone="primary", repeats=True)
        if self.at == len(lessons) - 1:
            go_on = c.button("next", w("Finish"), c.home, tone="primary")
        c.first = "next"
        return c.view(
            "lesson",
            game_title(w, self.game),
            Prompt(w(headline), w(text), draw(w, GAMES[self.game]), tone="primary"),
            c.back_button(),
            c.button("previous", w("Previous"), partial(setattr, self, "at", self.at - 1), enabled=self.at),
            go_on,
            subtitle=w("{number} of {count}", number=self.at + 1, count=len(lessons)),
        )
