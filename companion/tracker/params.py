"""Every tuned number of the tracker, with its reason.

A cost is a negative log-likelihood ratio: 0 agrees with the evidence, and each 2.3 is ten times less likely. The values
were set against simulated games and synthetic films (`benchmarks/accuracy.py`), not against real play.
"""

from dataclasses import dataclass
from typing import Final, NamedTuple


class Trust(NamedTuple):
    """How far the camera is believed about one kind of place."""

    cell: float  # the most that one misread cell can cost, so that other evidence can outvote it
    missed: float  # the cost of a tile of which the camera saw no sign


class Beam(NamedTuple):
    """The shape of one beam search."""

    width: int  # runs kept of each length
    slack: float  # the most misfit that a run may add which no later move can mend
    hope: float  # in ranking runs: the share of the mendable misfit that counts


@dataclass(frozen=True)
class CameraTrust:
    factory: Trust = Trust(6.0, 5.0)  # four tiles on a plain disc are the easiest thing to read
    sparse_centre: Trust = Trust(4.5, 3.0)  # loose tiles on any cloth
    crowded_centre: Trust = Trust(3.0, 2.0)  # tiles touch and hide each other, and are miscounted
    crowd: int = 8  # with more tiles than this, the centre is crowded
    line: Trust = Trust(6.0, 6.0)  # fixed cells on a plain ground
    wall: Trust = Trust(4.0, 4.0)  # it may be printed with pictures of its tiles
    floor: Trust = Trust(5.5, 5.0)  # people drop tiles on it carelessly
    strip: Trust = Trust(6.0, 5.0)  # translucent pieces on coloured print are sooner missed than imagined
    window: Trust = Trust(5.0, 5.0)  # translucent pieces on teal print
    face: Trust = Trust(3.0, 3.0)  # print, which nearby pieces tint
    glazier: Trust = Trust(6.0, 6.0)  # a large pawn of a colour of its own
    glazier_aside: float = 4.5  # it is tall, and may seem to stand over the next strip
    marker: float = 6.0  # the most evidence for or against the marker in one place: as for a tile
    missed_once_counted: float = 3.5  # in any centre, for a colour that was counted rightly since the last move
    faint: float = 0.45  # the share of `missed` for a colour that is often missed
    known_misread: float = 1.5  # the cost of a misread that a row has already been found to make


@dataclass(frozen=True)
class Untidiness:
    """The cost of each way in which a table can differ from the game with no rule broken."""

    late_leftovers: float = 0.3  # they have not been pushed to the centre yet, which is common
    marker_astray: float = 1.0  # people keep it beside their board, or forget to put it back
    stray_marker: float = 3.0  # it is seen on the wrong floor; a pale tile can look like it
    half_cleared: float = 2.0  # a line's tile is on the wall and the rest lie there still, in the next round
    half_dropped: float = 3.0  # a line with no place on the wall has lost some of its tiles, and not all
    tiled_early: float = 3.0  # a full line was tiled while others still had moves to make
    wrong_face: float = 3.0  # a strip that should have been turned or removed has not been, or the reverse
    wrong_space: float = 3.5  # a piece lies on a joker and the move has it on a coloured space, or the reverse


@dataclass(frozen=True)
class Priors:
    """The cost of supposing each thing, before any evidence."""

    move: float = 1.5  # each legal move: less than one well-read tile, so one tile can prove it
    traceless_pass: float = 1.1  # extra for a turn that took nothing, when the player's next has erased its sign
    # Giving up a move that has been entered
    change: float = 1.0  # for the same take on another line, as people often do
    take_back: float = 2.0  # altogether, which is rarer
    older: float = 1.5  # on top of either, once the next player has moved
    unwound: float = 2.5  # on top of that for another take, since later moves would have been undone as well
    # What earlier observations say against a take
    out_of_order: float = 3.0  # another source was seen to be taken from first, or other moves to be made
    # Irregular moves
    in_hand: float = 1.0  # tiles are in a hand: cheaper than a move, so that none is entered early
    faint_in_hand: float = 1.5  # on top of that for each piece that is hard to see: it is as often just overlooked
    coincidence: float = 2.0  # on top of that: the board is misread as having gained the very colour that is held
    half_done: float = 3.2  # some tiles are placed; just under a mistake, so that patience comes first
    mistake: float = 3.6  # over two legal moves, so that nobody is accused where two unseen turns would do
    unseen_mistake: float = 3.8  # one that shows only in tiles that never arrive
    oversight: float = 4.2  # one that a miscount in the centre could also suggest
    lone_oversight: float = 1.0  # the same in a well-counted centre, where no board can bear it out
    marker_left: float = 2.6  # one that was seen in the centre before the take, still is, and is not on the floor
    part_in_hand: float = 1.5  # on top of a mistake, when not all its tiles are down
    unpushed: float = 1.5  # on top of a second turn, for leftovers that never reached the centre: likelier one take
    unnoticed: float = 0.6  # for each turn played after a mistake with nobody minding it
    traceless_take: float = 1.2  # on top of that for one that no board shows: few break every piece that they take
    # The deal
    misread_deal: float = 1.0  # on top of what the camera said of the factory
    sure_misread_deal: float = 4.5  # the most that what it said can add


