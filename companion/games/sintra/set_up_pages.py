"""The parts of a set-up that chance lays out, entered or corrected by hand: strips and the colours of the rounds."""

from dataclasses import dataclass, field
from functools import partial

from companion.history import History
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.context import Context
from companion.presenter.questions import ask
from companion.presenter.words import capital
from companion.rules import Tiles, Unknown
from companion.rules.sintra.kernel import SPACES
from companion.rules.sintra.moves import round_colour
from companion.rules.sintra.strips import BACK, FACES, JOKER, Strip, likely_backs
from companion.rules.state import row_of
from ui.model import Button, Group, Picker, Prompt, View

MOST_FACES = 15  # on one screen


def _unseen_back(history: History) -> Unknown | None:
    """Backs are entered before the first deal, so that a turn that flips a strip needs no further tap."""
    for player, own in enumerate(() if history.entries or history.joined else history.setup.board_layouts):
        for number, strip in enumerate(own):
            if not strip[BACK]:
                return Unknown("face", player, number, likely_backs(own, number), 1)
    return None


def _tell(c: Context, unknown: Unknown, answer: Tiles) -> None:
    c.submit(Do(Match.tell, unknown, answer))
    backs = likely_backs((Strip(answer),), 0) if unknown.player is not None and unknown.side == 0 else ()
    if len(backs) == 1:
        c.submit(Do(Match.tell, unknown._replace(side=1), backs[0]))
    c.home()


def _asking(c: Context, unknown: Unknown, *actions: Button | None) -> View:
    w, is_face = c.w, unknown.player is not None
    c.key = unknown
    choices = tuple(
        c.button(
            f"tell-{'-'.join(answer)}",
            "" if is_face else capital(w.colour(answer[0])),
            partial(_tell, c, unknown, answer),
            drawing=boards.pieces(answer),
        )
        for answer in unknown.answers[:MOST_FACES]
    )
    headline = ask(w, unknown.kind, unknown.player, unknown.number)
    if unknown.side and not c.history.entries and not c.history.joined:
        headline = w(
            "What is on the back of {line} of {name}?", line=w.line(unknown.number), name=w.name(unknown.player or 0)
        )
    other = c.button("other", w("None of these"), lambda: c.open(OtherFace(unknown))) if is_face else None
    return c.view(f"enter-{unknown.kind}", w("Set-up"), Prompt(headline, choices=choices), other, *actions)


def ask_unknown(c: Context, *actions: Button) -> View | None:
    history = c.history
    unknown = next(iter(history.game.unknowns(history.state)), None) or _unseen_back(history)
    if unknown is None:
        return None
    asked: list[Unknown] = c.kept("unknowns", (history.started.time, len(history.entries)), list)
    if unknown not in asked:
        asked.append(unknown)
    earlier = asked[: asked.index(unknown)]
    c.on_undo = partial(c.open, partial(_ask_again, earlier[-1])) if earlier else c.on_undo
    undo = c.undo if history.entries else None
    return _asking(c, unknown, c.back_button() if earlier else undo, *actions)


def _ask_again(unknown: Unknown, c: Context) -> View | None:
    setup = c.history.setup if c.status.history else None
    return _asking(c, unknown, c.back_button()) if setup and len(setup.board_layouts) > (unknown.player or 0) else None


@dataclass
class OtherFace:
    """A face that the box was not thought to have, space by space."""

    unknown: Unknown
    spaces: list[str] = field(default_factory=list)

    def __call__(self, c: Context) -> View | None:
        if c.status.history is None:
            return None
        w, spaces, whole = c.w, self.spaces, len(self.spaces) == SPACES
        keys = tuple(
            c.button(
                f"space-{space}",
                "",
                partial(spaces.append, space),
                drawing=boards.pieces([space]),
                enabled=not whole,
                repeats=True,
            )
            for space in (*c.history.game.colours, JOKER)
        )
        c.key, c.first = whole, "done" if whole else None
        drawing = boards.row(spaces, SPACES)
        return c.view(
            "enter-spaces",
            w("Set-up"),
            Picker((Group("spaces", keys),), w("Touch the colour of each space, from the top."), drawing=drawing),
            c.back_button(),
            c.button("delete", w("Delete"), spaces.pop, enabled=spaces, repeats=True),
            c.button("done", w("Done"), partial(_tell, c, self.unknown, tuple(spaces)), tone="primary", enabled=whole),
        )


def which_strip(player: int, c: Context) -> View | None:
    if c.status.history is None or player >= len(c.history.setup.board_layouts):
        return None
    w, game, state = c.w, c.history.game, c.history.state
    cells, choices = game.cells(state, player), []
    for number in range(len(state.setup.board_layouts[player])):
        side = sum(row_of(cell) == (game.wall_zone, number) for cell in cells)
        faces = sorted(FACES, key=lambda face: (JOKER in face) != bool(side))
        ask_it = partial(c.open, partial(_ask_again, Unknown("face", player, number, tuple(faces), side)))
        choices.append(c.button(f"strip-{number}", w.number(number + 1), ask_it, enabled=side < 2))
    drawing = boards.board(w, game, state, player)
    body = Prompt(w("Which strip is wrong?"), drawing=drawing, choices=tuple(choices), as_on_board=True)
    return c.view("which-strip", w.name(player), body, c.back_button())


def round_colours(c: Context) -> View | None:
    if c.status.history is None or not (colours := c.history.setup.table_layout):
        return None
    w, answers = c.w, tuple((colour,) for colour in c.history.game.colours)
    choices = tuple(
        c.button(
            f"round-{number}",
            w("Round {number}", number=number + 1),
            partial(c.open, partial(_ask_again, round_colour(number, answers))),
            drawing=boards.row([colour] if colour else [], 1),
        )
        for number, colour in enumerate(colours)
    )
    return c.choice("round-colours", w("Round colours"), w("Touch one to change it."), choices)
