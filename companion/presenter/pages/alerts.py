"""A flag and a question."""

from dataclasses import replace
from functools import partial

from companion.history import History, Turn
from companion.history.flags import Flag
from companion.history.questions import Answer, Ask, Question
from companion.loop.commands import Do
from companion.match import Match
from companion.match.claims import possible_scores
from companion.presenter import boards, violations
from companion.presenter.boards.table import table
from companion.presenter.context import Context
from companion.presenter.flags import flag_fault, flag_fix, flag_source
from companion.presenter.pages.disputes import close_up_button, denial_button
from companion.presenter.pages.entry import MoveEntry
from companion.presenter.pages.joining import ScoresSoFar, takes_scores
from companion.presenter.pages.number import NumberPage
from companion.presenter.pages.photos import PhotoRound, board_in_doubt
from companion.presenter.pages.results import results
from companion.presenter.questions import answer_sentence, question_sentence
from companion.presenter.words import capital
from companion.rules import CENTRE, MARKER, PAWN, Cell, Code
from companion.rules.state import row_of
from ui.model import Button, Drawing, Line, Mark, Prompt, View


def _flag_drawing(c: Context, flag: Flag) -> Drawing | None:
    game, state = c.history.game, c.history.state
    if flag.player is not None:
        cells = dict(flag.seen) or game.cells(state, flag.player)
        rows = {row_of(cell): cell for cell in reversed(flag.right)}
        choice_of_lines = len(rows) > 1 and flag.code is not Code.UNEXPLAINED  # one mark for each is enough
        marks: dict[Cell, Mark] = dict.fromkeys(rows.values() if choice_of_lines else flag.right, "right")
        marks |= dict.fromkeys(flag.wrong, "wrong")
        one_place = len(rows) == 1 and flag.code is not Code.UNEXPLAINED
        arrows = [(flag.wrong[0], flag.right[0])] if flag.wrong and one_place else []
        return boards.board(c.w, game, state, flag.player, cells, marks, arrows)
    return None


def _flag_table(c: Context, flag: Flag) -> Drawing | None:
    """Red for what is at fault, and blue for the place that the take came from."""
    v, source = flag.violation, flag_source(flag)
    sources: dict[int, Mark] = {} if source is None else {source: "wrong" if flag.player is None else "run"}
    left = v.colour if v.code is Code.TILES_LEFT_BEHIND else MARKER if v.code is Code.MARKER_NOT_TAKEN else None
    if left:
        sources = {CENTRE if v.source is None else v.source: "wrong"}
    return table(c.w, c.status, {} if flag.player is None else {flag.player: "wrong"}, sources, left)


def _question_table(c: Context, question: Question) -> Drawing | None:
    """Who is asked about, and each place from which they may have taken."""
    moves = [move for answer in question.answers for move in answer.moves]
    players = [move.player for move in moves] if question.player is None else [question.player]
    sources = [move.source for move in moves if move.takes and question.kind is Ask.MOVE]
    if not players and question.kind is not Ask.TABLE:
        return None
    return table(c.w, c.status, dict.fromkeys(players, "run"), dict.fromkeys(sources, "run"))


def flag(c: Context, flag: Flag, *actions: Button) -> View:
    w, others = c.w, len(c.status.flags) - 1
    c.first, c.key = "", flag.time
    fault, fix = capital(flag_fault(w, flag)), flag_fix(w, flag)
    body = Prompt(fault, fix, _flag_drawing(c, flag), tone="alarm", table=_flag_table(c, flag))
    title, subtitle = violations.title(w, flag.code), w("and {count} more", count=others) if others else ""
    if flag.player is not None:
        title, subtitle = w.name(flag.player), f"{title} {subtitle}".strip()
    stand = c.button("let-stand", w("Let it stand"), partial(c.submit, Do(Match.let_stand)), tone="alarm")
    if flag.round is not None:
        misread = c.button("misread", w("It was misread"), partial(c.open, PhotoRound(flag.round)))
        subtitle = w.listed((w("Round {number}", number=flag.round + 1), subtitle))
        return c.view("flag", title, replace(body, table=None), misread, stand, *actions, subtitle=subtitle)
    doubts = close_up_button(c, flag), denial_button(c, flag)
    return c.view("flag", title, body, *doubts, stand, *actions[-1:], subtitle=subtitle)


