"""A game as an append-only list of events, and the fold over them. `history.stored` turns events into JSON."""

from companion.history.events import (
    Asked,
    Closed,
    Corrected,
    Dealt,
    Ended,
    Event,
    Joined,
    Moved,
    Placed,
    Renamed,
    Seated,
    SetUp,
    Started,
    Step,
    Stood,
    Tiled,
    Told,
    Undone,
)
from companion.history.fold import History, Result
from companion.history.rounds import Round, Turn
from companion.history.steps import Entry

__all__ = [
    "Asked",
    "Closed",
    "Corrected",
    "Dealt",
    "Ended",
    "Entry",
    "Event",
    "History",
    "Joined",
    "Moved",
    "Placed",
    "Renamed",
    "Result",
    "Round",
    "Seated",
    "SetUp",
    "Started",
    "Step",
    "Stood",
    "Tiled",
    "Told",
    "Turn",
    "Undone",
]
