"""What other programs are given: the present game, and each event of `play --json` but for the links."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from companion.history import Event
from companion.loop.status import Status
from companion.presenter.announcements import announcements
from companion.presenter.fields import flag_fields, next_player, provisional_fields
from companion.records.writing import Fields, from_one, result_fields

BACKLOG = 256  # events. A listener that falls further behind is cut off, rather than miss some unawares
PRIVATE = ("notice", "camera")  # messages that may name a path or a camera's address


def state_fields(status: Status) -> Fields:
    if (history := status.history) is None:
        return {
            "game": None,
            "players": [],
            "scores": [],
            "round": None,
            "turn": None,
            "flag": None,
        } | provisional_fields((), (), "")
    state = history.state
    fields: Fields = {"game": history.game.name, "players": history.names}
    fields["scores"] = history.result.scores if history.result else state.scores
    fields["round"] = history.rounds[-1].number + 1 if history.over and history.rounds else state.round + 1
    fields |= {"turn": from_one(next_player(history)), "flag": status.flag and flag_fields(status.flag, history)}
    return fields | result_fields(history) | provisional_fields(status.doubts, history.names, history.game.name)


class Feed:
    """It is used on the server's thread alone."""

    def __init__(self) -> None:
        self.listeners: set[asyncio.Queue[str | None]] = set()  # None ends one

    def tell(self, before: Status, after: Status, events: Sequence[Event]) -> None:
        for fields in announcements(before, after, events):
            if fields["type"] == "phones":  # it holds the links
                continue
            line = json.dumps(
                fields | {"message": fields.get("code") or fields["state"]} if fields["type"] in PRIVATE else fields
            )
            for listener in list(self.listeners):
                listener.put_nowait(line if listener.qsize() < BACKLOG else None)

    @contextmanager
    def listening(self) -> Iterator["asyncio.Queue[str | None]"]:
        self.listeners.add(listener := asyncio.Queue[str | None]())
        try:
            yield listener
        finally:
            self.listeners.discard(listener)

    def close(self) -> None:
        for listener in self.listeners:
            listener.put_nowait(None)
