"""Why points were won or lost, and what a move was."""

from itertools import groupby
from typing import TYPE_CHECKING

from companion.presenter.catalogue import N_
from companion.presenter.terms import Messages
from companion.presenter.words import Words, capital
from companion.rules import GAMES, Move, Reason, Reasons, State, Why, total
from ui.model import Line, Tone

if TYPE_CHECKING:
    from companion.history import History, Ruling, Turn

MOST_LINES = 4
TOGETHER: Messages = {
    Why.TILE: N_("New on the {wall}: rows {numbers}"),
    Why.ROW: N_("Rows"),
    Why.COLUMN: N_("Columns"),
    Why.COLOUR: N_("Colours"),
}

REASONS = {
    Why.DROPPED: N_("{line} has no free cell, and falls to the floor"),
    Why.FLOOR: N_("{floor}: {count}"),
    Why.STOPS_AT_ZERO: N_("a score stops at zero"),
    Why.ROW: N_("row {row} is complete"),
    Why.COLUMN: N_("column {column} is complete"),
    Why.COLOUR: N_("{count} {colour} on the {wall}"),
}
HEADINGS: Messages = {
    Why.ROW: N_("Rows"),
    Why.COLUMN: N_("Columns"),
    Why.COLOUR: N_("Colours"),
}


def headings(w: Words) -> dict[object, str]:
    """For the kinds of end bonus, in the order in which they are listed."""
    return {**HEADINGS, **w.terms.headings, Why.STOPS_AT_ZERO: N_("Stops at zero")}


def reason_sentence(w: Words, reason: Reason) -> str:
    row = (reason.line or 0) + 1
    fields = {"line": w.line(reason.line), "row": row, "next": row + 1, "column": (reason.column or 0) + 1}
    fields |= {"colour": w.colour(reason.colour), "count": reason.count, "across": reason.across, "down": reason.down}
    if reason.why is not Why.TILE:
        own = w.terms.reasons
        message = own.get((reason.why, reason.colour)) or own.get(reason.why) or REASONS[reason.why]
    elif reason.across and reason.down:
        message = N_("{line}: {across} across, {down} down")
    elif reason.across or reason.down:
        message = N_("{line}: {across} across") if reason.across else N_("{line}: {down} down")
    else:
        message = N_("{line}: on its own")
    return capital(w(message, **fields))


def move_phrase(w: Words, move: Move, count: int | None = None) -> str:
    """A move without its player. `count` is how many tiles it took, if that is known."""
    if not move.takes:
        return w(w.terms.passing)
    tiles = w.tiles([move.colour] * count) if count else w.colour(move.colour)
    phrase = w("{tiles} from {source} to {line}", tiles=tiles, source=w.source(move.source), line=w.line(move.to))
    chosen = dict(zip(GAMES[w.game].further_choices, move.more, strict=False)) if w.game and move.more else {}
    for name, message in w.terms.further_choices.items():
        if value := chosen.get(str(name)):
            phrase = w(message, move=phrase, count=value, colour=w.colour(str(value)))
    return phrase


def move_sentence(w: Words, move: Move, count: int | None = None) -> str:
    return w("{name}: {text}", name=w.name(move.player), text=move_phrase(w, move, count))


def turn_sentence(w: Words, turn: "Turn") -> str:
    if turn.stood and turn.stood.is_gap:
        return w("Taken up from the table as it lay")
    return move_sentence(w, turn.move, turn.count) if turn.move else w("A mistake was left standing")


def reason_line(w: Words, reason: Reason, strong: bool = False) -> Line:
    tone: Tone = "plain" if not strong else "alarm" if reason.points < 0 else "good"
    return Line(reason_sentence(w, reason), w.number(reason.points, signed=True), tone)


def reason_lines(w: Words, reasons: Reasons) -> list[Line]:
    """A line for each reason; where that would be too many, those of one kind share a line."""
    lines, together = [], {**TOGETHER, **w.terms.together}
    for why, group in groupby(reasons, key=lambda reason: reason.why):
        alike = list(group)
        if why in together and len(alike) > 1 and len(reasons) > MOST_LINES:
            label = w(together[why], numbers=w.all_of([w.number((reason.line or 0) + 1) for reason in alike]))
            lines.append(Line(label, w.number(total(alike), signed=True)))
        else:
            lines += [reason_line(w, reason) for reason in alike]
    return lines


def reasons_sentence(w: Words, reasons: Reasons) -> str:
    return w("; ").join(f"{line.label} {line.value}" for line in reason_lines(w, reasons))


def turn_with_reasons(w: Words, turn: "Turn") -> str:
    """The points of a turn that scored, or else the move."""
    if turn.move is None or not turn.reasons:
        return turn_sentence(w, turn)
    who = w("{name} {score}", name=w.name(turn.move.player), score=w.number(total(turn.reasons), signed=True))
    return w("{name}: {text}", name=who, text=reasons_sentence(w, turn.reasons))


def resigned_sentence(w: Words, state: State) -> str:
    return w("Resigned: {names}", names=w.all_of([w.name(player) for player in state.resigned]))


def ruling_sentence(w: Words, step: "Ruling") -> str:
    from companion.history import Adjusted

    if isinstance(step, Adjusted):
        return w("{name}: score adjusted by {points}", name=w.name(step.player), points=w.number(step.points, True))
    return w("{name} resigns", name=w.name(step.player))


def sheet_sentence(w: Words, history: "History", index: int) -> str:
    """An entry on the score pad or a photographed board, with what it scored."""
    from companion.history import Counted, Jotted, Ruling

    game, entry = history.game, history.entries[index]
    if isinstance(step := entry.step, Counted):
        player, text = step.player, ""
        reasons = game.round_reasons(entry.ended or entry.after, player, entry.tiling)
    elif isinstance(step, Jotted):
        player, kind, count, *_ = step.jotting
        reasons = jotted[1] if (jotted := game.jotted(entry.before, step.jotting)) else ()
        text = w(w.terms.jottings.get(kind, ""), count=count)
    else:
        return ruling_sentence(w, step) if isinstance(step, Ruling) else w("Final scores")
    who = w("{name} {score}", name=w.name(player), score=w.number(total(reasons), signed=True))
    return w(
        "{name}: {text}",
        name=who if reasons else w.name(player),
        text=reasons_sentence(w, reasons) or text or w("nothing"),
    )
