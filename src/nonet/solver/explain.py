"""Why a puzzle has no answer, told without giving away a digit of any solution."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nonet.puzzle import Cell, Grid, Variant, cell_names, clashes
from nonet.solver.arrays import Batch, as_puzzles
from nonet.solver.batch import Method, engine_for, run

_MOST_CLASHES = 3
_MOST_CELLS = 8


def why_no_solution(givens: Grid, variant: Variant, method: Method | str) -> str:
    if found := clashes(givens, variant):
        # Two cells can clash in a box and in a line: name the pair once.
        by_cells = {clash.cells: str(clash) for clash in reversed(found)}
        pairs = [by_cells[cells] for cells in dict.fromkeys(clash.cells for clash in found)]
        return _some(pairs, _MOST_CLASHES, "; ")
    cells = min(
        (_conflict(givens, givens.filled[::order], variant, method) for order in (1, -1)), key=len
    )
    return f"these givens cannot all hold, so check them: {', '.join(cell_names(cells))}"


def why_many_solutions(givens: Grid, variant: Variant, method: Method | str) -> str:
    cells = _some(cell_names(_unsettled(givens, variant, method)), _MOST_CELLS, ", ")
    cause = f"{cells or 'some cells'} could go either way"
    if variant is Variant.CLASSIC and (fitting := _variants_with_one_solution(givens)):
        options = " or ".join(f"--variant {other}" for other in fitting)
        return f"{cause}, but there is exactly one solution with {options}"
    return f"{cause}: a given may be missing"


def _conflict(
    givens: Grid, cells: list[Cell], variant: Variant, method: Method | str
) -> list[Cell]:
    """Drop each of `cells` in turn unless the contradiction needs it. Returns those left."""
    trial = givens.array[None]
    for cell in cells:
        trial[0, cell] = 0
        if _try(trial, 1, variant, method).counts[0] != 0:
            trial[0, cell] = int(givens[cell])
    return [cell for cell in cells if trial[0, cell]]


def _unsettled(givens: Grid, variant: Variant, method: Method | str) -> list[Cell]:
    """The cells in which more than one digit leads to a solution."""
    row = givens.array[None]
    cells, digits = np.divmod(np.flatnonzero(np.repeat(row == 0, 9)), 9)
    trials = np.repeat(row, len(cells), axis=0)
    trials[np.arange(len(cells)), cells] = digits + 1
    fits = _try(trials, 1, variant, method).counts == 1
    return [int(cell) for cell in np.flatnonzero(np.bincount(cells[fits]) > 1)]


def _variants_with_one_solution(givens: Grid) -> list[Variant]:
    return [
        variant
        for variant in Variant
        if variant is not Variant.CLASSIC
        and not clashes(givens, variant)  # usually there is one, and nothing need be compiled
        and _try(givens.array[None], 2, variant, Method.DLX).counts[0] == 1
    ]


def _try(trials: NDArray[np.uint8], limit: int, variant: Variant, method: Method | str) -> Batch:
    """Solve, but give up on a long search: a vaguer message is better than a late one."""
    return run(engine_for(variant, method, give_up=True), as_puzzles(trials), limit, threads=1)


def _some(names: Sequence[str], most: int, separator: str) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return separator.join(names[:most]) + rest
