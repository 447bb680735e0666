"""The middle of each screen, one widget for each kind of body in the view model. Their layout is in bodies.kv."""

import math
from functools import partial
from typing import Any

from kivy.properties import BooleanProperty, ObjectProperty
from kivy.uix.widget import Widget

from ui import theme
from ui.arrangement import Arrangement, arrangement
from ui.drawing import DrawingView
from ui.model import Group, Invitation, Pad, Picker, Prompt, Results, Row, Rows, Scores
from ui.painter import extent
from ui.text import Text, width_of
from ui.theme import look, u
from ui.widgets import Box, Column, Key, Touchable, natural_width, sketch_beside

LARGEST_KEY, SMALLEST_LETTER = 84, 34


class CardBox(Touchable):
    model = ObjectProperty(None, rebind=True)


class PlayerCard(CardBox):
    wide = BooleanProperty(False)  # the board is beside the score, not under it


class SlimCard(CardBox):
    pass


class LargeCard(CardBox):
    pass


class PlayerChip(Box):
    pass


def _with_news(scores: Scores) -> bool:
    """Whether the last move has a line of its own, or else shares the bar with the keys."""
    return look.upright or not scores.offer


def _plan(scores: Scores) -> Arrangement:
    board, offer = scores.cards[0].drawing, scores.offer
    sizes = (extent(each) if each else None for each in (board, offer))
    return arrangement(len(scores.cards), scores.corner, scores.played_here, look.room(_with_news(scores)), *sizes)


class ScoresBody(Column):
    model: Scores

    def on_kv_post(self, _base: Any) -> None:
        scores = self.model
        plan, self._offer = _plan(scores), DrawingView(drawing=scores.offer, largest=56)
        styles: dict[str, Any] = {"tall": PlayerCard, "wide": partial(PlayerCard, wide=True), "slim": SlimCard}
        self.cards = [(LargeCard if card.large else styles[plan.style])(model=card) for card in scores.cards]
        table = self.ids.table
        table.orientation = "vertical" if plan.in_rows else "horizontal"
        table.backwards = False if scores.offer else None
        for lane in plan.lanes:
            box = Box(spacing=u(theme.GAP), orientation="horizontal" if plan.in_rows else "vertical")
            box.backwards = table.backwards
            box.add([self.cards[at] for at in lane] or [self._offer])
            if not lane:
                box.size_hint, box.size = ((1, None) if plan.in_rows else (None, 1)), (u(plan.offer), u(plan.offer))
            table.add_widget(box)
        if scores.last_pieces:
            self.ids.last.add_widget(sketch_beside(scores.last_pieces, 32), index=1)
        self.keep(last=_with_news(scores))

    def can_show(self, scores: Scores) -> bool:
        """Whether these differ only in what is on the cards and the factories."""

        def frame(own: Scores) -> object:
            return _plan(own), own.cards[0].large, _with_news(own) and (own.last_move, own.last_pieces)

        return frame(scores) == frame(self.model)

    def show(self, scores: Scores) -> None:
        self.model, self._offer.drawing = scores, scores.offer
        for widget, card in zip(self.cards, scores.cards, strict=True):
            widget.model = card


class ReasonLine(Box):
    pass


class PromptBody(Box):
    model: Prompt

    def on_kv_post(self, _base: Any) -> None:
        prompt = self.model
        self.ids.lines.add(ReasonLine(model=line) for line in prompt.lines)
        pictured = any(choice.drawing for choice in prompt.choices)
        wordy = any(len(choice.label) > 18 for choice in prompt.choices)
        count, narrow = len(prompt.choices), bool(prompt.drawing or prompt.table or look.upright)
        longest = max((choice.label.count("\n") + 1 for choice in prompt.choices), default=1)
        if wordy and (count <= 6 if look.upright else count <= 4 and count * longest <= 9):
            columns = 1
        elif count == 4 or (wordy and (narrow or count <= 8)) or (look.upright and not prompt.drawing and count > 3):
            columns = 2
        else:
            columns = min(count, 5 if count == 5 and not narrow else 3)
        if prompt.as_on_board:
            columns, self.ids.choices.backwards = count if count <= 5 else 4, False
        keys = [Key(model=choice, stacked=not wordy) for choice in prompt.choices]
        self.ids.choices.arrange(
            keys, max(1, columns), max(50 * longest, 100 if pictured or not prompt.headline else 76)
        )
        if (
            prompt.drawing
            and not look.upright
            and extent(prompt.drawing)[0] > 2 * prompt.drawing.height - 2
            and not keys
        ):
            self.ids.pictures.size_hint_x = 1.25
        if prompt.drawing and prompt.table:  # side by side over the words, or all in one column
            self.orientation, self.ids.pictures.size_hint = "vertical", (1, 2.3 if look.upright else 1.75)
            self.ids.headline.size_hint_y, self.ids.headline.font, self.ids.text.font = 1.2, theme.LARGE, theme.BODY
        elif prompt.table and keys:
            self.ids.pictures.size_hint = (1, 0.5) if look.upright else (0.55, 1)
        if keys:
            self.ids.choices.size_hint_y = math.ceil(count / columns)
        self.keep(sketch=prompt.drawing, table=prompt.table, pictures=prompt.drawing or prompt.table)
        self.keep(headline=prompt.headline, text=prompt.text, note=prompt.note)
        self.keep(lines=prompt.lines, choices=keys)


