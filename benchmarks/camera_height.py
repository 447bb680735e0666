"""Print tables of camera heights, from the sizes of the components and each module's field of view."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from companion.rules import GAMES
from vision.render.seating import VIEW_MARGIN
from vision.render.table import SimulatedTable

SEEDS = range(20)
ROOMY = 75  # the percentile of the simulated tables that must fit
MARGINAL = 1.2  # pixels a millimetre; any tilt takes the far side of the table below the readers' limit
ROOM = 100.0  # millimetres from the factories to a board: this gives the 1.07 m that real photos of four players show

Size = tuple[int, int]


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


def one_to_a_side(game: str, players: int, size: Size) -> float:
    """The millimetres that a picture of this shape must span. The first two players face each other along it."""
    table = SimulatedTable(game, players, GAMES[game].factory_count(players), 0, size)
    width, depth = table.box.board_size
    far = max(table.ring + ROOM, width / 2 * (players > 2)) + depth  # from the middle to a board's outer edge
    across = sum(far if players >= seat else max(table.ring, width / 2) for seat in (3, 4))
    return max(2 * far + 2 * VIEW_MARGIN, (across + 2 * VIEW_MARGIN) * size[0] / size[1])


def drawn_close(game: str, players: int, size: Size) -> float:
    """The same, with the boards close to the factories and laid out to suit the picture."""
    widths = []
    for seed in SEEDS:
        table = SimulatedTable(game, players, GAMES[game].factory_count(players), seed, size)
        corners = np.vstack([spot.corners(VIEW_MARGIN) for spot in (*table.board_spots, *table.factory_spots)])
        width, depth = np.ptp(corners, axis=0)
        widths.append(max(width, depth * size[0] / size[1]))
    return float(np.percentile(widths, ROOMY))


def entry(width: float, camera: CameraModule) -> str:
    centimetres = 5 * math.ceil(width / camera.spread / 50)
    resolution = round(camera.size[0] / (10 * centimetres * camera.spread), 1)
    text = f"{centimetres} ({resolution})"
    return f"**{text}**" if resolution < MARGINAL else text


def print_table(width_in_view: Callable[[str, int, Size], float]) -> None:
    print("| Game | Players |", " | ".join(camera.name for camera in CAMERAS), "|")
    print("|---" * (2 + len(CAMERAS)) + "|")
    for game in ("classic", "sintra", "nine-row"):
        for players in (2, 3, 4):
            entries = (entry(width_in_view(game, players, camera.size), camera) for camera in CAMERAS)
            print(f"| `{game}` | {players} |", " | ".join(entries), "|")


if __name__ == "__main__":
    print_table(one_to_a_side)
    print()
    print_table(drawn_close)
