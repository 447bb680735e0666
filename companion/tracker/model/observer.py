"""Turns readings into observations. A part that is not shaped as the game's is no evidence, like a covered one."""

from collections.abc import Mapping
from dataclasses import replace

from companion.rules import CENTRE, Shape
from companion.tracker.model.boards import BoardModel
from companion.tracker.model.evidence import ANY_NUMBER, GridEvidence, RowEvidence, rows_of
from companion.tracker.model.observation import BoardEvidence, Observation
from vision.reading import EMPTY, MARKER, PartReading, Reading, Zone

HEAP = Shape(1, ANY_NUMBER, ordered=False)


def _marker_as(zone: Zone, colour: str) -> Zone:
    p, marker = zone.p.copy(), zone.classes.index(MARKER)
    p[..., zone.classes.index(colour)] += p[..., marker]
    p[..., marker] = 0
    return replace(zone, p=p)


class Observer:
    """Works only on the parts that were read again, so an unchanged part keeps its evidence and what that caches."""

    def __init__(self, model: BoardModel) -> None:
        self._model, self._game = model, model.game
        self.params = model.params
        self._boards: dict[int, tuple[object, BoardEvidence | None]] = {}
        self._heaps: dict[int, tuple[object, RowEvidence | None]] = {}

    def observe(self, reading: Reading) -> Observation:
        """In the camera's order."""
        boards = tuple(self._board(index, part) for index, part in enumerate(reading.boards))
        factories = tuple(self._heap(index, part) for index, part in enumerate(reading.factories))
        return Observation(boards, factories, self._heap(CENTRE, reading.centre))

    def extras(self, reading: Reading) -> Mapping[str, Zone]:
        """The zones of the shared board."""
        return self._among(reading.extras, self._model.extra_zones)

    def _among(self, zones: Mapping[str, Zone], shapes: Mapping[str, Shape]) -> dict[str, Zone]:
        named = ((name, zones[name], shape) for name, shape in shapes.items() if name in zones)
        return {name: zone for name, zone, shape in named if self._is(zone, shape, self._model.marks.get(name, ()))}

    def _board(self, index: int, part: PartReading) -> BoardEvidence | None:
        if not part.clear:
            return None
        if index not in self._boards or self._boards[index][0] is not part.zones:
            self._boards[index] = part.zones, self._new_board(part.zones)
        return self._boards[index][1]

    def _new_board(self, zones: Mapping[str, Zone]) -> BoardEvidence | None:
        model, rows, grids = self._model, {}, {}
        for name, shape in self._game.zones.items():
            if name not in zones or not self._is(zones[name], shape, model.marks.get(name, ())):
                return None
            if shape.ordered:
                grids[name] = GridEvidence(zones[name], model.trust[name])
            else:
                faint = model.faint if name in model.faint_zones else ()
                rows[name] = rows_of(zones[name], model.trust[name], shape.triangle, faint)
        partly_hidden = not all(zones[name].visible.all() for name in self._game.zones)
        hints = {
            name: GridEvidence(zone, model.trust[name]) for name, zone in self._among(zones, model.hint_zones).items()
        }
        return BoardEvidence(rows, grids, partly_hidden, model.marker_row, hints)

    def _heap(self, source: int, part: PartReading) -> RowEvidence | None:
        if not part.clear:
            return None
        if source not in self._heaps or self._heaps[source][0] is not part.zones:
            self._heaps[source] = part.zones, self._new_heap(source, part.zones.get("heap"))
        return self._heaps[source][1]

    def _new_heap(self, source: int, zone: Zone | None) -> RowEvidence | None:
        if zone is None or not self._is(zone, HEAP):
            return None
        centre = (
            self.params.trust.crowded_centre
            if zone.visible.size > self.params.trust.crowd
            else self.params.trust.sparse_centre
        )
        if source != CENTRE and self._model.faint:  # the marker is pale too, and nobody deals it
            zone = _marker_as(zone, self._model.faint[0])
        return rows_of(zone, centre if source == CENTRE else self.params.trust.plain, faint=self._model.faint)[0]

    def _is(self, zone: Zone, shape: Shape, marks: tuple[str, ...] = ()) -> bool:
        """Whether a zone has this shape, and holds probabilities of the game's pieces or else of these marks."""
        if tuple(zone.classes) != (*(marks or (*self._game.colours, MARKER)), EMPTY) or zone.visible.ndim != 2:
            return False
        rows, columns = zone.visible.shape
        fits = rows == shape.rows and (columns == shape.columns or (shape.rows == 1 and not shape.ordered))
        return fits and zone.p.shape == (rows, columns, len(zone.classes)) and bool((abs(zone.p - 0.5) <= 0.501).all())
