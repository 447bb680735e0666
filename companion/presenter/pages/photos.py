"""A game that is scored from photos: the points, what was made of each photo, and putting that right."""

from dataclasses import dataclass, field
from functools import partial

from companion.history.photos import Shows
from companion.history.questions import Ask, Claim, Question
from companion.history.sheet import ScoredBoard, SheetRound, sheet_of
from companion.loop.commands import Do
from companion.match import Match
from companion.match.claims import cell_claim, possible_scores, score_claims
from companion.presenter import boards
from companion.presenter.context import Context, Pager
from companion.presenter.doubts import provisional_sentence
from companion.presenter.flags import flag_sentence
from companion.presenter.pages.names import NamePage
from companion.presenter.pages.new_game import name_place
from companion.presenter.pages.number import NumberPage
from companion.presenter.pages.results import results
from companion.presenter.photos import note_words, verdict_words
from companion.presenter.reasons import reason_line
from companion.presenter.words import capital
from companion.rules import MARKER, Cell, Why, total
from ui.model import Button, Card, Drawing, Line, Mark, Prompt, Row, Rows, Scores, Tone, View


def camera_buttons(c: Context) -> list[Button]:
    if c.visitor is None or not c.history.takes_photos:
        return []
    tone: Tone = "plain" if c.history.over else "primary"
    take = Button("take-photo", c.w("Take a photo"), tone=tone, does="take-photo")
    return [take, Button("choose-photos", c.w("From the gallery"), does="choose-photos")]


def _rounds(c: Context) -> list[SheetRound]:
    return [round_ for round_ in sheet_of(c.history) if any(round_.boards)] if c.status.history else []


def _round(c: Context, number: int) -> SheetRound | None:
    return next((round_ for round_ in _rounds(c) if round_.number == number), None)


def photos(c: Context, undo: Button, to_menu: Button) -> View:
    w, rounds, c.first = c.w, _rounds(c), "menu"
    if not rounds and not c.history.over:
        lines = (
            Line(w("One photo of the whole table, or one of each board, in any order.")),
            Line(w("From above, in good light, with no hands in the way.")),
            Line(w("Coming in late? A photo of the final table is enough, if it shows the score cubes.")),
        )
        text = w("Take one in each round, once its last tiles have been taken.")
        text = text if c.visitor else w("Send the photos from a phone.")
        body = Prompt(w("A photo each round"), text, lines=lines if c.visitor else ())
        return c.view("photos-start", w("Photos"), body, *camera_buttons(c), to_menu)
    more = c.button("rounds", w("Rounds"), lambda: c.open(PhotoRound(rounds[-1].number)), enabled=rounds)
    if c.history.over:
        return results(c, *camera_buttons(c), undo, more, to_menu)
    return _round_view(c, rounds[-1], *camera_buttons(c), undo, more, to_menu)


def marked_board(c: Context, round_: int, player: int | None, cells: tuple[Cell, ...]) -> Drawing | None:
    """As it lay at the end of this round or, where that is not known, of the next."""
    later = (own.boards[player] for own in _rounds(c) if own.number >= round_) if player is not None else ()
    if (board := next(filter(None, later), None)) is None:
        return None
    game = c.history.game
    marks: dict[Cell, Mark] = dict.fromkeys(cells, "run")
    return boards.board(c.w, game, game.start(c.history.setup), player or 0, board.cells, marks)


def board_in_doubt(c: Context, question: Question) -> Drawing | None:
    verdicts = c.history.recount.verdicts if c.history.recount else ()
    if question.kind is Ask.OWNER and question.spot:
        verdict = verdicts[question.spot[0]]
        return marked_board(c, verdict.round or 0, verdict.players[question.spot[1]], ())
    return marked_board(c, question.round, question.player, question.cells)


def _card(c: Context, round_: SheetRound, player: int) -> Card:
    w, history, board, score = c.w, c.history, round_.boards[player], round_.scores[player]
    rename = NamePage(history.given_names[player], lambda c, name: name_place(c, player, name), history.given_names)
    name = c.target(f"name-{player}", partial(c.open, rename))
    if board is None:
        return Card(player, w.name(player), w.number(history.state.scores[player]), w("No photo yet"), id=name)
    standing = (flag for flag in c.status.flag_log if flag.cleared is None or flag.stood)
    flags = [flag for flag in standing if (flag.round, flag.player) == (round_.number, player)]
    notes = history.recount.notes if history.recount else ()
    marks: dict[Cell, Mark] = {reason.cells[0]: "new" for reason in board.reasons if reason.why is Why.TILE}
    marks |= {cell: "wrong" for flag in flags for cell in flag.wrong}
    lines = (
        *(Line(flag_sentence(w, flag), tone="alarm") for flag in flags),
        *(reason_line(w, reason) for reason in board.reasons),
        *(
            Line(note_words(w, n), tone="warning")
            for n in notes
            if n.round == round_.number and n.player in (player, None)
        ),
    )

    def target(cell: Cell) -> str:
        page = partial(_correcting, round_.number, player, cell, board)
        return c.target("cell-{}-{}-{}-{}".format(player, *cell), partial(c.open, page))

    state = history.game.start(history.setup)
    drawing = boards.board(w, history.game, state, player, board.cells, marks, (), target if c.visitor else None)
    shown = w("{score}?", score=board.before + total(board.reasons)) if score is None else w.number(score)
    gain = w("This round: {points}", points=w.number(total(board.reasons), signed=True))
    return Card(player, w.name(player), shown, gain, drawing, id=name, lines=lines)


