"""Photographing a small set of things with any camera, in any light. Far more varied than the simulated table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.games.classic import measures as m
from vision.geometry.plane import Lens, Plane, rectangle, rigid
from vision.nets.network import WHITE
from vision.reading import MARKER
from vision.render.box import PlacedSolid, Print, Solid
from vision.render.camera import Conditions, SimulatedCamera
from vision.render.classic import tile_art
from vision.render.lamp import Reflection, TableLamp
from vision.render.pen import clouds, ink
from vision.render.people import HEAD_AT, HEAD_SHEET, PALM, WIDTH, Reach
from vision.render.scene import Light
from vision.render.seating import look_at
from vision.render.sintra.box import ClearGlassBox, SintraBox
from vision.render.solids import shadow, sheen, stand
from vision.render.sprites import bounds

TILES = (*m.COLOURS, MARKER)
GLOSSY = 0.25  # of the pictures show the lamp in the pieces
BURNT = 0.12  # of them are exposed for something dark, so that the palest print runs together


def tile_set(rng: Generator, glazes: dict[str, tile_art.Glaze], design: int) -> list[Solid]:
    """The five tiles and the marker, which older boxes make of card."""
    size, height, corner = rng.uniform(19.2, 21.6), rng.uniform(6, 10.2), rng.uniform(1.2, 3.6)
    looks = []
    for name in TILES:
        glaze = glazes[name]
        if name in ("yellow", "black") and rng.random() < 0.05:
            glaze = replace(glaze, pattern=glaze.body)
        face = tile_art.face(name, glaze, design, corner, rng.uniform(0.84, 1.04))
        looks.append(Solid(face, tuple(glaze.body), size, height))
    if rng.random() < 0.2:
        looks[-1] = replace(looks[-1], height=rng.uniform(1.5, 3), size=rng.uniform(19, 24))
    return looks


def reprinted(rng: Generator, art: Print) -> Print:
    """As another artist might have drawn it: softer or harder, embossed, and not so even.

    A clear piece only bends and veils the print, so no one print may be learnt by heart.
    """
    u, (rows, columns) = rng.uniform, art.picture.shape[:2]
    scale, (across, down) = columns / art.size[0], (np.array(art.size) / u(5, 14)).astype(int).tolist()
    places = np.indices((rows, columns), np.float32)[::-1]
    bend = u(0, 0.45) * scale
    xs, ys = (way + bend * clouds(rng, columns, rows, across, down) for way in places)
    colours = cv2.GaussianBlur(
        cv2.remap(art.picture[..., :3], xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE),
        (0, 0),
        u(0.05, 0.6) * scale,
    )
    embossing = (
        u(0, 0.5) ** 2 * cv2.Sobel(colours, cv2.CV_32F, *((1, 0), (0, 1))[rng.integers(2)]) * rng.choice([-1, 1])
    )
    veil = (u(0, 0.25) * (1 + u(0, 0.5) * clouds(rng, columns, rows, across // 2, down // 2)))[..., None]
    colours = (colours + embossing) * (1 - veil) + veil * ink(u(10, 50), u(0, 0.5), u(0.5, 0.9)).astype(np.float32)
    return Print(np.dstack([colours.clip(0, 255).astype(np.uint8), art.picture[..., 3]]), art.size)


def any_sintra_box(rng: Generator, players: int = 1) -> SintraBox:
    return (ClearGlassBox if rng.random() < 0.6 else SintraBox)(rng, players, rng.uniform(0.8, 1.8))


@dataclass
class PaintedPhoto:
    """A picture being painted."""

    rng: Generator
    plane: Plane
    picture: Picture
    hidden: Picture  # 255 where a hand is
    scale: float  # pixels a millimetre, along the best direction

    @staticmethod
    def of(rng: Generator, corner: Point, size: Point, steep: bool = True) -> "PaintedPhoto":
        """A camera somewhere above this rectangle. If not `steep`, it is within 55 degrees and not very near."""
        shares, finest = ((0.3, 0.25, 0.3, 0.15), 3.0) if steep else ((0.3, 0.45, 0.25, 0), 2.2)
        tilt = rng.uniform(*((0, 22), (0, 40), (25, 55), (45, 68))[rng.choice(4, p=shares)])
        scale = max(np.exp(rng.uniform(np.log(0.85), np.log(finest))), 0.55 / np.cos(np.radians(tilt)))
        distance, middle = rng.uniform(600, 1400), (corner[0] + size[0] / 2, corner[1] + size[1] / 2)
        plane = look_at(Lens(scale * distance, (0, 0)), middle, distance, tilt, rng.uniform(0, 360), 0)
        outline = rectangle(*size) + corner
        across = plane.pixels([middle, (middle[0] + 1, middle[1])])
        level = rigid(angle=rng.normal(0, 9) - np.degrees(np.arctan2(*(across[1] - across[0])[::-1])))
        plane = Plane(level @ plane.homography, level @ plane.up)
        left, top, width, height = bounds(np.vstack([plane.pixels(outline), plane.pixels(outline, 9)]), 2)
        plane = Plane(rigid(-left, -top) @ plane.homography, rigid(-left, -top) @ plane.up)
        return PaintedPhoto(
            rng, plane, np.zeros((height, width, 3), np.uint8), np.zeros((height, width), np.uint8), scale
        )

    def cover(self, cloth: Picture, scale: float) -> None:
        pose = self.plane.homography @ rigid(*self.rng.uniform(-200, 0, 2), self.rng.uniform(0, 360), 1 / scale)
        self.picture = cv2.warpPerspective(cloth, pose, self.hidden.shape[::-1], borderMode=cv2.BORDER_REFLECT)

    def set_out(self, pieces: Sequence[PlacedSolid], reflection: Reflection | None = None) -> None:
        """Stand pieces under a lamp. Each catches the light a little differently."""
        rng, lamp = self.rng, TableLamp.any(self.rng)
        if rng.random() < 0.15:
            lamp = replace(lamp, depth=lamp.depth * 0.5, contact=lamp.contact * 0.6, sides=rng.uniform(0.7, 1))
        elif rng.random() < 0.1:  # a low sun, or a lamp to one side
            x, y = np.array(lamp.cast) * rng.uniform(1.5, 4)
            lamp = replace(lamp, cast=(x, y), softness=lamp.softness * rng.uniform(0.6, 2))
        if pieces and pieces[0].look.glass and rng.random() < 0.3:  # light from everywhere, or through the glass
            lamp = replace(lamp, depth=lamp.depth * rng.uniform(0, 0.5), contact=lamp.contact * rng.uniform(0, 0.5))
        if reflection is None and rng.random() < GLOSSY:
            middle = self.plane.millimetres([np.array(self.hidden.shape[::-1]) / 2])[0]
            x, y = (pieces[rng.integers(len(pieces))].at if pieces else middle) + rng.normal(0, 20, 2)
            sheen(reflection := Reflection.any(rng, (x, y)), self.plane).paint(self.picture)
        lamp = replace(lamp, reflection=reflection)
        if not pieces:
            return
        order = np.argsort(-np.linalg.norm(self.plane.lean([piece.at for piece in pieces]), axis=1))
        for piece in pieces:
            shadow(piece.look, self.plane, piece.at, piece.angle, lamp).paint(self.picture)
        haze = rng.uniform(0, 0.25) * (rng.random() < 0.3)
        for piece in (pieces[index] for index in order):
            own = replace(lamp, gloss=lamp.gloss * rng.uniform(0.3, 1.3) * (1 + 1.5 * (rng.random() < 0.15)))
            sprite = stand(piece.look, self.plane, piece.at, piece.angle, own)
            if sprite.add is not None and not piece.look.glass:
                veil = haze * rng.random() ** 2
                add = cv2.addWeighted(sprite.add, rng.normal(1, 0.035) - veil, cv2.bitwise_not(sprite.keep), veil, 0)
                sprite = replace(sprite, add=add)
            sprite.paint(self.picture)

    def lean_over(self, art: Print, at: Point, shoulder: Point, middle: Point = HEAD_AT) -> None:
        """Hide the table with a head, or with another sheet whose `middle` is given."""
        reach = Reach.of(art, self.plane, at, shoulder, self.rng.uniform(0.75, 1.45) + (middle == HEAD_AT) / 3, middle)
        for sprite in reach.sprites(*self.hidden.shape[::-1], band=len(self.hidden)):
            sprite.paint(self.picture)
            left, top, right, bottom = sprite.rect
            part = self.hidden[top:bottom, max(left, 0) : right]
            part[sprite.keep[:, max(-left, 0) :, 0][:, : part.shape[1]] < 110] = 255

    def reach(self, arm: Print, over: Point) -> None:
        """Hold fingers, a hand or its sleeve over this point."""
        beyond = self.rng.uniform(-90, 20) if self.rng.random() < 0.6 else self.rng.uniform(20, 400)
        self.lean_over(arm, over, tuple(over + self.rng.normal(0, 1, 2)), (PALM + beyond, WIDTH / 2))

    def put(self, thing: Print, at: Point) -> None:
        """Hide the table with a head, a bowl or the like, any way round."""
        middle = HEAD_AT if thing.size == HEAD_SHEET else (thing.size[0] / 2, thing.size[1] / 2)
        self.lean_over(thing, at, tuple(at + self.rng.normal(0, 1, 2)), middle)

    def cut_off(self) -> None:
        """Black out what lies beyond an edge of the picture."""
        rng, (height, width) = self.rng, self.hidden.shape
        turn = np.pi / 2 * rng.integers(4) + rng.normal(0, 0.1)
        rows, columns = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        beyond = columns * np.cos(turn) + rows * np.sin(turn) > rng.uniform(0.45, 0.85)
        self.picture[beyond], self.hidden[beyond] = rng.choice([0, 0, 16]), 255

    def glare(self, strongest: float) -> None:
        height, width = self.hidden.shape
        rows, columns = np.mgrid[0:1:24j, 0:1:24j]
        x, y, radius = *self.rng.random(2), self.rng.uniform(0.08, 0.6)
        veil = self.rng.uniform(0, strongest) * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * radius**2))
        levels = cv2.cvtColor(cv2.resize((veil * 255).astype(np.uint8), (width, height)), cv2.COLOR_GRAY2BGR)
        self.picture = cv2.add(cv2.multiply(self.picture, cv2.bitwise_not(levels), scale=1 / 255), levels)

    def unevenly_lit(self) -> Picture:
        """Under the shadow of a player or a glass, or in a patch of sun. Either has a colour of its own."""
        rng, u = self.rng, self.rng.uniform
        gain = np.repeat(1 + u(0, 0.1) * clouds(rng, 96, 96, 3, 3)[..., None], 3, axis=2)
        if u() < 0.5:
            bumps = int(rng.choice([2, 3, 4, 7]))
            edge = np.exp(u(np.log(1.5), np.log(25))) / bumps**0.5
            patch = np.clip((clouds(rng, 96, 96, bumps, bumps) - u(-0.4, 0.6)) * edge, 0, 1)[..., None]
            level, cool = u(0.33, 0.85) if u() < 0.8 else u(1.15, 1.6), rng.normal(0, 0.07)
            gain *= 1 + patch * (level * np.array([1 + cool, 1, 1 - cool], np.float32) - 1)
        levels = cv2.resize(cv2.convertScaleAbs(gain, alpha=128), self.hidden.shape[::-1])
        return cv2.multiply(self.picture, levels, scale=1 / 128)

    def develop(self, burnt: float = BURNT) -> Array:
        """Take it with the simulated camera, and process it as a phone would. Returns what white print has become."""
        rng, u, size = self.rng, self.rng.uniform, (self.hidden.shape[1], len(self.hidden))
        if u() < 0.25:
            self.glare(0.6)
        blur = (0.3, 0.9) if u() < 0.65 else (0.5 * self.scale**0.8, 1.15 * self.scale**0.8)
        level = (1.1, 1.7) if u() < burnt else (0.6, 1.12) if u() < 0.75 else (0.22, 0.6)
        camera = SimulatedCamera(rng, size, Conditions(blur, level, (-1, 1.3), (0, 22), (0, 8 * u())))
        camera.relight(Light(), self.plane)
        picture = camera.noisy(camera.expose(self.unevenly_lit(), (0, 0, *size)), 0)
        white = (WHITE * camera.tint).clip(0, 255)
        curve = (white * (np.arange(256)[:, None] / white) ** np.exp(rng.normal(0, 0.13))).clip(0, 255)
        if u() < 0.25:  # a phone's punchy contrast
            curve -= u(0, 0.13) * white * np.sin(2 * np.pi * (curve / white).clip(max=1))
        picture = cv2.LUT(picture, curve.astype(np.uint8)[None])
        if u() < 0.12:  # a filter that makes colours vivid
            vivid = u(1.1, 1.7)
            picture = cv2.transform(picture, vivid * np.eye(3) + (1 - vivid) / 3)
        if u() < 0.12:
            streak = np.zeros((9, 9), np.float32)
            x, y = np.round(rng.uniform(-1, 1, 2) * min(1.6 * self.scale, 4)).astype(int).tolist()
            cv2.line(streak, (4 - x, 4 - y), (4 + x, 4 + y), (1,))
            picture = cv2.filter2D(picture, -1, streak / streak.sum())
        if u() < 0.45:
            sharpen = u(0.3, 1.4)
            picture = cv2.addWeighted(picture, 1 + sharpen, cv2.GaussianBlur(picture, (0, 0), u(0.8, 2)), -sharpen, 0)
        if u() < 0.15:  # a phone's local contrast
            clarity, soft = u(0.2, 0.9), cv2.blur(picture, (int(u(5, 25) * self.scale),) * 2)
            picture = cv2.addWeighted(picture, 1 + clarity, soft, -clarity, 0)
        if u() < 0.75:
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(u(30, 95))])[1]
            picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        self.picture = picture
        return np.asarray(white)

    def as_measured(self, middle: Point, error: float, lean_error: float = 0.05) -> Plane:
        """The plane as a reader would have it: about `error` millimetres out, and unsure of the lens."""
        rng = self.rng
        slip = rigid(*rng.normal(0, error, 2), rng.normal(0, 0.25 * error), rng.normal(1, 0.004 * error))
        plane = self.plane.moved(rigid(*middle) @ slip @ rigid(-middle[0], -middle[1]))
        sideways = plane.homography[:, :2] @ rng.normal(0, lean_error, 2)
        return Plane(plane.homography, plane.up * rng.normal(1, 0.07) + sideways)
