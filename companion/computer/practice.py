"""A game that is tried again from one of its moves. Nothing of it is stored."""

from dataclasses import replace
from random import getrandbits

from companion.engine.answers import LEVELS
from companion.history import Aided, Aids, Event, History
from companion.loop.commands import Command
from companion.loop.referee import Referee
from companion.loop.status import Status


class Practice(Referee):
    """`player` decides step `step` afresh, and the strongest level plays all the others. Later deals are new."""

    def __init__(self, history: History, step: int, player: int, table: Status) -> None:
        levels = tuple(LEVELS[-1] * (other != player) for other in range(history.players))
        events: list[Event] = [replace(history.started, bag=getrandbits(32)), *filter(None, [history.joined])]
        events += [*history.steps[:step], Aided(0.0, Aids(levels, hints=True))]
        super().__init__(settings=replace(table.settings, turn_seconds=0), events=events)
        if table.computer:
            table.computer.serve(self)

    def submit(self, command: Command) -> None:
        """It has no thread of its own."""
        super().submit(command)
        self.obey()
