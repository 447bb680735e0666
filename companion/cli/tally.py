"""`companion tally`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.checking import taught_colours
from companion.cli.options import data_dir_option, game_option, house_option, json_option, store_option
from companion.cli.output import say, say_json
from companion.errors import InputError

if TYPE_CHECKING:
    from companion.history.photos import Photo
    from companion.match import Match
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
@click.option("--final", is_flag=True, help="The last round photographed ends the game: add the end bonuses.")
@store_option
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
    store: bool,
    game: str | None,
    options: dict[str, object],
    data_dir: Path,
) -> None:
    """Score a game from its photos, about one a round.

    Each shows the whole table, from any side, or one board. They may come in any order, tiled or not.
    """
    from companion.history import Keeping
    from companion.history.questions import Ask
    from companion.match import Match
    from companion.presenter.terminal.sheet import Report

    corrections, replies = [_correction(text) for text in fixes], [_reply(text) for text in answers]
    photos, refused = _read(_files(pictures), game, taught_colours(data_dir).palette)
    match = Match()
    match.new_game(game or photos[0][1].game, 2, names, options, keeping=Keeping.PHOTOS)
    match.add_photos(*(photo for _, photo in photos))
    if not match.ledger.game.rounds:
        raise InputError("No board has anything to score. Take the pictures when a round has been played.")
    for correction in corrections:
        _correct(match, correction)
    if final and not match.ledger.game.over:
        match.end_game()
    # A question keeps its number, and one that is raised later gets the next.
    asked = list(match.ledger.open_questions())
    for number, choice in replies:
        if not 0 < number <= len(asked):
            raise InputError(f"There is no question {number}. Run without that --answer to see the questions.")
        match.answer(choice - (match.question_log[asked[number - 1]].kind is not Ask.SCORE), asked[number - 1])
        asked = list(dict.fromkeys((*asked, *match.ledger.open_questions())))
    sheet = Report(match.ledger, [file for file, _ in photos], refused, asked)
    if as_json:
        say_json(sheet.fields())
    else:
        say(*sheet.lines())
    if store:
        from companion.cli.storing import store_recorded
        from companion.presenter.fields import game_fields

        store_recorded([game_fields(match.ledger)], sheet.files, data_dir)


def _files(paths: Sequence[Path]) -> list[Path]:
    from companion.match.photos import MOST_PHOTOS
    from hardware.folders import Folder

    files = [file for path in paths for file in (Folder(path).files if path.is_dir() else [path])]
    if len(files) > MOST_PHOTOS:
        raise InputError(f"That is {len(files)} pictures, and one game can have at most {MOST_PHOTOS}.")
    return files


def _read(
    files: Sequence[Path], game: str | None, palette: "Palette | None"
) -> tuple[list[tuple[Path, "Photo"]], dict[Path, str]]:
    """The photos, and why each other picture is of no use. If none is, the first one's reason is an error."""
    from companion.presenter.refusals import refusal_sentence
    from companion.presenter.terminal.position import no_board_sentence
    from companion.presenter.words import Words
    from companion.tally.looking import look
    from hardware.errors import BadFile
    from hardware.pictures import load_picture

    photos, refused = [], {}
    for file in files:
        try:
            picture = load_picture(file)
        except BadFile as error:
            if not file.exists():
                raise
            refused[file] = str(error)
            continue
        if (photo := look(picture, game, palette)) is None:
            refused[file] = no_board_sentence(file, game, picture)
        elif not photo.boards:
            refused[file] = f"{file}: {refusal_sentence(Words(), 'no-rounds')}"
        else:
            photos.append((file, photo))
    if not photos:
        raise InputError(next(iter(refused.values())))
    return photos, refused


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


def _correct(match: "Match", fix: re.Match[str]) -> None:
    from companion.match.claims import cell_claim, row_claim, score_claims

    history, (round_, player, row, column) = match.ledger.game, (int(fix[n] or 1) - 1 for n in (1, 2, 4, 5))
    if all(own.number != round_ for own in history.rounds):
        raise InputError(f"The pictures show no round {round_ + 1}.")
    tiles = tuple(word for word in re.findall(r"[^\s,]+", fix[6]) if word not in ("empty", "none"))
    if fix[3] == "score":
        match.state(*score_claims(history, round_, player, int(fix[6])))
    elif fix[3] == "wall":
        match.state(cell_claim(history, round_, player, ("wall", row, column), " ".join(tiles)))
    else:
        match.state(row_claim(history, round_, player, "floor" if fix[3] == "floor" else "lines", row, tiles))
