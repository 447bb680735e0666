"""Print the manual's table of camera heights, from the sizes of the components and each module's field of view."""

import math
from dataclasses import dataclass

import numpy as np

from companion.rules import GAMES
from vision.render.seating import VIEW_MARGIN
from vision.render.table import SimulatedTable

SEEDS = range(20)
ROOMY = 75  # the percentile of the simulated tables that must fit
MARGINAL = 1.2  # pixels a millimetre; any tilt takes the far side of the table below the readers' limit


@dataclass(frozen=True)
class CameraModule:
    name: str
    size: tuple[int, int]
    degrees: float  # across the picture's longer side

    @property
    def spread(self) -> float:
        """The width in view for each millimetre of height."""
        return 2 * math.tan(math.radians(self.degrees / 2))


CAMERAS = (
    CameraModule("Module 3", (2304, 1296), 66),
    CameraModule("Module 3 Wide", (2304, 1296), 102),
    CameraModule("Module 2", (3280, 2464), 62.2),
    CameraModule("HQ, 6 mm lens", (2028, 1520), math.degrees(2 * math.atan(6.287 / 2 / 6))),  # a sensor 6.287 mm wide
    CameraModule("1080p webcam, 70° diagonal", (1920, 1080), 62.8),
)


def width_in_view(game: str, players: int, size: tuple[int, int]) -> float:
    """The millimetres that a picture of this shape must span."""
    widths = []
    for seed in SEEDS:
        table = SimulatedTable(game, players, GAMES[game].factory_count(players), seed, size)
        corners = np.vstack([spot.corners(VIEW_MARGIN) for spot in (*table.board_spots, *table.factory_spots)])
        width, depth = np.ptp(corners, axis=0)
        widths.append(max(width, depth * size[0] / size[1]))
    return float(np.percentile(widths, ROOMY))


def entry(game: str, players: int, camera: CameraModule) -> str:
    centimetres = 5 * math.ceil(width_in_view(game, players, camera.size) / camera.spread / 50)
    resolution = round(camera.size[0] / (10 * centimetres * camera.spread), 1)
    text = f"{centimetres} ({resolution})"
    return f"**{text}**" if resolution < MARGINAL else text


if __name__ == "__main__":
    print("| Game | Players |", " | ".join(camera.name for camera in CAMERAS), "|")
    print("|---" * (2 + len(CAMERAS)) + "|")
    for game in ("classic", "sintra", "nine-row"):
        for players in (2, 3, 4):
            print(f"| `{game}` | {players} |", " | ".join(entry(game, players, camera) for camera in CAMERAS), "|")
