"""The sentences of a game that is scored from photos."""

from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.violations import addressed, violation_sentence
from companion.presenter.words import Words, capital

if TYPE_CHECKING:
    from companion.rules import Tiles
    from companion.tally import Doubt, Sheet, SheetFlag, SheetNote, TallyRefusal

QUESTIONS = {
    "lines": N_("what did {line} hold?"),
    "wall": N_("what was in row {row} of the {wall}?"),
    "floor": N_("how many {pieces} counted for {floor}, with the marker?"),
    "column": N_("to which column does the {piece} of {line} go?"),
    "marker": N_("the first-player marker is on no board. Who took it?"),
    "owner": N_("whose is board {board} in photo {photo}?"),
    "bonuses": N_("have the cubes been moved for the end bonuses already?"),
    "score": N_("what was the score before this round's points?"),
}
NOTES = {
    "cube": N_("the {cube} stands on {seen}, and the photos give {expected}."),
    "from-cube": N_("the score so far is taken from the {cube}, which stands on {seen}."),
    "missed": N_("there is no photo of this board."),
    "over": N_("the game should have ended here."),
}
FAULTS = {
    "missing": N_("row {row} of the {wall} should have a {colour} {piece} by now."),
    "cleared": N_("{line} was not full, so its {pieces} should have stayed for this round."),
}
REFUSALS = {
    "no-rounds": N_("Sintra scores at each move, so a photo a round cannot score it."),
    "other-game": N_("This photo shows another game."),
    "too-many-photos": N_("This game has too many photos. Take one back first."),
    "too-many-boards": N_("This photo shows more boards than the game has players."),
    "gone": N_("That has been settled already."),
    "no-such": N_("That does not fit this board."),
}


def _in_round(w: Words, sheet: "Sheet", round: int, text: str) -> str:
    return w("Round {number}. {text}", number=sheet.rounds[round].number + 1, text=text)


def question_words(w: Words, sheet: "Sheet", question: "Doubt") -> str:
    (photo, board), row = question.spots[0], question.row
    text = w(QUESTIONS[question.kind], line=w.line(row), row=row + 1, photo=photo + 1, board=board + 1)
    return _in_round(
        w, sheet, question.round, addressed(w, None if question.kind == "owner" else question.player, text)
    )


def answer_words(w: Words, sheet: "Sheet", question: "Doubt") -> list[str]:
    return [_answer(w, question, answer) for answer in question.answers]


def _answer(w: Words, question: "Doubt", answer: "Tiles | int | None") -> str:
    if answer is None:
        return w("Nobody took it")
    if isinstance(answer, bool):
        return w("Yes, they count the bonuses") if answer else w("No, add the bonuses")
    if isinstance(answer, int):
        return capital(w(w.terms.column, number=answer + 1)) if question.kind == "column" else w.name(answer)
    if question.kind == "floor":
        return w.number(len(answer))
    if question.kind == "lines":
        return capital(w.tiles(answer))
    cells = [(column, answer[column]) for _, _, column in question.cells if answer[column]]
    parts = [w("{colour} in column {column}", colour=w.colour(tile), column=column + 1) for column, tile in cells]
    columns = w.any_of([w.number(column + 1) for _, _, column in question.cells])
    return capital(w.all_of(parts) or w("nothing in column {column}", column=columns))


def flag_words(w: Words, sheet: "Sheet", flag: "SheetFlag") -> str:
    fault = flag.violation
    if fault.kind not in FAULTS:
        return _in_round(w, sheet, flag.round, violation_sentence(w, fault))
    text = w(FAULTS[fault.kind], line=w.line(fault.line), row=(fault.line or 0) + 1, colour=w.colour(fault.colour))
    return _in_round(w, sheet, flag.round, addressed(w, flag.player, text))


def note_words(w: Words, sheet: "Sheet", note: "SheetNote") -> str:
    text = w(NOTES[note.kind], seen=note.seen, expected=note.expected)
    return _in_round(w, sheet, note.round, addressed(w, note.player, text))


def refusal_words(w: Words, refusal: "TallyRefusal") -> str:
    return w(REFUSALS[refusal.code])
