"""Examples for a network, rendered by other processes while it learns."""

import multiprocessing
from collections.abc import Sequence
from itertools import islice
from multiprocessing.queues import Queue
from threading import Event, Thread

import cv2
import numpy as np
import torch
from torch import Tensor

from training.recipes import Source
from vision.arrays import Array

PARCEL = 48  # photographs that are handed over at once
FIRST_PARCELS = 10  # that learning waits for
PATIENCE_SECONDS = 60  # for a parcel: by then its renderer has died
KEPT_BYTES = {"cpu": 3 << 30, "cuda": 14 << 30}  # of pictures; beyond that, new ones replace the oldest


def _render(sources: Sequence[Source], seed: Sequence[int], parcels: "Queue[list[Array]]") -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    streams = [source(rng) for source in sources]
    while True:
        for stream in streams:
            parcels.put([np.concatenate(column) for column in zip(*islice(stream, PARCEL), strict=True)])


class ExampleStream:
    def __init__(self, sources: Sequence[Source], workers: int, seed: int, device: torch.device) -> None:
        context = multiprocessing.get_context("spawn")
        self._parcels: Queue[list[Array]] = context.Queue(4 * workers)
        for worker in range(workers):
            context.Process(target=_render, args=(sources, (seed, worker), self._parcels), daemon=True).start()
        first = [torch.from_numpy(column) for column in self._parcels.get(timeout=PATIENCE_SECONDS)]
        self._room = KEPT_BYTES[device.type] // first[0][0].numel()
        self._columns = [torch.empty((self._room, *each.shape[1:]), dtype=each.dtype, device=device) for each in first]
        self.rendered = 0
        for _ in range(FIRST_PARCELS):
            self._receive()
        self._closed = Event()
        self._receiver = Thread(target=self._keep_receiving, daemon=True)
        self._receiver.start()

    def _keep_receiving(self) -> None:
        while not self._closed.is_set():
            self._receive()

    def _receive(self) -> None:
        parcel = self._parcels.get(timeout=PATIENCE_SECONDS)
        places = (torch.arange(len(parcel[0]), device=self._columns[0].device) + self.rendered) % self._room
        for column, fresh in zip(self._columns, parcel, strict=True):
            column[places] = torch.from_numpy(fresh).to(column.device)
        self.rendered += len(places)

    def batch(self, size: int) -> list[Tensor]:
        chosen = torch.randint(min(self.rendered, self._room), (size,), device=self._columns[0].device)
        return [column.index_select(0, chosen) for column in self._columns]

    def close(self) -> None:
        self._closed.set()
        self._receiver.join()
