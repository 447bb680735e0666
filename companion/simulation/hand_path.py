"""A hand reaching over the table. Things change only while it is over them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from companion.rules import CENTRE, MARKER, Cell, Cells, Position
from companion.rules.state import row_of
from companion.simulation.staging import LID, Changes, Staging, edit_board, edit_cells, edit_heap, heap_of
from companion.simulation.timeline import Edit, Gesture, Pose
from vision.arrays import Point
from vision.render.restless import Restless
from vision.render.scene import Loose, Push

PALM = 55.0  # millimetres: cells this near each other are reached without moving the arm
SLIDE_STEPS = 3
BESIDE = (13.0, 18.0)  # millimetres from a board's side to the middle of a marker that is kept there


class HandPath:
    def __init__(self, stage: Staging, player: int, start: float | None = None) -> None:
        self.stage, self.player, self.style = stage, player, stage.styles[player]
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

    def go(self, to: Point) -> "HandPath":
        self.time += 0.08 + math.dist(self._at, to) / self.style.speed * self.stage.rng.uniform(0.8, 1.25)
        self._pose(self._near(to, 4))
        return self

    def do(self, edit: Edit, gets: Iterable[str] = (), gives: Iterable[str] = ()) -> "HandPath":
        """Make a change where the hand is."""
        half = self.style.dwell * self.stage.rng.uniform(0.35, 0.7)
        self.last_change = self.time = self.time + half
        self.stage.edit(self.time, edit)
        self.holding[:] = (Counter(self.holding) + Counter(gets) - Counter(gives)).elements()
        self._pose(self._near(self._at, 3))
        self.time += half
        self._pose(self._near(self._at, 3))
        return self

    def slide(self, at: Point, before: Push, after: Push, edit: Callable[[Push], Edit]) -> "HandPath":
        """Push a thing, which began at `at`, across the table."""
        for step in range(1, SLIDE_STEPS + 1):
            share, ends = step / SLIDE_STEPS, zip(vars(before).values(), vars(after).values(), strict=True)
            x, y, angle = (a + share * (b - a) for a, b in ends)
            self.go((at[0] + x, at[1] + y)).do(edit(Push(x, y, angle)))
        return self

    def rest(self, seconds: float) -> "HandPath":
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

    def _over(self, heap: int, pieces: Sequence[Loose]) -> "HandPath":
        x, y = self.stage.place(heap)
        return self.go((x + sum(p.x for p in pieces) / len(pieces), y + sum(p.y for p in pieces) / len(pieces)))

    def take(self, heap: int, colours: Iterable[str]) -> "HandPath":
        wanted, pieces = Counter(colours), []
        for piece in heap_of(self.stage.scene, heap):
            if wanted[piece.colour]:
                wanted[piece.colour] -= 1
                pieces.append(piece)
        if pieces:
            self._over(heap, pieces).do(edit_heap(heap, gone=pieces), gets=[piece.colour for piece in pieces])
        return self

    def put(self, heap: int, colours: Sequence[str]) -> "HandPath":
        if pieces := self.stage.scattered(heap, colours):
            self._over(heap, pieces).do(edit_heap(heap, new=pieces), gives=colours)
        return self

    # Boards

    def _visit(self, owner: int, changes: Changes) -> None:
        stage, seat = self.stage, self.stage.seats[owner]
        zones = stage.game.zones
        stops: list[tuple[Point, dict[Cell, str | None]]] = []
        for cell in sorted(changes, key=lambda cell: (cell[0] == "floor", cell[1], cell[0], cell[2])):
            at = stage.cell(seat, cell)
            row = (stop for stop in stops if any(row_of(other) == row_of(cell) for other in stop[1]))
            stop = next(row, None) or next((stop for stop in stops if math.dist(stop[0], at) < PALM), None)
            if stop is None:
                stops.append(stop := (at, {}))
            stop[1][cell] = changes[cell]
        for _, own in stops:
            xs, ys = zip(*(stage.cell(seat, cell) for cell in own), strict=True)
            before, pieces = stage.cells(owner), [cell for cell in own if zones[cell[0]].pieces]
            gets = [before[cell] for cell in pieces if cell in before]
            self.go((sum(xs) / len(xs), sum(ys) / len(ys)))
            self.do(edit_cells(seat, own), gets, [tile for cell in pieces if (tile := own[cell])])

    def _lift(self, owner: int, cells: Cells) -> None:
        self._visit(owner, {cell: None for cell in self.stage.cells(owner) if cell not in cells})

    def _lay(self, owner: int, cells: Cells) -> None:
        now = self.stage.cells(owner)
        self._visit(owner, {cell: tile for cell, tile in cells.items() if now.get(cell) != tile})

    def _lift_marker(self, owner: int, wanted: Cells) -> None:
        stage, seat = self.stage, self.stage.seats[owner]
        if (at := stage.scene.boards[seat].marker) and MARKER not in wanted.values():
            self.go(stage.on_board(seat, at)).do(edit_board(seat, marker=None), gets=[MARKER])

    def _lay_marker(self, owner: int, wanted: Cells) -> None:
        """Beside the board, at a table where that is the habit."""
        stage, seat, rng = self.stage, self.stage.seats[owner], self.stage.rng
        if Restless.MARKER in stage.restless and MARKER in wanted.values() and not stage.scene.boards[seat].marker:
            (width, height), off = stage.table.box.board_size, rng.uniform(*BESIDE)
            at = rng.choice((-off, width + off)), rng.uniform(0.3, 0.95) * height
            self.go(stage.on_board(seat, at)).do(edit_board(seat, marker=at), gives=[MARKER])

    def board(self, wanted: Cells, owner: int | None = None) -> "HandPath":
        """Make a board look like this."""
        owner = self.player if owner is None else owner
        cells = self.stage.arranged(owner, wanted)
        self._lift(owner, cells)
        self._lift_marker(owner, wanted)
        self._lay(owner, cells)
        self._lay_marker(owner, wanted)
        return self

    def arrange(self, position: Position) -> "HandPath":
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
            self._lift_marker(owner, position.boards[owner])
        for heap, colours in missing.items():
            self.put(heap, colours)
        for owner, cells in enumerate(boards):
            self._lay(owner, cells)
            self._lay_marker(owner, position.boards[owner])
        return self
