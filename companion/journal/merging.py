"""Putting a backup's games among those that are stored. None is lost, and none is doubled."""

from collections.abc import Sequence
from dataclasses import replace

from companion.journal.held import HeldGame
from companion.journal.inventory import leave

TELLING_EVENTS = 3  # a start, a deal and a move: no two games share so much


def _same_game(one: HeldGame, other: HeldGame) -> bool:
    """Either copy may have been played on or had a name mended, and a rescued one may have lost its date."""
    shared = min(len(one.entries), len(other.entries))
    alike = one.started == other.started or (one.id == other.id and shared >= TELLING_EVENTS)
    return alike and one.summary.game == other.summary.game and one.entries[:shared] == other.entries[:shared]


def merge(
    own: Sequence[HeldGame], backed_up: Sequence[HeldGame], present: HeldGame | None
) -> tuple[int, list[HeldGame]]:
    """How many games the backup adds or completes, and all the games that must then be written.

    The backup's games keep their ids, and the others follow. The present game stays as it is, and alone goes on.
    """
    others, merged, gained = list(own), {}, 0
    for game in backed_up:
        twin = next((old for old in others if _same_game(old, game)), None)
        if twin:
            others.remove(twin)
        if twin and (twin is present or len(twin.entries) >= len(game.entries)):
            merged[game.id or 0] = twin
        else:
            merged[game.id or 0], gained = game, gained + 1
            game.old_id = (twin.old_id or twin.id) if twin else None
    if not gained:
        return 0, []
    merged |= dict(enumerate(others, max(merged) + 1))
    for number, game in merged.items():
        game.old_id = game.old_id or (game.id if game in own else None)
        game.id, game.saved = number, 0
        if game is present:
            game.summary = replace(game.summary, resumed=number < max(merged))
        else:
            leave(game)
    return gained, list(merged.values())
