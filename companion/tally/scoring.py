"""From seated sights to the cheapest reading of the whole game, and from that to a sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from companion.rules import Cell, Phase, State, total
from companion.tally.floors import Floors, floors_together
from companion.tally.photos import Photo, Sight, size_of, surely, tiles_in
from companion.tally.rows import RowPath, Ruleset, paths
from companion.tally.runs import TRACK, Run, state_of
from companion.tally.seating import Seating, alone, sight_in, surplus
from companion.tally.sheet import ScoredBoard, Sheet, SheetFlag, SheetNote, SheetRound

LATE_TILES = 2  # on the first photos' walls, for the game to have begun before them: one may be a misread
MISSED_TILES = 3  # too many on the walls together, for a round to have been missed even if one wall has none


class Stretch(NamedTuple):
    """The rounds of a run."""

    player: int
    first: int
    count: int  # type: ignore[assignment]
    late: bool  # it does not begin with the game


class Scoring:
    """Here a round is one set of photos. A set that shows tiled walls is evidence, but no round of the sheet."""

    def __init__(self, rules: Ruleset, photos: Mapping[int, Photo], seating: Seating) -> None:
        self.rules, self.seating, self._size = rules, seating, size_of(rules.game)
        self.sights = [tuple(sight_in(photos, slot) for slot in slots) for slots in seating.rounds]
        self.floors = [floors_together(rules.game, sights) for sights in self.sights]
        self._breaks = [self._follows_a_gap(index) for index in range(len(self.sights))]
        self.runs: dict[Stretch, Run] = {}
        self.from_cube: set[Stretch] = set()
        self.unknown: set[Stretch] = set()  # the score with which it starts
        for stretch in self._stretches():
            self.runs[stretch] = self._likeliest(stretch)
        self.chosen = [next(iter(floors)) for floors in self.floors]
        self._heed_cubes()
        self.played = [index for index in range(len(self.sights)) if self._is_a_round(index)]

    def _follows_a_gap(self, index: int) -> bool:
        """Its walls have more tiles than the photos before it account for."""
        if index == 0:
            return sum(len(sight.wall(self._size)) for sight in self.sights[0] if sight) >= LATE_TILES or any(
                sight and sight.before for sight in self.sights[0]
            )
        pairs = zip(self.sights[index - 1], self.sights[index], strict=True)
        extra = [surplus(self.rules, earlier, later) for earlier, later in pairs if earlier and later]
        return sum(extra) >= (LATE_TILES if all(extra) else MISSED_TILES) and 2 * sum(map(bool, extra)) >= len(extra)

    def _stretches(self) -> Iterator[Stretch]:
        for player in range(self.seating.players):
            seen = [index for index, sights in enumerate(self.sights) if sights[player]]
            starts = [index for index in seen if index - 1 not in seen or self._breaks[index]]
            for first, until in pairwise([*starts, len(self.sights)]):
                count = sum(first <= index < until for index in seen)
                yield Stretch(player, first, count, first > 0 or self._breaks[0])

    def paths(self, stretch: Stretch, row: int) -> Mapping[RowPath, float]:
        return paths(self.rules, self._sights_of(stretch), row, stretch.late)

    def _sights_of(self, stretch: Stretch) -> tuple[Sight, ...]:
        rounds = self.sights[stretch.first : stretch.first + stretch.count]
        return tuple(sight for sights in rounds if (sight := sights[stretch.player]))

    def _likeliest(self, stretch: Stretch) -> Run:
        rows = tuple(next(iter(self.paths(stretch, row))) for row in range(self._size))
        floors = (next(iter(ways))[stretch.player] for ways in self.floors[stretch.first :][: stretch.count])
        run = Run(self.rules, self._sights_of(stretch), rows, tuple(floors))
        if not stretch.late or run.sights[0].before is not None:
            return run
        earlier = [other for own, other in self.runs.items() if own.player == stretch.player]
        cube, walled = run.sights[0].cube, any(any(path[0].wall) for path in rows)
        if not walled and self.rules.game.floor_costs:
            return run
        if not cube or (earlier and cube == earlier[-1].sights[-1].cube):
            self.unknown.add(stretch)
            return replace(run, before=earlier[-1].rounds[-1].score if earlier else 0)
        self.from_cube.add(stretch)
        before = cube - self.bonus(run) if run.sights[0].bonuses_counted else cube
        if before + TRACK <= _most_points(rows):
            self.unknown.add(stretch)  # the cube may have gone round
        return replace(run, before=max(before, 0))

    def bonus(self, run: Run) -> int:
        return total(self.rules.game.bonuses(run.ended, 0))

    def _heed_cubes(self) -> None:
        """Take another reading wherever the cubes make it the cheaper."""
        for stretch, run in self.runs.items():
            for row in range(self._size):
                if run.cube_cost:
                    run = min(self.rivals(stretch, row), key=lambda rival: rival[1])[0]
                    self.runs[stretch] = run
        for index in range(len(self.sights)):
            if any(run.cube_cost for _, run in self.at(index)):
                self.chosen[index], runs, _ = min(self.rival_floors(index), key=lambda rival: rival[2])
                self.runs |= runs

    def rivals(self, stretch: Stretch, row: int) -> list[tuple[Run, float]]:
        """The run with each reading of this row, and what that costs."""
        rivals = ((self.runs[stretch].with_row(row, path), extra) for path, extra in self.paths(stretch, row).items())
        return [(run, extra + run.cube_cost) for run, extra in rivals]

    def rival_floors(self, index: int) -> list[tuple[Floors, dict[Stretch, Run], float]]:
        """Each reading of this round's floors, the runs that it makes, and what it costs."""
        rivals, made = [], {}
        for floors, extra in self.floors[index].items():
            for own, run in self.at(index):
                if (own, floors[own.player]) not in made:
                    made[own, floors[own.player]] = run.with_floor(index - own.first, floors[own.player])
            runs = {own: made[own, floors[own.player]] for own, _ in self.at(index)}
            rivals.append((floors, runs, extra + sum(run.cube_cost for run in runs.values())))
        return rivals

    def at(self, index: int) -> list[tuple[Stretch, Run]]:
        """The runs that pass through a round."""
        return [(own, run) for own, run in self.runs.items() if own.first <= index < own.first + own.count]

    def idle(self, index: int) -> bool:
        return all(run.idle(index - own.first) for own, run in self.at(index))

    def _is_a_round(self, index: int) -> bool:
        starts = any(own.late and own.first == index for own, _ in self.at(index))
        return starts or not self.idle(index)

    def shown_as(self, index: int) -> int:
        """The sheet's round for this set of photos."""
        return max(sum(played <= index for played in self.played) - 1, 0)

    # The sheet

    def sheet(self, names: Sequence[str], ended: bool) -> Sheet:
        game, players, rounds, number = self.rules.game, self.seating.players, [], -1
        notes: list[SheetNote] = []
        for index in self.played:
            boards = {own.player: self._board(own, run, index) for own, run in self.at(index)}
            least = game.earliest_round(state_of(self.rules, [b.cells for b in boards.values()], [0] * len(boards)))
            number = max(number + 1 + (index > 0 and self._breaks[index]), least if self._breaks[index] else 0)
            rounds.append(SheetRound(number, tuple(boards.get(player) for player in range(players))))
        for shown, round_ in enumerate(rounds[:-1]):
            notes += [SheetNote(shown, player, "missed") for player, board in enumerate(round_.boards) if not board]
            if (state := self._after(round_)) and state.phase is Phase.OVER:
                notes.append(SheetNote(shown, None, "over"))
        flags = []
        for own, run in self.runs.items() if rounds else ():
            for index, violation in run.violations():
                flags.append(
                    SheetFlag(self.shown_as(own.first + index), own.player, violation._replace(player=own.player))
                )
            if own in self.from_cube - self.unknown:
                notes.append(SheetNote(self.shown_as(own.first), own.player, "from-cube", run.sights[0].cube))
            for index in (index for index, wrong in run.miscounts() if wrong and own not in self.unknown):
                seen, expected = run.sights[index].cube, run.rounds[index - 1].score
                notes.append(SheetNote(self.shown_as(own.first + index), own.player, "cube", seen, expected))
        flags.sort(key=lambda flag: flag[:2])
        notes.sort(key=lambda note: note.round)
        named = (*names, *[""] * players)[:players]
        sheet = Sheet(game, self.rules.options, named, tuple(rounds), tuple(flags), tuple(notes))
        if not rounds or not (state := self._after(rounds[-1])) or not (ended or state.phase is Phase.OVER):
            return sheet
        bonuses = tuple(game.bonuses(state, player) for player in range(players))
        return replace(sheet, bonuses=bonuses, winners=game.winners(state) if players > 1 else (0,))

    def _after(self, round_: SheetRound) -> State | None:
        """The game once this round's walls are tiled, if every board was seen."""
        boards = [board for board in round_.boards if board]
        if len(boards) < len(round_.boards):
            return None
        state = state_of(
            self.rules, [board.cells for board in boards], [board.before for board in boards], round_.number
        )
        return self.rules.game.end_round(state, [step for board in boards for step in board.tiling])

    def _board(self, own: Stretch, run: Run, index: int) -> ScoredBoard:
        game, sight, scored = self.rules.game, run.sights[index - own.first], run.rounds[index - own.first]
        seen, settled = alone(self.rules, sight), list[Cell]()
        for row in range(self._size):
            for column in range(self._size):
                cell = "wall", row, column
                settled += [cell] * (scored.cells.get(cell, "") != (surely(sight.chances(cell)) or seen.get(cell, "")))
            if tiles_in(game, seen, ("lines", row)) != tiles_in(game, scored.cells, ("lines", row)):
                settled += [("lines", row, column) for column in range(row + 1)]
        tiling = tuple(step._replace(player=own.player) for step in scored.tiling)
        spot = self.seating.rounds[index][own.player][-1]
        return ScoredBoard(
            scored.cells, scored.before, scored.reasons, tiling, spot, sight.at, sight.cube, tuple(settled)
        )


def _most_points(rows: Sequence[RowPath]) -> int:
    """No order of placing a run's first wall scores more: each run of tiles at best grew one tile at a time."""
    wall = [path[0].wall for path in rows]
    lengths = (len(list(run)) for tiles in (*wall, *zip(*wall, strict=True)) for on, run in groupby(tiles, bool) if on)
    return sum(length * (length + 1) // 2 for length in lengths) - sum(map(bool, (t for row in wall for t in row))) // 2
