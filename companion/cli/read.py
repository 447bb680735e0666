"""`companion read`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.checking import finish_check, taught_colours
from companion.cli.options import data_dir_option, expect_option, game_option, house_option, json_option
from companion.cli.output import say, say_json
from companion.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from companion.records.writing import Fields
    from companion.rules import OptionValue
    from vision.arrays import Picture
    from vision.reading import Reading


@click.command("read")
@click.argument("image", type=click.Path(path_type=Path))
@json_option
@click.option(
    "--overlay",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PNG",
    help="Save the picture with what was seen drawn over it.",
)
@game_option
@house_option
@expect_option
@data_dir_option
def command(
    image: Path,
    as_json: bool,
    overlay: Path | None,
    game: str | None,
    options: dict[str, object],
    expect: Path | None,
    data_dir: Path,
) -> None:
    """Read the position in one picture, and say what each board would score if the round ended now."""
    from companion.presenter.terminal.position import position_lines
    from companion.records.expectations import load_expected, position_differences
    from hardware.pictures import load_picture, save_picture
    from vision.overlay import draw

    expected = load_expected(expect, position_differences, "read") if expect else None
    picture = load_picture(image)
    if overlay and overlay.exists() and overlay.samefile(image):
        raise InputError(f"The overlay would overwrite {image}. Give it another name.")
    reading, position, checked = position_in(image, picture, game, options, data_dir)
    if overlay:
        save_picture(overlay, draw(picture, reading))
    if as_json:
        say_json(position)
    elif expected is None:
        say(*position_lines(reading, position, checked))
    if expected is not None:
        finish_check(expected, [position], position_differences, as_json)


def position_in(
    image: Path, picture: "Picture", game: str | None, options: dict[str, object], data_dir: Path
) -> "tuple[Reading, Fields, Mapping[str, OptionValue]]":
    """The last is the house options that it was scored with."""
    from companion.presenter.terminal.position import no_board_sentence
    from companion.records.positions import options_shown, position_of
    from companion.rules import GAMES
    from vision.table import read_picture

    reading = read_picture(picture, game, taught_colours(data_dir).palette)
    if reading is None:
        raise InputError(no_board_sentence(image, game, picture))
    checked = GAMES[reading.game].setup(2, options=options_shown(reading) | options).options
    return reading, position_of(reading, checked), checked
