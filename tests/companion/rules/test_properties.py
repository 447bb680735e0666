from collections import Counter
from itertools import chain, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.rules import CENTRE, FLOOR, GAMES, MARKER, Move, Phase, total
from companion.rules.sintra.moves import choices, choosing

games = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
tables = given(players=st.integers(2, 4), seed=st.integers(0, 9999))


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def random_game(game, players, seed):
    """Each state of a game of random legal moves, with what led to it."""
    rng = Random(seed)
    state = game.start(game.shuffled_setup(players, rng))
    while state.phase is not Phase.OVER and state.round < 9:
        before, step = state, None
        if state.phase is Phase.DEAL:
            discards = sorted(game.discards(state).elements())
            tiles = rng.sample(state.bag, len(state.bag)) + rng.sample(discards, len(discards))
            deal = [tiles[: game.to_deal(state)][i :: len(state.factories)] for i in range(len(state.factories))]
            assert game.deal_refusal(state, deal) is None
            state = game.deal(state, deal)
        elif state.phase is Phase.DRAFT:
            state = game.play(state, step := rng.choice(game.legal_moves(state)))
        else:
            step = [choice for player in range(players) for choice in rng.choice(game.tilings(state, player))]
            assert game.tiling_refusal(state, step) is None
            state = game.end_round(state, step)
        yield before, step, state


def in_view(game, state):
    return game.held(state) + Counter(chain(state.centre, *state.factories))


@games
@quick(4)
@tables
def test_tiles_are_conserved(game, players, seed):
    discards = Counter()
    for before, step, state in random_game(game, players, seed):
        if before.phase is Phase.DEAL:
            if game.to_deal(before) > len(before.bag):
                discards.clear()
        else:
            assert in_view(game, state) <= in_view(game, before)
            discards += (gone := in_view(game, before) - in_view(game, state))
            if isinstance(step, Move) and not choices(step).keep:
                assert set(gone) <= {step.colour}
        assert Counter(state.bag) + discards + in_view(game, state) == game.supply
        assert game.discards(state) == discards


@games
@quick(2)
@tables
def test_every_listed_move_is_accepted_and_every_other_refused(game, players, seed):
    extras = [(None, None), (game.colours[seed % 5], None), (None, 1)]
    states = [state for _, _, state in random_game(game, players, seed)]
    for state in Random(seed).sample(states, 12):
        legal = game.legal_moves(state)
        assert len(set(legal)) == len(legal) and bool(legal) == (state.phase is Phase.DRAFT)
        assert not any(game.refusal(state, move) for move in legal)
        sources, places = range(CENTRE, len(state.factories) + 1), range(FLOOR, game.zones[game.target_zone].rows + 1)
        moves = [
            choosing(Move(state.turn, s, c, to), *e) for s, c, to, e in product(sources, game.colours, places, extras)
        ]
        moves += [
            Move.passing(state.turn),
            *(move._replace(player=(move.player + 1) % players) for move in legal),
        ]
        for move in moves:
            if game.refusal(state, move) is None:
                assert game.complete(state, move) in legal
            else:
                assert move not in legal


@games
@quick(3)
@tables
def test_reasons_add_up_to_each_change_of_score(game, players, seed):
    for before, step, state in random_game(game, players, seed):
        for player in range(players):
            if isinstance(step, Move):
                reasons = game.move_reasons(before, step) if step.player == player else ()
            else:
                reasons = () if step is None else game.round_reasons(before, player, step)
            assert before.scores[player] + total(reasons) == state.scores[player]


@quick(6)
@tables
def test_the_grey_walls_preview_is_the_best_of_every_way_to_tile(players, seed):
    game = GAMES["classic-grey"]
    for _, _, state in random_game(game, players, seed):
        if state.phase is Phase.TILING:
            best = max(total(game.round_reasons(state, 0, way)) for way in game.tilings(state, 0))
            assert total(game.round_reasons(state, 0)) == best


@games
@quick(2)
@tables
def test_a_legal_table_has_no_problems_and_is_rebuilt_from_how_it_looks(game, players, seed):
    for _, _, state in random_game(game, players, seed):
        position = game.position(state)
        assert game.adopt(state, position) == state
        assert hash(game.adopt(state, position)) == hash(state)
        assert not any(game.problems(cells) for cells in position.boards)
        assert sum(MARKER in cells.values() for cells in position.boards) + (MARKER in position.centre) <= 1
