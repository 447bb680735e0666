"""Sintra tables for the reader's tests."""

from dataclasses import replace

import numpy as np

from vision.games.sintra.layout import SintraLayout
from vision.games.sintra.measures import JOKER
from vision.geometry.plane import Lens, Plane, project
from vision.reading import EMPTY, PAWN
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable

NAMES = {"P": "pink", "O": "orange", "Y": "yellow", "B": "blue", "C": "clear", "*": JOKER}
FACES = ("YYOOO", "OOOOO", "BBPPP", "CCCCC", "POOOO", "BYYYY", "PPCCC", "CBBBB")
ROUNDS = "BPOBCY"


def board(faces=FACES, strips=None, windows=None, glazier=0, backs=(), side="A"):
    """Letters for colours and dots for bare spaces. A strip with no face has gone."""
    cells = {("glazier", glazier, 0): PAWN}
    for zone, rows in (("faces", dict(enumerate(faces))), ("strips", strips or {}), ("windows", windows or {})):
        for strip, letters in rows.items():
            cells |= {(zone, strip, index): NAMES[letter] for index, letter in enumerate(letters) if letter != "."}
    printed = {("backs", strip, i): NAMES[letter] for strip, back in enumerate(backs) for i, letter in enumerate(back)}
    return BoardScene(cells, printed=printed | {("side", 0, 0): side})


def indicator(letters):
    return {("round", 0, index): NAMES[letter] for index, letter in enumerate(letters) if letter != "."}


def set_up(seed, players=2, size=(1920, 1080), **options):
    """A table with the first deal out."""
    table = SimulatedTable("sintra", players, 2 * players + 1, seed, size, **options)
    rng = np.random.default_rng(seed)
    factories = []
    for _ in table.factory_spots:
        heap = ()
        for letter in rng.choice(list("POYBC"), 4):
            heap += (table.drop(heap, NAMES[letter], rng),)
        factories.append(FactoryScene(heap))
    boards = tuple(board(FACES[seat:] + FACES[:seat]) for seat in range(players))
    return table, Scene(boards, tuple(factories), extras=indicator(ROUNDS))


def with_board(scene, first, **changes):
    return replace(scene, boards=(first, *scene.boards[1:]), **changes)


def cells_of(zones):
    """Without the print beneath pieces, which cannot always be seen."""
    cells = {
        (name, row, column): zone.best(row, column)
        for name, zone in zones.items()
        for row, column in np.ndindex(zone.visible.shape)
        if zone.best(row, column) != EMPTY and name != "backs"
    }
    return in_sight(cells)


def in_sight(cells):
    return {cell: name for cell, name in cells.items() if cell[0] != "faces" or ("strips", *cell[1:]) not in cells}


def at_seat(boards, table, seat=0):
    pixel = table.plane.pixels([table.board(seat)])[0]
    return min(boards, key=lambda each: np.linalg.norm(project(each.homography, [np.array(each.size) / 2]) - pixel))


class Watched:
    """The first seat's board, found and read on a table that has just been set up."""

    def __init__(self, table, scene):
        self.table, self.scene, self.layout = table, scene, SintraLayout()
        picture = table.draw(scene)
        self.boards = self.layout.find_boards(picture)
        self.board = at_seat(self.boards, table)
        lens = Lens.fit([each.homography for each in self.boards], *table.size)
        self.plane = Plane.seen(self.board.homography, lens)
        self.ground = Plane.under([(each.homography, each.size) for each in self.boards], lens)
        self.first = self.board.read(picture, self.plane)

    def after(self, first, **changes):
        return self.board.read(self.table.draw(with_board(self.scene, first, **changes)), self.plane)

    def rounds(self, letters, **changes):
        picture = self.table.draw(replace(self.scene, extras=indicator(letters), **changes))
        return self.layout.extras(picture, self.ground).get("round")
