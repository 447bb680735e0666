"""Train the networks on the simulated table: `python -m training.train --help`."""

import os
import time
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np
import onnx
import torch
from torch import Tensor, nn

from training import models
from training.models import CellNet, LooseNet
from training.recipes import RECIPES
from training.stream import ExampleStream

VISION = Path(__file__).parent.parent / "vision"
RATE, WARM_UP = 8e-4, 0.04  # the rate rises for this share of the time, and then falls to nothing
GPU_BATCHES = 6  # a GPU takes so many batches in one step
REPORT_SECONDS = 60


def export(model: CellNet | LooseNet, out: Path) -> None:
    sizes = {0: "count"} if isinstance(model, CellNet) else {2: "rows", 3: "columns"}
    torch.onnx.export(
        model.cpu().eval(),
        model.sample(),
        out,
        input_names=["pictures", "facts"],
        output_names=["scores"],
        dynamic_axes={"pictures": sizes, "scores": sizes, "facts": {0: "count"} if 0 in sizes else {}},
        opset_version=13,
        dynamo=False,
    )


@torch.no_grad()
def resume(model: CellNet | LooseNet, start: Path, examples: list[Tensor]) -> None:
    """Take the weights of an exported network, whose batch norms were folded into its convolutions.

    Each batch norm is set to pass on what its convolution gives for these examples. Outputs that the old network lacks
    start at nothing.
    """
    graph = onnx.load(start).graph
    arrays = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    layers = dict(model.named_modules())
    for node in (node for node in graph.node if node.op_type == "Conv"):
        block, last = node.name.split("/")[-3:-1]  # as in /near/near.0/near.0.0/Conv, or /hints/Conv
        conv, (weight, bias) = layers[last], (arrays[name] for name in node.input[1:])
        assert isinstance(conv, nn.Conv2d)
        conv.weight.zero_()[: len(weight)] = weight
        if conv.bias is not None:
            conv.bias.zero_()[: len(bias)] = bias
            continue
        norm = layers[f"{block}.1"]
        assert isinstance(norm, nn.BatchNorm2d)
        sizes = weight.flatten(1).norm(dim=1) + 1e-9
        conv.weight /= sizes[:, None, None, None]
        norm.weight[:], norm.bias[:] = sizes, bias
        norm.register_forward_pre_hook(_unfold)
    model.loss(*examples)
    for layer in layers.values():
        layer._forward_pre_hooks.clear()


def _unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
    norm.bias += norm.weight * mean
    norm.weight *= (variance + norm.eps).sqrt()


def train(name: str, minutes: float, workers: int, seed: int, afresh: bool, out: Path) -> None:
    recipe, device = RECIPES[name], torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    stream, model = ExampleStream(recipe.sources, workers, seed, device), getattr(models, recipe.model)()
    if not afresh:
        resume(model, VISION / recipe.shipped, [column.cpu() for column in stream.batch(8 * model.batch)])
    model.to(device, memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0.04, fused=True)
    size, began, losses = model.batch * (GPU_BATCHES if device.type == "cuda" else 1), time.monotonic(), []
    rate, reported = RATE * (size / model.batch) ** 0.5 * (4 if afresh else 1), began
    while (done := (time.monotonic() - began) / (60 * minutes)) < 1:
        optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        loss = model.loss(*stream.batch(size))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        if time.monotonic() > reported + REPORT_SECONDS:
            reported, recent = time.monotonic(), np.mean(losses[-500:])
            print(f"{name}: step {len(losses)}, {stream.rendered} examples, loss {recent:.4f}", flush=True)
    (out / recipe.shipped).parent.mkdir(parents=True, exist_ok=True)
    export(model, out / recipe.shipped)
    stream.close()


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(RECIPES)))
@click.option("--minutes", default=8.0, show_default=True, help="Of learning. Without a GPU, allow some hours.")
@click.option("--seed", default=0, show_default=True)
@click.option("--afresh", is_flag=True, help="Start from random weights, not from the shipped ones.")
@click.option("--out", default=VISION, type=click.Path(path_type=Path), help="Default: over the shipped files.")
def main(names: tuple[str, ...], minutes: float, seed: int, afresh: bool, out: Path) -> None:
    """Train these networks, or all of them, side by side. The spare cores render their examples."""
    names = names or tuple(RECIPES)
    workers = max((os.cpu_count() or 1) // len(names) - 1, 1)
    jobs = [
        get_context("spawn").Process(target=train, args=(name, minutes, workers, seed + 100 * number, afresh, out))
        for number, name in enumerate(names)
    ]
    for job in jobs:
        job.start()
    for job in jobs:
        job.join()
    if any(job.exitcode for job in jobs):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
