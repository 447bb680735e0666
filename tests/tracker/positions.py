"""A table that shows exactly a state of the rules, for games whose boards `Table` cannot move by hand."""

import numpy as np

from companion.rules import GAMES, MARKER, PAWN, Move
from companion.rules.sintra.strips import FACES, JOKER, Strip
from companion.tracker import Tracker
from tests.tracker.table import Table
from vision.reading import EMPTY, PartReading, Reading, Zone

SINTRA = GAMES["sintra"]
ROUND_COLOURS = ("blue", "pink", "yellow", "orange", "clear", "blue")


def zone_of(classes, rows):
    chosen = np.array([[classes.index(name) for name in row] for row in rows], int).reshape(len(rows), -1)
    p = np.eye(len(classes))[chosen] * 0.996 + 0.004 / len(classes)
    return Zone(classes, p, np.ones(chosen.shape, bool))


def heap_of(game, tiles):
    return zone_of((*game.colours, MARKER, EMPTY), [tiles])


def board_of(game, cells):
    zones = {}
    for name, shape in game.zones.items():
        marks = (*game.colours, MARKER) if shape.pieces else (PAWN,) if shape.columns == 1 else (*game.colours, JOKER)
        rows = [[cells.get((name, r, c), EMPTY) for c in range(shape.columns)] for r in range(shape.rows)]
        zones[name] = zone_of((*marks, EMPTY), rows)
    return PartReading(zones)


def reading_of(game, position, time=0.0, extras=None):
    boards = tuple(board_of(game, cells) for cells in position.boards)
    *factories, centre = (PartReading({"heap": heap_of(game, own)}) for own in (*position.factories, position.centre))
    return Reading(time, game.name, boards, tuple(factories), centre, extras=extras or {})


class SintraTable(Table):
    """Two players. Each one's first strip, or last if `backwards`, is all of `self.colour`, as on two factories."""

    def __init__(self, indicator=True, backwards=False):
        plain = [face for face in FACES if JOKER not in face]
        single = next(face for face in plain if len(set(face)) == 1)
        strips = [Strip(single, plain[-1]), *(Strip(face, plain[-1]) for face in plain if face != single)][:8]
        self.game, self.tracker, self.time, self.events = SINTRA, Tracker(), 0.0, []
        self.colour, self.indicator = single[0], indicator
        others = [colour for colour in SINTRA.colours if colour != self.colour]
        start = SINTRA.start(SINTRA.setup(2, 0, {}, ROUND_COLOURS, [strips[::-1] if backwards else strips] * 2))
        self.state = SINTRA.deal(start, [[self.colour] * 4, [self.colour, *others[1:]], *[others] * 3])
        self.wait()

    def reading(self):
        extras = {"round": heap_of(SINTRA, ROUND_COLOURS)} if self.indicator else {}
        return reading_of(SINTRA, SINTRA.position(self.state), self.time, extras)

    def play(self, player, source, colour, strip=None):
        """With no strip, the first that the rules allow."""
        strip = SINTRA.placements(self.state, player, source, colour)[0].to if strip is None else strip
        self.state = SINTRA.play(self.state, SINTRA.complete(self.state, Move(player, source, colour, strip)))
        return self.wait()

    def fill_a_strip(self):
        self.play(0, 0, self.colour, 0).play(1, 2, self.state.factories[2][0])
        return self.play(0, 1, self.colour, 0)
