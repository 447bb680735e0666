"""Players who move the furniture: factories tipped or stacked away, and boards pulled aside to be tiled."""

import math

import numpy as np

from companion.rules import CENTRE, Move
from companion.simulation.hand_path import HandPath
from companion.simulation.staging import Staging, edit_board, edit_factory, edit_heap
from vision.render.restless import Restless
from vision.render.scene import Push
from vision.render.table_plan import pushed

TRIES = 12  # at finding a place that is clear of everything else
OFTEN = 0.8  # the share of its chances that a habit takes


def clear_of_factories(stage: Staging, index: int, push: Push) -> bool:
    table, factories = stage.table, stage.scene.factories
    spots = [pushed(spot, factory.push) for spot, factory in zip(table.factory_spots, factories, strict=True)]
    own = pushed(table.factory_spots[index], push)
    others = spots[:index] + spots[index + 1 :] + table.factory_spots[:index] + table.factory_spots[index + 1 :]
    return all(math.dist((own.x, own.y), (spot.x, spot.y)) >= own.size[0] for spot in others)


def _put_back(stage: Staging, index: int) -> Push:
    """Near where the factory began, and turned any way."""
    rng = stage.rng
    pushes = (Push(rng.uniform(-10, 10), rng.uniform(-10, 10), rng.uniform(-180, 180)) for _ in range(TRIES))
    return next((push for push in pushes if clear_of_factories(stage, index, push)), Push())


def tip(stage: Staging, hand: HandPath, move: Move) -> None:
    """Take the move's tiles, carry their factory to the centre, tip the rest off it, and put it back."""
    if Restless.TIPPED not in stage.restless or move.source < 0 or not move.takes or stage.rng.random() > OFTEN:
        return
    index, tiles = move.source, stage.state.source(move.source)
    if not (leftovers := [tile for tile in tiles if tile != move.colour]):
        return
    hand.take(index, [move.colour] * (len(tiles) - len(leftovers)))
    (x, y), (centre_x, centre_y) = stage.place(index), stage.place(CENTRE)
    share, pieces = stage.rng.uniform(0.4, 0.7), stage.scene.factories[index].pieces
    carried = Push(share * (centre_x - x), share * (centre_y - y), stage.rng.uniform(-40, 40))
    hand.go((x + carried.x, y + carried.y)).do(edit_factory(index, push=carried))
    hand.do(edit_heap(index, gone=pieces))
    stage.edit(hand.last_change, edit_heap(CENTRE, new=stage.scattered(CENTRE, leftovers)))
    hand.go((x, y)).do(edit_factory(index, push=_put_back(stage, index)))


def stack(stage: Staging, hand: HandPath) -> None:
    """Clear away the empty factories: to a stack in view, or off the table."""
    if Restless.STACKED not in stage.restless or stage.rng.random() > OFTEN:
        return
    rng, spot = stage.rng, stage.table.stack_spot
    empty = [i for i, factory in enumerate(stage.scene.factories) if not factory.pieces and i not in stage.stacked]
    for index in empty:
        hand.go(stage.place(index)).do(edit_factory(index, away=True))
        stage.stacked.append(index)
    if empty and spot:
        hand.go((spot.x, spot.y))
        for index in empty:
            x, y = stage.place(index)
            push = Push(spot.x - x + rng.uniform(-5, 5), spot.y - y + rng.uniform(-5, 5), rng.uniform(-180, 180))
            hand.do(edit_factory(index, push=push, away=False))


def unstack(stage: Staging, hand: HandPath) -> None:
    """Lay the stacked factories out again."""
    if stage.stacked and (spot := stage.table.stack_spot):
        hand.go((spot.x, spot.y))
        for index in stage.stacked:
            stage.edit(hand.time, edit_factory(index, away=True))
    while stage.stacked:
        index = stage.stacked.pop()
        hand.go(stage.place(index)).do(edit_factory(index, push=_put_back(stage, index), away=False))


def pull(stage: Staging, hand: HandPath) -> Push | None:
    """Pull the player's board towards them, perhaps partly out of the picture. Returns how it lay before."""
    if Restless.PULLED not in stage.restless or stage.rng.random() > OFTEN:
        return None
    rng, table, seat = stage.rng, stage.table, stage.seats[hand.player]
    spot, before = table.board_spots[seat], stage.scene.boards[seat].push
    others = [other for other in table.spots if other is not spot]
    for _ in range(TRIES):
        way, far = math.radians(spot.angle + 90 + rng.uniform(-50, 50)), rng.uniform(40, 140)
        after = Push(far * math.cos(way), far * math.sin(way), rng.uniform(-1, 1) * 5500 / max(spot.size))
        if not any(pushed(spot, after).touches(other, 4) for other in others):
            hand.slide(table.board(seat), before, after, lambda push: edit_board(seat, push=push))
            stage.pulled.add(seat)
            return before
    return None


def push_back(stage: Staging, hand: HandPath, before: Push) -> None:
    """Return a pulled board to about where it lay."""
    rng, seat = stage.rng, stage.seats[hand.player]
    slack = 0.0 if Restless.CROPPED in stage.restless else 5.0
    x, y = np.clip([before.x + rng.uniform(-slack, slack), before.y + rng.uniform(-slack, slack)], -15, 15).tolist()
    after = Push(x, y, 0.7 * before.angle + rng.uniform(-0.2, 0.2) * slack) if slack else before
    hand.slide(stage.table.board(seat), stage.scene.boards[seat].push, after, lambda push: edit_board(seat, push=push))
    stage.pulled.remove(seat)
