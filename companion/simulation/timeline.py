"""Changes to the table and movements of hands, and the scene that they give at any time."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from vision.arrays import Point
from vision.render.scene import Hand, Scene

Edit: TypeAlias = Callable[[Scene], Scene]

REST_SECONDS = 0.5  # a shorter lull between movements gives no settled still


class Pose(NamedTuple):
    time: float
    at: Point
    holding: tuple[str, ...]


@dataclass(frozen=True)
class Gesture:
    """One hand, from coming into view to leaving it."""

    seat: int
    poses: tuple[Pose, ...]
    rests: tuple[tuple[float, float], ...] = ()  # spans in which it lies still

    @property
    def start(self) -> float:
        return self.poses[0].time

    @property
    def end(self) -> float:
        return self.poses[-1].time

    def hand(self, time: float) -> Hand:
        index = min(bisect_right(self.poses, time, key=lambda pose: pose.time), len(self.poses) - 1)
        before, after = self.poses[index - 1], self.poses[index]
        share = (time - before.time) / max(after.time - before.time, 1e-9)
        share = (share + share * share * (3 - 2 * share)) / 2
        x, y = (a + share * (b - a) for a, b in zip(before.at, after.at, strict=True))
        return Hand(self.seat, (x, y), before.holding)

    def movements(self) -> list[tuple[float, float]]:
        times = [self.start, *(time for rest in self.rests for time in rest), self.end]
        return list(zip(times[::2], times[1::2], strict=True))


class SceneTimeline:
    def __init__(
        self, first: Scene, edits: Sequence[tuple[float, Edit]], gestures: Sequence[Gesture], seconds: float
    ) -> None:
        self.seconds = seconds
        self._times, self._scenes = [0.0], [first]
        for time, edit in sorted(edits, key=lambda timed: timed[0]):
            self._times.append(time)
            self._scenes.append(edit(self._scenes[-1]))
        self._gestures = sorted(gestures, key=lambda gesture: gesture.start)

    def scene(self, time: float) -> Scene:
        return self._with_hands(time, self._gestures)

    def changes(self) -> Iterator[tuple[float, Scene, Scene]]:
        """Each change's time, and the table before and after it."""
        return zip(self._times[1:], self._scenes, self._scenes[1:], strict=False)

    def in_view_from(self, time: float) -> float:
        """When a change made at this time can first be seen: its hand has left, and the lens is clear."""
        time = max((gesture.end for gesture in self._gestures if gesture.start <= time < gesture.end), default=time)
        index = bisect_right(self._times, time) - 1
        while self._scenes[index].lens_covered:
            index += 1
        return max(time, self._times[index])

    def _with_hands(self, time: float, gestures: Sequence[Gesture]) -> Scene:
        scene = self._scenes[bisect_right(self._times, time) - 1]
        hands = tuple(gesture.hand(time) for gesture in gestures if gesture.start <= time < gesture.end)
        return replace(scene, hands=hands) if hands else scene

    def film(self, fps: float) -> Iterator[tuple[float, Scene]]:
        """Every frame's scene. While nothing changes, it is the same object."""
        waiting, last = self._gestures[::-1], self._scenes[0]
        active: list[Gesture] = []
        for frame in range(int(self.seconds * fps) + 1):
            time = frame / fps
            while waiting and waiting[-1].start <= time:
                active.append(waiting.pop())
            active = [gesture for gesture in active if time < gesture.end]
            scene = self._with_hands(time, active)
            last = last if scene == last else scene
            yield time, last

    def stills(self) -> list[tuple[float, Scene]]:
        """Each different view in which nothing moves, with the time at which it began."""
        busy = [span for gesture in self._gestures for span in gesture.movements()]
        busy += [(time, time) for time in self._times]
        stills: list[tuple[float, Scene]] = []
        calm_from = 0.0
        for (_, end), (start, _) in pairwise([*sorted(busy), (self.seconds, self.seconds)]):
            calm_from = max(calm_from, end)
            if start - calm_from >= REST_SECONDS:
                scene = self.scene(calm_from + REST_SECONDS / 2)
                if not stills or scene != stills[-1][1]:
                    stills.append((calm_from, scene))
        return stills
