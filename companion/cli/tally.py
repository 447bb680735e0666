"""`companion tally`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.checking import taught_colours
from companion.cli.options import data_dir_option, game_option, house_option, json_option
from companion.cli.output import say_json
from companion.errors import InputError

if TYPE_CHECKING:
    from companion.tally import Tally
    from vision.palette import Palette

FIX = re.compile(r"(\d{1,3})[ ,:]+p?(\d)[ ,:]+(line|row|wall|floor|score)[ ,:]*(\d)?[ ,:]*(\d)? *= *(.*)")
FIX_FORMS = "'2 1 line 3=red red', '2 1 wall 4 5=empty', '2 1 floor=marker blue' or '2 1 score=17'"


@click.command("tally")
@click.argument("pictures", metavar="PICTURE_OR_FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_option
@click.option("--name", "names", metavar="NAME", multiple=True, help="A player's name, in the order first seen.")
@click.option(
    "--answer",
    "answers",
    metavar="QUESTION=ANSWER",
    multiple=True,
    help="Answer a question, by the numbers that are printed with it.",
)
@click.option(
    "--fix", "fixes", metavar="'ROUND PLAYER PLACE=TILES'", multiple=True, help=f"Correct a board: {FIX_FORMS}."
)
@click.option("--final", is_flag=True, help="The last picture ends the game, whatever it shows: add the end bonuses.")
@game_option
@house_option
@data_dir_option
def command(
    pictures: tuple[Path, ...],
    as_json: bool,
    names: tuple[str, ...],
    answers: tuple[str, ...],
    fixes: tuple[str, ...],
    final: bool,
    game: str | None,
    options: dict[str, object],
    data_dir: Path,
) -> None:
    """Score a game from pictures taken at the end of each round, before the walls are tiled.

    Each shows the whole table, from any side, or one board, with the boards in any order.
    """
    from companion.cli.sheet import say_sheet, sheet_fields
    from companion.tally import Tally

    corrections, replies = [_correction(text) for text in fixes], [_reply(text) for text in answers]
    files = _files(pictures)
    tally = _read(Tally(game, options, names).ended(final), files, taught_colours(data_dir).palette)
    if not tally.sheet.rounds:
        raise InputError("No board has anything to score. Take each picture at the end of a round, before tiling.")
    for correction in corrections:
        tally = _corrected(tally, correction)
    numbers = _numbered({}, tally)
    for number, choice in replies:
        if number not in numbers.values():
            raise InputError(f"There is no question {number}. Run without that --answer to see the questions.")
        if question := next((question for question in tally.sheet.questions if numbers[question.key] == number), None):
            tally = tally.answer(question.key, choice - bool(question.answers))
            numbers = _numbered(numbers, tally)
    if as_json:
        say_json(sheet_fields(tally.sheet, files, numbers))
    else:
        say_sheet(tally.sheet, files, numbers)


def _numbered(numbers: dict[str, int], tally: "Tally") -> dict[str, int]:
    """A question keeps its number when others are answered, and one that an answer raises gets the next."""
    keys = dict.fromkeys((*numbers, *(question.key for question in tally.sheet.questions)))
    return {key: number for number, key in enumerate(keys, 1)}


def _files(paths: Sequence[Path]) -> list[Path]:
    from companion.tally.tally import MOST_PHOTOS
    from hardware.folders import Folder

    files = [file for path in paths for file in (Folder(path).files if path.is_dir() else [path])]
    if len(files) > MOST_PHOTOS:
        raise InputError(f"That is {len(files)} pictures, and one game can have at most {MOST_PHOTOS}.")
    return files


def _read(tally: "Tally", files: Sequence[Path], palette: "Palette | None") -> "Tally":
    from companion.cli.read import why_no_board
    from companion.tally import TallyRefusal
    from companion.tally.looking import look
    from hardware.pictures import load_picture

    for file in files:
        picture = load_picture(file)
        if (photo := look(picture, tally.game, palette)) is None:
            raise InputError(f"No {f'{tally.game} ' if tally.game else ''}board in {file}. {why_no_board(picture)}")
        try:
            tally = tally.add(photo)
        except TallyRefusal as refusal:
            raise InputError(f"{file}: {refusal}") from None
    return tally


def _reply(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r" *(\d{1,3}) *= *(-?\d{1,4}) *", text)):
        raise InputError(f"Cannot read --answer {text!r:.40}. For question 1's second answer, write 1=2.")
    return int(found[1]), int(found[2])


def _correction(text: str) -> re.Match[str]:
    found = FIX.fullmatch(text.strip().lower())
    numbers = {"line": 1, "row": 1, "wall": 2}.get(found[3], 0) if found else 0
    if (
        not found
        or numbers != bool(found[4]) + bool(found[5])
        or (found[3] == "score" and not re.fullmatch(r"-?\d{1,4}", found[6]))
    ):
        raise InputError(f"Cannot read --fix {text!r:.60}. Give the round and the player first, as in {FIX_FORMS}.")
    return found


def _corrected(tally: "Tally", fix: re.Match[str]) -> "Tally":
    numbers = [round_.number + 1 for round_ in tally.sheet.rounds]
    if int(fix[1]) not in numbers:
        raise InputError(f"The pictures show no round {int(fix[1])}.")
    round_, player, row, column = numbers.index(int(fix[1])), *(int(fix[n] or 1) - 1 for n in (2, 4, 5))
    tiles = tuple(word for word in re.findall(r"[^\s,]+", fix[6]) if word not in ("empty", "none"))
    if fix[3] == "score":
        return tally.with_score(round_, player, int(fix[6]))
    if fix[3] == "wall":
        return tally.correct(round_, player, ("wall", row, column), " ".join(tiles))
    return tally.with_row(round_, player, ("floor" if fix[3] == "floor" else "lines", row), tiles)
