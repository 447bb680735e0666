import re
import subprocess
import sys
from collections import Counter
from itertools import product

import numpy as np
import pytest
from reportlab.pdfbase.pdfmetrics import getFont

from companion import cli
from companion.games.nine_row.kit import words as text
from companion.games.nine_row.kit.lettering import Lettering
from companion.games.nine_row.kit.pdf import FOLD, make_kit
from companion.presenter.catalogue import FOLDER, translations
from tests.vision.nine_row.positions import misread, random_cells
from tests.vision.nine_row.printed import SCALE, Household, cut, cut_piece, document, page
from vision.games.nine_row import measures as m
from vision.geometry.plane import project, rigid
from vision.reading import MARKER
from vision.table import read_picture

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}


@pytest.mark.long
@pytest.mark.parametrize("paper", ["a4", "letter", "letter fa"])
def test_every_page_keeps_inside_a_printers_margins(paper):
    assert len(document(paper)) == 15
    for number, sheet in enumerate(document(paper)):
        size = np.array(sheet.get_size()) * 25.4 / 72
        assert sorted(size) == pytest.approx(PAPERS[paper.split()[0]], abs=0.1)
        inked = np.argwhere(page(paper, number).min(axis=2) < 240)[:, ::-1] / SCALE
        assert inked.min() >= 6 and (size - inked.max(axis=0)).min() >= 6


def test_a_20_mm_tile_fits_a_printed_cell():
    line = cut("a4", 3, (0, 0), m.SHEET_SIZE)[round((m.TOP + m.PITCH / 2 + 3) * SCALE), :, 1] < 235
    edges = np.flatnonzero(np.diff(line.astype(int)))
    widths = np.diff(edges[edges > (m.INNER_MARGIN - 2) * SCALE])[:17:2] / SCALE
    assert len(widths) == 9 and widths.min() >= 20


def test_the_ruler_is_100_mm_long():
    strip = cut("letter", -1, (0, 124.6), (130, 0.8))[..., 1].min(axis=0)
    assert np.ptp(np.flatnonzero(strip < 230)) / SCALE == pytest.approx(100, abs=2.5 / SCALE)


def test_the_folded_pages_give_the_whole_supply_with_its_colour_on_both_sides():
    names, found = {ink[::-1]: name for name, ink in m.INKS.items()}, Counter()
    for number, row, column in product((-2, -1), range(5), range(10)):
        spots = [(-91.5 + column * m.PIECE, FOLD - 133 + way * (row + 0.8) * m.PIECE) for way in (-1, 1)]
        front, back = (names[tuple(cut("a4", number, spot, (2, 2))[2, 2, :3].tolist())] for spot in spots)
        assert front == back
        found[front] += 1
    assert found == {"red": 17, "blue": 17, "yellow": 17, "green": 17, "white": 16, "black": 16}


def words_on(paper, number):
    return document(paper)[number].get_textpage().get_text_range()


def test_the_pages_give_the_table_the_rules_the_rounds_and_scores_below_zero():
    assert "95 by 95 cm" in words_on("a4", 0)
    assert all(
        heading in words_on("a4", 1) for heading in ("Before you start", "Glaze the window", "When the game ends")
    )
    scores = words_on("a4", 12).split()
    assert {"Round", "−40", "−1", "0", "99"} <= set(scores)
    assert [scores.count(str(number)) for number in range(11)] == [1, *[2] * 9, 1]


def test_the_persian_kit_has_joined_letters_that_its_font_can_draw_and_no_english():
    say = Lettering.of("fa")
    for message in translations("fa").keys() & set(
        re.findall('msgid "(.+)"', (FOLDER / "fa" / "kit.po").read_text("utf-8"))
    ):
        for bold in (False, True):
            assert set(map(ord, say.shaped(translations("fa")[message][0]))) <= set(
                getFont(say.font(bold)).face.charToGlyph
            )
    assert say.shaped("مهرهٔ ۱۲ بازی") == "\ufbfc\ufeaf\ufe8e\ufe91 ۱۲ \u06c0\ufeae\ufeec\ufee3"
    printed = " ".join(words_on("a4 fa", number) for number in range(15))
    assert set(re.findall("[A-Za-z0-9]+", printed)) == {"companion", "teach", "PHOTO"}


