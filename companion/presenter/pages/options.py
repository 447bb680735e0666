"""House options, for whichever ones a game declares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import cast

from companion.presenter.catalogue import N_
from companion.presenter.context import Context, Pager
from companion.presenter.terms import Messages, terms_of
from companion.presenter.words import Words
from companion.rules import Game, Option
from companion.rules.options import LARGEST
from ui.model import Row, Rows, View

LABELS: Messages = {True: N_("Yes"), False: N_("No")}


def _label(w: Words, game: Game, key: object, **fields: object) -> str:
    message = terms_of(game.name).options.get(key) or LABELS.get(key)
    return w(message, **fields) if message else w.plain(str(key))


@dataclass
class OptionsPage:
    game: Game
    given: dict[str, object]
    give: Callable[[Context, dict[str, object]], None]

    def set(self, c: Context, option: Option, value: object) -> None:
        self.given[option.key] = value
        self.give(c, dict(self.given))

    def __call__(self, c: Context) -> View:
        w, rows = c.w, []
        for option in self.game.options:
            value = self.given.get(option.key, option.default)
            keys = tuple(
                c.button(
                    f"{option.key}-{choice}",
                    _label(w, self.game, choice),
                    partial(self.set, c, option, choice),
                    chosen=choice == value,
                )
                for choice in option.choices
            )
            detail = ""
            if not keys:
                numbers = list(cast(tuple[int, ...], value))
                detail = w.listed(map(w.number, numbers))
                keys = (c.button(option.key, w("Change"), partial(c.open, NumbersPage(self, option, numbers))),)
            rows.append(Row(_label(w, self.game, option.key), detail, buttons=keys))
        return c.view("options", w("House options"), Rows(tuple(rows)), c.back_button())


@dataclass
class NumbersPage:
    """A list of points. It can only be changed into another that the game allows."""

    owner: OptionsPage
    option: Option
    numbers: list[int]
    pager: Pager = field(default_factory=Pager)

    def _change(self, index: int, by: int) -> None:
        value = self.numbers[index] + by
        for at, number in enumerate(self.numbers):
            if at == index or (self.option.rising and (number > value if at < index else number < value)):
                self.numbers[at] = value

    def __call__(self, c: Context) -> View:
        w, numbers, (shortest, longest) = c.w, self.numbers, self.option.lengths
        rows = []
        for index, number in list(enumerate(numbers))[self.option.rising :]:
            keys = tuple(
                c.button(
                    f"number-{index}{by:+}",
                    w.number(by, signed=True),
                    partial(self._change, index, by),
                    enabled=0 <= number + by <= LARGEST,
                    repeats=True,
                )
                for by in (-1, 1)
            )
            label = _label(w, self.owner.game, (self.option.key, "item"), number=index + (not self.option.rising))
            rows.append(Row(label, value=w.number(number), buttons=keys))
        if shortest != longest:
            fewer = c.button("shorter", w.number(-1), numbers.pop, enabled=len(numbers) > shortest)
            more = c.button(
                "longer", w.number(1, True), partial(numbers.append, numbers[-1]), enabled=len(numbers) < longest
            )
            rows.insert(0, Row(w("Steps in all"), value=w.number(len(rows)), buttons=(fewer, more)))
        done = c.button(
            "done", w("Done"), partial(self.owner.set, c, self.option, tuple(numbers)), c.back, tone="primary"
        )
        title = _label(w, self.owner.game, self.option.key)
        return self.pager.view(c, "numbers", title, Rows(self.pager.rows(c, rows)), len(rows), done)
