"""How well a state of the game fits an observation of the table."""

from collections.abc import Container
from typing import NamedTuple

from companion.rules import CENTRE, Move, Phase, State, Tiles, Tiling
from companion.rules.draft import replaced
from companion.tracker.model.boards import BoardModel, Tidying
from companion.tracker.model.mismatches import Area, Mismatch, Mismatches, row_mismatch
from companion.tracker.model.observation import Observation
from companion.tracker.model.tiles import shared, without


class ColumnChoice(NamedTuple):
    """One way for a player to tile every full line."""

    cost: float
    columns: tuple[Tiling, ...]


class Expectation(NamedTuple):
    """A state, with the ways in which the table may lag behind it."""

    state: State
    leftovers: tuple[Tiles, ...]  # for each factory: those that may still lie on it
    tidying: tuple[Tidying | None, ...]  # for each player
    held: Tiles = ()  # leftovers that may be in a hand

    @staticmethod
    def of(state: State) -> "Expectation":
        """With no lag."""
        return Expectation(state, ((),) * len(state.factories), (None,) * state.players)


def leftovers_after(leftovers: tuple[Tiles, ...], before: State, move: Move) -> tuple[Tiles, ...]:
    if move.source < 0:
        return leftovers
    return replaced(leftovers, move.source, tuple([t for t in before.factories[move.source] if t != move.colour]))


