"""Train the engine's networks by self-play: python -m training.engine GAME [--minutes M] [--players N]

The search plays against itself, a little deeper as the network gets better. Each position learns a blend of what the
later searches of its game found (TD(lambda)), and how sure to be from who really won.
"""

import math
import time
from random import Random

import click
import numpy as np
from numba import njit

from companion.engine import table as t
from companion.engine.network import (
    NARROW,
    POINTS,
    SCALE,
    SURENESS,
    USUAL_SURENESS,
    VALUE_SIZE,
    WIDTH,
    chance,
    evaluate,
    in_whole_numbers,
    input_offsets,
    network_of,
)
from companion.engine.player import weights_file
from companion.engine.search import copy, forget, think, workspace
from companion.games import part
from companion.rules import GAMES, PLAYERS

SHARES = {2: 0.7, 3: 0.15, 4: 0.15}  # of the time
LONGEST_GAME = 400  # moves: two players who will not finish a row could go on for ever
TRACE = 0.75  # lambda
EXPLORING = 0.08  # the share of moves that are not the best, so that the network knows the positions that it rejects
SURER = 1.15  # without those moves, a lead between two players holds more often. With more it makes no difference
DEPTHS = ((0.15, 1), (0.55, 2), (1.0, 3))  # up to each share of the time
REMEMBERED, FRESH, BATCH, REUSES = 400_000, 10_000, 512, 3  # positions
LEARNING_RATE = 1e-3


@njit(fastmath=True)
def play_game(game, net, work, s, depth, inputs, leads, banked, wins):
    """Fills a row of the last four for each position, in order from the player to move, and returns how many."""
    players, count = s[t.PLAYERS], 0
    movers, trusted = np.zeros(len(inputs), np.int64), np.ones(len(inputs), np.bool_)
    found, final = np.zeros((len(inputs), VALUE_SIZE), np.float32), np.zeros(VALUE_SIZE, np.float32)
    while s[t.PHASE] != t.OVER:
        if count == len(inputs):
            return 0
        t.describe_table(game, s, inputs[count])
        movers[count] = s[t.TURN]
        for seat in range(players):
            banked[count, seat] = t.banked_lead(s, (s[t.TURN] + seat) % players)
        if s[t.PHASE] == t.DEAL:
            t.deal(s)
            found[count, SURENESS] = -1
        else:
            copy(s, work.positions[0])
            forget(work)
            choices, pick = think(game, net, work, depth, -1)[0], 0
            if np.random.random() < EXPLORING:
                pick = int(choices * np.random.random() ** 3)
            found[count], trusted[count] = work.values[0, 0], pick == 0
            t.play(game, s, work.moves[0, pick])
        count += 1
    evaluate(game, net, s, final)
    target = final.copy()
    for at in range(count - 1, -1, -1):
        if found[at, SURENESS] >= 0:
            target = found[at] + np.float32(TRACE * trusted[at]) * (target - found[at])
        for seat in range(players):
            player = (movers[at] + seat) % players
            leads[at, seat], wins[at, seat] = target[player], chance(s, final, player)
    return count


@njit(fastmath=True)
def add_rows(first, rows):
    sums = np.zeros((len(rows), WIDTH), np.float32)
    for sample in range(len(rows)):
        for row in rows[sample]:
            for unit in range(WIDTH):
                sums[sample, unit] += first[row, unit]
    return sums


@njit(fastmath=True)
def spread_rows(gradient, rows, errors):
    for sample in range(len(rows)):
        for row in rows[sample]:
            for unit in range(WIDTH):
                gradient[row, unit] += errors[sample, unit]


@njit(fastmath=True, error_model="numpy")
def adam(weights, gradient, mean, square, rate):
    """One step, with a little decay. It clears the gradient."""
    one = np.float32(1)
    for at in range(len(weights)):
        mean[at] += np.float32(0.1) * (gradient[at] + np.float32(1e-12) - mean[at])
        square[at] += np.float32(0.002) * (gradient[at] * gradient[at] + np.float32(1e-12) - square[at])
        weights[at] = weights[at] * (one - rate * np.float32(0.02)) - rate * mean[at] / math.sqrt(square[at])
        gradient[at] = 0


@njit
def seed_deals(seed):
    np.random.seed(seed)


@njit
def settle(game, s):
    t.settle(game, s)


