"""One table's boards, factories and centre: found once, then followed and read part by part."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.boards import advice
from vision.boards.seat import Seat
from vision.draft import ring
from vision.draft.area import DraftArea
from vision.draft.places import GONE_SECONDS
from vision.games.search import Found, find_game
from vision.geometry.plane import Lens, Plane, project, rectangle
from vision.layout import BoardReader
from vision.motion.steady import SteadyPicture
from vision.palette import Palette
from vision.parts import Part
from vision.reading import Advice, Reading, Zone

MOST_BOARDS = 4
SAME_PLACE_MM = 90.0
AHEAD_MM = 80.0  # enough to order an uneven row of boards, and too little to leave a ring of them
PUSHED_SHARE = 0.08  # of a board's side
OVERLAP = 0.3  # of its area: the most by which a new board may lie over the others
EXTRAS_SECONDS = 30.0  # a shared board is read after each deal, and this often in case a deal was missed
OTHER_LIGHT = 0.25  # the change in white after which the advice is worked out anew


class Table:
    def __init__(self, found: Found, game: str | None) -> None:
        self.components, self._layout, self.optics, self._game = found.components, found.layout, found.optics, game
        self.shape = found.picture.shape
        self._lens = Lens.fit([board.homography for board in found.boards], *self.shape[1::-1])
        self.seats = [self._seat(board, found.picture) for board in found.boards[:MOST_BOARDS]]
        self._extras: Mapping[str, Zone] = {}
        self._extras_due = 0.0
        self._advice: list[Advice] = []
        self._advised_at: float | None = None  # the level of white then
        self.draft = DraftArea(self._layout, self._surveyed(), self.components.pieces)
        self._seat_clockwise(found.picture, 0.0)

    @staticmethod
    def find(
        picture: Picture, game: str | None = None, palette: Palette | None = None, corners: Sequence[Array] = ()
    ) -> "Table | None":
        """The game in this picture. `corners` mark boards that cannot be found without help."""
        found = find_game(picture, game, palette, corners)
        return Table(found, game) if found else None

    @property
    def parts(self) -> list[Part]:
        return [*self.seats, *self.draft.parts]

    @property
    def plane(self) -> Plane:
        return self.draft.table

    @property
    def between_games(self) -> bool:
        return all(seat.bare for seat in self.seats if seat.lost_since is None)

    @property
    def short_of_boards(self) -> bool:
        """There are factories for more players than have been found."""
        return len(self.seats) < 2 or len(self.draft.factories) >= self.draft.expected + 2

    @property
    def may_gain_a_board(self) -> bool:
        return len(self.seats) < MOST_BOARDS and (self.between_games or self.short_of_boards)

    # Where things are

    def _seat(self, board: BoardReader, picture: Picture) -> Seat:
        return Seat(board, picture, self._lens, self._layout.piece_height, self.components.heaps)

    def _surveyed(self) -> Plane:
        return Plane.under([(seat.plane.homography, seat.board.size) for seat in self.seats], self._lens)

    def _mark_boards(self, plane: Plane) -> None:
        self.draft.centre.boards = [plane.millimetres(seat.outline) for seat in self.seats]

    def _seat_clockwise(self, picture: Picture, time: float) -> None:
        plane = self._surveyed()
        self.seats = [
            self.seats[i] for i in in_turn(self.seats[0].board.size, [seat.plane.homography for seat in self.seats])
        ]
        self.draft.expected = self.components.factories(max(len(self.seats), 2))
        self._mark_boards(plane)
        self.draft.find(picture, time, table=plane)

    def reframe(self, homography: Array, shape: tuple[int, ...]) -> None:
        """Go on in another view, to whose pixels `homography` leads from the present ones. Parts keep their order."""
        places = [homography @ seat.plane.homography for seat in self.seats]
        self.shape, self._lens, self._advised_at = shape, Lens.fit(places, *shape[1::-1]), None
        for seat, place in zip(self.seats, places, strict=True):
            seat.put(place, self._lens)
            seat.stale = True
        self.draft.reframe(Plane.seen(homography @ self.plane.homography, self._lens))

    def find_boards(self, picture: Picture) -> Sequence[BoardReader]:
        return self._layout.find_boards(picture)

    def view_of(self, boards: Sequence[BoardReader], likeness: Callable[[Array], float]) -> Array | None:
        """The homography to a view, from anywhere, that shows these boards. The players keep their order round the
        table, so there are as many ways to match them as there are seats. `likeness` says which looks most right."""
        if len(boards) != len(self.seats):
            return None
        order = in_turn(boards[0].size, [board.homography for board in boards])
        corners = rectangle(*boards[0].size)
        new = [project(boards[index].homography, corners) for index in order]
        old = np.vstack([seat.plane.pixels(corners) for seat in self.seats])
        ways = []
        for places in (np.vstack(new[turn:] + new[:turn]) for turn in range(len(new))):
            if (way := cv2.findHomography(old, places)[0]) is not None:
                ways.append((np.linalg.norm(project(np.linalg.inv(way), places) - old, axis=1).mean(), way))
        # A board may have been pushed meanwhile, so the best fit need not be the right one.
        enough = (
            min((miss for miss, _ in ways), default=0.0) + PUSHED_SHARE * np.ptp(self.seats[0].outline, axis=0).min()
        )
        return max((way for miss, way in ways if miss <= enough), key=likeness, default=None)

    def update(self, picture: Picture, boards: Sequence[BoardReader], time: float) -> None:
        """Take in the boards that a search of the whole picture found: lost ones again, or new ones."""
        old = self.plane.millimetres([seat.reading.at for seat in self.seats])
        new = self.plane.millimetres(np.array([_middle(board) for board in boards]))
        pairs = ring.pair_up(old, new, SAME_PLACE_MM)
        lost = [index for index, seat in enumerate(self.seats) if seat.lost_since is not None and index not in pairs]
        spare = [index for index in range(len(boards)) if index not in pairs.values()]
        pairs |= {lost[a]: spare[b] for a, b in ring.pair_up(old[lost], new[spare], np.inf).items()}
        for index, seat in enumerate(self.seats):
            if seat.lost_since is not None and index in pairs:
                seat.found_at(picture, boards[pairs[index]].homography)
                self._advised_at = None
        seats = [seat for seat in self.seats if not self._put_away(seat, time)]
        # A board that is not where it was, with a hand on it, may be on its way to where a new one seems to be.
        astray = any(
            index not in pairs and not seat.reading.clear for index, seat in enumerate(self.seats) if seat in seats
        )
        if self.may_gain_a_board and not astray:
            others = (board for index, board in enumerate(boards) if index not in pairs.values())
            seats += [self._seat(board, picture) for board in others if not _lies_over(board, seats)]
        if seats and seats[:MOST_BOARDS] != self.seats:
            self.seats = seats[:MOST_BOARDS]
            self.reframe(np.eye(3), self.shape)
            self._seat_clockwise(picture, time)
        else:
            self._mark_boards(self.plane)

    def _put_away(self, seat: Seat, time: float) -> bool:
        return seat.lost_since is not None and time - seat.lost_since >= GONE_SECONDS and self.between_games

    # What is on them

    def read(self, picture: Picture | SteadyPicture, parts: Collection[Part], time: float, settled: bool) -> None:
        """Read these parts, following any that have moved."""
        view = picture if isinstance(picture, SteadyPicture) else SteadyPicture.of(picture)
        for part in parts:
            part.stale, part.read_at, part.due = part.moving, time, None
        moved = [seat.read(view, time, settled) for seat in self.seats if seat in parts]
        if any(moved):
            self._mark_boards(self.plane)
        whites = [seat.board.white() for seat in self.seats if seat.reading.zones and seat.lost_since is None]
        if not whites:
            for part in self.draft.parts:
                part.hide()
            return
        white = max(whites, key=np.sum) if len(whites) < 3 else np.median(whites, axis=0)  # one may lie in shadow
        factories = self.draft.factories
        if any(not isinstance(part, Seat) for part in parts):
            self.draft.between_games = self.between_games
            self.draft.read(view, white, parts, time, settled)
            if settled or all(factory.colours for factory in factories):
                self._extras_due = time
        if self.components.extras and time >= self._extras_due and not any(part.moving for part in self.draft.parts):
            self._extras, self._extras_due = self._layout.extras(view.whole(), self.plane), time + EXTRAS_SECONDS
        level = float(white.max())
        if any(moved) or self._advised_at is None or abs(level - self._advised_at) > OTHER_LIGHT * level:
            self._advice, self._advised_at = advice.about_boards(view, self.seats), level

    def advice(self, time: float) -> tuple[Advice, ...]:
        missing = [Advice("factories-missing")] if self.draft.short else []
        hidden = [Advice("hidden", seat.reading.at) for seat in self.seats if seat.long_hidden(time)]
        return (*self._advice, *missing, *hidden[:1])

    def reading(self, time: float, still: bool, settled: bool) -> Reading:
        game = self._game or Counter(seat.board.game for seat in self.seats).most_common(1)[0][0]
        return Reading(
            time,
            game,
            tuple(seat.reading for seat in self.seats),
            tuple(factory.reading for factory in self.draft.factories),
            self.draft.centre.reading,
            still,
            settled,
            self._extras,
            self.advice(time),
        )


def _middle(board: BoardReader) -> Array:
    middle: Array = project(board.homography, rectangle(*board.size)[2] / 2)[0]
    return middle


def in_turn(size: Point, homographies: Sequence[Array]) -> list[int]:
    """Clockwise, round a point a little ahead of the boards: round their own middle, a row of them has no order."""
    spots = rectangle(*size)[2] / 2 - np.array([(0, 0), (0, AHEAD_MM)])
    middles, ahead = np.stack([project(homography, spots) for homography in homographies], axis=1)
    return ring.clockwise(middles, ahead.mean(axis=0))


def _lies_over(board: BoardReader, seats: Sequence[Seat]) -> bool:
    """Two boards side by side can pass for a third, made of half of each."""
    outline = project(board.homography, rectangle(*board.size)).astype(np.float32)
    known = (seat.outline.astype(np.float32) for seat in seats if seat.lost_since is None)
    return sum(cv2.intersectConvexConvex(outline, other)[0] for other in known) > OVERLAP * cv2.contourArea(outline)


def read_picture(picture: Picture, game: str | None = None, palette: Palette | None = None) -> Reading | None:
    """Find and read everything in one picture; None if it shows no board, or has no colour to read it by."""
    found = find_game(picture, game, palette)
    if found is None or advice.colourless(picture, or_tinted=True):
        return None
    table = Table(found, game)
    table.read(found.picture, table.parts, 0.0, settled=True)
    reading = table.reading(0.0, still=True, settled=True)
    return reading if found.optics.plain else reading.placed(found.optics.to_camera)
