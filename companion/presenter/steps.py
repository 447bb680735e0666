"""The sentence for one step of a game."""

from companion.history import Dealt, History, Ruling, SheetStep, Tiled
from companion.presenter.reasons import sheet_sentence, turn_sentence
from companion.presenter.words import Words


def step_sentence(w: Words, history: History, index: int) -> str:
    step = history.entries[index].step
    if isinstance(step, Dealt):
        return w("Round {number} is dealt", number=history.entries[index].after.round + 1)
    if isinstance(step, SheetStep | Ruling):
        return sheet_sentence(w, history, index)
    if isinstance(step, Tiled):
        player, line, column = step.tiling
        return w("{name}: {line} to column {column}", name=w.name(player), line=w.line(line), column=column + 1)
    turn = next((turn for turn in history.turns if turn.index == index), None)
    return turn_sentence(w, turn) if turn else w("Ended by hand")
