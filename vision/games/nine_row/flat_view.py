"""A board as seen from straight above, with the lamp taken out. Its empty cells are the light meter."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Array, Picture
from vision.boards.light import brighter
from vision.games.nine_row import measures as m
from vision.games.nine_row.colours import chroma, sample
from vision.games.nine_row.lattice import BORDER, SCALE
from vision.nets.network import WHITE

MIDDLES = np.vstack([sheet.middles for sheet in m.SHEETS])
_STEPS = np.arange(-8.0, 8.1, 2.0)
PATCH = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)  # what is sampled of a cell, from its middle
_CURVES = np.column_stack([np.ones(len(PATCH)), PATCH, PATCH**2])
_LIGHT = (_CURVES @ np.linalg.pinv(_CURVES)).astype(np.float32)
NODE = 20.0  # millimetres between the points at which the light is worked out
LIKE_A_FLOWER = 0.8  # a correlation
CRISP, MOST_WASHED = 0.88, 0.8  # shares of the crisper flowers' contrast: with less there is glare; the most made good
PAPER = (1.15, 3.0)  # the least and the most that the paper's level is of a cell's
_NODES = np.stack(np.meshgrid(np.arange(27), np.arange(13)), axis=-1) * NODE - BORDER
_APART = np.linalg.norm(_NODES.reshape(-1, 1, 2) - MIDDLES, axis=2)
_NEARNESS = ((1 + (_APART / 28) ** 2) ** -3).astype(np.float32)

# Spots of bare paper: along the top margin, the bottom one, the left one, and the slope of the rows.
_ALONG = (np.arange(m.ROWS) + 0.5) * m.PITCH
_ACROSS = np.concatenate([sheet.grid_left + _ALONG for sheet in m.SHEETS])
TOP_MARGIN = np.array([(x, m.TOP / 2) for x in _ACROSS])
BOTTOM_MARGIN = np.array([(x, m.BOARD_SIZE[1] - m.TOP / 2) for x in _ACROSS])
LEFT_MARGIN = np.array([(m.OUTER_MARGIN / 2, m.TOP + y) for y in _ALONG])
SLOPE = np.array([m.cell_middle("lines", row, -1) for row in range(m.ROWS - 1)]) - 2.5
_PAPER = np.vstack([TOP_MARGIN, BOTTOM_MARGIN, SLOPE])


def _correlate(patches: Array, pattern: Array) -> tuple[Array, Array, Array]:
    """Each patch's mean, its correlation with the pattern, and how strongly the pattern shows in it."""
    mean = patches.mean(axis=-1)
    patches, pattern = patches - mean[:, None], pattern - pattern.mean()
    both, own = (patches * pattern).mean(axis=-1), (pattern**2).mean() + 1e-9
    return mean, both / np.sqrt(own * ((patches**2).mean(axis=-1) + 1e-3)), both / own


def _evenly_lit(greys: Array) -> Array:
    """Patches with the rise and fall of the light divided out, as at a shadow's edge. A flower's twist is left."""
    level = greys.mean(axis=-1, keepdims=True)
    evened: Array = level * greys / (greys @ _LIGHT).clip(0.3 * level + 1e-3)
    return evened


class BoardView:
    """`flats` are the two sheets from `lattice.flatten`, and `flowers` says which cells seem to be empty."""

    def __init__(self, flats: Sequence[Picture], flowers: Array) -> None:
        edge = round(BORDER * SCALE)
        self.flat = np.hstack([flats[0][:, :-edge], flats[1][:, edge:]])
        patches = self.raw(MIDDLES[:, None] + PATCH)
        greys = patches @ np.full(3, 1 / 3, np.float32)
        # The flower as this printer, lens and angle show it.
        shapes = greys[flowers] / (greys[flowers].mean(axis=1, keepdims=True) + 1)
        flower = np.sort(shapes, axis=0)[len(shapes) // 2]
        level, likeness, strength = _correlate(greys, flower)
        likeness = np.maximum(likeness, _correlate(_evenly_lit(greys), _evenly_lit(flower))[1])
        self.bare = flowers & (likeness >= min(LIKE_A_FLOWER, np.sort(likeness[flowers])[len(shapes) // 2]))
        nearness = _NEARNESS * self.bare
        nearness /= nearness.sum(axis=1, keepdims=True)
        # Shade dims a flower and its ground alike. Glare lifts the ground and leaves the flower fainter.
        crispness = strength / (level + 1)
        washed = np.clip(CRISP - crispness / np.sort(crispness[self.bare])[3 * self.bare.sum() // 4], 0, MOST_WASHED)
        ground = np.einsum("npc->nc", patches) / len(PATCH)
        shape = (*_NODES.shape[:2], -1)
        self._ground = (nearness @ ground).reshape(shape)
        self._washed = (nearness @ washed.astype(np.float32)).reshape(shape)
        paper = self.raw(_PAPER) / (self._at(self._ground, _PAPER) + 1)
        brightest = np.argsort(paper.min(axis=1) - chroma(paper))[len(paper) // 2 :]
        self._paper = np.clip(np.sort(paper[brightest], axis=0)[len(brightest) // 2], *PAPER)
        self.white: Array = brighter(ground[self.bare], 0.4, 0.6) * self._paper
        self.ground_level = WHITE / float(self._paper.mean())
        # Times this, a balanced colour is grey if it is the ground's, even where overexposure has tinted the paper.
        self.untint: Array = self._paper / self._paper.mean()

    @staticmethod
    def _at(field: Array, points: Array) -> Array:
        return sample(field, (points + BORDER) / NODE)

    def raw(self, points: Array) -> Array:
        """The camera's colours at these (... x 2) millimetres."""
        return sample(self.flat, (points + BORDER) * SCALE)

    def white_at(self, points: Array) -> Array:
        white: Array = self._at(self._ground, points) * self._paper
        return white

    def balance(self, colours: Array, points: Array) -> Array:
        """Colours seen at these points (n x 2), as they would be in an even white light."""
        ground = self._at(self._ground, points)
        veil = ground * self._at(self._washed, points)
        balanced: Array = WHITE * np.maximum(colours - veil, 0) / np.maximum(ground * self._paper - veil, 4)
        return balanced

    def colours(self, points: Array) -> Array:
        return self.balance(self.raw(points), points)
