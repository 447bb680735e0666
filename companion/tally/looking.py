"""From a picture to what it shows."""

from companion.rules import GAMES, MARKER
from companion.tally.photos import Chances, Photo, Sight
from vision.arrays import Picture
from vision.palette import Palette
from vision.reading import EMPTY, PartReading, Reading, Zone
from vision.table import read_picture

NEGLIGIBLE = 1e-4
GLIMPSE = 0.5  # beside a better one, a board with a smaller share of its cells in view is a neighbour's
HIDDEN_HEAP = 7  # the most pieces that are offered as answers for a heap that cannot be seen


def look(picture: Picture, game: str | None = None, palette: Palette | None = None) -> Photo | None:
    """None if the picture shows no board."""
    reading = read_picture(picture, game, palette)
    return photo_of(reading) if reading else None


def photo_of(reading: Reading) -> Photo:
    if "wall" not in GAMES[reading.game].zones:
        return Photo(reading.game, ())
    shown = [
        float(board.zones["wall"].visible.mean() + board.zones["lines"].visible.mean()) / 2 for board in reading.boards
    ]
    boards = (board for board, share in zip(reading.boards, shown, strict=True) if share >= min(GLIMPSE, max(shown)))
    return Photo(reading.game, tuple(_sight(board, heap=not GAMES[reading.game].floor_costs) for board in boards))


def _sight(board: PartReading, heap: bool) -> Sight:
    cells = {
        (name, row, column): chances
        for name in ("lines", "wall")
        for row, columns in enumerate(board.zones[name].visible)
        for column in range(len(columns) if name == "wall" else min(row + 2, len(columns)))
        if (chances := _chances(board.zones[name], row, column, MARKER))
    }
    zone = board.zones["floor"]
    floor = tuple(_chances(zone, 0, column) for column in range(zone.visible.shape[1]))
    return Sight(cells, (None,) * HIDDEN_HEAP if heap and None in floor else floor, board.cube, board.at)


def _chances(zone: Zone, row: int, column: int, *as_empty: str) -> Chances | None:
    if not zone.visible[row, column]:
        return None
    chances: dict[str, float] = {}
    for name, chance in zip(zone.classes, zone.p[row, column].tolist(), strict=True):
        if chance > NEGLIGIBLE:
            tile = "" if name in (EMPTY, *as_empty) else name
            chances[tile] = round(chances.get(tile, 0.0) + chance, 4)
    return chances
