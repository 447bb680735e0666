"""Render shards of examples: `python -m training.render cells|loose FOLDER FIRST_SEED SHARDS`."""

import sys
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from training import boards, heaps

SOURCES = {"cells": (boards.examples, 400), "loose": (heaps.examples, 960)}  # and pictures in a shard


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
