"""Sudoku as exact cover: each cell takes one digit, and each house takes each digit once."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from nonet.puzzle import CELLS, DIGITS, Cell, Variant
from nonet.solver.arrays import MALFORMED, UNDECIDED, Batch, Puzzles
from nonet.solver.exact_cover import ExactCover, Search

# Windoku's four windows force five scattered houses: the rest of their rows, of their columns, and
# what is then left. Naming them shortens the search on sparse grids.
_WINDOW_LINES = ((1, 2, 3), (5, 6, 7), (0, 4, 8))
_WINDOKU_HOUSES = [
    tuple(9 * row + column for row, column in product(rows, columns))
    for rows, columns in product(_WINDOW_LINES, repeat=2)
]


@cache
def _problem(variant: Variant) -> ExactCover[tuple[Cell, int]]:
    houses = [house.cells for house in variant.houses]
    if variant is Variant.WINDOKU:
        houses += [house for house in _WINDOKU_HOUSES if house not in houses]
    houses_of = [[i for i, house in enumerate(houses) if cell in house] for cell in CELLS]
    return ExactCover(
        {
            (cell, digit): [cell, *((house, digit) for house in houses_of[cell])]
            for cell, digit in product(CELLS, DIGITS)
        }
    )


def solve(
    variant: Variant, give_up: bool, puzzles: Puzzles, limit: int, answers: Batch
) -> Iterator[None]:
    """Fill in `answers`, yielding now and then.

    With `give_up`, a puzzle that needs more than a few milliseconds counts UNDECIDED.
    """
    answers.counts[:], answers.solutions[:] = MALFORMED, 0
    for i in (puzzles.max(axis=1) <= 9).nonzero()[0].tolist():
        givens = [(cell, digit) for cell, digit in enumerate(puzzles[i].tobytes()) if digit]
        search = Search(_problem(variant), givens)
        solution = bytearray(81)
        undecided = False
        while search.found < limit and not search.exhausted and not undecided:
            # Stop at the first cover, to copy it; run through the others.
            if not search.advance(limit - search.found if search.found else 1):
                undecided = give_up and not search.exhausted
            elif search.found == 1:
                for cell, digit in search.cover:
                    solution[cell] = digit
            yield
        answers.counts[i] = UNDECIDED if undecided else search.found
        if answers.counts[i] == 1:
            answers.solutions[i] = solution
