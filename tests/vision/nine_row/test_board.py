"""One printed board, and what happens to it at a real table."""

import cv2
import numpy as np
import pytest

from tests.vision.nine_row.positions import misread, random_cells
from tests.vision.nine_row.printed import Household
from vision.games.nine_row import measures as m
from vision.games.nine_row.layout import NineRowLayout
from vision.geometry.plane import Lens, Plane, project, rectangle, rigid
from vision.reading import EMPTY, MARKER

CELLS = {cell: colour for cell, colour in random_cells(np.random.default_rng(3)).items() if cell[0] != "floor"}
COUNTERS = {colour: tuple(15 + 0.85 * ink for ink in m.INKS[colour][::-1]) for colour in m.COLOURS}
MIDDLE = np.array([m.BOARD_SIZE]) / 2
FULL_ROWS = {("lines", row, column): m.COLOURS[row // 2] for row, column in m.LINES.cells.tolist()}


def household(**ways):
    return Household(**{"size": (1152, 720), "distance": 600} | ways)


def photograph(cells=CELLS, join=(-3, 2, 1.2), angle=4, **ways):
    home = household(**ways)
    home.board(0, 0, angle, cells, join)
    return home.photograph()


def find(picture):
    (board,) = NineRowLayout().find_boards(picture)
    return board, Plane.seen(
        board.homography, Lens(0.78 * picture.shape[1], (picture.shape[1] / 2, picture.shape[0] / 2))
    )


def read(picture):
    board, plane = find(picture)
    return board.read(picture, plane)


def on_table(left, top, width, height):
    """A rectangle of a board that lies square in the middle of the table."""
    return rectangle(width, height) + np.array([left, top]) - np.array(m.BOARD_SIZE) / 2


@pytest.mark.parametrize("join", [(-12, 9, 0), (-8, -5, 4), (-57, 3, 1), (3, 0, 0)])
@pytest.mark.long
def test_sheets_may_be_joined_badly_or_not_cut_at_all(join):
    assert misread(read(photograph(join=join, distance=700)), CELLS) == []


@pytest.mark.parametrize("angle", [0, 90, 180, 235])
def test_tall_counters_are_read_from_a_low_camera_on_any_side(angle):
    picture = photograph(angle=angle, tilt=42, counters=COUNTERS, height=9, distance=750, size=(1152, 900))
    assert misread(read(picture), CELLS) == []


def test_a_tall_piece_leaning_over_a_marker_is_no_hand():
    cells = {("lines", 8, column): "black" for column in range(9)}
    picture = photograph(cells, angle=90, tilt=48, counters=COUNTERS, height=9, distance=750, size=(1152, 900))
    assert misread(read(picture), cells) == []


@pytest.mark.parametrize("depth", [0.55, -0.8])
def test_narrow_bands_of_shade_or_sun_are_no_pieces(depth):
    picture = photograph({})
    rows, columns = np.indices(picture.shape[:2])
    bands = np.clip(1.5 * np.sin((columns + 0.3 * rows) / 20), 0, 1)
    zones = read((picture * (0.55 * (1 - depth * bands))[..., None]).astype(np.uint8))
    assert all((zones[name].p[..., -1] > 0.5)[zones[name].visible].all() for name in ("lines", "wall"))
    assert zones["lines"].visible.mean() > 0.9


def test_rows_with_no_empty_cell_are_placed_by_their_markers():
    assert misread(read(photograph(FULL_ROWS)), FULL_ROWS) == []


@pytest.mark.parametrize("lamp", [(0.2, 0.2, 0.2), (0.5, 0.8, 1.05), (1.05, 0.85, 0.65), (1.3, 1.3, 1.3)])
def test_the_lamp_may_change_after_the_board_is_found(lamp):
    home = household()
    home.board(0, 0, 4, CELLS)
    board, plane = find(home.photograph())
    assert misread(board.read(home.photograph(lamp), plane), CELLS) == []


@pytest.mark.parametrize("x", [420, 800], ids=["rows", "window"])
def test_a_hard_shadow_or_a_patch_of_glare_changes_nothing(x):
    picture = photograph()
    patch = cv2.circle(np.zeros(picture.shape[:2], np.float32), (x, 380), 130, 1, -1)
    shadow, glare = (cv2.GaussianBlur(patch, (0, 0), soft)[..., None] for soft in (5, 45))
    assert misread(read((picture * (1 - 0.4 * shadow)).astype(np.uint8)), CELLS) == []
    washed = ((picture / 255) ** 2.2 + 0.3 * glare).clip(0, 1) ** (1 / 2.2) * 255
    assert misread(read(washed.astype(np.uint8)), CELLS) == []


@pytest.mark.parametrize("sleeve", [*m.COLOURS, "grey", "skin"])
def test_a_sleeve_of_any_colour_hides_cells_and_puts_nothing_in_them(sleeve):
    home = household(tilt=5)
    home.board(0, 0, 0, CELLS)
    home.thing(on_table(300, 90, 75, 300), (COUNTERS | {"grey": (130, 130, 130), "skin": (120, 150, 205)})[sleeve])
    zones = read(home.photograph())
    assert not zones["wall"].visible[5:, 3:5].any()
    assert {fault[-1] for fault in misread(zones, CELLS)} == {"hidden"}
    assert zones["lines"].visible.all()


@pytest.mark.parametrize("sleeve", [*(ink for name, ink in COUNTERS.items() if name != "white"), (120, 150, 205)])
def test_an_arm_hides_the_broken_glass_until_it_has_gone(sleeve):
    home, cells = household(tilt=5), {("floor", 0, 0): "blue"}
    home.board(0, 0, 0, cells)
    clear = home.photograph()
    board, plane = find(clear)
    home.thing(on_table(-100, 45, 180, 70), sleeve)
    assert not board.read(home.photograph(), plane)["floor"].visible.all()
    assert misread(board.read(clear, plane), cells) == []


def test_a_plain_white_sleeve_passes_for_sun_and_puts_no_pieces_on_the_broken_glass():
    home = household(tilt=5)
    home.board(0, 0, 0, {})
    home.thing(on_table(-100, 45, 180, 70), COUNTERS["white"])
    assert not read(home.photograph())["floor"].pieces()


@pytest.mark.parametrize("depth", [18, 24, 30])
def test_a_deep_shadow_that_reaches_over_the_margin_puts_no_pieces_on_the_broken_glass(depth):
    picture = photograph()
    _, plane = find(picture)
    shadow = plane.pixels(rectangle(100 + depth, 70) + np.array([-100, 70])).astype(np.int32)
    dark = cv2.GaussianBlur(cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.float32), shadow, 1), (0, 0), 3)
    assert not read((picture * (1 - 0.7 * dark[..., None])).astype(np.uint8))["floor"].pieces()


