"""The reader on the real photos in ../shared: `python -m benchmarks.photos read|find`.

`read` grades each labelled photo and its altered copies. `find` cuts the real boards out of them and stages harder
pictures at run time, to see whether each board's pose is found.
"""

import contextlib
import io
import json
import runpy
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
from numpy.random import Generator

from companion.records.positions import position_of
from training.photography import PaintedPhoto
from vision.arrays import Array, Picture
from vision.games.classic import finder
from vision.games.classic import measures as m
from vision.geometry.plane import Lens, Plane, project, rectangle, rigid
from vision.render import people
from vision.render.box import Print
from vision.render.seating import look_at
from vision.render.sprites import lay
from vision.render.surfaces import table_top
from vision.table import read_picture

SHARED = Path(__file__).resolve().parents[2] / "shared"
Label = dict[str, Any]
Copy = Callable[[Picture, Label], tuple[Picture, Label]]
CELLS = np.array([m.cell(*cell) for cell in m.CELLS])
ON_ITS_CELLS = 2.5  # millimetres


def moved(label: Label, move: Array) -> Label:
    def put(things: list[Label]) -> list[Label]:
        return [{**thing, "at": project(move, [thing["at"]])[0].tolist()} for thing in things]

    return label | {key: put(label[key]) for key in ("boards", "factories") if key in label}


def lit(blue: float, green: float, red: float) -> Copy:
    return lambda picture, label: (cv2.transform(picture, np.diag([blue, green, red])), label)


def turned(angle: float) -> Copy:
    def turn(picture: Picture, label: Label) -> tuple[Picture, Label]:
        corners = project(rigid(angle=angle), rectangle(picture.shape[1] - 1, picture.shape[0] - 1))
        move, size = rigid(*-corners.min(axis=0), angle), np.ptp(corners, axis=0).round().astype(int) + 1
        return cv2.warpAffine(picture, move[:2], size.tolist(), flags=cv2.INTER_CUBIC), moved(label, move)

    return turn


def mirrored(picture: Picture, label: Label) -> tuple[Picture, Label]:
    return cv2.flip(picture, 1), moved(label, np.array([[-1, 0, picture.shape[1] - 1], [0, 1, 0], [0, 0, 1]]))


def shrunk(picture: Picture, label: Label) -> tuple[Picture, Label]:
    scale = min(1, 1600 / picture.shape[1])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return small, moved(label, rigid(scale=scale))


def shadowed(picture: Picture, label: Label) -> tuple[Picture, Label]:
    """The soft edge of a shadow runs slantwise through the first board."""
    (x, y), (rows, columns) = label["boards"][0]["at"], np.ogrid[: picture.shape[0], : picture.shape[1]]
    beyond = ((columns - x + 0.5 * (rows - y)) / (0.015 * picture.shape[1])).astype(np.float32)
    return (picture * (0.74 - 0.26 * beyond.clip(-1, 1))[..., None]).astype(np.uint8), label


def cropped(index: int) -> Copy:
    """To one board and a little table. Only that board is then graded."""

    def crop(picture: Picture, label: Label) -> tuple[Picture, Label]:
        board = label["boards"][index]
        outlines = [project(each, rectangle(266, 266) - 8) for each in finder.find_boards(picture)]
        outline = min(outlines, key=lambda each: float(np.linalg.norm(each.mean(axis=0) - board["at"])))
        (left, top), (right, bottom) = outline.min(axis=0).clip(0).astype(int), outline.max(axis=0).astype(int)
        alone = {"game": label["game"], "boards": [board], "may_miss": label.get("may_miss", 0)}
        return picture[top:bottom, left:right], moved(alone, rigid(-left, -top))

    return crop


COPIES: dict[str, Copy] = {
    "same": lambda picture, label: (picture, label),
    "dimmed": lit(0.45, 0.45, 0.45),
    "warmer": lit(0.7, 0.9, 1.08),
    "cooler": lit(1.1, 1.0, 0.8),
    "shadowed": shadowed,
    "quarter-turn": turned(90),
    "upside-down": turned(180),
    "askew": turned(-33),
    "mirrored": mirrored,
    "shrunk": shrunk,
}


