"""Render shards of examples: `python -m training.render NETWORK FOLDER FIRST_SEED SHARDS`."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from training import boards, glaziers, heaps, nine_row, sintra
from vision.arrays import Array

SOURCES: dict[str, tuple[Callable[[np.random.Generator], Iterator[list[Array]]], int]] = {  # and pictures in a shard
    "cells": (boards.examples, 400),
    "loose": (heaps.examples, 960),
    "nine-row-shapes": (nine_row.examples, 360),
    "nine-row-loose": (partial(heaps.examples, game="nine-row"), 960),
    "sintra-cells": (sintra.examples, 400),
    "sintra-cells-glaziers": (glaziers.examples, 2400),
    "sintra-loose": (partial(heaps.examples, game="sintra"), 960),
}


def main(network: str, folder: str, first_seed: str, shards: str) -> None:
    cv2.setNumThreads(1)
    examples, count = SOURCES[network]
    Path(folder).mkdir(parents=True, exist_ok=True)
    for seed in range(int(first_seed), int(first_seed) + int(shards)):
        batches = islice(examples(np.random.default_rng(seed)), count)
        pictures, facts, labels = (np.concatenate(column) for column in zip(*batches, strict=True))
        unfinished = Path(folder) / f"unfinished-{network}-{seed}.npz"
        np.savez(unfinished, pictures=pictures, facts=facts, labels=labels)
        unfinished.rename(Path(folder) / f"{network}-{seed:04}.npz")
        print(f"{network} shard {seed}: {len(pictures)} examples", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
