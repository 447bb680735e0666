"""Labelled views of factories and centres of every game, flattened as the reader flattens them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from training.examples import Examples, Photo, Table
from training.photography import PaintedPhoto, any_sintra_box, reprinted, tile_set
from vision.arrays import Array, Point
from vision.games.classic import measures as m
from vision.games.nine_row.measures import GLASS
from vision.games.sintra import measures as sintra
from vision.geometry.plane import project, rigid
from vision.nets.loose import SCALE, STEEPEST
from vision.nets.network import Flips, balanced, turned_leans
from vision.reading import MARKER
from vision.render import clutter
from vision.render.box import PlacedSolid, Print, Solid
from vision.render.boxes import open_box
from vision.render.classic import board_art, tile_art
from vision.render.glass import Glass
from vision.render.heaps import gaps
from vision.render.pen import Pen, any_ink, arc, around, mix, rounded
from vision.render.scene import BoardScene
from vision.render.sintra.box import SintraBox
from vision.render.sprites import lay
from vision.render.surfaces import flowers, table_top

VIEW = 160  # millimetres, and pixels, across
MOST = 40  # pieces in a view
NINE_ROW = ("red", "blue", "yellow", "green", "white", "white", "white", "black", MARKER)
GLASS_NAMES = (0, 1, 2, 3, 4, 4, 5)  # of Sintra's colours and the marker. Clear pieces are the hardest


@dataclass(frozen=True)
class LooseSet:
    looks: list[Solid]
    factory: Print
    mat: Print | None
    height: float  # at which the reader flattens
    classic: bool = False
    names: tuple[int, ...] = ()  # what the network should call each of `looks`, if it is to name them
    sintra: SintraBox | None = None
    sheet: Print | None = None  # the half of a nine-row board that has the broken glass


def counter(rng: Generator, size: float, height: float, corner: float) -> Solid:
    """Somebody's own piece: a button, a poker chip, a sweet."""
    colour = any_ink(rng) if rng.random() < 0.8 else rng.uniform(205, 240) + rng.uniform(-8, 8, 3)
    pen = Pen((20, 20), 4, colour, (10, 10))
    if rng.random() < 0.25:
        pen.stroke(colour * rng.uniform(0.6, 0.9), 0.8, arc(rng.uniform(4, 8)))
    elif rng.random() < 0.2 or height < 1.5:
        pen.fill(any_ink(rng), *around([(0, -2), (rng.uniform(4, 7), 0), (0, 2)], int(rng.integers(3, 7))))
    glass = Glass.any(rng, colour, rng.uniform(0.5, 0.9)) if height > 3 and rng.random() < 0.2 else None
    return Solid(pen.cut(rounded(20, 20, corner, 7)), tuple(colour), size, height, glass)


def jumble(rng: Generator, size: Point, scale: float) -> Array:
    """Nobody's table in particular: veins, knots, lettering, blots and crumbs, none of which is a piece."""
    u, dyes = rng.uniform, [any_ink(rng) for _ in range(3)]
    pen = Pen(size, scale, dyes[0])
    pen.picture = table_top(rng, size, scale, patterned=False)
    ground, strength = pen.picture.mean(axis=(0, 1)), u(0.3, 1)
    for kind in rng.choice(5, int(u(4, 70)), p=rng.dirichlet(np.full(5, 0.6))):
        dye, at = mix(ground, dyes[rng.integers(3)], strength), rng.uniform((0, 0), size)
        if kind == 0:
            pen.stroke(dye, u(0.4, 4), at + rng.normal(0, 2, (14, 2)).cumsum(axis=0).cumsum(axis=0))
        elif kind == 1:
            rings = (arc(radius) * (1, 0.55) + at for radius in np.arange(1, u(4, 25), u(1.5, 4)))
            pen.stroke(dye, u(0.4, 1.5), *rings)
        elif kind == 2:
            pen.write(dye, "".join(map(chr, rng.integers(65, 91, 5))), at[0], at[1], u(3, 22), int(u(1, 4)))
        elif kind == 3:
            pen.fill(dye, at + arc(u(3, 30) * rng.uniform(0.3, 1, 11), steps=11) * (1, u(0.3, 1)))
        else:
            pen.dot(dye, at[0], at[1], u(0.5, 4.5))
    return pen.picture


