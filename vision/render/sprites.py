"""Prints, solid pieces and their shadows, each painted once as the camera sees it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, project, rectangle, rigid
from vision.render.box import Print, Solid

Rect: TypeAlias = tuple[int, int, int, int]  # left, top, right, bottom, in pixels
FINE = 2  # solids are painted this much larger, then averaged
BEVEL = 1.7  # millimetres


@dataclass(frozen=True)
class TableLamp:
    cast: Point  # how far a shadow falls for each millimetre of height
    softness: float  # millimetres
    depth: float  # the share of light that a shadow takes
    contact: float  # the same, for the dark seam round a base
    sides: float  # how bright upright faces are beside level ones
    relief: float  # how much a face's direction changes its brightness
    gloss: float  # the strength of highlights

    @staticmethod
    def any(rng: Generator) -> "TableLamp":
        u = rng.uniform
        turn, low = u(0, 2 * np.pi), u(0.05, 0.6)
        cast = (low * np.cos(turn), low * np.sin(turn))
        return TableLamp(cast, u(0.4, 1.8), u(0.15, 0.55), u(0.1, 0.5), u(0.55, 0.9), u(0.05, 0.3), u(0.1, 0.9))


@dataclass(frozen=True, eq=False)
class Sprite:
    """What lies beneath is multiplied by `keep` / 255, and `add` is added."""

    left: int
    top: int
    keep: Picture
    add: Picture | None = None

    @property
    def rect(self) -> Rect:
        return self.left, self.top, self.left + self.keep.shape[1], self.top + self.keep.shape[0]

    def paint(self, canvas: Picture, left: int = 0, top: int = 0) -> None:
        """Paint on a canvas whose first pixel is (left, top) of the picture."""
        x, y = self.left - left, self.top - top
        x0, y0 = max(x, 0), max(y, 0)
        x1, y1 = min(x + self.keep.shape[1], canvas.shape[1]), min(y + self.keep.shape[0], canvas.shape[0])
        if x0 < x1 and y0 < y1:
            under, part = canvas[y0:y1, x0:x1], np.s_[y0 - y : y1 - y, x0 - x : x1 - x]
            cv2.multiply(under, self.keep[part], under, 1 / 255)
            if self.add is not None:
                cv2.add(under, self.add[part], under)


def bounds(points: Array, margin: float) -> tuple[int, int, int, int]:
    """Left, top, width and height of the pixels round these points."""
    left, top = np.floor(points.min(axis=0) - margin).astype(int).tolist()
    right, bottom = np.ceil(points.max(axis=0) + margin).astype(int).tolist()
    return left, top, right - left + 1, bottom - top + 1


def fixed(points: Array) -> Array:
    """Points for OpenCV's drawing with `shift=4`."""
    return (points * 16).astype(np.int32)


def _to_millimetres(picture: Picture, size: Point) -> Array:
    """From a picture's pixels to millimetres from its middle."""
    x, y = size[0] / picture.shape[1], size[1] / picture.shape[0]
    return np.array([[x, 0, (x - size[0]) / 2], [0, y, (y - size[1]) / 2], [0, 0, 1]])


def lay(art: Print, plane: Plane, at: Point, angle: float) -> Sprite:
    """A print by its middle."""
    flat = plane.homography @ rigid(*at, angle)
    left, top, width, height = bounds(project(flat, rectangle(*art.size) - np.array(art.size) / 2), 2)
    picture, wanted = art.picture, plane.resolution(at)[0]
    while picture.shape[1] / art.size[0] > 2.4 * wanted:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if picture.shape[1] / art.size[0] > 1.35 * wanted:
        picture = cv2.GaussianBlur(picture, (3, 3), 0.38 * picture.shape[1] / art.size[0] / wanted)
    to_sprite = rigid(-left, -top) @ flat @ _to_millimetres(picture, art.size)
    seen = cv2.warpPerspective(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA), to_sprite, (width, height))
    keep = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(seen, 3)), cv2.COLOR_GRAY2BGR)
    return Sprite(left, top, keep, cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR))


