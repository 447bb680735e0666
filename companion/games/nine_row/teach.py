"""`companion teach`."""

from dataclasses import replace
from pathlib import Path

import click

from companion.cli.options import data_dir_option, json_option
from companion.cli.output import say, say_json
from companion.errors import InputError
from companion.presenter.terminal.lines import columns

HOW = "On one board, lay red counters in row 1, blue in 2, yellow in 3, green in 4, white in 5 and black in 6."


@click.command("teach")
@click.argument("image", required=False, type=click.Path(path_type=Path))
@click.option("--forget", is_flag=True, help="Go back to the colours of the kit's own pieces.")
@data_dir_option
@json_option
def command(image: Path | None, forget: bool, data_dir: Path, as_json: bool) -> None:
    """Teach the six nine-row colours from a picture of your counters.

    On one board, lay red counters in row 1, blue in row 2, yellow in 3, green in 4, white in 5 and black in 6: one or
    more of each. A first-player marker of your own goes in row 7. Then photograph the whole board.
    """
    if forget == (image is not None):
        raise click.UsageError("Give either a picture or --forget", click.get_current_context())

    from companion.journal.calibration import load_calibration, save_calibration
    from companion.presenter.notices import not_taught_sentence
    from companion.presenter.words import Words
    from hardware.pictures import load_picture
    from vision.games.nine_row.teach import teach
    from vision.palette import NotTaught

    calibration = load_calibration(data_dir)
    try:
        palette = teach(load_picture(image)) if image else None
    except NotTaught as error:
        raise InputError(f"{image}: {not_taught_sentence(Words(), error)} {HOW}") from error
    save_calibration(data_dir, replace(calibration, palette=palette))
    stored = palette.fields() if palette else None
    if as_json:
        say_json(stored)
    elif stored:
        say(f"Learnt these colours, and stored them in {data_dir}:")
        say(*columns(list(stored["colours"].items()), "  "))
    else:
        say("The colours are those of the kit's own pieces again.")
