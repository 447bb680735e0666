import sys
from contextlib import closing
from unittest.mock import MagicMock

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware import gpio_chip
from hardware.gpio import GpioPanel
from hardware.panel import PanelLight, Pins, Sound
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
    with closing(GpioPanel(presses.append, factory=factory)) as panel:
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
    with closing(GpioPanel(print, factory=factory)) as panel:
        panel.show(PanelLight.FOLLOWING)
        assert led.state == 1
        led.clear_states()
        eventually(lambda: panel.show(PanelLight.FLAGGED) or len(led.states) > 3)  # showing it again restarts nothing
        panel.show(PanelLight.OFF)
        assert led.state == 0


def test_a_flag_sounds_unlike_a_move_and_mute_silences_both(factory, monkeypatch):
    buzzer, pitches = factory.pin(PINS.buzzer), []
    with closing(GpioPanel(print, muted=True, factory=factory)) as panel:
        monkeypatch.setattr(buzzer, "_set_frequency", pitches.append)
        panel.play(Sound.END)
        panel.muted = False
        panel.play(Sound.MOVE)
        panel.play(Sound.FLAG)
        eventually(lambda: len(pitches) == 5 and buzzer.state == 0)
        assert pitches == [2093, None, 784, 523, None]
        monkeypatch.undo()


def test_the_buzzers_pwm_runs_only_during_a_tune(factory):
    buzzer = factory.pin(PINS.buzzer)
    with closing(GpioPanel(print, factory=factory)) as panel:
        assert buzzer.frequency is None
        panel.play(Sound.FLAG)
        eventually(lambda: any(change.state == 0.5 for change in buzzer.states) and buzzer.frequency is None)
        assert buzzer.state == 0


def test_a_pin_in_use_costs_only_its_own_part(factory):
    presses = []
    with LED(PINS.undo, pin_factory=factory), closing(GpioPanel(presses.append, factory=factory)) as panel:
        tap(factory, PINS.confirm)
        assert presses == ["confirm"]
        assert "undo button on GPIO 24" in panel.notice


def test_pins_are_settings_and_closing_frees_them(factory):
    presses = []
    for _ in range(2):
        with closing(GpioPanel(presses.append, Pins(confirm=5, led=None, buzzer=None), factory=factory)) as panel:
            panel.show(PanelLight.FLAGGED)
            panel.play(Sound.FLAG)
            tap(factory, 5)
    assert (presses, panel.notice) == (["confirm", "confirm"], "")


@pytest.mark.parametrize("library", [None, "no-such-library"])
def test_missing_gpio_is_a_notice(monkeypatch, tmp_path, library):
    monkeypatch.setattr(gpio_chip, "BOARD_NAMES", [tmp_path / "none"])
    monkeypatch.setattr("gpiozero.Device.pin_factory", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    if library:
        monkeypatch.setenv("GPIOZERO_PIN_FACTORY", library)
    with closing(GpioPanel(print)) as panel:
        panel.show(PanelLight.FLAGGED)
        panel.play(Sound.FLAG)
        assert "no buttons, light or buzzer" in panel.notice


@pytest.fixture
def pi_5(monkeypatch, tmp_path):
    """gpiozero's real lgpio factory, over a stand-in for lgpio with these chips. A label of None cannot be opened."""

    def fit(chips):
        def open_chip(number):
            if chips.get(number) is None:
                raise OSError("can not open gpiochip")
            return number

        lgpio = MagicMock(error=OSError, gpiochip_open=open_chip)
        lgpio.gpio_get_chip_info.side_effect = lambda handle: [0, 54, f"gpiochip{handle}", chips[handle]]
        (tmp_path / "model").write_text("Raspberry Pi 5 Model B Rev 1.0")
        for number in chips:
            (tmp_path / f"gpiochip{number}").touch()
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)

    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(gpio_chip, "BOARD_NAMES", [tmp_path / "model"])
    monkeypatch.setattr(gpio_chip, "CHIPS", tmp_path)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: 0xD04170)
    yield fit
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize("header", [0, 4, 15])
def test_the_header_is_found_by_its_label_whatever_number_the_kernel_gives_it(pi_5, header):
    pi_5(dict.fromkeys((0, 4, 10, 11), "gpio-brcmstb@107d508500") | {12: None, header: "pinctrl-rp1"})
    assert gpio_chip.pin_factory().chip == header


@pytest.mark.parametrize(("chips", "cause"), [({0: None}, "group gpio"), ({0: "ftdi-cbus"}, "there are: ftdi-cbus")])
def test_no_other_chip_is_taken_for_the_header(pi_5, chips, cause):
    pi_5(chips)
    with closing(GpioPanel(print)) as panel:
        assert cause in panel.notice