@pytest.mark.parametrize("reach", [40, 55])  # one as small as a piece does pass for a white one
def test_a_gap_between_shadows_puts_no_pieces_on_the_broken_glass(reach):
    picture = photograph()
    _, plane = find(picture)
    gap = plane.pixels(rectangle(reach, reach) + np.array([22, 35])).astype(np.int32)
    lit = cv2.GaussianBlur(cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.float32), gap, 1), (0, 0), 5)
    assert not read((picture * (0.6 + 0.4 * lit[..., None])).astype(np.uint8))["floor"].pieces()


@pytest.mark.parametrize("colour", ["white", "black"])
def test_pieces_of_the_cloths_own_colour_are_no_sleeve(colour):
    cells = {("lines", row, column): colour for row in (7, 8) for column in range(row + 1)}
    assert misread(read(photograph(cells, counters=COUNTERS, height=8, table=COUNTERS[colour])), cells) == []


def test_cells_out_of_the_picture_are_hidden_not_black():
    picture = photograph({}, angle=0, tilt=0)
    board, plane = find(picture)
    zones = board.read(picture[:, :800], plane)
    assert not zones["wall"].visible[:, 7:].any()
    assert {fault[-1] for fault in misread(zones, {})} == {"hidden"}


def test_a_covered_lens_is_no_evidence():
    board, plane = find(photograph())
    zones = board.read(np.full((720, 1152, 3), 9, np.uint8), plane)
    assert not zones["wall"].visible.any() and not zones["floor"].visible.all()


