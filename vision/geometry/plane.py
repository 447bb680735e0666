"""Where things lie: millimetres on the table to pixels in the picture, heights included."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point

USUAL_FOCAL = 0.75  # in long sides of the picture: phones and the Pi's cameras are all near this


def project(homography: Array, points: Array | Sequence[Point]) -> Array:
    """Points (n x 2) through a homography."""
    points = np.asarray(points, float).reshape(1, -1, 2)
    mapped: Array = cv2.perspectiveTransform(points, homography)[0] if points.size else points[0]
    return mapped


def rigid(x: float = 0.0, y: float = 0.0, angle: float = 0.0, scale: float = 1.0) -> Array:
    """Scale, turn (degrees, clockwise as seen from above), then shift."""
    c, s = scale * math.cos(math.radians(angle)), scale * math.sin(math.radians(angle))
    return np.array([[c, -s, x], [s, c, y], [0.0, 0.0, 1.0]])


def rectangle(width: float, height: float) -> Array:
    """Corners from the top left, clockwise."""
    return np.array([[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]])


def inside(outline: Array, points: Array, margin: float = 0.0) -> Array:
    """Which points lie within `margin` of the polygon, or in it."""
    polygon, within = outline.astype(np.float32), np.zeros(len(points), bool)
    low, high = outline.min(axis=0) - margin, outline.max(axis=0) + margin
    near = ((points >= low) & (points <= high)).all(axis=1)
    within[near] = [cv2.pointPolygonTest(polygon, spot, bool(margin)) >= -margin for spot in points[near].tolist()]
    return within


def shrink(picture: Picture, side: int) -> tuple[Picture, Array]:
    """A picture no more than `side` pixels long, and the homography from its pixels back to the original's."""
    scale = 1.0
    while max(picture.shape[:2]) >= 2 * side and min(picture.shape[:2]) >= 2:  # halving is OpenCV's fast path
        even = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]
        picture, scale = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale * 2
    if (rest := max(picture.shape[:2]) / side) > 1 and min(picture.shape[:2]) >= 2:
        picture, scale = cv2.resize(picture, None, fx=1 / rest, fy=1 / rest), scale * rest
    return picture, rigid((scale - 1) / 2, (scale - 1) / 2, scale=scale)


@dataclass(frozen=True)
class Lens:
    focal: float  # pixels
    centre: Point

    @property
    def matrix(self) -> Array:
        return np.array([[self.focal, 0.0, self.centre[0]], [0.0, self.focal, self.centre[1]], [0.0, 0.0, 1.0]])

    @staticmethod
    def fit(homographies: Sequence[Array], width: int, height: int) -> "Lens":
        """The focal length that makes these planes' axes square. Seen straight down they tell nothing of it."""
        centre = (width / 2, height / 2)
        factors = np.geomspace(0.35, 2.5, 120)
        focals = factors * max(width, height)
        cost = max(len(homographies), 1) * (0.045 * np.log(factors / USUAL_FOCAL)) ** 2
        stretches = []
        for homography in homographies:
            flat = rigid(-centre[0], -centre[1]) @ homography
            axes = flat[None, :, :2] / np.stack([focals, focals, np.ones_like(focals)], axis=1)[:, :, None]
            a, b = np.linalg.norm(axes, axis=1).T
            cost = cost + ((axes[..., 0] * axes[..., 1]).sum(axis=1) / (a * b)) ** 2
            stretches.append(np.log(a / b))
        if stretches:  # a stretch that all share may be the print's, not the camera's, so it counts for less
            shared = np.sum(stretches, axis=0) / (len(stretches) + 0.5)
            cost = cost + ((np.array(stretches) - shared) ** 2).sum(axis=0) + 0.5 * shared**2
        return Lens(float(focals[cost.argmin()]), centre)


