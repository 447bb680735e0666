"""The events for a game whose score is kept without its moves: on the score pad, or from photos."""

from collections.abc import Sequence
from dataclasses import replace

from companion.history import Corrected, Counted, Event, History, Jotted, Keeping, SheetStep, Totalled, Undone
from companion.history.steps import sheet_refusal
from companion.tracker.notices import Refused


def entered(history: History, step: SheetStep, index: int | None, now: float) -> Event:
    """A new step, or one in the place of step `index`. Every later step must still be possible."""
    if history.started.keeping is Keeping.MOVES:
        raise Refused("This game is kept move by move.")
    event: Event = replace(step, time=now)
    if index is not None:
        if not 0 <= index < len(history.entries) or type(history.steps[index]) is not type(step):
            raise Refused("There is no such entry.")
        event = Corrected(now, index, replace(step, time=history.steps[index].time))
    elif history.over or (isinstance(step, Counted) and step.player in history.counted):
        raise Refused("That has been entered already.")
    for entry in history.then(event).entries[len(history.entries) if index is None else index :]:
        if isinstance(entry.step, Counted | Jotted | Totalled) and (violation := sheet_refusal(history.game, entry)):
            raise Refused(f"The rules do not allow that: {violation.code.value}.", violation)
    return event


def recounted(history: History, boards: Sequence[Counted], now: float) -> list[Event]:
    """Make these the game's boards. Those that it has already keep their times."""
    old = [step for step in history.steps if isinstance(step, Counted)]
    events: list[Event] = [
        Corrected(now, index, timed)
        for index, (was, board) in enumerate(zip(old, boards, strict=False))
        if (timed := replace(board, time=was.time)) != was
    ]
    if len(boards) != len(old) and len(history.entries) > (keep := min(len(old), len(boards))):
        events.append(Undone(now, keep))
    return [*events, *(replace(board, time=now) for board in boards[len(old) :])]
