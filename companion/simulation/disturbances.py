"""What happens between turns and changes nothing in the game."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from companion.rules import CENTRE
from companion.simulation.reach import Reach
from companion.simulation.stage import Stage, edit_board, edit_factory, edit_heap, edit_scene
from companion.simulation.story import Cue, Incident
from companion.simulation.timeline import Edit
from vision.arrays import Point
from vision.render.scene import Push

SLIDE_STEPS = 3


def anyone(stage: Stage) -> int:
    return stage.rng.randrange(stage.story.players)


def slide(reach: Reach, at: Point, before: Push, after: Push, edit: Callable[[Push], Edit]) -> None:
    for step in range(1, SLIDE_STEPS + 1):
        share = step / SLIDE_STEPS
        x, y, angle = (a + share * (b - a) for a, b in zip(vars(before).values(), vars(after).values(), strict=True))
        reach.go((at[0] + x, at[1] + y)).do(edit(Push(x, y, angle)))
    reach.leave()


def outwards(stage: Stage, at: Point, distance: float, turn: float) -> Push:
    """Away from the middle of the table, more or less, where there is room."""
    way = math.atan2(at[1], at[0]) + stage.rng.uniform(-1.2, 1.2)
    return Push(distance * math.cos(way), distance * math.sin(way), stage.rng.uniform(-turn, turn))


def push_board(stage: Stage, cue: Cue) -> bool:
    player = anyone(stage)
    seat = stage.seats[player]
    at, turn = stage.table.board(seat), 1500 / max(stage.table.box.board_size)
    after = outwards(stage, at, stage.rng.uniform(6, 18), turn)
    slide(Reach(stage, player), at, stage.scene.boards[seat].push, after, lambda push: edit_board(seat, push=push))
    return True


def push_factory(stage: Stage, cue: Cue) -> bool:
    index = stage.rng.randrange(len(stage.scene.factories))
    at, before = stage.table.factory(index), stage.scene.factories[index].push
    after = outwards(stage, at, stage.rng.uniform(5, 14), 70)
    slide(Reach(stage, anyone(stage)), at, before, after, lambda push: edit_factory(index, push=push))
    return True


def stir(stage: Stage, cue: Cue) -> bool:
    pieces = stage.scene.centre
    if len(pieces) < 3:
        return False
    reach = Reach(stage, anyone(stage))
    for half in (pieces[::2], pieces[1::2]):
        reach.go((half[0].x, half[0].y)).do(edit_heap(CENTRE, gone=half))
        stage.edit(reach.last_change, edit_heap(CENTRE, new=stage.scattered(CENTRE, [p.colour for p in half])))
    reach.leave()
    return True


def rest_hand(stage: Stage, cue: Cue) -> bool:
    """The player who has just moved leans on their board, perhaps right through the next turn."""
    player, rng = (stage.state.turn - 1) % stage.story.players, stage.rng
    zone = rng.choice((stage.game.target_zone, stage.game.wall_zone))
    at = stage.table.cell(stage.seats[player], (zone, rng.randrange(1, stage.game.zones[zone].rows), 1))
    reach = Reach(stage, player).go(at)
    resting = reach.time
    reach.rest(cue.seconds or rng.uniform(4, 14)).leave()
    if rng.random() < 0.6:
        stage.now = resting + 1
    return True


def nudge(stage: Stage, cue: Cue) -> bool:
    rng = stage.rng
    x, y, angle = rng.uniform(-12, 12), rng.uniform(-12, 12), rng.uniform(-1.2, 1.2)
    for share in (1.3, 1.0):  # it swings before it settles
        stage.edit(stage.now, edit_scene(nudge=Push(share * x, share * y, share * angle)))
        stage.wait(0.2, 0.3)
    return True


def switch_lamp(stage: Stage, cue: Cue) -> bool:
    level = stage.rng.choice((stage.rng.uniform(0.55, 0.8), stage.rng.uniform(1.1, 1.25)))
    light = replace(stage.scene.light, level=level, warmth=stage.rng.uniform(-0.7, 0.8))
    stage.edit(stage.now, edit_scene(light=light))
    return True


def glare(stage: Stage, cue: Cue) -> bool:
    x, y = stage.table.board(anyone(stage))
    share = stage.rng.uniform(0.3, 1.1)
    at = share * x + stage.rng.gauss(0, 40), share * y + stage.rng.gauss(0, 40)
    stage.edit(stage.now, edit_scene(light=replace(stage.scene.light, glare=at)))
    return True


DISTURBANCES: Mapping[str, Callable[[Stage, Cue], bool]] = {
    Incident.BOARD_PUSHED: push_board,
    Incident.FACTORY_PUSHED: push_factory,
    Incident.STIRRED: stir,
    Incident.RESTING_HAND: rest_hand,
    Incident.NUDGED: nudge,
    Incident.LAMP: switch_lamp,
    Incident.GLARE: glare,
}
