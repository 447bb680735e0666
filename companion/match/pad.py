"""The events for a game whose score is kept on the pad, or given as totals."""

from dataclasses import replace

from companion.history import Corrected, Counted, Event, History, Jotted, SheetStep, Totalled
from companion.history.steps import sheet_refusal
from companion.match.refused import Refused, refuse


def entered(history: History, step: SheetStep, index: int | None, now: float) -> Event:
    """A new step, or one in the place of step `index`. Every later step must still be possible."""
    if history.by_moves or (history.by_photos and not isinstance(step, Totalled)):
        raise Refused("This game is not kept on the score pad.")
    event: Event = replace(step, time=now)
    if index is not None:
        if not 0 <= index < len(history.entries) or type(history.steps[index]) is not type(step):
            raise Refused("There is no such entry.")
        event = Corrected(now, index, replace(step, time=history.steps[index].time))
    elif history.over or (isinstance(step, Counted) and step.player in history.counted):
        raise Refused("That has been entered already.")
    for entry in history.then(event).entries[len(history.entries) if index is None else index :]:
        if isinstance(entry.step, Counted | Jotted | Totalled):
            refuse(sheet_refusal(history.game, entry))
    return event
