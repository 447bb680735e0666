"""One language's words for one table: its game's terms, its players' names, its digits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from companion.presenter.catalogue import DIGITS, RIGHT_TO_LEFT, plural_form, translations
from companion.presenter.terms import Terms, terms_of
from companion.rules import CENTRE, FLOOR, MARKER, UNSAID

LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"
HEH, HAMZA = "\u0647", "\u0654"
MOST_WITH_NOUNS = 2  # colours in one list


@dataclass(frozen=True)
class Words:
    """Call it with an English message and its fields. `{piece}`, `{pieces}`, `{wall}`, `{floor}` and `{cube}` are
    always there. Whole numbers are written in the language's digits as they are: add 1 to an index first."""

    language: str = "en"
    game: str | None = None
    names: Sequence[str] = ()
    on_screen: bool = False  # adds the invisible marks that keep mixed scripts in order

    def __call__(self, message: str, /, **fields: object) -> str:
        return self._fill(self._look_up(message), fields)

    def plural(self, one: str, many: str, count: int, /, **fields: object) -> str:
        forms = translations(self.language).get(one, (one, many))
        form = self._in_own_words(one, forms[min(plural_form(self.language)(count), len(forms) - 1)])
        return self._fill(form, {"count": count, **fields})

    def _look_up(self, message: str) -> str:
        return self._in_own_words(message, translations(self.language).get(message, (message,))[0])

    def _in_own_words(self, english: str, text: str) -> str:
        for word, usual, own in self.terms.own_words.get(self.language, ()):
            text = text.replace(usual, own) if word in english.lower() else text
        return text

    def _fill(self, template: str, fields: dict[str, object]) -> str:
        if "{" not in template:
            return template
        values = {key: self.number(value) if isinstance(value, int) else value for key, value in fields.items()}
        for term, word in self._nouns.items():  # Persian joins a noun to its adjective with a hamza, only after heh
            if not word.endswith(HEH):
                template = template.replace(f"{{{term}}}{HAMZA}", word)
        return template.format_map(self._nouns | values)

    @cached_property
    def _nouns(self) -> dict[str, str]:
        return {term: self._look_up(getattr(self.terms, term)) for term in ("piece", "pieces", "wall", "floor", "cube")}

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.game)

    @property
    def right_to_left(self) -> bool:
        return self.language in RIGHT_TO_LEFT

    def digits(self, text: str) -> str:
        return text.translate(DIGITS.get(self.language, {}))

    def number(self, value: int, signed: bool = False) -> str:
        sign = ("−" if self.on_screen else "-") if value < 0 else "+" if signed and value else ""
        text = sign + self.digits(str(abs(value)))
        return self._apart(text, False) if sign else text

    def tenths(self, value: float) -> str:
        return self.digits(f"{value:.1f}").replace(".", "٫" if self.language in DIGITS else ".")

    def clock(self, seconds: float) -> str:
        minutes, second = divmod(int(seconds), 60)
        return self.digits(f"{minutes}:{second:02}")

    def plain(self, text: str) -> str:
        """Somebody's own text, which must not be shuffled by the sentence around it."""
        first = next((letter for letter in text if letter.isalpha()), "a")
        return self._apart(text, "\u0590" <= first <= "\u08ff")

    def _apart(self, text: str, right_to_left: bool) -> str:
        if not self.on_screen or not (right_to_left or self.right_to_left or any(c >= "\u0590" for c in text[1:])):
            return text
        own, around = (RIGHT_TO_LEFT_MARK if way else LEFT_TO_RIGHT_MARK for way in (right_to_left, self.right_to_left))
        return around + own + text + own + around

    def name(self, player: int) -> str:
        given = self.names[player] if 0 <= player < len(self.names) else ""
        return self.plain(given) if given else self("Player {number}", number=player + 1)

    def colour(self, colour: str | None) -> str:
        return self._look_up(colour or "")

    def line(self, line: int | None) -> str:
        """Where a move can go, in the game's word for it."""
        return self(self.terms.floor) if line in (None, FLOOR) else self(self.terms.line, number=(line or 0) + 1)

    def source(self, source: int | None) -> str:
        return self("the centre") if source in (None, CENTRE) else self("factory {number}", number=(source or 0) + 1)

    def tiles(self, tiles: Iterable[str]) -> str:
        """As in "2 red and 1 blue". Persian says what is counted, unless the list is long."""
        counted, parts = Counter(tiles), []
        for tile, count in counted.items():
            if tile in (MARKER, UNSAID):
                parts.append(self("{count} {thing}", count=count, thing=self.colour(tile)))
            elif len(counted) > MOST_WITH_NOUNS:
                parts.append(self("{number} {colour}", number=count, colour=self.colour(tile)))
            else:
                parts.append(self("{count} {colour}", count=count, colour=self.colour(tile)))
        return self.all_of(parts) or self("nothing")

    def listed(self, items: Iterable[str]) -> str:
        return self(", ").join(items)

    def all_of(self, items: Sequence[str]) -> str:
        return self("{some} and {last}", some=self.listed(items[:-1]), last=items[-1]) if items[1:] else "".join(items)

    def any_of(self, items: Sequence[str]) -> str:
        return self("{some} or {last}", some=self.listed(items[:-1]), last=items[-1]) if items[1:] else "".join(items)

    def lines(self, lines: Sequence[int]) -> str:
        """As in "line 1, 2 or 4, or the floor"."""
        numbers = [self.number(line + 1) for line in lines if line != FLOOR]
        places = [self(self.terms.line, number=self.any_of(numbers))] if numbers else []
        return self.any_of(places + [self.line(FLOOR)] * (FLOOR in lines))


def capital(text: str) -> str:
    """For text that starts with one of our words, never with a name."""
    return text[:1].upper() + text[1:]
