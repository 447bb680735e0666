"""What is wrong with the view, so that people can put it right."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Picture
from vision.boards.seat import Seat
from vision.geometry.plane import rectangle
from vision.motion.steady import SteadyPicture
from vision.reading import Advice

LEAST_RESOLUTION = 0.85  # pixels a millimetre in the worst direction: a tile is then 17 pixels across
MOST_TILT = 57.0  # degrees from straight down: beyond, tiles hide the cells behind them
LEAST_WHITE = 55  # the level of white print below which colours drown in noise
GLARE_SHARE = 0.12  # of a board, washed out to white
WASHED_OUT, EDGE_MM = 248, 12  # a level; how much of a board's edge may be out of the picture
LEAST_COLOUR = 6.0  # levels in full light, which the most colourful spots must differ by from others as bright
SMALLEST_PICTURE, DARK_PICTURE = 640, 35  # pixels along the longer side; a mean level
LEAST_SHARPNESS = 0.5  # the finest detail against detail twice as coarse


def about_boards(view: SteadyPicture, seats: Sequence[Seat]) -> list[Advice]:
    """At most one piece of advice of each kind, pointing at the first board that it is about."""
    found: dict[str, Advice] = {}
    for seat in seats:
        for code in _faults(view, seat):
            found.setdefault(code, Advice(code, seat.reading.at))
    return list(found.values())


def colourless(picture: Picture, or_tinted: bool = False) -> bool:
    """Whether a picture is grey, as from a night camera; or one tint throughout, like a sepia one or a bare table."""
    step = max(1, max(picture.shape) // 160)
    samples = picture[::step, ::step].reshape(-1, 3).astype(np.float32)
    grey = samples.mean(axis=1, keepdims=True) / 255
    shades = np.hstack([np.ones_like(grey), grey, grey**2, grey**3])
    expected = shades @ np.linalg.lstsq(shades, samples, rcond=None)[0] if or_tinted else 255 * grey
    colour = np.abs(samples - expected).max(axis=1)
    return bool(np.percentile(colour, 99.7) < LEAST_COLOUR * (np.percentile(grey, 99) + 0.1))


def why_no_board(picture: Picture) -> str:
    """The likeliest reason that none was found in it, as a code of `Advice`."""
    if max(picture.shape) < SMALLEST_PICTURE:
        return "too-small"
    if (samples := picture[::8, ::8]).mean() < DARK_PICTURE:
        return "too-dark"
    return "no-colour" if colourless(picture) and samples.std() > DARK_PICTURE / 4 else "no-board"


def _faults(steady: SteadyPicture, seat: Seat) -> list[str]:
    picture, size = steady.around(seat.outline, 8), seat.board.size
    middle = (size[0] / 2, size[1] / 2)
    inner = seat.plane.pixels(rectangle(size[0] - 2 * EDGE_MM, size[1] - 2 * EDGE_MM) + EDGE_MM)
    view = seat.plane.flatten(picture, (0, 0), size, 0.8)
    grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
    soft = cv2.GaussianBlur(grey, (0, 0), 1.2)
    fine, coarse = (cv2.norm(one, other) for one, other in ((grey, soft), (soft, cv2.GaussianBlur(soft, (0, 0), 3))))
    # White print may be overexposed and still be read. Glare whitens the dark lines between it as well.
    washed = cv2.erode(cv2.inRange(view, np.full(3, WASHED_OUT), np.full(3, 255)), np.ones((17, 17), np.uint8))
    checks = {
        "cut-off": not steady.shows(inner).all(),
        "too-steep": np.degrees(np.arctan(np.linalg.norm(seat.plane.lean([middle])))) > MOST_TILT,
        "too-small": seat.plane.resolution(middle)[1] < LEAST_RESOLUTION,
        "too-dark": seat.board.white().max() < LEAST_WHITE,
        "glare": cv2.countNonZero(washed) > GLARE_SHARE * washed.size,
        "blurred": fine < LEAST_SHARPNESS * coarse,
    }
    return [code for code, wrong in checks.items() if wrong]
