"""A virtual multitouch panel, like the Pi's own. It taps at each "X Y" line that is written to /run/finger."""

import os
import sys
import time
from pathlib import Path

from evdev import AbsInfo, UInput
from evdev import ecodes as e

FINGER = Path("/run/finger")

width, height = map(int, sys.argv[1:])
spans = {e.ABS_X: width, e.ABS_Y: height, e.ABS_MT_POSITION_X: width, e.ABS_MT_POSITION_Y: height}
spans |= {e.ABS_MT_SLOT: 10, e.ABS_MT_TRACKING_ID: 65536}
axes = [(axis, AbsInfo(0, 0, span - 1, 0, 0, 0)) for axis, span in spans.items()]

with UInput({e.EV_ABS: axes, e.EV_KEY: [e.BTN_TOUCH]}, "Virtual panel", input_props=[e.INPUT_PROP_DIRECT]) as panel:
    os.mkfifo(FINGER)
    for touch in range(65536):
        x, y = map(int, FINGER.read_text().split())
        place = {e.ABS_MT_POSITION_X: x, e.ABS_MT_POSITION_Y: y, e.ABS_X: x, e.ABS_Y: y}
        for axis, value in ({e.ABS_MT_TRACKING_ID: touch} | place).items():
            panel.write(e.EV_ABS, axis, value)
        panel.write(e.EV_KEY, e.BTN_TOUCH, 1)
        panel.syn()
        time.sleep(0.2)
        panel.write(e.EV_ABS, e.ABS_MT_TRACKING_ID, -1)
        panel.write(e.EV_KEY, e.BTN_TOUCH, 0)
        panel.syn()
