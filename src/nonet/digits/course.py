"""A live network's course in MNIST: the examples that it is shown, and the test that it sits."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.digits import mnist
from nonet.digits.datasets import load
from nonet.digits.labelled import Labelled
from nonet.digits.live import LiveNetwork, inputs_of

SHOWN = 12  # of each helping of examples

_LOADED: dict[Path, Course] = {}


class Course:
    """Shared by all who are learning."""

    def __init__(self, folder: Path) -> None:
        self.training, self.test = load([folder], "train"), load([folder], "test")

    @classmethod
    def of_mnist(cls) -> Course | None:
        """None until MNIST is in the cache. It is read once."""
        if (folder := mnist.folder()) not in _LOADED and not mnist.missing():
            _LOADED[folder] = cls(folder)
        return _LOADED.get(folder)

    @cached_property
    def _test_inputs(self) -> Array:
        return inputs_of(self.test.frames)

    def accuracy(self, network: LiveNetwork) -> float:
        guesses = network.probabilities(self._test_inputs).argmax(1)
        return float((guesses == self.test.labels).mean())

    def unseen(self, rng: np.random.Generator, digit: int | None = None) -> tuple[Array, int]:
        """A test digit's frame and its label."""
        index = rng.choice(np.flatnonzero((self.test.labels == digit) | (digit is None)))
        return self.test.frames[index], int(self.test.labels[index])

    def teach(
        self, network: LiveNetwork, count: int, rate: float, rng: np.random.Generator
    ) -> Shown:
        """Show it so many examples, drawn at random."""
        examples = self.training[rng.integers(len(self.training), size=count)]
        first = examples[:SHOWN]
        guesses = network.probabilities(inputs_of(first.frames)).argmax(1)
        network.learn(examples, rate)
        return Shown(first, guesses)


class Shown(NamedTuple):
    examples: Labelled
    guesses: Array  # made before it was told the answers
