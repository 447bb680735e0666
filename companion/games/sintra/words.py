"""Sintra's words."""

from companion.presenter.catalogue import N_
from companion.presenter.terms import GLASS
from companion.rules.sintra import moves as own

COLOURS = (N_("pink"), N_("orange"), N_("clear"), N_("joker"))  # beside classic's
TERMS = GLASS._replace(
    title=N_("Sintra"),
    line=N_("strip {number}"),
    wall_row=N_("window {number}"),
    wall_cell=N_("window {row}"),
    column=N_("window {number}"),
    pawn=N_("glazier"),
    passing=N_("the glazier returns"),
    passing_key=N_("Glazier back"),
    steps=N_("{name}: steps down the broken-glass track"),
    titles={own.GLAZIER: N_("Mind the glazier")},
    faults={
        ("colour-not-allowed", "no-space"): N_("{line} has no free space for {colour}."),
        ("glazier", ""): N_("{line} is to the left of the glazier."),
        ("glazier", "gone"): N_("{line} has left the game."),
        ("glazier", "at-start"): N_("the glazier has no strip to return to."),
        ("unexplained", "keep"): N_(
            "a piece is kept only from a strip that is filled, and must be one that lay on {line}."
        ),
        ("unexplained", "jokers"): N_("this take cannot put {count} on the jokers of {line}."),
    },
    plain_faults={own.GLAZIER: N_("only the strip under the glazier, or one to its right, may be used.")},
    reasons={
        own.ROUND_COLOUR: N_("{count} {colour}, the round's colour"),
        (own.ROUND_COLOUR, None): N_("{count} in the round's colour"),
        own.WINDOW: N_("window {row}"),
        own.WINDOW_TO_RIGHT: N_("window {row}, to its right"),
        own.TRACK_END: N_("the end of the broken-glass track"),
        own.TRACK: N_("the broken-glass track"),
        own.LEFTOVERS: N_("{count} pieces left on strips"),
        own.ORNAMENT: N_("{count} pieces in windows {row} and {next}"),
        own.PALACE: N_("full windows: {across}, times {count} {colour}"),
    },
    headings={
        own.TRACK: N_("Broken glass"),
        own.LEFTOVERS: N_("Left on strips"),
        own.ORNAMENT: N_("Window pairs"),
        own.PALACE: N_("Full windows"),
    },
    together={own.WINDOW_TO_RIGHT: N_("Windows {numbers}, to its right"), own.ORNAMENT: N_("Window pairs")},
    questions={
        "keep": N_("Which piece did {name} keep from {line}?"),
        "round-colour": N_("What is the colour of round {number}?"),
        "face": N_("What does {line} of {name} show?"),
        "option": N_("Which side of the palace boards is up?"),
    },
    options={
        "side": N_("Palace side"),
        "below_zero": N_("Scores may go below zero"),
        "track": N_("Broken-glass track"),
        ("track", "item"): N_("Step {number}"),
        "window_values": N_("Window values"),
        ("window_values", "item"): N_("Window {number}"),
    },
    further_choices={"jokers": N_("{move}, {count} on jokers"), "keep": N_("{move}, keeping {colour}")},
    jottings={"leftovers": N_("{count} pieces left on strips"), "broken": N_("{count} down the broken-glass track")},
)
