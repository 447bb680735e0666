"""Train the network that reads Sintra's cells, on simulated tables only.

python -m training.sintra examples FOLDER
python -m training.sintra train FOLDER
python -m training.sintra refine FOLDER
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.sintra_examples import NO_LABEL, STORED_WHITE, decoy_examples, table_examples
from vision.games.sintra import network
from vision.games.sintra.patches import SIDE

FIRST_SEED = 5000  # tests and development use lower seeds, and the benchmarks those from 10000
TABLES, LARGE, DECOYS = 820, 330, 280
STEPS = {"train": 16000, "refine": 1500}
HELD_OUT = 40  # one table in so many
BATCH = 256
MODEL = Path(network.__file__).with_name("cells.onnx")


def build() -> nn.Module:
    def layer(inputs: int, outputs: int, size: int, stride: int, padding: int) -> list[nn.Module]:
        return [nn.Conv2d(inputs, outputs, size, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]

    return nn.Sequential(
        *layer(7, 16, 4, 2, 1),
        *layer(16, 32, 3, 2, 1),
        *layer(32, 48, 3, 1, 0),
        *layer(48, 64, 3, 1, 0),
        nn.Flatten(),
        nn.Linear(64 * 9, 96),
        nn.ReLU(),
        nn.Linear(96, network.OUTPUTS),
    )


def batch(pixels: Tensor, known: Tensor, labels: Tensor, vary: bool) -> tuple[Tensor, Tensor]:
    """The same inputs as `network.inputs` makes, mirrored and under other light if `vary`."""
    count, labels = len(pixels), labels.clone()
    if vary:
        for axis, label in ((2, 5), (1, 6)):
            if torch.rand(()) < 0.5:
                pixels = pixels.flip(axis)
                labels[:, label] *= -1
        known = known & (torch.rand(count) < 0.95)
    mix = torch.eye(3).repeat(count, 1, 1) / STORED_WHITE
    again = torch.ones(count, 1, 3)
    if vary:
        mix = mix + 0.025 * torch.randn(count, 3, 3) / STORED_WHITE
        mix = mix * torch.exp(0.11 * torch.randn(count, 1, 1) + 0.035 * torch.randn(count, 1, 3))
        again = torch.exp(0.035 * torch.randn(count, 1, 1) + 0.012 * torch.randn(count, 1, 3))
    # One product per patch does the light, the difference and the scaling.
    weights, flag = torch.zeros(count, 6, 7), known.float()[:, None, None]
    weights[:, :3, :3], weights[:, :3, 3:6], weights[:, 3:, 3:6] = 2 * mix, 4 * mix * flag, -4 * mix * again * flag
    shift = torch.zeros(count, 1, 7)
    shift[..., :3], shift[..., 6:] = -1, flag
    stacked = torch.baddbmm(shift, pixels.reshape(count, -1, 6).float(), weights)
    return stacked.reshape(count, SIDE, SIDE, 7).permute(0, 3, 1, 2), labels


def losses(out: Tensor, labels: Tensor) -> Tensor:
    def choice(logits: Tensor, truth: Tensor) -> Tensor:
        return functional.cross_entropy(logits, truth.long(), ignore_index=NO_LABEL, reduction="sum")

    def either(logit: Tensor, truth: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logit, truth.clamp(0), (truth >= 0).float(), reduction="sum")

    miss = functional.smooth_l1_loss(out[:, network.OFFSET], labels[:, 5:], reduction="none", beta=0.1)
    parts = [
        1.5 * choice(out[:, network.PIECE], labels[:, 0]),
        0.7 * choice(out[:, network.PRINT], labels[:, 1]),
        either(out[:, network.COVERED], labels[:, 2]),
        2 * either(out[:, network.PAWN], labels[:, 3]),
        0.5 * (miss.sum(1) * labels[:, 4]).sum(),
    ]
    return torch.stack(parts) / len(out)


def load(paths: list[Path]) -> list[Tensor]:
    tables = [dict(np.load(path)) for path in paths]
    return [torch.from_numpy(np.concatenate([table[key] for table in tables])) for key in ("pixels", "known", "labels")]


def calibrate(model: nn.Module, held_out: list[Tensor]) -> None:
    """Soften the answers until they are as sure as they are right on tables that training never saw."""
    inputs, labels = batch(*held_out, vary=False)
    with torch.no_grad():
        out = model(inputs)
        factors = torch.linspace(0.5, 1, 11)
        best = torch.stack([losses(out * factor, labels) for factor in factors]).argmin(0)
        for rows, index in zip((network.PIECE, network.PRINT, network.COVERED, network.PAWN), best, strict=False):
            model[-1].weight[rows] *= factors[index]
            model[-1].bias[rows] *= factors[index]
    for name, group in (("with a bare view", held_out[1]), ("without", ~held_out[1])):
        errors = []
        for answer, truth in zip(
            (out[:, network.PIECE].argmax(1), out[:, network.PRINT].argmax(1), *(out[:, 15:17] > 0).T),
            labels.T,
            strict=False,
        ):
            errors.append(f"{(answer != truth)[group & (truth >= 0)].float().mean():.2%}")
        print(f"Wrong {name} (piece, print, covered, pawn):", *errors)


def split(folder: Path) -> tuple[list[Path], list[Path]]:
    """The tables to learn from, and those held out."""
    paths = sorted(folder.glob("*.npz"))
    return [path for index, path in enumerate(paths) if index % HELD_OUT], paths[::HELD_OUT]


def train(folder: Path, steps: int, refine: bool) -> None:
    """`refine` goes on from the weights that the first run left in the folder, with decoys mixed in."""
    torch.manual_seed(1)
    torch.set_num_threads(1)
    paths, held_out = split(folder)
    model = build().to(memory_format=torch.channels_last)
    if refine:
        model.load_state_dict(torch.load(folder / "weights.pt"))
        paths = paths[::2] + 2 * split(folder / "decoys")[0]
    examples = load(paths)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-4 if refine else 5e-3, steps, pct_start=0.1)
    running = torch.zeros(5)
    for step in range(1, steps + 1):
        chosen = torch.randint(len(examples[0]), (BATCH,))
        inputs, labels = batch(*(part.index_select(0, chosen) for part in examples), vary=True)
        with torch.autocast("cpu", torch.bfloat16):
            out = model(inputs)
        parts = losses(out.float(), labels)
        optimiser.zero_grad()
        parts.sum().backward()
        optimiser.step()
        schedule.step()
        running += parts.detach()
        if step % 1000 == 0:
            print(step, (running / 1000).numpy().round(4), flush=True)
            running.zero_()
    model.eval()
    if not refine:
        torch.save(model.state_dict(), folder / "weights.pt")
    calibrate(model, load(held_out))
    sample = (torch.zeros(1, 7, SIDE, SIDE),)
    axes = {"patches": {0: "n"}}
    torch.onnx.export(model, sample, MODEL, input_names=["patches"], dynamic_axes=axes, opset_version=13, dynamo=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", choices=["examples", "train", "refine"])
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.stage != "examples":
        train(options.folder, STEPS[options.stage], refine=options.stage == "refine")
        return
    (options.folder / "decoys").mkdir(parents=True, exist_ok=True)
    for seed in range(FIRST_SEED, FIRST_SEED + TABLES):
        if not (path := options.folder / f"{seed}.npz").exists():
            np.savez(path, **table_examples(seed, small=seed >= FIRST_SEED + LARGE))
    for seed in range(FIRST_SEED + TABLES, FIRST_SEED + TABLES + DECOYS):
        if not (path := options.folder / "decoys" / f"{seed}.npz").exists():
            np.savez(path, **decoy_examples(seed))


if __name__ == "__main__":
    main()
