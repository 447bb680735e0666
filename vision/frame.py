"""What vision needs of a camera frame."""

from typing import Protocol, runtime_checkable

from vision.arrays import Picture


class Frame(Protocol):
    @property
    def time(self) -> float:
        """Seconds since the source began."""

    @property
    def settled(self) -> bool:
        """A still that stands for a table at rest, not one frame of a film."""

    def small(self) -> Picture:
        """The whole view in grey, 190 to 400 pixels along its longer side. Asked of every frame, so it is cheap."""

    def picture(self) -> Picture:
        """The whole view in BGR at full size. Asked only when something has to be read."""


@runtime_checkable
class PartlyConvertible(Protocol):
    """A frame for which a part of the picture costs less than the whole."""

    def picture_within(self, left: int, top: int, right: int, bottom: int) -> Picture:
        """The picture at full size, right within these bounds. Elsewhere it may hold anything."""
