"""The kit as a household would have it: the PDF printed, cut up, laid out and photographed.

Nothing here comes from the simulated table, so it checks the reader against a second, simpler camera.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pypdfium2

from companion.games.nine_row.kit.pdf import PIECE_SHEETS, make_kit
from vision.games.nine_row import measures as m
from vision.geometry.plane import Lens, Plane, project, rectangle, rigid
from vision.reading import MARKER

SCALE = 2.5  # pixels a millimetre on paper
FIRST_BOARD = 2  # pages


@cache
def document(paper):
    """`paper` is "a4", "letter", either with a language as in "a4 fa", or the path of the first release's PDF."""
    if isinstance(paper, Path):
        return pypdfium2.PdfDocument(paper)
    size, _, language = paper.partition(" ")
    return pypdfium2.PdfDocument(make_kit(size, 4, language or "en"))


@cache
def page(paper, number):
    """A page in BGR."""
    pdf = document(paper)
    return pdf[number % len(pdf)].render(scale=SCALE * 25.4 / 72).to_numpy()[..., :3].copy()


@cache
def cut(paper, number, middle, size, disc=False):
    """A BGRA rectangle or disc, by its middle in millimetres from the middle of the page."""
    sheet = page(paper, number)
    width, height = (round(side * SCALE) for side in size)
    x, y = (np.array(sheet.shape[1::-1]) - 1) / 2 + np.array(middle) * SCALE
    alpha = np.full((height, width), 0 if disc else 255, np.uint8)
    cv2.circle(alpha, (width // 2, height // 2), min(width, height) // 2 - 1, 255, -1)
    return np.dstack([cv2.getRectSubPix(sheet, (width, height), (x, y)), alpha])


def cut_piece(paper, colour):
    first_release, mirror = isinstance(paper, Path), -1 if str(paper).endswith(" fa") else 1
    if colour == MARKER:
        number, middle = (-1, (-85.5, 101.0)) if first_release else (-2, (-85.5 * mirror, 108.0))
        return cut(paper, number, middle, (m.PIECE, m.PIECE))
    sheets, top = ([m.COLOURS], -107.0) if first_release else (PIECE_SHEETS, -95.5)
    number = next(number for number, colours in enumerate(sheets) if colour in colours)
    row, column = divmod([name for name in sheets[number] for _ in range(m.SUPPLY[name])].index(colour), 10)
    return cut(paper, number - len(sheets), (-85.5 + column * m.PIECE, top + row * m.PIECE), (m.PIECE, m.PIECE))


@dataclass
class Household:
    paper: str | Path = "a4"
    tilt: float = 20.0
    distance: float = 900.0
    size: tuple = (2304, 1296)
    table: tuple = (70, 110, 150)
    grey: bool = False  # the boards came from a printer with no colour
    print_scale: float = 1.0
    counters: dict = field(default_factory=dict)  # BGR of round counters, used in place of cut-outs
    height: float = 0.0  # of the counters

    def __post_init__(self):
        lens = Lens(0.78 * self.size[0], (self.size[0] / 2, self.size[1] / 2))
        turn = cv2.Rodrigues(np.radians([-self.tilt, 0.2 * self.tilt, 3.0]))[0]
        pose = np.column_stack([turn[:, :2], (0, 0, self.distance)]) / self.distance
        self.plane = Plane.seen(lens.matrix @ pose, lens)
        self.rng = np.random.default_rng(0)
        self._picture = np.full((*self.size[::-1], 3), self.table, np.uint8)

    def lay(self, art, pose, height=0.0):
        """Put BGRA artwork down, where `pose` takes millimetres from its middle to the table's."""
        rows, columns = art.shape[:2]
        to_picture = (
            self.plane.raised(height) @ pose @ rigid(scale=1 / SCALE) @ rigid((1 - columns) / 2, (1 - rows) / 2)
        )
        corners = project(to_picture, rectangle(columns, rows))
        left, top = np.clip(corners.min(axis=0), 0, np.array(self.size) - 1).astype(int)
        under = self._picture[top : max(int(corners[:, 1].max()), 0) + 2, left : max(int(corners[:, 0].max()), 0) + 2]
        over = cv2.warpPerspective(
            art, rigid(-left, -top) @ to_picture, under.shape[1::-1], borderValue=(128, 128, 128)
        )
        share = over[..., 3].astype(np.float32) / 255
        under[:] = cv2.blendLinear(over[..., :3], under, share, 1 - share)

    def _inked(self, art, grey=False):
        """Toner is never quite black, and middle tones print dark."""
        ink = cv2.cvtColor(cv2.cvtColor(art, cv2.COLOR_BGRA2GRAY), cv2.COLOR_GRAY2BGR) if grey else art[..., :3]
        return np.dstack([(30 + 205 * (np.arange(256) / 255) ** 1.25).astype(np.uint8)[ink], art[..., 3]])

    def piece(self, colour, x, y):
        pose = rigid(x, y, self.rng.normal(0, 5), self.print_scale)
        if colour not in self.counters:
            self.lay(self._inked(cut_piece(self.paper, colour)), pose)
            return
        art = np.full((48, 48, 4), (*self.counters[colour], 0), np.uint8)
        cv2.circle(art, (24, 24), 23, (*self.counters[colour], 255), -1)
        for level in np.arange(0, self.height, 1.5):
            self.lay((art * (0.75, 0.75, 0.75, 1)).astype(np.uint8), pose, level)
        self.lay(art, pose, self.height)

    def board(self, x, y, angle, cells=None, join=(-3.0, 2.0, 1.2), seat=0):
        """A board by its middle. `join` shifts and turns its left sheet. Returns its corners in pixels."""
        whole = rigid(x, y, angle, self.print_scale)
        half = m.SHEET_SIZE[0] / 2
        poses = [whole @ rigid(*join) @ rigid(-half), whole @ rigid(half)]
        for index, pose in enumerate(poses):
            art = cut(self.paper, FIRST_BOARD + 2 * seat + index, (0, 0), m.SHEET_SIZE)
            self.lay(self._inked(art, self.grey), pose)
        spots = []
        for cell, colour in (cells or {}).items():
            index = int(cell[0] == "wall")
            at = m.cell_middle(*cell) - m.SHEETS[index].outline.mean(axis=0) + self.rng.uniform(-1, 1, 2)
            spots.append((colour, *project(poses[index], at)[0]))
        for spot in sorted(spots, key=lambda spot: -np.linalg.norm(self.plane.lean([spot[1:]]))):
            self.piece(*spot)
        return self.plane.pixels(project(whole, rectangle(*m.BOARD_SIZE) - np.array(m.BOARD_SIZE) / 2))

    def disc(self, x, y, colours=(), centre=False):
        factories = -4 if isinstance(self.paper, Path) else -5
        number, middle, radius = factories, (-49.4, -55.0), m.FACTORY_RADIUS
        if centre:
            number, middle, radius = (
                factories + 1,
                (13.5 if str(self.paper).endswith(" fa") else -13.5, 48.0),
                m.MAT_RADIUS,
            )
        art = cut(self.paper, number, middle, (2 * radius, 2 * radius), disc=True)
        self.lay(self._inked(art, self.grey), rigid(x, y, 0, self.print_scale))
        for index, colour in enumerate(colours):
            self.piece(colour, *project(rigid(x, y, 360 * index / len(colours)), [(0.53 * radius, 0)])[0])

    def thing(self, outline, colour, height=0.0):
        """Something plain, by its outline on the table."""
        corners = np.rint(self.plane.pixels(outline, height)).astype(np.int32)
        cv2.fillPoly(self._picture, [corners], colour, cv2.LINE_AA)

    def photograph(self, lamp=(0.85, 0.95, 1.0), blur=0.8):
        """Under a lamp to one side, through a lens that is not quite sharp, as a JPEG."""
        light = np.linspace(0.75, 1.05, self.size[0], dtype=np.float32)[:, None] * np.array(lamp, np.float32)
        picture = cv2.GaussianBlur(self._picture, (0, 0), blur) * light
        picture += 2 * self.rng.standard_normal((*picture.shape[:2], 1), np.float32)
        jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
        return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
