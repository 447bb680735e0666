"""The one writer of a game's events. People's commands and the witnesses' proposals go in, and events come out."""

import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from random import Random, getrandbits
from typing import NamedTuple, Protocol

from companion.engine.answers import LEVELS
from companion.history import (
    Accusation,
    Adjusted,
    Aided,
    Aids,
    Closed,
    Corrected,
    Correction,
    Dealt,
    Denied,
    Ended,
    Event,
    Flagged,
    History,
    Keeping,
    Moved,
    Photographed,
    Planned,
    Renamed,
    Resigned,
    Seated,
    Settled,
    SetUp,
    SheetStep,
    Started,
    Stated,
    Stood,
    Tiled,
    Undone,
    Withdrawn,
)
from companion.history.flags import Flag
from companion.history.names import name_key
from companion.history.photos import Photo
from companion.history.questions import Ask, Claim, Question
from companion.match import pad, photos, plans, revising
from companion.match.claims import check_claim
from companion.match.ledger import Ledger, Stage
from companion.match.refused import Refused, refuse
from companion.match.testimony import overrules
from companion.rules import GAMES, Move, Phase, SetupError, State, Tiles, Tiling, Unknown
from companion.rules.verdicts import NOT_AS_PLANNED

MOST_POINTS = 999  # in one adjustment
CLOCK_JITTER = 1e-6  # seconds by which rounding may turn the camera's clock back


class NextGame(NamedTuple):
    """What people have asked for, for each game that the camera starts."""

    game: str | None = None  # it overrides the camera's opinion
    names: tuple[str, ...] = ()  # clockwise from the camera's first board
    options: Mapping[str, object] = {}
    aids: Aids = Aids()  # with the levels in the order of the names


class News(Enum):
    """What a command means to a witness."""

    OTHER_GAME = auto()  # or none
    CHANGED = auto()  # a person has changed the game, knowing how the table looks
    UNDONE = auto()
    RENAMED = auto()
    LOOKED_AWAY = auto()  # the table may change unseen


class Witness(Protocol):
    """One that watches the table as it is played on."""

    def hear(self, news: News) -> None: ...

    def leave_standing(self, flag: int) -> list[Event]:
        """The events that take the table as it lies, with this flag's mistake."""

    def withdraw(self, flag: int) -> Accusation:
        """Propose whatever it saw before this flag, and return what it must not say again."""


def _sorted(factories: Sequence[Sequence[str]]) -> tuple[Tiles, ...]:
    return tuple(tuple(sorted(tiles)) for tiles in factories)


def _check_names(names: Sequence[str], before: Sequence[str] = ()) -> None:
    """Two who shared a name already can still be mended one at a time."""
    keys = [name_key(name) for name in names]
    for name, key, old in zip(names, keys, [*before, *[None] * len(names)], strict=False):
        if key and keys.count(key) > 1 and name != old:
            raise Refused("same-name", name=name)


def may_resign(history: History) -> list[int]:
    """Nobody before the first move or photo, which settles the order of the players."""
    begun = history.turns if history.by_moves else history.rounds or not history.by_photos
    if history.over or not begun:
        return []
    return [player for player in range(history.players) if player not in history.state.resigned]


