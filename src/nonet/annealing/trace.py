"""What can be measured of a state. Boards are (..., 81, 9): each cell's activity for each digit."""

from functools import cache
from typing import NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import Variant


class Trace(NamedTuple):
    """A value for each state."""

    temperature: Array
    energy: Array
    entropy: Array
    broken: Array  # the clashes, once each cell is rounded to its most active digit


def energy(boards: Array, variant: Variant, has_spins: bool) -> Array:
    """The mean of half the squared error of every constraint, if activities are probabilities.

    Of a full grid, it is the number of clashes.
    """
    variance = boards * (1 - boards)
    houses = membership(variant)
    error = (houses @ boards - 1) ** 2 + houses @ variance
    total: Array = error.sum((-2, -1))
    if not has_spins:  # a spin always holds exactly one digit
        total += ((boards.sum(-1) - 1) ** 2 + variance.sum(-1)).sum(-1)
    return total / 2


def entropy(boards: Array, has_spins: bool) -> Array:
    """In bits."""
    outcomes = boards if has_spins else np.concatenate([boards, 1 - boards], -1)
    bits: Array = (outcomes * np.log2(1 / np.maximum(outcomes, 1e-30))).sum((-2, -1))
    return bits


@cache
def membership(variant: Variant) -> Array:
    """(houses, 81)"""
    return np.array([np.isin(range(81), house.cells) for house in variant.houses], np.float32)
