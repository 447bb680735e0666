"""Asks before a correction changes a finished game, and says what the result would become."""

from collections.abc import Hashable, Sequence

from companion.loop.commands import Do
from companion.match import Ledger, Match, Refused
from companion.presenter.context import Context
from companion.presenter.pages.outcome import winners_sentence
from ui.model import Line, Prompt, View


def confirmation(steps: Hashable, commands: Sequence[Do], c: Context) -> View | None:
    if c.status.moment.steps() != steps or (before := c.history.result) is None:
        c.too_late()
        return None

    def carry_out() -> None:
        for command in commands:
            c.submit(command, sure=True)

    w, trial = c.w, Match()
    trial.ledger = Ledger(c.history)
    try:
        for command in commands:
            command.carry_out(trial)
    except Refused:  # the referee says why
        carry_out()
        return None
    after = trial.ledger.game.result
    headline, lines = w("The game would no longer be over."), []
    if after:
        same = after.winners == before.winners
        headline = (
            w("The winner stays the same.") if same else w("Then {result}.", result=winners_sentence(w, after.winners))
        )
        for player, (old, new) in enumerate(zip(before.scores, after.scores, strict=True)):
            label = w.name(player) if old == new else w("{name}, who had {score}", name=w.name(player), score=old)
            lines.append(Line(label, w.number(new), "plain" if old == new else "warning"))
    c.first = "back"
    yes = c.button("yes", w("Correct it"), carry_out, c.back, tone="alarm")
    body = Prompt(w("Correct this finished game?"), headline, lines=tuple(lines), tone="warning")
    return c.view("correct-finished", w("Game over"), body, c.back_button(), yes)
