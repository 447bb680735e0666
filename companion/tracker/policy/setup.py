"""The set-up: learnt from the table where it shows, and guessed and asked for where it matters and does not."""

from collections.abc import Mapping
from dataclasses import replace

from companion.history.questions import Answer, Ask, Question
from companion.match.revising import round_colour
from companion.rules import Option, Unknown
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
        yield from _learn_faces_and_colours(situation, model, observation, extras, idle)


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


def _learn_faces_and_colours(
    situation: Situation, model: BoardModel, observation: Observation, extras: Mapping[str, Zone], idle: bool
) -> Decisions:
    """A colour that was only guessed gives way to the first that is seen."""
    history, game, state = situation.history, model.game, situation.history.state
    setup = model.learn(state, observation, extras, idle)
    if setup is state.setup or history.over:
        return
    guessed = {n: question.number or 0 for n, question in situation.ledger.open_questions(Ask.ROUND_COLOUR).items()}
    unguessed = setup
    for round_ in guessed.values():
        unguessed = game.tell(unguessed, round_colour(round_), ("",))
    shown = model.learn(state._replace(setup=unguessed), observation, extras, idle).round_colours if guessed else ()
    settled = [number for number, round_ in guessed.items() if shown[round_]]
    for round_ in map(guessed.__getitem__, settled):
        setup = game.tell(setup, round_colour(round_), (shown[round_],))
    if (setup := history.as_told(setup)) != state.setup:
        yield ReviseSetup(setup)
    yield from map(WithdrawQuestion, settled)


def ask_for_round_colour(situation: Situation) -> Decisions:
    """Once a move has scored without it."""
    history = situation.history
    if history.turns and (unknown := _colour_missed(situation)):
        yield ReviseSetup(history.game.tell(history.setup, unknown, unknown.answers[0]))
        if len(unknown.answers) > 1:
            answers = tuple(Answer(tiles=tiles) for tiles in unknown.answers)
            yield AskQuestion(Question(situation.now, Ask.ROUND_COLOUR, answers, number=unknown.number))


def _colour_missed(situation: Situation) -> Unknown | None:
    history = situation.history
    if all(history.setup.round_colours):
        return None
    scored = (turn for turn in history.rounds[-1].turns if turn.move and turn.move.keep)
    return next((part for turn in scored for part in history.game.unknowns(turn.before) if part.player is None), None)
