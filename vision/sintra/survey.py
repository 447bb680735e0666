"""Millimetres from lattices. All the boards lie on one table and are alike, which settles the camera's slant."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry import USUAL_FOCAL, project, rigid
from vision.sintra import patches
from vision.sintra.lattice import Lattice

# Nothing in a picture gives its scale. A piece is about 19 mm, a space holds one, and spaces have borders.
NOMINAL_SPACE = 20.0
NOMINAL_PITCH = 25.5
STRAY = 0.08  # how far spaces lie from the lattice, in steps; generous, since a strip's five stray together


def space_size(picture: Picture, lattices: Sequence[Lattice]) -> Array:
    """The width and the height of a coloured space, in steps of the lattice."""
    maps = np.concatenate([patches.windows_onto(lattice.homography, lattice.cells, 1.1) for lattice in lattices])
    views = patches.cut(picture, maps)
    colour = patches.middles(views)
    tint = colour - colour.mean(axis=1, keepdims=True)
    likeness = (views.reshape(len(views), -1, 3) @ tint[:, :, None]).reshape(views.shape[:3])
    likeness = np.median(likeness / ((tint**2).sum(axis=1) + 1)[:, None, None], axis=0)
    sizes = []
    for profile in (likeness[10:-10].mean(axis=0), likeness[:, 10:-10].mean(axis=1)):
        level = np.clip((profile - profile.min()) / (np.median(profile[6:-6]) - profile.min() + 1e-6), 0, 1)
        # The ends of a profile reach the next space, or the table between two strips.
        first, last = level[:7].argmin(), level[:-8:-1].argmin()
        inside = np.maximum.accumulate(level[first:14]).sum() + np.maximum.accumulate(level[-1 - last : 13 : -1]).sum()
        sizes.append(inside * 1.1 / patches.SIDE)
    return np.clip(sizes, 0.4, 0.95)


def survey(
    shape: tuple[int, ...], cells: Sequence[Array], pixels: Sequence[Array], space: Array
) -> tuple[Array, list[Array]]:
    """Millimetres between strips and between spaces, and for each board the map from millimetres to pixels.

    `cells` are (strip, space) and `pixels` where they were seen, one array of each for a board.
    """
    usual = np.array([0.0, 0.0, np.log(USUAL_FOCAL), np.log(space[1] / space[0])])
    leeway = np.array([0.8, 0.8, 0.2, 0.04])  # two tilts, the focal length's log, the log of the ratio of the steps

    def place(guess: Array) -> tuple[Array, list[Array]]:
        focal = np.exp(guess[2]) * max(shape[:2])
        lens = np.array([[focal, 0, shape[1] / 2], [0, focal, shape[0] / 2], [0, 0, 1]])
        camera = lens @ cv2.Rodrigues(np.array([guess[0], guess[1], 0.0]))[0]
        back = np.linalg.inv(camera)
        models = [cell @ [np.exp(guess[3]), 1j] for cell in cells]
        flats = [project(back, seen) @ [1, 1j] for seen in pixels]
        pairs = list(zip(models, flats, strict=True))
        turns = np.array([np.vdot(m - m.mean(), z) / (m.var() * len(m)) for m, z in pairs])
        scale = float(np.abs(turns).mean())
        turns *= scale / np.abs(turns)
        shifts = [z.mean() - turn * m.mean() for turn, (m, z) in zip(turns, pairs, strict=True)]
        misses = np.concatenate([z - t * m - s for t, s, (m, z) in zip(turns, shifts, pairs, strict=True)])
        errors = np.concatenate([misses.view(float) / (scale * STRAY), (guess - usual) / leeway])
        poses = [rigid(s.real, s.imag, np.degrees(np.angle(t)), scale) for t, s in zip(turns, shifts, strict=True)]
        return errors, [camera @ pose for pose in poses]

    guess = usual.copy()
    for _ in range(8):
        errors = place(guess)[0]
        slopes = np.column_stack([(place(guess + nudge)[0] - errors) / 1e-4 for nudge in np.eye(4) * 1e-4])
        step = np.linalg.lstsq(slopes, -errors, rcond=None)[0]
        guess += step * min(1, 0.4 / max(np.abs(step).max(), 1e-9))
        if np.abs(step).max() < 2e-3:
            break
    pitch = np.sqrt(NOMINAL_PITCH * NOMINAL_SPACE / space[1])
    maps = [homography @ rigid(scale=1 / pitch) for homography in place(guess)[1]]
    return np.array([np.exp(guess[3]), 1]) * pitch, [homography / homography[2, 2] for homography in maps]
