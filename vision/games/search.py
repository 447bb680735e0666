"""Searching a whole picture for the boards of any game."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array, Picture
from vision.games.layout import Board, Layout
from vision.games.registry import Components, components_for
from vision.geometry.optics import Optics
from vision.geometry.plane import project
from vision.palette import Palette


@dataclass(frozen=True, eq=False)
class Found:
    components: Components
    layout: Layout
    boards: Sequence[Board]  # in the pixels of `picture`
    optics: Optics
    picture: Picture  # as `optics` corrects it


def find_game(
    picture: Picture, game: str | None = None, palette: Palette | None = None, corners: Sequence[Array] = ()
) -> Found | None:
    """The game in a camera's picture. `corners` mark boards that cannot be found without help."""
    size, kinds = (picture.shape[1], picture.shape[0]), components_for(game)
    tries = [(kind, mirrored) for mirrored in (False, True) for kind in kinds if kind.handed]
    for components, mirrored in tries + [(kind, False) for kind in kinds if not kind.handed]:
        layout, optics = components.layout(palette), Optics(size, mirrored)
        corrected = optics.corrected(picture)
        if boards := layout.find_boards(corrected):
            return _with_marked(Found(components, layout, boards, optics, corrected), corners)
    found = _with_marked(Found(kinds[-1], kinds[-1].layout(palette), (), Optics(size), picture), corners)
    return found if found.boards else None


def _with_marked(found: Found, corners: Sequence[Array]) -> Found:
    boards = list(found.boards)
    for each in corners:
        marked = found.optics.from_camera(each)[:: -1 if found.optics.mirrored else 1]
        if not any(_covers(board, marked.mean(axis=0)) for board in boards):
            boards.append(found.layout.board_at(found.picture, marked))
    return Found(found.components, found.layout, boards, found.optics, found.picture)


def _covers(board: Board, pixel: Array) -> bool:
    flat = project(np.linalg.inv(board.homography), pixel)[0]
    return bool((flat > 0).all() and (flat < board.size).all())
