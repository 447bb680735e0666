"""Labelled patches from simulated Sintra tables, for `training/sintra.py`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.games.sintra import patches
from vision.games.sintra.cells import FOR_PAWN, ON_STRIPS, PATCHES, PRINTED, board_maps
from vision.games.sintra.colour_spots import find_spots
from vision.games.sintra.colours import correction, relit, shares_of_white
from vision.games.sintra.network import COLOURS, FRAME, NOTHING, OFFSET_UNIT, PIECES, PRINTS, TINTS
from vision.geometry.plane import Plane, project, rigid
from vision.reading import JOKER, MARKER, PAWN
from vision.render.box import Print
from vision.render.hands import Reach, arm
from vision.render.scene import BoardScene, Cell, FactoryScene, Light, Loose, Push, Scene
from vision.render.sintra.box import SintraBox
from vision.render.table import SimulatedTable

CELLS: list[Cell] = [
    (zone, strip, index)
    for zone, count in (("strips", 5), ("windows", 2), ("glazier", 1))
    for strip in range(8)
    for index in range(count)
]
NO_LABEL = -1
LABELS = ("piece", "print", "covered", "pawn", "has_offset", "x", "y")
STORED_WHITE = 150  # patches are kept as bytes
NO_PIECE = len(PIECES) - 1


def a_face(rng: Generator) -> list[str]:
    first, second, third = (str(name) for name in rng.permutation(COLOURS)[:3])
    if rng.random() < 0.15:
        return [first, JOKER, second, JOKER, third]
    run = int(rng.choice([0, 1, 1, 2]))
    return [first] * run + [second] * (5 - run)


def a_board(
    rng: Generator, faces: list[list[str]], fullness: float, mistakes: float = 0.12, pawns: int = 1
) -> BoardScene:
    """Pieces at random, some on the wrong colour. A strip with no face has gone."""
    cells: dict[Cell, str] = {}
    for strip, face in enumerate(faces):
        for space, name in enumerate(face):
            cells["faces", strip, space] = name
            if rng.random() < fullness:
                wild = name == JOKER or rng.random() < mistakes
                cells["strips", strip, space] = str(rng.choice(COLOURS)) if wild else name
        for frame in range(2):
            if rng.random() < fullness:
                cells["windows", strip, frame] = str(rng.choice([*COLOURS, "clear"]))
    for strip in rng.integers(8, size=pawns):
        cells["glazier", int(strip), 0] = PAWN
    return BoardScene(cells)


def a_heap(table: SimulatedTable, rng: Generator, count: int, centre: bool = False) -> tuple[Loose, ...]:
    heap: list[Loose] = []
    for _ in range(count):
        colour = MARKER if rng.random() < 0.09 else str(rng.choice([*COLOURS, "clear"]))
        heap.append(table.drop(heap, colour, rng, "centre" if centre else "factory"))
    return tuple(heap)


def scenes(table: SimulatedTable, rng: Generator, count: int) -> tuple[Scene, list[Scene]]:
    """The table nearly bare, and then in play."""
    seats = range(len(table.board_spots))
    faces = [[a_face(rng) for _ in range(8)] for _ in seats]
    empty = tuple(FactoryScene() for _ in table.factory_spots)
    start = Scene(tuple(a_board(rng, faces[seat], 0.04) for seat in seats), empty)
    later = []
    for _ in range(count):
        boards = []
        for seat in seats:
            fates = rng.choice(3, 8, p=[0.8, 0.1, 0.1])
            now = [(face, a_face(rng), [])[fate] for face, fate in zip(faces[seat], fates, strict=True)]
            push = Push(*rng.normal(0, 5, 2), rng.normal(0, 2)) if rng.random() < 0.25 else Push()
            boards.append(replace(a_board(rng, now, rng.uniform(0.25, 0.6), pawns=3), push=push))
        light = Light(rng.uniform(0.45, 1.15), rng.uniform(-1, 1)) if rng.random() < 0.3 else Light()
        if rng.random() < 0.15:
            light = replace(light, glare=table.cell(int(rng.choice(seats)), CELLS[rng.integers(PRINTED)]))
        later.append(
            Scene(
                tuple(boards),
                tuple(FactoryScene(a_heap(table, rng, 4)) for _ in empty),
                a_heap(table, rng, int(rng.integers(4, 20)), centre=True),
                extras={("round", 0, i): str(rng.choice(COLOURS)) for i in range(rng.integers(4), 6)},
                light=light,
            )
        )
    return start, later


def spoiled(picture: Picture, rng: Generator) -> Picture:
    """As a video file or a phone would keep it."""
    if rng.random() < 0.4:
        return picture
    kept = cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 92))])[1], 1)
    assert kept is not None
    return kept


class Cutter:
    """Cuts one table's patches with the errors of place, scale and white that the reader will make.

    A `small` table has two players and one scene. It is quick to draw, and many boxes teach more than many cells.
    """

    def __init__(self, seed: int, small: bool) -> None:
        self.small = small
        self.rng = rng = np.random.default_rng([seed, 1])
        width = int(rng.choice([1664, 1920, 1920, 2304]))
        players = int(rng.choice([3, 4, 4]))
        hard, clutter = bool(rng.random() < 0.4), bool(rng.random() < 0.5)
        players, factories, width = (2, 3, width * 2 // 3) if small else (players, 7, width)
        self.table = SimulatedTable("sintra", players, factories, seed, (width, width * 9 // 16), hard, clutter)
        self._first_miss: dict[int, Array] = {}
        assert isinstance(self.table.box, SintraBox)
        self.box = self.table.box
        self.scale = self.box.style.row_pitch / 25.5 * rng.uniform(0.93, 1.07)  # true millimetres in a nominal one
        self.matrix: Array = np.eye(3)

    def examples(self) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Batches of views, bare views, whether each has a bare view, and labels."""
        rng, seats = self.rng, range(len(self.table.board_spots))
        start, later = scenes(self.table, rng, 1 if self.small else 2)
        first = spoiled(self.table.draw(start), rng)
        cuts = [self._board(first, seat, start, 0.4)[0] for seat in seats]
        kinds = [self._labels(seat, start)[:, 1] for seat in seats]
        if rng.random() < 0.75:
            colours = np.concatenate([patches.middles(cut) / patches.white_of(cut[ON_STRIPS]) for cut in cuts])
            member = np.concatenate(kinds)[:, None] == np.arange(TINTS)
            counts = member.sum(axis=0)
            self.matrix = correction(member.T @ colours / np.maximum(counts, 1)[:, None], np.minimum(counts, 1))
        bares = [shares_of_white(cut, patches.white_of(cut[ON_STRIPS]), self.matrix) for cut in cuts]
        for scene in later:
            picture = spoiled(self.table.draw(scene), rng)
            white = patches.white_of(self._board(picture, 0, scene, 0)[0][ON_STRIPS])
            for seat in seats:
                yield self._board_examples(picture, seat, scene, bares[seat], kinds[seat], None)
            yield self._loose_examples(picture, scene, white)
            yield self._stray_examples(picture, scene, white, int(rng.choice(seats)))
        picture, hidden = self._with_hands(picture, white)
        picture = spoiled(picture, rng)
        for seat in seats:
            yield self._board_examples(picture, seat, scene, bares[seat], kinds[seat], hidden)

    def _with_hands(self, picture: Picture, white: Array) -> tuple[Picture, Picture]:
        """The picture with a hand over each board, and a mask of the hands."""
        picture, mask, table = picture.copy(), np.zeros_like(picture), self.table
        for seat in range(len(table.board_spots)):
            art = arm(self.rng)
            lit = Print(cv2.transform(art.picture, np.diag([*white / 265, 1])), art.size)
            at, owner = table.cell(seat, CELLS[self.rng.integers(PATCHES)]), self.rng.choice([seat, seat, 0])
            for sprite in Reach.of(lit, table.plane, at, table.seat(owner)).sprites(*table.size):
                sprite.paint(picture)
                if sprite.add is not None:
                    replace(sprite, add=255 - sprite.keep).paint(mask)
        return picture, mask

    def _nominal(self, plane: Plane) -> Plane:
        return Plane(plane.homography @ rigid(scale=self.scale), plane.up * self.scale)

    def _places(self, seat: int, scene: Scene) -> Array:
        places = np.array([self.box.place(seat, cell, scene.boards[seat]) for cell in CELLS]) / self.scale
        places[FOR_PAWN, 1] = self.box.cell(seat, ("faces", 0, 0))[1] / self.scale - patches.PAWN_REACH
        return places

    def _board(self, picture: Picture, seat: int, scene: Scene, error: float) -> tuple[Array, Array, Array]:
        miss = self.rng.normal(0, error, (PATCHES, 2))
        if error > 0.5:
            far = self.rng.random(PATCHES) < 0.2
            miss[far] = self.rng.uniform(-6, 6, (far.sum(), 2))
            miss[FOR_PAWN] = self.rng.normal(0, 0.8, 2)
            if self.small:  # most cells have not moved since they were bare, and are cut at the very same place
                still = self.rng.random(PATCHES) < 0.6
                miss[still] = self._first_miss[seat][still] + self.rng.normal(0, 0.12, (still.sum(), 2))
        self._first_miss.setdefault(seat, miss)
        plane = self._nominal(self.table.board_plane(seat, scene))
        maps = board_maps(plane, self._places(seat, scene) + miss, self.box.style.column_pitch / self.scale)
        return patches.cut(picture, maps), miss, maps

    @staticmethod
    def _labels(seat: int, scene: Scene) -> Array:
        cells = scene.boards[seat].cells
        labels = np.full((PATCHES, len(LABELS)), NO_LABEL, np.float32)
        for index, cell in enumerate(CELLS):
            if cell[0] == "glazier":
                labels[index, 3] = cell in cells
                continue
            face = cells.get(("faces", *cell[1:]), "nothing") if cell[0] == "strips" else "frame"
            labels[index, :2] = PIECES.index(cells[cell]) if cell in cells else NO_PIECE, PRINTS.index(face)
        labels[:, 2] = 0
        labels[:, 4] = (labels[:, 1] >= 0) & (labels[:, 1] != NOTHING)
        return labels

    def _board_examples(
        self, picture: Picture, seat: int, scene: Scene, bare: Array, kinds: Array, hidden: Picture | None
    ) -> tuple[Array, Array, Array, Array]:
        rng = self.rng
        cut, miss, maps = self._board(picture, seat, scene, 0.6)
        views = shares_of_white(cut, patches.white_of(cut[ON_STRIPS]), self.matrix)
        labels = self._labels(seat, scene)
        labels[:, 5:] = -miss / OFFSET_UNIT
        bare = relit(bare, views, (labels[:, 0] == NO_PIECE) & (labels[:, 1] == kinds)).copy()
        own = bare.copy()
        for index in np.flatnonzero(rng.random(PRINTED) < np.where(labels[:, 1] == kinds, 0.2, 0.5)[:PRINTED]):
            # A borrowed view is of the face that the reader takes it for, and a piece may mislead it.
            misled = labels[index, 0] < len(COLOURS) and index < 40 and rng.random() < 0.15
            alike = np.flatnonzero(kinds == labels[index, 0 if misled else 1])
            if len(alike):
                bare[index] = own[rng.choice(alike, rng.integers(1, 6))].mean(axis=0)
        keep = np.ones(PATCHES, bool)
        if hidden is not None:
            share = (patches.cut(hidden, maps)[..., 0] / 255)[:, 5:-5, 5:-5].mean(axis=(1, 2))
            labels[:, 2] = np.where(share > 0.4, 1, np.where(share < 0.05, 0, NO_LABEL))
            labels[share > 0.4, :2], labels[share > 0.4, 3:5] = NO_LABEL, (NO_LABEL, 0)
            keep = (share > 0.05) | (rng.random(PATCHES) < 0.3)
        known = rng.random(PATCHES) < 0.7
        return views[keep], bare[keep], known[keep], labels[keep]

    def _loose_examples(self, picture: Picture, scene: Scene, white: Array) -> tuple[Array, Array, Array, Array]:
        table, rng = self.table, self.rng
        found = [(piece.x, piece.y, piece.colour) for piece in scene.centre]
        for index, factory in enumerate(scene.factories):
            x, y = table.factory(index)
            found += [(x + piece.x, y + piece.y, piece.colour) for piece in factory.pieces]
        assert table.side_spot is not None
        rounds = project(table.side_spot.pose, [self.box.round_place(index) for index in range(6)])
        found += [(x, y, scene.extras.get(("round", 0, i), PIECES[-1])) for i, (x, y) in enumerate(rounds)]
        labels = np.full((len(found), len(LABELS)), NO_LABEL, np.float32)
        labels[:, 0], labels[:, 4] = [PIECES.index(name) for _, _, name in found], 0
        labels[-6:, 1] = np.where(labels[-6:, 0] == NO_PIECE, FRAME, NO_LABEL)
        centres = np.array([spot[:2] for spot in found]) / self.scale + rng.normal(0, 1.4, (len(found), 2))
        level = self._nominal(table.plane).raised(self.box.look("pink").height * rng.uniform(0.6, 1.2))
        maps = patches.windows_onto(level, centres)
        if self.small:  # the round indicator is read upright and at the level of its print, like a window
            side = self._nominal(table.plane.moved(table.side_spot.pose)).homography
            miss = rng.normal(0, 1.2, (12, 2))
            places = np.array([self.box.round_place(index % 6) for index in range(12)]) / self.scale
            maps = np.concatenate([maps[:-6], patches.windows_onto(side, places + miss)])
            labels = np.concatenate([labels, labels[-6:]])
            labels[-12:, 1], labels[-12:, 2], labels[-12:, 4], labels[-12:, 5:] = FRAME, 0, 1, -miss / OFFSET_UNIT
        views = shares_of_white(patches.cut(picture, maps), white, self.matrix)
        return views, views, np.zeros(len(views), bool), labels

    def _stray_examples(
        self, picture: Picture, scene: Scene, white: Array, seat: int
    ) -> tuple[Array, Array, Array, Array]:
        """Patches from anywhere on or near a board and the score board, as a search cuts them."""
        rng, count = self.rng, 50 if self.small else 70
        places, known = self._places(seat, scene)[:PRINTED], self._labels(seat, scene)[:PRINTED]
        centres = rng.uniform(places.min(axis=0) - (70, 100), places.max(axis=0) + 60, (count, 2))
        centres[:35, 0] = rng.choice(places[:, 0], 35) + rng.normal(0, 1.5, 35)
        centres[:20, 1] = rng.uniform(places[4, 1], places[-1, 1] + 35, 20)
        gaps = np.abs(centres[:, None] - places).max(axis=2) + 99 * (known[:, 1] == NOTHING)
        nearest, gap = gaps.argmin(axis=1), gaps.min(axis=1)
        labels = np.full((count, len(LABELS)), NO_LABEL, np.float32)
        labels[:, 1] = np.where(gap < 6, known[nearest, 1], np.where(gap > 8.5, NOTHING, NO_LABEL))
        labels[:, 2], labels[:, 4], labels[:, 5:] = 0, gap < 7, (places[nearest] - centres) / OFFSET_UNIT
        plane = self._nominal(self.table.board_plane(seat, scene))
        maps = patches.windows_onto(plane.homography, centres)
        maps[:, :, :2] *= rng.choice([-1, 1], count)[:, None, None]
        labels[:, 5:] *= np.sign(maps[:, 0, :1] * plane.homography[0, 0])
        assert self.table.side_spot is not None
        side = self.table.side_spot
        spots = rng.uniform((-30, -40), (side.size[0] - 42, side.size[1] + 40), (8, 2)) / self.scale
        maps[-8:] = patches.windows_onto(self._nominal(self.table.plane.moved(side.pose)).homography, spots)
        labels[-8:, :5] = NO_PIECE, NOTHING, 0, NO_LABEL, 0
        views = shares_of_white(patches.cut(picture, maps), white, self.matrix)
        return views, views, np.zeros(count, bool), labels


