"""`companion score`."""

from pathlib import Path

import click

from companion.cli.options import json_option
from companion.cli.output import say, say_json
from companion.presenter.terminal.game import breach_sentence, error_fields, scores_lines
from companion.records.files import read_documents
from companion.records.scoring import score


@click.command("score")
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@json_option
@click.pass_context
def command(ctx: click.Context, file: Path, as_json: bool) -> None:
    """Check and score game records: one JSON object, or one a line. FILE may be - for standard input."""
    documents = read_documents(file)
    legal = True
    for number, document in enumerate(documents, 1):
        scored = score(document)
        history, breach = scored.history, scored.breach
        legal &= breach is None
        if as_json:
            say_json({"error": error_fields(scored, breach)} if breach else scored.record)
            continue
        heading = f"Game {number}: " if len(documents) > 1 else ""
        say(f"{heading}{history.game.name}, {history.players} players")
        if breach:
            say(f"  {breach_sentence(scored, breach)}")
        else:
            say(*scores_lines(history))
    ctx.exit(0 if legal else 1)
