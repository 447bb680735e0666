"""A picture or a recording as a test: it must give the result in the `.json` of its name."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from companion.cli.checking import calibration_for, taught_colours
from companion.cli.read import position_in
from companion.cli.replay import games_in
from companion.errors import CompanionError
from companion.loop.referee import Referee
from companion.loop.vision_step import VisionStep
from companion.records import expectations
from companion.records.writing import Fields
from companion.saving import save_whole
from hardware.errors import BadFile
from hardware.files import PICTURE_SUFFIXES
from hardware.pictures import load_picture
from hardware.recordings import open_recording
from vision.arrays import Picture
from vision.overlay import draw
from vision.table import read_picture

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts"}


class Verdict(NamedTuple):
    word: str  # ok, differs, error or saved
    seconds: float
    lines: list[str] = []  # noqa: RUF012
    overlay: Picture | None = None


@dataclass(frozen=True)
class Case:
    source: Path
    data_dir: Path

    @property
    def expected(self) -> Path:
        return self.source.with_name(f"{self.source.name if self.source.is_dir() else self.source.stem}.json")

    @property
    def is_picture(self) -> bool:
        return self.source.suffix.lower() in PICTURE_SUFFIXES and not self.source.is_dir()

    def _results(self, options: Fields) -> list[Fields]:
        if self.is_picture:
            return [position_in(self.source, load_picture(self.source), None, options, self.data_dir)[1]]
        return [
            record for _, record in games_in(self.source, open_recording(self.source), None, options, self.data_dir)
        ]

    def save(self) -> Verdict:
        began = time.monotonic()
        try:
            save_whole(self.expected, "".join(map(expectations.readable, self._results({}))).encode())
        except (CompanionError, BadFile) as error:
            return Verdict("error", time.monotonic() - began, [str(error)])
        return Verdict("saved", time.monotonic() - began)

    def check(self) -> Verdict:
        began = time.monotonic()
        compare = expectations.position_differences if self.is_picture else expectations.game_differences
        try:
            expected = expectations.load_expected(self.expected, compare, "read" if self.is_picture else "replay")
            options = expected[0].get("options") or {}
            found = self._results({key: value for key, value in options.items() if key != "side"})  # that is seen
        except (CompanionError, BadFile) as error:
            return Verdict("error", time.monotonic() - began, [str(error)])
        lines, seconds = expectations.differences(expected, found, compare), time.monotonic() - began
        return Verdict("differs", seconds, lines, self._overlay(expected, found)) if lines else Verdict("ok", seconds)

    def _overlay(self, expected: Sequence[Fields], found: Sequence[Fields]) -> Picture | None:
        if self.is_picture:
            picture = load_picture(self.source)
            reading = read_picture(picture, None, taught_colours(self.data_dir).palette)
        else:
            when = min(map(expectations.first_difference, expected, found))
            step = VisionStep(Referee(calibration=calibration_for(self.source, self.data_dir)))
            for frame in open_recording(self.source):
                step.see(frame)
                if frame.time >= when:
                    break
            picture, reading = frame.picture(), step.referee.status.reading
        return draw(picture, reading) if reading else picture


def cases_in(folder: Path, data_dir: Path) -> Iterator[Case]:
    """In natural name order, with a `.json` or not. A folder with none is searched, if it holds any that have one."""
    for path in natsorted(path for path in folder.iterdir() if not path.name.startswith((".", "__"))):
        case = Case(path, data_dir)
        if not path.is_dir():
            yield from [case] * (case.is_picture or path.suffix.lower() in VIDEO_SUFFIXES)
        elif case.expected.exists() or path.is_symlink():
            yield case
        else:
            inner = list(cases_in(path, data_dir))
            yield from (
                inner if not inner or any(each.expected.exists() or not each.is_picture for each in inner) else [case]
            )