def test_a_board_that_slips_by_one_whole_cell_is_not_read_one_cell_out():
    board, plane = find(photograph())
    assert misread(board.read(photograph(), plane.moved(rigid(m.PITCH))), CELLS) == []
    assert np.abs(plane.millimetres(project(board.homography, MIDDLE)) - MIDDLE).max() < 1


def test_a_loose_sheet_is_followed_when_it_is_pushed():
    board, plane = find(photograph())
    assert misread(board.read(photograph(join=(-20, 14, -3)), plane), CELLS) == []


@pytest.mark.parametrize("counters", [{}, COUNTERS], ids=["cut-outs", "counters"])
def test_a_piece_too_many_shows_past_the_end_of_its_row(counters):
    rows = {0: "black", 2: "white", 4: "yellow", 6: "blue"}
    cells = {("lines", row, column): colour for row, colour in rows.items() for column in range(row + 2)}
    assert misread(read(photograph(cells, counters=counters, height=5, tilt=5)), cells) == []


@pytest.mark.parametrize("aside", [(0, 0), (-3, -3), (-3, 2), None])
def test_a_white_piece_too_many_shows_on_the_white_paper_though_the_rows_number_peeps_out(aside):
    home = household(counters=COUNTERS, height=3)
    home.board(0, 0, 0, {("lines", 3, column): "white" for column in range(4)}, (0, 0, 0))
    if aside:
        home.piece("white", *np.add(m.cell_middle("lines", 3, 4), aside) - np.array(m.BOARD_SIZE) / 2)
    assert read(home.photograph())["lines"].best(3, 4) == ("white" if aside else EMPTY)


@pytest.mark.parametrize("paper", ["a4", "a4 fa"])
@pytest.mark.parametrize("counters", [{}, COUNTERS], ids=["cut-outs", "counters"])
def test_the_lettering_beside_a_full_row_is_no_piece_in_any_language(paper, counters):
    cells = {("lines", row, column): "white" for row in range(8) for column in range(row + 1)}
    lines = read(photograph(cells, paper=paper, counters=counters, height=4))["lines"]
    assert lines.p[range(8), range(1, 9), -1].min() > 0.9


@pytest.mark.parametrize(("skin", "table"), [((215, 205, 225), (200, 200, 200)), ((25, 40, 70), (30, 45, 75))])
def test_fingers_of_the_papers_or_the_tables_own_colour_are_no_pieces(skin, table):
    home = household(tilt=5, table=table)
    home.board(0, 0, 0, {})
    home.thing(on_table(320, 195, 76, 90), skin)
    for finger, length in enumerate((35, 48, 52, 40)):
        home.thing(on_table(320 + 20 * finger, 200 - length, 16, length), skin)
    wall = read(home.photograph())["wall"]
    assert (wall.p[..., -1] > 0.5)[wall.visible].all() and wall.visible[:5].all()


def test_a_row_of_pieces_that_runs_out_from_under_a_sleeve_is_still_read():
    home = household(tilt=5)
    home.board(0, 0, 0, {("wall", 4, column): "green" for column in range(9)})
    home.thing(on_table(385, 60, 75, 300), COUNTERS["blue"])
    wall = read(home.photograph())["wall"]
    assert wall.visible[4, :5].all() and not wall.visible[4, 7:].any()


def test_a_patch_of_sun_on_the_broken_glass_does_not_hide_its_pieces():
    picture = photograph({("floor", 0, 0): "black", ("floor", 0, 1): "red"}, counters=COUNTERS, height=4)
    sun = find(picture)[1].pixels(rectangle(34, 45) + np.array([18, 70])).astype(np.int32)
    lit = cv2.GaussianBlur(cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.float32), sun, 1), (0, 0), 4)
    floor = read((picture * (0.6 + 0.4 * lit[..., None])).astype(np.uint8))["floor"]
    assert floor.visible.all() and sorted(floor.pieces()) == ["black", "red"]


def test_a_burnt_out_board_still_shows_a_white_piece_by_the_margin_and_may_hide_some_on_the_broken_glass():
    cells = {("lines", 0, 0): "white", ("floor", 0, 0): "white"}
    picture = photograph(cells, table=(220, 220, 220))
    board, plane = find(picture)
    assert board.read(cv2.convertScaleAbs(picture, alpha=1.5), plane)["lines"].pieces(0) == ["white"]
    floor = board.read(cv2.convertScaleAbs(picture, alpha=2.3), plane)["floor"]
    assert not floor.visible.all() or floor.p[..., m.CLASSES.index("white")].max(initial=0) > 0.4


