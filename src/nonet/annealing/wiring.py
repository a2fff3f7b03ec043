"""A puzzle as a network: a neuron for each candidate, tied to the constraints that it is in.

A constraint says that a house holds a digit once. Givens are no neurons, so they cannot move.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.compiled import compiled, subroutine
from nonet.puzzle import CELLS, Grid, Variant

MOST_HOUSES = 5  # of one cell: the centre of a diagonal puzzle
EMPTY_GRID_CRITICAL = 1 / 3


class Wiring(NamedTuple):
    """Indices are unsigned, which spares compiled code a test for negative ones."""

    starts: Array  # (spins + 1,) the first neuron of each empty cell
    places: Array  # (neurons,) 9 * cell + digit - 1
    spins: Array  # (neurons,) which of the empty cells each belongs to
    degrees: Array  # (spins,) how many houses the cell is in
    constraints: Array  # (neurons, MOST_HOUSES)
    held: Array  # (constraints,) by givens: 0, unless they leave some cell no candidate


def wire(givens: Grid, variant: Variant) -> Wiring:
    """The only logic is to take each given's digit from its peers."""
    return Wiring(*_wire(givens.array, *_houses_of_cells(variant)))


@cache
def _houses_of_cells(variant: Variant) -> tuple[Array, Array]:
    houses, counts = np.zeros((81, MOST_HOUSES), np.intp), np.zeros(81, np.intp)
    for cell in CELLS:
        own = [number for number, house in enumerate(variant.houses) if cell in house.cells]
        houses[cell, : len(own)], counts[cell] = own, len(own)
    return houses, counts


@compiled
def _wire(givens: Array, houses: Array, counts: Array) -> tuple[Array, ...]:
    starts, degrees = np.zeros(82, np.uint32), np.zeros(81, np.uint32)
    places, spins = np.zeros(729, np.uint32), np.zeros(729, np.uint32)
    links, held = np.zeros(729 * MOST_HOUSES, np.uint32), np.zeros(729, np.uint32)
    given, numbers = np.zeros(729, np.uint32), np.zeros(729, np.uint32)  # by 9 * house + digit
    for cell in range(81):
        for k in range(counts[cell] if givens[cell] else 0):
            given[9 * houses[cell, k] + givens[cell] - 1] += 1
    spin = neuron = constraints = 0
    for cell in range(81):
        if givens[cell]:
            continue
        barred = 0
        for digit in range(9):
            for k in range(counts[cell]):
                barred |= (given[9 * houses[cell, k] + digit] > 0) << digit
        for digit in range(9):
            if barred >> digit & 1 and barred != 0x1FF:  # with no candidate, it may take any digit
                continue
            for k in range(counts[cell]):
                key = 9 * houses[cell, k] + digit
                if not numbers[key]:
                    held[constraints] = given[key]
                    constraints += 1
                    numbers[key] = constraints
                links[MOST_HOUSES * neuron + k] = numbers[key] - 1
            places[neuron], spins[neuron] = 9 * cell + digit, spin
            neuron += 1
        degrees[spin] = counts[cell]
        spin += 1
        starts[spin] = neuron
    by_neuron = links.reshape(729, MOST_HOUSES)[:neuron]
    return (
        starts[: spin + 1],
        places[:neuron],
        spins[:neuron],
        degrees[:spin],
        by_neuron,
        held[:constraints],
    )


@compiled
def critical_temperature(wiring: Wiring, has_spins: bool, crispness: float) -> float:
    """Below this, a small departure from even odds grows, and the network starts to choose.

    It is the top eigenvalue of the linearised update, found by shifted power iteration.
    """
    shift = 2.0  # enough to make the top eigenvalue the largest in size too
    neurons, spins = len(wiring.places), len(wiring.degrees)
    mode, image, totals = np.zeros(neurons), np.zeros(neurons), np.zeros(len(wiring.held))
    for neuron in range(neurons):
        mode[neuron] = neuron * neuron * 7919 % 101 - 49.5  # any start that favours nothing
    eigenvalue = 0.0
    for _ in range(40 if spins else 0):
        for neuron in range(neurons):
            image[neuron] = mode[neuron]
        _respond(wiring, image, has_spins)
        _couple(wiring, image, totals, has_spins, crispness)
        _respond(wiring, image, has_spins)
        along = length = 0.0
        for neuron in range(neurons):
            along += mode[neuron] * image[neuron]
            length += mode[neuron] * mode[neuron]
            mode[neuron] = image[neuron] + shift * mode[neuron]
        eigenvalue = along / length
    return max(eigenvalue, EMPTY_GRID_CRITICAL)  # a nearly full grid has nothing to choose


@subroutine
def _respond(wiring: Wiring, change: Array, has_spins: bool) -> None:
    """Multiply by the square root of the neurons' covariance at even odds."""
    for spin in range(len(wiring.degrees)):
        first, last = wiring.starts[spin], wiring.starts[spin + 1]
        share, mean = 1 / (last - first), 0.0
        if has_spins:
            for neuron in range(first, last):
                mean += share * change[neuron]
        deviation = np.sqrt(share if has_spins else share * (1 - share))
        for neuron in range(first, last):
            change[neuron] = deviation * (change[neuron] - mean)


@subroutine
def _couple(
    wiring: Wiring, change: Array, totals: Array, has_spins: bool, crispness: float
) -> None:
    """Turn a change of the neurons into the change of their fields."""
    for constraint in range(len(totals)):
        totals[constraint] = 0
    for neuron in range(len(change)):
        for k in range(wiring.degrees[wiring.spins[neuron]]):
            totals[wiring.constraints[neuron, k]] += change[neuron]
    for spin in range(len(wiring.degrees)):
        first, last, in_cell = wiring.starts[spin], wiring.starts[spin + 1], 0.0
        for neuron in range(first, last):
            in_cell += change[neuron]
        for neuron in range(first, last):
            own = change[neuron]
            rivals = 0.0 if has_spins else in_cell - own
            for k in range(wiring.degrees[spin]):
                rivals += totals[wiring.constraints[neuron, k]] - own
            change[neuron] = 2 * crispness * own - rivals
