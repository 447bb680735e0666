from contextlib import closing

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware import gpio
from hardware.gpio import GpioPanel
from hardware.panel import Light, Pins, Sound, open_panel
from tests.hardware.media import eventually

PINS = Pins()


@pytest.fixture
def factory():
    with MockFactory(pin_class=MockPWMPin) as factory:
        yield factory
        factory.reset()


def tap(factory, number):
    factory.pin(number).drive_low()
    factory.pin(number).drive_high()


def test_each_button_sends_its_press_once(factory):
    presses = []
    with closing(open_panel(presses.append, factory=factory)) as panel:
        for number in (22, 23, 24, 27):
            tap(factory, number)
        assert (presses, panel.notice) == (["confirm", "next", "undo", "pause"], "")


def test_holding_pause_shuts_down_without_pausing(factory):
    presses = []
    with closing(GpioPanel(presses.append, PINS, factory=factory, hold_seconds=0.02)):
        factory.pin(PINS.pause).drive_low()
        eventually(lambda: presses)
        factory.pin(PINS.pause).drive_high()
    assert presses == ["shutdown"]


def test_the_led_is_steady_blinks_and_goes_out(factory):
    led = factory.pin(PINS.led)
    with closing(open_panel(print, factory=factory)) as panel:
        panel.show(Light.FOLLOWING)
        assert led.state == 1
        led.clear_states()
        eventually(lambda: panel.show(Light.FLAGGED) or len(led.states) > 3)  # showing it again restarts nothing
        panel.show(Light.OFF)
        assert led.state == 0


def test_a_flag_sounds_unlike_a_move_and_mute_silences_both(factory, monkeypatch):
    buzzer, pitches = factory.pin(PINS.buzzer), []
    with closing(open_panel(print, muted=True, factory=factory)) as panel:
        monkeypatch.setattr(buzzer, "_set_frequency", pitches.append)
        panel.play(Sound.END)
        panel.muted = False
        panel.play(Sound.MOVE)
        panel.play(Sound.FLAG)
        eventually(lambda: len(pitches) == 3 and buzzer.state == 0)
        assert pitches == [2093, 784, 523]
        monkeypatch.undo()


def test_a_pin_in_use_costs_only_its_own_part(factory):
    presses = []
    with LED(PINS.undo, pin_factory=factory), closing(open_panel(presses.append, factory=factory)) as panel:
        tap(factory, PINS.confirm)
        assert presses == ["confirm"]
        assert "undo button on GPIO 24" in panel.notice


def test_pins_are_settings_and_closing_frees_them(factory):
    presses = []
    for _ in range(2):
        with closing(open_panel(presses.append, Pins(confirm=5, led=None, buzzer=None), factory=factory)) as panel:
            panel.show(Light.FLAGGED)
            panel.play(Sound.FLAG)
            tap(factory, 5)
    assert (presses, panel.notice) == (["confirm", "confirm"], "")


@pytest.mark.parametrize("library", [None, "no-such-library"])
def test_missing_gpio_is_a_notice(monkeypatch, tmp_path, library):
    monkeypatch.setattr(gpio, "BOARD_MODEL", tmp_path / "none")
    monkeypatch.setattr("gpiozero.Device.pin_factory", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    if library:
        monkeypatch.setenv("GPIOZERO_PIN_FACTORY", library)
    with closing(open_panel(print)) as panel:
        panel.show(Light.FLAGGED)
        panel.play(Sound.FLAG)
        assert "no buttons, light or sound" in panel.notice
