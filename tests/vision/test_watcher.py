"""Things that happen at a table, and what the watcher makes of them."""

from dataclasses import replace

import cv2
import pytest

from tests.vision.evening import Evening, changed
from tests.vision.tables import dealt
from vision import overlay
from vision.render.scene import BoardScene, FactoryScene, Hand, Light, Push
from vision.table import read_picture


@pytest.fixture
def evening():
    evening = Evening()
    evening.show()
    evening.check()
    return evening


def test_a_still_table_is_not_read_again(evening):
    before = evening.watcher.reading
    assert evening.show(5) is before
    assert not any(shot.asked for shot in evening.shots)


def test_a_move_is_read_and_untouched_parts_keep_their_zones(evening):
    before, (seats, _) = evening.watcher.reading, evening.order()
    cells = {**evening.scene.boards[0].cells, ("lines", 4, 4): "blue"}
    after = evening.show(
        boards=changed(evening.scene.boards, 0, cells=cells), factories=changed(evening.scene.factories, 1, pieces=())
    )
    evening.check()
    assert after.boards[seats[1]].zones is before.boards[seats[1]].zones


def test_a_tile_beyond_a_full_line_is_seen(evening):
    cells = {**evening.scene.boards[0].cells, ("lines", 0, 0): "blue", ("lines", 0, 1): "blue"}
    evening.show(boards=changed(evening.scene.boards, 0, cells=cells))
    evening.check()


def test_what_a_resting_hand_hides_is_no_evidence(evening):
    seat = evening.order()[0][0]
    assert not evening.show(hands=(Hand(0, evening.table.cell(0, ("lines", 2, 2))),)).boards[seat].clear
    board = evening.show(1).boards[seat]
    assert not board.zones["lines"].visible[2, 2] and 0.6 <= board.zones["lines"].seen_at[2, 2] <= 2.0
    assert not evening.show(hands=(Hand(0, evening.table.centre),)).centre.clear
    assert not evening.show(hands=(Hand(0, evening.table.factory(2)),)).factories[evening.order()[1][2]].clear
    evening.show(hands=())
    evening.check()


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_hand_on_the_centre_hides_it_even_if_its_sleeve_cannot_be_seen(seed):
    evening = Evening(seed)
    evening.show(1.6)
    bare, (x, y) = evening.table.draw(evening.scene).copy(), evening.table.plane.pixels([evening.table.centre])[0]
    reaching = evening.table.draw(replace(evening.scene, hands=(Hand(0, evening.table.centre),)))
    near = cv2.circle(bare[..., 0] * 0, (int(x), int(y)), int(75 * evening.table.least_resolution()), 1, cv2.FILLED)
    assert not evening.watch(cv2.copyTo(reaching, near, bare), 0.6).centre.clear


def test_what_stays_on_a_board_is_named_and_the_rest_of_the_board_is_read(evening):
    seat = evening.order()[0][0]
    hands = (Hand(0, evening.table.cell(0, ("floor", 0, 6))),)
    board = evening.show(hands=hands).boards[seat]
    assert board.clear and not board.zones["floor"].visible.all() and board.zones["lines"].pieces(2) == ["red", "red"]
    assert evening.watcher.advice == ()
    evening.show(9)
    assert [advice.code for advice in evening.watcher.advice] == ["hidden"]
    evening.show(hands=())
    evening.check()
    assert evening.watcher.advice == ()


@pytest.mark.parametrize("push", [Push(2, 1), Push(11.4, 0), Push(-15, 22, 9), Push(-10, 5, 40)])
def test_a_pushed_board_is_followed(evening, push):
    order = evening.order()
    evening.show(boards=changed(evening.scene.boards, 1, push=push))
    evening.check()
    assert evening.order() == order


@pytest.mark.parametrize(
    "changes", [{"nudge": Push(25, -12, 2)}, {"light": Light(0.45, 0.8)}, {"light": Light(glare=(0, 0))}]
)
def test_a_nudged_camera_or_another_lamp_changes_nothing(evening, changes):
    order = evening.order()
    evening.show(**changes)
    evening.check()
    assert evening.order() == order


def test_a_pushed_factory_keeps_its_number(evening):
    order = evening.order()
    evening.show(factories=changed(evening.scene.factories, 3, push=Push(14, -16, 30)))
    evening.check()
    assert evening.order() == order


def test_nothing_is_clear_while_the_lens_is_covered(evening):
    reading = evening.show(2, lens_covered=True)
    assert not any(part.clear for part in (*reading.boards, *reading.factories, reading.centre))
    assert [advice.code for advice in evening.watcher.advice] == ["covered"]
    evening.show(lens_covered=False, centre=())
    evening.check()


def test_a_camera_that_comes_back_at_another_size_is_followed(evening):
    reading = evening.watch(cv2.resize(evening.table.draw(evening.scene), (1920, 1080)), 3)
    assert all(part.clear for part in (*reading.boards, *reading.factories))
    assert max(x for board in reading.boards for x, _ in board.outline) < 1920


def test_parts_are_added_as_the_table_is_laid():
    evening = Evening(seed=5, players=3)
    away = Push(0, 3000)
    bare = (BoardScene(),) * 3
    evening.show(boards=changed(bare, 2, push=away), factories=(FactoryScene(push=away),) * 7, centre=())
    assert (len(evening.watcher.reading.boards), evening.watcher.advice[-1].code) == (2, "factories-missing")
    evening.show(3, factories=(FactoryScene(),) * 7)
    evening.show(3, boards=bare)
    evening.check()


def test_a_board_that_is_put_away_between_games_leaves_the_reading():
    evening = Evening(seed=5, players=3)
    evening.show(boards=(BoardScene(),) * 3)
    assert len(evening.show(15, boards=changed(evening.scene.boards, 2, push=Push(0, 3000))).boards) == 2


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda picture: cv2.resize(picture, None, fx=0.36, fy=0.36, interpolation=cv2.INTER_AREA), "too-small"),
        (lambda picture: picture // 5, "too-dark"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3.5), "blurred"),
    ],
)
def test_a_poor_view_is_named(spoil, code):
    table, scene = dealt(2)
    assert read_picture(table.draw(scene)).advice == ()
    assert code in [advice.code for advice in read_picture(spoil(table.draw(scene))).advice]


def test_the_overlay_marks_a_piece_in_its_colour(evening):
    reading = evening.watcher.reading
    x, y = reading.boards[0].spots()["lines", 2, 2]
    assert tuple(overlay.draw(evening.table.draw(evening.scene), reading)[round(y), round(x)]) == overlay.INKS["red"]
