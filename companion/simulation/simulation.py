"""A played story, and the ways to watch it."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

from companion.simulation.covers import Covers
from companion.simulation.director import Director
from companion.simulation.readings import SceneReader
from companion.simulation.staging import table_of
from companion.simulation.story import Story
from hardware.frames import shrink, small_size
from vision.arrays import Picture
from vision.reading import Reading
from vision.render.footage import Footage
from vision.render.restless import Restless
from vision.render.scene import Scene
from vision.render.table import SimulatedTable

FPS = 5.0
ASPECTS = ((32, 18), (32, 18), (32, 24))  # a frame is a whole number of these
MOST_PIXELS = 2560  # along a frame's longer side


def sized(story: Story, resolution: float) -> Story:
    """The story in the smallest frame that shows every board at about this many pixels a millimetre."""
    across, down = story.random("aspect").choice(ASPECTS)
    most = MOST_PIXELS // across
    seen = table_of(replace(story, size=(across * most, down * most))).least_resolution()
    count = min(math.ceil(most * resolution / seen), most)
    return replace(story, size=(across * count, down * count))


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


class RestlessShot:
    """One moment of a restless table. Its small view is drawn without its picture."""

    def __init__(self, footage: Footage, scene: Scene, time: float) -> None:
        self._footage, self.scene, self._time = footage, scene, time

    @cached_property
    def picture(self) -> Picture:
        return self._footage.picture(self.scene, self._time)

    @cached_property
    def small(self) -> Picture:
        return self._footage.small(self.scene, self._time)


class SimulatedFrame:
    def __init__(self, shot: Shot | RestlessShot, time: float, settled: bool) -> None:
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
        self.timeline = stage.timeline()
        self._truth = director.truth()
        self.film_size = story.size  # a square that holds the picture both ways up, if it turns by a quarter
        self.footage = Footage(self.table, stage.now, small_size(*story.size)) if story.restless else None
        if self.footage:
            self._truth["restless"] = [kind.value for kind in Restless if kind in story.restless]
            if quarters := self.footage.quarters:
                what = f"the picture turns by {90 * quarters} degrees anticlockwise"
                self._truth["incidents"].append({"time": self.footage.turn_time, "what": what})
                self._truth["incidents"].sort(key=lambda incident: incident["time"])
                self.film_size = (max(story.size),) * 2 if quarters % 2 else story.size

    def _covered(self, scenes: Iterable[tuple[float, Scene]], stills: bool) -> Iterable[tuple[float, Scene]]:
        if not self.story.restless & {Restless.FIDGET, Restless.LEAN}:
            return scenes
        covers = Covers(self.game, self.table, self.timeline, self._truth["faults"], stills)
        return ((time, covers.over(scene, time)) for time, scene in scenes)

    @cached_property
    def _stills(self) -> list[tuple[float, Scene]]:
        return list(self._covered(self.timeline.stills(), True))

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
        return self._covered(self.timeline.film(fps), False)

    def count(self, fps: float = FPS, stills: bool = False) -> int:
        return len(self._stills) if stills else int(self.timeline.seconds * fps) + 1

    def frames(self, fps: float = FPS, stills: bool = False) -> Iterator[SimulatedFrame]:
        shot: Shot | RestlessShot | None = None
        for time, scene in self.scenes(fps, stills):
            if self.footage:
                shot = RestlessShot(self.footage, scene, self._stills[int(time) - 1][0] if stills else time)
            elif not shot or shot.scene is not scene:
                shot = Shot(self.table, scene)
            yield SimulatedFrame(shot, time, stills)

    def readings(
        self, fps: float = FPS, stills: bool = False, misreads: float = 0.0
    ) -> Iterator[tuple[float, Reading | None]]:
        """What a watcher would give for each frame, with no pixels: a reading, or None when there is nothing new."""
        return SceneReader(self.game, self.table, misreads).watch(self.scenes(fps, stills), stills)
