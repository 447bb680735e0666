"""A hand reaching over the table. Things change only while it is over them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from companion.rules import CENTRE, Cell, Cells, Position
from companion.simulation.stage import LID, Changes, Stage, edit_cells, edit_heap, heap_of
from companion.simulation.timeline import Edit, Gesture, Pose
from vision.arrays import Point
from vision.render.scene import Loose

PALM = 55.0  # millimetres: cells this near each other are reached without moving the arm


class Reach:
    def __init__(self, stage: Stage, player: int, start: float | None = None) -> None:
        self.stage, self.player, self.habits = stage, player, stage.habits[player]
        self.holding = stage.holding[player]
        self.start = self.time = max(stage.now if start is None else start, stage.free[player])
        self.last_change = self.time
        shoulder, board = stage.table.seat(stage.seats[player]), stage.table.board(stage.seats[player])
        self._home = (0.85 * shoulder[0] + 0.15 * board[0], 0.85 * shoulder[1] + 0.15 * board[1])
        self._poses: list[Pose] = []
        self._rests: list[tuple[float, float]] = []
        self._pose(self._home)

    def _pose(self, at: Point) -> None:
        self._at = at
        self._poses.append(Pose(self.time, at, tuple(self.holding[-5:])))

    def _near(self, at: Point, spread: float) -> Point:
        return at[0] + self.stage.rng.gauss(0, spread), at[1] + self.stage.rng.gauss(0, spread)

    def go(self, to: Point) -> "Reach":
        self.time += 0.08 + math.dist(self._at, to) / self.habits.speed * self.stage.rng.uniform(0.8, 1.25)
        self._pose(self._near(to, 4))
        return self

    def do(self, edit: Edit, gets: Iterable[str] = (), gives: Iterable[str] = ()) -> "Reach":
        """Make a change where the hand is."""
        half = self.habits.dwell * self.stage.rng.uniform(0.35, 0.7)
        self.last_change = self.time = self.time + half
        self.stage.edit(self.time, edit)
        self.holding[:] = (Counter(self.holding) + Counter(gets) - Counter(gives)).elements()
        self._pose(self._near(self._at, 3))
        self.time += half
        self._pose(self._near(self._at, 3))
        return self

    def rest(self, seconds: float) -> "Reach":
        self._rests.append((self.time, self.time + seconds))
        self.time += seconds
        self._pose(self._at)
        return self

    def leave(self, keeps: bool = False) -> float:
        """Withdraw, and return the time. What is still in the hand is discarded, unless it `keeps` it."""
        stage = self.stage
        if not keeps:
            discards = [tile for tile in self.holding if tile in stage.game.colours]
            if discards and stage.table.clutter:
                self.put(LID, discards)
            self.holding.clear()
        if len(self._poses) > 1:
            self.go(self._home)
            stage.gestures.append(Gesture(stage.seats[self.player], tuple(self._poses), tuple(self._rests)))
        stage.free[self.player] = self.time
        stage.now = max(stage.now, self.time)
        return self.time

    # Heaps

    def _over(self, heap: int, pieces: Sequence[Loose]) -> "Reach":
        x, y = self.stage.place(heap)
        return self.go((x + sum(p.x for p in pieces) / len(pieces), y + sum(p.y for p in pieces) / len(pieces)))

    def take(self, heap: int, colours: Iterable[str]) -> "Reach":
        wanted, pieces = Counter(colours), []
        for piece in heap_of(self.stage.scene, heap):
            if wanted[piece.colour]:
                wanted[piece.colour] -= 1
                pieces.append(piece)
        if pieces:
            self._over(heap, pieces).do(edit_heap(heap, gone=pieces), gets=[piece.colour for piece in pieces])
        return self

    def put(self, heap: int, colours: Sequence[str]) -> "Reach":
        if pieces := self.stage.scattered(heap, colours):
            self._over(heap, pieces).do(edit_heap(heap, new=pieces), gives=colours)
        return self

    # Boards

    def _visit(self, owner: int, changes: Changes) -> None:
        stage, seat = self.stage, self.stage.seats[owner]
        zones = stage.game.zones
        stops: list[tuple[Point, dict[Cell, str | None]]] = []
        for cell in sorted(changes, key=lambda cell: (cell[0] == "floor", cell[1], cell[0], cell[2])):
            at = stage.table.cell(seat, cell)
            row = (stop for stop in stops if any(other[:2] == cell[:2] for other in stop[1]))
            stop = next(row, None) or next((stop for stop in stops if math.dist(stop[0], at) < PALM), None)
            if stop is None:
                stops.append(stop := (at, {}))
            stop[1][cell] = changes[cell]
        for _, own in stops:
            xs, ys = zip(*(stage.table.cell(seat, cell) for cell in own), strict=True)
            before, pieces = stage.cells(owner), [cell for cell in own if zones[cell[0]].pieces]
            gets = [before[cell] for cell in pieces if cell in before]
            self.go((sum(xs) / len(xs), sum(ys) / len(ys)))
            self.do(edit_cells(seat, own), gets, [tile for cell in pieces if (tile := own[cell])])

    def _lift(self, owner: int, cells: Cells) -> None:
        self._visit(owner, {cell: None for cell in self.stage.cells(owner) if cell not in cells})

    def _lay(self, owner: int, cells: Cells) -> None:
        now = self.stage.cells(owner)
        self._visit(owner, {cell: tile for cell, tile in cells.items() if now.get(cell) != tile})

    def board(self, wanted: Cells, owner: int | None = None) -> "Reach":
        """Make a board look like this."""
        owner = self.player if owner is None else owner
        cells = self.stage.arranged(owner, wanted)
        self._lift(owner, cells)
        self._lay(owner, cells)
        return self

    def arrange(self, position: Position) -> "Reach":
        """Make the whole table look like this: pick up all that has to go, and put it where it belongs."""
        stage = self.stage
        heaps = {**dict(enumerate(position.factories)), CENTRE: position.centre}
        lying = {heap: Counter(piece.colour for piece in heap_of(stage.scene, heap)) for heap in heaps}
        missing = {heap: list((Counter(tiles) - lying[heap]).elements()) for heap, tiles in heaps.items()}
        boards = [stage.arranged(owner, wanted) for owner, wanted in enumerate(position.boards)]
        for heap, tiles in heaps.items():
            self.take(heap, (lying[heap] - Counter(tiles)).elements())
        if not Counter(missing[CENTRE]) - Counter(self.holding):
            self.put(CENTRE, missing.pop(CENTRE))
        for owner, cells in enumerate(boards):
            self._lift(owner, cells)
        for heap, colours in missing.items():
            self.put(heap, colours)
        for owner, cells in enumerate(boards):
            self._lay(owner, cells)
        return self
