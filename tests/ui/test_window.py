import threading

import numpy as np
import pytest

from companion.loop.commands import Do
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter.window import run_window
from companion.rules import Move
from companion.simulation import Story
from hardware.panel import Pins
from tests.ui.evening import Evening
from ui.display import Display
from ui.window import Window


@pytest.fixture
def playing(appliance):
    deal = (("red", "red", "blue", "black"),) * 5
    for command in (
        Do(Match.new_game, "classic", 2, ("[b]Ann", "Bo")),
        Do(Match.enter_deal, deal),
        Do(Match.enter_move, Move(0, 0, "red", 1)),
    ):
        appliance.referee.submit(command)
    appliance.referee.submit(Do(Match.watch, False))
    assert appliance.view.kind == "enter-take"
    return appliance


def frames_drawn(appliance, steps):
    drawn = []
    uid = appliance.window.native.fbind("on_flip", lambda _window: drawn.append(1))
    for _ in range(steps):
        appliance.window.step()
    appliance.window.native.unbind_uid("on_flip", uid)
    return len(drawn)


def test_a_still_table_draws_nothing_but_the_clock(playing):
    assert frames_drawn(playing, 4)
    widgets, texts = list(playing.window.screen.walk(restrict=True)), playing.texts()
    playing.passed = 0.5
    assert frames_drawn(playing, 10) == 0
    playing.passed = 1.1
    assert frames_drawn(playing, 10) == 1
    assert list(playing.window.screen.walk(restrict=True)) == widgets
    assert [(old, new) for old, new in zip(texts, playing.texts(), strict=True) if old != new] == [("0:00", "0:01")]


def test_a_move_is_entered_on_the_table_and_a_double_tap_on_undo_takes_back_one(playing):
    playing.touch("take-1-blue")
    spot = next(w for w in playing.window.screen.targets() if w.target == "to-3" and hasattr(w, "touchable"))
    playing.window.screen.taps.command("", (0, 0), False)
    playing.finger(spot.center)
    assert playing.status.history.turns[-1].move == Move(1, 1, "blue", 3)
    place = playing.widget("undo").center
    for _ in range(2):
        playing.finger(place)
        assert len(playing.view.body.cards) == 2
    assert len(playing.status.history.turns) == 1


def test_a_name_with_markup_is_drawn_letter_for_letter(playing):
    from ui.text import width_of

    assert "[b]Ann" in playing.texts()
    assert width_of("[b]Ann", 30) > width_of("Ann", 30, bold=True) + 20


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_touches_land_when_the_screen_is_turned(appliance, angle):
    appliance.touch("menu", "settings", f"rotation-{angle}")
    appliance.window.step()
    assert tuple(appliance.window.screen.size) == ((800, 480) if angle == 180 else (480, 800))
    assert appliance.touch("muted-True", "back").kind == "menu"
    assert appliance.status.settings.muted


def test_persian_turns_the_layout_round_and_is_remembered(appliance):
    appliance.touch("menu", "settings", "language-fa")
    appliance.switch_off()
    appliance.switch_on()
    assert "تنظیم دوربین" in appliance.texts()
    assert appliance.widget("menu").x > appliance.widget("new-game").x


def test_corners_are_dragged_on_the_live_picture(appliance):
    appliance.referee.report_view((), (1600, 900))
    appliance.referee.show_preview(np.full((450, 800, 3), (255, 0, 0), np.uint8))
    appliance.passed = 1
    first = appliance.touch("corners").body.handles[0]
    appliance.window.step()
    finder = appliance.window.screen.body.ids.finder
    picture = appliance.window.screen.export_as_image().texture
    pixels = np.frombuffer(picture.pixels, np.uint8).reshape(480, 800, 4)
    assert tuple(pixels[480 - int(finder.center_y), int(finder.center_x), :3]) == (0, 0, 255)
    appliance.finger(finder.on_screen(first), finder.on_screen((0.1, 0.15)), finder.on_screen((0.15, 0.2)))
    appliance.touch("done")
    assert appliance.status.calibration.corners[0][0] == pytest.approx((240, 180), abs=5)


def test_a_laptops_keys_do_what_the_buttons_do_and_type_names(playing):
    def key(code, text=""):
        playing.window.native.dispatch("on_key_down", code, 0, text, [])
        if text:
            playing.window.native.dispatch("on_textinput", text)
        return playing.view

    assert key(ord("p"), "p").kind == "pause"
    assert key(27).kind == "enter-take"
    playing.touch("menu", "players", "name-1")
    key(8)
    for letter in "up n":
        key(ord(letter), letter)
    key(13)
    assert playing.status.history.names == ("[b]Ann", "Bup n")


def test_a_long_hold_of_pause_shuts_down(playing):
    held = threading.Event()
    playing.panel.on_press = lambda press: (playing.presenter.press(press), held.set())
    playing.pins.pin(Pins.pause).drive_low()
    assert held.wait(20)
    assert playing.view.kind == "goodbye"
    assert playing.status.closing


def test_a_lost_camera_is_shown_until_it_is_back(appliance):
    Evening(appliance, Story("classic", rounds=1)).moves(1)
    appliance.referee.report_camera(Camera.LOST, "The cable is loose.")
    assert any("camera is lost" in text for text in appliance.texts())
    assert appliance.touch("banner").body.text == "The cable is loose."
    appliance.referee.report_camera(Camera.RUNNING)
    assert (appliance.view.kind, appliance.view.banner) == ("play", None)


def test_a_screen_that_never_changes_is_drawn_twice_because_the_first_frame_may_be_lost(appliance):
    frames_drawn(appliance, 4)
    appliance.window.close()
    window = appliance.window = Window(Display(offscreen=True), appliance.presenter.view, appliance.presenter.handle)
    assert (frames_drawn(appliance, 1), window.showing) == (1, False)
    assert window.native.canvas.needs_redraw
    assert (frames_drawn(appliance, 1), window.showing) == (1, True)


def test_the_aiming_screens_advice_follows_the_camera(appliance):
    appliance.referee.report_camera(Camera.STARTING)
    assert "The camera is starting." in appliance.texts()
    appliance.referee.report_camera(Camera.LOST, "No camera was found.")
    assert "The camera is starting." not in appliance.texts()
    assert appliance.view.body.text in appliance.texts()


def test_the_window_beats_until_it_is_stopped(appliance):
    stop, beats = threading.Event(), []

    def heartbeat():
        beats.append(1)
        if len(beats) == 3:
            stop.set()

    run_window(appliance.presenter, Display(offscreen=True), heartbeat, stop)
    assert len(beats) == 3
