"""Batches for the loop. A GPU learns faster than one core makes examples, so it gets many cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from nonet.training.loop import Batch, use_cores


@dataclass
class Feed(IterableDataset[Batch]):
    """Endless batches from `make`, which takes a seed; every `join` of them become one."""

    make: Callable[[str], Iterator[Batch]]
    seed: str
    join: int = 1

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        batches = self.make(f"{self.seed} {worker.id}" if worker else self.seed)
        while True:
            inputs, targets = zip(*islice(batches, self.join), strict=True)
            yield np.concatenate(inputs), np.concatenate(targets)

    def made_by(self, workers: int) -> Iterator[Batch]:
        """In so many processes, or with none, in this one."""
        loader = DataLoader(
            self,
            batch_size=None,
            num_workers=workers,
            worker_init_fn=_start_worker,
            pin_memory=torch.cuda.is_available(),
        )
        return ((inputs.numpy(), targets.numpy()) for inputs, targets in loader)


def _start_worker(_: int) -> None:
    use_cores(1)


def spare_cores() -> int:
    """With a GPU, all but the one that drives it. Without, training needs them all."""
    return torch.get_num_threads() - 1 if torch.cuda.is_available() else 0
