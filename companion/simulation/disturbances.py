"""What happens between turns and changes nothing in the game."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from companion.rules import CENTRE
from companion.simulation.hand_path import HandPath
from companion.simulation.handling import clear_of_factories
from companion.simulation.staging import Staging, edit_board, edit_factory, edit_heap, edit_scene
from companion.simulation.story import Cue, Incident
from vision.arrays import Point
from vision.render.restless import Restless
from vision.render.scene import Push

CROPPED_NUDGE = 0.2  # of a usual one: a cropped board's last row has little room to spare


def anyone(stage: Staging) -> int:
    return stage.rng.randrange(stage.story.players)


def outwards(stage: Staging, at: Point, distance: float, turn: float) -> Push:
    """Away from the middle of the table, more or less, where there is room."""
    way = math.atan2(at[1], at[0]) + stage.rng.uniform(-1.2, 1.2)
    return Push(distance * math.cos(way), distance * math.sin(way), stage.rng.uniform(-turn, turn))


def push_board(stage: Staging, cue: Cue) -> bool:
    player = anyone(stage)
    seat = stage.seats[player]
    at, turn = stage.table.board(seat), 1500 / max(stage.table.box.board_size)
    after = outwards(stage, at, stage.rng.uniform(6, 18), turn)
    if Restless.CROPPED in stage.restless:  # away from the picture's edge
        way, far = math.radians(stage.table.board_spots[seat].angle - 90), stage.rng.uniform(3, 10)
        after = Push(far * math.cos(way), far * math.sin(way), after.angle / 4)
    before = stage.scene.boards[seat].push
    HandPath(stage, player).slide(at, before, after, lambda push: edit_board(seat, push=push)).leave()
    return True


def push_factory(stage: Staging, cue: Cue) -> bool:
    index = stage.rng.randrange(len(stage.scene.factories))
    at, before = stage.table.factory(index), stage.scene.factories[index].push
    after = outwards(stage, at, stage.rng.uniform(5, 14), 70)
    if index in stage.stacked or (stage.restless and not clear_of_factories(stage, index, after)):
        return False
    HandPath(stage, anyone(stage)).slide(at, before, after, lambda push: edit_factory(index, push=push)).leave()
    return True


def stir(stage: Staging, cue: Cue) -> bool:
    pieces = stage.scene.centre
    if len(pieces) < 3:
        return False
    reach, (x, y) = HandPath(stage, anyone(stage)), stage.place(CENTRE)
    for half in (pieces[::2], pieces[1::2]):
        reach.go((x + half[0].x, y + half[0].y)).do(edit_heap(CENTRE, gone=half))
        stage.edit(reach.last_change, edit_heap(CENTRE, new=stage.scattered(CENTRE, [p.colour for p in half])))
    reach.leave()
    return True


def rest_hand(stage: Staging, cue: Cue) -> bool:
    """The player who has just moved leans on their board, perhaps right through the next turn."""
    player, rng = (stage.state.turn - 1) % stage.story.players, stage.rng
    zone = rng.choice((stage.game.target_zone, stage.game.wall_zone))
    at = stage.table.cell(stage.seats[player], (zone, rng.randrange(1, stage.game.zones[zone].rows), 1))
    reach = HandPath(stage, player).go(at)
    resting = reach.time
    reach.rest(cue.seconds or rng.uniform(4, 14)).leave()
    if rng.random() < 0.6:
        stage.now = resting + 1
    return True


def nudge(stage: Staging, cue: Cue) -> bool:
    rng = stage.rng
    x, y, angle = rng.uniform(-12, 12), rng.uniform(-12, 12), rng.uniform(-1.2, 1.2)
    if Restless.CROPPED in stage.restless:
        x, y, angle = CROPPED_NUDGE * x, CROPPED_NUDGE * y, CROPPED_NUDGE * angle
    for share in (1.3, 1.0):  # it swings before it settles
        stage.edit(stage.now, edit_scene(nudge=Push(share * x, share * y, share * angle)))
        stage.wait(0.2, 0.3)
    return True


def switch_lamp(stage: Staging, cue: Cue) -> bool:
    level = stage.rng.choice((stage.rng.uniform(0.55, 0.8), stage.rng.uniform(1.1, 1.25)))
    light = replace(stage.scene.light, level=level, warmth=stage.rng.uniform(-0.7, 0.8))
    stage.edit(stage.now, edit_scene(light=light))
    return True


def glare(stage: Staging, cue: Cue) -> bool:
    x, y = stage.table.board(anyone(stage))
    share = stage.rng.uniform(0.3, 1.1)
    at = share * x + stage.rng.gauss(0, 40), share * y + stage.rng.gauss(0, 40)
    stage.edit(stage.now, edit_scene(light=replace(stage.scene.light, glare=at)))
    return True


DISTURBANCES: Mapping[str, Callable[[Staging, Cue], bool]] = {
    Incident.BOARD_PUSHED: push_board,
    Incident.FACTORY_PUSHED: push_factory,
    Incident.STIRRED: stir,
    Incident.RESTING_HAND: rest_hand,
    Incident.NUDGED: nudge,
    Incident.LAMP: switch_lamp,
    Incident.GLARE: glare,
}
