"""Ways to explain a reading as a real puzzle, each with a cost.

Costs are in nats: a cost of c means e**c times less likely than what the network saw.
"""

from typing import NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import Variant
from nonet.solver import solve_many
from nonet.solver.cheapest import cheapest
from nonet.vision.cells import Reading
from nonet.vision.views import HIDDEN

CLEAR = 8.5  # a cell that would cost this much to overrule is never overruled
MISTAKE = 5.0  # the price of an entry that differs from the solution
LEAD = 4.0  # how much dearer every other solution must be, for the best to be trusted
MOST_WEIGHED = 24  # rivals; a reading that leaves more is not trusted
CELLS = np.arange(81)


class Explanation(NamedTuple):
    solution: Array  # (81,)
    digits: Array  # (81,) what is on the page, 0 for empty
    given: Array  # (81,) bool; these digits have no other solution
    cost: float


def surprise(probability: Array) -> Array:
    return np.asarray(-np.log(probability + 1e-20))


def _slip_odds(reading: Reading) -> Array:
    """(81,): the odds that a digit is a wrong entry. What looks like a given has no such excuse."""
    return np.asarray(reading.entered * (reading.entered > 0.3) * np.exp(-MISTAKE))


def prices(reading: Reading) -> Array:
    """(81, 9): the cost of each digit as each cell's solution."""
    content = reading.content
    shown = content[:, 1:HIDDEN]
    blank = content[:, :1] + content[:, HIDDEN:]
    wrong = _slip_odds(reading)[:, None] * (shown.sum(1, keepdims=True) - shown)
    # The network spreads its belief in "some digit" over nine; the solution names one.
    costs = surprise(blank + 9 * (shown + wrong))
    costs -= costs.min(1, keepdims=True)
    return np.where(costs > CLEAR, np.inf, costs)


def explain(reading: Reading, variant: Variant) -> tuple[list[Explanation], bool]:
    """The best explanation and its closest rival if they exist, and whether the best is settled."""
    found: list[Explanation] = []
    price_list = prices(reading)
    for window in (LEAD + 1, LEAD + 5, LEAD + 10):
        solutions, costs, complete = cheapest(price_list, window, variant)
        if not len(costs):
            return [], complete
        found, all_weighed = _as_puzzles(reading, solutions, costs, variant)
        contested = len(found) > 1 and found[1].cost < found[0].cost + LEAD
        if contested or not (complete and all_weighed):
            return found, False
        if found and found[0].cost + LEAD <= costs[0] + window:
            return found, True
    return found, not found


def _as_puzzles(
    reading: Reading, solutions: Array, costs: Array, variant: Variant
) -> tuple[list[Explanation], bool]:
    """The best two positions whose givens lead to one of these solutions alone.

    Also whether every solution that might come within `LEAD` of the best was weighed.
    """
    content, entered = reading.content, reading.entered
    seen = content[:, :HIDDEN].argmax(1)
    blank = content[:, 0] + content[:, HIDDEN]
    as_seen = content[CELLS, seen] * _slip_odds(reading) * (seen > 0)
    as_solved = content[CELLS, solutions]  # (n, 81)
    best = np.maximum(np.maximum(blank, as_seen), as_solved)
    digits = np.where(best == as_solved, solutions, np.where(best == blank, 0, seen)).astype(
        np.uint8
    )
    given = (digits == solutions) & (entered < 0.5)
    # What it would cost to take any other cell for a given too, should the givens need help.
    as_given = as_solved * (1 - entered * (digits > 0)) + content[:, HIDDEN] / 3
    promotion = np.where(given, 0, (surprise(as_given) - surprise(best)).clip(1e-3))

    def unique(puzzles: Array) -> Array:
        return np.asarray(solve_many(puzzles, threads=1, variant=variant).counts == 1)

    def explanation(i: int) -> Explanation:
        kept = given[i]
        if not unique(solutions[i : i + 1] * kept)[0]:
            kept = promotion[i] < CLEAR
            for cell in sorted(np.flatnonzero(kept & ~given[i]), key=lambda c: -promotion[i, c]):
                kept[cell] = False
                kept[cell] = not unique(solutions[i : i + 1] * kept)[0]
        cost = float(costs[i] + promotion[i] @ kept)
        return Explanation(solutions[i], np.where(kept, solutions[i], digits[i]), kept, cost)

    def within(ceiling: float, rivals: Array) -> Array:
        """Those that the cells which they can afford would make unique."""
        spare = np.minimum(ceiling - costs[rivals, None], CLEAR)
        return np.asarray(rivals[unique(solutions[rivals] * (promotion[rivals] < spare))])

    found: list[Explanation] = []
    rivals = within(np.inf, np.arange(len(costs)))
    for _ in range(MOST_WEIGHED):
        if not len(rivals):
            break
        latest, rivals = explanation(rivals[0]), rivals[1:]
        found = sorted([*found, latest], key=lambda e: e.cost)[:2]
        if found[0] is latest and len(rivals):
            rivals = within(latest.cost + LEAD, rivals)
    return found, not len(rivals)
