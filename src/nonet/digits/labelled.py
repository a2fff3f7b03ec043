"""Digits with their answers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nonet.arrays import Array


@dataclass(frozen=True)
class Labelled:
    frames: Array  # (n, 28, 28) uint8, light on dark
    labels: Array  # (n,) from 0 to 9
    names: Array  # (n,) text: the file or the row that each came from

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Array | slice) -> Labelled:
        return Labelled(*(column[which] for column in vars(self).values()))

    def __add__(self, other: Labelled) -> Labelled:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Labelled(*map(np.concatenate, pairs))

    @classmethod
    def of(cls, examples: Iterable[tuple[Array, int, str]]) -> Labelled:
        return cls(*map(np.array, zip(*examples, strict=True)))
