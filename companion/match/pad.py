"""The events for a game whose score is kept on the pad, or given as totals."""

from dataclasses import replace

from companion.history import Corrected, Counted, Event, History, Jotted, SheetStep, Totalled, Undone
from companion.history.steps import sheet_refusal
from companion.match.refused import Refused, refuse


def entered(history: History, step: SheetStep, index: int | None, now: float) -> Event:
    """A new step, or one in the place of step `index`. Every later step must still be possible."""
    if history.by_moves or (history.by_photos and not isinstance(step, Totalled)):
        raise Refused("not-the-pad")
    event: Event = replace(step, time=now)
    if index is not None:
        if not 0 <= index < len(history.entries) or type(history.steps[index]) is not type(step):
            raise Refused("no-such-entry")
        event = Corrected(now, index, replace(step, time=history.steps[index].time), by_hand=True)
    elif history.over or (isinstance(step, Counted) and step.player in history.counted):
        raise Refused("entered")
    for entry in history.then(event).entries[len(history.entries) if index is None else index :]:
        if isinstance(entry.step, Counted | Jotted | Totalled):
            refuse(sheet_refusal(history.game, entry))
    return event


def _player(step: object) -> int | None:
    return step.player if isinstance(step, Counted) else step.jotting.player if isinstance(step, Jotted) else None


def may_withdraw(history: History, index: int) -> bool:
    """Only while all that follows is other players' entries of the same round."""
    entries = history.entries[index:]
    players = [_player(entry.step) for entry in entries]
    if not entries or history.by_photos or None in players or players[0] in players[1:]:
        return False
    return len({entry.before.round for entry in entries}) == 1


def withdrawn(history: History, index: int, now: float) -> list[Event]:
    if not may_withdraw(history, index):
        raise Refused("built-on")
    return [Undone(now, index), *history.steps[index + 1 :]]
