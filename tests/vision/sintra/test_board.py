import numpy as np
import pytest

from tests.vision.sintra.tables import FACES, Watched, board, cells_of, in_sight, set_up
from vision.geometry.plane import rigid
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
    played = board(strips={1: "OO.O.", 2: "B..PP", 3: "C.CC.", 5: ".YY.."}, windows={2: "C", 6: "OY"}, glazier=5)
    assert cells_of(watched.after(played)) == in_sight(played.cells)
    assert cells_of(watched.after(board())) == board().cells


def test_a_piece_on_a_space_of_another_colour_is_named_for_what_it_is(watched):
    strips = watched.after(board(strips={1: "B....", 3: ".P..."}))["strips"]
    assert (strips.best(1, 0), strips.best(3, 1)) == ("blue", "pink")


def test_a_flipped_strip_is_read_and_not_assumed(watched):
    flipped = board(("YYOOO", "P*Y*B", "PPPPP", *FACES[3:]), windows={1: "O", 2: "B"}, glazier=2)
    assert cells_of(watched.after(flipped)) == flipped.cells


def test_strips_that_have_left_are_gaps_and_not_hands(watched):
    gaps = board(("", "", *FACES[2:5], "", *FACES[6:]), glazier=1)
    for zones in (watched.after(gaps), watched.after(gaps)):
        assert cells_of(zones) == gaps.cells and whole(zones)


def test_what_a_hand_hides_is_no_evidence_and_teaches_nothing(watched):
    played = board(strips={4: "P.OO."}, glazier=4)
    zones = watched.after(played, hands=(Hand(0, watched.table.cell(0, ("strips", 4, 2))),))
    assert not zones["strips"].visible[4].any() and zones["strips"].visible.any()
    after = watched.after(played)
    assert cells_of(after) == in_sight(played.cells) and whole(after)


def test_a_lamp_switched_during_a_move_changes_nothing(watched):
    played = board(strips={0: "Y.O..", 3: "CC..."}, glazier=3)
    assert cells_of(watched.after(played, light=Light(0.55, 0.8))) == in_sight(played.cells)


def test_strips_are_followed_when_they_are_not_quite_where_the_plane_says(watched):
    played = board(strips={2: "BBP..", 6: "..C.C"}, glazier=6)
    watched.plane = watched.plane.moved(rigid(3.5, -3))
    assert cells_of(watched.after(played)) == in_sight(played.cells)


def test_no_cell_is_ever_certain(watched):
    for zone in watched.first.values():
        assert np.allclose(zone.p.sum(axis=-1), 1, atol=1e-5) and zone.p.min() > 5e-4
    assert watched.first["glazier"].p[:, 0, 0].sum() <= 1
