"""The tracker's tuned numbers, each with its reason. `Tracker(params=...)` takes others.

A cost is a negative log-likelihood ratio: 0 agrees with the evidence, and each 2.3 is ten times less likely. The values
were set against simulated games and synthetic films (`benchmarks/frozen.py`), not against real play.
"""

from dataclasses import dataclass
from typing import NamedTuple


class Trust(NamedTuple):
    """How far the camera is believed about one kind of place."""

    cell: float  # the most that one misread cell can cost, so that other evidence can outvote it
    missed: float  # the cost of a tile of which the camera saw no sign
    faint: float = 0.45  # the share of that for a colour that is often missed
    once_shown: float = 3.5  # the least for a colour that was counted rightly there since the last move
    marker: float = 6.0  # the most evidence for or against the marker


class Beam(NamedTuple):
    """The shape of one beam search."""

    width: int  # runs kept of each length
    slack: float  # the most misfit that a run may add which no later move can mend
    heuristic_weight: float  # in ranking runs: the share of the mendable misfit that counts


@dataclass(frozen=True)
class CameraTrust:
    line: Trust = Trust(6.0, 6.0)  # fixed cells on a plain ground
    plain: Trust = Trust(6.0, 5.0)  # other places on pale print, where a piece is sooner missed than imagined
    tinted: Trust = Trust(5.0, 5.0)  # translucent pieces on coloured print
    wall: Trust = Trust(4.0, 4.0)  # it may be printed with pictures of its tiles
    print: Trust = Trust(3.0, 3.0)  # the print itself, which nearby pieces tint
    sparse_centre: Trust = Trust(4.5, 3.0)  # loose tiles on any cloth
    crowded_centre: Trust = Trust(3.0, 2.0)  # tiles touch and hide each other, and are miscounted
    crowd: int = 8  # with more tiles than this, the centre is crowded


@dataclass(frozen=True)
class Untidiness:
    """The cost of each way in which a table can differ from the game with no rule broken."""

    late_leftovers: float = 0.3  # they have not been pushed to the centre yet, which is common
    marker_astray: float = 1.0  # people keep it beside their board, or forget to put it back
    half_cleared: float = 2.0  # a line's tile is on the wall and the rest lie there still, in the next round
    unusual: float = 3.0  # anything rarer: a line tiled early, a part left unturned, the marker on the wrong floor


@dataclass(frozen=True)
class Priors:
    """The cost of supposing each thing, before any evidence."""

    move: float = 1.5  # each legal move: less than one well-read tile, so one tile can prove it
    traceless: float = 1.1  # added for a turn of which no board shows any sign
    out_of_order: float = 3.0  # a line of play that goes on from no survivor

    # Giving up a move that has been entered
    change: float = 1.0  # for the same take on another line, as people often do
    take_back: float = 2.0  # altogether, which is rarer
    older: float = 1.5  # added to either, once the next player has moved
    unwound: float = 2.5  # added for another take as well, since later moves would have been undone too

    # Irregular moves
    in_hand: float = 1.0  # tiles are in a hand: cheaper than a move, so that none is entered early
    faint_in_hand: float = 1.5  # added for each held piece that is hard to see: it is as often just overlooked
    coincidence: float = 2.0  # added when the board is misread as having gained the very colour that is held
    half_done: float = 3.2  # some tiles are placed; just under a mistake, so that patience comes first
    mistake: float = 3.6  # over two legal moves, so that nobody is accused where two unseen turns would do
    unseen_mistake: float = 3.8  # a mistake that shows only in tiles that never arrive
    oversight: float = 4.2  # a mistake that a miscount in the centre could also suggest
    lone_oversight: float = 1.0  # an oversight in a well-counted centre, where no board can bear it out
    marker_left: float = 2.6  # the marker was seen in the centre before the take, still is, and is not on the floor
    part_in_hand: float = 1.5  # added to a mistake when not all its tiles are down
    unnoticed: float = 0.6  # added to a mistake for each turn played after it with nobody minding

    # The deal
    misread_deal: float = 1.0  # added to what the camera said of the factory
    sure_misread_deal: float = 4.5  # the most that the camera can say against one tile being another


@dataclass(frozen=True)
class Margins:
    """The lead in cost that one hypothesis needs over another."""

    clear: float = 2.5  # twelve to one: enough to act on
    mistake: float = 1.4  # of a mistake over the likeliest innocent hypothesis, before it is flagged
    narrow: float = 1.0  # enough where a wrong choice is easily revised, as of a move over the same move under way