class Match:
    """`events` resumes a game. Each command returns the new events, oldest first, or raises Refused.

    With threads, every call is made while holding `lock`.
    """

    def __init__(self, events: Iterable[Event] = (), next_game: NextGame | None = None) -> None:
        self.lock = threading.RLock()
        self.next_game = next_game or NextGame()
        self.witness: Witness | None = None
        self.paused = False
        self.watching = True
        self._fresh: list[Event] = []
        self._take_up(list(events))

    def _take_up(self, events: Sequence[Event]) -> None:
        self.ledger = Ledger().after(events)
        self.time = max((event.time for event in events), default=0.0)  # the game's clock
        self._offset: float | None = None if self.history else 0.0  # the game's clock less the camera's
        self.clear_camera_flags()
        if self.history and self.history.photos and not self.history.recount:
            self._recount()

    @property
    def history(self) -> History | None:
        """The game being played, or the last one until the next starts."""
        return self.ledger.history

    @property
    def stage(self) -> Stage:
        return self.ledger.stage

    @property
    def heeds_camera(self) -> bool:
        """Not while the players keep the game by hand, on the score pad or from photos, or play with no box."""
        return self.watching and (self.history is None or (self.history.by_moves and self.history.has_box))

    @property
    def flags(self) -> tuple[Flag, ...]:
        """Those that stand now, oldest first."""
        return tuple(self.ledger.flags.values())

    @property
    def flag(self) -> Flag | None:
        return next(iter(self.flags), None)

    @property
    def question(self) -> Question | None:
        return self.ledger.question

    @property
    def flag_log(self) -> tuple[Flag, ...]:
        """Every flag of this game. It is a new tuple whenever a flag changes, and so is `question_log`."""
        return self.ledger.flag_log

    @property
    def question_log(self) -> tuple[Question, ...]:
        return self.ledger.question_log

    @property
    def can_redo(self) -> bool:
        return bool(self.ledger.undone)

    @property
    def provisional(self) -> bool:
        return bool(self.ledger.doubts)

    def set_clock(self, camera_time: float) -> None:
        if self._offset is None or self.paused or camera_time + self._offset < self.time - CLOCK_JITTER:
            self._offset = self.time - camera_time
        else:
            self.time = camera_time + self._offset

    # Writing

    def drain(self) -> list[Event]:
        """The events that have not been returned yet."""
        fresh, self._fresh = self._fresh, []
        return fresh

    def write(self, *events: Event) -> None:
        """For what can overrule nobody: a new game, a flag or a question."""
        self._keep(self.ledger.after(events), events)

    def propose(self, events: Sequence[Event], visible: Collection[str] = ()) -> bool:
        """Write a witness's steps, unless they revise what a person said. `visible` are the options that it can see."""
        after = self.ledger.after(events)
        if not events or overrules(self.ledger.game, after.game, visible):
            return False
        self._keep(after, events)
        return True

    def _keep(self, ledger: Ledger, events: Sequence[Event]) -> None:
        """Take the ledger to which these events lead. Questions about steps that it lacks are withdrawn."""
        withdrawn = [Closed(self.time, number) for number in ledger.stale_questions()]
        self.ledger = ledger.after(withdrawn)
        flags = list(plans.flag_changes(self.ledger, self.time)) if self.ledger.plans else []
        self.ledger = self.ledger.after(flags)
        self._fresh += [*events, *withdrawn, *flags]

    def _enter(self, *events: Event) -> list[Event]:
        """Write what a person has done."""
        self.write(*events)
        self._recount()
        if self.history and self.history.over:
            self.clear_camera_flags()
        self._tell(News.CHANGED)
        return self.drain()

    def _recount(self) -> None:
        if self.history and self.history.by_photos and (self.history.photos or self.history.recount):
            self.write(*photos.recounted(self.ledger, self.time))

    def _tell(self, news: News) -> None:
        if self.witness:
            self.witness.hear(news)

    # Flags and questions

    def end_flag(self, number: int, stood: bool = False, denied: bool = False) -> None:
        flag = replace(self.flag_log[number], cleared=self.time, stood=stood, denied=denied)
        self.write(Flagged(self.time, number, flag))

    def clear_camera_flags(self) -> None:
        """The camera raises them again if it still sees the mistakes."""
        for number, flag in self.ledger.flags.items():
            if flag.round is None and flag.code is not NOT_AS_PLANNED:
                self.end_flag(number)

    def _close(self, numbers: Iterable[int], answer: int | None = None) -> None:
        """Answer these questions, or with no answer withdraw them."""
        self.write(*(Closed(self.time, number, answer) for number in numbers))

    def answer(self, number: int, question: int | None = None) -> list[Event]:
        """Pick one of the answers to the question on show, or to the one with this place in `question_log`.

        Where a score is asked for, `number` is the score. An answer about a photo counts even if it comes late.
        """
        question = self.ledger.question_number if question is None else question
        history, asked = self.ledger.game, None if question is None else self.question_log[question]
        if question is None or asked is None or (asked.closed is not None and not asked.spot):
            raise Refused("question-closed")
        if asked.kind is Ask.SCORE:
            claims = [claim._replace(number=number) for claim in asked.answers[0].claims]
            return self._enter(Closed(self.time, question, 0), self._stated(claims))
        if not 0 <= number < len(asked.answers):
            raise Refused("no-such-answer", count=len(asked.answers))
        answer = asked.answers[number]
        events = [self._stated(answer.claims)] if asked.spot else revising.answered(history, asked, answer, self.time)
        return self._enter(Closed(self.time, question, number), *events)

    def _flag_on_show(self) -> int:
        if not self.ledger.flags:
            raise Refused("no-flag")
        return min(self.ledger.flags)

    def let_stand(self) -> list[Event]:
        """Go on from the table as it is, with the mistake that `flag` shows."""
        number = self._flag_on_show()
        seen = self.heeds_camera and self.flag_log[number].code is not NOT_AS_PLANNED
        events = self.witness.leave_standing(number) if self.witness and seen else []
        self.end_flag(number, stood=True)
        return self._enter(*events)

    def deny_flag(self) -> list[Event]:
        """The camera is wrong about `flag`. The game stays as it was before it, and it is not raised again."""
        number = self._flag_on_show()
        if (flag := self.flag_log[number]).code is NOT_AS_PLANNED:
            index = max(own[0] for plan in self.ledger.plans if (own := plans.departure(self.ledger.game, plan)))
            return self.correct(index, flag.move or Tiling(flag.player or 0, *flag.right[0][1:]))
        events = [Denied(self.time, self.witness.withdraw(number))] if self.witness and self.heeds_camera else []
        self.end_flag(number, denied=True)
        return self._enter(*events)

    # Undo

    def undo(self) -> list[Event]:
        """Take back the last step, correction or piece of evidence. The camera then waits for a change."""
        if (last := self.ledger.game.last_done) is None:
            raise Refused("nothing-to-undo")
        if isinstance(last, Correction):
            return self._enter(Corrected(self.time, last.step, last.old))
        self._tell(News.UNDONE)
        return self._enter(Undone(self.time, last, by_hand=True) if isinstance(last, int) else Withdrawn(self.time))

    def withdraw(self, index: int) -> list[Event]:
        """Take back one entry on the score pad, and leave those that other players have made since."""
        return self._enter(*pad.withdrawn(self.ledger.game, index, self.time))

    def redo(self) -> list[Event]:
        """Put back what was last taken back."""
        if not self.can_redo:
            raise Refused("nothing-to-redo")
        return self._enter(self.ledger.undone[0])

    # Photos

    def add_photos(self, *taken: Photo) -> list[Event]:
        """Of the whole table or of some boards, from any moment of the game."""
        history = self.ledger.game
        photos.check_photos(history, taken)
        return self._enter(*(Photographed(self.time, photo, len(history.undoable_steps)) for photo in taken))

    def state(self, *claims: Claim) -> list[Event]:
        """Correct what was made of the photos."""
        return self._enter(self._stated(claims))

    def _stated(self, claims: Sequence[Claim]) -> Stated:
        for claim in claims:
            check_claim(self.ledger.game, claim)
        return Stated(self.time, tuple(claims), len(self.ledger.game.undoable_steps))

    # Starting, and entry by hand

    def new_game(
        self,
        game: str | None = None,
        players: int | None = None,
        names: Sequence[str] = (),
        options: Mapping[str, object] | None = None,
        first_player: int = 0,
        keeping: Keeping = Keeping.MOVES,
        aids: Aids = Aids(),
        box: bool = True,
    ) -> list[Event]:
        """Leave the present game. With `game` and `players`, start one at once; else the camera starts the next.

        With no `box`, the product lays the game out and deals.
        """
        if game is not None and game not in GAMES:
            raise Refused("no-such-game", name=game)
        _check_names(names)
        if game is None or players is None:
            self.ledger, self.watching = Ledger(), True
            self.next_game = self.next_game._replace(game=game, aids=aids)
            self._expect(names, options)
        else:
            try:
                setup = GAMES[game].setup(players, first_player, options)
            except SetupError as error:
                raise Refused("set-up", text=str(error)) from error
            bag = None if box else getrandbits(32)
            if bag is not None:
                setup = replace(GAMES[game].shuffled_setup(players, Random(bag), options), first_player=first_player)
            self.write(Started(self.time, game, setup, tuple(names), (), (), tuple(options or ()), keeping, bag))
            self.set_aids(aids)
            self._fresh = self._fresh if box else self.deal_from_bag()
        self._tell(News.OTHER_GAME)
        return self.drain()

    def resume(self, events: Sequence[Event]) -> None:
        """Leave the present game for a stored one, whose clock goes on from where it stopped."""
        self._take_up(events)
        self._tell(News.LOOKED_AWAY)
        self._tell(News.OTHER_GAME)

    def enter_deal(self, factories: Sequence[Sequence[str]]) -> list[Event]:
        history = self.ledger.game
        refuse(history.game.deal_refusal(history.state, factories, bag=False))
        return self._enter(Dealt(self.time, _sorted(factories), by_hand=True))

    def deal_from_bag(self) -> list[Event]:
        """In a game with no box. After an undo, the same bag gives the same deal."""
        history, state = self.ledger.game, self.ledger.game.state
        if history.has_box or state.phase is not Phase.DEAL:
            raise Refused("nothing-to-deal")
        return self.enter_deal(history.game.draw(state, Random(f"{history.started.bag} {state.round}")))

    def enter_move(self, move: Move) -> list[Event]:
        """The game's first move may be anybody's: that player becomes player 0."""
        history, events = self.ledger.game, list[Event]()
        if not history.turns and move.player != history.state.turn and 0 <= move.player < history.players:
            events.append(Seated(self.time, move.player))
            history, move = history.then(events[0]), move._replace(player=0)
        refuse(history.game.refusal(history.state, move))
        moved = Moved(self.time, history.game.complete(history.state, move), by_hand=True)
        return self._enter(*events, moved)

    def enter_tiling(self, tiling: Tiling) -> list[Event]:
        """A column for `game.next_choice(state, player, history.tiling)`."""
        history = self.ledger.game
        choice = None
        if history.state.phase is Phase.TILING and 0 <= tiling.player < history.players:
            choice = history.game.next_choice(history.state, tiling.player, history.tiling)
        if choice is None or choice.line != tiling.line or tiling.column not in choice.columns:
            raise Refused("wrong-column")
        return self._enter(Tiled(self.time, tiling, by_hand=True))

    def tell(self, unknown: Unknown, answer: Tiles) -> list[Event]:
        """Supply or correct a part of the set-up, such as one of `game.unknowns(state)`."""
        told = revising.told(self.ledger.game, unknown, answer, self.time)
        meant = unknown._replace(answers=())
        self._close(number for number, question in self.ledger.open_questions().items() if question.unknown == meant)
        return self._enter(told)

    def keep_score(self, step: SheetStep, index: int | None = None) -> list[Event]:
        """Enter a step on the score pad, or with `index` replace one. Its time is set here."""
        return self._enter(pad.entered(self.ledger.game, step, index, self.time))

    # The computer

    def set_aids(self, aids: Aids) -> None:
        history = self.ledger.game
        levels = tuple(aids.level(player) for player in range(history.players))
        if not set(levels) <= {0, *LEVELS}:
            raise Refused("no-such-level", low=LEVELS[0], high=LEVELS[-1])
        if (aids := aids._replace(levels=levels if any(levels) else ())) != history.aids and history.by_moves:
            self.write(Aided(self.time, aids))

    def aid(self, /, place: int | None = None, level: int = 0, **switches: bool) -> list[Event]:
        """Give a place to the computer at this level, or with 0 to a person; or switch `hints` or `chances`."""
        if (history := self.ledger.game).over or not history.by_moves:
            raise Refused("no-computer")
        levels = (level if own == place else history.aids.level(player) for player, own in enumerate(history.places))
        self.set_aids(history.aids._replace(levels=tuple(levels), **switches))
        return self.drain()

    def plan(self, state: State, move: Move | None = None, tiling: tuple[Tiling, ...] = ()) -> list[Event]:
        """The computer has decided in this position. With no box that is played at once."""
        history, player = self.history, move.player if move else tiling[0].player
        if history is None or history.state != state or plans.awaited(self.ledger) != player:
            return []
        if not history.has_box:
            return self._lay(move, tiling)
        self.write(Planned(self.time, move, tiling))
        return self.drain()

    def lay_plan(self) -> list[Event]:
        """A person has laid what the computer chose, and there is no camera to see it."""
        if not self.ledger.plans_due:
            raise Refused("nothing-to-lay")
        plan = self.ledger.plans_due[0]
        return self._lay(plan.move, plan.columns_due(self.ledger.game))

    def _lay(self, move: Move | None, tiling: Sequence[Tiling]) -> list[Event]:
        return self.enter_move(move) if move else self._enter(*(Tiled(self.time, own, by_hand=True) for own in tiling))

    # Corrections

    def correct(self, index: int, truth: Move | Tiling | Sequence[Sequence[str]]) -> list[Event]:
        """Replace a past move (`Turn.index`), column (`Round.choices`) or deal (`Round.deal_index`).

        Later steps stay. One that this makes illegal gets a `Turn.violation`, and can be corrected in its turn.
        """
        history = self.ledger.game
        if not 0 <= index < len(history.entries):
            raise Refused("no-such-entry")
        game, old, before = history.game, history.entries[index].step, history.entries[index].before
        step: Moved | Tiled | Dealt
        if isinstance(truth, Move) and isinstance(old, Moved | Stood):
            refuse(game.refusal(before, truth))
            step = Moved(old.time, game.complete(before, truth), by_hand=True)
        elif isinstance(truth, Tiling) and isinstance(old, Tiled) and truth == old.tiling._replace(column=truth.column):
            if not any(truth in way for way in game.tilings(before, truth.player)):
                raise Refused("wrong-column")
            step = Tiled(old.time, truth, by_hand=True)
        elif not isinstance(truth, Move | Tiling) and isinstance(old, Dealt):
            refuse(game.deal_refusal(before, truth, bag=False))
            step = Dealt(old.time, _sorted(truth), by_hand=True)
        else:
            raise Refused("other-kind")
        return self._enter(Corrected(self.time, index, step, by_hand=True))

    def adjust(self, points: Sequence[int]) -> list[Event]:
        """Add these points to each player's score. A negative number takes them away."""
        if (history := self.ledger.game).totalled:
            raise Refused("totalled")
        if len(points) != history.players or max(map(abs, points)) > MOST_POINTS:
            raise Refused("too-many-points", count=history.players, limit=MOST_POINTS)
        if history.game.stops_at_zero(history.setup) and any(
            score + own < 0 for score, own in zip(history.state.scores, points, strict=True) if own
        ):
            raise Refused("stops-at-zero")
        return self._enter(*(Adjusted(self.time, player, own) for player, own in enumerate(points) if own))

    def resign(self, player: int) -> list[Event]:
        if player not in may_resign(self.ledger.game):
            raise Refused("cannot-resign")
        return self._enter(Resigned(self.time, player))

    def set_scores(
        self, scores: Sequence[int], round: int | None = None, steps: Sequence[int] | None = None
    ) -> list[Event]:
        """The scores at which the game was joined, or last taken up from the table after it was lost.

        For a joined game, `round` and `steps` (see `Joined`) may be given too.
        """
        history = self.ledger.game
        if len(scores) != history.players or (steps is not None and len(steps) != history.players):
            raise Refused("one-each", count=history.players)
        if round is not None and not 0 <= round < (history.game.rounds or round + 1):
            raise Refused("no-such-round", round=round + 1)
        gaps = [(i, step) for i, step in enumerate(history.steps) if isinstance(step, Stood) and step.is_gap]
        unanswered = history.joined and not history.joined.scores_known
        event: Event
        if gaps and not unanswered:
            index, gap = gaps[-1]
            event, kind = Corrected(self.time, index, replace(gap, scores=tuple(scores), by_cubes=False)), Ask.TABLE
        elif joined := history.joined:
            joined = replace(joined, time=self.time, scores=tuple(scores), scores_known=True)
            event = replace(joined, round=joined.round if round is None else round, steps=tuple(steps or joined.steps))
            kind = Ask.SCORES
        else:
            raise Refused("not-joined")
        self._close(self.ledger.open_questions(kind), 0)
        return self._enter(event)

    def rename(self, names: Sequence[str]) -> list[Event]:
        """In the order of `history.names`. With no game, they are kept for the next."""
        _check_names(names, self.history.given_names if self.history else ())
        if self.history is None:
            self._expect(names, None)
        else:
            self.write(Renamed(self.time, tuple(names)))
        self._tell(News.RENAMED)
        return self.drain()

    def name_player(self, place: int, name: str) -> list[Event]:
        """One player's name, by their place, whatever the others are typing meanwhile."""
        named = zip(self.ledger.game.places, self.ledger.game.given_names, strict=True)
        return self.rename([name if own == place else old for own, old in named])

    def set_options(self, options: Mapping[str, object]) -> list[Event]:
        """House options, for this game from its start (unless it is over) and for later ones."""
        events = []
        if (history := self.history) and not history.over:
            try:
                checked = history.game.setup(history.players, 0, options).options
            except SetupError as error:
                raise Refused("set-up", text=str(error)) from error
            events.append(SetUp(self.time, replace(history.setup, options=checked), chosen=tuple(options)))
            self._close(n for n, asked in self.ledger.open_questions(Ask.OPTION).items() if asked.colour in options)
        self._expect((), options)
        return self._enter(*events)

    def pause(self, paused: bool = True) -> list[Event]:
        """Stop the clock and ignore the camera. Afterwards, moves made meanwhile are caught up with."""
        self.paused = paused
        self._tell(News.LOOKED_AWAY)
        return self.drain()

    def watch(self, on: bool = True) -> list[Event]:
        """Off, the camera is ignored while the clock runs, for a game kept by hand. On again, it catches up."""
        if on != self.watching:
            self.watching = on
            self.clear_camera_flags()
            self._tell(News.LOOKED_AWAY)
        return self.drain()

    def settle(self) -> list[Event]:
        """A provisional result is right as it stands."""
        if not (history := self.ledger.game).over or not self.ledger.doubts:
            raise Refused("not-provisional")
        return self._enter(Settled(self.time, history.unadjusted_scores, len(history.undoable_steps)))

    def end_game(self) -> list[Event]:
        if self.ledger.game.over:
            raise Refused("over")
        return self._enter(Ended(self.time))

    def _expect(self, names: Sequence[str], options: Mapping[str, object] | None) -> None:
        old = self.next_game
        self.next_game = old._replace(names=tuple(names) or old.names, options={**old.options, **(options or {})})
