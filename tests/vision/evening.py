"""A simulated table under a watcher, five frames a second."""

from dataclasses import dataclass, replace

from hardware.frames import shrink
from tests.vision.tables import assert_reads, dealt, nearest
from vision.watcher import Watcher


@dataclass
class Shot:
    full: object
    time: float
    settled: bool = False
    asked: bool = False

    def small(self):
        return shrink(self.full)

    def picture(self):
        self.asked = True
        return self.full


class Evening:
    def __init__(self, seed=2, players=2):
        self.table, self.scene = dealt(seed, players)
        self.watcher, self.time = Watcher(), 0.0

    def show(self, seconds=0.6, **changes):
        self.scene = replace(self.scene, **changes)
        return self.watch(self.table.draw(self.scene), seconds)

    def watch(self, picture, seconds):
        self.shots = []
        for _ in range(round(seconds * 5)):
            self.time += 0.2
            self.shots.append(Shot(picture, self.time))
            self.watcher.see(self.shots[-1])
        return self.watcher.reading

    def check(self):
        assert_reads(self.watcher.reading, self.table, self.scene)

    def order(self):
        reading = self.watcher.reading
        seats, factories = range(len(self.scene.boards)), range(len(self.scene.factories))
        return (
            [nearest(reading.boards, self.table, self.scene, self.table.board(seat)) for seat in seats],
            [nearest(reading.factories, self.table, self.scene, self.table.factory(index)) for index in factories],
        )


def changed(things, index, **changes):
    return tuple(replace(thing, **changes) if at == index else thing for at, thing in enumerate(things))
