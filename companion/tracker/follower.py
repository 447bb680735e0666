"""Follows the table from reading to reading: starts or joins each game, and keeps the seats and factories in order."""

import math
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

from companion.history import SetUp, Started, Undone
from companion.rules import GAMES, SetupError, Tiles, Unknown
from companion.tracker.game import GameFollower
from companion.tracker.games import HABITS
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Answer, Ask, Question
from companion.tracker.opening import Table, factories_for, giving_turn, joining, kind_of_table, seats_for, swept
from companion.tracker.timers import Timers
from companion.tracker.view import View, Viewer
from vision.reading import Reading

JOIN_SECONDS = 2.0
LOST_SECONDS = 2.0  # a table that nothing explains stands this long before it is taken as it is
GIVE_UP_SECONDS = 60.0  # the same, where it was seen to be upset and nobody plays on
PLAYED_ON = 3  # different looks of a lost table that show play to be going on
BLIND_SECONDS = 3.0
FIRST_LEAD = 1.0
MOST_PASSES = 24


class Follower:
    def __init__(self, ledger: Ledger, game: str | None, names: tuple[str, ...], options: dict[str, object]) -> None:
        self._ledger, self._timers = ledger, Timers()
        self._game_name, self._names, self._options = game, names, options
        self._viewers: dict[str, Viewer] = {}
        self._reading: Reading | None = None
        self._view: View | None = None
        self._game: GameFollower | None = None
        self._seats: tuple[int, ...] = ()
        self._order: tuple[int, ...] = ()
        self._arranged = False
        self._held: tuple[object, ...] | None = None  # the table as it looked when a move was undone
        self._lost_looks: set[tuple[object, ...]] = set()
        self._swept: tuple[object, bool] = None, False
        self._seen_at = -math.inf
        self.following = False
        self.wake = math.inf

    # Commands

    def choose(self, game: str | None) -> None:
        self._game_name = game

    def restart(self) -> None:
        """The ledger holds another game, or none."""
        self._game, self._view, self._held, self._arranged, self._seats, self._order = None, None, None, False, (), ()
        self._swept, self.wake = (None, False), self._ledger.now

    def expect(self, names: tuple[str, ...], options: Mapping[str, object] | None) -> None:
        self._names = names or self._names
        self._options.update(options or {})

    def let_stand(self, key: Hashable) -> None:
        if self._game:
            self._game.let_stand(key)
        self.rethink()

    def told(self, unknown: Unknown, answer: Tiles) -> None:
        self._current().doubts.told(unknown, answer)

    def hold(self) -> None:
        self._held = self._view.seen if self._view else None

    def look_away(self, clear_flags: bool = False) -> None:
        self._view = None
        if clear_flags and self._game:
            self._game.clear_flags()
        self._reading, self._seen_at, self.wake = None, -math.inf, math.inf

    def rethink(self) -> None:
        """A person has changed the history."""
        self._arranged, self.wake = False, self._ledger.now
        if self._game:
            self._game.doubts.drop_stale()
            if self._ledger.game.over:
                self._game.clear_flags()
            elif self._view:
                self._game.excuse(self._view)

    def _current(self) -> GameFollower:
        if self._game is None:
            self._game = GameFollower(self._ledger, self._timers, self._options)
            history = self._ledger.game
            if history.joined and not history.joined.scores_known:
                self._ledger.ask(Question(self._ledger.now, Ask.SCORES, (Answer(),)), self._keep_scores)
        return self._game

    def _keep_scores(self, answer: int) -> None:
        if (joined := self._ledger.game.joined) and not joined.scores_known:
            self._ledger.write(replace(joined, time=self._ledger.now, scores_known=True))

    # The camera

    def observe(self, reading: Reading) -> None:
        last, self._reading = self._reading, reading
        if last and (len(last.boards), len(last.factories)) != (len(reading.boards), len(reading.factories)):
            self._arranged, self._order = False, ()
        self.judge()

    def judge(self) -> None:
        ledger, reading = self._ledger, self._reading
        if reading is None:
            self.wake = math.inf
            return
        self._timers.begin(ledger.now, reading.settled)
        for _ in range(MOST_PASSES):
            history = ledger.history
            self._pass(reading)
            if ledger.history is history:
                break
        self.wake = self._timers.wake

    def _see(self, game: str, reading: Reading) -> View:
        if game not in self._viewers:
            self._viewers[game] = Viewer(GAMES[game], HABITS[game].trust, HABITS[game].faint)
        return self._viewers[game].see(reading)

    def _pass(self, reading: Reading) -> None:
        history, name = self._ledger.history, self._game_name or reading.game
        usable = history and GAMES[reading.game].zones == history.game.zones and len(reading.boards) == history.players
        unplayed = history and history.started.seats and not history.turns
        if history is None or history.over or not usable or (unplayed and name != history.game.name):
            self.following = False
            if self._open(reading, may_join=history is None or bool(unplayed)) or history is None or not usable:
                return
        view, game = self._arrange(reading), self._current()
        if view is None or self._is_held(view):
            return
        if not history.over and self._is_swept(view):
            self.following = False
            game.clear_flags()
            if all(view.boards) and self._timers.stood("swept", JOIN_SECONDS):
                self._open(reading, may_join=False)
            return
        if any(view.boards) or any(view.factories):
            game.blind |= self._ledger.now > self._seen_at + BLIND_SECONDS
            self._seen_at = math.inf
        else:
            self._seen_at = min(self._seen_at, self._ledger.now)
        game.learn(view, reading.extras)
        if self._ledger.history is history:
            self._find_turn(game, view)
        if self._ledger.history is not history:
            return
        game.judge(view)
        if self._ledger.history is history:
            game.learn(view, reading.extras)
        if self._ledger.history is history:
            self.following = not game.lost and (any(view.boards) or any(view.factories))
            self._recover(game, view, reading)

    def _is_swept(self, view: View) -> bool:
        """One bare board says little, so the answer changes only with every board in view."""
        history = self._ledger.game
        if all(view.boards) and self._swept[0] != view.boards:
            self._swept = view.boards, swept(history.game, history.state, view)
        return self._swept[1]

    def _is_held(self, view: View) -> bool:
        if self._held and any(a and b is not None and a.seen != b for a, b in zip(view.parts, self._held, strict=True)):
            self._held = None
        return self._held is not None

    def _open(self, reading: Reading, may_join: bool) -> bool:
        """Start a game, if the table shows one."""
        name, players, ledger = self._game_name or reading.game, len(reading.boards), self._ledger
        game = GAMES[name]
        if game.zones != GAMES[reading.game].zones or len(reading.factories) != game.factory_count(players):
            return False
        last_seen = replace(reading, boards=tuple(replace(board, clear=True) for board in reading.boards))
        view = self._see(name, last_seen)
        table = kind_of_table(game, view)
        joins = table is Table.IN_PLAY and may_join and all(board.clear for board in reading.boards)
        if table is not Table.FRESH and not (joins and self._timers.stood(("join", view.seen), JOIN_SECONDS)):
            return False
        options = {option.key: self._options[option.key] for option in game.options if option.key in self._options}
        with suppress(SetupError):
            started = Started(
                ledger.now, name, game.setup(players, 0, options), self._next_names(), tuple(range(players))
            )
            ledger.write(started)
            if joins:
                ledger.write(joining(HABITS[name], ledger.game.state, view, reading.extras, ledger.now))
            self.restart()
            return True
        return False

    def _next_names(self) -> tuple[str, ...]:
        """People keep their seats from one game to the next."""
        history = self._ledger.history
        if history and any(history.started.names) and len(self._seats) == history.players:
            return tuple(name for _, name in sorted(zip(self._seats, history.given_names, strict=True)))
        return self._names

    def _arrange(self, reading: Reading) -> View | None:
        history = self._ledger.game
        state, raw = history.state, self._see(history.game.name, reading)
        raw.factories += (None,) * (len(state.factories) - len(raw.factories))
        self._seats = self._seats or history.started.seats or tuple(range(history.players))
        self._order = self._order or tuple(range(len(state.factories)))
        if not self._arranged and (history.entries or history.joined):
            if not any(raw.boards) or not all(part.clear for part in reading.factories):
                return None
            self._seats = seats_for(HABITS[history.game.name], state, raw, self._seats)
            self._order = factories_for(state, raw, self._order)
        self._arranged = True
        view = raw.arranged(self._seats, self._order)
        if self._view is None or view.parts != self._view.parts:
            self._view = view
        return self._view

    def _find_turn(self, game: GameFollower, view: View) -> None:
        """Where nobody knows whose turn it is, it is that of whoever moves."""
        ledger, history = self._ledger, self._ledger.game
        if giving_turn(history, 0, ledger.now) is None:
            return
        teller, turn = game.stories(view), history.state.turn
        scene = teller.scene()
        if not any(teller.fit.gains(scene, player) for player in range(history.players) if player != turn):
            return
        tellers = {player: teller.retold(history, player).look() for player in range(history.players) if player != turn}
        player = min(tellers, key=lambda player: tellers[player].best.cost)
        best = tellers[player].best
        if best.cost + FIRST_LEAD > teller.best.cost or not (best.moves or best.violation):
            return
        if history.turns or history.started.seats:
            if not history.turns:
                self._seats = self._seats[player:] + self._seats[:player]
                game.reseated()
            ledger.write(giving_turn(history, player, ledger.now) or history.started)
        else:  # the players were given by hand, so it is their boards that were not known
            shift = (player - turn) % history.players
            self._seats = self._seats[shift:] + self._seats[:shift]
            strips = history.setup.strips
            game.reseated()
            ledger.write(SetUp(ledger.now, replace(history.setup, strips=strips[shift:] + strips[:shift])))

    def _recover(self, game: GameFollower, view: View, reading: Reading) -> None:
        if not view.whole:
            return
        if not game.lost:
            game.blind = False
            self._lost_looks.clear()
            return
        history, timers = self._ledger.game, self._timers
        self._lost_looks.add(tuple(board.seen for board in view.boards if board))
        give_up = timers.stood("lost", GIVE_UP_SECONDS, by_the_clock=True)
        playing = game.blind or len(self._lost_looks) >= PLAYED_ON or not history.turns
        if not (playing or give_up) or not timers.stood(("lost", view.seen), LOST_SECONDS):
            return
        table = kind_of_table(history.game, view)
        if table is Table.FRESH and history.turns and all(row and row.seen for row in view.factories):
            self._open(reading, may_join=False)
        elif not history.turns and table is not Table.BARE:
            joined = joining(game.habits, history.state, view, reading.extras, self._ledger.now)
            if history.joined:
                joined = replace(joined, scores=history.joined.scores, scores_known=history.joined.scores_known)
            game.clear_flags()
            self._ledger.write(Undone(self._ledger.now, 0), joined)
            if history.joined is None:
                self._game = None
        elif table is not Table.BARE or game.walls_gained(view):
            game.mistakes.clear_all()
            game.strays.take_up(game.stories(view).fit)
            game.excuse(view)
        else:
            return
        game.blind = False
        self._lost_looks.clear()
