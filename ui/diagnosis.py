"""Why no window opens, in words that name the true cause. Importing this does not import Kivy."""

import ctypes
import os
import re
import sys
from pathlib import Path

CARDS = Path("/dev/dri")
# What SDL and Kivy load as they run, with its Debian package.
GRAPHICS = {"libGL.so.1": "libgl1", "libEGL.so.1": "libegl1"}
CONSOLE = {"libdrm.so.2": "libdrm2", "libgbm.so.1": "libgbm1", "libGLESv2.so.2": "libgles2"}
TOUCH = {"libmtdev.so.1": "libmtdev1"}


def missing(libraries: dict[str, str]) -> list[str]:
    """The packages of those libraries that do not load."""
    packages = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            packages.append(package)
    return packages


def why_no_window(driver: str, log: str) -> str:
    """The cause in one sentence, then the fix. `log` is what Kivy logged of the failure."""
    failure = f"No window could be opened through {driver or 'this system'}"
    if sys.platform == "linux" and (packages := missing(GRAPHICS | (CONSOLE if driver == "kmsdrm" else {}))):
        return f"{failure}: libraries are missing. Run `sudo apt install {' '.join(packages)} libgl1-mesa-dri`."
    if said := re.search(r"^sdl2 - \w+: (?:b['\"])?(.+?)\.?['\"]?$", log, re.MULTILINE):
        failure += f" ({said[1]})"
    if driver == "kmsdrm" and not all(os.access(card, os.R_OK | os.W_OK) for card in CARDS.glob("card*")):
        return f"{failure}: this user may not use the display. Run `sudo usermod -aG video,render $USER`; log in again."
    if driver == "kmsdrm":
        return f"{failure}. Close any other program that holds the display, such as a desktop or a splash screen."
    if driver == "x11":
        return f"{failure}. Run this on the desktop, as the user who is logged in there."
    return f"{failure}. Check the display, and SDL_VIDEODRIVER if that is set."