def labelled(shared: Path) -> list[Path]:
    return [
        label.with_suffix(".jpg") for folder in ("photos", "wild") for label in sorted(shared.glob(f"{folder}/*.json"))
    ]


def grade(shared: Path, photo: Path, copy: Copy) -> tuple[bool, str]:
    """Whether a copy of a photo, saved as a JPEG, passes the outside grader, and what the grader says."""
    picture, label = cv2.imread(str(photo)), json.loads(photo.with_suffix(".json").read_text())
    changed, label = copy(picture, label)
    if changed is not picture:
        changed = cv2.imdecode(cv2.imencode(".jpg", changed, (cv2.IMWRITE_JPEG_QUALITY, 92))[1], cv2.IMREAD_COLOR)
    reading = read_picture(changed)
    if reading is None:
        return False, "no board"
    with contextlib.redirect_stdout(io.StringIO()) as said:
        passed = runpy.run_path(str(shared / "tools" / "grade.py"))["grade_photo"](label, position_of(reading))
    return passed, said.getvalue().strip()


def real_boards(shared: Path) -> list[Print]:
    """Each board that lies whole in a photo, at a pixel a millimetre or more, flattened with its tiles."""
    prints = []
    for photo in [*labelled(shared), shared / "photos" / "parts" / "four-flattened-boards.jpg"]:
        picture = cv2.imread(str(photo))
        for plane in (Plane(each, np.zeros(3)) for each in finder.find_boards(picture)):
            corners = plane.pixels(rectangle(240, 240) + 5)
            if plane.resolution((125, 125))[1] > 1 and corners.min() > 0 and (corners < picture.shape[1::-1]).all():
                flat = plane.flatten(picture, (0.2, 0.2), (m.BOARD, m.BOARD), 2.5)
                prints.append(Print(cv2.cvtColor(flat, cv2.COLOR_BGR2BGRA), (m.BOARD, m.BOARD)))
    return prints


# For each kind of picture: boards, pixels a millimetre, the steepest tilt, the part of a board that the frame holds.
WHOLE = (-60, -60, 310, 310)
STAGES: dict[str, tuple[int, tuple[float, float], float, tuple[float, ...]]] = {
    "small boards on a busy table": (4, (0.6, 0.9), 40, (-400, -120, 650, 640)),
    "steep close-up": (1, (2.0, 3.5), 62, (0, 0, 250, 250)),
    "score track out of view": (1, (1.2, 3.0), 35, (0, 92, 250, 250)),
    "floor out of view": (1, (1.2, 3.0), 35, (0, 0, 250, 200)),
    "only lines and wall": (1, (1.5, 3.0), 25, (8, 90, 242, 200)),
    "under a hand": (1, (1.0, 2.0), 40, WHOLE),
    "under a bowl": (1, (1.0, 2.0), 40, WHOLE),
    "under a head": (1, (1.0, 2.0), 40, WHOLE),
}


def staged(rng: Generator, prints: list[Print], kind: str) -> tuple[Picture, list[Array]]:
    """A picture with the light, blur and noise that the networks are trained on, and each board's homography."""
    count, scales, steepest, (left, top, right, bottom) = STAGES[kind]
    scale, close = rng.uniform(*scales), kind == "steep close-up"
    distance, middle = 350 if close else 3 * (right - left), ((left + right) / 2, (top + bottom) / 2)
    bearing = rng.uniform(0, 360) if count > 1 or top < 0 else 90 * rng.integers(4) + rng.normal(0, 3)
    tilt = rng.uniform(45 * close, steepest)
    plane = look_at(Lens(scale * distance, (0, 0)), middle, distance, tilt, bearing, 90 * rng.integers(4))
    frame = plane.pixels([(left, middle[1]), (right, middle[1]), (middle[0], top), (middle[0], bottom)])
    shift, (width, height) = rigid(*-frame.min(axis=0)), np.ptp(frame, axis=0).astype(int)
    plane = Plane(shift @ plane.homography, shift @ plane.up)
    shot = PaintedPhoto(rng, plane, np.zeros((height, width, 3), np.uint8), np.zeros((height, width), np.uint8), scale)
    shot.cover(table_top(rng, (300, 300), 1.0, count > 1 or rng.random() < 0.3), 1.0)
    places = [(125, 125, 0)]
    if count > 1:
        places = [(x, y, rng.uniform(0, 360)) for x, y in ((125, 60), (125, 460), (-200, 260), (450, 260))]
    for x, y, angle in places:
        lay(prints[rng.integers(len(prints))], plane, (x, y), angle).paint(shot.picture)
    edge = project(rigid(125, 125, rng.uniform(0, 360)), [(1, 0)])[0] - 125
    if kind == "under a hand":
        shot.reach(people.arm(rng), tuple(rng.uniform(30, 220, 2)))
    elif kind == "under a bowl":
        shot.put(people.bowl(rng), tuple(125 + 110 * edge))
    elif kind == "under a head":
        shot.lean_over(people.head(rng), tuple(125 + 130 * edge), tuple(125 + 300 * edge))
    shot.develop()
    return shot.picture, [plane.homography @ rigid(*place) @ rigid(-125, -125) for place in places]


