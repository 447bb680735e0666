"""One simulated copy of Stained Glass of Sintra. What nobody has measured differs from seed to seed."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from vision.arrays import Point
from vision.games.sintra import measures as m
from vision.geometry.plane import project, rigid
from vision.reading import MARKER, PAWN
from vision.render.box import Lying, PlacedSolid, Print, Solid
from vision.render.glass import Glass
from vision.render.pen import Pen, arc, mix, rounded
from vision.render.scene import BoardScene, Cell
from vision.render.sintra import artwork, table_art

COLOUR_BLIND_SHARE = 0.2  # of tables, on which the factories lie with their other side up
PAWN_PROFILE = (1, 1, 0.95, 0.87, 0.78, 0.68, 0.58, 0.5, 0.45, 0.56, 0.68, 0.72, 0.68, 0.56, 0.3)


class SintraBox:
    """`spread` is how far it may be from the rulebook's artwork, and from the likeliest glass."""

    last_row: Cell = ("windows", 0, 1)
    clarity = 0.0  # 0 is the milky plastic that the rulebook shows, and 1 is as clear as water

    def __init__(self, rng: Generator, players: int, spread: float = 1.0) -> None:
        u, self._seed, self._spread = rng.uniform, int(rng.integers(1 << 31)), spread
        self.art = artwork.PalaceArt(rng, spread)
        self.scale = 1 + 0.07 * u(-1, 1)  # of its millimetres, against the nominal ones
        self.players = [artwork.varied(rng, artwork.PLAYERS[index], spread) for index in rng.permutation(4)[:players]]
        self.colour_blind = u() < COLOUR_BLIND_SHARE
        self._step = m.STEP * self.scale
        self._piece, self._height = self._step * (0.71 + 0.02 * spread * u(-1, 1)), 5 + 1.2 * spread * u(-1, 1)
        self._opacity, self._clear_opacity = 0.74 + 0.15 * spread * u(-1, 1), 0.55 + 0.17 * spread * u(-1, 1)
        self._diameter, self._pawn_gap = self._step * u(*m.FACTORY), u(-4, 4)
        self._prints: dict[object, Print] = {}
        self._looks: dict[object, Solid] = {}

    @property
    def board_size(self) -> Point:
        return m.BOARD[0] * self.scale, m.BOARD[1] * self.scale

    @property
    def factory(self) -> Print:
        return self.factory_print(0)

    def factory_print(self, index: int) -> Print:
        full = m.COLOURS[index] if self.colour_blind and index < len(m.COLOURS) else None
        if (key := ("factory", full)) not in self._prints:
            lot = self._lot("factory")
            picture = table_art.factory_back(lot, full) if self.colour_blind else table_art.factory_front(lot)
            self._prints[key] = Print(picture, (self._diameter, self._diameter))
        return self._prints[key]

    @property
    def centre_mat(self) -> Print | None:
        return None

    @cached_property
    def tower(self) -> Solid:
        lot = self._lot("tower")
        return Solid(table_art.tower_top(lot), (50, 95, 105), lot.uniform(50, 62), lot.uniform(85, 110))

    def look(self, colour: str) -> Solid:
        if colour not in self._looks:
            self._looks[colour] = self.moulded(colour, self._lot("mould", colour))
        return self._looks[colour]

    def moulded(self, colour: str, lot: Generator) -> Solid:
        if colour == MARKER:
            return Solid(artwork.marker(lot), (205, 205, 205), self._piece, self._height)
        clear, shade = colour == "clear", artwork.varied(lot, self.art.inks[colour], 0.6 * self._spread)
        shade = mix(shade, artwork.WHITE, lot.uniform(0, 0.75 if clear else 0.12))
        shade = np.minimum(shade * lot.uniform(0.97, 1.05 if clear else 1.22), 255)
        face = artwork.glass(lot, colour, shade, lot.uniform(0.4, 1.4), lot.uniform(0.05, 0.25))
        side = tuple(np.minimum(shade * lot.uniform(0.8, 1.3), 255))
        opacity = self._clear_opacity * (1 - self.clarity) if clear else self._opacity * (1 - 0.8 * self.clarity)
        glass = Glass.any(self._lot("glass"), shade, min(opacity, 1))
        return Solid(face, side, self._piece, self._height, glass)

    def pawn(self, seat: int) -> Solid:
        if (seat, PAWN) not in self._looks:
            lot = self._lot("pawn")
            shade = artwork.varied(lot, self.players[seat], self._spread)
            face = Pen((2, 2), 16, shade, (1, 1)).cut(arc(0.98))
            size, height = lot.uniform(12, 17), m.PAWN_HEIGHT * lot.uniform(0.75, 1.25)
            self._looks[seat, PAWN] = Solid(face, tuple(shade), size, height, profile=PAWN_PROFILE)
        return self._looks[seat, PAWN]

    def cell(self, seat: int, cell: Cell) -> Point:
        x, y = m.cell(*cell)
        return x * self.scale, y * self.scale + self._pawn_gap * (cell[0] == "glazier")

    def board(self, seat: int, scene: BoardScene) -> tuple[Sequence[Lying], Sequence[PlacedSolid]]:
        lying = [self.palace(seat, scene.printed.get(("side", 0, 0), "A"))]
        poses = [rigid()] * m.STRIPS
        for strip in range(m.STRIPS):
            if face := _face(scene.cells, "faces", strip):
                # A strip is put down anew when it is flipped.
                x, y, turn = self._lot("laid", seat, strip, face).uniform(-1, 1, 3) * (0.6, 1, 0.3)
                front, back = (_face(scene.printed, zone, strip) for zone in ("fronts", "backs"))
                neat = self.strip(seat, strip, face, front if face == back else back)
                lying.append(Lying(neat.print, (neat.at[0] + x, neat.at[1] + y - 1), turn))
                poses[strip] = rigid(*lying[-1].at, turn) @ rigid(-neat.at[0], -neat.at[1])
        standing = []
        for cell, name in scene.cells.items():
            if cell[0] != "faces":
                lot = self._lot("piece", seat, cell, name)
                pose = poses[cell[1]] if cell[0] == "strips" else rigid()
                slip = np.clip(lot.normal(0, 2.5 if name == PAWN else 0.7, 2), -5, 5)
                x, y = project(pose, [self.cell(seat, cell)])[0] + slip
                look = self.pawn(seat) if name == PAWN else self.look(name)
                standing.append(PlacedSolid(look, (x, y), 45 + lot.normal(0, 3) + 90 * int(lot.integers(4))))
        return lying, standing

    def strip(self, seat: int, strip: int, face: tuple[str, ...], back: tuple[str, ...]) -> Lying:
        if (key := (seat, face, back)) not in self._prints:
            size = m.COLUMN * self._step, (m.FOOT - m.HEAD) * self._step
            self._prints[key] = Print(self.art.strip(face, back, self.players[seat]), size)
        x, y = m.place(strip, (m.HEAD + m.FOOT) / 2)
        return Lying(self._prints[key], (x * self.scale, y * self.scale))

    def palace(self, seat: int, side: str) -> Lying:
        if (seat, side) not in self._prints:
            size = self.board_size[0], (m.BOTTOM - m.SPIRE) * self._step
            self._prints[seat, side] = Print(self.art.palace(self.players[seat], side), size)
        x, y = m.place((m.STRIPS - 1) / 2, (m.SPIRE + m.BOTTOM) / 2)
        return Lying(self._prints[seat, side], (x * self.scale, y * self.scale))

    def side_board(self, scores: Sequence[int], extras: Mapping[Cell, str]) -> tuple[Print, Sequence[PlacedSolid]]:
        def on_board(x: float, y: float) -> Point:
            low, high = m.SCORE_EDGES
            square = self._score_board.size[0] / (high - low)
            return (x - low) * square, (y - low) * square

        standing = []
        for seat, score in enumerate(scores):
            x, y = m.TRACK[score % 100] + 0.25 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)][seat])
            standing.append(PlacedSolid(self._cube(seat), on_board(x, y), 11.0 * seat))
            standing.append(PlacedSolid(self._cube(seat), on_board(7.45 + 0.7 * seat, 3.55), 4.0 * seat))
        for (zone, _, index), colour in extras.items():
            if zone == "round":
                dx, dy, turn = self._lot("round", index).normal(0, 0.04, 3)
                x, y = m.ROUND_PLACES[index]
                standing.append(PlacedSolid(self.look(colour), on_board(x + dx, y + dy), 50 * turn))
        return self._score_board, standing

    def _lot(self, *what: object) -> Generator:
        """The same draws whenever the same thing is asked about."""
        return np.random.default_rng([self._seed, zlib.crc32(" ".join(map(str, what)).encode())])

    def _cube(self, seat: int) -> Solid:
        if (seat, "cube") not in self._looks:
            face = Pen((2, 2), 12, self.players[seat], (1, 1)).cut(rounded(2, 2, 0.15))
            self._looks[seat, "cube"] = Solid(face, tuple(self.players[seat]), 8, 8)
        return self._looks[seat, "cube"]

    @cached_property
    def _score_board(self) -> Print:
        lot = self._lot("score")
        side = (m.SCORE_EDGES[1] - m.SCORE_EDGES[0]) * m.SQUARE * self.scale * lot.uniform(0.97, 1.08)
        return Print(table_art.score_board(lot), (side, side))


class ClearGlassBox(SintraBox):
    """An edition whose pieces hide little of what they lie on."""

    def __init__(self, rng: Generator, players: int, spread: float = 1.0) -> None:
        super().__init__(rng, players, spread)
        self.clarity = rng.uniform(0.3, 0.95)


def _face(cells: Mapping[Cell, str], zone: str, strip: int) -> tuple[str, ...]:
    face = tuple(cells.get((zone, strip, space), "") for space in range(m.SPACES))
    return face if all(face) else ()
