"""Everything that has happened, newest first. Touching an entry corrects it."""

from dataclasses import dataclass, field, replace
from functools import partial

from companion.history import Counted, Dealt, History, Jotted, Round, Ruling, SheetStep, Tiled, Totalled, Turn
from companion.presenter import boards, violations
from companion.presenter.context import Action, Context, Pager
from companion.presenter.pages.dealing import DealEntry
from companion.presenter.pages.entry import MoveEntry, correct_column
from companion.presenter.pages.joining import ScoresSoFar, last_gap
from companion.presenter.pages.pad import final_scores
from companion.presenter.pages.photos import PhotoRound
from companion.presenter.pages.scoring import RoundEnd
from companion.presenter.reasons import reasons_sentence
from companion.presenter.steps import step_sentence
from companion.presenter.words import Words
from companion.rules import MARKER, PAWN, Phase
from ui.model import Row, Rows, View

Item = tuple[Round, int | None]  # a step by its index, or with None the end of the round


def _items(history: History) -> list[Item]:
    items: list[Item] = []
    for round_ in history.rounds:
        steps = [turn.index for turn in round_.turns] + [index for index, _ in (*round_.choices, *round_.counts)]
        steps += [] if round_.deal_index is None else [round_.deal_index]
        items += [(round_, index) for index in sorted(steps)]
        items += [(round_, None)] * (round_.scores is not None)
    after = Round(history.state.round, (), None)
    items += [(after, index) for index, step in enumerate(history.steps) if isinstance(step, Jotted | Totalled)]
    for index, step in enumerate(history.steps):
        if isinstance(step, Ruling):
            later = (at for at, (_, other) in enumerate(items) if other is not None and other > index)
            items.insert(next(later, len(items)), (after, index))
    return items[::-1]


def _turn_detail(w: Words, round_: Round, turn: Turn) -> str:
    if turn.violation:
        return w("No longer legal: {why}", why=violations.title(w, turn.violation.code))
    if turn.stood and turn.stood.is_gap:
        return w("Some moves were missed")
    if turn.stood:
        return w("Left standing: {why}", why=violations.title(w, turn.stood.code))
    if turn.inferred:
        return w("Worked out, not seen")
    if turn.reasons:
        return reasons_sentence(w, turn.reasons)
    return w("Round {number}, move {move}", number=round_.number + 1, move=round_.turns.index(turn) + 1)


def _sheet_row(c: Context, index: int, step: SheetStep, sentence: str) -> Row:
    if isinstance(step, Totalled):
        return Row(sentence, id=c.target(f"step-{index}", partial(final_scores, c, (), index)))
    if isinstance(step, Jotted):
        player, correct = step.jotting.player, partial(c.game_pages.correct_entry, c, index, step)
        return Row(c.w.name(player), sentence, seat=player, id=c.target(f"step-{index}", correct))
    return Row(
        c.w.name(step.player), sentence, seat=step.player, id=c.target(f"step-{index}", _recount(c, index, step))
    )


def _recount(c: Context, index: int, step: Counted) -> Action:
    if c.history.by_photos:
        rounds = (round_.number for round_ in c.history.rounds if (index, step.player) in round_.counts)
        return partial(c.open, PhotoRound(next(rounds)))
    return partial(c.game_pages.correct_entry, c, index, step)


def deal_correction(history: History, round_: Round) -> DealEntry:
    size, index = history.game.factory_size, round_.deal_index or 0
    slots = [] if round_.misdeal else [t for tiles in round_.factories for t in (*tiles, *[""] * size)[:size]]
    return DealEntry(history.entries[index].before, index, slots)


def _row(c: Context, round_: Round, index: int | None) -> Row:
    w, history = c.w, c.history

    def target(action: Action, can: bool = True) -> str:
        return c.target(f"end-{round_.number}" if index is None else f"step-{index}", action) if can else ""

    if index is None:
        scores = w.listed(
            w("{name}: {text}", name=w.name(p), text=score) for p, score in enumerate(round_.scores or ())
        )
        explain = target(
            lambda: c.open(RoundEnd(history.rounds.index(round_))), any(round_.reasons) or history.game.scores_in_turns
        )
        return Row(w("End of round {number}", number=round_.number + 1), scores, id=explain)
    step, before, *_ = history.entries[index]
    label = step_sentence(w, history, index)
    if isinstance(step, SheetStep):
        return _sheet_row(c, index, step, label)
    if isinstance(step, Ruling):
        return Row(label, seat=step.player)
    if isinstance(step, Dealt):
        tiles = w.tiles(sorted(tile for tiles in step.factories for tile in tiles))
        return Row(
            label, tiles, id=target(lambda: c.open(deal_correction(history, round_)), before.phase is Phase.DEAL)
        )
    if isinstance(step, Tiled):
        return Row(
            label, seat=step.tiling.player, id=target(partial(c.open, partial(correct_column, index, step.tiling)))
        )
    turn = next(turn for turn in round_.turns if turn.index == index)
    if turn is last_gap(history):
        return Row(label, _turn_detail(w, round_, turn), id=target(lambda: c.open(ScoresSoFar())))
    tiles_taken = [turn.move.colour or PAWN] + [MARKER] * turn.marker if turn.move else []
    return Row(
        label,
        _turn_detail(w, round_, turn),
        "!" if turn.violation else "?" if turn.inferred else "",
        boards.pieces(tiles_taken) if tiles_taken else None,
        turn.move.player if turn.move else None,
        id=target(lambda: c.open(MoveEntry(before, index)), before.phase is Phase.DRAFT),
    )


def _marked(w: Words, row: Row, corrected: bool) -> Row:
    return replace(row, detail=w.listed(filter(None, (w("Corrected"), row.detail)))) if corrected else row


@dataclass
class MoveList:
    to_fault: bool = False  # open at the earliest move that a correction has made illegal
    pager: Pager = field(default_factory=Pager)

    def __call__(self, c: Context) -> View | None:
        if c.status.history is None:
            return None
        w, items = c.w, _items(c.history)
        if self.to_fault and (fault := next((turn for turn in c.history.turns if turn.violation), None)):
            self.to_fault, self.pager.page = False, [index for _, index in items].index(fault.index) // c.rows_a_page
        shown = self.pager.shown(c, len(items))
        corrected = {correction.step for correction in c.history.corrections}
        rows = tuple(_marked(w, _row(c, *items[at]), items[at][1] in corrected) for at in shown)
        earlier = [at for at in range(shown.stop, len(items)) if items[at][1] is None]
        jump = None
        if earlier:
            label = w("Round {number}", number=items[earlier[0]][0].number + 1)
            jump = c.button("round", label, lambda: setattr(self.pager, "page", earlier[0] // c.rows_a_page))
        body = Rows(rows, w("Touch an entry to correct it.") if rows else w("Nothing has been played yet."))
        return self.pager.view(c, "moves", w("Moves"), body, len(items), jump)
