"""How likely a colour is under each kind of piece, allowing for other printers, counters and lamps.

Colours here are BGR with the lamp taken out, so that white paper is at `WHITE`.
"""

import cv2
import numpy as np

from vision.arrays import Array
from vision.games.nine_row import measures as m
from vision.nets.network import WHITE
from vision.palette import Palette, Shade

PALETTE_PAPER = 235  # the level of white paper in a stored palette's shades
PIECES = m.CLASSES[:-1]
GROUND, SKIN, OTHER = range(len(PIECES), len(PIECES) + 3)  # the columns that follow the pieces'
SKINS = ((157, 181, 225), (103, 132, 186), (49, 67, 110))
TAILS = 8  # degrees of freedom of each colour's Student's t: real colours stray further than a Gaussian's
STRAY = np.log(0.01 / 255**3)  # the density of a colour that is none of these
GROUND_LEVEL = 139.0  # of the kit's grey, where the paper is WHITE
_GREY = np.ones(3) / np.sqrt(3)


def ring(count: int) -> Array:
    turns = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.stack([np.cos(turns), np.sin(turns)], axis=1)


TOP = np.vstack([ring(14), 0.72 * ring(7)])  # where a piece's top is sampled, keeping off its symbol
TOP_RADIUS = 5.8


def sample(picture: Array, pixels: Array) -> Array:
    """The colours at these (... x 2) pixels."""
    grid = pixels.astype(np.float32).reshape(pixels.shape[0], -1, 2)
    seen = cv2.remap(picture, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    colours: Array = seen.reshape(*pixels.shape[:-1], -1).astype(np.float32)
    return colours


def chroma(colours: Array) -> Array:
    """How far from grey each colour is."""
    blue, green, red = colours[..., 0], colours[..., 1], colours[..., 2]
    spread: Array = np.maximum(np.maximum(blue, green), red) - np.minimum(np.minimum(blue, green), red)
    return spread


def middle_colour(samples: Array) -> Array:
    """The median of each row of samples (n x samples x 3), which ignores a piece's symbol and its edges."""
    return np.sort(samples.transpose(0, 2, 1), axis=2)[..., samples.shape[1] // 2]


def from_shade(shade: Shade) -> Array:
    """A palette's shade as a colour."""
    return np.array([level * WHITE / PALETTE_PAPER for level in shade[::-1]])


def to_shade(colour: Array) -> Shade:
    blue, green, red = (int(level) for level in np.clip(np.rint(colour * (PALETTE_PAPER / WHITE)), 0, 255))
    return red, green, blue


def _printed(name: str) -> Array:
    """An ink as an ordinary printer lays it down."""
    ink = np.array(m.INKS[name][::-1], float)
    shade: Array = 21.5 + 0.8025 * (ink.mean() + 0.88 * (ink - ink.mean()))
    return shade


def _spread(shade: Array, shading: float, doubt: float) -> Array:
    """The covariance of a colour: shade and glare move it, and so does `doubt` about its hue and strength."""
    tint = shade - shade.mean()
    ways = [shading * shade, 0.1 * doubt * (WHITE - shade), 0.2 * doubt * tint, 0.15 * doubt * np.cross(_GREY, tint)]
    ways.append(12 * doubt * _GREY)
    covariance: Array = sum(np.outer(way, way) for way in ways) + 6.0**2 * np.eye(3)
    return covariance


class Colours:
    def __init__(self, palette: Palette | None = None) -> None:
        taught = palette.shades if palette else {}
        looks = [
            (from_shade(taught[name]), 0.1, 0.6) if name in taught else (_printed(name), 0.1, 1.0) for name in PIECES
        ]
        looks.append((np.full(3, GROUND_LEVEL), 0.18, 1.0))
        looks += [(np.array(skin, float), 0.16, 0.9) for skin in SKINS]
        self._shades = np.array([shade for shade, _, _ in looks], np.float32)
        roots = np.linalg.cholesky(np.array([_spread(*look) for look in looks]))
        self._whiten = np.linalg.inv(roots).transpose(0, 2, 1).astype(np.float32)
        self._peaks = (-np.log(np.linalg.det(roots)) - 1.5 * np.log(2 * np.pi)).astype(np.float32)

    def likelihoods(self, colours: Array) -> Array:
        """n x (pieces, GROUND, SKIN, OTHER) log densities."""
        offsets = (colours.astype(np.float32)[None] - self._shades[:, None]) @ self._whiten
        distances = np.einsum("knc,knc->nk", offsets, offsets)
        each = self._peaks - (TAILS + 3) / 2 * np.log1p(distances / TAILS)
        return np.column_stack([each[:, :SKIN], each[:, SKIN:].max(axis=1) - 1.5, np.full(len(each), STRAY)])
