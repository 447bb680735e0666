"""The measures that need a process to themselves: its start-up or its memory is part of the figure.

Run as `python -m companion.bench.processes NAME FILM`, each prints its figures as a last line of JSON.
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from companion.errors import CompanionError

if TYPE_CHECKING:
    from hardware.frames import Frame

Figures = dict[str, float]
GAMES_IN_A_ROW = 10
STILL_SECONDS = 5


def measure(name: str, film: Path) -> Figures:
    command = [sys.executable, "-m", "companion.bench.processes", name, str(film)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CompanionError((done.stderr.strip().splitlines() or [f"It ended with status {done.returncode}."])[-1])
    figures: Figures = json.loads(done.stdout.splitlines()[-1])
    return figures


def megabytes(kind: str, process: int | str = "self") -> float:
    """VmRSS is a process's memory now, and VmHWM its peak."""
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    return int(fields[kind].split()[0]) * 1024 / 1e6


def pictures(film: Path) -> Figures:
    """The floor: decode each frame into a picture, and do nothing with it."""
    import cv2

    cv2.setNumThreads(1)
    video = cv2.VideoCapture(str(film), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    picture = video.read()[1]
    while video.read(picture)[0]:
        pass
    return {}


def planes(film: Path) -> Figures:
    """A lower floor: decode each frame, but leave it as the decoder's planes."""
    import av

    with av.open(str(film)) as container:
        for _ in container.decode(video=0):
            pass
    return {}


def replay(film: Path) -> Figures:
    """The whole command, as a user would run it."""
    sys.argv = ["companion", "replay", str(film), "--json"]
    try:
        runpy.run_module("companion", run_name="__main__")
    except SystemExit as ending:
        if ending.code:
            raise
    return {}


def evening(film: Path) -> Figures:
    """The same game again and again, through one loop that stores them all."""
    from companion.journal.journal import Journal
    from companion.loop.referee import Referee
    from companion.loop.status import Camera
    from companion.loop.vision_step import VisionStep
    from hardware.recordings import open_recording

    shares, sizes = [], []
    with tempfile.TemporaryDirectory() as folder, Journal(Path(folder)) as journal:
        step = VisionStep(Referee(journal, camera=Camera.RUNNING))
        for _ in range(GAMES_IN_A_ROW):
            offset, began, seeing = step.time + 1, time.process_time(), 0.0
            for frame in open_recording(film):
                frame.time += offset  # type: ignore[misc]
                start = time.process_time()
                step.see(frame)
                seeing += time.process_time() - start
            # Against the same game's decoding, since the machine's own speed drifts over so long a run.
            shares.append(seeing / (time.process_time() - began - seeing))
            sizes.append(megabytes("VmRSS"))
        finished = sum(game.summary.finished for game in journal.games)
    return {"time": shares[-1] / shares[0], "memory": sizes[-1] / sizes[0], "games": finished}


def screen(film: Path) -> Figures:
    """The whole game with the window open. Part of the way in, the table stands still and the drawing is counted."""
    from companion.loop.live import Live
    from companion.loop.paced import Paced
    from companion.loop.referee import Referee
    from companion.loop.status import Camera
    from companion.presenter.presenter import Presenter
    from hardware.frames import PictureFrame
    from hardware.recordings import open_recording
    from ui.display import Display
    from ui.window import Window

    referee = Referee(camera=Camera.STARTING)
    presenter = Presenter(referee)
    window = Window(Display((1280, 720), offscreen=True), presenter.view, presenter.handle)
    drawn: list[float] = []
    window.native.fbind("on_flip", lambda _window: drawn.append(time.monotonic()))
    figures: Figures = {}

    def frames() -> Iterator["Frame"]:
        for frame in open_recording(film):
            yield frame
            history, reading = referee.status.history, referee.status.reading
            if not figures and history and len(history.turns) >= 3 and reading and reading.still:
                start = time.monotonic() + 3  # by then the last move is on the screen
                while time.monotonic() < start + STILL_SECONDS:
                    time.sleep(0.2)
                    yield PictureFrame(frame.picture(), frame.time)
                figures["drawn"] = sum(when >= start for when in drawn) / STILL_SECONDS

    feed = Paced(frames(), 1.0)
    feed.hurry()
    with Live(referee, feed) as live:
        window.run(lambda: referee.status.camera is not Camera.ENDED and not live.stop.is_set())
    return figures


def no_pages(film: Path) -> Figures:
    from companion.bench import phones

    return phones.follow(film, 0)


def pages(film: Path) -> Figures:
    from companion.bench import phones

    return phones.follow(film, phones.PAGES)


MEASURES: dict[str, Callable[[Path], Figures]] = {
    each.__name__: each for each in (pictures, planes, replay, evening, screen, no_pages, pages)
}

if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    found = MEASURES[sys.argv[1]](Path(sys.argv[2]))
    print(json.dumps(found | {"seconds": time.process_time(), "megabytes": megabytes("VmHWM")}))
