import cv2
import numpy as np
import pytest

from tests.vision.sintra.tables import FACES, NAMES, ROUNDS, Watched, board, cells_of, in_sight, set_up
from vision.games.sintra import measures as m
from vision.geometry.plane import rigid
from vision.reading import EMPTY
from vision.render.scene import Hand, Light


@pytest.fixture(scope="module", params=[7, 8])
def laid(request):
    return set_up(request.param)


@pytest.fixture
def watched(laid):
    return Watched(*laid)


def whole(zones):
    return all(zone.visible.all() for zone in zones.values())


def test_translucent_pieces_are_seen_on_their_own_colour_and_so_is_their_going(watched):
    played = board(strips={1: "OO.O.", 2: "B..PP", 3: "..CC.", 5: ".YY.."}, windows={2: "C", 6: "OY"}, glazier=5)
    assert cells_of(watched.after(played)) == in_sight(played.cells)
    assert cells_of(watched.after(board())) == board().cells


def test_a_piece_on_a_space_of_another_colour_is_named_for_what_it_is(watched):
    strips = watched.after(board(strips={1: "B....", 3: ".P..."}))["strips"]
    assert (strips.best(1, 0), strips.best(3, 1)) == ("blue", "pink")


def test_a_flipped_strip_is_read_and_not_assumed(watched):
    flipped = board(("YYOOO", "P*Y*B", "PPPPP", *FACES[3:]), windows={1: "O", 2: "B"}, glazier=2)
    assert cells_of(watched.after(flipped)) == flipped.cells


def test_strips_that_have_left_are_gaps_and_not_hands(watched):
    gaps = board(("", "", *FACES[2:5], "", *FACES[6:]), windows={0: "BY", 1: "OO", 5: "PB"}, glazier=1)
    for zones in (watched.after(gaps), watched.after(gaps)):
        assert cells_of(zones) == gaps.cells and whole(zones)


def test_what_a_hand_hides_is_no_evidence_and_teaches_nothing(watched):
    played = board(strips={4: "P.OO."}, glazier=4)
    zones = watched.after(played, hands=(Hand(0, watched.table.cell(0, ("strips", 4, 2))),))
    assert not zones["strips"].visible[4].any() and zones["strips"].visible.any()
    after = watched.after(played)
    assert cells_of(after) == in_sight(played.cells) and whole(after)


def test_a_lamp_switched_during_a_move_changes_nothing(watched):
    played = board(strips={0: "Y.O..", 3: "..CC."}, glazier=3)
    assert cells_of(watched.after(played, light=Light(0.55, 0.8))) == in_sight(played.cells)


@pytest.mark.parametrize("slip", [(3.5, -3), (m.COLUMN * m.STEP, 0), (-2 * m.COLUMN * m.STEP, 0)])
def test_a_board_that_was_followed_to_the_wrong_place_is_put_right(watched, slip):
    played = board(strips={2: "BBP..", 6: "..C.C"}, glazier=6)
    watched.plane = watched.plane.moved(rigid(*slip))
    assert cells_of(watched.after(played)) == in_sight(played.cells)


def test_the_icon_on_a_strips_head_tells_its_back():
    backs = ("YYYYY", "OOBBB", "BBBBB", "CCYYY", "OCCCC", "YPPPP", "PPPPP", "O*P*Y")
    zone = Watched(*set_up(7, size=(2704, 1520))).after(board(backs=backs))["backs"]
    assert [zone.pieces(strip) for strip in range(m.STRIPS)] == [[NAMES[letter] for letter in back] for back in backs]


@pytest.mark.parametrize("letters", ["CPOBCY", ".CYOBP", "...CBO", ".....C", "......"])
def test_the_round_indicator_is_read_at_its_place_on_the_score_board(watched, letters):
    zone = watched.rounds(letters)
    assert [zone.best(0, index) for index in range(m.ROUNDS)] == [NAMES.get(letter, EMPTY) for letter in letters]


def test_a_cloth_with_more_pink_flowers_than_the_track_has_squares_does_not_hide_the_score_board(watched):
    table, spot = watched.table, watched.table.side_spot
    picture = table.draw(watched.scene).copy()
    petals = np.exp(1j * np.pi * np.arange(10) / 5) * np.tile([10, 6], 5)
    for x, y in np.mgrid[-500:500:36, -400:400:36].reshape(2, -1).T:
        if np.hypot(x - spot.x, y - spot.y) > 180:
            for size, ink in ((3, (235, 235, 235)), (1, (170, 50, 190))):
                corners = table.plane.pixels(np.column_stack([x + size * petals.real, y + size * petals.imag]))
                cv2.fillPoly(picture, [corners.round().astype(np.int32)], ink)
    zone = watched.layout.extras(picture, watched.ground)["round"]
    assert [zone.best(0, index) for index in range(m.ROUNDS)] == [NAMES[letter] for letter in ROUNDS]


def test_nor_does_a_cloth_with_pale_purple_checks(watched):
    table, spot = watched.table, watched.table.side_spot
    picture, square = table.draw(watched.scene).copy(), np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for x, y in np.mgrid[-500:500:37, -400:400:37].reshape(2, -1).T:
        if np.hypot(x - spot.x, y - spot.y) > 180:
            for size, ink in ((19, (250, 250, 250)), (7, (225, 150, 215))):
                cv2.fillPoly(picture, [table.plane.pixels(size * square + (x, y)).round().astype(np.int32)], ink)
    zone = watched.layout.extras(picture, watched.ground)["round"]
    assert [zone.best(0, index) for index in range(m.ROUNDS)] == [NAMES[letter] for letter in ROUNDS]


def test_a_hand_on_the_round_indicator_names_no_wrong_colour(watched):
    spot = watched.table.side_spot
    zone = watched.rounds("CPOBCY", hands=(Hand(0, (spot.x - 25, spot.y)),))
    assert zone is None or all(
        zone.best(0, index) in (NAMES[letter], EMPTY) for index, letter in enumerate("CPOBCY") if zone.visible[0, index]
    )


def test_no_cell_is_ever_certain(watched):
    for zone in watched.first.values():
        assert np.allclose(zone.p.sum(axis=-1), 1, atol=1e-5) and zone.p.min() > 1e-4