def sintra_set(rng: Generator) -> LooseSet:
    box = any_sintra_box(rng, 4)
    looks = [box.moulded((*sintra.COLOURS, MARKER)[name], rng) for name in GLASS_NAMES]
    factory = box.factory_print(int(rng.integers(7)))
    if rng.random() < 0.25:  # a clear piece has to be told from any print, not only from ours
        other, fade = board_art.factory(rng, factory.size[0], wild=rng.random() < 0.5), rng.uniform(0.3, 0.75)
        other.picture[..., :3] = mix(other.picture[..., :3], (235, 235, 235), fade)
        factory = other
    factory = reprinted(rng, factory) if rng.random() < 0.65 else factory
    return LooseSet(looks, factory, None, sintra.PIECE_HEIGHT, names=GLASS_NAMES, sintra=box)


def round_indicator(shot: PaintedPhoto, box: SintraBox) -> tuple[Array, list[PlacedSolid]]:
    """Paint the middle of Sintra's score board, and return where pieces stand on it, and its cubes."""
    rng = shot.rng
    rounds = {("round", 0, index): MARKER for index in range(sintra.ROUNDS) if rng.random() < 0.6}
    board, standing = box.side_board(rng.integers(100, size=4).tolist(), rounds)
    (x, y), turn = rng.uniform(65, 95, 2), rng.uniform(0, 360)
    pose = rigid(x, y, turn) @ rigid(-0.38 * board.size[0], -0.5 * board.size[1])
    x, y = project(pose, [np.array(board.size) / 2])[0]
    lay(board, shot.plane, (x, y), turn).paint(shot.picture)
    moved = [PlacedSolid(each.look, tuple(project(pose, [each.at])[0]), each.angle + turn) for each in standing]
    first = len(moved) - len(rounds)
    places = np.array([(*each.at, each.angle) for each in moved[first:]]).reshape(-1, 3)
    return places + rng.normal(0, 0.5, places.shape), moved[:first]


def components(rng: Generator, game: str | None = None) -> LooseSet:
    game = game or str(rng.choice(["classic", "nine-row"], p=(0.88, 0.12)))  # a few others keep it open-minded
    if game == "sintra":
        return sintra_set(rng)
    if game == "classic":
        glazes = tile_art.glazes(rng)
        looks = tile_set(
            rng, tile_art.patterned(glazes, rng) if rng.random() < 0.3 else glazes, int(rng.integers(1 << 31))
        )
        plate = board_art.factory(
            rng, rng.uniform(*((56, 100) if rng.random() < 0.4 else (70, 80))), rng.random() < 0.15
        )
        return LooseSet(looks, plate, None, m.TILE_HEIGHT, classic=True, names=tuple(range(len(looks))))
    box = open_box("nine-row", rng, 2)
    if rng.random() < 0.25:  # somebody's own pieces
        shape = rng.uniform(14, 22), rng.uniform(1, 9), rng.choice([9.9, rng.uniform(0.5, 4)])
        looks = [counter(rng, *shape) for _ in range(6)]
    else:
        looks = [box.look(colour) for colour in NINE_ROW]
    plate = board_art.factory(rng, rng.uniform(75, 100), wild=True) if rng.random() < 0.15 else box.factory
    sheet = box.board(0, BoardScene())[0][0].print if rng.random() < 0.4 else None
    return LooseSet(looks, plate, box.centre_mat, rng.uniform(2, 7), sheet=sheet)