@dataclass(frozen=True)
class Margins:
    """The lead in cost that one hypothesis needs over another."""

    clear: float = 2.5  # twelve to one: enough to act on
    same_take: float = 1.0  # of a move over the same move under way, or over a mistake: it can be revised
    lone_pass: float = 1.0  # of a turn that takes nothing, which has only the glazier to speak for it
    mistake: float = 1.4  # of a mistake over the likeliest innocent hypothesis, before it is flagged
    other_culprit: float = 0.8  # and over a mistake of another player
    half_done: float = 5.0  # how far a finished move may trail the same move half done, and be entered in the end
    in_hand: float = 1.5  # the same, where nothing is seen to have been placed
    first_player: float = 1.0  # of another player's turn over the supposed one, where nobody knows whose it is
    seats: float = 2.0  # of other seats over those already believed
    mended_deal: float = 1.0  # of a corrected deal over the likeliest innocent hypothesis


@dataclass(frozen=True)
class Thresholds:
    """How much evidence makes a thing plain."""

    tile: float = 2.5  # a tile is surely there if its absence costs this much
    wall_tile: float = 2.0  # the same on a wall, whose cells are trusted less
    column: float = 1.0  # a tile is on the chosen wall cell if that beats an empty cell by this much
    emptied: float = 4.0  # a factory has surely been taken from if its deal costs this much
    refilled: float = 8.0  # and has surely been dealt again if this much: more than one misread
    same_factory: float = 6.0  # after a restart, a factory is known by its tiles if they cost at most one misread
    nearly_full: float = 3.5  # a factory that looks short is full if that costs less than this
    spare_tile: float = 2.0  # the same, where it seems to hold too many
    spare_glass: float = 4.5  # and of coloured glass, since coloured print can pass for a fairly sure one
    unseen_deal: float = 5.0  # the most that a deal which was worked out may leave unexplained: one misread
    perfect_fit: float = 1.0  # a misfit under this ends the search for such a deal
    left_in_centre: float = 2.9  # for each piece plainly left there: nearly all that a crowded centre can say
    searched_mismatch: float = 1.0  # a mismatch that costs less is not looked into
    noticed_mismatch: float = 2.0  # one that costs less is only an unsure cell
    flagged_mismatch: float = 3.4  # one that costs less is never flagged; unsure tiles do not add up to it
    played_on: float = 4.0  # a mistake that leaves this much unexplained may have been followed by more turns
    changed_strip: float = 0.5  # a strip that misfits by more may have been played on
    printed_face: float = 2.0  # a face from the box wins over the one read, if it costs less than this
    novel_face: float = 1.0  # each space must be this sure for a face to be learnt that is not in the box
    icon: float = 0.9  # the least probability of the back that a strip's icon shows
    round_colour: float = 0.8  # the least probability of a piece on the round indicator


@dataclass(frozen=True)
class Delays:
    """Seconds for which something must stand on the table. In a folder of stills, most count as passed."""

    take_back: float = 0.4  # a move is undone; shorter, and a flicker would undo it
    rewrite: float = 1.5  # a move is changed that the next player has answered, or one is entered on half the evidence
    patience: float = 3.0  # a move that can end in only one way is entered, though it looks unfinished
    answered: float = 3.0  # tiles are in a hand for longer than it takes to change the last turn
    ask: float = 4.0  # hypotheses stay level in full view, before a question
    ask_busy: float = 10.0  # the same, where people play on and the table is never at rest for so long
    ask_several: float = 3.0  # the same, where several turns await entry: each further one hides their order more
    ask_covered: float = 30.0  # the same with a part covered, since uncovering it will most likely tell
    think: float = 0.6  # something stays unexplained, before old moves and the deal are doubted
    mistake: float = 1.2  # before a flag: longer than a pause in mid-move
    slow_mistake: float = 2.0  # the same, for one that a slow player may be about to mend
    lifted: float = 8.0  # a flag stays up while its tiles are back in the hand
    stray: float = 2.0  # before tiles that no move explains are flagged
    misdeal: float = 1.5  # before a factory with too many tiles is flagged; dealers take one back quickly
    misdeal_shown: float = 4.0  # a short factory's flag stays after it is emptied, so that it can be read
    known_misread: float = 1.0  # a misread stands at an idle table, before it is expected
    play_begun: float = 0.6  # a factory has lost tiles, so the deal is over
    short_pool: float = 5.0  # tiles of an unseen factory are nowhere in view, so count as broken
    column_moved: float = 1.0  # a wall tile lies in another column, so the choice was changed
    column_played_on: float = 3.0  # the next round is played, so unseen columns are guessed
    column_tidy: float = 8.0  # the same, when every line is cleared and nobody plays
    join: float = 2.0  # a game in progress is joined, or bare boards end one; longer than tiles stay in a hand
    blind: float = 3.0  # nothing is in view, so whole turns may have been missed
    lost: float = 2.0  # a table that nothing explains is taken as it is
    give_up: float = 60.0  # the same, where it was seen to be upset and nobody plays on: time to put it back
    last_take: float = 12.0  # the game's last pieces have gone and show nowhere, so the likeliest move ends it
    last_word: float = 60.0  # after the game's last move, the tiling is still checked


