"""A game that is scored from a photo a round: the points, what is unsure, and putting a cell right."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from companion.loop.album import takes_photos
from companion.loop.commands import AmendTally
from companion.presenter import boards
from companion.presenter.context import Context
from companion.presenter.pages.names import NamePage
from companion.presenter.pages.new_game import name_place
from companion.presenter.pages.number import NumberPage
from companion.presenter.pages.results import results
from companion.presenter.reasons import reason_lines
from companion.presenter.tally import answer_words, flag_words, note_words, question_words
from companion.presenter.words import capital
from companion.rules import MARKER, Cell, Why, total
from companion.tally import Doubt, ScoredBoard, Sheet, Tally
from ui.model import Button, Card, Drawing, Line, Mark, Prompt, Scores, View


def _sheet(c: Context) -> Sheet:
    return c.status.tally.sheet if c.status.tally else Sheet()


def amend(c: Context, change: Callable[[Tally], Tally] | None) -> None:
    """With no change, the last photo, answer or correction is taken back."""
    c.submit(AmendTally(change, c.status.tally, c.too_late))


def _camera(c: Context) -> list[Button]:
    if c.visitor is None or not takes_photos(c.history):
        return []
    take = Button("take-photo", c.w("Take a photo"), tone="primary", does="take-photo")
    return [take, Button("choose-photos", c.w("From the gallery"), does="choose-photos")]


def photos(c: Context, undo: Button, to_menu: Button) -> View:
    """`undo` is the game's own, which serves for what is no photo: an end by hand, or final scores."""
    w, sheet, c.first = c.w, _sheet(c), "menu"
    if takes_photos(c.history):
        c.on_undo = partial(amend, c, None)
        undo = c.button("undo", w("Undo"), c.on_undo, enabled=sheet.rounds)
    if sheet.questions and (takes_photos(c.history) or c.history.ended_by_hand):
        return _question(c, sheet, sheet.questions[0], *_camera(c), undo, to_menu)
    if c.history.over:
        rounds = c.button(
            "rounds", w("Rounds"), partial(c.open, PhotoRound(len(sheet.rounds) - 1)), enabled=sheet.rounds
        )
        view = results(c, undo, rounds, to_menu)
        flags = [flag for flag in sheet.flags if flag.round == len(sheet.rounds) - 1]
        return replace(view, header=replace(view.header, subtitle=flag_words(w, sheet, flags[0]))) if flags else view
    if not sheet.rounds:
        lines = (
            Line(w("One photo of the whole table, or one of each board, in any order.")),
            Line(w("From above, in good light, with no hands in the way.")),
            Line(w("Coming in late? A photo of the final table is enough for classic, with its score cubes.")),
        )
        text = w("Take it when the round ends, before the walls are tiled.")
        body = Prompt(
            w("A photo each round"),
            text if c.visitor else w("Send the photos from a phone."),
            lines=lines if c.visitor else (),
        )
        return c.view("photos-start", w("Photos"), body, *_camera(c), to_menu)
    last = len(sheet.rounds) - 1
    earlier = c.button("earlier", w("Previous"), partial(c.open, PhotoRound(last - 1))) if last else None
    return _round(c, sheet, last, *_camera(c), undo, earlier, to_menu)


def _drawing(c: Context, round_: int, player: int, board: ScoredBoard, marks: dict[Cell, Mark]) -> Drawing:
    """On a phone, each cell can be touched."""
    w, history = c.w, c.history

    def target(cell: Cell) -> str:
        page = partial(_correcting, round_, player, cell, c.status.tally)
        return c.target("cell-{}-{}-{}-{}".format(player, *cell), partial(c.open, page))

    state = history.game.start(history.setup)
    return boards.board(w, history.game, state, player, board.cells, marks, (), True, target if c.visitor else None)


def _card(c: Context, sheet: Sheet, round_: int, player: int) -> Card:
    w, history = c.w, c.history
    rename = NamePage(history.given_names[player], lambda c, name: name_place(c, player, name), history.given_names)
    name = c.target(f"name-{player}", partial(c.open, rename))
    if (board := sheet.rounds[round_].boards[player]) is None:
        return Card(player, w.name(player), w.number(sheet.scores[player]), w("No photo yet"), id=name)
    flags = [flag for flag in sheet.flags if (flag.round, flag.player) == (round_, player)]
    notes = [note for note in sheet.notes if note.round == round_ and note.player in (player, None)]
    marks: dict[Cell, Mark] = {reason.cells[0]: "new" for reason in board.reasons if reason.why is Why.TILE}
    marks |= {cell: "wrong" for flag in flags for cell in flag.violation.cells}
    lines = (
        *(Line(flag_words(w, sheet, flag), tone="alarm") for flag in flags),
        *reason_lines(w, board.reasons),
        *(Line(note_words(w, sheet, note), tone="warning") for note in notes),
    )
    gain = w("This round: {points}", points=w.number(total(board.reasons), signed=True))
    drawing = _drawing(c, round_, player, board, marks)
    return Card(player, w.name(player), w.number(board.score), gain, drawing, id=name, lines=lines)


