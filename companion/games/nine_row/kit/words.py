"""The words of the printable kit. Text between asterisks is bold. A section is a heading and its paragraphs."""

from companion.presenter.catalogue import N_

TITLE = N_("Nine-row: the printable kit")
TAGLINE = N_("A stained-glass game for 2 to 4 players, refereed by Azul Companion")
MAKING = N_("Making the kit")
RULES = N_("The rules of nine-row")
MOTTO = N_("Fill rows, glaze your window, and break as little as you can")
CHECK = N_("Check the print: this ruler should measure 100 mm")
TOLERANCE = N_(
    "The camera copes with 94 to 106 mm, if every page is printed alike. Smaller cells may cramp 20 mm tiles."
)
MILLIMETRES = N_("mm")
CENTIMETRES = N_("{count} cm")
EXAMPLE = N_("The new red piece, on gold, makes 3 across and 2 down: *5 points.*")
SEAT_LETTERS = N_("A B C D")
ROWS_SHEET = N_("Board {letter}, rows")
WINDOW_SHEET = N_("Board {letter}, window")
JOIN = N_("{sheet}. Cut only the two dashed lines, and tape this end to the board's other sheet.")
BROKEN_GLASS = N_("BROKEN GLASS: −1 EACH")
FULL_COLUMN = N_("full column")
FULL_ROW = N_("full row")
FIVE_ALIKE = N_("5 of a colour")
ROUND = N_("Round")
SCORE = N_("Score: past either end, go round again and count 100 more, or less.")
SCORE_BOARD = N_("Rounds and scores")
FACTORIES = N_("Four factories")
FACTORIES_NOTE = N_("Cut along the thin grey lines, so that each keeps its white rim.")
CENTRE = N_("The centre and the fifth factory")
CENTRE_NOTE = N_("The large disc is the centre.")
PIECES = N_("Pieces, sheet {number} of 2")
PIECES_NOTE = N_(
    "Cut round the block, fold it on the dashed line with the print outside, and glue it, with card between "
    "if you have some. When it is dry, cut out the squares: each shows its colour on both sides."
)
FIRST_MARKER = N_("First-player marker: fold and glue")
TOKENS = N_("Markers for the scores and the round")
SUPPLY = N_("{colour}: {count}")

STEPS = (
    (
        N_("Print it"),
        N_(
            "On one side of matt paper or card, at *actual size* (100%, not “fit to page”). Gloss glares. With "
            "counters of your own, a printer with no colour will do for all but the first-player marker."
        ),
    ),
    (
        N_("Join the boards"),
        N_(
            "Cut each sheet along its two dashed lines, and keep its white edges. Lay a rows sheet to the left of a "
            "window sheet, with the arrows pointing at the window, and tape them on the back. A few millimetres out "
            "does no harm."
        ),
    ),
    (
        N_("Make the pieces"),
        N_(
            "*Fold and glue* the two sheets of pieces before you cut them apart. They then come out of the bag right "
            "side up, whichever way they fall."
        ),
    ),
    (
        N_("Cut out the rest"),
        N_(
            "Five factories and the centre, with their white rims; the purple first-player marker; a score marker for"
            " each board; and the round marker. You also need a bag."
        ),
    ),
    (
        N_("Set the table"),
        N_(
            "Two players need *{narrow} by {across} cm.* Three or four need *{square} by {square} cm* one to a side, "
            "or {long} by {across} cm two to a side. The score board may lie anywhere."
        ),
        N_(
            "Ring the factories round the centre. The camera must see every board whole, with its black corner "
            "squares. Keep the bag and the discards away from the middle."
        ),
    ),
)

OWN_COUNTERS = (
    (
        N_("Your own counters"),
        N_(
            "Any counters or tiles from 16 to 20 mm across and up to 9 mm high will do. Lay one or more of each "
            "colour in the rows of one board, as shown. Then teach the colours from the aiming screen, or take a "
            "photo and run *{command}*"
        ),
    ),
)

PLAY = (
    (
        N_("Before you start"),
        N_(
            "Two to four players take a board each, and put its lettered marker on 0 of the score board. The round "
            "marker goes on 1, and all 100 pieces in a bag. Choose who starts."
        ),
    ),
    (
        N_("Deal the pieces"),
        N_(
            "Put the first-player marker in the centre, and *5 pieces on each of the 5 factories.* When the bag runs "
            "out, refill it with the discards. If those run out too, play with short factories."
        ),
    ),
    (
        N_("Take a colour"),
        N_(
            "In turn, clockwise, take *every piece of one colour* from one factory, and push the rest to the centre. "
            "Or take every piece of one colour from the centre. The round's first player to take from the centre also"
            " puts the marker with their broken glass."
        ),
    ),
    (
        N_("Place what you took"),
        N_("Put it in *one row,* as many as fit. The rest go to your broken glass, side by side."),
        N_(
            "A row holds one colour, and *keeps that colour for the whole game,* even after it is emptied. Several "
            "rows may have the same colour. A full row takes no more."
        ),
        N_("You may break a whole take only when no row can take its colour."),
    ),
)

FILLING = {
    "diagonal": N_(
        "A row's first piece goes on its *framed cell.* Each later one goes on the next cell to the right, and "
        "after cell 9 comes cell 1."
    ),
    "left": N_("A row's first piece goes on its *framed cell,* at the left. Each later one goes on the next cell."),
}
ROUND_END = (
    (
        N_("Glaze the window"),
        N_(
            "The round ends when the factories and the centre hold no pieces. From the top down, each *full row* "
            "moves one piece to its own row of the window, and discards the rest. Unfinished rows keep their pieces."
        ),
    ),
    (
        N_("Count the points"),
        N_(
            "Each piece scores as it is placed: its unbroken run *of its own colour* across, plus its run down. A "
            "direction with no neighbour of that colour counts nothing, and a lone piece scores 1. Runs do not wrap "
            "round."
        ),
    ),
)

ENDINGS = (
    (
        N_("Pay for broken glass"),
        N_(
            "Lose *1 for each broken piece* and 1 for the marker, then discard the pieces. Scores may go below 0. "
            "Move the round marker on. The first-player marker's holder starts; if nobody took it, the same player "
            "starts again."
        ),
    ),
    (
        N_("When the game ends"),
        N_(
            "After *9 rounds,* or when nothing is left to deal, add *10* for each full column of your window, *7* for"
            " each full row, and *4* for every five window pieces of one colour. The highest score wins. A tie is "
            "shared."
        ),
    ),
)


def round_end(window_fill: str) -> tuple[tuple[str, ...], ...]:
    return (*ROUND_END[0], FILLING[window_fill]), *ROUND_END[1:]