@dataclass(frozen=True)
class Counts:
    ignored_turns: int = 2  # after a flag, the players have let it stand; one turn may have begun before it
    trusted_tiles: int = 2  # a hypothesis may leave this many out of place, and still be acted on
    lost_tiles: int = 4  # with this many out of place, a factory's worth, the game is lost
    centre_slack: int = 2  # tiles by which the centre may be miscounted
    swept_tiles: int = 5  # so many gone from bare boards are no misread
    lost_looks: int = 3  # different looks of a lost table, which show that play goes on
    awaiting: int = 2  # unentered turns that can wait for later ones to tell what they were
    long_run: int = 4  # moves in a run so long that a quick search may have missed a better one
    short_closing_run: int = 2  # moves that may end a round on little evidence; more need walls that agree
    signs_of_a_round: int = 2  # wall tiles or refilled factories that prove a missed round's end; one is a misread
    factory_looks: int = 3  # readings of a factory that vote on what it holds: the fewest with a majority
    unseen_factories: int = 3  # filled and emptied out of sight; more have too many ways to share the tiles out
    answers: int = 4  # to a question about moves: as many as fit the screen


@dataclass(frozen=True)
class Limits:
    """The size of searches. Budgets count moves tried, not seconds, so that a replay is the same on any computer."""

    budget: int = 2000  # for one observation: about a fifth of a second on a Pi 5
    blind_budget: int = 6000  # after the camera has been blind, when many turns may have passed
    wider_budget: int = 1000  # for each wider search: the round's end, old moves, the deal
    reconsider_budget: int = 666  # for the last move, which is tried often
    reserve: int = 12_000  # enough for any search that a game which is being followed needs
    refill: int = 1000  # of the reserve, each second: about a tenth of a Pi 5's core
    per_run: int = 40  # moves that one beam search may try, for each run that it holds
    quick: Beam = Beam(10, 13.0, 0.5)  # the usual search: it bears two sure misreads
    dive: Beam = Beam(2, 3.0, 0.5)  # finds a faultless run at once, which rules out most others
    thorough: Beam = Beam(250, 3.5, 0.05)  # many unseen turns, read well
    worth_a_dive: float = 12.0  # the least mendable misfit, about two tiles, for which diving first pays
    covered_widening: int = 3  # times the width, since a covered board tells no lines apart
    closing_widening: int = 3  # times the width past a round's end, where emptied factories tell nothing
    owed_tile: float = 2.0  # steers that search towards the tiles that the boards are seen to have gained
    also_kept: int = 3  # runs kept beyond the width because least speaks against them
    longest_run: int = 14  # moves: most of a round of four players
    furthest_back: int = 16  # moves that may be doubted: likewise
    runs_with_takes: int = 10  # runs that are tried with tiles in a hand after them, which is cheap
    runs_with_mistakes: int = 4  # and with any other irregular move, which is not
    irregular_reach: float = 1.5  # irregular moves are tried that might come this near to the best hypothesis
    mendable_share: float = 0.2  # of a misfit that one more move could mend, in choosing which runs to try
    mistakes_played_on: int = 7  # of one kind that are tried with later turns, and twice as many in all
    tilings: int = 6  # ways of choosing columns that are kept for one player
    sharings: int = 2000  # ways to share tiles out among unseen factories that are ranked
    unseen_deals: int = 24  # and that are searched
    misread_deals: int = 12  # deals that differ by one tile that are searched
    passes: int = 24  # over one reading, each of which changes the history: a stop for decisions that undo each other


TRUST: Final = CameraTrust()
UNTIDY: Final = Untidiness()
PRIOR: Final = Priors()
MARGIN: Final = Margins()
PLAIN: Final = Thresholds()
DELAY: Final = Delays()
COUNT: Final = Counts()
LIMIT: Final = Limits()
