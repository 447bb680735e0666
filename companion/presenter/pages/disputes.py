"""For players who doubt a flag: the camera's close-up, and saying that the camera is wrong."""

import math
from dataclasses import dataclass
from functools import partial

from companion.history.flags import Flag
from companion.loop.commands import Do
from companion.loop.status import Status
from companion.match import Match
from companion.presenter.boards.table import board_of, source_of
from companion.presenter.context import Context
from companion.presenter.flags import flag_fault, flag_source
from companion.presenter.pages.aiming import ring
from companion.presenter.pages.entry import MoveEntry
from companion.presenter.pages.moves import deal_correction
from companion.presenter.violations import TITLES
from companion.presenter.words import capital
from companion.rules import Code, Phase, State
from companion.rules.state import row_of
from ui.model import Aim, Button, Outline, Point, Prompt, View
from vision.reading import PartReading

MARGIN = 0.12  # round the part, as a share of its longer side
GRAIN = 50  # the close-up moves in steps of one in so many, and so not with every tremor
NO_MOVE = (Code.MISDEAL, Code.UNEXPLAINED, Code.WRONG_WALL_CELL)


def _part(status: Status, flag: Flag) -> PartReading | None:
    source = flag_source(flag)
    part = board_of(status, flag.player) if flag.player is not None else None
    part = part or (None if source is None else source_of(status, source))
    return part if part and len(part.outline) and status.picture_size else None


def _doubted(c: Context, flag: Flag, part: PartReading) -> list[tuple[Point, ...]]:
    """A ring round each tile that the flag blames. Where a row has no order, that is each of its colour."""
    if flag.player is None:
        return [part.outline]
    spots, seen, zones = part.spots(), dict(flag.seen), c.history.game.zones
    blamed = {(row_of(cell), seen.get(cell)) for cell in flag.wrong}

    def is_blamed(zone: str, row: int, column: int) -> bool:
        if zone not in zones or zones[zone].ordered:
            return (zone, row, column) in flag.wrong
        read = part.zones[zone]
        return column < read.visible.shape[1] and ((zone, row), read.best(row, column)) in blamed

    rings = []
    for cell, (x, y) in spots.items():
        if is_blamed(*cell):
            radius = 0.7 * min((math.dist((x, y), at) for other, at in spots.items() if other != cell), default=0.0)
            rings.append(ring(x, y, radius))
    return rings


@dataclass
class CloseUp:
    """The live picture of what is flagged. It closes with its flag."""

    raised: float

    def __call__(self, c: Context) -> View | None:
        w, flag, size = c.w, c.status.flag, c.status.picture_size
        if flag is None or flag.time != self.raised or size is None or (part := _part(c.status, flag)) is None:
            return None
        axes = list(zip(*part.outline, strict=True))
        margin = MARGIN * max(max(axis) - min(axis) for axis in axes)
        sides = list(zip(axes, size, strict=True))
        left, top = (min(GRAIN - 1, max(0, math.floor((min(a) - margin) / side * GRAIN))) / GRAIN for a, side in sides)
        right, bottom = (max(1, min(GRAIN, math.ceil((max(a) + margin) / side * GRAIN))) / GRAIN for a, side in sides)

        (start_x, start_y), (end_x, end_y) = part.outline[:2]  # a board's top edge
        turns = round(math.atan2(end_y - start_y, end_x - start_x) / (math.pi / 2)) % 4 * (flag.player is not None)

        def share(x: float, y: float) -> Point:
            across, down = (x / size[0] - left) / (right - left), (y / size[1] - top) / (bottom - top)
            for _ in range(turns):
                across, down = down, 1 - across
            return round(float(across), 3), round(float(down), 3)

        rings = tuple(Outline(tuple(share(*at) for at in own), tone="alarm") for own in _doubted(c, flag, part))
        body = Aim(
            w(TITLES[flag.code]),
            capital(flag_fault(w, flag)),
            "alarm",
            rings,
            crop=(left, top, right, bottom),
            turns=turns,
        )
        subtitle = "" if flag.player is None else w.name(flag.player)
        return c.view("close-up", w("Close-up"), body, c.back_button(), denial_button(c, flag), subtitle=subtitle)


def close_up_button(c: Context, flag: Flag) -> Button | None:
    return c.button("close-up", c.w("Close-up"), partial(c.open, CloseUp(flag.time))) if _part(c.status, flag) else None


def denial_button(c: Context, flag: Flag) -> Button:
    return c.button("camera-wrong", c.w("Camera is wrong"), partial(c.open, partial(_denial, flag.time)))


def _true_move(state: State, c: Context) -> View | None:
    """It closes once the game has gone on, whoever entered the move."""
    if c.status.history is None or c.history.state != state or state.phase is not Phase.DRAFT:
        return None
    entry: MoveEntry = c.kept("true-move", state, lambda: MoveEntry(state))
    return entry.show(c, c.back_button())


def _denial(raised: float, c: Context) -> View | None:
    w, flag = c.w, c.status.flag
    if flag is None or flag.time != raised:
        return None
    deny, choices, rounds = (partial(c.submit, Do(Match.deny_flag)), c.home), [], c.history.rounds
    nothing = w("The table is as it should be")
    if flag.code not in NO_MOVE and flag.player is not None:
        enter = partial(c.open, partial(_true_move, c.history.state))
        choices.append(c.button("enter", w("Enter the move that was made"), *deny, enter))
        nothing = w("Nobody has moved")
    elif flag.code is Code.MISDEAL and rounds and rounds[-1].scores is None and rounds[-1].deal_index is not None:
        correct = partial(c.open, deal_correction(c.history, rounds[-1]))
        choices.append(c.button("enter", w("Enter the deal as it was"), *deny, correct))
    choices.append(c.button("deny", nothing, *deny))
    text = w("The flag is taken down, and no mistake is recorded.")
    body = Prompt(w("What really happened?"), text, choices=tuple(choices), tone="primary")
    return c.view("camera-wrong", w("Camera is wrong"), body, c.back_button())
