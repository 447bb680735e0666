"""A position, told to people."""

from collections.abc import Mapping

from companion.cli.output import say, say_table
from companion.presenter.sentences import sentence
from companion.presenter.words import Words
from companion.records.positions import cells_of
from companion.records.writing import Fields
from companion.rules import GAMES, Game, OptionValue, Reasons, total
from vision.reading import Reading


def say_position(reading: Reading, position: Fields, options: Mapping[str, OptionValue]) -> None:
    game = GAMES[reading.game]
    boards, factories = len(reading.boards), len(reading.factories)
    say(f"{game.name}: {boards} board{'s' * (boards != 1)}, {factories} factor{'y' if factories == 1 else 'ies'}")
    for number, (board, fields) in enumerate(zip(reading.boards, position["boards"], strict=True), 1):
        say()
        say("Board {}, at ({}, {})".format(number, *fields["at"]))
        say_board(game, fields)
        if board.cube is not None:
            say(f"  score cube: {board.cube}")
        for problem in fields["problems"]:
            say(f"  Not allowed: {problem['message']}")
        if fields["unsure"]:
            say(f"  Unsure of: {', '.join(fields['unsure'])}")
        appraisal = game.appraise(cells_of(game, board), options)
        say_points("If the round ended now", appraisal.round, game)
        if appraisal.finished or appraisal.bonuses:
            heading = "This board ends the game. Bonuses" if appraisal.finished else "If the game ended then, bonuses"
            say_points(heading, appraisal.bonuses, game)
    say()
    heaps = [(f"Factory {n}", own["tiles"], own["unsure"]) for n, own in enumerate(position["factories"], 1)]
    if heaps or position["centre"]:
        heaps.append(("Centre", position["centre"], position["centre_unsure"]))
        say_table([(name, (" ".join(tiles) or "empty") + " (unsure)" * unsure) for name, tiles, unsure in heaps])
    for name in reading.extras:
        say(f"{name.capitalize()}: {position[name] if isinstance(position[name], str) else spelt(position[name])}")
    for advice in position["advice"]:
        say(advice["message"])


def spelt(cells: list[str | None], width: int = 0) -> str:
    return " ".join((cell or ".").ljust(width) for cell in cells)


def say_board(game: Game, fields: Fields) -> None:
    """The zones that have a row for each line side by side, and the others below."""
    tall = {name: shape for name, shape in game.zones.items() if 1 not in (shape.rows, shape.columns)}
    width = max(map(len, game.colours))
    rows: list[list[str]] = [["", *tall]]
    for row in range(game.zones[game.target_zone].rows):
        rows.append([Words(game=game.name).line(row)])
        for name, shape in tall.items():
            cells = fields[name][row]
            rows[-1].append(spelt([None] * (row + 1 - len(cells)) + cells) if shape.triangle else spelt(cells, width))
    say_table([[cell + "  " for cell in row] for row in rows], indent="  ")
    for name in (name for name in game.zones if name not in tall):
        content = " ".join(fields[name]) if isinstance(fields[name], list) else fields[name]
        say(f"  {name}: {content or 'none'}")


def say_points(heading: str, reasons: Reasons, game: Game) -> None:
    say(f"  {heading}: {total(reasons):+}")
    for reason in reasons:
        say(f"    {reason.points:+3}  {sentence(reason, game=game.name)}")
