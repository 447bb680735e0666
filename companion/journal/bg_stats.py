"""The link that logs a finished game in the BG Stats app. Nothing is sent anywhere until somebody opens it."""

import json
from datetime import UTC
from urllib.parse import quote
from zlib import crc32

from companion.history.names import name_key
from companion.journal.shelf import PastGame
from companion.rules import GAMES
from companion.rules.state import Edition

ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="
LONGEST_NAME = 20  # so that the link always fits a QR code


def play_link(past: PastGame) -> str:
    """The app for Android is reported to refuse a play that leaves out a field that is false."""
    summary, started = past.summary, past.started.astimezone(UTC)
    title, number, board = GAMES[summary.game].edition if summary.game in GAMES else Edition(summary.game)
    game = {"name": title, "sourceGameId": str(number or summary.game), "highestWins": True, "noPoints": False}
    play = {
        "sourceName": "Azul Companion",
        "sourcePlayId": f"{started:%Y%m%d%H%M%S}-{summary.identity.origin or past.id}",
        "playDate": f"{started:%Y-%m-%d %H:%M:%S}",
        **({"board": board} if board else {}),
        "game": game | ({"bggId": number} if number else {}),
        "players": [
            {
                "name": name[:LONGEST_NAME],
                "sourcePlayerId": f"{crc32(name_key(name).encode(errors='replace')):x}",
                "score": summary.scores[player],
                "winner": player in summary.winners,
                "startPlayer": player == 0,
            }
            for player, name in enumerate(summary.players)
        ],
    }
    return ADDRESS + quote(json.dumps(play, separators=(",", ":"), ensure_ascii=False), safe=":,", errors="replace")