def outcomes(picture: Picture, truths: list[Array], flip: bool) -> Iterator[str]:
    found, is_mirrored = finder.find_either_way(cv2.flip(picture, 1) if flip else picture)
    back = np.array([[-1, 0, picture.shape[1] - 1], [0, 1, 0], [0, 0, 1]]) if flip else np.eye(3)
    for board in found:
        misses = [project(np.linalg.solve(truth, back @ board), CELLS) - CELLS for truth in truths]
        miss = min(np.linalg.norm(each, axis=1).max() for each in misses)
        yield "wrong" if is_mirrored != flip or miss > 10 else "found" if miss < ON_ITS_CELLS else "rough"
    yield from ["missed"] * (len(truths) - len(found))


@click.group()
def main() -> None:
    cv2.setNumThreads(1)
    if not SHARED.is_dir():
        raise click.ClickException(f"The photos are in {SHARED}, which is missing.")


@main.command()
@click.option("--photo", "names", multiple=True, help="Only this photo, such as dim-table.")
@click.option("--copy", "kinds", multiple=True, help="Only this copy, such as mirrored or cropped.")
def read(names: tuple[str, ...], kinds: tuple[str, ...]) -> None:
    """Grade every labelled photo and its copies, and see that other games are refused."""
    results = []
    for photo in (photo for photo in labelled(SHARED) if not names or photo.stem in names):
        boards = len(json.loads(photo.with_suffix(".json").read_text())["boards"])
        for kind, copy in (COPIES | {f"cropped {index + 1}": cropped(index) for index in range(boards)}).items():
            if not kinds or kind.split()[0] in kinds:
                passed, said = grade(SHARED, photo, copy)
                *details, total = said.splitlines()
                results.append(passed)
                print(f"{'pass' if passed else 'FAIL'} {photo.stem}, {kind}: {total}", flush=True)
                print("".join(f"       {line}\n" for line in details if not passed), end="")
    others = [read_picture(cv2.imread(str(photo))) is None for photo in SHARED.glob("wild/not-azul/*") if not names]
    print(f"{sum(results)} of {len(results)} pass; {sum(others)} of {len(others)} other games refused")


@main.command()
@click.option("--pictures", default=25, show_default=True, help="Of each kind; every other one is mirrored.")
@click.option("--seed", default=1000, show_default=True)
def find(pictures: int, seed: int) -> None:
    """Count the boards that are found (every cell within 2.5 mm), rough (10 mm), wrong and missed."""
    prints = real_boards(SHARED)
    print(f"{len(prints)} real boards")
    for number, kind in enumerate(STAGES):
        counts, seconds = Counter[str](), 0.0
        for index in range(pictures):
            picture, truths = staged(np.random.default_rng([seed, number, index]), prints, kind)
            start = time.process_time()
            counts.update(outcomes(picture, truths, flip=index % 2 == 1))
            seconds += time.process_time() - start
        print(f"{kind}: {dict(counts.most_common())}, {1000 * seconds / pictures:.0f} ms a picture", flush=True)


if __name__ == "__main__":
    main()
