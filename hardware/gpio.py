"""The panel on GPIO pins, through gpiozero."""

import queue
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from hardware.errors import HardwareError
from hardware.gpio_chip import pin_factory
from hardware.panel import TUNES, PanelLight, Pins, Press, Sound

BOUNCE_SECONDS = 0.03
HOLD_SECONDS = 3.0
BLINK_SECONDS = {PanelLight.WAITING: 0.8, PanelLight.FLAGGED: 0.12}


class GpioPanel:
    """On a gpiozero pin factory, this computer's own by default. Missing GPIO only sets its `notice`."""

    def __init__(
        self,
        on_press: Callable[[Press], None],
        pins: Pins = Pins(),
        muted: bool = False,
        factory: Any = None,
        hold_seconds: float = HOLD_SECONDS,
    ) -> None:
        self.on_press = on_press
        self.muted = muted
        self._problems: list[str] = []
        self._devices: list[Any] = []
        self._led = self._buzzer = self._factory = None
        self._light = PanelLight.OFF
        self._held = False
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._tunes: queue.SimpleQueue[Sound | None] = queue.SimpleQueue()
        self._player = threading.Thread(target=self._play_tunes, name="buzzer", daemon=True)
        if any(pin is not None for pin in vars(pins).values()):
            self._factory = factory or self._own_factory()
        if self._factory is not None:
            self._wire(pins, hold_seconds)

    @property
    def notice(self) -> str:
        return " ".join(self._problems)

    def show(self, light: PanelLight) -> None:
        with self._lock:
            if self._led is None or light == self._light:
                return
            self._light = light
            if light in BLINK_SECONDS:
                self._led.blink(BLINK_SECONDS[light], BLINK_SECONDS[light])
            else:
                self._led.value = light == PanelLight.FOLLOWING

    def play(self, sound: Sound) -> None:
        if self._buzzer is not None and not self.muted and self._tunes.qsize() < 3:  # never a backlog of beeps
            self._tunes.put(sound)

    def close(self) -> None:
        self._closing.set()
        if self._player.is_alive():
            self._tunes.put(None)
            self._player.join()
        with self._lock:
            self._led = self._buzzer = None
        while self._devices:
            self._devices.pop().close()

    def _own_factory(self) -> Any:
        try:
            return pin_factory()
        except HardwareError as error:
            self._problems.append(f"{error}, so there are no buttons, light or buzzer.")
            return None

    def _wire(self, pins: Pins, hold_seconds: float) -> None:
        gpiozero = import_module("gpiozero")
        make_button = partial(gpiozero.Button, bounce_time=BOUNCE_SECONDS, hold_time=hold_seconds)
        for press, pin in ((Press.CONFIRM, pins.confirm), (Press.NEXT, pins.next), (Press.UNDO, pins.undo)):
            if button := self._device(f"{press} button", make_button, pin):
                button.when_pressed = self._sender(press)
        if button := self._device("pause button", make_button, pins.pause):
            button.when_held = self._pause_held
            button.when_released = self._pause_released
        self._led = self._device("LED", gpiozero.LED, pins.led)
        self._buzzer = self._device("buzzer", partial(gpiozero.PWMOutputDevice, frequency=None), pins.buzzer)
        if self._buzzer is not None:
            self._player.start()

    def _device(self, name: str, make: Callable[..., Any], pin: int | None) -> Any:
        if pin is None:
            return None
        try:
            device = make(pin, pin_factory=self._factory)
        except Exception as error:  # gpiozero passes on the pin library's own errors, such as "GPIO busy"
            self._problems.append(f"The {name} on GPIO {pin} does not work ({str(error) or type(error).__name__}).")
            return None
        self._devices.append(device)
        return device

    def _sender(self, press: Press) -> Callable[[], None]:
        return lambda: self.on_press(press)

    def _pause_held(self) -> None:
        self._held = True
        self.on_press(Press.SHUTDOWN)

    def _pause_released(self) -> None:
        held, self._held = self._held, False
        if not held:
            self.on_press(Press.PAUSE)

    def _play_tunes(self) -> None:
        buzzer: Any = self._buzzer
        while (sound := self._tunes.get()) is not None:
            for hertz, seconds in TUNES[sound]:
                if hertz:
                    buzzer.frequency = hertz
                buzzer.value = 0.5 if hertz else 0
                self._closing.wait(seconds)
            buzzer.frequency = None  # lgpio's software PWM keeps waking even at a duty of 0
            buzzer.value = 0  # it may have stopped in the high half of a cycle
            self._closing.wait(0.05)
