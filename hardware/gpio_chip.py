"""Finding the GPIO chip behind the 40-pin header. Its number differs between boards and kernels; its label does not."""

import os
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

from hardware.errors import HardwareError

BOARD_NAMES = (Path("/proc/device-tree/model"), Path("/proc/cpuinfo"))
CHIPS = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # Pi 5, Pi 4, and earlier


def is_a_pi() -> bool:
    return any(path.exists() and b"Raspberry Pi" in path.read_bytes() for path in BOARD_NAMES)


def pin_factory() -> Any:
    """A gpiozero pin factory for this computer's header. Raises HardwareError with the cause."""
    chosen = os.environ.get("GPIOZERO_PIN_FACTORY", "").lower()
    if not is_a_pi() and not chosen:
        raise HardwareError("This computer has no GPIO")
    try:
        if chosen in ("", "lgpio"):
            chip = header_chip(import_module("lgpio"))
            return import_module("gpiozero.pins.lgpio").LGPIOFactory(chip=chip)
        device = import_module("gpiozero").Device
        with warnings.catch_warnings(action="ignore"):
            device.ensure_pin_factory()
        return device.pin_factory
    except Exception as error:  # each pin library fails in its own way
        raise HardwareError(f"GPIO cannot be opened ({error})") from error


def header_chip(lgpio: Any) -> int:
    labels, refused = [], []
    for device in sorted(CHIPS.glob("gpiochip[0-9]*")):
        number = int(device.name.removeprefix("gpiochip"))
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            refused.append(str(device))
            continue
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return number
        labels.append(label)
    if refused:
        raise HardwareError(f"this user may not open {', '.join(refused)}, and must be in the group gpio")
    raise HardwareError(f"no chip is the header's; there are: {', '.join(labels) or 'none'}")
