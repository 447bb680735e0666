"""The window: it asks for the latest view, shows it, and sends back touches and keys."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ui import theme
from ui.commands import ButtonPress, Command, Type
from ui.display import Display, open_window, reads_touchscreens
from ui.model import Picker, View
from ui.touchscreens import LOOK_SECONDS, TouchReaders

TITLE = "Azul Companion"
POLL_SECONDS = 0.03  # just under one frame
LOST_FRAMES = 1  # with no desktop, SDL rebuilds its surface at the first swap and throws that frame away
ENTER, PAD_ENTER, SPACE, TAB, BACKSPACE, ESCAPE, UP, DOWN, RIGHT, LEFT = 13, 271, 32, 9, 8, 27, 273, 274, 275, 276
KEYS = {
    ENTER: "confirm",
    PAD_ENTER: "confirm",
    TAB: "next",
    DOWN: "next",
    RIGHT: "next",
    UP: "previous",
    LEFT: "previous",
    BACKSPACE: "undo",
    ESCAPE: "pause",
}
LETTER_KEYS = {SPACE: "next", ord("n"): "next", ord("u"): "undo", ord("p"): "pause"}  # except while a name is typed


class Window:
    def __init__(self, display: Display, latest: Callable[[], View], send: Callable[[Command], None]) -> None:
        self.native = open_window(display)
        from kivy.base import EventLoop

        from ui.screen import Screen

        self._latest, self._send, self._loop = latest, send, EventLoop
        self._display, self._frames = display, 0
        self.screen = Screen(size=self.native.size)
        self.screen.bind(on_command=lambda _screen, command: self._command(command))
        self.native.set_title(TITLE)
        self.native.clearcolor = theme.GROUND
        self.native.add_widget(self.screen)
        self.native.bind(on_key_down=self._key, on_textinput=self._text, on_flip=self._flipped)
        self.update()
        gc.freeze()  # so that collecting does not walk all of Kivy

    @property
    def showing(self) -> bool:
        """Whether a frame has reached the display."""
        return self._frames > LOST_FRAMES

    def update(self) -> None:
        view = self._latest()
        if view.rotation is not None and view.rotation != self.native.rotation:
            self.native.rotation = view.rotation
        if view is self.screen.view and self.screen.littered:  # in a quiet frame, and not in the middle of the next tap
            self.screen.littered = False
            gc.collect()
        self.screen.show(view)

    def run(self, going_on: Callable[[], bool]) -> None:
        """Show views until the window is closed, or `going_on` says no. It is asked at every frame."""
        from kivy.base import runTouchApp, stopTouchApp
        from kivy.clock import Clock

        def poll(_elapsed: float) -> None:
            if going_on():
                self.update()
            else:
                stopTouchApp()

        timers = [Clock.schedule_interval(poll, POLL_SECONDS)]
        if reads_touchscreens(display := self._display):
            readers = TouchReaders(display.touch_rotation, display.invert_x, display.invert_y)
            timers += [Clock.schedule_once(readers.look), Clock.schedule_interval(readers.look, LOOK_SECONDS)]
        try:
            self._loop.quit = False
            runTouchApp()
        finally:
            for timer in timers:
                timer.cancel()
            self.close()

    def step(self) -> None:
        """One frame, for a caller that has its own loop."""
        self.update()
        self._loop.idle()

    def close(self) -> None:
        gc.unfreeze()
        self.native.unbind(on_key_down=self._key, on_textinput=self._text, on_flip=self._flipped)
        self.native.remove_widget(self.screen)

    def _flipped(self, _window: Any) -> None:
        self._frames += 1
        if not self.showing:  # a screen that never changes is never drawn again
            self.native.canvas.ask_update()

    def _command(self, command: Command) -> None:
        self._send(command)
        self.update()

    def _typing(self) -> bool:
        view = self.screen.view
        return view is not None and isinstance(view.body, Picker) and view.body.entry is not None

    def _key(self, _window: Any, key: int, _scancode: int, _text: str | None, modifiers: list[str]) -> bool:
        button = KEYS.get(key) or (None if self._typing() else LETTER_KEYS.get(key))
        if key == TAB and "shift" in modifiers:
            button = "previous"
        elif key in (LEFT, RIGHT) and theme.look.right_to_left:
            button = "next" if key == LEFT else "previous"
        if button:
            self._command(ButtonPress(button))
        return button is not None

    def _text(self, _window: Any, text: str) -> None:
        if self._typing():
            self._command(Type(text))


def save_picture(view: View, size: tuple[int, int], path: Path) -> Any:
    """Draw a view into a PNG file, with no display. Returns the screen that was drawn."""
    open_window(Display((800, 480), offscreen=True))
    from kivy.clock import Clock
    from kivy.lang import Builder
    from PIL import Image

    from ui.screen import Screen

    screen = Screen(size=size)
    screen.show(view)
    Clock.tick_draw()
    Builder.sync()
    Image.frombytes("RGBA", size, screen.export_as_image().texture.pixels).convert("RGB").save(path)
    return screen
