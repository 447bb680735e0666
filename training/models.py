"""The networks, their losses, and the cheap changes made to each batch.

Facts are subtracted from features: OpenCV 5 takes a sum after a convolution for a residual, which may not broadcast.
"""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from training import sintra
from vision.boards.changes import PATCH
from vision.games.classic import cells
from vision.games.sintra import cells as sintra_cells
from vision.nets import loose

CROP = 112  # pixels of a view that the loose network learns from at a time
CLEAR_WEIGHT = 0.35  # the examples have about three times the share of clear pieces that a game has
UNDECIDED = 8.5  # pixels; answers between NEAR and this from a piece may say either, but must point at it


def layer(inputs: int, outputs: int, stride: int = 1, size: int = 3, padding: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()
    )


def recoloured(pictures: Tensor, gain: float) -> Tensor:
    """n x rows x columns x 3 bytes as a network's input, with errors of exposure, white balance and saturation."""
    count, noise = len(pictures), partial(torch.randn, device=pictures.device)
    vivid = torch.exp(0.16 * noise(count, 1, 1))
    matrix = vivid * torch.eye(3, device=pictures.device) + (1 - vivid) / 3 + 0.022 * noise(count, 3, 3)
    matrix = matrix * torch.exp(gain * noise(count, 1, 1) + 0.03 * noise(count, 1, 3) - 0.03) / 128
    black = 0.05 * noise(count, 1, 1) - 1
    changed = torch.baddbmm(black, pictures.reshape(count, -1, 3).float(), matrix).clamp_(-1, 1)
    return changed.view(pictures.shape).permute(0, 3, 1, 2)


class CellNet(nn.Module):
    batch = 128
    known, outputs = 9, len(cells.CLASSES) + 2  # how many facts it is given, and answers it gives

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(layer(3, 16, 2), layer(16, 32, 2))
        self.facts = nn.Sequential(nn.Conv2d(self.known, 32, 1), nn.ReLU(), nn.Conv2d(32, 32, 1))
        self.far = nn.Sequential(layer(32, 32), layer(32, 48, 2), layer(48, 48), layer(48, 96, size=5, padding=0))
        self.hints = nn.Conv2d(self.known, 96, 1)
        self.verdict = nn.Sequential(nn.Conv2d(96, 64, 1), nn.ReLU(), nn.Conv2d(64, self.outputs, 1))

    def forward(self, pictures: Tensor, facts: Tensor) -> Tensor:
        scores: Tensor = self.verdict(self.far(self.near(pictures) - self.facts(facts)) - self.hints(facts))
        return scores

    def sample(self) -> tuple[Tensor, Tensor]:
        return torch.zeros(2, 3, PATCH, PATCH), torch.zeros(2, self.known, 1, 1)

    def loss(self, pictures: Tensor, facts: Tensor, labels: Tensor) -> Tensor:
        scores, shift = (
            self(recoloured(pictures, 0.11), facts[:, :, None, None]).flatten(1).split(len(cells.CLASSES), 1)
        )
        shares, rightwards, wanted = labels.split([len(cells.CLASSES), 2, 1], 1)
        miss = (shift - wanted * rightwards) * rightwards  # nothing, where no shift is known
        naming = functional.cross_entropy(scores, shares, label_smoothing=0.002)
        return naming + 4 * functional.smooth_l1_loss(miss, torch.zeros_like(miss), beta=0.2)


class ShapeNet(CellNet):
    known, outputs = 3, 3

    def loss(self, pictures: Tensor, facts: Tensor, labels: Tensor) -> Tensor:
        scores = self(recoloured(pictures, 0.08), facts[:, :, None, None]).flatten(1)
        return functional.cross_entropy(scores, labels, label_smoothing=0.001)


