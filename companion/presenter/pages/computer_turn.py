"""The computer's turn, a deal from the product's bag, and a hint."""

from dataclasses import replace
from functools import partial

from companion.engine.answers import Analysis
from companion.history import History
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.boards.table import Places, offer
from companion.presenter.computer import decision_phrase, percent, plan_sentence
from companion.presenter.context import Context
from companion.presenter.pages.entry import MoveEntry
from companion.presenter.pages.play import places, play
from companion.presenter.words import Words, capital
from companion.rules import Cell, Move, Phase, State, Tiling
from ui.model import Button, Drawing, Mark, Prompt, Scores, View

POLL_SECONDS = 0.15  # between looks at what the engine has done


def decision_drawings(
    w: Words, history: History, state: State, made: Move | tuple[Tiling, ...], at: Places | None = None
) -> tuple[Drawing, Drawing | None]:
    """The board with the decision on it and marked, and the table with its source marked."""
    game = history.game
    if not isinstance(made, Move):
        before = game.cells(state, player := made[0].player)
        new = {(game.wall_zone, line, column): before[game.target_zone, line, 0] for _, line, column in made}
        return boards.board(w, game, state, player, {**before, **new}, dict.fromkeys(new, "right")), None
    before, after = game.cells(state, made.player), game.apply(state, made)
    fresh = (cell for cell in game.cells(after, made.player).keys() - before.keys())
    marks: dict[Cell, Mark] = dict.fromkeys(fresh, "right")
    table = offer(w, game, state, at, {made.source: "right"} if made.takes else {}, made.colour)
    return boards.board(w, game, after, made.player, marks=marks), table


def engine_words(c: Context, otherwise: str) -> str:
    """What to say while the engine is awaited."""
    c.wake_at(c.now + POLL_SECONDS)
    if (computer := c.status.computer) is None or computer.failed:
        return c.w("The computer cannot think just now, and will try again.")
    if computer.compiling is not None:
        return c.w(
            "The computer is getting ready for this game, once only: {done}", done=percent(c.w, computer.compiling)
        )
    return otherwise


def computer_turn(c: Context, *actions: Button) -> View | None:
    w, status, history = c.w, c.status, c.history
    if status.plans:
        _, state, move, tiling = plan = status.plans[0]
        board, table = decision_drawings(w, history, state, move or tiling, places(c))
        done = c.button("laid", w("Done"), partial(c.submit, Do(Match.lay_plan)), tone="primary") if c.by_hand else None
        c.first, c.key = "laid" if done else "menu", plan
        body = Prompt(plan_sentence(w, history, move, tiling), drawing=board, table=table, tone="primary")
        return c.view("computer-move", w("{name}'s turn", name=w.name(plan.player)), body, *actions, done)
    if status.awaited is None:
        return None
    if (status.computer is None or status.computer.failed) and c.by_hand and history.state.phase is Phase.DRAFT:
        entry: MoveEntry = c.kept("move", history.state, lambda: MoveEntry(history.state))
        view = entry.show(c, *actions)  # somebody may move for it meanwhile
    else:
        view, c.first = play(c, *actions), "menu"  # not Undo: one press too many must not take the move back
    words = engine_words(c, "")
    if isinstance(view.body, Scores) and (words or not history.rounds[-1].turns):
        view = replace(view, body=replace(view.body, last_move=words or w("Thinking…"), last_pieces=None))
    return replace(view, header=replace(view.header, title=w("{name}'s turn", name=w.name(status.awaited))))


def bag_deal(c: Context, *actions: Button) -> View:
    deal = c.button("deal", c.w("Deal"), partial(c.submit, Do(Match.deal_from_bag)), tone="primary")
    c.first = "deal"
    view = play(c, *actions, deal)
    assert isinstance(view.body, Scores)
    return replace(view, body=replace(view.body, last_move=c.w("{name} starts.", name=c.w.name(c.history.state.turn))))


def live_analysis(c: Context) -> Analysis | None:
    if (computer := c.status.computer) is None or c.history.state.phase is not Phase.DRAFT:
        return None
    if (analysis := computer.analysis(c.history)) is None:
        c.wake_at(c.now + POLL_SECONDS)
    return analysis


def _hint(history: History, c: Context) -> View | None:
    if c.status.history is not history:
        return None
    w, state = c.w, history.state
    if (analysis := live_analysis(c)) is None:
        return c.view("hint", w("Hint"), Prompt(engine_words(c, w("Thinking…"))), c.back_button())
    move, (leads, chances), _ = analysis.advice[0]
    assert isinstance(move, Move)
    board, table = decision_drawings(w, history, state, move, places(c))
    lead = w.number(round(leads[move.player]), signed=True)
    text = w("Chance to win {chance}, final lead about {lead}", chance=percent(w, chances[move.player]), lead=lead)
    body = Prompt(capital(decision_phrase(w, history.game, state, move)), text, board, table=table)
    make = c.button("make", w("Play it"), partial(c.submit, Do(Match.enter_move, move)), tone="primary")
    return c.view("hint", w("Hint"), body, c.back_button(), None if history.has_box else make)


def hint_buttons(c: Context) -> list[Button]:
    wanted = c.history.aids.hints and c.status.computer and c.history.state.phase is Phase.DRAFT
    return [c.button("hint", c.w("Hint"), partial(c.open, partial(_hint, c.history)))] if wanted else []
