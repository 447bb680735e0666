"""The tour's stops among stored games, and in the rules."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from companion.history import History
from companion.journal.shelf import PastGame, Shelf, Summary
from companion.journal.standings import known_names
from companion.loop.status import PhoneLinks, Status
from ui.model import View

LINKS = PhoneLinks("http://192.168.1.20:8420/a-players-link-like-it/", "")


def with_shelf(status: Status, final: History) -> Status:
    """As stored games: this one, the same unfinished, one with the names passed round, and one with a name misspelt."""
    assert status.history
    summary = Summary.of(final)
    passed = replace(summary, players=summary.players[::-1])
    misspelt = replace(summary, players=(summary.players[0][:-1], *summary.players[1:]))
    summaries = (
        summary,
        replace(Summary.of(status.history), left=True),
        passed,
        misspelt,
        replace(summary, deleted=True),
    )
    now = datetime.now().astimezone()
    games = tuple(PastGame(5 - age, now - timedelta(days=age), each) for age, each in enumerate(summaries))
    shelf = Shelf(games[:-1], games[-1:], None, Path(), {5: final, 4: status.history}.get)
    return replace(status, shelf=shelf, names=known_names(games), links=LINKS)


def afterwards(status: Status, final: History, look: Callable[..., View]) -> Iterator[tuple[str, View]]:
    status = with_shelf(status, final)
    stops = {
        "past-games": (),
        "past-game": ("game-5",),
        "past-unfinished": ("game-4",),
        "review": ("game-5", "review", "round", "round", "next", "next", "next"),
        "share": ("game-5", "share"),
        "share-bg-stats": ("game-5", "share", "bg-stats"),
        "past-moves-lost": ("game-3",),
        "past-names": ("game-5", "names"),
        "standings": ("standings",),
        "head-to-head": ("standings", "player-0"),
        "name-clash": ("standings", "player-0", "mend", "known-0"),
        "manage-games": ("manage",),
        "deleted-games": ("manage", "deleted"),
    }
    for name, taps in stops.items():
        yield name, look(status, "menu", "past", *taps)
    yield "how-to-play", look(status, "menu", "how-to-play")
    yield "lesson", look(status, "menu", "how-to-play", final.game.name, *["next"] * 5)
