"""A match with the camera as its witness, for programs that feed it readings."""

from collections.abc import Iterable, Mapping, Sequence

from companion.history import Event
from companion.match import Match, NextGame
from companion.tracker.params import DEFAULTS, Parameters
from companion.tracker.witness import CameraWitness
from vision.reading import Reading


class Tracker(Match):
    """`events` resumes a game. `game` overrides the camera's opinion.

    `names` (clockwise from the camera's first board) and `options` are for each game that the camera starts.
    """

    def __init__(
        self,
        events: Iterable[Event] = (),
        game: str | None = None,
        names: Sequence[str] = (),
        options: Mapping[str, object] | None = None,
        params: Parameters = DEFAULTS,
    ) -> None:
        super().__init__(events, NextGame(game, tuple(names), dict(options or {})))
        self.camera = CameraWitness(self, params)

    def observe(self, reading: Reading) -> list[Event]:
        self.camera.judge(reading.time, reading)
        return self.drain()

    def tick(self, time: float) -> list[Event]:
        """Time has passed and the last reading still holds."""
        self.camera.judge(time)
        return self.drain()
