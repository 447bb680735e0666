"""The sentences of a game that is scored from photos."""

from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.violations import addressed
from companion.presenter.words import Words, capital

if TYPE_CHECKING:
    from companion.history.photos import Note, Verdict
    from companion.history.questions import Answer, Question

ABOUT_A_ROUND = {
    "lines": N_("what did {line} hold?"),
    "wall": N_("what was in row {row} of the {wall}?"),
    "floor": N_("how many {pieces} counted for {floor}, with the marker?"),
    "column": N_("to which column does the {piece} of {line} go?"),
    "marker": N_("the first-player marker is on no board. Who took it?"),
    "bonuses": N_("how far had the cubes been moved in the photo?"),
    "score": N_("what was the score after this round, without any end bonuses?"),
}
ABOUT_A_PHOTO = {
    "owner": N_("Whose is board {board} in photo {photo}?"),
    "moment": N_("When was photo {photo} taken?"),
    "photo": N_("Is photo {photo} of this game?"),
    "players": N_("How many are playing?"),
}
COUNTING = (N_("For this round, but no end bonuses"), N_("For the end bonuses too"), N_("Not all had been moved"))
NOTES = {
    "cube": N_("the {cube} stands on {seen}, and the photos give {expected}."),
    "from-cube": N_("the score so far is taken from the {cube}, and is {seen}."),
    "missed": N_("no photo shows this board at the round's end, so it was worked out."),
    "over": N_("the game should have ended here."),
}
VERDICTS = {
    "round": N_("the end of round {number}"),
    "too-early": N_("too early, in the middle of round {number}"),
    "repeat": N_("a repeat, of round {number}"),
    "other-game": N_("another game's, so it is left out"),
}


def in_round(w: Words, round_: int, text: str) -> str:
    return w("Round {number}. {text}", number=round_ + 1, text=text)


def question_words(w: Words, question: "Question") -> str:
    (photo, board), row = question.spot or (0, 0), question.number or 0
    if question.kind in ABOUT_A_PHOTO:
        return w(ABOUT_A_PHOTO[question.kind], photo=photo + 1, board=board + 1)
    text = w(ABOUT_A_ROUND[question.kind], line=w.line(row), row=row + 1)
    return in_round(w, question.round, addressed(w, question.player, text))


def answer_words(w: Words, question: "Question", answer: "Answer") -> str:
    number = answer.number or 0
    match question.kind:
        case "lines":
            return capital(w.tiles(answer.tiles))
        case "wall":
            columns = [column for _, _, column in question.cells]
            cells = ((column + 1, w.colour(answer.tiles[column])) for column in columns if answer.tiles[column])
            parts = [w("{colour} in column {column}", colour=colour, column=column) for column, colour in cells]
            nothing = w("nothing in column {column}", column=w.any_of([w.number(column + 1) for column in columns]))
            return capital(w.all_of(parts) or nothing)
        case "column":
            return capital(w(w.terms.column, number=number + 1))
        case "marker" | "owner":
            return w("Nobody took it") if answer.number is None else w.name(number)
        case "bonuses":
            return w(COUNTING[number])
        case "moment":
            ended = N_("At the end of round {number}") if number % 2 else N_("During round {number}")
            return w(ended, number=number // 2 + 1)
        case "photo":
            return w("It is of this game") if number else w("Leave it out")
    return w.number(number)


def note_words(w: Words, note: "Note") -> str:
    text = w(NOTES[note.kind], seen=note.seen, expected=note.expected)
    return in_round(w, note.round, addressed(w, note.player, text))


def verdict_words(w: Words, verdict: "Verdict") -> str:
    if verdict.round is None and verdict.shows != "other-game":
        return w("too early, as the boards are empty")
    return w(VERDICTS[verdict.shows], number=(verdict.round or 0) + 1)


def photo_sentence(w: Words, number: int, verdict: "Verdict") -> str:
    return w("Photo {number}: {text}.", number=number + 1, text=verdict_words(w, verdict))
