"""`companion export`."""

from pathlib import Path

import click

from companion.cli.games import say_if_rescue_waits
from companion.cli.options import data_dir_option
from companion.cli.output import say, say_error, say_json
from companion.errors import InputError, writing
from companion.journal.bg_stats import play_link
from companion.journal.held import HeldGame
from companion.journal.shelf import PastGame, quick_history, stored_entries, stored_games, stored_ledger
from companion.presenter.catalogue import LANGUAGES
from companion.presenter.fields import game_fields


@click.command("export")
@click.argument("which", metavar="ID_OR_last")
@click.option(
    "--picture",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="PNG",
    help="Save a picture of the result instead.",
)
@click.option("--language", type=click.Choice(list(LANGUAGES)), default="en", help="Of the picture.")
@click.option("--bg-stats", is_flag=True, help="Print the link that logs the game in BG Stats instead.")
@data_dir_option
def command(which: str, picture: Path | None, language: str, bg_stats: bool, data_dir: Path) -> None:
    """Print a stored game as a record, or share its result. `companion games` lists the ids."""
    past = stored_game(which, data_dir)
    if picture or bg_stats:
        if not past.summary.finished:
            raise InputError(f"Game {past.id} is unfinished, so it has no result to share.")
        if bg_stats and past.summary.doubts:
            raise InputError(f"Game {past.id} is provisional. Settle it first: `companion games --settle {past.id}`.")
        if picture:
            save_picture(past, data_dir, picture, language)
        if bg_stats:
            say(play_link(past))
        return
    say_json(stored_record(past, data_dir))
    if not past.summary.whole:
        say_error(f"Game {past.id} was rescued from a damaged file, and this record stops where its moves were lost.")


def stored_game(which: str, data_dir: Path) -> PastGame:
    games = {str(past.id): past for past in stored_games(data_dir)}
    if not games:
        say_if_rescue_waits(data_dir)
        raise InputError(f"No games are stored in {data_dir}.")
    past = (games | {"last": [*games.values()][-1]}).get(which.strip().lower().lstrip("#0"))
    if past is None:
        raise InputError(f"There is no game {which[:40]} in {data_dir}. Give `last`, or an id from `companion games`.")
    return past


def stored_record(past: PastGame, data_dir: Path) -> dict[str, object]:
    held = HeldGame(past.started, past.summary, stored_entries(data_dir, past.id))
    own = {"uid": held.uid, "first_id": past.summary.identity.origin or past.id, "started": past.started.isoformat()}
    own |= {"date_unsure": True} if past.date_unsure else {}
    return game_fields(stored_ledger(data_dir, past.id)) | own


def save_picture(past: PastGame, data_dir: Path, path: Path, language: str) -> None:
    from companion.presenter.result_picture import result_picture

    if path.suffix.lower() != ".png":
        raise InputError(f"The picture is a PNG file, so give a name that ends in .png, not {path.name}.")
    with writing(path):
        path.write_bytes(result_picture(past, quick_history(data_dir, past.id), language))
