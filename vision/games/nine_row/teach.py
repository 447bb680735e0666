"""Learning the colours of people's own counters from a picture of them on a board, one colour to a row."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from vision.arrays import Array, Picture
from vision.games.nine_row import measures as m
from vision.games.nine_row.board import NineRowBoard
from vision.games.nine_row.colours import GROUND, PIECES, Colours, from_shade, to_shade
from vision.games.nine_row.finder import find_places, place_at
from vision.geometry.plane import Lens, Plane
from vision.palette import NotTaught, Palette
from vision.reading import MARKER

DISTINCT = 4.0  # log odds by which each colour must be itself and no other


def teach(picture: Picture, corners: Sequence[Array] = ()) -> Palette:
    """Rows 1 to 6 of one board hold the six colours in order. Row 7 may hold a first-player marker."""
    places = find_places(picture) or [place_at(picture, np.asarray(marked, float)) for marked in corners]
    lens = Lens.fit([place.homography for place in places], picture.shape[1], picture.shape[0])
    colours = Colours()
    boards = []
    for place in places:
        seen = NineRowBoard(place, colours).survey(picture, Plane.seen(place.homography, lens))
        if seen:
            taken = np.flatnonzero(seen.cells.p[: len(m.LINES.cells), -1] < 0.5)
            rows = [taken[m.LINES.cells[taken, 0] == row] for row in range(len(PIECES))]
            boards.append(([seen.cells.colours[row] for row in rows], not seen.visible[np.concatenate(rows)].all()))
    if not boards:
        raise NotTaught("no-board")
    laid, covered = max(boards, key=lambda board: (sum(len(row) > 0 for row in board[0]), not board[1]))
    if covered:
        raise NotTaught("covered")
    return _palette({name: row for name, row in zip(PIECES, laid, strict=True) if len(row)})


def _palette(laid: dict[str, Array]) -> Palette:
    if missing := [name for name in m.COLOURS if name not in laid]:
        raise NotTaught("missing", *missing)
    palette = Palette({name: to_shade(np.median(row, axis=0)) for name, row in laid.items()})
    colours = Colours(palette)
    for name, row in laid.items():
        scores = colours.likelihoods(row)
        own = scores[:, PIECES.index(name)]
        if (own < scores[:, :GROUND].max(axis=1) - DISTINCT).any() or (own < scores[:, -1]).any():
            raise NotTaught("mixed", name)
    shades = np.array([from_shade(palette.shades.get(name, m.INKS[MARKER])) for name in PIECES])
    scores = colours.likelihoods(shades)
    for a, b in combinations(range(len(PIECES)), 2):
        if min(scores[a, a] - scores[a, b], scores[b, b] - scores[b, a]) < DISTINCT:
            raise NotTaught("alike", PIECES[a], PIECES[b])
    return palette
