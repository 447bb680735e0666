"""Millimetres from lattices. All the boards lie on one table and are alike, which settles the camera's slant."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.sintra import patches
from vision.games.sintra.lattice import StripLattice
from vision.geometry.plane import USUAL_FOCAL, Lens, project, rigid

# Nothing in a picture gives its scale. A piece is about 19 mm, a space holds one, and spaces have borders.
NOMINAL_SPACE = 20.0
NOMINAL_PITCH = 25.5
MOST_STRAY = 0.17  # of a lattice that belongs with the others
STRAY = 0.08  # how far spaces lie from the lattice, in steps; generous, since a strip's five stray together


def space_size(picture: Picture, lattices: Sequence[StripLattice]) -> Array:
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
    return np.array(sizes).clip(0.4, 0.95)


@dataclass(frozen=True, eq=False)
class TableScale:
    lattices: Sequence[StripLattice]
    space: Array  # as `space_size` gives it
    steps: Array  # millimetres between strips, and between spaces
    maps: list[Array]  # for each lattice, from millimetres to pixels
    strays: Array  # for each, how far its spots lie from their places, in steps


def survey_agreeing(picture: Picture, lattices: Sequence[StripLattice]) -> TableScale | None:
    """The survey of those lattices that can lie on one table together. The fullest are trusted most."""
    space = space_size(picture, lattices)
    together = survey(picture.shape, lattices, space)
    if together.strays.max() < MOST_STRAY:
        return together
    agreed = None
    for lattice in sorted(lattices, key=lambda each: -len(each.cells)) if len(lattices) > 1 else ():
        tried = survey(picture.shape, [*(agreed.lattices if agreed else ()), lattice], space)
        agreed = tried if tried.strays.max() < MOST_STRAY else agreed
    return agreed


def survey(shape: tuple[int, ...], lattices: Sequence[StripLattice], space: Array) -> TableScale:
    cells, pixels = [each.cells for each in lattices], [each.pixels for each in lattices]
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

    # A slant towards the camera and one away from it look nearly alike, so start from each that the lattices suggest.
    starts = [usual] + [np.append(sign * _slant(shape, lattices), usual[2:]) for sign in (1, -1)]
    guess = min(starts, key=lambda start: float((place(start)[0] ** 2).sum())).copy()
    for _ in range(8):
        errors = place(guess)[0]
        slopes = np.column_stack([(place(guess + nudge)[0] - errors) / 1e-4 for nudge in np.eye(4) * 1e-4])
        step = np.linalg.lstsq(slopes, -errors, rcond=None)[0]
        guess += step * min(1, 0.4 / max(np.abs(step).max(), 1e-9))
        if np.abs(step).max() < 2e-3:
            break
    pitch = np.sqrt(NOMINAL_PITCH * NOMINAL_SPACE / space[1])
    errors, poses = place(guess)
    maps = [homography @ rigid(scale=1 / pitch) for homography in poses]
    misses = np.split(errors[: -len(usual)] * STRAY, 2 * np.cumsum([len(each) for each in cells[:-1]], dtype=int))
    strays = np.array([np.sqrt(2 * (miss**2).mean()) for miss in misses])
    return TableScale(
        lattices, space, np.array([np.exp(guess[3]), 1]) * pitch, [each / each[2, 2] for each in maps], strays
    )


def _slant(shape: tuple[int, ...], lattices: Sequence[StripLattice]) -> Array:
    """The turn from the camera's axis to the table's normal, going by the perspective of the fullest lattice."""
    fullest = max(lattices, key=lambda each: len(each.cells))
    axes = np.linalg.solve(Lens.fit([], shape[1], shape[0]).matrix, fullest.homography)
    x, y, z = np.cross(axes[:, 0], axes[:, 1])
    turn: Array = np.array([-y, x]) * np.sign(z) * np.arctan2(np.hypot(x, y), abs(z)) / (np.hypot(x, y) + 1e-12)
    return turn
