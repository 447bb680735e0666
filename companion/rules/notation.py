"""A move and a position on one line, for tests and reports. Numbers count from 1.

A move is its player, source, colour and destination, and then any further fields of its record:

    1:3/blue/2    2:centre/red/floor    1:4/pink/6/keep=pink    2:pass

A position is the factories and the centre, then each board with its score, then whose turn it is, and who has
the marker if it is not in view:

    bbry kkww - - - +rr1 | 4 lines:,rr wall:b....,.r... floor:k | 0 | round 2 turn 1

Each tile is a letter: see LETTERS. A zone lists its rows, and may leave out the empty cells and rows at its end.
"""

from companion.rules.game import Game
from companion.rules.state import CENTRE, FLOOR, MARKER, Cells, Move, Position, Setup, State

LETTERS = {"black": "k", MARKER: "1", "pawn": "^", "": "."}  # any other tile goes by its first letter


def letter(tile: str) -> str:
    return LETTERS.get(tile, tile[:1])


def move_text(game: Game, move: Move) -> str:
    if not move.takes:
        return f"{move.player + 1}:pass"
    player, *fields = game.move_fields(move).items()
    more = (f"{key}={value}" for key, value in fields[3:])
    return f"{player[1]}:" + "/".join((*(str(value) for _, value in fields[:3]), *more))


def parse_move(game: Game, state: State, text: str) -> Move:
    """One with further fields must be possible on its player's board. Any other may be illegal."""
    player, source, *rest = text.replace(":", "/").split("/")
    if source == "pass":
        return Move.passing(int(player) - 1)
    take = int(player) - 1, CENTRE if source == "centre" else int(source) - 1, rest[0]
    if rest[2:]:
        return next(move for move in game.placements(state, *take) if move_text(game, move) == text)
    return Move(*take, FLOOR if rest[1] == "floor" else int(rest[1]) - 1)


def _zone_text(game: Game, cells: Cells, zone: str) -> str:
    shape = game.zones[zone]
    rows = ("".join(letter(cells.get((zone, r, c), "")) for c in range(shape.columns)) for r in range(shape.rows))
    return ",".join(row.rstrip(".") for row in rows).rstrip(",")


def position_text(game: Game, state: State) -> str:
    position = game.position(state)
    heaps = ["".join(map(letter, heap)) or "-" for heap in position.factories]
    parts = [" ".join((*heaps, "+" + "".join(map(letter, position.centre))))]
    for score, cells in zip(state.scores, position.boards, strict=True):
        zones = (f"{zone}:{text}" for zone in game.zones if (text := _zone_text(game, cells, zone)))
        parts.append(" ".join((str(score), *zones)))
    unseen = state.marker is not None and MARKER not in position.boards[state.marker].values()
    holder = f" marker {(state.marker or 0) + 1}" * unseen
    return " | ".join((*parts, f"round {state.round + 1} turn {state.turn + 1}{holder}"))


def parse_position(game: Game, text: str, setup: Setup | None = None) -> State:
    """As a game that is joined there: the bag is not known, nor is anything else that does not lie on the table."""
    (*factories, centre), *boards, last = (part.split() for part in text.split("|"))
    tiles = {letter(tile): tile for tile in (*game.prints, *LETTERS, *game.colours)}
    cells = tuple(
        {
            (zone, row, column): tiles[each]
            for zone, rows in (written.split(":") for written in zones)
            for row, letters in enumerate(rows.split(","))
            for column, each in enumerate(letters)
            if tiles[each]
        }
        for _, *zones in boards
    )
    *heaps, middle = (tuple(tiles[each] for each in heap.strip("-+")) for heap in (*factories, centre))
    position, scores = Position(cells, tuple(heaps), middle), [int(board[0]) for board in boards]
    return game.join(setup or game.setup(len(boards)), position, scores, *(int(number) - 1 for number in last[1::2]))  # type: ignore[arg-type]
