"""The photos as a witness to a match. Each may be from any moment of the game. Everything counts from 0.

`looking` turns a picture into a photo, and `propose` says what all the photos come to.
"""

from companion.tally.accounts import Given
from companion.tally.proposal import propose

__all__ = ["Given", "propose"]
