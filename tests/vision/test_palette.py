import pytest

from vision.palette import Palette, PaletteError

PALETTE = Palette({"red": (200, 30, 5), "white": (235, 235, 240)})


def test_a_palette_comes_back_as_it_was_stored():
    assert Palette.from_json(PALETTE.to_json()) == PALETTE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_save_it_its_own_way(encoding):
    text = PALETTE.to_json().replace("\n", "\r\n").replace("colours", "colors").replace("red", "Red")
    assert Palette.from_json(text.encode(encoding)) == PALETTE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("[" * 50_000, "not JSON"),
        (" " * 200_000, "too long"),
        ("[]", "no version"),
        ('{"version": 2, "colours": {}}', "version 1"),
        ('{"version": 1}', "no colours"),
        ('{"version": 1, "colours": {"red": "#12"}}', "'red'"),
        ('{"version": 1, "colours": {"red": 7}}', "'red'"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_palette_is_refused_with_its_cause(text, cause):
    with pytest.raises(PaletteError, match=cause):
        Palette.from_json(text)
