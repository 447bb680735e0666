"""The camera as a witness to a match: readings go in, and each decision of the policy becomes a proposal."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.games import part
from companion.history import Accusation, Asked, Closed, Event, Flagged
from companion.history.flags import Flag
from companion.match import Match, News
from companion.tracker import edits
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
    Trouble,
    WithdrawQuestion,
)
from companion.tracker.explain import explanation
from companion.tracker.params import DEFAULTS, Parameters
from companion.tracker.policy.situation import RaisedFlag, Situation
from companion.tracker.policy.table import TablePolicy
from vision.reading import Reading


class CameraWitness:
    """One thread calls `judge`. Every other call is made while holding the match's lock."""

    def __init__(self, match: Match, params: Parameters = DEFAULTS) -> None:
        self._match, match.witness = match, self
        self.explain: Callable[[str], None] | None = None  # is given the reasons for each move, flag and question
        self._reading: Reading | None = None
        self._raised: dict[Topic, RaisedFlag] = {}
        self._left_standing: frozenset[Topic] = frozenset()
        self._situation = Situation(match.ledger, match.next_game, params)
        self._policy = TablePolicy(self._situation)
        self._news: list[News] = []  # for the policy, of commands since its last judgement began
        if match.can_redo:
            self._policy.hold_first_look()

    @property
    def following(self) -> bool:
        """Whether the table, as far as it is in view, agrees with the game or shows a move under way."""
        return self._policy.following and self._match.heeds_camera and not self._match.paused

    @property
    def undecided(self) -> bool:
        """Whether the table shows play that the game does not hold yet, since it could be more than one thing."""
        return self._policy.undecided

    @property
    def arrangement(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Each player's board, and each of the game's factories, among the camera's. Empty until they are known."""
        if not self._match.heeds_camera or News.OTHER_GAME in self._news:
            return (), ()
        return self._policy.arrangement

    def change_camera(self) -> None:
        """Another camera numbers the boards in its own way, so the table is found again, as after a restart."""
        self._match.clear_camera_flags()
        self._news += [News.LOOKED_AWAY, News.OTHER_GAME]

    # What the match asks of a witness

    def hear(self, news: News) -> None:
        if news is News.OTHER_GAME:  # first, so that older news finds no game to apply to
            self._news.insert(0, news)
            self._forget_flags()
        else:
            self._news.append(news)

    def leave_standing(self, flag: int) -> list[Event]:
        match, topic = self._match, self._topic_of(flag)
        self._left_standing |= {topic}
        return edits.standing(match.ledger.game, match.flag_log[flag], self._raised[topic].as_it_lies, match.time)

    def withdraw(self, flag: int) -> Accusation:
        match, topic = self._match, self._topic_of(flag)
        self._propose(edits.moves_before(match.ledger.game, self._raised[topic].as_it_lies, match.time))
        return self._accusation(topic, match.flag_log[flag])

    def _topic_of(self, flag: int) -> Topic:
        return next(topic for topic, raised in self._raised.items() if raised.number == flag)

    def _forget_flags(self) -> None:
        self._raised, self._left_standing = {}, frozenset()

    # Judging

    def judge(self, time: float, reading: Reading | None = None) -> None:
        """With no reading, time has passed and the last one still holds. The events wait for the match's `drain`.

        The search runs without the lock, which is taken only to carry out each decision. A command that comes meanwhile
        wins: the rest of this judgement is dropped, and the next one starts from what the command did.
        """
        match, policy = self._match, self._policy
        with match.lock:
            match.set_clock(time)
            self._reading = reading or self._reading
            if match.paused or not match.heeds_camera or not (reading or self._news or match.time >= policy.wake):
                return
            news, self._news = self._news, []
            self._update_situation()
        for each in news:
            policy.hear(each)
        for decision in policy.judge(reading):
            with match.lock:
                if self._news:
                    return
                self._carry_out(decision)
                self._update_situation()

    def _update_situation(self) -> None:
        match, situation = self._match, self._situation
        self._raised = {topic: raised for topic, raised in self._raised.items() if raised.number in match.ledger.flags}
        situation.ledger, situation.next_game, situation.now = match.ledger, match.next_game, match.time
        situation.raised, situation.left_standing = dict(self._raised), self._left_standing

    def _carry_out(self, decision: Decision) -> None:
        match, before = self._match, self._match.ledger
        match decision:
            case StartGame():
                match.write(*edits.starting(decision, match.time, self._reading))
                aids = match.next_game.aids
                match.set_aids(aids._replace(levels=tuple(map(aids.level, match.ledger.game.places))))
                self._forget_flags()
            case RaiseFlag():
                self._raise(decision)
            case ClearFlag() if decision.topic in self._raised:
                match.end_flag(self._raised[decision.topic].number, decision.stood)
            case LeaveStanding() if decision.topic in self._raised:  # else the players have denied it
                events = self.leave_standing(number := self._raised[decision.topic].number)
                match.end_flag(number, stood=True)
                self._propose(events)
            case AskQuestion():
                match.write(Asked(match.time, decision.question))
            case WithdrawQuestion() if decision.number in before.unanswered:
                match.write(Closed(match.time, decision.number))
            case _ if isinstance(decision, Entering | Revising):
                written = self._propose(edits.events_for(before.game, decision, match.time, self._reading))
                if written and isinstance(decision, RecordMoves) and decision.question:
                    match.write(Asked(match.time, decision.question))
        told = len(before.flag_log) + len(before.question_log) < len(match.flag_log) + len(match.question_log)
        search = self._situation.search if told or before.history is not match.history else None
        if self.explain and search and (text := explanation(decision, search, match.time)):
            self.explain(text)

    def _propose(self, events: Sequence[Event]) -> bool:
        return self._match.propose(events, part(self._match.ledger.game.game.name, "tracking").Model.table_options)

    def _raise(self, raising: RaiseFlag) -> None:
        match, raised = self._match, self._raised.get(raising.topic)
        if match.ledger.denied and self._accusation(raising.topic, raising.flag) in match.ledger.denied:
            if raised:
                match.end_flag(raised.number)
            return
        old = match.flag_log[raised.number] if raised else None
        raised = raised or RaisedFlag(len(match.flag_log), len(match.ledger.game.turns), None)
        self._raised[raising.topic] = raised._replace(as_it_lies=raising.as_it_lies)
        if (flag := replace(raising.flag, time=old.time if old else match.time)) != old:
            match.write(Flagged(match.time, raised.number, flag))

    def _accusation(self, topic: Topic, flag: Flag) -> Accusation:
        history = self._match.ledger.game
        turns = len(history.turns) if topic.trouble is Trouble.TURN else None
        return Accusation(flag.violation, flag.wrong, history.state.round, turns)
