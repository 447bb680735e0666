"""How well a state of the game fits a view of the table."""

from typing import NamedTuple

from companion.rules import CENTRE, Move, Phase, State, Tiles, Tiling
from companion.rules.draft import replaced
from companion.tracker.evidence import shared, without
from companion.tracker.habits import Habits, Lag, Oddities, oddity
from companion.tracker.view import View

LATE = 0.3  # leftovers have not been pushed to the centre yet
MARKER_ASTRAY = 1.0  # nobody put the marker back in the centre
MOST_WAYS = 6
ALLOWANCE = 2000

Way = tuple[float, tuple[Tiling, ...]]


class Scene(NamedTuple):
    """A state, with the ways in which the table may lag behind it."""

    state: State
    spill: tuple[Tiles, ...]  # for each factory: leftovers that may still lie on it
    lags: tuple[Lag | None, ...]  # for each player
    loose: Tiles = ()  # leftovers that may be in a hand


def fresh_scene(state: State) -> Scene:
    return Scene(state, ((),) * len(state.factories), (None,) * state.players)


def spilt(spill: tuple[Tiles, ...], before: State, move: Move) -> tuple[Tiles, ...]:
    if move.source < 0:
        return spill
    return replaced(spill, move.source, tuple([t for t in before.factories[move.source] if t != move.colour]))


class Fit:
    def __init__(self, habits: Habits, view: View) -> None:
        self.habits, self.game, self.view = habits, habits.game, view
        self._placements: dict[object, list[tuple[float, Move]]] = {}
        self.effort = 0  # how many moves and deeds have been tried
        self.allowance = ALLOWANCE  # past this, searches stop short
        self._billed = 0

    def unbilled(self) -> int:
        """The effort made since this was last asked."""
        effort, self._billed = self.effort - self._billed, self.effort
        return effort

    def after(self, scene: Scene, move: Move) -> Scene:
        self.effort += 1
        state = self.game.apply(scene.state, move)
        if state.phase is Phase.TILING:
            return self.tiled(state)
        return Scene(state, spilt(scene.spill, scene.state, move), scene.lags)

    def ways(self, ended: State, player: int, given: tuple[Tiling, ...] = ()) -> list[Way]:
        """A player's likeliest ways of tiling with the cost of each, the best first."""
        board, given = self.view.boards[player], tuple(step for step in given if step.player == player)
        known, key = board.known if board else {}, ("ways", ended.boards[player], given)
        if key not in known:
            done, level = list[Way](), [(0.0, given)]
            while level:
                longer = []
                for cost, way in level:
                    if (choice := self.game.next_choice(ended, player, way)) is None:
                        done.append((cost, tuple(sorted(way))))
                        continue
                    for step in (Tiling(player, choice.line, column) for column in choice.columns):
                        longer.append(
                            (cost + (self.habits.tiling_cost(ended, step, board) if board else 0), (*way, step))
                        )
                level = sorted(longer)[:MOST_WAYS]
            known[key] = sorted(done)
        ways: list[Way] = known[key]
        return ways

    def tiled(self, ended: State, given: tuple[Tiling, ...] = ()) -> Scene:
        """The round is over, with the columns that fit best."""
        players = range(ended.players)
        tiling = [step for player in players for step in self.ways(ended, player, given)[0][1]]
        lags = tuple(self.habits.lag(ended, player) for player in players)
        return Scene(self.game.end_round(ended, tiling), ((),) * len(ended.factories), lags)

    def board(self, scene: Scene, player: int) -> float:
        view = self.view.boards[player]
        return self.habits.misfit(scene.state, player, view, scene.lags[player]) if view else 0.0

    def shortfall(self, state: State, player: int) -> float:
        view = self.view.boards[player]
        return self.habits.shortfall(state, player, view) if view else 0.0

    def placements(self, state: State, source: int, colour: str) -> list[tuple[float, Move]]:
        """The legal ways to place a take, each with what it adds to the board's shortfall, the least first.

        Takes of the same size share their moves, so a move's source may be another's.
        """
        player = state.turn
        key = (
            player,
            state.boards[player],
            colour,
            state.source(source).count(colour),
            source == CENTRE and state.marker is None,
        )
        if key not in self._placements:
            before, moves = self.shortfall(state, player), self.game.placements(state, player, source, colour)
            shorts = [self.shortfall(self.game.apply(state, move), player) - before for move in moves]
            self._placements[key] = sorted(zip(shorts, moves, strict=True), key=lambda pair: pair[0])
        return self._placements[key]

    def gains(self, scene: Scene, player: int) -> dict[int, Tiles]:
        view = self.view.boards[player]
        return self.habits.gains(scene.state, player, view, scene.lags[player]) if view else {}

    def _expected(self, scene: Scene) -> tuple[list[Tiles], Tiles, Tiles]:
        """What each factory should hold, and the least and the most in the centre."""
        factories, centre, unsure = list(scene.state.factories), scene.state.centre, scene.loose
        for index, (row, spill) in enumerate(zip(self.view.factories, scene.spill, strict=True)):
            if spill and row is None:
                unsure += spill
            elif spill and row is not None and row.seen:
                factories[index] = shared(shared(row.seen, spill), centre)
                centre = without(centre, factories[index])
        return factories, without(centre, unsure) if unsure else centre, centre

    def offer(self, scene: Scene) -> float:
        """The misfit of the factories and the centre. Between rounds, a deal may be under way."""
        state, view = scene.state, self.view
        if state.phase is not Phase.DRAFT:
            return view.centre.cost(()) if view.centre else 0.0
        key = state.factories, state.centre, state.marker is None, scene.spill, scene.loose
        cost = view.known.get(key)
        if cost is None:
            factories, least, most = self._expected(scene)
            cost = 0.0
            for row, tiles, dealt in zip(view.factories, factories, state.factories, strict=True):
                if row:
                    cost += row.cost(tiles) + (LATE if tiles != dealt else 0.0)
            if view.centre:
                marker = view.centre.marker
                cost += view.centre.between(least, most)
                cost += min(MARKER_ASTRAY, max(0.0, -marker)) if state.marker is None else max(0.0, marker)
            view.known[key] = cost
        return cost

    def total(self, scene: Scene) -> float:
        return self.offer(scene) + sum([self.board(scene, player) for player in range(scene.state.players)])

    def oddities(self, scene: Scene) -> Oddities:
        found: Oddities = {}
        state, view = scene.state, self.view
        for player, board in enumerate(view.boards):
            if board and self.board(scene, player):
                found |= self.habits.oddities(state, player, board, scene.lags[player])
        if state.phase is Phase.DRAFT and self.offer(scene):
            factories, least, most = self._expected(scene)
            for index, (row, tiles) in enumerate(zip(view.factories, factories, strict=True)):
                found |= oddity(None, "heap", index, row, tiles, tiles) if row else {}
            found |= oddity(None, "heap", CENTRE, view.centre, least, most) if view.centre else {}
        return found
