"""Hands that lie on boards and heads that lean over them, timed so that a watcher still sees all that happens."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from companion.rules import Cell, Game
from companion.simulation.timeline import SceneTimeline
from vision.arrays import Array
from vision.geometry.plane import project
from vision.render.restless import Restless
from vision.render.scene import Cover, Scene
from vision.render.table import SimulatedTable
from vision.render.wander import Wander

CLEARANCE = 26.0  # millimetres from a cell's middle that count as hiding it: half a tile, and the most a hand fidgets
WITHDRAWN = 420.0  # millimetres back along the arm or the neck, from which it comes and to which it goes
LIFT_SECONDS = 0.8  # a hand is off a cell this long before the cell changes
SHOWN_SECONDS = (1.3, 3.0)  # a change is left in view this long
LATEST_SECONDS = 5.0  # a head may hide a change for this long first
SHORTEST_STAY = 1.8  # seconds


class MustShow(NamedTuple):
    """Points of the table that nothing may lie over during this time."""

    start: float
    end: float
    points: Array


@dataclass(frozen=True, eq=False)
class Stay:
    """One hand or head, from coming to going."""

    cover: Cover
    start: float
    end: float
    travel: float  # seconds to come, and to go
    fidget: float  # millimetres
    wander: Wander

    def at(self, time: float) -> Cover:
        (x, y), (far_x, far_y) = self.cover.at, self.cover.towards
        away = max(1 - min(time - self.start, self.end - time) / self.travel, 0.0) ** 2
        back = away * WITHDRAWN / math.dist(self.cover.at, self.cover.towards)
        across, down, fingers = self.wander(time).tolist()
        at = x + back * (far_x - x) + self.fidget * across, y + back * (far_y - y) + self.fidget * down
        return replace(self.cover, at=at, curl=0 if self.cover.head else 5 * round(abs(fingers) * self.fidget / 3))


class Covers:
    """With `stills`, nothing hides a change even for a while, since a still is its only view."""

    def __init__(
        self,
        game: Game,
        table: SimulatedTable,
        timeline: SceneTimeline,
        faults: Sequence[Mapping[str, Any]],
        stills: bool,
    ) -> None:
        self._game, self._table, self._timeline, self._faults = game, table, timeline, faults
        self._rng = rng = table.random("covers")
        self._cells = [
            (zone, row, column)
            for zone, shape in game.zones.items()
            for row in range(shape.rows)
            for column in range(row + 1 if shape.triangle else shape.columns)
        ]
        self._heaps = np.array([table.centre, *map(table.factory, range(len(table.factory_spots)))])
        seats = rng.permutation(len(table.board_spots)).tolist()
        self._people: list[list[Stay]] = []
        if Restless.FIDGET in table.restless:
            shown = list(self._must_show(0.0))
            self._people += [list(self._stays(s, False, shown)) for s in seats if s == seats[0] or rng.random() < 0.85]
        if Restless.LEAN in table.restless:
            shown = list(self._must_show(0.0 if stills else LATEST_SECONDS))
            self._people += [list(self._stays(s, True, shown)) for s in seats if s == seats[-1] or rng.random() < 0.25]

    def over(self, scene: Scene, time: float) -> Scene:
        """The scene with all that lies over it at this time, hands first."""
        covers = []
        for stays in self._people:
            index = bisect_right(stays, time, key=lambda stay: stay.start) - 1
            if index >= 0 and time < stays[index].end:
                covers.append(stays[index].at(time))
        return replace(scene, covers=tuple(covers)) if covers else scene

    # What must be seen

    def _points(self, seat: int, scene: Scene, cells: Sequence[Cell]) -> Array:
        return project(self._table.board_pose(seat, scene), [self._table.box.cell(seat, cell) for cell in cells])

    def _changes(self) -> Iterator[tuple[float, int, Array]]:
        """Each change to a board, and its place: a wall's cell, a whole line or floor, or all of a board that moved."""
        for time, before, after in self._timeline.changes():
            for seat, (old, new) in enumerate(zip(before.boards, after.boards, strict=True)):
                changed = {cell for cell, _ in old.cells.items() ^ new.cells.items()}
                rows = {cell[:2] for cell in changed if cell[0] != self._game.wall_zone}
                cells = [cell for cell in self._cells if cell[:2] in rows or old.push != new.push]
                if changed or cells:
                    yield time, seat, self._points(seat, after, [*sorted(changed), *cells])

    def _must_show(self, latest: float) -> Iterator[MustShow]:
        timeline, rng, changes = self._timeline, self._rng, list(self._changes())
        seats, first = range(len(self._table.board_spots)), timeline.scene(0.0)
        for seat in seats:
            if first.boards[seat].cells:  # a board's layout has to be seen once
                yield MustShow(-math.inf, SHOWN_SECONDS[1], self._points(seat, first, list(first.boards[seat].cells)))
        for time, seat, points in changes:
            plain, shown = timeline.in_view_from(time), rng.uniform(*SHOWN_SECONDS)
            following = min(
                (then for then, own, _ in changes if own == seat and then > plain), default=timeline.seconds
            )
            late = min(rng.uniform(-latest, latest), following - plain - shown - 2)
            yield MustShow(plain + late if late > 0 else time - LIFT_SECONDS, plain + max(late, 0) + shown, points)
        in_play = [cell for cell in self._cells if cell[0] != self._game.wall_zone]
        for fault in self._faults:
            start, end = fault["from"], fault.get("fixed", fault["until"]) + SHOWN_SECONDS[0]
            made = [points for time, _, points in changes if start - 3 <= time <= end]
            boards = [self._points(seat, timeline.scene(fault["until"]), in_play) for seat in seats]
            yield MustShow(start, end, np.vstack([*made, *boards]))

    # Where people put themselves

    def _lying(self, seat: int) -> Cover:
        """Fingertips on a near corner, the near edge or a side, from an elbow off the board."""
        u, (width, height) = self._rng.uniform, self._table.box.board_size
        side, kind = int(self._rng.choice([-1, 1])), u()
        if kind < 0.5:
            tips, angle = (width / 2 + side * (width / 2 - u(15, 75)), height - u(15, 85)), 90 - side * u(5, 65)
        elif kind < 0.7:
            tips, angle = (u(0.15, 0.85) * width, height - u(15, 70)), 90 + u(-30, 30)
        else:
            tips, angle = (width / 2 + side * (width / 2 - u(5, 55)), u(0.05, 0.7) * height), 90 - side * u(30, 75)
        way = np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))])
        return self._cover(seat, tips + 80 * way, way, False, u(0.85, 1.1))

    def _leaning(self, seat: int) -> Cover:
        """The crown over a sixth to two thirds of the board's depth."""
        u, (width, height) = self._rng.uniform, self._table.box.board_size
        size, angle = u(1.0, 1.5), math.radians(90 + u(-30, 30))
        way = np.array([math.cos(angle), math.sin(angle)])
        return self._cover(seat, (u(0.1, 0.9) * width, u(0.33, 0.85) * height) + 98 * size * way, way, True, size)

    def _cover(self, seat: int, at: Array, way: Array, head: bool, size: float) -> Cover:
        ends = project(self._table.board_spots[seat].pose, np.array([at, at + 2 * WITHDRAWN * way]))
        near, far = ((x, y) for x, y in ends.tolist())
        return Cover(seat, near, far, head, size)

    def _stays(self, seat: int, head: bool, shown: Sequence[MustShow]) -> Iterator[Stay]:
        rng, place = self._rng, self._leaning if head else self._lying
        starts, ends = np.array([each.start for each in shown]), np.array([each.end for each in shown])
        points = np.vstack([each.points for each in shown])
        owners = np.repeat(np.arange(len(shown)), [len(each.points) for each in shown])
        favourite, loyalty, time = place(seat), rng.uniform(0.2, 0.9), rng.uniform(-6, 3)
        while time < self._timeline.seconds:
            cover = favourite if rng.random() < loyalty else place(seat)
            hidden = owners[cover.hides(points, CLEARANCE)]
            needed = starts[hidden][ends[hidden] > time].min(initial=math.inf)
            end = min(time + (rng.uniform(2.5, 14) if head else rng.uniform(8, 70)), needed)
            if end - time < SHORTEST_STAY or cover.hides(self._heaps, self._table.heap_radius).any():
                time += 0.5
                continue
            travel, fidget = (rng.uniform(0.5, 0.9), 14.0) if head else (rng.uniform(0.3, 0.6), rng.uniform(1, 12))
            yield Stay(cover, time, end, travel, fidget, Wander(rng, 1.5 if head else 0.5, 7, 3))
            time = end + (rng.uniform(1.5, 10) if head else rng.uniform(0.1, 2.5))
