"""The tracker on the outside films, with no pixels: python -m benchmarks.frozen [--explain] [NAME...]

Each film is read once, and its readings are kept in build/frozen. Delete that folder when vision changes.
"""

import json
import pickle
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.loop.vision_step import VisionStep
from companion.records.writing import Fields
from companion.reporting.replay import report
from hardware.recordings import open_recording
from vision.reading import Advice, Reading

ROOT = Path(__file__).parent.parent
SHARED, KEPT = ROOT.parent / "shared", ROOT / "build" / "frozen"
FILMS = ("films/*.mp4", "restless/*.mp4", "sintra/*.mp4", "traced/*.mp4", "faults/hole-*.mp4")


class Look(NamedTuple):
    time: float
    reading: Reading | None
    advice: tuple[Advice, ...]


def _without_pixels(reading: Reading) -> Reading:
    parts = (reading.boards, reading.factories, [reading.centre])
    boards, factories, [centre] = (tuple(replace(part, spots=dict) for part in own) for own in parts)
    return replace(reading, boards=boards, factories=factories, centre=centre)


def looks_at(film: Path) -> list[Look]:
    if not (kept := KEPT / f"{film.parent.name}-{film.stem}.pickle").exists():
        step, looks = VisionStep(referee := Referee(camera=Camera.RUNNING)), []
        for frame in open_recording(film):
            step.report(frame, reading := step.look(frame))
            looks.append((frame.time, reading and _without_pixels(reading), referee.status.advice))
        KEPT.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(looks))
    return [Look(*look) for look in pickle.loads(kept.read_bytes())]


def follow(looks: list[Look], explain: bool = False) -> Fields:
    referee = Referee(camera=Camera.RUNNING, explain=print if explain else None)
    for look in looks:
        if look.reading:
            referee.observe(replace(look.reading, time=look.time))
        else:
            referee.tick(look.time)
        referee.report_view(look.advice, None)
    return report(referee.status.history, referee.status) if referee.status.history else {}


def main(*words: str) -> None:
    names = [word for word in words if word != "--explain"] or [""]
    for film in (film for pattern in FILMS for film in sorted(SHARED.glob(pattern))):
        if not any(name in str(film.relative_to(SHARED)) for name in names):
            continue
        looks, began = looks_at(film), time.process_time()
        record = follow(looks, "--explain" in words)
        seconds, truth = time.process_time() - began, film.with_suffix(".json")
        if truth.exists():
            grader = [sys.executable, str(SHARED / "tools" / "grade.py"), str(truth)]
            graded = subprocess.run(grader, input=json.dumps(record), capture_output=True, text=True, check=False)
            verdict = ("FAIL " if graded.returncode else "") + graded.stdout.strip().rpartition("\n")[2]
        else:
            verdict = f"ends {record.get('final_scores')}, {len(record['flags'])} flags"
        print(
            f"{film.relative_to(SHARED)}: {seconds:.1f} s, {verdict}{', provisional' * record['provisional']}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
