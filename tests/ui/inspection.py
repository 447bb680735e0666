"""Finds what is cut off, overlapping or too small to touch on a screen."""

from itertools import combinations

from companion.presenter.focus import Focus
from ui.display import Display, open_window

PIXELS_A_MM = {480: 480 / 85.9, 720: 720 / 87.0}  # the two official 7-inch displays, by their shorter side


def laid_out(view, size):
    open_window(Display(size=(800, 480), offscreen=True))
    from kivy.clock import Clock

    from ui.screen import Screen

    screen = Screen(size=size)
    screen.show(view)
    Clock.tick_draw()
    return screen


def overlap(a, b):
    return min(a.right, b.right) - max(a.x, b.x) > 1 and min(a.top, b.top) - max(a.y, b.y) > 1


def may_be_small(widget, screen):
    """The rows of a keyboard on an upright screen."""
    return screen.height > screen.width and widget.target.startswith(("key", "shift"))


def faults(screen):
    found, smallest = [], 9 * PIXELS_A_MM.get(min(screen.size), 0)
    for widget in screen.walk(restrict=True):
        name = f"{type(widget).__name__} {getattr(widget, 'text', '') or getattr(widget, 'target', '')}"
        if getattr(widget, "cut", False):
            found.append(f"cut short: {name}")
        box = screen if widget is screen else widget.parent
        if max(box.x - widget.x, box.y - widget.y, widget.right - box.right, widget.top - box.top) > 1:
            found.append(f"outside its box: {name}")
        if getattr(widget, "target", "") and min(widget.size) < smallest and not may_be_small(widget, screen):
            found.append(f"under 9 mm: {name}")
        if (
            widget is not screen
            and type(widget).__name__ != "DrawingView"
            and any(overlap(a, b) for a, b in combinations(widget.children, 2))
        ):
            found.append(f"overlapping children: {name}")
    focus = Focus(screen.view)
    reachable = {*focus.stops, *(key for keys in focus.groups.values() for key in keys)}
    targets = {widget.target for widget in screen.targets()}
    touchable = {
        widget.target for widget in screen.targets() if getattr(widget, "touchable", hasattr(widget, "on_release"))
    }
    found += [f"the buttons cannot reach {id}" for id in touchable - reachable]
    return found + [f"the focus cannot be seen on {id}" for id in reachable - targets]
