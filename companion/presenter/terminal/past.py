"""The stored games, and each game's standings."""

from collections.abc import Iterator, Sequence

from companion.journal.shelf import PastGame
from companion.journal.standings import Standing, Tables
from companion.presenter.doubts import provisional_sentence
from companion.presenter.stored import marks
from companion.presenter.terminal.lines import columns, standing_line, winners_line
from companion.presenter.words import Words, capital


def games_lines(games: Sequence[PastGame], tables: Tables) -> Iterator[str]:
    if games:
        yield from columns([("Id", "Started", "Game", "Scores", ""), *map(_game_row, games)])
    elif not tables:
        yield "No game with named players has been finished and settled yet."
    heads = "Player", "Rating", "Games", "Wins", "Average", "Best", "Ahead-behind"
    for at, (game, table) in enumerate(tables.items()):
        yield from [""] * bool(at or games) + [game] + columns([heads, *map(_player_row, table)], "  ")


def _player_row(standing: Standing) -> tuple[object, ...]:
    against = ", ".join(f"{other.ahead}-{other.behind} {other.name}" for other in standing.against)
    figures = standing.rating, standing.games, standing.wins, f"{standing.average:.1f}", standing.best
    return standing.name, *figures, against


def _game_row(past: PastGame) -> tuple[object, ...]:
    summary = past.summary
    outcome = f"Unfinished, in round {max(summary.rounds, 1)}."
    outcome = winners_line(summary.players, summary.winners) if summary.finished else outcome
    outcome += "" if summary.whole else " Some of its moves were lost."
    outcome = f"{outcome} {provisional_sentence(Words('en', summary.game, summary.players), summary.doubts)}".strip()
    outcome += "".join(f" {capital(mark)}." for mark in marks(Words(), summary))
    scores = standing_line(summary.players, summary.scores)
    return past.id, f"{past.started:%Y-%m-%d %H:%M}" + "?" * past.date_unsure, summary.game, scores, outcome
