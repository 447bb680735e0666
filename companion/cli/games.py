"""`companion games`."""

from collections import defaultdict
from pathlib import Path

import click

from companion.cli.options import data_dir_option, json_option
from companion.cli.output import say, say_error, say_json, say_table
from companion.journal.shelf import PastGame, awaiting_rescue, opened, stored_games
from companion.journal.spreadsheet import games_csv, standings_csv
from companion.journal.standings import Standing, name_key, standings, standings_by_game
from companion.presenter.doubts import provisional_sentence
from companion.presenter.words import Words
from companion.records.results import standing_line, winners_line
from companion.reporting.fields import provisional_fields


@click.command("games")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet: a row for each player of each game.")
@click.option("--players", "by_player", is_flag=True, help="List only the standings.")
@click.option("--deleted", is_flag=True, help="List the games that were deleted, instead of the others.")
@click.option("--settle", type=int, metavar="ID", help="First say that this game's provisional result is right.")
@data_dir_option
def command(as_json: bool, as_csv: bool, by_player: bool, deleted: bool, settle: int | None, data_dir: Path) -> None:
    """List the stored games, oldest first, and for each game the players' wins, averages and head-to-head."""
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both", click.get_current_context())
    if settle is not None:
        from companion.journal.journal import Journal

        with Journal(data_dir) as journal:
            journal.settle(settle)
    games = stored_games(data_dir, deleted)
    say_if_rescue_waits(data_dir)
    if as_csv:
        click.echo(standings_csv(games) if by_player else games_csv(games), nl=False)
    elif as_json:
        say_json(player_fields(games) if by_player else [game_fields(past) for past in games])
    elif not games:
        hint = "`companion play` stores each game as it is played."
        say(f"No games in {data_dir} are deleted." if deleted else f"No games are stored in {data_dir}. {hint}")
    else:
        if not by_player:
            say_table([("Id", "Started", "Game", "Scores", ""), *map(game_row, games)])
        elif not any(past.summary.counts for past in games):
            say("No game has been finished and settled yet.")
        for at, (game, table) in enumerate(standings_by_game(games).items()):
            if at or not by_player:
                say()
            say(game)
            say_table([("Player", "Games", "Wins", "Average", "Best", "Ahead-behind"), *map(player_row, table)], "  ")


def player_row(standing: Standing) -> tuple[object, ...]:
    against = ", ".join(f"{other.ahead}-{other.behind} {other.name}" for other in standing.against)
    return standing.name, standing.games, standing.wins, f"{standing.average:.1f}", standing.best, against


def player_fields(games: list[PastGame]) -> list[dict[str, object]]:
    """Each player's totals over all games, and then each game apart."""
    apart: dict[str, dict[str, object]] = defaultdict(dict)
    for game, table in standings_by_game(games).items():
        for each in table:
            fields = {"games": each.games, "wins": each.wins, "best": each.best, "average": round(each.average, 2)}
            apart[name_key(each.name)][game] = fields | {"against": [other._asdict() for other in each.against]}
    return [
        {
            "name": each.name,
            "games": each.games,
            "wins": each.wins,
            "best": each.best,
            "by_game": apart[name_key(each.name)],
        }
        for each in sorted(standings(games), key=lambda each: (-each.wins, -each.best, each.name))
    ]


def say_if_rescue_waits(data_dir: Path) -> None:
    with opened(data_dir) as connection:
        for path in awaiting_rescue(data_dir, connection):
            say_error(f"{path} was set aside as damaged, and may hold more games. `companion play` rescues them.")


def game_row(past: PastGame) -> tuple[object, ...]:
    summary = past.summary
    outcome = f"Unfinished, in round {max(summary.rounds, 1)}."
    outcome = winners_line(summary.players, summary.winners) if summary.finished else outcome
    outcome += "" if summary.whole else " Some of its moves were lost."
    outcome = f"{outcome} {provisional_sentence(Words('en', summary.game, summary.players), summary.doubts)}".strip()
    scores = standing_line(summary.players, summary.scores)
    return past.id, f"{past.started:%Y-%m-%d %H:%M}" + "?" * past.date_unsure, summary.game, scores, outcome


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
    return fields | provisional_fields(summary.doubts, summary.players, summary.game)
