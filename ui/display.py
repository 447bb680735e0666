"""Finds the display and opens Kivy's window on it. Importing this does not import Kivy."""

import logging
import os
import sys
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any, Literal

from ui.diagnosis import why_no_window

FRAMES_A_SECOND = 30  # how often Kivy looks for touches; it draws only when something has changed
CONNECTORS = Path("/sys/class/drm")


class NoDisplay(Exception):
    """No window could be opened."""


@dataclass(frozen=True)
class Display:
    size: tuple[int, int] | None = None  # None: the whole panel, or a window of 1000x600 on a desktop
    fullscreen: bool = False
    rotation: int = 0
    touch: Literal["auto", "mtdev"] = "auto"  # "mtdev" reads touchscreens directly even on a desktop
    touch_rotation: int = 0  # these three apply to touchscreens that are read directly
    invert_x: bool = False
    invert_y: bool = False
    offscreen: bool = False  # for screenshots and tests


def driver() -> str | None:
    """The SDL video driver that has a screen behind it; "" for the system's own; None if there is no screen."""
    chosen = os.environ.get("SDL_VIDEODRIVER", "").lower()
    if chosen and chosen != "kmsdrm":
        return None if chosen == "dummy" else chosen
    if not sys.platform.startswith("linux"):
        return ""
    if os.environ.get("DISPLAY") and not chosen:
        return "x11"  # Kivy's SDL has no Wayland driver, so a Wayland desktop is reached through XWayland
    return "kmsdrm" if _is_connected() else None


def _is_connected() -> bool:
    for status in CONNECTORS.glob("card*-*/status"):
        try:
            if status.read_text(encoding="ascii").strip() == "connected":
                return True
        except OSError:
            continue
    return False


def available() -> bool:
    """Whether there is a screen to show a window on, or SDL_VIDEODRIVER names one to use."""
    return driver() is not None


def reads_touchscreens(display: Display) -> bool:
    """Whether the open window must read touchscreens itself. A desktop turns each finger into a click."""
    return display.touch == "mtdev" or os.environ.get("SDL_VIDEODRIVER") == "kmsdrm"


def open_window(display: Display) -> Any:
    """Kivy's one window. A later call returns the same one, or tries again if there was none."""
    if "kivy.core.window" not in sys.modules:
        _prepare(display)
    log = logging.StreamHandler(StringIO())
    log.setLevel(logging.ERROR)
    logging.getLogger("kivy").addHandler(log)
    try:
        from kivy.core.window import Window
    except (SystemExit, OSError):
        Window = None
    finally:
        logging.getLogger("kivy").removeHandler(log)
    if Window is None:
        for name in [name for name in sys.modules if name.startswith("kivy.core.window")]:
            if not name.endswith("._window_sdl2"):  # Kivy opens its window on import; a compiled module loads once
                del sys.modules[name]
        raise NoDisplay(why_no_window(os.environ.get("SDL_VIDEODRIVER", ""), log.stream.getvalue()))
    return Window


def _prepare(display: Display) -> None:
    chosen = "offscreen" if display.offscreen else driver()
    if chosen is None:
        raise NoDisplay("No display was found. Connect one, or use --headless.")
    if chosen:
        os.environ["SDL_VIDEODRIVER"] = chosen  # left to itself, SDL falls back to a window that nobody can see
    os.environ.setdefault("LP_NUM_THREADS", "0")  # Mesa's software renderer queues 100 MB of frames for its threads
    os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1", KIVY_LOG_MODE="PYTHON")
    os.environ.update(KIVY_WINDOW="sdl2", KIVY_TEXT="sdl2", KIVY_IMAGE="sdl2,pil")
    if (logger := logging.getLogger("kivy")).propagate:
        logger.propagate = False
        logger.addHandler(logging.NullHandler())

    from kivy.config import Config

    whole = display.fullscreen or chosen == "kmsdrm"
    width, height = display.size or (1000, 600)
    graphics = {"width": width, "height": height, "rotation": display.rotation, "maxfps": FRAMES_A_SECOND}
    graphics |= {"multisamples": 0, "show_cursor": int(chosen != "kmsdrm"), "allow_screensaver": 0}
    graphics |= {"vsync": 1} if chosen == "kmsdrm" else {}  # page flips that do not wait garble some Pi displays
    Config.setall("graphics", {**graphics, "fullscreen": "auto" if whole else "0"})
    Config.setall("kivy", {"exit_on_escape": 0, "keyboard_mode": "system", "window_icon": ""})
    for route in Config.options("input"):
        Config.remove_option("input", route)
    if display.touch != "mtdev" or chosen == "kmsdrm":  # on a desktop, both routes would bring each finger twice
        Config.set("input", "mouse", "mouse,disable_multitouch")
