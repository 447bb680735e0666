"""`companion games`."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import click

from companion.cli.options import data_dir_option, json_option
from companion.cli.output import say, say_error, say_json
from companion.errors import StorageError
from companion.history.names import name_key
from companion.journal.shelf import PastGame, awaiting_rescue, opened, stored_games
from companion.journal.spreadsheet import games_csv, standings_csv
from companion.journal.standings import Period, Tables, standings, standings_by_game
from companion.presenter.fields import provisional_fields
from companion.presenter.terminal.past import games_lines
from companion.records.writing import aids_fields


@click.command("games")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet: a row for each player of each game.")
@click.option("--players", "by_player", is_flag=True, help="List only the standings.")
@click.option("--deleted", is_flag=True, help="List the games that were deleted, instead of the others.")
@click.option("--settle", type=int, metavar="ID", help="First say that this game's provisional result is right.")
@click.option("--delete", type=int, metavar="ID", help="First put this game among the deleted ones.")
@click.option("--erase", type=int, metavar="ID", help="First erase this deleted game for good.")
@click.option(
    "--period", type=click.Choice(list(map(str, Period))), default="all", help="Only tonight's games, or this year's."
)
@data_dir_option
def command(
    as_json: bool,
    as_csv: bool,
    by_player: bool,
    deleted: bool,
    settle: int | None,
    delete: int | None,
    erase: int | None,
    period: str,
    data_dir: Path,
) -> None:
    """List the stored games, oldest first, and for each game the players' ratings, wins, averages and head-to-head."""
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both", click.get_current_context())
    if {settle, delete, erase} != {None}:
        from companion.journal.journal import Journal

        with Journal(data_dir) as journal:
            for number, change in ((settle, journal.settle), (delete, journal.delete), (erase, journal.erase)):
                if number is not None:
                    change(number)
            if journal.problem:
                raise StorageError(journal.problem)
    every = stored_games(data_dir, deleted)
    games = Period(period).of(every)
    tables = standings_by_game(every, Period(period)) if by_player or not (as_csv or as_json) else {}
    say_if_rescue_waits(data_dir)
    if as_csv:
        click.echo(standings_csv(tables) if by_player else games_csv(games), nl=False)
    elif as_json:
        say_json(player_fields(games, tables) if by_player else [game_fields(past) for past in games])
    elif not games:
        hint = "`companion play` stores each game as it is played."
        say(f"No games in {data_dir} are deleted." if deleted else f"No games are stored in {data_dir}. {hint}")
    else:
        say(*games_lines([] if by_player else games, tables))


def player_fields(games: list[PastGame], tables: Tables) -> list[dict[str, object]]:
    """Each player's totals over all games with no computer and no hints, and then each game apart."""
    apart: dict[str, dict[str, object]] = defaultdict(dict)
    for game, table in tables.items():
        for each in table:
            fields = {"games": each.games, "wins": each.wins, "best": each.best, "average": round(each.average, 2)}
            apart[name_key(each.name)][game] = fields | {
                "against": [other._asdict() for other in each.against],
                "rating": each.rating,
                "ratings": each.ratings,
            }
    own = {name_key(each.name): each for each in standings(past for past in games if not past.summary.aided)}
    totals = [own.get(name_key(each.name), replace(each, games=0, wins=0, best=0)) for each in standings(games)]
    return [
        {
            "name": each.name,
            "games": each.games,
            "wins": each.wins,
            "best": each.best,
            "by_game": apart[name_key(each.name)],
        }
        for each in sorted(totals, key=lambda each: (-each.wins, -each.best, each.name))
    ]


def say_if_rescue_waits(data_dir: Path) -> None:
    with opened(data_dir) as connection:
        for path in awaiting_rescue(data_dir, connection):
            say_error(f"{path} was set aside as damaged, and may hold more games. `companion play` rescues them.")


def game_fields(past: PastGame) -> dict[str, object]:
    summary = past.summary
    fields = {"id": past.id, "started": past.started.isoformat(), "game": summary.game, "players": summary.players}
    fields |= {"rounds": summary.rounds, "scores": summary.scores, "finished": summary.finished}
    if not summary.whole:
        fields["moves_lost"] = True
    if past.date_unsure:
        fields["date_unsure"] = True
    if summary.finished:
        fields |= {"final_scores": summary.scores, "winners": [player + 1 for player in summary.winners]}
    return (
        fields
        | aids_fields(summary.aids, summary.has_box)
        | provisional_fields(summary.doubts, summary.players, summary.game)
    )
