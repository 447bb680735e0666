"""Random legal games, as the commands with which people would enter them."""

from companion.loop.commands import Do
from companion.match import Match
from companion.rules import Phase, Tiling


def some_deal(game, state, rng):
    tiles = rng.sample(sorted(game.stock(state).elements()), game.to_deal(state))
    size = game.factory_size
    return tuple(tuple(tiles[start * size : start * size + size]) for start in range(len(state.factories)))


def some_move(game, state, rng):
    moves = game.legal_moves(state)
    return rng.choice([move for move in moves if move.to >= 0 or not move.takes] or moves)


def next_command(history, rng):
    game, state = history.game, history.state
    for unknown in game.unknowns(state):
        return Do(Match.tell, unknown, unknown.answers[0])
    if state.phase is Phase.DEAL:
        return Do(Match.enter_deal, some_deal(game, state, rng))
    if state.phase is Phase.DRAFT:
        return Do(Match.enter_move, some_move(game, state, rng))
    choices = (game.next_choice(state, player, history.tiling) for player in range(state.players))
    choice = next(filter(None, choices))
    return Do(Match.enter_tiling, Tiling(choice.player, choice.line, rng.choice(choice.columns)))


def tell(referee, *commands):
    for command in commands:
        referee.submit(command)
    referee.obey()
    return referee.status


def play(referee, rng, steps=2000):
    """Enter steps until the game is over."""
    for _ in range(steps):
        if referee.status.history.over:
            break
        tell(referee, next_command(referee.status.history, rng))
    return referee.status


def new_game(referee, rng, game="classic", names=("Ann", "Bo"), steps=2000):
    tell(referee, Do(Match.new_game, game, len(names), tuple(names)))
    return play(referee, rng, steps)
