"""The tracker's public face: readings and commands go in, events for the journal come out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from companion.history import (
    Corrected,
    Dealt,
    Ended,
    Event,
    History,
    Moved,
    Renamed,
    Seated,
    SetUp,
    Started,
    Stood,
    Tiled,
    Undone,
)
from companion.rules import GAMES, Move, Phase, SetupError, Tiles, Tiling, Unknown, Violation
from companion.tracker.follower import Follower
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Ask, Flag, Question, Refused, Stage
from vision.reading import Reading

STAGES = {Phase.DEAL: Stage.DEALING, Phase.DRAFT: Stage.PLAYING, Phase.TILING: Stage.TILING, Phase.OVER: Stage.OVER}


def _refuse(violation: Violation | None) -> None:
    if violation:
        raise Refused(f"The rules do not allow that: {violation.code.value}.", violation)


class Tracker:
    """Every method returns the new events, oldest first. A command that cannot be carried out raises Refused.

    `events` resumes a game. `game` overrides the camera's opinion. `names` (clockwise from the camera's first board)
    and `options` (those that the game has) are for each game that the camera starts.
    """

    def __init__(
        self,
        events: Iterable[Event] = (),
        game: str | None = None,
        names: Sequence[str] = (),
        options: Mapping[str, object] | None = None,
    ) -> None:
        self._ledger = Ledger(events)
        self._follower = Follower(self._ledger, game, tuple(names), dict(options or {}))
        self._offset: float | None = None if self._ledger.history else 0.0  # the game's clock less the camera's
        self.paused = False
        self.watching = True

    @property
    def history(self) -> History | None:
        """The game being played, or the last one until the next starts."""
        return self._ledger.history

    @property
    def time(self) -> float:
        """The game's clock."""
        return self._ledger.now

    @property
    def stage(self) -> Stage:
        return STAGES[self.history.state.phase] if self.history else Stage.LOOKING

    @property
    def following(self) -> bool:
        """Whether the table, as far as it is in view, agrees with the game or shows a move under way."""
        return self._follower.following and self.watching and not self.paused

    @property
    def flags(self) -> tuple[Flag, ...]:
        """Those that stand now, oldest first."""
        return tuple(self._ledger.raised.values())

    @property
    def flag(self) -> Flag | None:
        return next(iter(self.flags), None)

    @property
    def question(self) -> Question | None:
        number = self._ledger.asking
        return None if number is None else self._ledger.question_log[number]

    @property
    def flag_log(self) -> tuple[Flag, ...]:
        """Every flag of this game. It is a new tuple whenever a flag changes, and so is `question_log`."""
        return self._ledger.flag_log

    @property
    def question_log(self) -> tuple[Question, ...]:
        return self._ledger.question_log

    # The camera

    def observe(self, reading: Reading) -> list[Event]:
        self._set_clock(reading.time)
        if self.watching and not self.paused:
            self._follower.observe(reading)
        return self._ledger.drain()

    def tick(self, time: float) -> list[Event]:
        """Time has passed and the last reading still holds."""
        self._set_clock(time)
        if not self.paused and self._ledger.now >= self._follower.wake:
            self._follower.judge()
        return self._ledger.drain()

    def _set_clock(self, time: float) -> None:
        if self._offset is None or self.paused or time + self._offset < self._ledger.now - 1e-6:
            self._offset = self._ledger.now - time
        else:
            self._ledger.now = time + self._offset

    # Flags and questions

    def answer(self, number: int) -> list[Event]:
        """Pick one of the question's answers."""
        asking, question = self._ledger.asking, self.question
        if asking is None or question is None or not 0 <= number < len(question.answers):
            raise Refused("That question is no longer open.")
        self._ledger.close(asking, number)
        return self._by_hand()

    def let_stand(self) -> list[Event]:
        """Go on from the table as it is, with the mistake that `flag` shows."""
        if not self._ledger.raised:
            raise Refused("No mistake is flagged.")
        self._follower.let_stand(next(iter(self._ledger.raised)))
        return self._ledger.drain()

    # Entry by hand

    def new_game(
        self,
        game: str | None = None,
        players: int | None = None,
        names: Sequence[str] = (),
        options: Mapping[str, object] | None = None,
        first_player: int = 0,
    ) -> list[Event]:
        """Leave the present game. With `game` and `players`, start one at once; else the camera starts the next."""
        if game is not None and game not in GAMES:
            raise Refused(f"There is no game called {game}.")
        if game is None or players is None:
            self._ledger.forget()
            self.watching = True
            self._follower.restart()
            self._follower.choose(game)
            self._follower.expect(tuple(names), options)
            return []
        try:
            setup = GAMES[game].setup(players, first_player, options)
        except SetupError as error:
            raise Refused(str(error)) from error
        self._follower.restart()
        return self._by_hand(Started(self.time, game, setup, tuple(names)))

    def enter_deal(self, factories: Sequence[Sequence[str]]) -> list[Event]:
        history = self._ledger.game
        _refuse(history.game.deal_refusal(history.state, factories, bag=False))
        return self._by_hand(Dealt(self.time, tuple(tuple(sorted(tiles)) for tiles in factories)))

    def enter_move(self, move: Move) -> list[Event]:
        """The game's first move may be anybody's: that player becomes player 0."""
        history, events = self._ledger.game, list[Event]()
        if not history.turns and move.player != history.state.turn and 0 <= move.player < history.players:
            events.append(Seated(self.time, move.player))
            history, move = history.then(events[0]), move._replace(player=0)
        _refuse(history.game.refusal(history.state, move))
        return self._by_hand(*events, Moved(self.time, history.game.complete(history.state, move), by_hand=True))

    def enter_tiling(self, tiling: Tiling) -> list[Event]:
        """A column for `game.next_choice(state, player, history.tiling)`."""
        history = self._ledger.game
        choice = None
        if history.state.phase is Phase.TILING and 0 <= tiling.player < history.players:
            choice = history.game.next_choice(history.state, tiling.player, history.tiling)
        if choice is None or choice.line != tiling.line or tiling.column not in choice.columns:
            raise Refused("That tile cannot go in that column now.")
        return self._by_hand(Tiled(self.time, tiling, by_hand=True))

    def tell(self, unknown: Unknown, answer: Tiles) -> list[Event]:
        """Supply or correct a part of the set-up, such as one of `game.unknowns(state)`."""
        history = self._ledger.game
        self._follower.told(unknown, answer)
        return self._by_hand(SetUp(self.time, history.game.tell(history.setup, unknown, answer)))

    # Corrections

    def correct(self, index: int, truth: Move | Tiling | Sequence[Sequence[str]]) -> list[Event]:
        """Replace a past move (`Turn.index`), column (`Round.choices`) or deal (`Round.deal_index`).

        Later steps stay. One that this makes illegal gets a `Turn.violation`, and can be corrected in its turn.
        """
        history = self._ledger.game
        if not 0 <= index < len(history.entries):
            raise Refused("There is no such move.")
        game, (old, before, *_) = history.game, history.entries[index]
        step: Moved | Tiled | Dealt
        if isinstance(truth, Move) and isinstance(old, Moved | Stood):
            _refuse(game.refusal(before, truth))
            step = Moved(old.time, game.complete(before, truth), by_hand=True)
        elif isinstance(truth, Tiling) and isinstance(old, Tiled) and truth[:2] == old.tiling[:2]:
            if not any(truth in way for way in game.tilings(before, truth.player)):
                raise Refused("That tile cannot go in that column.")
            step = Tiled(old.time, truth, by_hand=True)
        elif not isinstance(truth, Move | Tiling) and isinstance(old, Dealt):
            _refuse(game.deal_refusal(before, truth, bag=False))
            step = Dealt(old.time, tuple(tuple(sorted(tiles)) for tiles in truth))
        else:
            raise Refused("A move, a column or a deal can only be replaced by another of its kind.")
        return self._by_hand(Corrected(self.time, index, step))

    def undo(self) -> list[Event]:
        """Take back the last step. The camera does not enter it again until the table changes."""
        if not (entries := self._ledger.game.entries):
            raise Refused("There is nothing to undo.")
        events = self._by_hand(Undone(self.time, len(entries) - 1))
        self._follower.hold()
        return events

    def set_scores(
        self, scores: Sequence[int], round: int | None = None, steps: Sequence[int] | None = None
    ) -> list[Event]:
        """The scores at which the game was joined, or last taken up from the table after it was lost.

        For a joined game, `round` and `steps` (the places on Sintra's track) may be given too.
        """
        history = self._ledger.game
        if len(scores) != history.players or (steps is not None and len(steps) != history.players):
            raise Refused(f"Give one number for each of the {history.players} players.")
        if round is not None and not 0 <= round < (history.game.rounds or round + 1):
            raise Refused(f"This game has no round {round + 1}.")
        gaps = [(i, step) for i, step in enumerate(history.steps) if isinstance(step, Stood) and step.is_gap]
        unanswered = history.joined and not history.joined.scores_known
        event: Event
        if gaps and not unanswered:
            event, kind = Corrected(self.time, gaps[-1][0], replace(gaps[-1][1], scores=tuple(scores))), Ask.TABLE
        elif joined := history.joined:
            joined = replace(joined, time=self.time, scores=tuple(scores), scores_known=True)
            event = replace(joined, round=joined.round if round is None else round, steps=tuple(steps or joined.steps))
            kind = Ask.SCORES
        else:
            raise Refused("This game was followed from its start. Correct a move instead.")
        self._ledger.write(event)
        for number, question in enumerate(self.question_log):
            if question.kind is kind:
                self._ledger.close(number, 0)
        return self._by_hand()

    def rename(self, names: Sequence[str]) -> list[Event]:
        """In the order of `history.names`. With no game, they are kept for the next."""
        if self.history is None:
            self._follower.expect(tuple(names), None)
            return []
        self._ledger.write(Renamed(self.time, tuple(names)))
        return self._ledger.drain()

    def set_options(self, options: Mapping[str, object]) -> list[Event]:
        """House options, for this game from its start (unless it is over) and for later ones."""
        events = []
        if (history := self.history) and not history.over:
            try:
                checked = history.game.setup(history.players, 0, options).options
            except SetupError as error:
                raise Refused(str(error)) from error
            events.append(SetUp(self.time, replace(history.setup, options=checked)))
        self._follower.expect((), options)
        return self._by_hand(*events)

    def pause(self, paused: bool = True) -> list[Event]:
        """Stop the clock and ignore the camera. Afterwards, moves made meanwhile are caught up with."""
        self.paused = paused
        self._follower.look_away()
        return []

    def watch(self, on: bool = True) -> list[Event]:
        """Off, the camera is ignored while the clock runs, for a game kept by hand. On again, it catches up."""
        if on != self.watching:
            self.watching = on
            self._follower.look_away(clear_flags=True)
        return []

    def end_game(self) -> list[Event]:
        if self._ledger.game.over:
            raise Refused("The game is already over.")
        return self._by_hand(Ended(self.time))

    def _by_hand(self, *events: Event) -> list[Event]:
        self._ledger.write(*events)
        self._follower.rethink()
        return self._ledger.drain()
