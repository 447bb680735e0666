"""One printed copy of the kit for the simulated table: its paper, its ink, its joins and its pieces."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.nine_row import measures as m
from vision.geometry.plane import project, rigid
from vision.palette import Shade
from vision.reading import MARKER
from vision.render.box import Lying, PlacedSolid, Print, Solid
from vision.render.nine_row import artwork
from vision.render.nine_row.drawing import FilledShape, VectorArt, circle, rasterise, square
from vision.render.scene import BoardScene, Cell

PRINT_SCALE = 3.0  # pixels a millimetre
KINDS = ("paper", "card", "counter", "tile")  # cut-outs, cut-outs glued to card, round counters, square tiles


@cache
def _sheet(seat: int | None, ground: Shade, words: artwork.Wording) -> Picture:
    drawing = artwork.lines_sheet(words, ground) if seat is None else artwork.window_sheet(seat, words, ground)
    return rasterise(drawing, PRINT_SCALE)


@cache
def _disc(radius: float) -> Picture:
    return rasterise(artwork.disc(radius), PRINT_SCALE)


@cache
def _score_board() -> Picture:
    return rasterise(artwork.score_board(), PRINT_SCALE * 0.7)


class NineRowBox:
    """`kind` fixes what the pieces are, and `shades` their BGR colours; otherwise the seed chooses."""

    last_row: Cell = ("wall", 8, 0)

    def __init__(
        self,
        rng: np.random.Generator,
        players: int,
        kind: str | None = None,
        shades: Mapping[str, Sequence[float]] | None = None,
        words: artwork.Wording = artwork.ENGLISH,
    ) -> None:
        self._seed, self._words = int(rng.integers(1 << 31)), words
        self._ground = artwork.BOARD_GROUND if self._seed % 3 else m.GROUND  # the first release printed the darker
        chosen = KINDS[rng.choice(len(KINDS), p=(0.3, 0.15, 0.25, 0.3))]
        self.kind = kind or chosen
        self._paper = rng.uniform(228, 250) + rng.uniform(-7, 5) * np.array([1.0, 0.2, -0.6])
        self._black = rng.uniform(14, 46) + rng.uniform(-3, 3, 3)
        self._gain = rng.uniform(0.85, 1.3) * rng.uniform(0.96, 1.04, 3)  # above 1, middle tones print darker
        self._vividness = rng.uniform(0.72, 1.0)
        self._grey = self.kind in ("counter", "tile") and rng.random() < 0.2  # boards from a printer with no colour
        sizes = {"paper": (18.4, 19.2), "card": (18.4, 19.2), "counter": (16.0, 20.0), "tile": (17.5, 20.0)}
        heights = {"paper": (0.2, 0.4), "card": (1.0, 2.5), "counter": (2.0, 7.0), "tile": (4.0, m.TALLEST_PIECE)}
        self._size, self._height = rng.uniform(*sizes[self.kind]), rng.uniform(*heights[self.kind])
        self._shades = {colour: _plastic(colour, rng) for colour in m.COLOURS}
        self._shades |= {colour: np.array(shade, float) for colour, shade in (shades or {}).items()}
        self._joins = [_join(rng) for _ in range(players)]
        self._looks: dict[str, Solid] = {}
        self._sheets: dict[int | None, Print] = {}

    @property
    def board_size(self) -> Point:
        return m.BOARD_SIZE

    @cached_property
    def factory(self) -> Print:
        return Print(self._printed(_disc(m.FACTORY_RADIUS), self._grey), (2 * m.FACTORY_RADIUS,) * 2)

    @cached_property
    def centre_mat(self) -> Print | None:
        return Print(self._printed(_disc(m.MAT_RADIUS), self._grey), (2 * m.MAT_RADIUS,) * 2)

    def look(self, colour: str) -> Solid:
        if colour not in self._looks:
            self._looks[colour] = self._piece(colour)
        return self._looks[colour]

    def cell(self, seat: int, cell: Cell) -> Point:
        middle = m.cell_middle(*cell)
        x, y = middle if cell[0] == "wall" else project(self._joins[seat], [middle])[0]
        return float(x), float(y)

    def board(self, seat: int, scene: BoardScene) -> tuple[Sequence[Lying], Sequence[PlacedSolid]]:
        join = self._joins[seat]
        x, y = project(join, [m.LINES.outline.mean(axis=0)])[0]
        sheets = [
            Lying(self._half(None), (x, y), float(np.degrees(np.arctan2(join[1, 0], join[0, 0])))),
            Lying(self._half(seat), tuple(m.WINDOW.outline.mean(axis=0))),
        ]
        return sheets, [self._standing(seat, cell, colour) for cell, colour in scene.cells.items()]

    def side_board(
        self, scores: Sequence[int], extras: Mapping[Cell, str]
    ) -> tuple[Print, Sequence[PlacedSolid]] | None:
        markers = []
        for seat, score in enumerate(scores):
            x, y = m.score_middle(score)
            markers.append(PlacedSolid(self._score_markers[seat], (x - 2 + 4 * (seat % 2), y - 2 + 4 * (seat // 2))))
        return self._score_board, markers

    @cached_property
    def _score_board(self) -> Print:
        return Print(self._printed(_score_board(), self._grey), m.SCORE_SIZE)

    @cached_property
    def _score_markers(self) -> list[Solid]:
        faces = (self._printed(rasterise(artwork.score_marker(seat), 4.0)) for seat in range(len(artwork.SEATS)))
        return [Solid(face, tuple(self._paper), m.SCORE_MARKER, 0.4) for face in faces]

    def _half(self, seat: int | None) -> Print:
        if seat not in self._sheets:
            art = _sheet(seat, self._ground, self._words)
            self._sheets[seat] = Print(self._printed(art, self._grey), m.SHEET_SIZE)
        return self._sheets[seat]

    def _printed(self, art: Picture, grey: bool = False) -> Picture:
        ink = art[..., :3].astype(np.float32) / 255
        tone = ink @ np.array([[0.114], [0.587], [0.299]], np.float32)
        ink = tone + (ink - tone) * (0.0 if grey else self._vividness)
        tones = self._black + (self._paper - self._black) * np.linspace(0, 1, 256)[:, None] ** self._gain
        levels = (ink * 255 + 0.5).astype(np.uint8)
        return np.dstack([tones.astype(np.uint8)[levels, np.arange(3)], art[..., 3]])

    def _piece(self, colour: str) -> Solid:
        if colour == MARKER or self.kind in ("paper", "card"):
            face = self._printed(rasterise(artwork.piece(colour), 4.0))
            if self.kind in ("paper", "card"):
                return Solid(face, (130.0, 160.0, 180.0), self._size, self._height)
            return Solid(face, tuple(self._paper), m.PIECE, 0.4)
        blue, green, red = (int(value) for value in self._shades[colour])
        outline = circle((0, 0), 10) if self.kind == "counter" else square((0, 0), 20, 2.0)
        face = rasterise(VectorArt(outline, [FilledShape(outline, (red, green, blue))]), 4.0)
        face[..., :3] = blue, green, red
        return Solid(face, (blue, green, red), self._size, self._height)

    def _standing(self, seat: int, cell: Cell, colour: str) -> PlacedSolid:
        rng = np.random.default_rng([self._seed, seat, zlib.crc32(f"{cell}{colour}".encode())])
        look = self.look(colour)
        play = (m.PITCH - look.size) / 2 + (1.0 if cell[0] == "floor" else 0.3)
        x, y = np.array(self.cell(seat, cell)) + np.clip(rng.normal(0, play / 1.6, 2), -play, play)
        askew = rng.normal(0, 3.0 if self.kind == "tile" else 6.0) * (1.6 if cell[0] == "floor" else 1.0)
        return PlacedSolid(look, (float(x), float(y)), float(90 * rng.integers(4) + askew))


def _plastic(colour: str, rng: np.random.Generator) -> Array:
    """The BGR colour of a shop-bought counter."""
    low, high = {
        "red": ((20, 20, 165), (60, 60, 230)),
        "blue": ((150, 55, 10), (220, 125, 55)),
        "yellow": ((10, 180, 222), (70, 220, 248)),
        "green": ((35, 115, 10), (95, 175, 65)),
        "white": ((220, 230, 232), (242, 242, 244)),
        "black": ((20, 20, 20), (36, 34, 34)),
    }[colour]
    return rng.uniform(low, high)


def _join(rng: np.random.Generator) -> Array:
    """Where the left sheet lies against the right: turned a little about the join, slipped, and with a gap."""
    x, y = m.SHEET_SIZE[0], m.SHEET_SIZE[1] / 2
    angle = rng.uniform(-1.5, 1.5)
    gap = rng.uniform(-1.0, 4.0) + 0.5 * abs(angle)
    return rigid(x - gap, y + rng.uniform(-3, 3), angle) @ rigid(-x, -y)
