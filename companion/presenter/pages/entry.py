"""A move or a wall column by hand, new or as a correction. A move is at most three taps: take, place, any more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from companion.history import History
from companion.loop.commands import Command, Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.boards.table import offer
from companion.presenter.catalogue import N_
from companion.presenter.context import Context
from companion.presenter.pages.play import (
    clocks,
    corner,
    last_take,
    places,
    player_cards,
    round_mark,
    round_title,
    seconds_left,
    still_cards,
)
from companion.presenter.questions import ask
from companion.presenter.reasons import turn_sentence, turn_with_reasons
from companion.presenter.words import Words, capital
from companion.rules import FLOOR, Cell, Choice, Game, Move, State, Tiling, total
from companion.rules.state import row_of
from ui.model import Button, Card, Mark, Prompt, Scores, View


def chips(w: Words, state: State, turn: int | None) -> tuple[Card, ...]:
    return tuple(Card(p, w.name(p), w.number(score), to_move=p == turn) for p, score in enumerate(state.scores))


def _outcome(w: Words, game: Game, state: State, move: Move) -> str:
    """What a placement comes to: its points, or how many tiles do not fit."""
    if reasons := game.move_reasons(state, move):
        return w.number(total(reasons), signed=True)

    def placed(state: State) -> int:
        return sum(row_of(cell) == (game.target_zone, move.to) for cell in game.cells(state, move.player))

    over = game.taken(state, move)[0] - (placed(game.apply(state, move)) - placed(state))
    return w("{count} over", count=over) if over and move.to != FLOOR else ""


@dataclass
class MoveEntry:
    state: State
    corrects: int | None = None  # the step that it replaces
    chosen: Sequence[Move] = ()  # the moves that agree with the taps so far
    taps: int = 0

    def __call__(self, c: Context) -> View | None:
        history = c.status.history
        turn = next((turn for turn in history.turns if turn.index == self.corrects), None) if history else None
        return self.show(c, c.back_button()) if turn and turn.before == self.state else None

    def _narrow(self, c: Context, moves: Sequence[Move]) -> None:
        if (self.taps == 0 and moves[0].takes) or len(moves) > 1:
            self.chosen, self.taps = moves, self.taps + 1
            return
        self._start_again()
        c.submit(
            Do(Match.enter_move, moves[0]) if self.corrects is None else Do(Match.correct, self.corrects, moves[0])
        )
        c.back()

    def _start_again(self) -> None:
        self.chosen, self.taps = (), 0

    def _who_starts(self, c: Context) -> View:
        def give(player: int) -> None:
            self.state = self.state._replace(turn=player)

        players = range(len(self.state.scores))
        choices = tuple(c.button(f"starter-{p}", c.w.name(p), partial(give, p), c.back) for p in players)
        return c.choice("starter", c.w("Who starts"), "", choices)

    def show(self, c: Context, *actions: Button) -> View:
        w, history, state = c.w, c.history, self.state
        c.key = (self.taps, len(history.entries))
        title = w("{name}'s turn", name=w.name(state.turn)) if self.corrects is None else w("Correct a move")
        body: Scores | Prompt
        if self.taps:
            c.on_undo = self._start_again
            kind, body, actions = (
                "enter-place",
                self._places(c)
                if self.taps == 1
                else c.game_pages.further_choice(c, state, self.chosen, lambda m: self._narrow(c, [m])),
                (c.back_button(),),
            )
        else:
            moves = history.game.legal_moves(state)
            kind, body = "enter-take", self._offer(c, history, moves)
            if passes := [move for move in moves if not move.takes]:
                actions = (
                    c.button("pass", w(w.terms.passing_key), partial(self._narrow, c, passes), tone="primary"),
                    *actions,
                )
            elif not history.turns and not history.joined and history.has_box:
                actions = (c.button("starter", w("Who starts"), partial(c.open, self._who_starts)), *actions)
        subtitle = round_title(w, history, state)
        if self.corrects is None and (left := seconds_left(c)) is not None:
            subtitle = w.listed([subtitle, w.plain(w.clock(left))])
        view = c.view(kind, title, body, *actions, subtitle=subtitle, mark=round_mark(history, state))
        return replace(view, clocks=clocks(c)) if state == history.state and not self.taps else view

    def _offer(self, c: Context, history: History, moves: list[Move]) -> Scores:
        w, state, game = c.w, self.state, history.game

        def target(source: int, colour: str) -> str:
            takes = [move for move in moves if move.take == (move.player, source, colour)]
            return c.target(f"take-{source}-{colour}", partial(self._narrow, c, takes))

        text = w("Touch the {pieces} that were taken.") if history.has_box else w("Touch the {pieces} to take.")
        marks = {}
        if self.corrects is not None:
            turn = next(turn for turn in history.turns if turn.index == self.corrects)
            text = w("Instead of: {move}", move=turn_sentence(w, turn))
        elif history.turns and (history.rounds[-1].turns or history.turns[-1].reasons):
            text, marks = turn_with_reasons(w, history.turns[-1]), last_take(history, len(history.entries) - 1)
        cards = player_cards(c) if state == history.state else still_cards(w, history, state)
        return Scores(
            cards,
            text,
            offer=offer(w, game, state, places(c), marks, target=target),
            corner=corner(c),
            played_here=True,
        )

    def _places(self, c: Context) -> Prompt:
        w, game, state, first = c.w, c.history.game, self.state, self.chosen[0]
        choices = {}
        for to in dict.fromkeys(move.to for move in self.chosen):
            moves = [move for move in self.chosen if move.to == to]
            act = partial(self._narrow, c, moves)
            label = capital(w(w.terms.floor_name) if to == FLOOR else w.line(to))
            choices[to] = c.button(f"to-{to}", label, act, detail=_outcome(w, game, state, moves[0]))
        tiles = w.tiles([first.colour] * game.taken(state, first)[0])
        headline = w(N_("Where did {tiles} go?") if c.history.has_box else N_("Where shall {tiles} go?"), tiles=tiles)
        drawing = boards.board(w, game, state, state.turn, lit=choices)
        return Prompt(headline, drawing=drawing, choices=tuple(choices.values()))


def _columns(
    c: Context, state: State, earlier: Sequence[Tiling], choice: Choice, command: Callable[[Tiling], Command]
) -> Prompt:
    w, game, (player, line, colour, columns) = c.w, c.history.game, choice
    cells = dict(game.cells(state, player))
    for step in earlier:
        if step.player == player and step.line < line:
            cells[game.wall_zone, step.line, step.column] = cells[game.target_zone, step.line, 0]
            cells = {cell: tile for cell, tile in cells.items() if row_of(cell) != (game.target_zone, step.line)}
    marks: dict[Cell, Mark] = {(game.wall_zone, line, column): "run" for column in columns}
    choices = tuple(
        c.button(
            f"column-{column}", w.number(column + 1), partial(c.submit, command(Tiling(player, line, column))), c.back
        )
        for column in columns
    )
    drawing = boards.board(w, game, state, player, cells, marks)
    headline = ask(w, "column", player, line, colour)
    if not c.history.has_box:
        headline = w("{name}, choose a column for {line}.", name=w.name(player), line=w.line(line))
    return Prompt(headline, drawing=drawing, choices=choices, as_on_board=True)


def next_column(c: Context, *actions: Button) -> View | None:
    history = c.history
    game, state = history.game, history.state
    for player in range(history.players):
        choice = game.next_choice(state, player, history.tiling)
        if choice and len(game.tilings(state, player, history.tiling)) > 1:
            c.key = choice
            body = _columns(c, state, history.tiling, choice, lambda tiling: Do(Match.enter_tiling, tiling))
            return c.view("enter-column", c.w("Tile the walls"), body, *actions)
    return None


def correct_column(index: int, tiling: Tiling, c: Context) -> View | None:
    history = c.status.history
    if history is None or index >= len(history.entries):
        return None
    entry = history.entries[index]
    earlier = [step for step in entry.tiling if step.player == tiling.player and step.line < tiling.line]
    choice = history.game.next_choice(entry.before, tiling.player, earlier)
    if choice is None or choice.line != tiling.line:
        return None
    body = _columns(c, entry.before, earlier, choice, lambda tiling: Do(Match.correct, index, tiling))
    return c.view("enter-column", c.w("Correct a column"), body, c.back_button())
