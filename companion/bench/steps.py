"""The processor time of single steps, in seconds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from statistics import median
from time import process_time

import cv2

from companion.errors import CompanionError
from companion.history import Event, Moved
from companion.loop.referee import Referee
from companion.loop.status import Camera, Status
from companion.loop.vision_step import VisionStep
from companion.reporting.replay import report
from companion.simulation import Simulation
from companion.simulation.film import write_video
from companion.simulation.grading import Grade, grade
from companion.tracker import Tracker
from hardware.frames import PictureFrame
from hardware.recordings import open_recording
from vision.arrays import Picture
from vision.render.scene import Push, Scene
from vision.table import read_picture
from vision.watcher import Watcher

PUSHES = (Push(6, -4, 1), Push(-15, 12, -5), Push(20, 10, 12), Push(-8, -20, 25))
CLIP_SECONDS = 45
FOUND_PIXELS = 15  # from the middle of a pushed board to where it is read; the least push is about as long


def timed(job: Callable[[], object]) -> float:
    start = process_time()
    job()
    return process_time() - start


@dataclass
class Timings:
    still: list[float] = field(default_factory=list)  # frames in which nothing moved
    moves: list[float] = field(default_factory=list)  # frames at which a move was announced
    marks: Grade = field(default_factory=Grade)


def follow(film: Path, simulation: Simulation) -> Timings:
    """Each frame's step of the loop, apart from its decoding."""
    game, referee = Timings(), Referee(camera=Camera.RUNNING)
    happened: list[Event] = []

    def listen(before: Status, after: Status, events: Sequence[Event]) -> None:
        happened.extend(events)

    referee.listeners.append(listen)
    step = VisionStep(referee)
    for frame in open_recording(film):
        before = referee.status.reading
        seconds = timed(partial(step.see, frame))
        if any(isinstance(event, Moved) for event in happened):
            game.moves.append(seconds)
        elif before and before.still and referee.status.reading is before:
            game.still.append(seconds)
        happened.clear()
    if referee.status.history is None or not game.moves:
        raise CompanionError("The benchmark's own game was not followed, so there is nothing to time.")
    game.marks = grade(simulation.truth(), report(referee.status.history, referee.status))
    return game


def analysis(simulation: Simulation, film: Path, fps: float) -> float:
    """Film the start of the game at this rate, and time following it, less its decoding and the first search."""
    frames = takewhile(lambda frame: frame.time < CLIP_SECONDS, simulation.frames(fps))
    write_video(film, frames, simulation.story.size, fps, preset="superfast")
    step = VisionStep(Referee(camera=Camera.RUNNING))
    return sum([timed(partial(step.see, frame)) for frame in open_recording(film)][1:])


def busy_scene(simulation: Simulation) -> Scene:
    """The table at rest, in the middle of the game."""
    scenes = [scene for _, scene in simulation.scenes(stills=True) if not scene.hands]
    return scenes[len(scenes) // 2]


def sift(picture: Picture) -> float:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return median(timed(lambda: cv2.SIFT.create().detectAndCompute(grey, None)) for _ in range(5))


def whole_table(picture: Picture) -> float:
    """With nothing known, not even the game."""
    return median(timed(lambda: read_picture(picture)) for _ in range(5))


def pushed_board(simulation: Simulation, scene: Scene) -> float:
    """The slowest of several pushes, from the first sight of it until the board is read in its new place."""
    slowest = 0.0
    for seat, push in enumerate(PUSHES[: len(scene.boards)]):
        watcher = Watcher()
        watcher.see(PictureFrame(simulation.table.draw(scene), 0.0))
        boards = tuple(replace(board, push=push) if at == seat else board for at, board in enumerate(scene.boards))
        pushed = replace(scene, boards=boards)
        picture = simulation.table.draw(pushed)
        seconds = sum(timed(partial(watcher.see, PictureFrame(picture, time))) for time in (1.0, 1.2))
        # It may now lie over a neighbour or the picture's edge, so not every cell need be in view.
        width, height = simulation.table.box.board_size
        middle = simulation.table.board_plane(seat, pushed).pixels([(width / 2, height / 2)])[0]
        read = [board.at for board in watcher.reading.boards if board.time == 1.2] if watcher.reading else []
        if not any(math.dist(at, middle) < FOUND_PIXELS for at in read):
            return float("inf")
        slowest = max(slowest, seconds)
    return slowest


def unseen_turns(simulation: Simulation) -> float:
    """The slowest explanation, when the tracker is shown the table only after every third turn."""
    skipped, ends = set(), {}
    count = 0
    for round_ in simulation.truth(stills=True)["rounds"]:
        times = [move["time"] for move in round_["moves"]]
        for first in range(0, len(times) - 4, 3):
            skipped |= set(range(times[first] + 1, times[first + 3]))
            ends[times[first + 3]] = count + first + 4
        count += len(times)
    tracker, slowest = Tracker(), 0.0
    for time, reading in simulation.readings(stills=True):
        if reading and time not in skipped:
            seconds = timed(partial(tracker.observe, reading))
            if tracker.history and len(tracker.history.turns) == ends.get(time):
                slowest = max(slowest, seconds)
    return slowest or float("inf")
