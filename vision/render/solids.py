"""Solid pieces and their shadows, each painted once as the camera sees it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, project, rectangle, rigid
from vision.render.box import Solid
from vision.render.glass import MOULD, Glass
from vision.render.lamp import Reflection, TableLamp
from vision.render.sprites import Refraction, Sprite, bounds, fixed, to_millimetres

FINE = 2  # solids are painted this much larger, then averaged
BEVEL = 1.7  # millimetres
BENDING = 0.36  # 1 - 1/n, for the refractive index of polystyrene
CARD_SPREAD = 1.8  # how much wider the lamp's image is in print than in resin


@dataclass(frozen=True, eq=False)
class _Mould:
    face: Array  # float BGR
    to_millimetres: Array
    places: Array  # of each pixel of the face, in millimetres from the middle
    outline: Array  # millimetres from the middle, clockwise
    normals: Array  # outwards, for each edge of the outline
    slope: Array  # for each pixel of the face, which way the bevel falls and how steeply (0 to 1)


@lru_cache(maxsize=64)
def _mould(look: Solid) -> _Mould:
    rows, columns = look.face.shape[:2]
    size = (look.size, look.size * rows / columns)
    contours, _ = cv2.findContours((look.face[..., 3] > 127).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), columns / 90, True)[::-1, 0]
    outline = project(to_millimetres(look.face, size), corners)
    edges = np.roll(outline, -1, axis=0) - outline
    normals = edges[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(edges, axis=1, keepdims=True), 1e-6)
    face = cv2.resize(look.face, (MOULD, max(round(MOULD * rows / columns), 2)), interpolation=cv2.INTER_AREA)
    alpha = (face[..., 3] > 127).view(np.uint8)
    bevel = min(BEVEL, 0.3 * look.height + 0.05) * MOULD / look.size
    inside = cv2.GaussianBlur(cv2.distanceTransform(np.pad(alpha, 1), cv2.DIST_L2, 3), (3, 3), 0)
    fall = -np.stack(np.gradient(inside)[::-1], -1)
    steep = np.clip(1.15 - inside / bevel, 0, 1)[..., None]
    slope = (fall / (np.linalg.norm(fall, axis=-1, keepdims=True) + 1e-3) * steep)[1:-1, 1:-1].astype(np.float32)
    scale = to_millimetres(face, size)
    places = project(scale, np.indices(alpha.shape)[::-1].reshape(2, -1).T).reshape(slope.shape)
    return _Mould(face[..., :3].astype(np.float32), scale, places, outline, normals, slope)


def shadow(look: Solid, plane: Plane, at: Point, angle: float, lamp: TableLamp) -> Sprite:
    """Glass casts one in its own colour."""
    base = project(rigid(*at, angle), _mould(look).outline)
    cast = plane.pixels(np.vstack([base, base + np.array(lamp.cast) * look.height]))
    scale = float(np.ptp(cast[: len(base)], axis=0).mean()) / look.size
    blur = max(lamp.softness * scale * (look.height / 8.5) ** 0.7, 0.5)
    left, top, width, height = bounds(cast, 2.5 * blur + 2)
    points, dark = fixed(cast - (left, top)), np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(dark, cv2.convexHull(points), (255 * lamp.depth,), cv2.LINE_8, 4)
    seam = 255 * min(lamp.depth + lamp.contact * min(look.height / 6, 1), 1)
    cv2.polylines(dark, [points[: len(base)]], True, (seam,), 2 if scale > 1.8 and look.height > 3 else 1, shift=4)
    soft = cv2.GaussianBlur(dark, (2 * int(2 * blur + 1) + 1,) * 2, blur)
    stopped = 1 - (1 - look.glass.opacity) ** 0.7 * look.glass.tint if look.glass else np.ones(3)
    return Sprite(left, top, cv2.bitwise_not(cv2.transform(soft, stopped[:, None])))


def sheen(reflection: Reflection, plane: Plane) -> Sprite:
    """The lamp's image in the print under the pieces."""
    reach = min(2 * CARD_SPREAD * max(reflection.radii), 400)
    left, top, width, height = bounds(plane.pixels(rectangle(2 * reach, 2 * reach) - reach + reflection.at), 0)
    coarse = np.mgrid[top : top + height : 64j, left : left + width : 64j][::-1].transpose(1, 2, 0)
    light = reflection.light(plane.millimetres(coarse.reshape(-1, 2)).reshape(coarse.shape), CARD_SPREAD)
    veil = cv2.resize(cv2.convertScaleAbs(1 - np.exp(-1.5 * reflection.on_card * light), alpha=255), (width, height))
    return Sprite(left, top, cv2.bitwise_not(veil), veil)


def _opaque(left: int, top: int, seen: Picture) -> Sprite:
    keep = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(seen, 3)), cv2.COLOR_GRAY2BGR)
    return Sprite(left, top, keep, cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR))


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
    return _opaque(left, top, cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA))


