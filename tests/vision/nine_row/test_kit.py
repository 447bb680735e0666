from collections import Counter

import numpy as np
import pytest

from companion.kit.pdf import make_kit
from tests.vision.nine_row.positions import misread, random_cells
from tests.vision.nine_row.printed import PIECES, SCALE, Household, cut, document, page
from vision.games.nine_row import measures as m
from vision.geometry.plane import project, rigid
from vision.reading import MARKER
from vision.table import read_picture

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}


@pytest.mark.parametrize("paper", PAPERS)
def test_every_page_keeps_inside_a_printers_margins(paper):
    assert len(document(paper)) == 14
    for number, sheet in enumerate(document(paper)):
        size = np.array(sheet.get_size()) * 25.4 / 72
        assert sorted(size) == pytest.approx(PAPERS[paper], abs=0.1)
        inked = np.argwhere(page(paper, number).min(axis=2) < 240)[:, ::-1] / SCALE
        assert inked.min() >= 6 and (size - inked.max(axis=0)).min() >= 6


def test_a_20_mm_tile_fits_a_printed_cell():
    line = cut("a4", 3, (0, 0), m.SHEET_SIZE)[round((m.TOP + m.PITCH / 2 + 7) * SCALE), :, 1] < 205
    edges = np.flatnonzero(np.diff(line.astype(int)))
    widths = np.diff(edges[edges > (m.INNER_MARGIN - 2) * SCALE])[:17:2] / SCALE
    assert len(widths) == 9 and widths.min() >= 20


def test_the_ruler_is_100_mm_long():
    strip = cut("letter", PIECES, (0, 124.6), (130, 0.8))[..., 1].min(axis=0)
    assert np.ptp(np.flatnonzero(strip < 230)) / SCALE == pytest.approx(100, abs=2.5 / SCALE)


def test_the_page_of_pieces_holds_the_whole_supply():
    spots = [(-91.5 + column * m.PIECE, -113.0 + row * m.PIECE) for row in range(10) for column in range(10)]
    names = {ink[::-1]: name for name, ink in m.INKS.items()}
    found = Counter(names[tuple(cut("a4", PIECES, spot, (2, 2))[2, 2, :3].tolist())] for spot in spots)
    assert found == {"red": 17, "blue": 17, "yellow": 17, "green": 17, "white": 16, "black": 16}


def test_the_rules_fit_one_page_and_the_score_board_reaches_below_zero():
    rules, scores = (document("a4")[number].get_textpage().get_text_range() for number in (1, 12))
    assert all(heading in rules for heading in ("Set up", "Take", "Glaze the window", "End of the game"))
    assert {"−40", "−1", "0", "99"} <= set(scores.split())


def test_a_score_past_either_end_goes_round_again():
    assert m.score_middle(103) == m.score_middle(3)
    assert m.score_middle(-41) == m.score_middle(59)


def test_fewer_players_need_fewer_pages():
    assert make_kit("a4", 2).count(b"/Type /Page\n") == 10


@pytest.mark.parametrize(
    "household",
    [
        {"paper": "a4", "tilt": 25},
        {"paper": "letter", "tilt": 8, "table": (225, 228, 230)},
        {"paper": "a4", "tilt": 18, "grey": True, "print_scale": 0.94, "table": (25, 25, 25)},
    ],
    ids=["a4", "letter on a white cloth", "shrunk and grey on a black cloth"],
)
def test_the_printed_kit_is_read_back_from_a_photograph(household):
    home, rng = Household(distance=1350, **household), np.random.default_rng(5)
    seats = [(-490, 140, 2), (-480, -130, 183), (485, -135, 178), (480, 130, -3)]
    boards = [random_cells(rng) for _ in seats]
    for seat, (place, cells) in enumerate(zip(seats, boards, strict=True)):
        home.board(*place, cells, join=(rng.uniform(-7, -3), rng.uniform(-4, 4), rng.uniform(-2, 2)), seat=seat)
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
