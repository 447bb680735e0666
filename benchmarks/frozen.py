"""The tracker on outside films and 60 drawn games, with no pixels: python -m benchmarks.frozen [--explain] [NAME...]

Each is read once, and its readings are kept in build/frozen. Delete that folder when vision changes. A name is any part
of a line's first word, such as `traced/` or `drawn/07`.
"""

import json
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.loop.vision_step import VisionStep
from companion.records.writing import Fields
from companion.reporting.replay import report
from companion.rules import GAMES
from companion.simulation import Simulation, Story
from companion.simulation.grading import grade
from companion.simulation.simulation import sized
from companion.simulation.story import some_restless
from hardware.recordings import open_recording
from vision.frame import Frame
from vision.reading import Advice, Reading
from vision.render.restless import Restless

ROOT = Path(__file__).parent.parent
SHARED, KEPT = ROOT.parent / "shared", ROOT / "build" / "frozen"
FILMS = ("films/*.mp4", "restless/*.mp4", "sintra/*.mp4", "traced/*.mp4", "faults/hole-*.mp4")
DRAWN, BRISK_FROM, GLOSSY_FROM = 60, 24, 40


class Look(NamedTuple):
    time: float
    reading: Reading | None
    advice: tuple[Advice, ...]


def _without_pixels(reading: Reading) -> Reading:
    parts = (reading.boards, reading.factories, [reading.centre])
    boards, factories, [centre] = (tuple(replace(part, spots=dict) for part in own) for own in parts)
    return replace(reading, boards=boards, factories=factories, centre=centre)


def _frozen(name: str, source: Callable[[], tuple[Iterable[Frame], Fields | None]]) -> tuple[list[Look], Fields | None]:
    if not (kept := KEPT / f"{name.replace('/', '-')}.pickle").exists():
        step, looks = VisionStep(referee := Referee(camera=Camera.RUNNING)), []
        frames, truth = source()
        for frame in frames:
            step.report(frame, reading := step.look(frame))
            looks.append((frame.time, reading and _without_pixels(reading), referee.status.advice))
        KEPT.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps((looks, truth)))
    looks, truth = pickle.loads(kept.read_bytes())
    return [Look(*look) for look in looks], truth


def looks_at(film: Path) -> list[Look]:
    return _frozen(f"{film.parent.name}/{film.stem}", lambda: (open_recording(film), None))[0]


def drawn(seed: int) -> tuple[list[Look], Fields]:
    """Two rounds of a messy and restless game, and its truth."""

    def play() -> tuple[Iterable[Frame], Fields]:
        game = list(GAMES)[seed % len(GAMES)]
        more = (
            {Restless.GLOSS, Restless.GLASS}
            if seed >= GLOSSY_FROM
            else {Restless.BRISK}
            if seed >= BRISK_FROM
            else set()
        )
        story = Story(game, 2 + seed % 3, seed, True, rounds=2, restless=some_restless(game, seed) | more)
        simulation = Simulation(sized(story, 1.25))
        return simulation.frames(), simulation.truth()

    looks, truth = _frozen(f"drawn/{seed:02}", play)
    assert truth is not None
    return looks, truth


def follow(looks: list[Look], explain: bool = False) -> Fields:
    referee = Referee(camera=Camera.RUNNING, explain=print if explain else None)
    for look in looks:
        if look.reading:
            referee.observe(replace(look.reading, time=look.time))
        else:
            referee.tick(look.time)
        referee.report_view(look.advice, None)
    return report(referee.status.history, referee.status) if referee.status.history else {}


def _outside_verdict(film: Path, explain: bool) -> str:
    record = follow(looks_at(film), explain)
    if not (truth := film.with_suffix(".json")).exists():
        return (
            f"ends {record.get('final_scores')}, {len(record['flags'])} flags{', provisional' * record['provisional']}"
        )
    grader = [sys.executable, str(SHARED / "tools" / "grade.py"), str(truth)]
    graded = subprocess.run(grader, input=json.dumps(record), capture_output=True, text=True, check=False)
    *details, total = graded.stdout.strip().splitlines() or [graded.stderr]
    return "\n    ".join([f"{'FAIL ' * graded.returncode}{total}{', provisional' * record['provisional']}", *details])


def _drawn_verdict(seed: int, explain: bool) -> str:
    looks, truth = drawn(seed)
    marks = grade(truth, record := follow(looks, explain))
    total = (
        f"{'FAIL ' * bool(marks.differences)}{truth['game']}, {marks.right} of {marks.moves} moves right, "
        f"{marks.wrong} wrong, scores {'exact' if marks.exact else 'differ'}, {marks.caught} of {marks.faults} faults "
        f"caught, {marks.false_flags} false flags, {marks.questions} questions"
    )
    return "\n    ".join([total + ", provisional" * record.get("provisional", False), *marks.differences])


def _cases() -> Iterator[tuple[str, Callable[[bool], str]]]:
    for film in (film for pattern in FILMS for film in sorted(SHARED.glob(pattern))):
        yield f"{film.parent.name}/{film.stem}", partial(_outside_verdict, film)
    for seed in range(DRAWN):
        yield f"drawn/{seed:02}", partial(_drawn_verdict, seed)


def main(*words: str) -> None:
    names = [word for word in words if word != "--explain"] or [""]
    for name, verdict in _cases():
        if any(part in name for part in names):
            began = time.process_time()
            said = verdict("--explain" in words)
            print(f"{name}: {time.process_time() - began:.1f} s, {said}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
