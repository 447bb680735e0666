"""The table while a story is being written: what lies on it, the clock, and the truth so far."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from companion.games import part
from companion.rules import CENTRE, GAMES, MARKER, Cell, Cells, Code, State
from companion.rules.draft import replaced
from companion.simulation.players import PlayerStyle
from companion.simulation.story import Incident, Story
from companion.simulation.timeline import Edit, Gesture, SceneTimeline
from vision.arrays import Point
from vision.geometry.plane import project
from vision.render.restless import Restless
from vision.render.scene import BoardScene, FactoryScene, Loose, Scene
from vision.render.table import SimulatedTable

LID = -3  # a heap, beside the factories and CENTRE
LID_HOLDS = 24  # more discards than this lie under the others
USUAL_PACE, BRISK_PACE = (0.7, 1.5), (0.45, 0.75)

Changes = Mapping[Cell, str | None]


def heap_of(scene: Scene, heap: int) -> tuple[Loose, ...]:
    return scene.centre if heap == CENTRE else scene.discards if heap == LID else scene.factories[heap].pieces


def edit_heap(heap: int, gone: Iterable[Loose] = (), new: Iterable[Loose] = ()) -> Edit:
    leaving, coming = set(gone), tuple(new)

    def edit(scene: Scene) -> Scene:
        pieces = (*(piece for piece in heap_of(scene, heap) if piece not in leaving), *coming)
        if heap >= 0:
            return edit_factory(heap, pieces=pieces)(scene)
        return replace(scene, centre=pieces) if heap == CENTRE else replace(scene, discards=pieces)

    return edit


def edit_factory(index: int, **fields: Any) -> Edit:
    return lambda scene: replace(
        scene, factories=replaced(scene.factories, index, replace(scene.factories[index], **fields))
    )


def edit_board(seat: int, **fields: Any) -> Edit:
    return lambda scene: replace(scene, boards=replaced(scene.boards, seat, replace(scene.boards[seat], **fields)))


def edit_cells(seat: int, changes: Changes) -> Edit:
    def edit(scene: Scene) -> Scene:
        cells = {cell: tile for cell, tile in {**scene.boards[seat].cells, **changes}.items() if tile}
        return edit_board(seat, cells=cells)(scene)

    return edit


def edit_scene(**fields: Any) -> Edit:
    return lambda scene: replace(scene, **fields)


def table_of(story: Story) -> SimulatedTable:
    factories = GAMES[story.game].factory_count(story.players)
    return SimulatedTable(
        story.game, story.players, factories, story.seed, story.size, story.hard, story.messy, story.restless
    )


class Staging:
    """Players are numbered as in the rules, from the one who moves first; `seats` says where each sits."""

    def __init__(self, story: Story) -> None:
        self.story, self.game = story, GAMES[story.game]
        self.acting = part(story.game, "acting")
        self.rng, players = story.random("stage"), story.players
        self.state: State = self.game.start(self.game.shuffled_setup(players, story.random("setup"), story.options))
        self.before_return: State | None = None  # the state one turn ago, if that turn took nothing
        factories = len(self.state.factories)
        self.table, self.restless = table_of(story), story.restless
        self._scatter = self.table.random("heaps")
        first = self.rng.randrange(players)
        self.seats = tuple((first + player) % players for player in range(players))
        self.pace = story.pace or self.rng.uniform(*(BRISK_PACE if Restless.BRISK in self.restless else USUAL_PACE))
        self.styles = [PlayerStyle.drawn(self.rng, self.pace, story.messy) for _ in range(players)]

        boards = tuple(
            BoardScene(
                self.game.cells(self.state, player), printed=self.acting.printed(self.game, self.state.setup, player)
            )
            for player in map(self.seats.index, range(players))
        )
        self._first = Scene(boards, (FactoryScene(),) * factories, extras=self.game.extras(self.state))
        self.scene = self._first  # with every edit written so far
        self._edits: list[tuple[float, Edit]] = []
        self.gestures: list[Gesture] = []
        self.now = 0.0
        self.free = [0.0] * players  # when each player's hand is next free
        self.holding: list[list[str]] = [[] for _ in range(players)]

        self.stacked: list[int] = []  # factories that are cleared away
        self.pulled: set[int] = set()  # seats whose boards are pulled aside
        self.floors_unseen = Restless.CROPPED in self.restless and bool(self.game.floor_costs)

        self.rounds: list[dict[str, Any]] = []
        self.faults: list[dict[str, Any]] = []
        self.incidents: list[dict[str, Any]] = []

    def edit(self, time: float, edit: Edit) -> None:
        self._edits.append((time, edit))
        self.scene = edit(self.scene)

    def wait(self, shortest: float, longest: float | None = None) -> None:
        self.now += self.rng.uniform(shortest, longest or shortest)

    def think(self, player: int) -> None:
        self.now += 0.8 + self.styles[player].thinking * min(self.rng.lognormvariate(-0.6, 0.7), 4)

    def note(self, incident: Incident, time: float | None = None) -> None:
        self.incidents.append({"time": round(self.now if time is None else time, 2), "what": incident.value})

    def fault(self, code: Code, player: int | None, since: float, plain: float) -> dict[str, Any]:
        """A mistake that began at `since`, was in plain view from `plain`, and starts to be put right now."""
        times = {"from": round(since, 2), "plain": round(plain, 2), "until": round(self.now, 2)}
        self.faults.append({"code": code.value, "player": None if player is None else player + 1} | times)
        return self.faults[-1]

    def timeline(self) -> SceneTimeline:
        return SceneTimeline(self._first, self._edits, self.gestures, self.now)

    def place(self, heap: int) -> Point:
        return self.table.centre if heap == CENTRE else self.table.lid if heap == LID else self.table.factory(heap)

    def cell(self, seat: int, cell: Cell) -> Point:
        """Where a hand goes for this cell."""
        if seat not in self.pulled:
            return self.table.cell(seat, cell)
        return self.on_board(seat, self.table.box.cell(seat, cell))

    def on_board(self, seat: int, at: Point) -> Point:
        x, y = project(self.table.board_pose(seat, self.scene), [at])[0].tolist()
        return x, y

    def seen(self, cells: Cells) -> Cells:
        """As much of a board as is in the picture."""
        return {cell: tile for cell, tile in cells.items() if cell[0] != "floor"} if self.floors_unseen else cells

    def cells(self, player: int) -> Cells:
        return self.scene.boards[self.seats[player]].cells

    def scattered(self, heap: int, colours: Iterable[str]) -> list[Loose]:
        """Free places in a heap for these pieces."""
        on: Literal["centre", "lid", "factory"] = "centre" if heap == CENTRE else "lid" if heap == LID else "factory"
        lying, new = list(heap_of(self.scene, heap)), []
        for colour in colours:
            if heap != LID or len(lying) < LID_HOLDS:
                new.append(self.table.drop(lying, colour, self._scatter, on))
                lying.append(new[-1])
        return new

    def arranged(self, player: int, wanted: Cells) -> Cells:
        """The wanted board as this player would lay it out, moving no tile that can stay."""
        now, style = self.cells(player), self.styles[player]
        if Restless.MARKER in self.restless:
            wanted = {cell: tile for cell, tile in wanted.items() if tile != MARKER}
        printed = self.game.printed(self.state, player)
        loose = {zone for zone, shape in self.game.zones.items() if not shape.ordered}
        cells = {cell: tile for cell, tile in wanted.items() if cell[0] not in loose or cell[2] < 0}
        owed = Counter((*cell[:2], printed.get(cell), tile) for cell, tile in wanted.items() if cell not in cells)
        for cell, tile in now.items():
            if cell[2] >= 0 and owed[key := (*cell[:2], printed.get(cell), tile)]:
                owed[key] -= 1
                cells[cell] = tile
        from_left = self.rng.random() < style.from_left
        for zone, row, space, tile in sorted(owed.elements(), key=lambda k: (k[3] == MARKER) != style.marker_first):
            shape = self.game.zones[zone]
            columns = range(row + 1 if shape.triangle else shape.columns)
            free = [c for c in columns if (zone, row, c) not in cells and printed.get((zone, row, c)) == space]
            backwards = zone == self.game.target_zone and shape.triangle != from_left
            cells[zone, row, free[-1 if backwards else 0]] = tile
        return cells
