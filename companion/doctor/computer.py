"""Checks of the computer: libraries, settings, storage and the power supply."""

import os
import platform
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

from companion.doctor.findings import Finding, Health
from companion.errors import CompanionError
from companion.settings import Settings, SettingsError, SettingsFile

LEAST_FREE_MB = 50  # a game takes a few kilobytes; the system needs the rest
HOT_CELSIUS = 80  # where a Pi starts to slow itself down


def check_libraries() -> Finding:
    versions = [f"Python {platform.python_version()}"]
    for name, module in (("numpy", "numpy"), ("OpenCV", "cv2"), ("PyAV", "av"), ("Pillow", "PIL")):
        try:
            versions.append(f"{name} {import_module(module).__version__}")
        except (ImportError, ValueError, AttributeError) as error:
            fix = "Install again: `sudo ./install.sh` on a Raspberry Pi, `make clean setup` elsewhere."
            return Finding("libraries", Health.FAULT, f"{name} does not load ({error}).", fix)
    return Finding("libraries", Health.OK, ", ".join(versions) + ".")


def check_settings(file: SettingsFile) -> tuple[Finding, Settings]:
    """With the settings, or the defaults if they cannot be used."""
    try:
        settings = file.load()
    except SettingsError as error:
        return Finding.fault("settings", error), Settings()
    if file.others_may_read:
        fix = f"It may hold a camera's password: run `chmod 600 {file.path}` as its owner."
        return Finding("settings", Health.NOTE, f"Other users can read {file.path}.", fix), settings
    where = str(file.path) if file.path.exists() else f"The defaults; `companion play` will write them to {file.path}"
    return Finding("settings", Health.OK, f"{where}."), settings


def check_storage(folder: Path) -> Finding:
    from companion.journal.calibration import load_calibration
    from companion.journal.inventory import take_inventory

    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        free_mb = shutil.disk_usage(nearest).free // 10**6
        if free_mb < LEAST_FREE_MB:
            fix = "Delete old recordings, or run `sudo apt clean`."
            return Finding("storage", Health.FAULT, f"Only {free_mb} MB are free in {nearest}.", fix)
        with tempfile.TemporaryFile(dir=nearest) as probe:
            probe.write(b"azul")
            probe.flush()
        inventory = take_inventory(folder)
        load_calibration(folder)
    except CompanionError as error:
        return Finding.fault("storage", error)
    except OSError as error:
        fix = "Make this user its owner, or choose another folder with --data-dir."
        return Finding("storage", Health.FAULT, f"Cannot write in {folder}: {error.strerror}.", fix)
    if inventory.to_rescue:
        fix = "`companion play` rescues them, if it may read that file and the disk has room."
        return Finding("storage", Health.FAULT, f"The games in {inventory.to_rescue[0]} have not been rescued.", fix)
    games = len(inventory.games)
    return Finding("storage", Health.OK, f"{folder} holds {games} game{'s' * (games != 1)}; {free_mb} MB are free.")


def check_power(system: Path = Path("/sys/class")) -> Finding | None:
    """None on anything but a Raspberry Pi."""
    sensors = {_text(folder / "name"): folder for folder in system.glob("hwmon/*")}
    if "rpi_volt" not in sensors:
        return None
    if _text(sensors["rpi_volt"] / "in0_lcrit_alarm") == "1":
        return Finding("power", Health.FAULT, "The supply's voltage is too low.", "Use the official power supply.")
    celsius = int(_text(system / "thermal/thermal_zone0/temp") or 0) // 1000
    if celsius >= HOT_CELSIUS:
        fix = "Open the case, or fit a heat sink or a fan."
        return Finding("power", Health.NOTE, f"The processor is at {celsius} °C, and slows itself down.", fix)
    return Finding("power", Health.OK, f"The voltage is good, and the processor is at {celsius} °C.")


def _text(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
