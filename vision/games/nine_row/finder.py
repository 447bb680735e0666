"""Finding boards. The markers say where a sheet is and which way up; its flowers then say exactly."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.nine_row import measures as m
from vision.games.nine_row.lattice import ENOUGH, SheetPose, settle, slide
from vision.games.nine_row.tags import Tag, find_tags
from vision.geometry.plane import project, rectangle, rigid, shrink

SEARCH_SIDE = 2400  # pixels; four boards in view leave a marker some 30 of them
WIDEST_JOIN = 75.0  # millimetres; two A4 pages laid side by side uncut are 57 further apart than they should be
MOST_TRIES = 24  # markers followed up in one picture
# Millimetres from the markers out to which flowers are trusted, fit by fit: with no plane known, and with one.
FROM_NOTHING, IN_A_PLANE = (55, 100, 160, np.inf, np.inf), (120, np.inf, np.inf)


@dataclass(frozen=True, eq=False)
class Place:
    """Where a board lies."""

    homography: Array  # the board's millimetres to pixels: of its whole plane, lined up with the window
    sheets: tuple[Array, ...]  # the same for each of `measures.SHEETS` alone
    flowers: int


def find_places(picture: Picture) -> list[Place]:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    small, back = shrink(grey, SEARCH_SIDE)
    brightest = float(np.percentile(small[::16, ::16], 99))
    tags = find_tags(small, contrast=max(3, round(brightest / 16)))
    tags = [Tag(tag.number, project(back, tag.corners)) for tag in tags]
    tags.sort(key=lambda tag: tag.sheet is m.LINES)  # the window has more flowers, and has them nearer its markers
    places: list[Place] = []
    for _ in range(MOST_TRIES):
        if not tags:
            break
        place = _from_tag(grey, tags[0], tags)
        tags = [tag for tag in tags[1:] if not (place and tag.lies_on(place.homography, WIDEST_JOIN))]
        if place and not any(_overlap(place, other) for other in places):
            places.append(place)
    return places


def place_at(picture: Picture, corners: Array) -> Place:
    """The board within four marked corners, whichever of them came first."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    outline = rectangle(*m.BOARD_SIZE).astype(np.float32)
    places = []
    for turn in range(4):
        rough = cv2.getPerspectiveTransform(outline, np.roll(corners, turn, axis=0).astype(np.float32))
        found = find_again(grey, rough)
        places.append(found or Place(rough, (rough, rough), 0))
    return max(places, key=lambda place: place.flowers)


def find_again(picture: Picture, rough: Array) -> Place | None:
    """The board that lies near `rough`."""
    scale, border = 1.2, WIDEST_JOIN
    to_picture = rough @ rigid(-border, -border, scale=1 / scale)
    width, height = (round((side + 2 * border) * scale) for side in m.BOARD_SIZE)
    flat = cv2.warpPerspective(picture, to_picture, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    found = find_tags(cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY) if flat.ndim == 3 else flat, contrast=5)
    tags = [Tag(tag.number, project(to_picture, tag.corners)) for tag in found]
    tags = [tag for tag in tags if tag.lies_on(rough, WIDEST_JOIN)]
    window = _beside(picture, m.WINDOW, SheetPose(rough, 0), tags, freedom=4.0)
    if window.flowers < ENOUGH:
        return None
    return _joined(_beside(picture, m.LINES, window, tags), window)


def _from_tag(grey: Picture, seed: Tag, tags: Sequence[Tag]) -> Place | None:
    own = [seed]
    own += [
        tag for tag in tags if tag.sheet is seed.sheet and tag.number != seed.number and tag.lies_on(_affine(own), 50)
    ][:1]
    first = settle(grey, seed.sheet, _affine(own), own, FROM_NOTHING, freedom=8.0)
    if first.flowers < ENOUGH:
        return None
    second = _beside(grey, m.LINES if seed.sheet is m.WINDOW else m.WINDOW, first, tags)
    lines, window = (second, first) if seed.sheet is m.WINDOW else (first, second)
    return _joined(lines, window) if window.flowers >= ENOUGH else None


def _affine(tags: Sequence[Tag]) -> Array:
    printed, corners = np.vstack([tag.printed for tag in tags]), np.vstack([tag.corners for tag in tags])
    fitted = np.linalg.lstsq(np.column_stack([printed, np.ones(len(printed))]), corners, rcond=None)[0]
    return np.vstack([fitted.T, (0, 0, 1)])


def _beside(picture: Picture, sheet: m.Sheet, known: SheetPose, tags: Sequence[Tag], freedom: float = 2.0) -> SheetPose:
    """A sheet that lies in a known plane, but not quite where it should."""
    plane = known.homography
    own = [tag for tag in tags if tag.sheet is sheet and tag.lies_on(plane, WIDEST_JOIN)]
    if not own:
        placing = settle(picture, sheet, slide(picture, sheet, plane), (), (np.inf,) * 3, freedom, known.faintest)
        return placing if placing.flowers >= ENOUGH else SheetPose(plane, 0)
    seen = project(np.linalg.inv(plane), np.vstack([tag.corners for tag in own]))
    rough = plane @ _shift_and_turn(np.vstack([tag.printed for tag in own]), seen)
    placing = settle(picture, sheet, rough, own, IN_A_PLANE, freedom, known.faintest)
    return placing if placing.flowers >= ENOUGH else SheetPose(rough, 0)


def _shift_and_turn(printed: Array, seen: Array) -> Array:
    start, end = printed.mean(axis=0), seen.mean(axis=0)
    turn = np.vdot((printed - start) @ (1, 1j), (seen - end) @ (1, 1j))
    result: Array = rigid(end[0], end[1], float(np.angle(turn, deg=True))) @ rigid(*-start)
    return result


def _joined(lines: SheetPose, window: SheetPose) -> Place:
    """Both sheets lie in one plane, and together they tell it far better than either does."""
    plane = window.homography
    if lines.flowers >= ENOUGH:
        left = np.vstack([m.LINES.middles, *map(m.LINES.tag_corners, m.LINES.tags)])
        pixels = np.vstack([project(lines.homography, left), project(plane, m.WINDOW.middles)])
        for _ in range(6):
            join = _shift_and_turn(left, project(np.linalg.inv(plane), pixels[: len(left)]))
            plane = cv2.findHomography(np.vstack([project(join, left), m.WINDOW.middles]), pixels)[0]
    return Place(plane, (lines.homography, window.homography), lines.flowers + window.flowers)


def _overlap(first: Place, second: Place) -> bool:
    middle = m.WINDOW.middles.mean(axis=0)
    seen = project(np.linalg.solve(first.homography, second.homography), [middle])[0]
    return bool(np.linalg.norm(seen - middle) < m.GRID / 2)
