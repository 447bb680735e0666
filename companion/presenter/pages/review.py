"""A stored game, move by move. It opens on the final boards."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from companion.computer.review import GameReview, Point
from companion.history import Counted, Dealt, History
from companion.presenter import boards, verdicts
from companion.presenter.boards.table import offer
from companion.presenter.computer import percent
from companion.presenter.context import Context
from companion.presenter.pages.better import BetterPage, try_button
from companion.presenter.pages.outcome import winners_sentence
from companion.presenter.pages.play import last_take, round_mark, still_cards
from companion.presenter.steps import step_sentence
from companion.presenter.words import Words
from companion.rules import MARKER, Phase, State
from ui.model import Scores, View

MOST_PIECES = 5  # drawn beside a move


class Snapshot(NamedTuple):
    """The boards at one moment."""

    state: State
    before: State
    round: int
    step: int | None = None  # None: the round has just been scored


def snapshots(history: History) -> list[Snapshot]:
    """One after each step, and one more after each round's scoring."""
    found: list[Snapshot] = []
    for index, (step, before, after, ended, _) in enumerate(history.entries):
        if ended is None or isinstance(step, Dealt):
            closing = after.phase is Phase.OVER and found
            found.append(Snapshot(after, before, found[-1].round if closing else after.round, index))
        else:
            found += [Snapshot(ended, before, ended.round, index), Snapshot(after, ended, ended.round)]
    return found or [Snapshot(history.opening, history.opening, history.opening.round, None)]


@dataclass
class Review:
    w: Words
    history: History
    judged: GameReview | None = None
    at: int = -1

    def __post_init__(self) -> None:
        self._snapshots = snapshots(self.history)
        self._last = len(self._snapshots) - (not self.history.over)  # a finished game ends with its bonuses
        self.at %= self._last + 1

    def _go(self, to: int) -> None:
        self.at = to

    def go_to_step(self, step: int) -> None:
        self.at = next((at for at, shot in enumerate(self._snapshots) if shot.step == step), 0)

    def _point(self) -> Point | None:
        shown = self._snapshots[self.at : self.at + 1]
        return self.judged.at(shown[0].step) if self.judged and shown else None

    def _scores(self, w: Words) -> tuple[str, Scores]:
        history = self.history
        if self.at == len(self._snapshots) and (result := history.result):
            cards = still_cards(w, history, history.state, history.state, result.scores)
            return w("Final scores"), Scores(cards, winners_sentence(w, result.winners))
        state, before, round_, step = self._snapshots[self.at]
        title, cards = w("Round {number}", number=round_ + 1), still_cards(w, history, state, before)
        table = offer(w, history.game, state, marks=last_take(history, step)) if history.by_moves else None
        if step is None:
            return title, Scores(
                cards, w("End of round {number}", number=round_ + 1) * bool(history.entries), None, table
            )
        turn = next((turn for turn in history.turns if turn.index == step), None)
        taken = [turn.move.colour] * min(turn.count, MOST_PIECES) + [MARKER] * turn.marker if turn and turn.move else []
        text = step_sentence(w, history, step)
        if isinstance(counted := history.entries[step].step, Counted):  # its reasons are too many for one line
            text = w("{name}'s board, before it is scored", name=w.name(counted.player))
        return title, Scores(cards, text, boards.pieces(taken) if taken else None, table)

    def __call__(self, c: Context) -> View:
        w, at, shots = Words(c.w.language, self.w.game, self.w.names, True), self.at, self._snapshots
        title, body = self._scores(w)
        starts = [place for place, shot in enumerate(shots) if not place or shot.round != shots[place - 1].round]
        later = next((place for place in starts if place > at), self._last if at < self._last else 0)
        jump = w("Next round") if later in starts[1:] else w("To the end") if later else w("From the start")
        other = c.button("round", jump, partial(self._go, later), enabled=self._last, repeats=True)
        subtitle = w("{number} of {count}", number=at + 1, count=self._last + 1)
        if point := self._point():
            why = partial(c.open, BetterPage(w, self.history, point))
            other = (
                c.button("why", w("Better move"), why, tone="warning")
                if point.poor
                else try_button(c, self.history, point)
            )
            subtitle = verdicts.verdict_words(w, point)
            shares = (w("{chance} to win", chance=percent(w, chance)) for chance in point.chances)
            body = replace(
                body, cards=tuple(replace(card, outlook=own) for card, own in zip(body.cards, shares, strict=True))
            )
        c.first = "next" if self.judged else "round"
        return c.view(
            "review",
            title,
            body,
            c.back_button(),
            other,
            c.button("previous", w("Previous"), partial(self._go, at - 1), enabled=at, repeats=True),
            c.button(
                "next", w("Next"), partial(self._go, at + 1), tone="primary", enabled=at < self._last, repeats=True
            ),
            subtitle=subtitle,
            mark=round_mark(self.history, shots[at].state) if at < len(shots) and shots[at].step is not None else None,
        )
