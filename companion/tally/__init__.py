"""A game scored from photos, each taken at the end of a round before the walls are tiled. Everything counts from 0.

tally = Tally()
for picture in pictures:
    tally = tally.add(look(picture))  # `companion.tally.looking`
print(tally.sheet.scores, tally.sheet.questions)
"""

from companion.tally.photos import Known, Photo, Sight
from companion.tally.sheet import Doubt, ScoredBoard, Sheet, SheetFlag, SheetNote, SheetRound
from companion.tally.tally import Tally, TallyRefusal

__all__ = [
    "Doubt",
    "Known",
    "Photo",
    "ScoredBoard",
    "Sheet",
    "SheetFlag",
    "SheetNote",
    "SheetRound",
    "Sight",
    "Tally",
    "TallyRefusal",
]
