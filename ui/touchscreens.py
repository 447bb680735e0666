"""Touchscreens, read directly. With no desktop, SDL never turns a finger into a click, and Kivy drops SDL's fingers."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

INPUTS = Path("/sys/class/input")
DEVICES = Path("/dev/input")
LOOK_SECONDS = 1.0
# From linux/input-event-codes.h
ABS_X, ABS_MT_POSITION_X, BTN_TOOL_FINGER, BTN_TOUCH, INPUT_PROP_DIRECT = 0x00, 0x35, 0x145, 0x14A, 0x01


@dataclass(frozen=True)
class Touchscreen:
    device: Path
    name: str
    multitouch: bool  # mtdev reads no other kind

    @property
    def permitted(self) -> bool:
        return os.access(self.device, os.R_OK)


def touchscreens() -> list[Touchscreen]:
    """Those that are plugged in now. A keyboard's touchpad is none: SDL makes a mouse of it."""
    found = []
    for event in sorted(INPUTS.glob("event*")):
        folder = event / "device"
        try:
            axes, keys = _bits(folder / "capabilities/abs"), _bits(folder / "capabilities/key")
            touchpad = BTN_TOOL_FINGER in keys and INPUT_PROP_DIRECT not in _bits(folder / "properties")
            name = (folder / "name").read_text(encoding="utf-8", errors="replace").strip()
        except OSError:
            continue  # unplugged meanwhile
        if not touchpad and (ABS_MT_POSITION_X in axes or (ABS_X in axes and BTN_TOUCH in keys)):
            found.append(Touchscreen(DEVICES / event.name, name, ABS_MT_POSITION_X in axes))
    return found


def _bits(path: Path) -> set[int]:
    """sysfs writes a bit mask as words in hexadecimal, the highest first."""
    width = 8 * struct.calcsize("l")
    words = [int(word, 16) for word in reversed(path.read_text(encoding="ascii").split())]
    return {place * width + bit for place, word in enumerate(words) for bit in range(width) if word >> bit & 1}


class TouchReaders:
    """One of Kivy's mtdev readers for each touchscreen. Kivy's own search runs once, and misses one that comes late."""

    def __init__(self, rotation: int, invert_x: bool, invert_y: bool) -> None:
        self._options = f"rotation={rotation},invert_x={int(invert_x)},invert_y={int(invert_y)}"
        self._readers: dict[Path, Any] = {}

    def look(self, _elapsed: float = 0.0) -> None:
        """Call this on Kivy's thread, once its loop runs."""
        from kivy.base import EventLoop
        from kivy.input.factory import MotionEventFactory

        if (mtdev := MotionEventFactory.get("mtdev")) is None:
            return  # libmtdev is missing, which `companion doctor` reports
        for screen in touchscreens():
            old = self._readers.get(screen.device)
            if not screen.multitouch or not screen.permitted or (old and old.thread.is_alive()):
                continue  # a reader that lives waits for its device to be plugged in again
            EventLoop.remove_input_provider(old)
            reader = self._readers[screen.device] = mtdev(screen.device.name, f"{screen.device},{self._options}")
            reader.start()
            EventLoop.add_input_provider(reader)