class Learner:
    def __init__(self, rows, rng):
        shapes = {
            "first": ((rows, WIDTH), 0.02),
            "second": ((NARROW, WIDTH), 0.1),
            "last": ((VALUE_SIZE, NARROW), 0.05),
        }
        shapes |= {"second_bias": (NARROW, 0.0), "last_bias": (VALUE_SIZE, 0.0)}
        self.weights = {name: rng.normal(0, size, shape).astype(np.float32) for name, (shape, size) in shapes.items()}
        self.gradients, self.means = ({n: np.zeros_like(w) for n, w in self.weights.items()} for _ in range(2))
        self.squares = {name: np.full_like(weights, 1e-6) for name, weights in self.weights.items()}

    def step(self, rows, leads, banked, wins, rate):
        """Returns the mean squared error of the lead, in points."""
        w, g, players = self.weights, self.gradients, leads.shape[1]
        wide = np.maximum(add_rows(w["first"], rows), 0)
        narrow = np.maximum(wide @ w["second"].T + w["second_bias"], 0)
        out = narrow @ w["last"].T + w["last_bias"]
        guess, errors = banked + POINTS * out[:, :players], np.zeros_like(out)
        errors[:, :players] = (guess - leads) / POINTS / players
        logits = USUAL_SURENESS * np.exp(np.minimum(out[:, SURENESS:], 5)) * (guess - guess.max(axis=1, keepdims=True))
        chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        errors[:, SURENESS] = 0.05 * np.clip(((chances - wins) * logits).sum(axis=1), -4, 4)
        errors /= len(rows)
        g["last"], g["last_bias"] = errors.T @ narrow, errors.sum(axis=0)
        errors = errors @ w["last"] * (narrow > 0)
        g["second"], g["second_bias"] = errors.T @ wide, errors.sum(axis=0)
        spread_rows(g["first"], rows, errors @ w["second"] * (wide > 0))
        for name in w:
            adam(*(own[name].ravel() for own in (w, g, self.means, self.squares)), np.float32(rate))
        return float(np.mean((guess - leads) ** 2))


def house_options(game, rng):
    """Each choice is as likely as the default is not."""
    return {option.key: rng.choice(option.choices) for option in game.options if option.choices}


def train(name, players, seconds, seed, resume):
    game, home, rng, dice = GAMES[name], part(name, "engine"), Random(seed), np.random.default_rng(seed)
    offsets, rows = input_offsets(home.BOARD_INPUTS, players)
    learner, file, share = Learner(rows, dice), weights_file(home, players), 0.0
    if resume:
        for key, stored in np.load(file).items():
            learner.weights[key] = (stored / (SCALE if stored.dtype == np.int16 else 1)).astype(np.float32)
    memory = [np.zeros((REMEMBERED + LONGEST_GAME, len(offsets)), np.int32)]
    memory += [np.zeros((REMEMBERED + LONGEST_GAME, players), np.float32) for _ in range(3)]
    starts = [game.start(game.shuffled_setup(players, rng, house_options(game, rng))) for _ in range(3000)]
    starts = [(home.constants(game, state), np.array(home.pack(game, state), np.int32)) for state in starts]
    work, at, filled, games, began, said = workspace(len(starts[0][1]), 1 << 10), 0, 0, 0, None, 0.0
    seed_deals(seed)
    while share < 1:
        net, fresh = network_of(in_whole_numbers(learner.weights), offsets), 0
        depth = next(depth for until, depth in DEPTHS if share < until)
        while fresh < FRESH:
            constants, start = rng.choice(starts)
            settle(constants, s := start.copy())
            count = play_game(constants, net, work, s, depth, *(own[at : at + LONGEST_GAME] for own in memory))
            filled, games, fresh = max(filled, at + count), games + 1, fresh + (count or LONGEST_GAME)
            at = at + count if at + count < REMEMBERED else 0
        errors = []
        for _ in range(FRESH * REUSES // BATCH):
            inputs, *targets = (own[picks] for picks in [dice.integers(0, filled, BATCH)] for own in memory)
            errors.append(learner.step(inputs + offsets, *targets, LEARNING_RATE * (1.01 - share) ** 2))
        began = began or time.process_time()  # after compiling
        share = resume + (1 - resume) * (time.process_time() - began) / seconds
        if share >= said + 0.1:
            said = share
            print(
                f"{name} for {players}: {share:.0%}, {games} games, {np.mean(errors) ** 0.5:.2f} points off", flush=True
            )
    learner.weights["last_bias"][SURENESS] += math.log(SURER if players == 2 else 1)
    np.savez_compressed(file, **in_whole_numbers(learner.weights))


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(GAMES)))
@click.option("--minutes", default=45.0, help="Of one core, for all numbers of players together.")
@click.option("--players", type=click.IntRange(PLAYERS[0], PLAYERS[-1]), help="Train only this network.")
@click.option("--resume", default=0.0, help="Go on from the stored weights, as from this share of the training.")
@click.option("--seed", default=0)
def main(game, minutes, players, resume, seed):
    for count, share in ({players: 1.0} if players else SHARES).items():
        train(game, count, 60 * minutes * share, seed, resume)


if __name__ == "__main__":
    main()
