"""Where boards, factories and odds and ends lie on a simulated table, and where its camera hangs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Point
from vision.geometry.plane import Lens, Plane, project, rectangle, rigid
from vision.render.barrel import Barrel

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

    def touches(self, other: "Spot", margin: float = 0.0) -> bool:
        ours, theirs = self.corners(margin).astype(np.float32), other.corners().astype(np.float32)
        return bool(cv2.intersectConvexConvex(ours, theirs)[0] > 0)

    def deepened(self, depth: float) -> "Spot":
        """With the same top edge, and this far to its bottom edge."""
        x, y = project(self.pose, [(self.size[0] / 2, depth / 2)])[0].tolist()
        return Spot(x, y, self.angle, (self.size[0], depth))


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


def factories_aside(rng: Generator, count: int, across: float, centre_radius: float) -> tuple[list[Spot], Point]:
    """Factories in rows, an arc or a cluster, and the centre beside them. The whole lies about the origin."""
    pitch, plan = across + rng.uniform(3, 22), rng.choice(["rows", "rows", "arc", "cluster"])
    clear = centre_radius + across / 2 + rng.uniform(12, 35)
    if plan == "arc":
        step = min(2 * np.arcsin(pitch / 2 / clear), np.radians(rng.uniform(150, 200)) / max(count - 1, 1))
        turns = step * np.arange(count)
        places = max(clear, pitch / 2 / np.sin(step / 2)) * np.column_stack([np.cos(turns), np.sin(turns)])
    else:
        places = _rows(rng, count, pitch) if plan == "rows" else _cluster(rng, count, pitch)
        places = places - places.mean(axis=0) + (rng.uniform(-0.5, 0.5) * pitch, 0)
        while np.linalg.norm(places, axis=1).min() < clear or places[:, 1].min() < 0:
            places[:, 1] += 4
    places = places + rng.uniform(-1, 1, places.shape) * (pitch - across) / 3
    rim = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6])
    outline = np.vstack([rim * centre_radius, *(place + rim * across / 2 for place in places)])
    (x, y), _ = cv2.minEnclosingCircle(outline.astype(np.float32))
    pose = rigid(angle=90 * rng.integers(4) + rng.uniform(-20, 20)) @ rigid(-x, -y)
    x, y = project(pose, [(0, 0)])[0].tolist()
    return [Spot(a, b, rng.uniform(0, 360), (across, across)) for a, b in project(pose, places).tolist()], (x, y)


def _rows(rng: Generator, count: int, pitch: float) -> Array:
    rows = np.array_split(np.arange(count), rng.choice([2, 3] if count > 5 else [1, 2, 2]))
    return np.array([(pitch * (at - row.mean()), pitch * level) for level, row in enumerate(rows) for at in row])


def _cluster(rng: Generator, count: int, pitch: float) -> Array:
    """Each is laid against one that is there already, fairly near the first."""
    places = np.zeros((1, 2))
    while len(places) < count:
        turns = rng.uniform(0, 2 * np.pi, 16)
        tries = places[rng.integers(len(places), size=16)] + pitch * np.column_stack([np.cos(turns), np.sin(turns)])
        free = tries[np.linalg.norm(tries[:, None] - places, axis=2).min(axis=1) > pitch - 0.01]
        places = np.vstack([places, free[np.argsort(np.linalg.norm(free, axis=1))[:1]]])
    return places


def against_the_edge(spot: Spot, depth: float, in_view: Callable[[Array], Array]) -> Spot:
    """The board slid towards its player, and turned a little, until only `depth` of it is in the picture."""
    slides, best, furthest = np.arange(-30.0, 700.0), spot, -np.inf
    way = rigid(angle=spot.angle)[:2, 1]
    for turn in sorted(np.arange(-8, 8.1, 0.5).tolist(), key=abs):
        kept = replace(spot, angle=spot.angle + turn).deepened(depth).corners()
        kept = np.vstack([kept, (kept[2] + kept[3]) / 2])
        fits = in_view((kept + slides[:, None, None] * way).reshape(-1, 2)).reshape(len(slides), -1).all(axis=1)
        if fits.any() and (slide := slides[fits][-1]) > furthest:
            best, furthest = Spot(spot.x + slide * way[0], spot.y + slide * way[1], spot.angle + turn, spot.size), slide
    return best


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


def free_spot(
    rng: Generator, size: Point, taken: list[Spot], ring: float, aspect: float, kept_clear: Sequence[Spot] = ()
) -> Spot:
    """A place clear of everything, which widens the view as little as it can."""
    known = np.vstack([[(-ring, -ring), (ring, ring)], *(spot.corners() for spot in taken)])
    low, high = known.min(axis=0), known.max(axis=0)
    half = np.array(size) / 2
    middles = rng.uniform(low - 2 * half - 90, high + 2 * half + 90, (600, 2))
    steps = np.linspace(-1, 1, 5)
    probes = (middles[:, None] + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2) * half).reshape(-1, 2)
    distances = [spot.distance(probes) for spot in (*taken, *kept_clear)]
    room = np.min([np.linalg.norm(probes, axis=1) - ring - 25, *distances], axis=0)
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


def hang_camera(rng: Generator, points: Array, barrel: Barrel, tilt: float, room: float = 0.0) -> Plane:
    """A camera as close as it can be with all these points in view, and `room` pixels to spare all round."""
    size = barrel.size
    frame = np.array(size, float) - 2 * room
    lens = Lens(rng.uniform(0.68, 1.0) * max(size), (size[0] / 2, size[1] / 2))
    bearing, roll = rng.uniform(-25, 25) + 180 * (tilt < 12 and rng.random() < 0.5), rng.uniform(-2.5, 2.5)
    target, distance = points.mean(axis=0), 3 * float(np.ptp(points, axis=0).max())
    for _ in range(14):
        plane = look_at(lens, (target[0], target[1]), distance, tilt, bearing, roll)
        seen = barrel.bent(plane.pixels(points))
        target = plane.millimetres(barrel.straightened((seen.min(axis=0) + seen.max(axis=0))[None] / 2))[0]
        distance *= float((np.ptp(seen, axis=0) / frame).max() / 0.99) ** 0.6
    return plane
