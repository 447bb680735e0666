"""Stored games as CSV: a row for each player of each game."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

from companion.journal.shelf import PastGame
from companion.journal.standings import Tables

GAME_COLUMNS = ("id", "started", "game", "rounds", "finished", "player", "name", "score", "winner")
GAME_MARKS = ("date_unsure", "provisional", "computer_level", "hints", "no_box")
PLAYER_COLUMNS = ("game", "name", "games", "wins", "average", "best", "rating")
MONTH = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
NOT_TEXT = re.compile(rf"true|false|({MONTH})[\s\-/.,]*\d[\d\s\-/.,]*", re.IGNORECASE)
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def as_text(name: str) -> str:
    """With an apostrophe before whatever a spreadsheet would take for a formula, a number, a date or a truth value.

    Some spreadsheets split at semicolons, so a formula after one gets it too.
    """
    name = re.sub(r';(?=[\s"]*[=+\-@])', ";'", CONTROLS.sub(" ", name))
    plain = unicodedata.normalize("NFKC", name).strip()
    return name if not plain or (plain[0].isalpha() and not NOT_TEXT.fullmatch(plain)) else "'" + name


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Without its byte order mark, Excel would not take it for UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig", errors="replace")


def _truth(value: bool) -> str:
    return str(value).lower()


def games_csv(games: Iterable[PastGame]) -> bytes:
    rows: list[Sequence[object]] = [(*GAME_COLUMNS, *GAME_MARKS)]
    for past in games:
        summary = past.summary
        game = (past.id, f"{past.started:%Y-%m-%d %H:%M:%S}", as_text(summary.game), summary.rounds)
        for player, (name, score) in enumerate(zip(summary.players, summary.scores, strict=True)):
            own = (player + 1, as_text(name), score, _truth(player in summary.winners))
            marks = _truth(past.date_unsure), _truth(bool(summary.doubts)), summary.aids.level(player) or ""
            rows.append(
                (*game, _truth(summary.finished), *own, *marks, _truth(summary.aids.hints), _truth(not summary.has_box))
            )
    return _csv(rows)


def standings_csv(tables: Tables) -> bytes:
    rows = (
        (as_text(game), as_text(each.name), each.games, each.wins, round(each.average, 1), each.best, each.rating)
        for game, table in tables.items()
        for each in table
    )
    return _csv((PLAYER_COLUMNS, *rows))
