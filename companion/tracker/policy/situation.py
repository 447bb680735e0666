"""What the policy knows while it judges one reading."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from companion.history import History
from companion.history.flags import Flag
from companion.match import Ledger, NextGame
from companion.tracker.decisions import AsItLies, Decision, Topic
from companion.tracker.params import Parameters
from companion.tracker.policy.timers import Timers
from companion.tracker.search.hypotheses import HypothesisSearch

Decisions: TypeAlias = Iterator[Decision]


class RaisedFlag(NamedTuple):
    number: int  # in the flag log
    turns: int  # how many the game had when it was raised
    as_it_lies: AsItLies


class Situation:
    """The camera's witness keeps it up to date between decisions. No command changes it during a judgement."""

    def __init__(self, ledger: Ledger, next_game: NextGame, params: Parameters) -> None:
        self.params = params
        self.ledger, self.next_game, self.now = ledger, next_game, 0.0
        self.raised: Mapping[Topic, RaisedFlag] = {}  # oldest first
        self.left_standing: frozenset[Topic] = frozenset()
        self.timers = Timers()
        self.search: HypothesisSearch | None = None  # the latest, from which decisions are being made

    @property
    def history(self) -> History:
        return self.ledger.game

    @property
    def flags(self) -> dict[Topic, Flag]:
        return {topic: self.ledger.flag_log[raised.number] for topic, raised in self.raised.items()}
