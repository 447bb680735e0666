"""From a picture to what it shows."""

from companion.history.photos import Chances, Photo, Sight
from companion.rules import GAMES, MARKER
from vision.arrays import Picture
from vision.palette import Palette
from vision.reading import EMPTY, PartReading, Reading, Zone
from vision.table import read_picture

NEGLIGIBLE = 0.002  # about what any misread is allowed anyway
HIDDEN_HEAP = 12  # pieces that a heap which cannot be seen is thought to hold at most


def look(picture: Picture, game: str | None = None, palette: Palette | None = None) -> Photo | None:
    """None if the picture shows no board."""
    reading = read_picture(picture, game, palette)
    return photo_of(reading) if reading else None


def photo_of(reading: Reading) -> Photo:
    game = GAMES[reading.game]
    if game.scores_in_turns:
        return Photo(reading.game, ())
    boards = tuple(_sight(board, heap=not game.floor_costs) for board in reading.boards)
    factories = tuple(tuple(part.heap.pieces()) for part in reading.factories if part.clear)
    return Photo(reading.game, boards, factories, tuple(reading.centre.heap.pieces()) if reading.centre.zones else ())


def _sight(board: PartReading, heap: bool) -> Sight:
    lines, wall, zone = (board.zones[name] for name in ("lines", "wall", "floor"))
    size = range(len(wall.visible))
    floor = tuple(_chances(zone, 0, column) for column in range(zone.visible.shape[1]))
    return Sight(
        tuple(tuple(_chances(lines, row, column, MARKER) for column in size[: row + 2]) for row in size),
        tuple(tuple(_chances(wall, row, column, MARKER) for column in size) for row in size),
        (None,) * HIDDEN_HEAP if heap and None in floor else floor,
        board.cube,
        (round(float(board.at[0])), round(float(board.at[1]))),
    )


def _chances(zone: Zone, row: int, column: int, *as_empty: str) -> Chances:
    if not zone.visible[row, column]:
        return None
    chances: dict[str, float] = {}
    for name, chance in zip(zone.classes, zone.p[row, column].tolist(), strict=True):
        tile = "" if name in (EMPTY, *as_empty) else name
        chances[tile] = chances.get(tile, 0.0) + chance
    return {tile: round(chance, 3) for tile, chance in chances.items() if chance > NEGLIGIBLE}