def _stored(batches: Iterable[tuple[Array, Array, Array, Array]]) -> dict[str, Array]:
    views, bare, known, labels = (np.concatenate(part) for part in zip(*batches, strict=True))
    pixels = np.clip(np.concatenate([views, bare], axis=3) * STORED_WHITE + 0.5, 0, 255).astype(np.uint8)
    return {"pixels": pixels, "known": known, "labels": labels}


def table_examples(seed: int, small: bool) -> dict[str, Array]:
    return _stored(Cutter(seed, small).examples())


def decoy_examples(seed: int) -> dict[str, Array]:
    """Loose pieces, and what gets taken for them: the middle of a factory's print, and the motifs of a cloth."""
    rng = np.random.default_rng([seed, 2])
    table = SimulatedTable("sintra", 1, 5, seed, (1024, 640), hard=rng.random() < 0.15, clutter=rng.random() < 0.7)
    factories = tuple(FactoryScene(a_heap(table, rng, count)) for count in (0, 0, 4, 4, 4))
    board = a_board(rng, [a_face(rng) for _ in range(8)], 0)
    light = Light(rng.uniform(0.5, 1.1), rng.uniform(-0.7, 0.7))
    scene = Scene((board,), factories, a_heap(table, rng, 8, centre=True), light=light)
    picture = spoiled(table.draw(scene), rng)
    height, middles = table.box.look("pink").height, np.array([table.factory(index) for index in range(5)])
    pieces = [(piece.x, piece.y, piece.colour) for piece in scene.centre]
    for (x, y), factory in zip(middles, factories, strict=True):
        pieces += [(x + piece.x, y + piece.y, piece.colour) for piece in factory.pieces]
    tops = np.array([piece[:2] for piece in pieces])
    motifs = table.plane.millimetres(find_spots(picture).at, height)
    roses = table.plane.millimetres(table.plane.pixels(np.repeat(middles, 2, axis=0)), height)
    decoys = np.concatenate(
        [roses, motifs[np.linalg.norm(motifs, axis=1) < table.ring][:14], rng.normal(0, 70, (8, 2))]
    )
    decoys = decoys[np.linalg.norm(decoys[:, None] - tops, axis=2).min(axis=1) > 15]
    centres = np.concatenate([tops, decoys]) + rng.normal(0, 1.1, (len(tops) + len(decoys), 2))
    labels = np.full((len(centres), len(LABELS)), NO_LABEL, np.float32)
    labels[:, 0], labels[:, 4] = [PIECES.index(piece[2]) for piece in pieces] + [NO_PIECE] * len(decoys), 0
    spaces = np.array([table.cell(0, cell) for cell in CELLS[ON_STRIPS]])
    white = patches.white_of(patches.cut(picture, patches.windows_onto(table.plane.homography, spaces)))
    maps = patches.windows_onto(table.plane.raised(height), centres, patches.SPAN * rng.uniform(0.92, 1.08))
    views = shares_of_white(patches.cut(picture, maps), white, np.eye(3))
    return _stored([(views, views, np.zeros(len(views), bool), labels)])
