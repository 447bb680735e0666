"""Choosing a remembered name, or typing one in either script."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from companion.history.names import name_key
from companion.presenter.context import Context
from ui.model import Button, Group, Picker, View

LONGEST_NAME = 16
MOST_OFFERED = 12
MOST_ON_A_PHONE = 4
HALF_SPACE = "\u200c"
JOINERS = HALF_SPACE + "\u200d"  # part of how some scripts are spelt
ALPHABETS = {  # rows of keys, by the label of the key that leads to them
    "ABC": ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm"),
    "ابپ": ("ضصثقفغعهخحجچ", "شسیبلاتنمکگ", "ظطزرذدپوژ", "آئء" + HALF_SPACE),
    "Éñ-": ("àáâäãåæçè", "éêëìíîïñò", "óôöõøßùúû", "üğşł-'.&_"),
}


def _letters(text: str) -> str:
    return "".join(letter for letter in text if letter in JOINERS or unicodedata.category(letter)[0] != "C")


def typed(text: str) -> str:
    """A name from a phone's keyboard, in one spelling and with nothing in it that steers a screen."""
    return _letters(" ".join(unicodedata.normalize("NFC", text).split()))[:LONGEST_NAME].strip()


@dataclass
class NamePage:
    name: str
    give: Callable[[Context, str], None]
    taken: Sequence[str] = ()
    typing: bool = False
    alphabet: int | None = None
    shifted: bool = False  # the next letter is not in the case that its place suggests

    def __post_init__(self) -> None:
        self._others = {name_key(name) for name in self.taken} - {name_key(self.name), ""}

    def _done(self, c: Context) -> None:
        name = self.name.strip(" " + JOINERS)
        if name_key(name) in self._others:
            c.toast(c.w("That name is taken"), "warning")
        else:
            self.give(c, name)
            c.back()

    def __call__(self, c: Context) -> View:
        w = c.w
        known = [name for name in c.status.names if name not in self.taken]
        offered = [
            c.button(f"known-{number}", w.plain(name), partial(self.give, c, name), c.back)
            for number, name in enumerate(known[: MOST_ON_A_PHONE if c.visitor else MOST_OFFERED])
        ]
        if c.visitor:
            c.on_fill, done = self._fill, c.button("done", w("Done"), partial(self._done, c), tone="primary")
            cancel = c.button("back", w("Cancel"), c.back)
            return c.view("keyboard", w("Type a name"), Picker((), entry=self.name), *offered, cancel, done)
        if self.typing or not known:
            return self._keyboard(c)
        keyboard = c.button("type", w("Type a name"), lambda: setattr(self, "typing", True), tone="primary")
        return c.choice("names", w("Who is playing?"), "", offered, keyboard)

    def _fill(self, text: str) -> None:
        self.name = typed(text)

    def _type(self, text: str) -> None:
        self.name, self.shifted = (self.name + _letters(text)).lstrip()[:LONGEST_NAME], False

    def _delete(self) -> None:
        self.name = self.name[:-1]

    def _keyboard(self, c: Context) -> View:
        w, labels = c.w, list(ALPHABETS)
        shown = int(w.right_to_left) if self.alphabet is None else self.alphabet
        capitals = (self.name[-1:] in ("", " ", "-")) != self.shifted

        def key(letter: str) -> Button:
            typed = letter.upper() if capitals and len(letter.upper()) == 1 else letter
            label = "‹|›" if letter == HALF_SPACE else w.plain(typed)
            return c.button(f"key-{letter}", label, partial(self._type, typed), repeats=True)

        rows = [list(map(key, row)) for row in ALPHABETS[labels[shown]]]
        shift = partial(setattr, self, "shifted", not self.shifted)
        rows[-1][:0] = [c.button("shift", "Aa", shift, chosen=capitals)] * (shown != 1)
        others = (
            c.button(f"alphabet-{number}", w.plain(label), partial(setattr, self, "alphabet", number))
            for number, label in enumerate(labels)
            if number != shown
        )
        groups = tuple(Group(f"keys-{number}", tuple(row)) for number, row in enumerate(rows))
        c.on_type, c.on_undo = self._type, self._delete if self.name else None
        return c.view(
            "keyboard",
            w("Type a name"),
            Picker(groups, entry=w.plain(self.name), right_to_left=False),
            c.button("back", w("Cancel"), c.back),
            *others,
            c.button("space", w("Space"), partial(self._type, " ")),
            c.button("delete", w("Delete"), self._delete, enabled=self.name, repeats=True),
            c.button("done", w("Done"), partial(self._done, c), tone="primary"),
        )
