"""The live picture: what has been found, what to change, dragged corners and taught colours."""

import math
from dataclasses import dataclass, replace
from functools import partial

from companion.games import FIRST_GAME
from companion.loop.commands import Do, SetCorners, TeachColours
from companion.loop.status import About, Camera, Status
from companion.match import Match
from companion.presenter import boards
from companion.presenter.advice import advice_words
from companion.presenter.context import Context
from companion.presenter.notices import notice_sentence
from companion.presenter.pages.new_game import choose_game, next_game
from companion.presenter.pages.phones import PHONE, invite, phone_camera, stop_filming
from companion.presenter.pages.ways import start_afresh
from companion.presenter.terms import terms_of
from companion.rules import GAMES, PLAYERS
from ui.model import Aim, Button, Outline, Point, Tone, View

TAUGHT_GAME = GAMES[FIRST_GAME]  # the one that is played with people's own counters
GLARE_RADIUS = 0.05  # of the picture's width
FIRST_CORNERS = ((0.08, 0.1), (0.38, 0.1), (0.38, 0.42), (0.08, 0.42))
BOARD_OFFSETS = ((0.0, 0.0), (0.54, 0.48), (0.54, 0.0), (0.0, 0.48))


def _shares(status: Status, points: tuple[Point, ...]) -> tuple[Point, ...]:
    width, height = status.picture_size or (1, 1)
    return tuple((round(float(x) / width, 3), round(float(y) / height, 3)) for x, y in points)


