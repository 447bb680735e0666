"""Where the factories and the centre lie: finding the factories, following them, and keeping their order."""

from collections.abc import Collection, Sequence

import numpy as np

from vision.arrays import Array, Picture
from vision.draft import ring
from vision.draft.backdrop import Backdrop
from vision.draft.centre import Centre
from vision.draft.factory import Factory
from vision.draft.leftovers import Leftovers
from vision.geometry.plane import Plane
from vision.layout import Disc, Layout
from vision.motion.change import Movement
from vision.motion.steady import SteadyPicture
from vision.parts import Part

AROUND_BOARDS_MM = 420.0  # how far from the boards' middle the ring may be, when they all stand on one side of it
BEYOND_ONE_BOARD_MM = 150.0
AROUND_RING_MM = 110.0
BACKDROP_MM = 25.0  # beyond the factories
IN_PLACE_MM = 1.5
NUDGE_MM, MOST_NUDGED = 25.0, 2  # with more factories astray, the whole ring may have been pushed
GONE_SECONDS = 5.0  # between games, a part unseen for this long has been put away


class DraftPlaces:
    def __init__(self, layout: Layout, table: Plane, full: int) -> None:
        """`full` is how many pieces a factory is dealt."""
        self._layout, self.table, self._full = layout, table, full
        self.factories: list[Factory] = []
        self.centre = Centre(layout)
        self.mats: list[Disc] = []
        self.expected = 0  # factories
        self.between_games = True  # the boards are bare
        self.watched = False  # a game is being played on it. A lone picture may be of anything
        self._backdrop: Backdrop | None = None
        self._leftovers: Leftovers | None = None
        self._searched_at = -np.inf

    @property
    def parts(self) -> list[Part]:
        return [*self.factories, self.centre]

    @property
    def short(self) -> bool:
        return len(self.factories) < self.expected

    def reframe(self, table: Plane) -> None:
        """The same millimetres, in another view."""
        self.table = table
        for factory in self.factories:
            factory.put(table, factory.disc)
        if self._backdrop and self._leftovers:
            self._backdrop.table = self._leftovers.table = table
            self.centre.put(table, self.factories, self.mats)

    def find(self, picture: Picture, time: float, table: Plane | None = None) -> None:
        """Look for the factories all over the table. With `table`, those are the millimetres from now on."""
        self._match(self._anywhere(picture, table or self.table), picture, time, table=table)

    def _match(
        self,
        discs: Sequence[Disc],
        picture: Picture,
        time: float,
        astray: Collection[Factory] = (),
        table: Plane | None = None,
    ) -> set[Factory]:
        """Take these discs for the factories, keeping their order, and return those that were seen.

        `astray` ones have just left their places.
        """
        in_use = self.table.pixels(self.centre.places_in_use)
        homes = self.table.pixels(np.array([each.known_place for each in self.factories]))
        known, self.table, self._searched_at = self.factories, table or self.table, time
        old = self.table.millimetres([factory.reading.at for factory in known])
        mats, discs = [disc for disc in discs if disc.is_centre], [disc for disc in discs if not disc.is_centre]
        new = np.array([disc.centre for disc in discs]).reshape(-1, 2)
        homes = self.table.millimetres(homes)
        shift = ring.common_shift(homes, new)  # not of where they lie: those in a stack would agree on any shift
        homes = homes + shift
        # A factory that was taken away may come back anywhere. If all are there, so may one that has left its place.
        gone = [each in astray or each.lost_since is not None or table is not None for each in known]
        loose = [a for a, each in enumerate(known) if each.sought or (gone[a] and len(old) == len(new))]
        pairs, far = ring.pair_up_anywhere(homes, new, loose)
        for index, factory in enumerate(known):
            factory.home = homes[index] if index in far or (index not in pairs and factory.home is not None) else None
        seen = {known[index] for index in pairs}
        factories = [each for each in known if each in seen or not self._put_away(each, time)]
        fresh = [disc for index, disc in enumerate(discs) if index not in pairs.values()]
        if not (self.short or self.between_games) or len(seen) < len(factories):
            fresh = []  # a coaster set down beside a game in progress is no factory
        moved = {a for a, b in pairs.items() if known[a].away or np.linalg.norm(old[a] - new[b]) > IN_PLACE_MM}
        if not (table or moved or fresh or factories != known):
            return seen
        for index, factory in enumerate(known):
            x, y = old[index] + shift
            if index in moved or (table and index in pairs):
                factory.put(self.table, discs[pairs[index]], picture)
            elif table or shift.any():
                factory.put(self.table, Disc((x, y), factory.radius))
        for disc in fresh:
            factories.append(Factory(self._layout))
            factories[-1].put(self.table, disc, picture)
        self.factories = factories
        self.mats = mats or [Disc((m.centre[0] + shift[0], m.centre[1] + shift[1]), m.radius) for m in self.mats]
        if table or np.linalg.norm(shift) > IN_PLACE_MM:
            self._leftovers = self._backdrop = None
        self.centre.leftovers = self.table.millimetres(in_use) + shift
        self._lay()
        return seen

    def changed_at_a_home(self, change: Movement) -> bool:
        """Whether a factory that is still sought may have come back. Its old place may by now be in the centre."""
        return any(
            change.near(self.table.pixels(each.home), np.ptp(each.outline[:, 0]) / 2).any()
            for each in self.factories
            if each.home is not None
        )

    def _within(self, picture: Picture, table: Plane, low: Array, high: Array) -> list[Disc]:
        found = self._layout.find_factories(picture, table, (low[0], low[1]), (high[0] - low[0], high[1] - low[1]))
        return ring.the_ring(found, self.centre.boards, self.expected)

    def _anywhere(self, picture: Picture, table: Plane) -> list[Disc]:
        """Round the boards first. A ring that is short may go on beyond there, so then round what was found of it."""
        reach = np.full(2, AROUND_BOARDS_MM + (BEYOND_ONE_BOARD_MM if len(self.centre.boards) == 1 else 0))
        discs = self._within(picture, table, -reach, reach)
        places = np.array([disc.centre for disc in discs if not disc.is_centre]).reshape(-1, 2)
        if not 0 < len(places) < self.expected or np.abs(places).max() < reach[0] - ring.NEIGHBOURS * discs[0].radius:
            return discs
        middle = places.mean(axis=0)
        return max(discs, self._within(picture, table, middle - reach, middle + reach), key=len)

    def _put_away(self, factory: Factory, time: float) -> bool:
        gone = factory.away and time - factory.reading.time >= GONE_SECONDS
        return gone and self.between_games and len(self.factories) > self.expected

    def _lay(self) -> None:
        """Mark out the centre, once the factories have their places."""
        if not self.factories:
            self._backdrop = self._leftovers = None
            return
        self.centre.put(self.table, self.factories, self.mats)
        reach = self.factories[0].radius + BACKDROP_MM
        spots = np.vstack([self.centre.shape, *(factory.centre for factory in self.factories)])
        low, high = spots.min(axis=0) - reach, spots.max(axis=0) + reach
        self._backdrop = Backdrop(self.table, (low[0], low[1]), (high[0] - low[0], high[1] - low[1]), self._backdrop)
        self._leftovers = self._leftovers or Leftovers(self._layout, self.table, self.factories)

    def _nudged(self, view: SteadyPicture, astray: Sequence[Factory]) -> tuple[Picture, list[Disc]] | None:
        """The ring, if these few are all that have moved, and only as far as one does that is tipped and put back."""
        if len(astray) > MOST_NUDGED:
            return None
        discs = {each: each.disc for each in self.factories if not each.away and each.lost_since is None}
        for factory in astray:
            picture, (x, y) = view.around(factory.outline, float(np.ptp(factory.outline, axis=0).max())), factory.centre
            found = self._layout.find_factories(picture, self.table, (x - NUDGE_MM, y - NUDGE_MM), (2 * NUDGE_MM,) * 2)
            near = [disc for disc in found if np.linalg.norm(factory.centre - disc.centre) <= NUDGE_MM]
            if not near:
                return None
            discs[factory] = near[0]
        return picture, list(discs.values())

    def _ring(self, view: SteadyPicture) -> tuple[Picture, list[Disc]]:
        """The discs in and about the ring, with a picture that shows them."""
        middles, picture = np.array([factory.centre for factory in self.factories]), view.whole()
        low, high = middles.min(axis=0) - AROUND_RING_MM, middles.max(axis=0) + AROUND_RING_MM
        return picture, self._within(picture, self.table, low, high)
