"""Hand-built positions. Here, as at the table, lines and cells count from 1."""

from companion.rules import CENTRE, FLOOR, MARKER, Move, Position
from companion.rules.sintra.moves import choosing


def board(lines=None, wall=None, floor=()):
    """`lines` maps a line to its tiles, and `wall` maps (row, column) to a colour."""
    cells = {("lines", line - 1, i): tile for line, tiles in (lines or {}).items() for i, tile in enumerate(tiles)}
    cells |= {("wall", row - 1, column - 1): tile for (row, column), tile in (wall or {}).items()}
    return cells | {("floor", 0, i): tile for i, tile in enumerate(floor)}


def table(game, *boards, factory=(), centre=(), scores=None, marker=True, setup=None, **more):
    """A game in progress with one factory dealt, in which the first player is to move."""
    boards = (*boards, {}, {})[: max(2, len(boards))]
    factories = (tuple(factory), *[()] * (game.factory_count(len(boards)) - 1))
    position = Position(boards, factories, (*centre, *[MARKER] * marker))
    scores = scores or [0] * len(boards)
    return game.join(setup or game.setup(len(boards)), position, scores, marker=len(boards) - 1, **more)


def take(colour, to, source=1, player=1, **more):
    source = CENTRE if source == "centre" else source - 1
    return choosing(Move(player - 1, source, colour, FLOOR if to == "floor" else to - 1), **more)


def held(game, state, zone, row=1, player=1):
    return [tile for cell, tile in sorted(game.cells(state, player - 1).items()) if cell[:2] == (zone, row - 1)]


def move_of(entry):
    if entry.get("return_glazier"):
        return Move.passing(entry["player"] - 1)
    more = {key: entry.get(key) for key in ("keep", "jokers")}
    return take(entry["colour"], entry["to"], entry["from"], entry["player"], **more)
