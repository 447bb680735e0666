"""A position, told to people."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from companion.presenter.terminal.game import points_lines
from companion.presenter.terminal.lines import columns
from companion.presenter.words import Words
from companion.records.positions import cells_of
from companion.records.writing import Fields
from companion.rules import GAMES, Game, OptionValue, total
from vision.arrays import Picture
from vision.boards.advice import why_no_board
from vision.reading import Reading

NO_BOARD = {
    "too-small": "At {1}x{0} pixels the picture is too small; use the full-size one.",
    "no-colour": "The picture has no colour, and pieces are told apart by theirs; take it again in colour.",
    "too-dark": "The picture is too dark; take it again with more light.",
    "no-board": "Most of one player board at least must be in view, in colour, from above and not too far away.",
}


def no_board_sentence(image: Path, game: str | None, picture: Picture) -> str:
    return f"No {f'{game} ' if game else ''}board in {image}. {NO_BOARD[why_no_board(picture)].format(*picture.shape)}"


def position_lines(reading: Reading, position: Fields, options: Mapping[str, OptionValue]) -> Iterator[str]:
    game, w = GAMES[reading.game], Words(game=reading.game)
    boards, factories = len(reading.boards), len(reading.factories)
    yield f"{game.name}: {boards} board{'s' * (boards != 1)}, {factories} factor{'y' if factories == 1 else 'ies'}"
    for number, (board, fields) in enumerate(zip(reading.boards, position["boards"], strict=True), 1):
        yield ""
        yield "Board {}, at ({}, {})".format(number, *fields["at"])
        yield from _board_lines(w, game, fields)
        if board.cube is not None:
            yield f"  score cube: {board.cube}"
        for problem in fields["problems"]:
            yield f"  Not allowed: {problem['message']}"
        if fields["unsure"]:
            yield f"  Unsure of: {', '.join(fields['unsure'])}"
        appraisal = game.appraise(cells_of(game, board), options)
        yield from points_lines(w, f"If the round ended now: {total(appraisal.round):+}", appraisal.round)
        if appraisal.finished or appraisal.bonuses:
            heading = "This board ends the game. Bonuses" if appraisal.finished else "If the game ended then, bonuses"
            yield from points_lines(w, f"{heading}: {total(appraisal.bonuses):+}", appraisal.bonuses)
    yield ""
    heaps = [(f"Factory {n}", own["tiles"], own["unsure"]) for n, own in enumerate(position["factories"], 1)]
    if heaps or position["centre"]:
        heaps.append(("Centre", position["centre"], position["centre_unsure"]))
        yield from columns(
            [(name, (" ".join(tiles) or "empty") + " (unsure)" * unsure) for name, tiles, unsure in heaps]
        )
    for name in reading.extras:
        yield f"{name.capitalize()}: {position[name] if isinstance(position[name], str) else spelt(position[name])}"
    for advice in position["advice"]:
        yield advice["message"]


def spelt(cells: list[str | None], width: int = 0) -> str:
    return " ".join((cell or ".").ljust(width) for cell in cells)


def _board_lines(w: Words, game: Game, fields: Fields) -> Iterator[str]:
    """The zones that have a row for each line side by side, and the others below."""
    tall = {name: shape for name, shape in game.zones.items() if 1 not in (shape.rows, shape.columns)}
    width = max(map(len, game.colours))
    rows: list[list[str]] = [["", *tall]]
    for row in range(game.zones[game.target_zone].rows):
        rows.append([w.line(row)])
        for name, shape in tall.items():
            cells = fields[name][row]
            rows[-1].append(spelt([None] * (row + 1 - len(cells)) + cells) if shape.triangle else spelt(cells, width))
    yield from columns([[cell + "  " for cell in row] for row in rows], indent="  ")
    for name in (name for name in game.zones if name not in tall):
        content = " ".join(fields[name]) if isinstance(fields[name], list) else fields[name]
        yield f"  {name}: {content or 'none'}"