@pytest.mark.parametrize("language", ["en", "fa"])
def test_a_paragraph_keeps_its_words_and_its_column(language):
    say = Lettering.of(language)
    for paragraph in (say.words(message) for section in text.PLAY for message in section):
        lines = list(say.lines(paragraph, 3.6, 60))
        assert " ".join(part for line in lines for part, _ in line) == paragraph.replace("*", "")
        assert all(sum(say.width(part, 3.6, bold) for part, bold in line) <= 60 for line in lines)


def test_black_has_the_symbol_that_the_screen_gives_it():
    face = cut_piece("a4", "black")[..., 1]
    middle, step = len(face) // 2, round(1.8 * SCALE)
    assert face[middle + step, middle + step] > 150 > face[middle, middle + step + 2]


@pytest.mark.parametrize("paper", ["a4", "a4 fa"])
@pytest.mark.parametrize("extra", [0, 1])
def test_row_numbers_in_either_language_show_whether_a_white_piece_too_many_lies_there(paper, extra):
    for rows in ((0, 2, 4, 6), (1, 3, 5, 7)):
        home = Household(paper, distance=1200, size=(1600, 900))
        cells = {("lines", row, column): "white" for row in rows for column in range(row + 1 + extra)}
        home.board(0, 0, 2, cells)
        (board,) = read_picture(home.photograph(), "nine-row").boards
        assert misread(board.zones, cells) == []


def test_a_score_past_either_end_goes_round_again():
    assert m.score_middle(103) == m.score_middle(3)
    assert m.score_middle(-41) == m.score_middle(59)


def test_fewer_players_need_fewer_pages():
    assert make_kit("a4", 2).count(b"/Type /Page\n") == 11


@pytest.mark.parametrize(
    "household",
    [
        {"paper": "a4", "tilt": 25},
        {"paper": "letter", "tilt": 8, "table": (225, 228, 230)},
        {"paper": "a4", "tilt": 18, "grey": True, "print_scale": 0.94, "table": (25, 25, 25)},
        {"paper": "a4 fa", "tilt": 15},
    ],
    ids=["a4", "letter on a white cloth", "shrunk and grey on a black cloth", "in Persian"],
)
def test_the_printed_kit_is_read_back_from_a_photograph(household):
    read_back(household)


def test_the_first_releases_kit_is_still_read(shared, tmp_path, capsys):
    released = shared / "released" / "bc3a025"
    read_back({"paper": released / "kit.pdf", "tilt": 25})
    assert cli.run(["read", str(released / "kit-on-a-table.jpg"), "--json", "--data-dir", str(tmp_path)]) == 0
    grader = [sys.executable, shared / "tools" / "grade.py", released / "kit-on-a-table.json"]
    graded = subprocess.run(grader, input=capsys.readouterr().out, capture_output=True, text=True, check=False)
    assert graded.returncode == 0, graded.stdout


def read_back(household):
    home, rng = Household(distance=1350, **household), np.random.default_rng(5)
    seats = [(-490, 140, 2), (-480, -130, 183), (485, -135, 178), (480, 130, -3)]
    boards = [random_cells(rng) for _ in seats]
    for seat, (place, cells) in enumerate(zip(seats, boards, strict=True)):
        home.board(*place, cells, join=(rng.uniform(-7, -3), rng.uniform(-4, 4), rng.uniform(-2, 2)), seat=seat % 2)
    factories = [sorted(rng.choice(m.COLOURS, count).tolist()) for count in (5, 5, 0, 5, 5)]
    middles = [project(rigid(angle=72 * index), [(150, 0)])[0] for index in range(5)]
    for middle, colours in zip(middles, factories, strict=True):
        home.disc(*middle, colours)
    home.disc(0, 0, [*m.COLOURS, MARKER], centre=True)

    reading = read_picture(home.photograph())

    def nearest(parts, place):
        return min(parts, key=lambda part: np.linalg.norm(home.plane.millimetres([part.at]) - place[:2]))

    assert (reading.game, len(reading.boards), len(reading.factories)) == ("nine-row", 4, 5)
    assert [misread(nearest(reading.boards, at).zones, cells) for at, cells in zip(seats, boards, strict=True)] == [
        []
    ] * 4
    assert [sorted(nearest(reading.factories, middle).heap.pieces()) for middle in middles] == factories
    assert sorted(reading.centre.heap.pieces()) == sorted([*m.COLOURS, MARKER])
