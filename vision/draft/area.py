"""Reading the factories and the centre, and knowing when an arm is in the way."""

from collections.abc import Collection, Sequence

import numpy as np

from vision.arrays import Array
from vision.draft.factory import MOST_RIM, WHOLE_RIM, Factory
from vision.draft.patch import Patch
from vision.draft.places import DraftPlaces
from vision.motion.steady import SteadyPicture
from vision.parts import Part

SEARCH_SECONDS = 1.0  # between searches for a factory that is not where it was
COVERED_SECONDS = 1.0  # between looks at a part that an arm lies over
MOST_OUT_OF_VIEW = 0.2  # of a factory
ARM_OVER, BARE_RIM = 0.6, 0.3  # shares of a factory and of its rim: with more arm and less rim, nothing is looked for
TOUCHED = 0.05  # of a factory. Less is too little hand to hide its rim
HAND_TO_RIM = 3.0  # a hand hides at most so many times the share of the rim that it hides of the factory
SPARE = 4  # pixels round what is read


class DraftArea(DraftPlaces):
    def read(self, view: SteadyPicture, white: Array, parts: Collection[Part], time: float, settled: bool) -> None:
        if self._backdrop is None:
            self.centre.saw(self.centre.reading.zones, time)
            return
        self._look(view, white, time, settled)
        unproven = [each for each in self.factories if each.home is not None]
        astray = self._read_factories(view, white, [each for each in self.factories if each in parts], time)
        if any(each.home is None for each in unproven):  # pieces lie on it, so the ring has a new shape
            self._lay()
            self._look(view, white, time, settled)
        if astray:
            self._follow(view, white, astray, time, settled)
        if self.centre in parts or (self.centre.stale and not self.centre.moving):
            self._read_centre(view, white, time)
        if self.watched and self._leftovers and all(part.reading.clear for part in self.parts):
            strays = self._leftovers.follow(view, white, self.factories, self.centre, time)
            if (strays := self.centre.at_its_edge() if strays is None else strays) is not None:
                pieces = np.vstack([self.centre.patch.spots[self.centre.owns(self.centre.patch.spots)], strays])
                self.centre.leftovers = np.vstack([self.centre.leftovers, strays])
                self._lay()
                self._look(view, white, time, settled)
                self.centre.patch.read(view.around(self.centre.patch.outline, SPARE), white)
                self.centre.learn_cloth(pieces)
                self._read_centre(view, white, time)
            self.centre.due = self.centre.due or self._leftovers.due

    def _look(self, view: SteadyPicture, white: Array, time: float, settled: bool) -> None:
        def skin(points: Array) -> Array:
            patch = Patch.with_context(self._layout, self.table, points.min(axis=0), np.ptp(points, axis=0))
            patch.read(view.around(patch.outline, SPARE), white)
            return patch.under_hand(points)

        assert self._backdrop is not None
        self._backdrop.look(view, white, time, settled, skin)

    def _read_factories(
        self, view: SteadyPicture, white: Array, factories: Sequence[Factory], time: float
    ) -> list[Factory]:
        """Returns those that are uncovered and yet not where they were."""
        backdrop, astray, plain = self._backdrop, list[Factory](), list[Factory]()
        assert backdrop is not None
        for factory in factories:
            factory.stale, spots = False, factory.samples
            picture, under_arm = view.around(factory.patch.outline, SPARE), backdrop.under_arm(spots)
            out_of_view = 1 - view.shows(self.table.pixels(spots)).mean() > MOST_OUT_OF_VIEW
            if self.watched and (
                out_of_view or (under_arm.mean() > ARM_OVER and factory.rim_share(picture) < BARE_RIM)
            ):
                factory.hide()
                factory.due = time + COVERED_SECONDS
                continue
            factory.patch.read(picture, white, backdrop.shade, pale_print=True)
            share = factory.rim_share(picture)
            # Bare wood passes for skin where a factory has been stacked away.
            vacant = not factory.colours and not len(factory.pieces())
            hand = not vacant and factory.patch.under_hand(spots).mean() > max(TOUCHED, (1 - share) / HAND_TO_RIM)
            if (hand or under_arm.mean() > TOUCHED) and share < WHOLE_RIM:
                factory.hide()
                factory.due = time + COVERED_SECONDS
            else:
                (astray if share < MOST_RIM else plain).append(factory)
        for factory in plain:
            factory.accept(time, self.factories)
        return astray

    def _follow(self, view: SteadyPicture, white: Array, astray: list[Factory], time: float, settled: bool) -> None:
        """Find the factories whose rims do not show: in place after all, pushed, or taken away."""
        for factory in [each for each in astray if each.away and not len(each.pieces())]:
            factory.leave(time)
            astray.remove(factory)
        if not astray:
            return
        if not settled and (any(part.moving for part in self.parts) or time < self._searched_at + SEARCH_SECONDS):
            for factory in astray:  # most likely a sleeve of the table's own colour
                factory.hide()
                factory.due = time + SEARCH_SECONDS / 4
            return
        picture, discs = self._nudged(view, astray) or self._ring(view)
        seen = self._match(discs, picture, time, astray)
        if self._backdrop and (moved := [each for each in self.factories if each.stale]):
            self._look(view, white, time, settled)
            astray = [each for each in astray if each not in moved] + self._read_factories(view, white, moved, time)
        for factory in astray:
            if factory in seen:  # it is there after all: shade or glare lies on its rim
                factory.rim_share(view.around(factory.patch.outline, SPARE), sure=True)
                factory.accept(time, self.factories)
            elif factory.away or not (factory.pieces()[:, -1] < 0.5).any():
                factory.leave(time)
            else:
                factory.lose(time)

    def _read_centre(self, view: SteadyPicture, white: Array, time: float) -> None:
        centre, backdrop = self.centre, self._backdrop
        assert backdrop is not None
        centre.stale = centre.moving
        if centre.can_be_read(backdrop.under_arm(centre.samples), time):
            centre.patch.read(view.around(centre.patch.outline, SPARE), white, backdrop.shade)
            dealt = all(each.reading.clear and each.colours.total() >= self._full for each in self.factories)
            fresh = dealt and self.watched and self.between_games and not self.short
            centre.accept(time, bare=fresh)
            if fresh and len(centre.leftovers):  # a new game may keep its centre elsewhere
                centre.leftovers, self._leftovers = np.zeros((0, 2)), None
                self._lay()
        centre.due = centre.due or (None if centre.in_view else time + COVERED_SECONDS)
