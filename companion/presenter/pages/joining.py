"""The scores of a game that the camera joined late, or took up again after losing it."""

from dataclasses import dataclass, field
from functools import partial

from companion.history import History, Turn
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter.boards.table import table
from companion.presenter.context import Context, Pager
from companion.tracker.cubes import cubes_of
from ui.model import Button, Row, Rows, View

MOST_POINTS = 999
MOST_ROUNDS = 30


def last_gap(history: History) -> Turn | None:
    """Where the game was last taken up from the table, unless the scores at joining are still owed."""
    if history.joined and not history.joined.scores_known:
        return None
    return next((turn for turn in reversed(history.turns) if turn.stood and turn.stood.is_gap), None)


def takes_scores(history: History | None) -> bool:
    return bool(history and (history.joined or last_gap(history)))


@dataclass
class ScoresSoFar:
    """The scores, the round and any tracks, as they stood when the camera joined the game."""

    values: dict[str, int] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)  # the rest follow the game, and the cubes
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View | None:
        return self.show(c, c.back_button()) if takes_scores(c.status.history) else None

    def _row(
        self, c: Context, id: str, label: str, start: int, limits: range, by: tuple[int, ...], seat: int | None
    ) -> Row:
        value = self.values[id] = self.values[id] if id in self.changed else start

        def change(step: int) -> None:
            self.changed.add(id)
            self.values[id] = min(limits[-1], max(limits[0], value + step))

        keys = tuple(
            c.button(f"{id}{step:+}", c.w.number(step, signed=True), partial(change, step), repeats=True) for step in by
        )
        return Row(label, value=c.w.number(value), seat=seat, buttons=keys)

    def show(self, c: Context, leave: Button) -> View:
        w, history = c.w, c.history
        game, players, gap = history.game, range(history.players), last_gap(history)
        opening = gap.after if gap else history.opening
        points = range(-MOST_POINTS, MOST_POINTS + 1)
        asking = not gap and history.joined is not None and not history.joined.scores_known
        cubes = cubes_of(
            game.position(history.state).boards,
            c.status.reading if asking and history.state.round == opening.round else None,
        )
        scores = [score or cube or 0 for score, cube in zip(opening.scores, cubes, strict=True)]
        rows = [self._row(c, f"score-{p}", w.name(p), scores[p], points, (-10, -1, 1, 10), p) for p in players]
        rounds = range(1, (game.rounds or MOST_ROUNDS) + 1)
        round_ = self._row(c, "round", w("Round"), opening.round + 1, rounds, (-1, 1), None)
        rows += [] if gap else [round_]
        tracks = [p for p in players if not gap and "steps" in game.gauges(opening, p)]
        for p in tracks:
            label = w(w.terms.steps, name=w.name(p))
            rows.append(self._row(c, f"steps-{p}", label, game.gauges(opening, p)["steps"], range(20), (-1, 1), p))
        steps = tuple(self.values[f"steps-{p}"] for p in tracks) or None
        command = Do(
            Match.set_scores, tuple(self.values[f"score-{p}"] for p in players), self.values["round"] - 1, steps
        )
        done = c.button("done", w("Done"), partial(c.submit, command), c.back, tone="primary")
        note = w("Enter the scores as they stood when the camera took up the game.")
        if asking and any(scores):
            note = w("These were read from the score cubes. Are they right?")
            c.first = "done"
        body = Rows(self.pager.rows(c, rows), note, table(w, c.status))
        return c.view("joining", w("Scores so far"), body, leave, *self.pager.buttons(c, len(rows)), done)
