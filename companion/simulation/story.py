"""What is to happen at a simulated table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

from companion.games import FIRST_GAME
from companion.rules import GAMES, Code, Game
from vision.render.boxes import EDITIONS
from vision.render.restless import Restless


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
    game: str = FIRST_GAME
    players: int = 2
    seed: int = 0
    messy: bool = False  # every mistake and incident, loose habits and a cluttered table
    cues: tuple[Cue, ...] = ()
    rounds: int | None = None  # stop after this many
    options: Mapping[str, object] = field(default_factory=dict)
    size: tuple[int, int] = (2304, 1296)
    hard: bool = False  # a steep camera and poor light
    pace: float | None = None  # 1 is a usual speed of play and 2 twice as slow; by default the seed decides
    restless: frozenset[Restless] = frozenset()  # the ways in which the table never holds still

    def random(self, purpose: str) -> Random:
        return Random(f"{self.game} {self.players} {self.seed} {purpose}")


def demo_story(game: str = FIRST_GAME, size: tuple[int, int] = (2304, 1296)) -> Story:
    """A brisk game for two, with one illegal move early on."""
    return Story(game, seed=7, cues=(Cue(Code.MIXED_COLOURS, after=4, seconds=7),), size=size, pace=0.8)


# What hides the table, or moves it in the picture. The other kinds of restlessness are milder.
HARSH = (
    Restless.SWAY,
    Restless.HANDHELD,
    Restless.SHADOWS,
    Restless.FIDGET,
    Restless.LEAN,
    Restless.CROPPED,
    Restless.ASIDE,
    Restless.MIRROR,
    Restless.TURNED,
    Restless.WIDE,
)
# A hand-held phone drowns out a sway, and would drift a cropped board's last row out of the picture.
CLASHES = ({Restless.HANDHELD, Restless.SWAY}, {Restless.HANDHELD, Restless.CROPPED})


def some_restless(game: str, seed: int) -> frozenset[Restless]:
    """The seed's mix for this game: one to three harsh kinds, and a milder one."""
    rng, rules = Random(f"{game} {seed} restless"), GAMES[game]
    idle = set() if rules.floor_costs else {Restless.CROPPED}  # only a printed floor lies at a board's edge
    idle |= set() if "floor" in rules.zones else {Restless.MARKER}
    idle |= {kind for _, kind in EDITIONS if (game, kind) not in EDITIONS}
    harsh = [kind for kind in HARSH if kind not in idle]
    mild = [kind for kind in Restless if kind not in HARSH and kind not in idle]
    while True:
        mix = frozenset((*rng.sample(harsh, rng.choice((1, 2, 2, 3, 3, 3))), rng.choice(mild)))
        if not any(clash <= mix for clash in CLASHES):
            return mix


def restless_named(names: str, game: str, seed: int) -> frozenset[Restless]:
    """The kinds in a list with commas, in which "some" stands for the seed's mix."""
    kinds: set[Restless] = set()
    for name in (name.strip() for name in names.lower().split(",")):
        if name != "some" and name not in list(Restless):
            raise ValueError(f"{name!r} is not one of some, {', '.join(Restless)}")
        kinds |= some_restless(game, seed) if name == "some" else {Restless(name)}
    return frozenset(kinds)


def everything(game: Game, story: Story) -> list[Cue]:
    """A cue for each mistake and incident, early enough that nearly all find their chance.

    A restless story that is cut short has them all within its rounds.
    """
    rng, share = story.random("cues"), min(story.rounds / 6, 1) if story.restless and story.rounds else 1
    moves = max(round(6.5 * game.factory_count(story.players) * share), 2)
    repeated = [Incident.RUSHED, Incident.RUSHED, Incident.BOARD_PUSHED, Incident.STIRRED]
    incidents = [incident for incident in Incident if incident is not Incident.BLACKOUT]
    cues = [Cue(code, rng.randint(2, moves)) for code in sorted(game.codes)]
    return cues + [Cue(incident, rng.randint(1, moves)) for incident in incidents + repeated]
