"""The likeliest reading that passes a check, for any row of symbols that were read with doubt."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nonet.arrays import Array

type Symbols = tuple[int, ...]

NEGLIGIBLE = 1e-3  # rivals this much less likely than the winner are not looked for


class Reading(NamedTuple):
    symbols: Symbols
    changed: tuple[int, ...]  # the places where the symbol is not the first choice
    odds: float  # its probability, as a share of that of all the first choices together
    confidence: float  # its share of the probability of all the readings found to pass


class SearchLimitError(ValueError):
    """So much is in doubt that the search was given up, which says nothing about the check."""


def likeliest(
    probabilities: Array | Sequence[Sequence[float]],
    check: Callable[[Symbols], bool],
    *,
    min_odds: float = 1e-4,
    limit: int = 100_000,
) -> Reading | None:
    """`probabilities` is (places, symbols). None if no reading with at least `min_odds` passes.

    Some reading always passes a sum or a check digit. The floor keeps a clear symbol from being
    overruled to get there. At most `limit` readings are checked.
    """
    table = np.asarray(probabilities, float)
    if table.ndim != 2 or not (
        np.isfinite(table).all() and (table >= 0).all() and table.any(1).all()
    ):
        raise ValueError(
            "expected (places, symbols) probabilities, with one above zero in each place"
        )
    passing: list[tuple[Symbols, float]] = []
    for count, (symbols, odds) in enumerate(_in_order(table)):
        if odds < (NEGLIGIBLE * passing[0][1] if passing else min_odds):
            break
        if count >= limit:
            if passing and odds < 10 * NEGLIGIBLE * passing[0][1]:
                break
            raise SearchLimitError(f"over {limit:,} readings are about as likely as each other")
        if check(symbols):
            passing.append((symbols, odds))
    if not passing:
        return None
    symbols, odds = passing[0]
    changed = tuple(np.flatnonzero(table.argmax(1) != symbols).tolist())
    return Reading(symbols, changed, odds, odds / sum(odds for _, odds in passing))


def _in_order(table: Array) -> Iterator[tuple[Symbols, float]]:
    """Every possible reading with its odds, from the likeliest down."""
    first = table.argmax(1).tolist()
    yield tuple(first), 1.0
    # For each place with a second choice: (cost, place, symbol) for that choice and the later ones.
    doubts = sorted(
        others
        for place, row in enumerate(table.tolist())
        if (
            others := sorted(
                (math.log(row[first[place]]) - math.log(chance), place, symbol)
                for symbol, chance in enumerate(row)
                if chance and symbol != first[place]
            )
        )
    )
    # A reading is its departures from the first choices, as (doubt, rank) pairs. Changing only the
    # last of them reaches every reading once, and each from one that costs no more.
    heap: list[tuple[float, tuple[tuple[int, int], ...]]] = []

    def offer(*departures: tuple[int, int]) -> None:
        doubt, rank = departures[-1]
        if doubt < len(doubts) and rank < len(doubts[doubt]):
            heapq.heappush(heap, (sum(doubts[d][r][0] for d, r in departures), departures))

    offer((0, 0))
    while heap:
        cost, departures = heapq.heappop(heap)
        symbols = first.copy()
        for doubt, rank in departures:
            _, place, symbol = doubts[doubt][rank]
            symbols[place] = symbol
        yield tuple(symbols), math.exp(-cost)
        *earlier, (doubt, rank) = departures
        offer(*earlier, (doubt, rank + 1))
        offer(*departures, (doubt + 1, 0))
        if rank == 0:
            offer(*earlier, (doubt + 1, 0))
