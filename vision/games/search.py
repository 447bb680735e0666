"""Searching a whole picture for the boards of any game, and for what the camera has done to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np

from vision.arrays import Array, Picture
from vision.games.registry import Components, components_for
from vision.geometry.distortion import Estimate, Marks, bend_between, bend_within
from vision.geometry.optics import Optics
from vision.geometry.plane import project, rectangle
from vision.layout import BoardReader, Layout
from vision.palette import Palette

SETTLED_BEND = 0.02  # a bend is borne out when the corrected picture gives it again, this nearly
MOST_BENDS = 4  # that are tried; each costs a search


@runtime_checkable
class FindsMirrored(Protocol):
    """A layout that sees boards and their mirror images in one search."""

    def find_either_way(self, picture: Picture) -> tuple[Sequence[BoardReader], bool]:
        """The boards, and whether the picture is mirrored. If it is, they are given in the picture flipped back."""


@runtime_checkable
class Marked(Protocol):
    """A board whose printed lines can be measured one by one, so that it shows a lens's bend all by itself."""

    def marks(self, picture: Picture) -> Marks: ...


@dataclass(frozen=True, eq=False)
class Found:
    components: Components
    layout: Layout
    boards: Sequence[BoardReader]  # in the pixels of `picture`
    optics: Optics
    picture: Picture  # as `optics` corrects it


def find_game(
    picture: Picture, game: str | None = None, palette: Palette | None = None, corners: Sequence[Array] = ()
) -> Found | None:
    """The game in a camera's picture. `corners` mark boards that cannot be found without help."""
    kinds = components_for(game)
    found = next((each for each in _tries(picture, kinds, palette) if each.boards), None)
    if found is None:
        found = Found(kinds[0], kinds[0].layout(palette), (), Optics((picture.shape[1], picture.shape[0])), picture)
    else:
        found = _straightened(found, picture, palette)
    found = _with_marked(
        found, [found.optics.from_camera(each)[:: -1 if found.optics.mirrored else 1] for each in corners]
    )
    return found if found.boards else None


def _tries(picture: Picture, kinds: Sequence[Components], palette: Palette | None) -> Iterator[Found]:
    """Each game's boards in turn, in the picture as it is and flipped."""
    plain, flipped = (Optics((picture.shape[1], picture.shape[0]), mirrored) for mirrored in (False, True))
    for components in kinds:
        layout = components.layout(palette)
        if isinstance(layout, FindsMirrored):
            boards, mirrored = layout.find_either_way(picture)
            optics = flipped if mirrored and boards else plain
            yield Found(components, layout, boards, optics, optics.corrected(picture))
            continue
        for optics in (plain, flipped):
            corrected = optics.corrected(picture)
            yield Found(components, layout, layout.find_boards(corrected), optics, corrected)


def _straightened(plain: Found, picture: Picture, palette: Palette | None) -> Found:
    """The same game with the lens's bend taken out, if the boards that are then found bear that bend out."""
    found, estimate = plain, _bend_of(plain)
    for _ in range(MOST_BENDS):
        if not estimate.worth_trying:
            break
        optics, layout = replace(found.optics, bend=estimate.bend), found.components.layout(palette)
        corrected = optics.corrected(picture)
        outlines = [project(board.homography, rectangle(*board.size)) for board in found.boards]
        outlines = [optics.from_camera(found.optics.to_camera(outline)) for outline in outlines]
        found = _with_marked(
            Found(found.components, layout, layout.find_boards(corrected), optics, corrected), outlines
        )
        estimate = _bend_of(found)
        if abs(estimate.bend - optics.bend) < SETTLED_BEND:
            return found if estimate.explains else plain
    return plain


def _bend_of(found: Found) -> Estimate:
    first = found.boards[0]
    if len(found.boards) > 1:
        return bend_between([(board.homography, board.size) for board in found.boards], found.optics)
    if isinstance(first, Marked):
        return bend_within(first.marks(found.picture), first.homography, found.optics)
    return Estimate()


def _with_marked(found: Found, outlines: Sequence[Array]) -> Found:
    """With a board in each of these outlines, in the corrected picture, where none was found."""
    boards = list(found.boards)
    for outline in outlines:
        if not any(_covers(board, outline.mean(axis=0)) for board in boards):
            boards.append(found.layout.board_at(found.picture, outline))
    return replace(found, boards=boards)


def _covers(board: BoardReader, pixel: Array) -> bool:
    flat = project(np.linalg.inv(board.homography), pixel)[0]
    return bool((flat > 0).all() and (flat < board.size).all())
