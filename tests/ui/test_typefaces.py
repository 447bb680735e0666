import pytest
from PIL import Image

from ui import typefaces
from ui.model import Header, Prompt, View
from ui.window import save_picture


def ink(name, path):
    save_picture(View("names", Header(""), Prompt(name)), (800, 480), path)
    with Image.open(path) as picture:
        return sum(picture.convert("L").histogram()[200:])


@pytest.mark.parametrize("name", ["Аня", "Ελένη", "דוד", "ნინო", "李明", "민수", "प्रिया", "Ann سارا Аня"])
def test_a_name_in_any_script_is_drawn(name, tmp_path):
    assert ink(name, tmp_path / "name.png") > 100 > ink(" ", tmp_path / "blank.png")


def test_each_stretch_has_a_font_with_its_letters_and_those_that_no_font_has_are_spelt_in_latin(monkeypatch):
    monkeypatch.setattr(typefaces, "system_fonts", lambda letter: ())
    typefaces.face_for.cache_clear()
    (latin, own), (cyrillic, other), (spelt, last) = typefaces.runs("Ann Юля 王", False)
    typefaces.face_for.cache_clear()
    assert (latin, cyrillic, spelt) == ("Ann ", "Юля", " Wang") and own == last != other
