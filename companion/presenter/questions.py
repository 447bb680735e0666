"""The words of a question and of its answers."""

from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.photos import answer_words, question_words
from companion.presenter.reasons import move_phrase, move_sentence
from companion.presenter.words import Words, capital

if TYPE_CHECKING:
    from companion.history.questions import Answer, Question

MOST_MOVES = 3  # a longer answer leaves out the moves that every answer has
QUESTIONS = {
    "move": N_("Which of these happened?"),
    "column": N_("In which column did {name} put the {colour} {piece} of {line}?"),
    "scores": N_("This game is under way. What are the scores so far?"),
    "table": N_("Some moves were missed, so the game goes on from the table as it is. Are the scores right?"),
}


def ask(w: Words, kind: str, player: int | None = None, number: int | None = None, colour: str | None = None) -> str:
    fields = {"name": w.name(player or 0), "line": w.line(number or 0), "number": (number or 0) + 1}
    return w(w.terms.questions.get(kind) or QUESTIONS[kind], colour=w.colour(colour), **fields)


def _mover(question: "Question") -> int | None:
    """The player, if every answer is one move of theirs."""
    movers = {tuple(move.player for move in answer.moves) for answer in question.answers} - {()}
    only = movers.pop() if len(movers) == 1 else ()
    return only[0] if len(only) == 1 else None


def question_sentence(w: Words, question: "Question") -> str:
    if question.spot:
        return question_words(w, question)
    if question.kind == "move" and (player := _mover(question)) is not None:
        return w("What did {name} play?", name=w.name(player))
    return ask(w, question.kind, question.player, question.number, question.colour)


def answer_sentence(w: Words, question: "Question", answer: "Answer") -> str:
    if question.spot:
        return answer_words(w, question, answer)
    if question.kind == "move":
        if answer.moves and _mover(question) is not None:
            return capital(move_phrase(w, answer.moves[0]))
        shared = set(answer.moves).intersection(*(other.moves for other in question.answers))
        moves = [move for move in answer.moves if move not in shared] if len(answer.moves) > MOST_MOVES else []
        return "\n".join(move_sentence(w, move) for move in moves or answer.moves) or w("Nobody has moved")
    if question.kind == "option":
        return w.plain(answer.tiles[0])
    if answer.tiles:
        return capital(w.listed(map(w.colour, answer.tiles)))
    if answer.number is not None:
        return w.number(answer.number + 1)
    return w("Go on")
