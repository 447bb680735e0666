"""Train a network on rendered shards: `python -m training.train cells|loose FOLDER STEPS OUT.onnx [START.pt]`."""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training.models import CellNet, LooseNet

MODELS: dict[str, type[CellNet] | type[LooseNet]] = {"cells": CellNet, "loose": LooseNet}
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


def main(network: str, folder: str, steps: str, out: str, start: str | None = None) -> None:
    torch.manual_seed(int(steps))
    model, examples = MODELS[network](), load(Path(folder), network)
    if start:
        model.load_state_dict(torch.load(start))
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
    torch.save(model.state_dict(), Path(out).with_suffix(".pt"))
    export(model, Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
