import pytest

from ui import bidi


def test_persian_is_joined_and_reversed_but_numbers_and_latin_are_not():
    line = bidi.drawn("دور 12 (Azul)", True)
    assert line.startswith("(Azul) 12 ")
    assert line.endswith("\ufea9")  # the first letter, in its standing-alone form, is drawn last


def test_the_hamza_of_an_ezafe_is_kept():
    assert [bidi.drawn(word, True)[0] for word in ("مهرهٔ", "صفحهٔ")] == ["\u06c0", "\ufba5"]


def test_lines_are_broken_in_reading_order():
    assert bidi.wrap("یک دو سه چهار\nپنج", lambda line: len(line) <= 8) == ["یک دو سه", "چهار", "پنج"]


@pytest.mark.parametrize("right_to_left", [False, True])
def test_control_characters_in_a_name_are_not_drawn(right_to_left):
    assert bidi.drawn("A\u2066n\x00n\u202e\u200e", right_to_left) == "Ann"


def test_what_cannot_fit_ends_in_an_ellipsis():
    assert bidi.shorten("Christopher", lambda line: len(line) <= 6) == "Chris…"


def test_a_number_stays_with_the_word_before_it():
    assert bidi.wrap("from line 5 to row 1, 2", lambda line: len(line) <= 9) == ["from", "line 5 to", "row 1, 2"]
