"""The real window and mock pins on a referee, worked by a finger or by the four buttons."""

from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.journal.journal import Journal
from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.presenter.focus import Focus
from companion.presenter.presenter import Presenter
from companion.reporting.outputs import signaller
from companion.settings import SettingsFile, settings_path
from hardware.gpio import GpioPanel
from hardware.panel import Pins
from ui.display import Display
from ui.touches import Taps
from ui.window import Window


class Appliance:
    def __init__(self, folder, camera=Camera.RUNNING):
        self.folder, self.camera, self.passed = folder, camera, 0.0
        self.switch_on()

    def switch_on(self):
        self.journal = Journal(self.folder)
        settings = SettingsFile(settings_path(self.folder)).load()
        self.referee = Referee(self.journal, settings=settings, camera=self.camera)
        self.presenter = Presenter(self.referee, lambda: self.referee.status.made + self.passed)
        self.pins = MockFactory(pin_class=MockPWMPin)
        self.pins.reset()
        self.panel = GpioPanel(self.presenter.press, Pins(), factory=self.pins, hold_seconds=0.5)
        self.referee.listeners.append(signaller(self.panel))
        self.window = Window(Display((800, 480), offscreen=True), self.presenter.view, self.presenter.handle)
        self.window.step()

    def switch_off(self):
        self.window.close()
        self.panel.close()
        self.journal.close()

    @property
    def status(self):
        self.presenter.refresh()
        self.referee.obey()
        return self.referee.status

    @property
    def view(self):
        """What the window is showing."""
        assert self.status
        self.window.update()
        return self.window.screen.view

    def texts(self):
        assert self.view
        return [widget.text for widget in self.window.screen.walk(restrict=True) if getattr(widget, "text", "")]

    def see(self, time, reading):
        self.referee.observe(reading) if reading else self.referee.tick(time)

    def widget(self, id):
        view = self.view
        found = [widget for widget in self.window.screen.targets() if widget.target == id]
        assert found, f"no {id} on {view.kind}"
        return found[0]

    def finger(self, *path):
        """Put a finger down, draw it along these points of the screen, and lift it, as SDL reports that."""
        from kivy.base import EventLoop

        native = self.window.native
        EventLoop.ensure_window()
        if EventLoop.status != "started":
            from kivy.base import runTouchApp

            runTouchApp(embedded=True)
        (width, height), points = native.system_size, []
        for x, y in path:
            turned = {0: (x, height - y), 90: (width - y, height - x), 180: (width - x, y), 270: (y, x)}
            points.append(turned[native.rotation])
        events = [("on_mouse_down", *points[0], "left"), *(("on_mouse_move", *point) for point in points[1:])]
        for event in (*events, ("on_mouse_up", *points[-1], "left")):
            native.dispatch(*event, [])
            EventLoop.dispatch_input()

    def touch(self, *ids):
        for id in ids:
            self.window.screen.taps = Taps()  # as if some time had passed
            self.finger(self.widget(id).center)
        return self.view

    def push(self, *buttons):
        for button in buttons:
            pin = self.pins.pin(getattr(Pins(), button))
            pin.drive_low()
            pin.drive_high()
            assert self.view
        return self.view

    def choose(self, *ids):
        """Push next until the ring is on each of these, and confirm it."""
        for id in ids:
            for stop in filter(None, (Focus(self.view).group_of(id), id)):
                for _ in range(40):
                    if self.view.focus == stop:
                        break
                    self.push("next")
                assert self.view.focus == stop, f"no {id} on {self.view.kind}"
                assert self.window.screen.canvas.after.children, "the focus is not drawn"
                self.push("confirm")
        return self.view
