"""A whole number, digit by digit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from companion.presenter.context import Context
from ui.model import Group, Picker, View


@dataclass
class NumberPage:
    """It belongs to the game in which it was opened, and closes with it. `give` says where to go next."""

    title: str
    text: str
    limits: range
    give: Callable[[Context, int], object]
    digits: str = ""
    negative: bool = False
    game: object = None

    def _type(self, text: str) -> None:
        for letter in text:
            if letter in "-−" and self.limits.start < 0:
                self.negative = not self.negative
            elif letter.isdecimal() and (longer := int(self.digits + letter)) < self.limits.stop:
                self.digits = str(longer)

    def _delete(self) -> None:
        self.digits = self.digits[:-1]

    def __call__(self, c: Context) -> View | None:
        self.game = self.game or c.status.moment.game
        if self.game != c.status.moment.game:
            return None
        w, value = c.w, int(self.digits or 0) * (-1 if self.negative else 1)
        keys = [
            c.button(f"digit-{digit}", w.digits(digit), partial(self._type, digit), repeats=True)
            for digit in "1234567890"
        ]
        minus = c.button("minus", "−", partial(self._type, "-"), chosen=self.negative)
        groups = (Group("digits-low", tuple(keys[:5])), Group("digits-high", tuple(keys[5:])))
        c.on_type, c.on_undo, c.key = self._type, self._delete if self.digits else None, self.title
        given = self.digits and value in self.limits
        return c.view(
            "number",
            self.title,
            Picker(groups, self.text, w.number(value) if self.digits else "", right_to_left=False),
            c.button("back", w("Back"), c.back),
            minus if self.limits.start < 0 else None,
            c.button("delete", w("Delete"), self._delete, enabled=self.digits, repeats=True),
            c.button("done", w("Done"), partial(self.give, c, value), tone="primary", enabled=given),
        )
