"""Painting scene after scene of one table, repainting only what has changed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, project, rigid
from vision.reading import MARKER
from vision.render import clutter
from vision.render.box import Print, Solid, TowerBox
from vision.render.camera import BLUR_REACH, GRAINS, HARD, USUAL, SimulatedCamera
from vision.render.lamp import Reflection, TableLamp
from vision.render.people import Reach, arm
from vision.render.restless import Restless
from vision.render.scene import Hand, Loose, Scene
from vision.render.seating import free_spot
from vision.render.solids import shadow, sheen, stand
from vision.render.sprites import Rect, Sprite, lay
from vision.render.surfaces import table_top
from vision.render.table_plan import TablePlan

CLOTH = 700.0  # millimetres of table top that are drawn; beyond, it is mirrored


class Thing(NamedTuple):
    """A print or a piece at its place on the table."""

    art: Print | Solid
    x: float
    y: float
    angle: float


class PaintedThing(NamedTuple):
    sprite: Sprite
    shadow: Sprite | None = None
    nearness: float = 0.0


def _on(pose: Array, art: Print | Solid, at: Point, angle: float) -> Thing:
    (a, b, x), (c, d, y) = pose[:2].tolist()
    return Thing(art, a * at[0] + b * at[1] + x, c * at[0] + d * at[1] + y, angle + float(np.degrees(np.arctan2(c, a))))


class Painter:
    """Its canvas is the table with no hands and no noise, and reaches `margin` pixels beyond the picture each way."""

    def __init__(self, table: TablePlan, margin: tuple[int, int] = (0, 0)) -> None:
        self._table, rng = table, table.random("studio")
        self.size = table.size[0] + 2 * margin[0], table.size[1] + 2 * margin[1]
        self._to_canvas = rigid(*margin)
        self._lamp, self.camera = TableLamp.any(rng), SimulatedCamera(rng, self.size, HARD if table.hard else USUAL)
        if Restless.GLOSS in table.restless:
            self._lamp = replace(self._lamp, reflection=self._reflection())
        self._cloth = table_top(rng, (CLOTH, CLOTH), 1.5, rng.random() < (0.4 if table.clutter else 0.0))
        x, y = rng.uniform(-CLOTH, 0, 2)
        self._cloth_pose = rigid(x, y, rng.choice([0, 90]) + rng.normal(0, 6), 1 / 1.5)
        self._arms = [arm(rng) for _ in table.board_spots]
        self._lit_arms = self._arms
        self._props = list(self._lay_props()) if table.clutter else []
        self._scene: Scene | None = None
        self._plane: Plane = table.plane
        self._ground: Picture = np.empty(0, np.uint8)
        self._sheen: list[Sprite] = []
        self._painted: dict[Thing, PaintedThing] = {}
        self.canvas: Picture = np.empty((*self.size[::-1], 3), np.uint8)
        self._handed_out: dict[int, Picture] = {}
        self._last: Scene | None = None
        self._grain = 0

    def _reflection(self) -> Reflection:
        table, rng = self._table, self._table.random("gloss")
        factories = [table.factory(index) for index in range(len(table.factory_spots))]
        places = [*factories, table.centre, *(table.board(seat) for seat in range(len(table.board_spots)))]
        x, y = places[rng.integers(len(places))] + rng.normal(0, 15, 2)
        return Reflection.any(rng, (x, y))

    def _lay_props(self) -> Iterator[Thing]:
        table, rng = self._table, self._table.random("props")
        for spot in table.board_spots:
            if rng.random() < 0.2:
                x, y = np.array([spot.x, spot.y]) * 1.15 + rng.uniform(-60, 60, 2)
                yield Thing(clutter.place_mat(rng), x, y, spot.angle)
        if isinstance(table.box, TowerBox):
            yield Thing(table.box.tower, *table.lid, rng.uniform(0, 90))
        else:
            yield Thing(clutter.lid(rng, table.lid_spot.size[0]), *table.lid, 0.0)
        taken = list(table.spots)
        for look in (clutter.drink(rng), clutter.phone(rng), clutter.drink(rng)):
            room = (look.size + (1.6 if table.hard else 0.8) * look.height,) * 2 if look.height > 20 else (148, 148)
            taken.append(free_spot(rng, room, taken, table.ring, table.size[0] / table.size[1]))
            yield Thing(look, taken[-1].x, taken[-1].y, rng.uniform(0, 360))

    def _things(self, scene: Scene) -> Iterator[Thing]:
        """Everything on the table; prints come bottom first."""
        table, box = self._table, self._table.box
        tower_box = box if isinstance(box, TowerBox) else None

        def heap(pose: Array, pieces: tuple[Loose, ...]) -> list[Thing]:
            return [_on(pose, box.look(piece.colour), (piece.x, piece.y), piece.angle) for piece in pieces]

        yield from self._props
        if box.centre_mat:
            yield Thing(box.centre_mat, *table.centre, 0.0)
        yield from heap(rigid(*table.centre), scene.centre)
        if table.clutter and not tower_box:
            yield from heap(rigid(*table.lid), scene.discards)
        for index, (spot, factory) in enumerate(zip(table.factory_spots, scene.factories, strict=False)):
            if factory.away:
                continue
            pose = rigid(spot.x + factory.push.x, spot.y + factory.push.y, factory.push.angle)
            yield _on(pose, tower_box.factory_print(index) if tower_box else box.factory, (0, 0), spot.angle)
            yield from heap(pose, factory.pieces)
        for seat, board in enumerate(scene.boards):
            pose, (prints, pieces) = table.board_pose(seat, scene), box.board(seat, board)
            yield from (_on(pose, lying.print, lying.at, lying.angle) for lying in prints)
            yield from (_on(pose, piece.look, piece.at, piece.angle) for piece in pieces)
            if board.marker:
                yield _on(pose, box.look(MARKER), board.marker, 7 * board.marker[1])
        if table.side_spot and (side := box.side_board([board.score for board in scene.boards], scene.extras)):
            spot = table.side_spot
            yield Thing(side[0], spot.x, spot.y, spot.angle)
            yield from (_on(spot.pose, piece.look, piece.at, piece.angle) for piece in side[1])

    def _paint(self, thing: Thing) -> PaintedThing:
        art, at = thing.art, (thing.x, thing.y)
        if isinstance(art, Print):
            return PaintedThing(lay(art, self._plane, at, thing.angle))
        return PaintedThing(
            stand(art, self._plane, at, thing.angle, self._lamp),
            shadow(art, self._plane, at, thing.angle, self._lamp),
            -float(np.linalg.norm(self._plane.lean([at]))),
        )

    def update(self, scene: Scene) -> list[Rect]:
        """Bring the canvas up to date, and say which parts of it changed."""
        before, size, scene = self._scene, self.size, replace(scene, hands=(), covers=())
        if scene == before:
            return []
        moved = before is None or scene.nudge != before.nudge
        relit = moved or before is None or scene.light != before.light
        if moved:
            plane, self._painted = self._table.nudged_plane(scene), {}
            self._plane = Plane(self._to_canvas @ plane.homography, self._to_canvas @ plane.up)
            to_picture = self._plane.homography @ self._cloth_pose
            self._ground = cv2.warpPerspective(self._cloth, to_picture, size, borderMode=cv2.BORDER_REFLECT)
            self._sheen = [sheen(self._lamp.reflection, self._plane)] if self._lamp.reflection else []
        if relit:
            self.camera.relight(scene.light, self._plane)
            tint = np.diag([*self.camera.tint * 0.92, 1])
            self._lit_arms = [Print(cv2.transform(art.picture, tint), art.size) for art in self._arms]
        old = self._painted
        new = self._painted = {thing: old.get(thing) or self._paint(thing) for thing in self._things(scene)}
        solids = sorted((each for each in new.values() if each.shadow), key=lambda each: each.nearness)
        sprites = [each.sprite for each in new.values() if not each.shadow] + self._sheen
        sprites += [each.shadow for each in solids if each.shadow] + [each.sprite for each in solids]
        changed = [new.get(thing) or old[thing] for thing in old.keys() ^ new.keys()]
        rects = [_union(each.sprite.rect, (each.shadow or each.sprite).rect) for each in changed]
        rects = _with_glass(rects, [sprite.rect for sprite in sprites if sprite.refraction])
        rects = [grown(rect, BLUR_REACH, size) for rect in ([(0, 0, *size)] if relit else _merged(rects))]
        rects = [rect for rect in rects if rect[0] < rect[2] and rect[1] < rect[3]]
        for rect in rects:
            self._repaint(rect, sprites)
        self._scene = scene
        return rects

    def _repaint(self, inner: Rect, sprites: list[Sprite]) -> None:
        outer = grown(inner, BLUR_REACH, self.size)
        left, top, right, bottom = outer
        canvas = self._ground[top:bottom, left:right].copy()
        for sprite in sprites:
            if sprite.left < right and sprite.top < bottom:
                sprite.paint(canvas, left, top)
        exposed = self.camera.expose(canvas, outer)[inner[1] - top : inner[3] - top, inner[0] - left : inner[2] - left]
        self.canvas[inner[1] : inner[3], inner[0] : inner[2]] = exposed

    def _reach(self, picture: Picture, hand: Hand) -> None:
        table = self._table
        shoulder = table.seat(hand.seat)
        angle = float(np.degrees(np.arctan2(shoulder[1] - hand.at[1], shoulder[0] - hand.at[0])))
        for index, colour in enumerate(hand.holding[:4]):
            x, y = project(rigid(*hand.at, angle), [(-72 + 14 * (index // 2), 22 * (index % 2) - 11)])[0]
            held = stand(table.box.look(colour), self._plane, (x, y), angle + 20 * index, self._lamp)
            if held.add is not None:
                replace(held, add=cv2.transform(held.add, np.diag(self.camera.tint))).paint(picture)
        for sprite in Reach.of(self._lit_arms[hand.seat], self._plane, hand.at, shoulder).sprites(*table.size):
            sprite.paint(picture)

    def shoot(self, scene: Scene) -> Picture:
        self._grain = grain = (self._grain + 1) % GRAINS
        if scene != self._last:
            self._last, self._handed_out = scene, {}
            if not scene.lens_covered:
                self.update(scene)
        if grain not in self._handed_out:
            picture = self.camera.covered(grain) if scene.lens_covered else self.camera.noisy(self.canvas, grain)
            for hand in () if scene.lens_covered else scene.hands:
                self._reach(picture, hand)
            self._handed_out[grain] = picture
        return self._handed_out[grain]


def _union(a: Rect, b: Rect) -> Rect:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def grown(rect: Rect, reach: int, size: tuple[int, int]) -> Rect:
    return (
        max(rect[0] - reach, 0),
        max(rect[1] - reach, 0),
        min(rect[2] + reach, size[0]),
        min(rect[3] + reach, size[1]),
    )


def _overlap(a: Rect, b: Rect, reach: int = 0) -> bool:
    return a[0] - reach < b[2] and b[0] < a[2] + reach and a[1] - reach < b[3] and b[1] < a[3] + reach


def _with_glass(rects: list[Rect], glass: list[Rect]) -> list[Rect]:
    """Glass shows more than what lies straight beneath, so a piece of it is repainted whole or not at all."""
    while near := [own for own in glass if any(_overlap(own, rect, 2 * BLUR_REACH) for rect in rects)]:
        rects, glass = _merged(rects + near), [own for own in glass if own not in near]
    return rects


def _merged(rects: list[Rect]) -> list[Rect]:
    """Fewer rectangles that cover the same, by joining those that overlap."""
    merged: list[Rect] = []
    for rect in sorted(rects):
        for other in merged[:]:
            if _overlap(rect, other):
                merged.remove(other)
                rect = _union(rect, other)
        merged.append(rect)
    return merged
