"""The set-up: learnt from the table where it shows, and guessed and asked for where it matters and does not."""

from collections.abc import Mapping
from dataclasses import replace

from companion.history.questions import Answer, Ask, Question
from companion.rules import Option
from companion.tracker.decisions import AskQuestion, ReviseSetup, WithdrawQuestion
from companion.tracker.model.boards import BoardModel
from companion.tracker.model.observation import Observation
from companion.tracker.policy.situation import Decisions, Situation
from vision.reading import Zone


def learn_setup(
    situation: Situation, model: BoardModel, observation: Observation, extras: Mapping[str, Zone], idle: bool
) -> Decisions:
    history = situation.history
    for option in history.game.options:
        if option.key in model.table_options and situation.history is history:
            yield from _learn_option(situation, option, extras.get(option.key))
    if situation.history is history:
        yield from _learn_layouts(situation, model, observation, extras, idle)


def _learn_option(situation: Situation, option: Option, shown: Zone | None) -> Decisions:
    """One that nobody has given is read from the table, or else asked for once play has begun."""
    ledger, history, key = situation.ledger, situation.history, option.key
    given = {*history.started.chosen, *history.setup.options, *situation.next_game.options}
    if key in given or not history.started.seats or history.over:  # a game started by hand had its options given
        return
    open_questions = ledger.open_questions(Ask.OPTION)
    asked = any(question.kind is Ask.OPTION and question.colour == key for question in ledger.question_log)
    if shown is not None and (value := shown.best(0, 0)) in option.choices:
        if value != option.default:
            yield ReviseSetup(replace(history.setup, options={**history.setup.options, key: value}))
        yield from (WithdrawQuestion(number) for number, each in open_questions.items() if each.colour == key)
    elif history.turns and not asked and not ledger.open_questions():
        answers = tuple(Answer(tiles=(str(value),)) for value in option.choices)
        yield AskQuestion(Question(situation.now, Ask.OPTION, answers, colour=key))


def _learn_layouts(
    situation: Situation, model: BoardModel, observation: Observation, extras: Mapping[str, Zone], idle: bool
) -> Decisions:
    """A part of the table's layout that was only guessed gives way to the first that is seen."""
    history, game, state = situation.history, model.game, situation.history.state
    setup = model.learn(state, observation, extras, idle)
    if setup is state.setup or history.over:
        return
    guessed = {n: asked.unknown for n, asked in situation.ledger.open_questions().items() if asked.unknown}
    unguessed = setup
    for unknown in guessed.values():
        unguessed = game.tell(unguessed, unknown, ("",))
    shown = model.learn(state._replace(setup=unguessed), observation, extras, idle).table_layout if guessed else ()
    settled = [number for number, unknown in guessed.items() if shown[unknown.number]]
    for unknown in map(guessed.__getitem__, settled):
        setup = game.tell(setup, unknown, (shown[unknown.number],))
    if (setup := history.as_told(setup)) != state.setup:
        yield ReviseSetup(setup)
    yield from map(WithdrawQuestion, settled)


def ask_for_layout(situation: Situation, model: BoardModel) -> Decisions:
    """Once a move has scored without a part of it."""
    history = situation.history
    turns = history.rounds[-1].turns if history.turns and not all(history.setup.table_layout) else ()
    if unknown := next(filter(None, map(model.needed, turns)), None):
        yield ReviseSetup(history.game.tell(history.setup, unknown, unknown.answers[0]))
        if len(unknown.answers) > 1:
            answers = tuple(Answer(tiles=tiles) for tiles in unknown.answers)
            yield AskQuestion(Question(situation.now, Ask(unknown.kind), answers, number=unknown.number))
