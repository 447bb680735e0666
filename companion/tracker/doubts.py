"""Questions about moves and about the set-up: asked once, gone on from at once, withdrawn if the table tells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.history import Event, History, Moved, SetUp
from companion.rules import Move, Setup, Unknown
from companion.tracker.ledger import Ledger
from companion.tracker.notices import Answer, Ask, Question
from companion.tracker.revising import moves_events, replacing
from companion.tracker.runs import MARGIN
from companion.tracker.stories import Story, Teller, common_length

MOST_ANSWERS = 4


class Doubt(NamedTuple):
    question: int
    first: int  # the index of the first step in doubt
    options: tuple[tuple[Move, ...], ...]  # the game holds the first


class Doubts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._moves: list[Doubt] = []
        self._guesses: dict[Unknown, int] = {}  # with the number of the question
        self._told: dict[Unknown, tuple[str, ...]] = {}
        self._options: set[str] = set()

    # Moves

    def guess(self, teller: Teller, stories: Sequence[Story]) -> None:
        """Enter the likeliest story's moves, and ask if others are nearly as likely."""
        ledger, best = self._ledger, stories[0]
        rivals = [story for story in teller.rivals(stories) if not story.violation]
        outcomes = {story.scene.state[1:7]: story.moves for story in reversed(rivals)}
        options = list(dict.fromkeys([best.moves, *(s.moves for s in rivals if s.moves in outcomes.values())]))
        options = [moves for moves in options if moves == best.moves or len(moves) > common_length(moves, best.moves)]
        options = options[:MOST_ANSWERS]
        ledger.write(*moves_events(teller.history, best.moves, ledger.now))
        if len(options) < 2:
            return
        first = min(common_length(moves, best.moves) for moves in options)
        tail = min(common_length(moves[first + 1 :][::-1], best.moves[first + 1 :][::-1]) for moves in options)
        spans = tuple(moves[first : len(moves) - tail] for moves in options)
        move = spans[0][0] if spans[0] else spans[1][0]
        if all(len(span) == 1 and span[0][:4] == move[:4] and span[0].keep for span in spans):
            answers = tuple(Answer(span, (span[0].keep or "",)) for span in spans)
            question = Question(ledger.now, Ask.KEEP, answers, move.player, move.to)
        else:
            question = Question(ledger.now, Ask.MOVE, tuple(Answer(span) for span in spans), move.player)
        doubt = Doubt(len(ledger.question_log), teller.base + first, spans)
        ledger.ask(question, lambda number: ledger.write(*self._instead(ledger.game, doubt, number, by_hand=True)))
        self._moves.append(doubt)

    def _instead(self, history: History, doubt: Doubt, number: int, by_hand: bool = False) -> list[Event]:
        time = history.entries[min(doubt.first, len(history.entries) - 1)].step.time
        steps = [Moved(time, move, by_hand) for move in doubt.options[number]]
        return replacing(history, doubt.first, len(doubt.options[0]), steps, self._ledger.now)

    def drop_stale(self) -> None:
        """Withdraw questions about moves that the game no longer holds."""
        for doubt in list(self._moves):
            steps = self._ledger.game.steps[doubt.first :][: len(doubt.options[0])]
            if tuple(getattr(step, "move", None) for step in steps) != doubt.options[0]:
                self._ledger.close(doubt.question)
            if not self._ledger.is_open(doubt.question):
                self._moves.remove(doubt)

    def review(self, teller: Teller) -> None:
        """Withdraw a question once the table has told its answers apart."""
        self.drop_stale()
        for doubt in self._moves:
            costs = [teller.fit.total(teller.scene())]
            for number in range(1, len(doubt.options)):
                other = teller.history
                for event in self._instead(teller.history, doubt, number):
                    other = other.then(event)
                illegal = any(turn.violation for turn in other.turns if turn.index >= doubt.first)
                costs.append(costs[0] + MARGIN if illegal else teller.fit.total(teller.retold(other).scene()))
            first, second = sorted(costs)[:2]
            if second >= first + MARGIN:
                self._ledger.write(*self._instead(teller.history, doubt, costs.index(first)))
                self._ledger.close(doubt.question)
                return

    # The set-up

    def told(self, unknown: Unknown, answer: tuple[str, ...]) -> None:
        unknown = unknown._replace(answers=())
        self._told[unknown] = answer
        self._ledger.close(self._guesses.pop(unknown, -1))

    def learnt(self, learn: Setup, blank: Setup) -> Setup:
        """What the camera has `learn`t, with what people said put back. `blank` is what it learns with no guesses."""
        game = self._ledger.game.game
        for unknown in list(self._guesses):
            if blank.round_colours[unknown.number]:
                learn = game.tell(learn, unknown, (blank.round_colours[unknown.number],))
                self._ledger.close(self._guesses.pop(unknown))
        for unknown, answer in self._told.items():
            learn = game.tell(learn, unknown, answer)
        return learn

    def unguessed(self, setup: Setup) -> Setup:
        for unknown in self._guesses:
            setup = self._ledger.game.game.tell(setup, unknown, ("",))
        return setup

    def ask_what_matters(self, unseen_options: Sequence[str], given: Mapping[str, object]) -> None:
        """Ask for a round's colour once a move has scored without it, and for options that nobody has given."""
        history = self._ledger.game
        if not history.turns:
            return
        for turn in history.rounds[-1].turns:
            if turn.move and turn.move.keep and not all(history.setup.round_colours):
                for unknown in history.game.unknowns(turn.before):
                    if unknown.player is None:
                        self._ask_colour(unknown)
                        return
        for option in history.game.options:
            known = option.key in self._options or option.key in given or option.key in history.setup.options
            if option.key in unseen_options and history.started.seats and not known and self._ledger.asking is None:
                self._options.add(option.key)
                self._ask_option(option.key, tuple(map(str, option.choices)))

    def _ask_colour(self, unknown: Unknown) -> None:
        ledger, answers = self._ledger, unknown.answers

        def tell(number: int) -> None:
            ledger.write(SetUp(ledger.now, ledger.game.game.tell(ledger.game.setup, unknown, answers[number])))

        def reply(number: int) -> None:
            self.told(unknown, answers[number])
            tell(number)

        tell(0)
        if len(answers) > 1:
            choices = tuple(Answer(tiles=tiles) for tiles in answers)
            question = Question(ledger.now, Ask.ROUND_COLOUR, choices, number=unknown.number)
            self._guesses[unknown._replace(answers=())] = ledger.ask(question, reply)

    def _ask_option(self, key: str, values: tuple[str, ...]) -> None:
        ledger = self._ledger

        def reply(number: int) -> None:
            setup = ledger.game.setup
            options = ledger.game.game.setup(setup.players, 0, {**setup.options, key: values[number]}).options
            ledger.write(SetUp(ledger.now, replace(setup, options=options)))

        answers = tuple(Answer(tiles=(value,)) for value in values)
        ledger.ask(Question(ledger.now, Ask.OPTION, answers, colour=key), reply)
