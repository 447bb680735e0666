"""The engine as the rest of the product sees it: the rules' states go in, and their moves come out."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from threading import Timer
from time import monotonic
from types import ModuleType
from typing import Any

import numpy as np

from companion.engine import levels
from companion.engine import table as t
from companion.engine.answers import Analysis, Decision, Judgement, Outlook, RatedMove
from companion.engine.network import Floats, Network, chance, input_offsets, network_of
from companion.engine.search import LIMIT, SOLVED, UNLIMITED, Workspace, forget, prepare, think, workspace
from companion.rules import Game, Move, Phase, State, Tiling

MEMOS = 1 << 18  # 10 MB
NO_MOVE = -1
FOLLOWING = 2000  # positions for each later move of a line, most of which the memos already hold


def weights_file(home: ModuleType, players: int) -> Path:
    return Path(home.__file__ or "").with_name(f"value-for-{players}.npz")


class Engine:
    """For one game and one number of players. `home` is the game's module for the engine. Making one may compile."""

    def __init__(self, game: Game, home: ModuleType, players: int) -> None:
        self.game, self._home = game, home
        with np.load(weights_file(home, players)) as weights:
            self._net: Network = network_of(weights, input_offsets(home.BOARD_INPUTS, players)[0])
        self._start = game.start(game.setup(players))
        self._work: Workspace = workspace(len(home.pack(game, self._start)), MEMOS)
        self.get_ready()

    def get_ready(self) -> None:
        """One tiny search, which compiles whatever has not been."""
        self.analyse(self.game.deal(self._start, [self.game.colours[:1]] * len(self._start.factories)), depth=1)

    def _set_root(self, state: State, tiling: Sequence[Tiling] = ()) -> dict[int, list[Decision]]:
        """Returns what may be decided there, by its packed form."""
        game, decisions = self.game, dict[int, list[Decision]]()
        self._constants = self._home.constants(game, state)
        self._work.positions[0] = self._home.pack(game, state)
        prepare(self._constants, self._net, self._work, NO_MOVE)
        for move in game.legal_moves(state):
            decisions.setdefault(self._home.packed_move(game, state, move), []).append(move)
        made: list[Tiling] = []
        while state.phase is Phase.TILING and (choice := game.next_choice(state, state.turn, made)):
            colour = game.colours.index(choice.colour)
            ways = {t.coded(t.NO_SOURCE, colour, choice.line, c): Tiling(*choice[:2], c) for c in choice.columns}
            given = [code for code, way in ways.items() if way in tiling or len(ways) == 1]
            if not given:
                return {code: [way] for code, way in ways.items()}
            if len(ways) > 1:
                prepare(self._constants, self._net, self._work, given[0])
            made.append(ways[given[0]])
        return decisions

    def _outlook(self, value: Floats) -> Outlook:
        s, numbers = self._work.positions[0, : t.BOARDS].tolist(), value.tolist()
        players = range(s[t.PLAYERS])
        return Outlook(tuple(numbers[p] for p in players), tuple(chance(s, numbers, p) for p in players))

    def outlook(self, state: State) -> Outlook:
        """At first sight, with no search."""
        self._set_root(state)
        return self._outlook(self._work.best_values[0])

    def analyse(
        self,
        state: State,
        seconds: float = 1e6,
        depth: int = SOLVED - 1,
        positions: int = UNLIMITED,
        about: Decision | None = None,
        tiling: Sequence[Tiling] = (),
        afresh: bool = True,
    ) -> Analysis:
        """The moves of `state.turn`, or while the walls are tiled their next choice of column after `tiling`.

        The search ends at the first of the three limits. Unless `afresh`, it goes on from what the last one learnt.
        """
        work, until = self._work, monotonic() + seconds
        decisions = self._set_root(state, tiling)
        if afresh:
            forget(work)
        if not decisions:
            return Analysis((), 0, True)
        wanted = next((code for code, own in decisions.items() if about in own), NO_MOVE)
        work.counters[LIMIT] = positions
        alarm = Timer(until - monotonic(), work.counters.put, (LIMIT, 0))
        alarm.start()
        try:
            count, reached = think(self._constants, self._net, work, depth, wanted)
        finally:
            alarm.cancel()
            alarm.join()
        found = zip(work.moves[0, :count].tolist(), work.values[0], work.worths[0].tolist(), strict=False)
        advice = [
            RatedMove(decision, self._outlook(value), worth)
            for code, value, worth in found
            for decision in decisions.get(code, ())
        ]
        return Analysis(tuple(advice), reached, reached == SOLVED)

    def choose_move(self, state: State, level: int, seed: str) -> Decision:
        analysis = self.analyse(state, levels.LONGEST_SECONDS, positions=levels.SETTINGS[level].positions)
        return levels.pick(self.game, state, analysis, level, Random(seed)).decision

    def choose_columns(self, state: State, player: int, level: int, seed: str) -> tuple[Tiling, ...]:
        """Each of the player's columns for which there is a choice."""
        chosen, rng, positions = list[Any](), Random(seed), levels.SETTINGS[level].positions
        while (analysis := self.analyse(state._replace(turn=player), 0.3, positions=positions, tiling=chosen)).advice:
            chosen.append(levels.pick(self.game, state, analysis, level, rng).decision)
        return tuple(chosen)

    def judge(
        self, state: State, made: Decision, after: State, tiling: Sequence[Tiling], seconds: float, notable: float
    ) -> Judgement | None:
        """None if there was no choice. A decision that the rules do not offer is valued by where it led.

        The lines are followed where the best is worth more by `notable`.
        """
        if not (advice := self.analyse(state._replace(turn=made.player), seconds, about=made, tiling=tiling).advice):
            return None
        best, own = advice[0], next((each for each in advice if each.decision == made), None)
        if own is None:
            replies = self.analyse(after, seconds).advice
            outlook = replies[0].outlook if replies else self.outlook(after)
            lost = best.outlook.leads[made.player] - outlook.leads[made.player]
            return Judgement(RatedMove(made, outlook, best.worth - lost), best, len(advice))
        if best.worth - own.worth < notable or not (isinstance(made, Move) and isinstance(best.decision, Move)):
            return Judgement(own, best, len(advice))
        return Judgement(own, best, len(advice), self._line(state, made), self._line(state, best.decision))

    def _line(self, state: State, first: Move) -> tuple[Move, ...]:
        line: list[Any] = [first]
        while (state := self.game.apply(state, line[-1])).phase is Phase.DRAFT:
            line.append(self.analyse(state, positions=FOLLOWING, afresh=False).advice[0].decision)
        return tuple(line)
