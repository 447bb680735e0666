"""What each explanation of the photos costs, in nats. The cheapest is believed, unless another comes within MARGIN."""

MARGIN = 2.3  # ten to one

# Reading a cell
MISREAD = 0.001  # the chance of any content, however sure the reader is: overruling one sure cell costs 6.9
SPREAD = 0.1  # and this share of the reader's own doubt
PER_TILE = 0.02  # where nothing can be seen, fewer tiles are likelier
WIDEST = 11.0  # explanations that cost more than the best by this are dropped

# Breaking the rules
BREACH = 4.0  # a line that the rules forbid; twice this if it is not read surely
IRREGULAR = 8.0  # a row that does not follow from the round before. One sure cell against that is asked about
PUT_RIGHT = 2.0  # such a row, after one that the rules forbade
FLOOR_GAP = 2.5  # a floor tile after a free space
NO_MARKER = 4.0  # a round in which nobody took from the centre
MARKER_BESIDE = 4.2  # a marker that its holder keeps off the board
TWO_MARKERS = 8.0
CUBE = 3.0  # a cube that has moved, but not by the round's points. It settles a doubt, and overrules no sure cell

# Whose board is whose
NEW_PLAYER = 10.0
JOINED_LATE = 8.0  # for each player, if the first photos have tiles on the walls
ALONE = 12.0  # only one player's board is ever photographed
RETAKE, RETAKEN_ROW = 2.0, 5.0  # a board again in the same round, and at most this for each row that differs
TWIN = 4.0  # two players whose boards look the same
MISSING, WAITING = 10.0, 3.0  # a board left out of a round, and the last round being short of boards
MISSED_ROUND = 14.0
OUT_OF_ORDER = 3.0  # players who have changed places round the table