@dataclass(frozen=True, eq=False)
class _Mould:
    face: Array  # float BGR
    alpha: Picture
    to_millimetres: Array
    outline: Array  # millimetres from the middle, clockwise
    normals: Array  # outwards, for each edge of the outline
    slope: Array  # for each pixel of the face, which way the bevel falls and how steeply (0 to 1)


@lru_cache(maxsize=64)
def _mould(look: Solid) -> _Mould:
    rows, columns = look.face.shape[:2]
    size = (look.size, look.size * rows / columns)
    contours, _ = cv2.findContours((look.face[..., 3] > 127).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), columns / 90, True)[::-1, 0]
    outline = project(_to_millimetres(look.face, size), corners)
    edges = np.roll(outline, -1, axis=0) - outline
    normals = edges[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(edges, axis=1, keepdims=True), 1e-6)
    face = cv2.resize(look.face, (64, max(round(64 * rows / columns), 2)), interpolation=cv2.INTER_AREA)
    alpha = (face[..., 3] > 127).view(np.uint8)
    bevel = min(BEVEL, 0.3 * look.height + 0.05) * 64 / look.size
    inside = cv2.GaussianBlur(cv2.distanceTransform(np.pad(alpha, 1), cv2.DIST_L2, 3), (3, 3), 0)
    fall = -np.stack(np.gradient(inside)[::-1], -1)
    steep = np.clip(1.15 - inside / bevel, 0, 1)[..., None]
    slope = (fall / (np.linalg.norm(fall, axis=-1, keepdims=True) + 1e-3) * steep)[1:-1, 1:-1]
    colours = face[..., :3].astype(np.float32)
    return _Mould(colours, alpha, _to_millimetres(face, size), outline, normals, slope.astype(np.float32))


def shadow(look: Solid, plane: Plane, at: Point, angle: float, lamp: TableLamp) -> Sprite:
    base = project(rigid(*at, angle), _mould(look).outline)
    cast = plane.pixels(np.vstack([base, base + np.array(lamp.cast) * look.height]))
    scale = float(np.ptp(cast[: len(base)], axis=0).mean()) / look.size
    blur = max(lamp.softness * scale * (look.height / 8.5) ** 0.7, 0.5)
    left, top, width, height = bounds(cast, 2.5 * blur + 2)
    points, dark = fixed(cast - (left, top)), np.zeros((height, width), np.uint8)
    strength = 255 * (0.3 + 0.7 * look.opacity)
    cv2.fillConvexPoly(dark, cv2.convexHull(points), (strength * lamp.depth,), cv2.LINE_8, 4)
    seam = strength * min(lamp.depth + lamp.contact * min(look.height / 6, 1), 1)
    cv2.polylines(dark, [points[: len(base)]], True, (seam,), 2 if scale > 1.8 and look.height > 3 else 1, shift=4)
    soft = cv2.GaussianBlur(dark, (2 * int(2 * blur + 1) + 1,) * 2, blur)
    return Sprite(left, top, cv2.cvtColor(cv2.bitwise_not(soft), cv2.COLOR_GRAY2BGR))


