"""Finds the display and opens Kivy's window on it. Importing this does not import Kivy."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

FRAMES_A_SECOND = 30  # how often Kivy looks for touches; it draws only when something has changed
CONNECTORS = Path("/sys/class/drm")


class NoDisplay(Exception):
    """No window could be opened."""


@dataclass(frozen=True)
class Display:
    size: tuple[int, int] | None = None  # None: the whole panel, or a window of 1000x600 on a desktop
    fullscreen: bool = False
    rotation: int = 0
    touch: Literal["mouse", "mtdev"] = "mouse"  # one route only, or each finger arrives twice
    touch_rotation: int = 0  # these three apply to mtdev
    invert_x: bool = False
    invert_y: bool = False
    offscreen: bool = False  # for screenshots and tests


def driver() -> str | None:
    """The SDL video driver that has a screen behind it; "" for the system's own; None if there is no screen."""
    if chosen := os.environ.get("SDL_VIDEODRIVER"):
        return None if chosen == "dummy" else chosen
    if not sys.platform.startswith("linux"):
        return ""
    if os.environ.get("DISPLAY"):
        return "x11"  # Kivy's SDL has no Wayland driver, so a Wayland desktop is reached through XWayland
    for status in CONNECTORS.glob("card*-*/status"):
        try:
            if status.read_text().strip() == "connected":
                return "kmsdrm"
        except OSError:
            continue
    return None


def available() -> bool:
    """Whether there is a screen to show a window on, or SDL_VIDEODRIVER names one to use."""
    return driver() is not None


def open_window(display: Display) -> Any:
    """Kivy's one window. A later call returns the same one."""
    if "kivy.core.window" not in sys.modules:
        _prepare(display)
    try:
        from kivy.core.window import Window
    except (SystemExit, OSError) as error:
        raise NoDisplay(_refusal()) from error
    if Window is None:
        raise NoDisplay(_refusal())
    return Window


def _refusal() -> str:
    return (
        f"No window could be opened with the video driver {os.environ.get('SDL_VIDEODRIVER', 'of this system')}. "
        "Check the display, and install the graphics libraries: sudo apt install libgl1 libegl1 libgl1-mesa-dri"
    )


def _prepare(display: Display) -> None:
    chosen = "offscreen" if display.offscreen else driver()
    if chosen is None:
        raise NoDisplay("No display was found. Connect one, or use --headless.")
    if chosen:
        os.environ["SDL_VIDEODRIVER"] = chosen  # left to itself, SDL falls back to a window that nobody can see
    os.environ.setdefault("LP_NUM_THREADS", "0")  # Mesa's software renderer queues 100 MB of frames for its threads
    os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1", KIVY_LOG_MODE="PYTHON")
    os.environ.update(KIVY_WINDOW="sdl2", KIVY_TEXT="sdl2", KIVY_IMAGE="sdl2,pil")

    import logging

    logging.getLogger("kivy").propagate = False
    logging.getLogger("kivy").addHandler(logging.NullHandler())

    from kivy.config import Config

    whole = display.fullscreen or chosen == "kmsdrm"
    width, height = display.size or (1000, 600)
    graphics = {"width": width, "height": height, "rotation": display.rotation, "maxfps": FRAMES_A_SECOND}
    graphics |= {"multisamples": 0, "show_cursor": int(chosen != "kmsdrm"), "allow_screensaver": 0}
    Config.setall("graphics", {**graphics, "fullscreen": "auto" if whole else "0"})
    Config.setall("kivy", {"exit_on_escape": 0, "keyboard_mode": "system", "window_icon": ""})
    for route in Config.options("input"):
        Config.remove_option("input", route)
    if display.touch == "mtdev":
        turn = f"param=rotation={display.touch_rotation}"
        flips = f"param=invert_x={int(display.invert_x)},param=invert_y={int(display.invert_y)}"
        Config.set("input", "%(name)s", f"probesysfs,provider=mtdev,{turn},{flips}")
    else:
        Config.set("input", "mouse", "mouse,disable_multitouch")