class SintraCellNet(CellNet):
    outputs = sintra_cells.MIRRORED + 1

    def loss(self, pictures: Tensor, facts: Tensor, labels: Tensor) -> Tensor:
        scores = self(recoloured(pictures, 0.1), facts[:, :, None, None]).flatten(1)

        def naming(scores: Tensor, names: Tensor) -> Tensor:
            return functional.cross_entropy(scores, names.long(), ignore_index=sintra.UNKNOWN, reduction="sum")

        holds, mirrored = sintra_cells.HOLDS, labels[:, sintra.MIRRORED]
        weights = labels.new_ones(holds.stop)
        weights[sintra.CLEAR] = CLEAR_WEIGHT
        total = functional.cross_entropy(
            scores[:, holds], labels[:, holds], weights, reduction="sum", label_smoothing=0.001
        )
        total += 0.5 * naming(scores[:, sintra_cells.PRINT], labels[:, sintra.PRINT])
        total += 0.15 * naming(
            scores[:, sintra_cells.ICON].reshape(4 * len(labels), -1), labels[:, sintra.ICON].flatten()
        )
        total += 0.4 * functional.binary_cross_entropy_with_logits(
            scores[:, sintra_cells.MIRRORED], mirrored.clamp(min=0), (mirrored >= 0).float(), reduction="sum"
        )
        return total / len(labels)


class LooseNet(nn.Module):
    batch = 16
    faint = -2  # the name of a piece that may not show at all, if there is one

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(layer(3, 16, 2), layer(16, 32, 2))
        self.facts = nn.Sequential(nn.Conv2d(2, 32, 1), nn.ReLU(), nn.Conv2d(32, 32, 1))
        self.middle = nn.Sequential(layer(32, 32), layer(32, 64, 2))
        self.far = nn.Sequential(layer(64, 48), layer(48, 64))
        self.verdict = nn.Sequential(layer(64, 64, size=1, padding=0), nn.Conv2d(64, loose.HAND + 1, 1))

    def forward(self, pictures: Tensor, facts: Tensor) -> Tensor:
        features = self.middle(self.near(pictures) - self.facts(facts))
        answers: Tensor = self.verdict(features + self.far(features))
        return answers

    @staticmethod
    def sample() -> tuple[Tensor, Tensor]:
        return torch.zeros(1, 3, CROP, CROP), torch.zeros(1, 2, 1, 1)

    def loss(self, pictures: Tensor, facts: Tensor, labels: Tensor) -> Tensor:
        left, top = torch.randint(pictures.shape[1] - CROP + 1, (2,)).tolist()
        crops = pictures[:, top : top + CROP, left : left + CROP]
        answers = self(recoloured(crops[..., :3], 0.16), facts[:, :, None, None]).flatten(2).transpose(1, 2)

        steps = torch.arange(0, CROP, loose.STRIDE, device=labels.device).float()
        places = torch.stack(torch.meshgrid(steps + left, steps + top, indexing="xy"), -1).view(1, -1, 2)
        distance, nearest = torch.cdist(places.expand(len(labels), -1, -1), labels[..., :2]).min(dim=2)
        piece = labels.gather(1, nearest[..., None].expand(-1, -1, 4))
        inside = ((piece[..., :2] - labels.new_tensor([left, top]) - CROP / 2).abs() < CROP / 2 - 2).all(dim=2)
        close, shown, gone = distance < UNDECIDED, inside & (piece[..., 3] < 0.3), piece[..., 3] > 0.65
        found, pointing = (distance < loose.NEAR) & shown, close & shown
        known = found | ~close | gone
        named = pointing & (piece[..., 2] >= 0)
        hands = crops[:, :: loose.STRIDE, :: loose.STRIDE, 3].flatten(1) / 255

        binary = functional.binary_cross_entropy_with_logits
        offsets = (piece[..., :2] - places) / loose.STRIDE
        weights = torch.where(found, torch.where(piece[..., 2] == self.faint, 1.5 * CLEAR_WEIGHT, 1.0), 1.5)
        total = binary(answers[..., loose.PIECE], found.float(), known * weights, reduction="sum")
        total += functional.smooth_l1_loss(
            answers[..., loose.OFFSET][pointing], offsets[pointing], reduction="sum", beta=0.1
        )
        tiles = answers[..., loose.TILE][named], piece[..., 2][named].long()
        total += 0.5 * functional.cross_entropy(*tiles, reduction="sum", label_smoothing=0.004)
        # A tablecloth taken for a sleeve would hide the centre for a whole game, so that mistake costs more.
        total += binary(answers[..., loose.HAND], hands, 0.12 - 0.08 * hands, reduction="sum")
        return total / (8 * len(labels))


class GlassNet(LooseNet):
    faint = sintra.CLEAR