def _turned(look: Solid, plane: Plane, at: Point, lamp: TableLamp) -> Sprite:
    """A pawn, as a stack of discs that are lighter towards the lamp."""
    shares, outline = np.linspace(0, 1, 2 * len(look.profile)), _mould(look).outline
    widths = np.interp(shares, np.linspace(0, 1, len(look.profile)), look.profile)
    to_lamp = -np.array(lamp.cast) / (np.linalg.norm(lamp.cast) + 0.2) * look.size / 2
    discs = [
        (plane.pixels(at + width * (part * outline + 0.7 * (1 - part) * to_lamp), share * look.height), light)
        for share, width in zip(shares, widths, strict=True)
        for part, light in ((1.0, lamp.sides * (0.75 + 0.2 * share)), (0.7, (lamp.sides + share) / 1.9 + 0.15))
    ]
    left, top, width, height = bounds(np.vstack([points for points, _ in discs]), 1)
    canvas = np.zeros((height * FINE, width * FINE, 4), np.uint8)
    for points, light in discs:
        colour = (*(light * np.array(look.side)).tolist(), 255)
        cv2.fillConvexPoly(canvas, fixed((points - (left, top) + 0.5) * FINE - 0.5), colour, cv2.LINE_8, 4)
    seen = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
    keep = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(seen, 3)), cv2.COLOR_GRAY2BGR)
    return Sprite(left, top, keep, cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR))


def stand(look: Solid, plane: Plane, at: Point, angle: float, lamp: TableLamp, lift: float = 0.0) -> Sprite:
    """A solid piece, `lift` millimetres above the plane."""
    if look.profile:
        return _turned(look, plane, at, lamp)
    mould, own = _mould(look), plane.moved(rigid(*at, angle))
    low, high = own.raised(lift), own.raised(lift + look.height)
    base, rim = project(low, mould.outline), project(high, mould.outline)
    left, top, width, height = bounds(np.vstack([base, rim]), 1)
    base, rim = (fixed((points - (left, top) + 0.5) * FINE - 0.5) for points in (base, rim))
    to_lamp = project(rigid(angle=-angle), [lamp.cast])[0] * -1
    lean = own.lean([(0, 0)])[0]

    canvas = np.zeros((height * FINE, width * FINE, 4), np.uint8)
    facing = mould.normals @ to_lamp / (np.linalg.norm(to_lamp) + 0.15)
    sides = np.outer(lamp.sides * (1 + lamp.relief * facing), look.side).tolist()
    walls = np.stack([base, np.roll(base, -1, axis=0), np.roll(rim, -1, axis=0), rim], axis=1)
    for index in np.flatnonzero(mould.normals @ lean < 0.02):
        cv2.fillConvexPoly(canvas, walls[index], (*sides[index], 255), cv2.LINE_8, 4)

    mirror = to_lamp / np.hypot(1, np.linalg.norm(to_lamp)) - lean / np.hypot(1, np.linalg.norm(lean))
    mirror *= max(np.linalg.norm(mirror) * 0.6, 0.45) / (np.linalg.norm(mirror) + 1e-6)
    across, down = mould.slope[..., 0], mould.slope[..., 1]
    (lx, ly), (mx, my) = to_lamp.tolist(), mirror.tolist()
    gain = 1 + 2 * float(lamp.relief) * (across * lx + down * ly) - float(1 - lamp.sides) * (across**2 + down**2)
    shine = float(230 * lamp.gloss) * np.exp(-22 * ((across - mx) ** 2 + (down - my) ** 2))
    lit = cv2.convertScaleAbs(mould.face * gain[..., None] + shine[..., None])
    face = cv2.merge([lit, mould.alpha * 255])
    to_canvas = rigid((FINE - 1) / 2, (FINE - 1) / 2, scale=FINE) @ rigid(-left, -top) @ high @ mould.to_millimetres
    face = cv2.warpPerspective(face, to_canvas, canvas.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    mask = np.zeros(canvas.shape[:2], np.uint8)
    cv2.fillPoly(mask, [rim], (1,), cv2.LINE_8, 4)
    face[..., 3] = 255
    seen = cv2.resize(cv2.copyTo(face, mask, canvas), (width, height), interpolation=cv2.INTER_AREA)

    add = cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR)
    keep = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(seen, 3)), cv2.COLOR_GRAY2BGR)
    if look.opacity < 1:
        keep = cv2.addWeighted(keep, 1, add, 1 - look.opacity, 0)
        add = cv2.convertScaleAbs(add, alpha=look.opacity)
    return Sprite(left, top, keep, add)
