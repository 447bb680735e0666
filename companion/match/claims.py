"""People's corrections to what was made of the photos, as claims."""

from companion.history import History
from companion.history.questions import Ask, Claim
from companion.history.sheet import ScoredBoard, sheet_of
from companion.match.refused import Refused
from companion.rules import MARKER, UNSAID, Cell, Cells, Game, Tiles

MOST_POINTS = 999


def possible_scores(game: Game) -> range:
    return range(0 if game.floor_costs else -MOST_POINTS, MOST_POINTS + 1)


def tiles_in(game: Game, cells: Cells, zone: str, row: int) -> Tiles:
    """A row of the wall has "" for each empty cell."""
    tiles = tuple(cells.get((zone, row, column), "") for column in range(game.zones[zone].columns))
    return tiles if game.zones[zone].ordered else tuple(filter(None, tiles))


def _board(history: History, round_: int, player: int) -> ScoredBoard:
    boards = next((own.boards for own in sheet_of(history) if own.number == round_), ())
    if not 0 <= player < len(boards) or (board := boards[player]) is None:
        raise Refused("no-photo", number=player + 1, round=round_ + 1)
    return board


def _about(history: History, kind: Ask, round_: int, player: int) -> Claim:
    """Tied to the nearest photo of this player's board."""
    verdicts = enumerate(history.recount.verdicts if history.recount else ())
    spots = [(round_ - (v.round or 0), (n, v.players.index(player))) for n, v in verdicts if player in v.players]
    if not spots:
        raise Refused("no-photo", number=player + 1, round=round_ + 1)
    ahead, spot = min(spots[::-1], key=lambda each: abs(each[0]))
    return Claim(kind, spot, ahead)


def row_claim(history: History, round_: int, player: int, zone: str, row: int, tiles: Tiles) -> Claim:
    """A whole line, the floor, or a row of the wall."""
    _board(history, round_, player)
    return _about(history, Ask(zone), round_, player)._replace(row=row, tiles=tiles)


def cell_claim(history: History, round_: int, player: int, cell: Cell, tile: str) -> Claim:
    """This cell holds this tile, or with "" none. The rest of its row stays."""
    game, (zone, row, column) = history.game, cell
    shape = game.zones[zone]
    if not (0 <= row < shape.rows and 0 <= column < shape.columns):
        raise Refused("no-such-cell")
    cells = {**_board(history, round_, player).cells, cell: tile}
    return row_claim(history, round_, player, zone, row, tiles_in(game, cells, zone, row))


def score_claims(history: History, round_: int, player: int, score: int) -> list[Claim]:
    """What the player had before this round's points. A board that shows none had the same afterwards."""
    rounds = range(round_, round_ + (1 if _board(history, round_, player).reasons else 2))
    return [_about(history, Ask.SCORE, own, player)._replace(number=score) for own in rounds]


def check_claim(history: History, claim: Claim) -> None:
    game, (photo, board) = history.game, claim.spot
    if not (0 <= photo < len(history.photos) and 0 <= board < len(history.photos[photo].boards)):
        raise Refused("no-such-board", number=photo + 1)
    if claim.about is Ask.SCORE and claim.number not in (scores := possible_scores(game)):
        raise Refused("score-range", low=scores[0], high=scores[-1])
    if (shape := game.zones.get(claim.about.value)) is None:
        return
    if not 0 <= claim.row < shape.rows:
        raise Refused("no-such-cell")
    room, count = claim.row + 1 if shape.triangle else shape.columns, claim.number or len(claim.tiles)
    if not 0 <= count <= room or (shape.ordered and count < room):
        raise Refused("row-length", room=room, count=count)
    floor = claim.about is Ask.FLOOR
    allowed = (*game.colours, *[MARKER] * floor)
    if strange := set(claim.tiles) - {*allowed, *[""] * shape.ordered, *[UNSAID] * floor}:
        raise Refused("stray-tile", text=f"{min(strange)!r:.40}", places=", ".join(allowed))
