"""`companion games`."""

from pathlib import Path

import click

from companion.cli.options import data_dir_option, json_option
from companion.cli.output import say, say_error, say_json, say_table
from companion.journal.shelf import PastGame, awaiting_rescue, opened, standings, stored_games
from companion.records.results import standing_line, winners_line


@click.command("games")
@json_option
@click.option("--players", "by_player", is_flag=True, help="List only each player's games, wins and best score.")
@data_dir_option
def command(as_json: bool, by_player: bool, data_dir: Path) -> None:
    """List the stored games, oldest first, and each player's wins and best score."""
    games = stored_games(data_dir)
    say_if_rescue_waits(data_dir)
    players = standings(games)
    if as_json:
        say_json([vars(player) for player in players] if by_player else [game_fields(past) for past in games])
        return
    if not games:
        say(f"No games are stored in {data_dir}. `companion play` stores each game as it is played.")
    elif not by_player:
        say_table([("Id", "Started", "Game", "Scores", ""), *map(game_row, games)])
    elif not players:
        say("No game has been finished yet.")
    if players:
        if not by_player:
            say()
        say_table([("Player", "Games", "Wins", "Best"), *((p.name, p.games, p.wins, p.best) for p in players)])


def say_if_rescue_waits(data_dir: Path) -> None:
    with opened(data_dir) as connection:
        for path in awaiting_rescue(data_dir, connection):
            say_error(f"{path} was set aside as damaged, and may hold more games. `companion play` rescues them.")


def game_row(past: PastGame) -> tuple[object, ...]:
    summary = past.summary
    outcome = f"Unfinished, in round {max(summary.rounds, 1)}."
    outcome = winners_line(summary.players, summary.winners) if summary.finished else outcome
    outcome += "" if summary.whole else " Some of its moves were lost."
    scores = standing_line(summary.players, summary.scores)
    return past.id, f"{past.started:%Y-%m-%d %H:%M}", summary.game, scores, outcome


def game_fields(past: PastGame) -> dict[str, object]:
    summary = past.summary
    fields = {"id": past.id, "started": past.started.isoformat(), "game": summary.game, "players": summary.players}
    fields |= {"rounds": summary.rounds, "scores": summary.scores, "finished": summary.finished}
    if not summary.whole:
        fields["moves_lost"] = True
    if summary.finished:
        fields |= {"final_scores": summary.scores, "winners": [player + 1 for player in summary.winners]}
    return fields
