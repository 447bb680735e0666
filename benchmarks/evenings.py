"""Games scored from photos of any moment, in any order, with no pixels: python -m benchmarks.evenings [GAMES] [SEED]

Each evening's photos are simulated readings. Its questions are answered truly, one at a time, as players would.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from companion.history import Keeping
from companion.history.photos import Chances, Photo, Shows, Sight
from companion.history.questions import Ask, Counting, Question
from companion.match import Match
from companion.rules import GAMES, MARKER, Cells, Game, Phase, Reasons, State, Tiling, Why
from companion.rules.score_track import square_of
from companion.simulation.players import choose

CONSIDERED = 8  # moves, at each turn
SURE = 0.995
DOUBTFUL_SHARE = 0.005  # of the cells. The outside photos have about this many under 90%
STAGES = ("untiled", "part", "tiled", "scored", "cleared", "cleared first")
STAGE_SHARES = (40, 8, 14, 12, 22, 4)  # a guess at people's habits
MOST_QUESTIONS = 60
SHOWS = {True: Shows.END, False: Shows.TOO_EARLY}


class Round(NamedTuple):
    turns: list[State]  # after the deal and after each move, the last being the round's end
    tiling: list[Tiling]
    after: State


def play(game: Game, players: int, rng: Random) -> Iterator[Round]:
    state, size = game.start(game.setup(players)), game.factory_size
    while state.phase is not Phase.OVER:
        tiles = rng.sample(sorted(game.stock(state).elements()), game.to_deal(state))
        turns = [state := game.deal(state, [tiles[n * size : (n + 1) * size] for n in range(len(state.factories))])]
        while state.phase is Phase.DRAFT:
            moves = game.legal_moves(state)
            move = choose(game, state, rng, rng.sample(moves, min(len(moves), CONSIDERED)))
            turns.append(state := game.apply(state, move))
        tiling = [step for player in range(players) for step in rng.choice(game.tilings(state, player))]
        yield Round(turns, tiling, state := game.end_round(state, tiling))


def sight_of(game: Game, cells: Cells, cube: int | None = None, doubts: object = ()) -> Sight:
    """`doubts` has the chances for cells that are not plain, or None for those that are hidden."""
    size, given = range(game.zones["wall"].rows), dict(doubts)

    def chances(*cell: object) -> Chances:
        return given.get(cell, {cells.get(cell, ""): SURE})

    spaces = len(game.floor_costs) or sum(cell[0] == "floor" for cell in cells)
    return Sight(
        tuple(tuple(chances("lines", row, column) for column in size[: row + 2]) for row in size),
        tuple(tuple(chances("wall", row, column) for column in size) for row in size),
        tuple(chances("floor", 0, column) for column in range(spaces)),
        cube,
    )


class Shot(NamedTuple):
    photo: Photo
    round: int
    ended: bool
    players: tuple[int, ...]
    cubes: tuple[Counting, ...]


@dataclass
class Evening:
    game: Game
    players: int
    rng: Random
    cubes: bool = True
    doubtful: float = DOUBTFUL_SHARE

    def __post_init__(self) -> None:
        self.rounds = list(play(self.game, self.players, self.rng))
        self.final = self.game.final_scores(self.rounds[-1].after)
        self.counts_bonuses = self.rng.random() < 0.4  # at once, with the last round's points
        self.leaves_spares = [self.rng.random() < 0.25 for _ in range(self.players)]

    def _sight(self, cells: Cells, score: int) -> Sight:
        game, rng, doubts = self.game, self.rng, {}
        size = range(game.zones["wall"].rows)
        every = [("wall", r, c) for r in size for c in size] + [("lines", r, c) for r in size for c in range(r + 1)]
        for cell in every + [("floor", 0, c) for c in range(len(game.floor_costs))]:
            if rng.random() < self.doubtful:
                own, lean = cells.get(cell, ""), rng.uniform(0.25, 0.9)
                doubts[cell] = {own: lean, rng.choice([t for t in ("", "", *game.colours) if t != own]): 1 - lean}
        cube = square_of(score * self.cubes) if game.floor_costs and rng.random() > 0.02 else None
        return sight_of(game, cells, cube, doubts)

    def _tidied(self, round_: Round, player: int, stage: str) -> tuple[Sight, Counting]:
        """A board at some stage between its round's last take and the next deal."""
        game, rng, ended = self.game, self.rng, round_.turns[-1]
        cells, score = dict(game.cells(ended, player)), ended.scores[player]
        reasons = [r for r in game.round_reasons(ended, player, round_.tiling) if r.why in (Why.TILE, Why.DROPPED)]
        done = {"untiled": 0, "part": rng.randrange(len(reasons) or 1)}.get(stage, len(reasons))
        counts_each = stage == "part" and rng.random() < 0.5
        for reason in reasons[:done]:
            spare = reason.line * (self.leaves_spares[player] and reason.why is Why.TILE and stage != "dealt")
            cells = {c: tile for c, tile in cells.items() if c[:2] != ("lines", reason.line) or c[2] < spare}
            cells |= {reason.cells[0]: reason.colour} if reason.why is Why.TILE else {}
            score += reason.points * counts_each
        if stage in ("cleared", "cleared first", "dealt"):
            marker = stage != "dealt" and MARKER in cells.values() and rng.random() < 0.5
            cells = {c: tile for c, tile in cells.items() if c[0] != "floor"} | (
                {("floor", 0, 0): MARKER} if marker else {}
            )
        if stage not in ("scored", "cleared", "dealt"):
            return self._sight(cells, score), Counting.NOT_YET
        if round_ is self.rounds[-1] and self.counts_bonuses:
            return self._sight(cells, self.final[player]), Counting.BONUSES
        return self._sight(cells, round_.after.scores[player]), Counting.ROUND

    def shots(self, number: int, moment: str, singly: bool = False) -> list[Shot]:
        """`moment` is "during", "dealt", "mixed" for each board at its own stage, or one of STAGES."""
        game, rng, round_, every = self.game, self.rng, self.rounds[number], range(self.players)
        state = round_.turns[-1]
        moment = "cleared" if moment == "dealt" and round_ is self.rounds[-1] else moment
        if moment == "during" and len(round_.turns) > 2:
            state = rng.choice(round_.turns[1:-1])
            boards = [(self._sight(game.cells(state, p), state.scores[p]), Counting.NOT_YET) for p in every]
        else:
            stages = [moment if moment in (*STAGES, "dealt") else rng.choices(STAGES, STAGE_SHARES)[0] for _ in every]
            boards = [self._tidied(round_, player, stage) for player, stage in enumerate(stages)]
        ended, state = state is round_.turns[-1], self.rounds[number + 1].turns[0] if moment == "dealt" else state
        position, turn = game.position(state), rng.randrange(self.players)
        groups = [(p,) for p in rng.sample(every, self.players)] if singly else [(*every[turn:], *every[:turn])]
        shots = []
        for players in groups:
            offer = (position.factories[:2], ()) if singly else (position.factories, position.centre)
            photo = Photo(game.name, tuple(boards[player][0] for player in players), *offer)
            shots.append(Shot(photo, number, ended, players, tuple(boards[player][1] for player in players)))
        return shots

    def once_a_round(self) -> list[Shot]:
        """Each between the round's last take and the next deal, in any order."""
        moments = ("mixed", "dealt", *STAGES)
        shares = (100, 30, *STAGE_SHARES)
        shots = [s for n in range(len(self.rounds)) for s in self.shots(n, self.rng.choices(moments, shares)[0])]
        return self.rng.sample(shots, len(shots))

    def anyhow(self) -> list[Shot]:
        """Any moments, of the table or of one board, with repeats and omissions."""
        rng, shots, singly = self.rng, list[Shot](), self.rng.choice((0.0, 0.0, 0.3, 1.0))
        for number in range(len(self.rounds)):
            for _ in range(rng.choices((0, 1, 2), (15, 65, 20))[0]):
                moment = rng.choice(("during", "during", "dealt", "mixed", "mixed", "untiled", "untiled", *STAGES))
                shots += [shot for shot in self.shots(number, moment, rng.random() < singly) if rng.random() > 0.05]
        shots += rng.sample(shots, min(len(shots), rng.randrange(3)))
        return rng.sample(shots, len(shots)) or self.shots(0, "untiled")

    def true_answer(self, match: Match, shots: Sequence[Shot], question: Question) -> int | None:
        """None if it is not among those offered."""
        seats, spot = seats_of(match, shots), question.spot
        shot, claim = shots[spot[0]], question.answers[0].claims[0]
        player, number = shot.players[spot[1]], real_round(match, shots, question.round)
        round_, row = self.rounds[min(max(number, 0), len(self.rounds) - 1)], question.number or 0
        if question.kind is Ask.SCORE:
            return round_.after.scores[player]
        board, holder = round_.turns[-1].boards[player], round_.turns[-1].marker
        fallen = 0  # people count a line that fell with the floor, unless the question shows it
        if question.kind is Ask.FLOOR and self.game.chooses_columns:
            scored = (own for own in match.history.rounds if own.number == question.round and own.reasons)
            shown = (own.reasons[question.player] for own in scored)
            fallen = _fallen(self.game.round_reasons(round_.turns[-1], player, round_.tiling))
            fallen -= _fallen(next(shown, ()))
        others = [shots[photo].players[at] for photo, at in claim.others]
        counted = {shots[c.spot[0]].cubes[c.spot[1]] for c in question.answers[0].claims}
        given = [
            answer.tiles if question.kind in (Ask.LINE, Ask.WALL) else answer.number for answer in question.answers
        ]
        truth = {
            Ask.LINE: board.lines[row],
            Ask.WALL: board.wall[row],
            Ask.FLOOR: min(len(board.floor) + fallen, len(self.game.floor_costs) or 999),
            Ask.MARKER: seats.index(holder) if holder in seats else None,
            Ask.COLUMN: next((step.column for step in round_.tiling if step[:2] == (player, row)), None),
            Ask.BONUSES: max(counted if Counting.NOT_YET in given else counted - {Counting.NOT_YET}, default=0),
            Ask.OWNER: others.index(player) if player in others else len(others),
            Ask.MOMENT: 2 * shot.round + shot.ended,
            Ask.PHOTO: 1,
            Ask.PLAYERS: self.players,
        }[question.kind]
        return given.index(truth) if truth in given else None

    def wrong(self, match: Match, shots: Sequence[Shot]) -> tuple[bool, bool]:
        """Whether the result, or else the latest scores, are not the players' own; and whether any round's are not."""
        history, seats, rounds = match.history, seats_of(match, shots), []
        for number, scores in enumerate(history.recount.scores):
            real = real_round(match, shots, number)
            truth = self.rounds[min(real, len(self.rounds) - 1)].after.scores if real >= 0 else [0] * self.players
            rounds.append(any(score not in (None, truth[seat]) for score, seat in zip(scores, seats, strict=False)))
        final = [self.final[seat] for seat in seats]
        return list(history.result.scores) != final if history.result else any(rounds[-1:]), any(rounds)


