"""What each explanation of the photos costs, in nats. The cheapest is believed, unless another comes within MARGIN."""

MARGIN = 2.3  # ten to one
WIDEST = 10.0  # explanations that cost more than the best by this are dropped: no cube or count could save them
WIDTHS = (2.9, 5.0, 7.5, WIDEST)  # the search is widened only as far as something that does not fit could repay

# Reading a cell
MISREAD = 0.001  # the chance of any content, however sure the reader is: overruling one sure cell costs 6.9
SPREAD = 0.1  # and this share of the reader's own doubt
DOUBTFUL = 5.0  # a reading that costs more is tried only if another photo suggests it
PER_TILE = 0.02  # where nothing can be seen, fewer tiles are likelier
RETAKEN = 5.5  # at most, for a row of a photo that was taken again

# Habits at a round's end
PART_TILED = 3.0  # a board of which some lines are tiled, and others still full
FROM_THE_TOP = 0.6  # the share of that for a row above every full line: an empty line is odd there anyway
SPARE = 0.5  # the rest of a full line lies where it was, after one tile has gone to the wall
SPARE_LEFT = 3.7  # only some of them, or they lie there into the next round
DROPPED = 1.5  # grey wall: a line that had no free cell has gone
CLEARED_EARLY = 7.0  # a floor that was cleared while a line was still full
PART_CLEARED = 4.0
MARKER_GONE = 1.0  # the marker has been put back, and the floor's tiles have not

# Breaking the rules
BREACH = 4.0  # a line that the rules forbid; twice this if it is not read surely
IRREGULAR = 8.0  # a row that does not follow from the photo before. One sure cell against that is asked about
PUT_RIGHT = 2.0  # such a row, after one that the rules forbade
PLAYED_ON = 8.0  # a round after the one that ended the game

# Floors
FLOOR_GAP = 2.5  # a floor tile after a free space
UNSEEN_TILE = 0.02  # each tile that no photo shows
OVERFLOW = 0.5  # more tiles than the floor has spaces for
NO_MARKER = 4.0  # a round in which nobody took from the centre
MARKER_BESIDE = 4.2  # a marker that its holder keeps off the board
TWO_MARKERS = 8.0
TILE_COUNT = 4.2  # the boards gained more tiles than were dealt, or fewer. It overrules no sure cell
FLOOR_SHARE, FURTHER_SHARE = 0.3, 0.5  # each tile for the floors beyond this share of those dealt

# Cubes
MISCOUNT = 4.2  # one that has moved, but not by the round's points. It overrules no sure cell
LATE_CUBE = 3.0  # one that has not been moved by the next round, or was moved before the wall was tiled
COUNTING = 1.0  # one that is on its way
GUESS = 0.1  # among equals, the less usual

# Whose board is whose, and in which round
NEW_COLOUR = 1.2  # a line's colour that no earlier photo foretold
GAIN_SHARE, HEAP_GAIN_SHARE = 0.83, 0.93  # of the tiles dealt reach a line: with a floor line, and with broken glass
GAIN_SPREAD = 2.5  # tiles, in one player's round. Simulated players give these shares, and 2.0
ODD_GAIN = 6.0  # at most, for gaining more or fewer than that
OTHER_FLOOR = 3.0  # two photos of one round whose floors disagree
MISSING, MISSED_ROUND = 3.0, 1.7  # a board left out of a round; a round with no photo at all
CUT_OFF = 3.0  # a photo of several boards that lacks one
OTHER_FACTORIES = 8.0  # a photo with factories for another number of players
OUT_OF_ORDER = 6.0  # players who have changed places round the table
GLIMPSE, STRAY_BOARD = 3.0, 12.0  # leaving out a board that is half in view or bare, and any other
OTHER_GAME = 14.0  # a photo of another game, beyond what its colours cost
NEXT_GAME = 4.5  # the same, if it was sent after the game's end: one row that does not fit is then enough

# What the factories and the centre say against a round's end, and against the middle of a round
NOTHING_ON_OFFER, NOTHING_IN_VIEW = (0.0, 7.0), (0.0, 4.0)
DEALT, MAY_BE_DEALT = (0.0, 8.0), (0.5, 0.5)
ON_FACTORIES, IN_CENTRE = (5.0, 0.0), (1.5, 0.0)  # discards are often dropped in the centre
SAME_MOMENT = 0.2  # the share of NOTHING_IN_VIEW for a second photo of a moment: boards are photographed together
