"""A seeded table with a game laid out on it, under a camera."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, project, rigid
from vision.reading import MARKER
from vision.render.box import Box
from vision.render.heaps import find_room
from vision.render.scene import Cell, Loose, Push, Scene
from vision.render.seating import VIEW_MARGIN, Spot, free_spot, hang_camera, ring_of_factories, seat_boards

if TYPE_CHECKING:
    from vision.render.painter import Painter

BOXES = {
    "classic": "vision.render.classic.box:ClassicBox",
    "classic-grey": "vision.render.classic.box:GreyBox",
    "nine-row": "vision.render.nine_row.box:NineRowBox",
    "sintra": "vision.render.sintra.box:SintraBox",
}
LID = 150.0  # millimetres across
USUAL_TILT, HARD_TILT = 25.0, 55.0


def open_box(game: str, rng: Generator, players: int) -> Box:
    module, name = BOXES[game].split(":")
    make: Callable[[Generator, int], Box] = getattr(import_module(module), name)
    return make(rng, players)


def pushed(spot: Spot, push: Push) -> Spot:
    return Spot(spot.x + push.x, spot.y + push.y, spot.angle + push.angle, spot.size)


class SimulatedTable:
    """Places are in the table's millimetres, before any push. The same arguments always give the same table."""

    centre: Point = (0.0, 0.0)

    def __init__(
        self,
        game: str,
        players: int,
        factories: int,
        seed: int,
        size: tuple[int, int] = (2304, 1296),
        hard: bool = False,
        clutter: bool = False,
    ) -> None:
        self.game, self.seed, self.size, self.hard, self.clutter = game, seed, size, hard, clutter
        self.box = open_box(game, self.random("box"), players)
        rng, mat, across = self.random("seats"), self.box.centre_mat, self.box.factory.size[0]
        self._aspect = size[0] / size[1]
        self._centre_radius = min(mat.size) / 2 if mat else 20 + 16 * (3 * factories + 1) ** 0.5
        clear = max(mat.size) / 2 if mat else self._centre_radius
        self.factory_spots = ring_of_factories(rng, factories, across, clear)
        self.ring = max((float(np.hypot(spot.x, spot.y)) for spot in self.factory_spots), default=clear) + across / 2
        self.board_spots = seat_boards(rng, players, self.box.board_size, self.ring, self._aspect)
        self.lid_spot = free_spot(rng, (LID, LID), self.board_spots, self.ring, self._aspect)

    def random(self, purpose: str) -> Generator:
        """A stream of its own for each purpose, so that the order of calls changes nothing."""
        return np.random.default_rng([self.seed, *purpose.encode()])

    def board(self, seat: int) -> Point:
        return self.board_spots[seat].x, self.board_spots[seat].y

    def cell(self, seat: int, cell: Cell) -> Point:
        x, y = project(self.board_spots[seat].pose, [self.box.cell(seat, cell)])[0]
        return float(x), float(y)

    def factory(self, index: int) -> Point:
        return self.factory_spots[index].x, self.factory_spots[index].y

    @property
    def lid(self) -> Point:
        """Where discards go. The lid is drawn, and kept in view, only on a cluttered table."""
        return self.lid_spot.x, self.lid_spot.y

    def seat(self, seat: int) -> Point:
        """Where that player's shoulder is."""
        spot = self.board_spots[seat]
        x, y = project(spot.pose, [(spot.size[0] * 0.7, spot.size[1] + 300)])[0]
        return float(x), float(y)

    def drop(
        self, heap: Sequence[Loose], colour: str, rng: Generator, on: Literal["factory", "centre", "lid"] = "factory"
    ) -> Loose:
        """A piece at a free place in this heap."""
        size = self._piece_size
        if on == "factory":
            radius = self.box.factory.size[0] / 2
            return find_room(heap, colour, rng, size, radius - 0.75 * size, radius - 0.35 * size)
        if on == "lid":
            return find_room(heap, colour, rng, size, 30, LID / 2 - 0.8 * size, square=True)
        return find_room(heap, colour, rng, size, 28 + 9 * len(heap) ** 0.5, self._centre_radius - 0.5 * size)

    @cached_property
    def _piece_size(self) -> float:
        return max(self.box.look(MARKER).size, 20.0)

    @cached_property
    def side_spot(self) -> Spot | None:
        """Where the shared score board lies, if the game has one."""
        side = self.box.side_board([0] * len(self.board_spots), {})
        taken = [*self.board_spots, *[self.lid_spot] * self.clutter]
        return free_spot(self.random("side"), side[0].size, taken, self.ring, self._aspect) if side else None

    @cached_property
    def spots(self) -> list[Spot]:
        """Everything that must be in view."""
        side = [self.side_spot] if self.side_spot else []
        return [*self.board_spots, *self.factory_spots, *side, *[self.lid_spot] * self.clutter]

    @cached_property
    def plane(self) -> Plane:
        """The table in the picture, before any nudge."""
        rng = self.random("camera")
        tilt = rng.uniform(USUAL_TILT, HARD_TILT) if self.hard else rng.uniform(0, USUAL_TILT)
        upright = [Spot(spot.x, spot.y, 0, spot.size) if spot in self.factory_spots else spot for spot in self.spots]
        return hang_camera(rng, np.vstack([spot.corners(VIEW_MARGIN) for spot in upright]), self.size, tilt)

    def nudged_plane(self, scene: Scene) -> Plane:
        """The table in this scene's picture. A nudge slides and turns the camera by millimetres and degrees."""
        return self.plane.moved(rigid(scene.nudge.x, scene.nudge.y, scene.nudge.angle))

    def board_pose(self, seat: int, scene: Scene) -> Array:
        """From a board's millimetres to the table's, as it lies in this scene."""
        return pushed(self.board_spots[seat], scene.boards[seat].push).pose

    def board_plane(self, seat: int, scene: Scene) -> Plane:
        return self.nudged_plane(scene).moved(self.board_pose(seat, scene))

    def draw(self, scene: Scene) -> Picture:
        """The camera's picture. It never changes afterwards and may be handed out again, so copy it to draw on it."""
        return self._painter.shoot(scene)

    @cached_property
    def _painter(self) -> "Painter":
        from vision.render.painter import Painter

        return Painter(self)