def _round_view(c: Context, round_: SheetRound, *actions: Button | None) -> View:
    w, doubts = c.w, c.status.doubts
    text = w("Touch a misread cell to correct it, or a name to change it.") if c.visitor else ""
    cards = tuple(_card(c, round_, player) for player in range(c.history.players))
    unfinished = any(doubt[:2] == ("unfinished", round_.number) for doubt in doubts)
    title = w("End of round {number}", number=round_.number + 1)
    title = w("Round {number} so far", number=round_.number + 1) if unfinished else title
    body = Scores(cards, provisional_sentence(w, doubts, 1) or text)
    return c.view("photos", title, body, *actions, subtitle=w(w.terms.title))


@dataclass
class PhotoRound:
    number: int

    def __call__(self, c: Context) -> View | None:
        w, rounds = c.w, _rounds(c)
        if (at := next((at for at, own in enumerate(rounds) if own.number >= self.number), None)) is None:
            return None

        def turn(id: str, label: str, to: int) -> Button:
            go = partial(setattr, self, "number", rounds[to % len(rounds)].number)
            return c.button(id, label, go, enabled=0 <= to < len(rounds))

        return _round_view(
            c,
            rounds[at],
            c.back_button(),
            turn("earlier", w("Previous"), at - 1),
            turn("later", w("Next"), at + 1),
            c.button("scores", w("Scores"), partial(c.open, partial(_scores_before, rounds[at].number))),
            c.button("photo-list", w("Photos"), lambda: c.open(PhotoList())),
        )


def _scores_before(number: int, c: Context) -> View | None:
    if (round_ := _round(c, number)) is None:
        return None
    w, rows, scores = c.w, [], possible_scores(c.history.game)
    text = w("The score before this round's points")

    def give(player: int, c: Context, score: int) -> None:
        c.submit(Do(Match.state, *score_claims(c.history, number, player, score)))
        c.back()

    for player, board in ((player, board) for player, board in enumerate(round_.boards) if board):
        id = c.target(
            f"score-{player}", partial(c.open, NumberPage(w.name(player), text, scores, partial(give, player)))
        )
        rows.append(Row(w.name(player), text, w.number(board.before), seat=player, id=id))
    body = Rows(tuple(rows), w("Touch a score to change it."))
    return c.view("photo-scores", w("Round {number}", number=number + 1), body, c.back_button())


@dataclass
class PhotoList:
    """What was made of each photo."""

    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View | None:
        if c.status.history is None or c.history.recount is None:
            return None
        w, rows = c.w, []
        for number, verdict in enumerate(c.history.recount.verdicts):
            left_out = verdict.shows is Shows.OTHER_GAME
            say = partial(c.submit, Do(Match.state, Claim(Ask.PHOTO, (number, 0), number=int(left_out))))
            label = w("It is of this game") if left_out else w("Leave it out")
            buttons = (c.button(f"photo-{number}", label, say),) if left_out or verdict.players else ()
            rows.append(
                Row(w("Photo {number}", number=number + 1), capital(verdict_words(w, verdict)), buttons=buttons)
            )
        return self.pager.view(c, "photo-list", w("Photos"), Rows(self.pager.rows(c, rows)), len(rows))


def _correcting(number: int, player: int, cell: Cell, board: ScoredBoard, c: Context) -> View | None:
    """It closes if a new photo changes the board meanwhile."""
    if (round_ := _round(c, number)) is None or round_.boards[player : player + 1] != (board,):
        return None
    w, game = c.w, c.history.game
    printed = game.printed(game.start(c.history.setup), player).get(cell)
    tiles = [printed] if printed else [*game.colours, *[MARKER] * (cell[0] == "floor")]
    choices = tuple(
        c.button(
            f"tile-{tile or 'none'}",
            capital(w.colour(tile) or w("nothing")),
            partial(c.submit, Do(Match.state, cell_claim(c.history, number, player, cell, tile))),
            c.back,
            drawing=boards.pieces([tile]) if tile else None,
            chosen=tile == board.cells.get(cell, ""),
        )
        for tile in (*tiles, "")
    )
    drawing = marked_board(c, number, player, (cell,))
    body = Prompt(w("What lies here?"), boards.cell_name(w, game, cell), drawing, choices=choices)
    return c.view("photo-cell", w.name(player), body, c.back_button())