def _fallen(reasons: Reasons) -> int:
    return sum(reason.count for reason in reasons if reason.why is Why.DROPPED)


def real_round(match: Match, shots: Sequence[Shot], number: int) -> int:
    """After rounds with no photo, a round's number is an estimate."""
    verdicts = zip(match.history.recount.verdicts, shots, strict=True)
    placed = [(v.round, shot.round) for v, shot in verdicts if v.players and v.shows is SHOWS[shot.ended]]
    said, real = min(placed, key=lambda pair: (pair[0] < number, abs(pair[0] - number)), default=(0, 0))
    return number + real - said


def seats_of(match: Match, shots: Sequence[Shot]) -> list[int]:
    """Who each of the match's players really is."""
    seats: dict[int, int] = {}
    for verdict, shot in zip(match.history.recount.verdicts, shots, strict=True):
        for player, seat in zip(verdict.players, shot.players, strict=False):
            seats.setdefault(player, seat)
    return [seats[player] for player in range(len(seats) - (None in seats))]


class Outcome(NamedTuple):
    silently_wrong: bool  # the result, at any point
    round_wrong: bool  # likewise the score after some round
    accused: bool
    exact: bool  # finished and settled, once its questions were answered
    questions: int


def score(evening: Evening, shots: Sequence[Shot]) -> Outcome:
    match, wrong, round_wrong, asked = Match(), False, False, 0
    match.new_game("classic", 2, keeping=Keeping.PHOTOS)
    match.add_photos(*(shot.photo for shot in shots))
    while True:
        result, rounds = (False, False) if match.provisional else evening.wrong(match, shots)
        wrong, round_wrong = wrong or result, round_wrong or rounds
        question = match.question
        if not question or asked == MOST_QUESTIONS or (answer := evening.true_answer(match, shots, question)) is None:
            break
        match.answer(answer)
        asked += 1
    exact = match.history.over and not (match.provisional or wrong or round_wrong)
    return Outcome(wrong, round_wrong, bool(match.flag_log), exact, asked)