def pile(rng: Generator, placed: Array, middle: Array, reach: float, count: int, size: float) -> Array:
    """`placed` (x, y, degrees) with more pieces: scattered, pushed together, or side by side in rows."""
    first, snug, rows = len(placed), rng.random() < 0.5, rng.random() < 0.3
    for _ in range(min(count, MOST - len(placed))):
        turn, far = rng.uniform(0, 2 * np.pi, 40), reach * np.sqrt(rng.random(40))
        places = np.column_stack([middle[0] + far * np.cos(turn), middle[1] + far * np.sin(turn), turn * 400])
        if rows and len(placed) > first and rng.random() < 0.8:
            x, y, angle = placed[rng.integers(first, len(placed))]
            beside = project(rigid(x, y, angle + 90 * rng.integers(4)), [(size + 0.3, rng.normal(0, 2.5))])[0]
            if np.linalg.norm(beside - middle) < reach + 4:
                places[0] = *beside, angle + 90 * rng.integers(4)
        room = gaps(places, placed, size - (3 if rng.random() < 0.06 else 0.2)) if len(placed) else np.ones(1)
        if room.max() >= 0:
            choice = np.where(room < 0, np.inf, room).argmin() if snug and not rows else (room >= 0).argmax()
            placed = np.vstack([placed, places[choice]])
    return placed


def lay_out(shot: PaintedPhoto, kit: LooseSet) -> Array:
    """Paint some factories and perhaps a mat, and return where pieces stand."""
    rng, size, radius = shot.rng, kit.looks[0].size, kit.factory.size[0] / 2
    placed, discs = np.empty((0, 3)), list[tuple[Array, float]]()
    if rng.random() < 0.42:
        middle, count = rng.uniform(50, VIEW - 50, 2), int(rng.integers(0, 26) * rng.uniform(0.3, 1))
        reach = min(18 + 12 * count**0.5 * rng.uniform(0.9, 1.8), 72)
        if kit.mat and rng.random() < 0.7:
            lay(kit.mat, shot.plane, tuple(middle), rng.uniform(0, 360)).paint(shot.picture)
            discs.append((middle, kit.mat.size[0] / 2))
        discs.append((middle, reach + 10))
        placed = pile(rng, placed, middle, reach, count, size)
    for middle in rng.uniform(15, VIEW - 15, (7, 2)):
        if all(np.linalg.norm(middle - other) > radius + beyond for other, beyond in discs):
            discs.append((middle, radius))
            lay(kit.factory, shot.plane, tuple(middle), rng.uniform(0, 360)).paint(shot.picture)
            count = int(rng.choice([0, 1, 2, 3, 4, 5], p=(0.22, 0.04, 0.04, 0.05, 0.45, 0.2)))
            placed = pile(rng, placed, middle, radius - size * rng.uniform(0.2, 0.8), count, size)
    return placed


def paint(rng: Generator, kit: LooseSet, stray: Print) -> Table:
    shot, middle = PaintedPhoto.of(rng, (-4, -4), (VIEW + 8, VIEW + 8), steep=not kit.sintra), (VIEW / 2, VIEW / 2)

    def outskirts(distance: float) -> Point:
        x, y = project(rigid(*middle, rng.uniform(0, 360)), [(distance, 0)])[0]
        return float(x), float(y)

    size = (170.0, 170.0)
    if kit.sintra and rng.random() < 0.25:  # a blossom in a piece's own colour is the likeliest to pass for glass
        dyes = [mix(kit.looks[kind].side, any_ink(rng), rng.uniform(0, 0.35)) for kind in rng.integers(5, size=3)]
        shot.cover(flowers(rng, size, 1.6, dyes), 1.6)
    else:
        patterned = rng.random() < (0.6 if kit.sintra else 0.4)  # a pattern shows through glass
        shot.cover(jumble(rng, size, 1.6) if rng.random() < 0.4 else table_top(rng, size, 1.6, patterned), 1.6)
    if rng.random() < 0.2:
        x, y = outskirts(stray.size[0] / 2 + rng.uniform(10, 70))
        lay(stray, shot.plane, (x, y), np.degrees(np.arctan2(y - middle[1], x - middle[0])) - 90).paint(shot.picture)
    others: list[PlacedSolid] = []
    if kit.sintra and rng.random() < 0.16:
        placed, others = round_indicator(shot, kit.sintra)
    elif kit.classic and stray.size == (m.BOARD, m.BOARD) and rng.random() < 0.4:  # tiles astray on a board
        lay(stray, shot.plane, (rng.uniform(140, 190), rng.uniform(25, 75)), 0).paint(shot.picture)
        placed = pile(rng, np.empty((0, 3)), rng.uniform(70, 110, 2), 55, int(rng.integers(12)), kit.looks[0].size)
    elif kit.sheet and rng.random() < 0.6:
        pose = rigid(*rng.uniform(60, 100, 2), rng.uniform(0, 360))
        x, y = project(pose, [np.array(kit.sheet.size) / 2 - GLASS.mean(axis=0) - (12, 0)])[0]
        lay(kit.sheet, shot.plane, (x, y), np.degrees(np.arctan2(pose[1, 0], pose[0, 0]))).paint(shot.picture)
        placed = pile(rng, np.empty((0, 3)), pose[:2, 2], 50, int(rng.integers(15)), kit.looks[0].size)
    else:
        placed = lay_out(shot, kit)
    shares = rng.dirichlet(np.full(len(kit.looks), 0.9))
    kinds = rng.choice(len(kit.looks), len(placed), p=shares)
    pieces = [PlacedSolid(kit.looks[kind], (x, y), angle) for kind, (x, y, angle) in zip(kinds, placed, strict=True)]
    if rng.random() < 0.12:
        at, look = outskirts(rng.uniform(30, 100)), (clutter.drink, clutter.phone)[rng.integers(2)](rng)
        look = kit.sintra.tower if kit.sintra and rng.random() < 0.5 else look
        if not pieces or np.linalg.norm(placed[:, :2] - at, axis=1).min() > 75:
            others.append(PlacedSolid(look, at, rng.uniform(0, 360)))
    if kit.sintra and rng.random() < 0.2:
        at = outskirts(rng.uniform(0, 80))
        if not pieces or np.linalg.norm(placed[:, :2] - at, axis=1).min() > 35:
            others.append(PlacedSolid(kit.sintra.pawn(0), at))
    shot.set_out(pieces + others)
    if kit.mat and rng.random() < 0.2:  # it takes most of the contrast from white pieces on the kit's grey
        shot.glare(0.7)
    return shot, partial(labelled, kit, pieces, kinds)


