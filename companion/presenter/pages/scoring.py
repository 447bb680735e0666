"""Points explained: the end of a round step by step, and a move that scores at once."""

import math
from dataclasses import dataclass
from functools import partial

from companion.history import History, Round, Turn
from companion.presenter import boards
from companion.presenter.context import Context
from companion.presenter.reasons import reason_line, reason_lines, turn_with_reasons
from companion.presenter.words import Words
from companion.rules import Cell, Phase, Reasons, Why, total
from companion.rules.state import row_of
from ui.model import Drawing, Line, Mark, Prompt, View

STEP_SECONDS = 3.0
SCORED_SECONDS = 12.0
LINES_SHOWN = 4


def cube_sentence(w: Words, before: int, after: int) -> str:
    if before == after:
        return w("The {cube} stays on {score}.", score=after)
    return w("Move the {cube} from {before} to {after}.", before=before, after=after)


def _tiled_so_far(w: Words, history: History, round_: Round, player: int, done: Reasons) -> Drawing:
    """The board with these steps of the tiling made, and the last one marked."""
    assert round_.ended
    game = history.game
    cells = dict(game.cells(round_.ended, player))
    for reason in done:
        if reason.why is Why.TILE:
            cells = {cell: tile for cell, tile in cells.items() if row_of(cell) != (game.target_zone, reason.line)}
            cells[reason.cells[0]] = reason.colour or ""
    marks: dict[Cell, Mark] = dict.fromkeys(done[-1].cells if done else (), "run")
    if done and done[-1].why is Why.TILE:
        marks[done[-1].cells[0]] = "right"
    return boards.board(w, game, round_.ended, player, cells, marks)


@dataclass
class RoundEnd:
    """It steps on by itself until somebody touches it, and closes after the last step."""

    index: int | None  # among the game's rounds
    began: float | None = None  # None: it is stepped by hand
    step: int = 0

    def close(self) -> None:
        self.index = None

    def _go(self, step: int) -> None:
        self.began, self.step = None, step

    def __call__(self, c: Context) -> View | None:
        return self.show(c) if c.status.history else None

    def _summary(self, c: Context, round_: Round) -> View | None:
        """Where points come during the round: what each player made in it. It waits for those who play by hand."""
        w, history, timed = c.w, c.history, self.began is not None and not c.by_hand
        until = (self.began or 0.0) + SCORED_SECONDS
        if (
            not (round_.turns and round_.after)
            or (self.began is not None and history.over)
            or (timed and c.now >= until)
        ):
            self.close()
            return None
        c.wake_at(until if timed else math.inf)
        before, last, lines = round_.turns[0].before.scores, round_.turns[-1], []
        for player, score in enumerate(round_.after.scores):
            points = w.number(score - before[player], signed=True)
            lines.append(Line(w("{name}: {points} this round", name=w.name(player), points=points), w.number(score)))
        note = "" if round_.after.phase is Phase.OVER else w("{name} starts.", name=w.name(round_.after.turn))
        body = Prompt(text=turn_with_reasons(w, last) if last.reasons else "", lines=tuple(lines), note=note)
        undo = c.undo if not c.session.pages else None
        go_on = c.button("skip", w("Go on"), self.close, partial(skip_just_scored, c), tone="primary")
        c.first = "skip"
        return c.view("round-end", w("End of round {number}", number=round_.number + 1), body, undo, go_on)

    def show(self, c: Context) -> View | None:
        w, history = c.w, c.history
        if self.index is None or self.index >= len(history.rounds):
            return None
        round_ = history.rounds[self.index]
        if round_.ended and history.game.scores_in_turns:
            return self._summary(c, round_)
        if round_.ended is None or not any(round_.reasons):
            return None
        steps = [(p, count) for p, own in enumerate(round_.reasons) for count in range(bool(own), len(own) + 1)]
        if self.began is not None:
            self.step = math.floor((c.now - self.began) / STEP_SECONDS + 1e-6)
            c.wake_at(self.began + (self.step + 1) * STEP_SECONDS)
        if not 0 <= self.step < len(steps):
            self.close()
            c.wake = math.inf
            return None
        player, count = steps[self.step]
        reasons, before = round_.reasons[player], round_.ended.scores[player]
        done = reasons[:count]
        lines = tuple(reason_line(w, reason, reason is done[-1]) for reason in done[-LINES_SHOWN:])
        text = w("Score so far: {score}", score=before + total(done))
        if count == len(reasons) and history.has_box:
            text = cube_sentence(w, before, before + total(done))
        body = Prompt(w.name(player), "", _tiled_so_far(w, history, round_, player, done), lines, note=text)
        then = w("Then deal {count} {pieces}", count=history.game.to_deal(history.state))
        c.first, c.on_undo = "next", partial(self._go, self.step - 1)
        return c.view(
            "round-end",
            w("End of round {number}", number=round_.number + 1),
            body,
            c.button("previous", w("Previous"), c.on_undo, enabled=self.step, repeats=True),
            c.button("next", w("Next"), partial(self._go, self.step + 1), tone="primary", repeats=True),
            c.button("skip", w("Skip"), self.close),
            subtitle=then
            if round_ is history.rounds[-1] and history.by_moves and history.has_box and not history.over
            else "",
        )


def _scoring_turn(history: History) -> Turn | None:
    turns = history.rounds[-1].turns if history.rounds else ()
    return turns[-1] if turns and turns[-1].reasons else None


def _showing_until(c: Context, turn: Turn | None) -> list[float]:
    until: list[float] = c.kept("scored", turn and (turn.index, turn.move), lambda: [c.now + SCORED_SECONDS])
    return until


def skip_just_scored(c: Context) -> None:
    _showing_until(c, _scoring_turn(c.history))[0] = 0.0


def just_scored(c: Context) -> View | None:
    """The last move's points, for a little while, if it had any."""
    w, turn = c.w, _scoring_turn(c.history)
    until = _showing_until(c, turn)
    if turn is None or turn.move is None or c.now >= until[0]:
        return None
    c.wake_at(until[0])
    player, points = turn.move.player, total(turn.reasons)
    game = c.history.game
    scoring = [cell for reason in turn.reasons for cell in reason.cells if cell[0] == game.wall_zone]
    marks: dict[Cell, Mark] = {cell: "run" if cell in game.cells(turn.before, player) else "right" for cell in scoring}
    drawing = boards.board(w, c.history.game, turn.after, player, marks=marks)
    lines = (*reason_lines(w, turn.reasons), Line(w("In all"), w.number(points, signed=True), "primary"))
    note = cube_sentence(w, turn.before.scores[player], turn.after.scores[player])
    go_on = c.button("skip", w("Go on"), partial(skip_just_scored, c), tone="primary")
    state = c.history.state
    title = w("{name}'s turn", name=w.name(state.turn)) if state.phase == "draft" else w("The round is over")
    return c.view("scored", title, Prompt(w.name(player), "", drawing, lines, note=note), go_on)