def once_a_round(seed: int) -> Outcome:
    evening = Evening(GAMES["classic"], 2 + seed % 3, Random(seed))
    return score(evening, evening.once_a_round())


def anyhow(name: str, seed: int) -> Outcome:
    evening = Evening(GAMES[name], 2 + seed % 3, Random(seed), cubes=seed % 4 > 0)
    return score(evening, evening.anyhow())


def _report(title: str, seeds: range, outcomes: Iterator[Outcome]) -> None:
    began, found = time.process_time(), dict(zip(seeds, outcomes, strict=True))
    asked = Counter(min(outcome.questions, 2) for outcome in found.values() if outcome.exact)
    print(f"{title}: {len(seeds)} games in {time.process_time() - began:.0f} s")
    print(f"  exact with no question {asked[0]}, with one {asked[1]}, with more {asked[2]}")
    print(f"  wrong and not provisional: {[seed for seed, outcome in found.items() if outcome.silently_wrong]}")
    print(f"  likewise after some round: {[seed for seed, outcome in found.items() if outcome.round_wrong]}")
    print(f"  falsely accused: {[seed for seed, outcome in found.items() if outcome.accused]}", flush=True)


def main(count: int = 200, first: int = 0) -> None:
    seeds = range(first, first + count)
    _report("classic, once a round", seeds, map(once_a_round, seeds))
    for name, share in (("classic", 1), ("classic-grey", 2), ("nine-row", 4)):  # the later ones are slower
        some = seeds[: count // share]
        _report(f"{name}, anyhow", some, (anyhow(name, seed) for seed in some))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