@dataclass(frozen=True, eq=False)
class Plane:
    """A flat thing's own millimetres (x right, y down as it is read, height towards the camera) in the picture."""

    homography: Array  # millimetres to pixels, at height 0
    up: Array  # what one millimetre of height adds to the homography's last column

    @staticmethod
    def seen(homography: Array, lens: Lens) -> "Plane":
        pose = np.linalg.solve(lens.matrix, homography)
        normal = np.cross(pose[:, 0], pose[:, 1])
        normal /= np.sqrt(np.linalg.norm(normal))
        return Plane(homography, lens.matrix @ (-normal if normal @ pose[:, 2] > 0 else normal))

    @staticmethod
    def under(things: Sequence[tuple[Array, Point]], lens: Lens) -> "Plane":
        """The table that these (homography, size) things lie on: from their middle, its x along the picture's."""
        middles, normals = [], []
        for homography, (width, height) in things:
            pose = np.linalg.solve(lens.matrix, homography)
            normal = np.cross(pose[:, 0], pose[:, 1])
            middle = pose @ (width / 2, height / 2, 1) / np.sqrt(np.linalg.norm(normal))
            middles.append(middle * np.sign(middle[2]))
            normals.append(normal / np.linalg.norm(normal) * np.sign(normal @ middles[-1]))
        origin = np.mean(middles, axis=0)
        # The line between two things lies in the table too, and over a longer base than their own edges.
        spread = (np.array(middles) - origin) / 250
        scatter = spread.T @ spread + sum(np.eye(3) - np.outer(normal, normal) for normal in normals) / 4
        away = np.linalg.eigh(scatter)[1][:, 0]
        away *= np.sign(away @ origin)
        x = np.array([1.0, 0.0, 0.0]) - away[0] * away
        x /= np.linalg.norm(x)
        return Plane(lens.matrix @ np.column_stack([x, np.cross(away, x), origin]), lens.matrix @ -away)

    def raised(self, height: float) -> Array:
        """The homography of the level `height` millimetres above."""
        lifted = self.homography.copy()
        lifted[:, 2] += height * self.up
        return lifted

    def moved(self, inner: Array) -> "Plane":
        """The plane of a thing whose millimetres map to ours by `inner`."""
        return Plane(self.homography @ inner, self.up)

    def pixels(self, points: Array | Sequence[Point], height: float = 0.0) -> Array:
        return project(self.raised(height), points)

    def millimetres(self, pixels: Array | Sequence[Point], height: float = 0.0) -> Array:
        return project(np.linalg.inv(self.raised(height)), pixels)

    def lean(self, points: Array | Sequence[Point]) -> Array:
        """How far a top appears from its base for each millimetre of height (n x 2). Its length is tan(tilt)."""
        shift: Array = self.millimetres(self.pixels(points, 1.0)) - np.asarray(points, float).reshape(-1, 2)
        return shift

    def resolution(self, point: Point) -> tuple[float, float]:
        """Pixels a millimetre here, along the best and the worst direction."""
        (a, b, _), (c, d, _), (e, f, _) = self.homography.tolist()
        x, y, depth = (self.homography @ (*point, 1)).tolist()
        a, b, c, d = a - e * x / depth, b - f * x / depth, c - e * y / depth, d - f * y / depth
        turning, mirroring = math.hypot(a + d, b - c), math.hypot(a - d, b + c)  # a 2 x 2 matrix's singular values
        return (turning + mirroring) / abs(2 * depth), abs(turning - mirroring) / abs(2 * depth)

    def flatten(
        self, picture: Picture, corner: Point, size: Point, scale: float, height: float = 0.0, grey: bool = False
    ) -> Picture:
        """A rectangle as if seen from straight above, at `scale` pixels a millimetre.

        Pixel (column, row) shows the point `corner + (column, row) / scale`. Off the picture it is black.
        """
        width, rows = round(size[0] * scale), round(size[1] * scale)
        to_picture = self.raised(height) @ rigid(*corner, scale=1 / scale)
        middle = (corner[0] + size[0] / 2, corner[1] + size[1] / 2)
        excess = math.sqrt(math.prod(self.resolution(middle))) / scale
        if excess >= 1.9:  # sampling alone would alias, so average first
            spots = project(to_picture, rectangle(width, rows))
            step = round(excess - 0.2)
            limit = np.array(picture.shape[1::-1])
            low = np.clip(spots.min(axis=0) - step, 0, limit).astype(int)
            cells = (np.clip(spots.max(axis=0) + 2 * step, 0, limit).astype(int) - low) // step
            if cells.min() >= 1:
                crop = picture[low[1] : low[1] + cells[1] * step, low[0] : low[0] + cells[0] * step]
                crop = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY) if grey else crop  # a third as much to average
                picture = cv2.resize(crop, (int(cells[0]), int(cells[1])), interpolation=cv2.INTER_AREA)
                to_picture = np.linalg.solve(
                    rigid(low[0] + (step - 1) / 2, low[1] + (step - 1) / 2, scale=step), to_picture
                )
        view = cv2.warpPerspective(picture, to_picture, (width, rows), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return cv2.cvtColor(view, cv2.COLOR_BGR2GRAY) if grey and view.ndim == 3 else view
