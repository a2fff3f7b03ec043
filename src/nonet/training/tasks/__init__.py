"""The reader's four networks: each module holds one's shape, its examples and its loss."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from torch import nn

from nonet.training.loop import Batch, Loss
from nonet.training.material import Material
from nonet.training.tasks import cells, finder, lattice, marks


class Task(NamedTuple):
    network: Callable[[], nn.Module]
    batches: Callable[[Material], Iterator[Batch]]
    loss: Loss
    steps: int
    rate: float
    shape: tuple[int, ...] = (1,)  # of the axes that lead its input when reading; -1 for any
    calibrate: Callable[[Any, Sequence[Batch]], float] | None = None


TASKS = {
    "finder": Task(finder.network, finder.batches, finder.loss, 21_000, 3e-3),
    "lattice": Task(lattice.network, lattice.batches, lattice.loss, 27_000, 3e-3),
    "cells": Task(
        cells.CellReader, cells.batches, cells.loss, 42_000, 2e-3, (1, 81), cells.calibrate
    ),
    "marks": Task(marks.MarkReader, marks.batches, marks.loss, 16_000, 3e-3, (-1,)),
}