def ring(x: float, y: float, radius: float) -> tuple[Point, ...]:
    angles = (math.tau * step / 20 for step in range(20))
    return tuple((x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles)


def outlines(c: Context) -> tuple[Outline, ...]:
    status, found = c.status, []
    if status.picture_size is None:
        return ()
    if reading := status.reading:
        labelled = [(board, c.w.number(seat + 1)) for seat, board in enumerate(reading.boards)]
        for part, label in (*labelled, *((factory, "") for factory in reading.factories)):
            if len(part.outline):
                found.append(Outline(_shares(status, part.outline), label, "good" if part.clear else "warning"))
    for x, y in (advice.at for advice in status.advice if advice.at):
        found.append(Outline(_shares(status, ring(x, y, GLARE_RADIUS * status.picture_size[0])), "!", "alarm"))
    return tuple(found)


def _advice(c: Context) -> tuple[str, str, Tone]:
    w, status, reading = c.w, c.status, c.status.reading
    if status.camera is Camera.STARTING:
        return w("One moment"), w("The camera is starting."), "plain"
    if status.camera is Camera.LOST and status.settings.camera == PHONE:
        return w("No phone is filming"), w("Open the table's page on a phone, and choose “Use as camera”."), "warning"
    if status.camera is Camera.ENDED:
        return w("No camera"), w("The recording has ended."), "plain"
    if status.camera is Camera.LOST:
        return w("No camera"), w("Check its cable. Or start a new game and enter the moves by hand."), "alarm"
    if status.advice:
        return *advice_words(w, status.advice[0].code), "warning"
    if reading is None:
        return w("One moment"), w("Looking for the boards."), "plain"
    found = w.plural("{count} board", "{count} boards", len(reading.boards)) + "\n"
    found += w.plural("{count} factory", "{count} factories", len(reading.factories))
    then = w("The view is good.") if status.history else w("Deal, and the game starts by itself.")
    if len(reading.boards) < PLAYERS[0]:
        then = w("Lay out a board for each player.")
    return w(terms_of(reading.game).title), f"{found}\n{then}", "good"


def aiming(c: Context, leave: Button, other: Button | None = None) -> View:
    w, status = c.w, c.status
    headline, text, tone = _advice(c)
    new_game = c.button("new-game", w("New game"), partial(start_afresh, c), tone="primary")
    teachable = status.picture_size and (status.history.game if status.history else next_game(c)) is TAUGHT_GAME
    c.first = "back" if c.session.pages else "new-game"
    phone = None
    if c.visitor and c.visitor.filming:
        phone = c.button("stop-filming", w("Stop filming"), partial(stop_filming, c))
    elif status.camera is Camera.LOST and status.cameras:
        film = c.button("phone-camera", w("Use as camera"), partial(c.open, phone_camera))
        phone = film if c.visitor else c.button("phones", w("Phones"), partial(invite, c))
    corners = c.button("corners", w("Corners"), lambda: c.open(CornersPage.at(status)), enabled=status.picture_size)
    teach = c.button("teach", w("Colours"), partial(c.open, teaching)) if teachable else None
    phone = None if phone and teachable and not c.visitor else phone
    actions = leave, corners, teach, phone, other, None if c.session.pages else new_game
    return c.view("aiming", w("Aim the camera"), Aim(headline, text, tone, outlines(c)), *actions)


def _clockwise(corners: list[Point]) -> list[Point]:
    x, y = (sum(values) / 4 for values in zip(*corners, strict=True))
    return sorted(corners, key=lambda corner: math.atan2(corner[1] - y, corner[0] - x))


def _is_board_shaped(corners: list[Point]) -> bool:
    a = _clockwise(corners)
    turns = zip(a, a[1:] + a[:1], a[2:] + a[:2], strict=True)
    return all((q[0] - p[0]) * (r[1] - q[1]) - (q[1] - p[1]) * (r[0] - q[0]) > 0.001 for p, q, r in turns)


@dataclass
class CornersPage:
    handles: list[Point]  # four for each board

    @staticmethod
    def at(status: Status) -> "CornersPage":
        found = [board.outline for board in status.reading.boards] if status.reading else []
        known = [_shares(status, corners) for corners in status.calibration.corners or found if len(corners) == 4]
        page = CornersPage([corner for corners in known for corner in corners])
        while len(page.handles) < 4 * PLAYERS[0]:
            page.add()
        return page

    def add(self) -> None:
        right, down = BOARD_OFFSETS[len(self.handles) // 4]
        self.handles += [(x + right, y + down) for x, y in FIRST_CORNERS]

    def drag(self, handle: int, to: Point) -> None:
        if handle < len(self.handles):
            self.handles[handle] = to

    def remove(self) -> None:
        del self.handles[-4:]

    def __call__(self, c: Context) -> View | None:
        if c.status.picture_size is None:
            return None
        w, (width, height), count = c.w, c.status.picture_size, len(self.handles) // 4
        marked = [self.handles[4 * board : 4 * board + 4] for board in range(count)]
        corners = tuple(tuple((x * width, y * height) for x, y in _clockwise(board)) for board in marked)
        c.on_drag = self.drag
        text = w("Drag each ring to a corner of a player's board.") if count else w("The boards will be found unaided.")
        shaped = all(map(_is_board_shaped, marked))
        done, which, draft, game = [partial(c.submit, SetCorners(corners))], None, c.session.draft, next_game(c).name
        if c.status.history is None and count:  # corners alone do not say whose boards they are
            page = partial(choose_game, GAMES, game, partial(setattr, draft, "game"))
            which = c.button("game", w(terms_of(game).title), partial(c.open, page), tone="chosen")
            done.append(partial(c.submit, Do(Match.new_game, game, None, draft.names, draft.options.get(game, {}))))
        return c.view(
            "corners",
            w("Corners"),
            Aim(w("Mark the boards"), text, handles=tuple(self.handles)),
            c.back_button(),
            which,
            c.button("add", w("Add"), self.add, repeats=True, enabled=count < PLAYERS[-1]),
            c.button("remove", w("Remove"), self.remove, enabled=count),
            c.button("done", w("Done"), *done, c.back, tone="primary", enabled=shaped),
        )


def teaching(c: Context) -> View:
    w, status = replace(c.w, game=TAUGHT_GAME.name), c.status
    text = w("On one board, lay a counter of each colour in these rows. Your own marker, if any, goes in row 7.")
    tone: Tone = "plain"
    if failed := next((notice for notice in status.notices if notice.code is About.NOT_TAUGHT), None):
        text, tone = notice_sentence(w, failed), "warning"
    drawing = boards.numbered(w, TAUGHT_GAME.colours)
    forget = partial(c.submit, TeachColours(forget=True))
    c.first = "learn"
    return c.view(
        "teach",
        w("Teach the colours"),
        Aim(w("Your own counters"), text, tone, outlines(c), drawing=drawing),
        c.back_button(),
        c.button("forget", w("Kit colours"), forget, enabled=status.calibration.palette),
        c.button("learn", w("Learn"), partial(c.submit, TeachColours()), tone="primary", enabled=not status.teaching),
    )
