"""What the network's answers for single patches say of a board, when they are taken together.

Strips run left to right and their spaces top to bottom. `strips` holds the pieces, `faces` the printed colour or JOKER
(EMPTY where the strip has gone), and `glazier` has PAWN over one strip. `backs`, which a reading may lack, is each
strip's other face, as the icon on its head tells it. The layout's extras are "round" (1, 6) and "side" (1, 1).
"""

import numpy as np

from vision.arrays import Array
from vision.boards.cover import CellCover
from vision.games.sintra import cells
from vision.games.sintra import measures as m
from vision.games.sintra.measures import JOKER
from vision.nets.network import softmax
from vision.reading import EMPTY, MARKER, PAWN, Zone

CLASSES = (*m.COLOURS, MARKER, EMPTY)
TEMPERATURE = 1.2  # real pictures are less familiar than rendered ones, so the network's certainty is softened
DOUBT = 2e-4  # no class is less likely than this
NOVEL_FACE = 0.002  # the weight of a face that is not in the box, against one that is
PLAIN_GAP = PLAIN_GLAZIER = 0.9
LIFTED, UNDER_A_HAND = 0.1, 0.4  # the odds for a glazier that is in no patch, and for one in a covered patch

_FACES = np.array([[m.PRINTS.index(name) for name in face] for face in m.FACES])
_ICONS = np.array([[m.PRINTS.index(name) for name in m.icon(face)[1:]] for face in m.FACES])
_SPELT = np.eye(len(m.PRINTS))[_FACES]
_COVER = CellCover(cells.MIDDLES, reach=1.3 * m.STEP, edge=0.1)
_PAWNS = np.arange(len(cells.CELLS)) >= cells.PAWNS.start


def _hedged(p: Array) -> Array:
    hedged: Array = (p + DOUBT) / (p + DOUBT).sum(axis=-1, keepdims=True)
    return hedged


def _whole_faces(marks: Array, shown: Array, novel: Array) -> Array:
    """Each space's print, from the probabilities of a strip's `marks` and those that each face would have `shown`."""
    weights = marks[:, np.arange(shown.shape[1]), shown].prod(axis=2)
    faces = np.tensordot(weights, _SPELT, axes=1) + NOVEL_FACE * novel
    return np.dstack([faces / faces.sum(axis=2, keepdims=True), np.zeros(faces.shape[:2])])


def _gaps(holds: Array, prints: Array, seen: Array) -> Array:
    """The strips that have gone. Bare table can look like a sleeve, and then a full window decides."""
    hand = holds[cells.SPACES, cells.COVERED].reshape(m.STRIPS, -1)
    unprinted = (hand + (1 - hand) * prints[..., cells.GAP] > 0.5).all(axis=1)
    glazed = (holds[cells.FRAMES, : cells.PAWN].sum(axis=1) > 0.5).reshape(m.STRIPS, -1).all(axis=1)
    table = ((1 - hand) * prints[..., cells.GAP]).mean(axis=1) > PLAIN_GAP
    gone: Array = unprinted & (glazed | (table & seen[cells.FRAMES][::2]))
    return gone


def glazier_of(chances: Array, seen: Array) -> Zone:
    """There is only one, so its places compete. Once it is found, it is not under a hand."""
    odds = np.where(seen, (chances + DOUBT) / (1 - chances + DOUBT), UNDER_A_HAND)
    p = odds / (odds.sum() + LIFTED)
    found = p[seen].max(initial=0) > PLAIN_GLAZIER
    return Zone((PAWN, EMPTY), _hedged(np.column_stack([p, 1 - p]))[:, None], (seen | found)[:, None])


def zones_of(answers: Array, outside: Array) -> dict[str, Zone]:
    """`outside` marks the patches that lie beyond the picture's edge."""
    scores = answers / TEMPERATURE
    holds = softmax(scores[:, cells.HOLDS])
    holds[outside] = np.eye(holds.shape[1])[cells.COVERED]
    prints = softmax(scores[cells.SPACES, cells.PRINT]).reshape(m.STRIPS, m.SPACES, -1)
    hand = holds[:, cells.COVERED]
    gone = _gaps(holds, prints, hand < 0.5)
    hand[cells.SPACES][np.repeat(gone, m.SPACES)] = hand[cells.HEADS][gone] = 0
    seen = _COVER.visible(hand, outside | _PAWNS)
    # What is left to a hand on a cell that counts as seen is doubt about every class.
    pieces = holds[:, : cells.COVERED] + hand[:, None] / len(CLASSES)
    pieces[:, CLASSES.index(MARKER)] = 0
    strips = pieces[cells.SPACES].reshape(m.STRIPS, m.SPACES, -1)
    spaces = seen[cells.SPACES].reshape(m.STRIPS, -1) & ((prints[..., cells.GAP] < 0.5) | gone[:, None])
    marks = np.where(spaces[..., None], _hedged(prints[..., : cells.GAP]), 1 / len(m.PRINTS))
    faces = _whole_faces(marks, _FACES, marks)
    icons = softmax(scores[cells.HEADS, cells.ICON].reshape(m.STRIPS, _ICONS.shape[1], -1))
    backs = _whole_faces(icons, _ICONS, np.full(marks.shape, 1 / len(m.PRINTS)))
    strips[gone] = faces[gone] = backs[gone] = np.eye(len(CLASSES))[-1]
    printed = (*m.COLOURS, JOKER, EMPTY)
    return {
        "strips": Zone(CLASSES, _hedged(strips), spaces),
        "faces": Zone(printed, _hedged(faces), spaces),
        "windows": Zone(
            CLASSES, _hedged(pieces[cells.FRAMES]).reshape(m.STRIPS, 2, -1), seen[cells.FRAMES].reshape(-1, 2)
        ),
        "glazier": glazier_of(holds[cells.PAWNS, cells.PAWN], seen[cells.PAWNS]),
        "backs": Zone(printed, _hedged(backs), np.repeat(seen[cells.HEADS, None], m.SPACES, axis=1)),
    }