def test_white_pieces_in_a_sunny_corner_of_the_broken_glass_show_though_the_rest_lies_in_shade():
    picture = photograph({("floor", 0, 0): "white", ("floor", 0, 1): "white"})
    sun = find(picture)[1].pixels(rectangle(130, 75) - 30).astype(np.int32)
    lit = cv2.GaussianBlur(cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.float32), sun, 1), (0, 0), 12)
    assert read((picture * (0.5 + 0.7 * lit[..., None])).astype(np.uint8))["floor"].pieces() == ["white"] * 2


def test_a_sheet_that_has_turned_about_its_one_marker_in_view_is_found_again():
    picture = photograph()
    board, plane = find(picture)
    board.read(picture, plane)
    told, (lines, window) = board._last
    x, y = m.LINES.tag_corners(3).mean(axis=0)
    board._last = told, (lines @ rigid(x, y, 4.5) @ rigid(-x, -y), window)
    assert misread(board.read(picture, plane), CELLS) == []


def test_a_coin_in_a_cell_is_unsure():
    zones = read(photograph({("wall", 4, 4): "red"}, counters={"red": (70, 115, 170)}, height=2))
    assert zones["wall"].p[4, 4].max() < 0.9


@pytest.mark.parametrize("first", range(4))
def test_marked_corners_will_do_when_every_marker_is_hidden(first):
    home = household(tilt=5)
    corners = home.board(0, 0, 0, CELLS, join=(-2, 1, 0))
    for sheet in m.SHEETS:
        for left, top in sheet.tags.values():
            home.thing(on_table(left - 2, top - 2, m.TAG + 3, m.TAG + 5), (230, 230, 230))
    picture = home.photograph()
    assert NineRowLayout().find_boards(picture) == []
    rough = corners + np.random.default_rng(first).uniform(-7, 7, (4, 2))
    board = NineRowLayout().board_at(picture, np.roll(rough, first, axis=0))
    assert np.abs(project(board.homography, rectangle(*m.BOARD_SIZE)) - corners).max() < 5
    zones = board.read(picture, Plane.seen(board.homography, Lens(900, (576, 360))))
    assert misread(zones, CELLS) == []


def test_broken_glass_has_room_for_a_whole_round():
    colours = [m.COLOURS[index // 5] for index in range(25)] + [MARKER]
    cells = {("floor", 0, index): colour for index, colour in enumerate(colours)}
    assert misread(read(photograph(cells)), cells) == []


def test_probabilities_add_up_and_short_rows_end_in_empty_cells():
    zones = read(photograph())
    assert all(np.allclose(zone.p.sum(axis=-1), 1, atol=1e-4) for zone in zones.values())
    assert {zones["lines"].best(2, column) for column in range(3, 9)} == {EMPTY}


def test_other_games_and_busy_cloths_hold_no_board(shared):
    checks = np.kron(np.random.default_rng(0).random((80, 140)) < 0.5, np.ones((8, 8))).astype(np.uint8) * 255
    pictures = [cv2.imread(str(shared / "photos" / "table-high.jpg")), np.dstack([checks] * 3)]
    assert [NineRowLayout().find_boards(picture) for picture in pictures] == [[], []]


@pytest.mark.parametrize("out", [-2.5, 3])
def test_a_sheet_that_was_fitted_out_at_a_corner_without_flowers_is_put_right(out):
    cells = {("lines", row, column): "green" for row in range(4, 9) for column in range(row - 3)}
    picture = photograph(cells)
    board, plane = find(picture)
    board.read(picture, plane)
    told, (lines, window) = board._last
    corners = m.LINES.outline.astype(np.float32)
    bottom_left = (corners @ (-1, 1)).argmax()
    bent = corners + np.float32([0, out]) * (np.arange(4) == bottom_left)[:, None]
    board._last = told, (lines @ cv2.getPerspectiveTransform(corners, bent), window)
    assert board.read(picture, plane)["lines"].visible.all()
