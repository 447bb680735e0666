"""Finding loose pieces on factories and in the centre, with the common network or a game's own of the same shape."""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.layout import Pieces
from vision.nets.network import Flips, Network, softmax, turned_leans

SCALE = 1.0  # pixels a millimetre
STRIDE = 8  # the network answers once for each square of this many pixels, about the pixel at its top left corner
NEAR = 5.8  # pixels; every piece's middle is this near to an answer, and those answers are trained to say so
APART = 9.5  # pixels; votes closer than this are for the same piece
FAINTEST = 0.1  # pieces less likely than this are left out
STEEPEST = 2.6
HAND_DOUBT = 0.8  # log odds held against a hand: a cloth taken for a sleeve would hide the centre for good
SWAYED = 2  # strides within which what is in the view sways an answer. The network sees 3.4, but hardly uses the last
MOST_RENEWED = 0.7  # of a view: to ask about more in parts is no quicker than to ask about the whole
# An answer's channels: is a piece's middle near, where it is (in strides), which colour, is this a hand.
PIECE, OFFSET, TILE, HAND = 0, slice(1, 3), slice(3, 9), 9

NETWORK = Network("vision.nets", "loose.onnx")


def _chance(scores: Array) -> Array:
    chance: Array = 1 / (1 + np.exp(-scores.clip(-30, 30)))
    return chance


def count_votes(answers: Array) -> tuple[Array, Array, Array]:
    """Spots, sureness and tile probabilities from rows x columns x channels answers."""
    chances = _chance(answers[..., PIECE])
    rows, columns = np.nonzero(chances > FAINTEST)
    order = np.argsort(-chances[rows, columns], kind="stable")[:1500]
    rows, columns = rows[order], columns[order]
    votes, weights = answers[rows, columns].astype(float), chances[rows, columns].astype(float)
    spots = (np.column_stack([columns, rows]) + votes[:, OFFSET]) * STRIDE
    apart = np.hypot(*(spots[:, None] - spots[None]).transpose(2, 0, 1))
    free, leaders = np.ones(len(spots), bool), []
    for index in range(len(spots)):
        if free[index]:
            leaders.append(index)
            free &= apart[index] > APART
    shares = (apart[leaders] < APART / 2) * weights
    shares /= shares.sum(axis=1, keepdims=True)
    middles = shares @ spots
    return middles, _agreement(answers[..., PIECE], middles), softmax(shares @ votes[:, TILE])


def _agreement(scores: Array, spots: Array) -> Array:
    """How sure all the answers near each spot are together. A mere pattern seldom convinces more than one."""
    around = np.floor(spots / STRIDE).astype(int)[:, None] + np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
    around = around.clip(0, np.array(scores.shape[::-1]) - 1)
    say = np.exp(-((np.linalg.norm(around * STRIDE - spots[:, None], axis=2) / NEAR) ** 4).clip(0, 50))
    return _chance((scores[around[..., 1], around[..., 0]] * say).sum(axis=1) / say.sum(axis=1))


class Search:
    """For the pieces in views of one place. The network is asked again only about the parts that have changed.

    A view is flattened at the height of a piece's top, at SCALE, with white print at about 230.
    """

    def __init__(self, lean: Array | Point, network: Network = NETWORK) -> None:
        leans = np.asarray(lean, float).reshape(1, 2)
        self._network, self._turn, self._facts = network, Flips.of(leans[0]), turned_leans(leans).clip(0, STEEPEST)
        self._answers: Array | None = None

    def __call__(self, view: Picture, changed: Picture | None = None) -> tuple[Pieces, Array]:
        """The pieces, and for each pixel of the view the probability that a hand or a sleeve hides it.

        `changed` is a mask, of any scale, of where the view differs from the last. Hands are known by their outline and
        shading, so the middle of a plain sleeve may pass for a tablecloth.
        """
        (height, width), turn = view.shape[:2], self._turn
        turned = turn.apply(view)
        rows, columns = turned.shape[:2]
        padded = cv2.copyMakeBorder(turned, 0, -rows % STRIDE, 0, -columns % STRIDE, cv2.BORDER_REPLICATE)
        if self._answers is None or changed is None:
            self._answers = self._ask(padded)
        else:
            self._renew(self._answers, padded, turn.apply(changed))
        spots, sure, tiles = count_votes(self._answers)
        spread = np.array([[STRIDE, 0, 0], [0, STRIDE, 0]], float)
        coarse = _chance(self._answers[..., HAND] - HAND_DOUBT)
        hands = cv2.warpAffine(coarse, spread, (columns, rows), borderMode=cv2.BORDER_REPLICATE)
        spots = turn.points_back(spots, width, height)
        kept = ((spots >= 0) & (spots <= (width - 1, height - 1))).all(axis=1) & (sure > FAINTEST)
        return Pieces(view, SCALE, spots[kept], sure[kept], tiles[kept]), turn.undo(hands)

    def _ask(self, picture: Picture) -> Array:
        answers: Array = self._network.run(picture[None], self._facts)[0].transpose(1, 2, 0)
        return answers

    def _renew(self, answers: Array, picture: Picture, changed: Picture) -> None:
        squares = cv2.resize(changed.astype(np.float32), answers.shape[1::-1], interpolation=cv2.INTER_AREA) > 0
        around = np.ones((2 * SWAYED + 1,) * 2, np.uint8)
        stale = cv2.dilate(squares.astype(np.uint8), around)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(stale, around))
        boxes = stats[1:, :4]
        if (boxes[:, 2] * boxes[:, 3]).sum() > MOST_RENEWED * stale.size:
            answers[:] = self._ask(picture)
            return
        for label, (x, y, across, down) in enumerate(boxes.tolist(), 1):
            box = np.s_[y : y + down, x : x + across]
            fresh = self._ask(picture[STRIDE * y : STRIDE * (y + down), STRIDE * x : STRIDE * (x + across)])
            np.copyto(answers[box], fresh, where=((stale[box] > 0) & (labels[box] == label))[..., None])


def search(view: Picture, lean: Array | Point, network: Network = NETWORK) -> tuple[Pieces, Array]:
    """The same for one view."""
    return Search(lean, network)(view)
