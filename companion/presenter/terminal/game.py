"""A game's scores, and how a recording of it went."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from companion.history import History, Result
from companion.presenter.reasons import reason_sentence, turn_sentence
from companion.presenter.sentences import sentence
from companion.presenter.terminal.lines import columns, winners_line
from companion.presenter.words import Words
from companion.records.writing import Fields
from companion.rules import Reasons, total

if TYPE_CHECKING:
    from companion.loop.status import Status
    from companion.records.scoring import Breach, Scored


def points_lines(w: Words, heading: str, reasons: Reasons) -> list[str]:
    return [f"  {heading}", *(f"    {reason.points:+3}  {reason_sentence(w, reason)}" for reason in reasons)]


def totals_lines(names: Sequence[str], rows: list[list[object]], result: Result | None) -> list[str]:
    """These rows of scores, and then the bonuses."""
    if result:
        rows = [*rows, ["Bonuses", *(f"{total(own):+}" for own in result.bonuses)], ["Final", *result.scores]]
    return columns([["", *names], *rows], "  ")


def scores_lines(history: History) -> Iterator[str]:
    rows: list[list[object]] = [["Joined at", *history.joined.scores]] if history.joined else []
    rows += [[f"Round {round_.number + 1}", *round_.scores] for round_ in history.rounds if round_.scores is not None]
    if not (history.result or (history.rounds and history.rounds[-1].scores is not None)):
        rows.append(["Now", *history.state.scores])
    yield from totals_lines(history.names, rows, history.result)
    if result := history.result:
        yield f"  {'The game was ended by hand. ' * history.ended_by_hand}{winners_line(history.names, result.winners)}"
    else:
        yield "  The game is not finished."


def error_fields(scored: "Scored", breach: "Breach") -> Fields:
    message = sentence(breach.violation, scored.history.names, game=scored.history.game.name)
    return {"round": breach.round, "move": breach.move, "code": breach.violation.code.value, "message": message}


def breach_sentence(scored: "Scored", breach: "Breach") -> str:
    place = f"Round {breach.round}" + (f", move {breach.move}" if breach.move else "")
    return f"{place} breaks the rules ({breach.violation.code}). {error_fields(scored, breach)['message']}"


def why_no_game(status: "Status") -> str:
    if status.gap:
        return sentence(status.gap)
    if status.reading is None:
        return sentence(status.advice[0]) if status.advice else "Every player's board must be in view."
    seen = f"Boards in view: {len(status.reading.boards)}; factories: {len(status.reading.factories)}."
    return f"{seen} A game starts when two to four boards and all their factories are in view, and tiles are dealt."


def replay_lines(history: History, record: Fields) -> Iterator[str]:
    w = Words("en", history.game.name, history.names)
    lines = [(turn.time, turn_sentence(w, turn) + " (worked out, not seen)" * turn.inferred) for turn in history.turns]
    for round_ in history.rounds:
        dealt = 0.0 if round_.deal_index is None else history.entries[round_.deal_index].step.time
        lines.append((dealt - 0.001, f"Round {round_.number + 1}"))
    for flag in record["flags"]:
        end = "It was not put right." if flag["cleared"] is None else f"Cleared at {flag['cleared']:.1f}."
        lines.append((flag["time"], f"Flag: {flag['message']} {end}"))
    lines += [(question["time"], f"Question: {question['message']}") for question in record["questions"]]
    for gap in record["gaps"]:
        end = "It was not followed again." if gap["until"] is None else f"It was followed again at {gap['until']:.1f}."
        lines.append((gap["time"], f"Gap: {gap['message']} {end}"))
    yield f"{history.game.name}, {history.players} players"
    for when, text in sorted(lines, key=lambda line: line[0]):
        yield f"{max(when, 0):7.1f}  {text}"
    yield ""
    yield from scores_lines(history)
    if record["provisional"]:
        yield f"  Provisional. {record['provisional_because']}"
