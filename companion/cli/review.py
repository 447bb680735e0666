"""`companion review`."""

from pathlib import Path

import click

from companion.cli.options import data_dir_option, json_option
from companion.cli.output import say, say_json
from companion.cli.thinking import Progress, own_engines, tell_breach
from companion.computer.engines import Engines
from companion.computer.kept_reviews import keeping, kept_review
from companion.computer.review import GameReview, Point
from companion.errors import InputError
from companion.history import History
from companion.presenter import verdicts
from companion.presenter.terminal.advice import review_lines
from companion.presenter.words import Words
from companion.records.files import Document, read_documents
from companion.records.scoring import score
from companion.records.writing import Fields, decision_fields


@click.command("review")
@click.argument("which", metavar="FILE_OR_ID")
@json_option
@data_dir_option
@click.pass_context
def command(ctx: click.Context, which: str, as_json: bool, data_dir: Path) -> None:
    """Judge each move of a game: a file of records, - for standard input, a stored game's id, or `last`."""
    engines, legal = own_engines(), True
    for document in _documents(which, data_dir):
        scored = score(document)
        if tell_breach(scored, as_json):
            legal = False
            continue
        if not scored.history.turns:
            raise InputError(f"{document.place}: this game has no moves to review.")
        review = _review(scored.history, engines)
        if as_json:
            say_json(_with_verdicts(scored.record, scored.history, review))
        else:
            say(*review_lines(scored.history, review))
    ctx.exit(0 if legal else 1)


def _documents(which: str, data_dir: Path) -> list[Document]:
    if Path(which).is_file() or not (which.strip().lstrip("#").isdecimal() or which.strip().lower() == "last"):
        return read_documents(Path(which))
    from companion.cli.export import stored_game, stored_record

    return [Document(f"game {which}", stored_record(stored_game(which, data_dir), data_dir))]


def _review(history: History, engines: Engines) -> GameReview:
    if review := kept_review(history):
        return review
    show = Progress("Reviewing")
    for progress in keeping(history, engines):
        show(progress if isinstance(progress, float) else None)
    assert isinstance(progress, GameReview)
    return progress


def _verdict_fields(history: History, point: Point) -> Fields:
    fields = {"chances": [round(own, 3) for own in point.chances], "loss": point.loss, "verdict": point.verdict}
    if point.better:
        fields["better"] = decision_fields(history.game, point.better)
    if point.poor and point.judgement:
        fields["reason"] = verdicts.reason(Words("en", history.game.name, history.names), history, point)
        for key, line in (("line_found", point.judgement.line), ("better_line", point.judgement.better_line)):
            fields |= {key: [history.game.move_fields(move) for move in line]} if line else {}
    return fields


def _with_verdicts(record: Fields, history: History, review: GameReview) -> Fields:
    for given, round_ in zip(record["rounds"], history.rounds, strict=False):
        made = [
            (own, turn.index)
            for own, turn in zip(given.get("moves", ()), (t for t in round_.turns if t.move), strict=True)
        ]
        columns = {(own["player"] - 1, own["line"] - 1): own for own in given.get("tiling", ())}
        made += [(columns[column[:2]], index) for index, column in round_.choices if column[:2] in columns]
        for own, index in made:
            for stale in ("better", "reason", "line_found", "better_line"):
                own.pop(stale, None)
            own |= _verdict_fields(history, point) if (point := review.at(index)) else {}
    w, players = Words("en", history.game.name, history.names), range(history.players)
    record["accuracy"] = [review.accuracy(player) for player in players]
    record["luck"] = [round(review.luck(player), 3) for player in players]
    record["moments"] = [verdicts.moment(w, history, review, point) for point in review.moments]
    return record