def _turn_in_doubt(history: History, question: Question) -> Turn | None:
    """The game has gone on with the first answer."""
    return next((turn for turn in reversed(history.turns) if turn.move in question.answers[0].moves[:1]), None)


def _answer_drawing(history: History, question: Question, answer: Answer) -> Drawing | None:
    """Factories have no numbers on the table, so a move is shown with all that its factory held."""
    if len(answer.moves) == 1 and (move := answer.moves[0]).source >= 0:
        before = turn.before if (turn := _turn_in_doubt(history, question)) else history.state
        if move.colour in (tiles := before.source(move.source)):
            return boards.pieces(sorted(tiles, key=lambda tile: tile != move.colour))
    shown = answer.tiles or [move.colour or PAWN for move in answer.moves if len(answer.moves) == 1]
    return boards.pieces(shown, 5) if shown and question.kind is not Ask.OPTION else None


def _result(c: Context) -> View | None:
    return results(c, c.back_button()) if c.status.question and c.history.over else None


def _about_photos(c: Context, question: Question, choices: list[Button], *actions: Button) -> View:
    w, text = c.w, question_sentence(c.w, question)

    def give(c: Context, score: int) -> None:
        if c.status.question == question:
            c.submit(Do(Match.answer, score))
        c.home()

    if question.kind is Ask.SCORE:
        page = NumberPage(w.name(question.player or 0), text, possible_scores(c.history.game), give)
        choices = [c.button("answer-0", w("Enter the score"), partial(c.open, page), tone="primary")]
    elif question.cells and c.visitor:
        choices = [*choices, c.button("other", w("None of these"), partial(c.open, PhotoRound(question.round)))]
    others = sum(other.closed is None for other in c.status.question_log) - 1
    body = Prompt(text, drawing=board_in_doubt(c, question), choices=tuple(choices), tone="primary")
    return c.view(
        "question", w("A question"), body, *actions, subtitle=w("and {count} more", count=others) * bool(others)
    )


def question(c: Context, question: Question, *actions: Button) -> View:
    w, history = c.w, c.history
    c.first, c.key = "answer-0", question
    if question.kind is Ask.SCORES and history.joined:
        view: View = c.kept("scores", c.key, ScoresSoFar).show(c, actions[-1])
        return view
    choices = [
        c.button(
            f"answer-{number}",
            answer_sentence(w, question, answer),
            partial(c.submit, Do(Match.answer, number)),
            drawing=_answer_drawing(history, question, answer),
            tone="plain" if number else "primary",
        )
        for number, answer in enumerate(question.answers)
    ]
    drawing, lines = None, list[Line]()
    if history.over:
        actions = (c.button("result", w("Result"), partial(c.open, _result)), *actions)
    if question.spot:
        return _about_photos(c, question, choices, *actions)
    if question.kind is Ask.COLUMN and question.player is not None:
        zone, row = history.game.wall_zone, question.number or 0
        marks: dict[Cell, Mark] = {(zone, row, answer.number or 0): "run" for answer in question.answers}
        drawing = boards.board(w, history.game, history.state, question.player, marks=marks)
        choices = [choices[at] for at in sorted(range(len(choices)), key=lambda at: question.answers[at].number or 0)]
    if question.kind is Ask.TABLE:
        lines = [Line(w.name(player), w.number(score)) for player, score in enumerate(history.state.scores)]
        choices += (
            [c.button("scores", w("Change them"), lambda: c.open(ScoresSoFar()))] if takes_scores(history) else []
        )
    if turn := _turn_in_doubt(history, question):
        entry = MoveEntry(turn.before, turn.index)
        actions = (c.button("other", w("None of these"), partial(c.open, entry)), *actions)
    body = Prompt(
        question_sentence(w, question),
        "",
        drawing,
        tuple(lines),
        tuple(choices),
        tone="primary",
        as_on_board=bool(drawing),
        table=_question_table(c, question),
    )
    return c.view("question", w("A question"), body, *actions)
