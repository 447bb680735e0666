"""What is to happen at a simulated table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

from companion.rules import Code, Game


class Incident(StrEnum):
    """Untidiness that is no mistake. Each value is its words in the truth."""

    HELD = "tiles are held in a hand"
    LATE_LEFTOVERS = "leftovers are pushed to the centre late"
    RUSHED = "the next move starts with no pause"
    CHANGED = "a legal move is changed to another line"
    TAKEN_BACK = "a legal move is taken back"
    STIRRED = "the centre is stirred"
    CROWDED = "the centre grows crowded"
    RESTING_HAND = "a hand rests on a board"
    EARLY_DEAL = "the deal starts while walls are being tiled"
    SLOW_DEAL = "the deal is slow"
    BOARD_PUSHED = "a board is pushed"
    FACTORY_PUSHED = "a factory is pushed"
    NUDGED = "the camera is nudged"
    LAMP = "a lamp is switched"
    GLARE = "glare falls on the table"
    LENS_COVERED = "the lens is covered for several turns"
    BLACKOUT = "the lens is covered for too many turns to work out"  # only on request: it is meant to raise a question


@dataclass(frozen=True)
class Cue:
    """Stage this at the first chance once `after` moves have been made."""

    what: Code | Incident
    after: int = 1
    seconds: float | None = None  # how long it lasts
    stands: bool = False  # a placement on the wrong line that is never put right


@dataclass(frozen=True)
class Story:
    game: str = "nine-row"
    players: int = 2
    seed: int = 0
    messy: bool = False  # every mistake and incident, loose habits and a cluttered table
    cues: tuple[Cue, ...] = ()
    rounds: int | None = None  # stop after this many
    options: Mapping[str, object] = field(default_factory=dict)
    size: tuple[int, int] = (2304, 1296)
    hard: bool = False  # a steep camera and poor light
    pace: float | None = None  # 1 is a usual speed of play and 2 twice as slow; by default the seed decides

    def random(self, purpose: str) -> Random:
        return Random(f"{self.game} {self.players} {self.seed} {purpose}")


def demo_story(game: str = "nine-row", size: tuple[int, int] = (2304, 1296)) -> Story:
    """A brisk game for two, with one illegal move early on."""
    return Story(game, seed=7, cues=(Cue(Code.MIXED_COLOURS, after=4, seconds=7),), size=size, pace=0.8)


def everything(game: Game, players: int, rng: Random) -> list[Cue]:
    """A cue for each mistake and incident, early enough that nearly all find their chance."""
    moves = round(6.5 * game.factory_count(players))
    repeated = [Incident.RUSHED, Incident.RUSHED, Incident.BOARD_PUSHED, Incident.STIRRED]
    incidents = [incident for incident in Incident if incident is not Incident.BLACKOUT]
    cues = [Cue(code, rng.randint(2, moves)) for code in sorted(game.codes)]
    return cues + [Cue(incident, rng.randint(1, moves)) for incident in incidents + repeated]
