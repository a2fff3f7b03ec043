"""The cheapest solutions of a Sudoku in which each digit of each cell has a price."""

from typing import NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.compiled import compiled_without_heap, subroutine
from nonet.puzzle import Variant

ANY_DIGIT = 0b111111111
MOST_SOLUTIONS = 3000
MOST_NODES = 30_000  # about a tenth of a second
UNAFFORDABLE = 1000.0  # dearer than any solution


class Cheapest(NamedTuple):
    solutions: Array  # (n, 81) digits, cheapest first
    costs: Array  # (n,)
    complete: bool  # the search ran to its end, so none is missing


def cheapest(prices: Array, window: float, variant: Variant = Variant.CLASSIC) -> Cheapest:
    """Every solution within `window` of the cheapest. `prices` is (81, 9); infinity forbids."""
    houses = np.array([house.cells for house in variant.houses])
    prices = np.minimum(prices, UNAFFORDABLE, dtype=np.float64)
    floor = prices.min(1).sum()
    solutions, costs = np.empty((MOST_SOLUTIONS, 81), np.uint8), np.empty(MOST_SOLUTIONS)
    stack = np.empty((82, 81), np.int64)  # each guess fixes one more cell
    # A low ceiling prunes the most, so it is raised only while nothing fits under it.
    for ceiling in (window + 1, 2.5 * window + 8, UNAFFORDABLE / 2):
        count, complete = _search(prices, houses, floor + ceiling, window, stack, solutions, costs)
        if not complete or (count and costs[:count].min() + window <= floor + ceiling):
            break
    order = np.argsort(costs[:count], kind="stable")
    order = order[costs[order] <= costs[:count].min(initial=np.inf) + window]
    return Cheapest(solutions[order], costs[order], complete)


@subroutine
def _two_cheapest(prices: Array, cell: int, candidates: int) -> tuple[int, float, float]:
    """The cheapest candidate, from 0; its price; the next one's."""
    digit, lowest, second = 0, UNAFFORDABLE, UNAFFORDABLE
    for d in range(9):
        if candidates >> d & 1:
            if prices[cell, d] < lowest:
                digit, lowest, second = d, prices[cell, d], lowest
            elif prices[cell, d] < second:
                second = prices[cell, d]
    return digit, lowest, second


@subroutine
def _propagate(grid: Array, prices: Array, houses: Array, ceiling: float) -> float:
    """Strike out what the rules or the ceiling forbid. Returns the least that is left to cost."""
    while True:
        bound, changes = 0.0, 0
        for cell in range(81):
            bound += _two_cheapest(prices, cell, grid[cell])[1]
        if bound > ceiling:
            return UNAFFORDABLE
        for cell in range(81):
            affordable = _two_cheapest(prices, cell, grid[cell])[1] + ceiling - bound
            for d in range(9):
                if prices[cell, d] > affordable:
                    grid[cell] &= ~(1 << d)
        for h in range(len(houses)):
            placed = once = twice = 0
            for i in range(9):
                digits = grid[houses[h, i]]
                twice, once = twice | once & digits, once | digits
                if not digits & digits - 1:
                    if placed & digits:
                        return UNAFFORDABLE
                    placed |= digits
            if once != ANY_DIGIT:
                return UNAFFORDABLE
            for i in range(9):
                digits = grid[houses[h, i]]
                if digits & digits - 1:
                    grid[houses[h, i]] = digits & ~twice or digits & ~placed
                    changes |= digits ^ grid[houses[h, i]]
        if not changes:
            return bound


@subroutine
def _next_guess(grid: Array, prices: Array) -> tuple[int, int]:
    """The open cell with the clearest favourite, or else the fewest candidates; -1 if none."""
    choice, choice_digit, best = -1, 0, -UNAFFORDABLE
    for cell in range(81):
        count = 0
        for d in range(9):
            count += grid[cell] >> d & 1
        digit, lowest, second = _two_cheapest(prices, cell, grid[cell])
        if count > 1 and second - lowest - count > best:
            choice, choice_digit, best = cell, digit, second - lowest - count
    return choice, choice_digit


@compiled_without_heap
def _search(
    prices: Array,
    houses: Array,
    ceiling: float,
    window: float,
    stack: Array,
    solutions: Array,
    costs: Array,
) -> tuple[int, bool]:
    """Branch and bound. Returns how many solutions it stored, and whether it finished."""
    for cell in range(81):
        stack[0, cell] = ANY_DIGIT
    top = count = 0
    for _ in range(MOST_NODES):
        if top < 0 or count == len(costs):
            break
        cost = _propagate(stack[top], prices, houses, ceiling)
        if cost >= UNAFFORDABLE:
            top -= 1
            continue
        cell, digit = _next_guess(stack[top], prices)
        if cell < 0:
            for i in range(81):
                solutions[count, i] = 1 + _two_cheapest(prices, i, stack[top, i])[0]
            costs[count] = cost
            count, top = count + 1, top - 1
            ceiling = cost + window if cost + window < ceiling else ceiling
        else:
            for i in range(81):
                stack[top + 1, i] = stack[top, i]
            stack[top, cell] &= ~(1 << digit)
            stack[top + 1, cell] = 1 << digit
            top += 1
    return count, top < 0
