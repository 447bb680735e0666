"""`companion hint`."""

import gc
import sys
from collections.abc import Iterator
from pathlib import Path
from time import monotonic

import click

from companion.cli.options import json_option
from companion.cli.output import say, say_json
from companion.cli.thinking import own_engines, tell_breach
from companion.computer.engines import OwnEngines
from companion.engine.answers import RatedMove
from companion.errors import InputError
from companion.history import History
from companion.presenter.terminal.advice import hint_lines
from companion.records.files import Document, documents_by_line, read_documents
from companion.records.scoring import score
from companion.records.writing import Fields, decision_fields
from companion.rules import Phase

SPARE_SECONDS = 0.002  # in which to write the answer


@click.command("hint")
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@click.option(
    "--seconds", type=click.FloatRange(0, 3600), default=1.0, show_default=True, help="The most that it may think."
)
@json_option
@click.pass_context
def command(ctx: click.Context, file: Path, seconds: float, as_json: bool) -> None:
    """Give the best moves in an unfinished record. With - for FILE, each line is answered before the next is read."""
    if seconds != seconds:
        raise click.BadParameter("give a number", ctx, param_hint="--seconds")
    engines, legal = own_engines(), True
    for began, document in _documents(file):
        scored = score(document)
        if tell_breach(scored, as_json):
            legal = False
            continue
        history = scored.history
        advice = _advice(engines, history, document.place, began + seconds - SPARE_SECONDS, seconds)
        if as_json:
            say_json({"moves": [_fields(history, each) for each in advice]})
        else:
            say(*hint_lines(history, advice))
    ctx.exit(0 if legal else 1)


def _documents(file: Path) -> Iterator[tuple[float, Document]]:
    """Each with the time from which its answer is awaited."""
    for document in documents_by_line(sys.stdin.buffer) if str(file) == "-" else read_documents(file):
        yield monotonic(), document


def _advice(engines: OwnEngines, history: History, place: str, until: float, seconds: float) -> tuple[RatedMove, ...]:
    game, state = history.game, history.state
    if not history.by_moves or state.phase in (Phase.OVER, Phase.DEAL):
        cause = "the game is over" if history.over else "the next round has not been dealt"
        raise InputError(
            f"{place}: there is no move to make, since {cause if history.by_moves else 'it has no moves'}."
        )
    loaded, engine = engines.engine.cache_info().misses, engines.engine(game.name, state.players)
    if engines.engine.cache_info().misses > loaded:  # loading is no thinking, and all that it leaves stays for good
        gc.freeze()
        until = monotonic() + seconds
    if state.phase is Phase.TILING:
        state = state._replace(turn=next(p for p in range(state.players) if game.tilings(state, p, history.tiling)[1:]))
    return engine.analyse(state, until - monotonic(), tiling=history.tiling).advice


def _fields(history: History, advice: RatedMove) -> Fields:
    (leads, chances), player = advice.outlook, advice.decision.player
    return decision_fields(history.game, advice.decision) | {
        "points": round(leads[player], 1),
        "chance": round(chances[player], 3),
    }
