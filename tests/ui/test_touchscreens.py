from unittest.mock import Mock

import pytest

from tests.ui.inputs import KEYBOARD, PANEL, RESISTIVE, TOUCHPAD, Inputs
from ui.display import Display, open_window
from ui.touchscreens import TouchReaders, touchscreens


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    return Inputs(tmp_path, monkeypatch)


def test_touchscreens_are_told_from_other_devices(inputs):
    for name, masks in {"keys": KEYBOARD, "panel": PANEL, "pad": TOUCHPAD, "resistive": RESISTIVE}.items():
        inputs.plug_in(name, masks)
    assert [(screen.name, screen.multitouch) for screen in touchscreens()] == [("panel", True), ("resistive", False)]


def test_each_is_read_once_from_when_it_is_plugged_in_and_again_if_its_reader_dies(inputs, monkeypatch):
    open_window(Display(offscreen=True))
    from kivy.base import EventLoop
    from kivy.input.factory import MotionEventFactory

    monkeypatch.setattr(EventLoop, "input_providers", [])
    monkeypatch.setitem(MotionEventFactory.__providers__, "mtdev", lambda name, options: Mock(options=options))
    readers = TouchReaders(90, True, False)
    readers.look()
    inputs.plug_in("panel", PANEL)
    readers.look()
    readers.look()
    (first,) = EventLoop.input_providers
    assert first.options.endswith("event0,rotation=90,invert_x=1,invert_y=0")
    first.start.assert_called_once()
    first.thread.is_alive.return_value = False
    readers.look()
    (second,) = EventLoop.input_providers
    assert second is not first
