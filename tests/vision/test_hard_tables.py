"""Cloths, lamps and boxes that mislead one step of the reading, which another then has to put right."""

from dataclasses import replace

import numpy as np
import pytest

from companion.simulation import Simulation, Story
from tests.vision.sintra.tables import FACES, Watched, board, cells_of, in_sight, indicator, set_up, with_board
from tests.vision.tables import nearest
from vision.games.sintra.colours import relit
from vision.games.sintra.glazier import Footprints
from vision.games.sintra.patches import SIDE
from vision.geometry.plane import rigid
from vision.reading import EMPTY, MARKER
from vision.render.scene import BoardScene, FactoryScene, Light, Scene
from vision.render.table import SimulatedTable
from vision.table import Table, read_picture

NOTHING = BoardScene()


def laid(game, seed):
    players = 2 + seed % 3
    return SimulatedTable(game, players, 5 if game == "nine-row" else 2 * players + 1, seed, clutter=True)


def heap(table, colours, seed=0, on="factory"):
    pieces, rng = (), np.random.default_rng(seed)
    for colour in colours:
        pieces += (table.drop(pieces, colour, rng, on),)
    return pieces


def bare(table, empty=NOTHING):
    return Scene((empty,) * len(table.board_spots), (FactoryScene(),) * len(table.factory_spots))


def dealt(table, colours, empty=NOTHING):
    factories = tuple(FactoryScene(heap(table, colours, seed)) for seed in range(len(table.factory_spots)))
    return replace(bare(table, empty), factories=factories)


def read(watched, table, scene):
    watched.read(table.draw(scene), watched.parts, 0.0, settled=True)
    return watched.reading(0.0, still=True, settled=True)


def test_the_flowers_of_a_cloth_are_not_counted_and_a_tile_of_their_colour_is():
    table = laid("classic-grey", 10086)
    scene = replace(dealt(table, ["red", "blue", "black", "white"]), centre=heap(table, [MARKER], on="centre"))
    assert len(read_picture(table.draw(scene)).centre.heap.pieces()) > 3
    watched = Table.find(table.draw(scene))
    watched.draft.watched = True
    assert read(watched, table, scene).centre.heap.pieces() == [MARKER]
    played = replace(
        scene,
        factories=(FactoryScene(), *scene.factories[1:]),
        centre=heap(table, [MARKER, "yellow", "red"], on="centre"),
        light=Light(0.7, 0.3),
    )
    assert sorted(read(watched, table, played).centre.heap.pieces()) == [MARKER, "red", "yellow"]


@pytest.mark.parametrize("warmth", [-0.7, 0.8])
def test_overexposed_paper_is_no_sleeve(warmth):
    table = laid("nine-row", 10073)
    reading = read_picture(table.draw(replace(bare(table), light=Light(1.25, warmth))))
    assert [part.clear for part in reading.boards] == [True] * 4


def test_a_white_piece_beyond_a_full_row_is_plainly_seen_at_any_seat():
    table, full = laid("nine-row", 10073), {("lines", 1, 0): "white", ("lines", 1, 1): "white"}
    watched = Table.find(table.draw(bare(table)))
    before = read(watched, table, bare(table, BoardScene(full)))
    after = read(watched, table, bare(table, BoardScene({**full, ("lines", 1, -1): "white"})))
    assert [part.zones["lines"].best(1, 2) for part in before.boards] == [EMPTY] * 4
    white = after.boards[0].zones["lines"].classes.index("white")
    assert min(part.zones["lines"].p[1, 2, white] for part in after.boards) > 0.95


@pytest.mark.parametrize("seed", [11, 39, 12029, 12032, 12045])
def test_a_cloth_a_neighbour_or_a_row_of_frames_is_no_part_of_a_boards_strips(seed):
    table = laid("sintra", seed)
    scene = bare(table, board())
    reading = read_picture(table.draw(scene))
    assert [cells_of(part.zones) for part in reading.boards] == [board().cells] * len(scene.boards)


def test_a_striped_cloth_does_not_hide_the_glazier():
    table = laid("sintra", 10)
    assert all(part.clear for part in read_picture(table.draw(bare(table, board()))).boards)


@pytest.mark.parametrize("seed", [26, 31])
def test_petals_printed_on_bare_factories_are_not_clear_pieces(seed):
    table = laid("sintra", seed)
    assert not any(part.heap.pieces() for part in read_picture(table.draw(bare(table, board()))).factories)


