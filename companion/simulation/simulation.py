"""A played story, and the ways to watch it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cached_property
from typing import Any

from companion.simulation.director import Director
from companion.simulation.readings import Eyes
from companion.simulation.story import Story
from hardware.frames import shrink
from vision.arrays import Picture
from vision.reading import Reading
from vision.render.scene import Scene
from vision.render.table import SimulatedTable

FPS = 5.0


class Shot:
    """One scene's pictures, drawn when they are first asked for."""

    def __init__(self, table: SimulatedTable, scene: Scene) -> None:
        self._table, self.scene = table, scene

    @cached_property
    def picture(self) -> Picture:
        return self._table.draw(self.scene)

    @cached_property
    def small(self) -> Picture:
        return shrink(self.picture)


class SimulatedFrame:
    def __init__(self, shot: Shot, time: float, settled: bool) -> None:
        self._shot, self.time, self.settled = shot, time, settled

    def small(self) -> Picture:
        return self._shot.small

    def picture(self) -> Picture:
        return self._shot.picture


class Simulation:
    """The same story always gives the same game. In stills, and their truth, a time is a picture's number from 1."""

    def __init__(self, story: Story) -> None:
        director = Director(story)
        director.play()
        stage = director.stage
        self.story, self.game, self.table = story, stage.game, stage.table
        self.seats = stage.seats  # for each player of the truth, the index of their board in scenes and readings
        self.state = stage.state  # at the end
        self.unstaged = director.cues  # those that never found their chance
        self.timeline = stage.timeline()
        self._truth = director.truth()

    @cached_property
    def _stills(self) -> list[tuple[float, Scene]]:
        return self.timeline.stills()

    def truth(self, stills: bool = False) -> dict[str, Any]:
        """A record with each move's time, the faults staged and the harmless incidents."""
        truth = deepcopy(self._truth)
        if stills:
            starts = [start + 0.01 for start, _ in self._stills]  # the truth's times are rounded
            moves = [move for round_ in truth["rounds"] for move in round_["moves"]]
            for entry in (*moves, *truth["faults"], *truth["incidents"]):
                for key in entry.keys() & {"time", "from", "plain", "until", "fixed"}:
                    if key != "from" or "code" in entry:
                        entry[key] = bisect_left(starts, entry[key]) + 1
            truth["seconds"] = len(starts)
        return truth

    def scenes(self, fps: float = FPS, stills: bool = False) -> Iterable[tuple[float, Scene]]:
        if stills:
            return [(float(number), scene) for number, (_, scene) in enumerate(self._stills, 1)]
        return self.timeline.film(fps)

    def count(self, fps: float = FPS, stills: bool = False) -> int:
        return len(self._stills) if stills else int(self.timeline.seconds * fps) + 1

    def frames(self, fps: float = FPS, stills: bool = False) -> Iterator[SimulatedFrame]:
        shot = None
        for time, scene in self.scenes(fps, stills):
            shot = shot if shot and shot.scene is scene else Shot(self.table, scene)
            yield SimulatedFrame(shot, time, stills)

    def readings(
        self, fps: float = FPS, stills: bool = False, misreads: float = 0.0
    ) -> Iterator[tuple[float, Reading | None]]:
        """What a watcher would give for each frame, with no pixels: a reading, or None when there is nothing new."""
        return Eyes(self.game, self.table, misreads).watch(self.scenes(fps, stills), stills)
