"""A simulated camera module behind the real picamera2 package's signatures."""

import importlib
import importlib.util
import os
import sys
import warnings
from functools import cache
from unittest.mock import MagicMock, create_autospec

import numpy as np
import pytest

PI_ONLY = ("libcamera", "pykms", "prctl", "piexif", "pidng", "pidng.camdefs", "pidng.core", "simplejpeg", "videodev2")
CONTROLS = {
    **dict.fromkeys(("AeEnable", "AwbEnable", "AeFlickerMode", "AeFlickerPeriod", "ColourGains"), (0, 1, None)),
    "ExposureTime": (26, 220_000_000, 20_000),
    "AnalogueGain": (1.12, 16.0, 1.0),
    "FrameDurationLimits": (17_849, 220_000_000, 33_333),
}
FOCUS_CONTROLS = {"AfMode": (0, 2, 0), "LensPosition": (0.0, 15.0, 1.0)}


def modes(*table):
    return [{"size": size, "crop_limits": crop, "bit_depth": bits} for size, crop, bits in table]


MODULE_2 = modes(
    ((640, 480), (1000, 752, 1280, 960), 10),
    ((1640, 1232), (0, 0, 3280, 2464), 10),
    ((1920, 1080), (680, 692, 1920, 1080), 10),
    ((3280, 2464), (0, 0, 3280, 2464), 8),
    ((3280, 2464), (0, 0, 3280, 2464), 10),
)
MODULE_3 = modes(
    ((1536, 864), (768, 432, 3072, 1728), 10),
    ((2304, 1296), (0, 0, 4608, 2592), 10),
    ((4608, 2592), (0, 0, 4608, 2592), 10),
)
HQ = modes(
    ((1332, 990), (696, 528, 2664, 1980), 10),
    ((2028, 1080), (0, 440, 4056, 2160), 12),
    ((2028, 1520), (0, 0, 4056, 3040), 12),
    ((4056, 3040), (0, 0, 4056, 3040), 12),
)


@cache
def real_picamera2():
    """The package, imported over stand-ins for the Pi's libraries and then hidden again."""
    if importlib.util.find_spec("picamera2") is None and not os.environ.get("CI"):
        pytest.skip("needs picamera2: pip install --no-deps picamera2")
    stand_ins = {name: MagicMock() for name in PI_ONLY if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        with warnings.catch_warnings(action="ignore"):
            return importlib.import_module("picamera2")
    finally:
        for name in [name for name in sys.modules if name in stand_ins or name.partition(".")[0] == "picamera2"]:
            del sys.modules[name]


@cache
def specs():
    """Made once, as it is slow."""
    package = real_picamera2()
    return create_autospec(package.Picamera2), create_autospec(package.CompletedRequest, instance=True)


class Module:
    """Ten frames a second of a table under `light`; 1 needs 23 ms at a gain of 2.

    `lamp` is the colour gains that the light needs. As in libcamera's awb.cpp, they are worked out once in ten frames,
    and after the first ten the gains in use close 5% of their gap each frame.
    """

    def __init__(self, sensor_modes=MODULE_3, autofocus=True):
        self.light, self.tint, self.arm = 1.0, 0, False
        self.lamp = self.target = self.gains = (1.8, 1.6)
        self.frames = 0
        self.time, self.controls, self.history = 0.0, {}, []
        self.silent, self.out = False, 0
        self.Picamera2, self._request = specs()
        self.camera = camera = self.Picamera2.return_value
        self.Picamera2.reset_mock(side_effect=True)
        camera.reset_mock(side_effect=True)
        self.Picamera2.global_camera_info.return_value = [{"Id": "/base/soc/i2c0mux/i2c@1/imx708@1a", "Num": 0}]
        camera.sensor_modes = sensor_modes
        camera.camera_controls = camera.camera_ctrl_info = CONTROLS | (FOCUS_CONTROLS if autofocus else {})
        camera.create_video_configuration.side_effect = self._make_configuration
        camera.configure.side_effect = self._configure
        camera.set_controls.side_effect = self._set
        camera.capture_request.side_effect = self._capture
        camera.autofocus_cycle.return_value = True

    def _make_configuration(self, **arguments):
        """By the real code, which refuses a wrong key or format."""
        real = real_picamera2().Picamera2
        camera = object.__new__(real)
        camera.__dict__.update(camera=True, camera_ctrl_info={}, sensor_format="SRGGB10", is_open=False, _preview=None)
        camera._is_rpi_camera = lambda: True
        configuration = camera.create_video_configuration(**arguments)
        for stream in ("main", "lores"):
            camera.check_stream_config(configuration[stream], stream)
        assert set(configuration["sensor"]) <= {"output_size", "bit_depth"}
        return configuration

    def _configure(self, configuration):
        self.configuration = configuration
        self._set(configuration["controls"])

    def _set(self, controls):
        real_picamera2().Controls(self.camera, controls)  # refuses a control that the camera lacks
        self.controls |= controls
        self.history.append(controls)

    def _capture(self, wait):
        assert type(wait) is float and wait > 0, "anything else waits for ever, or not at all"
        self.time += 0.1
        if self.silent or self.out >= self.configuration["buffer_count"]:
            raise TimeoutError
        self.out += 1
        metadata = {
            "ExposureTime": self.controls.get("ExposureTime") or 23_000,
            "AnalogueGain": self.controls.get("AnalogueGain") or 2 / self.light,
            "ColourGains": self._balance(),
            "LensPosition": 1.1,
        }
        exposed = self.light * metadata["ExposureTime"] * metadata["AnalogueGain"] / 46_000
        return Request(self, metadata, min(255, round(120 * exposed**0.45)))

    def _balance(self):
        self.frames += 1
        if self.controls.get("AwbEnable", True):
            if self.frames <= 10 or self.frames % 10 == 0:
                self.target = self.lamp
            speed = 1 if self.frames <= 10 else 0.05
            self.gains = tuple(now + speed * (goal - now) for now, goal in zip(self.gains, self.target, strict=True))
        else:
            self.gains = self.target = self.controls["ColourGains"]
        return self.gains


class Request:
    def __init__(self, module, metadata, level):
        self.module, self.metadata, self.level, self.released = module, metadata, level, False
        self.spec = module._request

    def get_metadata(self):
        self.spec.get_metadata()
        return self.metadata

    def make_array(self, name):
        self.spec.make_array(name)
        assert not self.released, "the buffer is the camera's again"
        width, height = self.module.configuration[name]["size"]
        if name == "main":
            self.module.history.append("copy")
            return np.broadcast_to(np.uint8(self.level), (height, width, 3))
        array = np.zeros((height * 3 // 2, width + 64), np.uint8)  # with padding
        array[:height, :width] = self.level
        array[:height, : width // 3 * self.module.arm] = 20
        array[height:] = 128 + self.module.tint
        return array

    def release(self):
        self.spec.release()
        assert not self.released
        self.released = True
        self.module.out -= 1
