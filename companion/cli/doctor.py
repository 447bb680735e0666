"""`companion doctor`"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import click

from companion.cli.options import data_dir_option, json_option
from companion.cli.output import say, say_error, say_json
from companion.cli.play import NO_CAMERA
from companion.doctor import computer, devices
from companion.doctor.findings import Finding, Health
from companion.doctor.service import check_service, find_service
from companion.settings import Settings, SettingsFile, settings_path
from hardware.gpio import GpioPanel
from hardware.gpio_chip import is_a_pi
from hardware.speaker import Speaker
from ui import display


@click.command()
@click.option("--camera", metavar="SOURCE", help="Check this camera instead of the one in the settings.")
@click.option("--panel", is_flag=True, help="Also blink the LED, sound the buzzer and wait for each button.")
@data_dir_option
@json_option
def command(camera: str | None, panel: bool, data_dir: Path, as_json: bool) -> None:
    """Check the settings, storage, camera, display, touch, sound and GPIO, and say how to fix what is wrong.

    Exits 1 if anything has a fault.
    """
    findings = []
    for finding in examine(data_dir, camera, panel):
        findings.append(finding)
        if not as_json:
            say(f"{'FAULT' if finding.health == Health.FAULT else finding.health:6}{finding.part:11}{finding.message}")
            if finding.fix:
                say(f"{'':17}{finding.fix}")
    if as_json:
        say_json([asdict(finding) for finding in findings])
    if any(finding.health == Health.FAULT for finding in findings):
        click.get_current_context().exit(1)


def examine(data_dir: Path, camera: str | None, wiring: bool) -> Iterator[Finding]:
    yield (libraries := computer.check_libraries())
    finding, settings = computer.check_settings(SettingsFile(settings_path(data_dir)))
    yield finding
    if libraries.health == Health.OK:
        yield computer.check_storage(data_dir)
    if power := computer.check_power():
        yield power
    if service := find_service():
        yield from check_service(service)
    held = service is not None and service.running
    source = settings.camera if camera is None else camera
    if source.strip().lower() == NO_CAMERA:
        yield Finding("camera", Health.NOTE, "None is used, so moves are entered on the screen.")
    elif source.strip().lower() == "phone":
        yield Finding("camera", Health.NOTE, "A phone is the camera.", "Aim it from the table's page, during `play`.")
    elif libraries.health == Health.OK and (camera is not None or not held):
        from hardware.cameras import open_feed

        yield devices.check_camera(lambda: open_feed(source, settings.camera_options))
    if service.on_console if service else display.driver() == "kmsdrm":
        yield devices.check_touch()
    yield devices.check_sound(Speaker(settings.speaker))
    if not held:
        yield devices.check_display()
        yield from _examine_panel(settings, wiring)


def _examine_panel(settings: Settings, wiring: bool) -> Iterator[Finding]:
    with closing(GpioPanel(lambda press: None, settings.pins)) as panel:
        yield (gpio := devices.check_gpio(panel, is_a_pi()))
        if wiring and gpio.health == Health.OK:
            yield devices.try_panel(panel, say_error)
