"""What the policy knows while it judges one reading."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from companion.history import History
from companion.tracker.decisions import Decision
from companion.tracker.ledger import Ledger
from companion.tracker.policy.timers import Timers
from companion.tracker.search.hypotheses import HypothesisSearch

Decisions: TypeAlias = Iterator[Decision]


class NextGame(NamedTuple):
    """What people have asked for, for each game that the camera starts."""

    game: str | None  # it overrides the camera's opinion
    names: tuple[str, ...]  # clockwise from the camera's first board
    options: Mapping[str, object]


class Situation:
    """`Tracker` keeps it up to date between decisions. No command changes it during a judgement."""

    def __init__(self, ledger: Ledger, next_game: NextGame) -> None:
        self.ledger, self.next_game, self.now = ledger, next_game, 0.0
        self.timers = Timers()
        self.search: HypothesisSearch | None = None  # the latest, from which decisions are being made

    @property
    def history(self) -> History:
        return self.ledger.game
