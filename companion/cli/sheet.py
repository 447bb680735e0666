"""A game that was scored from photos, as JSON and told to people."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from companion.cli.output import say, say_table
from companion.presenter.reasons import reason_sentence
from companion.presenter.tally import answer_words, flag_words, note_words, question_words
from companion.presenter.words import Words
from companion.records.results import winners_line
from companion.records.writing import Fields
from companion.rules import Reasons, total
from companion.tally import ScoredBoard, Sheet
from companion.tally.photos import size_of, tiles_in


def _words(sheet: Sheet) -> Words:
    names = [name or f"P{number}" for number, name in enumerate(sheet.names, 1)]
    return Words(game=sheet.game.name if sheet.game else None, names=names)


def _points(w: Words, reasons: Reasons) -> list[Fields]:
    return [{"points": reason.points, "message": reason_sentence(w, reason)} for reason in reasons]


def _board_fields(sheet: Sheet, board: ScoredBoard, files: Sequence[Path]) -> Fields:
    assert sheet.game
    game, rows = sheet.game, range(size_of(sheet.game))
    return {
        "picture": str(files[board.photo]),
        "at": [round(value) for value in board.at],
        "lines": [tiles_in(game, board.cells, ("lines", row)) for row in rows],
        "wall": [[tile or None for tile in tiles_in(game, board.cells, ("wall", row))] for row in rows],
        "floor": tiles_in(game, board.cells, ("floor", 0)),
        "cube": board.cube,
        "before": board.before,
        "reasons": _points(_words(sheet), board.reasons),
    }


def sheet_fields(sheet: Sheet, files: Sequence[Path], numbers: Mapping[str, int]) -> Fields:
    """`numbers` has each question's number, by its key."""
    w = _words(sheet)

    def where(round: int, player: int | None) -> Fields:
        return {"round": sheet.rounds[round].number + 1, "player": None if player is None else player + 1}

    fields: Fields = {"game": w.game, "players": w.names, "rounds": []}
    for round_ in sheet.rounds:
        boards = [board and _board_fields(sheet, board, files) for board in round_.boards]
        fields["rounds"].append({"round": round_.number + 1, "scores": round_.scores, "boards": boards})
        if steps := [step for board in round_.boards if board for step in board.tiling]:
            fields["rounds"][-1]["tiling"] = [{key: n + 1 for key, n in step._asdict().items()} for step in steps]
    if sheet.finished:
        fields |= {"final_scores": sheet.final_scores, "winners": [player + 1 for player in sheet.winners]}
        fields["bonuses"] = [_points(w, reasons) for reasons in sheet.bonuses]
    fields["waiting"] = [player + 1 for player in sheet.waiting]
    fields["flags"] = [
        where(flag.round, flag.player) | {"code": flag.violation.code.value, "message": flag_words(w, sheet, flag)}
        for flag in sheet.flags
    ]
    fields["notes"] = [
        where(note.round, note.player) | {"code": note.kind, "message": note_words(w, sheet, note)}
        for note in sheet.notes
    ]
    fields["questions"] = [
        where(question.round, question.player)
        | {"number": numbers[question.key], "code": question.kind, "message": question_words(w, sheet, question)}
        | {"answers": answer_words(w, sheet, question)}
        for question in sheet.questions
    ]
    return fields


def _say_points(w: Words, heading: str, reasons: Reasons) -> None:
    say(f"  {heading}")
    for reason in reasons:
        say(f"    {reason.points:+3}  {reason_sentence(w, reason)}")


def say_sheet(sheet: Sheet, files: Sequence[Path], numbers: Mapping[str, int]) -> None:
    w = _words(sheet)
    say(f"{w.game}: {sheet.players} player{'s' * (sheet.players != 1)}")
    for round_ in sheet.rounds:
        say()
        say(f"Round {round_.number + 1}")
        for name, board in zip(w.names, round_.boards, strict=True):
            if board:
                place = "{} at ({:.0f}, {:.0f})".format(files[board.photo].name, *board.at)
                _say_points(w, f"{name}: {total(board.reasons):+}, to {board.score}   [{place}]", board.reasons)
    if any(sheet.bonuses):
        say()
        say("End bonuses")
        for name, reasons in zip(w.names, sheet.bonuses, strict=True):
            _say_points(w, f"{name}: {total(reasons):+}", reasons)
    say()
    _say_totals(w, sheet)
    for heading, lines in (
        ("Not allowed (scored as it lay)", [flag_words(w, sheet, flag) for flag in sheet.flags]),
        ("Notes", [note_words(w, sheet, note) for note in sheet.notes]),
    ):
        for line in ["", heading] * bool(lines) + [f"  {line}" for line in lines]:
            say(line)
    if sheet.questions:
        say()
        say("Questions. The scores above go by each first answer. To give another, add --answer QUESTION=ANSWER.")
    for question in sheet.questions:
        say(f"  {numbers[question.key]}. {question_words(w, sheet, question)}")
        answers = [f"{number}) {answer}" for number, answer in enumerate(answer_words(w, sheet, question), 1)]
        say("     " + ("   ".join(answers) or "Answer with the score."))


def _say_totals(w: Words, sheet: Sheet) -> None:
    rows: list[list[object]] = [["", *w.names]]
    for round_ in sheet.rounds:
        rows.append([f"Round {round_.number + 1}", *("?" if score is None else score for score in round_.scores)])
    if sheet.finished:
        rows += [["Bonuses", *(f"{total(reasons):+}" for reasons in sheet.bonuses)], ["Final", *sheet.final_scores]]
    say_table(rows, indent="  ")
    if sheet.waiting:
        say(f"  The last round has no picture of the board of {w.any_of([w.names[p] for p in sheet.waiting])}.")
    elif not sheet.finished:
        say("  The game is not finished. If it is, add --final.")
    elif sheet.players > 1:
        say(f"  {winners_line(w.names, sheet.winners)}")
