"""The end of a round: everyone tiles at once, each in their own way."""

from collections.abc import Iterator, Sequence

from companion.rules import CENTRE, MARKER, Cells, Code, Move, Reason, Tiling, Why
from companion.simulation import handling
from companion.simulation.hand_path import HandPath
from companion.simulation.mistakes import put, standing_time
from companion.simulation.staging import Staging, edit_board, edit_scene
from companion.simulation.story import Cue


def choose_columns(stage: Staging, player: int) -> tuple[Tiling, ...]:
    game, state = stage.game, stage.state
    ways = game.tilings(state, player)
    ways = stage.rng.sample(ways, min(len(ways), 8))
    return max(ways, key=lambda way: sum(reason.points for reason in game.round_reasons(state, player, way)))


def steps(stage: Staging, player: int, reasons: Sequence[Reason]) -> Iterator[Cells]:
    """The board each time that the player's hand leaves it, all but the last."""
    style, zone, cells = stage.styles[player], stage.game.target_zone, dict(stage.game.cells(stage.state, player))
    tiles = [reason for reason in reasons if reason.why is Why.TILE]
    for reason in stage.rng.sample(tiles, len(tiles)) if style.any_order else tiles:
        line = [cell for cell in cells if cell[:2] == (zone, reason.line)]
        for cell in line[:1] if style.tiling == "wall-first" else line:
            del cells[cell]
        cells[reason.cells[0]] = str(reason.colour)
        yield dict(cells)


def wrong_walls(stage: Staging, player: int, right: Cells) -> list[Cells]:
    """The tiled board with a new tile on a wrong cell, or with one more from a line that was not full."""
    game, before = stage.game, stage.game.cells(stage.state, player)
    found: list[Cells] = []
    for cell, colour in right.items():
        zone, row, column = cell
        rest = {other: tile for other, tile in right.items() if other != cell}
        if zone == game.wall_zone and cell not in before:
            free = [(zone, row, c) for c in range(game.zones[zone].columns) if (zone, row, c) not in right]
            found += [cells for other in free if game.problems(cells := {**rest, other: colour})]
        elif zone == game.target_zone and (zone, row, column + 1) not in right:
            filled = put(stage, stage.state, Move(player, 0, colour, row), row - column)
            for reason in game.round_reasons(filled, player):
                if reason.why is Why.TILE and reason.line == row:
                    found.append({**rest, reason.cells[0]: colour})
    return found


def tile_walls(stage: Staging, wrong: Cue | None) -> tuple[list[float], bool]:
    """Returns when each player had finished, and whether the cued mistake was staged."""
    game, state, rng, start = stage.game, stage.state, stage.rng, stage.now
    tiling = [step for player in range(state.players) for step in choose_columns(stage, player)]
    done, finished, slip = game.end_round(state, tiling), [start] * state.players, None
    for player in rng.sample(range(state.players), state.players):
        reach, right = HandPath(stage, player, start + rng.uniform(0, 3) * stage.pace), game.cells(done, player)
        lay = handling.pull(stage, reach)
        for cells in (path := list(steps(stage, player, game.round_reasons(state, player, tiling)))):
            reach.board(cells)
            if reach.style.tiling != "sweep" and cells is not path[-1] and rng.random() < 0.7:
                reach = HandPath(stage, player, reach.leave(keeps=True) + rng.uniform(0.3, 2.5))
        walls = wrong_walls(stage, player, right) if wrong and not slip and path else []
        reach.board(right)
        if lay:
            handling.push_back(stage, reach, lay)
        if MARKER in reach.holding and rng.random() < 0.7:
            reach.put(CENTRE, [MARKER])
        if walls:
            slip = player, reach.board(rng.choice(walls)).last_change
        if done.scores[player] != stage.scene.boards[seat := stage.seats[player]].score:
            reach.go(stage.table.board(seat)).do(edit_board(seat, score=done.scores[player]))
        finished[player] = reach.leave()
    if wrong and slip:
        player, since = slip
        stage.wait(standing_time(stage, wrong))
        fault = stage.fault(Code.WRONG_WALL_CELL, player, since, finished[player])
        fault["fixed"] = round(HandPath(stage, player).board(game.cells(done, player)).leave(), 2)
        stage.wait(1, 2)
    if game.extras(done) != stage.scene.extras:
        spot = stage.table.side_spot
        reach = HandPath(stage, done.turn).go((spot.x, spot.y) if spot else stage.table.centre)
        reach.do(edit_scene(extras=game.extras(done))).leave()
    if game.chooses_columns:
        stage.rounds[-1]["tiling"] = [{"player": p + 1, "line": r + 1, "column": c + 1} for p, r, c in tiling]
    stage.rounds[-1]["scores"] = list(done.scores)
    stage.state = done
    return finished, slip is not None
