"""Teach the loose-piece network's last layer again which classic tile is which, and change nothing else.

    python -m training.tile_names VIEWS START.onnx OUT.onnx

It takes minutes, and leaves the finding of pieces and hands exactly as it was for every game.
"""

import sys
from itertools import islice

import cv2
import numpy as np
import onnx
import torch
from torch.nn import functional

from training import heaps
from vision.arrays import Array
from vision.nets import loose

HELD_OUT = 0.2
STIFFNESS = 2e-3  # holds the weights near those that a long training gave


def gather(model: onnx.ModelProto, features: str, views: int) -> tuple[Array, Array]:
    """What the last layer is given near each tile in plain view, and which tile that is."""
    body = onnx.utils.Extractor(onnx.shape_inference.infer_shapes(model)).extract_model(
        ["pictures", "facts"], [features]
    )
    net = cv2.dnn.readNetFromONNX(np.frombuffer(body.SerializeToString(), np.uint8))
    given, names = [], []
    for pictures, facts, labels in islice(heaps.examples(np.random.default_rng(views), "classic"), views):
        net.setInput(np.ascontiguousarray(pictures[..., :3].transpose(0, 3, 1, 2), np.float32) / 128 - 1, "pictures")
        net.setInput(facts[:, :, None, None], "facts")
        maps = net.forward()[0]
        for x, y, name, hidden in labels[0]:
            if name >= 0 and hidden < 0.3 and loose.STRIDE < min(x, y) <= max(x, y) < heaps.VIEW - loose.STRIDE:
                given.append(maps[:, round(y / loose.STRIDE), round(x / loose.STRIDE)].copy())
                names.append(int(name))
    return np.array(given), np.array(names)


def main(views: str, start: str, out: str) -> None:
    cv2.setNumThreads(1)
    model = onnx.load(start)
    last = [node for node in model.graph.node if node.op_type == "Conv"][-1]
    stored = [next(each for each in model.graph.initializer if each.name == name) for name in last.input[1:]]
    weight, bias = (onnx.numpy_helper.to_array(each).copy() for each in stored)
    given, names = map(torch.from_numpy, gather(model, last.input[0], int(views)))
    given, split = functional.pad(given, (0, 1), value=1.0), round(len(names) * (1 - HELD_OUT))
    old = torch.from_numpy(np.column_stack([weight[loose.TILE, :, 0, 0], bias[loose.TILE]]))
    new = old.clone().requires_grad_()
    optimiser = torch.optim.Adam([new], 3e-3)
    for _ in range(1500):
        optimiser.zero_grad()
        loss = functional.cross_entropy(given[:split] @ new.T, names[:split], label_smoothing=0.004)
        (loss + STIFFNESS * (new - old).square().sum()).backward()
        optimiser.step()
    for label, weights in (("before", old), ("after", new)):
        wrong = int(((given[split:] @ weights.T).argmax(dim=1) != names[split:]).sum())
        print(f"{label}: {wrong} of {len(names) - split} held-out tiles misnamed")
    weight[loose.TILE, :, 0, 0], bias[loose.TILE] = new.detach()[:, :-1].numpy(), new.detach()[:, -1].numpy()
    for tensor, values in zip(stored, (weight, bias), strict=True):
        tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
    onnx.save(model, out)


if __name__ == "__main__":
    main(*sys.argv[1:])
