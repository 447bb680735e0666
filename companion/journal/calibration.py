"""What people have told the camera: the corners that they dragged and the colours that they taught."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from companion.errors import StorageError
from companion.saving import save_whole
from vision.palette import Palette

FILE_NAME = "calibration.json"
VERSION = 1
MOST_BYTES = 100_000  # a real one has under a thousand

Corners: TypeAlias = tuple[tuple[tuple[float, float], ...], ...]  # for each board, four points in pixels


@dataclass(frozen=True)
class Calibration:
    corners: Corners = ()
    palette: Palette | None = None
    picture_size: tuple[int, int] | None = None  # of the picture on which the corners were dragged


UNCALIBRATED = Calibration()


def load_calibration(folder: Path) -> Calibration:
    """What is stored in this folder, if anything is."""
    path = folder / FILE_NAME
    try:
        with path.open("rb") as file:
            stored = json.loads(file.read(MOST_BYTES))
        if stored["version"] > VERSION:
            raise StorageError(f"{path} was written by a newer Azul Companion. Upgrade, or delete it.")
        corners = tuple(tuple((float(x), float(y)) for x, y in board) for board in stored.get("corners", ()))
        if not all(len(board) == 4 and math.isfinite(sum(map(sum, board))) for board in corners):
            raise ValueError
        palette = Palette.from_fields(stored["palette"]) if stored.get("palette") else None
        width, height = stored.get("picture_size") or (0, 0)
        return Calibration(corners, palette, (int(width), int(height)) if width else None)
    except (FileNotFoundError, NotADirectoryError):
        return UNCALIBRATED
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, AttributeError, KeyError, OverflowError, RecursionError) as error:
        raise StorageError(
            f"{path} is damaged. Delete it, then drag the corners or teach the colours again."
        ) from error


def calibration_json(calibration: Calibration) -> str:
    stored = {
        "version": VERSION,
        "corners": calibration.corners,
        "picture_size": calibration.picture_size,
        "palette": calibration.palette and calibration.palette.fields(),
    }
    return json.dumps(stored)


def save_calibration(folder: Path, calibration: Calibration) -> None:
    """All or nothing, even through a power cut."""
    path = folder / FILE_NAME
    try:
        save_whole(path, calibration_json(calibration))
    except OSError as error:
        raise StorageError(f"Cannot save {path}: {error.strerror}.") from error
