"""One language's type: its font, and its text joined, ordered and broken into lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from companion.games.nine_row.kit import words as text
from companion.presenter.words import Words
from ui import theme
from ui.bidi import drawn
from vision.render.nine_row.artwork import ENGLISH, Wording
from vision.render.nine_row.drawing import font_file

# Millimetres. Persian digits are slighter, and the camera needs each row's number to have about as much ink.
PERSIAN_NUMERALS, PERSIAN_ONE = 9.0, 0.6

Stretches = list[tuple[str, bool]]  # a line's text in reading order, each part with whether it is bold


@dataclass(frozen=True)
class Lettering:
    words: Words

    @staticmethod
    def of(language: str) -> "Lettering":
        lettering = Lettering(Words(language, "nine-row"))
        for bold, persian in ((False, theme.FONT), (True, theme.BOLD_FONT)):
            file = persian if lettering.right_to_left else font_file(bold)
            pdfmetrics.registerFont(TTFont(lettering.font(bold), file))
        return lettering

    @property
    def right_to_left(self) -> bool:
        return self.words.right_to_left

    def font(self, bold: bool) -> str:
        return f"Kit-{self.words.language}{'-Bold' * bold}"

    def __call__(self, message: str, /, **fields: object) -> str:
        """One line, translated and ready to draw."""
        return self.shaped(self.words(message, **fields))

    def shaped(self, line: str) -> str:
        return drawn(line, self.right_to_left)

    def width(self, line: str, size: float, bold: bool = False) -> float:
        return float(pdfmetrics.stringWidth(self.shaped(line), self.font(bold), size))

    def lines(self, paragraph: str, size: float, width: float) -> Iterator[Stretches]:
        """Text between asterisks is bold, and begins and ends with a word."""
        parts = enumerate(paragraph.split("*"))
        line, used = list[tuple[str, bool]](), 0.0
        for word, bold in ((word, bool(n % 2)) for n, part in parts for word in re.findall("[^ ]+", part)):
            if line and used + self.width(word, size, bold) > width:
                yield _joined(line)
                line, used = [], 0.0
            line.append((word, bold))
            used += self.width(word, size, bold) + self.width(" ", size, bold)
        yield _joined(line)

    @property
    def seats(self) -> list[str]:
        return self.words(text.SEAT_LETTERS).split()

    @property
    def wording(self) -> Wording:
        return Wording(
            broken_glass=self(text.BROKEN_GLASS),
            bonuses=(self(text.FULL_COLUMN), self(text.FULL_ROW), self(text.FIVE_ALIKE)),
            round=self(text.ROUND),
            score=self(text.SCORE),
            seats=tuple(map(self.shaped, self.seats)),
            digits=self.words.digits,
            numeral_size=PERSIAN_NUMERALS if self.right_to_left else ENGLISH.numeral_size,
            thicker_one=PERSIAN_ONE * self.right_to_left,
        )


def _joined(words: Stretches) -> Stretches:
    return [(" ".join(word for word, _ in alike), bold) for bold, alike in groupby(words, key=lambda word: word[1])]
