"""One reading as the position that `read` prints."""

from collections.abc import Mapping

from companion.presenter.sentences import sentence
from companion.records.writing import Fields
from companion.rules import GAMES, Cell, Cells, Game, OptionValue, Shape, Violation, total
from vision.reading import EMPTY, SURE, PartReading, Reading, Zone

POSSIBLE = 0.01  # another reading of an unsure cell counts if it is at least this likely


def position_of(reading: Reading, options: Mapping[str, OptionValue] | None = None) -> Fields:
    game = GAMES[reading.game]
    position: Fields = {
        "game": game.name,
        "boards": [board_fields(game, board, options) for board in reading.boards],
        "factories": [heap_fields(factory) for factory in reading.factories],
        "centre": reading.centre.heap.pieces(),
        "centre_unsure": heap_fields(reading.centre)["unsure"],
        "centre_confidence": heap_fields(reading.centre)["confidence"],
    }
    position |= {name: grid(zone)[0] for name, zone in reading.extras.items()} | options_shown(reading)
    return position | {"advice": [{"code": advice.code, "message": sentence(advice)} for advice in reading.advice]}


def options_shown(reading: Reading) -> dict[str, str]:
    """The house options that the table tells."""
    keys = (option.key for option in GAMES[reading.game].options)
    return {key: reading.extras[key].best(0, 0) for key in keys if key in reading.extras}


def grid(zone: Zone) -> list[list[str | None]]:
    names = [None if name == EMPTY else name for name in zone.classes]
    best = zip(zone.p.argmax(axis=-1).tolist(), zone.visible.tolist(), strict=True)
    return [[names[index] if seen else None for index, seen in zip(*row, strict=True)] for row in best]


def confidences(zone: Zone) -> list[list[float]]:
    """Of each cell's likeliest content. A covered cell has none."""
    rows: list[list[float]] = (zone.p.max(axis=-1) * zone.visible).tolist()
    return rows


def rounded(row: list[float]) -> list[float]:
    return [int(value * 1000) / 1000 for value in row]  # down, so that an unsure cell never looks sure


def cells_of(game: Game, board: PartReading) -> Cells:
    return {
        (name, row, column): tile
        for name in game.zones
        for row, tiles in enumerate(grid(board.zones[name]))
        for column, tile in enumerate(tiles)
        if tile
    }


def heap_fields(part: PartReading) -> Fields:
    tiles, sure = grid(part.heap)[0], confidences(part.heap)[0]
    return {
        "at": [round(value) for value in part.at],
        "tiles": part.heap.pieces(),
        "unsure": not part.clear or min(sure, default=1.0) < SURE,
        "confidence": rounded([value for tile, value in zip(tiles, sure, strict=True) if tile]),
    }


def board_fields(game: Game, board: PartReading, options: Mapping[str, OptionValue] | None) -> Fields:
    fields: Fields = {"at": [round(value) for value in board.at]}
    unsure: list[str] = []
    confidence: Fields = {}
    for name, shape in game.zones.items():
        sure = confidences(board.zones[name])
        sure = [row[: number + 1] for number, row in enumerate(sure)] if shape.triangle else sure
        fields[name] = zone_field(shape, board.zones[name])
        confidence[name] = rounded(sure[0]) if shape.rows == 1 else list(map(rounded, sure))
        unsure += unsure_cells(name, shape, sure)
    if game.has_cube:
        fields["cube"] = board.cube
    appraisal = game.appraise(cells_of(game, board), options)
    faults = certain_problems(game, board, options)
    problems = [{"code": fault.code.value, "message": sentence(fault, game=game.name)} for fault in faults]
    fields |= {"unsure": unsure, "problems": problems, "round_points": total(appraisal.round)}
    return fields | {"end_bonus": total(appraisal.bonuses), "finished": appraisal.finished, "confidence": confidence}


def certain_problems(game: Game, board: PartReading, options: Mapping[str, OptionValue] | None) -> list[Violation]:
    """Those that remain however the unsure cells are read, so that a misread accuses nobody."""
    cells = cells_of(game, board)
    problems = list(game.problems(cells, options))
    doubts = doubtful_cells(game, board) if problems else {}
    others = [{cell: tile for cell, tile in cells.items() if cell not in doubts}]
    others += [{**cells, cell: tile} for cell, tiles in doubts.items() for tile in tiles]
    for other in others:
        found = game.problems({cell: tile for cell, tile in other.items() if tile != EMPTY}, options)
        remaining = {(fault.code, fault.line, fault.column) for fault in found}
        problems = [fault for fault in problems if (fault.code, fault.line, fault.column) in remaining]
    return problems


def doubtful_cells(game: Game, board: PartReading) -> dict[Cell, list[str]]:
    """Each unsure cell, with what it might hold."""
    return {
        (name, row, column): [
            tile for tile, p in zip(zone.classes, zone.p[row, column], strict=True) if p > POSSIBLE or not sure
        ]
        for name, zone in board.zones.items()
        for row, own in enumerate(confidences(zone))
        for column, sure in enumerate(own)
        if sure < SURE and name in game.zones and not (game.zones[name].triangle and column > row)
    }


def zone_field(shape: Shape, zone: Zone) -> object:
    if shape.rows == 1:
        return zone.pieces()
    if shape.triangle:
        return [zone.pieces(row) for row in range(shape.rows)]
    if shape.columns == 1:  # a pawn: the number of the row in which it stands
        return next((row + 1 for row in range(shape.rows) if zone.pieces(row)), None)
    return grid(zone)


def unsure_cells(name: str, shape: Shape, sure: list[list[float]]) -> list[str]:
    doubts = [(row, column) for row, own in enumerate(sure, 1) for column, p in enumerate(own, 1) if p < SURE]
    if 1 in (shape.rows, shape.columns):
        return [name] if doubts else []
    if shape.triangle:
        return list(dict.fromkeys(f"{name.removesuffix('s')} {row}" for row, _ in doubts))
    return [f"{name} {row} {column}" for row, column in doubts]
