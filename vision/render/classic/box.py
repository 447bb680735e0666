"""A seeded copy of the classic game, in our own artwork."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from vision.arrays import Point
from vision.games.classic import measures as m
from vision.render.box import Lying, PlacedSolid, Print, Solid
from vision.render.classic import board_art, tile_art
from vision.render.classic.mini import in_its_tray
from vision.render.pen import Pen, rounded
from vision.render.scene import BoardScene, Cell


def score_cube(colour: tuple[int, int, int] = (22, 20, 20)) -> Solid:
    return Solid(Pen((8, 8), 4, colour, (4, 4)).cut(rounded(8, 8, 0.6)), colour, 8.0, 8.0)


class ClassicBox:
    board_size: Point = (m.BOARD, m.BOARD)
    last_row: Cell = ("wall", 4, 0)
    centre_mat: Print | None = None
    coloured_wall = True

    def __init__(self, rng: Generator, players: int) -> None:
        self._seed = int(rng.integers(1 << 31))
        self._glazes = tile_art.glazes(rng)
        self._height, self._corner = m.TILE_HEIGHT + rng.uniform(-1.2, 0.8), rng.uniform(1.5, 3.0)
        self._looks: dict[str, Solid] = {}
        self._standing: dict[tuple[int, Cell, str], PlacedSolid] = {}
        self._cube = score_cube()

    @cached_property
    def factory(self) -> Print:
        return board_art.factory(np.random.default_rng([self._seed, 1]))

    @cached_property
    def _print(self) -> Print:
        rng = np.random.default_rng([self._seed, 2])
        fade = rng.uniform(0.15, 0.4)
        inks = {colour: tile_art.as_printed(self._glazes[colour], rng, fade) for colour in m.COLOURS}
        wall = {
            colour: tile_art.face(colour, glaze, self._seed, 1.0, zoom=1.1 if colour == "white" else 0.95)
            for colour, glaze in inks.items()
        }
        return board_art.BoardArt(rng).finish(rng, wall if self.coloured_wall else None, m.WALL_PRINT - 0.3)

    def look(self, colour: str) -> Solid:
        if colour not in self._looks:
            glaze = self._glazes[colour]
            face = tile_art.face(colour, glaze, self._seed, self._corner)
            self._looks[colour] = Solid(face, tuple(glaze.body), m.TILE, self._height)
        return self._looks[colour]

    def cell(self, seat: int, cell: Cell) -> Point:
        return m.cell(*cell)

    def board(self, seat: int, scene: BoardScene) -> tuple[Sequence[Lying], Sequence[PlacedSolid]]:
        row, column = divmod((scene.score - 1) % 100, 20)
        cube = PlacedSolid(self._cube, (m.TRACK_X[column], m.TRACK_Y[row]) if scene.score > 0 else m.TRACK_ZERO)
        tiles = [self._stand(seat, cell, colour) for cell, colour in scene.cells.items()]
        return [Lying(self._print, (m.BOARD / 2, m.BOARD / 2))], [*tiles, cube]

    def _stand(self, seat: int, cell: Cell, colour: str) -> PlacedSolid:
        """A tile as a hand leaves it: a little askew and off the middle."""
        key = seat, cell, colour
        if key not in self._standing:
            rng = np.random.default_rng([self._seed, *repr(key).encode()])
            x, y = self.cell(seat, cell) + rng.normal(0, 0.8, 2).clip(-1.6, 1.6)
            self._standing[key] = PlacedSolid(self.look(colour), (x, y), 90 * int(rng.integers(4)) + rng.normal(0, 3))
        return self._standing[key]

    def side_board(
        self, scores: Sequence[int], extras: Mapping[Cell, str]
    ) -> tuple[Print, Sequence[PlacedSolid]] | None:
        return None


class GreyBox(ClassicBox):
    coloured_wall = False


class PatternedBox(ClassicBox):
    """An edition whose red and blue tiles have patterns too."""

    def __init__(self, rng: Generator, players: int) -> None:
        super().__init__(rng, players)
        self._glazes = tile_art.patterned(self._glazes, rng)


class MiniBox(ClassicBox):
    """Azul Mini, drawn as large as the classic game: no picture tells the difference."""

    board_size = (m.BOARD, m.BOARD - m.MINI_TOP)

    @cached_property
    def factory(self) -> Print:
        return board_art.factory(np.random.default_rng([self._seed, 1]), m.MINI_FACTORY)

    @cached_property
    def _in_tray(self) -> Print:
        return Print(in_its_tray(self._print.picture, np.random.default_rng([self._seed, 3])), self._print.size)

    def cell(self, seat: int, cell: Cell) -> Point:
        x, y = m.cell(*cell)
        return x, y - m.MINI_TOP

    def board(self, seat: int, scene: BoardScene) -> tuple[Sequence[Lying], Sequence[PlacedSolid]]:
        tiles = [self._stand(seat, cell, colour) for cell, colour in scene.cells.items()]
        return [Lying(self._in_tray, (m.BOARD / 2, m.BOARD / 2 - m.MINI_TOP))], tiles
