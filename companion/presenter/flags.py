"""A flag's sentence: who, what, and how to put it right."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.presenter.photos import in_round
from companion.presenter.reasons import move_phrase
from companion.presenter.violations import addressed, allowed, fault, violation_sentence
from companion.presenter.words import Words
from companion.rules import CENTRE, FLOOR, GAMES, PAWN, Cell, Code
from companion.rules.state import row_of

if TYPE_CHECKING:
    from companion.history.flags import Flag


def _on_wall(w: Words, zone: str) -> bool:
    return zone == (GAMES[w.game].wall_zone if w.game else "wall")


def places(w: Words, cells: Sequence[Cell]) -> list[str]:
    """Where these cells are, each place once."""
    named = []
    for zone, row, column in cells:
        if _on_wall(w, zone):
            named.append(w(w.terms.wall_cell, row=row + 1, column=column + 1))
        else:
            named.append(w.line(FLOOR if zone == "floor" else row))
    return list(dict.fromkeys(named))


def _targets(w: Words, cells: Sequence[Cell]) -> str:
    if not any(_on_wall(w, zone) for zone, _, _ in cells):
        return w.lines(sorted({FLOOR if zone == "floor" else row for zone, row, _ in cells}))
    if len({row_of(cell) for cell in cells}) == 1 and _on_wall(w, cells[0][0]):
        columns = w.any_of([w.number(column + 1) for _, _, column in cells])
        return w(w.terms.wall_cell, row=cells[0][1] + 1, column=columns)
    return w.any_of(places(w, cells))


def flag_source(flag: "Flag") -> int | None:
    """The factory or the centre that a flag is about."""
    return flag.violation.source if flag.source is None else flag.source


def flag_fault(w: Words, flag: "Flag") -> str:
    v = flag.violation
    if v.kind == "two-colours" and v.colour and v.other:
        return w("a take is one colour, not {colour} and {other}.", colour=w.colour(v.colour), other=w.colour(v.other))
    if v.code is Code.SPLIT_TAKE and v.kind == "floor" and v.line is not None:
        return w("{line} still has room, so nothing goes to {floor} yet.", line=w.line(v.line))
    if v.code is Code.TILES_LEFT_BEHIND and v.colour and v.source is not None:
        return w("not all the {colour} {pieces} were taken.", colour=w.colour(v.colour))
    source = flag_source(flag)
    if v.code is Code.UNEXPLAINED and v.player is None and source is not None:
        return w("{source} has changed in a way that no move explains.", source=w.source(source))
    return fault(w, v)


def flag_fix(w: Words, flag: "Flag") -> str:
    v, seen = flag.violation, dict(flag.seen)
    source = flag_source(flag)
    if flag.round is not None:
        return w("It is scored as it lay. If you put it right, photograph the board again.")
    if flag.move:
        return w("Put it back, and lay this: {move}.", move=move_phrase(w, flag.move))
    if v.code is Code.MARKER_NOT_TAKEN:
        return w("Move the marker from the centre to {floor}.")
    if v.code is Code.MISDEAL and v.count is not None and v.expected is not None and v.kind != "factories":
        if v.count > v.expected:
            return w("Put {count} back in the bag.", count=v.count - v.expected)
        return w("Add {count} from the bag.", count=v.expected - v.count)
    if v.code is Code.TILES_LEFT_BEHIND and v.colour:
        tiles = w.tiles([v.colour] * v.count) if v.count else w.colour(v.colour)
        lying = w.source(CENTRE if v.source is None else v.source)
        cells = flag.right
        if seen and len(cells) < (v.count or 0):  # some have no cell: they break, or the floor is full
            cells = (*cells, ("floor", 0, 0))
        there = w.all_of(places(w, cells) or [w.line(v.line)])
        return w("Move the {tiles} from {here} to {there}.", tiles=tiles, here=lying, there=there)
    if flag.right and not flag.wrong and v.code is not Code.UNEXPLAINED:
        return w("Use {places}.", places=_targets(w, flag.right))
    wrong = flag.wrong
    if len(targets := places(w, flag.right)) == 1:  # those that are there already stay
        wrong = tuple(cell for cell in wrong if places(w, [cell]) != targets) or wrong
    lying_tiles = [
        seen[cell] for cell in wrong if seen.get(cell, PAWN) not in (PAWN, *(GAMES[w.game].prints if w.game else ()))
    ]
    tiles = w.tiles(lying_tiles) if lying_tiles else w.colour(v.colour) or w(w.terms.pieces)
    here = w.all_of(places(w, wrong))
    if flag.wrong and flag.right and (v.code is not Code.UNEXPLAINED or len(flag.wrong) == len(flag.right)):
        to = w.all_of(targets) if v.code is Code.SPLIT_TAKE else _targets(w, flag.right)  # a split leaves no choice
        return w("Move the {tiles} from {here} to {there}.", tiles=tiles, here=here, there=to)
    if flag.wrong and v.kind == "two-colours":
        return w("Move the {tiles} from {here} to {there}.", tiles=tiles, here=here, there=w.source(CENTRE))
    fixes = []
    if flag.wrong and v.kind == "not-full" and v.line is not None:
        fixes.append(w("Move the {tiles} from {here} to {there}.", tiles=tiles, here=here, there=w.line(v.line)))
    elif flag.wrong and source is not None:
        fixes.append(
            w("Put the {tiles} from {here} back on {source}.", tiles=tiles, here=here, source=w.source(source))
        )
        if v.code is Code.OUT_OF_TURN and source != CENTRE:
            fixes.append(w("Bring back its leftovers too."))
    elif flag.wrong:
        fixes.append(w("Take the {tiles} off {here}.", tiles=tiles, here=here))
    if flag.right:
        fixes.append(w("Put back what was on {there}.", there=w.all_of(places(w, flag.right))))
    return " ".join(fixes) or allowed(w, v) or w("Put the {pieces} back as they were.")


def flag_sentence(w: Words, flag: "Flag") -> str:
    if flag.message:
        return w.plain(flag.message)
    if flag.round is not None:
        return in_round(w, flag.round, violation_sentence(w, flag.violation))
    return addressed(w, flag.player, f"{flag_fault(w, flag)} {flag_fix(w, flag)}")
