"""Whatever happened at the table, its record scores to the same result."""

import json
from random import Random

import pytest

from companion.history import Corrected, Dealt, Ended, History, Joined, Moved, Placed, Started, Stood, Tiled, Undone
from companion.records.files import Document
from companion.records.scoring import score
from companion.records.writing import record_of
from companion.rules import GAMES, Code, Phase, Tiling
from tests.companion.loop.by_hand import some_deal, some_move


def legal_step(history, rng):
    game, state = history.game, history.state
    if state.phase is Phase.DEAL:
        return Dealt(0.0, some_deal(game, state, rng))
    if state.phase is Phase.DRAFT:
        return Moved(0.0, some_move(game, state, rng))
    choice = next(filter(None, (game.next_choice(state, p, history.tiling) for p in range(state.players))))
    return Tiled(0.0, Tiling(choice.player, choice.line, rng.choice(choice.columns)))


def mishap(history, rng):
    game, state = history.game, history.state
    kind = rng.choice(["undo", "correct", "move stands", "change stands", "misdeal"])
    if kind == "undo" and history.entries:
        return Undone(0.0, len(history.entries) - 1)
    moves = [turn for turn in history.turns if turn.before.phase is Phase.DRAFT]
    if kind == "correct" and moves:
        turn = rng.choice(moves)
        return Corrected(0.0, turn.index, Moved(0.0, some_move(game, turn.before, rng)))
    if kind == "misdeal" and state.phase is Phase.DEAL:
        first, *others = some_deal(game, state, rng)
        return Dealt(0.0, (first[1:], *others))
    if kind in ("move stands", "change stands") and history.rounds:
        move = some_move(game, state, rng) if kind == "move stands" and state.phase is Phase.DRAFT else None
        after = game.apply(state, move) if move else state
        table, player = game.position(after), rng.randrange(state.players)
        gone = [Placed(player, cell, "") for cell in table.boards[player] if cell[0] == game.target_zone][-1:]
        scores = rng.choice([(), (7,) * state.players])
        return Stood(
            0.0, Code.UNEXPLAINED, player, move, tuple(gone), table.factories, table.centre, after.turn, scores
        )
    return legal_step(history, rng)


def played(history, rng, steps, mishaps=0.0):
    for _ in range(steps):
        if not history.over:
            history = history.then((mishap if rng.random() < mishaps else legal_step)(history, rng))
    return history


def started(name, rng):
    return History(Started(0.0, name, GAMES[name].shuffled_setup(rng.randint(2, 4), rng), ("Ann", "[b]Bo")))


def assert_scores_the_same(history):
    record = json.loads(json.dumps(record_of(history)))
    scored = score(Document("record", json.loads(json.dumps(record))))
    assert scored.breach is None
    assert scored.history.state[1:-1] == history.state[1:-1]
    for round_ in scored.record["rounds"]:
        for move in round_["moves"]:
            del move["legal"]
    assert scored.record == record
    return record


@pytest.mark.parametrize("name", GAMES)
def test_a_whole_game(name):
    rng = Random(1)
    assert assert_scores_the_same(played(started(name, rng), rng, 1000))["winners"]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", range(6))
def test_a_game_with_corrections_and_mistakes_left_standing(name, seed):
    rng = Random(seed)
    history = played(started(name, rng), rng, rng.randint(1, 70), mishaps=0.15)
    assert_scores_the_same(history)
    if not history.over:
        assert assert_scores_the_same(history.then(Ended(0.0)))["ended_by_hand"]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", range(4))
def test_a_game_joined_late(name, seed):
    rng = Random(seed)
    earlier = played(started(name, rng), rng, rng.randint(5, 30))
    while seed == 0 and earlier.state.phase is not Phase.DEAL:  # between two rounds
        earlier = played(earlier, rng, 1)
    state, table = earlier.state, earlier.game.position(earlier.state)
    cells = tuple(Placed(p, cell, tile) for p, board in enumerate(table.boards) for cell, tile in board.items())
    joined = Joined(
        0.0, cells, table.factories, table.centre, state.round, state.turn, state.scores, True, state.marker
    )
    record = assert_scores_the_same(played(History(earlier.started).then(joined), rng, 40, mishaps=0.05))
    assert record["joined"]["scores"] == list(state.scores)
