"""What was wrong, and what the rules allow instead."""

from companion.presenter.catalogue import N_
from companion.presenter.words import Words, capital
from companion.rules import Code, Violation
from companion.rules.verdicts import NOT_AS_PLANNED

TITLES = {
    Code.MIXED_COLOURS: N_("Two colours together"),
    Code.COLOUR_NOT_ALLOWED: N_("That colour cannot go there"),
    Code.TILES_LEFT_BEHIND: N_("Some were left behind"),
    Code.SPLIT_TAKE: N_("One take, one place"),
    Code.MUST_PLACE: N_("These must be placed"),
    Code.MARKER_NOT_TAKEN: N_("Take the marker"),
    Code.OUT_OF_TURN: N_("Out of turn"),
    Code.WRONG_WALL_CELL: N_("Wrong cell"),
    Code.LINE_FULL: N_("No room there"),
    Code.NOT_ON_OFFER: N_("Not on offer"),
    Code.MISDEAL: N_("Check the deal"),
    NOT_AS_PLANNED: N_("Not the computer's move"),
    Code.UNEXPLAINED: N_("Something has changed"),
}

# By code and kind. A message is used only if the violation has every field that it names.
FAULTS = {
    ("mixed-colours", ""): N_("{line} holds {other}, so {colour} cannot go there."),
    ("colour-not-allowed", "on-wall"): N_("your wall already has {colour} in row {row}."),
    ("colour-not-allowed", "tied"): N_("{line} is {other} for the whole game, so {colour} cannot go there."),
    ("tiles-left-behind", ""): N_("every {colour} {piece} must be taken from {source}."),
    ("split-take", ""): N_("the {colour} {pieces} of one take must go to one place, as many as fit."),
    ("must-place", ""): N_("{colour} may not be broken while there is room for it."),
    ("marker-not-taken", ""): N_("the first to take from the centre takes the marker too."),
    ("out-of-turn", ""): N_("it is {player}'s turn."),
    ("out-of-turn", "round-over"): N_("the round is over."),
    ("out-of-turn", "game-over"): N_("the game is over."),
    ("out-of-turn", "not-dealt"): N_("the round has not been dealt."),
    ("wrong-wall-cell", ""): N_("the {colour} {piece} of {line} does not belong in {place}."),
    ("wrong-wall-cell", "not-full"): N_("{line} is not full, so nothing moves from it to the {wall}."),
    ("wrong-wall-cell", "no-choice"): N_("the {colour} {piece} of {line} needs a column."),
    ("wrong-wall-cell", "twice"): N_("{colour} is twice in a row or column, at row {row}, column {column}."),
    ("wrong-wall-cell", "missing"): N_("row {row} of the {wall} should have a {colour} {piece} by now."),
    ("unexplained", "cleared"): N_("{line} was not full, so its {pieces} should have stayed for this round."),
    ("line-full", ""): N_("{line} is full already."),
    ("not-on-offer", ""): N_("{source} holds no {colour}."),
    ("misdeal", "too-many"): N_("{source} holds {count}, but should hold {expected}."),
    ("misdeal", "too-few"): N_("{source} holds {count}, but should hold {expected}."),
    ("misdeal", "factories"): N_("this game needs {expected} factories, not {count}."),
    ("misdeal", "total"): N_("the deal should have {expected} {pieces}, not {count}."),
    ("misdeal", "supply"): N_("the deal has {count} {colour}, but only {expected} can be left to deal."),
    ("misdeal", "bag"): N_("the deal has {count} {colour}, but the bag held {expected}. Empty it before refilling it."),
    ("misdeal", "round-not-over"): N_("the round is not over, so it is too soon to deal."),
    ("misdeal", "game-over"): N_("the game is over."),
    ("unexplained", "no-such-line"): N_("there is no {line}."),
    ("unexplained", "no-such-move"): N_("this game has no such move."),
    ("unexplained", "markers"): N_("there is more than one first-player marker."),
}
PLAIN_FAULTS = {
    Code.MIXED_COLOURS: N_("a take, and the place where it goes, may have only one colour."),
    Code.COLOUR_NOT_ALLOWED: N_("that colour cannot go there."),
    Code.TILES_LEFT_BEHIND: N_("every {piece} of the colour must be taken."),
    Code.SPLIT_TAKE: N_("one take must go to one place, as many as fit."),
    Code.MUST_PLACE: N_("nothing may be broken while there is room for it."),
    Code.MARKER_NOT_TAKEN: N_("the first to take from the centre takes the marker too."),
    Code.OUT_OF_TURN: N_("it is another player's turn."),
    Code.WRONG_WALL_CELL: N_("a {piece} is in the wrong place on the {wall}."),
    Code.LINE_FULL: N_("that place is full already."),
    Code.NOT_ON_OFFER: N_("that colour is not on offer there."),
    Code.MISDEAL: N_("a factory has the wrong number of {pieces}."),
    NOT_AS_PLANNED: N_("the computer chose otherwise."),
    Code.UNEXPLAINED: N_("{pieces} have changed in a way that no move explains."),
}


def title(w: Words, code: Code) -> str:
    return w(w.terms.titles.get(code) or TITLES[code])


def fault(w: Words, violation: Violation) -> str:
    """The sentence that says what is wrong, without the player's name or a capital."""
    v = violation
    fields = {
        "line": None if v.line is None else w.line(v.line),
        "row": None if v.line is None else v.line + 1,
        "column": None if v.column is None else v.column + 1,
        "place": None if v.column is None else w(w.terms.column, number=v.column + 1),
        "source": None if v.source is None else w.source(v.source),
        "colour": w.colour(v.colour) or None,
        "other": w.colour(v.other) or None,
        "count": v.count,
        "expected": v.expected,
        "player": w.name(v.expected) if v.code is Code.OUT_OF_TURN and v.expected is not None else None,
    }
    message = w.terms.faults.get((v.code.value, v.kind)) or FAULTS.get((v.code.value, v.kind))
    if message is None or any(value is None and f"{{{field}}}" in message for field, value in fields.items()):
        message = w.terms.plain_faults.get(v.code) or PLAIN_FAULTS.get(v.code, PLAIN_FAULTS[Code.UNEXPLAINED])
    return w(message, **fields)


def allowed(w: Words, violation: Violation) -> str:
    """Where the tiles may go instead, if the violation says."""
    if not violation.allowed:
        return ""
    if violation.code is Code.WRONG_WALL_CELL:
        return w(
            "Use {places}.", places=w(w.terms.column, number=w.any_of([w.number(c + 1) for c in violation.allowed]))
        )
    return w("Use {places}.", places=w.lines(violation.allowed))


def addressed(w: Words, player: int | None, text: str) -> str:
    return capital(text) if player is None else w("{name}: {text}", name=w.name(player), text=text)


def violation_sentence(w: Words, violation: Violation) -> str:
    return addressed(w, violation.player, f"{fault(w, violation)} {allowed(w, violation)}".strip())
