"""The tracker's public face, and the only writer of events: readings and commands go in, events come out."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from companion.history import (
    Adjusted,
    Asked,
    Closed,
    Corrected,
    Counted,
    Dealt,
    Denied,
    Ended,
    Event,
    History,
    Keeping,
    Moved,
    Remark,
    Renamed,
    Resigned,
    Seated,
    SetUp,
    SheetStep,
    Started,
    Stood,
    Tiled,
    Totalled,
    Undone,
)
from companion.history.questions import Ask, Question
from companion.rules import GAMES, Move, Phase, SetupError, Tiles, Tiling, Unknown, Violation
from companion.tracker import edits, sheet
from companion.tracker.decisions import (
    AskQuestion,
    ClearFlag,
    Decision,
    Entering,
    LeaveStanding,
    RaiseFlag,
    RecordMoves,
    Revising,
    StartGame,
    Topic,
    WithdrawQuestion,
)
from companion.tracker.explain import explanation
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Flag, Refused, Stage
from companion.tracker.policy.situation import NextGame, Situation
from companion.tracker.policy.table import TablePolicy
from companion.tracker.testimony import overrules
from vision.reading import Reading

STAGES = {Phase.DEAL: Stage.DEALING, Phase.DRAFT: Stage.PLAYING, Phase.TILING: Stage.TILING, Phase.OVER: Stage.OVER}
MOST_POINTS = 999  # in one adjustment
CLOCK_JITTER = 1e-6  # seconds by which rounding may turn the camera's clock back


def _refuse(violation: Violation | None) -> None:
    if violation:
        raise Refused(f"The rules do not allow that: {violation.code.value}.", violation)


def _sorted(factories: Sequence[Sequence[str]]) -> tuple[Tiles, ...]:
    return tuple(tuple(sorted(tiles)) for tiles in factories)


def can_adjust(history: History) -> bool:
    totalled = any(isinstance(step, Totalled) for step in history.steps)
    return history.started.keeping is not Keeping.PHOTOS and not totalled


def may_resign(history: History) -> list[int]:
    """Nobody before the first move, which settles the order of play."""
    if history.over or not can_adjust(history) or (history.by_moves and not history.turns):
        return []
    return [player for player in range(history.players) if player not in history.state.resigned]


class Tracker:
    """Every method returns the new events, oldest first. A command that cannot be carried out raises Refused.

    `events` resumes a game. `game` overrides the camera's opinion. `names` (clockwise from the camera's first board)
    and `options` (those that the game has) are for each game that the camera starts.

    With threads, one calls `judge`, and every other call is made while holding `lock`.
    """

    def __init__(
        self,
        events: Iterable[Event] = (),
        game: str | None = None,
        names: Sequence[str] = (),
        options: Mapping[str, object] | None = None,
    ) -> None:
        self.lock = threading.RLock()
        self.paused = False
        self.watching = True
        self.explain: Callable[[str], None] | None = None  # is given the reasons for each move, flag and question
        events = list(events)
        self._ledger = Ledger().after(events)
        self._now = max((event.time for event in events), default=0.0)
        self._offset: float | None = None if self.history else 0.0  # the game's clock less the camera's
        self._reading: Reading | None = None
        self._fresh: list[Event] = []
        self._next_game = NextGame(game, tuple(names), dict(options or {}))
        self._situation = Situation(self._ledger, self._next_game)
        self._policy = TablePolicy(self._situation)
        self._news: list[Callable[[], None]] = []  # for the policy, of commands since its last judgement began
        last = next((event for event in reversed(events) if not isinstance(event, Remark | Renamed)), None)
        if isinstance(last, Undone) and last.by_hand:
            self._policy.hold_first_look()

    @property
    def history(self) -> History | None:
        """The game being played, or the last one until the next starts."""
        return self._ledger.history

    @property
    def time(self) -> float:
        """The game's clock."""
        return self._now

    @property
    def stage(self) -> Stage:
        return STAGES[self.history.state.phase] if self.history else Stage.LOOKING

    @property
    def heeds_camera(self) -> bool:
        """Not while the players keep the game by hand, on the score pad or from photos."""
        return self.watching and (self.history is None or self.history.by_moves)

    @property
    def following(self) -> bool:
        """Whether the table, as far as it is in view, agrees with the game or shows a move under way."""
        return self._policy.following and self.heeds_camera and not self.paused

    @property
    def undecided(self) -> bool:
        """Whether the table shows play that the game does not hold yet, since it could be more than one thing."""
        return self._policy.undecided

    @property
    def flags(self) -> tuple[Flag, ...]:
        """Those that stand now, oldest first."""
        return tuple(self._ledger.flags.values())

    @property
    def flag(self) -> Flag | None:
        return next(iter(self.flags), None)

    @property
    def question(self) -> Question | None:
        """The latest that is open."""
        return next(reversed(self._ledger.open_questions().values()), None)

    @property
    def flag_log(self) -> tuple[Flag, ...]:
        """Every flag of this game. It is a new tuple whenever a flag changes, and so is `question_log`."""
        return self._ledger.flag_log

    @property
    def question_log(self) -> tuple[Question, ...]:
        return self._ledger.question_log

    @property
    def arrangement(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Each player's board, and each of the game's factories, among the camera's. Empty until they are known."""
        if not self.heeds_camera or self._policy.start_afresh in self._news:
            return (), ()
        return self._policy.arrangement

    @property
    def can_redo(self) -> bool:
        return bool(self._ledger.undone)

    # The camera

    def observe(self, reading: Reading) -> list[Event]:
        self.judge(reading.time, reading)
        return self.drain()

    def tick(self, time: float) -> list[Event]:
        """Time has passed and the last reading still holds."""
        self.judge(time)
        return self.drain()

    def judge(self, time: float, reading: Reading | None = None) -> None:
        """`observe` or `tick`, leaving the events for `drain`.

        The search runs without `lock`, which is taken only to carry out each decision. A command that comes meanwhile
        wins: the rest of this judgement is dropped, and the next one starts from what the command did.
        """
        with self.lock:
            self._set_clock(time)
            self._reading = reading or self._reading
            if self.paused or not self.heeds_camera or not (reading or self._news or self._now >= self._policy.wake):
                return
            situation, news, self._news = self._situation, self._news, []
            situation.ledger, situation.next_game, situation.now = self._ledger, self._next_game, self._now
        for tell_policy in news:
            tell_policy()
        for decision in self._policy.judge(reading):
            with self.lock:
                if self._news:
                    return
                self._carry_out(decision)
                situation.ledger = self._ledger

    def drain(self) -> list[Event]:
        """The events that have not been returned yet."""
        fresh, self._fresh = self._fresh, []
        return fresh

    def _set_clock(self, time: float) -> None:
        if self._offset is None or self.paused or time + self._offset < self._now - CLOCK_JITTER:
            self._offset = self._now - time
        else:
            self._now = time + self._offset

    # Writing

    def _write(self, *events: Event) -> None:
        self._keep(self._ledger.after(events), events)

    def _keep(self, ledger: Ledger, events: Sequence[Event]) -> None:
        """Take the ledger to which these events lead. Questions about steps that it lacks are withdrawn."""
        withdrawn = [Closed(self._now, number) for number in ledger.stale_questions()]
        self._ledger = ledger.after(withdrawn)
        self._fresh += [*events, *withdrawn]

    def _write_for_camera(self, events: Sequence[Event]) -> bool:
        """The one rule of the writer: the camera never revises what a person said. Returns whether it wrote."""
        after = self._ledger.after(events)
        if not events or overrules(self._ledger.game, after.game):
            return False
        self._keep(after, events)
        return True

    def _write_for_person(self, *events: Event) -> list[Event]:
        self._write(*events)
        if self.history and self.history.over:
            self._clear_flags()
        self._news.append(self._policy.defer_to_people)
        return self.drain()

    def _carry_out(self, decision: Decision) -> None:
        before = self._ledger
        match decision:
            case StartGame():
                self._write(*edits.starting(decision, self._now, self._reading))
            case RaiseFlag():
                self._ledger = self._ledger.with_flag(decision, self._now)
            case ClearFlag():
                self._ledger = self._ledger.without_flag(decision.topic, self._now, decision.stood)
            case LeaveStanding():
                if decision.topic in self._ledger.raised:  # else the players have denied it
                    self._write_for_camera(self._leave_standing(decision.topic))
            case AskQuestion():
                self._write(Asked(self._now, decision.question))
            case WithdrawQuestion():
                self._close([decision.number])
            case _:
                self._edit(decision)
        told = len(before.flag_log) + len(before.question_log) < len(self.flag_log) + len(self.question_log)
        search = self._situation.search if told or before.history is not self.history else None
        if self.explain and search and (text := explanation(decision, search, self._now)):
            self.explain(text)

    def _edit(self, decision: Entering | Revising) -> None:
        written = self._write_for_camera(edits.events_for(self._ledger.game, decision, self._now, self._reading))
        if written and isinstance(decision, RecordMoves) and decision.question:
            self._write(Asked(self._now, decision.question))

    def _leave_standing(self, topic: Topic) -> list[Event]:
        """Ends the flag, and returns the events that take the table as it lies."""
        ledger = self._ledger
        self._ledger = replace(
            ledger.without_flag(topic, self._now, True), left_standing=ledger.left_standing | {topic}
        )
        return edits.standing(ledger.game, ledger.flags[topic], ledger.raised[topic].as_it_lies, self._now)

    def _clear_flags(self) -> None:
        for topic in self._ledger.raised:
            self._ledger = self._ledger.without_flag(topic, self._now)

    def _close(self, numbers: Iterable[int], answer: int | None = None) -> None:
        """Answer those of these questions that are open, or with no answer withdraw them."""
        self._write(*(Closed(self._now, n, answer) for n in numbers if n in self._ledger.open_questions()))

    # Flags and questions

    def answer(self, number: int) -> list[Event]:
        """Pick one of the question's answers."""
        if (question := self.question) is None or not 0 <= number < len(question.answers):
            raise Refused("That question is no longer open.")
        events = edits.answered(self._ledger.game, question, question.answers[number], self._now)
        return self._write_for_person(Closed(self._now, max(self._ledger.open_questions()), number), *events)

    def let_stand(self) -> list[Event]:
        """Go on from the table as it is, with the mistake that `flag` shows."""
        if not self._ledger.raised:
            raise Refused("No mistake is flagged.")
        return self._write_for_person(*self._leave_standing(next(iter(self._ledger.raised))))

    def deny_flag(self) -> list[Event]:
        """The camera is wrong about `flag`. The game stays as it was before it, and it is not raised again."""
        if not self._ledger.raised:
            raise Refused("No mistake is flagged.")
        topic, raised = next(iter(self._ledger.raised.items()))
        self._write_for_camera(edits.moves_before(self._ledger.game, raised.as_it_lies, self._now))
        denied = Denied(self._now, self._ledger.accusation(topic, self._ledger.flags[topic]))
        self._ledger = self._ledger.denying(topic, self._now)
        return self._write_for_person(denied)

    # Entry by hand

    def new_game(
        self,
        game: str | None = None,
        players: int | None = None,
        names: Sequence[str] = (),
        options: Mapping[str, object] | None = None,
        first_player: int = 0,
        keeping: Keeping = Keeping.MOVES,
    ) -> list[Event]:
        """Leave the present game. With `game` and `players`, start one at once; else the camera starts the next."""
        if game is not None and game not in GAMES:
            raise Refused(f"There is no game called {game}.")
        if game is None or players is None:
            self._ledger, self.watching = Ledger(), True
            self._next_game = self._next_game._replace(game=game)
            self._expect(names, options)
        else:
            try:
                setup = GAMES[game].setup(players, first_player, options)
            except SetupError as error:
                raise Refused(str(error)) from error
            self._write(Started(self._now, game, setup, tuple(names), chosen=tuple(options or ()), keeping=keeping))
        self._news.insert(0, self._policy.start_afresh)  # first, so that older news finds no game to apply to
        return self.drain()

    def resume(self, events: Sequence[Event]) -> None:
        """Leave the present game for a stored one, whose clock goes on from where it stopped."""
        self._ledger = Ledger().after(events)
        self._now, self._offset = max(event.time for event in events), None
        self._news[:0] = [self._policy.start_afresh, self._policy.look_away]

    def enter_deal(self, factories: Sequence[Sequence[str]]) -> list[Event]:
        history = self._ledger.game
        _refuse(history.game.deal_refusal(history.state, factories, bag=False))
        return self._write_for_person(Dealt(self._now, _sorted(factories), by_hand=True))

    def enter_move(self, move: Move) -> list[Event]:
        """The game's first move may be anybody's: that player becomes player 0."""
        history, events = self._ledger.game, list[Event]()
        if not history.turns and move.player != history.state.turn and 0 <= move.player < history.players:
            events.append(Seated(self._now, move.player))
            history, move = history.then(events[0]), move._replace(player=0)
        _refuse(history.game.refusal(history.state, move))
        moved = Moved(self._now, history.game.complete(history.state, move), by_hand=True)
        return self._write_for_person(*events, moved)

    def enter_tiling(self, tiling: Tiling) -> list[Event]:
        """A column for `game.next_choice(state, player, history.tiling)`."""
        history = self._ledger.game
        choice = None
        if history.state.phase is Phase.TILING and 0 <= tiling.player < history.players:
            choice = history.game.next_choice(history.state, tiling.player, history.tiling)
        if choice is None or choice.line != tiling.line or tiling.column not in choice.columns:
            raise Refused("That tile cannot go in that column now.")
        return self._write_for_person(Tiled(self._now, tiling, by_hand=True))

    def tell(self, unknown: Unknown, answer: Tiles) -> list[Event]:
        """Supply or correct a part of the set-up, such as one of `game.unknowns(state)`."""
        told = edits.told(self._ledger.game, unknown, answer, self._now)
        asked = self._ledger.open_questions(Ask.ROUND_COLOUR) if unknown.player is None else {}
        self._close(number for number, question in asked.items() if question.number == unknown.number)
        return self._write_for_person(told)

    # The score pad, and photos

    def keep_score(self, step: SheetStep, index: int | None = None) -> list[Event]:
        """Enter a step on the score pad, or with `index` replace one. Its time is set here."""
        return self._write_for_person(sheet.entered(self._ledger.game, step, index, self._now))

    def recount(self, boards: Sequence[Counted]) -> list[Event]:
        """All the boards that the photos so far show, round by round."""
        if self._ledger.game.started.keeping is not Keeping.PHOTOS:
            raise Refused("This game is not scored from photos.")
        return self._write_for_person(*sheet.recounted(self._ledger.game, boards, self._now))

    # Corrections

    def correct(self, index: int, truth: Move | Tiling | Sequence[Sequence[str]]) -> list[Event]:
        """Replace a past move (`Turn.index`), column (`Round.choices`) or deal (`Round.deal_index`).

        Later steps stay. One that this makes illegal gets a `Turn.violation`, and can be corrected in its turn.
        """
        history = self._ledger.game
        if not 0 <= index < len(history.entries):
            raise Refused("There is no such move.")
        game, old, before = history.game, history.entries[index].step, history.entries[index].before
        step: Moved | Tiled | Dealt
        if isinstance(truth, Move) and isinstance(old, Moved | Stood):
            _refuse(game.refusal(before, truth))
            step = Moved(old.time, game.complete(before, truth), by_hand=True)
        elif isinstance(truth, Tiling) and isinstance(old, Tiled) and truth == old.tiling._replace(column=truth.column):
            if not any(truth in way for way in game.tilings(before, truth.player)):
                raise Refused("That tile cannot go in that column.")
            step = Tiled(old.time, truth, by_hand=True)
        elif not isinstance(truth, Move | Tiling) and isinstance(old, Dealt):
            _refuse(game.deal_refusal(before, truth, bag=False))
            step = Dealt(old.time, _sorted(truth), by_hand=True)
        else:
            raise Refused("A move, a column or a deal can only be replaced by another of its kind.")
        return self._write_for_person(Corrected(self._now, index, step))

    def undo(self) -> list[Event]:
        """Take back the last step. The camera does not enter it again until the table changes."""
        if not (entries := self._ledger.game.entries):
            raise Refused("There is nothing to undo.")
        self._news.append(self._policy.hold)
        return self._write_for_person(Undone(self._now, len(entries) - 1, by_hand=True))

    def redo(self) -> list[Event]:
        """Put back the step that was last taken back."""
        if not self.can_redo:
            raise Refused("There is nothing to redo.")
        return self._write_for_person(self._ledger.undone[0])

    def adjust(self, points: Sequence[int]) -> list[Event]:
        """Add these points to each player's score. A negative number takes them away."""
        if not can_adjust(history := self._ledger.game):
            raise Refused("These scores come from photos or totals. Correct those instead.")
        if len(points) != history.players or max(map(abs, points)) > MOST_POINTS:
            raise Refused(f"Give each of the {history.players} players at most {MOST_POINTS} points either way.")
        return self._write_for_person(*(Adjusted(self._now, player, own) for player, own in enumerate(points) if own))

    def resign(self, player: int) -> list[Event]:
        if player not in may_resign(self._ledger.game):
            raise Refused("That player cannot resign now.")
        return self._write_for_person(Resigned(self._now, player))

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
            index, gap = gaps[-1]
            event, kind = Corrected(self._now, index, replace(gap, scores=tuple(scores))), Ask.TABLE
        elif joined := history.joined:
            joined = replace(joined, time=self._now, scores=tuple(scores), scores_known=True)
            event = replace(joined, round=joined.round if round is None else round, steps=tuple(steps or joined.steps))
            kind = Ask.SCORES
        else:
            raise Refused("This game was followed from its start. Correct a move instead.")
        self._close(self._ledger.open_questions(kind), 0)
        return self._write_for_person(event)

    def rename(self, names: Sequence[str]) -> list[Event]:
        """In the order of `history.names`. With no game, they are kept for the next."""
        if self.history is None:
            self._expect(names, None)
        else:
            self._write(Renamed(self._now, tuple(names)))
        self._news.append(self._policy.judge_again)
        return self.drain()

    def set_options(self, options: Mapping[str, object]) -> list[Event]:
        """House options, for this game from its start (unless it is over) and for later ones."""
        events = []
        if (history := self.history) and not history.over:
            try:
                checked = history.game.setup(history.players, 0, options).options
            except SetupError as error:
                raise Refused(str(error)) from error
            events.append(SetUp(self._now, replace(history.setup, options=checked), chosen=tuple(options)))
            self._close(n for n, asked in self._ledger.open_questions(Ask.OPTION).items() if asked.colour in options)
        self._expect((), options)
        return self._write_for_person(*events)

    def pause(self, paused: bool = True) -> list[Event]:
        """Stop the clock and ignore the camera. Afterwards, moves made meanwhile are caught up with."""
        self.paused = paused
        self._news.append(self._policy.look_away)
        return self.drain()

    def watch(self, on: bool = True) -> list[Event]:
        """Off, the camera is ignored while the clock runs, for a game kept by hand. On again, it catches up."""
        if on != self.watching:
            self.watching = on
            self._clear_flags()
            self._news.append(self._policy.look_away)
        return self.drain()

    def change_camera(self) -> list[Event]:
        """Another camera numbers the boards in its own way, so the table is found again, as after a restart."""
        self._clear_flags()
        self._news += [self._policy.look_away, self._policy.start_afresh]
        return self.drain()

    def end_game(self) -> list[Event]:
        if self._ledger.game.over:
            raise Refused("The game is already over.")
        return self._write_for_person(Ended(self._now))

    def _expect(self, names: Sequence[str], options: Mapping[str, object] | None) -> None:
        old = self._next_game
        self._next_game = NextGame(old.game, tuple(names) or old.names, {**old.options, **(options or {})})
