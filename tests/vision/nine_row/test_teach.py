import json

import cv2
import numpy as np
import pytest

from companion.cli import run
from companion.journal.calibration import load_calibration
from tests.vision.nine_row.positions import misread, random_cells
from tests.vision.nine_row.printed import Household
from vision.games.nine_row import measures as m
from vision.games.nine_row.colours import from_shade, to_shade
from vision.games.nine_row.teach import teach
from vision.nets.network import WHITE
from vision.palette import NotTaught
from vision.reading import MARKER
from vision.table import read_picture

BUTTONS = {
    "red": (170, 120, 235),  # pink
    "blue": (200, 190, 70),  # turquoise
    "yellow": (30, 125, 235),  # orange
    "green": (40, 190, 140),  # lime
    "white": (175, 215, 230),  # bare wood
    "black": (30, 48, 80),  # brown
    MARKER: (130, 40, 40),  # navy
}
LESSON = {("lines", row, column): colour for row, colour in enumerate(BUTTONS) for column in range(row // 2, row + 1)}


def photograph(cells, counters=BUTTONS, lamp=(0.85, 0.95, 1.0), tilt=15):
    home = Household(size=(1152, 720), distance=600, counters=counters, height=4, tilt=tilt)
    home.board(0, 0, 5, cells)
    return home.photograph(lamp)


def refusal(picture):
    with pytest.raises(NotTaught) as caught:
        teach(picture)
    return caught.value.code, caught.value.colours


def test_buttons_taught_by_day_are_read_under_a_warm_lamp():
    palette = teach(photograph(LESSON))
    cells = random_cells(np.random.default_rng(2))
    evening = photograph(cells, lamp=(0.45, 0.62, 0.8), tilt=28)
    assert set(palette.shades) == set(BUTTONS)
    assert misread(read_picture(evening, "nine-row", palette).boards[0].zones, cells) == []
    assert misread(read_picture(evening, "nine-row").boards[0].zones, cells) != []


def test_a_colour_that_was_not_laid_is_named():
    assert refusal(photograph({cell: name for cell, name in LESSON.items() if name != "green"})) == (
        "missing",
        ("green",),
    )


def test_a_row_of_two_colours_is_named():
    assert refusal(photograph(LESSON | {("lines", 4, 4): "blue"})) == ("mixed", ("white",))


def test_colours_too_alike_to_referee_are_refused():
    assert refusal(photograph(LESSON, BUTTONS | {"green": (195, 195, 80)})) == ("alike", ("blue", "green"))


def test_a_picture_with_no_board_is_refused():
    assert refusal(np.full((400, 600, 3), 120, np.uint8)) == ("no-board", ())


def test_the_command_stores_the_colours_keeps_them_through_a_bad_lesson_and_forgets_them(tmp_path, capsys):
    good, bad, data = tmp_path / "good.jpg", tmp_path / "bad.jpg", ["--data-dir", str(tmp_path / "data")]
    cv2.imwrite(str(good), photograph({cell: name for cell, name in LESSON.items() if name != MARKER}))
    cv2.imwrite(str(bad), photograph({}))
    assert run(["teach", str(good), "--json", *data]) == 0
    assert tuple(json.loads(capsys.readouterr().out)["colours"]) == m.COLOURS
    taught = load_calibration(tmp_path / "data").palette
    for arguments in ([str(bad)], [str(tmp_path / "none.jpg")], []):
        assert run(["teach", *arguments, *data]) == 2
        assert capsys.readouterr().err.count("\n") == 1
    assert taught and load_calibration(tmp_path / "data").palette == taught
    assert run(["teach", "--forget", *data]) == 0
    assert load_calibration(tmp_path / "data").palette is None


def test_a_stored_shade_has_white_paper_at_235():
    assert from_shade((235, 235, 0)) == pytest.approx([0, WHITE, WHITE])
    assert to_shade(from_shade((214, 40, 99))) == (214, 40, 99)
