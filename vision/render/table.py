"""A seeded table with a game laid out on it, under a camera."""

from functools import cached_property

from vision.arrays import Picture
from vision.render.painter import Painter
from vision.render.scene import Scene
from vision.render.table_plan import TablePlan


class SimulatedTable(TablePlan):
    def draw(self, scene: Scene) -> Picture:
        """A steady camera's picture. It never changes afterwards and may be handed out again: copy it to draw on it."""
        return self._painter.shoot(scene)

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self)