class ListRow(Touchable):
    model: Row

    def on_kv_post(self, _base: Any) -> None:
        row = self.model
        self.keep(stripe=row.seat is not None, detail=row.detail, value=row.value)
        if row.drawing:
            self.ids.words.add_widget(sketch_beside(row.drawing, 30, 100 if look.upright else 170))
        if look.upright and len(row.buttons) > 1:
            self.orientation = "vertical"
            self.size_hint_max_y = u(116)
            self.ids.buttons.add(Key(model=button) for button in row.buttons)
            self.ids.buttons.size_hint_min_y = u(theme.TOUCH)
        else:
            widths = [min(natural_width(button.label), u(200)) for button in row.buttons]
            self.ids.buttons.add(
                Key(model=b, size_hint_x=None, width=w) for b, w in zip(row.buttons, widths, strict=True)
            )
            self.ids.buttons.size_hint_x = None
            self.ids.buttons.width = sum(widths) + u(4) * (len(widths) - 1)
        self.keep(buttons=row.buttons)


class RowsBody(Box):
    model: Rows

    def on_kv_post(self, _base: Any) -> None:
        for row in self.model.rows:
            self.ids.rows.add_widget(ListRow(model=row))
        self.keep(note=self.model.note, table=self.model.table)


class KeyGroup(Box):
    model: Group

    def label_width(self) -> int:
        return width_of(self.model.label, u(theme.BODY), True) + u(10) if self.model.label else -u(2)

    def on_kv_post(self, _base: Any) -> None:
        self.target = self.model.id
        self.keep(label=self.model.label)
        self.add(Key(model=key, stacked=True) for key in self.model.keys)


class Flow(Widget):  # type: ignore[misc]
    """Groups of keys in centred lines, with the keys as large as the room allows."""

    backwards = False
    keyboard = False  # each group is a row, so its keys may have to be narrower than a finger

    def do_layout(self, *_arguments: Any) -> None:
        gap = u(4 if look.upright else theme.GAP)
        for side in map(u, range(LARGEST_KEY, (SMALLEST_LETTER if self.keyboard else theme.TOUCH) - 1, -2)):
            lines = self._lines(side, gap)
            height = len(lines) * (side + gap) - gap
            if height <= self.height and all(width <= self.width for _, width in lines):
                break
        top = round(self.center_y + height / 2)
        for groups, width in lines:
            x = round(self.center_x - width / 2)
            for group in reversed(groups) if self.backwards else groups:
                group.size = (self._width(group, side), side)
                group.pos = (x, top - side)
                x += group.width + 2 * gap
            top -= side + gap

    @staticmethod
    def _width(group: KeyGroup, side: int) -> int:
        return len(group.model.keys) * (side + u(2)) + group.label_width()

    def _lines(self, side: int, gap: int) -> list[tuple[list[KeyGroup], int]]:
        lines: list[tuple[list[KeyGroup], int]] = []
        for group in reversed(self.children):
            width = self._width(group, side)
            if lines and not self.keyboard and lines[-1][1] + 2 * gap + width <= self.width:
                lines[-1] = ([*lines[-1][0], group], lines[-1][1] + 2 * gap + width)
            else:
                lines.append(([group], width))
        return lines


class PickerBody(Column):
    model: Picker

    def on_kv_post(self, _base: Any) -> None:
        picker, flow = self.model, self.ids.flow
        flow.backwards = look.right_to_left if picker.right_to_left is None else picker.right_to_left
        flow.keyboard = picker.entry is not None
        self.ids.cards.add(PlayerChip(model=card) for card in picker.cards)
        for group in picker.groups:
            flow.add_widget(KeyGroup(model=group, backwards=flow.backwards))
        self.keep(cards=picker.cards, text=picker.text, entry=picker.entry is not None, sketch=picker.drawing)


class PadBody(Box):
    model: Pad

    def on_kv_post(self, _base: Any) -> None:
        pad = self.model
        self.ids.grid.add(KeyGroup(model=group, backwards=False) for group in pad.grid)
        self.ids.players.add(Key(model=player, stacked=True) for player in pad.players)
        self.ids.answers.arrange([Key(model=key) for key in pad.keys], math.ceil(len(pad.keys) / 2), theme.BAR)
        self.keep(players=pad.players)


class InvitationBody(Box):
    model: Invitation


class ResultsBody(Box):
    model: Results

    def on_kv_post(self, _base: Any) -> None:
        results = self.model
        colours = [theme.SEATS[card.seat] for card in results.cards]
        if results.note:
            note = Text(text=results.note, font=theme.SMALL, colour=theme.TEXT_TONES["warning"], align="centre")
            note.size_hint_y = 1.7
            self.ids.table.add_widget(note)
        names, label_share = ("", *(card.name for card in results.cards)), 0.3 + len(colours) * 0.2
        for line in (names, *results.lines):
            total, box = line is results.lines[-1], Box(spacing=u(4))
            box.size_hint_y = 1.6 if total else 1
            box.add_widget(Text(text=line[0], font=theme.SMALL, colour=theme.MUTED, size_hint_x=label_share))
            for figure, colour in zip(line[1:], colours, strict=True):
                strong = total or line is names
                font, ink = 44 if total else theme.BODY, colour if strong else theme.TEXT
                box.add_widget(Text(text=figure, font=font, bold=strong, colour=ink, align="centre"))
            self.ids.table.add_widget(box)
            if line is names and results.cards[0].drawing:
                walls = Box(spacing=u(4), size_hint_y=4)
                walls.add(
                    [Widget(size_hint_x=label_share), *(DrawingView(drawing=card.drawing) for card in results.cards)]
                )
                self.ids.table.add_widget(walls)
        self.ids.table.add(Key(model=choice, size_hint_y=1.7) for choice in results.choices)
        self.keep(chart=results.chart, headline=results.headline)
