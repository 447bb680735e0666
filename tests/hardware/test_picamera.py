from unittest.mock import Mock

import pytest

from hardware import picamera
from hardware.errors import CameraBusy, CameraLost
from hardware.picamera import PiCamera, choose_mode
from tests.hardware.module import HQ, MODULE_2, MODULE_3, Module


def start(module, **options):
    return PiCamera(load=lambda: module.Picamera2, **options).frames(lambda: module.time)


def run(module, frames, seconds):
    """The last frame."""
    end = module.time + seconds
    return next(frame for frame in frames if frame and frame.time >= end)


def locks(module):
    return [controls for controls in module.history if "ColourGains" in controls]


@pytest.mark.parametrize(
    ("modes", "usual", "largest"),
    [(MODULE_2, (3280, 2464), (3280, 2464)), (MODULE_3, (2304, 1296), (4608, 2592)), (HQ, (2028, 1520), (4056, 3040))],
)
def test_every_module_gets_a_mode_with_its_whole_view(modes, usual, largest):
    assert choose_mode(modes, full_resolution=False)["size"] == usual
    assert choose_mode(modes, full_resolution=True)["size"] == largest
    assert choose_mode(modes, full_resolution=True)["bit_depth"] >= 10


def test_a_small_stream_for_motion_and_a_large_one_for_reading():
    module = Module()
    frame = next(frames := start(module))
    assert module.configuration["sensor"] == {"output_size": (2304, 1296), "bit_depth": 10}
    assert module.configuration["main"]["format"] == "RGB888"
    assert frame.small().shape == (180, 320)
    assert (frame.small() == 120).all()
    assert frame.picture().shape == (1296, 2304, 3)
    frames.close()


@pytest.mark.parametrize(("mains", "period", "exposure"), [(50, 10_000, 20_000), (60, 8333, 24_999)])
def test_it_locks_once_settled_at_whole_flicker_periods_and_as_bright(mains, period, exposure):
    module = Module()
    frames = start(module, mains_hz=mains)
    run(module, frames, 0.5)
    assert not locks(module)
    assert (run(module, frames, 5).small() == 120).all()
    assert len(locks(module)) == 1
    expected = {"AeFlickerMode": 1, "AeFlickerPeriod": period, "ExposureTime": exposure, "AwbEnable": False}
    assert module.controls.items() >= (expected | {"ColourGains": (1.8, 1.6), "AfMode": 0, "LensPosition": 1.1}).items()


@pytest.mark.parametrize("change", [{"light": 0.4}, {"light": 1.7}, {"tint": 9}])
def test_the_locks_are_found_again_when_the_light_changes(change):
    module = Module()
    run(module, frames := start(module), 4)
    vars(module).update(change)
    assert run(module, frames, 8).small().mean() == pytest.approx(120, abs=2)
    assert len(locks(module)) == module.camera.autofocus_cycle.call_count == 2


@pytest.mark.parametrize("switched_at", [4.0, 4.3, 4.6])
@pytest.mark.parametrize("lamp", [(1.2, 2.6), (2.4, 1.3), (1.65, 1.75)], ids=["warm", "cold", "a little warmer"])
def test_white_balance_is_locked_only_once_it_has_caught_up_with_a_new_lamp(lamp, switched_at):
    module = Module()
    run(module, frames := start(module), switched_at)
    module.lamp, module.tint = lamp, 9
    run(module, frames, 12)
    assert len(locks(module)) == 2
    assert module.controls["ColourGains"] == pytest.approx(lamp, rel=0.025)


def test_a_resting_arm_and_a_passing_shadow_leave_the_locks_alone():
    module = Module()
    run(module, frames := start(module), 4)
    module.arm = True
    run(module, frames, 5)
    module.light = 0.4
    run(module, frames, 0.8)
    module.light = 1
    run(module, frames, 3)
    assert len(locks(module)) == 1


def test_a_fixed_focus_module_is_not_asked_to_focus():
    module = Module(MODULE_2, autofocus=False)
    run(module, start(module), 3)
    assert locks(module)
    module.camera.autofocus_cycle.assert_not_called()


@pytest.mark.parametrize("outcome", [[False], TimeoutError])
def test_failed_autofocus_falls_back_on_a_tables_distance(outcome):
    module = Module()
    module.camera.autofocus_cycle.side_effect = outcome
    run(module, start(module), 3)
    assert module.controls["LensPosition"] == picamera.TABLE_DIOPTRES


def test_the_large_picture_is_copied_only_for_a_frame_that_is_kept():
    module = Module(autofocus=False)
    run(module, frames := start(module), 3)
    assert module.history.count("copy") == 0
    kept = next(frames)
    run(module, frames, 3)
    assert module.history.count("copy") == 1
    last = next(frames)
    frames.close()
    assert kept.picture()[0, 0, 0] == last.picture()[0, 0, 0] == 120
    assert module.out == 0


def test_a_time_out_cancels_the_capture_before_the_camera_is_closed():
    module = Module()
    run(module, frames := start(module), 3)
    module.silent = True
    with pytest.raises(CameraLost, match="stopped sending"):
        next(frames)
    assert [call[0] for call in module.camera.method_calls[-3:]] == ["cancel_all_and_flush", "stop", "close"]
    assert module.out == 0


def test_a_camera_that_fails_to_start_and_to_stop_is_still_closed():
    module = Module()
    module.camera.start.side_effect = module.camera.stop.side_effect = RuntimeError("Invalid argument")
    with pytest.raises(CameraLost, match="Invalid argument"):
        next(start(module))
    module.camera.close.assert_called_once()


@pytest.mark.parametrize("error", [RuntimeError("No camera number 0 found"), IndexError()])
def test_no_camera_in_new_and_old_releases(error):
    module = Module()
    module.Picamera2.side_effect = error
    with pytest.raises(CameraLost, match="No Pi camera"):
        next(start(module))


def test_a_usb_camera_is_not_taken_for_a_module():
    module = Module()
    module.Picamera2.global_camera_info.return_value = [{"Id": "/base/scb/pcie@7d500000/usb@0,0-1", "Num": 0}]
    assert not PiCamera(load=lambda: module.Picamera2).is_fitted()
    with pytest.raises(CameraLost, match="No Pi camera"):
        next(start(module))


def test_a_busy_camera():
    module = Module()
    module.Picamera2.side_effect = error = RuntimeError("Camera __init__ sequence did not complete.")
    error.__cause__ = RuntimeError("Failed to acquire camera: Device or resource busy")
    with pytest.raises(CameraBusy, match="Another program"):
        next(start(module))


@pytest.mark.parametrize(
    ("error", "cause"), [(ImportError, "needs picamera2"), (ValueError, "numpy"), (OSError, "apt")]
)
def test_a_missing_or_mismatched_package(monkeypatch, error, cause):
    monkeypatch.setattr(picamera, "import_module", Mock(side_effect=error))
    with pytest.raises(CameraLost, match=cause):
        next(PiCamera().frames(float))
