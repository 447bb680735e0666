"""Spells revisions and answers as events."""

from collections.abc import Sequence
from dataclasses import replace

from companion.history import Corrected, Event, History, Moved, SetUp, Step, Tiled, Told, Undone
from companion.history.questions import Answer, Ask, Question
from companion.rules import Move, Tiles, Tiling, Unknown


def _replacing(history: History, index: int, count: int, steps: Sequence[Step], now: float) -> list[Event]:
    """Put these steps in the place of `count` others. Later steps stay."""
    old = history.steps
    if len(steps) == count:
        return [Corrected(now, at, step) for at, step in enumerate(steps, index) if step != old[at]]
    return [Undone(now, index), *steps, *old[index + count :]]


def moves_revised(
    history: History, step: int, count: int, moves: Sequence[Move], now: float, by_hand: bool = False
) -> list[Event]:
    time = history.entries[min(step, len(history.entries) - 1)].step.time
    steps = [Moved(time, move, by_hand, inferred=not by_hand) for move in moves]
    return _replacing(history, step, count, steps, now)


def columns_revised(
    history: History, number: int, columns: Sequence[Tiling], now: float, by_hand: bool = False
) -> list[Event]:
    indices = [index for round_ in history.rounds if round_.number == number for index, _ in round_.choices]
    if not indices:
        return []
    old, players = history.steps[indices[0] : indices[-1] + 1], {column.player for column in columns}
    others = [step for step in old if not isinstance(step, Tiled) or step.tiling.player not in players]
    steps = [*(Tiled(now, column, by_hand) for column in columns), *others]
    return _replacing(history, indices[0], len(old), steps, now)


def answered(history: History, question: Question, answer: Answer, now: float) -> list[Event]:
    if question.about_moves:
        return moves_revised(history, question.step, len(question.answers[0].moves), answer.moves, now, by_hand=True)
    if question.unknown:
        return [told(history, question.unknown, answer.tiles, now)]
    match question.kind:
        case Ask.COLUMN:
            return columns_revised(history, question.round, answer.tiling, now, by_hand=True)
        case Ask.OPTION if question.colour:
            options = {**history.setup.options, question.colour: answer.tiles[0]}
            setup = replace(history.setup, options=history.game.setup(history.players, 0, options).options)
            return [SetUp(now, setup, chosen=(question.colour,))]
        case Ask.SCORES if history.joined:
            return [replace(history.joined, time=now, scores_known=True)]
    return []


def told(history: History, unknown: Unknown, answer: Tiles, now: float) -> SetUp:
    setup = history.game.tell(history.setup, unknown, answer)
    return SetUp(now, setup, (Told(unknown._replace(answers=()), tuple(answer)),))