def _round(c: Context, sheet: Sheet, round_: int, *actions: Button | None) -> View:
    w, flags = c.w, [flag for flag in sheet.flags if flag.round == round_]
    text = w("Touch a misread cell to correct it, or a name to change it.") if c.visitor else ""
    if sheet.players == 1 or (sheet.waiting and round_ == len(sheet.rounds) - 1):
        text = w("Now photograph the other boards.")
    elif flags:
        text = flag_words(w, sheet, flags[0])
    body = Scores(tuple(_card(c, sheet, round_, player) for player in range(sheet.players)), text)
    title = w("End of round {number}", number=sheet.rounds[round_].number + 1)
    return c.view("photos", title, body, *actions, subtitle=w(w.terms.title))


@dataclass
class PhotoRound:
    index: int

    def __call__(self, c: Context) -> View | None:
        w, sheet = c.w, _sheet(c)
        if not 0 <= self.index < len(sheet.rounds):
            return None

        def turn(id: str, label: str, to: int) -> Button:
            return c.button(id, label, partial(setattr, self, "index", to), enabled=0 <= to < len(sheet.rounds))

        turns = turn("earlier", w("Previous"), self.index - 1), turn("later", w("Next"), self.index + 1)
        return _round(c, sheet, self.index, c.back_button(), *turns)


def _marked(c: Context, player: int, board: ScoredBoard, cells: tuple[Cell, ...]) -> Drawing:
    game = c.history.game
    marks: dict[Cell, Mark] = dict.fromkeys(cells, "run")
    return boards.board(c.w, game, game.start(c.history.setup), player, board.cells, marks, as_seen=True)


def _correcting(round_: int, player: int, cell: Cell, tally: Tally | None, c: Context) -> View | None:
    """It closes if a new photo comes meanwhile, since that may have replaced the board."""
    w, sheet = c.w, _sheet(c)
    if tally is None or c.status.tally is None or c.status.tally.photos.keys() != tally.photos.keys():
        return None
    if round_ >= len(sheet.rounds) or player >= sheet.players or not (board := sheet.rounds[round_].boards[player]):
        return None
    game = c.history.game
    printed = game.printed(game.start(c.history.setup), player).get(cell)
    tiles = [printed] if printed else [*game.colours, *[MARKER] * (cell[0] == "floor")]
    choices = tuple(
        c.button(
            f"tile-{tile or 'none'}",
            capital(w.colour(tile) or w("nothing")),
            partial(amend, c, partial(Tally.correct, round=round_, player=player, cell=cell, tile=tile)),
            c.back,
            drawing=boards.pieces([tile]) if tile else None,
            tone="chosen" if tile == board.cells.get(cell, "") else "plain",
        )
        for tile in (*tiles, "")
    )
    body = Prompt(
        w("What lies here?"), boards.cell_name(w, game, cell), _marked(c, player, board, (cell,)), choices=choices
    )
    return c.view("photo-cell", w.name(player), body, c.back_button())


def _question(c: Context, sheet: Sheet, doubt: Doubt, *actions: Button) -> View:
    w, text = c.w, question_words(c.w, sheet, doubt)

    def answer(c: Context, choice: int) -> None:
        amend(c, lambda tally: tally.answer(doubt.key, choice))
        c.home()

    c.key, c.first = doubt.key, "answer-0"
    choices = [
        c.button(f"answer-{number}", label, partial(answer, c, number), tone="plain" if number else "primary")
        for number, label in enumerate(answer_words(w, sheet, doubt))
    ]
    if not choices:
        page = NumberPage(w.name(doubt.player or 0), text, range(-999, 1000), answer)
        choices = [c.button("answer-0", w("Enter the score"), partial(c.open, page), tone="primary")]
    elif doubt.cells and c.visitor:
        choices.append(c.button("other", w("None of these"), partial(c.open, PhotoRound(doubt.round))))
    board = None if doubt.player is None else sheet.rounds[doubt.round].boards[doubt.player]
    drawing = _marked(c, doubt.player or 0, board, doubt.cells) if board else None
    more = w("and {count} more", count=len(sheet.questions) - 1) if sheet.questions[1:] else ""
    body = Prompt(text, drawing=drawing, choices=tuple(choices), tone="primary")
    return c.view("photo-question", w("A question"), body, *actions, subtitle=more)
