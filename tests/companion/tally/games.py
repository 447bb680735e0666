"""Boards laid out by hand, games played out by the rules, and what a camera might make of them."""

from functools import cache
from random import Random

from benchmarks.evenings import Evening, play, sight_of
from companion.history import Keeping
from companion.history.photos import Photo, Sight
from companion.match import Match
from companion.rules import GAMES


@cache
def played(name, players, seed):
    return list(play(GAMES[name], players, Random(seed)))


def evening(name="classic", players=2, seed=1, cubes=True):
    """Every cell is read plainly."""
    return Evening(GAMES[name], players, Random(seed), cubes, doubtful=0.0)


def photos_of(evening, moment="untiled", singly=False):
    """A list of photos for each round."""
    return [[shot.photo for shot in evening.shots(n, moment, singly)] for n in range(len(evening.rounds))]


def board(wall=(), floor="", **lines):
    """As in board(line3="red red", wall={(1, 3): "red"}, floor="marker"), counting from 1."""
    cells = {("wall", row - 1, column - 1): tile for (row, column), tile in dict(wall).items()}
    cells |= {
        ("lines", int(line[4:]) - 1, n): tile for line, own in lines.items() for n, tile in enumerate(own.split())
    }
    return cells | {("floor", 0, n): tile for n, tile in enumerate(floor.split())}


def seen(cells, name="classic", cube=None, doubts=()):
    return sight_of(GAMES[name], cells, cube, doubts)


def table(*boards, name="classic", factories=((),) * 5, centre=()):
    """A photo of sights, or of boards that are seen plainly."""
    return Photo(name, tuple(b if isinstance(b, Sight) else seen(b, name) for b in boards), factories, centre)


def alone(board, name="classic"):
    return table(board, name=name, factories=())


def scored(*photos):
    match = Match()
    match.new_game("classic", 2, keeping=Keeping.PHOTOS)
    match.add_photos(*photos)
    return match


# Two rounds of twenty tiles, before and after tiling. Ann has 1 and then 3 points; Bo has 2 and then 4.
ANN_WALL, BO_WALL = {(1, 1): "blue", (2, 4): "red"}, {(3, 4): "yellow", (4, 1): "red"}
ANN_1 = board(line1="blue", line2="red red", line4="black " * 3, line5="white " * 4, floor="marker")
BO_1 = board(line2="black", line3="yellow " * 3, line4="red " * 4, line5="white white")
ANN_TILED = board(ANN_WALL, line4="black " * 3, line5="white " * 4)
BO_TILED = board(BO_WALL, line2="black", line5="white white")
ANN_2 = ANN_TILED | board(line1="yellow", line2="blue blue", line3="red " * 3, line4="black " * 4, floor="blue " * 3)
BO_2 = BO_TILED | board(line1="red", line2="black black", line3="blue blue", line4="yellow " * 3, line5="white " * 5)
BO_2 |= board(floor="marker")
GAME = [(1, 2), (3, 4)]
