from random import Random

import pytest

from companion.rules import GAMES, Phase
from companion.rules.notation import move_text, parse_move, parse_position, position_text


@pytest.mark.parametrize("name", GAMES)
def test_every_position_and_move_of_a_game_comes_back_from_its_line(name):
    game, rng = GAMES[name], Random(3)
    state = game.start(game.shuffled_setup(3, rng))
    for _ in range(3):
        state = game.deal(state, game.draw(state, rng))
        while state.phase is Phase.DRAFT:
            move, line = rng.choice(game.legal_moves(state)), position_text(game, state)
            assert parse_move(game, state, move_text(game, move)) == move
            again = parse_position(game, line, state.setup)
            assert game.position(again).boards == game.position(state).boards and position_text(game, again) == line
            state = game.play(state, move)
        state = game.end_round(state)


def test_a_position_reads_as_the_table_lies():
    game = GAMES["classic"]
    state = parse_position(game, "bbry kkww - - - +rr1 | 4 lines:,rr wall:b,.b floor:k | 0 | round 2 turn 1")
    assert (state.centre, state.marker, state.scores, state.round) == (("red", "red"), None, (4, 0), 1)
    assert game.refusal(state, parse_move(game, state, "1:1/blue/1")).code == "colour-not-allowed"
    assert game.would_score(game.play(state, parse_move(game, state, "1:2/black/3")), 0) == 4
