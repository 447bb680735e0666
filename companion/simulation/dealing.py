"""Filling the factories, rightly and wrongly."""

from collections import Counter
from dataclasses import replace

from companion.rules import CENTRE, MARKER, Code, Tiles
from companion.rules.draft import replaced
from companion.simulation import handling, turns
from companion.simulation.hand_path import HandPath
from companion.simulation.mistakes import standing_time
from companion.simulation.players import choose
from companion.simulation.staging import LID, Staging, edit_heap
from companion.simulation.story import Cue, Incident


def draw(stage: Staging) -> list[Tiles]:
    """The next deal, from the bag and then the discards. A short deal is spread in one of two ways."""
    game, state, rng = stage.game, stage.state, stage.rng
    factories = game.draw(state, rng)
    tiles, count = [tile for factory in factories for tile in factory], len(factories)
    if len(tiles) < count * game.factory_size and rng.random() < 0.5:
        return [tuple(tiles[index::count]) for index in range(count)]
    return list(factories)


def open_round(stage: Staging, factories: list[Tiles]) -> None:
    stage.state = stage.game.deal(stage.state, factories)
    stage.rounds.append({"factories": [list(tiles) for tiles in stage.state.factories], "moves": []})


def already_dealt(stage: Staging) -> None:
    """The film starts with the first deal out."""
    open_round(stage, draw(stage))
    for heap, tiles in (*enumerate(stage.state.factories), (CENTRE, (MARKER,))):
        stage.edit(0, edit_heap(heap, new=stage.scattered(heap, tiles)))


def deal(stage: Staging, dealer: int, start: float, slow: Cue | None, wrong: Cue | None) -> bool:
    """Deal the next round. Says whether the cued misdeal was staged."""
    game, rng, before = stage.game, stage.rng, stage.state
    factories = draw(stage)
    refill = sum(map(len, factories)) > len(before.bag or ())
    open_round(stage, factories)
    spare = Counter(stage.state.bag)
    odd = rng.randrange(len(factories)) if wrong and spare else None
    too_many = rng.random() < 0.6 or "clear" in game.colours  # too few cannot be told from a piece that is not seen
    laid = list(factories)
    if odd is not None:
        laid[odd] = (*laid[odd], rng.choice(sorted(spare))) if too_many else laid[odd][1:]

    first, way = rng.randrange(len(laid)), rng.choice((1, -1))
    order = [(first + way * step) % len(laid) for step in range(len(laid))]
    handfuls = [(index, laid[index]) for index in order]
    if slow:
        stage.note(Incident.SLOW_DEAL, start)
        handfuls = [(index, part) for index, tiles in handfuls for part in (tiles[:2], tiles[2:])]
    reach, trips, overfilled = HandPath(stage, dealer, start), rng.choice((0.0, 0.5, 1.0)), 0.0
    handling.unstack(stage, reach)
    if refill:
        reach.take(LID, [piece.colour for piece in stage.scene.discards]).holding.clear()
    for index, tiles in handfuls:
        reach.holding.extend(tiles)
        reach.put(index, tiles)
        overfilled = reach.last_change if index == odd else overfilled
        if tiles and (slow or rng.random() < trips):
            pause = (slow.seconds or rng.uniform(1, 6)) if slow else rng.uniform(0, 1.2)
            reach = HandPath(stage, dealer, reach.leave() + pause)
    reach.leave()
    if MARKER not in (piece.colour for piece in stage.scene.centre):
        HandPath(stage, before.turn).put(CENTRE, [MARKER]).leave()
    if wrong is None or odd is None:
        return False

    since, plain, move = overfilled, max(gesture.end for gesture in stage.gestures), None
    if not too_many:
        move = choose(game, stage.state, rng, [m for m in game.legal_moves(stage.state) if 0 <= m.source != odd])
        stage.think(move.player)
        since, position = stage.now, turns.after(stage, move)
        short = replace(position, factories=replaced(position.factories, odd, laid[odd]))
        plain = HandPath(stage, move.player).arrange(short).leave()
        turns.record(stage, move, plain)
    stage.wait(standing_time(stage, wrong))
    fault, reach = stage.fault(Code.MISDEAL, None, since, plain), HandPath(stage, dealer)
    reach.arrange(game.position(stage.state)).holding.clear()
    fault["fixed"] = round(reach.leave(), 2)
    return True
