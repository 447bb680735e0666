import numpy as np

from tests.vision.sintra.tables import FACES, board
from vision.render.sintra.box import SintraBox


def box(seed):
    return SintraBox(np.random.default_rng(seed), 2)


def test_boxes_differ_in_size_spacing_shape_and_shade():
    styles = [box(seed).style for seed in range(30)]
    assert np.ptp([style.row_pitch for style in styles]) > 3
    assert np.ptp([style.column_pitch / style.row_pitch for style in styles]) > 0.15
    assert len({style.space_shape for style in styles}) >= 4
    assert len({style.glass["pink"] for style in styles}) == 30


def test_pieces_are_translucent_and_clear_ones_most():
    assert box(1).look("clear").opacity < box(1).look("blue").opacity < 1


def test_a_move_leaves_every_other_strip_and_piece_exactly_where_it_was():
    one = box(2)
    before, after = (one.board(0, board(strips={0: "YY...", **more})) for more in ({}, {4: "P...."}))
    assert [old == new for old, new in zip(before[0], after[0], strict=True)] == [True] * 5 + [False] + [True] * 3
    assert set(before[1]) < set(after[1])


def test_a_strip_with_no_face_is_not_drawn():
    assert len(box(3).board(0, board(("", *FACES[1:])))[0]) == 8  # the palace and seven strips
