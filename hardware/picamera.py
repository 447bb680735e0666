"""The Raspberry Pi's camera modules, through picamera2."""

import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from hardware.decoded import Thinner
from hardware.errors import CameraBusy, CameraLost
from hardware.exposure import Exposure, LightWatch, Settling, flicker_period, glance
from hardware.feed import Clock
from hardware.frames import SMALL_SIDE, Frame, Picture

FRAME_MICROSECONDS = 100_000  # a whole number of flicker periods at both 50 and 60 Hz
CAPTURE_SECONDS = 2.0
FOCUS_SECONDS = 6.0
LOCK_SECONDS = 1.0  # new controls take buffer_count + 4 frames to show
ENOUGH_WIDTH = 2000  # the smallest full-view mode at least this wide is used
FULL_VIEW = 0.97  # of the sensor's area; modes round their crops
LENT = 2  # buffers that stay with frames
TABLE_DIOPTRES = 1.25  # 80 cm, until autofocus has found better
MANUAL_FOCUS, MANUAL_FLICKER = 0, 1  # libcamera's AfMode and AeFlickerMode


def load_picamera2() -> Any:
    """The Picamera2 class."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "ERROR")
    try:
        return import_module("picamera2").Picamera2
    except ImportError:
        raise CameraLost(
            "The Pi camera needs picamera2. On a Raspberry Pi, run `sudo ./install.sh`; elsewhere, use a USB camera."
        ) from None
    except ValueError:
        raise CameraLost("picamera2 does not match this numpy. Run `sudo ./install.sh` again.") from None
    except Exception as error:  # it runs libcamera's code as it loads; a USB camera must work all the same
        raise CameraLost(f"picamera2 does not load ({error}). Run `sudo apt full-upgrade`.") from None


def choose_mode(modes: list[dict[str, Any]], full_resolution: bool) -> dict[str, Any]:
    """A sensor mode that sees the lens's whole view. The others crop it."""

    def area(mode: dict[str, Any]) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    modes = [mode for mode in modes if "crop_limits" in mode]
    if not modes:
        raise CameraLost("This camera is not a Pi camera module. Give its USB number instead.")
    whole = [mode for mode in modes if area(mode) >= FULL_VIEW * max(map(area, modes))]
    enough = [mode for mode in whole if mode["size"][0] >= ENOUGH_WIDTH]
    if full_resolution or not enough:
        return max(whole, key=lambda mode: (mode["size"][0], mode["bit_depth"]))
    return min(enough, key=lambda mode: (mode["size"][0], -mode["bit_depth"]))


class PiFrame:
    """Its large picture stays in the camera's buffer, and is copied out only if someone may still want it."""

    settled = False

    def __init__(self, request: Any, small: Picture, time: float) -> None:
        self.time = time
        self._request = request
        self._small = small
        self._picture: Picture | None = None
        self._lock = threading.Lock()

    def small(self) -> Picture:
        return self._small

    def picture(self) -> Picture:
        with self._lock:
            if self._picture is None:
                self._picture = self._request.make_array("main")
            return self._picture


class PiCamera:
    def __init__(
        self, mains_hz: int = 50, full_resolution: bool = False, load: Callable[[], Any] = load_picamera2
    ) -> None:
        self._period = flicker_period(mains_hz)
        self._full_resolution = full_resolution
        self._load = load

    def is_fitted(self) -> bool:
        try:
            return bool(_modules(self._load()))
        except (CameraLost, RuntimeError):
            return False

    def frames(self, clock: Clock) -> Generator[Frame | None, None, None]:
        camera = self._open()
        run = _Run(camera, self._period, clock)
        try:
            run.start(choose_mode(camera.sensor_modes, self._full_resolution))
            while True:
                yield from run.settle()
                yield from run.stay_locked()
        except TimeoutError:
            raise CameraLost("The Pi camera has stopped sending pictures. Switch off and check its cable.") from None
        except (RuntimeError, OSError) as error:
            raise CameraLost(f"The Pi camera has failed ({error}). Switch off and check its cable.") from None
        finally:
            for step in (run.give_back, camera.cancel_all_and_flush, camera.stop, camera.close):
                with suppress(RuntimeError, OSError):  # each step is owed, however the one before it ended
                    step()

    def _open(self) -> Any:
        picamera2 = self._load()
        try:
            return picamera2(_modules(picamera2)[0])
        except (IndexError, RuntimeError) as error:
            if "busy" in f"{error} {error.__cause__}".lower():
                raise CameraBusy(
                    "Another program is using the Pi camera. Close it, or `sudo systemctl stop azul`."
                ) from None
            raise CameraLost("No Pi camera was found. Switch off and check both ends of its cable.") from None


