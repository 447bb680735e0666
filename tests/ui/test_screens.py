import re
from dataclasses import replace

import pytest
from PIL import Image

from companion.loop.commands import Do
from companion.match import Match
from companion.rules import GAMES
from companion.tour.screenshots import save_screenshots
from companion.tour.stops import NAMES, tour
from tests.companion.engine.player import computer_screens
from tests.companion.presenter.seat import Seat
from tests.ui.inspection import faults, laid_out

SMALL, WIDE, UPRIGHT, LAPTOP = (800, 480), (1280, 720), (720, 1280), (1100, 800)
EVERY_GAME = {"aiming", "new-game", "keyboard", "play", "flag", "question", "joining", "deal", "game-end", "moves"}
EVERY_GAME |= {"correction", "enter-take", "enter-place", "enter-deal", "past-games", "settings", "shut-down"}
EVERY_GAME |= {"close-up", "camera-wrong", "adjust", "resign", "redo", "large-scores", "last-round", "gap"}
OWN = {
    "nine-row": {"teach-colours", "options", "round-end"},
    "classic": {"round-end"},
    "classic-grey": {"round-end", "enter-column"},
    "sintra": {"scored", "options", "enter-keep", "enter-strip", "enter-round-colour"},
}


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "players", "language", "sizes"),
    [
        ("nine-row", 4, "fa", (SMALL, UPRIGHT)),
        ("classic-grey", 3, "en", (SMALL, UPRIGHT, LAPTOP)),
        ("sintra", 4, "en", (SMALL, UPRIGHT)),
        ("sintra", 2, "fa", (SMALL, WIDE)),
    ],
)
def test_nothing_is_cut_off_overlapping_or_too_small_to_touch(game, players, language, sizes):
    views = dict(tour(game, language, players))
    assert EVERY_GAME | OWN[game] <= views.keys()
    found = {(name, size): faults(laid_out(view, size)) for name, view in views.items() for size in sizes}
    assert {where: what for where, what in found.items() if what} == {}


@pytest.mark.long
@pytest.mark.parametrize(("game", "players", "language"), [("classic", 2, "fa"), ("sintra", 4, "en")])
def test_the_computers_screens_fit_too(game, players, language, fresh_reviews):
    views = dict(computer_screens(game, language, players))
    assert {"against", "computer-move", "hint", "analysis", "better", "practice"} <= views.keys()
    found = {(name, size): faults(laid_out(view, size)) for name, view in views.items() for size in (SMALL, UPRIGHT)}
    assert {where: what for where, what in found.items() if what} == {}


@pytest.mark.parametrize("size", [SMALL, UPRIGHT])
@pytest.mark.parametrize("name", ["nine-row", "classic"])
def test_the_fullest_offer_and_every_place_fit(name, size):
    game, seat = GAMES[name], Seat()
    colours, each = game.colours * 9, game.factory_size
    seat.referee.submit(Do(Match.new_game, name, 4))
    seat.referee.submit(
        Do(Match.enter_deal, tuple(colours[at * each : (at + 1) * each] for at in range(game.factory_count(4))))
    )
    assert faults(laid_out(seat.view, size)) == []
    assert faults(laid_out(seat.tap(f"take-0-{colours[0]}"), size)) == []
    assert faults(laid_out(seat.tap("to-0"), size)) == []


@pytest.mark.long
def test_long_names_are_shortened_and_break_no_layout(monkeypatch):
    monkeypatch.setitem(NAMES, "en", ("W" * 16, "Wolfgang-Amadeus", "M" * 16, "Tom"))
    views = [view for _, view in tour("classic", "en", 3)]
    found = {fault for view in views for size in (SMALL, UPRIGHT) for fault in faults(laid_out(view, size))}
    assert {fault for fault in found if not (fault.startswith("cut short") and re.search("WW|MM|Wolf", fault))} == set()


def test_the_inspection_notices_a_screen_that_is_too_full():
    view = Seat().view
    crowded = replace(view, body=replace(view.body, rows=view.body.rows * 4), actions=view.actions * 6)
    assert {fault.split(":")[0] for fault in faults(laid_out(crowded, SMALL))} == {
        "cut short",
        "outside its box",
        "under 9 mm",
    }


@pytest.mark.long
def test_screenshots_are_all_different_and_of_the_size_asked_for(tmp_path):
    paths = save_screenshots(tmp_path / "new", "classic", "en", SMALL)
    assert EVERY_GAME | OWN["classic"] <= {path.stem for path in paths}
    assert len({path.read_bytes() for path in paths}) == len(paths)
    for path in paths:
        with Image.open(path) as picture:
            assert picture.size == SMALL


def test_a_line_is_measured_as_wide_as_it_is_drawn():
    laid_out(Seat().view, SMALL)
    from ui import text, typefaces

    line, pixels = "AVATAR To Wave " * 4 + "H", 47  # much kerning, at a size that no screen has drawn
    measured = text.width_of(line, pixels)
    (texture := text._label(line, pixels, typefaces.own_face(False)).texture).bind()
    drawn = Image.frombytes("RGBA", texture.size, texture.pixels).getchannel("A").getbbox()[2]
    assert drawn == pytest.approx(measured, abs=5)
