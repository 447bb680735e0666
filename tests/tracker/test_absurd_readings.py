"""No reading, however absurd, may crash the tracker or leave a game that cannot be stored."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest

from companion.history import History
from companion.history.stored import from_json, to_json
from companion.records.writing import record_of
from companion.rules import GAMES, MARKER, Phase, Position
from companion.tracker import Refused, Tracker
from tests.tracker.positions import SINTRA, SintraTable, heap_of, reading_of
from tests.tracker.table import with_limits
from vision.reading import Zone

# Nonsense uses up every budget. Small ones reach the same code sooner.
SMALL = with_limits(budget=150, reserve=1000, refill=100, deals=3)


def played_on(game, state, rng):
    """One more legal step."""
    if state.phase is Phase.DEAL:
        tiles, size = rng.sample(sorted(game.stock(state).elements()), game.to_deal(state)), game.factory_size
        return game.deal(state, [tiles[size * n : size * (n + 1)] for n in range(len(state.factories))])
    if state.phase is Phase.DRAFT:
        return game.apply(state, rng.choice(game.legal_moves(state)))
    return game.end_round(state) if state.phase is Phase.TILING else state


def upset(game, position, rng):
    """Tiles come, go and change colour anywhere, whatever the rules and the box allow."""
    boards, heaps = [dict(cells) for cells in position.boards], [*position.factories, position.centre]
    for _ in range(rng.choice([1, 1, 2, 4, 30])):
        tile, cells = rng.choice([*game.colours, MARKER]), rng.choice(boards)
        zone, shape = rng.choice([(zone, shape) for zone, shape in game.zones.items() if shape.pieces])
        match rng.randrange(4):
            case 0:
                heaps[rng.randrange(len(heaps))] = (tile,) * rng.choice([0, 1, 4, 9])
            case 1 if cells:
                del cells[rng.choice(sorted(cells))]
            case _:
                row, first = rng.randrange(shape.rows), rng.randrange(min(shape.columns, 9))
                cells |= {(zone, row, c): tile for c in range(first, min(first + rng.randint(1, 4), shape.columns))}
    return Position(tuple(boards), tuple(heaps[:-1]), heaps[-1])


def spoilt_zone(zone, rng):
    noise = np.random.default_rng(rng.getrandbits(32))
    return rng.choice(
        [
            replace(zone, visible=np.zeros_like(zone.visible)),
            replace(zone, visible=noise.random(zone.visible.shape) < 0.7),
            replace(zone, p=noise.dirichlet(np.full(len(zone.classes), 0.2), zone.visible.shape)),
            replace(zone, p=np.full_like(zone.p, rng.choice([0, 1, -1, np.nan, np.inf]))),
            replace(zone, classes=("mauve", *zone.classes[1:])),
            Zone(zone.classes, zone.p[1:], zone.visible[1:]),
            Zone(zone.classes, zone.p[:, 1:], zone.visible[:, 1:]),
            Zone(zone.classes, zone.p, zone.visible[:, 1:]),
        ]
    )


def spoilt_part(part, rng):
    name = rng.choice(sorted(part.zones))
    spoilt = replace(part, zones={**part.zones, name: spoilt_zone(part.zones[name], rng)})
    return rng.choice([part, spoilt, spoilt, replace(part, clear=False), replace(part, zones={})])


def spoilt(reading, rng):
    """Parts are missing, doubled, out of order, hidden, malformed or of another game."""
    boards, factories = reading.boards, reading.factories
    changes = [
        {"boards": tuple(rng.choices(boards, k=rng.randrange(7)))},
        {"factories": tuple(rng.choices(factories, k=rng.randrange(12)))},
        {"boards": boards[::-1], "factories": factories[::-1]},
        {"boards": tuple(spoilt_part(part, rng) for part in boards)},
        {"factories": tuple(spoilt_part(part, rng) for part in factories)},
        {"centre": spoilt_part(reading.centre, rng)},
        {"boards": tuple(replace(part, clear=False) for part in boards)},
        {"game": rng.choice([*GAMES, "chess"])},
        {"extras": {"round": spoilt_zone(heap_of(SINTRA, rng.choices(SINTRA.colours, k=rng.choice([2, 6, 9]))), rng)}},
        {"time": reading.time + rng.choice([-500, 500])},
    ]
    return replace(reading, **rng.choice(changes))


def endure(name, seed, readings):
    game, rng, tracker, events = GAMES[name], Random(f"{name} {seed}"), Tracker(params=SMALL), []
    state = game.start(game.shuffled_setup(rng.randint(2, 4), rng))
    tracker.camera.explain = lambda text: None
    for time in range(0, 4 * readings, 4):
        for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 5])):
            state = played_on(game, state, rng)
        position = upset(game, game.position(state), rng) if rng.random() < 0.4 else game.position(state)
        reading = replace(reading_of(game, position, time), settled=rng.random() < 0.3)
        events += tracker.observe(spoilt(reading, rng) if rng.random() < 0.4 else reading) + tracker.tick(time + 3)
        if rng.random() < 0.2:
            with suppress(Refused):
                events += rng.choice([tracker.let_stand, tracker.undo, partial(tracker.answer, rng.randrange(2))])()
        if rng.random() < 0.05:
            tracker = Tracker(events, params=SMALL)
    return tracker, events


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", GAMES)
def test_no_reading_crashes_the_tracker(name, seed):
    tracker, events = endure(name, seed, readings=20)
    stored = History.of(from_json(to_json(event)) for event in events)
    assert (stored and record_of(stored)) == (tracker.history and record_of(tracker.history))


def test_pieces_seen_where_the_glaziers_strip_has_left_the_game():
    table = SintraTable()
    palace, other = table.state.boards
    other = other._replace(windows=((table.colour,), *other.windows[1:]))
    gone = palace._replace(windows=(*palace.windows[:-1], (table.colour,) * 2), glazier=7)
    table.state = table.state._replace(boards=(gone, other))
    table.events.clear()
    assert table.restart().wait(3).history.joined
    laid = gone._replace(pieces=(*gone.pieces[:-1], (table.colour,) * 4 + ("",)))
    table.state = table.state._replace(boards=(laid, other), factories=((), *table.state.factories[1:]))
    assert table.wait(5).flag.player == 0
