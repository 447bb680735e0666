"""What the computer has chosen, and whether that is what was laid on the table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from companion.history import Event, Flagged, History, Moved, Tiled
from companion.history.flags import Flag
from companion.rules import Move, Phase, State, Tiling, Violation
from companion.rules.verdicts import NOT_AS_PLANNED

if TYPE_CHECKING:
    from companion.match.ledger import Ledger


class Plan(NamedTuple):
    step: int  # how many the game had
    state: State
    move: Move | None
    tiling: tuple[Tiling, ...]

    @property
    def player(self) -> int:
        return self.move.player if self.move else self.tiling[0].player

    def columns_due(self, history: History) -> list[Tiling]:
        laid = {column[:2] for column in history.tiling}
        return [column for column in self.tiling if column[:2] not in laid]

    def is_due(self, history: History) -> bool:
        """It has still to be laid. It outlasts an adjusted score, and an undo of its being laid."""
        same = history.state._replace(scores=self.state.scores) == self.state
        return same and bool(history.aids.level(self.player)) and bool(self.move or self.columns_due(history))


def awaited(ledger: "Ledger") -> int | None:
    """The computer's seat whose decision is needed."""
    if (history := ledger.history) is None or not history.by_moves or not any(history.aids.levels):
        return None
    game, state = history.game, history.state
    players = [state.turn] if state.phase is Phase.DRAFT else []
    if state.phase is Phase.TILING:
        players = [player for player in range(state.players) if game.tilings(state, player, history.tiling)[1:]]
    planned = {plan.player for plan in ledger.plans_due}
    return next((player for player in players if history.aids.level(player) and player not in planned), None)


def _alike(history: History, state: State, move: Move) -> object:
    """Two factories with the same tiles are as good as one another."""
    return move.takes and (move.source >= 0, state.source(move.source)), history.game.in_usual_spaces(move)[2:]


def departure(history: History, plan: Plan) -> tuple[int, Flag] | None:
    """The step in which the camera saw something else laid, and its flag."""
    game, player = history.game, plan.player
    for index, (step, before, after, ended, _) in enumerate(history.entries[plan.step :], plan.step):
        if before.key != plan.state.key or not isinstance(step, Moved | Tiled) or step.by_hand:
            continue
        if (
            isinstance(step, Moved)
            and plan.move
            and _alike(history, before, step.move) != _alike(history, before, plan.move)
        ):
            seen, meant = game.cells(ended or after, player), game.cells(game.apply(before, plan.move), player)
            wrong, right = (
                tuple(cell for cell in own if own[cell] != other.get(cell))
                for own, other in ((seen, meant), (meant, seen))
            )
            source = plan.move.source if plan.move.takes else None
            return index, Flag(
                0.0, Violation(NOT_AS_PLANNED, player), wrong, right, source, tuple(seen.items()), move=plan.move
            )
        for _, line, column in plan.tiling if isinstance(step, Tiled) else ():
            if isinstance(step, Tiled) and step.tiling[:2] == (player, line) and step.tiling.column != column:
                wrong, right = (((game.wall_zone, line, at),) for at in (step.tiling.column, column))
                seen = {**game.cells(before, player), wrong[0]: game.cells(before, player)[game.target_zone, line, 0]}
                return index, Flag(
                    0.0,
                    Violation(NOT_AS_PLANNED, player, line=line, column=column),
                    wrong,
                    right,
                    seen=tuple(seen.items()),
                )
    return None


def flag_changes(ledger: "Ledger", now: float) -> Iterator[Event]:
    """A flag stands until the table is put right, or somebody plays on."""
    history = ledger.game
    found = [own for plan in ledger.plans if (own := departure(history, plan))]
    last_move = history.turns[-1].index if history.turns else -1
    standing = [flag for index, flag in found if index >= last_move and not history.over]
    for number, flag in enumerate(ledger.flag_log):
        bare = replace(flag, time=0.0, cleared=None, stood=False, denied=False)
        if bare in standing and (flag.cleared is None or flag.stood):
            standing.remove(bare)
        elif flag.code is NOT_AS_PLANNED and flag.cleared is None:
            yield Flagged(now, number, replace(flag, cleared=now, stood=any(bare == own for _, own in found)))
    for number, flag in enumerate(standing, len(ledger.flag_log)):
        yield Flagged(now, number, replace(flag, time=now))
