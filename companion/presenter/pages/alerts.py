"""A flag, a question, and the scores of a game that was joined late."""

from dataclasses import dataclass, field
from functools import partial

from companion.history import History
from companion.loop.commands import AnswerQuestion, LetStand, SetScores
from companion.presenter import boards
from companion.presenter.context import Context, Pager
from companion.presenter.flags import flag_fault, flag_fix
from companion.presenter.questions import answer_sentence, question_sentence
from companion.presenter.violations import TITLES
from companion.presenter.words import capital
from companion.rules import CENTRE, PAWN, Cell, Code
from companion.tracker import Answer, Ask, Flag, Question
from ui.model import Button, Drawing, Line, Mark, Prompt, Row, Rows, View

MOST_POINTS = 999
MOST_ROUNDS = 30


def _flag_drawing(c: Context, flag: Flag) -> Drawing | None:
    game, state, reading = c.history.game, c.history.state, c.status.reading
    if flag.player is not None:
        cells = dict(flag.seen) or game.cells(state, flag.player)
        marks: dict[Cell, Mark] = dict.fromkeys(flag.right, "right")
        marks |= dict.fromkeys(flag.wrong, "wrong")
        one_place = len({cell[:2] for cell in flag.right}) == 1 and flag.code is not Code.UNEXPLAINED
        arrows = [(flag.wrong[0], flag.right[0])] if flag.wrong and one_place else []
        return boards.board(c.w, game, state, flag.player, cells, marks, arrows)
    source = flag.violation.source if flag.source is None else flag.source
    if reading is None or source is None or source >= len(reading.factories):
        return None
    if source == CENTRE:
        return boards.heap(tiles) if (tiles := reading.centre.heap.pieces()) else None
    heaps = [(factory.at, factory.heap.pieces()) for factory in reading.factories]
    counts = [len(tiles) for _, tiles in heaps]
    if flag.violation.count in counts and counts[source] != flag.violation.count:  # renumbered since a restart
        source = counts.index(flag.violation.count)
    return boards.table(heaps, source)


def flag(c: Context, flag: Flag, *actions: Button) -> View:
    w, others = c.w, len(c.status.flags) - 1
    c.first, c.key = "", flag.time
    body = Prompt(capital(flag_fault(w, flag)), flag_fix(w, flag), _flag_drawing(c, flag), tone="alarm")
    title, subtitle = w(TITLES[flag.code]), w("and {count} more", count=others) if others else ""
    if flag.player is not None:
        title, subtitle = w.name(flag.player), f"{title} {subtitle}".strip()
    stand = c.button("let-stand", w("Let it stand"), partial(c.submit, LetStand()), tone="alarm")
    return c.view("flag", title, body, stand, *actions, subtitle=subtitle)


def _answer_drawing(history: History, question: Question, answer: Answer) -> Drawing | None:
    """Factories have no numbers on the table, so a move is shown with all that its factory held."""
    if len(answer.moves) == 1 and (move := answer.moves[0]).source >= 0:
        likeliest = question.answers[0].moves[:1]
        before = next((turn.before for turn in reversed(history.turns) if turn.move in likeliest), history.state)
        if move.colour in (tiles := before.source(move.source)):
            return boards.pieces(sorted(tiles, key=lambda tile: tile != move.colour))
    shown = answer.tiles or [move.colour or PAWN for move in answer.moves]
    return boards.pieces(shown, 5) if shown and question.kind is not Ask.OPTION else None


def question(c: Context, question: Question, *actions: Button) -> View:
    w, history = c.w, c.history
    c.key = (question.time, question.kind, question.player, question.number)
    if question.kind is Ask.SCORES and history.joined:
        view: View = c.kept("scores", c.key, ScoresSoFar).show(c, actions[-1])
        return view
    choices = [
        c.button(
            f"answer-{number}",
            "" if question.kind is Ask.FACE else answer_sentence(w, question, answer),
            partial(c.submit, AnswerQuestion(number, question)),
            drawing=_answer_drawing(history, question, answer),
            tone="plain" if number else "primary",
        )
        for number, answer in enumerate(question.answers)
    ]
    drawing, lines = None, list[Line]()
    if question.kind is Ask.COLUMN and question.player is not None:
        zone, row = history.game.wall_zone, question.number or 0
        marks: dict[Cell, Mark] = {(zone, row, answer.number or 0): "run" for answer in question.answers}
        drawing = boards.board(w, history.game, history.state, question.player, marks=marks)
    if question.kind is Ask.TABLE:
        lines = [Line(w.name(player), w.number(score)) for player, score in enumerate(history.state.scores)]
        choices += [c.button("scores", w("Change them"), lambda: c.open(ScoresSoFar()))] if history.joined else []
    body = Prompt(question_sentence(w, question), "", drawing, tuple(lines), tuple(choices), tone="primary")
    return c.view("question", w("A question"), body, *actions)


@dataclass
class ScoresSoFar:
    """The scores, the round and any tracks, as they stood when the camera joined the game."""

    values: dict[str, int] = field(default_factory=dict)
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View | None:
        return self.show(c, c.back_button()) if c.status.history and c.history.joined else None

    def _row(
        self, c: Context, id: str, label: str, start: int, limits: range, by: tuple[int, ...], seat: int | None
    ) -> Row:
        value = self.values.setdefault(id, start)

        def change(step: int) -> None:
            self.values[id] = min(limits[-1], max(limits[0], value + step))

        keys = tuple(c.button(f"{id}{step:+}", c.w.number(step, signed=True), partial(change, step)) for step in by)
        return Row(label, value=c.w.number(value), seat=seat, buttons=keys)

    def show(self, c: Context, leave: Button) -> View:
        w, history = c.w, c.history
        game, opening, players = history.game, history.opening, range(history.players)
        points = range(-MOST_POINTS, MOST_POINTS + 1)
        rows = [self._row(c, f"score-{p}", w.name(p), opening.scores[p], points, (-10, -1, 1, 10), p) for p in players]
        rounds = range(1, (game.rounds or MOST_ROUNDS) + 1)
        rows.append(self._row(c, "round", w("Round"), opening.round + 1, rounds, (-1, 1), None))
        tracks = [p for p in players if "steps" in game.gauges(opening, p)]
        for p in tracks:
            label = w("{name}: steps down the broken-glass track", name=w.name(p))
            rows.append(self._row(c, f"steps-{p}", label, game.gauges(opening, p)["steps"], range(20), (-1, 1), p))
        steps = tuple(self.values[f"steps-{p}"] for p in tracks) or None
        command = SetScores(tuple(self.values[f"score-{p}"] for p in players), self.values["round"] - 1, steps)
        done = c.button("done", w("Done"), partial(c.submit, command), c.back, tone="primary")
        body = Rows(self.pager.rows(rows), w("Enter the scores as they stood when the camera joined the game."))
        return c.view("joining", w("Scores so far"), body, leave, *self.pager.buttons(c, len(rows)), done)
