"""The latest rounds' settled pictures, held in memory in case the players find that the camera was wrong."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from companion.history import History
from vision.arrays import Array, Picture
from vision.reading import Reading

QUALITY = 80  # JPEG, which packs ten times as fast as WebP
ROUNDS = 2
MOST_BYTES = 15_000_000  # of one round; a table that never rests would fill the memory
MARGIN = 0.06  # of the table's longer side: it takes in a pawn, and a centre that has spread


@dataclass(eq=False)
class Stretch:
    """One round, from its deal. Only the camera's thread adds to it."""

    round: int
    pictures: list[tuple[bytes, Array]] = field(default_factory=list)  # each with the outlines of the table's parts

    def cropped(self) -> list[bytes]:
        """As WebP, each cut to the same part of the picture, so that the camera does not seem to move."""
        pictures = list(self.pictures)
        corners = np.vstack([outlines for _, outlines in pictures])
        margin = MARGIN * np.ptp(corners, axis=0).max()
        (left, top), (right, bottom) = (
            np.array([corners.min(axis=0) - margin, corners.max(axis=0) + margin]).clip(0).astype(int)
        )
        whole = (np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)) for data, _ in pictures)
        quality = [cv2.IMWRITE_WEBP_QUALITY, QUALITY]
        return [cv2.imencode(".webp", each[top:bottom, left:right], quality)[1].tobytes() for each in whole]


class Stretches:
    def __init__(self) -> None:
        self._game: object = None
        self._rounds: dict[int, Stretch] = {}

    def keep(self, picture: Picture, reading: Reading, history: History) -> None:
        if not history.rounds:
            return
        number = history.rounds[-1].number
        if history.started.time != self._game or number not in self._rounds:
            recent = {old: own for old, own in self._rounds.items() if 0 < number - old < ROUNDS}
            self._rounds = (recent if history.started.time == self._game else {}) | {number: Stretch(number)}
            self._game = history.started.time
        stretch = self._rounds[number]
        if sum(len(data) for data, _ in stretch.pictures) < MOST_BYTES:
            parts = (*reading.boards, *reading.factories, reading.centre)
            data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
            stretch.pictures.append((data, np.array([point for part in parts for point in part.outline])))

    def of(self, history: History, step: int) -> Stretch | None:
        """That of the round to which this step belongs, if it is still held."""
        dealt = [round_.number for round_ in history.rounds if (round_.deal_index or 0) <= step]
        stretch = self._rounds.get(dealt[-1]) if dealt and history.started.time == self._game else None
        return stretch if stretch and stretch.pictures else None