class TableFit:
    """Misfits against one observation. A misfit is the cost of believing an expectation, given what was seen."""

    def __init__(self, model: BoardModel, observation: Observation) -> None:
        self.model, self.game, self.observation = model, model.game, observation
        self.params = model.params
        self._placements: dict[object, list[tuple[float, Move]]] = {}

    # Misfits

    def total(self, expected: Expectation) -> float:
        return self.offer(expected) + sum([self.board(expected, player) for player in range(expected.state.players)])

    def board(self, expected: Expectation, player: int) -> float:
        seen = self.observation.boards[player]
        return self.model.misfit(expected.state, player, seen, expected.tidying[player]) if seen else 0.0

    def shortfall(self, state: State, player: int) -> float:
        """The part of a board's misfit that no further move of this round could mend."""
        seen = self.observation.boards[player]
        return self.model.shortfall(state, player, seen) if seen else 0.0

    def mendable(self, expected: Expectation, player: int) -> float:
        """The rest of it."""
        return self.board(expected, player) - self.shortfall(expected.state, player)

    def offer(self, expected: Expectation) -> float:
        """The misfit of the factories and the centre. Between rounds, a deal may be under way."""
        state, observation, centre = expected.state, self.observation, self.observation.centre
        if state.phase is not Phase.DRAFT:
            return centre.cost(()) if centre else 0.0
        key = state.factories, state.centre, state.marker is None, expected.leftovers, expected.held
        cost = observation.cache.get(key)
        if cost is None:
            factories, least, most = self._offered(expected)
            cost = 0.0
            for row, tiles, dealt in zip(observation.factories, factories, state.factories, strict=True):
                if row:
                    cost += row.cost(tiles) + (self.params.untidy.late_leftovers if tiles != dealt else 0.0)
            if centre:
                cost += centre.between(least, most)
                absent, present = (
                    min(self.params.untidy.marker_astray, max(0.0, -centre.marker)),
                    max(0.0, centre.marker),
                )
                cost += absent if state.marker is None else present
            observation.cache[key] = cost
        return cost

    def _offered(self, expected: Expectation) -> tuple[list[Tiles], Tiles, Tiles]:
        """What each factory should hold, and the least and the most in the centre."""
        factories, centre, unsure = list(expected.state.factories), expected.state.centre, expected.held
        for index, (row, leftovers) in enumerate(zip(self.observation.factories, expected.leftovers, strict=True)):
            if leftovers and row is None:
                unsure += leftovers
            elif leftovers and row is not None and row.seen:
                factories[index] = shared(shared(row.seen, leftovers), centre)
                centre = without(centre, factories[index])
        return factories, without(centre, unsure) if unsure else centre, centre

    # Where they come from

    def tiles_astray(self, mismatches: Mismatches) -> int:
        """How many tiles are out of place, leaving aside walls and a miscount of the centre."""
        return sum(
            max(0, mismatch.size - self.params.count.misread_tiles) if mismatch.area is Area.CENTRE else mismatch.size
            for mismatch in mismatches
            if mismatch.area is not Area.WALL
        )

    def blamable(self, mismatches: Mismatches, outvoted: Container[Mismatch]) -> Mismatches:
        """Those that are more than an unsure cell. A light that tints one tile tints its neighbours, so doubts about
        colours do not add up."""
        return {
            each: cost
            for each, cost in mismatches.items()
            if cost >= self.params.plain.noticed * (each.size if len(each.extra) == len(each.missing) else 1)
            and each not in outvoted
        }

    def mismatches(self, expected: Expectation) -> Mismatches:
        found: Mismatches = {}
        state, centre = expected.state, self.observation.centre
        for player, seen in enumerate(self.observation.boards):
            if seen and self.board(expected, player):
                found |= self.model.mismatches(state, player, seen, expected.tidying[player])
        if state.phase is Phase.DRAFT and self.offer(expected):
            factories, least, most = self._offered(expected)
            for index, (row, tiles) in enumerate(zip(self.observation.factories, factories, strict=True)):
                found |= row_mismatch(Area.FACTORY, None, "", index, row, tiles, tiles) if row else {}
            found |= row_mismatch(Area.CENTRE, None, "", CENTRE, centre, least, most) if centre else {}
        return found

    def gains(self, expected: Expectation, player: int) -> dict[int, Tiles]:
        """Each destination on a board at which something has happened, with the new tiles that lie there."""
        seen = self.observation.boards[player]
        return self.model.gains(expected.state, player, seen, expected.tidying[player]) if seen else {}

    def any_gains(self, expected: Expectation) -> bool:
        return any(self.gains(expected, player) for player in range(expected.state.players))

    # What follows from a move

    def placements(self, state: State, source: int, colour: str) -> list[tuple[float, Move]]:
        """The legal ways to place a take, each with what it adds to the board's shortfall, the least first.

        Takes of the same size share their moves, so a move's source may be another's.
        """
        player, marker = state.turn, source == CENTRE and state.marker is None
        key = player, state.boards[player], colour, state.source(source).count(colour), marker
        if key not in self._placements:
            before, moves = self.shortfall(state, player), self.game.placements(state, player, source, colour)
            added = [self.shortfall(self.game.apply(state, move), player) - before for move in moves]
            self._placements[key] = sorted(zip(added, moves, strict=True), key=lambda pair: pair[0])
        return self._placements[key]

    def after(self, expected: Expectation, move: Move) -> Expectation:
        state = self.game.apply(expected.state, move)
        if state.phase is Phase.TILING:
            return self.tiled(state)
        return Expectation(state, leftovers_after(expected.leftovers, expected.state, move), expected.tidying)

    def tiled(self, ended: State, given: tuple[Tiling, ...] = ()) -> Expectation:
        """The round is over, with the columns that fit best."""
        state = self.game.end_round(ended, self.best_columns(ended, given))
        tidying = tuple(self.model.tidying(ended, player) for player in range(ended.players))
        return Expectation(state, ((),) * len(ended.factories), tidying)

    def best_columns(self, ended: State, given: tuple[Tiling, ...] = ()) -> tuple[Tiling, ...]:
        return tuple(step for p in range(ended.players) for step in self.column_choices(ended, p, given)[0].columns)

    def column_choices(self, ended: State, player: int, given: tuple[Tiling, ...] = ()) -> list[ColumnChoice]:
        """A player's likeliest ways of tiling that include the `given` columns, the best first."""
        seen, given = self.observation.boards[player], tuple(step for step in given if step.player == player)
        cache, key = seen.cache if seen else {}, ("columns", ended.boards[player], given)
        if key not in cache:
            done, level = list[ColumnChoice](), [ColumnChoice(0.0, given)]
            while level:
                longer = []
                for cost, columns in level:
                    if (choice := self.game.next_choice(ended, player, columns)) is None:
                        done.append(ColumnChoice(cost, tuple(sorted(columns))))
                        continue
                    for step in (Tiling(player, choice.line, column) for column in choice.columns):
                        against = self.model.tiling_cost(ended, step, seen) if seen else 0.0
                        longer.append(ColumnChoice(cost + against, (*columns, step)))
                longer.sort(key=lambda way: (way.cost + self.model.blocking(ended, way.columns, seen), way))
                level = longer[: self.params.limit.tilings]
            cache[key] = sorted(done)
        choices: list[ColumnChoice] = cache[key]
        return choices