def _modules(picamera2: Any) -> list[int]:
    """libcamera lists USB cameras too."""
    return [index for index, camera in enumerate(picamera2.global_camera_info()) if "/usb" not in camera["Id"]]


class _Run:
    """One open camera, from start to stop."""

    def __init__(self, camera: Any, period: int, clock: Clock) -> None:
        self._camera = camera
        self._period = period
        self._clock = clock
        self._thinner = Thinner()
        self._lent: deque[tuple[Any, weakref.ref[PiFrame]]] = deque()
        self._small_size = (0, 0)
        self._lens = TABLE_DIOPTRES

    def start(self, mode: dict[str, Any]) -> None:
        width, height = mode["size"]
        self._small_size = (SMALL_SIDE, round(SMALL_SIDE * height / width / 2) * 2)
        configuration = self._camera.create_video_configuration(
            main={"size": (width, height), "format": "RGB888"},  # which is B, G, R in memory
            lores={"size": self._small_size, "format": "YUV420"},
            sensor={"output_size": (width, height), "bit_depth": mode["bit_depth"]},
            controls=self._known(
                FrameDurationLimits=(FRAME_MICROSECONDS, FRAME_MICROSECONDS),
                AeFlickerMode=MANUAL_FLICKER,
                AeFlickerPeriod=self._period,
            ),
            buffer_count=LENT + 2,
            queue=False,
        )
        self._camera.configure(configuration)
        self._camera.start()

    def settle(self) -> Iterator[Frame | None]:
        """Let the camera find its exposure, colour and focus, then lock them."""
        self._set(AeEnable=True, AwbEnable=True, ExposureTime=0, AnalogueGain=0.0)  # zero hands a control back
        settling = Settling(self._clock())
        while True:
            frame, _, metadata = self._capture()
            yield frame
            exposure = Exposure(
                metadata["ExposureTime"],
                metadata["AnalogueGain"] * metadata.get("DigitalGain", 1.0),
                metadata.get("ColourGains"),
            )
            if settling.is_done(exposure, frame.time):
                break
        if "AfMode" in self._camera.camera_controls:
            yield None
            self._focus()
        locked = exposure.without_flicker(self._period, self._camera.camera_controls["AnalogueGain"][:2])
        self._set(
            ExposureTime=round(locked.microseconds),
            AnalogueGain=locked.gain,
            AwbEnable=False,
            ColourGains=locked.colour_gains,
        )

    def stay_locked(self) -> Iterator[Frame]:
        """Until the light changes."""
        holds_from = self._clock() + LOCK_SECONDS
        watch: LightWatch | None = None
        while True:
            frame, view, _ = self._capture()
            yield frame
            if watch is None and frame.time >= holds_from:
                watch = LightWatch(view, frame.time)
            elif watch is not None and watch.has_changed(view, frame.time):
                return

    def give_back(self, keep: int = 0) -> None:
        """Return the oldest buffers to the camera."""
        while len(self._lent) > keep:
            request, holder = self._lent.popleft()
            try:
                if (frame := holder()) is not None:
                    frame.picture()
            finally:
                request.release()

    def _focus(self) -> None:
        self.give_back()
        try:
            if self._camera.autofocus_cycle(wait=FOCUS_SECONDS):
                self._lens = self._capture()[2].get("LensPosition", self._lens)
        except TimeoutError:  # if the camera itself is silent, the next capture says so
            self._camera.cancel_all_and_flush()
        self._set(AfMode=MANUAL_FOCUS, LensPosition=self._lens)

    def _capture(self) -> tuple[PiFrame, Picture, dict[str, Any]]:
        while True:
            request = self._camera.capture_request(wait=CAPTURE_SECONDS)
            if self._thinner.wants(now := self._clock()):
                break
            request.release()
        try:
            y, u, v = self._planes(request.make_array("lores"))
            metadata = request.get_metadata()
        except Exception:
            request.release()
            raise
        frame = PiFrame(request, y.copy(), now)
        self._lent.append((request, weakref.ref(frame)))
        self.give_back(keep=LENT)
        return frame, glance(y, u, v), metadata

    def _planes(self, yuv420: Picture) -> tuple[Picture, Picture, Picture]:
        """Rows come with their padding, and the chroma rows are half as long."""
        width, height = self._small_size
        u, v = yuv420[height:].reshape(2, height // 2, -1)[:, :, : width // 2]
        return yuv420[:height, :width], u, v

    def _known(self, **controls: object) -> dict[str, object]:
        """Setting a control that the camera lacks is an error."""
        known = self._camera.camera_controls
        return {name: value for name, value in controls.items() if name in known and value is not None}

    def _set(self, **controls: object) -> None:
        self._camera.set_controls(self._known(**controls))
