"""Naming the seats of a game that has ended, since one with no name counts for nobody."""

from dataclasses import dataclass, field
from functools import partial

from companion.history.names import name_key
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter.context import Context
from companion.presenter.pages.names import NamePage
from ui.model import Prompt, View

MOST_OFFERED = 6


def recent_players(c: Context) -> list[str]:
    seated = set(map(name_key, c.history.given_names))
    return [name for name in c.status.names if name_key(name) not in seated][:MOST_OFFERED]


def _name(place: int, c: Context, name: str) -> None:
    c.submit(Do(Match.name_player, place, name))


@dataclass
class WhoPlayed:
    passed: set[int] = field(default_factory=set)  # the places of guests

    def __call__(self, c: Context) -> View | None:
        w, history = c.w, c.status.history
        if history is None or history.result is None:
            return None
        seats = enumerate(zip(history.places, history.given_names, strict=True))
        if not (unnamed := [(player, at) for player, (at, name) in seats if not name and at not in self.passed]):
            return None
        (player, place), c.key = unnamed[0], unnamed[0]
        choices = tuple(
            c.button(f"known-{player}-{number}", w.plain(name), partial(_name, place, c, name))
            for number, name in enumerate(recent_players(c))
        )
        keyboard = NamePage("", partial(_name, place), history.given_names, typing=True)
        headline = w("{name} scored {score}. Who was that?", name=w.name(player), score=history.result.scores[player])
        return c.view(
            "who-played",
            w("Who played?"),
            Prompt(headline, w("A player with no name is left out of the standings."), choices=choices, tone="primary"),
            c.button("result", w("Result"), partial(self.passed.update, history.places)),
            c.button(f"guest-{player}", w("A guest"), partial(self.passed.add, place)),
            c.button("type", w("Type a name"), partial(c.open, keyboard), tone="primary"),
        )
