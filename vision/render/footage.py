"""A restless table's frames. Each is a function of its scene and its time.

The table is painted once for each change, as a steady pinhole camera would see it, on a canvas wider than the picture.
A frame samples that canvas through the camera's movement and its lens, and then adds people, light, blur and noise.
The small view takes only its own few samples, so it costs a small part of what the picture does.
"""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry.plane import project, rigid
from vision.render.figures import Cutout, Figures
from vision.render.lighting import Lighting
from vision.render.painter import Painter, grown
from vision.render.people import Reach
from vision.render.restless import Restless
from vision.render.scene import Scene
from vision.render.shake import Shake
from vision.render.sprites import Sprite
from vision.render.table import SimulatedTable

EXPOSURE_SECONDS = 1 / 40  # indoors
BLURS = (0.0, 1.2, 2.8)  # millimetres: the small view blends the canvas at the two of these nearest to its blur
LEAST_BLUR = 0.35  # pixels; less changes nothing that can be seen
LENS_STEP = 16  # pixels between the points at which a lens's bending is worked out
NOISE_SHIFT = 64  # a frame takes its noise from up to this many pixels into a larger field
REACHING = 1.1  # how much larger a hand looks for being above the table
COVERED_LEVEL = 12  # the grey of a covered lens
SHADE_COLOUR = np.array([0.88, 1.0, 1.1])  # powers of the light's level, for B, G and R: shade is bluer, sun warmer
ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def _remapped(picture: Picture, xs: Array, ys: Array) -> Picture:
    return cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


