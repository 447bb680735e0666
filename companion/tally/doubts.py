"""What to ask. A reading that comes close to the best is asked about only if it changes a score, a wall or a flag."""

from collections.abc import Iterator, Sequence

from companion.rules import MARKER, Tiles, Tiling, total
from companion.tally import costs
from companion.tally.photos import Spot, size_of
from companion.tally.runs import Run
from companion.tally.scoring import Scoring, Stretch
from companion.tally.seating import Seating
from companion.tally.sheet import Doubt

MOST_ANSWERS = 8


def doubts(scoring: Scoring, seatings: Sequence[Seating], finished: bool) -> tuple[Doubt, ...]:
    """Round by round, but whose board is whose comes first, as all else rests on it."""
    if not scoring.played:
        return ()
    found: list[Doubt] = []
    for stretch, run in scoring.runs.items():
        if stretch in scoring.unknown:
            found.append(Doubt("score", scoring.shown_as(stretch.first), stretch.player, _spot(scoring, stretch, 0)))
        found += filter(None, (_about_row(scoring, stretch, row) for row in range(size_of(scoring.rules.game))))
        found += _about_columns(scoring, stretch, run)
    for index in scoring.played:
        found += _about_floors(scoring, index)
    if finished:
        found += _about_bonuses(scoring)
    return (*_about_owners(scoring, seatings), *sorted(found, key=lambda doubt: doubt.round))


def _spot(scoring: Scoring, stretch: Stretch, index: int) -> tuple[Spot]:
    return (scoring.seating.rounds[stretch.first + index][stretch.player][-1],)


def _about_owners(scoring: Scoring, seatings: Sequence[Seating]) -> Iterator[Doubt]:
    best = seatings[0]
    close = [seating.owners for seating in seatings if seating.cost < best.cost + costs.MARGIN]
    for spot in sorted(close[0]):
        if len(answers := tuple(dict.fromkeys(owners[spot] for owners in close))) > 1:
            index = next(index for index, slots in enumerate(best.rounds) if spot in slots[answers[0]])
            yield Doubt("owner", scoring.shown_as(index), answers[0], (spot,), answers)
            return


def _about_row(scoring: Scoring, stretch: Stretch, row: int) -> Doubt | None:
    run, rivals = scoring.runs[stretch], sorted(scoring.rivals(stretch, row), key=lambda rival: rival[1])
    close = [rival for rival, cost in rivals if cost < rivals[0][1] + costs.MARGIN and rival.rows != run.rows]
    if not (differing := [rival.rows[row] for rival in close if rival.outcome != run.outcome]):
        return None
    own = run.rows[row]
    places = [(i, part) for i in range(len(own)) for part in (0, 1) if own[i][part] != differing[0][i][part]]
    # Where a line is full in only one of the readings, that is what players will remember.
    index, part = next(
        ((i, p) for i, p in places if p and max(len(own[i][p]), len(differing[0][i][p])) > row), places[0]
    )
    answers = tuple(dict.fromkeys(path[index][part] for path in (own, *differing)))[:MOST_ANSWERS]
    zone = ("wall", "lines")[part]
    columns = (
        range(row + 1) if part else [c for c, tiles in enumerate(zip(*answers, strict=True)) if len(set(tiles)) > 1]
    )
    cells, shown = tuple((zone, row, column) for column in columns), scoring.shown_as(stretch.first + index)
    return Doubt(zone, shown, stretch.player, _spot(scoring, stretch, index), answers, row, cells)


def _about_columns(scoring: Scoring, stretch: Stretch, run: Run) -> Iterator[Doubt]:
    """No later photo shows where the tiles of a run's last round went."""
    game, index = scoring.rules.game, stretch.count - 1
    last, given = run.rounds[index], run.columns(index)

    def worth(way: Sequence[Tiling]) -> tuple[int, int]:
        return total(game.round_reasons(last.state, 0, way)), game.final_scores(game.end_round(last.state, way))[0]

    for number, step in enumerate(last.tiling):
        choice = game.next_choice(last.state, 0, last.tiling[:number])
        if step.line in given or choice is None or choice.line != step.line:
            continue
        others = [column for column in choice.columns if column != step.column]
        told = [Tiling(0, line, column) for line, column in given.items() if line > step.line]
        ways = ((*last.tiling[:number], step._replace(column=column), *told) for column in others)
        if others and (number + 1 < len(last.tiling) or any(worth(way) != worth(last.tiling) for way in ways)):
            cells = tuple(("wall", step.line, column) for column in choice.columns)
            shown, spots = scoring.shown_as(stretch.first + index), _spot(scoring, stretch, index)
            yield Doubt("column", shown, stretch.player, spots, (step.column, *others), step.line, cells)


def _about_floors(scoring: Scoring, index: int) -> Iterator[Doubt]:
    if scoring.idle(index):
        return
    chosen, shown, rivals = scoring.chosen[index], scoring.shown_as(index), scoring.rival_floors(index)
    least = min(cost for _, _, cost in rivals)
    close = [(floors, runs) for floors, runs, cost in sorted(rivals, key=lambda r: r[2]) if cost < least + costs.MARGIN]
    lost = not any(MARKER in floor for floor in chosen)
    holders: list[int] = []
    for stretch, run in scoring.at(index):
        player = stretch.player
        others = [floors[player] for floors, runs in close if runs[stretch].outcome != run.outcome]
        holders += [player] * (lost and (*chosen[player], MARKER) in others)
        by_length: dict[int, Tiles] = {len(chosen[player]): chosen[player]}
        for floor in others:
            if not (lost and floor[-1:] == (MARKER,)):
                by_length.setdefault(len(floor), floor)
        if len(by_length) > 1:
            cells = tuple(("floor", 0, column) for column in range(min(by_length), max(by_length)))
            answers = tuple(by_length.values())[:MOST_ANSWERS]
            yield Doubt("floor", shown, player, _spot(scoring, stretch, index - stretch.first), answers, cells=cells)
    if holders:
        spots = tuple(slot[-1] for slot in scoring.seating.rounds[index])
        yield Doubt("marker", shown, None, spots, (None, *range(len(spots))))


def _about_bonuses(scoring: Scoring) -> Iterator[Doubt]:
    """A photo of tiled walls does not say whether the cubes have been moved for the end bonuses too."""
    index = scoring.played[-1]
    runs = [run for stretch, run in scoring.at(index) if stretch in scoring.from_cube and stretch.first == index]
    untold = all(run.sights[0].bonuses_counted is None for run in runs)
    if scoring.idle(index) and untold and any(map(scoring.bonus, runs)):
        spots = tuple(slot[-1] for slot in scoring.seating.rounds[index])
        yield Doubt("bonuses", scoring.shown_as(index), None, spots, (False, True))
