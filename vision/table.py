"""One table's boards, factories and centre: found once, then followed and read part by part."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from vision.arrays import Array, Picture
from vision.boards import advice
from vision.draft import ring
from vision.draft.area import Draft, Factory
from vision.games.layout import Board, Disc
from vision.games.search import Found, find_game
from vision.geometry.plane import Lens, Plane, project, rectangle
from vision.palette import Palette
from vision.parts import Part, Seat
from vision.reading import Advice, Reading, Zone

MOST_BOARDS = 4
AROUND_BOARDS_MM = 420.0  # how far from the boards' middle the ring may be, when they all stand on one side of it
AROUND_RING_MM = 110.0
IN_PLACE_MM = 1.5
GONE_SECONDS = 5.0  # between games, a part unseen for this long has been put away


class Table:
    def __init__(self, found: Found, game: str | None) -> None:
        layout, boards, picture = found.layout, found.boards, found.picture
        self.components, self._layout, self._game, self.optics = found.components, layout, game, found.optics
        self.shape = picture.shape
        self._lens = Lens.fit([board.homography for board in boards], *picture.shape[1::-1])
        self.seats = [self._seat(board, picture) for board in boards[:MOST_BOARDS]]
        self.draft = Draft(layout)
        self.watched = False  # a game is being played on it. A lone picture may be of anything
        self.version = 0  # goes up whenever a part changes its place
        self._extras: Mapping[str, Zone] = {}
        self._extras_due = True  # they change between rounds, so they are read after each deal
        self._advice: list[Advice] = []
        self._advised_at: float | None = None  # the level of white then
        self._seat_clockwise()
        self.find_factories(picture, 0.0, everywhere=True)

    @staticmethod
    def find(
        picture: Picture, game: str | None = None, palette: Palette | None = None, corners: Sequence[Array] = ()
    ) -> "Table | None":
        """The game in this picture. `corners` mark boards that cannot be found without help."""
        found = find_game(picture, game, palette, corners)
        return Table(found, game) if found else None

    @property
    def parts(self) -> list[Part]:
        return [*self.seats, *self.draft.factories, self.draft.centre]

    @property
    def _expected(self) -> int:
        return self.components.factories(max(len(self.seats), 2))

    @property
    def short_of_factories(self) -> bool:
        return len(self.draft.factories) < self._expected

    @property
    def between_games(self) -> bool:
        return all(seat.bare for seat in self.seats if seat.lost_since is None)

    def _seat(self, board: Board, picture: Picture) -> Seat:
        return Seat(board, picture, self._lens, self._layout.piece_height)

    def _survey(self) -> None:
        self.plane = Plane.under([(seat.plane.homography, seat.board.size) for seat in self.seats], self._lens)

    def _seat_clockwise(self) -> None:
        self._survey()
        middles = self.plane.millimetres([seat.reading.at for seat in self.seats])
        self.seats = [self.seats[index] for index in ring.clockwise(middles)]

    def search(self, picture: Picture, time: float) -> bool:
        """Look at the whole picture again, for boards that are new or lost. Say whether it shows any."""
        boards = self._layout.find_boards(picture)
        if not boards:
            return False
        old = self.plane.millimetres([seat.reading.at for seat in self.seats])
        new = self.plane.millimetres(np.array([_middle(board) for board in boards]))
        pairs = ring.pair_up(old, new, 90.0)
        lost = [index for index, seat in enumerate(self.seats) if seat.lost_since is not None and index not in pairs]
        spare = [index for index in range(len(boards)) if index not in pairs.values()]
        pairs |= {lost[a]: spare[b] for a, b in ring.pair_up(old[lost], new[spare], np.inf).items()}
        changed = False
        for index, seat in enumerate(self.seats):
            if seat.lost_since is not None and index in pairs:
                seat.found_at(picture, boards[pairs[index]].homography)
                changed = True
        seats = [seat for seat in self.seats if not self._put_away(seat, time)]
        seats += [self._seat(board, picture) for index, board in enumerate(boards) if index not in pairs.values()]
        if seats and seats[:MOST_BOARDS] != self.seats:
            self.seats, changed = seats[:MOST_BOARDS], True
            self._lens = Lens.fit([seat.plane.homography for seat in self.seats], *picture.shape[1::-1])
            for seat in self.seats:
                seat.refocus(self._lens)
            self._seat_clockwise()
        if changed or self.short_of_factories or any(each.lost_since is not None for each in self.draft.factories):
            self.find_factories(picture, time, everywhere=True, force=changed)
        return True

    def _put_away(self, part: Part, time: float) -> bool:
        return part.lost_since is not None and time - part.lost_since >= GONE_SECONDS and self.between_games

    def find_factories(self, picture: Picture, time: float, everywhere: bool, force: bool = False) -> set[Part]:
        """Look for the factories again, keeping their order. Return those that were seen."""
        known = self.draft.factories
        self._survey()
        boards = [self.plane.millimetres(seat.outline) for seat in self.seats]
        old = self.plane.millimetres([factory.reading.at for factory in known])
        if everywhere or not known:
            reach = AROUND_BOARDS_MM + (150 if len(boards) == 1 else 0)
            low, high = np.full(2, -reach), np.full(2, reach)
        else:
            low, high = old.min(axis=0) - AROUND_RING_MM, old.max(axis=0) + AROUND_RING_MM
        found = self._layout.find_factories(picture, self.plane, (low[0], low[1]), (high[0] - low[0], high[1] - low[1]))
        discs = ring.the_ring(found, boards, self._expected)
        mats = [disc for disc in discs if disc.is_centre]
        discs = [disc for disc in discs if not disc.is_centre]
        new = np.array([disc.centre for disc in discs]).reshape(-1, 2)
        shift = ring.common_shift(old, new)
        pairs = ring.pair_up(old + shift, new, np.inf if len(old) == len(new) else ring.PUSHED_MM)
        seen: set[Part] = {known[index] for index in pairs}
        factories = [each for each in known if each in seen or not self._put_away(each, time)]
        fresh = [disc for index, disc in enumerate(discs) if index not in pairs.values()]
        if not (self.short_of_factories or self.between_games) or len(seen) < len(factories):
            fresh = []  # a coaster set down beside a game in progress is no factory
        moved = any(np.linalg.norm(old[a] - new[b]) > IN_PLACE_MM for a, b in pairs.items())
        if not (force or moved or fresh or factories != known or not self.version):
            return seen
        for index, factory in enumerate(known):
            x, y = old[index] + shift
            disc = discs[pairs[index]] if index in pairs else Disc((x, y), factory.radius)
            factory.put(picture, self.plane, disc, seen=index in pairs)
        for disc in fresh:
            factories.append(Factory(self._layout))
            factories[-1].put(picture, self.plane, disc)
        self.draft.factories = factories
        kept = [Disc((mat.centre[0] + shift[0], mat.centre[1] + shift[1]), mat.radius) for mat in self.draft.mats]
        self.draft.lay(self.plane, mats or kept, boards)
        self.version += 1
        return seen

    def read(self, picture: Picture, parts: Collection[Part], time: float, settled: bool, calm: bool = True) -> None:
        """Read these parts, following any that have moved. Only on a `calm` table is a missing one searched for."""
        moved = [seat.read(picture, time, calm) for seat in self.seats if seat in parts]
        if any(moved):
            self.version += 1
        if sum(moved) >= min(2, len(self.seats)):  # then it was the camera that moved
            self.find_factories(picture, time, everywhere=False)
        whites = [seat.board.white() for seat in self.seats if seat.reading.zones and seat.lost_since is None]
        if not whites:
            for part in (*self.draft.factories, self.draft.centre):
                part.hide()
            return
        white = np.median(whites, axis=0)
        if any(not isinstance(part, Seat) for part in parts):
            self._read_draft(picture, white, parts, time, settled, calm)
            self._extras_due |= settled or all(factory.reading.heap.pieces() for factory in self.draft.factories)
        if self._extras_due and calm:
            self._extras, self._extras_due = self._layout.extras(picture, self.plane), False
        level = float(white.max())
        if any(moved) or self._advised_at is None or abs(level - self._advised_at) > 0.1 * level:
            self._advice, self._advised_at = advice.about_boards(picture, self.seats), level

    def _read_draft(
        self, picture: Picture, white: Array, parts: Collection[Part], time: float, settled: bool, calm: bool
    ) -> None:
        self.draft.starting = self.watched and not self.short_of_factories and self.between_games
        astray = self.draft.read(picture, white, parts, time, settled)
        if not calm:  # most likely a sleeve of the table's own colour
            for factory in astray:
                factory.hide()
            return
        seen: set[Part] = {factory for factory in astray[:2] if self._in_place(picture, factory)}
        if len(seen) < len(astray):
            before = self.version
            seen = self.find_factories(picture, time, everywhere=False)
            if self.version != before:
                astray = self.draft.read(picture, white, parts, time, settled)
        for factory in astray:
            if factory in seen:  # it is there after all: shade or glare lies on its rim
                factory.rim_share(picture, sure=True)
                self.draft.accept([factory], time)
            else:
                factory.lose(time)

    def _in_place(self, picture: Picture, factory: Factory) -> bool:
        middle = self.plane.millimetres([factory.reading.at])[0]
        discs = self._layout.find_factories(picture, self.plane, (middle[0] - 10, middle[1] - 10), (20, 20))
        return any(np.linalg.norm(middle - disc.centre) <= IN_PLACE_MM for disc in discs)

    def reading(self, time: float, still: bool, settled: bool) -> Reading:
        game = self._game or Counter(seat.board.game for seat in self.seats).most_common(1)[0][0]
        missing = [Advice("factories-missing")] if self.short_of_factories else []
        hidden = [Advice("hidden", seat.reading.at) for seat in self.seats if seat.long_hidden]
        return Reading(
            time,
            game,
            tuple(seat.reading for seat in self.seats),
            tuple(factory.reading for factory in self.draft.factories),
            self.draft.centre.reading,
            still,
            settled,
            self._extras,
            (*self._advice, *missing, *hidden[:1]),
        )


def _middle(board: Board) -> Array:
    middle: Array = project(board.homography, rectangle(*board.size)[2] / 2)[0]
    return middle


def read_picture(picture: Picture, game: str | None = None, palette: Palette | None = None) -> Reading | None:
    """Find and read everything in one picture; None if it shows no board."""
    table = Table.find(picture, game, palette)
    if table is None:
        return None
    table.read(table.optics.corrected(picture), table.parts, 0.0, settled=True)
    return table.reading(0.0, still=True, settled=True).placed(table.optics.to_camera)
