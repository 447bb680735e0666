"""Games played out by the rules, and what a camera might make of their boards."""

from functools import cache
from random import Random

from benchmarks.tally import play
from companion.rules import GAMES
from companion.tally import Photo, Sight, Tally


@cache
def played(name, players, seed):
    return list(play(GAMES[name], players, Random(seed)))


def board(wall=(), floor="", **lines):
    """As in board(line3="red red", wall={(1, 3): "red"}, floor="marker"), counting from 1."""
    cells = {("wall", row - 1, column - 1): tile for (row, column), tile in dict(wall).items()}
    cells |= {
        ("lines", int(line[4:]) - 1, n): tile for line, own in lines.items() for n, tile in enumerate(own.split())
    }
    return cells | {("floor", 0, n): tile for n, tile in enumerate(floor.split())}


def seen(cells, name="classic", cube=None, doubts=()):
    """`doubts` has the chances for cells that are not plain, or None for those that are hidden."""
    size, doubts = GAMES[name].zones["wall"].rows, dict(doubts)

    def chances(cell):
        return doubts.get(cell, {cells.get(cell, ""): 0.999})

    every = [("wall", r, c) for r in range(size) for c in range(size)]
    every += [("lines", r, c) for r in range(size) for c in range(r + 1)] + [c for c in cells if c[0] == "lines"]
    spaces = sum(cell[0] == "floor" for cell in cells) if name == "nine-row" else 7
    floor = tuple(chances(("floor", 0, n)) for n in range(spaces))
    return Sight({cell: chances(cell) for cell in every if chances(cell)}, floor, cube)


def tally_of(*photos, name="classic", **given):
    """Each photo is a list of sights, or of boards that are seen plainly."""
    tally = Tally(**given)
    for boards in photos:
        tally = tally.add(Photo(name, tuple(b if isinstance(b, Sight) else seen(b, name) for b in boards)))
    return tally


def photographed(name, players, seed, singly, doubt=0.0, cubes=False):
    """A whole game's photos. A `doubt` share of the cells are toss-ups, half of them leaning the wrong way."""
    game, rng, photos = GAMES[name], Random(seed), []
    rounds = played(name, players, seed)
    for state in [before for before, _ in rounds] + [rounds[-1][1]] * game.chooses_columns:
        sights = []
        for player in range(players):
            cells, doubts = game.cells(state, player), {}
            for cell in [*seen(cells, name).cells, *(cell for cell in cells if cell[0] == "floor")]:
                if rng.random() < doubt:
                    own, lean = cells.get(cell, ""), rng.uniform(0.2, 0.8)
                    doubts[cell] = {own: lean, rng.choice([t for t in ("", "", *game.colours) if t != own]): 1 - lean}
            sights.append(seen(cells, name, state.scores[player] if cubes else None, doubts))
        turn = rng.randrange(players)
        photos += [[s] for s in rng.sample(sights, players)] if singly else [sights[turn:] + sights[:turn]]
    return photos


def truth(name, players, seed):
    rounds = played(name, players, seed)
    return sorted(zip(*(after.scores for _, after in rounds), GAMES[name].final_scores(rounds[-1][1]), strict=True))


def scores_of(sheet):
    return sorted(zip(*(round_.scores for round_ in sheet.rounds), sheet.final_scores, strict=False), key=_order)


def _order(scores):
    return [score or 0 for score in scores]
