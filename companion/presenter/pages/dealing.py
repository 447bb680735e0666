"""A deal by hand: one tap for each tile."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from companion.loop.commands import Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.context import Context
from companion.presenter.pages.entry import chips
from companion.presenter.pages.play import round_mark, round_title
from companion.presenter.reasons import turn_with_reasons
from companion.rules import State
from ui.model import Button, Group, Picker, View


@dataclass
class DealEntry:
    state: State
    corrects: int | None = None
    slots: list[str] = field(default_factory=list)  # factory by factory; "" where a short factory has no tile

    def __call__(self, c: Context) -> View | None:
        entries = c.history.entries if c.status.history else ()
        index = self.corrects or 0
        return self.show(c, c.back_button(), None) if entries[index:] and entries[index].before == self.state else None

    def _take_back(self) -> None:
        while self.slots and not self.slots.pop():
            pass

    def show(self, c: Context, undo: Button, leave: Button | None, *others: Button) -> View:
        w, history, state, slots = c.w, c.history, self.state, self.slots
        game, count = history.game, len(state.factories)
        size, dealt = game.factory_size, Counter(filter(None, slots))
        owed, stock = game.to_deal(state) - dealt.total(), game.stock(state) - dealt
        keys = tuple(
            c.button(
                f"deal-{colour}",
                "",
                partial(slots.append, colour),
                drawing=boards.pieces([colour]),
                enabled=owed and stock[colour],
                repeats=True,
            )
            for colour in game.colours
        )
        factories = tuple(tuple(filter(None, slots[size * at : size * (at + 1)])) for at in range(count))
        command = (
            Do(Match.enter_deal, factories) if self.corrects is None else Do(Match.correct, self.corrects, factories)
        )
        rest = size - len(slots) % size
        skip = None
        if game.to_deal(state) < size * count:
            spare = owed and size * count - len(slots) - rest >= owed
            skip = c.button(
                "next-factory", w("Next factory"), partial(slots.extend, [""] * rest), enabled=spare, repeats=True
            )
        if slots:
            c.on_undo = self._take_back
            undo = c.button("delete", w("Delete"), self._take_back, repeats=True)
            leave = leave or c.button("back", w("Back"), c.back)
        done = c.button("done", w("Done"), partial(c.submit, command), c.back, tone="primary", enabled=not owed)
        text = w("Check the deal against the table.")
        if owed:
            text = w(
                "Touch each {piece} on {source}. Still to deal: {count}.",
                source=w.source(len(slots) // size),
                count=owed,
            )
        if not slots and self.corrects is None and history.turns and history.turns[-1].reasons:
            text = turn_with_reasons(w, history.turns[-1])
        c.key, c.first = not owed, None if owed else "done"
        drawing = boards.factories(w, slots, count, size, len(slots) if owed else None)
        body = Picker((Group("colours", keys),), text, drawing=drawing, cards=chips(w, state, None))
        title = w("Deal {count} {pieces}", count=game.to_deal(state)) if self.corrects is None else w("Correct a deal")
        subtitle, mark = round_title(w, history, state), round_mark(history, state)
        return c.view("enter-deal", title, body, undo, *others, leave, skip, done, subtitle=subtitle, mark=mark)
