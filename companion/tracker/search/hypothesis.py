"""A hypothesis: one way in which the table could have come to look as it does."""

from typing import NamedTuple

from companion.rules import Move, Phase, State, Violation
from companion.tracker.model.fit import Expectation
from companion.tracker.search.irregular import IrregularMove


class Hypothesis(NamedTuple):
    cost: float  # its prior, and its misfit
    moves: tuple[Move, ...]  # legal, from the first open move
    expected: Expectation  # the table that it ends with
    irregular: IrregularMove | None = None  # what came after the moves
    played_on: int = 0  # turns made after a mistake; the end of the round counts as two

    @property
    def state(self) -> State:
        return self.expected.state

    @property
    def drafting(self) -> bool:
        """The round goes on."""
        return self.expected.state.phase is Phase.DRAFT

    @property
    def violation(self) -> Violation | None:
        return self.irregular.violation if self.irregular else None


def resumes(recorded: tuple[Move, ...], moves: tuple[Move, ...], irregular: IrregularMove) -> bool:
    """Whether an irregular move after `moves` is the last recorded move, taken up again."""
    return bool(recorded) and moves == recorded[:-1] and irregular.move.take == recorded[-1].take
