"""Where everything lies on a seeded table, and where its camera hangs."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Point
from vision.geometry.plane import Plane, project, rigid
from vision.reading import MARKER
from vision.render.barrel import Barrel
from vision.render.boxes import open_box
from vision.render.heaps import find_room
from vision.render.restless import Restless
from vision.render.scene import Cell, Loose, Push, Scene
from vision.render.seating import (
    VIEW_MARGIN,
    Spot,
    against_the_edge,
    factories_aside,
    free_spot,
    hang_camera,
    ring_of_factories,
    seat_boards,
)

LID = 150.0  # millimetres across
USUAL_TILT, HARD_TILT = 25.0, 55.0
CROPPED_TILT = 12.0  # steeper, and the picture's edge runs too far askew to cut off a whole floor
CROP = (22.0, 29.0)  # millimetres in view below the last row's middle; a floor's tiles may begin at 28
HANDHELD_ROOM, CROPPED_ROOM, SWAY_ROOM = 0.04, 0.002, 0.007  # how far the picture may move, in its longer sides


def pushed(spot: Spot, push: Push) -> Spot:
    return Spot(spot.x + push.x, spot.y + push.y, spot.angle + push.angle, spot.size)


class TablePlan:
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
        restless: Collection[Restless] = (),
    ) -> None:
        self.restless = frozenset(restless)
        self.game, self.seed, self.size, self.hard, self.clutter = game, seed, size, hard, clutter
        self.box = open_box(game, self.random("box"), players, restless)
        rng, mat, across = self.random("seats"), self.box.centre_mat, self.box.factory.size[0]
        self._aspect = size[0] / size[1]
        self._centre_radius = min(mat.size) / 2 if mat else 20 + 16 * (3 * factories + 1) ** 0.5
        clear = max(mat.size) / 2 if mat else self._centre_radius
        if Restless.ASIDE in restless:
            self.factory_spots, self.centre = factories_aside(rng, factories, across, clear)
        else:
            self.factory_spots = ring_of_factories(rng, factories, across, clear)
        self.ring = max((float(np.hypot(spot.x, spot.y)) for spot in self.factory_spots), default=clear) + across / 2
        self.ring = max(self.ring, float(np.hypot(*self.centre)) + clear)
        self.heap_radius = max(across / 2, 0.8 * self._centre_radius)  # pieces lie this near a heap's middle
        self.board_spots = seat_boards(rng, players, self.box.board_size, self.ring, self._aspect)
        cropped = Restless.CROPPED in restless
        self._lanes = [spot.deepened(1000) for spot in self.board_spots if cropped]  # along which boards will slide
        self.lid_spot = free_spot(rng, (LID, LID), self.board_spots, self.ring, self._aspect, self._lanes)

        rng = self.random("restless")
        self.barrel = Barrel(size, rng.uniform(0.04, 0.18) if Restless.WIDE in restless else 0.0)
        room = HANDHELD_ROOM if Restless.HANDHELD in restless else SWAY_ROOM
        self.shake_room = max(size) * (CROPPED_ROOM if cropped else room)  # pixels
        self._overlap = rng.uniform(0.03, 0.16)  # of a piece in a heaped centre; more can bury one among several
        self._depth = self.box.cell(0, self.box.last_row)[1] + rng.uniform(*CROP)
        if cropped:
            self.board_spots = [against_the_edge(spot, self._depth, self.in_view) for spot in self.board_spots]
            del self.spots  # the camera was hung over the boards' old places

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
        if Restless.HEAPED in self.restless:
            return find_room(heap, colour, rng, size * (1 - self._overlap), 8, self._centre_radius - 0.5 * size)
        return find_room(heap, colour, rng, size, 28 + 9 * len(heap) ** 0.5, self._centre_radius - 0.5 * size)

    @cached_property
    def _piece_size(self) -> float:
        return max(self.box.look(MARKER).size, 20.0)

    @cached_property
    def side_spot(self) -> Spot | None:
        """Where the shared score board lies, if the game has one."""
        side = self.box.side_board([0] * len(self.board_spots), {})
        taken = [*self.board_spots, *[self.lid_spot] * self.clutter]
        if not side:
            return None
        return free_spot(self.random("side"), side[0].size, taken, self.ring, self._aspect, self._lanes)

    @cached_property
    def stack_spot(self) -> Spot | None:
        """Where empty factories are stacked, if they are, and if that is in view."""
        rng = self.random("stack")
        if Restless.STACKED not in self.restless or rng.random() < 0.3:
            return None
        taken = [*self.board_spots, *filter(None, [self.side_spot]), *[self.lid_spot] * self.clutter]
        return free_spot(rng, self.box.factory.size, taken, self.ring, self._aspect, self._lanes)

    @cached_property
    def spots(self) -> list[Spot]:
        """Everything that must be in view."""
        others = [spot for spot in (self.side_spot, self.stack_spot) if spot]
        if Restless.ASIDE in self.restless:
            others.append(Spot(*self.centre, 0, (2 * self._centre_radius,) * 2))
        return [*self.board_spots, *self.factory_spots, *others, *[self.lid_spot] * self.clutter]

    @cached_property
    def plane(self) -> Plane:
        """The table in a steady pinhole camera's picture, before any nudge."""
        rng, cropped = self.random("camera"), Restless.CROPPED in self.restless
        usual = CROPPED_TILT if cropped else USUAL_TILT
        tilt = rng.uniform(USUAL_TILT, HARD_TILT) if self.hard else rng.uniform(0, usual)
        spots = [Spot(spot.x, spot.y, 0, spot.size) if spot in self.factory_spots else spot for spot in self.spots]
        if cropped:
            spots = [spot.deepened(self._depth - VIEW_MARGIN) if spot in self.board_spots else spot for spot in spots]
        room = 0.8 * self.shake_room if Restless.HANDHELD in self.restless else 0.0
        return hang_camera(rng, np.vstack([spot.corners(VIEW_MARGIN) for spot in spots]), self.barrel, tilt, room)

    def in_view(self, points: Array) -> Array:
        """Which points of the table are in the picture while the camera is at rest."""
        pixels = self.barrel.bent(self.plane.pixels(points))
        return np.asarray(((pixels >= 0) & (pixels < self.size)).all(axis=1))

    def least_resolution(self) -> float:
        """Pixels a millimetre at the middle of the board that is seen worst, along its worse side."""
        steps = np.array([(0, 0), (1, 0), (0, 1)])
        seen = [self.barrel.bent(self.plane.pixels(steps + self.board(seat))) for seat in range(len(self.board_spots))]
        return min(float(np.linalg.norm(own[1:] - own[0], axis=1).min()) for own in seen)

    def nudged_plane(self, scene: Scene) -> Plane:
        """The table in this scene's picture. A nudge slides and turns the camera by millimetres and degrees."""
        return self.plane.moved(rigid(scene.nudge.x, scene.nudge.y, scene.nudge.angle))

    def board_pose(self, seat: int, scene: Scene) -> Array:
        """From a board's millimetres to the table's, as it lies in this scene."""
        return pushed(self.board_spots[seat], scene.boards[seat].push).pose

    def board_plane(self, seat: int, scene: Scene) -> Plane:
        return self.nudged_plane(scene).moved(self.board_pose(seat, scene))
