"""One simulated copy of Stained Glass of Sintra. Sizes, spacing, shades and decoration differ from seed to seed."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Point
from vision.geometry.plane import project, rigid
from vision.reading import MARKER, PAWN
from vision.render.box import Lying, PlacedSolid, Print, Solid
from vision.render.scene import BoardScene, Cell
from vision.render.sintra import artwork

PLAYER_SHADES = ((2, 0.8, 0.72), (47, 0.85, 0.9), (220, 0.06, 0.45), (218, 0.8, 0.6))  # red, yellow, grey, blue
TRACK_SQUARE = 9.0  # millimetres
TRACK_COLUMNS, TRACK_ROWS = 8, 13


class SintraBox:
    """A board is a band of bare table for the glazier, then eight loose strips, then the palace."""

    def __init__(self, rng: Generator, players: int) -> None:
        self._seed = int(rng.integers(1 << 31))
        self.style = style = artwork.Style.drawn(rng)
        self._accents = [artwork.ink(*PLAYER_SHADES[index]) for index in rng.permutation(4)[:players]]
        self._margin = rng.uniform(1, 7)
        self._pawn = (rng.uniform(11, 15), rng.uniform(16, 27))  # width and height
        self._pawn_gap = rng.uniform(2, 7)
        self._height = rng.uniform(4.5, 7.5)
        self._opacity = rng.uniform(0.48, 0.85)
        self._clear_opacity = rng.uniform(0.12, 0.42)
        self._diameter = rng.uniform(76, 96)
        self._round_pitch = style.piece + rng.uniform(4, 10)
        self._rounds_upwards = bool(rng.integers(2))
        self._top = self._pawn[0] + self._pawn_gap + 3
        self._palace_top = self._top + style.strip_length + 2
        self._prints: dict[object, Print] = {}
        self._looks: dict[object, Solid] = {}

    @property
    def board_size(self) -> Point:
        return 8 * self.style.column_pitch + 2 * self._margin, self._palace_top + self.style.palace_height

    @cached_property
    def factory(self) -> Print:
        return Print(artwork.factory(self._diameter, self._lot("factory")), (self._diameter, self._diameter))

    @property
    def centre_mat(self) -> Print | None:
        return None

    def look(self, colour: str) -> Solid:
        if colour not in self._looks:
            self._looks[colour] = self._moulded(colour)
        return self._looks[colour]

    def cell(self, seat: int, cell: Cell) -> Point:
        zone, column, row = cell
        style = self.style
        x = self._margin + (column + 0.5) * style.column_pitch
        if zone == "glazier":
            return x, self._top - self._pawn_gap - self._pawn[0] / 2
        if zone == "windows":
            return x, self._palace_top + style.frames[row]
        return x, self._top + style.head + row * style.row_pitch

    def board(self, seat: int, scene: BoardScene) -> tuple[Sequence[Lying], Sequence[PlacedSolid]]:
        lying = [Lying(self._palace(seat), (self.board_size[0] / 2, self._palace_top + self.style.palace_height / 2))]
        for column in range(8):
            face = self._face(scene, column)
            if face:
                middle, angle = self._strip_place(seat, column, scene)
                lying.append(Lying(self._strip(seat, face), middle, angle))
        standing = []
        for cell, name in scene.cells.items():
            if cell[0] == "faces":
                continue
            x, y = self.place(seat, cell, scene)
            lot = self._lot("piece", seat, cell, name, self._face(scene, cell[1]) if cell[0] == "strips" else ())
            dx, dy = np.clip(lot.normal(0, 2.0 if name == PAWN else 0.8, 2), -4, 4)
            look = self._token(seat, "round", *self._pawn) if name == PAWN else self.look(name)
            standing.append(PlacedSolid(look, (x + dx, y + dy), lot.normal(0, 4.5) + 90 * int(lot.integers(4))))
        return lying, standing

    def place(self, seat: int, cell: Cell, scene: BoardScene) -> Point:
        """Where a cell is now: a strip's spaces shift with it."""
        zone, column, row = cell
        if zone not in ("strips", "faces"):
            return self.cell(seat, cell)
        middle, angle = self._strip_place(seat, column, scene)
        down = self.style.head + row * self.style.row_pitch - self.style.strip_length / 2
        x, y = project(rigid(*middle, angle), [(0, down)])[0]
        return float(x), float(y)

    def side_board(
        self, scores: Sequence[int], extras: Mapping[Cell, str]
    ) -> tuple[Print, Sequence[PlacedSolid]] | None:
        standing = [
            PlacedSolid(self._token(seat, "square", 7, 7), self._score_place(score, 0.9 * seat - 1.4), 11.0 * seat)
            for seat, score in enumerate(scores)
        ]
        for (zone, _, index), colour in extras.items():
            if zone == "round":
                x, y = self.round_place(index)
                dx, dy, turn = self._lot("round", index).normal(0, 0.7, 3)
                standing.append(PlacedSolid(self.look(colour), (x + dx, y + dy), 6 * turn))
        return self._score_board, standing

    def round_place(self, index: int) -> Point:
        """Where a round's piece lies on the score board."""
        step = 5 - index if self._rounds_upwards else index
        return TRACK_COLUMNS * TRACK_SQUARE + 12 + self.style.space / 2, 5 + (step + 0.5) * self._round_pitch

    def _lot(self, *what: object) -> Generator:
        """The same draws whenever the same thing is asked about."""
        return np.random.default_rng([self._seed, zlib.crc32(" ".join(map(str, what)).encode())])

    @staticmethod
    def _face(scene: BoardScene, column: int) -> tuple[str, ...]:
        cells = [("faces", column, row) for row in range(5)]
        return tuple(scene.cells[cell] for cell in cells) if all(cell in scene.cells for cell in cells) else ()

    def _strip_place(self, seat: int, column: int, scene: BoardScene) -> tuple[Point, float]:
        """A strip is put down anew when it is flipped, and jogged whenever pieces are added."""
        style, face = self.style, self._face(scene, column)
        held = sum(("strips", column, row) in scene.cells for row in range(5))
        play: Array = self._lot("laid", seat, column, face).uniform(-1, 1, 3)
        play = 0.75 * play + 0.25 * self._lot("jogged", seat, column, face, held).uniform(-1, 1, 3)
        slack = style.column_pitch - style.strip_width
        x = self.cell(seat, ("faces", column, 0))[0] + play[0] * slack / 2
        return (x, self._top + style.strip_length / 2 + 2 * play[1]), 0.3 * slack * play[2]

    def _strip(self, seat: int, face: tuple[str, ...]) -> Print:
        if (seat, face) not in self._prints:
            picture = artwork.strip(self.style, face, self._accents[seat], self._lot("strip", seat, face))
            self._prints[seat, face] = Print(picture, (self.style.strip_width, self.style.strip_length))
        return self._prints[seat, face]

    def _palace(self, seat: int) -> Print:
        if seat not in self._prints:
            picture = artwork.palace(self.style, self._margin, self._accents[seat], self._lot("palace", seat))
            self._prints[seat] = Print(picture, (self.board_size[0], self.style.palace_height))
        return self._prints[seat]

    def _moulded(self, colour: str) -> Solid:
        size, lot = self.style.piece, self._lot("mould")
        if colour == MARKER:
            return Solid(artwork.marker(size, self._lot("marker")), (205, 210, 212), size, self._height)
        relief, motifs = lot.uniform(0.18, 0.4), lot.integers(8, size=5)
        motif = int(motifs[list(artwork.SHADES).index(colour) * int(lot.integers(2))])
        glass = self.style.glass[colour]
        clear = colour == "clear"
        # Bare plastic is seen by its edges alone, where it bends the light.
        face = artwork.piece(size, glass, motif, relief + 0.25 * clear)
        return Solid(
            face, artwork.shaded(glass, -0.2), size, self._height, self._clear_opacity if clear else self._opacity
        )

    def _token(self, seat: int, shape: str, size: float, height: float) -> Solid:
        if (seat, shape) not in self._looks:
            accent = self._accents[seat]
            self._looks[seat, shape] = Solid(
                artwork.token(size, accent, shape), artwork.shaded(accent, -0.15), size, height
            )
        return self._looks[seat, shape]

    @staticmethod
    def _score_place(score: int, aside: float = 0.0) -> Point:
        row, column = divmod(score % 100, TRACK_COLUMNS)
        return 5 + (column + 0.5) * TRACK_SQUARE + aside, 5 + (row + 0.5) * TRACK_SQUARE + aside

    @cached_property
    def _score_board(self) -> Print:
        style = self.style
        size = (TRACK_COLUMNS * TRACK_SQUARE + style.space + 18, max(6 * self._round_pitch, 140) + 10)
        sheet = artwork.ArtSheet(size, style.wall)
        square, light = artwork.outline("rounded", TRACK_SQUARE - 1.2), artwork.contrasting(style.wall, 0.3)
        for score in range(100):
            sheet.fill(square, light if score % 5 else style.pane, self._score_place(score))
            if score % 5 == 0:
                sheet.text(str(score), style.wall, 3, self._score_place(score))
        for step, loss in enumerate((0, 1, 2, 4, 5, 8, 10, 12, 15, 18)):
            at = (8.5 + step * 7.2, TRACK_ROWS * TRACK_SQUARE + 16)
            sheet.fill(artwork.star(3, 4, 2.5), light, at)
            sheet.text(str(loss), artwork.contrasting(style.wall, 0.9), 2.6, at)
        for index in range(6):
            sheet.fill(artwork.outline(style.frame_shape, style.space), style.pane, self.round_place(index))
            sheet.text(str(index + 1), artwork.contrasting(style.pane, 0.35), 7, self.round_place(index))
        sheet.mottle(self._lot("score"), style.mottle, 7)
        return Print(sheet.cut(), size)
