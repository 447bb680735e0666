"""Where boards, factories and odds and ends lie on a simulated table, and where its camera hangs."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Point
from vision.geometry.plane import Lens, Plane, project, rectangle, rigid

ELBOW_ROOM = 34.0  # millimetres between things, so that one can be pushed without landing on another
VIEW_MARGIN = 28.0  # millimetres in view beyond everything, for pushes and nudges


@dataclass(frozen=True)
class Spot:
    """A rectangle on the table, by its middle."""

    x: float
    y: float
    angle: float
    size: Point

    @property
    def pose(self) -> Array:
        """From millimetres off its top left corner to the table's."""
        pose: Array = rigid(self.x, self.y, self.angle) @ rigid(-self.size[0] / 2, -self.size[1] / 2)
        return pose

    def corners(self, margin: float = 0.0) -> Array:
        return project(self.pose, rectangle(self.size[0] + 2 * margin, self.size[1] + 2 * margin) - margin)

    def distance(self, points: Array) -> Array:
        """How far outside it each point is."""
        local = project(np.linalg.inv(rigid(self.x, self.y, self.angle)), points)
        beyond: Array = np.linalg.norm(np.maximum(np.abs(local) - np.array(self.size) / 2, 0), axis=1)
        return beyond


def ring_of_factories(rng: Generator, count: int, across: float, centre_radius: float) -> list[Spot]:
    """Factories round the centre, clockwise, a little uneven."""
    radius = max(centre_radius + across / 2 + 16, (across + 24) / (2 * np.sin(np.pi / max(count, 2))))
    turns = rng.uniform(0, 2 * np.pi) + np.arange(count) * 2 * np.pi / max(count, 1)
    slack = min((2 * radius * np.sin(np.pi / max(count, 2)) - across - 18) / 2, 14) / radius
    turns += rng.uniform(-slack, slack, count)
    radii = radius + rng.uniform(0, 10, count)
    return [
        Spot(float(r * np.cos(turn)), float(r * np.sin(turn)), rng.uniform(0, 360), (across, across))
        for r, turn in zip(radii, turns, strict=True)
    ]


def seat_boards(rng: Generator, players: int, size: Point, ring: float, aspect: float) -> list[Spot]:
    """Boards facing their players outside a circle, clockwise, in one of the plans that suit the picture's shape."""
    width, height = size
    reach = ring + ELBOW_ROOM

    def beside(side: int, level: int, turned: bool) -> tuple[float, float, float]:
        across, along = (height, width) if turned else (width, height)
        angle = -90.0 * side if turned else 180.0 * (level < 0)
        return side * (reach + across / 2), level * (along / 2 + ELBOW_ROOM * 0.7), angle

    near, far = (0.0, reach + height / 2, 0.0), (0.0, -reach - height / 2, 180.0)
    plans = []
    for turned in (True, False):
        left, right = beside(-1, 0, turned), beside(1, 0, turned)
        corners = [beside(side, level, turned) for side in (-1, 1) for level in (-1, 1)]
        plans += {
            1: [[left], [near]],
            2: [[left, right], [near, far]],
            3: [[left, *corners[2:]], [*corners[:2], right], [left, right, near]],
            4: [corners, [left, right, near, far]],
        }[players]
    laid, spans = [], []
    for plan in plans:
        spots = [Spot(x + rng.uniform(-6, 6), y + rng.uniform(-6, 6), a + rng.uniform(-4, 4), size) for x, y, a in plan]
        if any(a.distance(b.corners()).min() < 12 for a in spots for b in spots if a is not b):
            continue
        extent = np.ptp(np.vstack([[(-ring, -ring), (ring, ring)], *(spot.corners() for spot in spots)]), axis=0)
        laid.append(spots)
        spans.append(max(extent[0] / aspect, extent[1]) * rng.uniform(1, 1.25))
    clockwise = sorted(laid[int(np.argmin(spans))], key=lambda spot: np.arctan2(spot.y, spot.x))
    first = int(rng.integers(players))
    return clockwise[first:] + clockwise[:first]


def free_spot(rng: Generator, size: Point, taken: list[Spot], ring: float, aspect: float) -> Spot:
    """A place clear of everything, which widens the view as little as it can."""
    known = np.vstack([[(-ring, -ring), (ring, ring)], *(spot.corners() for spot in taken)])
    low, high = known.min(axis=0), known.max(axis=0)
    half = np.array(size) / 2
    middles = rng.uniform(low - 2 * half - 90, high + 2 * half + 90, (600, 2))
    steps = np.linspace(-1, 1, 5)
    probes = (middles[:, None] + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2) * half).reshape(-1, 2)
    room = np.min([np.linalg.norm(probes, axis=1) - ring - 25, *(spot.distance(probes) for spot in taken)], axis=0)
    extent = np.maximum(high, middles + half) - np.minimum(low, middles - half)
    cost = np.maximum(extent[:, 0] / aspect, extent[:, 1]) + 1e4 * (room.reshape(600, -1).min(axis=1) < ELBOW_ROOM)
    x, y = middles[cost.argmin()]
    return Spot(float(x), float(y), rng.uniform(-4, 4), size)


def look_at(lens: Lens, target: Point, distance: float, tilt: float, bearing: float, roll: float) -> Plane:
    """The table from `distance` away, `tilt` degrees off straight down. Bearing 0 is from the side of greatest y."""
    c, s = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    turn = rigid(angle=roll + bearing) @ np.array([[1, 0, 0], [0, c, s], [0, -s, c]]) @ rigid(angle=-bearing)
    shift = np.array([0, 0, distance]) - turn[:, :2] @ target
    return Plane(lens.matrix @ np.column_stack([turn[:, :2], shift]) / distance, lens.matrix @ -turn[:, 2] / distance)


def hang_camera(rng: Generator, points: Array, size: tuple[int, int], tilt: float) -> Plane:
    """A camera as close as it can be with all these points in view."""
    frame = np.array(size, float)
    lens = Lens(rng.uniform(0.68, 1.0) * max(size), (size[0] / 2, size[1] / 2))
    bearing, roll = rng.uniform(-25, 25) + 180 * (tilt < 12 and rng.random() < 0.5), rng.uniform(-2.5, 2.5)
    target, distance = points.mean(axis=0), 3 * float(np.ptp(points, axis=0).max())
    for _ in range(14):
        plane = look_at(lens, (target[0], target[1]), distance, tilt, bearing, roll)
        seen = plane.pixels(points)
        target = plane.millimetres((seen.min(axis=0) + seen.max(axis=0))[None] / 2)[0]
        distance *= float((np.ptp(seen, axis=0) / frame).max() / 0.99) ** 0.6
    return plane
