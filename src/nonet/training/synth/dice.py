"""Seeded chance, in the shapes that the synthesiser asks for."""

import math
import random
from collections.abc import Callable, Mapping

import cv2
import numpy as np

from nonet.arrays import Array


class Dice(random.Random):
    """Python's generator for single numbers, where it is quicker, and NumPy's for arrays."""

    def __init__(self, seed: int | str) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(64))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """A number whose logarithm is uniform."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def within(self, reach: float) -> float:
        return self.uniform(-reach, reach)

    def weighted[T](self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def normal(self, *shape: int) -> Array:
        return self.arrays.standard_normal(shape, np.float32)

    def clouds(self, size: int, across: int, down: int | None = None) -> Array:
        """(size, size) smooth noise with about so many bumps across and down."""
        bumps = self.normal(down or across, across)
        return cv2.resize(bumps, (size, size), interpolation=cv2.INTER_CUBIC)

    def grey(self, low: float, high: float, tint: float = 4) -> Array:
        return np.clip(self.uniform(low, high) + tint * self.normal(3), 0, 255)

    def colour(self, low: float, high: float) -> Array:
        """Any hue, with its weakest channel at `low` and its strongest at `high`."""
        return self.arrays.permutation(np.array([low, self.uniform(low, high), high], np.float32))


class Pool[T]:
    """Things that are slow to make, each drawn about `uses` times before it is replaced."""

    def __init__(self, make: Callable[[], T], dice: Dice, uses: float, size: int) -> None:
        self.make, self.dice, self.uses, self.size = make, dice, uses, size
        self.items: list[T] = []

    def draw(self) -> T:
        if len(self.items) >= self.size // 8 + 1 and not self.dice.chance(1 / self.uses):
            return self.dice.choice(self.items)
        item = self.make()
        if len(self.items) < self.size:
            self.items.append(item)
        else:
            self.items[self.dice.randrange(self.size)] = item
        return item
