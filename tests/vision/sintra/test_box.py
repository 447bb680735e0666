import numpy as np

from companion.rules.sintra import strips
from tests.vision.sintra.tables import FACES, board
from vision.games.sintra import measures
from vision.render.sintra.box import SintraBox


def box(seed):
    return SintraBox(np.random.default_rng(seed), 2)


def test_boxes_differ_in_what_nobody_has_measured():
    boxes = [box(seed) for seed in range(30)]
    assert np.ptp([each.board_size[0] for each in boxes]) > 20
    assert np.ptp([each.look("pink").height for each in boxes]) > 1.5
    assert np.ptp([each.look("clear").glass.opacity for each in boxes]) > 0.2
    assert {each.colour_blind for each in boxes} == {True, False}


def test_the_reader_knows_the_same_faces_as_the_rules():
    assert set(measures.FACES) == set(strips.FACES)


def test_pieces_are_translucent():
    assert max(box(1).look(colour).glass.opacity for colour in measures.COLOURS) < 1


def test_a_move_leaves_every_strip_and_every_other_piece_exactly_where_it_was():
    one = box(2)
    before, after = (one.board(0, board(strips={0: "YY...", **more})) for more in ({}, {4: "P...."}))
    assert [old == new for old, new in zip(before[0], after[0], strict=True)] == [True] * 9
    assert set(before[1]) < set(after[1])


def test_a_strip_with_no_face_is_not_drawn():
    assert len(box(3).board(0, board(("", *FACES[1:])))[0]) == 8  # the palace and seven strips