class _Prism:
    """A piece with a flat top on upright sides, at its place. Directions are in the piece's own millimetres."""

    def __init__(self, look: Solid, plane: Plane, at: Point, angle: float, lamp: TableLamp) -> None:
        self._look, self._mould, self._lamp, self._pose = look, _mould(look), lamp, rigid(*at, angle)
        self._plane = plane.moved(self._pose)
        base, rim = (self._plane.pixels(self._mould.outline, height) for height in (0, look.height))
        self._left, self._top, *self._size = bounds(np.vstack([base, rim]), 1)
        self._to_canvas = rigid((FINE - 1) / 2, (FINE - 1) / 2, scale=FINE) @ rigid(-self._left, -self._top)
        self._base, self._rim = (fixed(project(self._to_canvas, points)) for points in (base, rim))
        self._to_lamp, self._lean = project(rigid(angle=-angle), [lamp.cast])[0] * -1, self._plane.lean([(0, 0)])[0]

    def sprite(self) -> Sprite:
        mould, lamp, glass = self._mould, self._lamp, self._look.glass
        steep = (mould.slope**2).sum(axis=2, keepdims=True)
        facing = mould.normals @ self._to_lamp / (np.linalg.norm(self._to_lamp) + 0.15)
        sides = np.outer(lamp.sides * (1 + lamp.relief * facing), self._look.side)
        gain = 1 + 2 * lamp.relief * (mould.slope @ self._to_lamp)[..., None] - (1 - lamp.sides) * steep
        face = mould.face * gain
        if glass:
            edges = glass.opacity + glass.glow * (1 - glass.opacity)
            face, sides = face * (glass.opacity + (edges - glass.opacity) * steep), sides * edges
            face += self._glints(mould.slope + glass.relief, 22 + 160 * (1 - glass.opacity))
        else:
            face += self._glints(mould.slope, 22)
        if lamp.reflection:
            face = np.sqrt(face**2 + 255**2 * self._mirrored(lamp.reflection) * np.exp(-7 * steep))
        face = cv2.cvtColor(cv2.convertScaleAbs(face), cv2.COLOR_BGR2BGRA)
        sprite = _opaque(self._left, self._top, self._seen(face, np.column_stack([sides, np.full(len(sides), 255)])))
        return replace(sprite, refraction=self._refraction(glass, steep)) if glass else sprite

    def _glints(self, slope: Array, sharpness: float) -> Array:
        """Where the top slopes so as to send the lamp to the camera."""
        to_lamp, lean = self._to_lamp, self._lean
        mirror = to_lamp / np.hypot(1, np.linalg.norm(to_lamp)) - lean / np.hypot(1, np.linalg.norm(lean))
        mirror *= max(np.linalg.norm(mirror) * 0.6, 0.3 if self._look.glass else 0.45) / (np.linalg.norm(mirror) + 1e-6)
        glints: Array = 230 * self._lamp.gloss * np.exp(-sharpness * ((slope - mirror) ** 2).sum(2, keepdims=True))
        return glints

    def _mirrored(self, reflection: Reflection) -> Array:
        """The lamp's image in the top. A piece that has not moved keeps its tilt."""
        tilt = reflection.scatter * np.sin(np.array([12.9, 7.3]) * self._pose[:2].sum())
        places = self._mould.places[::4, ::4] * reflection.crown + tilt
        light = reflection.light(project(self._pose, places.reshape(-1, 2)).reshape(places.shape))
        shades = self._mould.face.mean(axis=2, keepdims=True)
        ink = np.abs(shades - np.median(shades)) / (np.ptp(shades) + 30)
        mirrored: Array = cv2.resize(light, self._mould.slope.shape[1::-1]) * reflection.on_ink**ink
        return mirrored

    def _refraction(self, glass: Glass, steep: Array) -> Refraction:
        """A ray is bent towards the upright where it enters. One that enters a side meets the table further in."""
        height, normals = self._look.height, self._mould.normals
        shift = -BENDING * height * (self._lean + 1.6 * (self._mould.slope + glass.relief))
        face = np.dstack([shift, 1 - glass.outline * steep]).astype(np.float32)
        seen = self._seen(face, np.column_stack([-0.8 * height * normals, np.full(len(normals), 1 - glass.outline)]))
        middle, *ends = self._plane.pixels([(0, 0), (1, 0), (0, 1)])
        to_pixels = np.array(ends) - middle
        passed = cv2.convertScaleAbs(seen[..., 2:] * (1 - glass.opacity) * glass.tint, alpha=255)
        frost = glass.frost * float(np.linalg.norm(to_pixels[0]))
        return Refraction((seen[..., :2] @ to_pixels).astype(np.float32), passed, frost)

    def _seen(self, face: Array, sides: Array) -> Array:
        """Any values on its top, and one for each of its sides, in the sprite's pixels."""
        width, height = self._size
        canvas = np.zeros((height * FINE, width * FINE, face.shape[2]), face.dtype)
        walls = np.stack([self._base, np.roll(self._base, -1, axis=0), np.roll(self._rim, -1, axis=0), self._rim], 1)
        for index in np.flatnonzero(self._mould.normals @ self._lean < 0.02):
            cv2.fillConvexPoly(canvas, walls[index], sides[index].tolist(), cv2.LINE_8, 4)
        to_canvas = self._to_canvas @ self._plane.raised(self._look.height) @ self._mould.to_millimetres
        top = cv2.warpPerspective(face, to_canvas, canvas.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        mask = np.zeros(canvas.shape[:2], np.uint8)
        cv2.fillPoly(mask, [self._rim], (1,), cv2.LINE_8, 4)
        return cv2.resize(cv2.copyTo(top, mask, canvas), (width, height), interpolation=cv2.INTER_AREA)


def stand(look: Solid, plane: Plane, at: Point, angle: float, lamp: TableLamp) -> Sprite:
    return _turned(look, plane, at, lamp) if look.profile else _Prism(look, plane, at, angle, lamp).sprite()