def labelled(kit: LooseSet, pieces: list[PlacedSolid], kinds: Array, photo: Photo) -> list[Array]:
    """A view (BGR, and where hands are), its lean and its pieces."""
    (shot, white, plane), middle = photo, (VIEW / 2, VIEW / 2)
    plane = plane.moved(rigid(*middle, 0, shot.rng.normal(1, 0.025)) @ rigid(-VIEW / 2, -VIEW / 2))
    view = balanced(plane.flatten(shot.picture, (0, 0), (VIEW, VIEW), SCALE, kit.height), white)
    hidden = plane.flatten(shot.hidden, (0, 0), (VIEW, VIEW), SCALE, kit.height)
    lean = plane.lean([middle])
    turn, covered = Flips.of(lean[0]), cv2.blur(hidden, (17, 17))
    labels = np.full((MOST, 4), -999, np.float32)  # x, y, which tile (or -1), the share that is hidden
    for label, piece, kind in zip(labels, pieces, kinds, strict=False):
        spot = plane.millimetres(shot.plane.pixels([piece.at], piece.look.height), kit.height)[0] * SCALE
        column, row = np.round(spot).clip(0, VIEW - 1).astype(int)
        spot = np.where((turn.mirror, turn.flip), VIEW - 1 - spot, spot)[:: -1 if turn.swap else 1]
        label[:] = *spot, kit.names[kind] if kit.names else -1, covered[row, column] / 255
    facts = turned_leans(lean).clip(0, STEEPEST).astype(np.float32)
    return [np.dstack([turn.apply(view), turn.apply(hidden)])[None], facts, labels[None]]


def tables(rng: Generator, game: str | None = None) -> Iterator[Table]:
    classic = game != "sintra" and rng.random() < 0.3
    stray = board_art.BoardArt(rng).finish(rng, None) if classic else clutter.place_mat(rng)
    for _ in range(6):
        kit = components(rng, game)
        yield from (paint(rng, kit, stray) for _ in range(4))


def examples(game: str | None = None) -> Examples:
    shadowed = 0.0 if game == "sintra" else 0.25
    return Examples(
        partial(tables, game=game), (VIEW / 2,) * 2, (85, 85), (1, 1), 1, hands=0.2, things=0, second_shadow=shadowed
    )
