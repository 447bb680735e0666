"""Readings made straight from scenes, with no pixels, to try the tracker quickly."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from companion.rules import Cells, Game
from vision.arrays import Array, Point
from vision.reading import EMPTY, MARKER, PAWN, SIDES, Advice, PartReading, Reading, Zone
from vision.render.restless import Restless
from vision.render.scene import Hand, Loose, Scene
from vision.render.table import SimulatedTable

ARM = 45.0  # millimetres hidden on each side of the line from shoulder to palm
PLAINLY_READ = 0.995
HEAP_POINTS = ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1))
HEAP_SIZE = 30  # a row with more cells than this is a heap on the table


class SceneReader:
    """Sees scenes as the watcher sees frames. `misreads` is the share of pieces read wrongly, with less confidence."""

    def __init__(self, game: Game, table: SimulatedTable, misreads: float = 0.0) -> None:
        self._game, self._table, self._misreads = game, table, misreads
        self._rng = table.random("misreads")
        self._pieces = (*game.colours, MARKER, EMPTY)
        self._grids = {zone: shape for zone, shape in game.zones.items() if shape.columns <= HEAP_SIZE}
        self._seats = range(len(table.board_spots))
        places = [self._board_points(seat) for seat in self._seats]
        places += [self._around((spot.x, spot.y), 22) for spot in table.factory_spots]
        places.append(self._around(table.centre, 45))
        self._points = np.vstack(places)
        self._starts = np.cumsum([0, *map(len, places)])
        self._cut_off = ~table.in_view(self._points) & (Restless.CROPPED in table.restless)
        self._shoulders = [np.array(table.seat(seat)) for seat in self._seats]

    @staticmethod
    def _around(at: Point, radius: float) -> Array:
        return np.array([(at[0] + radius * x, at[1] + radius * y) for x, y in HEAP_POINTS])

    def _board_points(self, seat: int) -> Array:
        cells = [
            (zone, row, min(column, row) if shape.triangle else column)
            for zone, shape in self._grids.items()
            for row in range(shape.rows)
            for column in range(shape.columns)
        ]
        cells += [(zone, 0, 0) for zone in self._game.zones if zone not in self._grids]
        return np.array([self._table.cell(seat, cell) for cell in cells])

    def _under(self, hands: Iterable[Hand]) -> Array:
        hidden = np.zeros(len(self._points), bool)
        for hand in hands:
            arm, offsets = np.array(hand.at) - self._shoulders[hand.seat], self._points - self._shoulders[hand.seat]
            along = np.clip(offsets @ arm / max(arm @ arm, 1.0), 0, 1)
            hidden |= ((offsets - along[:, None] * arm) ** 2).sum(axis=1) < ARM**2
        return hidden

    def _chances(self, classes: tuple[str, ...], names: Sequence[str], errs: bool = True) -> Array:
        right = np.array([classes.index(name) for name in names], int)
        p = np.full((len(names), len(classes)), (1 - PLAINLY_READ) / (len(classes) - 1))
        p[np.arange(len(names)), right] = PLAINLY_READ
        if self._misreads and errs:
            rates = np.where(right == len(classes) - 1, self._misreads / 5, self._misreads)
            for cell in np.flatnonzero(self._rng.random(len(names)) < rates):
                wrong = (right[cell] + self._rng.integers(1, len(classes))) % len(classes)
                moved = PLAINLY_READ * self._rng.uniform(0.55, 0.95)
                p[cell, [right[cell], wrong]] += (-moved, moved)
        return p

    def _heap(self, names: Sequence[str]) -> Zone:
        return Zone.heap(self._pieces, self._chances(self._pieces, names))

    def _board(self, cells: Cells, hidden: Array) -> Mapping[str, Zone]:
        zones, first = {}, 0
        # A tile past the open end of a line is read into the first column that the line does not use.
        cells = {(zone, row, row + 1 if column < 0 else column): tile for (zone, row, column), tile in cells.items()}
        for zone, shape in self._grids.items():
            marks = (PAWN,) if shape.columns == 1 else (*self._game.colours, *self._game.prints)
            classes, size = self._pieces if shape.pieces else (*marks, EMPTY), (shape.rows, shape.columns)
            names = [cells.get((zone, row, column), EMPTY) for row, column in np.ndindex(size)]
            p = self._chances(classes, names, shape.pieces).reshape(*size, -1)
            if shape.triangle:
                p[np.triu_indices(shape.rows, 2)] = np.eye(len(classes))[-1]
            visible = ~hidden[first : first + len(names)].reshape(size)
            p[~visible] = 1 / len(classes)
            zones[zone], first = Zone(classes, p, visible), first + len(names)
        for zone in self._game.zones.keys() - self._grids.keys():
            heap = self._heap([tile for cell, tile in cells.items() if cell[0] == zone])
            zones[zone] = replace(heap, visible=heap.visible & ~hidden[-1])
        return zones

    def _extras(self, scene: Scene) -> Mapping[str, Zone]:
        rounds, side = range(self._game.rounds or 0), scene.boards[0].printed.get(("side", 0, 0))
        sides = {"side": Zone.heap(SIDES, self._chances(SIDES, [side], False))} if side else {}
        return sides | {
            zone: Zone.heap(
                self._pieces,
                self._chances(self._pieces, [scene.extras.get((zone, 0, i), EMPTY) for i in rounds], False),
            )
            for zone in {cell[0] for cell in scene.extras}
        }

    def _part(
        self, index: int, content: Cells | tuple[Loose, ...], hidden: Array, clear: bool, time: float
    ) -> PartReading:
        x, y = self._table.plane.pixels(self._points[self._starts[index] : self._starts[index + 1]].mean(axis=0))[0]
        if isinstance(content, tuple):
            return PartReading({"heap": self._heap([piece.colour for piece in content])}, (x, y), time=time)
        return PartReading(self._board(content, hidden), (x, y), clear=clear and bool(hidden.mean() < 0.5), time=time)

    def watch(
        self, scenes: Iterable[tuple[float, Scene]], settled: bool = False
    ) -> Iterator[tuple[float, Reading | None]]:
        """Each time with its new reading, or None where there is nothing new."""
        boards = len(self._seats)
        parts: dict[int, PartReading] = {}
        known: dict[int, object] = {}
        last: Scene | None = None
        reading, resting, was_still = None, False, False
        for time, scene in scenes:
            if scene is last and resting and not settled:
                yield time, None
                continue
            before = scene if settled or last is None else last
            last, resting = scene, scene is before
            jolted = scene.lens_covered or (scene.nudge, scene.light) != (before.nudge, before.light)
            jolted |= before.lens_covered
            moving = set(scene.hands) ^ set(before.hands)
            reached = self._under(scene.hands)
            hidden = reached | self._cut_off
            for cover in scene.covers:
                hidden |= cover.hides(self._points)
            clear = ~np.logical_or.reduceat(reached, self._starts[:-1])
            busy = np.logical_or.reduceat(self._under(moving), self._starts[:-1]) | jolted
            contents: list[Cells | tuple[Loose, ...]] = [board.cells for board in scene.boards]
            contents += [*(factory.pieces for factory in scene.factories), scene.centre]
            changed = False
            for index, content in enumerate(contents):
                own = hidden[self._starts[index] : self._starts[index + 1]]
                if index in parts and (busy[index] or (index >= boards and own.any())):
                    if parts[index].clear:
                        parts[index], changed = replace(parts[index], clear=False), True
                    known.pop(index, None)
                elif known.get(index) != (view := (content, own.tobytes(), clear[index])):
                    parts[index], known[index], changed = (
                        self._part(index, content, own, bool(clear[index]), time),
                        view,
                        True,
                    )
            still = not moving and not jolted
            if changed or still != was_still or settled or known.get(-1) != scene.extras:
                extras = reading.extras if reading and known[-1] == scene.extras else self._extras(scene)
                known[-1], seen = scene.extras, tuple(parts.values())
                advice = (Advice("covered"),) if scene.lens_covered else ()
                reading = Reading(
                    time, self._game.name, seen[:boards], seen[boards:-1], seen[-1], still, settled, extras, advice
                )
                yield time, reading
            else:
                yield time, None
            was_still = still