class Footage:
    """`small_size` is that of a frame's small view, before any turn."""

    def __init__(self, table: SimulatedTable, seconds: float, small_size: tuple[int, int]) -> None:
        self._table, self._small_size, restless = table, small_size, table.restless
        rng = table.random("turn")
        self.quarters = int(rng.choice([1, 2, 2, 3])) if Restless.TURNED in restless else 0  # anticlockwise
        self.turn_time = round(seconds * rng.uniform(0.2, 0.75), 2)
        sways, handheld = Restless.SWAY in restless, Restless.HANDHELD in restless
        self._shake = Shake(table.random("shake"), table.size, sways, handheld, table.shake_room)
        places = np.array([*(table.board(seat) for seat in range(len(table.board_spots))), table.centre])
        self._lighting = Lighting(table.random("lighting"), restless, places, seconds)
        self._resolution = table.plane.resolution(table.centre)[0]
        spare = 1.4 * self._shake.furthest * (1 + 3 * table.barrel.strength)
        x, y = (int(side / 2 * table.barrel.strength + spare) for side in table.size)
        self._margin = x, y
        step = 2 * max(1, round(table.size[0] / small_size[0] / 2))
        self._taps = cv2.resize(np.eye(step, dtype=np.float32), (2, step)).mean(axis=1)  # two samples each way
        self._small_grid = self._grid(small_size)
        self._light_grid = self._grid((small_size[0] // 2, small_size[1] // 2))
        self._greys: dict[float, Picture] = {}
        self._padded: Picture | None = None  # the canvas with a fourth channel, which OpenCV warps twice as fast
        self._sampled: dict[object, Picture] = {}  # the last samples, while neither table nor camera moves
        self._sampled_shake = np.eye(3)

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self._table, self._margin)

    @cached_property
    def _figures(self) -> Figures:
        return Figures(self._table.random("figures"), self._table.box, len(self._table.board_spots))

    @cached_property
    def _noise(self) -> Picture:
        return self._painter.camera.noise(self._table.size[0] + NOISE_SHIFT, self._table.size[1] + NOISE_SHIFT)

    @cached_property
    def _small_noise(self) -> Picture:
        width, height = (side + NOISE_SHIFT for side in self._small_size)
        noise = cv2.cvtColor(self._painter.camera.noise(2 * width, 2 * height), cv2.COLOR_BGR2GRAY)
        return cv2.resize(noise, (width, height))

    def pixels(self, points: Array, scene: Scene, time: float) -> Array:
        """Where these points of the table are in that frame's picture."""
        seen, (width, height) = self._unturned(points, scene, self._shake(time)), self._table.size
        if Restless.MIRROR in self._table.restless:
            seen[:, 0] = width - 1 - seen[:, 0]
        for _ in range(self.quarters if time >= self.turn_time else 0):
            seen, width, height = np.column_stack([seen[:, 1], width - 1 - seen[:, 0]]), height, width
        return seen

    def small(self, scene: Scene, time: float) -> Picture:
        """As if from the picture in grey, sampled as a real frame is."""
        size = self._small_size
        if scene.lens_covered:
            return self._finished(np.full(size[::-1], COVERED_LEVEL, np.uint8), self._small_noise, time)
        shake = self._prepare(scene, time)
        small = self._sample_small(shake, self._blur(time) / self._resolution)
        x, y = (little / whole for little, whole in zip(size, self._table.size, strict=True))
        to_small = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2]])
        for figure, to_picture in self._people(scene, shake):
            keep = cv2.warpAffine(figure.keep, to_small @ to_picture, size, borderValue=(255,))
            Sprite(0, 0, keep, cv2.warpAffine(figure.grey, to_small @ to_picture, size)).paint(small)
        if not self._lighting.steady:
            cv2.multiply(small, cv2.resize(self._light(scene, shake, time), size), small, 1 / 128)
        return self._finished(small, self._small_noise, time)

    def picture(self, scene: Scene, time: float) -> Picture:
        size = self._table.size
        if scene.lens_covered:
            return self._finished(np.full((*size[::-1], 3), COVERED_LEVEL, np.uint8), self._noise, time)
        shake = self._prepare(scene, time)
        picture = self._sample(shake)
        for figure, to_picture in self._people(scene, shake):
            for sprite in Reach(figure.colour, to_picture[:2]).sprites(*size):
                sprite.paint(picture)
        if (blur := self._blur(time)) > LEAST_BLUR:
            cv2.GaussianBlur(picture, (2 * int(2 * blur + 0.8) + 1,) * 2, blur, picture)
        if not self._lighting.steady:
            balance = 1 + self._lighting.warmth(time) * np.array([-1, 0, 1])
            colours = cv2.convertScaleAbs(128 * balance * (np.arange(256)[None, :, None] / 128) ** SHADE_COLOUR)
            light = cv2.LUT(cv2.cvtColor(self._light(scene, shake, time), cv2.COLOR_GRAY2BGR), colours)
            cv2.multiply(picture, cv2.resize(light, size), picture, 1 / 128)
        return self._finished(picture, self._noise, time)

    # The canvas, and sampling it

    def _grid(self, size: tuple[int, int], cover: tuple[int, int] | None = None, start: int = 0) -> Array:
        """The middles of the cells of a grid over the picture (or over `cover` pixels from `start`), unbent."""
        sides = zip(size, cover or self._table.size, strict=True)
        xs, ys = (start + (np.arange(count) + 0.5) * side / count - 0.5 for count, side in sides)
        return self._table.barrel.straightened(np.stack(np.meshgrid(xs, ys), -1)).astype(np.float32)

    @cached_property
    def _lens_grid(self) -> Array:
        """It reaches a step beyond the picture, since enlarging a grid is right only between its points."""
        across, down = (side // LENS_STEP + 3 for side in self._table.size)
        return self._grid((across, down), (across * LENS_STEP, down * LENS_STEP), -LENS_STEP)

    def _to_canvas(self, shake: Array) -> Array:
        to_canvas: Array = rigid(*self._margin) @ np.linalg.inv(shake)
        return to_canvas

    def _prepare(self, scene: Scene, time: float) -> Array:
        """Bring the canvas and its copies up to date, and return the camera's shake."""
        shake = self._shake(time)
        if not np.array_equal(shake, self._sampled_shake):
            self._sampled, self._sampled_shake = {}, shake
        for rect in self._painter.update(scene):
            self._sampled.clear()
            if self._padded is not None:
                whole = np.s_[rect[1] : rect[3], rect[0] : rect[2]]
                self._padded[whole] = cv2.cvtColor(self._painter.canvas[whole], cv2.COLOR_BGR2BGRA)
            for blur, grey in self._greys.items():
                reach = self._reach(blur) + len(self._taps) // 2
                x0, y0, x1, y1 = grown(rect, reach, self._painter.size)
                left, top, right, bottom = grown(rect, 2 * reach, self._painter.size)
                part = self._softened(self._painter.canvas[top:bottom, left:right], blur)
                grey[y0:y1, x0:x1] = part[y0 - top : y1 - top, x0 - left : x1 - left]
        self._figures.relight(self._painter.camera.tint * 0.92)
        return shake

    def _reach(self, blur: float) -> int:
        return int(2 * blur * self._resolution + 0.8)

    def _softened(self, canvas: Picture, blur: float) -> Picture:
        """In grey, each pixel what the small view would make of the square round its top left corner."""
        grey = cv2.sepFilter2D(cv2.cvtColor(canvas, cv2.COLOR_BGR2GRAY), -1, self._taps, self._taps)
        return cv2.GaussianBlur(grey, (2 * self._reach(blur) + 1,) * 2, blur * self._resolution) if blur else grey

    def _sample_small(self, shake: Array, blur: float) -> Picture:
        def sample(level: float) -> Picture:
            if level not in self._greys:
                self._greys[level] = self._softened(self._painter.canvas, level)
            if level not in self._sampled:
                places = cv2.perspectiveTransform(self._small_grid, rigid(0.5, 0.5) @ self._to_canvas(shake))
                self._sampled[level] = _remapped(self._greys[level], *cv2.split(places))
            return self._sampled[level]

        if blur * self._resolution <= LEAST_BLUR:
            return sample(0.0).copy()
        low, high = BLURS[:2] if blur < BLURS[1] else BLURS[1:]
        share = min((blur - low) / (high - low), 1.0)
        return cv2.addWeighted(sample(low), 1 - share, sample(high), share, 0)

    def _sample(self, shake: Array) -> Picture:
        if self._margin == (0, 0):
            return self._painter.canvas.copy()
        if self._padded is None:
            self._padded = cv2.cvtColor(self._painter.canvas, cv2.COLOR_BGR2BGRA)
        if "picture" not in self._sampled:
            self._sampled["picture"] = self._warped(self._padded, self._to_canvas(shake))
        return cv2.cvtColor(self._sampled["picture"], cv2.COLOR_BGRA2BGR)

    def _warped(self, canvas: Picture, to_canvas: Array) -> Picture:
        width, height = self._table.size
        if not self._table.barrel.strength:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpPerspective(canvas, to_canvas, (width, height), None, flags, cv2.BORDER_REPLICATE)
        coarse = cv2.split(cv2.perspectiveTransform(self._lens_grid, to_canvas))
        part = np.s_[LENS_STEP : LENS_STEP + height, LENS_STEP : LENS_STEP + width]
        return _remapped(canvas, *(cv2.resize(way, None, fx=LENS_STEP, fy=LENS_STEP)[part] for way in coarse))

    # What is added to it

    def _unturned(self, points: Array, scene: Scene, shake: Array) -> Array:
        return self._table.barrel.bent(project(shake @ self._table.nudged_plane(scene).homography, points))

    def _people(self, scene: Scene, shake: Array) -> Iterator[tuple[Cutout, Array]]:
        """Each figure, lowest first, and the affine map from its pixels to the picture's."""
        figures = self._figures
        people = [(figures.covering(cover), cover.at, cover.towards, cover.size) for cover in scene.covers]
        reaching = [(figures.reaching(hand), hand.at, self._table.seat(hand.seat), REACHING) for hand in scene.hands]
        lying = sum(not cover.head for cover in scene.covers)
        for figure, at, towards, size in (*people[:lying], *reaching, *people[lying:]):
            pose = rigid(*at, float(np.degrees(np.arctan2(towards[1] - at[1], towards[0] - at[0]))), size)
            middle, along, across = self._unturned(project(pose, [(0, 0), (1, 0), (0, 1)]), scene, shake)
            local = np.vstack([np.column_stack([along - middle, across - middle, middle]), (0, 0, 1)])
            yield figure, local @ figure.to_millimetres

    def _light(self, scene: Scene, shake: Array, time: float) -> Picture:
        """A coarse picture of the light's level, in which 128 is the usual."""
        to_table = np.linalg.inv(shake @ self._table.nudged_plane(scene).homography)
        gain = self._lighting.gain(cv2.perspectiveTransform(self._light_grid, to_table), time)
        return cv2.convertScaleAbs(gain, alpha=128)

    def _blur(self, time: float) -> float:
        """In pixels. A smear's standard deviation is 0.29 of its length."""
        smear = 0.29 * self._shake.smear(time, EXPOSURE_SECONDS)
        return float(np.hypot(smear, self._lighting.defocus(time) * self._resolution))

    def _finished(self, view: Picture, noise: Picture, time: float) -> Picture:
        x, y = np.random.default_rng([self._table.seed, round(time * 1000)]).integers(NOISE_SHIFT, size=2)
        cv2.addWeighted(view, 1, noise[y : y + view.shape[0], x : x + view.shape[1]], 1, -128, view)
        if Restless.MIRROR in self._table.restless:
            view = cv2.flip(view, 1)
        return cv2.rotate(view, ROTATIONS[self.quarters]) if self.quarters and time >= self.turn_time else view
