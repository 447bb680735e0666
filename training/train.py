"""Train a network on rendered shards: `python -m training.train NETWORK FOLDER STEPS OUT.onnx [START.onnx]`."""

import sys
import time
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from training.models import CellNet, LooseNet, ShapeNet, SintraCellNet

MODELS: dict[str, type[CellNet] | type[LooseNet]] = {
    "cells": CellNet,
    "loose": LooseNet,
    "nine-row-shapes": ShapeNet,
    "nine-row-loose": LooseNet,
    "sintra-cells": SintraCellNet,
    "sintra-loose": LooseNet,
}
RATE = 4e-3


def load(folder: Path, network: str) -> list[Tensor]:
    shards = [np.load(path) for path in sorted(folder.glob(f"{network}-*.npz"))]
    return [torch.from_numpy(np.concatenate([shard[name] for shard in shards])) for name in shards[0].files]


def export(model: CellNet | LooseNet, out: Path) -> None:
    sizes = {0: "count"} if isinstance(model, CellNet) else {2: "rows", 3: "columns"}
    torch.onnx.export(
        model.eval(),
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
    model.loss(*(column[:: max(len(column) // (16 * model.batch), 1)] for column in examples))
    for layer in layers.values():
        layer._forward_pre_hooks.clear()


def _unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
    norm.bias += norm.weight * mean
    norm.weight *= (variance + norm.eps).sqrt()


def main(network: str, folder: str, steps: str, out: str, start: str | None = None) -> None:
    torch.manual_seed(int(steps))
    model, examples = MODELS[network](), load(Path(folder), network)
    if start:
        resume(model, Path(start), examples)
    model.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0.04, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        RATE / 2 if start else RATE,
        int(steps),
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    losses = []
    for step in range(1, int(steps) + 1):
        chosen = torch.randint(len(examples[0]), (model.batch,))
        loss = model.loss(*(column.index_select(0, chosen) for column in examples))
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"step {step}: loss {np.mean(losses[-500:]):.4f}, {time.process_time():.0f} s", flush=True)
    export(model, Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
