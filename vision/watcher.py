"""Frames to readings, in three tiers.

A tiny frame, with the camera's motion and the light taken out, says what moved. What has come to rest is read again,
alone. The whole picture is searched only at the start, and when a part is lost or something large has been set down.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2

from vision.arrays import Array, Picture
from vision.boards.advice import colourless
from vision.frame import Frame
from vision.games.search import find_game
from vision.geometry.optics import Optics
from vision.motion.camera import SteadyCamera
from vision.motion.change import Movement, Regions, moved
from vision.motion.takes import TakeCheck
from vision.palette import Palette
from vision.reading import Advice, Reading
from vision.table import Table

STEP_SECONDS = 0.14  # frames closer than this are skipped: between them, a slow hand would look still
DRIFT_SECONDS = 2.0  # how often the table is compared with an earlier view, for changes too slow to be motion
FIRST_WAIT_SECONDS = 0.5  # between searches; it doubles while they find nothing new
LONGEST_WAIT_SECONDS = 8.0
PATIENCE_SECONDS = 2.0  # a view that never comes wholly to rest is searched after this long all the same
OTHER_TABLE_SECONDS = 20.0  # a lost table that shows too few boards for this long is another one
NEW_BOARD, NEW_FACTORY = 0.15, 0.03  # of a board's area: a change this large beside the known parts may be one
DARK = 22  # mean grey level
SHAKING = 0.4  # of the recent frames could not be registered


class Watcher:
    def __init__(self, game: str | None = None, palette: Palette | None = None, corners: Sequence[Array] = ()) -> None:
        self._game, self._palette, self._corners = game, palette, tuple(corners)
        self.reading: Reading | None = None
        self.advice: tuple[Advice, ...] = (Advice("no-board"),)
        self._camera: SteadyCamera | None = None
        self._table: Table | None = None
        self._takes = TakeCheck()
        self._numbering = 0
        self._published: tuple[object, ...] = ()
        self._regions: tuple[Regions, list[Array]] | None = None
        self._time = float("-inf")
        self._earlier: Picture | None = None  # the tiny frame at the last look for drift, each part as it was last read
        self._searched: Picture | None = None  # and at the last search
        self._next_drift = self._next_search = self._calm_at = 0.0
        self._wait = FIRST_WAIT_SECONDS
        self._unsearched = True  # something has moved since the need for a search was last weighed
        self._colourless = False

    def see(self, frame: Frame) -> Reading | None:
        """The reading after this frame, if it has anything new."""
        time = frame.time
        if 0 <= time - self._time < STEP_SECONDS and not frame.settled:
            return None
        if time < self._time:  # another recording
            self._numbering += self._table is not None
            self._camera = self._table = None
        self._time = time
        if self._camera is None:
            self._camera = SteadyCamera(frame, Optics(frame.picture().shape[1::-1]))
            self._next_drift = self._next_search = self._calm_at = time
            self._unsearched = True
        camera = self._camera
        mask = camera.see(frame)
        if mask is None or frame.settled:
            self._calm_at = time
        self._unsearched |= mask is not None or camera.lost or frame.settled
        if self._table is None:
            self._search(frame, camera)
        else:
            self._follow(self._table, frame, camera, None if frame.settled else mask)
        return self._publish(frame, camera)

    def _follow(self, table: Table, frame: Frame, camera: SteadyCamera, mask: Picture | None) -> None:
        time, parts = frame.time, table.parts
        touched, movement = list[int](), None
        if mask is not None:
            regions, things = self._map(table, camera), moved(mask)
            touched, movement = regions.touched(things), Movement(things, table.shape)
            for index in set(regions.touched(mask)) - set(touched):
                parts[index].doubt()
        for index, part in enumerate(parts):
            part.stir(movement if index in touched else None, time)
            part.stale |= frame.settled
        if camera.wants_new_reference:
            self._reframe(table, frame, camera, camera.homography)
        elif time >= self._next_drift:
            self._look_for_drift(table, camera, time)
        if camera.lost or camera.dark:
            for part in parts:
                part.lose(time)
                part.stale = True
        else:
            self._read(table, frame, camera)
        if self._unsearched and self._may_search(frame) and self._needs_search(table, camera):
            self._search(frame, camera)

    def _map(self, table: Table, camera: SteadyCamera) -> Regions:
        outlines = [part.outline for part in table.parts]
        if self._regions is None or list(map(id, outlines)) != list(map(id, self._regions[1])):
            self._regions = Regions(outlines, table.shape, camera.small.shape), outlines
        return self._regions[0]

    def _reframe(self, table: Table, frame: Frame, camera: SteadyCamera, homography: Array) -> None:
        table.reframe(homography, frame.picture().shape)
        camera.start_at(frame)
        self._earlier, self._searched = None, camera.small

    def _look_for_drift(self, table: Table, camera: SteadyCamera, time: float) -> None:
        earlier, self._next_drift, mask = self._earlier, time + DRIFT_SECONDS, None
        if earlier is not None:
            mask = camera.motion.between(camera.small, earlier, shaken=camera.displaced)
        if mask is not None:
            regions = self._map(table, camera)
            things = regions.touched(moved(mask))
            for index in regions.touched(mask):  # one that was just read is not read again for its light alone
                part = table.parts[index]
                if not part.stale and (index in things or part.read_at < time - DRIFT_SECONDS):
                    part.doubt()
        if mask is not None or earlier is None:  # else an even slower change may add up
            self._earlier = camera.small.copy()
        for part in table.parts:  # what hid a part may have gone without a trace
            part.stale |= mask is not None and not part.reading.clear

    def _read(self, table: Table, frame: Frame, camera: SteadyCamera) -> None:
        shrink = len(camera.small) / table.shape[0]
        self._takes.remind(table.seats, table.draft.factories, frame.time)
        due = (part for part in table.parts if part.wants_reading(frame.time))
        if ready := [part for part in due if not part.put_off(camera.small, shrink, frame.time)]:
            table.read(camera.picture, ready, frame.time, frame.settled)
            for index, part in enumerate(table.parts):
                if part in ready and self._earlier is not None:
                    self._map(table, camera).copy(index, camera.small, self._earlier)
            self._takes.check(table.seats, table.draft.factories, table.draft.centre, frame.time)

    # Searching

    def _may_search(self, frame: Frame) -> bool:
        restless = 0 < frame.time - max(self._calm_at, self._next_search - self._wait) < PATIENCE_SECONDS
        return frame.settled or (frame.time >= self._next_search and not restless)

    def _needs_search(self, table: Table, camera: SteadyCamera) -> bool:
        if self._searched is None or any(part.lost_since is not None for part in table.parts):
            return True
        missing = table.draft.short or any(factory.sought for factory in table.draft.factories)
        if missing or table.may_gain_a_board:
            mask = camera.motion.between(camera.small, self._searched, shaken=camera.displaced)
            regions, least = self._map(table, camera), NEW_FACTORY if missing else NEW_BOARD
            if mask is not None and regions.changed_outside(mask) > least * regions.area(0):
                return True
            if mask is not None and table.draft.changed_at_a_home(Movement(mask, table.shape)):
                return True
        self._unsearched = False
        return False

    def _search(self, frame: Frame, camera: SteadyCamera) -> None:
        if not (self._unsearched and self._may_search(frame)):
            return
        before = self._signature()
        if not camera.dark and not (self._table and self._find_again(self._table, frame, camera)):
            self._find_anew(frame, camera)
        self._wait = FIRST_WAIT_SECONDS if self._signature() != before else min(2 * self._wait, LONGEST_WAIT_SECONDS)
        self._next_search, self._searched = frame.time + self._wait, camera.small
        # A board that is lost between games may have been put away, which only time can tell.
        self._unsearched = bool(self._table and self._table.between_games and self._signature()[1])
        if self._table and not (camera.lost or camera.dark):
            self._read(self._table, frame, camera)

    def _signature(self) -> tuple[int, int, int]:
        if self._table is None:
            return 0, 0, 0
        parts, factories = self._table.parts, self._table.draft.factories
        return len(parts), sum(part.lost_since is not None for part in parts), sum(each.sought for each in factories)

    def _find_again(self, table: Table, frame: Frame, camera: SteadyCamera) -> bool:
        """Look for what is missing from the table that is known. Say whether this is still that table."""
        if self._game is None and len(table.seats) == 1 and not table.draft.factories:  # it may be no board at all
            found = find_game(frame.picture(), None, self._palette)
            if found and found.components is not table.components:
                return False
        lost = [seat.lost_since is not None for seat in table.seats]
        if any(lost) or table.may_gain_a_board:
            adrift = camera.lost
            boards = table.find_boards(camera.picture.corrected() if adrift else camera.picture.whole())
            if all(lost) and (homography := table.view_of(boards, camera.likeness)) is not None:
                self._reframe(table, frame, camera, homography if adrift else camera.homography @ homography)
                self._numbering += 1
                boards = table.find_boards(camera.picture.whole())
            elif all(lost) and (camera.lost or not boards):
                lost_for = frame.time - max(seat.lost_since or 0.0 for seat in table.seats)
                return 0 < len(boards) < len(lost) and lost_for < OTHER_TABLE_SECONDS  # the rest may be under an arm
            if boards:
                table.update(camera.picture.whole(), boards, frame.time)
        if table.draft.short or any(each.sought or each.lost_since is not None for each in table.draft.factories):
            table.draft.find(camera.picture.whole(), frame.time)
        return True

    def _find_anew(self, frame: Frame, camera: SteadyCamera) -> None:
        table = Table.find(frame.picture(), self._game, self._palette, () if self._table else self._corners)
        self._colourless = colourless(frame.picture(), or_tinted=table is not None)
        table = None if self._colourless else table
        if table:
            self._numbering += self._table is not None
            self._takes = TakeCheck()
            self._table, self._earlier, table.draft.watched, camera.optics = table, None, True, table.optics
        if table or self._table is None:
            camera.start_at(frame)

    # Telling

    def _blindness(self, camera: SteadyCamera) -> Advice:
        if camera.dark or self._colourless:
            return Advice("covered" if camera.dark else "no-colour")
        if cv2.mean(camera.small)[0] < DARK:
            return Advice("too-dark")
        return Advice("shaking" if camera.shaking > SHAKING else "no-board")

    def _publish(self, frame: Frame, camera: SteadyCamera) -> Reading | None:
        table = self._table
        if table is None:
            self.advice = (self._blindness(camera),)
            return None
        parts = table.parts
        still, advice = not any(part.moving for part in parts), table.advice(frame.time)
        self.advice = (self._blindness(camera),) if all(seat.lost_since is not None for seat in table.seats) else advice
        published = (still, advice, *(part.reading for part in parts))
        if published == self._published and not frame.settled:
            return None
        reading = replace(table.reading(frame.time, still, frame.settled), numbering=self._numbering)
        if camera.displaced or not camera.optics.plain:
            reading = reading.placed(camera.picture.to_camera)
        self._published, self.reading = published, reading
        return reading