def test_clear_pieces_among_printed_petals_are_counted():
    table = laid("sintra", 31)
    scene, colours = dealt(table, ["clear", "clear", "pink", "yellow"], board()), ["clear", "clear", "pink", "yellow"]
    watched = Table.find(table.draw(bare(table, board())))
    read(watched, table, bare(table, board()))
    assert all(sorted(part.heap.pieces()) == colours for part in read(watched, table, scene).factories)


def test_a_clear_piece_that_the_finder_overlooks_still_leaves_a_sign():
    simulation = Simulation(Story("sintra", 2, 78, messy=True, rounds=1))
    table, scene = simulation.table, simulation.timeline.scene(17)
    reading = read_picture(table.draw(scene))
    assert sorted(piece.colour for piece in scene.factories[1].pieces) == ["clear", "orange", "pink", "pink"]
    seen = reading.factories[nearest(reading.factories, table, scene, table.factory(1))].heap
    assert seen.p[0, :, seen.classes.index("clear")].max() > 0.2


@pytest.mark.parametrize("strips", [1, -1, 2])
def test_a_sintra_board_that_was_followed_to_a_step_out_is_put_right(strips):
    watched = Watched(*set_up(7))
    played = board(strips={2: "BBP..", 6: "..C.C"}, glazier=6)
    watched.plane = watched.plane.moved(rigid(strips * watched.board.measures.steps[0]))
    assert cells_of(watched.after(played)) == in_sight(played.cells)


@pytest.mark.parametrize("seed", [3, 14, 31])
def test_a_turned_strip_is_bare_whatever_its_old_face(seed):
    watched = Watched(*set_up(seed, size=(2304, 1296)))
    turned = board(("BBBBB", "OOBBB", "YYYYY", "CCYYY", *FACES[4:]), windows=dict(enumerate("OOBC")), glazier=3)
    assert cells_of(watched.after(turned)) == turned.cells


def test_white_holds_when_a_board_has_lost_its_pale_spaces():
    watched = Watched(*set_up(8))
    white = watched.board.white().copy()
    for _ in range(2):
        watched.after(board(("", "OOOOO", "BBPPP", "", "POOOO", "", "", "")))
    assert np.allclose(watched.board.white(), white, rtol=0.06)


def test_the_round_indicator_is_read_after_a_deal_though_the_dealers_arm_was_still_moving():
    table, scene = set_up(7)
    watched = Table.find(table.draw(scene))
    read(watched, table, scene)
    picture = table.draw(with_board(scene, scene.boards[0], extras=indicator(".POBCY")))
    watched.draft.centre.moving = True
    watched.read(picture, watched.draft.factories, 1.0, settled=False)
    watched.draft.centre.moving = False
    watched.read(picture, watched.seats[:1], 1.2, settled=False)
    assert watched.reading(1.2, still=True, settled=False).extras["round"].best(0, 0) == EMPTY


def test_a_sleeve_leaves_no_tint_on_the_bare_views_and_a_lamp_does():
    colours = np.array([(0.6, 0.4, 0.9), (0.2, 0.5, 0.95), (0.25, 0.85, 0.95), (0.85, 0.6, 0.25)] * 3, np.float32)
    views = np.broadcast_to(colours[:, None, None], (len(colours), SIDE, SIDE, 3)).copy()
    alike, sleeve = np.ones(len(views), bool), np.full_like(views, (0.9, 0.3, 0.2))
    assert np.array_equal(relit(views, sleeve, alike), views)
    assert np.allclose(relit(views, 0.8 * views, alike), 0.8 * views, atol=0.02)


def test_the_glazier_has_gone_to_where_the_ground_changed():
    cloth = np.random.default_rng(0).random((8, 7, 7, 3))

    def standing_over(strip):
        grounds = cloth.copy()
        grounds[strip, 2:4, 3] = 2
        return grounds

    footprints = Footprints()
    footprints.remember(standing_over(6), np.eye(8)[6])
    assert footprints.odds(standing_over(0)).argmax() == 0
    assert not footprints.odds(standing_over(6)).any()


@pytest.mark.parametrize("seed", [39, 12001])
def test_the_smallest_factories_are_not_taken_for_the_largest(seed):
    table = laid("sintra", seed)
    watched = Table.find(table.draw(bare(table, board())))
    assert len(watched.draft.factories) == len(table.factory_spots)
    assert watched.draft.factories[0].radius < 0.6 * table.box.factory.size[0]
