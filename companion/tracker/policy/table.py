"""The policy for the table: starts, joins or resumes each game, and finds it again when it is lost."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial

from companion.history.questions import Answer, Ask, Question
from companion.match import News
from companion.match.testimony import dealt_by_hand
from companion.rules import GAMES, SetupError
from companion.tracker.decisions import AskQuestion, GiveTurn, ReviseSetup, StartGame
from companion.tracker.edits import first_player_is_a_guess, turn_is_unknown
from companion.tracker.model.boards import board_model
from companion.tracker.model.observation import Observation
from companion.tracker.model.observer import Observer
from companion.tracker.policy import flags
from companion.tracker.policy.game import GamePolicy
from companion.tracker.policy.opening import TableKind, joining, kind_of_table, swept
from companion.tracker.policy.recovery import rounds_behind, untiled
from companion.tracker.policy.scores import ScorePolicy
from companion.tracker.policy.seating import Seating, rotated
from companion.tracker.policy.situation import Decisions, Situation
from vision.reading import Reading, Zone


class TablePolicy:
    def __init__(self, situation: Situation) -> None:
        self._situation, self._timers = situation, situation.timers
        self.params, self._models = (
            situation.params,
            {name: board_model(game, situation.params) for name, game in GAMES.items()},
        )
        self._observers = {name: Observer(model) for name, model in self._models.items()}
        self._reading: Reading | None = None
        self._turn_given_at: Reading | None = None
        self._blind_since = -math.inf
        self.following = False  # the table, as far as it is in view, agrees with the game or shows a move under way
        self.undecided = False  # something seems to have been played that is not entered, flagged or asked about
        self.wake = math.inf  # when the last reading should be judged again
        self.start_afresh()

    @property
    def arrangement(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Each player's board among the camera's, and each factory's place among the camera's."""
        return self._seating.seats, self._seating.order

    # What commands mean to the policy

    def start_afresh(self) -> None:
        """There is another game now, or none."""
        self._game: GamePolicy | None = None
        self._seating, self._scores = Seating(), ScorePolicy(self._situation)
        self._observation: Observation | None = None
        self._holding = False  # a person has undone a step, and the table has not changed since
        self._held: tuple[object, ...] | None = None  # how it looked then
        self._lost_looks: set[Hashable] = set()
        self._swept: tuple[object, bool] = None, False  # for these boards

    def hear(self, news: News) -> None:
        match news:
            case News.OTHER_GAME:
                self.start_afresh()
            case News.CHANGED:
                self._defer_to_people()
            case News.UNDONE:
                self._hold()
            case News.RENAMED:
                self.wake = -math.inf
            case News.LOOKED_AWAY:
                self._reading, self._observation, self._blind_since = None, None, -math.inf

    def _defer_to_people(self) -> None:
        """A person has changed the history, knowing how the table looks."""
        self._seating.doubt()
        if self._game and self._observation and not self._situation.history.over:
            self._game.accept(self._observation)

    def _hold(self) -> None:
        """Decide nothing until the table changes from how it last looked."""
        self._held = self._observation.seen if self._observation else None
        self._holding = self._held is not None

    def hold_first_look(self) -> None:
        """The same, from how it next looks."""
        self._holding, self._held = True, None

    # Judging

    def judge(self, reading: Reading | None) -> Decisions:
        """With no reading, the last one still holds."""
        if reading:
            if self._reading and _counts(self._reading) != _counts(reading):
                self._seating.doubt(factories_too=True)
            elif self._reading and self._reading.numbering != reading.numbering:
                self._seating.doubt()
            self._reading = reading if reading.game in GAMES else None
        self._timers.begin(self._situation.now, bool(self._reading and self._reading.settled))
        for _ in range(self.params.limit.passes):
            history = self._situation.ledger.history
            if self._reading:
                yield from self._pass(self._reading)
            if self._situation.ledger.history is history:
                break
        self.wake = self._timers.wake

    def _pass(self, reading: Reading) -> Decisions:
        """Stops at the first stage that changes the history, to be called again."""
        situation, history = self._situation, self._situation.ledger.history
        name = situation.next_game.game or reading.game
        usable = history and GAMES[reading.game].zones == history.game.zones and len(reading.boards) == history.players
        unplayed = history and history.started.seats and not history.turns  # the camera's own start may be a false one
        if history is None or history.over or not usable or (unplayed and name != history.game.name):
            self.following = False
            yield from self._start(reading, may_join=history is None or bool(unplayed))
        if history is None or not usable or situation.ledger.history is not history:
            return
        game = self._game = self._game or GamePolicy(situation, self._models[history.game.name])
        if history.joined and not history.joined.scores_known and not situation.ledger.open_questions(Ask.SCORES):
            yield AskQuestion(Question(situation.now, Ask.SCORES, (Answer(),)))
        observation = self._observe(game, reading)
        if observation is None or self._is_held(observation):
            return
        if not history.over and self._is_swept(observation):
            self.following = False
            yield from flags.clear_all(situation)
            if all(observation.boards) and self._timers.stood("swept", self.params.delay.slow_hand):
                yield from self._start(reading, may_join=False)
        else:
            yield from self._follow(game, observation, reading)

    def _follow(self, game: GamePolicy, observation: Observation, reading: Reading) -> Decisions:
        situation, history = self._situation, self._situation.history
        if observation.anything_in_view:
            game.blind |= situation.now > self._blind_since + self.params.delay.patience
            self._blind_since = math.inf
        else:
            self._blind_since = min(self._blind_since, situation.now)
        extras = self._observers[history.game.name].extras(reading)
        learn = partial(game.learn, extras=extras)  # twice: only the judgement tells whether a move is under way
        stages: tuple[Callable[[Observation], Decisions], ...] = (
            learn,
            partial(self._find_turn, game),
            game.judge,
            learn,
        )
        for stage in stages:
            yield from stage(observation)
            if situation.history is not history:
                return
        self.following = not game.lost and observation.anything_in_view
        self.undecided = game.undecided(observation)
        if not game.lost:
            yield from self._scores.follow(reading, self._seating.seats)
        if observation.whole and situation.history is history:
            yield from self._recover(game, observation, reading, extras)

    def _observe(self, game: GamePolicy, reading: Reading) -> Observation | None:
        """The same object for as long as no part changes, so that its search is kept."""
        history = self._situation.history
        arranged = self._seating.arrange(game.model, history, self._observers[history.game.name].observe(reading))
        if arranged and (self._observation is None or arranged.parts != self._observation.parts):
            self._observation = arranged
        return arranged and self._observation

    def _is_held(self, observation: Observation) -> bool:
        if self._holding:
            self._held = self._held or observation.seen
            looks = zip(self._held, observation.seen, strict=True)
            self._holding = all(then is None or now is None or then == now for then, now in looks)
        return self._holding

    def _is_swept(self, observation: Observation) -> bool:
        """One bare board says little, so the answer changes only with every board in view."""
        history = self._situation.history
        if all(observation.boards) and self._swept[0] != observation.boards:
            self._swept = observation.boards, swept(self._models[history.game.name], history.state, observation)
        return self._swept[1]

    # Starting

    def _start(self, reading: Reading, may_join: bool) -> Decisions:
        """Start a game, if the table shows one. Covered boards count as they were last seen, except for joining."""
        wanted, players = self._situation.next_game, len(reading.boards)
        model = self._models[wanted.game or reading.game]
        game, observer = model.game, self._observers[model.game.name]
        if game.zones != GAMES[reading.game].zones or len(reading.factories) != game.factory_count(players):
            return
        observation = observer.observe(replace(reading, boards=tuple(replace(b, clear=True) for b in reading.boards)))
        kind = kind_of_table(model, observation)
        joins = kind is TableKind.IN_PLAY and may_join and all(board.clear for board in reading.boards)
        if kind is not TableKind.FRESH and not (
            joins and self._timers.stood(("join", observation.seen), self.params.delay.slow_hand)
        ):
            return
        options = {option.key: wanted.options[option.key] for option in game.options if option.key in wanted.options}
        try:
            setup = game.setup(players, 0, options)
        except SetupError:
            return
        join = joining(model, game.start(setup), observation, observer.extras(reading)) if joins else None
        yield StartGame(game.name, setup, self._next_names(), tuple(options), join)
        self.start_afresh()

    def _next_names(self) -> tuple[str, ...]:
        """People keep their seats from one game to the next."""
        history, seats = self._situation.ledger.history, self._seating.seats
        if history and any(history.started.names) and len(seats) == history.players:
            return tuple(name for _, name in sorted(zip(seats, history.given_names, strict=True)))
        return self._situation.next_game.names

    def _find_turn(self, game: GamePolicy, observation: Observation) -> Decisions:
        """Where nobody knows whose turn it is, it is that of whoever moves."""
        history = self._situation.history
        if not turn_is_unknown(history) or self._turn_given_at is self._reading:
            return  # a table that makes no sense can look like anybody's turn, each after the other
        if (player := game.other_mover(observation)) is None:
            return
        self._turn_given_at = self._reading
        if not first_player_is_a_guess(history):
            yield GiveTurn(player)
            return
        yield from flags.clear_all(self._situation)
        if history.started.seats:
            shift = player
            yield GiveTurn(player)
        else:  # the players were given by hand, so it is their boards that were not known
            shift = (player - history.state.turn) % history.players
            layouts = history.setup.board_layouts
            yield ReviseSetup(history.as_told(replace(history.setup, board_layouts=layouts[shift:] + layouts[:shift])))
        self._seating.seats = rotated(self._seating.seats, shift)
        game.forget_seats()

    # A lost game

    def _recover(
        self, game: GamePolicy, observation: Observation, reading: Reading, extras: Mapping[str, Zone]
    ) -> Decisions:
        situation, history = self._situation, self._situation.history
        missed = rounds_behind(history, game.model.round_seen(extras))
        if game.lost:
            if not self._stays_lost(game, observation) or (search := game.search(observation)).only_glanced:
                return
            kind, dealt = (
                kind_of_table(game.model, observation),
                all(row and row.seen for row in observation.factories),
            )
            if kind is TableKind.FRESH and history.turns and dealt:
                yield from self._start(reading, may_join=False)
            elif kind is not TableKind.BARE and not history.turns and not dealt_by_hand(history):
                yield from flags.clear_all(situation)
                yield joining(game.model, history.state, observation, extras)
                self._game = game if history.joined else None
            elif kind is not TableKind.BARE or untiled(search.fit, history.state)[1] >= self.params.count.misread_tiles:
                yield from game.go_on_from(search)
            else:
                return
        elif missed and self._timers.stood("behind", self.params.delay.slow_hand):
            yield from game.go_on_from(game.search(observation), missed)
        game.blind = False
        self._lost_looks.clear()

    def _stays_lost(self, game: GamePolicy, observation: Observation) -> bool:
        """A table that was seen to be upset is waited for, unless the players go on with it."""
        self._lost_looks.add(tuple(board.seen for board in observation.boards if board))
        given_up = self._timers.stood("lost", self.params.delay.give_up, by_the_clock=True)
        playing = game.blind or len(self._lost_looks) >= self.params.count.looks or not self._situation.history.turns
        return (playing or given_up) and self._timers.stood(("lost", observation.seen), self.params.delay.slow_hand)


def _counts(reading: Reading) -> tuple[int, int]:
    return len(reading.boards), len(reading.factories)
