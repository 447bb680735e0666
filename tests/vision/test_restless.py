"""A camera that moves, light that changes and hands that stay: the table is read all the same."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.vision.evening import Evening, changed
from tests.vision.tables import cells_of, nearest
from vision.boards.activity import Activity
from vision.boards.sightings import Sightings
from vision.draft.area import DraftArea
from vision.draft.factory import Factory
from vision.draft.patch import Patch
from vision.games.classic.layout import ClassicLayout
from vision.geometry.plane import project, rigid
from vision.motion.change import MOVED, Motion, Regions
from vision.reading import MARKER, Zone
from vision.render.scene import BoardScene, FactoryScene, Hand, Loose, Push
from vision.table import Table, read_picture


@pytest.fixture
def evening():
    evening = Evening()
    evening.show()
    return evening


def contents(reading):
    heaps = [sorted(part.heap.pieces()) for part in (*reading.factories, reading.centre)]
    return [cells_of(board) for board in reading.boards], heaps


def all_in_view(reading):
    parts = (*reading.boards, *reading.factories, reading.centre)
    return all(part.clear and all(zone.visible.all() for zone in part.zones.values()) for part in parts)


def after_a_move(evening):
    """The picture once seat 0 has taken all of factory 1, and what should then be read."""
    (seats, factories), (boards, heaps) = evening.order(), contents(evening.watcher.reading)
    boards[seats[0]]["lines", 4, 4], heaps[factories[1]] = "blue", []
    scene = evening.scene
    scene = replace(scene, boards=changed(scene.boards, 0, cells=boards[seats[0]]))
    return evening.table.draw(replace(scene, factories=changed(scene.factories, 1, pieces=()))), (boards, heaps)


def swayed(step, pixels, degrees):
    return rigid(pixels * np.sin(1.3 * step), pixels * np.cos(0.9 * step) - pixels, degrees * np.sin(0.7 * step))


def warped(picture, homography):
    return cv2.warpPerspective(picture, homography, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def shaded(picture, x, penumbra):
    light = 1 - 0.5 * np.clip((x - np.arange(picture.shape[1], dtype=np.float32)) / penumbra, 0, 1)
    return (picture * light[None, :, None]).astype(np.uint8)


@pytest.mark.parametrize(("pixels", "degrees"), [(3, 0.0), (14, 0.5)])
def test_a_camera_that_never_rests_hides_nothing_and_parts_are_given_where_they_now_are(evening, pixels, degrees):
    before, picture = evening.watcher.reading, evening.table.draw(evening.scene).copy()
    for step in range(5):
        assert all_in_view(evening.watch(warped(picture, swayed(step, pixels, degrees)), 0.2))
    picture, wanted = after_a_move(evening)
    for step in range(5, 8):
        reading = evening.watch(warped(picture, swayed(step, pixels, degrees)), 0.2)
    assert contents(reading) == wanted and all_in_view(reading)
    places = [project(swayed(step, pixels, degrees), [before.boards[0].at])[0] for step in (5, 6, 7)]
    assert min(np.linalg.norm(place - reading.boards[0].at) for place in places) < 2


def test_a_camera_that_moved_while_its_lens_was_covered_is_followed_at_once(evening):
    picture = evening.table.draw(evening.scene).copy()
    evening.watch(warped(picture, rigid(9, 6)), 0.4)
    evening.watch(np.full_like(picture, 10), 4)
    picture, wanted = after_a_move(evening)
    assert contents(evening.watch(warped(picture, rigid(60, -30, 1.5)), 0.4)) == wanted


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_picture_that_turns_keeps_every_part_its_number(evening, quarters):
    picture, wanted = after_a_move(evening)
    reading = evening.watch(np.ascontiguousarray(np.rot90(picture, quarters)), 1)
    assert contents(reading) == wanted and all_in_view(reading)


def test_a_camera_that_is_set_up_again_elsewhere_keeps_the_players_their_boards(evening):
    picture, wanted = after_a_move(evening)
    height, width = picture.shape[:2]
    elsewhere = rigid(width / 2, height / 2, 160, 0.8) @ rigid(-width / 2, -height / 2)
    reading = evening.watch(cv2.warpPerspective(picture, elsewhere, (width, height), borderValue=(90, 90, 90)), 4)
    assert contents(reading) == wanted


def test_a_mirrored_picture_reads_the_same_and_its_parts_are_given_as_the_camera_shows_them(evening):
    plain, picture = evening.watcher.reading, cv2.flip(evening.table.draw(evening.scene), 1)
    for reading in (Evening().watch(picture, 0.4), read_picture(picture)):
        assert contents(reading) == contents(plain)
        assert reading.boards[0].at == pytest.approx(
            (picture.shape[1] - plain.boards[0].at[0], plain.boards[0].at[1]), abs=2
        )


@pytest.mark.parametrize("penumbra", [30, 90])
def test_a_passing_shadow_is_no_movement_and_a_move_in_it_is_read(evening, penumbra):
    picture = evening.table.draw(evening.scene).copy()
    for x in range(300, picture.shape[1] // 2, 170):
        assert all_in_view(evening.watch(shaded(picture, x, penumbra), 0.2))
    picture, wanted = after_a_move(evening)
    assert contents(evening.watch(shaded(picture, x, penumbra), 0.6)) == wanted


def test_a_tile_is_a_change_and_a_dimmed_or_blurred_view_is_none():
    rng = np.random.default_rng(0)
    table = cv2.resize(rng.integers(60, 200, (45, 80), np.uint8), (320, 180))
    with_tile = table.copy()
    with_tile[90:95, 100:105] = 10
    assert Motion().between(with_tile, table)[90:95, 100:105].max() == MOVED
    assert Motion().between(table // 2, table) is None
    assert Motion().between(cv2.GaussianBlur(table, (0, 0), 1.0), table) is None


def test_a_move_is_read_at_once_beside_a_hand_that_never_stops_fidgeting(evening):
    seat, (x, y) = evening.order()[0][0], evening.table.cell(0, ("floor", 0, 6))
    x, y = np.add((x, y), 0.5 * np.subtract((x, y), evening.table.board(0)))  # so the fingers lie on its corner
    cells = {**evening.scene.boards[0].cells, ("lines", 0, 0): "blue"}
    for step in range(14):
        boards = changed(evening.scene.boards, 0, cells=cells) if step == 10 else evening.scene.boards
        board = evening.show(0.2, boards=boards, hands=(Hand(0, (x + 4 * (step % 2), y + 3 * (step % 3))),)).boards[
            seat
        ]
    assert board.clear and board.zones["lines"].pieces(0) == ["blue"] and not board.zones["floor"].visible[0, 6]
    seen = {cell: tile for cell, tile in cells_of(board).items() if board.zones[cell[0]].visible[cell[1:]]}
    assert seen.items() <= cells.items()


def test_a_take_whose_hand_was_not_noticed_is_found_from_the_tiles_that_arrive(evening, monkeypatch):
    picture, wanted = after_a_move(evening)
    evening.watch(evening.table.draw(evening.scene), 3)
    boards, touched = len(evening.scene.boards), Regions.touched
    monkeypatch.setattr(Regions, "touched", lambda *asked: [index for index in touched(*asked) if index < boards])
    assert contents(evening.watch(picture, 1)) == wanted


def test_a_cell_that_changes_with_nothing_moving_is_hidden_until_the_change_has_lasted(evening, monkeypatch):
    seat, (picture, (boards, _)) = evening.order()[0][0], after_a_move(evening)
    evening.watch(evening.table.draw(evening.scene), 3)
    monkeypatch.setattr("vision.watcher.moved", np.zeros_like)  # every change passes for one of the light
    assert not evening.watch(picture, 3).boards[seat].zones["lines"].visible[4, 4]
    reading = evening.watch(picture, 2)
    assert all_in_view(reading) and cells_of(reading.boards[seat]) == boards[seat]


def test_a_board_is_read_round_a_head_that_keeps_swaying():
    activity, rng = Activity(), np.random.default_rng(0)
    board = cv2.resize(rng.integers(40, 220, (20, 30), np.uint8), (60, 40))
    under_a_head = np.hstack([np.full((40, 20), 90, np.uint8), board[:, 20:]])
    activity.only_pauses(board, 0.0)
    activity.was_read()
    put_off = []
    for time in np.arange(1, 3, 0.2):
        activity.note(np.arange(50) < 10, time)
        put_off.append(activity.only_pauses(under_a_head, time))
    assert put_off[:6] == [True] * 5 + [False]


def test_cells_outside_the_picture_are_never_seen_and_the_rest_are(evening):
    table, picture = evening.table, evening.table.draw(evening.scene)
    floor, line = (table.plane.pixels([table.cell(0, cell)])[0] for cell in (("floor", 0, 3), ("lines", 4, 4)))
    away = (floor - line) / np.linalg.norm(floor - line)
    rows, columns = np.indices(picture.shape[:2])
    beyond = (columns - floor[0]) * away[0] + (rows - floor[1]) * away[1] > -0.45 * np.linalg.norm(floor - line)
    reading = Evening().watch(np.where(beyond[..., None], 0, picture).astype(np.uint8), 0.4)
    board = reading.boards[nearest(reading.boards, table, evening.scene, table.board(0))]
    assert board.clear and not board.zones["floor"].visible[0, 3] and board.zones["lines"].pieces(2) == ["red", "red"]


def away_from_the_boards(table):
    """A place outside the ring, from its middle, as a complex number."""
    ring = np.array([table.factory(index) for index in range(5)]) - table.centre
    boards = np.array([table.board(seat) for seat in range(2)]) - table.centre
    reach = np.linalg.norm(ring, axis=1).max() + 85
    places = reach * np.exp(1j * np.arange(0, 6.3, 0.1))
    return places[np.abs(places[:, None] - boards @ (1, 1j)).min(axis=1).argmax()]


def test_the_centre_is_where_the_leftovers_go():
    evening = Evening(seed=3)
    table, factory = evening.table, evening.scene.factories[0]
    evening.show(boards=(BoardScene(),) * 2, centre=())
    taken = factory.pieces[0].colour
    leftovers = sorted(piece.colour for piece in factory.pieces if piece.colour != taken)
    place = away_from_the_boards(table)
    heap = tuple(Loose(colour, place.real + 26 * index, place.imag) for index, colour in enumerate(leftovers))
    reading = evening.show(1.4, factories=changed(evening.scene.factories, 0, pieces=()), centre=heap)
    assert leftovers and sorted(set(reading.centre.heap.pieces()) - {MARKER}) == sorted(set(leftovers))
    pushed = evening.show(2, factories=changed(evening.scene.factories, 2, push=Push(14, -16, 30)))
    assert sorted(pushed.centre.heap.pieces()) == sorted(reading.centre.heap.pieces())


def test_a_factory_that_is_stacked_away_reads_as_empty_and_is_found_again_for_the_deal(evening):
    number, full = evening.order()[1][2], evening.scene.factories[2]
    evening.show(factories=changed(evening.scene.factories, 2, pieces=()))
    reading = evening.show(2, factories=changed(evening.scene.factories, 2, push=Push(0, 3000)))
    assert all_in_view(reading) and reading.factories[number].heap.pieces() == []
    back = (*evening.scene.factories[:2], FactoryScene(full.pieces, Push(12, -9, 40)), *evening.scene.factories[3:])
    assert len(evening.show(3, factories=back).factories[number].heap.pieces()) == 4


def test_factories_that_come_back_from_one_stack_do_not_shift_the_ring(evening):
    draft = evening.watcher._table.draft
    discs, homes = [each.disc for each in draft.factories], np.array([each.centre for each in draft.factories])
    for factory in draft.factories[:3]:
        factory.home = factory.centre
        factory.put(draft.table, replace(factory.disc, centre=(-400.0, 300.0)))
    draft._match([discs[1], discs[3], discs[4]], evening.table.draw(evening.scene), 0.0)
    assert np.array([each.known_place for each in draft.factories]) == pytest.approx(homes, abs=2)


def test_a_factory_that_was_taken_for_a_spare_disc_is_found_again_for_the_deal(evening):
    number, dealt, draw = evening.order()[1][3], evening.scene, evening.table.draw
    emptied = replace(dealt, factories=changed(dealt.factories, 3, pieces=()))
    gone = draw(replace(emptied, factories=changed(emptied.factories, 3, away=True))).copy()
    spare = draw(replace(emptied, factories=changed(emptied.factories, 3, push=Push(70, -75)))).copy()
    before = contents(evening.watcher.reading)
    home = evening.watch(draw(emptied), 1).factories[number].at
    centre = evening.watch(gone, 2).centre.outline
    there = evening.watch(spare, 4).factories[number].at
    assert np.hypot(*np.subtract(there, home)) > 100
    grown = (cv2.contourArea(np.float32(outline)) for outline in (evening.watcher.reading.centre.outline, centre))
    assert next(grown) == pytest.approx(next(grown), rel=0.02)  # or it might take in the box's lid
    rows, columns = np.indices(spare.shape[:2])
    disc = np.hypot(columns - there[0], rows - there[1]) < 0.45 * np.hypot(*np.subtract(there, home))
    reading = evening.watch(np.where(disc[..., None], spare, draw(dealt)), 6)
    assert contents(reading) == before


def test_bare_wood_that_passes_for_skin_in_places_does_not_hide_a_factory_that_was_stacked_away(evening, monkeypatch):
    monkeypatch.setattr(Patch, "under_hand", lambda _, points: np.arange(len(points)) % 7 > 1)
    evening.show(factories=changed(evening.scene.factories, 2, pieces=()))
    assert all_in_view(evening.show(2, factories=changed(evening.scene.factories, 2, push=Push(0, 3000))))


@pytest.mark.parametrize("tint", [(1, 1, 1), (0.6, 0.85, 1)])
def test_a_picture_with_no_colour_is_refused(evening, tint):
    grey = (cv2.cvtColor(evening.table.draw(evening.scene), cv2.COLOR_BGR2GRAY)[..., None] * tint).astype(np.uint8)
    watcher = Evening()
    assert read_picture(grey) is None and watcher.watch(grey, 0.4) is None
    assert [advice.code for advice in watcher.watcher.advice] == ["no-colour"]


def test_a_bare_wooden_table_lacks_boards_not_colour():
    grain = cv2.resize(np.random.default_rng(0).random((200, 20)), (1600, 900))
    evening = Evening()
    evening.watch(((0.6 + 0.4 * grain)[..., None] * (90, 150, 200)).astype(np.uint8), 0.4)
    assert [advice.code for advice in evening.watcher.advice] == ["no-board"]


def test_a_recording_whose_clock_starts_again_is_followed(evening):
    evening.show(3)
    picture, wanted = after_a_move(evening)
    evening.time = 0.0
    reading = evening.watch(picture, 0.4)
    assert contents(reading) == wanted and reading.numbering == 1


@pytest.mark.parametrize("bare", [False, True])
def test_a_board_that_is_being_pulled_aside_is_no_new_player(evening, bare):
    scene = replace(evening.scene, boards=(BoardScene(),) * 2) if bare else evening.scene
    table = Table.find(picture := evening.table.draw(scene))
    table.read(picture, table.parts, 0.0, True)
    for seat in table.seats:
        seat.hide()
    pulled = evening.table.draw(replace(scene, boards=changed(scene.boards, 0, push=Push(110, 0))))
    boards = table.find_boards(pulled)
    assert len(boards) == 2
    table.update(pulled, boards, 1.0)
    assert len(table.seats) == 2


def test_factories_that_lie_in_deep_shade_from_the_start_keep_their_white_tiles(evening):
    scene = evening.scene
    whites = [replace(each, pieces=tuple(replace(p, colour="white") for p in each.pieces)) for each in scene.factories]
    picture = evening.table.draw(replace(scene, factories=tuple(whites)))
    light = np.full(picture.shape[:2], 0.38, np.float32)
    for board in evening.watcher.reading.boards:
        cv2.fillConvexPoly(light, np.array(board.outline, np.int32), 1.0)
    light = cv2.blur(cv2.dilate(light, np.ones((25, 25))), (21, 21))
    reading = read_picture((picture * light[..., None]).astype(np.uint8))
    assert [factory.heap.pieces() for factory in reading.factories] == [["white"] * 4] * 5


def test_a_factory_that_was_filled_unnoticed_is_read_again_as_play_begins(evening, monkeypatch):
    full, (short, taken) = evening.scene.factories, evening.order()[1][:2]
    evening.show(3, factories=tuple(replace(each, pieces=each.pieces[:2]) for each in full))
    evening.show(3, factories=changed(full, 0, pieces=()))
    unnoticed(monkeypatch, len(evening.scene.boards) + short)
    assert not evening.show(3, factories=full).factories[short].heap.pieces()
    factories = evening.show(1, factories=changed(full, 1, pieces=())).factories
    assert [len(factories[number].heap.pieces()) for number in (short, taken)] == [4, 0]


def test_a_heap_outside_the_ring_is_followed_as_it_spreads():
    evening = Evening(seed=3)
    table, factory = evening.table, evening.scene.factories[0]
    evening.show(boards=(BoardScene(),) * 2, centre=())
    leftovers = [piece.colour for piece in factory.pieces if piece.colour != factory.pieces[0].colour]
    place = away_from_the_boards(table)
    along = 1j * place / abs(place)

    def heap(colours):
        spots = (place + 26 * index * along for index in range(len(colours)))
        return tuple(Loose(colour, spot.real, spot.imag) for colour, spot in zip(colours, spots, strict=True))

    evening.show(1.4, factories=changed(evening.scene.factories, 0, pieces=()), centre=heap(leftovers))
    longer = [*leftovers, *["blue"] * 4]
    assert sorted(evening.show(3, centre=heap(longer)).centre.heap.pieces()) == sorted(longer)


def test_a_take_whose_hand_was_not_noticed_is_found_from_the_leftovers_that_arrive(evening, monkeypatch):
    evening.show(3)
    number, touched, centre = evening.order()[1][1], Regions.touched, len(evening.watcher.reading.factories) + 2
    monkeypatch.setattr(Regions, "touched", lambda *asked: [index for index in touched(*asked) if index == centre])
    heap = (*evening.scene.centre, Loose("blue", 0, -55), Loose("blue", 0, 55))
    reading = evening.show(1, factories=changed(evening.scene.factories, 1, pieces=()), centre=heap)
    assert reading.factories[number].heap.pieces() == []


def test_factories_in_the_sun_are_read_though_the_boards_lie_in_shade(evening):
    picture, reading = evening.table.draw(evening.scene), evening.watcher.reading
    light = np.full(picture.shape[:2], 0.4, np.float32)
    cv2.fillConvexPoly(light, cv2.convexHull(np.vstack([part.outline for part in reading.factories]).astype(int)), 1)
    sunny = read_picture((picture * cv2.blur(light, (15, 15))[..., None]).astype(np.uint8))
    assert sorted(contents(sunny)[1]) == sorted(contents(reading)[1])


def test_a_factory_that_is_put_back_a_little_aside_is_found_with_no_search_of_the_ring(evening, monkeypatch):
    monkeypatch.setattr(DraftArea, "_ring", None)
    evening.show(2, factories=changed(evening.scene.factories, 3, push=Push(7, -9, 30)))
    evening.check()


def test_a_factory_that_was_misread_as_a_hand_left_gets_a_second_look(evening, monkeypatch):
    number, dealt, accept = evening.order()[1][1], evening.scene.factories, Factory.accept

    def one_missed(factory, *arguments):
        found, factory.patch.p = factory.patch.p, factory.patch.p.copy()
        factory.patch.p[found[:, -1].argmin()] = np.eye(found.shape[1])[-1]
        accept(factory, *arguments)
        factory.patch.p = found

    evening.show(3, factories=changed(dealt, 1, pieces=()))
    with monkeypatch.context() as patch:
        patch.setattr(Factory, "accept", one_missed)
        picture = evening.table.draw(replace(evening.scene, factories=dealt))
        assert len(evening.watch((0.92 * picture).astype(np.uint8), 0.4).factories[number].heap.pieces()) == 3
    assert len(evening.watch(picture, 1.2).factories[number].heap.pieces()) == 4


def test_a_factory_that_looks_just_as_it_did_gets_none(evening):
    evening.show(3)
    boards = changed(evening.scene.boards, 0, cells={**evening.scene.boards[0].cells, ("lines", 4, 4): "blue"})
    factories = changed(evening.scene.factories, 1, pieces=evening.scene.factories[1].pieces[:2])
    evening.show(0.4, factories=factories, boards=boards)
    evening.show(3)
    assert not any(shot.asked for shot in evening.shots)


def test_a_patch_is_read_again_when_a_piece_goes_that_hardly_differs_from_the_table(evening):
    table, draw = evening.table, evening.table.draw
    bare, laid = (draw(replace(evening.scene, centre=centre)).copy() for centre in ((), (Loose("red", 0, 0, 0),)))
    patch = Patch(ClassicLayout(), table.plane, (-60, -60), (120, 120))
    faint = np.clip(bare + (laid.astype(int) - bare).clip(-20, 20), 0, 255).astype(np.uint8)
    assert patch.read(faint, np.full(3, 230.0)) and not patch.read(faint, np.full(3, 230.0))
    assert patch.read(bare, np.full(3, 230.0))


def unnoticed(monkeypatch, part):
    touched = Regions.touched
    monkeypatch.setattr(Regions, "touched", lambda *asked: [index for index in touched(*asked) if index != part])


def test_the_boards_are_read_again_for_a_take_that_has_not_turned_up(evening, monkeypatch):
    unnoticed(monkeypatch, evening.order()[0][0])
    picture, wanted = after_a_move(evening)
    assert contents(evening.watch(picture, 8)) == wanted


def test_a_factory_with_a_tile_too_many_is_read_until_that_has_gone(evening, monkeypatch):
    dealt, number = evening.scene.factories, evening.order()[1][0]
    five = tuple(Loose("red", 23 * np.cos(turn), 23 * np.sin(turn)) for turn in np.arange(5) * 2 * np.pi / 5)
    assert len(evening.show(4, factories=changed(dealt, 0, pieces=five)).factories[number].heap.pieces()) == 5
    unnoticed(monkeypatch, len(evening.scene.boards) + number)
    assert len(evening.show(4, factories=dealt).factories[number].heap.pieces()) == 4


@pytest.mark.parametrize("wait", [0.4, 1.0, 1.6])
def test_a_change_that_went_unnoticed_just_after_a_reading_is_caught_up_with(evening, monkeypatch, wait):
    evening.show(wait + 2)
    evening.show(0.4, boards=changed(evening.scene.boards, 0, cells={("lines", 0, 0): "black"}))
    between = Motion.between
    monkeypatch.setattr(Motion, "between", lambda *a, learn=False, **k: None if learn else between(*a, **k))
    evening.show(9, boards=changed(evening.scene.boards, 0, cells={("lines", 4, c): "black" for c in range(5)}))
    evening.check()


def test_a_piece_that_came_unnoticed_is_believed_in_the_end_though_it_is_never_quite_sure():
    board = SimpleNamespace(cell=lambda zone, row, column: (22.0 * column, 22.0 * row))

    def wall(piece):
        return {"wall": Zone(("red", MARKER, "empty"), np.array([[(piece, 0, 1 - piece)]]), np.ones((1, 1), bool))}

    sightings, none = Sightings(board, wall(0.0), ()), np.zeros(1, bool)
    hidden = []
    for time, piece in ((0, 0.0), (1, 0.95), (3, 0.95), (5, 0.95)):
        sightings.update(wall(piece), none, ~none, time, False, none)
        hidden.append(bool(sightings.hidden[0]))
    assert hidden == [False, True, True, False]


def test_leftovers_that_come_as_other_tiles_leave_the_centre_have_the_factories_read_again(evening, monkeypatch):
    evening.show(3, centre=tuple(Loose("black", 26 * place, 0) for place in (-1, 0, 1)))
    number = evening.order()[1][0]
    unnoticed(monkeypatch, len(evening.scene.boards) + number)
    factories, centre = changed(evening.scene.factories, 0, pieces=()), (Loose("red", -13, 0), Loose("red", 13, 0))
    assert not evening.show(3, factories=factories, centre=centre).factories[number].heap.pieces()
