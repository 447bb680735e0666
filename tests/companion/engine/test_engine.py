"""The engine's packed positions against the rules, and its search against a plain one."""

import json
from random import Random

import pytest

from companion.engine import table as t
from companion.engine.network import input_offsets
from companion.engine.search import prepare, think
from companion.games import part
from companion.records.files import Document
from companion.records.scoring import score
from companion.rules import FLOOR, GAMES, Phase
from companion.rules.notation import move_text, parse_position
from tests.companion.engine.games import compiled, dealt, engine_for, some_options


def root(engine):
    s = engine._work.positions[0].tolist()
    s[t.FORECAST] = 0  # the search keeps the one from the deal
    return s


def follows_the_rules(game, state, decision, after, tiling=()):
    """The engine has the same choices as the rules, and this one leads to the same position."""
    engine = engine_for(game.name, state.players)
    choices = engine._set_root(state, tiling)
    count, _ = think(engine._constants, engine._net, engine._work, 1, -1)
    assert sorted(engine._work.moves[0, :count]) == sorted(choices)
    [code] = [code for code, own in choices.items() if decision in own]
    prepare(engine._constants, engine._net, engine._work, code)
    played = root(engine)
    if after is not None:
        engine._set_root(after)
        packed = root(engine)
        for s in (played, packed):  # a move from a twin factory empties the first of them
            s[t.SOURCES : t.SOURCES + t.THE_CENTRE] = sorted(s[t.SOURCES : t.SOURCES + t.THE_CENTRE])
            s[t.BAG] *= state.bag is not None
        assert played == packed
    return played


def inputs_are_in_range(game, state):
    home, engine = part(game.name, "engine"), engine_for(game.name, state.players)
    engine.outlook(state)
    sizes = [own.values for own in (*t.TABLE_INPUTS, *home.BOARD_INPUTS * state.players) for _ in range(own.number)]
    assert len(sizes) == len(input_offsets(home.BOARD_INPUTS, state.players)[0])
    assert all(0 <= value < size for value, size in zip(engine._net.inputs[4], sizes, strict=True))


def has_choices(game, state):
    return any(len(game.tilings(state, player)) > 1 for player in range(state.players))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("name", compiled())
def test_random_games_are_played_alike(name, players):
    game, rng = GAMES[name], Random(players)
    for _ in range(4):
        state = game.start(game.shuffled_setup(players, rng, some_options(game, rng)))
        while state.phase is not Phase.OVER and state.round < 12:
            state = dealt(game, state, rng)
            if players > 2 and not state.resigned and rng.random() < 0.1:
                state = game.resign(state, rng.randrange(players))
            while state.phase is Phase.DRAFT:
                inputs_are_in_range(game, state)
                move = rng.choice(game.legal_moves(state))
                after = game.play(state, move)
                if after.phase is Phase.TILING and not has_choices(game, after):
                    after = game.end_round(after)
                follows_the_rules(game, state, move, after)
                state = after
            if state.phase is Phase.TILING:
                state = game.end_round(state, [step for p in range(players) for step in tiled(game, state, p, rng)])
            inputs_are_in_range(game, state)
        scores = game.final_scores(state)
        engine = engine_for(name, players)
        outlook = engine.outlook(state._replace(phase=Phase.OVER))
        assert root(engine)[t.BANKED : t.BANKED + players] == list(scores)
        assert tuple(p for p in range(players) if outlook.chances[p] > 0.01) == game.winners(state)


def tiled(game, state, player, rng):
    """Random columns for one player, each checked as a move."""
    way, played = rng.choice(game.tilings(state, player)), None
    for number, step in enumerate(way):
        if len(game.next_choice(state, player, way[:number]).columns) > 1:
            played = follows_the_rules(game, state._replace(turn=player), step, None, way[:number])
    if played:
        assert played[t.SCORE + player] == game.end_round(state, way).scores[player]
    return way


@pytest.mark.parametrize("name", compiled("classic", "nine-row", "sintra"))
def test_the_reference_games_are_played_alike(shared, name):
    for line in (shared / "games" / f"{name}.jsonl").read_text().splitlines()[::6]:
        history = score(Document(name, json.loads(line))).history
        for entry in history.entries:
            if move := getattr(entry.step, "move", None):
                played = follows_the_rules(history.game, entry.before, move, entry.after)
        assert played[t.BANKED : t.BANKED + history.players] == json.loads(line)["final_scores"]


def plain_search(game, state):
    """Each player's final lead, with the tie-break as a fraction, when everybody plays for their own."""
    if state.phase is Phase.DRAFT:
        ends = (plain_search(game, game.apply(state, move)) for move in game.legal_moves(state))
        return max(ends, key=lambda leads: leads[state.turn])
    over = game.end_by_hand(state)
    ranks = [score + game.tie_break(over, player) / 512 for player, score in enumerate(game.final_scores(over))]
    return [own - max(ranks[:player] + ranks[player + 1 :]) for player, own in enumerate(ranks)]


@pytest.mark.parametrize("name", compiled("classic", "nine-row"))
def test_the_end_of_a_last_round_is_solved_exactly(name):
    game, engine, checked = GAMES[name], engine_for(name), 0
    for seed in range(4):
        rng, state = Random(seed), game.start(game.setup(2))
        while not (game.is_last_round(state) and state.phase is Phase.DRAFT and len(game.takes(state)) <= 4):
            if state.phase is Phase.OVER:
                break
            if state.phase is Phase.DRAFT:
                state = game.play(state, engine.choose_move(state, 2, f"{seed}"))
            else:
                state = game.end_round(state) if state.phase is Phase.TILING else dealt(game, state, rng)
        else:
            analysis, checked = engine.analyse(state), checked + 1
            assert analysis.solved
            assert analysis.advice[0].outlook.leads == pytest.approx(plain_search(game, state), abs=1e-3)
    assert checked >= 3


def test_it_takes_a_sure_win_and_sees_the_floor_that_it_leaves():
    game = GAMES["classic"]
    state = parse_position(
        game, "- - - - - +wkkkkk | 30 floor:1 lines:b,yy,rrr,wwww,bbbbb | 40 wall:byrk | round 5 turn 2"
    )
    best = engine_for("classic").analyse(state).advice[0]
    assert move_text(game, best.decision) == "2:centre/white/1"
    assert best.outlook.chances == pytest.approx((0, 1))


@pytest.mark.parametrize("name", compiled())
def test_the_lowest_level_never_throws_away_tiles_that_the_best_move_would_place(name):
    game, engine, rng = GAMES[name], engine_for(name), Random(1)
    state = dealt(game, game.start(game.shuffled_setup(2, rng)), rng)
    chosen = {engine.choose_move(state, 1, str(seed)) for seed in range(60)}
    assert len(chosen) > 5 and all(move.to != FLOOR and not game.refusal(state, move) for move in chosen)


def test_a_table_on_which_mistakes_were_left_standing_still_gets_legal_moves():
    game = GAMES["classic"]
    state = parse_position(
        game, "rrrrrrb - bbk - - +1 | 3 lines:r,rb,kkk wall:rr,,k floor:rrrrrrr | 0 | round 2 turn 1"
    )
    inputs_are_in_range(game, state)
    advice = engine_for("classic").analyse(state, positions=3000).advice
    assert {each.decision for each in advice} == set(game.legal_moves(state))
