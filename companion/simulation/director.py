"""Plays a story from the first deal to the last tile, staging each cue at its first chance."""

from collections.abc import Container
from typing import Any

from companion.rules import Code, Phase
from companion.simulation import dealing, tiling, turns
from companion.simulation.disturbances import DISTURBANCES
from companion.simulation.mistakes import MISTAKES, blunder
from companion.simulation.players import choose
from companion.simulation.staging import Staging
from companion.simulation.story import Cue, Incident, Story, everything
from vision.render.restless import Restless

MOST_ROUNDS = 15  # for a game that has no limit of its own
BRISK_SHARE = 0.7  # of a brisk table's turns, those that start a run of overlapping ones if they can


class Director:
    def __init__(self, story: Story) -> None:
        self.stage = stage = Staging(story)
        self.cues = [*story.cues, *(everything(stage.game, story) if story.messy else ())]
        self.cues.sort(key=lambda cue: cue.after)

    def due(self, kinds: Container[str]) -> list[Cue]:
        moves = sum(len(round_["moves"]) for round_ in self.stage.rounds)
        return [cue for cue in self.cues if cue.after <= moves and cue.what in kinds]

    def first_due(self, kind: str) -> Cue | None:
        return next(iter(self.due([kind])), None)

    def spend(self, kind: str) -> Cue | None:
        if cue := self.first_due(kind):
            self.cues.remove(cue)
        return cue

    def play(self) -> None:
        stage = self.stage
        if stage.story.messy and stage.rng.random() < 0.7:
            dealing.already_dealt(stage)
        else:
            stage.wait(2, 4)
            dealing.deal(stage, stage.rng.randrange(stage.story.players), stage.now, None, None)
        stage.wait(1.5, 3)
        while True:
            self.draft()
            stage.wait(1.5, 4)
            finished, staged = tiling.tile_walls(stage, self.first_due(Code.WRONG_WALL_CELL))
            if staged:
                self.spend(Code.WRONG_WALL_CELL)
            if stage.state.phase is Phase.OVER or stage.state.round >= (stage.story.rounds or MOST_ROUNDS):
                break
            self.deal(finished, may_overlap=not staged)
        stage.now = max(stage.now, *stage.free)
        stage.wait(4, 6)

    def deal(self, finished: list[float], may_overlap: bool) -> None:
        stage = self.stage
        dealer = stage.rng.randrange(len(finished))
        if may_overlap and max(finished) - min(finished) > 1.5 and self.spend(Incident.EARLY_DEAL):
            dealer, start = finished.index(min(finished)), min(finished) + 0.2
            stage.note(Incident.EARLY_DEAL, start)
        else:
            stage.wait(1, 4)
            start = stage.now
        if dealing.deal(stage, dealer, start, self.spend(Incident.SLOW_DEAL), self.first_due(Code.MISDEAL)):
            self.spend(Code.MISDEAL)

    def draft(self) -> None:
        stage = self.stage
        if crowded := self.spend(Incident.CROWDED) is not None:
            stage.note(Incident.CROWDED)
        while stage.state.phase is Phase.DRAFT:
            for cue in self.due(DISTURBANCES)[:1]:
                stage.wait(0.8, 2)
                start = stage.now
                if DISTURBANCES[cue.what](stage, cue):
                    stage.note(Incident(cue.what), start)
                    self.cues.remove(cue)
            stage.now = max(stage.now, stage.free[stage.state.turn])
            stage.think(stage.state.turn)
            self.turn(crowded or Restless.HEAPED in stage.restless)
        stage.now = max(stage.now, *stage.free)

    def turn(self, crowded: bool) -> None:
        stage = self.stage
        move = choose(stage.game, stage.state, stage.rng, spare_centre=crowded)
        leaning = max(stage.free) > stage.now  # a resting hand would hide what goes on, and is not free to join in
        for cue in [] if leaning else self.due({*MISTAKES, *stage.acting.MISTAKES, *turns.UNTIDY_TURNS}):
            if turns.UNTIDY_TURNS.get(cue.what, blunder)(stage, move, cue):
                self.cues.remove(cue)
                return
        brisk = Restless.BRISK in stage.restless and not leaning and stage.rng.random() < BRISK_SHARE
        if not (brisk and turns.rushed(stage, move, Cue(Incident.RUSHED))):
            turns.plain(stage, move)

    def truth(self) -> dict[str, Any]:
        stage = self.stage
        game, state = stage.game, stage.state
        truth: dict[str, Any] = {"game": game.name, "players": [f"P{p + 1}" for p in range(state.players)]}
        truth |= {"first_player": 1, **game.setup_fields(state.setup), "rounds": stage.rounds}
        if state.phase is Phase.OVER:
            truth["final_scores"] = list(game.final_scores(state))
            truth["winners"] = [player + 1 for player in game.winners(state)]
        faults = sorted(stage.faults, key=lambda fault: fault["from"])
        incidents = sorted(stage.incidents, key=lambda incident: incident["time"])
        return truth | {"seconds": round(stage.now, 2), "faults": faults, "incidents": incidents}
