"""Checks of the camera, the display, the touchscreen, the speaker and the panel."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from companion.doctor.findings import Finding, Health
from hardware.errors import HardwareError
from hardware.panel import Panel, PanelLight, Press, Sound
from hardware.speaker import Silence, Speaker

if TYPE_CHECKING:  # the doctor must run where OpenCV does not load
    from hardware.feed import Feed

CAMERA_SECONDS = 15.0
SETTLED_FRAMES = 8  # a camera's first frames are dark
DARK_LEVEL = 25  # of 255, for the brighter parts of the picture
FEWEST_PIXELS = 1900  # across; fewer cannot hold a table for two at a readable size
WINDOW_SECONDS = 60

# In a process of its own, because a broken graphics driver takes the whole process with it.
WINDOW_PROBE = """
from ui.display import Display, NoDisplay, open_window
try:
    window = open_window(Display(size=(320, 320)))
except NoDisplay as error:
    print(error)
    raise SystemExit(1)
from kivy.graphics.opengl import GL_RENDERER, glGetString
print(glGetString(GL_RENDERER).decode())
"""


def check_camera(open_feed: Callable[[], "Feed"], seconds: float = CAMERA_SECONDS) -> Finding:
    frame, count = None, 0
    try:
        with open_feed() as feed:
            while count < SETTLED_FRAMES and feed.clock() < seconds and feed.state != "ended":
                if feed.problem:
                    return Finding.fault("camera", feed.problem)
                if newest := feed.next(0.05):
                    frame, count = newest, count + 1
            if frame is None:
                fix = "Switch off and check its cable."
                return Finding("camera", Health.FAULT, f"No picture came in {seconds:.0f} seconds.", fix)
            height, width = frame.picture().shape[:2]
    except HardwareError as error:
        return Finding.fault("camera", error)
    works = f"It gives pictures of {width}x{height}"
    if (frame.small() > DARK_LEVEL).mean() < 0.05:
        return Finding("camera", Health.FAULT, f"{works}, but they are black.", "Uncover the lens, or light the table.")
    if max(width, height) < FEWEST_PIXELS:
        fix = "Choose a larger size on the camera, or use one with at least 1920x1080."
        return Finding("camera", Health.NOTE, f"{works}, which is few pixels for a whole table.", fix)
    return Finding("camera", Health.OK, f"{works}.")


def check_display() -> Finding:
    from ui import display

    driver = display.driver()
    if driver is None:
        fix = "Connect one, or run this on the desktop. `companion play --headless` needs none."
        return Finding("display", Health.FAULT, "No display was found.", fix)
    fix = "Check the display's cable, and bring the graphics driver up to date."
    try:
        probe = subprocess.run(
            [sys.executable, "-P", "-c", WINDOW_PROBE], capture_output=True, text=True, timeout=WINDOW_SECONDS
        )
    except subprocess.TimeoutExpired:
        return Finding("display", Health.FAULT, f"No window opened in {WINDOW_SECONDS} seconds.", fix)
    if probe.returncode == 1 and probe.stdout.strip():
        return Finding.fault("display", probe.stdout.strip().splitlines()[-1])
    if probe.returncode or not probe.stdout.strip():
        return Finding("display", Health.FAULT, f"No window opens through {driver or 'this system'}.", fix)
    renderer = probe.stdout.strip().splitlines()[-1]
    works = f"A window opens through {driver or 'this system'}, drawn by {renderer}"
    if driver == "offscreen":
        return Finding("display", Health.NOTE, f"{works}, where nobody can see it.", "Unset SDL_VIDEODRIVER.")
    if driver == "kmsdrm" and "llvmpipe" in renderer:
        fix = "Run `sudo usermod -aG render $USER` and log in again."
        return Finding("display", Health.NOTE, f"{works}, which is slow.", fix)
    return Finding("display", Health.OK, f"{works}.")


def check_touch() -> Finding:
    """For a screen with no desktop, where the product reads the touchscreen itself."""
    from ui import diagnosis
    from ui.touchscreens import touchscreens

    screens = touchscreens()
    if not screens:
        fix = "Check its USB or ribbon cable. The buttons and a keyboard work without one."
        return Finding("touch", Health.NOTE, "No touchscreen was found.", fix)
    if packages := diagnosis.missing(diagnosis.TOUCH):
        fix = f"Run `sudo apt install {' '.join(packages)}`."
        return Finding("touch", Health.FAULT, "The library that reads touches is missing.", fix)
    if not (usable := [screen for screen in screens if screen.multitouch]):
        fix = "Use it through a desktop, or use a multitouch screen."
        return Finding("touch", Health.FAULT, f"{screens[0].name} is not multitouch, and cannot be read directly.", fix)
    if refused := [screen for screen in usable if not screen.permitted]:
        fix = "Run `sudo ./install.sh` again, or add this user to the group input."
        return Finding("touch", Health.FAULT, f"This user may not read {refused[0].device} ({refused[0].name}).", fix)
    return Finding("touch", Health.OK, f"{', '.join(screen.name for screen in usable)} can be read.")


def check_gpio(panel: Panel, on_a_pi: bool) -> Finding:
    if not panel.notice:
        fix = "Try the wiring with `companion doctor --panel`."
        return Finding("gpio", Health.OK, "The pins in the settings are free.", fix)
    if not on_a_pi:
        return Finding("gpio", Health.NOTE, panel.notice, "The keyboard does what the buttons do.")
    fix = "Run `sudo ./install.sh`, close other programs that use the pins, or choose other pins in the settings."
    return Finding("gpio", Health.FAULT, panel.notice, fix)


def check_sound(speaker: Speaker) -> Finding:
    silence = speaker.check()
    if silence is Silence.NO_SPEAKER:
        fix = "Connect a speaker. With no desktop, run `sudo apt install alsa-utils` and join the group audio."
        return Finding("sound", Health.NOTE, "No speaker answers, so only a buzzer can be heard.", fix)
    if silence is Silence.NO_VOICE:
        fix = "Install espeak-ng, as with `sudo apt install espeak-ng`."
        return Finding("sound", Health.NOTE, "Tunes can be played, but nothing can be spoken.", fix)
    return Finding("sound", Health.OK, "Tunes and speech can be played.")


def try_panel(panel: Panel, say: Callable[[str], None], seconds: float = 30.0) -> Finding:
    """Blink and beep, and wait for each button to be pressed."""
    waiting = [press for press in Press if press != Press.SHUTDOWN]

    def pressed(press: Press) -> None:
        say(f"  {press}")
        panel.play(Sound.QUESTION)
        if press in waiting:
            waiting.remove(press)

    panel.on_press = pressed
    panel.show(PanelLight.FLAGGED)
    panel.play(Sound.ROUND)
    say(f"The LED should blink and the buzzer sound. Press each button within {seconds:.0f} seconds.")
    deadline = time.monotonic() + seconds
    while waiting and time.monotonic() < deadline:
        time.sleep(0.02)
    if waiting:
        fix = "Each button joins its pin to ground. Check the wires against the pins in the settings."
        return Finding("buttons", Health.FAULT, f"No press came from: {', '.join(waiting)}.", fix)
    return Finding("buttons", Health.OK, "All four work.")