@dataclass(frozen=True)
class Thresholds:
    """How much evidence makes a thing plain."""

    slight: float = 1.0  # a mismatch that costs less is not looked into
    noticed: float = 2.0  # a mismatch that costs less is only an unsure cell
    tile: float = 2.5  # a tile is surely there if its absence costs this much
    left_in_centre: float = 2.9  # for each piece plainly left there: nearly all that a crowded centre can say
    flagged: float = 3.4  # a mismatch that costs less is never flagged; unsure tiles do not add up to it
    nearly_full: float = 3.5  # a factory that looks short is full if that costs less than this
    played_on: float = 4.0  # a mistake that leaves this much unexplained may have been followed by more turns
    proof: float = 4.5  # a factory surely does not hold what costs this much


@dataclass(frozen=True)
class Delays:
    """Seconds for which something must stand on the table. In a folder of stills, most count as passed."""

    flicker: float = 0.4  # before a move is taken back
    moment: float = 0.6  # before a deal is taken to be over, and before old moves and the deal are doubted
    mistake: float = 1.2  # before a flag: longer than a pause in mid-move
    pause: float = 1.5  # before a move is entered on half the evidence, an older one changed, or a deal flagged
    slow_hand: float = 2.0  # before a mistake that may be about to be mended is flagged, or a table is taken as it is
    patience: float = 3.0  # before the unfinished is taken as finished, and blindness as having hidden whole turns
    ask: float = 4.0  # hypotheses stay tied in full view, before a question
    short_pool: float = 5.0  # tiles of an unseen factory are nowhere in view, so count as broken
    thinking: float = 8.0  # a flag stays up while its tiles are back in the hand, and unseen columns are waited for
    ask_busy: float = 10.0  # hypotheses stay tied where people play on and the table is never at rest
    last_take: float = 12.0  # the game's last pieces have gone and show nowhere, so the likeliest move ends it
    ask_covered: float = 30.0  # hypotheses stay tied with a part covered: uncovering it will most likely tell
    give_up: float = 60.0  # an upset table is waited for, and the tiling after the game's last move is checked


@dataclass(frozen=True)
class Counts:
    ignored_turns: int = 2  # after a flag, the players have let it stand; one turn may have begun before it
    misread_tiles: int = 2  # so many may be out of place by misreading alone
    lost_tiles: int = 4  # with this many out of place, a factory's worth, the game is lost
    swept_tiles: int = 5  # so many gone from bare boards are no misread
    looks: int = 3  # the fewest with a majority: they vote on a factory, and show that a lost table is played on
    awaiting: int = 2  # unentered turns that can wait for later ones to tell what they were
    long_run: int = 4  # moves in a run so long that a quick search may have missed a better one
    unseen_factories: int = 3  # filled and emptied out of sight; more have too many ways to share the tiles out
    answers: int = 4  # to a question about moves: as many as fit the screen


@dataclass(frozen=True)
class Limits:
    """The size of searches. Budgets count moves tried, not seconds, so that a replay is the same on any computer."""

    budget: int = 2000  # for one observation: about a fifth of a second on a Pi 5. Wider searches get shares of it
    reserve: int = 12_000  # enough for any search that a game which is being followed needs
    refill: int = 1000  # of the reserve, each second: about a tenth of a Pi 5's core
    per_run: int = 40  # moves that one beam search may try, for each run that it holds
    survivors: int = 12  # lines of play that are carried to the next observation
    quick: Beam = Beam(10, 13.0, 0.5)  # the usual search: it bears two sure misreads
    dive: Beam = Beam(2, 3.0, 0.5)  # finds a faultless run at once, which rules out most others
    thorough: Beam = Beam(250, 3.5, 0.05)  # many unseen turns, read well
    widening: int = 3  # times the width, where a covered board or the round's end tells no runs apart
    also_kept: int = 3  # runs kept beyond the width because least speaks against them
    longest_run: int = 14  # moves that are supposed or doubted at once: most of a round of four players
    runs_with_mistakes: int = 4  # runs that are tried with a mistake after them, which is slow
    mendable_share: float = 0.2  # of a misfit that one more move could mend, in choosing which runs to try
    mistakes_played_on: int = 7  # of one kind that are tried with later turns, and twice as many in all
    tilings: int = 6  # ways of choosing columns that are kept for one player
    sharings: int = 2000  # ways to share tiles out among unseen factories that are ranked
    deals: int = 12  # other deals that are searched
    passes: int = 24  # over one reading, each of which changes the history: a stop for decisions that undo each other


@dataclass(frozen=True)
class Parameters:
    trust: CameraTrust = CameraTrust()
    untidy: Untidiness = Untidiness()
    prior: Priors = Priors()
    margin: Margins = Margins()
    plain: Thresholds = Thresholds()
    delay: Delays = Delays()
    count: Counts = Counts()
    limit: Limits = Limits()


DEFAULTS = Parameters()
