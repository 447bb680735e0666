"""A game as the fold of its events."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from companion.history.events import (
    Adjusted,
    Aided,
    Aids,
    Corrected,
    Counted,
    Dealt,
    Ended,
    Event,
    Evidence,
    Imported,
    Joined,
    Keeping,
    Moved,
    Photographed,
    Recounted,
    Remark,
    Renamed,
    Resigned,
    Ruling,
    Seated,
    Settled,
    SetUp,
    Started,
    Step,
    Told,
    Totalled,
    Undone,
    Withdrawn,
)
from companion.history.photos import Photo
from companion.history.rounds import Round, Turn, with_entry
from companion.history.steps import Entry, overlaid, take_step
from companion.rules import GAMES, Game, Phase, Position, Reasons, Setup, State, Tiling

T = TypeVar("T")


class Result(NamedTuple):
    bonuses: tuple[Reasons, ...]
    scores: tuple[int, ...]
    winners: tuple[int, ...]


class Correction(NamedTuple):
    """One that a person made."""

    step: int
    old: Step
    new: Step
    after: int  # how many steps there were


def _from(first: int, items: tuple[T, ...]) -> tuple[T, ...]:
    return items[first:] + items[:first]


# `replace` would take as long as the step itself.
_others = attrgetter("shift", "evidence", "recount", "imported", "corrections", "aids", "aids_used")


@dataclass(frozen=True, eq=False)
class History:
    """One game. It is immutable, so another thread may keep it, and `is` tells whether anything has happened."""

    started: Started  # with the names, seats and set-up as they are now
    joined: Joined | None = None
    entries: tuple[Entry, ...] = ()
    _rounds: tuple[tuple[Round, ...], ...] = ()  # as they stood after each entry
    time: float = 0.0  # of the latest event that changed it
    shift: int = 0  # how many places the players were renumbered by, when it turned out who starts
    evidence: tuple[Evidence, ...] = ()
    recount: Recounted | None = None  # the latest
    imported: Imported | None = None
    corrections: tuple[Correction, ...] = ()  # oldest first
    aids: Aids = Aids()
    aids_used: Aids = Aids()  # at any time: each player's highest level, and whatever has been switched on

    @staticmethod
    def of(events: Iterable[Event]) -> "History | None":
        """The last game that these events start."""
        history = None
        for event in events:
            history = History.after(history, event)
        return history

    @staticmethod
    def after(history: "History | None", event: Event) -> "History | None":
        if isinstance(event, Started):
            return History(event, time=event.time)
        return history and history.then(event)

    def then(self, event: Event) -> "History":
        time = event.time if isinstance(event, Started) else max(self.time, event.time)  # a redone step keeps its own
        if isinstance(event, Step):
            return self._with((event,), time)
        return self if (edited := self._edited(event)) is self else replace(edited, time=time)

    def _edited(self, event: Event) -> "History":
        if isinstance(event, Remark):
            return self
        if isinstance(event, Evidence):
            return replace(self, evidence=(*self.evidence, event))
        match event:
            case Started():
                return History(event)
            case Joined():
                return self._again(self.steps, joined=event)
            case Seated():
                return self._seated(event.first)
            case Undone():
                kept = tuple(each for each in self.corrections if each.step < event.keep)
                return replace(self._first(event.keep), corrections=kept)
            case Corrected():
                return self._corrected(event)
            case Renamed():
                return replace(self, started=replace(self.started, names=event.names))
            case SetUp():
                return self._set_up(event)
            case Withdrawn():
                return replace(self, evidence=self.evidence[:-1])
            case Recounted():
                return self._recounted(event)
            case Aided(aids=aids):
                used, players = self.aids_used, range(self.players)
                levels = tuple(max(used.level(player), aids.level(player)) for player in players)
                used = Aids(levels if any(levels) else (), used.hints or aids.hints, used.chances or aids.chances)
                return replace(self, aids=aids, aids_used=used)
            case Imported():
                return replace(self, imported=event)
        return self

    def _first(self, count: int) -> "History":
        return replace(self, entries=self.entries[:count], _rounds=self._rounds[:count])

    def _corrected(self, event: Corrected) -> "History":
        """One that puts back what the last correction replaced is its undoing."""
        index, corrections, steps = event.index, self.corrections, self.steps
        if event.by_hand and index < len(steps):
            corrections += (Correction(index, steps[index], event.step, len(steps)),)
        elif corrections and corrections[-1][:2] == (index, event.step):
            corrections = corrections[:-1]
        return replace(self._first(index), corrections=corrections)._with((event.step, *steps[index + 1 :]))

    def _again(self, steps: Iterable[Step], **changes: Any) -> "History":
        """From the start, with these steps."""
        return replace(self, entries=(), _rounds=(), **changes)._with(steps)

    def _recounted(self, event: Recounted) -> "History":
        """A ruling stays before the round that was next when it was made. An end by hand stays last."""
        history = self._again((), started=replace(self.started, game=event.game, setup=event.setup), recount=event)
        others = [
            entry
            for entry in self.entries
            if not isinstance(entry.step, Counted) and getattr(entry.step, "player", 0) < history.players
        ]
        for board in event.boards:
            round_ = history.state.round if board.round is None else board.round
            while others and isinstance(others[0].step, Ruling) and others[0].before.round <= round_:
                if others[0].after.phase is Phase.OVER and not isinstance(others[0].step, Adjusted):
                    break
                history = history._with((others.pop(0).step,))
            history = history._with((board,))
        return history._with(entry.step for entry in others)

    def _set_up(self, event: SetUp) -> "History":
        told = tuple(Told(*pair) for pair in dict((*self.started.told, *event.told)).items())
        chosen = tuple(dict.fromkeys((*self.started.chosen, *event.chosen)))
        started = replace(self.started, setup=event.setup, told=told, chosen=chosen)
        return self._again(self.steps, started=started)

    def _with(self, steps: Iterable[Step], time: float | None = None) -> "History":
        history, game = self, self.game
        for step in steps:
            entry = take_step(game, history.state, step, history.tiling, history.counted)
            rounds = with_entry(game, history.rounds, len(history.entries), entry, history.since)
            entries, rounds_so_far = (*history.entries, entry), (*history._rounds, rounds)
            history = History(self.started, self.joined, entries, rounds_so_far, time or self.time, *_others(self))
        return history

    def _seated(self, first: int) -> "History":
        setup = replace(self.setup, first_player=0, board_layouts=_from(first, self.setup.board_layouts))
        started = replace(self.started, setup=setup, names=_from(first, self.given_names))
        told = tuple(
            Told(part if part.player is None else part._replace(player=(part.player - first) % self.players), answer)
            for part, answer in started.told
        )
        started, joined = replace(started, seats=_from(first, started.seats), told=told), self.joined
        if joined:
            joined = replace(
                joined,
                cells=tuple(placed._replace(player=(placed.player - first) % self.players) for placed in joined.cells),
                turn=0,
                scores=_from(first, joined.scores),
                marker=None if joined.marker is None else (joined.marker - first) % self.players,
                steps=_from(first, joined.steps),
            )
        steps = (
            replace(step, player=(step.player - first) % self.players) if isinstance(step, Ruling) else step
            for step in self.steps
        )
        aids, used = (own._replace(levels=_from(first, own.levels)) for own in (self.aids, self.aids_used))
        return self._again(steps, started=started, joined=joined, shift=self.shift + first, aids=aids, aids_used=used)

    def as_told(self, setup: Setup) -> Setup:
        """A set-up, with every part that a person has given put back."""
        for unknown, answer in self.started.told:
            setup = self.game.tell(setup, unknown, answer)
        return setup

    @property
    def game(self) -> Game:
        return GAMES[self.started.game]

    @property
    def setup(self) -> Setup:
        return self.started.setup

    @property
    def players(self) -> int:
        return self.setup.players

    @property
    def given_names(self) -> tuple[str, ...]:
        """With "" for a player who has none."""
        return (self.started.names + ("",) * self.players)[: self.players]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name or f"P{number}" for number, name in enumerate(self.given_names, 1))

    @property
    def places(self) -> tuple[int, ...]:
        """Where each player sits. Unlike a player's number, it stays the same all through the game."""
        return self.started.seats or tuple((player + self.shift) % self.players for player in range(self.players))

    @property
    def by_moves(self) -> bool:
        """False for a game that is kept on the score pad or from photos."""
        return self.started.keeping is Keeping.MOVES

    @property
    def by_photos(self) -> bool:
        return self.started.keeping is Keeping.PHOTOS

    @property
    def has_box(self) -> bool:
        """False where the product deals, and the game is played on its screens."""
        return self.started.bag is None

    @property
    def takes_photos(self) -> bool:
        """Photos may come in any order, so one that ends the game does not stop others from coming."""
        return self.by_photos and not (self.ended_by_hand or self.totalled or self.imported)

    @property
    def totalled(self) -> bool:
        return any(isinstance(step, Totalled) for step in self.steps)

    @cached_property
    def photos(self) -> tuple[Photo, ...]:
        return tuple(each.photo for each in self.evidence if isinstance(each, Photographed))

    @property
    def undoable_steps(self) -> list[int]:
        """Their places among the steps. A board that was worked out from photos goes only with its evidence."""
        if not self.has_box:  # the computer's replies and the deals go with the last thing that a person decided
            deciders = (step.move if isinstance(step, Moved) else getattr(step, "tiling", None) for step in self.steps)
            own = [at for at, made in enumerate(deciders) if not (made and self.aids.level(made.player))]
            return [at for at in own if not isinstance(self.entries[at].step, Dealt)]
        return [at for at, step in enumerate(self.steps) if not (self.by_photos and isinstance(step, Counted))]

    @property
    def last_done(self) -> Evidence | Correction | int | None:
        """What undo would take back: a piece of evidence, a correction, or the step with this index."""
        steps = self.undoable_steps
        if self.evidence and self.evidence[-1].after >= len(steps):
            return self.evidence[-1]
        if self.corrections and self.corrections[-1].after >= len(self.entries):
            return self.corrections[-1]
        return steps[-1] if steps else None

    @property
    def unadjusted_scores(self) -> tuple[int, ...]:
        scores = list(self.result.scores if self.result else self.state.scores)
        for step in self.steps:
            if isinstance(step, Adjusted):
                scores[step.player] -= step.points
        return tuple(scores)

    @cached_property
    def settled(self) -> bool:
        """Whether a person has said that this result is right."""
        said = (each.scores for each in self.evidence if isinstance(each, Settled))
        return self.over and any(scores == self.unadjusted_scores for scores in said)

    @property
    def counted(self) -> tuple[int, ...]:
        """The players whose boards are in, while a round waits for the others'."""
        last = self._rounds[-1][-1] if self._rounds and self._rounds[-1] else None
        return tuple(player for _, player in last.counts) if last and last.counts and last.scores is None else ()

    @cached_property
    def opening(self) -> State:
        """The state before the first step."""
        if (joined := self.joined) is None:
            return self.game.start(self.setup)
        position = Position(overlaid([{}] * self.players, joined.cells), joined.factories, joined.centre)
        gauges = [{"steps": steps} for steps in joined.steps]
        return self.game.join(self.setup, position, joined.scores, joined.round, joined.turn, joined.marker, gauges)

    @property
    def state(self) -> State:
        return self.entries[-1].after if self.entries else self.opening

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(entry.step for entry in self.entries)

    @property
    def since(self) -> float:
        """The time of the last step, from which the player to move has been thinking."""
        steps = (entry.step for entry in reversed(self.entries) if not isinstance(entry.step, Adjusted))
        return next(steps, self.started).time

    @property
    def tiling(self) -> tuple[Tiling, ...]:
        """The columns chosen so far, while the walls are being tiled."""
        return self.entries[-1].tiling if self.entries and self.state.phase is Phase.TILING else ()

    @property
    def rounds(self) -> tuple[Round, ...]:
        """Every round that has been dealt. The last has no `scores` while it is played."""
        if self._rounds:
            return self._rounds[-1]
        state = self.opening
        return () if state.phase is Phase.DEAL else (Round(state.round, state.factories, None),)

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(turn for round_ in self.rounds for turn in round_.turns)

    @cached_property
    def thinking(self) -> tuple[float, ...]:
        """Each player's seconds over finished turns."""
        timed = [(turn.move.player, turn.seconds) for turn in self.turns if turn.move]
        return tuple(sum(seconds for who, seconds in timed if who == player) for player in range(self.players))

    @property
    def over(self) -> bool:
        return self.state.phase is Phase.OVER

    @property
    def ended_by_hand(self) -> bool:
        """Or by a resignation that left one player."""
        return any(
            isinstance(step, Ended) or (isinstance(step, Resigned) and after.phase is Phase.OVER)
            for step, _, after, *_ in self.entries
        )

    @cached_property
    def last_round(self) -> bool:
        """Whether the game is certain to end with this round."""
        return self.game.is_last_round(self.state)

    @cached_property
    def result(self) -> Result | None:
        if not self.over:
            return None
        game, state = self.game, self.state
        if given := next((step for step in reversed(self.steps) if isinstance(step, Totalled)), None):
            return Result(((),) * self.players, given.scores, given.winners)
        bonuses = tuple(game.bonuses(state, player) for player in range(self.players))
        return Result(bonuses, game.final_scores(state), game.winners(state))
