"""`companion kit`."""

from pathlib import Path

import click

from companion.cli.options import house_option
from companion.cli.output import say
from companion.errors import InputError, writing
from companion.presenter.catalogue import LANGUAGES
from companion.rules import GAMES


@click.command("kit")
@click.argument("out", metavar="OUT.pdf", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of the pages. The parts are the same size on both.",
)
@click.option("--players", type=click.IntRange(2, 4), default=4, show_default=True, help="How many boards to print.")
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="en",
    show_default=True,
    help="The language of the instructions, the rules and the boards.",
)
@house_option
def command(out: Path, paper: str, players: int, language: str, options: dict[str, object]) -> None:
    """Make the printable nine-row boards, factories and pieces."""
    from companion.games.nine_row.kit.pdf import make_kit

    if out.suffix.lower() != ".pdf" and out.is_file() and out.stat().st_size:
        raise InputError(f"{out} exists and is not a PDF, so it was left alone. Give a name that ends in .pdf.")
    if other := options.keys() - {"window_fill"}:
        raise InputError(f"The kit is for nine-row, which has no option {min(other)}. It has window_fill.")
    game = GAMES["nine-row"]
    pdf = make_kit(paper, players, language, str(game.option(game.setup(2, options=options), "window_fill")))
    with writing(out):
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(pdf)
    say(f"Wrote {out} for {paper.capitalize()} paper. Print it on one side at actual size, and start with page 1.")
